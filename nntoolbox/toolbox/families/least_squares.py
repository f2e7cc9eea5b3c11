"""Designing a linear layer by least squares, all at once or one regressor at a time."""

from collections.abc import Iterator

import numpy as np

from nntoolbox.arrays import Array
from nntoolbox.engine.chunks import threads

_EPSILON = np.finfo(float).eps
_LONGEST_WAIT = 48  # projections, before they are applied as one product
_CANCELLED = 1e-4  # a squared length that has shrunk by this factor is measured anew


def affine_fit(A: Array, T: Array) -> tuple[Array, Array]:
    """Return W and b that bring W·A + b nearest to T, as MATLAB's ``T / [A; 1]`` does.

    Where there are many solutions, this is the *basic* one, whose surplus unknowns are 0. The
    shortest, which `numpy.linalg.lstsq` gives, would differ between the samples.
    """
    from scipy.linalg import qr_multiply, solve_triangular

    system = np.vstack([A, np.ones(A.shape[1])]).T
    solution = np.zeros((len(T), len(A) + 1))
    with threads.managed():
        rotated, R, order = qr_multiply(system, T, pivoting=True, overwrite_a=True)
        diagonal = np.abs(R.diagonal())
        rank = np.count_nonzero(diagonal > max(system.shape) * _EPSILON * diagonal[0])
        solution[:, order[:rank]] = solve_triangular(R[:rank, :rank], rotated[:, :rank].T).T
    return solution[:, :-1], solution[:, -1:]


def _squared_lengths(rows: Array) -> Array:
    return np.einsum("ij,ij->i", rows, rows)


def most_useful_first(candidates: Array, T: Array) -> Iterator[int]:
    """Yield the rows of `candidates` in the order of orthogonal least squares, overwriting them.

    Each is the row that explains most of T, once the earlier ones are projected out of it. A
    choice costs one pass over the matrix: lengths and products with T are updated by formula,
    and the rows themselves only when that has lost too many digits.
    """
    count, length = candidates.shape
    sizes = np.linalg.norm(T, axis=1, keepdims=True)
    targets = T / np.where(sizes, sizes, 1)
    noise = _squared_lengths(candidates) * (4 * _EPSILON) ** 2
    free = np.ones(count, bool)
    directions, shares = np.empty((_LONGEST_WAIT, length)), np.empty((_LONGEST_WAIT, count))
    while True:
        squares, products = _squared_lengths(candidates), targets @ candidates.T
        useful, trusted = free & (squares > noise), squares * _CANCELLED
        for k in range(_LONGEST_WAIT):
            if not useful.any():
                yield from np.flatnonzero(free).tolist()
                return
            scores = np.sum((products[:, useful] ** 2 / squares[useful]) ** 2, axis=0)
            best = int(np.flatnonzero(useful)[scores.argmax()])
            yield best
            free[best] = useful[best] = False
            direction = candidates[best] - shares[:k, best] @ directions[:k]
            directions[k] = direction = direction / np.linalg.norm(direction)
            shares[k] = candidates @ direction - (directions[:k] @ direction) @ shares[:k]
            squares -= shares[k] ** 2
            products -= np.outer(targets @ direction, shares[k])
            if np.any(useful & (squares <= trusted)):
                break
        for start in range(0, count, 256):  # so that no second matrix of this size is needed
            rows = slice(start, start + 256)
            candidates[rows] -= shares[: k + 1, rows].T @ directions[: k + 1]


class GrowingFit:
    """The errors of `affine_fit`, kept up to date as rows are added to A."""

    def __init__(self, T: Array, most: int) -> None:
        self._basis = np.empty((most + 1, T.shape[1]))
        self._rank = 0
        self.errors = T.copy()
        self.add(np.ones(T.shape[1]))

    def add(self, row: Array) -> None:
        """Take in a row whose values are at most 1."""
        basis = self._basis[: self._rank]
        for _ in range(2):  # once leaves too much rounding error
            row = row - (basis @ row) @ basis
        size = np.linalg.norm(row)
        if size > len(row) ** 1.5 * _EPSILON:  # or else the earlier rows span it
            self._basis[self._rank] = direction = row / size
            self._rank += 1
            self.errors -= np.outer(self.errors @ direction, direction)
