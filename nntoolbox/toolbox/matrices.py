"""Small functions on the toolbox's matrices and cells."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from nntoolbox.arrays import Array, row_ranges, shape_text
from nntoolbox.cells import Cell
from nntoolbox.engine.memory import require_memory
from nntoolbox.errors import DataError
from nntoolbox.functions.initialisation import unit_length
from nntoolbox.model.data import (
    as_array,
    as_matrix,
    first_outputs,
    in_form,
    refuse_infinity,
    whole_number,
)
from nntoolbox.model.labels import in_order_of
from nntoolbox.model.param_checks import positive
from nntoolbox.model.signals import read_signals
from nntoolbox.toolbox.calls import as_samples, each_element, published

__all__ = [
    "minmax", "ind2vec", "vec2ind", "normr", "normc", "combvec", "concur", "quant",
    "sumsqr", "sumabs", "meansqr", "meanabs", "gadd", "gsubtract", "gmultiply", "gdivide",
]  # fmt: skip


def minmax(P: Any) -> Any:
    """Return the least and the greatest value of each row, ignoring NaN.

    Examples
    --------
    >>> minmax([[0, 3, 1], [5, -2, 4]])
    array([[ 0.,  3.],
           [-2.,  5.]])
    """
    signals = read_signals(P, "P")
    if not signals.stacked.size:
        raise DataError("P has no samples, so it has no least and greatest values.")
    ranges = [row_ranges(matrix) for matrix in signals.matrices]
    return (
        Cell([[x] for x in ranges]) if signals.form == "cell" else in_form(ranges[0], signals.form)
    )


def ind2vec(ind: Any, N: Any = None) -> Any:
    """Turn class numbers, counted from 1, into columns with a 1 in that row; `N` rows if given.

    Examples
    --------
    >>> ind2vec([1, 3])
    array([[1., 0.],
           [0., 0.],
           [0., 1.]])
    """
    if isinstance(ind, Cell) and len(ind):
        return each_element(partial(ind2vec, N=N or np.nanmax(np.asarray(ind))), ind)
    array = as_array(ind, "ind")
    classes = array.ravel()
    known = classes[~np.isnan(classes)]
    if array.ndim > 1 and array.size not in array.shape:
        raise DataError(f"ind must be a vector of class numbers, but is {shape_text(array.shape)}.")
    if np.any(known < 1) or np.any(known != np.floor(known)) or np.isinf(known).any():
        raise DataError(
            f"Classes are whole numbers that count from 1, but these go from {known.min():g} to "
            f"{known.max():g}. If yours count from 0, use ind2vec(ind + 1)."
        )
    most = int(known.max(initial=0))
    rows = most if N is None else whole_number(N, "N", least=most)
    require_memory(rows * len(classes), f"A table of {rows:,} classes", "Number them from 1 up.")
    return np.where(np.isnan(classes), np.nan, np.arange(1, rows + 1)[:, np.newaxis] == classes)


def vec2ind(V: Any, *, nargout: int = 1) -> Any:
    """Return the row, counted from 1, of each column's first maximum; then the number of rows.

    The result holds integers, unless a column has NaN, which gives NaN.

    Examples
    --------
    >>> vec2ind([[0.9, 0.2], [0.1, 0.8]])
    array([1, 2])
    """
    if isinstance(V, Cell) and len(V):
        rows = len(as_samples(V[0], "V"))
        return first_outputs([each_element(vec2ind, V), rows], nargout, "vec2ind")
    v = as_samples(V, "V")
    if not len(v):
        raise DataError("V has no rows.")
    classes, missing = v.argmax(axis=0) + 1, np.isnan(v).any(axis=0)
    result = np.where(missing, np.nan, classes) if missing.any() else classes
    return first_outputs([result, len(v)], nargout, "vec2ind")


def _normalised(X: Any, axis: int) -> Any:
    if isinstance(X, Cell):
        return each_element(partial(_normalised, axis=axis), X)
    x, form = as_matrix(X, "X")
    refuse_infinity(x, "X")
    return in_form(unit_length(x, axis), form)


def normr(X: Any) -> Any:
    """Scale each row to length 1.

    Examples
    --------
    >>> normr([[3, 4]])
    array([[0.6, 0.8]])
    """
    return _normalised(X, axis=1)


def normc(X: Any) -> Any:
    """Scale each column to length 1.

    Examples
    --------
    >>> normc([[3], [4]])
    array([[0.6],
           [0.8]])
    """
    return _normalised(X, axis=0)


def combvec(*matrices: Any) -> Array:
    """Return every way of stacking one column from each matrix; the first changes fastest.

    Examples
    --------
    >>> combvec([1, 2], [10, 20])
    array([[ 1.,  2.,  1.,  2.],
           [10., 10., 20., 20.]])
    """
    result = np.zeros((0, 1))
    for x in (as_matrix(matrix, "Each argument")[0] for matrix in matrices):
        count = result.shape[1] * x.shape[1]
        require_memory(2 * count * (len(result) + len(x)), f"{count:,} combinations", "Use fewer.")
        result = np.vstack([np.tile(result, x.shape[1]), x.repeat(result.shape[1], axis=1)])
    return result


def concur(B: Any, Q: Any) -> Any:
    """Return `Q` copies of a bias vector, side by side.

    Examples
    --------
    >>> concur([1, 2], 3)
    array([[1., 1., 1.],
           [2., 2., 2.]])
    """
    if isinstance(B, Cell):
        return each_element(partial(concur, Q=Q), B)
    return np.tile(as_samples(B, "B"), whole_number(Q, "Q"))


def quant(X: Any, Q: Any) -> Any:
    """Round to the nearest multiple of `Q`. Halves go away from 0.

    Examples
    --------
    >>> quant([1.3, -1.25, 4.9], 0.5)
    array([ 1.5, -1.5,  5. ])
    """
    if isinstance(X, Cell):
        return each_element(partial(quant, Q=Q), X)
    x, step = as_array(X, "X"), positive(Q, "Q")
    return np.copysign(np.floor(np.abs(x / step) + 0.5), x) * step


def _total(
    name: str, size: Callable[[Array], Array], averaged: bool, doc: str, example: str
) -> Callable[..., Any]:
    def function(X: Any, *, nargout: int = 1) -> Any:
        parts = X if isinstance(X, Cell) else [X]
        x = np.concatenate([np.zeros(0), *(as_array(part, "X").ravel() for part in parts)])
        x = x[~np.isnan(x)]
        total = float(size(x).sum()) / (max(len(x), 1) if averaged else 1)
        return first_outputs([total, len(x)], nargout, name)

    return published(function, name, f"{doc}, leaving out NaN; then how many there are.\n", example)


sumsqr = _total(
    "sumsqr",
    np.square,
    False,
    "Return the sum of the squared elements",
    """
    >>> sumsqr([1, -3, np.nan])
    10.0
    """,
)
sumabs = _total(
    "sumabs",
    np.abs,
    False,
    "Return the sum of the absolute elements",
    """
    >>> sumabs([1, -3, np.nan])
    4.0
    """,
)
meansqr = _total(
    "meansqr",
    np.square,
    True,
    "Return the mean of the squared elements",
    """
    >>> meansqr([1, -3, np.nan])
    5.0
    """,
)
meanabs = _total(
    "meanabs",
    np.abs,
    True,
    "Return the mean of the absolute elements",
    """
    >>> meanabs([1, -3, np.nan])
    2.0
    """,
)


def _general(name: str, operation: np.ufunc, doc: str, example: str) -> Callable[[Any, Any], Any]:
    def function(A: Any, B: Any) -> Any:
        if isinstance(A, Cell) or isinstance(B, Cell):
            return each_element(function, A, B)
        a, b = as_array(A, "A"), as_array(in_order_of(A, B, "A", "B"), "B")
        if a.ndim + b.ndim == 3 and a.size == b.size and (a.size, 1) in (a.shape, b.shape):
            a, b = a.reshape(-1, 1), b.reshape(-1, 1)  # one sample, not a table of all pairs
        try:
            with np.errstate(all="ignore"):
                return operation(a, b)
        except ValueError:
            shapes = f"{shape_text(a.shape)} and {shape_text(b.shape)}"
            raise DataError(f"{name} cannot fit {shapes} together.") from None

    return published(
        function, name, f"Return {doc} element by element, for matrices and cells.\n", example
    )


gadd = _general(
    "gadd",
    np.add,
    "A + B",
    """
    >>> gadd([4, 6], 2)
    array([6., 8.])
    """,
)
gsubtract = _general(
    "gsubtract",
    np.subtract,
    "A − B",
    """
    >>> gsubtract([4, 6], 2)
    array([2., 4.])
    """,
)
gmultiply = _general(
    "gmultiply",
    np.multiply,
    "A · B",
    """
    >>> gmultiply([4, 6], 2)
    array([ 8., 12.])
    """,
)
gdivide = _general(
    "gdivide",
    np.divide,
    "A / B",
    """
    >>> gdivide([4, 6], 2)
    array([2., 3.])
    """,
)
