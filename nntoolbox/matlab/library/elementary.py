"""Functions of each element: powers, logarithms, rounding, remainders and complex parts."""

import math
from collections.abc import Callable
from typing import Any, Literal

import numpy as np

from nntoolbox.matlab.library.operators import rdivide
from nntoolbox.matlab.library.shortcuts import of_each, of_remainder
from nntoolbox.matlab.registry import FUNCTIONS, Gives, builtin
from nntoolbox.matlab.values.arithmetic import elementwise, expanded, narrowed
from nntoolbox.matlab.values.array import Matrix
from nntoolbox.matlab.values.bases import MatlabError
from nntoolbox.matlab.values.dtypes import (
    Data,
    cast,
    common_dtype,
    floats,
    is_text,
    nd,
    num,
    rounded,
    text,
)
from nntoolbox.options import Numbers, Text, Word, choose

Plain = Callable[..., Any]
Precision = Literal["double", "single"]

_ONE = np.ones(())
_FLOATS = {"double": np.float64, "single": np.float32}
_TIES: dict[str, Plain] = {
    "fromzero": rounded,
    "tozero": lambda x: np.copysign(np.ceil(abs(x) - 0.5), x),
    "even": np.rint,
    "odd": lambda x: np.where(x % 1 == 0.5, 2 * np.floor(x / 2) + 1, np.rint(x)),
    "plusinf": lambda x: np.where(x % 1 == 0.5, x + 0.5, np.rint(x)),
    "minusinf": lambda x: np.where(x % 1 == 0.5, x - 0.5, np.rint(x)),
}


def each_element(function: Plain, x: Any) -> Data:
    """Compute in floating point. Integers keep their class."""
    data = num(x)
    values = narrowed(function(floats(data)))
    return (
        cast(values, data.dtype) if data.dtype.kind in "iu" and values.dtype.kind == "f" else values
    )


def complex_outside(function: Plain, low: float, high: float = math.inf) -> Plain:
    """Extend a function of real numbers between two limits to all numbers."""

    def extended(x: Data) -> Data:
        is_outside = np.count_nonzero(x.real < low) or (high < math.inf and (x.real > high).any())
        return narrowed(function(x + 0j)) if is_outside else function(x)

    return extended


_sqrt, _log, _log2, _log10 = (complex_outside(f, 0) for f in (np.sqrt, np.log, np.log2, np.log10))


@builtin(Gives.SAME, shortcut=of_each(math.exp, np.exp))
def exp(x: Any) -> Data:
    """The exponential of each element."""
    return each_element(np.exp, x)


_exp = FUNCTIONS["exp"].call


def logistic(x: Any) -> Any:
    """MATLAB's ``1 ./ (1 + exp(-x))``, in the same steps."""
    if type(x) is not Matrix:
        return rdivide(1, 1 + _exp(-x))
    result = Matrix()
    result._data = y = np.negative(x._data)
    np.reciprocal(np.add(np.exp(y, y), _ONE, y), y)
    return result


@builtin(Gives.SAME, shortcut=of_each(math.expm1, np.expm1))
def expm1(x: Any) -> Data:
    """exp(x) - 1, accurate for small x."""
    return each_element(np.expm1, x)


@builtin(Gives.SAME, shortcut=of_each(math.sqrt, other=_sqrt))
def sqrt(x: Any) -> Data:
    """The square root of each element, which is complex below zero."""
    return each_element(_sqrt, x)


@builtin(Gives.SAME, shortcut=of_each(math.log, other=_log))
def log(x: Any) -> Data:
    """The natural logarithm of each element, which is complex below zero."""
    return each_element(_log, x)


@builtin(Gives.SAME, shortcut=of_each(math.log2, other=_log2))
def log2(x: Any, *, nargout: int = 1) -> Any:
    """The logarithm to base 2. [f, e] = log2(x) gives a fraction and a power, x = f .* 2.^e."""
    if nargout < 2:
        return each_element(_log2, x)
    fraction, power = np.frexp(floats(x).real)
    return fraction, power.astype(fraction.dtype)


@builtin(Gives.SAME, shortcut=of_each(math.log10, other=_log10))
def log10(x: Any) -> Data:
    """The logarithm to base 10 of each element."""
    return each_element(_log10, x)


@builtin(Gives.SAME, shortcut=of_each(math.log1p))
def log1p(x: Any) -> Data:
    """log(1 + x), accurate for small x."""
    return each_element(complex_outside(np.log1p, -1), x)


@builtin()
def pow2(x: Any, power: Numbers = None) -> Data:
    """2.^x, or with two arguments x .* 2.^fix(power)."""
    if power is None:
        return each_element(np.exp2, x)
    return elementwise(lambda f, e: f * np.exp2(np.trunc(e)), x, power)


@builtin()
def nextpow2(x: Any) -> Data:
    """The least p for which 2^p is at least abs(x)."""

    def power(x: Data) -> Data:
        fraction, exponent = np.frexp(abs(x))
        return np.where(np.isfinite(x), exponent.astype(fraction.dtype) - (fraction == 0.5), abs(x))

    return each_element(power, x)


@builtin()
def nthroot(x: Any, n: Any) -> Data:
    """The real nth root of each element."""

    def root(x: Data, n: Data) -> Data:
        if "c" in (x.dtype.kind, n.dtype.kind) or ((x < 0) & (n % 2 != 1)).any():
            raise MatlabError("nthroot needs real numbers, and an odd n for a negative x.")
        estimate = np.sign(x + (x == 0)) * abs(x) ** (1 / n)
        return np.where(np.rint(estimate) ** n == x, np.rint(estimate), estimate)

    return elementwise(root, x, n)


@builtin()
def hypot(a: Any, b: Any) -> Data:
    """sqrt(abs(a).^2 + abs(b).^2), without overflow."""
    return elementwise(lambda a, b: np.hypot(abs(a), abs(b)), a, b)


@builtin(Gives.SAME, shortcut=of_each(math.fabs, np.abs))
def abs_(x: Any) -> Data:
    """The magnitude of each element."""
    data = num(x)
    if data.dtype.kind == "i":  # the least integer of a class has no opposite, and saturates
        return np.abs(np.maximum(data, -np.iinfo(data.dtype.name).max)).astype(data.dtype)
    return np.abs(data)


@builtin(Gives.SAME, shortcut=of_each(lambda x: x if x != x else (x > 0) * 1.0 - (x < 0), np.sign))
def sign(x: Any) -> Data:
    """1, 0 or -1, by the sign of each element."""
    return each_element(np.sign, x)


def _to_whole(rounding: Plain, x: Any) -> Data:
    data = num(x)
    if data.dtype.kind == "c":
        return narrowed(rounding(data.real) + 1j * rounding(data.imag))
    return data if data.dtype.kind in "iu" else rounding(data)


@builtin(Gives.SAME, shortcut=of_each(lambda x: float(math.floor(x)), np.floor))
def floor(x: Any) -> Data:
    """Round down."""
    return _to_whole(np.floor, x)


@builtin(Gives.SAME, shortcut=of_each(lambda x: float(math.ceil(x)), np.ceil))
def ceil(x: Any) -> Data:
    """Round up."""
    return _to_whole(np.ceil, x)


@builtin(Gives.SAME, shortcut=of_each(lambda x: float(math.trunc(x)), np.trunc))
def fix(x: Any) -> Data:
    """Round towards zero."""
    return _to_whole(np.trunc, x)


def _nearest(x: float) -> float:
    return float(math.trunc(x + math.copysign(0.49999999999999994, x)))


@builtin(Gives.SAME, shortcut=of_each(_nearest, rounded))
def round_(
    x: Any,
    digits: int = 0,
    *,
    counting: Word[Literal["decimals", "significant"]] = "decimals",
    TieBreaker: Literal["fromzero", "tozero", "even", "odd", "plusinf", "minusinf"] = "fromzero",
) -> Data:
    """Round to the nearest whole number, or to so many 'decimals' or 'significant' digits."""
    if counting == "significant" and digits < 1:
        raise MatlabError("round needs a count of significant digits that is 1 or more.")
    if not digits:
        return _to_whole(_TIES[TieBreaker], x)
    if nd(x).dtype.kind in "iu":
        raise MatlabError("round takes a count of digits only for a double or a single.")

    def to_digits(part: Data) -> Data:
        places: Any = digits
        if counting == "significant":
            places = digits - 1 - np.floor(np.log10(np.where(part == 0, 1, abs(part))))
        # A power of ten is exact and its reciprocal is not, so one of the two is 1.
        up, down = 10.0 ** np.maximum(places, 0), 10.0 ** np.maximum(-places, 0)
        scaled = part * up / down
        result = np.where(abs(scaled) < 2**52, _TIES[TieBreaker](scaled) * down / up, part)
        return result.astype(part.dtype)

    return _to_whole(to_digits, x)


@builtin()
def roundn(x: Any, power: int = -2) -> Data:
    """Round to the nearest multiple of 10^power."""
    return round_(x, -power)


def _remainder(truncate: Plain, exact: Plain, x: Any, divisor: Any) -> Data:
    def of_floats(a: Data, b: Data) -> Data:
        # With a fractional divisor, a quotient within rounding error of a whole number is one.
        ratio = a / b
        is_whole = abs(ratio - rounded(ratio)) <= np.finfo(ratio.dtype).eps * abs(ratio)
        result = np.where(b % 1 == 0, exact(a, b), np.where(is_whole, 0.0, a - truncate(ratio) * b))
        return np.where(b == 0, a, result) if truncate is np.floor else result

    a, b = num(x), num(divisor)
    if "c" in (a.dtype.kind, b.dtype.kind):
        raise MatlabError("A remainder needs real numbers.")
    result, dtype = elementwise(of_floats, a, b), common_dtype([a.dtype, b.dtype])
    if dtype.kind in "iu" and b.all() and all((cast(n, dtype) == n).all() for n in (a, b)):
        return expanded(exact, cast(a, dtype), cast(b, dtype)).astype(dtype)  # also beyond 2^53
    return result


@builtin(Gives.SAME, shortcut=of_remainder(float.__mod__, np.mod))
def mod(x: Any, divisor: Any) -> Data:
    """The remainder of a division, with the sign of the divisor."""
    return _remainder(np.floor, np.mod, x, divisor)


@builtin(Gives.SAME, shortcut=of_remainder(math.fmod, np.fmod))
def rem(x: Any, divisor: Any) -> Data:
    """The remainder of a division, with the sign of x."""
    return _remainder(np.trunc, np.fmod, x, divisor)


@builtin(Gives.SAME, shortcut=of_each(float, np.real))
def real(x: Any) -> Data:
    """The real part of each element."""
    return num(x).real


@builtin()
def imag(x: Any) -> Data:
    """The imaginary part of each element."""
    return num(x).imag.copy()


@builtin()
def conj(x: Any) -> Data:
    """The complex conjugate of each element."""
    return num(x).conj()


@builtin()
def angle(x: Any) -> Data:
    """The phase of each element, in radians."""
    return np.angle(floats(x))


@builtin()
def complex_(real: Any, imaginary: Numbers = 0) -> Data:
    """Complex numbers from their two parts."""
    a, b = expanded(np.broadcast_arrays, floats(real), floats(imaginary))
    result = a.astype(np.complex64 if np.float32 in (a.dtype, b.dtype) else complex)
    result.imag += b  # 1j * Inf would have a real part of NaN
    return result


@builtin(Gives.SAME, shortcut=of_each(math.isnan, other=np.isnan))
def isnan(x: Any) -> Data:
    """Which elements are NaN."""
    return np.isnan(num(x))


@builtin(Gives.SAME, shortcut=of_each(math.isinf, other=np.isinf))
def isinf(x: Any) -> Data:
    """Which elements are Inf or -Inf."""
    return np.isinf(num(x))


@builtin(Gives.SAME, shortcut=of_each(math.isfinite, other=np.isfinite))
def isfinite(x: Any) -> Data:
    """Which elements are neither infinite nor NaN."""
    return np.isfinite(num(x))


def _float_limits(precision: str, like: Any) -> Any:
    if like is not None and nd(like).dtype.kind not in "fc":
        raise MatlabError("The value after 'like' must be a double or a single.")
    return np.finfo(_FLOATS[precision] if like is None else nd(like).dtype)


@builtin()
def realmax(precision: Precision = "double", *, like: Any = None) -> Any:
    """The largest finite number."""
    return _float_limits(precision, like).max


@builtin()
def realmin(precision: Precision = "double", *, like: Any = None) -> Any:
    """The smallest positive number that has full precision."""
    return _float_limits(precision, like).smallest_normal


@builtin()
def flintmax(precision: Precision = "double", *, like: Any = None) -> Any:
    """The number up to which every whole number is exact."""
    return 2 / _float_limits(precision, like).eps


@builtin()
def eps(x: Text = "double", *, like: Any = None) -> Any:
    """The distance from abs(x), by default 1, to the next larger number of its class."""
    if is_text(x):
        return _float_limits(choose("eps", text(x), _FLOATS), like).eps
    if nd(x).dtype.kind not in "fc" or like is not None:
        raise MatlabError("eps takes a double, a single, or the name of one of those classes.")
    size = abs(nd(x))
    return np.spacing(np.where(size == np.finfo(size.dtype).max, np.nextafter(size, 0), size))
