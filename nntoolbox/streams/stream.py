"""The one random stream that the whole toolbox draws from."""

import copy
import math
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from nntoolbox.arrays import Array
from nntoolbox.errors import SettingError, warn
from nntoolbox.state import owned
from nntoolbox.streams import ziggurat
from nntoolbox.streams.old_normal import polar, ziggurat_1984
from nntoolbox.streams.uniform import (
    Congruential,
    ShiftRegister,
    SubtractWithBorrow,
    Twister,
    Uniform,
)

_SKIPPED_AT_ONCE = 2**16


class Generator(NamedTuple):
    """A source of uniform numbers, and the method that makes normal ones from that source."""

    source: Callable[[int], Uniform]
    normal: Callable[[Any, int], Array] | None = None  # without one, `randn` has its own source


class Position(NamedTuple):
    """Where one generator is, in plain values."""

    generator: str
    seed: int
    state: list[int]


def _unlike_matlab(source: Uniform, count: int) -> Array:
    warn("After rng(seed, 'v5uniform'), randn repeats its numbers, but they are not MATLAB's.")
    return polar(source, count)


GENERATORS = {
    "twister": Generator(Twister, ziggurat.normal),
    "v4": Generator(Congruential, polar),
    "v5uniform": Generator(SubtractWithBorrow, _unlike_matlab),
    "v5normal": Generator(ShiftRegister, ziggurat_1984),
    # Those of rand(mode, seed), and of the start-up before R2008b
    "legacy twister": Generator(Twister),
    "state": Generator(SubtractWithBorrow),
    "seed": Generator(Congruential),
}


class Replay:
    """Lets two programs draw the same numbers as each other, though not the ones they ask for."""

    offset = 0  # added to every seed
    shuffled: int | None = None  # the seed that "shuffle" gives


class Stream:
    """A generator at some position. `rng()` returns one, and `rng(stream)` goes back to it."""

    def __init__(self, generator: str = "twister", seed: int = 0) -> None:
        self.Type = generator
        self.Seed = seed
        self.just_seeded = False  # by the user, with nothing drawn since
        self.progress = (0, 0)  # how many uniform and normal numbers its generator has made
        self._uniform = GENERATORS[generator].source((seed + owned(Replay).offset) % 2**32)
        self._normals: Stream | None = None  # where they come from, if not from this generator
        if not GENERATORS[generator].normal:
            self._normals = Stream("v5normal")

    @property
    def seeds(self) -> tuple[Any, ...]:
        """All that decides where the stream starts."""
        return self.Type, self.Seed, self._normals and self._normals.seeds

    @property
    def has_normals_apart(self) -> bool:
        """Whether drawing normal numbers leaves the uniform ones as they were."""
        return self._normals is not None

    @property
    def source_of_normals(self) -> "Stream":
        """The stream whose generator makes the normal numbers."""
        return self._normals or self

    def word_pairs(self, count: int) -> NDArray[np.int64]:
        """Draw from the twister, and return the words that either kind of number is made from."""
        assert isinstance(self._uniform, Twister)
        self.progress = self.progress[0] + count, self.progress[1]
        return self._uniform.word_pairs(count)

    def uniform(self, *shape: int) -> Array:
        """Draw an array of numbers between 0 and 1, filled by columns."""
        self.just_seeded, count = False, math.prod(shape)
        self.progress = self.progress[0] + count, self.progress[1]
        return self._uniform.draw(count).reshape(shape, order="F")

    def skip(self, count: int) -> None:
        """Pass over so many uniform numbers."""
        for done in range(0, count, _SKIPPED_AT_ONCE):
            self.uniform(min(count - done, _SKIPPED_AT_ONCE))

    def normal(self, *shape: int) -> Array:
        """Draw an array of standard normal numbers, filled by columns."""
        self.just_seeded = False
        stream = self.source_of_normals
        stream.progress = stream.progress[0], stream.progress[1] + math.prod(shape)
        method = GENERATORS[stream.Type].normal
        assert method
        return method(stream._uniform, math.prod(shape)).reshape(shape, order="F")

    def seed_normal(self, generator: str, seed: int) -> None:
        """Give the normal numbers a generator of their own."""
        self._normals, self.just_seeded = Stream(generator, seed), True

    def keep_normal(self, earlier: "Stream") -> None:
        """Go on with the normal numbers of an earlier stream, if it had them apart."""
        self._normals = earlier._normals or self._normals

    def positions(self) -> list[Position]:
        """Return where the generator is, and that of the normal numbers if they are apart."""
        normals = self._normals.positions() if self._normals else []
        return [Position(self.Type, self.Seed, self._uniform.state), *normals]

    @classmethod
    def at(cls, position: Position, *normals: Position) -> "Stream":
        """Return the stream that has these `positions`."""
        stream = cls(*position[:2]) if position.generator in GENERATORS else None
        if not stream or len(position.state) != len(stream._uniform.state):
            raise SettingError(f"This is not a state of a known generator ({position.generator}).")
        stream._uniform.state = position.state
        stream._normals = cls.at(*normals) if normals else stream._normals
        return stream

    def copy(self) -> Self:
        """Return a stream that will draw the same numbers, apart from this one."""
        return copy.deepcopy(self)

    def __repr__(self) -> str:
        return f"Stream(Type={self.Type!r}, Seed={self.Seed})"


def fresh_seed() -> int:
    """Return a seed that differs each time."""
    return owned(Replay).shuffled or int.from_bytes(os.urandom(4))


def _worker_id() -> int | None:
    """The process id of a running worker. It is None while one imports the main program."""
    multiprocessing = sys.modules.get("multiprocessing")  # a worker has imported it already
    return os.getpid() if multiprocessing and multiprocessing.parent_process() else None


class _StreamInUse:
    stream: Stream | None = None  # made late, since importing numpy.random takes time
    worker: int | None = None  # the one that chose the stream


def current() -> Stream:
    """Return the stream in use. A worker process that has not chosen one gets its own."""
    in_use, worker = owned(_StreamInUse), _worker_id()
    if in_use.stream is None or in_use.worker != worker:
        in_use.stream, in_use.worker = Stream("twister", fresh_seed() if worker else 0), worker
    return in_use.stream


def use(stream: Stream) -> None:
    """Draw from `stream` from now on."""
    in_use = owned(_StreamInUse)
    in_use.stream, in_use.worker = stream, _worker_id()


@contextmanager
def using(stream: Stream) -> Iterator[Stream]:
    """Draw from `stream` inside a block, then go back to the stream that was in use."""
    before = current()
    use(stream)
    try:
        yield stream
    finally:
        use(before)
