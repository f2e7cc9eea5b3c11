"""The operators and functions that work on each element, as a table of formulas for one."""

import math
import operator
from collections.abc import Callable
from functools import reduce
from typing import NamedTuple

import nntoolbox.matlab.kinds as kinds
from nntoolbox.matlab.kinds import SCALAR
from nntoolbox.matlab.native.terms import (
    COMPLEX,
    NOT_FINITE,
    NOT_WHOLE,
    Index,
    Term,
    Writer,
    constant,
)
from nntoolbox.native import REAL, Number, Value, type_of

_LIBRARY_CALL = 5  # the steps that a call such as exp is worth, for each element


class Formula(NamedTuple):
    """`apply` takes the writer and a number from each operand."""

    apply: Callable[..., Number]
    operands: int = 1
    class_name: str = "double"
    steps: int = 1
    has_guard: bool = False


def apply_formula(code: Writer, formula: Formula, *operands: Term) -> Term:
    """Return the term for a formula on whole arrays, with MATLAB's implicit expansion."""
    shape = reduce(lambda a, b: kinds.expanded(a, b, code.agree), (x.shape for x in operands))
    if formula.steps > 1:
        code.limit(math.prod(shape) * formula.steps)
    ones = shape.count(1) - len(shape)
    operands = tuple(
        x if x.shape.count(1) - len(x.shape) == ones else code.cheap(x) for x in operands
    )

    def at(index: Index) -> Number:
        return formula.apply(code, *(x.expanded_at(index) for x in operands))

    if formula.has_guard or shape == SCALAR:
        return code.computed(shape, at, formula.class_name)
    return Term(shape, at, formula.class_name)


def _are_constants(*numbers: Number) -> bool:
    return not any(isinstance(x, Value) for x in numbers)


def _sum(operation: Callable[[Number, Number], Number]) -> Formula:
    """Sums of integers stay integers."""

    def apply(code: Writer, a: Number, b: Number) -> Number:
        return constant(operation(float(a), b)) if _are_constants(a, b) else operation(a, b)

    return Formula(apply, 2)


def _times(code: Writer, a: Number, b: Number) -> Number:
    return constant(float(a) * b) if _are_constants(a, b) else code.real(a) * b


def _divide(code: Writer, a: Number, b: Number) -> Number:
    return constant(a / b) if _are_constants(a, b) and b else code.real(a) / b


def _negative(code: Writer, x: Number) -> Number:
    return constant(-float(x)) if _are_constants(x) else -code.real(x)


def _whole_power(code: Writer, base: Number, exponent: Number) -> Number:
    return _times(code, base, base) if exponent == 2 else code.math("pow", base, exponent)


def _power(code: Writer, base: Number, exponent: Number) -> Number:
    if type_of(exponent) == REAL:
        is_whole = code.math("floor", exponent).equals(exponent)
        code.guard(~(code.real(base) < 0) | is_whole, COMPLEX)
    return _whole_power(code, base, exponent)


def power_formula(exponent: Term) -> Formula:
    """The formula for ``.^``, which needs no guard if the exponent is known to be whole."""
    if exponent.shape != SCALAR or type_of(number := exponent.at((0, 0))) == REAL:
        return Formula(_power, 2, steps=_LIBRARY_CALL, has_guard=True)
    return Formula(_whole_power, 2, steps=1 if number == 2 else _LIBRARY_CALL)


def _comparison(compare: Callable[[Number, Number], Number]) -> Formula:
    return Formula(lambda code, a, b: compare(a, b), 2, "logical")


def _connective(connect: Callable[[Writer, Number, Number], Number]) -> Formula:
    def apply(code: Writer, a: Number, b: Number) -> Number:
        return connect(code, code.truth(a), code.truth(b))

    return Formula(apply, 2, "logical", has_guard=True)


def _library(name: str, operands: int = 1, steps: int = _LIBRARY_CALL) -> Formula:
    return Formula(lambda code, *x: code.math(name, *x), operands, steps=steps)


def _real_between(name: str, low: float, high: float | None = None) -> Formula:
    """A function whose value is complex outside an interval."""

    def apply(code: Writer, number: Number) -> Number:
        x = code.real(number)
        code.guard(~(x < low if high is None else (x < low) | (x > high)), COMPLEX)
        return code.math(name, x)

    return Formula(apply, steps=1 if name == "sqrt" else _LIBRARY_CALL, has_guard=True)


def _rounding(name: str) -> Formula:
    def apply(code: Writer, x: Number) -> Number:
        if type_of(x) != REAL:
            return x + 0
        if name == "round":  # halves go away from zero
            return code.math("trunc", code.math("copysign", 0.49999999999999994, x) + x)
        return code.math(name, x)

    return Formula(apply)


def _remainder(takes_divisors_sign: bool) -> Formula:
    """Only for a whole divisor, since MATLAB treats the others with a tolerance."""

    def apply(code: Writer, a: Number, b: Number) -> Number:
        code.guard(code.is_nonzero(code.whole(b)), NOT_WHOLE)
        left = code.math("fmod", a, b)
        code.guard(left.equals(left), NOT_FINITE)
        if not takes_divisors_sign:
            return left
        moved = code.select(left * b < 0, left + b, left)
        return code.math("copysign", moved, b)

    return Formula(apply, 2, steps=_LIBRARY_CALL, has_guard=True)


def is_nan(code: Writer, x: Number) -> Number:
    return code.negated(code.equal(x, x))


def _extreme(beats: Callable[[Number, Number], Number]) -> Formula:
    """The larger or the smaller of two numbers, ignoring NaN."""
    return Formula(lambda code, a, b: code.select(beats(b, a) | is_nan(code, a), b, a), 2)


def _of_real(formula: Callable[..., Number], steps: int = 1, class_name: str = "double") -> Formula:
    return Formula(lambda code, x: formula(code, code.real(x)), 1, class_name, steps)


def _sign(code: Writer, x: Value) -> Number:
    return code.select(x > 0, 1.0, code.select(x < 0, -1.0, x + 0.0))


def _clipped(code: Writer, x: Value, low: float, high: float) -> Number:
    return code.select(x < low, low, code.select(x > high, high, x))


def _step(code: Writer, x: Value, low: float) -> Number:
    return code.select(x >= 0, 1.0, code.select(x < 0, low, x))


OPERATORS = {
    "+": _sum(operator.add),
    "-": _sum(operator.sub),
    ".*": Formula(_times, 2),
    "./": Formula(_divide, 2),
    ".\\": Formula(lambda code, a, b: _divide(code, b, a), 2),
    "<": _comparison(operator.lt),
    "<=": _comparison(operator.le),
    ">": _comparison(operator.gt),
    ">=": _comparison(operator.ge),
    "==": Formula(Writer.equal, 2, "logical"),
    "~=": Formula(lambda code, a, b: code.negated(code.equal(a, b)), 2, "logical"),
    "&": _connective(lambda code, a, b: a & b),
    "|": _connective(lambda code, a, b: a | b),
}

SIGNS = {
    "-": Formula(_negative),
    "+": Formula(lambda code, x: x),
    "~": Formula(lambda code, x: code.negated(code.truth(x)), 1, "logical", has_guard=True),
}

FORMULAS = {
    **{
        name: _library(name)
        for name in ("sin", "cos", "tan", "atan", "sinh", "cosh", "tanh", "exp", "expm1", "erf")
    },
    "abs": _library("fabs", steps=1),
    "atan2": _library("atan2", 2),
    "hypot": _library("hypot", 2),
    **{name: _real_between(name, 0.0) for name in ("sqrt", "log", "log2", "log10")},
    **{name: _real_between(name, -1.0, 1.0) for name in ("asin", "acos", "atanh")},
    "log1p": _real_between("log1p", -1.0),
    **{name: _rounding(name) for name in ("floor", "ceil", "round")},
    "fix": _rounding("trunc"),
    "mod": _remainder(takes_divisors_sign=True),
    "rem": _remainder(takes_divisors_sign=False),
    "max": _extreme(operator.gt),
    "min": _extreme(operator.lt),
    "sign": _of_real(_sign),
    "double": SIGNS["+"],
    "logical": Formula(Writer.truth, 1, "logical", has_guard=True),
    "not": SIGNS["~"],
    "and": OPERATORS["&"],
    "or": OPERATORS["|"],
    "xor": _connective(lambda code, a, b: code.negated(code.equal(a, b))),
    "isnan": Formula(is_nan, 1, "logical"),
    "isinf": _of_real(lambda code, x: code.math("fabs", x).equals(math.inf), 1, "logical"),
    "isfinite": _of_real(lambda code, x: code.math("fabs", x) < math.inf, 1, "logical"),
    # The toolbox's transfer functions
    "logsig": _of_real(lambda code, x: 1 / (code.math("exp", -x) + 1), _LIBRARY_CALL),
    "tansig": _of_real(lambda code, x: 2 / (code.math("exp", x * -2) + 1) - 1, _LIBRARY_CALL),
    "radbas": _of_real(lambda code, x: code.math("exp", -(x * x)), _LIBRARY_CALL),
    "purelin": SIGNS["+"],
    "poslin": _of_real(lambda code, x: _clipped(code, x, 0.0, math.inf)),
    "satlin": _of_real(lambda code, x: _clipped(code, x, 0.0, 1.0)),
    "satlins": _of_real(lambda code, x: _clipped(code, x, -1.0, 1.0)),
    "hardlim": _of_real(lambda code, x: _step(code, x, 0.0)),
    "hardlims": _of_real(lambda code, x: _step(code, x, -1.0)),
}
