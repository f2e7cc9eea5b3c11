"""Refusing a job that would not fit in memory, before it starts."""

import os
from contextlib import suppress

import numpy as np

from nntoolbox.errors import TooBigError

_SURELY_FITS = 2**27


def _installed() -> float:
    """The machine's memory or the container's share of it, where the system tells."""
    limits = [np.inf]
    with suppress(AttributeError, ValueError):
        limits.append(os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE"))
    with suppress(OSError, ValueError), open("/sys/fs/cgroup/memory.max") as file:
        limits.append(int(file.read()))
    return min(limits)


def _fits(size: int) -> bool:
    try:
        np.empty(size, dtype=np.uint8)  # never touched, so this only asks for the addresses
    except (MemoryError, ValueError):
        return False
    return size < _installed()


def require_memory(numbers: int, job: str, advice: str) -> None:
    """Raise unless there is room for so many float64 `numbers`."""
    size = 8 * numbers
    if size > _SURELY_FITS and not _fits(size):
        raise TooBigError(
            f"{job} needs about {size / 2**30:,.1f} GiB of memory, more than there is. {advice}"
        )
