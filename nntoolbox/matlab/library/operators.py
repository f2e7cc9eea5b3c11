"""MATLAB's operators under their names. Translated code calls those that Python has no sign for."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy import multiply

from nntoolbox.matlab.registry import Gives, builtin
from nntoolbox.matlab.values import arithmetic
from nntoolbox.matlab.values.array import REAL, Matrix, Scalar, array, held
from nntoolbox.matlab.values.bases import MatlabError, Opaque, Value, overloaded
from nntoolbox.matlab.values.dtypes import Data, nd
from nntoolbox.matlab.values.handles import Function
from nntoolbox.matlab.values.joining import joined
from nntoolbox.matlab.values.ranges import range_of

_DOUBLES = REAL | {Matrix}


def result_of(data: Data, *operands: Any) -> Any:
    """Return one real number as Python's if no operand was an Array, and otherwise an Array."""
    is_plain = data.size == 1 and data.dtype.kind != "c"
    return (
        data.item() if is_plain and not any(isinstance(x, Value) for x in operands) else held(data)
    )


def divisor(value: Any) -> Any:
    """Return a value to divide by. Zero then gives Inf or NaN, where Python would raise."""
    return array(value) if isinstance(value, int | float) and not value else value


def either(left: Any, right: Callable[[], Any]) -> Any:
    """``left | right`` in a condition, where MATLAB skips `right` if `left` settles it."""
    return bool(left) or (right() if left is False else array(left) | right())


# Quick ways for doubles, on which training loops spend their time


def _quick_times(general: Function) -> Function:
    def call(a: Any, b: Any, *more: Any, nargout: int = 1) -> Any:
        if type(a) is Matrix is type(b) and a._data.shape == b._data.shape:
            result = Matrix()
            result._data = multiply(a._data, b._data)
        elif type(a) in REAL and type(b) in _DOUBLES:
            result = 1.0 * a * b
        elif type(a) is Matrix and type(b) in _DOUBLES:
            result = a._times(b)
        else:
            result = general(a, b, nargout=nargout)
        return call(result, *more) if more else result

    return call


def _quick_rdivide(general: Function) -> Function:
    def call(a: Any, b: Any, *more: Any, nargout: int = 1) -> Any:
        if type(a) in _DOUBLES and type(b) in _DOUBLES and not more:
            if type(a) is Matrix:
                return a._over(b)
            if type(b) is Matrix:
                return b._under(a)
            if b:
                return a / b
        return general(a, b, *more, nargout=nargout)

    return call


def _quick_power(of_elements: bool) -> Callable[[Function], Function]:
    def shortcut(general: Function) -> Function:
        def call(a: Any, b: Any, *more: Any, nargout: int = 1) -> Any:
            if type(b) in REAL and not more:
                if type(a) in REAL:
                    try:
                        return math.pow(a, b)
                    except (ValueError, OverflowError):
                        pass  # complex or infinite
                elif of_elements and type(a) is Matrix and b % 1 == 0:
                    result = Matrix()
                    result._data = np.square(a._data) if b == 2 else a._data ** (b * 1.0)
                    return result
            return general(a, b, *more, nargout=nargout)

        return call

    return shortcut


def _quick_transpose(general: Function) -> Function:
    def call(x: Any, *more: Any, nargout: int = 1) -> Any:
        if type(x) is Matrix and not more:
            result = Matrix()
            result._data = x._data.T
            return result
        return x if type(x) is Scalar and not more else general(x, *more, nargout=nargout)

    return call


def _quick_not(general: Function) -> Function:
    def call(x: Any, *more: Any, nargout: int = 1) -> Any:
        is_quick = isinstance(x, int | float) and x == x and not more
        return not x if is_quick else general(x, *more, nargout=nargout)

    return call


def _quick_join(axis: int) -> Callable[[Function], Function]:
    def shortcut(general: Function) -> Function:
        def call(*values: Any, nargout: int = 1) -> Any:
            if nargout < 2 and _DOUBLES.issuperset(map(type, values)):
                return joined(values, axis)
            return general(*values, nargout=nargout)

        return call

    return shortcut


def _quick_colon(general: Function) -> Function:
    def call(*bounds: Any, nargout: int = 1) -> Any:
        if len(bounds) == 2 and nargout < 2 and REAL.issuperset(map(type, bounds)):
            return range_of(bounds[0], 1, bounds[1])
        return general(*bounds, nargout=nargout)

    return call


# Arithmetic


@builtin()
def plus(a: Any, b: Any) -> Data:
    """a + b"""
    return arithmetic.elementwise(np.add, a, b)


@builtin()
def minus(a: Any, b: Any) -> Data:
    """a - b"""
    return arithmetic.elementwise(np.subtract, a, b)


@builtin()
def uminus(a: Any) -> Any:
    """-a"""
    return -array(a)


@builtin()
def uplus(a: Any) -> Any:
    """+a"""
    return +array(a)


@builtin(Gives.SAME, shortcut=_quick_times)
def times(a: Any, b: Any) -> Any:
    """a .* b, the product of each pair of elements."""
    return result_of(arithmetic.elementwise(np.multiply, a, b), a, b)


@builtin(Gives.SAME, shortcut=_quick_rdivide)
def rdivide(a: Any, b: Any) -> Any:
    """a ./ b, the quotient of each pair of elements."""
    return result_of(arithmetic.elementwise(np.divide, a, b), a, b)


@builtin()
def ldivide(a: Any, b: Any) -> Data:
    """a .\\ b, which is b ./ a."""
    return arithmetic.elementwise(np.divide, b, a)


@builtin(Gives.SAME, shortcut=_quick_power(of_elements=True))
def power(a: Any, b: Any) -> Any:
    """a .^ b, the power of each element."""
    return result_of(arithmetic.elementwise(arithmetic.raised, a, b), a, b)


@builtin()
def mtimes(a: Any, b: Any) -> Data:
    """a * b, the matrix product."""
    return arithmetic.product(a, b)


@builtin()
def mrdivide(a: Any, b: Any) -> Data:
    """a / b, the x that solves x * b = a."""
    return arithmetic.quotient(a, b)


@builtin(also="linsolve")
def mldivide(a: Any, b: Any) -> Data:
    """a \\ b, the x that solves a * x = b, by least squares if a is not square."""
    return arithmetic.solved(a, b)


@builtin(Gives.SAME, shortcut=_quick_power(of_elements=False))
def mpower(a: Any, b: Any) -> Any:
    """a ^ b, the matrix power."""
    return result_of(arithmetic.matrix_power(a, b), a, b)


# Comparisons and logic


@builtin()
def eq(a: Any, b: Any) -> Data:
    """a == b"""
    return arithmetic.compared(np.equal, a, b)


@builtin()
def ne(a: Any, b: Any) -> Data:
    """a ~= b"""
    return arithmetic.compared(np.not_equal, a, b)


@builtin()
def lt(a: Any, b: Any) -> Data:
    """a < b"""
    return arithmetic.compared(np.less, a, b)


@builtin()
def le(a: Any, b: Any) -> Data:
    """a <= b"""
    return arithmetic.compared(np.less_equal, a, b)


@builtin()
def gt(a: Any, b: Any) -> Data:
    """a > b"""
    return arithmetic.compared(np.greater, a, b)


@builtin()
def ge(a: Any, b: Any) -> Data:
    """a >= b"""
    return arithmetic.compared(np.greater_equal, a, b)


@builtin()
def and_(a: Any, b: Any) -> Data:
    """a & b"""
    return arithmetic.combined(np.logical_and, a, b)


@builtin()
def or_(a: Any, b: Any) -> Data:
    """a | b"""
    return arithmetic.combined(np.logical_or, a, b)


@builtin()
def xor(a: Any, b: Any) -> Data:
    """Where just one of a and b is true."""
    return arithmetic.combined(np.logical_xor, a, b)


@builtin(Gives.SAME, shortcut=_quick_not)
def not_(a: Any) -> Any:
    """~a"""
    return result_of(~arithmetic.logical(a), a)


# Ranges, transposes and brackets


@builtin(Gives.ARRAY, shortcut=_quick_colon)
def colon(first: Any, second: Any, last: Any = None) -> Any:
    """first:last, or first:step:last."""
    return range_of(first, 1, second) if last is None else range_of(first, second, last)


@builtin(shortcut=_quick_transpose)
def transpose(x: Any) -> Any:
    """x.', with rows and columns exchanged."""
    if nd(x).ndim > 2:
        raise MatlabError("An array of more than two dimensions has no transpose.")
    return held(nd(x).T)


@builtin(shortcut=_quick_transpose)
def ctranspose(x: Any) -> Any:
    """x', the transpose, with the sign of any imaginary part changed."""
    if isinstance(x, Opaque):
        return overloaded("transpose", x)
    data = nd(transpose(x))
    return held(data.conj() if data.dtype.kind == "c" else data)


@builtin(Gives.ARRAY, shortcut=_quick_join(axis=1))
def horzcat(*values: Any) -> Any:
    """[a, b, ...]"""
    return joined(values, 1)


@builtin(Gives.ARRAY, shortcut=_quick_join(axis=0))
def vertcat(*values: Any) -> Any:
    """[a; b; ...]"""
    return joined(values, 0)
