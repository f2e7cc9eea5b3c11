"""The one random stream that the whole toolbox draws from."""

import copy
import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from nntoolbox.arrays import Array
from nntoolbox.state import owned
from nntoolbox.streams import ziggurat
from nntoolbox.streams.uniform import Congruential, SubtractWithBorrow, Twister, Uniform

GENERATORS: dict[str, Callable[[int], Uniform]] = {
    "twister": Twister,
    "state": SubtractWithBorrow,
    "seed": Congruential,
}


class Stream:
    """A generator at some position. `rng()` returns one, and `rng(stream)` goes back to it."""

    def __init__(self, generator: str = "twister", seed: int = 0) -> None:
        self.Type = generator
        self.Seed = seed
        self.just_seeded = False  # by the user, with nothing drawn since
        self._uniform = GENERATORS[generator](seed)
        # The old generators' own normal numbers are not specified, so a twister stands in.
        self._normal = self._uniform if isinstance(self._uniform, Twister) else Twister(seed)
        self._normal_seed: int | None = None

    @property
    def seeds(self) -> tuple[str, int, int | None]:
        """All that decides where the stream starts."""
        return self.Type, self.Seed, self._normal_seed

    def uniform(self, *shape: int) -> Array:
        """Draw an array of numbers between 0 and 1, filled by columns."""
        self.just_seeded = False
        return self._uniform.draw(math.prod(shape)).reshape(shape, order="F")

    def normal(self, *shape: int) -> Array:
        """Draw an array of standard normal numbers, filled by columns."""
        self.just_seeded = False
        return ziggurat.normal(self._normal, math.prod(shape)).reshape(shape, order="F")

    def seed_normal(self, seed: int) -> None:
        """Give the normal numbers a stream of their own."""
        self._normal, self._normal_seed, self.just_seeded = Twister(seed), seed, True

    def keep_normal(self, earlier: "Stream") -> None:
        """Go on with the normal numbers of an earlier stream, if they were seeded apart."""
        if earlier._normal_seed is not None:
            self._normal, self._normal_seed = earlier._normal, earlier._normal_seed

    def copy(self) -> "Stream":
        """Return a stream that will draw the same numbers, apart from this one."""
        return copy.deepcopy(self)

    def __repr__(self) -> str:
        return f"Stream(Type={self.Type!r}, Seed={self.Seed})"


class _InUse:
    stream: Stream | None = None  # made late, since importing numpy.random takes time


def current() -> Stream:
    """Return the stream in use."""
    in_use = owned(_InUse)
    if in_use.stream is None:
        in_use.stream = Stream()
    return in_use.stream


def use(stream: Stream) -> None:
    """Draw from `stream` from now on."""
    owned(_InUse).stream = stream


@contextmanager
def using(stream: Stream) -> Iterator[Stream]:
    """Draw from `stream` inside a block, then go back to the stream that was in use."""
    before = current()
    use(stream)
    try:
        yield stream
    finally:
        use(before)
