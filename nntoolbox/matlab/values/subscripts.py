"""MATLAB's subscripts on NumPy arrays: reading, writing with growth, and deleting."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from nntoolbox.arrays import shape_text
from nntoolbox.errors import warn
from nntoolbox.matlab.values.bases import MatlabError
from nntoolbox.matlab.values.dtypes import (
    Data,
    checked,
    flat,
    is_vector,
    nd,
    num,
    number,
    padded,
    rounded,
    trimmed,
)

ALL = slice(None)
_EPS = 2.0**-52


class End:
    """``end`` in a subscript, with what has been added to it."""

    __slots__ = ("offset",)
    __array_ufunc__ = None

    def __init__(self, offset: Any = 0) -> None:
        self.offset = offset

    def __add__(self, more: Any) -> "End":
        return End(self.offset + more)

    def __sub__(self, less: Any) -> "End":
        return End(self.offset - less)


end, after_end = End(), End(1)


def bound(value: Any) -> float | None:
    """Return an operand of ``:``, which is an array's first element, or None if it is empty."""
    if isinstance(value, int | float):
        return value
    data = num(value)
    return number(data.flat[0]) if data.size else None


def progression(first: Any, step: Any, last: Any) -> Data:
    """Return ``first:step:last`` as a 1-D array, with MATLAB's tolerance at the far end."""
    a, d, b = bound(first), bound(step), bound(last)
    if a is None or d is None or b is None or d == 0 or (b - a) * d < 0:
        return np.empty(0)
    if math.isnan(a + d + b):
        return np.array([np.nan])
    if math.isinf(b - a):
        raise MatlabError("A range with an infinite end can only be used in a for loop.")
    if a % 1 == 0 and d % 1 == 0:
        (count,) = checked([int((b - a) // d) + 1])
        return a + d * np.arange(count, dtype=float)
    tolerance = 2 * _EPS * max(abs(a), abs(b))
    n = math.floor((b - a) / d + 0.5)
    if math.copysign(1, d) * (a + n * d - b) > tolerance:
        n -= 1
    final = b if abs(a + n * d - b) < tolerance else a + n * d
    # MATLAB counts inwards from both ends, which keeps the rounding errors symmetric.
    steps = np.arange(*checked([n + 1]), dtype=float)
    values = np.where(2 * steps < n, a + steps * d, final - steps[::-1] * d)
    if n % 2 == 0:
        values[n // 2] = (a + final) / 2
    return values


def _resolved(subscript: Any, extent: int) -> Any:
    return extent + subscript.offset if type(subscript) is End else subscript


def _positions(subscript: Any, extent: int) -> Data | slice:
    """Return a subscript's positions from 0, in its own shape; ``:`` stays as it is."""
    if type(subscript) is slice:
        if subscript.start is None:
            return ALL
        first, last = _resolved(subscript.start, extent), _resolved(subscript.stop, extent)
        step = 1 if subscript.step is None else subscript.step
        if (
            type(first) is type(last) is type(step) is int
            and first > 0
            and 0 < last <= extent
            and step
        ):
            return np.arange(first - 1, last if step > 0 else last - 2, step)[np.newaxis]
        values = progression(first, step, last)[np.newaxis]
        if values.size and (values[0, :2] % 1).any():  # MATLAB lets this pass for a range alone
            warn("A range in a subscript needs whole numbers, so it is rounded.")
            values = rounded(values)
    else:
        subscript = _resolved(subscript, extent)
        if type(subscript) is int and subscript > 0:
            return np.array(subscript - 1, ndmin=2)
        values = nd(subscript)
        if values.dtype.kind == "b":
            found = flat(values).nonzero()[0]
            if values.size == 1 or values.shape == (0, 0):
                return found.reshape(found.size, found.size)
            is_row = values.ndim == 2 and len(values) == 1
            return found[np.newaxis] if is_row else found[:, np.newaxis]
        if values.dtype.kind == "U" and values.size == 1 and values.item() == ":":
            return ALL
        values = num(values)
    positions = values.astype(np.intp)
    if np.count_nonzero(np.maximum(positions, 1) != values):
        bad = values[(positions < 1) | (positions != values)][0]
        raise MatlabError(
            f"Subscripts must be positive whole numbers or logical values, but got {bad:g}."
        )
    positions -= 1
    return positions


def _reach(positions: Data | slice) -> int:
    """The length that a dimension needs for these positions."""
    return 0 if isinstance(positions, slice) or not positions.size else int(positions.max()) + 1


def _outside(reach: int, data: Data, axis: int | None = None) -> MatlabError:
    where = "" if axis is None else f" in position {axis + 1}"
    return MatlabError(
        f"Index {reach}{where} exceeds the bounds of a {shape_text(data.shape)} array."
    )


def folded(data: Data, count: int) -> Data:
    """View an array with `count` dimensions, the last of which takes up all the rest."""
    if count >= data.ndim:
        return padded(data, count)
    return data.reshape((*data.shape[: count - 1], math.prod(data.shape[count - 1 :])), order="F")


def read(data: Data, key: Any) -> Data:
    """Return ``data(key)``."""
    if type(key) is not tuple:
        return _read_linear(data, key)
    if len(key) < 2:
        return _read_linear(data, key[0]) if key else data
    picked = folded(data, len(key))
    for axis, subscript in enumerate(key):
        positions = _positions(subscript, picked.shape[axis])
        if not isinstance(positions, slice):
            if (reach := _reach(positions)) > picked.shape[axis]:
                raise _outside(reach, data, axis)
            picked = picked[(ALL,) * axis + (flat(positions),)]
    return trimmed(picked)


def _read_linear(data: Data, subscript: Any) -> Data:
    positions = _positions(subscript, data.size)
    if isinstance(positions, slice):
        return flat(data)[:, np.newaxis]
    try:
        picked = flat(data)[positions]
    except IndexError:
        raise _outside(_reach(positions), data) from None
    if data.size != 1 and is_vector(positions) and data.shape.count(1) == data.ndim - 1:
        return picked.reshape([1 if n == 1 else picked.size for n in data.shape])
    return picked


Blank = Callable[[tuple[int, ...], np.dtype[Any]], Data]


def grown(data: Data, shape: tuple[int, ...], blank: Blank) -> Data:
    """Return a copy with a larger shape, padded as MATLAB pads."""
    larger = blank(checked(shape), data.dtype)
    if data.size:
        larger[tuple(map(slice, data.shape))] = data
    return larger


def _mismatch(left: tuple[int, ...], right: Data) -> MatlabError:
    return MatlabError(
        f"The left side of the assignment is {shape_text(left)}, and the right side is "
        f"{shape_text(right.shape)}."
    )


def write(data: Data, key: Any, values: Data, blank: Blank) -> Data:
    """Do ``data(key) = values`` in place, or in a larger array, and return the result."""
    key = key if type(key) is tuple else (key,)
    if len(key) == 1:
        return _write_linear(data, key[0], values, blank)
    view = folded(data, len(key))
    chosen = [_positions(subscript, extent) for subscript, extent in zip(key, view.shape)]
    if not any(data.shape):
        chosen = _colons_fitted(chosen, values)
    places = [np.arange(n) if isinstance(p, slice) else flat(p) for p, n in zip(chosen, view.shape)]
    counts = tuple(map(len, places))
    if values.size != 1 and [n for n in counts if n != 1] != [n for n in values.shape if n != 1]:
        if not values.size and not math.prod(counts):
            return data
        raise _mismatch(counts, values)
    needed = tuple(max(_reach(p), n) for p, n in zip(places, view.shape))
    if needed != view.shape:
        if len(key) < data.ndim:
            raise MatlabError("An array cannot grow along an ambiguous dimension.")
        view = grown(view, needed, blank)
    view[np.ix_(*places)] = values.reshape(counts if values.size != 1 else ())
    return view.reshape(data.shape, order="F") if len(key) < data.ndim else trimmed(view)


def _colons_fitted(chosen: list[Data | slice], values: Data) -> list[Data | slice]:
    """In ``x(:, k) = values`` with an empty x, each colon takes its length from the values."""
    wide = [isinstance(p, slice) or p.size != 1 for p in chosen]
    exact = sum(wide) >= values.ndim
    lengths = iter(values.shape if exact else [n for n in values.shape if n != 1])
    counts = [next(lengths, 1) if is_wide else 1 for is_wide in wide]
    return [np.arange(n) if isinstance(p, slice) else p for p, n in zip(chosen, counts)]


def _write_linear(data: Data, subscript: Any, values: Data, blank: Blank) -> Data:
    positions = _positions(subscript, data.size)
    places = np.arange(data.size) if isinstance(positions, slice) else flat(positions)
    if values.size not in (1, places.size):
        raise _mismatch((1, places.size), values)
    reach = _reach(places)
    if reach > data.size:
        if data.ndim == 2 and len(data) <= 1:
            data = grown(data, (1, reach), blank)
        elif data.ndim == 2 and data.shape[1] == 1:
            data = grown(data, (reach, 1), blank)
        else:
            raise _outside(reach, data)
    data.T.flat[places] = flat(values)
    return data


def delete(data: Data, key: Any) -> Data:
    """Return what is left after ``data(key) = []``."""
    key = key if type(key) is tuple else (key,)
    view = folded(data, len(key))
    chosen = [_positions(subscript, extent) for subscript, extent in zip(key, view.shape)]
    if any(not isinstance(p, slice) and not p.size for p in chosen):
        return data
    for axis, positions in enumerate(chosen):
        if _reach(positions) > view.shape[axis]:
            raise _outside(_reach(positions), data, axis)
    named = [axis for axis, p in enumerate(chosen) if not isinstance(p, slice)]
    if len(key) == 1:
        left = np.delete(view, chosen[0])
        is_column = data.shape[1] == 1 and data.size > 1
        return left.reshape((0, 0) if not named else (-1, 1) if is_column else (1, -1))
    partial = [
        axis for axis in named if np.unique(np.asarray(chosen[axis])).size < view.shape[axis]
    ]
    if len(partial) > 1:
        raise MatlabError("A deletion can have only one subscript that is not a colon.")
    axis = (partial or named or [0])[0]
    doomed = chosen[axis]
    return trimmed(np.delete(view, doomed if isinstance(doomed, slice) else flat(doomed), axis))
