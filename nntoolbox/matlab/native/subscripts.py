"""Subscripts in compiled code: which elements they name, and reading those."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import nntoolbox.matlab.kinds as kinds
from nntoolbox.matlab.kinds import SCALAR, Shape
from nntoolbox.matlab.native.arrays import Progression, reshaped
from nntoolbox.matlab.native.terms import (
    OUTSIDE,
    SIZES,
    Index,
    Refusal,
    Term,
    Writer,
    offset_of,
    strides_of,
)
from nntoolbox.native import INTEGER, Number, Value

Subscript = Term | Progression | None  # None is the colon


class Positions(NamedTuple):
    """The positions, from 0, that one subscript names."""

    shape: Shape
    at: Callable[[Number], Number]
    reach: Number  # the length that they need
    is_colon: bool = False

    @property
    def length(self) -> Number:
        return math.prod(self.shape)


def every_position(length: Number) -> Positions:
    return Positions((length, 1), lambda k: k, length, is_colon=True)


def positions_of(code: Writer, subscript: Subscript, extent: Number, limit: Number) -> Positions:
    """Return a subscript's positions along a length `extent`. All must be below `limit`."""
    if subscript is None:
        return every_position(extent)
    if isinstance(subscript, Progression):
        return _range_positions(code, subscript, limit)
    if subscript.class_name == "logical" and subscript.shape != SCALAR:
        subscript = found(code, subscript)
    elif subscript.class_name != "double":
        raise Refusal("one logical value is a subscript")

    def checked(number: Number) -> Number:
        position = code.whole(number) - 1
        code.guard(code.is_below(position, limit), OUTSIDE)
        return position

    if subscript.shape == SCALAR:
        position = checked(subscript.at((0, 0)))
        return Positions(SCALAR, lambda _: position, position + 1)
    table, reach = code.temporary(subscript.size, INTEGER), code.variable(0)
    strides = strides_of(subscript.shape)
    with code.each(subscript.shape) as index:
        table[offset_of(index, strides)] = position = checked(subscript.at(index))
        reach.value = code.larger(reach.value, position + 1)
    return Positions(subscript.shape, table.__getitem__, reach.value)


def _range_positions(code: Writer, values: Progression, limit: Number) -> Positions:
    first, last, is_empty = values.first, values.at(values.length - 1), values.length <= 0
    code.guard(is_empty | code.is_below(first - 1, limit) & code.is_below(last - 1, limit), OUTSIDE)
    reach = code.select(is_empty, 0, code.select(values.step > 0, last, first))
    return Positions((1, values.length), values._replace(first=first - 1).at, reach)


def found(code: Writer, term: Term) -> Term:
    """Return ``find(term)``."""
    if term.shape == SCALAR or len(term.shape) > 2:
        raise Refusal("it looks for what is true in a scalar or in an N-D array")
    if not kinds.is_vector(term.shape):
        code.guard(term.shape[0] > 1, SIZES)
    table, count = code.temporary(term.size, INTEGER), code.variable(0)
    strides = strides_of(term.shape)
    with code.each(term.shape) as index, code.when(code.is_nonzero(term.at(index))):
        table[count.value] = offset_of(index, strides) + 1
        count.value += 1
    length = count.value
    if isinstance(size := term.size, Value):
        code.guard((length > 0) | size.differs(1), SIZES)  # find(0) is 0×0
    shape = (1, length) if term.shape[0] == 1 else (length, 1)
    return Term(shape, lambda index: table[index[0] + index[1]], is_cheap=True)


def extents(shape: Shape, count: int) -> Shape:
    """Return the lengths that `count` subscripts run along, which are their values of ``end``."""
    return (*kinds.padded(shape, count)[: count - 1], math.prod(shape[count - 1 :]))


def read(code: Writer, source: Term, subscripts: Sequence[Subscript]) -> Term:
    """Return ``source(subscripts)``."""
    if not subscripts:
        return source
    lengths = extents(source.shape, len(subscripts))
    chosen = [positions_of(code, s, n, n) for s, n in zip(subscripts, lengths)]
    if len(chosen) == 1:
        return _read_linear(code, source, chosen[0])
    if len(chosen) < len(source.shape):
        source = reshaped(code, source, lengths)

    def at(index: Index) -> Number:
        full = index + (0,) * len(chosen)
        return source.at(tuple(p.at(i) for p, i in zip(chosen, full))[: len(source.shape)])

    return code.lazy(tuple(p.length for p in chosen), at, source.class_name, source.is_cheap)


def _read_linear(code: Writer, source: Term, positions: Positions) -> Term:
    if positions.is_colon:
        return reshaped(code, source, positions.shape)
    shape = kinds.picked(source.shape, positions.shape)
    if positions.shape != SCALAR and kinds.form_of(source.shape) != kinds.form_of(positions.shape):
        # The result's form depends on which of the two are vectors.
        code.no_hidden_ones(source.shape)
    if not kinds.is_vector(positions.shape):
        code.no_hidden_ones(positions.shape)
    strides = strides_of(shape)

    def at(index: Index) -> Number:
        return source.linear_at(positions.at(offset_of(index, strides)))

    return code.lazy(shape, at, source.class_name, source.is_cheap)
