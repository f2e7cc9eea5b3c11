"""Subscripts that name one block of an array, which NumPy's slices read and write quickly.

Anything else, errors too, is left to `subscripts`.
"""

import math
import operator
from collections.abc import Sequence
from typing import Any

import numpy as np

from nntoolbox.matlab.values.bases import Value
from nntoolbox.matlab.values.dtypes import DOUBLE, Data, checked
from nntoolbox.matlab.values.subscripts import Blank, End, grown

NUMBERS = (float, int)
Shape = tuple[int, ...]
Block = tuple[slice, ...]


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
    if len(shape) == 2 and isinstance(key, NUMBERS) and 0 < key <= shape[0] * shape[1]:
        return None if key % 1 else divmod(int(key) - 1, shape[0])[::-1]
    return None


def is_next(key: Any, shape: Shape) -> bool:
    """Whether one subscript names the place just after the end of a row."""
    return len(shape) == 2 and shape[0] == 1 and offset_of(key, shape[1]) == shape[1]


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


def lines_of(key: Any, ndim: int) -> tuple[Any, ...] | None:
    """Return NumPy's subscripts for plain numbers and colons, as in ``A(:, :, k)``.

    They keep every axis, and are empty along one where a number is out of range.
    """
    if type(key) is not tuple or len(key) != ndim:
        return None
    spans = []
    for subscript in key:
        if type(subscript) is slice and subscript.start is None:
            spans.append(subscript)
        elif isinstance(subscript, NUMBERS) and subscript in OFFSET:
            first = OFFSET[subscript]
            spans.append(slice(first, first + 1))
        else:
            return None
    return tuple(spans)


def reaching(key: Any, shape: Shape) -> Block | None:
    """Return the block that subscripts name, even if it reaches outside the array."""
    if type(key) is tuple:
        spans = tuple(map(_span, key, shape))
        return spans if len(key) == len(shape) and None not in spans else None  # type: ignore[return-value]
    is_colon = type(key) is slice and key.start is None
    if len(shape) > 2 or is_colon or not (span := _span(key, shape[0] * shape[1])):
        return None
    if shape[0] <= 1:
        return slice(0, 1), span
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
    if data.flags.c_contiguous:
        in_place = data.shape[1:] == shape[1:] or (is_last and math.prod(shape[:-1]) == 1)
    else:
        in_place = is_last and data.flags.f_contiguous
    if in_place and data.flags.owndata and data.dtype.kind != "T":
        count = data.size
        data.resize(shape, refcheck=False)
        if data.dtype.hasobject:
            data.ravel("K")[count:] = blank((1,), data.dtype)
        return data
    larger = grown(data, shape, blank)
    return np.asfortranarray(larger) if is_last else larger
