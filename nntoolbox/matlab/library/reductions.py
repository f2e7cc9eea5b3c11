"""Sums, averages and spreads, along one dimension or several."""

from typing import Any, Literal

import numpy as np

from nntoolbox.matlab.library.dimensions import Missing, filled, gathered, is_given, omits
from nntoolbox.matlab.library.integers import saturated
from nntoolbox.matlab.library.shortcuts import of_all, of_any, of_dot, of_total
from nntoolbox.matlab.registry import Gives, builtin
from nntoolbox.matlab.values.arithmetic import elementwise, narrowed
from nntoolbox.matlab.values.array import cell_of
from nntoolbox.matlab.values.bases import MatlabError
from nntoolbox.matlab.values.dtypes import (
    Data,
    cast,
    flat,
    floats,
    is_vector,
    nd,
    num,
    padded,
    truth,
)
from nntoolbox.options import Numbers, Word

OutputClass = Word[Literal["default", "double", "native"]]


def _computed_in(x: Any, output: str) -> Data:
    data = floats(x)
    return data.astype(np.result_type(data, float)) if output == "double" else data


def _total(ufunc: Any, x: Any, dimensions: Any, all_: bool, output: str, missing: str) -> Data:
    dtype = nd(x).dtype
    if output == "native" and dtype.kind in "iu":
        data, axis = gathered(nd(x).astype(object), dimensions, all_)
        return saturated(ufunc.reduce(data, axis, keepdims=True), dtype)
    data, axis = gathered(
        filled(_computed_in(x, output), missing, ufunc.identity), dimensions, all_
    )
    totals = narrowed(ufunc.reduce(data, axis, keepdims=True))
    return totals != 0 if output == "native" and dtype.kind == "b" else totals


@builtin(shortcut=of_total())
def sum_(
    x: Any,
    dimensions: Numbers = None,
    *,
    all_: Word[bool] = False,
    output: OutputClass = "default",
    missing: Missing = "includenan",
) -> Data:
    """The sum of each column, or of a vector. Integers give a double, unless 'native'."""
    return _total(np.add, x, dimensions, all_, output, missing)


@builtin()
def prod(
    x: Any,
    dimensions: Numbers = None,
    *,
    all_: Word[bool] = False,
    output: OutputClass = "default",
    missing: Missing = "includenan",
) -> Data:
    """The product of each column, or of a vector."""
    return _total(np.multiply, x, dimensions, all_, output, missing)


def _weights(given: Any, x: Any, data: Data, axis: int) -> Data:
    """Return weights, one for each element or for each place along the axis, ready to broadcast."""
    weights = floats(given)
    if weights.dtype.kind == "c" or not (weights >= 0).all():
        raise MatlabError("Weights must be real numbers that are not negative.")
    if weights.size == data.shape[axis] and is_vector(weights):
        return padded(flat(weights), data.ndim).swapaxes(0, axis)
    if weights.shape != nd(x).shape or weights.shape != data.shape:
        raise MatlabError(f"Expected {data.shape[axis]} weights, but got {weights.size}.")
    return weights


def _count(data: Data, axis: int, missing: str, weights: Data | None = None) -> Any:
    """Return how many elements count, or their total weight."""
    if weights is None and not omits(missing):
        return data.shape[axis]
    counts = ~np.isnan(data) if omits(missing) else np.ones(data.shape, bool)
    return (counts if weights is None else counts * weights).sum(
        axis, data.real.dtype, keepdims=True
    )


def _average(data: Data, axis: int, missing: str, weights: Data | None = None) -> Data:
    terms = filled(data, missing, 0)
    total = (terms if weights is None else terms * weights).sum(axis, data.dtype, keepdims=True)
    return total / _count(data, axis, missing, weights)


@builtin(shortcut=of_total(averages=True))
def mean(
    x: Any,
    dimensions: Numbers = None,
    *,
    all_: Word[bool] = False,
    output: OutputClass = "default",
    missing: Missing = "includenan",
    Weights: Numbers = None,
) -> Data:
    """The mean of each column, or of a vector."""
    data, axis = gathered(_computed_in(x, output), dimensions, all_)
    weights = None if Weights is None else _weights(Weights, x, data, axis)
    means = narrowed(_average(data, axis, missing, weights))
    return cast(means, nd(x).dtype) if output == "native" and nd(x).dtype.kind in "iu" else means


@builtin()
def rms(
    x: Any, dimensions: Numbers = None, *, all_: Word[bool] = False, missing: Missing = "includenan"
) -> Data:
    """The root of the mean square of each column, or of a vector."""
    return np.sqrt(mean(abs(floats(x)) ** 2, dimensions, all_=all_, missing=missing))


def _real_lines(function: str, x: Any, dimensions: Any, all_: bool) -> tuple[Data, int]:
    """Return sorted lines. Where they are empty, each has one NaN."""
    data, axis = gathered(floats(x), dimensions, all_)
    if data.dtype.kind == "c":
        raise MatlabError(f"{function} is supported only for real numbers.")
    if not data.shape[axis]:
        return data.sum(axis, keepdims=True) * np.nan, axis
    return np.sort(data, axis), axis


def _in_class_of(x: Any, result: Data) -> Data:
    return cast(result, nd(x).dtype) if nd(x).dtype.kind in "iub" else result


@builtin(refuses="Weights")
def median(
    x: Any, dimensions: Numbers = None, *, all_: Word[bool] = False, missing: Missing = "includenan"
) -> Data:
    """The middle value of each column, or of a vector."""
    data, axis = _real_lines("median", x, dimensions, all_)
    counts = (~np.isnan(data)).sum(axis, keepdims=True)
    low, high = (np.take_along_axis(data, k, axis) for k in ((counts - 1) // 2, counts // 2))
    middle = np.where(low == high, low, low / 2 + high / 2)
    return _in_class_of(x, np.where(omits(missing) | (counts == data.shape[axis]), middle, np.nan))


@builtin()
def mode(
    x: Any, dimensions: Numbers = None, *, all_: Word[bool] = False, nargout: int = 1
) -> tuple[Any, ...]:
    """The commonest value, or the least of them. [m, f, c] adds its count, and all that tie."""
    data, axis = _real_lines("mode", x, dimensions, all_)
    places = padded(np.arange(data.shape[axis]), data.ndim).swapaxes(0, axis)
    starts = np.maximum.accumulate(np.where(data != np.roll(data, 1, axis), places, 0), axis)
    counts = np.where(np.isnan(data), 0, places - starts + 1)  # of equal values so far
    best = counts.argmax(axis, keepdims=True)
    values, most = (np.take_along_axis(part, best, axis) for part in (data, counts))
    if nargout < 3:
        return _in_class_of(x, values), most
    lines, ties = (
        np.moveaxis(part, axis, 0).reshape(data.shape[axis], -1, order="F").T
        for part in (data, (counts == most) & (most > 0))
    )
    tied = [_in_class_of(x, line[keep, np.newaxis]) for line, keep in zip(lines, ties)]
    return _in_class_of(x, values), most, cell_of(tied, nd(values).shape)


def _variance(x: Any, weights: Any, dimensions: Any, all_: bool, missing: str) -> tuple[Data, Data]:
    data, axis = gathered(floats(x), dimensions, all_)
    given = flat(num(weights)) if is_given(weights) else np.zeros(1)
    is_flag = given.size == 1 and given[0] in (0, 1)
    shares = None if is_flag else _weights(weights, x, data, axis)
    centre, count = _average(data, axis, missing, shares), _count(data, axis, missing, shares)
    squares = abs(data - centre) ** 2
    if omits(missing):
        squares[np.isnan(data)] = 0
    if shares is not None:
        squares *= shares
    elif not given[0]:
        count = count - (count > 1)
    return squares.sum(axis, keepdims=True) / count, centre


@builtin()
def var(
    x: Any,
    weights: Numbers = 0,
    dimensions: Numbers = None,
    *,
    all_: Word[bool] = False,
    missing: Missing = "includenan",
    nargout: int = 1,
) -> Any:
    """The variance, over n - 1, or over n if `weights` is 1. A second output is the mean."""
    variance, centre = _variance(x, weights, dimensions, all_, missing)
    return (variance, centre) if nargout > 1 else variance


@builtin()
def std(
    x: Any,
    weights: Numbers = 0,
    dimensions: Numbers = None,
    *,
    all_: Word[bool] = False,
    missing: Missing = "includenan",
    nargout: int = 1,
) -> Any:
    """The standard deviation, which is the square root of what var gives."""
    variance, centre = _variance(x, weights, dimensions, all_, missing)
    return (np.sqrt(variance), centre) if nargout > 1 else np.sqrt(variance)


@builtin()
def nansum(x: Any, dimensions: Numbers = None, *, all_: Word[bool] = False) -> Data:
    """The sum, leaving out NaN."""
    return sum_(x, dimensions, all_=all_, missing="omitnan")


@builtin()
def nanmean(x: Any, dimensions: Numbers = None, *, all_: Word[bool] = False) -> Data:
    """The mean, leaving out NaN."""
    return mean(x, dimensions, all_=all_, missing="omitnan")


@builtin()
def nanmedian(x: Any, dimensions: Numbers = None, *, all_: Word[bool] = False) -> Data:
    """The median, leaving out NaN."""
    return median(x, dimensions, all_=all_, missing="omitnan")


@builtin()
def nanvar(
    x: Any, weights: Numbers = 0, dimensions: Numbers = None, *, all_: Word[bool] = False
) -> Data:
    """The variance, leaving out NaN."""
    return var(x, weights, dimensions, all_=all_, missing="omitnan")


@builtin()
def nanstd(
    x: Any, weights: Numbers = 0, dimensions: Numbers = None, *, all_: Word[bool] = False
) -> Data:
    """The standard deviation, leaving out NaN."""
    return std(x, weights, dimensions, all_=all_, missing="omitnan")


@builtin(shortcut=of_any)
def any_(x: Any, dimensions: Numbers = None, *, all_: Word[bool] = False) -> Data:
    """Whether a column, or a vector, has an element that is neither zero nor NaN."""
    data = nd(x)
    is_set = data if data.dtype == bool else truth(data) & ~np.isnan(num(data))
    return np.logical_or.reduce(*gathered(is_set, dimensions, all_), keepdims=True)


@builtin(shortcut=of_all)
def all_(x: Any, dimensions: Numbers = None, *, all_: Word[bool] = False) -> Data:
    """Whether a column, or a vector, has no zero."""
    return np.logical_and.reduce(*gathered(truth(x), dimensions, all_), keepdims=True)


@builtin(Gives.INT)
def nnz(x: Any) -> int:
    """How many elements are not zero."""
    return int(np.count_nonzero(truth(x)))


@builtin(shortcut=of_dot)
def dot(a: Any, b: Any, dimension: Numbers = None) -> Data:
    """The scalar product of two vectors, or of the columns of two arrays."""
    left, right = floats(a), floats(b)
    if is_vector(left) and is_vector(right) and dimension is None:
        left, right = left.reshape(-1, 1), right.reshape(-1, 1)
    if left.shape != right.shape:
        raise MatlabError("dot needs arrays of the same size.")
    return sum_(elementwise(np.multiply, left.conj(), right), dimension)
