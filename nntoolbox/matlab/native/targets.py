"""Assignment through subscripts in compiled code, with growth.

Each function checks all that could fail, and returns the `Commit` that changes the variable. So a
statement whose guard fails has changed nothing.
"""

import math
from collections.abc import Callable, Sequence

import nntoolbox.matlab.kinds as kinds
from nntoolbox.matlab.kinds import EMPTY, NOTHING, SCALAR, Kind, Shape
from nntoolbox.matlab.native.arrays import Progression
from nntoolbox.matlab.native.paths import Path
from nntoolbox.matlab.native.slots import UNDEFINED, Strided
from nntoolbox.matlab.native.subscripts import Positions, Subscript, every_position, positions_of
from nntoolbox.matlab.native.terms import (
    GROWS,
    NO_VALUE,
    OUTSIDE,
    SIZES,
    Index,
    Refusal,
    Term,
    offset_of,
    strides_of,
    unravelled,
)
from nntoolbox.matlab.native.variables import Known, Variables, real_kind
from nntoolbox.matlab.values.dtypes import MAX_ELEMENTS
from nntoolbox.native import Number

Commit = Callable[[], None]


class Target:
    """An array that is about to be assigned through subscripts."""

    def __init__(self, variables: Variables, path: Path, may_grow: bool) -> None:
        self._variables, self._path, self._code = variables, path, variables.code
        self._kind = kind = variables.as_target(path)
        self._may_be_empty = kind.or_empty or kind == NOTHING
        slot = variables.slot(path, kind, is_written=True, is_indexed=True)
        if not variables.known(path).is_certain:
            slot = variables.slot(path, kind, is_tested=True)
            self._code.guard(slot.state[0] >= UNDEFINED, NO_VALUE)
        known = (None,) * len(kind.shape) if kind.or_empty else kind.shape
        self.shape = slot.layout(known)[1]
        # A length that has only been 1 is taken to stay so, which keeps vectors vectors.
        seen = None if may_grow else real_kind(variables.plan.seen_at(path))
        self._seen = seen.shape if seen else None

    def assign(self, subscripts: Sequence[Subscript], value: Term) -> Commit:
        """``target(subscripts) = value``."""
        is_new = not self._variables.known(self._path).is_certain
        if self._kind.class_name not in ("double", value.class_name) or (
            value.class_name != "double" and (is_new or self._may_be_empty)
        ):
            raise Refusal("the assignment may change an array's class")
        if len(subscripts) == 1:
            return self._assign_linear(subscripts[0], value)
        if len(subscripts) < len(self.shape):
            raise Refusal("it has fewer subscripts than its array has dimensions")
        lengths = kinds.padded(self.shape, len(subscripts))
        chosen = [
            positions_of(self._code, subscript, length, MAX_ELEMENTS)
            for subscript, length in zip(subscripts, lengths)
        ]
        if self._may_be_empty:
            chosen = self._colons_fitted(chosen, value)
        return self._assign_block(chosen, value)

    def append(self, value: Term, axis: int) -> Commit:
        """``target = [target, value]``, or with axis 0 ``[target; value]``."""
        if len(self.shape) > 2 or len(value.shape) > 2 or value.shape == EMPTY:
            raise Refusal("it joins empty or N-D arrays")
        self._variables.present(self._path)
        if not self._may_be_empty:
            self._code.agree(self.shape[1 - axis], value.shape[1 - axis])
        self._seen = None
        further = Progression(self.shape[axis] + 1, 1, value.shape[axis])
        return self.assign([None, further] if axis else [further, None], value)

    def _is_empty(self) -> Number:
        return self._code.equal(self.shape[0] + self.shape[1], 0)

    def _colons_fitted(self, chosen: list[Positions], value: Term) -> list[Positions]:
        """In an empty array, each colon takes its length from the value."""
        wide = [k for k, p in enumerate(chosen) if p.is_colon or p.shape != SCALAR]
        given = value.shape if len(wide) >= len(value.shape) else _without_ones(value.shape)
        fitted = list(chosen)
        for k, length in zip(wide, (*given, *[1] * len(wide))):
            if chosen[k].is_colon:
                agrees = self._code.equal(chosen[k].reach, length)
                self._code.guard(self._is_empty() | agrees, SIZES)
                fitted[k] = every_position(length)
        return fitted

    def _assign_linear(self, subscript: Subscript, value: Term) -> Commit:
        code, shape = self._code, self._kind.shape
        count = math.prod(self.shape)
        if subscript is None or not (kinds.is_vector(shape) or shape == EMPTY):
            if self._may_be_empty:
                code.guard(count > 0, OUTSIDE)
            positions = positions_of(code, subscript, count, count)
            if value.shape != SCALAR:
                code.agree(positions.length, value.size)
            return self._commit(
                self._kind._replace(or_empty=False),
                self.shape,
                (positions.length,),
                lambda index: unravelled(positions.at(index[0]), self.shape),
                value,
            )
        positions = positions_of(code, subscript, count, MAX_ELEMENTS)
        if value.shape != SCALAR:
            code.agree(positions.length, value.size)
            value = value._replace(shape=(positions.length, 1))
        first = Positions(SCALAR, lambda _: 0, 1)
        if shape[0] in (0, 1):
            if shape[0] == 0 and shape != EMPTY:
                raise Refusal(SIZES)
            return self._assign_block([first, positions], value)
        rows = self.shape[0]
        code.guard((rows > 1) | (positions.reach <= rows), SIZES)  # a scalar grows into a row
        return self._assign_block([positions, first], value)

    def _assign_block(self, chosen: list[Positions], value: Term) -> Commit:
        code, counts = self._code, tuple(p.length for p in chosen)
        if value.shape != SCALAR:
            wide, given = _without_ones(counts), _without_ones(value.shape)
            for m, n in zip(kinds.padded(wide, len(given)), kinds.padded(given, len(wide))):
                code.agree(m, n)
        if self._may_be_empty:
            code.guard(math.prod(counts) > 0, SIZES)
        now = kinds.padded(self.shape, len(chosen))
        lengths, reaches = zip(*(self._grown(axis, now[axis], p) for axis, p in enumerate(chosen)))
        return self._commit(
            Kind(self._kind.class_name, kinds.trimmed(lengths)),
            reaches,
            counts,
            lambda index: tuple(p.at(i) for p, i in zip(chosen, index)),
            value,
        )

    def _grown(self, axis: int, now: Number, positions: Positions) -> tuple[int | None, Number]:
        """Return what is known of an axis's new length, and the length that it needs."""
        known, reach = kinds.padded(self._kind.shape, axis + 1)[axis], positions.reach
        if positions.is_colon:
            return (reach if type(reach) is int else None), reach
        if type(known) is type(reach) is int:
            is_sure = not self._kind.or_empty or reach >= known
            return (max(known, reach) if is_sure else None), reach
        if known in (0, 1) and self._seen and kinds.padded(self._seen, axis + 1)[axis] == 1:
            self._code.guard(self._code.equal(reach, 1), GROWS)
            return 1, 1
        return None, reach

    def _commit(
        self,
        kind: Kind,
        reaches: Shape,
        counts: Shape,
        place_of: Callable[[Index], Index],
        value: Term,
    ) -> Commit:
        code, variables = self._code, self._variables
        code.limit(math.prod(counts))

        def commit() -> None:
            slot = variables.slot(self._path, kind, is_written=True, is_indexed=True)
            if isinstance(slot, Strided):
                slot.grow(kinds.padded(self.shape, len(reaches)), reaches)
            data, _, strides = slot.layout(kind.shape)
            steps = strides_of(counts)
            with code.each(counts) as index:
                element = value.linear_at(0 if value.shape == SCALAR else offset_of(index, steps))
                data[offset_of(place_of(index), strides)] = element
            slot.mark(kind.class_name)
            variables.flow[self._path] = Known(kind, True)

        return commit


def _without_ones(shape: Shape) -> Shape:
    return tuple(n for n in shape if n != 1)
