"""Making arrays: constant ones, ranges, grids and special matrices."""

import math
from typing import Any, Literal, get_args

import numpy as np

from nntoolbox.matlab.library.integers import IntegerClass
from nntoolbox.matlab.library.shortcuts import of_filled, of_logical
from nntoolbox.matlab.registry import Gives, builtin
from nntoolbox.matlab.values.arithmetic import logical
from nntoolbox.matlab.values.bases import MatlabError
from nntoolbox.matlab.values.dtypes import (
    CHAR,
    Data,
    cast,
    checked,
    common_dtype,
    flat,
    floats,
    is_vector,
    nd,
    num,
    sizes,
)
from nntoolbox.options import Numbers, Word

FloatClass = Literal["double", "single"]
NumberClass = Literal[FloatClass, IntegerClass, "logical"]

DTYPES: dict[str, np.dtype[Any]] = {
    "double": np.dtype(float),
    "single": np.dtype(np.float32),
    "logical": np.dtype(bool),
} | {name: np.dtype(name) for name in get_args(IntegerClass)}

_ELSEWHERE = "gpuArray distributed codistributed"


def _dtype(name: str | None, like: Any) -> np.dtype[Any]:
    if like is None:
        return DTYPES[name or "double"]
    if name or nd(like).dtype.kind not in "fciub":
        raise MatlabError("Give the name of a class, or 'like' and a number.")
    return nd(like).dtype


def _full(value: float, lengths: tuple[Any, ...], dtype: np.dtype[Any]) -> Data:
    if len(lengths) > 1 and any(nd(length).size > 1 for length in lengths):
        raise MatlabError("Give the size as one vector, or as one number for each dimension.")
    if not math.isfinite(value) and dtype.kind not in "fc":
        raise MatlabError("Only a double or a single can be NaN or Inf.")
    shape = (0, 0) if len(lengths) == 1 and not nd(lengths[0]).size else sizes(lengths)
    return cast(np.full(shape, value, dtype), dtype)


@builtin(Gives.ARRAY, refuses=_ELSEWHERE, shortcut=of_filled(np.zeros))
def zeros(*lengths: Numbers, name: Word[NumberClass] | None = None, like: Any = None) -> Data:
    """An array of zeros: zeros(n), zeros(m, n, ...) or zeros([m n ...]), and perhaps a class."""
    return _full(0, lengths, _dtype(name, like))


@builtin(Gives.ARRAY, refuses=_ELSEWHERE, shortcut=of_filled(np.ones))
def ones(*lengths: Numbers, name: Word[NumberClass] | None = None, like: Any = None) -> Data:
    """An array of ones, with the size and class given as for zeros."""
    return _full(1, lengths, _dtype(name, like))


@builtin(Gives.ARRAY, also="NaN", refuses=_ELSEWHERE)
def nan(*lengths: Numbers, name: Word[FloatClass] | None = None, like: Any = None) -> Data:
    """An array of NaN, which stands for a missing or undefined number."""
    return _full(math.nan, lengths, _dtype(name, like))


@builtin(Gives.ARRAY, also="Inf", refuses=_ELSEWHERE)
def inf(*lengths: Numbers, name: Word[FloatClass] | None = None, like: Any = None) -> Data:
    """An array of infinity."""
    return _full(math.inf, lengths, _dtype(name, like))


def _logical(like: Any) -> np.dtype[Any]:
    if like is not None and nd(like).dtype != bool:
        raise MatlabError("The value after 'like' must be logical.")
    return DTYPES["logical"]


@builtin(Gives.ARRAY, refuses=_ELSEWHERE, shortcut=of_logical(True))
def true(*lengths: Numbers, like: Any = None) -> Data:
    """A logical array that is true throughout."""
    return _full(True, lengths, _logical(like))


@builtin(Gives.ARRAY, refuses=_ELSEWHERE, shortcut=of_logical(False))
def false(*lengths: Numbers, like: Any = None) -> Data:
    """A logical array that is false throughout."""
    return _full(False, lengths, _logical(like))


@builtin(Gives.ARRAY, also="speye", refuses=_ELSEWHERE)
def eye(*lengths: Numbers, name: Word[NumberClass] | None = None, like: Any = None) -> Data:
    """A matrix with ones on its diagonal, and zeros elsewhere."""
    result = _full(0, lengths, _dtype(name, like))
    if result.ndim > 2:
        raise MatlabError("eye makes a matrix, so it takes one or two sizes.")
    np.fill_diagonal(result, 1)
    return result


@builtin(Gives.ARRAY)
def linspace(first: Any, last: Any, count: float = 100) -> Data:
    """A row of evenly spaced numbers, from the first to the last."""
    start, stop = floats(first), floats(last)
    if start.size != 1 or stop.size != 1 or math.isnan(count):
        raise MatlabError("linspace needs one number for each end, and a count.")
    (n,) = checked([math.floor(max(count, 0))])
    values = start + np.arange(n) * (stop - start) / max(n - 1, 1)
    values[:, :1], values[:, -1:] = start, stop
    return cast(values, common_dtype([start.dtype, stop.dtype]))


@builtin(Gives.ARRAY)
def logspace(first: Any, last: Any, count: float = 50) -> Data:
    """A row of numbers from 10^first to 10^last, or to pi if that is given, in equal ratios."""
    return 10 ** linspace(
        first, np.where(nd(last) == math.pi, math.log10(math.pi), nd(last)), count
    )


def _grids(vectors: tuple[Any, ...], count: int, indexing: Literal["xy", "ij"]) -> tuple[Data, ...]:
    axes = [flat(num(v)) for v in vectors] * (count if len(vectors) == 1 else 1)
    checked([axis.size for axis in axes])
    return tuple(np.meshgrid(*axes, indexing=indexing))


@builtin(Gives.ARRAY)
def meshgrid(x: Any, y: Numbers = None, z: Numbers = None, *, nargout: int = 1) -> tuple[Data, ...]:
    """The coordinates of a grid, with x across the columns and y down the rows."""
    return _grids(tuple(v for v in (x, y, z) if v is not None), min(max(nargout, 2), 3), "xy")


@builtin(Gives.ARRAY)
def ndgrid(first: Any, *others: Numbers, nargout: int = 1) -> tuple[Data, ...]:
    """The coordinates of a grid, with each vector along its own dimension."""
    grids = _grids((first, *others), max(nargout, 1), "ij")
    return grids if len(grids) > 1 else (grids[0][:, np.newaxis],)


@builtin(Gives.ARRAY)
def magic(order: float) -> Data:
    """A square of the numbers from 1 up, whose rows and columns all have the same sum."""
    n = max(math.floor(order), 0)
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
    if k:
        swapped[k::half, [0, k]] ^= True
    return np.where(swapped, np.roll(square, half, 0), square)


@builtin()
def diag(x: Any, offset: int = 0) -> Data:
    """A matrix with a vector on a diagonal, or a matrix's diagonal as a column."""
    data = nd(x)
    if data.ndim > 2:
        raise MatlabError("diag needs a vector or a matrix.")
    if is_vector(data):
        checked([data.size + abs(offset)] * 2)
        return np.diag(flat(data), offset)
    return data if data.shape == (0, 0) else data.diagonal(offset)[:, np.newaxis].copy()


@builtin()
def blkdiag(first: Any, *others: Numbers) -> Data:
    """A matrix with the given ones along its diagonal, and zeros elsewhere."""
    blocks = [num(block) for block in (first, *others)]
    dtype = common_dtype([block.dtype for block in blocks])
    corners = np.cumsum([(0, 0), *(block.shape for block in blocks)], 0)
    result = np.zeros(checked(corners[-1].tolist()), dtype)
    for block, (top, left), (bottom, right) in zip(blocks, corners, corners[1:]):
        result[top:bottom, left:right] = cast(block, dtype)
    return result


def _along_diagonals(first: Data, second: Data, rows: int, columns: int) -> Data:
    """Return the matrix whose element i, j is element i + j of two vectors joined."""
    dtype = common_dtype([first.dtype, second.dtype])
    values = np.concatenate([cast(first, dtype), cast(second, dtype)], dtype=dtype)
    return values[np.add(*np.indices(checked([rows, columns]), sparse=True))]


@builtin()
def toeplitz(column: Any, row: Numbers = None) -> Data:
    """A matrix that is constant along each diagonal. One vector alone is its first row."""
    down, across = flat(num(column)), flat(num(column if row is None else row))
    if row is None:
        down = np.concatenate([down[:1], down[1:].conj()], dtype=down.dtype)
    return _along_diagonals(down[::-1], across[1:], down.size, across.size)[::-1]


@builtin()
def hankel(column: Any, last_row: Numbers = None) -> Data:
    """A matrix that is constant along each antidiagonal."""
    down = flat(num(column))
    across = np.zeros_like(down) if last_row is None else flat(num(last_row))
    return _along_diagonals(down, across[1:], down.size, across.size)


@builtin()
def sparse(
    first: Any,
    second: Numbers = None,
    values: Numbers = None,
    rows: int | None = None,
    columns: int | None = None,
    room: int | None = None,
) -> Data:
    """A full matrix with the elements of MATLAB's sparse one, so it needs no `room` set aside."""
    if values is None:
        return nd(first) if second is None else np.zeros(sizes([first, second]))
    if (rows is None) != (columns is None):
        raise MatlabError("sparse needs both the count of rows and that of columns.")
    i, j, amounts = np.broadcast_arrays(flat(num(first)), flat(num(second)), flat(nd(values)))
    shape = sizes((i.max(initial=0), j.max(initial=0)) if rows is None else (rows, columns))
    if not all(((k >= 1) & (k <= n) & (k % 1 == 0)).all() for k, n in zip((i, j), shape)):
        raise MatlabError("sparse needs subscripts that are whole numbers within the matrix.")
    result = np.zeros(shape, amounts.dtype)
    np.add.at(result, (i.astype(int) - 1, j.astype(int) - 1), amounts)
    return result


@builtin(also="gather gpuArray")
def full(x: Any) -> Any:
    """The array as it is, since every array here is full and in the main memory."""
    return x


@builtin()
def cast_(x: Any, name: Literal[NumberClass, "char"] | None = None, *, like: Any = None) -> Data:
    """Convert to the class of this name, or after 'like' to that of another value."""
    if name is None and like is None:
        raise MatlabError("cast needs the name of a class, or 'like' and a value.")
    dtype = CHAR if name == "char" else _dtype(name, like)
    if nd(x).dtype.kind == "c" and dtype.kind == "f":
        dtype = np.result_type(dtype, np.complex64)
    return logical(x) if dtype.kind == "b" else cast(nd(x), dtype)
