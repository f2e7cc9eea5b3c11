"""Normal numbers from the twister, by MATLAB's ziggurat of 256 strips."""

import math
from collections.abc import Callable
from functools import cache

import numpy as np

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
    numbers = np.empty(0)
    while len(numbers) < count:
        numbers = np.concatenate([numbers, _attempt(source, count - len(numbers))])
    return numbers


def _attempt(source: Twister, count: int) -> Array:
    """Use up `count` draws, which give at most as many numbers."""
    edges = _edges()
    a, b = source.word_pairs(count).T
    strips = (b >> 24) + 1
    z = edges[strips] * ((((a >> 3) << 24) + (b & 0xFFFFFF)) / 2**52 - 1)
    kept = np.abs(z) <= edges[strips - 1]
    used = 0

    def next_uniform() -> float:
        """The next draw, which thereby is no candidate of its own."""
        nonlocal used
        used += 1
        if used > count:
            return source.draw(1)[0]
        kept[used - 1] = False
        return ((a[used - 1] >> 5) * 2**26 + (b[used - 1] >> 6)) / 2**53

    for k in np.flatnonzero(~kept).tolist():
        if k < used:
            continue
        used = k + 1
        if strips[k] < 256:
            top, bottom = density(edges[strips[k] - 1]), density(edges[strips[k]])
            kept[k] = bottom + next_uniform() * (top - bottom) < density(z[k])
            continue
        z[k], kept[k] = math.copysign(_TAIL + tail_excess(next_uniform, _TAIL), z[k]), True
    return z[kept]
