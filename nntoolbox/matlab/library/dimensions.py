"""Choosing the dimensions that a function works along, and what it does with NaN."""

import math
from collections.abc import Callable
from typing import Any, Literal

import numpy as np

from nntoolbox.matlab.values.bases import MatlabError
from nntoolbox.matlab.values.dtypes import Data, flat, num, padded, shape_of
from nntoolbox.options import Word

Missing = Word[Literal["includenan", "omitnan", "includemissing", "omitmissing"]]

_MOST_DIMENSIONS = 32


def is_given(value: Any) -> bool:
    """Whether an optional argument is there, and is not ``[]``."""
    return value is not None and 0 not in shape_of(value)


def axes_of(dimensions: Any) -> list[int]:
    """Return dimensions, which count from 1, as NumPy's axes."""
    numbers = [dimensions] if isinstance(dimensions, float) else flat(num(dimensions)).tolist()
    if not all(k >= 1 and k % 1 == 0 for k in numbers):
        raise MatlabError("A dimension is a positive whole number.")
    return [int(k) - 1 for k in numbers]


def chosen_axes(data: Data, dimensions: Any = None, everything: bool = False) -> list[int]:
    """Return the axes to work along: those given, or all, or the first not of length 1."""
    if not is_given(dimensions):
        first = next((axis for axis, n in enumerate(data.shape) if n != 1), 0)
        return list(range(data.ndim)) if everything else [first]
    if everything:
        raise MatlabError("Give a dimension or 'all', not both.")
    axes = sorted(axes_of(dimensions))
    if len(set(axes)) < len(axes) or axes[-1] >= _MOST_DIMENSIONS:
        raise MatlabError(f"Dimensions must all be different, and at most {_MOST_DIMENSIONS}.")
    return axes


def along(data: Data, dimension: Any = None) -> tuple[Data, int]:
    """Return data that has the one axis to work along, and that axis."""
    axis, *others = chosen_axes(data, dimension)
    if others:
        raise MatlabError("Expected one dimension, but got several.")
    return padded(data, axis + 1), axis


def reduced_axes(data: Data, dimensions: Any = None, everything: bool = False) -> list[int]:
    """As `chosen_axes`, for a reduction, which by default makes one number of ``[]``."""
    is_null = data.shape == (0, 0) and not is_given(dimensions)
    return chosen_axes(data, dimensions, everything or is_null)


def gathered(data: Data, dimensions: Any = None, everything: bool = False) -> tuple[Data, int]:
    """As `along`, for a reduction: several dimensions, or all, are merged into one axis."""
    axes = reduced_axes(data, dimensions, everything)
    data, count = padded(data, axes[-1] + 1), len(axes)
    if count == 1:
        return data, axes[0]
    if count == data.ndim:
        return flat(data)[:, np.newaxis], 0
    moved = np.moveaxis(data, axes, range(count))
    shape = math.prod(moved.shape[:count]), *[1] * (count - 1), *moved.shape[count:]
    return np.moveaxis(moved.reshape(shape, order="F"), range(count), axes), axes[0]


def omits(missing: str | None) -> bool:
    return missing in ("omitnan", "omitmissing")


def filled(data: Data, missing: str | None, value: float) -> Data:
    """Put a value that has no effect in place of each NaN that is to be left out."""
    return np.where(np.isnan(data), value, data) if omits(missing) else data


def on_lines(function: Callable[[Data], Data], data: Data, axis: int) -> Data:
    """Apply a function of columns to the lines of an array along any axis."""
    lines = np.moveaxis(data, axis, 0)
    result = function(lines.reshape(len(lines), math.prod(lines.shape[1:])))
    return np.moveaxis(result.reshape(len(result), *lines.shape[1:]), 0, axis)
