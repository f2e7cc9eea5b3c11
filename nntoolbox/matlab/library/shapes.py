"""Measuring arrays and rearranging them."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from nntoolbox.arrays import shape_text
from nntoolbox.matlab.library.dimensions import along, axes_of
from nntoolbox.matlab.library.shortcuts import of_reshape, of_shape, of_size
from nntoolbox.matlab.registry import Gives, builtin
from nntoolbox.matlab.values.bases import MatlabError
from nntoolbox.matlab.values.dtypes import (
    Data,
    checked,
    flat,
    floats,
    is_vector,
    nd,
    num,
    padded,
    shape_of,
    sizes,
    whole,
)
from nntoolbox.matlab.values.joining import joined
from nntoolbox.options import Numbers


@builtin(shortcut=of_size)
def size(x: Any, *dimensions: Numbers, nargout: int = 1) -> Any:
    """The length of each dimension, or of those given. The last of several outputs has the rest."""
    shape = shape_of(x)
    if dimensions:
        if len(dimensions) > 1 and any(nd(k).size != 1 for k in dimensions):
            raise MatlabError("size takes one vector of dimensions, or several numbers.")
        axes = [axis for given in dimensions for axis in axes_of(given)]
        shape = tuple(shape[axis] if axis < len(shape) else 1 for axis in axes)
        if nargout > 1 and nargout != len(shape):
            raise MatlabError("size gives one output, or one for each dimension that is given.")
    if nargout > 1:
        return *_first_lengths(shape, nargout - 1), math.prod(shape[nargout - 1 :])
    return np.array(shape, float)


def _first_lengths(shape: Sequence[int], count: int) -> list[int]:
    """Return the lengths of the first dimensions. Those past the last are 1."""
    return [shape[axis] if axis < len(shape) else 1 for axis in range(count)]


def _longest(shape: tuple[int, ...]) -> int:
    return 0 if 0 in shape else max(shape)


@builtin(Gives.INT, shortcut=of_shape(_longest))
def length(x: Any) -> int:
    """The length of the longest dimension, or 0 for an empty array."""
    return _longest(shape_of(x))


@builtin(Gives.INT, shortcut=of_shape(math.prod))
def numel(x: Any) -> int:
    """The count of elements."""
    return math.prod(shape_of(x))


@builtin(Gives.INT)
def ndims(x: Any) -> int:
    """The count of dimensions, which is at least 2."""
    return len(shape_of(x))


@builtin(Gives.INT)
def height(x: Any) -> int:
    """The count of rows."""
    return shape_of(x)[0]


@builtin(Gives.INT)
def width(x: Any) -> int:
    """The count of columns."""
    return shape_of(x)[1]


@builtin(Gives.BOOL, shortcut=of_shape(lambda shape: 0 in shape))
def isempty(x: Any) -> bool:
    """Whether an array has no elements."""
    return 0 in shape_of(x)


@builtin(Gives.BOOL)
def isscalar(x: Any) -> bool:
    """Whether an array is 1 by 1."""
    return shape_of(x) == (1, 1)


@builtin(Gives.BOOL)
def isvector(x: Any) -> bool:
    """Whether an array is one row or one column."""
    return isrow(x) or iscolumn(x)


@builtin(Gives.BOOL)
def isrow(x: Any) -> bool:
    """Whether an array is one row."""
    return shape_of(x)[:-1] == (1,)


@builtin(Gives.BOOL)
def iscolumn(x: Any) -> bool:
    """Whether an array is one column."""
    return shape_of(x)[1:] == (1,)


@builtin(Gives.BOOL)
def ismatrix(x: Any) -> bool:
    """Whether an array has two dimensions."""
    return len(shape_of(x)) == 2


def _wholes(value: Any) -> list[int]:
    return [whole(n) for n in ([value] if isinstance(value, float) else flat(num(value)).tolist())]


@builtin(Gives.ARRAY, shortcut=of_reshape)
def reshape(x: Any, *lengths: Numbers) -> Data:
    """The same elements in another size, filled down the columns. One length may be []."""
    data, given = nd(x), [_wholes(length) for length in lengths]
    shape = [n for part in given for n in part or [-1]]
    if len(shape) < 2 or any(n < 0 for part in given for n in part):
        raise MatlabError("reshape needs two or more lengths, none of them negative.")
    if not data.size and 0 in shape and shape.count(-1) == 1:
        shape[shape.index(-1)] = 0
    try:
        return data.reshape(shape, order="F")
    except ValueError:
        wanted = shape_text(tuple(shape)).replace("-1", "[]")
        raise MatlabError(
            f"A {shape_text(data.shape)} array cannot be reshaped to {wanted}."
        ) from None


@builtin(Gives.ARRAY)
def repmat(x: Any, count: Numbers, *counts: Numbers) -> Data:
    """Copies of an array, so many along each dimension."""
    data, times = nd(x), sizes((count, *counts))
    checked([data.size, *times])
    return np.tile(padded(data, len(times)), times + (1,) * (data.ndim - len(times)))


@builtin(Gives.ARRAY)
def repelem(x: Any, count: Numbers, *counts: Numbers) -> Data:
    """Repeat each element of a vector, or those of an array along each dimension."""
    data = nd(x)
    if not counts and not is_vector(data):
        raise MatlabError("For a matrix, repelem needs a count for each dimension.")
    for axis, given in enumerate((count, *counts), 0 if counts else int(len(data) == 1)):
        data, times = padded(data, axis + 1), _wholes(given)
        if len(times) not in (1, data.shape[axis]) or min(times, default=0) < 0:
            raise MatlabError("repelem needs one count, or one for each element, from 0 up.")
        checked([data.size, max(times, default=0)])
        data = np.repeat(data, times, axis)
    return data


@builtin()
def cat(dimension: int, *parts: Any) -> Any:
    """Join arrays along a dimension."""
    return joined(parts, axes_of(dimension)[0])


@builtin()
def permute(x: Any, order: Numbers) -> Data:
    """Put an array's dimensions in another order."""
    axes = axes_of(order)
    if sorted(axes) != list(range(max(len(axes), nd(x).ndim))):
        raise MatlabError("The order for permute must have each dimension once.")
    return padded(nd(x), len(axes)).transpose(axes)


@builtin()
def squeeze(x: Any) -> Data:
    """Remove dimensions of length 1 from an array that has more than two."""
    data = nd(x)
    return data if data.ndim == 2 else padded(data.squeeze(), 2)


@builtin(also="flipdim")
def flip(x: Any, dimension: Numbers = None) -> Data:
    """Reverse each column, or a vector, or the order along a dimension."""
    return np.flip(*along(nd(x), dimension))


@builtin()
def fliplr(x: Any) -> Data:
    """Reverse the order of the columns."""
    return nd(x)[:, ::-1]


@builtin()
def flipud(x: Any) -> Data:
    """Reverse the order of the rows."""
    return nd(x)[::-1]


@builtin()
def rot90(x: Any, turns: int = 1) -> Data:
    """Turn a matrix anticlockwise by right angles."""
    return np.rot90(nd(x), turns)


@builtin()
def circshift(x: Any, shift: Numbers, dimension: Numbers = None) -> Data:
    """Move elements round in a circle, along one dimension or by a count for each."""
    (data, axis), shifts = along(nd(x), dimension), _wholes(shift)
    if len(shifts) == 1:
        return np.roll(data, shifts[0], axis)
    if dimension is not None:
        raise MatlabError("With a dimension, circshift takes one shift.")
    return np.roll(padded(data, len(shifts)), shifts, tuple(range(len(shifts))))


def _triangle(x: Any, offset: int, is_lower: bool) -> Data:
    data = nd(x).copy()
    if data.ndim > 2 or data.dtype.kind in "OVT":
        raise MatlabError("triu and tril need a matrix of numbers.")
    i, j = np.arange(len(data))[:, np.newaxis], np.arange(data.shape[1])
    data[j - i > offset if is_lower else j - i < offset] = np.zeros((), data.dtype)
    return data


@builtin()
def triu(x: Any, offset: int = 0) -> Data:
    """The elements on and above a diagonal, with zeros below."""
    return _triangle(x, offset, is_lower=False)


@builtin()
def tril(x: Any, offset: int = 0) -> Data:
    """The elements on and below a diagonal, with zeros above."""
    return _triangle(x, offset, is_lower=True)


@builtin()
def sub2ind(shape: Any, first: Numbers, *others: Numbers) -> Any:
    """The positions, counted down the columns, that subscripts stand for."""
    lengths, last = [*_wholes(shape), *[1] * len(others)], len(others)
    lengths[last:] = [math.prod(lengths[last:])]
    places = [floats(subscript) - 1 for subscript in (first, *others)]
    if len({k.shape for k in places if k.size != 1}) > 1:
        raise MatlabError("The subscripts of sub2ind must have the same size.")
    if not all(((k >= 0) & (k < n) & (k % 1 == 0)).all() for k, n in zip(places, lengths)):
        raise MatlabError("A subscript of sub2ind is out of range.")
    return sum(k * math.prod(lengths[:axis]) for axis, k in enumerate(places)) + 1


@builtin()
def ind2sub(shape: Any, positions: Numbers, *, nargout: int = 1) -> tuple[Data, ...]:
    """The subscripts that positions, counted down the columns, stand for."""
    rest, found = floats(positions) - 1, []
    for length in _first_lengths(_wholes(shape), max(nargout, 1) - 1):
        rest, place = np.divmod(rest, length)
        found.append(place + 1)
    return *found, rest + 1
