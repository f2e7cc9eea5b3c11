"""The operators that Python has no sign for, under MATLAB's names for them."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy import multiply

from nntoolbox.matlab.runtime.registry import Gives, define, register
from nntoolbox.matlab.values import arithmetic
from nntoolbox.matlab.values.array import REAL, Array, Matrix, array, held, wrap
from nntoolbox.matlab.values.dtypes import Data, Opaque, Value, cast, is_text, nd, truth
from nntoolbox.matlab.values.joining import horzcat, vertcat
from nntoolbox.matlab.values.subscripts import progression


def result_of(data: Data, *operands: Any) -> Any:
    """Return one real number as Python's if no operand was an Array, and otherwise an Array."""
    is_plain = data.size == 1 and data.dtype.kind != "c"
    return (
        data.item() if is_plain and not any(isinstance(x, Value) for x in operands) else held(data)
    )


def times(a: Any, *factors: Any, nargout: int = 1) -> Any:
    """MATLAB's ``a .* b``, for two or more factors."""
    if type(a) is Matrix:
        data = a._data
        shape = data.shape
        for factor in factors:
            if type(factor) is not Matrix or factor._data.shape != shape:
                break
            data = multiply(data, factor._data)
        else:
            result = Matrix()
            result._data = data
            return result
    for factor in factors:
        a = a._times(factor) if isinstance(a, Array) else a * factor
    return a


def rdivide(a: Any, b: Any, nargout: int = 1) -> Any:
    """MATLAB's ``a ./ b``."""
    if isinstance(a, Array):
        return a._over(b)
    if isinstance(b, Array):
        return b._under(a)
    if type(a) in REAL and type(b) in REAL and b:
        return a / b
    return result_of(arithmetic.elementwise(np.divide, a, b), a, b)


def power(a: Any, b: Any, nargout: int = 1) -> Any:
    """MATLAB's ``a .^ b``."""
    if type(b) in REAL:
        if type(a) is Matrix and b % 1 == 0:
            result = Matrix()
            result._data = a._data**b
            return result
        if type(a) in REAL:
            try:
                return math.pow(a, b)
            except (ValueError, OverflowError):
                pass  # complex or infinite
    return result_of(arithmetic.elementwise(arithmetic.raised, a, b), a, b)


def mpower(a: Any, b: Any, nargout: int = 1) -> Any:
    """MATLAB's ``a ^ b``; Python's ``**`` would raise where MATLAB gives Inf."""
    if type(a) in REAL and type(b) in REAL:
        return power(a, b)
    return result_of(arithmetic.matrix_power(a, b), a, b)


def divisor(value: Any) -> Any:
    """Return a value to divide by. Zero then gives Inf or NaN, where Python would raise."""
    return value if isinstance(value, Value) or value else array(value)


def not_(value: Any, nargout: int = 1) -> Any:
    """MATLAB's ``~value``."""
    return not value if isinstance(value, int | float) else result_of(~truth(value), value)


def either(left: Any, right: Callable[[], Any]) -> Any:
    """``left | right`` in a condition, where MATLAB skips `right` if `left` settles it."""
    return bool(left) or array(left) | right()


def colon(first: Any, *rest: Any) -> Any:
    """MATLAB's ``first:last`` and ``first:step:last``."""
    values = progression(first, rest[0] if len(rest) == 2 else 1, rest[-1])[np.newaxis]
    return held(cast(values, nd(first).dtype) if is_text(first) and is_text(rest[-1]) else values)


def ctranspose(value: Any, nargout: int = 1) -> Any:
    """MATLAB's ``value'``."""
    if type(value) is Matrix or isinstance(value, Opaque):
        return value.T  # type: ignore[union-attr]
    data = nd(value)
    return held(data.T) if data.dtype.kind == "V" else wrap(held(data).T)


def transpose(value: Any) -> Any:
    """MATLAB's ``value.'``."""
    return nd(value).T if not isinstance(value, Opaque) else ctranspose(value)


def _define_pair(names: str, apply: Callable[..., Any], *operation: Any) -> None:
    define(names, lambda a, b: apply(*operation, a, b), Gives.VALUE, __name__)


for _call in (times, rdivide, power, mpower, not_):
    register(_call.__name__.rstrip("_"), _call, Gives.SAME, __name__)
for _join in (horzcat, vertcat):
    register(_join.__name__, _join, Gives.ARRAY, __name__)
define("colon", colon, Gives.ARRAY)
define("transpose", transpose)
register("ctranspose", ctranspose, Gives.VALUE, __name__)
define("uminus", lambda a: -array(a))
define("ldivide", lambda a, b: rdivide(b, a))
_define_pair("plus", arithmetic.elementwise, np.add)
_define_pair("minus", arithmetic.elementwise, np.subtract)
_define_pair("mtimes", arithmetic.product)
_define_pair("mrdivide", arithmetic.quotient)
_define_pair("mldivide linsolve", arithmetic.solved)
for _name in ("and", "or", "xor"):
    _define_pair(_name, arithmetic.combined, getattr(np, "logical_" + _name))
for _name, _ufunc in {
    "eq": np.equal, "ne": np.not_equal, "lt": np.less, "le": np.less_equal,
    "gt": np.greater, "ge": np.greater_equal,
}.items():  # fmt: skip
    _define_pair(_name, arithmetic.compared, _ufunc)
