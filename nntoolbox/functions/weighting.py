"""Weight functions, which apply a weight matrix, and net input functions, which add up."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from nntoolbox.arrays import Array
from nntoolbox.functions.registry import Registry

# From about here, SciPy's compiled loop repays its call and beats an array of differences.
_MANY_DIFFERENCES = 20_000


class Weighting(NamedTuple):
    """z = ``apply(W, P)``, and its derivatives given W, P and z.

    Element ``[r, s, q]`` of a derivative is that of ``z[s, q]`` with respect to ``W[s, r]``
    or to ``P[r, q]``. Axes of length 1 stand for equal elements.
    """

    apply: Callable[[Array, Array], Array]
    by_weight: Callable[[Array, Array, Array], Array]
    by_input: Callable[[Array, Array, Array], Array]


def _differences(W: Array, P: Array) -> Array:
    return W.T[:, :, np.newaxis] - P[:, np.newaxis]


def euclidean(W: Array, P: Array) -> Array:
    """Return the distance from each row of `W` to each column of `P`."""
    if P.shape[1] == 1 or W.size * P.shape[1] < _MANY_DIFFERENCES:
        differences = _differences(W, P)
        differences *= differences
        return np.sqrt(np.add.reduce(differences))
    from scipy.spatial.distance import cdist

    return cdist(np.ascontiguousarray(W), np.ascontiguousarray(P.T))


def _direction(W: Array, P: Array, z: Array) -> Array:
    return _differences(W, P) / np.where(z == 0, np.inf, z)


def _opposite_direction(W: Array, P: Array, z: Array) -> Array:
    return -_direction(W, P, z)


def _column_sums(P: Array) -> Array:
    """The divisors of normprod, which gives 0 where every input has underflowed."""
    sums = P.sum(axis=0)
    return np.where(sums == 0, np.inf, sums)


DOTPROD = Weighting(np.dot, lambda W, P, z: P[:, np.newaxis], lambda W, P, z: W.T[:, :, np.newaxis])

WEIGHTINGS = Registry(
    "weight function",
    {
        "dotprod": DOTPROD,
        "dist": Weighting(euclidean, _direction, _opposite_direction),
        "negdist": Weighting(lambda W, P: -euclidean(W, P), _direction, _opposite_direction),
        "normprod": Weighting(
            lambda W, P: W @ P / _column_sums(P),
            lambda W, P, z: (P / _column_sums(P))[:, np.newaxis],
            lambda W, P, z: (W.T[:, :, np.newaxis] - z) / _column_sums(P),
        ),
    },
)

NET_INPUTS: Registry[np.ufunc] = Registry(
    "net input function", {"netsum": np.add, "netprod": np.multiply}
)
