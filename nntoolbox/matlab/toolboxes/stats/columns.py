"""Data as columns of observations, and their statistics, in which NaN is a missing value."""

import math
from typing import Any

import numpy as np

from nntoolbox.arrays import shape_text
from nntoolbox.errors import UnsupportedError
from nntoolbox.matlab.library.dimensions import is_given, reduced_axes
from nntoolbox.matlab.library.table_class import Table
from nntoolbox.matlab.values.bases import MatlabError
from nntoolbox.matlab.values.dtypes import (
    Data,
    class_of,
    flat,
    floats,
    is_vector,
    kind_of,
    nd,
    num,
    padded,
)


def real(function: str, x: Any) -> Data:
    """Return real numbers in floating point. Text is an error, since it may be a wrong option."""
    if kind_of(x) not in "fiub":
        kind = "complex" if kind_of(x) == "c" else class_of(x)
        raise MatlabError(f"{function} needs real numbers, but got a {kind} array.")
    return floats(x)


def real_matrix(function: str, x: Any) -> Data:
    """As `real`, for observations in rows and variables in columns."""
    if (data := real(function, x)).ndim > 2:
        raise MatlabError(f"{function} needs a matrix, but got {shape_text(data.shape)}.")
    return data


def real_vector(function: str, x: Any) -> Data:
    """As `real`, for a row or a column. The result has one dimension."""
    if (data := real(function, x)).size and not is_vector(data):
        raise MatlabError(f"{function} needs a vector, but got {shape_text(data.shape)}.")
    return flat(data)


def weights_of(function: str, weights: Any, count: int) -> Data:
    """Return one weight for each of `count` items: those given, or else ones."""
    found = real_vector(function, weights) if is_given(weights) else np.ones(count)
    if len(found) != count or not (np.isfinite(found) & (found >= 0)).all():
        raise MatlabError(f"{function} needs {count} weights, none of them negative.")
    if count and not found.any():
        raise MatlabError(f"{function} needs a weight that is not zero.")
    return found


def flag_of(function: str, x: Any, default: int) -> int:
    """Return an argument that is 0 or 1, or ``[]`` for its default."""
    if not is_given(x):
        return default
    if nd(x).size != 1 or num(x).item() not in (0, 1):
        raise UnsupportedError(f"{function} takes 0 or 1 as its flag, or [] for {default}.")
    return int(num(x).item())


class Columns:
    """An array's slices along some dimensions, as the columns of the matrix `data`.

    Without a dimension, they lie along the first that is not of length 1.
    """

    def __init__(self, array: Data, dimensions: Any = None, of_all: bool = False) -> None:
        self._axes = reduced_axes(array, dimensions, of_all)
        self._shape = padded(array, self._axes[-1] + 1).shape
        self.data = self.like(array)

    def like(self, array: Data) -> Data:
        """Return another array in the same columns, after repeating it to the same size."""
        try:
            array = np.broadcast_to(padded(array, len(self._shape)), self._shape)
        except ValueError:
            sizes = f"{shape_text(array.shape)} and {shape_text(self._shape)}"
            raise MatlabError(f"Arrays of {sizes} do not fit together.") from None
        moved, count = np.moveaxis(array, self._axes, range(len(self._axes))), len(self._axes)
        table = math.prod(moved.shape[:count]), math.prod(moved.shape[count:])
        return moved.reshape(table, order="F")

    def _arranged(self, rows: Data, lengths: list[int]) -> Data:
        others = [n for axis, n in enumerate(self._shape) if axis not in self._axes]
        block = rows.reshape([*lengths, *others], order="F")
        return nd(np.moveaxis(block, range(len(lengths)), self._axes))

    def restored(self, data: Data) -> Data:
        """Return a matrix of the size of `data` in the shape of the array."""
        return self._arranged(data, [self._shape[axis] for axis in self._axes])

    def reduced(self, results: Data) -> Data:
        """Return one result for each column, or a row of them each, in the columns' places."""
        rows = np.atleast_2d(results)
        return self._arranged(rows, [len(rows), *[1] * (len(self._axes) - 1)])


def counts(data: Data) -> Data:
    """Return how many values each column has."""
    return (~np.isnan(data)).sum(0).astype(data.real.dtype)


def means(data: Data) -> Data:
    """Return the mean of each column."""
    return np.nansum(data, 0) / counts(data)


def deviations(data: Data) -> Data:
    """Return the standard deviation of each column, as that of a sample."""
    squares = np.where(np.isnan(data), 0, abs(data - means(data)) ** 2).sum(0)
    return np.sqrt(squares / (counts(data) - (counts(data) > 1)))


def quantiles(data: Data, shares: Any, method: str = "midpoint") -> Data:
    """Return a row for each share, with that quantile of each column."""
    share, count = np.reshape(shares, (-1, 1)), counts(data).astype(float)
    if not len(data):
        return np.full((len(share), data.shape[1]), np.nan)
    places = {
        "midpoint": share * count - 0.5,
        "inclusive": share * (count - 1),
        "exclusive": share * (count + 1) - 1,
    }[method].clip(0, np.maximum(count - 1, 0))
    ordered, part = np.sort(data, 0), places % 1
    low, high = (
        np.take_along_axis(ordered, to(places).astype(int), 0) for to in (np.floor, np.ceil)
    )
    return np.where(low == high, low, (1 - part) * low + part * high).astype(data.dtype)


def medians(data: Data) -> Data:
    """Return the median of each column."""
    return quantiles(data, 0.5)[0]


def median_deviations(data: Data) -> Data:
    """Return each column's median distance from its median."""
    return medians(abs(data - medians(data)))


def variables_of(function: str, x: Any, chosen: Any) -> dict[str, Any]:
    """Return the variables of a table that 'DataVariables' picks, or else all of them."""
    if not isinstance(x, Table):
        raise MatlabError(f"{function} takes 'DataVariables' only with a table.")
    if class_of(chosen if is_given(chosen) else 0) == "function_handle":
        return {name: column for name, column in x._columns.items() if chosen(column)}
    return {name: x._column(name) for name in (x._names() if chosen is None else x._chosen(chosen))}
