"""The sample data that follow from formulas. They leave the user's random stream alone."""

import math

import numpy as np

from nntoolbox.arrays import Array
from nntoolbox.streams import Stream
from nntoolbox.toolbox.matrices import ind2vec

_STEPS = 100
_CORNERS = np.array([[0, 0, 1, 1], [0, 1, 0, 1]])


def _curve(u: float) -> float:
    return -math.sin(math.sqrt(u) * math.cos(0.7 * u)) * (u - 5) ** 2 / 2


def _next_point(u: float) -> float:
    """Shrink or stretch a step of 0.1 until the chord on the curve is about 0.15 long."""
    shrinks = 0
    while True:
        step = 0.1 * 0.9**shrinks
        chord = math.hypot(step, _curve(u + step) - _curve(u))
        if 0.12 <= chord <= 0.18:
            return u + step
        shrinks += 1 if chord > 0.18 else -1


def simplefit() -> tuple[Array, Array]:
    """Return points at about equal distances along a curve, scaled to between 0 and 10."""
    points = [2.0]
    while (u := _next_point(points[-1])) <= 9:
        points.append(u)
    t = np.array([[_curve(u) for u in points]])
    return (np.array([points]) - 2) * 10 / 7, (t - t.min()) * 10 / np.ptp(t)


def _start_up_numbers(first: int, count: int) -> list[float]:
    """MathWorks made the three series one after another, from a MATLAB that had just started."""
    return Stream().uniform(first + count)[first:].tolist()


def simpleseries() -> tuple[list[float], list[float]]:
    """Return random inputs, and half of each one's change."""
    x = _start_up_numbers(0, _STEPS)
    return x, (np.diff(x, prepend=0) / 2).tolist()


def simplenar() -> list[float]:
    """Return a series that follows from its last two values."""
    t = _start_up_numbers(100, 2)
    while len(t) < _STEPS:
        t.append(math.sin(2 * t[-2] + t[-1]))
    return t


def simplenarx() -> tuple[list[float], list[float]]:
    """Return random inputs, and a linear filter's response to them."""
    x, t = _start_up_numbers(102, _STEPS), _start_up_numbers(202, 2)
    for k in range(2, _STEPS):
        t.append(x[k - 1] + 0.2 * t[-1] + 0.4 * t[-2])
    return x, t


def corner_clusters(farthest: float, mean_distance: float) -> tuple[Array, Array]:
    """Return 1000 points around the corners of the unit square, and each one's corner."""
    corner, turn, reach = Stream().uniform(3, 1000)
    classes, angles = (4 * corner).astype(int), 2 * np.pi * turn
    distances = farthest * reach ** (farthest / mean_distance - 1)
    offsets = distances * np.array([np.cos(angles), np.sin(angles)])
    return _CORNERS[:, classes] + offsets, ind2vec(classes + 1)
