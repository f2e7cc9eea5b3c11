"""Classes: asking for them, converting between them, and comparing values of any."""

from typing import Any

import numpy as np

from nntoolbox.errors import UnsupportedError
from nntoolbox.matlab.library.number_parsing import str2double
from nntoolbox.matlab.registry import Gives, builtin
from nntoolbox.matlab.values import arithmetic
from nntoolbox.matlab.values.array import REAL, contents, fields_of, held
from nntoolbox.matlab.values.bases import Opaque, method_for
from nntoolbox.matlab.values.dtypes import (
    INT64,
    Data,
    cast,
    class_of,
    flat,
    is_text,
    kind_of,
    nd,
    num,
    shape_of,
    text,
)
from nntoolbox.matlab.values.handles import handle

_KINDS = {"numeric": "fciu", "float": "fc", "integer": "iu"}


def _converted(x: Any, dtype: type) -> Any:
    if type(x) is int and dtype in (np.int64, np.uint64):  # a literal, with all its digits
        limits: Any = np.iinfo(dtype)
        stored = INT64 if dtype is np.int64 else dtype
        return held(np.array(min(max(x, limits.min), limits.max), stored, ndmin=2))
    if as_double := method_for("double", [x]):
        x = as_double(x)
    data = nd(str2double(x)) if kind_of(x) == "T" else nd(x)
    if data.dtype.kind != "c":
        return held(cast(data, np.dtype(dtype)))
    if dtype is not np.float64:
        raise UnsupportedError("Complex numbers are supported only as doubles.")
    return data


@builtin()
def double(x: Any) -> Any:
    """Convert to double precision. Characters give their codes, and strings are read."""
    return x if type(x) in REAL else _converted(x, np.float64)


@builtin()
def single(x: Any) -> Any:
    """Convert to single precision."""
    return _converted(x, np.float32)


@builtin()
def int8(x: Any) -> Any:
    """Convert to the nearest whole numbers from -128 to 127."""
    return _converted(x, np.int8)


@builtin()
def int16(x: Any) -> Any:
    """Convert to the nearest whole numbers from -32768 to 32767."""
    return _converted(x, np.int16)


@builtin()
def int32(x: Any) -> Any:
    """Convert to the nearest whole numbers from -2^31 to 2^31 - 1."""
    return _converted(x, np.int32)


@builtin()
def int64(x: Any) -> Any:
    """Convert to the nearest whole numbers from -2^63 to 2^63 - 1."""
    return _converted(x, np.int64)


@builtin()
def uint8(x: Any) -> Any:
    """Convert to the nearest whole numbers from 0 to 255."""
    return _converted(x, np.uint8)


@builtin()
def uint16(x: Any) -> Any:
    """Convert to the nearest whole numbers from 0 to 65535."""
    return _converted(x, np.uint16)


@builtin()
def uint32(x: Any) -> Any:
    """Convert to the nearest whole numbers from 0 to 2^32 - 1."""
    return _converted(x, np.uint32)


@builtin()
def uint64(x: Any) -> Any:
    """Convert to the nearest whole numbers from 0 to 2^64 - 1."""
    return _converted(x, np.uint64)


@builtin(also="boolean")
def logical(x: Any) -> Data:
    """Convert to logical values: true where a number is not zero."""
    return arithmetic.logical(x)


@builtin()
def class_(x: Any) -> str:
    """Return the name of a value's class."""
    return class_of(x)


@builtin(Gives.BOOL)
def isa(x: Any, name: str) -> bool:
    """Tell whether a value is of a class, or is 'numeric', 'float' or 'integer'."""
    return class_of(x) == name or kind_of(x) in _KINDS.get(name, "")


@builtin(Gives.BOOL)
def isnumeric(x: Any) -> bool:
    """Tell whether a value is an array of numbers, of any class."""
    return isa(x, "numeric")


@builtin(Gives.BOOL)
def isfloat(x: Any) -> bool:
    """Tell whether a value is double or single."""
    return isa(x, "float")


@builtin(Gives.BOOL)
def isinteger(x: Any) -> bool:
    """Tell whether a value is of an integer class, such as uint8."""
    return isa(x, "integer")


@builtin(Gives.BOOL)
def islogical(x: Any) -> bool:
    """Tell whether a value is a logical array."""
    return kind_of(x) == "b"


@builtin(Gives.BOOL, also="isstr")
def ischar(x: Any) -> bool:
    """Tell whether a value is a character array."""
    return kind_of(x) == "U"


@builtin(Gives.BOOL)
def isstring(x: Any) -> bool:
    """Tell whether a value is a string array."""
    return kind_of(x) == "T"


@builtin(Gives.BOOL)
def iscell(x: Any) -> bool:
    """Tell whether a value is a cell array."""
    return kind_of(x) == "O"


@builtin(Gives.BOOL)
def iscellstr(x: Any) -> bool:
    """Tell whether a value is a cell that holds only character arrays."""
    return iscell(x) and all(map(ischar, contents(x)))


@builtin(Gives.BOOL)
def isstruct(x: Any) -> bool:
    """Tell whether a value is a struct."""
    return kind_of(x) == "V"


@builtin(Gives.BOOL)
def isreal(x: Any) -> bool:
    """Tell whether a value is an array with no imaginary part."""
    return kind_of(x) in "fiubU"


@builtin(Gives.BOOL)
def istable(x: Any) -> bool:
    """Tell whether a value is a table."""
    return class_of(x) == "table"


@builtin(Gives.BOOL)
def iscategorical(x: Any) -> bool:
    """Tell whether a value is a categorical array."""
    return class_of(x) == "categorical"


@builtin(Gives.BOOL)
def isobject(x: Any) -> bool:
    """Tell whether a value is an object, such as a network or a table."""
    return isinstance(x, Opaque) and not isinstance(x, handle)


@builtin(Gives.BOOL)
def issparse(x: Any) -> bool:
    """Tell whether a value is stored as a sparse matrix, which here none is."""
    return False


def equal(a: Any, b: Any, nan_too: bool = False) -> bool:
    """Whether two values have the same size and contents, whatever their class of number."""
    if type(a) in REAL and type(b) in REAL:
        return a == b or (nan_too and a != a and b != b)
    if isinstance(a, Opaque) or isinstance(b, Opaque):
        if "categorical" in (class_of(a), class_of(b)):
            is_one = (1, 1) in (shape_of(a), shape_of(b)) and (is_text(a) or is_text(b))
            return (is_one or shape_of(a) == shape_of(b)) and bool(a == b)
        if class_of(a) == class_of(b) and hasattr(type(a), "_content"):
            return equal(a._content(), b._content(), nan_too)
        return class_of(a) == class_of(b) and (
            a is b or getattr(type(a), "_equals", lambda *_: False)(a, b)
        )
    if is_text(a) and is_text(b) and "T" in (kind_of(a), kind_of(b)):
        return text(a) == text(b)
    left, right = nd(a), nd(b)
    kinds = {left.dtype.kind, right.dtype.kind}
    if left.shape != right.shape or (len(kinds) > 1 and kinds & set("OVT")):
        return False
    if kinds == {"V"}:
        names = set(fields_of(left))
        return names == set(fields_of(right)) and all(
            equal(left[n], right[n], nan_too) for n in names
        )
    if kinds <= set("OT"):
        return all(equal(x, y, nan_too) for x, y in zip(flat(left), flat(right)))
    return np.array_equal(num(left), num(right), equal_nan=nan_too)


@builtin(Gives.BOOL)
def isequal(a: Any, b: Any, *others: Any) -> bool:
    """Tell whether values have the same size and contents. NaN is not equal to NaN."""
    return all(equal(a, other) for other in (b, *others))


@builtin(Gives.BOOL)
def isequaln(a: Any, b: Any, *others: Any) -> bool:
    """Tell whether values have the same size and contents, with NaN equal to NaN."""
    return all(equal(a, other, nan_too=True) for other in (b, *others))
