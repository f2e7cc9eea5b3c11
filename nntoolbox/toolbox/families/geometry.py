"""The public forms of the weight, net input, distance and topology functions."""

import math
from collections.abc import Callable
from functools import reduce
from typing import Any

import numpy as np

from nntoolbox.arrays import Array, shape_text
from nntoolbox.cells import Cell
from nntoolbox.errors import CallError, DataError
from nntoolbox.functions.initialisation import INITIALISERS, Blank
from nntoolbox.functions.topology import DISTANCES, TOPOLOGIES
from nntoolbox.functions.weighting import NET_INPUTS, WEIGHTINGS
from nntoolbox.model.data import (
    as_array,
    as_matrix,
    in_form,
    is_empty,
    require_rows,
    whole_number,
    whole_numbers,
)
from nntoolbox.toolbox.families.assembly import input_ranges

__all__ = [
    "dotprod", "normprod", "negdist", "dist", "mandist", "boxdist", "linkdist",
    "netsum", "netprod", "hextop", "gridtop", "randtop", "tritop", "initcon", "initsompc",
]  # fmt: skip


def _applied(function: Callable[[Array, Array], Array], W: Any, P: Any) -> Any:
    weights = as_matrix(W, "W")[0]
    x, form = as_matrix(P, "P", weights.shape[1])
    require_rows(x, weights.shape[1], "P", f"a W of {shape_text(weights.shape)}")
    return in_form(function(weights, x), form)


def _distances(name: str, W: Any, P: Any = None) -> Any:
    if P is not None:
        return _applied(DISTANCES[name], W, P)
    positions = as_matrix(W, "The positions")[0]
    return DISTANCES[name](positions.T, positions)


def dotprod(W: Any, P: Any) -> Any:
    """Return the product of each row of `W` with each column of `P`.

    Examples
    --------
    >>> dotprod([[1, 2]], [[3], [4]])
    array([[11.]])
    """
    return _applied(WEIGHTINGS["dotprod"].apply, W, P)


def normprod(W: Any, P: Any) -> Any:
    """Return `dotprod`, with each column divided by the sum of that column of `P`.

    Examples
    --------
    >>> normprod([[1, 2]], [[1], [3]])
    array([[1.75]])
    """
    return _applied(WEIGHTINGS["normprod"].apply, W, P)


def dist(W: Any, P: Any = None) -> Any:
    """Return the Euclidean distance from each row of `W` to each column of `P`.

    Without `P`, the distances are those between the columns of `W`.

    Examples
    --------
    >>> dist([[0, 0], [3, 0]], [[3], [4]])
    array([[5.],
           [4.]])
    """
    return _distances("dist", W, P)


def negdist(W: Any, P: Any = None) -> Any:
    """Return minus `dist`, so that the nearest row of `W` gives the greatest value.

    Examples
    --------
    >>> negdist([[0, 0]], [[3], [4]])
    array([[-5.]])
    """
    return -dist(W, P)


def mandist(W: Any, P: Any = None) -> Any:
    """As `dist`, but adding up the absolute differences.

    Examples
    --------
    >>> mandist([[0, 0]], [[3], [4]])
    array([[7.]])
    """
    return _distances("mandist", W, P)


def boxdist(W: Any, P: Any = None) -> Any:
    """As `dist`, but taking the greatest absolute difference.

    Examples
    --------
    >>> boxdist([[0, 0]], [[3], [4]])
    array([[4.]])
    """
    return _distances("boxdist", W, P)


def linkdist(pos: Any) -> Array:
    """Count the steps between the columns of `pos`, if no step may be longer than 1.

    Examples
    --------
    >>> linkdist(gridtop(2, 2))[0]
    array([0., 1., 1., 2.])
    """
    return _distances("linkdist", pos)


def _combined(name: str, arguments: tuple[Any, ...]) -> Array:
    together = len(arguments) == 1 and (
        isinstance(arguments[0], Cell) or as_array(arguments[0], "Z").ndim == 3
    )
    terms = [as_array(z, "Z") for z in (arguments[0] if together else arguments)]
    if not terms:
        raise CallError(f"{name} needs at least one matrix.")
    shape = max((z.shape for z in terms), key=math.prod)
    if any(z.shape not in (shape, (*shape[:-1], 1), ()) for z in terms):
        found = ", ".join(shape_text(z.shape) for z in terms)
        raise DataError(f"{name} needs matrices of one size, or columns, but got {found}.")
    return reduce(NET_INPUTS[name], terms[1:], terms[0].copy())


def netsum(*Z: Any) -> Array:
    """Add up weighted inputs and biases, given one by one or in a `Cell`.

    Examples
    --------
    >>> netsum([[1, 2]], [[10]])
    array([[11., 12.]])
    """
    return _combined("netsum", Z)


def netprod(*Z: Any) -> Array:
    """Multiply weighted inputs and biases element by element, given one by one or in a `Cell`.

    Examples
    --------
    >>> netprod([[1, 2]], [[10]])
    array([[10., 20.]])
    """
    return _combined("netprod", Z)


def _layout(topologyFcn: Any, dimensions: tuple[Any, ...]) -> Array:
    sizes = [n for x in dimensions for n in whole_numbers(x, "The dimensions", least=1)]
    if not sizes:
        raise CallError("A layout needs at least one dimension, as in [8, 8].")
    return TOPOLOGIES[topologyFcn](sizes)


def gridtop(*dimensions: Any) -> Array:
    """Return the positions of neurons on a square grid, as columns.

    Examples
    --------
    >>> gridtop(2, 3)
    array([[0., 1., 0., 1., 0., 1.],
           [0., 0., 1., 1., 2., 2.]])
    """
    return _layout("gridtop", dimensions)


def hextop(*dimensions: Any) -> Array:
    """As `gridtop`, but every second row is shifted, so that each neuron has six neighbours.

    Examples
    --------
    >>> hextop(2, 2).round(2)
    array([[0.  , 1.  , 0.5 , 1.5 ],
           [0.  , 0.  , 0.87, 0.87]])
    """
    return _layout("hextop", dimensions)


def randtop(*dimensions: Any) -> Array:
    """As `hextop`, but closer together, and each neuron is moved a little at random.

    Examples
    --------
    >>> randtop(3, 2).shape
    (2, 6)
    """
    return _layout("randtop", dimensions)


def tritop(*dimensions: Any) -> Array:
    """As `gridtop`, but each neuron has three neighbours. MATLAB's positions may differ.

    Examples
    --------
    >>> tritop(2, 2).round(2)
    array([[0.  , 0.87, 0.  , 0.87],
           [0.  , 0.5 , 2.  , 1.5 ]])
    """
    return _layout("tritop", dimensions)


def initcon(S: Any, PR: Any = None) -> Array:
    """Return the biases with which `learncon` starts a layer of `S` neurons. `PR` is not used.

    Examples
    --------
    >>> initcon(2).round(2)
    array([[5.44],
           [5.44]])
    """
    if not is_empty(PR):
        as_array(PR, "PR")
    return INITIALISERS["initcon"](Blank(whole_number(S, "S", least=1), np.ones((1, 2))))


def initsompc(inputs: Any, dimensions: Any, topologyFcn: Any = "hextop") -> Array:
    """Return weights that spread a map over the principal components of some samples.

    Parameters
    ----------
    inputs
        The samples, in columns.
    dimensions, topologyFcn
        As for `selforgmap`.

    Examples
    --------
    >>> initsompc([[0, 1, 2, 4], [1, 0, 3, 2]], [3, 2]).shape
    (6, 2)
    """
    positions, samples = _layout(topologyFcn, (dimensions,)), as_matrix(inputs, "inputs")[0]
    sizes = whole_numbers(dimensions, "The dimensions")
    blank = Blank(positions.shape[1], input_ranges(samples), samples, positions, sizes)
    return INITIALISERS["initsompc"](blank)
