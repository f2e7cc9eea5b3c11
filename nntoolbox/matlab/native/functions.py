"""The functions of whole arrays that can be compiled, each in the forms that loops use.

Each takes the writer and its arguments as terms, and gives one output or a tuple of them. Any
other form of call is refused, and so runs the ordinary way.
"""

import inspect
import math
import sys
from collections.abc import Callable, Sequence
from functools import cache, partial, reduce
from typing import Any

import nntoolbox.matlab.kinds as kinds
from nntoolbox.matlab.kinds import EMPTY, Shape
from nntoolbox.matlab.native import arrays, subscripts
from nntoolbox.matlab.native.arrays import operated, reshaped
from nntoolbox.matlab.native.formulas import FORMULAS, apply_formula
from nntoolbox.matlab.native.reductions import REDUCTIONS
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

_signature = cache(inspect.signature)


def call(code: Writer, name: str, arguments: Sequence[Any], nargout: int) -> tuple[Term, ...]:
    """Return the outputs of one of our functions."""
    formula, function = FORMULAS.get(name), FUNCTIONS.get(name)
    if all(isinstance(x, Term) for x in arguments):
        if formula and len(arguments) == formula.operands and nargout == 1:
            return (apply_formula(code, formula, *arguments),)
        if function and (outputs := _called(code, function, arguments, nargout)):
            return outputs
    raise Refusal(f"{name} is not compiled" + " in this form" * bool(formula or function))


def _called(code: Writer, function: Any, arguments: Sequence[Term], nargout: int) -> Any:
    counted = {"nargout": nargout} if "nargout" in _signature(function).parameters else {}
    try:
        _signature(function).bind(code, *arguments, **counted)
    except TypeError:
        return None
    result = function(code, *arguments, **counted)
    outputs = (result,) if isinstance(result, Term) else result
    return outputs[:nargout] if outputs and len(outputs) >= nargout else None


# Sizes


def shape_from(code: Writer, lengths: Sequence[Term]) -> Shape:
    """Read the sizes of ``zeros(n)``, ``zeros(m, n)`` or ``zeros([m n])``."""
    if not all(kinds.is_known(x.shape) and 0 < x.size < 5 for x in lengths):
        raise Refusal(SIZES)
    if len(lengths) > 1:
        numbers = [code.number(x) for x in lengths]
    else:
        numbers = [x.linear_at(k) for x in lengths for k in range(x.size)]
    shape = [code.larger(code.small_whole(n), 0) for n in numbers] or [1]
    for length in shape:
        code.limit(length)
    return kinds.trimmed(shape * 2 if len(shape) == 1 else shape)


def _size(code: Writer, x: Term, dimension: Term | None = None, *, nargout: int) -> Any:
    if dimension is not None:
        axis = code.dimension(dimension) - 1
        return scalar(kinds.padded(x.shape, axis + 1)[axis])
    if nargout > 1:
        return tuple(map(scalar, subscripts.extents(x.shape, nargout)))
    code.no_hidden_ones(x.shape[2:][-1:])
    return arrays.joined(code, [*map(scalar, x.shape)], 1)


def _length(code: Writer, x: Term) -> Term:
    return scalar(code.select(x.size > 0, reduce(code.larger, x.shape), 0))


MEASURES: dict[str, Callable[..., Any]] = {  # these look at the shape alone
    "size": _size,
    "length": _length,
    "numel": lambda code, x: scalar(x.size),
    "isempty": lambda code, x: scalar(code.equal(x.size, 0)),
    "isscalar": lambda code, x: scalar(code.equal(x.size, 1)),
}


# Making and rearranging arrays


def _filled(number: Number, code: Writer, *lengths: Term) -> Term:
    class_name = scalar(number).class_name
    return code.lazy(shape_from(code, lengths), lambda _: number, class_name, is_cheap=True)


def _eye(code: Writer, *lengths: Term) -> Term | None:
    shape = shape_from(code, lengths)
    return code.lazy(shape, lambda i: code.equal(*i), "double") if len(shape) == 2 else None


def _repmat(code: Writer, x: Term, first: Term, *more: Term) -> Term:
    times, source = shape_from(code, [first, *more]), code.cheap(x)
    rank = max(len(times), len(x.shape))
    pairs = [*zip(kinds.padded(x.shape, rank), kinds.padded(times, rank))]
    code.guard(x.size > 0, SIZES)

    def at(index: Index) -> Number:
        wrapped = (0 if n == 1 else i if k == 1 else i % n for i, (n, k) in zip(index, pairs))
        return source.at(tuple(wrapped)[: len(x.shape)])

    return code.lazy(tuple(n * k for n, k in pairs), at, x.class_name, is_cheap=True)


def _reshape(code: Writer, x: Term, *lengths: Term) -> Term | None:
    free = [k for k, n in enumerate(lengths) if n.shape == EMPTY]
    if len(free) > 1 or sum(n.size != 1 for n in lengths) + len(lengths) < 2:
        return None
    given = [scalar(1) if n.shape == EMPTY else n for n in lengths]
    shape = [*kinds.padded(shape_from(code, given), len(given))]
    code.guard(math.prod(shape) > 0, SIZES)
    for k in free:
        shape[k] = x.size // math.prod(shape)
    code.agree(math.prod(shape), x.size)
    return reshaped(code, x, tuple(shape))


def _squeeze(code: Writer, x: Term) -> Term:
    if len(x.shape) == 2:
        return x
    code.no_hidden_ones(x.shape)
    return reshaped(code, x, kinds.padded(tuple(n for n in x.shape if n != 1), 2))


def _flipped(axis: int, code: Writer, x: Term) -> Term:
    last = x.shape[axis] - 1

    def at(index: Index) -> Number:
        return x.at((*index[:axis], last - index[axis], *index[axis + 1 :]))

    return code.lazy(x.shape, at, x.class_name, x.is_cheap)


def _diag(code: Writer, x: Term) -> Term | None:
    if not kinds.is_vector(x.shape):
        return None
    source = code.cheap(x)

    def at(index: Index) -> Number:
        return code.select(code.equal(*index), source.linear_at(index[0]), 0.0)

    code.guard((count := x.size) > 0, SIZES)
    return code.lazy((count, count), at, x.class_name)


def _sort(code: Writer, x: Term) -> tuple[Term, Term] | None:
    """Sort a short vector, by counting for each element those that go before it."""
    if not kinds.is_vector(x.shape):
        return None
    count, values = x.size, code.cheap(x)
    code.limit(count * count)
    ordered, places = code.temporary(count), code.temporary(count)
    with code.loop(count) as i:
        value, rank = code.real(values.linear_at(i)), code.variable(0)
        code.guard(value.equals(value), NOT_FINITE)
        with code.loop(count) as j:
            other = values.linear_at(j)
            rank.value += (value > other) | value.equals(other) & (j < i)
        ordered[rank.value], places[rank.value] = value, i + 1
    return stored(ordered, x.shape, x.class_name), stored(places, x.shape)


def _find(code: Writer, x: Term, most: Term | None = None, *, nargout: int) -> Any:
    places = subscripts.found(code, x)
    if most is not None:
        count, limit = places.size, code.dimension(most)
        kept = code.select(count > limit, limit, count)
        places = places._replace(shape=tuple(n if n == 1 else kept for n in places.shape))
    if nargout == 1:
        return places
    rows = x.shape[0]
    code.guard(rows > 0, SIZES)
    return (
        Term(places.shape, lambda index: (places.at(index) - 1) % rows + 1),
        Term(places.shape, lambda index: (places.at(index) - 1) // rows + 1),
    )


def _operator(sign: str, code: Writer, a: Term, b: Term) -> Term:
    return operated(code, sign, a, b)


def _slope(formula: Callable[[Number], Number], code: Writer, n: Term, a: Term) -> Term | None:
    """The old derivative of a transfer function, from its outputs `a`."""
    if len(n.shape) > 2 or len(a.shape) > 2:
        return None
    shape = tuple(map(code.agree, n.shape, a.shape))
    return code.lazy(shape, lambda index: formula(code.real(a.at(index))), "double")


OPERATOR_NAMES = {"plus": "+", "minus": "-", "times": ".*", "rdivide": "./", "power": ".^"}

FUNCTIONS: dict[str, Callable[..., Any]] = {
    **MEASURES,
    "pi": lambda code: scalar(math.pi),
    "eps": lambda code: scalar(sys.float_info.epsilon),
    "realmax": lambda code: scalar(sys.float_info.max),
    "realmin": lambda code: scalar(sys.float_info.min),
    **dict.fromkeys(["Inf", "inf"], partial(_filled, math.inf)),
    **dict.fromkeys(["NaN", "nan"], partial(_filled, math.nan)),
    "zeros": partial(_filled, 0),
    "ones": partial(_filled, 1),
    "false": partial(_filled, False),
    "true": partial(_filled, True),
    "eye": _eye,
    "diag": _diag,
    "repmat": _repmat,
    "reshape": _reshape,
    "squeeze": _squeeze,
    "horzcat": lambda code, *parts: arrays.joined(code, parts, 1),
    "vertcat": lambda code, *parts: arrays.joined(code, parts, 0),
    "flipud": partial(_flipped, 0),
    "fliplr": partial(_flipped, 1),
    "transpose": lambda code, x: arrays.transposed(x),
    **{name: partial(_operator, sign) for name, sign in OPERATOR_NAMES.items()},
    "dlogsig": partial(_slope, lambda a: (1 - a) * a),
    "dtansig": partial(_slope, lambda a: 1 - a * a),
    "find": _find,
    "sort": _sort,
    **REDUCTIONS,
}
