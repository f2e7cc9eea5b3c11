"""The damped least-squares step of trainlm and trainbr.

At weights w, with errors e and Jacobian J, the step Δ minimises

    ‖e − JΔ‖² + decay·‖w + Δ‖² + damping·‖Δ‖².

With λ = decay + damping, that is (JᵀJ + λI)Δ = Jᵀe − decay·w: one equation for each weight.
Where there are fewer errors than weights, the *dual* system, with JJᵀ, is the smaller one.
"""

from functools import reduce
from itertools import starmap
from operator import iadd
from typing import Any, TypeGuard

import numpy as np

from nntoolbox.arrays import Array, Indices
from nntoolbox.engine.chunks import LANES, threads
from nntoolbox.engine.jacobian import JacobianRows, OutputDerivatives
from nntoolbox.engine.sweep import StaticSweep, Sweep
from nntoolbox.functions.performance import squares

# Below this order, Cholesky's method saves less in a usual run than importing SciPy costs.
_LARGE_ORDER = 200
_LOST_IN_ROUNDING = 1e-6


class Gram:
    """A symmetric matrix G, for solving with G + λI at several λ. It takes over the array."""

    def __init__(self, matrix: Array) -> None:
        matrix = np.ascontiguousarray(matrix)
        self._matrix = matrix.T  # the same matrix, in LAPACK's order
        self._diagonal = matrix.reshape(-1)[:: len(matrix) + 1]
        self._unshifted = self._diagonal.copy()

    def _shifted(self, shift: float) -> Array:
        np.add(self._unshifted, shift, self._diagonal)
        return self._matrix

    def solve(self, damping: float, decay: float, right: Array) -> Any:
        """Solve (G + (damping + decay)·I) x = right. If that is singular, x is NaN."""
        shift = damping + decay
        # trainbr, which has a decay, imports SciPy in any case.
        if len(right) < _LARGE_ORDER and not decay:
            try:
                return np.linalg.solve(self._shifted(shift), right)
            except np.linalg.LinAlgError:
                return right * np.nan
        from scipy.linalg.lapack import dposv

        threads.hold_blas()
        _, solution, failed = dposv(self._shifted(shift), right, lower=True)
        return right * np.nan if failed else solution

    def effective_rank(self, shift: float) -> float:
        """Return Σ e/(e + shift) over G's eigenvalues e, from the trace of an inverse."""
        from scipy.linalg.lapack import dpotrf, dtrtri

        threads.hold_blas()
        factor, failed = dpotrf(self._shifted(shift), lower=True)
        if not failed:
            inverse = dtrtri(factor, lower=True, overwrite_c=True)[0].T
            rank = len(inverse) - shift * float(np.vdot(inverse, inverse))
            if rank > _LOST_IN_ROUNDING:
                return rank
        # Rounding has made some of the eigenvalues negative, or has swamped the difference.
        eigenvalues = np.linalg.eigvalsh(self._shifted(0)).clip(0)
        return float(np.sum(eigenvalues / (eigenvalues + shift)))


class Linearisation:
    """The least-squares problem at `w`: its `sse`, its `pull` Jᵀe, and steps from there."""

    def __init__(self, sweep: Sweep, w: Array) -> None:
        self._sweep = sweep
        self.w = w
        self.sse, pull = sweep.descent(w, squares)
        self.pull = pull.copy()
        self._gram: Gram | None = None

    def _products(self) -> Array:
        return self._sweep.gram(self.w)

    @property
    def gram(self) -> Gram:
        """The system's matrix. The last epoch of a run never asks for it."""
        if self._gram is None:
            self._gram = Gram(self._products())
        return self._gram

    def step(self, damping: float, decay: float = 0.0) -> Array:
        """Return Δ, which is NaN if the system is singular."""
        right = self.pull - decay * self.w if decay else self.pull
        return self.gram.solve(damping, decay, right)

    def effective_parameters(self, decay: float) -> float:
        """Return n − decay·trace((JᵀJ + decay·I)⁻¹), which JJᵀ and its order give as well."""
        return self.gram.effective_rank(decay)


def _layer_products(sample_of: Indices, delta: Array, sources: Array) -> Array:
    products = delta.T.dot(delta)
    by_output = products.reshape(-1, sources.shape[1] * len(products))
    by_output *= sources.T.dot(sources).take(sample_of, axis=1).ravel()
    return products


class DualPasses:
    """Products with J over all the samples at once, without ever forming it."""

    def __init__(self, sweep: StaticSweep) -> None:
        self._sweep, self._samples = sweep, sweep.samples
        self._bench = sweep.whole
        self._forward = forward = self._bench.forward
        self._derivatives = OutputDerivatives(forward)
        weights = self._samples.error_weights
        self._roots = None if weights is None else np.sqrt(weights)
        sample_of = np.arange(forward.Y.size) % forward.width  # for each error
        self._layers = [
            (sample_of, self._derivatives.deltas[i].reshape(stage.node.size, -1), stage.Z)
            for i, stage in enumerate(forward.stages)
        ]

    @staticmethod
    def suit(sweep: Sweep) -> TypeGuard[StaticSweep]:
        """Whether the dual system applies, and is the smaller one."""
        graph = sweep.graph
        plain = graph.learns_all and all(node.is_dense for node in graph.nodes)
        return isinstance(sweep, StaticSweep) and plain and sweep.samples.targets.size < graph.size

    def at(self, w: Array) -> "DualPasses":
        """Run forward at the weights `w`, unless that is where the last trial left off."""
        self._sweep.run_whole(w)
        return self

    def errors(self) -> Array:
        """Return e."""
        errors = self._samples.targets - self._forward.Y
        return (errors if self._roots is None else errors * self._roots).reshape(-1)

    def gram(self) -> Array:
        """Return JJᵀ. A layer adds the products of its deltas times those of its sources."""
        self._derivatives.run_weighted(self._samples.error_weights)
        return reduce(iadd, starmap(_layer_products, self._layers))

    def times_weights(self) -> Array:
        """Return Jw."""
        self._derivatives.run_weighted(self._samples.error_weights)
        shares = [
            np.einsum("skq,sq->kq", self._derivatives.deltas[i], stage.W.dot(stage.Z))
            for i, stage in enumerate(self._forward.stages)
        ]
        return np.sum(shares, axis=0).reshape(-1)

    def transposed_times(self, vector: Array) -> Array:
        """Return Jᵀ times a vector."""
        seed, backward = self._bench.seed, self._bench.backward
        seed[...] = vector.reshape(seed.shape)
        if self._roots is not None:
            seed *= self._roots
        for call in backward.gradient_tape:
            call()
        return backward.summed.copy()


class DualLinearisation(Linearisation):
    """With k = decay/λ, the same step is Jᵀ(JJᵀ + λI)⁻¹(e + k·Jw) − k·w."""

    def __init__(self, passes: DualPasses, w: Array) -> None:
        self._passes = passes
        self.w = w
        self._errors = passes.at(w).errors()
        self.sse = float(self._errors.dot(self._errors))
        self.pull = passes.transposed_times(self._errors)
        self._gram = None

    def _products(self) -> Array:
        return self._passes.at(self.w).gram()

    def step(self, damping: float, decay: float = 0.0) -> Array:
        gram, passes = self.gram, self._passes.at(self.w)
        if not decay:
            return passes.transposed_times(gram.solve(damping, 0, self._errors))
        k = decay / (damping + decay)
        right = self._errors + k * passes.times_weights()
        return passes.transposed_times(gram.solve(damping, decay, right)) - k * self.w


def numbers_needed(sweep: Sweep, weights: int) -> int:
    """Estimate how many numbers the steps hold in memory at once."""
    graph, (outputs, columns) = sweep.graph, sweep.samples.targets.shape
    if DualPasses.suit(sweep):
        return 4 * (outputs * columns) ** 2 + (outputs + 5) * graph.height * columns
    return (2 * LANES + 4) * weights**2 + LANES * graph.size * JacobianRows.WIDEST
