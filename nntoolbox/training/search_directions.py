"""Trainers that choose a direction and search along it: conjugate gradients and secants.

In the formulas, g is the gradient, y its change over the last step, and s that step.
"""

from collections.abc import Callable
from itertools import count

import numpy as np

from nntoolbox.arrays import Array
from nntoolbox.engine.memory import require_memory
from nntoolbox.engine.objective import Objective
from nntoolbox.training.line_search import Point, SearchLine
from nntoolbox.training.rule import Epoch, Epochs, Param, norm

_IDLE_STEPS = 4


class _Walk:
    """The position, and what one line search hands on to the next."""

    def __init__(self, objective: Objective, w: Array, param: Param) -> None:
        self._objective = objective
        self._param = param
        perf, gradient = objective.evaluate(w)
        self.here = self.before = Point(1.0, perf, np.nan, gradient, w)
        self.g = gradient
        self.change = perf
        self.delta = param.delta
        self.tol = param.delta / param.scale_tol

    def go(self, direction: Array) -> None:
        """Move to the best point along a direction."""
        param = self._param
        line = SearchLine(
            self._objective, self.here, direction, param, (self.delta, self.tol, self.change)
        )
        self.before, self.here = self.here, line.search()
        self.g = self.here.gradient
        self.y = self.g - self.before.gradient
        self.s = direction * self.here.a
        self.change = self.here.perf - self.before.perf
        self.delta = max(self.here.a, param.delta)
        fitting = self.delta / param.scale_tol
        self.tol = fitting if param.release.later_searches else min(self.tol, fitting)

    def epoch(self, series: tuple[float, ...], stop: str = "") -> Epoch:
        return Epoch(self.here.weights, self.here.perf, norm(self.g), series, stop)

    def figures(self, direction: Array) -> tuple[float, ...]:
        """The record's dperf, tol, delta and a."""
        return self.g.dot(direction), self.tol, self.delta, self.here.a


def _ratio(numerator: float, denominator: float) -> float:
    return numerator / denominator if denominator else 0.0


def _unit(vector: Array) -> Array:
    return vector / (norm(vector) or 1)


def _leads_down(p: Array, g: Array, margin: float) -> bool:
    return g.dot(_unit(p)) < -margin * norm(g)


# Given the walk, the last direction and the epoch: the next direction, or None to restart.
Conjugation = Callable[[_Walk, Array, int], Array | None]


def _conjugate(walk: _Walk, conjugation: Conjugation) -> Epochs:
    p = -walk.g
    for epoch in count(1):
        yield walk.epoch((walk.here.a,), "" if walk.here.a else "step")
        walk.go(_unit(p))
        proposed = conjugation(walk, p, epoch)
        p = -walk.g if proposed is None else proposed


def fletcher_reeves(objective: Objective, w: Array, param: Param) -> Epochs:
    """Carry ‖g‖²/‖g₋‖² of the last direction into the next."""

    def conjugation(walk: _Walk, p: Array, epoch: int) -> Array | None:
        g, earlier = walk.g, walk.before.gradient
        p = p * _ratio(g.dot(g), earlier.dot(earlier)) - g
        return p if epoch % len(w) and _leads_down(p, g, 0) else None

    return _conjugate(_Walk(objective, w, param), conjugation)


def polak_ribiere(objective: Objective, w: Array, param: Param) -> Epochs:
    """Carry yᵀg/‖g₋‖² of the last direction into the next."""

    def conjugation(walk: _Walk, p: Array, epoch: int) -> Array | None:
        g, earlier = walk.g, walk.before.gradient
        p = p * _ratio(walk.y.dot(g), earlier.dot(earlier)) - g
        return p if epoch % len(w) and _leads_down(p, g, 0.001) else None

    return _conjugate(_Walk(objective, w, param), conjugation)


def powell_beale(objective: Objective, w: Array, param: Param) -> Epochs:
    """Stay conjugate to an anchor direction too, renewed when gradients stop being orthogonal."""
    nothing = np.zeros(len(w))
    anchor, anchor_y, anchored = nothing, nothing, 1

    def conjugation(walk: _Walk, last: Array, epoch: int) -> Array | None:
        nonlocal anchor, anchor_y, anchored
        g, y = walk.g, walk.y
        if abs(walk.before.gradient.dot(g)) >= 0.2 * g.dot(g) or epoch - anchored >= len(w):
            anchor, anchor_y, anchored = last, y, epoch - 1
        p = last * _ratio(g.dot(y), last.dot(y)) - g
        if epoch != anchored + 1:
            p += anchor * _ratio(g.dot(anchor_y), anchor.dot(anchor_y))
        if _leads_down(p, g, 0.001):
            return p
        anchor, anchor_y, anchored = nothing, nothing, epoch
        return None

    return _conjugate(_Walk(objective, w, param), conjugation)


def one_step_secant(objective: Objective, w: Array, param: Param) -> Epochs:
    """BFGS that forgets all but the last step, and so needs no matrix."""
    walk = _Walk(objective, w, param)
    direction = -walk.g
    for epoch in count(1):
        dperf, tol, delta, a = walk.figures(direction)
        # MATLAB's record has `tol` and `delta` under each other's names.
        yield walk.epoch((dperf, delta, tol, a if epoch > 1 else 0))
        walk.go(direction)
        g, y, s = walk.g, walk.y, walk.s
        direction = -g
        if epoch % len(w) and (sy := s.dot(y)):
            along_y = s.dot(g) / sy
            along_s = y.dot(g) / sy - (1 + y.dot(y) / sy) * along_y
            proposed = s * along_s + y * along_y - g
            direction = proposed if g.dot(proposed) <= 0 else direction


def _update_inverse(inverse: Array, s: Array, y: Array) -> None:
    """The BFGS update, made to the inverse Hessian, so that no system need be solved."""
    sy, mapped = s.dot(y), inverse.dot(y)
    partner = (s * ((1 + y.dot(mapped) / sy) / 2) - mapped) / sy
    inverse += np.array([s, partner]).T.dot(np.array([partner, s]))


def quasi_newton(objective: Objective, w: Array, param: Param) -> Epochs:
    """Step towards the minimum of a quadratic whose Hessian is learnt from the steps so far."""
    advice = "Use fewer neurons, or a lighter trainer: net.trainFcn = 'trainscg'."
    require_memory(2 * len(w) ** 2, f"trainbfg with {len(w):,} weights", advice)
    guarded = param.release.later_searches
    walk = _Walk(objective, w, param)
    inverse, direction = np.eye(len(w)), -walk.g
    resets = idle = 0
    for epoch in count():
        stuck = "stuck" if guarded and idle >= _IDLE_STEPS else ""
        stop = stuck if np.isfinite(direction).all() else "precision"
        yield walk.epoch((*walk.figures(direction), resets), stop)
        if not guarded:
            walk.delta = 1
        walk.go(direction)
        idle = idle + 1 if epoch and not walk.here.a else 0

        afresh = guarded and walk.here.a <= walk.tol
        if afresh:
            walk.change = walk.here.perf
        elif not guarded or walk.s.dot(walk.y):
            _update_inverse(inverse, walk.s, walk.y)
        direction = -inverse.dot(walk.g)
        if afresh or walk.g.dot(direction) > 0:
            inverse, direction, resets = np.eye(len(w)), -walk.g, resets + 1
