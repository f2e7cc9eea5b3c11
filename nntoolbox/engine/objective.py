"""The function that training minimises."""

from functools import cached_property

import numpy as np

from nntoolbox.arrays import Array
from nntoolbox.engine.damped import (
    DualLinearisation,
    DualPasses,
    Linearisation,
    RecurrentLinearisation,
    numbers_needed,
)
from nntoolbox.engine.memory import require_memory
from nntoolbox.engine.recurrent import RecurrentSweep
from nntoolbox.engine.sweep import StaticSweep
from nntoolbox.engine.tape import Pure, Tape, assign
from nntoolbox.functions.performance import Performance


class Objective:
    """A network's performance on one set of samples, as a function of its weight vector."""

    def __init__(
        self, sweep: StaticSweep | RecurrentSweep, performance: Performance, count: int
    ) -> None:
        self._sweep = sweep
        self._loss = performance.loss
        self._weights = sweep.graph.learnable_count
        self.performance = performance
        self.count = count  # of target elements that are not missing
        self.error_share, self.weight_share = performance.shares(count, self._weights)
        self._steepness = np.array(-performance.degree * self.error_share)

    def value(self, w: Array) -> float:
        """Return the performance."""
        return self.value_from(self._sweep.total(w, self._loss), w)

    def evaluate(self, w: Array) -> tuple[float, Array]:
        """Return the performance and its gradient."""
        total, descent = self._sweep.descent(w, self._loss)
        return self.value_from(total, w), self.gradient_from(descent, w)

    def record(self, w: Array, gradient: Array) -> tuple[Tape, Array]:
        """Return calls that fill `gradient` from the buffer `w`, and where they leave the loss."""
        sweep = self._sweep
        if isinstance(sweep, StaticSweep) and (one := sweep.pass_at(w)):
            scaling = Pure(assign, gradient, self.gradient_from, one.backward.summed, w)
            return [*one.forward.tape, *one.descent_tape(self._loss), scaling], one.loss_total
        total = np.zeros(())

        def evaluate() -> None:
            total[...], descent = sweep.descent(w, self._loss)
            gradient[...] = self.gradient_from(descent, w)

        return [evaluate], total

    def value_from(self, total: float, w: Array) -> float:
        """Return the performance, given the summed loss."""
        if self.weight_share:
            return self.error_share * total + self.weight_share * float(w.dot(w))
        return self.error_share * total

    def gradient_from(self, descent: Array, w: Array) -> Array:
        """Return the gradient, given Jᵀ times the descent of the loss."""
        if self.weight_share:
            return descent * self._steepness + w * (2 * self.weight_share)
        return descent * self._steepness

    def loss_total(self, w: Array) -> float:
        """Return the summed loss alone."""
        return self._sweep.total(w, self._loss)

    @cached_property
    def _dual(self) -> DualPasses | None:
        sweep = self._sweep
        require_memory(
            numbers_needed(sweep, self._weights),
            f"A Levenberg-Marquardt step with {self._weights:,} weights and {self.count:,} targets",
            "Use fewer neurons, or a lighter trainer: net.trainFcn = 'trainscg'.",
        )
        return DualPasses(sweep) if DualPasses.suit(sweep) else None

    def linearise(self, w: Array) -> Linearisation:
        """Return the least-squares problem at `w`, which must not change afterwards."""
        if self._dual:
            return DualLinearisation(self._dual, w)
        if isinstance(self._sweep, RecurrentSweep):
            return RecurrentLinearisation(self._sweep, w)
        return Linearisation(self._sweep, w)
