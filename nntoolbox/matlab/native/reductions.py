"""Sums, extremes, norms and their like in compiled code. See `functions` for the convention."""

import math
import operator
from collections.abc import Callable
from functools import partial
from typing import Any

import nntoolbox.matlab.kinds as kinds
from nntoolbox.matlab.kinds import EMPTY, SCALAR
from nntoolbox.matlab.native.arrays import operated, summed
from nntoolbox.matlab.native.formulas import FORMULAS, apply_formula, is_nan
from nntoolbox.matlab.native.terms import (
    NOT_FINITE,
    SIZES,
    Index,
    Refusal,
    Term,
    Writer,
    scalar,
    stored,
)
from nntoolbox.native import Number

Line = Callable[[Number], Number]  # the elements along one axis
Fold = Callable[[Writer, Number, Line], Number]  # makes one number of so many elements


def _axis(code: Writer, x: Term, dimension: Term | None) -> int:
    """Return the axis to work along."""
    code.limit(x.size)
    if dimension is not None:
        return code.dimension(dimension) - 1
    axis = kinds.first_axis(x.shape)
    if x.shape.count(1) < len(x.shape) - 1:
        code.guard(x.shape[axis] > 1, SIZES)
    return axis


def _along(x: Term, axis: int, index: Index) -> Line:
    full = index + (0,) * (axis + len(x.shape))
    return lambda k: x.at((*full[:axis], k, *full[axis + 1 :])[: len(x.shape)])


def _reduction(fold: Fold, class_name: str = "double") -> Callable[..., Term]:
    def function(code: Writer, x: Term, dimension: Term | None = None) -> Term:
        axis = _axis(code, x, dimension)
        length = kinds.padded(x.shape, axis + 1)[axis]
        shape = kinds.reduced(x.shape, axis)
        return code.lazy(shape, lambda i: fold(code, length, _along(x, axis, i)), class_name)

    return function


def _folding(start: Number, combine: Callable[[Writer, Number, Number], Number]) -> Fold:
    def fold(code: Writer, length: Number, line: Line) -> Number:
        result = code.variable(start)
        with code.loop(length) as k:
            result.value = combine(code, result.value, line(k))
        return result.value

    return fold


_sum = _reduction(summed)
_mean = _reduction(lambda code, length, line: summed(code, length, line) / length)
_all = _folding(True, lambda code, so_far, x: so_far & code.is_nonzero(x))
_any = _folding(False, lambda code, so_far, x: so_far | (x < 0) | (x > 0))


def is_true(code: Writer, x: Term) -> Number:
    """Return an array as the test of an ``if``: it has elements, and none is zero."""
    if x.shape == SCALAR:
        return code.truth(x.at((0, 0)))
    truths = apply_formula(code, FORMULAS["logical"], x)
    return (x.size > 0) & _all(code, truths.size, truths.linear_at)


def _extreme(
    beats: Callable[[Number, Number], Number],
    code: Writer,
    x: Term,
    other: Term | None = None,
    dimension: Term | None = None,
) -> tuple[Term, Term] | None:
    """Return the best of each line, ignoring NaN, and where it first is."""
    if other is not None and (other.shape != EMPTY or dimension is None):
        return None
    code.guard(x.size > 0, SIZES)
    axis = _axis(code, x, dimension)
    shape = kinds.reduced(x.shape, axis)
    count = math.prod(shape)
    bests, places, done = code.temporary(count), code.temporary(count), code.variable(0)
    with code.each(shape) as index:
        line, best, place = _along(x, axis, index), code.variable(math.nan), code.variable(0)
        with code.loop(kinds.padded(x.shape, axis + 1)[axis]) as k:
            candidate, so_far = code.real(line(k)), best.value
            wins = beats(candidate, so_far) | is_nan(code, so_far) & candidate.equals(candidate)
            best.value = code.select(wins, candidate, so_far)
            place.value = code.select(wins, k, place.value)
        bests[done.value], places[done.value] = best.value, place.value + 1
        done.value += 1
    return stored(bests, shape, x.class_name), stored(places, shape)


def _total(code: Writer, x: Term) -> Number:
    code.limit(x.size)
    total = code.variable(0.0)
    with code.each(x.shape) as index:
        total.value += x.at(index)
    return total.value


def _squares(code: Writer, x: Term) -> Term:
    return operated(code, ".^", x, scalar(2))


def _magnitudes(code: Writer, x: Term) -> Term:
    return apply_formula(code, FORMULAS["abs"], x)


def _error_measure(of: Callable[[Writer, Term], Term], is_mean: bool) -> Callable[..., Term]:
    """One of the toolbox's totals. They leave out NaN, which is for the ordinary way."""

    def function(code: Writer, x: Term) -> Term | None:
        if len(x.shape) > 2:
            return None
        code.guard(x.size > 0, SIZES)
        total = _total(code, of(code, x))
        code.guard(total < math.inf, NOT_FINITE)
        return scalar(total / x.size if is_mean else total)

    return function  # type: ignore[return-value]


def _norm(code: Writer, x: Term, order: Term | None = None) -> Term | None:
    power = 2 if order is None else code.dimension(order)
    if not kinds.is_vector(x.shape) or power > 2:
        return None
    total = _total(code, _magnitudes(code, x) if power == 1 else _squares(code, x))
    code.guard(total < math.inf, NOT_FINITE)
    return scalar(total if power == 1 else code.math("sqrt", total))


def _variance(code: Writer, length: Number, line: Line) -> Number:
    mean = summed(code, length, line) / length

    def square(k: Number) -> Number:
        deviation = line(k) - mean
        return deviation * deviation

    return summed(code, length, square) / code.select(length > 1, length - 1, length)


def _var(code: Writer, x: Term) -> Term:
    return _reduction(_variance)(code, code.cheap(x))


def _isequal(code: Writer, a: Term, b: Term) -> Term:
    rank = max(len(a.shape), len(b.shape))
    for m, n in zip(kinds.padded(a.shape, rank), kinds.padded(b.shape, rank)):
        code.agree(m, n)
    return scalar(_total(code, operated(code, "~=", a, b)).equals(0))


def _dot(code: Writer, a: Term, b: Term) -> Term | None:
    if not (kinds.is_vector(a.shape) and kinds.is_vector(b.shape)):
        return None
    code.limit(count := code.agree(a.size, b.size))
    return scalar(summed(code, count, lambda k: code.real(a.linear_at(k)) * b.linear_at(k)))


def _cumsum(code: Writer, x: Term) -> Term | None:
    if not kinds.is_vector(x.shape):
        return None
    total = code.variable(0.0)

    def at(index: Index) -> Number:
        total.value += x.at(index)
        return total.value

    return code.computed(x.shape, at, "double")


def _dist(code: Writer, weights: Term, inputs: Term) -> Term:
    """The toolbox's distances between the rows of one matrix and the columns of another."""
    if SCALAR in (weights.shape, inputs.shape):
        raise Refusal("dist is not compiled for a scalar")
    shape, inner = kinds.product(weights.shape, inputs.shape, code.agree), inputs.shape[0]
    code.guard(weights.size * inputs.size > 0, SIZES)
    code.limit(math.prod(shape) * inner)
    w, p = code.cheap(weights), code.cheap(inputs)

    def square(i: Number, j: Number, k: Number) -> Number:
        difference = code.real(w.at((i, k))) - p.at((k, j))
        return difference * difference

    return code.lazy(
        shape, lambda i: code.math("sqrt", summed(code, inner, partial(square, *i))), "double"
    )


REDUCTIONS: dict[str, Callable[..., Any]] = {
    "sum": _sum,
    "mean": _mean,
    "prod": _reduction(_folding(1.0, lambda code, so_far, x: so_far * x)),
    "all": _reduction(_all, "logical"),
    "any": _reduction(_any, "logical"),
    "max": partial(_extreme, operator.gt),
    "min": partial(_extreme, operator.lt),
    "var": _var,
    "std": lambda code, x: apply_formula(code, FORMULAS["sqrt"], _var(code, x)),
    "isequal": _isequal,
    "cumsum": _cumsum,
    "norm": _norm,
    "dot": _dot,
    "dist": _dist,
    **dict.fromkeys(["sumsqr", "sse"], _error_measure(_squares, is_mean=False)),
    **dict.fromkeys(["meansqr", "mse"], _error_measure(_squares, is_mean=True)),
    **dict.fromkeys(["sumabs", "sae"], _error_measure(_magnitudes, is_mean=False)),
    **dict.fromkeys(["meanabs", "mae"], _error_measure(_magnitudes, is_mean=True)),
}
