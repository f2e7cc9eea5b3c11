"""Cutting many samples into chunks that fit the cache, and sharing them among threads.

The chunks and their grouping into *lanes* depend on the size of the job alone. Sums are taken
in that order, so results do not depend on the number of threads.
"""

import os
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from typing import Any, TypeVar

import numpy as np

T = TypeVar("T")
Result = TypeVar("Result")

LANES = 4
CHUNK_NUMBERS = 80_000
_NARROWEST = 256
_UFUNC_BUFFER = 256  # with NumPy's 8,192, a broadcast over short rows is copied, at twice the cost


def lanes(columns: int, height: int, numbers: int = CHUNK_NUMBERS) -> list[list[slice]]:
    """Cut `columns` into chunks of about `numbers` values each, and deal those into lanes."""
    widest = max(numbers // height, _NARROWEST)
    if columns <= widest:
        return [[slice(0, columns)]]
    count = 2 if columns <= 2 * widest else LANES
    each = -(-columns // (widest * count))
    width = -(-columns // (each * count))
    chunks = [slice(start, min(start + width, columns)) for start in range(0, columns, width)]
    return [chunks[start : start + each] for start in range(0, len(chunks), each)]


@cache
def _blas(with_scipy: bool) -> Any:
    """The BLAS libraries that are loaded; SciPy brings a second one."""
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="blas")


@contextmanager
def _arithmetic() -> Iterator[None]:
    """NumPy's settings for our work, in one thread. Callers look for NaN and Inf themselves."""
    with np.errstate(all="ignore"):
        np.setbufsize(_UFUNC_BUFFER)  # leaving errstate undoes this too
        yield


class _Threads:
    """Holds BLAS to one thread while any job of ours runs, and lends its allowance to ours.

    NumPy's and SciPy's thread pools fight each other, and small products lose by threading.
    """

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._jobs = 0
        self._limits: dict[bool, Any] = {}
        self.allowed = 1

    @contextmanager
    def managed(self) -> Iterator[None]:
        """Run a job, with NumPy set up for it."""
        with self._lock:
            self._jobs += 1
        try:
            self.hold_blas()
            with _arithmetic():
                yield
        finally:
            with self._lock:
                self._jobs -= 1
                while self._limits and not self._jobs:
                    self._limits.popitem()[1].restore_original_limits()

    def hold_blas(self) -> None:
        """Take hold of any BLAS that was loaded since the job began."""
        with_scipy = "scipy.linalg" in sys.modules
        with self._lock:
            if self._jobs and with_scipy not in self._limits:
                blas = _blas(with_scipy)
                if not self._limits:
                    counts = [library.num_threads for library in blas.lib_controllers]
                    self.allowed = min(counts or [os.cpu_count() or 1])
                self._limits[with_scipy] = blas.limit(limits=1)


threads = _Threads()


@cache
def _pool(workers: int, process: int) -> Any:
    """Threads do not survive a fork, so each process has its own."""
    from concurrent.futures import ThreadPoolExecutor

    return ThreadPoolExecutor(workers, "nntoolbox")


def each_lane(work: Callable[[T], Result], jobs: Sequence[T]) -> list[Result]:
    """Return ``work(job)`` for each job, in order, using as many threads as BLAS was allowed."""
    workers = min(threads.allowed, len(jobs))
    if workers == 1:
        return [work(job) for job in jobs]

    def share(first: int) -> list[Result]:
        with _arithmetic():
            return [work(job) for job in jobs[first::workers]]

    others = [_pool(workers - 1, os.getpid()).submit(share, k) for k in range(1, workers)]
    shares = [share(0), *(future.result() for future in others)]
    return [shares[k % workers][k // workers] for k in range(len(jobs))]
