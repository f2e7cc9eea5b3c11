"""The damped least-squares step of trainlm and trainbr.

At weights w, with errors e and Jacobian J, the step Δ minimises

    ‖e − JΔ‖² + decay·‖w + Δ‖² + damping·‖Δ‖².

With λ = decay + damping, that is (JᵀJ + λI)Δ = Jᵀe − decay·w: one equation for each weight.
Where there are fewer errors than weights, the *dual* system, with JJᵀ, is the smaller one.
"""

from functools import cached_property
from typing import TypeGuard

import numpy as np

from nntoolbox.arrays import Array
from nntoolbox.engine.backward import Backward
from nntoolbox.engine.chunks import LANES, threads
from nntoolbox.engine.forward import Forward
from nntoolbox.engine.jacobian import OutputDerivatives
from nntoolbox.engine.sweep import StaticSweep, Sweep
from nntoolbox.functions.performance import squares

# Below this order, Cholesky's method saves less in a usual run than importing SciPy costs.
_LARGE_ORDER = 200


def _shifted(gram: Array, shift: float) -> Array:
    matrix = gram.copy()
    matrix.reshape(-1)[:: len(matrix) + 1] += shift
    return matrix.T  # the same matrix, in LAPACK's order


def _solve(gram: Array, shift: float, right: Array) -> Array:
    """Solve (gram + shift·I) x = right. If that is singular, x is NaN."""
    if len(gram) < _LARGE_ORDER:
        try:
            return np.asarray(np.linalg.solve(_shifted(gram, shift), right), float)
        except np.linalg.LinAlgError:
            return right * np.nan
    from scipy.linalg.lapack import dposv

    threads.hold_blas()
    _, solution, failed = dposv(_shifted(gram, shift), right, lower=True, overwrite_a=True)
    return right * np.nan if failed else solution


def _inverse_trace(gram: Array, shift: float) -> float:
    from scipy.linalg.lapack import dpotrf, dtrtri

    threads.hold_blas()
    factor, failed = dpotrf(_shifted(gram, shift), lower=True, overwrite_a=True)
    if failed:  # rounding has made some of the eigenvalues negative
        return float(np.sum(1 / (np.linalg.eigvalsh(gram).clip(0) + shift)))
    inverse = dtrtri(factor, lower=True, overwrite_c=True)[0].T
    return float(np.vdot(inverse, inverse))


class Linearisation:
    """The least-squares problem at `w`: its `sse`, its `pull` Jᵀe, and steps from there."""

    def __init__(self, sweep: Sweep, w: Array) -> None:
        self._sweep = sweep
        self.w = w
        self.sse, pull = sweep.descent(w, squares)
        self.pull = pull.copy()

    @cached_property
    def _gram(self) -> Array:
        return self._sweep.gram(self.w)

    def step(self, damping: float, decay: float = 0.0) -> Array:
        """Return Δ, which is NaN if the system is singular."""
        right = self.pull - decay * self.w if decay else self.pull
        return _solve(self._gram, damping + decay, right)

    def effective_parameters(self, decay: float) -> float:
        """Return n − decay·trace((JᵀJ + decay·I)⁻¹), which JJᵀ and its order give as well."""
        return len(self._gram) - decay * _inverse_trace(self._gram, decay)


class DualPasses:
    """Products with J over all the samples at once, without ever forming it."""

    def __init__(self, sweep: StaticSweep) -> None:
        self._samples = samples = sweep.samples
        self._forward = Forward(sweep.graph, sweep.weights.copy(), samples.targets.shape[1])
        self._forward.load(samples.feeds, slice(None))
        self._derivatives = OutputDerivatives(self._forward)
        self._backward = Backward(self._forward)
        self._roots = 1.0 if samples.error_weights is None else np.sqrt(samples.error_weights)
        self._w: Array | None = None

    @staticmethod
    def suit(sweep: Sweep) -> TypeGuard[StaticSweep]:
        """Whether the dual system applies, and is the smaller one."""
        graph = sweep.graph
        plain = graph.learns_all and all(node.is_dense for node in graph.nodes)
        return isinstance(sweep, StaticSweep) and plain and sweep.samples.targets.size < graph.size

    def at(self, w: Array) -> "DualPasses":
        """Move to the weights `w`."""
        if w is not self._w:
            self._w = self._forward.weights[...] = w
            self._forward.run()
            self._derivatives.run_weighted(self._samples.error_weights)
        return self

    def errors(self) -> Array:
        """Return e."""
        return ((self._samples.targets - self._forward.Y) * self._roots).reshape(-1)

    def gram(self) -> Array:
        """Return JJᵀ. A layer adds the products of its deltas times those of its sources."""
        outputs, width = self._forward.Y.shape
        gram = np.zeros((outputs, width, outputs, width))
        for i, stage in enumerate(self._forward.stages):
            delta = self._derivatives.deltas[i].reshape(stage.node.size, -1)
            products = delta.T.dot(delta).reshape(gram.shape)
            products *= stage.Z.T.dot(stage.Z)[:, np.newaxis]
            gram += products
        return gram.reshape(outputs * width, -1)

    def times_weights(self) -> Array:
        """Return Jw."""
        shares = [
            np.einsum("skq,sq->kq", self._derivatives.deltas[i], stage.W.dot(stage.Z))
            for i, stage in enumerate(self._forward.stages)
        ]
        return np.sum(shares, axis=0).reshape(-1)

    def transposed_times(self, vector: Array) -> Array:
        """Return Jᵀ times a vector."""
        np.multiply(vector.reshape(self._forward.Y.shape), self._roots, self._backward.seed[:, 0])
        for call in self._backward.gradient_tape:
            call()
        return self._backward.summed.copy()


class DualLinearisation(Linearisation):
    """With k = decay/λ, the same step is Jᵀ(JJᵀ + λI)⁻¹(e + k·Jw) − k·w."""

    def __init__(self, passes: DualPasses, w: Array) -> None:
        self._passes = passes
        self.w = w
        self._errors = passes.at(w).errors()
        self.sse = float(self._errors.dot(self._errors))
        self.pull = passes.transposed_times(self._errors)

    @cached_property
    def _gram(self) -> Array:
        return self._passes.at(self.w).gram()

    def step(self, damping: float, decay: float = 0.0) -> Array:
        passes, shift = self._passes.at(self.w), damping + decay
        if not decay:
            return passes.transposed_times(_solve(self._gram, shift, self._errors))
        right = self._errors + decay / shift * passes.times_weights()
        return passes.transposed_times(_solve(self._gram, shift, right)) - decay / shift * self.w


def numbers_needed(sweep: Sweep, weights: int) -> int:
    """Estimate how many numbers the steps hold in memory at once."""
    graph, (outputs, columns) = sweep.graph, sweep.samples.targets.shape
    if DualPasses.suit(sweep):
        return 4 * (outputs * columns) ** 2 + (outputs + 5) * graph.height * columns
    return (2 * LANES + 2) * weights**2 + LANES * graph.size * 1024
