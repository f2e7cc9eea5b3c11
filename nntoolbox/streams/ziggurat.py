"""Normal numbers from the twister, by MATLAB's ziggurat of 256 strips."""

import contextlib
import math
from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nntoolbox.arrays import Array
from nntoolbox.streams.uniform import Twister

_TAIL = 3.6541528853610088


def density(x: float) -> float:
    """Return the normal density, scaled to 1 at its peak."""
    return math.exp(-x * x / 2)


def tail_excess(next_uniform: Callable[[], float], start: float) -> float:
    """Draw how far past `start` a number of the normal tail lies, by Marsaglia's method."""
    while True:
        excess = -math.log(next_uniform()) / start
        if -2 * math.log(next_uniform()) > excess**2:
            return excess


@cache
def _edges() -> Array:
    """The half-widths of the strips, which have equal areas, from the top one down."""
    area = _TAIL * density(_TAIL) + math.sqrt(math.pi / 2) * math.erfc(_TAIL / math.sqrt(2))
    edges = [area / density(_TAIL), _TAIL]
    while len(edges) < 256:
        edges.append(math.sqrt(-2 * math.log(density(edges[-1]) + area / edges[-1])))
    return np.array([0.0] + [float(f"{x:.15g}") for x in reversed(edges)])


def normal(source: Twister, count: int) -> Array:
    """Return the next `count` normal numbers."""
    numbers = _attempt(source, count) if count != 1 else _one_attempt(source)
    while len(numbers) < count:
        numbers = np.concatenate([numbers, _attempt(source, count - len(numbers))])
    return numbers


def _candidates(a: Any, b: Any) -> tuple[Any, Any, Any]:
    """Return each draw's strip and its point there, and whether that is kept with no more ado."""
    edges = _edges()
    strips = (b >> 24) + 1
    z = edges[strips] * ((((a >> 3) << 24) + (b & 0xFFFFFF)) / 2**52 - 1)
    return strips, z, abs(z) <= edges[strips - 1]


def _uniform(a: Any, b: Any) -> Any:
    """Return the uniform number that the twister makes of two words."""
    return ((a >> 5) * 2**26 + (b >> 6)) / 2**53


def _judged(strip: int, z: float, next_uniform: Callable[[], float]) -> float | None:
    """Return the number for a point at the end of its strip, or None if it is thrown away."""
    if strip == 256:
        return math.copysign(_TAIL + tail_excess(next_uniform, _TAIL), z)
    top, bottom = density(_edges()[strip - 1]), density(_edges()[strip])
    return z if bottom + next_uniform() * (top - bottom) < density(z) else None


def _one_attempt(source: Twister) -> Array:
    """As `_attempt` with one draw, for which Python's arithmetic is quicker than NumPy's."""
    strip, z, is_kept = _candidates(*source.word_pair())
    number = z if is_kept else _judged(strip, z, lambda: source.draw(1)[0])
    return np.array([] if number is None else [number])


def _attempt(source: Twister, count: int) -> Array:
    """Use up `count` draws, which give at most as many numbers."""
    pairs = source.word_pairs(count)
    strips, z, kept = _candidates(*pairs.T)
    used = 0

    def next_uniform() -> float:
        """The next draw, which thereby is no candidate of its own."""
        nonlocal used
        used += 1
        if used > count:
            return source.draw(1)[0]
        kept[used - 1] = False
        return _uniform(*pairs[used - 1])

    for k in np.flatnonzero(~kept).tolist():
        if k >= used:
            used = k + 1
            if (number := _judged(strips[k], z[k], next_uniform)) is not None:
                z[k], kept[k] = number, True
    return z[kept]


def from_each_draw(pairs: NDArray[np.int64]) -> tuple[Array, Array, NDArray[np.int64]]:
    """Return what `rand` and `randn` give if they start at each draw, and how many `randn` uses.

    Where it would need draws past the last, that count is 0.
    """
    uniforms, (strips, z, kept) = _uniform(*pairs.T), _candidates(*pairs.T)
    used = kept.astype(np.int64)
    for k in np.flatnonzero(~kept)[::-1].tolist():
        further = iter(range(k + 1, len(pairs)))
        with contextlib.suppress(StopIteration):
            number = _judged(strips[k], z[k], lambda rest=further: uniforms[next(rest)])  # type: ignore[misc]
            after = next(further)
            if number is not None:
                z[k], used[k] = number, after - k
            elif used[after]:
                z[k], used[k] = z[after], after - k + used[after]
    return uniforms, z, used
