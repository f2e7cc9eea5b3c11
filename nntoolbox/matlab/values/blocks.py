"""The usual subscripts, which NumPy reads and writes quickly: blocks, pages and index vectors.

Anything else, errors too, is left to `subscripts`.
"""

import math
import operator
from collections.abc import Sequence
from typing import Any

import numpy as np

from nntoolbox.matlab.values.bases import Value
from nntoolbox.matlab.values.dtypes import DOUBLE, LOGICAL, MAX_ELEMENTS, Data, checked
from nntoolbox.matlab.values.subscripts import ALL, Blank, End, after_end, grown

NUMBERS = (float, int)
Shape = tuple[int, ...]
Block = tuple[slice, ...]
_SHORT = 16  # up to here, Python checks subscripts sooner than NumPy does


class _Offsets(dict[Any, int]):
    """One look-up both checks a subscript and makes it an int that counts from 0."""

    def __missing__(self, subscript: Any) -> int:
        if isinstance(subscript, NUMBERS) and subscript % 1 == 0 and 0 < subscript < 2**53:
            return int(subscript) - 1
        raise KeyError(subscript)


OFFSET = _Offsets({k + 1.0: k for k in range(1024)})


def has_range(key: Any) -> bool:
    return type(key) is slice or (type(key) is tuple and slice in map(type, key))


def offset_of(subscript: Any, extent: int) -> int | None:
    """Return the position from 0 of one number or ``end``, which may lie past the extent."""
    if isinstance(subscript, NUMBERS):
        if (offset := OFFSET.get(subscript)) is not None:
            return offset
        return int(subscript) - 1 if 0 < subscript < 2**53 and not subscript % 1 else None
    if type(subscript) is End:
        return offset_of(extent + subscript.offset, extent)
    if (
        isinstance(subscript, Value)
        and subscript._data.size == 1
        and subscript._data.dtype == DOUBLE
    ):
        return offset_of(subscript._data.item(), extent)
    return None


def element_of(key: Any, shape: Shape) -> tuple[int, ...] | None:
    """Return NumPy's subscripts for one element within an array that plain numbers name."""
    if type(key) is tuple:
        for subscript in key:
            if not isinstance(subscript, NUMBERS):
                return None
        try:
            place = tuple(map(OFFSET.__getitem__, key))
        except KeyError:
            return None
        is_inside = len(place) == len(shape) and all(map(operator.lt, place, shape))
        return place if is_inside else None
    if len(shape) == 2 and isinstance(key, NUMBERS):
        rows, columns = shape
        offset = OFFSET.get(key)
        if offset is None:
            offset = offset_of(key, 0)
        if offset is not None and offset < rows * columns:
            return offset % rows, offset // rows
    return None


def one_longer(key: Any, shape: Shape) -> Shape | None:
    """Return the new shape of a vector, if subscripts name the place just after its end."""
    if len(shape) != 2 or 1 not in shape:
        return None
    rows, columns = shape
    if type(key) is not tuple:
        count = rows * columns
        if 0 < count < MAX_ELEMENTS and (key is after_end or offset_of(key, count) == count):
            return (1, count + 1) if rows == 1 else (count + 1, 1)
    elif len(key) == 2:
        place = offset_of(key[0], rows), offset_of(key[1], columns)
        if columns == 1 and place == (rows, 0):
            return rows + 1, 1
        if rows == 1 and place == (0, columns):
            return 1, columns + 1
    return None


def _span(subscript: Any, extent: int) -> slice | None:
    if type(subscript) is not slice:
        first = offset_of(subscript, extent)
        return None if first is None else slice(first, first + 1)
    if subscript.start is None:
        return slice(0, extent) if extent else None
    first, last = offset_of(subscript.start, extent), offset_of(subscript.stop, extent)
    if first is None or last is None or last < first or subscript.step is not None:
        return None
    return slice(first, last + 1)


def in_page(data: Data, key: Any) -> Data | None:
    """Return a view of ``A(:, :, k)``, ``A(:, j, k)`` or ``A(i, :, k)``, as a matrix."""
    if type(key) is not tuple or len(key) != 3:
        return None
    i, j, k = key
    try:
        if type(i) is not slice:
            if type(j) is slice and j.start is None:
                return data[OFFSET[i], None, ALL, OFFSET[k]]
        elif i.start is None:
            if type(j) is not slice:
                return data[ALL, OFFSET[j], None, OFFSET[k]]
            if j.start is None:
                return data[ALL, ALL, OFFSET[k]]
    except (LookupError, TypeError):
        pass
    return None


def reaching(key: Any, shape: Shape) -> Block | None:
    """Return the block that subscripts name, even if it reaches outside the array."""
    if type(key) is tuple:
        spans = tuple(map(_span, key, shape))
        return spans if len(key) == len(shape) and None not in spans else None  # type: ignore[return-value]
    is_colon = type(key) is slice and key.start is None
    if len(shape) > 2 or is_colon or not (span := _span(key, shape[0] * shape[1])):
        return None
    if shape[0] == 1 or shape == (0, 0):
        return slice(0, 1), span
    if not shape[0]:
        return None
    if shape[1] == 1:
        return span, slice(0, 1)
    if type(key) is slice or span.stop > shape[0] * shape[1]:
        return None
    column, row = divmod(span.start, shape[0])
    return slice(row, row + 1), slice(column, column + 1)


def block_of(key: Any, shape: Shape) -> Block | None:
    """Return NumPy's subscripts for a block within an array, or else None."""
    block = reaching(key, shape)
    for span, extent in zip(block or (), shape):
        if span.stop > extent:
            return None
    return block


def _listed(subscript: Any, extent: int) -> Data | None:
    """Return the positions from 0 that a vector or a mask names. Numbers may lie past the end."""
    if not isinstance(subscript, Value):
        return None
    values = subscript._data
    if values.ndim != 2 or 1 not in values.shape or values.size == 1:
        return None
    if values.dtype is LOGICAL:
        return values.ravel().nonzero()[0] if values.size <= extent else None
    if values.dtype is not DOUBLE:
        return None
    if values.size > _SHORT:
        positions = values.astype(np.intp)
        is_valid = not np.count_nonzero(np.maximum(positions, 1) != values)
        return positions.ravel() - 1 if is_valid else None
    try:
        return np.array([*map(OFFSET.__getitem__, values.ravel().tolist())], np.intp)
    except KeyError:
        return None


def _selection(data: Data, key: Any) -> tuple[Data, int, Data | None] | None:
    """Return a view of the block that holds what subscripts name, within an array.

    One subscript may be a vector. If so, its axis and its positions come with the view.
    """
    shape = data.shape
    if type(key) is not tuple:
        if len(shape) != 2 or 1 not in shape or (count := data.size) < 2:
            block = block_of(key, shape)
            return block and (data[block], 0, None)  # type: ignore[return-value]
        axis = 1 if shape[0] == 1 else 0
        if type(key) is not slice and (positions := _listed(key, count)) is not None:
            return data, axis, positions
        span = _span(key, count)
        if span is None or span.stop > count or (type(key) is slice and key.start is None):
            return None
        return data[ALL, span] if axis else data[span], 0, None
    if len(key) != len(shape) or not data.size:
        return None
    spans: list[slice] = []
    axis, positions = 0, None
    for subscript in key:
        extent = shape[len(spans)]
        if (span := _span(subscript, extent)) is None:
            if positions is not None or (positions := _listed(subscript, extent)) is None:
                return None
            axis, span = len(spans), ALL
        elif span.stop > extent:
            return None
        spans.append(span)
    return data[tuple(spans)], axis, positions


def picked(data: Data, key: Any) -> Data | None:
    """Return a copy of ``data(key)`` with all its axes, or None if that is unusual or an error."""
    if (selection := _selection(data, key)) is None:
        return None
    view, axis, positions = selection
    if positions is None:
        return view.copy()
    try:
        if view.size <= _SHORT**2 or view.flags.c_contiguous:  # take would first copy any other
            return view.take(positions, axis)
        return view[(ALL,) * axis + (positions,)]
    except IndexError:
        return None


def put(data: Data, key: Any, values: Data | float) -> bool:
    """Do ``data(key) = values`` within an array, for a number or values of just that shape."""
    if (selection := _selection(data, key)) is None:
        return False
    view, axis, positions = selection
    if type(values) is np.ndarray:
        shape = [*view.shape]
        if positions is not None:
            shape[axis] = len(positions)
        if shape != [*values.shape]:
            return False
    try:
        view[... if positions is None else (ALL,) * axis + (positions,)] = values
    except IndexError:  # NumPy checks every position before it writes any
        return False
    return True


def written(data: Data, key: Any, values: Data, blank: Blank) -> Data | None:
    """Do ``data(key) = values`` on data that nothing shares, or return None if it is no block."""
    if (block := reaching(key, data.shape)) is None:
        return None
    counts = [span.stop - span.start for span in block] if values.size != 1 else []
    if counts and [n for n in counts if n != 1] != [n for n in values.shape if n != 1]:
        return None
    needed = [span.stop for span in block]
    if any(map(operator.gt, needed, data.shape)):
        data = extended(data, tuple(map(max, needed, data.shape)), blank)
    data[block] = values.reshape(counts)
    return data


def extended(data: Data, shape: Sequence[int], blank: Blank) -> Data:
    """Return unshared data with a larger shape.

    An array that grows along the axis that is slowest in memory is reallocated in place, so a
    loop that appends to it takes linear time.
    """
    shape = checked(shape)
    is_last = data.shape[:-1] == shape[:-1]
    flags = data.flags
    if flags.c_contiguous:
        in_place = data.shape[1:] == shape[1:] or (is_last and math.prod(shape[:-1]) == 1)
    else:
        in_place = is_last and flags.f_contiguous
    if in_place and flags.owndata and data.dtype.kind != "T":
        count = data.size
        data.resize(shape, refcheck=False)
        if data.dtype.hasobject:
            data.ravel("K")[count:] = blank((1,), data.dtype)
        return data
    larger = grown(data, shape, blank)
    return np.asfortranarray(larger) if is_last else larger
