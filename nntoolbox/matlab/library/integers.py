"""Whole numbers: their limits, bits, divisors and combinations."""

import itertools
import math
import operator
from collections.abc import Callable
from typing import Any, Literal

import numpy as np

from nntoolbox.matlab.registry import builtin
from nntoolbox.matlab.values.arithmetic import expanded
from nntoolbox.matlab.values.bases import MatlabError
from nntoolbox.matlab.values.dtypes import Data, cast, checked, common_dtype, flat, nd, num, whole

IntegerClass = Literal["int8", "int16", "int32", "int64", "uint8", "uint16", "uint32", "uint64"]

_LARGEST_FACTORIAL = 170  # that a double can hold


def _exact(function: str, x: Any, least: float = -math.inf) -> Data:
    """Return whole numbers as Python's, which are exact at any size."""
    data = num(x)
    if data.dtype.kind == "c" or not ((data % 1 == 0) & (data >= least)).all():
        kind = "whole numbers" if least < 0 else f"whole numbers from {least} up"
        raise MatlabError(f"{function} needs {kind}.")
    return np.asarray(np.frompyfunc(int, 1, 1)(data))


def saturated(exact: Data, dtype: np.dtype[Any]) -> Data:
    """Return Python's whole numbers in a class. Integer classes stop at their limits."""
    if dtype.kind not in "iu":
        return exact.astype(dtype)
    limits = np.iinfo(dtype.name)
    return cast(np.clip(exact, limits.min, limits.max).astype(dtype), dtype)


def _limit(end: str, name: str, like: Any) -> Data:
    if like is not None and nd(like).dtype.kind not in "iu":
        raise MatlabError("The value after 'like' must be of an integer class.")
    limits = np.iinfo(name if like is None else nd(like).dtype.name)
    return saturated(np.array([[getattr(limits, end)]], object), limits.dtype)


@builtin()
def intmax(name: IntegerClass = "int32", *, like: Any = None) -> Data:
    """The largest number of an integer class."""
    return _limit("max", name, like)


@builtin()
def intmin(name: IntegerClass = "int32", *, like: Any = None) -> Data:
    """The least number of an integer class."""
    return _limit("min", name, like)


def _class_of_both(function: str, a: Any, b: Any) -> np.dtype[Any]:
    dtypes = num(a).dtype, num(b).dtype
    if len({dtype.name for dtype in dtypes if dtype.kind in "iu"}) > 1:
        raise MatlabError(f"{function} cannot combine integers of two classes.")
    return common_dtype(dtypes)


def _bits_of(function: str, x: Any, dtype: np.dtype[Any], assumed: str | None) -> tuple[Data, Any]:
    """Return whole numbers, and the limits of the class that their bits belong to."""
    limits = np.iinfo(dtype.name if dtype.kind in "iu" else assumed or "uint64")
    exact = _exact(function, x)
    if (
        assumed not in (None, limits.dtype.name)
        or ((exact < limits.min) | (exact > limits.max)).any()
    ):
        raise MatlabError(f"{function} needs numbers of the class {assumed or limits.dtype.name}.")
    return exact, limits


def _bitwise(
    function: str, combine: Callable[..., Any], a: Any, b: Any, assumed: str | None
) -> Data:
    if nd(a).dtype == bool == nd(b).dtype:
        return expanded(combine, nd(a), nd(b))
    dtype = _class_of_both(function, a, b)
    left, right = (_bits_of(function, x, dtype, assumed)[0] for x in (a, b))
    return saturated(expanded(combine, left, right), dtype)


@builtin()
def bitand(a: Any, b: Any, assumed: IntegerClass | None = None) -> Data:
    """The bits that are set in both numbers."""
    return _bitwise("bitand", operator.and_, a, b, assumed)


@builtin()
def bitor(a: Any, b: Any, assumed: IntegerClass | None = None) -> Data:
    """The bits that are set in either number."""
    return _bitwise("bitor", operator.or_, a, b, assumed)


@builtin()
def bitxor(a: Any, b: Any, assumed: IntegerClass | None = None) -> Data:
    """The bits that are set in only one of two numbers."""
    return _bitwise("bitxor", operator.xor, a, b, assumed)


@builtin()
def bitshift(x: Any, places: Any, assumed: IntegerClass | None = None) -> Data:
    """Move bits to the left, or to the right for negative places. Bits that overflow are lost."""
    exact, limits = _bits_of("bitshift", x, num(x).dtype, assumed)
    steps = np.clip(_exact("bitshift", places), -limits.bits, limits.bits)
    moved = expanded(lambda n, k: n << np.maximum(k, 0) >> np.maximum(-k, 0), exact, steps)
    return saturated((moved - limits.min) % 2**limits.bits + limits.min, num(x).dtype)


@builtin()
def bitget(x: Any, position: Any, assumed: IntegerClass | None = None) -> Data:
    """The bit at a position, which counts from 1 for the lowest."""
    exact, limits = _bits_of("bitget", x, num(x).dtype, assumed)
    places = _exact("bitget", position, least=1)
    if (places > limits.bits).any():
        raise MatlabError(f"bitget needs positions from 1 to {limits.bits}.")
    return saturated(expanded(operator.rshift, exact, places - 1) & 1, num(x).dtype)


def _euclid(a: int, b: int) -> tuple[int, int, int]:
    """Return the greatest common divisor g, and u and v for which g = a u + b v."""
    old, new = (abs(a), 1, 0), (abs(b), 0, 1)
    while new[0]:
        times = old[0] // new[0]
        old, new = new, (old[0] % new[0], old[1] - times * new[1], old[2] - times * new[2])
    return old[0], old[1] * ((a > 0) - (a < 0)), old[2] * ((b > 0) - (b < 0))


@builtin()
def gcd(a: Any, b: Any) -> tuple[Data, ...]:
    """The greatest common divisor. [g, u, v] = gcd(a, b) gives g = a .* u + b .* v."""
    parts = expanded(np.frompyfunc(_euclid, 2, 3), _exact("gcd", a), _exact("gcd", b))
    return tuple(saturated(part, _class_of_both("gcd", a, b)) for part in parts)


@builtin()
def lcm(a: Any, b: Any) -> Data:
    """The least common multiple of positive whole numbers."""
    exact = expanded(np.frompyfunc(math.lcm, 2, 1), _exact("lcm", a, 1), _exact("lcm", b, 1))
    return saturated(exact, _class_of_both("lcm", a, b))


def _is_prime(n: int) -> bool:
    """The Miller-Rabin test, with bases that settle every number below 2^64."""
    bases = (2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37)
    if n < 2 or any(n % base == 0 for base in bases):
        return n in bases
    twos = ((n - 1) & (1 - n)).bit_length() - 1
    odd = (n - 1) >> twos
    return all(
        pow(base, odd, n) == 1 or any(pow(base, odd << k, n) == n - 1 for k in range(twos))
        for base in bases
    )


@builtin()
def isprime(x: Any) -> Data:
    """Which elements are prime numbers."""
    return np.vectorize(_is_prime, [bool])(_exact("isprime", x, least=0))


@builtin()
def factorial(n: Any) -> Data:
    """The product of the whole numbers from 1 to n."""
    of_one = np.frompyfunc(
        lambda k: math.factorial(k) if k <= _LARGEST_FACTORIAL else math.inf, 1, 1
    )
    return saturated(of_one(_exact("factorial", n, least=0)), num(n).dtype)


@builtin()
def nchoosek(items: Any, count: Any) -> Data:
    """How many ways there are to choose `count` of n things, or for a vector all the choices."""
    data, k = nd(items), whole(_exact("nchoosek", count, least=0).item())
    if data.size == 1 and data.dtype.kind in "fiu":
        n = _exact("nchoosek", items, least=k).item()
        is_huge = math.lgamma(n + 1) - math.lgamma(k + 1) - math.lgamma(n - k + 1) > 709.78
        ways = np.array([[math.inf if is_huge else math.comb(n, k)]], object)
        return saturated(ways, _class_of_both("nchoosek", items, count))
    shape = checked([math.comb(data.size, k), k])
    return flat(data)[np.array([*itertools.combinations(range(data.size), k)], int).reshape(shape)]


@builtin(refuses="unique")
def perms(items: Any) -> Data:
    """All orders of a vector's elements, one in each row, from the reversed order on."""
    values = flat(nd(items))[::-1]
    checked([math.factorial(min(values.size, 20)), values.size])
    return values[np.array([*itertools.permutations(range(values.size))], int)]
