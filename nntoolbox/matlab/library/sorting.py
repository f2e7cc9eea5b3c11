"""Putting elements and rows in order."""

from typing import Any, Literal

import numpy as np

from nntoolbox.matlab.library.dimensions import along, is_given
from nntoolbox.matlab.library.shortcuts import of_sort
from nntoolbox.matlab.registry import Gives, builtin
from nntoolbox.matlab.values.bases import MatlabError
from nntoolbox.matlab.values.dtypes import STRING, Data, flat, is_text, kind_of, nd, num, texts
from nntoolbox.matlab.values.joining import joined
from nntoolbox.options import Numbers, Text, Word, choose

Comparison = Literal["auto", "real", "abs"]
Placement = Literal["auto", "first", "last"]
Direction = Word[Literal["ascend", "descend"]]
Trend = Word[
    Literal["ascend", "descend", "monotonic", "strictascend", "strictdescend", "strictmonotonic"]
]


def _ranks(data: Data) -> Data:
    return np.unique(data, return_inverse=True)[1].reshape(data.shape).astype(float)


def sort_keys(data: Data, method: str = "auto") -> Data:
    """Return real numbers that sort and compare as the elements do."""
    if data.dtype.kind in "OT":
        return _ranks(np.array(texts(data), STRING)).reshape(data.shape, order="F")
    data = num(data)
    if method == "abs" or (method == "auto" and data.dtype.kind == "c"):
        data = abs(data + 0j) + 1j * np.angle(data)  # NumPy breaks ties by the imaginary part
    return np.where(np.isnan(data), np.nan, _ranks(data)) if data.dtype.kind == "c" else data


def _order(keys: Data, axis: int, direction: str, placement: str) -> Data:
    """Equal elements keep their order, and by default NaN counts as the largest."""
    if direction == "ascend":
        order = keys.argsort(axis, kind="stable")
    else:
        order = (
            keys.shape[axis] - 1 - np.flip(np.flip(keys, axis).argsort(axis, kind="stable"), axis)
        )
    if placement == "auto":
        return order
    is_late = np.isnan(np.take_along_axis(keys, order, axis)) == (placement == "last")
    return np.take_along_axis(order, is_late.argsort(axis, kind="stable"), axis)


@builtin(shortcut=of_sort)
def sort(
    x: Any,
    dimension: Numbers = None,
    *,
    direction: Direction = "ascend",
    MissingPlacement: Placement = "auto",
    ComparisonMethod: Comparison = "auto",
) -> tuple[Data, Data]:
    """Sort each column, or a vector. A second output gives the places that they came from."""
    data, axis = along(nd(x), dimension)
    order = _order(sort_keys(data, ComparisonMethod), axis, direction, MissingPlacement)
    return np.take_along_axis(data, order, axis), order + 1


def _columns_to_sort(width: int, columns: Any, directions: Any) -> list[tuple[int, str]]:
    """Return the place of each column that decides the order, with its direction."""
    if directions is None and columns is not None and kind_of(columns) in "UTO":
        columns, directions = None, columns
    numbers = flat(num(columns)) if is_given(columns) else np.arange(1, width + 1)
    if not np.isin(abs(numbers), np.arange(1, width + 1)).all():
        raise MatlabError(f"sortrows needs columns from 1 to {width}, or their negatives.")
    words = ["descend" if number < 0 else "ascend" for number in numbers]
    if directions is not None:
        words = [choose("sortrows", word, ["ascend", "descend"]) for word in texts(directions)]
        if len(words) not in (1, len(numbers)):
            raise MatlabError("sortrows needs one direction, or one for each column to sort by.")
    return [(int(abs(number)) - 1, word) for number, word in zip(numbers, words * len(numbers))]


@builtin()
def sortrows(
    x: Any,
    columns: Text = None,
    directions: Text = None,
    *,
    MissingPlacement: Placement = "auto",
    ComparisonMethod: Comparison = "auto",
) -> tuple[Data, Data]:
    """Sort the rows of a matrix by some columns. A negative column sorts downwards."""
    data = nd(x)
    if data.ndim > 2:
        raise MatlabError("sortrows needs a matrix.")
    order = np.arange(len(data))
    for column, direction in reversed(_columns_to_sort(data.shape[1], columns, directions)):
        key = data[order, column, np.newaxis]
        if key.dtype.kind == "O" and key.size and not is_text(key[0, 0]):
            key = nd(joined(key[:, 0].tolist(), 0))
        order = order[
            _order(sort_keys(key, ComparisonMethod)[:, 0], 0, direction, MissingPlacement)
        ]
    return data[order], order[:, np.newaxis] + 1


def _first(x: Any, count: int, dimension: Any, direction: str, method: str) -> tuple[Data, Data]:
    if count < 0:
        raise MatlabError("The count of elements cannot be negative.")
    data, axis = along(nd(x), dimension)
    order = _order(sort_keys(data, method), axis, direction, "last")
    kept = order.take(np.arange(min(count, data.shape[axis])), axis)
    return np.take_along_axis(data, kept, axis), kept + 1


@builtin()
def maxk(
    x: Any, count: int, dimension: Numbers = None, *, ComparisonMethod: Comparison = "auto"
) -> tuple[Data, Data]:
    """The largest few elements of each column, and their places."""
    return _first(x, count, dimension, "descend", ComparisonMethod)


@builtin()
def mink(
    x: Any, count: int, dimension: Numbers = None, *, ComparisonMethod: Comparison = "auto"
) -> tuple[Data, Data]:
    """The least few elements of each column, and their places."""
    return _first(x, count, dimension, "ascend", ComparisonMethod)


@builtin(Gives.BOOL)
def issorted(
    x: Any,
    dimension: Numbers = None,
    *,
    trend: Trend = "ascend",
    rows: Word[bool] = False,
    MissingPlacement: Placement = "auto",
    ComparisonMethod: Comparison = "auto",
) -> bool:
    """Whether each column, or a vector, is in order."""
    keys, axis = along(sort_keys(nd(x), ComparisonMethod), dimension)
    if rows:
        if dimension is not None or trend != "ascend":
            raise MatlabError("issorted takes no dimension or direction with 'rows'.")
        order = sortrows(keys, MissingPlacement=MissingPlacement)[1]
        return bool((np.diff(order, axis=0) == 1).all())
    if trend.startswith("strict") and (np.isnan(keys).any() or not np.diff(keys, axis=axis).all()):
        return False
    directions = [word for word in ("ascend", "descend") if trend.endswith((word, "monotonic"))]
    orders = [_order(keys, axis, direction, MissingPlacement) for direction in directions]
    return bool(np.any([(np.diff(order, axis=axis) == 1).all(axis) for order in orders], 0).all())
