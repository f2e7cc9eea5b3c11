"""Line searches: how far to go along one direction."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from nntoolbox.arrays import Array
from nntoolbox.engine.objective import Objective
from nntoolbox.functions.registry import Registry
from nntoolbox.training.rule import Param

_MOST_PROBES = 101
_GOLDEN = 0.618


class Point(NamedTuple):
    """A place on the line, `a` directions from the start."""

    a: float
    perf: float
    slope: float
    gradient: Array
    weights: Array


class SearchLine:
    """The performance along one direction, and what earlier searches suggest about it.

    `delta` is a promising length and `tol` a negligible one. `change` is the last epoch's.
    """

    def __init__(
        self,
        objective: Objective,
        start: Point,
        direction: Array,
        param: Param,
        hints: tuple[float, float, float],
    ) -> None:
        self._objective = objective
        self._probes = 0
        self._spoilt = False
        self.direction = direction
        self.start = start._replace(a=0.0, slope=start.gradient.dot(direction))
        self.param = param
        self.later = param.release.later_searches
        self.delta, self.tol, self._change = hints

    def at(self, a: float) -> Point:
        """Probe the line."""
        weights = self.start.weights + self.direction * a
        perf, gradient = self._objective.evaluate(weights)
        slope = gradient.dot(self.direction)
        self._probes += 1
        self._spoilt |= math.isnan(perf + slope)
        return Point(np.float64(a), np.float64(perf), slope, gradient, weights)

    @property
    def is_open(self) -> bool:
        """Whether another probe is allowed. This is what makes every search end."""
        return self._probes < _MOST_PROBES and not self._spoilt

    @property
    def guess(self) -> float:
        """Where a parabola would bottom out, if it changed as much as the last epoch did."""
        guess = -2 * self._change / self.start.slope
        return abs(guess) if self.later else guess

    def ceiling(self, point: Point) -> float:
        """Return the highest performance that counts as enough of a fall."""
        return self.start.perf + self.param.alpha * point.a * self.start.slope

    def search(self) -> Point:
        """Return the point that the `searchFcn` chooses, or the start if it met NaN."""
        end = SEARCHES[self.param.searchFcn](self)
        return self.start if self._spoilt else end


def _clipped(value: float, least: float, most: float) -> float:
    return min(max(least, value), most)  # in this order, NaN becomes the least


def _cubic_minimum(u: Point, v: Point) -> float:
    """How far from u to v, as a fraction, the cubic with their values and slopes is lowest."""
    z = 3 * (u.perf - v.perf) / (v.a - u.a) + u.slope + v.slope
    q = np.sqrt(z * z - u.slope * v.slope)
    divisor = v.slope - u.slope + 2 * q
    return 1 - (v.slope + q - z) / divisor if divisor else 1


def _charalambous(line: SearchLine) -> Point:
    """Stretch an interval until it holds a minimum, then narrow it by cubics."""
    param = line.param
    stride = max(line.delta, line.guess)
    u, v = line.start, line.at(stride)
    while True:
        best, length = u if u.perf < v.perf else v, v.a - u.a
        flat = abs(best.slope) <= param.beta * abs(line.start.slope)
        stalled = length <= line.tol or (line.later and u.perf == v.perf)
        if (flat and best.perf <= line.ceiling(best)) or stalled or not line.is_open:
            return best
        if v.slope >= 0 or (line.later and stride <= param.min_step):
            stride = length * _clipped(_cubic_minimum(u, v), param.gama, 1 - param.gama)
        else:
            stride = 3 * stride if v.perf <= u.perf else stride / 3
        x = line.at(u.a + stride)
        if x.a > v.a:
            u, v = v, x
        elif x.slope > 0 or x.perf > u.perf:
            v = x
        else:
            u = x


class _Backtracking:
    """Dennis and Schnabel's search: shrink a whole step until it falls enough, then flattens."""

    def __init__(self, line: SearchLine) -> None:
        self._line, self._start, self._param = line, line.start, line.param
        self._length = np.linalg.norm(line.direction)
        scale = max(self._length, abs(line.start.slope)) if line.later else self._length
        self._least = line.param.min_step / scale

    def _falls(self, point: Point) -> bool:
        ceiling = self._line.ceiling(point)
        if self._line.later and ceiling < 0:
            return point.perf < self._start.perf
        return point.perf <= ceiling

    def _flattens(self, point: Point) -> bool:
        return point.slope >= self._param.beta * self._start.slope

    def _shorter(self, point: Point, before: Point | None) -> float:
        """The minimum of a parabola through one trial, or of a cubic through two."""
        _, perf, slope, *_ = self._start
        if before is None:  # as if the trial were at 1, even where it is not
            a = -slope / (2 * (point.perf - perf - slope))
        else:
            near, far = ((p.perf - perf - slope * p.a) / p.a**2 for p in (point, before))
            cube = (near - far) / (point.a - before.a)
            square = near - cube * point.a
            root = np.sqrt(square**2 - 3 * cube * slope)
            a = (root - square) / (3 * cube) if cube else -slope / (2 * square)
        return _clipped(a, self._param.low_lim * point.a, self._param.up_lim * point.a)

    def _longer(self, point: Point) -> Point:
        most = self._param.max_step / self._length
        while self._line.is_open and not self._flattens(point) and point.a < most:
            further = self._line.at(min(2 * point.a, most))
            if not self._falls(further):
                return self._between(point, further)
            point = further
        return point

    def _between(self, low: Point, high: Point) -> Point:
        while self._line.is_open and (width := high.a - low.a) > self._least:
            lowest = -low.slope * width**2 / (2 * (high.perf - low.perf - low.slope * width))
            point = self._line.at(low.a + max(0.2 * width, lowest))
            if not self._falls(point):
                high = point
            elif self._flattens(point):
                return low if self._line.later and low.perf < point.perf else point
            else:
                low = point
        return low

    def end(self) -> Point:
        line = self._line
        point, before = line.at(max(1, line.guess) if line.later else 1), None
        while not self._falls(point):
            if point.a < self._least or not line.is_open:
                return self._start if line.later and point.perf > self._start.perf else point
            point, before = line.at(self._shorter(point, before)), point
        if self._flattens(point):
            return point
        if before is None:
            return point if self._length >= self._param.max_step else self._longer(point)
        return self._between(point, before) if point.a < 1 else point


def _bracket(line: SearchLine) -> tuple[Point, Point]:
    """Double the step until the performance rises; a minimum lies between the two ends."""
    low, middle, high = line.start, line.start, line.at(line.delta)
    while high.perf < middle.perf and high.a < line.param.bmax and line.is_open:
        low, middle, high = middle, high, line.at(2 * high.a)
    return low, high


def _lowest(*points: Point) -> Point:
    return min(points, key=lambda point: point.perf)


def _golden_section(line: SearchLine) -> Point:
    low, high = _bracket(line)
    inner = line.at(low.a + (1 - _GOLDEN) * (high.a - low.a))
    while abs(high.a - low.a) > line.tol and line.is_open:  # `inner` is nearer to `low`
        outer = line.at(low.a + _GOLDEN * (high.a - low.a))
        low, inner, high = (inner, outer, high) if outer.perf < inner.perf else (outer, inner, low)
    return _lowest(line.start, low, inner, high)


def _brent(line: SearchLine) -> Point:
    from scipy.optimize import minimize_scalar

    low, high = _bracket(line)
    found = minimize_scalar(
        lambda a: line.at(a).perf,
        bounds=(low.a, high.a),
        options={"xatol": line.tol, "maxiter": _MOST_PROBES},
    )
    return _lowest(line.start, line.at(found.x), high)


def _hybrid(line: SearchLine) -> Point:
    """Take turns at halving the bracket and at cutting it where a cubic is lowest."""
    low, high = _bracket(line)
    halving = True
    while high.a - low.a > line.tol and line.is_open:
        fraction = 0.5 if halving else _clipped(_cubic_minimum(low, high), 0.1, 0.9)
        point = line.at(low.a + fraction * (high.a - low.a))
        low, high = (low, point) if point.slope > 0 or point.perf > low.perf else (point, high)
        halving = not halving
    return _lowest(line.start, low, high)


SEARCHES: Registry[Callable[[SearchLine], Point]] = Registry(
    "line search",
    {
        "srchcha": _charalambous,
        "srchbac": lambda line: _Backtracking(line).end(),
        "srchgol": _golden_section,
        "srchbre": _brent,
        "srchhyb": _hybrid,
    },
)
