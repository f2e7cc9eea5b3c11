"""MATLAB's classes as NumPy dtypes, and the conversions between them.

The dtype alone gives an array's class: one-letter strings are ``char``, NumPy's variable-width
strings are ``string``, objects are ``cell`` and records are ``struct``.
"""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nntoolbox.arrays import shape_text
from nntoolbox.errors import TooBigError
from nntoolbox.matlab.values.bases import MatlabError, Opaque, Placeholder, Value

Data = NDArray[Any]

DOUBLE = np.dtype(np.float64)
LOGICAL = np.dtype(bool)
CHAR = np.dtype("U1")
STRING = np.dtypes.StringDType()
CELL = np.dtype(object)
# NumPy gives counts and positions as int64, and MATLAB as doubles. To tell MATLAB's own int64
# from those, it is held with its bytes swapped.
INT64 = np.dtype(np.int64).newbyteorder()

MAX_ELEMENTS = 2**30

_CLASS_OF_KIND = {"b": "logical", "U": "char", "T": "string", "O": "cell", "V": "struct"}
# By letter, as names are slow.
_CLASS_OF_FLOAT = {"d": "double", "D": "double", "f": "single", "F": "single"}


def nd(value: Any) -> Data:
    """Return any array value as a NumPy array of two or more dimensions, without copying."""
    if isinstance(value, Value):
        return value._data
    if isinstance(value, (int, float)) and type(value) is not bool:
        return np.array(value * 1.0, ndmin=2)
    if isinstance(value, str):
        return chars(value)
    if isinstance(value, Opaque):
        raise MatlabError(f"Expected an array, but got a {value._class}.")
    if isinstance(value, Placeholder):
        return nd(value._value())
    if value is None or callable(value):
        raise MatlabError("Expected a value, but a function gave none.")
    data = np.asarray(value)
    if data.dtype == np.int64:
        data = data.astype(DOUBLE)
    return data.reshape(1, -1) if data.ndim < 2 else trimmed(data)


def trimmed(data: Data) -> Data:
    """Drop the trailing dimensions of length one, past the second."""
    while data.ndim > 2 and data.shape[-1] == 1:
        data = data[..., 0]
    return data


def padded(data: Data, ndim: int) -> Data:
    """Add trailing dimensions of length one, up to `ndim`."""
    return data.reshape(data.shape + (1,) * (ndim - data.ndim)) if ndim > data.ndim else data


def flat(data: Data) -> Data:
    """Return the elements in MATLAB's order, down the columns."""
    return data.ravel(order="F")


def is_vector(data: Data) -> bool:
    return data.ndim == 2 and 1 in data.shape


def num(value: Any) -> Data:
    """Return a value ready for arithmetic: logicals and characters become doubles."""
    data = nd(value)
    kind = data.dtype.kind
    if kind in "fciu":
        return data
    if kind == "b":
        return data.astype(DOUBLE)
    if kind == "U":
        return data.view(np.uint32).astype(DOUBLE)
    hint = " Use cell2mat, or { } to take out the contents." if kind == "O" else ""
    raise MatlabError(f"Expected numbers, but got a {class_of(data)} array.{hint}")


def floats(value: Any) -> Data:
    """As `num`, and integer classes become doubles too."""
    data = num(value)
    return data.astype(DOUBLE) if data.dtype.kind in "iu" else data


def truth(value: Any) -> Data:
    """Return where a value is not zero."""
    data = nd(value)
    return data if data.dtype.kind == "b" else num(data) != 0


def number(value: Any) -> float:
    """Return the one real number that a value holds."""
    if isinstance(value, int | float):
        return float(value)
    data = num(value)
    if data.size != 1:
        raise MatlabError(f"Expected one number, but got a {shape_text(data.shape)} array.")
    return float(data.item().real)


def whole(value: Any) -> int:
    """Return the one whole number that a value holds."""
    found = number(value)
    if not found.is_integer():
        raise MatlabError(f"Expected a whole number, but got {found!r}.")
    return int(found)


def chars(string: str) -> Data:
    """Return a Python string as a row of characters."""
    if not string:
        return np.empty((0, 0), CHAR)
    return np.array([[string]]).view(CHAR)


def char_rows(lines: Sequence[str]) -> Data:
    """Return lines as a character matrix, padded with blanks."""
    width = max(map(len, lines), default=0)
    return chars("".join(line.ljust(width) for line in lines)).reshape(len(lines), width)


def _decoded(data: Data) -> str:
    return data.tobytes("F").decode("utf-32-le", "replace")


def rows_of(data: Data) -> list[str]:
    """Return the rows of a character matrix."""
    return [*map(_decoded, data)]


def is_text(value: Any) -> bool:
    """Whether a value is a character array or one string."""
    if isinstance(value, Value):
        kind = value._data.dtype.kind
        return kind == "U" or (kind == "T" and value._data.size == 1)
    return isinstance(value, str)


def is_line(value: Any) -> bool:
    """Whether a value is one row of characters, and not empty."""
    if isinstance(value, Value):
        data = value._data
        return data.dtype is CHAR and data.shape == (1, data.size) and data.size > 0
    return type(value) is str and value != ""


def text(value: Any) -> str:
    """Return the Python string that a character array or a string holds."""
    if isinstance(value, str):
        return value
    data = nd(value)
    if data.dtype.kind == "U" or not data.size:
        return _decoded(data)
    if data.dtype.kind in "TO" and data.size == 1:
        return text(data.item())
    raise MatlabError(f"Expected text, but got a {shape_text(data.shape)} {class_of(data)}.")


def texts(value: Any) -> list[str]:
    """Return the rows of a character matrix, or the elements of a cell or string array."""
    data = nd(value)
    if data.dtype.kind == "U":
        return rows_of(data) or [""]
    return [text(element) for element in flat(data)]


def kind_of(value: Any) -> str:
    """Return NumPy's letter for a value's dtype, or ``"?"`` if it is no array."""
    return "?" if isinstance(value, Opaque) else nd(value).dtype.kind


def class_of(value: Any) -> str:
    """Return MATLAB's name for a value's class."""
    if isinstance(value, Opaque):
        return value._class
    dtype = nd(value).dtype
    return _CLASS_OF_KIND.get(dtype.kind) or _CLASS_OF_FLOAT.get(dtype.char) or dtype.name


def shape_of(value: Any) -> tuple[int, ...]:
    return value._size() if isinstance(value, Opaque) else nd(value).shape


def checked(shape: Sequence[int]) -> tuple[int, ...]:
    """Return `shape`, unless an array of it would be absurdly large."""
    if math.prod(shape) > MAX_ELEMENTS:
        raise TooBigError(
            f"A {shape_text(tuple(shape))} array is too large: the limit is {MAX_ELEMENTS:,} "
            "elements."
        )
    return tuple(shape)


def sizes(arguments: Sequence[Any]) -> tuple[int, ...]:
    """Read the sizes of ``zeros(n)``, ``zeros(m, n)`` or ``zeros([m n])``."""
    if len(arguments) == 2:
        m, n = arguments
        if isinstance(m, int | float) and isinstance(n, int | float) and m % 1 == 0 == n % 1:
            return checked((max(int(m), 0), max(int(n), 0)))
    if words := [text(size) for size in arguments if is_text(size)]:
        raise MatlabError(f"Sizes must be whole numbers, but got {words[0]!r}.")
    given = [n for size in arguments for n in (flat(num(size)).tolist() or [0])]
    if not all(float(n).is_integer() for n in given):
        raise MatlabError(f"Sizes must be whole numbers, but got {given}.")
    shape = [max(int(n), 0) for n in given] or [1]
    return checked(shape * 2 if len(shape) == 1 else shape)


def cast(data: Data, dtype: np.dtype[Any]) -> Data:
    """Convert as MATLAB does: integers round and saturate, and characters are their codes."""
    if dtype == np.int64:
        return cast(data, INT64)
    if data.dtype == dtype:
        return data
    if dtype.kind == "T":
        if data.dtype.kind in "fiu":
            write: Any = number_text if data.dtype.kind == "f" else str
            return np.array([write(x) for x in data.flat], STRING).reshape(data.shape)
        if data.dtype.kind == "b":
            return np.where(data, "true", "false").astype(STRING)
        shape = (-1, 1) if data.dtype.kind == "U" else data.shape
        return np.array(texts(data), STRING).reshape(shape, order="F")
    data = num(data)
    if dtype.kind == "U":
        return data.astype(np.uint32).view(CHAR)
    if dtype.kind in "iu" and data.dtype != dtype:
        return _saturated(data, dtype)
    return data.astype(dtype, copy=False)


def _saturated(data: Data, dtype: np.dtype[Any]) -> Data:
    limits = np.iinfo(dtype.name)
    if data.dtype.kind in "iu":
        own = np.iinfo(data.dtype.name)
        return np.clip(data, max(limits.min, own.min), min(limits.max, own.max)).astype(dtype)
    data = np.nan_to_num(rounded(data.real.astype(DOUBLE)))
    is_high = data >= limits.max  # the largest 64-bit integers are not doubles
    result = np.where(is_high, 0, np.maximum(data, limits.min)).astype(dtype)
    result[is_high] = limits.max
    return result


def number_text(x: float) -> str:
    """Write one real number as ``num2str`` does."""
    if not math.isfinite(x):
        return "NaN" if math.isnan(x) else "Inf" if x > 0 else "-Inf"
    if x % 1 == 0 and abs(x) < 1e15:
        return str(int(x))
    return f"{x:.{min(max(math.floor(math.log10(abs(x))) + 5, 5), 16)}g}"


def rounded(data: Data) -> Data:
    """Round halves away from zero."""
    return np.trunc(data + np.copysign(0.49999999999999994, data))


def common_dtype(dtypes: Sequence[np.dtype[Any]]) -> np.dtype[Any]:
    """Return the class that results from joining arrays of numbers or text."""
    for kinds in ("T", "U", "iu", "c"):
        for dtype in dtypes:
            if dtype.kind in kinds:
                return dtype
    if np.dtype(np.float32) in dtypes:
        return np.dtype(np.float32)
    return dtypes[0] if all(dtype.kind == "b" for dtype in dtypes) else DOUBLE


def record(names: Sequence[str]) -> np.dtype[Any]:
    """Return the dtype of a struct with these fields."""
    return np.dtype([(name, object) for name in names])


def objects(values: Sequence[Any], shape: Sequence[int] | None = None) -> Data:
    """Return values as the data of a cell: a row, or filling `shape` down the columns."""
    data = np.fromiter(values, CELL, len(values))
    return data.reshape((1, -1) if shape is None else shape, order="F")
