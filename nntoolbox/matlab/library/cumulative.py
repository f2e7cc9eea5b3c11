"""Running totals, differences, slopes and areas."""

from typing import Any, Literal

import numpy as np

from nntoolbox.matlab.library.conversions import comparable, vector
from nntoolbox.matlab.library.dimensions import Missing, along, filled, gathered, omits, on_lines
from nntoolbox.matlab.library.integers import saturated
from nntoolbox.matlab.library.shortcuts import of_cumsum
from nntoolbox.matlab.registry import builtin
from nntoolbox.matlab.values.arithmetic import elementwise, narrowed
from nntoolbox.matlab.values.bases import MatlabError
from nntoolbox.matlab.values.dtypes import Data, floats, is_vector, nd, num
from nntoolbox.options import Numbers, Word

Direction = Word[Literal["forward", "reverse"]]


def _running(ufunc: Any, data: Data, dimension: Any, direction: str) -> Data:
    data, axis = along(data, dimension)
    if direction == "reverse":
        return np.flip(_running(ufunc, np.flip(data, axis), axis + 1, "forward"), axis)
    if data.dtype.kind not in "iu" or ufunc.identity is None:
        return narrowed(ufunc.accumulate(data, axis).astype(data.dtype, copy=False))
    limits, combine = np.iinfo(data.dtype.name), int.__add__ if ufunc is np.add else int.__mul__
    step = np.frompyfunc(lambda a, b: min(max(combine(a, b), limits.min), limits.max), 2, 1)
    return saturated(step.accumulate(data.astype(object), axis), data.dtype)


@builtin(shortcut=of_cumsum)
def cumsum(
    x: Any,
    dimension: Numbers = None,
    *,
    direction: Direction = "forward",
    missing: Missing = "includenan",
) -> Data:
    """The running sum down each column, or along a vector."""
    return _running(np.add, filled(num(x), missing, 0), dimension, direction)


@builtin()
def cumprod(
    x: Any,
    dimension: Numbers = None,
    *,
    direction: Direction = "forward",
    missing: Missing = "includenan",
) -> Data:
    """The running product down each column, or along a vector."""
    return _running(np.multiply, filled(num(x), missing, 1), dimension, direction)


def _ordered(x: Any) -> Data:
    if nd(x).dtype.kind == "c":
        raise MatlabError("cummax and cummin are supported only for real numbers.")
    return comparable(x)


@builtin()
def cummax(
    x: Any,
    dimension: Numbers = None,
    *,
    direction: Direction = "forward",
    missing: Missing = "omitnan",
) -> Data:
    """The largest element so far, down each column or along a vector."""
    return _running(np.fmax if omits(missing) else np.maximum, _ordered(x), dimension, direction)


@builtin()
def cummin(
    x: Any,
    dimension: Numbers = None,
    *,
    direction: Direction = "forward",
    missing: Missing = "omitnan",
) -> Data:
    """The least element so far, down each column or along a vector."""
    return _running(np.fmin if omits(missing) else np.minimum, _ordered(x), dimension, direction)


@builtin()
def diff(x: Any, order: int = 1, dimension: Numbers = None) -> Data:
    """The differences between neighbours, taken `order` times."""
    if order < 1:
        raise MatlabError("The order of diff is a positive whole number.")
    data = num(x)
    for _ in range(order):
        if dimension is None and data.shape in ((0, 0), (1, 1)):
            return np.zeros((0, 0), data.dtype)
        data, axis = along(data, dimension)
        data = on_lines(lambda lines: elementwise(np.subtract, lines[1:], lines[:-1]), data, axis)
    return data


def _coordinates(function: str, spacing: Any, count: int) -> Data:
    """Return a column of places, given as such or as the step between them."""
    given = vector(spacing)[:, np.newaxis]
    if given.size not in (1, count):
        raise MatlabError(f"{function} needs one spacing or {count} places, but got {given.size}.")
    return given


@builtin()
def trapz(first: Any, values: Numbers = None, dimension: Numbers = None) -> Data:
    """The area under samples, by trapezoids: trapz(y), trapz(x, y), and either with a dimension."""
    if values is None or (dimension is None and nd(values).size == 1 < nd(first).size):
        first, values, dimension = 1, first, values
    data, axis = gathered(floats(values), dimension)
    places = _coordinates("trapz", first, data.shape[axis])
    steps = (np.diff(places, axis=0) if places.size > 1 else places).astype(data.dtype)
    return on_lines(lambda y: (steps * (y[1:] + y[:-1])).sum(0, keepdims=True) / 2, data, axis)


def _slopes(data: Data, axis: int, spacing: Any) -> Data:
    """The slope between each sample's two neighbours. NumPy's differs if the steps are uneven."""
    count = data.shape[axis]
    places, k = _coordinates("gradient", spacing, count), np.arange(count)
    if count < 2:
        return np.zeros_like(data)
    before, after = np.maximum(k - 1, 0), np.minimum(k + 1, count - 1)
    steps = places[after] - places[before] if places.size > 1 else places.T * (after - before)
    return on_lines(lambda y: (y[after] - y[before]) / steps.reshape(-1, 1), data, axis).astype(
        data.dtype
    )


@builtin()
def gradient(x: Any, *spacings: Numbers, nargout: int = 1) -> tuple[Data, ...]:
    """The slopes of a vector, or those of an array across, down and along further dimensions."""
    data = floats(x)
    axes = [along(data)[1]] if is_vector(data) else [1, 0, *range(2, data.ndim)]
    if len(spacings) not in (0, 1, len(axes)):
        raise MatlabError(f"gradient takes one spacing, or one for each of {len(axes)} dimensions.")
    steps = (spacings or (1,)) * len(axes)
    return tuple(_slopes(data, axis, step) for axis, step in zip(axes[: nargout or 1], steps))
