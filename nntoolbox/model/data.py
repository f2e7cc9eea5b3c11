"""Checking what users pass as numbers, and turning it into plain matrices."""

import math
from collections.abc import Sequence
from typing import Any, Literal, NoReturn

import numpy as np

from nntoolbox.arrays import Array, shape_text
from nntoolbox.dialect import a_cell, literal, position, try_transposing, worded
from nntoolbox.errors import CallError, DataError, counted

Form = Literal["number", "vector", "matrix", "cell"]

_FLOAT = np.dtype(np.float64)
_ONE_THREAD = 4096  # numbers; BLAS would start its threads for a much longer dot product


class Outputs(tuple[Any, ...]):
    """Several outputs of one function. It is an error to pass them on as if they were data."""

    def refuse(self, name: str = "This") -> NoReturn:
        """Say that the outputs must be unpacked."""
        raise CallError(
            f"{name} is {len(self)} outputs of one function. Unpack them, as in "
            "`Y, settings = mapminmax(X)`, or ask for one with nargout=1."
        )

    def _arithmetic(self, *_: object) -> NoReturn:
        self.refuse()

    # Or else 100 * regression(t, y) would be 300 numbers.
    __mul__ = __rmul__ = __add__ = __radd__ = __sub__ = __rsub__ = _arithmetic
    __truediv__ = __rtruediv__ = __pow__ = __neg__ = __float__ = _arithmetic


def first_outputs(values: Sequence[Any], nargout: int, function: str) -> Any:
    """Return the first value alone, or the first `nargout` of them together."""
    if not 0 <= nargout <= len(values):
        asked = worded(f"nargout is {nargout}", f"the call asks for {nargout}")
        raise CallError(f"{function} has {len(values)} outputs here, but {asked}.")
    return values[0] if nargout <= 1 else Outputs(values[:nargout])


def as_array(data: Any, name: str) -> Array:
    """Return `data` as float64, without a copy where none is needed."""
    if type(data) is np.ndarray and data.dtype is _FLOAT:
        return data
    if isinstance(data, Outputs):
        data.refuse(name)
    try:
        array = np.asarray(data.toarray() if hasattr(data, "toarray") else data)
        if array.dtype.kind in "biuf" or (array.dtype == object and array.ndim):
            return array.astype(np.float64, copy=False)
        found = {"U": "text", "S": "text", "c": "complex numbers"}.get(array.dtype.kind)
    except DataError:
        raise
    except (TypeError, ValueError) as error:
        found = "rows of unequal lengths" if "inhomogeneous" in str(error) else None
        found = found or worded(f"this: {error}", literal(data))
    found = found or worded(type(data).__name__, literal(data))
    raise DataError(f"{name} must be real numbers, but got {found}.")


def as_matrix(data: Any, name: str, rows: int = 0) -> tuple[Array, Form]:
    """Return `data` with samples in columns. A vector is a row, unless it has `rows` elements."""
    array = as_array(data, name)
    if array.ndim == 2:
        return array, "matrix"
    if array.ndim > 2:
        raise DataError(
            f"{name} must be a matrix, but is {shape_text(array.shape)}. Make each sample one "
            f"column; for time steps or several inputs, use {a_cell()}."
        )
    shape = (-1, 1) if 0 < rows == array.size else (1, -1)
    return array.reshape(shape), "vector" if array.ndim else "number"


def in_form(matrix: Array, form: Form) -> Any:
    """Return a result as flat as the data were, if it is a vector too."""
    if form == "matrix" or 1 not in matrix.shape:
        return matrix
    return matrix.item() if form == "number" and matrix.size == 1 else matrix.reshape(-1)


def is_empty(data: Any) -> bool:
    """Whether an argument is left out, as by None, ``[]`` or ``Cell()``."""
    if isinstance(data, np.ndarray):
        return not data.size
    return data is None or (hasattr(data, "__len__") and not len(data))


def require_rows(matrix: Array, rows: int, name: str, taker: str = "the network") -> None:
    """Raise unless `matrix` has so many rows."""
    if len(matrix) != rows:
        hint = f" {try_transposing(name)}" if matrix.shape[1] == rows else ""
        raise DataError(
            f"{name} is {shape_text(matrix.shape)}, but {taker} expects "
            f"{counted(rows, 'row')}.{hint}"
        )


def is_finite(matrix: Array) -> bool:
    """Tell quickly that there is neither Inf nor NaN. Very large numbers may give False too."""
    if matrix.size > _ONE_THREAD:
        return bool(np.isfinite(matrix).all())
    return math.isfinite(np.vdot(matrix, matrix))


def refuse_infinity(matrix: Array, name: str) -> bool:
    """Raise if `matrix` holds Inf, and return whether it may hold NaN."""
    if is_finite(matrix):
        return False
    if np.isinf(matrix).any():
        row = np.flatnonzero(np.isinf(matrix).any(axis=1))[0]
        raise DataError(f"{name} holds Inf, in {_row(row)}. Use NaN for a missing value.")
    return True


def _row(index: int) -> str:
    return f"row {position(index)}{worded(' (counting from 0)', '')}"


def whole_numbers(value: Any, name: str, least: int = 0) -> tuple[int, ...]:
    """Return a number or a vector of them as integers."""
    array = as_array(value, name)
    numbers = array.ravel().tolist()
    is_vector = array.size == max(array.shape, default=1) or not array.size
    if not is_vector or not all(x >= least and x.is_integer() for x in numbers):
        got = f"a {shape_text(array.shape)} array" if array.size > 6 else literal(value)
        raise DataError(f"{name} must be whole numbers from {least} up, but got {got}.")
    return tuple(map(int, numbers))


def whole_number(value: Any, name: str, least: int = 0) -> int:
    """Return one number as an integer."""
    numbers = whole_numbers(value, name, least)
    if len(numbers) != 1:
        raise DataError(f"{name} must be one number, but got {len(numbers)}.")
    return numbers[0]


def as_ranges(value: Any, name: str) -> Array:
    """Return a copy of a matrix whose rows are a least and a greatest value."""
    ranges = as_matrix(value, name)[0].copy()
    if ranges.shape[1] != 2:
        raise DataError(
            f"{name} needs two columns, the least and greatest value of each input, but is "
            f"{shape_text(ranges.shape)}. Use minmax(P)."
        )
    if not np.all(ranges[:, 0] <= ranges[:, 1]):
        row = np.flatnonzero(~(ranges[:, 0] <= ranges[:, 1]))[0]
        raise DataError(
            f"{name} has {literal(ranges[row].tolist())} in {_row(row)}, not [least, greatest]."
        )
    return ranges
