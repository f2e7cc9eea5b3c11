"""The normal numbers of MATLAB 4 and 5: ``randn("seed", s)`` and ``randn("state", s)``."""

import math

import numpy as np

from nntoolbox.arrays import Array
from nntoolbox.streams.uniform import ShiftRegister, Uniform
from nntoolbox.streams.ziggurat import density, tail_excess

# MATLAB uses exactly these decimals, so they cannot be computed afresh.
_EDGES = [
    0.340945, 0.4573146, 0.5397793, 0.6062427, 0.6631691, 0.7136975, 0.7596125, 0.8020356,
    0.8417227, 0.8792102, 0.9148948, 0.9490791, 0.9820005, 1.0138492, 1.044781, 1.0749254,
    1.1043917, 1.1332738, 1.161653, 1.189601, 1.2171815, 1.2444516, 1.2714635, 1.298265,
    1.3249008, 1.3514125, 1.3778399, 1.4042211, 1.4305929, 1.4569915, 1.4834527, 1.5100122,
    1.5367061, 1.5635712, 1.5906454, 1.617968, 1.6455802, 1.6735255, 1.7018503, 1.7306045,
    1.7598422, 1.7896223, 1.8200099, 1.851077, 1.8829044, 1.9155831, 1.9492166, 1.9839239,
    2.0198431, 2.0571356, 2.095993, 2.136645, 2.1793713, 2.2245175, 2.2725186, 2.3239338,
    2.3795008, 2.4402218, 2.5075117, 2.5834658, 2.6713916, 2.7769942, 2.7769942, 2.7769942,
    2.7769942,
]  # fmt: skip
_TAIL = 2.776994


def ziggurat_1984(source: ShiftRegister, count: int) -> Array:
    """Return the next `count` normal numbers, by Marsaglia and Tsang's method of 64 strips."""
    numbers = []
    for _ in range(count):
        word = source.word()
        inner, outer = _EDGES[word & 63], _EDGES[(word & 63) + 1]
        z = outer * word / 2**31
        numbers.append(z if abs(z) <= inner else _beyond_rectangle(source, z, inner, outer))
    return np.array(numbers)


def _beyond_rectangle(source: ShiftRegister, z: float, inner: float, outer: float) -> float:
    """A point at the end of a strip is kept, or moved to the bell's cap or to its tail."""
    across, height = (abs(z) - inner) / (outer - inner), source.next()
    in_cap = math.copysign(0.4878992 * (1 - across), z)
    if across + height > 1.301198:
        return in_cap
    if across + height <= 0.9689279:
        return z
    if height > 12.67706 - 12.37586 * density(in_cap):
        return in_cap
    if density(outer) + 0.01958303 * height / outer <= density(z):
        return z
    return math.copysign(_TAIL + tail_excess(source.next, _TAIL), z)


def polar(source: Uniform, count: int) -> Array:
    """Return the next `count` normal numbers, by the polar method. Each pair gives only one."""
    numbers = np.empty(0)
    while len(numbers) < count:
        a, b = 2 * source.draw(2 * (count - len(numbers))).reshape(-1, 2).T - 1
        squares = a * a + b * b
        a, squares = a[squares <= 1], squares[squares <= 1]
        numbers = np.concatenate([numbers, a * np.sqrt(-2 * np.log(squares) / squares)])
    return numbers
