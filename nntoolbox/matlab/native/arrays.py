"""MATLAB's operators, brackets and ranges, on terms."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import nntoolbox.matlab.kinds as kinds
from nntoolbox.matlab.kinds import EMPTY, SCALAR, Shape
from nntoolbox.matlab.native.formulas import OPERATORS, apply_formula, power_formula
from nntoolbox.matlab.native.terms import (
    NOT_FINITE,
    NOT_WHOLE,
    Index,
    Refusal,
    Term,
    Writer,
    offset_of,
    scalar,
    stored,
    strides_of,
)
from nntoolbox.native import REAL, Number, Value, type_of

NOTHING = Term(EMPTY, lambda _: 0.0, is_cheap=True)
_LONGEST_RANGE = 2.0**52


def operated(code: Writer, operator: str, a: Term, b: Term) -> Term:
    """Return ``a operator b``."""
    match operator:
        case "*" if SCALAR in (a.shape, b.shape):
            operator = ".*"
        case "*" if kinds.is_known((a.shape[1], b.shape[0])) and a.shape[1] != b.shape[0]:
            # One must be a scalar at run time, as the result of find often is.
            a, b = (_scalar_operand(code, x, "") if _may_be_scalar(x) else x for x in (a, b))
            return (
                operated(code, "*", a, b) if SCALAR in (a.shape, b.shape) else _product(code, a, b)
            )
        case "*":
            return _product(code, a, b)
        case "/":
            operator, b = "./", _scalar_operand(code, b, "a matrix division")
        case "\\":
            operator, a = ".\\", _scalar_operand(code, a, "a matrix division")
        case "^":
            operator, a, b = ".^", *(_scalar_operand(code, x, "a matrix power") for x in (a, b))
    return apply_formula(code, power_formula(b) if operator == ".^" else OPERATORS[operator], a, b)


def _may_be_scalar(term: Term) -> bool:
    return all(n == 1 or isinstance(n, Value) for n in term.shape)


def _scalar_operand(code: Writer, term: Term, otherwise: str) -> Term:
    if not _may_be_scalar(term):
        raise Refusal(f"it has {otherwise}")
    return scalar(code.number(term), term.class_name)


def summed(code: Writer, count: Number, element: Callable[[Number], Number]) -> Number:
    """Return the sum of `count` numbers, from the first to the last."""
    if count == 1:
        return code.real(element(0))
    total = code.variable(0.0)
    with code.loop(count) as k:
        total.value += element(k)
    return total.value


def _product(code: Writer, a: Term, b: Term) -> Term:
    rows, columns = kinds.product(a.shape, b.shape, code.agree)
    inner = kinds.same_length(a.shape[1], b.shape[0])
    code.limit(rows * columns * inner)
    left, right = a if columns == 1 else code.cheap(a), b if rows == 1 else code.cheap(b)

    def at(index: Index) -> Number:
        i, j = index
        return summed(code, inner, lambda k: code.real(left.at((i, k))) * right.at((k, j)))

    return code.lazy((rows, columns), at, "double")


def transposed(term: Term) -> Term:
    return term._replace(
        shape=kinds.transposed(term.shape),
        at=lambda index: term.at(index[::-1]),
        dense=term.dense if 1 in term.shape else None,
    )


def reshaped(code: Writer, term: Term, shape: Shape) -> Term:
    """Return the same elements in another shape, which has as many."""
    shape = kinds.trimmed(shape)
    if term.dense is None and not kinds.is_vector(term.shape):
        term = code.copied(term)
    if term.dense is not None:
        return stored(term.dense, shape, term.class_name)
    strides = strides_of(shape)
    return code.lazy(
        shape, lambda i: term.linear_at(offset_of(i, strides)), term.class_name, term.is_cheap
    )


def bracketed(code: Writer, rows: Sequence[Sequence[Term]]) -> Term:
    """Return ``[a, b; c, d]``."""
    return joined(code, [joined(code, row, 1) for row in rows], 0)


def joined(code: Writer, parts: Sequence[Term], axis: int) -> Term:
    """Return terms side by side along an axis."""
    if len(parts) < 2:
        return parts[0] if parts else NOTHING
    classes = {part.class_name for part in parts}
    class_name = "double" if "double" in classes else min(classes)
    shape = kinds.concatenated([part.shape for part in parts], axis, code.agree)
    if len(shape) > 2:
        raise Refusal("it joins arrays of more than two dimensions")
    place, strides = code.temporary(math.prod(shape)), strides_of(shape)
    start = 0
    for part in parts:
        if part.shape != EMPTY:
            with code.each(part.shape) as index:
                (place + start * strides[axis])[offset_of(index, strides)] = part.at(index)
            start = start + part.shape[axis]
    return stored(place, shape, class_name)


class Progression(NamedTuple):
    """A range of whole numbers."""

    first: Number
    step: Number
    length: Number

    def at(self, k: Number) -> Number:
        return self.first + k * self.step

    def term(self, code: Writer) -> Term:
        return code.lazy((1, self.length), lambda i: self.at(i[1]), "double", is_cheap=True)


def progression(code: Writer, first: Number, step: Number, last: Number) -> Progression:
    """Return ``first:step:last``, for a whole start and a whole step."""
    first, step = code.small_whole(first), code.small_whole(step)
    code.guard(code.is_nonzero(step), NOT_WHOLE)
    direction = code.select(step > 0, 1, -1)
    if not isinstance(last, Value):
        code.guard(abs(last) < _LONGEST_RANGE, NOT_FINITE)
    elif type_of(last) == REAL:
        code.guard(code.math("fabs", last) < _LONGEST_RANGE, NOT_FINITE)
    reach = last * direction
    if type_of(reach) == REAL:
        is_variable = isinstance(reach, Value)
        reach = code.integer(code.math("floor", reach)) if is_variable else math.floor(reach)
    stride = step * direction
    return Progression(first, step, code.larger(reach - first * direction + stride, 0) // stride)
