"""Functions of each element."""

import importlib
import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy import add, exp, negative, reciprocal

from nntoolbox.matlab.library.operators import rdivide, result_of
from nntoolbox.matlab.runtime.registry import FUNCTIONS, Gives, builtin, define, register
from nntoolbox.matlab.values.arithmetic import elementwise, narrowed
from nntoolbox.matlab.values.array import REAL, Matrix
from nntoolbox.matlab.values.dtypes import (
    DOUBLE,
    Data,
    cast,
    floats,
    is_text,
    num,
    number,
    rounded,
    text,
)

Plain = Callable[..., Any]
_ONE = np.ones(())


def _unary(names: str, general: Plain, plain: Plain | None = None, keeps_real: bool = True) -> None:
    """Enter a function of arrays, with a quicker one for plain numbers, which may raise."""

    def call(x: Any, *more: Any, nargout: int = 1) -> Any:
        if type(x) is Matrix and keeps_real and not more:
            result = Matrix()
            result._data = general(x._data)
            return result
        if plain and type(x) in REAL and not more:
            try:
                return plain(x)
            except (ValueError, OverflowError):
                pass
        data = num(x)
        values = narrowed(general(floats(data), *more))
        return result_of(
            cast(values, data.dtype)
            if data.dtype.kind in "iu" and values.dtype == DOUBLE
            else values,
            x,
        )

    call.__name__ = names.split()[0]
    register(names, call, Gives.SAME, __name__)


def _binary(names: str, general: Plain, plain: Plain | None = None) -> None:
    def call(a: Any, b: Any, nargout: int = 1) -> Any:
        if plain and type(a) in REAL and type(b) in REAL and b % 1 == 0 and b and a - a == 0:
            return plain(float(a), b)
        return result_of(elementwise(general, a, b), a, b)

    call.__name__ = names.split()[0]
    register(names, call, Gives.SAME, __name__)


def _on_parts(rounding: Plain) -> Plain:
    return lambda x: (
        rounding(x.real) + 1j * rounding(x.imag) if x.dtype.kind == "c" else rounding(x)
    )


def _round(x: Data, digits: Any = 0, style: Any = "decimals") -> Data:
    places: Any = number(digits)
    if text(style).lower().startswith("s"):
        places = places - np.floor(np.log10(np.where(x == 0, 1, abs(x)))) - 1
    return _on_parts(rounded)(x * 10.0**places) / 10.0**places


def _remainder(truncate: Plain, exact: Plain) -> Plain:
    """With a fractional divisor, a quotient within rounding error of a whole number is one."""

    def remainder(a: Data, b: Data) -> Data:
        ratio = a / b
        is_whole = abs(ratio - rounded(ratio)) <= np.finfo(float).eps * abs(ratio)
        result = np.where(b % 1 == 0, exact(a, b), np.where(is_whole, 0.0, a - truncate(ratio) * b))
        return np.where(b == 0, a, result) if truncate is np.floor else result

    return remainder


def _complex_below_zero(ufunc: Plain) -> Plain:
    return lambda x: ufunc(x + 0j if np.count_nonzero(x.real < 0) else x)


def _special(name: str) -> Plain:
    return lambda *x: getattr(importlib.import_module("scipy.special"), name)(*x)


for _name in ["sin", "cos", "tan", "sinh", "cosh", "tanh", "exp", "expm1", "atan", "asinh"]:
    _unary(_name, getattr(np, _name), getattr(math, _name))
for _name in ["sqrt", "log", "log2", "log10"]:
    _unary(_name, _complex_below_zero(getattr(np, _name)), getattr(math, _name), keeps_real=False)
for _name in ["asin", "acos", "atanh"]:
    _unary(_name, getattr(np.emath, "arc" + _name[1:]), getattr(math, _name), keeps_real=False)
for _name in ["erf", "erfc", "erfinv", "gamma", "gammaln"]:
    _unary(_name, _special(_name))
for _name, _ours in {"sind": "sindg", "cosd": "cosdg", "tand": "tandg"}.items():
    _unary(_name, _special(_ours))
for _name, _inverse in {
    "sec": np.cos,
    "csc": np.sin,
    "cot": np.tan,
    "sech": np.cosh,
    "coth": np.tanh,
}.items():
    _unary(_name, lambda x, f=_inverse: 1 / f(x))
for _name, _arc in {"asind": np.emath.arcsin, "acosd": np.emath.arccos, "atand": np.atan}.items():
    _unary(_name, lambda x, f=_arc: f(x) * (180 / np.pi), keeps_real=False)
for _name in ["real", "imag", "conj", "angle", "sinc", "deg2rad", "rad2deg"]:
    _unary(_name, getattr(np, _name))
for _name in ["isnan", "isinf", "isfinite"]:
    _unary(_name, getattr(np, _name), getattr(math, _name), keeps_real=False)
_unary("acosh", lambda x: np.acosh(x + 0j), math.acosh, keeps_real=False)
_unary("log1p", np.log1p, math.log1p)
_unary("abs", np.abs, abs)
_unary("sign", np.sign, lambda x: x if x != x else (x > 0) - (x < 0))
_unary("floor", _on_parts(np.floor), lambda x: float(math.floor(x)))
_unary("ceil", _on_parts(np.ceil), lambda x: float(math.ceil(x)))
_unary("fix", _on_parts(np.trunc), lambda x: float(math.trunc(x)))
_unary("round", _round, lambda x: float(math.trunc(x + math.copysign(0.49999999999999994, x))))
_unary("roundn", lambda x, n=-2: _round(x, -n))
_unary("pow2", np.exp2)
_unary("nextpow2", lambda x: np.ceil(np.log2(np.where(x == 0, 1, abs(x)))))
_unary("factorial", lambda x: rounded(_special("gamma")(x + 1)))
_binary("mod", _remainder(np.floor, np.mod), float.__mod__)
_binary("rem", _remainder(np.trunc, np.fmod), math.fmod)
_binary("atan2", np.atan2)
_binary("hypot", np.hypot)
_binary("besselj", _special("jv"))
_binary("nthroot", lambda x, n: np.where(n == 3, np.cbrt(x), np.sign(x) * abs(x) ** (1 / n)))
_binary("bitshift", lambda x, n: np.floor(x * 2.0**n))
for _name, _ufunc in {
    "bitand": np.bitwise_and, "bitor": np.bitwise_or, "bitxor": np.bitwise_xor,
    "gcd": np.gcd, "lcm": np.lcm, "bitget": lambda x, n: x >> (n - 1) & 1,
}.items():  # fmt: skip
    _binary(_name, lambda a, b, f=_ufunc: f(a.astype(int), b.astype(int)).astype(float))

_exp = FUNCTIONS["exp"].call


def logistic(x: Any) -> Any:
    """MATLAB's ``1 ./ (1 + exp(-x))``, in the same steps."""
    if type(x) is not Matrix:
        return rdivide(1, 1 + _exp(-x))
    result = Matrix()
    result._data = y = negative(x._data)
    reciprocal(add(exp(y, y), _ONE, y), y)
    return result


define("realmax", lambda: np.finfo(float).max)
define("realmin", lambda: np.finfo(float).smallest_normal)
define("flintmax", lambda: 2.0**53)
define("intmax", lambda kind="int32": np.array(np.iinfo(text(kind)).max, text(kind)))
define("intmin", lambda kind="int32": np.array(np.iinfo(text(kind)).min, text(kind)))
define("complex", lambda a, b=0: num(a) + 1j * num(b))


@builtin()
def eps(x: Any = 1) -> Any:
    return np.finfo(text(x)).eps if is_text(x) else np.spacing(abs(floats(x)))


@builtin()
def isprime(x: Any) -> Data:
    test = np.vectorize(
        lambda n: n > 1 and all(n % d for d in range(2, math.isqrt(int(n)) + 1)), [bool]
    )
    return test(num(x))
