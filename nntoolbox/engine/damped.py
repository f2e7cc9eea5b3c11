"""The damped least-squares step of trainlm and trainbr.

At weights w, with errors e and Jacobian J, the step Δ minimises

    ‖e − JΔ‖² + decay·‖w + Δ‖² + damping·‖Δ‖².

With λ = decay + damping, that is (JᵀJ + λI)Δ = Jᵀe − decay·w: one equation for each weight.
Where there are fewer errors than weights, the *dual* system, with JJᵀ, is the smaller one.
"""

from functools import partial
from typing import Any, TypeGuard

import numpy as np

from nntoolbox.arrays import Array
from nntoolbox.engine.chunks import LANES, threads
from nntoolbox.engine.jacobian import JacobianRows, OutputDerivatives
from nntoolbox.engine.recurrent import RecurrentSweep
from nntoolbox.engine.sweep import StaticSweep
from nntoolbox.engine.tape import Pure, Routine, Tape
from nntoolbox.functions.performance import squares

# Below this order, Cholesky's method saves less in a usual run than importing SciPy costs.
_LARGE_ORDER = 200
_LOST_IN_ROUNDING = 1e-6


def _checked_solve(matrix: Array, right: Array) -> Any:
    try:
        return np.linalg.solve(matrix, right)
    except np.linalg.LinAlgError:
        return right * np.nan


try:
    # This is np.linalg.solve without its checks, which take a third of the time. It is private.
    from numpy.linalg._umath_linalg import solve1 as _solve
except ImportError:
    _solve = _checked_solve  # type: ignore[misc, assignment]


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
            return _solve(self._shifted(shift), right)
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

    def __init__(self, sweep: StaticSweep, w: Array) -> None:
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


class RecurrentLinearisation(Linearisation):
    """The same problem through time, where Jᵀe and JᵀJ come from one pass."""

    def __init__(self, sweep: RecurrentSweep, w: Array) -> None:
        self.w = w
        self.sse, self.pull, products = sweep.normal_equations(w)
        self._gram = Gram(products)


def _layer_products(delta: Array, sources: Array, spread: Array, products: Array) -> None:
    """Fill `products` with those of a layer's deltas, times those of its sources."""
    delta.T.dot(delta, products)
    spread[...] = sources.T.dot(sources)[:, np.newaxis]  # the same for each output
    by_output = products.reshape(-1, spread.size)
    by_output *= spread.reshape(-1)


class DualPasses:
    """Products with J over all the samples at once, without ever forming it."""

    def __init__(self, sweep: StaticSweep) -> None:
        self._sweep, self._whole = sweep, sweep.whole
        self._forward = forward = sweep.whole.forward
        weights = sweep.samples.error_weights
        self._derivatives = OutputDerivatives(forward, weights)
        self._roots = None if weights is None else np.sqrt(weights)
        self._gram = np.empty((forward.Y.size, forward.Y.size))
        self._differentiating = Routine(self._derivatives.tape)
        self._summing = Routine(self._summing_tape())
        self._pulling = Routine(self._whole.backward.gradient_tape)

    def _summing_tape(self) -> Tape:
        outputs, width = self._forward.Y.shape
        spread, share, tape = np.empty((width, outputs, width)), np.empty(self._gram.shape), Tape()
        for i, stage in enumerate(self._forward.stages):
            delta = self._derivatives.deltas[i].reshape(stage.node.size, -1)
            tape.append(Pure(_layer_products, delta, stage.Z, spread, share if i else self._gram))
            if i:
                tape.append(partial(np.add, self._gram, share, self._gram))
        return tape

    @staticmethod
    def suit(sweep: StaticSweep | RecurrentSweep) -> TypeGuard[StaticSweep]:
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
        errors = self._whole.targets - self._forward.Y
        return (errors if self._roots is None else errors * self._roots).reshape(-1)

    def gram(self) -> Array:
        """Return JJᵀ."""
        self._differentiating.run()
        self._summing.run()
        return self._gram.copy()

    def times_weights(self) -> Array:
        """Return Jw."""
        self._differentiating.run()
        shares = [
            np.einsum("skq,sq->kq", self._derivatives.deltas[i], stage.W.dot(stage.Z))
            for i, stage in enumerate(self._forward.stages)
        ]
        return np.sum(shares, axis=0).reshape(-1)

    def transposed_times(self, vector: Array) -> Array:
        """Return Jᵀ times a vector."""
        seed = self._whole.seed
        seed[...] = vector.reshape(seed.shape)
        if self._roots is not None:
            seed *= self._roots
        self._pulling.run()
        return self._whole.backward.summed.copy()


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


def numbers_needed(sweep: StaticSweep | RecurrentSweep, weights: int) -> int:
    """Estimate how many numbers the steps hold in memory at once."""
    graph, (outputs, columns) = sweep.graph, sweep.samples.targets.shape
    if DualPasses.suit(sweep):
        return 5 * (outputs * columns) ** 2 + (outputs + 5) * graph.height * columns
    return (2 * LANES + 4) * weights**2 + LANES * graph.size * JacobianRows.WIDEST
