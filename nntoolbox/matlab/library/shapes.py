"""Making arrays, measuring them and rearranging them."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from nntoolbox.arrays import shape_text
from nntoolbox.matlab.runtime.registry import Gives, builtin, define, register
from nntoolbox.matlab.values.array import Matrix, wrap
from nntoolbox.matlab.values.dtypes import (
    Data,
    MatlabError,
    cast,
    checked,
    flat,
    floats,
    is_text,
    is_vector,
    nd,
    num,
    number,
    padded,
    shape_of,
    sizes,
    text,
    whole,
)
from nntoolbox.matlab.values.joining import joined

DTYPES: dict[str, np.dtype[Any]] = {
    "double": np.dtype(float),
    "single": np.dtype(np.float32),
    "logical": np.dtype(bool),
}
DTYPES |= {f"{u}int{bits}": np.dtype(f"{u}int{bits}") for u in ("", "u") for bits in (8, 16, 32)}
DTYPES["uint64"] = np.dtype(np.uint64)


def _shape_and_class(arguments: tuple[Any, ...], default: Any) -> tuple[tuple[int, ...], Any]:
    if len(arguments) > 1 and is_text(arguments[-2]):  # 'like', x
        return sizes(arguments[:-2]), nd(arguments[-1]).dtype
    if arguments and is_text(arguments[-1]):
        return sizes(arguments[:-1]), DTYPES[text(arguments[-1])]
    return sizes(arguments), default


def _filler(value: Any) -> Callable[..., Data]:
    def filled(*arguments: Any) -> Data:
        shape, dtype = _shape_and_class(arguments, type(value))
        return np.full(shape, value, dtype)

    return filled


for _names, _value in {
    "zeros": 0.0, "ones": 1.0, "nan NaN": np.nan, "inf Inf": np.inf, "true": True, "false": False,
}.items():  # fmt: skip
    define(_names, _filler(_value), Gives.ARRAY)


@builtin(Gives.ARRAY, also="speye")
def eye(*arguments: Any) -> Data:
    (rows, columns), dtype = _shape_and_class(arguments, float)
    return np.eye(rows, columns, dtype=dtype)


@builtin(Gives.ARRAY)
def linspace(first: Any, last: Any, count: Any = 100) -> Data:
    (n,) = checked([max(math.floor(number(count)), 0)])
    values = number(first) + np.arange(n) * (number(last) - number(first)) / max(n - 1, 1)
    values[-1:] = number(last)
    return values


@builtin(Gives.ARRAY)
def logspace(first: Any, last: Any, count: Any = 50) -> Data:
    return 10 ** linspace(first, math.log10(math.pi) if number(last) == math.pi else last, count)


def _grids(indexing: Any) -> Callable[..., Any]:
    def grids(*vectors: Any, nargout: int) -> tuple[Data, ...]:
        axes = [flat(num(v)) for v in vectors] * (max(nargout, 2) if len(vectors) == 1 else 1)
        checked([axis.size for axis in axes])
        return tuple(np.meshgrid(*axes, indexing=indexing))

    return grids


define("meshgrid", _grids("xy"), Gives.ARRAY)
define("ndgrid", _grids("ij"), Gives.ARRAY)


@builtin(Gives.ARRAY)
def magic(order: Any) -> Data:
    n = whole(order)
    i, j = np.indices(checked([n, n])) + 1
    if n % 2:
        return n * ((i + j - (n + 3) // 2) % n) + (i + 2 * j - 2) % n + 1
    if n % 4 == 0:
        counted = (i - 1) * n + j
        return np.where(i % 4 // 2 == j % 4 // 2, n * n + 1 - counted, counted)
    half, k = n // 2, (n - 2) // 4
    square = np.tile(magic(half), (2, 2)) + np.kron(
        [[0, 2], [3, 1]], np.full((half, half), half**2)
    )
    swapped = (j <= k) | (j > n - k + 1)
    swapped[k::half, [0, k]] ^= True
    return np.where(swapped, np.roll(square, half, 0), square)


def size(x: Any, *dimensions: Any, nargout: int = 1) -> Any:
    """MATLAB's ``size``. One dimension, or several outputs, are Python ints."""
    shape = x._data.shape if type(x) is Matrix else shape_of(x)
    if dimensions:
        axes = dimensions if type(dimensions[0]) is int else flat(num(joined(dimensions, 1)))
        if min(axes) < 1:
            raise MatlabError("A dimension is a positive whole number.")
        shape = tuple(shape[int(k) - 1] if k <= len(shape) else 1 for k in axes)
    if nargout > 1:
        return *(*shape, *[1] * nargout)[: nargout - 1], math.prod(shape[nargout - 1 :])
    return shape[0] if len(shape) == 1 and type(dimensions[0]) is int else wrap(np.array(shape))


def _measure(names: str, measure: Callable[[tuple[int, ...]], Any], gives: Gives) -> None:
    def call(x: Any, nargout: int = 1) -> Any:
        return measure(x._data.shape if type(x) is Matrix else shape_of(x))

    call.__name__ = names.split()[0]
    register(names, call, gives, __name__)


register("size", size, Gives.VALUE, __name__)
_measure("length", lambda shape: 0 if 0 in shape else max(shape), Gives.INT)
_measure("numel", math.prod, Gives.INT)
_measure("ndims", len, Gives.INT)
_measure("height", lambda shape: shape[0], Gives.INT)
_measure("width", lambda shape: shape[1], Gives.INT)
_measure("isempty", lambda shape: 0 in shape, Gives.BOOL)
_measure("isscalar", lambda shape: shape == (1, 1), Gives.BOOL)
_measure("isvector", lambda shape: len(shape) == 2 and 1 in shape, Gives.BOOL)
_measure("isrow", lambda shape: len(shape) == 2 and shape[0] == 1, Gives.BOOL)
_measure("iscolumn", lambda shape: shape[1:] == (1,), Gives.BOOL)
_measure("ismatrix", lambda shape: len(shape) == 2, Gives.BOOL)


def along(data: Data, dimension: Any = None) -> tuple[Data, int]:
    """Return the axis to work along, by default the first not of length 1, and data that has it."""
    if dimension is None or not nd(dimension).size:
        return data, next((axis for axis, n in enumerate(data.shape) if n != 1), 0)
    if whole(dimension) < 1:
        raise MatlabError("A dimension is a positive whole number.")
    return padded(data, whole(dimension)), whole(dimension) - 1


@builtin(Gives.ARRAY)
def reshape(x: Any, *lengths: Any) -> Data:
    data = nd(x)
    shape = [whole(n) for length in lengths for n in flat(num(length)).tolist() or [-1]]
    try:
        return data.reshape(shape, order="F")
    except ValueError:
        wanted = shape_text(tuple(shape)).replace("-1", "[]")
        raise MatlabError(
            f"A {shape_text(data.shape)} array cannot be reshaped to {wanted}."
        ) from None


@builtin(Gives.ARRAY)
def repmat(x: Any, *counts: Any) -> Data:
    data, times = nd(x), sizes(counts)
    checked([data.size, *times])
    return np.tile(padded(data, len(times)), times + (1,) * (data.ndim - len(times)))


@builtin(Gives.ARRAY)
def repelem(x: Any, *counts: Any) -> Data:
    data = nd(x)
    axes = [int(len(data) == 1)] if len(counts) == 1 else range(len(counts))
    for axis, count in zip(axes, counts):
        data = np.repeat(padded(data, axis + 1), flat(num(count)).astype(int), axis)
    return data


@builtin()
def cat(dimension: Any, *parts: Any) -> Any:
    return joined(parts, whole(dimension) - 1)


@builtin()
def permute(x: Any, order: Any) -> Data:
    axes = flat(num(order)).astype(int) - 1
    return padded(nd(x), axes.size).transpose(axes)


@builtin()
def squeeze(x: Any) -> Data:
    data = nd(x)
    return data if data.ndim == 2 else padded(data.squeeze(), 2)


@builtin(also="flipdim")
def flip(x: Any, dimension: Any = None) -> Data:
    return np.flip(*along(nd(x), dimension))


@builtin()
def circshift(x: Any, shift: Any, dimension: Any = None) -> Data:
    data, axis = along(nd(x), dimension)
    shifts = tuple(flat(num(shift)).astype(int))
    return np.roll(data, shifts, axis if len(shifts) == 1 else tuple(range(len(shifts))))


@builtin()
def diag(x: Any, offset: Any = 0) -> Data:
    data = nd(x)
    if is_vector(data):
        checked([data.size + abs(whole(offset))] * 2)
        return np.diag(flat(data), whole(offset))
    return data.diagonal(whole(offset))[:, np.newaxis] if data.size else data


@builtin()
def blkdiag(*blocks: Any) -> Data:
    from scipy.linalg import block_diag

    return block_diag(*map(num, blocks))


def _define_from_edges(name: str) -> None:
    def body(*edges: Any) -> Data:
        from scipy import linalg

        return getattr(linalg, name)(*(flat(num(edge)) for edge in edges))

    define(name, body)


_define_from_edges("toeplitz")
_define_from_edges("hankel")


@builtin()
def sub2ind(shape: Any, *subscripts: Any) -> Any:
    lengths = flat(num(shape)).astype(int)
    places = tuple(num(subscript).astype(int) - 1 for subscript in subscripts)
    return (
        np.ravel_multi_index(
            places, (*lengths[: len(places) - 1], lengths[len(places) - 1 :].prod()), order="F"
        )
        + 1
    )


@builtin()
def ind2sub(shape: Any, positions: Any, *, nargout: int) -> tuple[Data, ...]:
    rest, found = floats(positions) - 1, []
    for length in [*flat(num(shape)), *[1] * nargout][: max(nargout, 1) - 1]:
        rest, place = np.divmod(rest, length)
        found.append(place + 1)
    return *found, rest + 1


@builtin()
def sparse(*arguments: Any) -> Data:
    """MATLAB's ``sparse``, which here makes a full matrix with the same elements."""
    if len(arguments) < 3:
        return nd(arguments[0]) if len(arguments) == 1 else np.zeros(sizes(arguments))
    i, j, values = np.broadcast_arrays(*(flat(num(x)) for x in arguments[:3]))
    full = np.zeros(sizes(arguments[3:5] or (i.max(), j.max())))
    np.add.at(full, (i.astype(int) - 1, j.astype(int) - 1), values)
    return full


define("full gather gpuArray", lambda x: x)
define("fliplr", lambda x: nd(x)[:, ::-1])
define("flipud", lambda x: nd(x)[::-1])
define("rot90", lambda x, turns=1: np.rot90(nd(x), whole(turns)))
define("triu", lambda x, offset=0: np.triu(nd(x), whole(offset)))
define("tril", lambda x, offset=0: np.tril(nd(x), whole(offset)))
define("cast", lambda x, name: cast(nd(x), DTYPES[text(name)]))
