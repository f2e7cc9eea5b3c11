"""Where the neurons of a map lie, and how far apart they are."""

from collections.abc import Callable, Sequence

import numpy as np

from nntoolbox.arrays import Array
from nntoolbox.functions.initialisation import symmetric
from nntoolbox.functions.registry import Registry
from nntoolbox.functions.weighting import euclidean

_NEIGHBOURING = 1.00001


def _grid(dimensions: Sequence[int]) -> Array:
    return np.indices(dimensions, dtype=float).reshape(len(dimensions), -1, order="F")


def _hexagonal(dimensions: Sequence[int]) -> Array:
    """Stack rows, then planes, each odd one shifted to sit 1 away from the one before."""
    grid = _grid(dimensions)
    positions = grid.copy()
    centre = np.zeros(len(dimensions))  # of the simplex that the axes so far span
    centre[0] = 0.5
    for axis in range(1, len(dimensions)):
        height = np.sqrt(1 - centre @ centre)
        positions[axis] *= height
        positions += np.outer(centre, grid[axis] % 2)
        centre[axis] = height / (axis + 2)
    return positions


def _triangular(dimensions: Sequence[int]) -> Array:
    """Put a neuron in the middle of each tile of a plane of triangles, so it has 3 neighbours."""
    positions = _grid(dimensions)
    if len(dimensions) > 1:
        x, y = positions[:2]
        positions[:2] = x * np.sqrt(0.75), 1.5 * y + 0.5 * ((x + y) % 2)
    return positions


def _jittered(dimensions: Sequence[int]) -> Array:
    grid = _hexagonal(dimensions)
    positions = 0.75 * (grid + 0.64 * symmetric(*grid.shape) / len(grid))
    return positions - positions.min(axis=1, keepdims=True, initial=np.inf)


def _steps(W: Array, P: Array) -> Array:
    """Count the links between neighbours on the shortest path; `P` holds the positions."""
    from scipy.sparse.csgraph import shortest_path

    steps = shortest_path(euclidean(W, P) <= _NEIGHBOURING, unweighted=True)
    return np.minimum(steps, len(steps))


def _metric(name: str) -> Callable[[Array, Array], Array]:
    def distances(W: Array, P: Array) -> Array:
        from scipy.spatial.distance import cdist

        return cdist(W, P.T, name)

    return distances


TOPOLOGIES: Registry[Callable[[Sequence[int]], Array]] = Registry(
    "topology function",
    {"hextop": _hexagonal, "gridtop": _grid, "randtop": _jittered, "tritop": _triangular},
)

DISTANCES: Registry[Callable[[Array, Array], Array]] = Registry(
    "distance function",
    {
        "linkdist": _steps,
        "dist": euclidean,
        "mandist": _metric("cityblock"),
        "boxdist": _metric("chebyshev"),
    },
)
