"""Arrays in compiled code, and the writer of the loops and guards that compute them."""

import math
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any, NamedTuple

import nntoolbox.matlab.kinds as kinds
from nntoolbox.matlab.kinds import SCALAR, Kind, Shape
from nntoolbox.native import INTEGER, REAL, TRUTH, Function, Number, Pointer, Value, type_of

Index = tuple[Number, ...]  # positions from 0, one for each length in a shape

# NumPy is quicker than compiled code on an operation of more steps than this.
MOST_STEPS = 10_000
LARGEST_INTEGER = 2**31  # beyond this, whole numbers are computed as doubles

# Why a guard may fail. `run --profile` prints these.
TOO_LARGE = "its arrays are large, so NumPy is quicker"
SIZES = "the sizes of its arrays vary too much"
NOT_WHOLE = "a subscript or a size is not a whole number"
OUTSIDE = "a subscript is out of range"
COMPLEX = "a result is complex"
NOT_FINITE = "it meets NaN or Inf"
NO_VALUE = "a variable has no value yet, or one of another kind"
GROWS = "an array grows"


class Refusal(Exception):
    """Something cannot be compiled, for the reason that is given."""


class Term(NamedTuple):
    """An array of real numbers, whose elements are computed only where they are used.

    A chain of operations on elements thereby becomes one loop. `at` has no effects and no guards.
    """

    shape: Shape
    at: Callable[[Index], Number]
    class_name: str = "double"
    is_cheap: bool = False  # an element is no more work than a load
    dense: Pointer | None = None  # where the elements are, if they lie in MATLAB's order

    @property
    def size(self) -> Number:
        return math.prod(self.shape)

    @property
    def kind(self) -> Kind:
        return Kind(self.class_name, tuple(n if type(n) is int else None for n in self.shape))

    def expanded_at(self, index: Index) -> Number:
        """Return the element that goes with this one of a larger array."""
        return self.at(tuple(0 if n == 1 else i for n, i in zip(self.shape, index)))

    def linear_at(self, position: Number) -> Number:
        """Return an element by its position down the columns."""
        if self.dense is not None:
            return self.dense[position]
        return self.at(unravelled(position, self.shape))


def scalar(number: Number, class_name: str | None = None) -> Term:
    """Return the term for one number that has been computed."""
    name = class_name or ("logical" if type_of(number) == TRUTH else "double")
    return Term(SCALAR, lambda _: number, name, is_cheap=True)


def constant(number: float) -> Number:
    """Return a number as an ``int`` if that is the same, since subscripts then need no check."""
    is_whole = abs(number) < LARGEST_INTEGER and number % 1 == 0
    return int(number) if is_whole and (number or math.copysign(1, number) > 0) else float(number)


def strides_of(shape: Shape) -> list[Number]:
    return [math.prod(shape[:axis]) for axis in range(len(shape))]


def offset_of(index: Index, strides: list[Number]) -> Number:
    return sum(i * stride for i, stride in zip(index, strides))


def unravelled(position: Number, shape: Shape) -> Index:
    """Return the index of the element at a position down the columns."""
    index = [0] * len(shape)
    *inner, last = [axis for axis, n in enumerate(shape) if n != 1] or [0]
    for axis in inner:
        length = shape[axis] if shape[axis] != 0 else 1  # no element is read then
        index[axis], position = position % length, position // length
    index[last] = position
    return tuple(index)


def stored(place: Pointer, shape: Shape, class_name: str = "double") -> Term:
    """Return the term for elements that lie in MATLAB's order."""
    if shape == SCALAR:
        return scalar(place[0], class_name)
    strides = strides_of(shape)
    return Term(shape, lambda index: place[offset_of(index, strides)], class_name, True, place)


class Writer(Function):
    """A function of one address, its frame, which holds its variables and its temporary arrays.

    A guard that fails ends the function with the status that `status_for` gives for its reason.
    """

    def __init__(self, status_for: Callable[[str], int]) -> None:
        super().__init__(parameters=1)
        self.frame_size = 0
        self._status_for = status_for

    def allocate(self, count: int, type_: str = REAL) -> Pointer:
        self.frame_size += count
        return self.parameters[0].of(type_) + (self.frame_size - count)

    def guard(self, condition: Number, reason: str) -> None:
        """Leave the statement undone unless the condition holds."""
        if condition is False:
            raise Refusal(reason)
        if condition is not True:
            self.require(condition, self._status_for(reason))

    def give_up(self, reason: str) -> None:
        """Leave the statement undone."""
        self.leave(self._status_for(reason))

    def limit(self, steps: Number) -> None:
        self.guard(steps <= MOST_STEPS, TOO_LARGE)

    def agree(self, m: Number, n: Number) -> Number:
        """The `kinds.Agree` of compiled code."""
        if m is not n:
            self.guard(self.equal(m, n), SIZES)
        return kinds.same_length(m, n)

    def no_hidden_ones(self, shape: Shape) -> None:
        """Guard that an array has the form that its known lengths suggest."""
        for n in shape:
            if isinstance(n, Value):
                self.guard(n.differs(1), SIZES)

    # Numbers

    def number(self, term: Term) -> Number:
        """Return the one element that a term must have."""
        self.agree(term.size, 1)
        return term.at((0,) * len(term.shape))

    def whole(self, number: Number) -> Number:
        """Return a number that must be whole, as an integer."""
        if not isinstance(number, Value):
            self.guard(type(constant(number)) is int, NOT_WHOLE)
            return int(number)
        if number.type != REAL:
            return number.widened(INTEGER)
        integer = self.integer(number)
        self.guard(number.equals(integer), NOT_WHOLE)
        return integer

    def small_whole(self, number: Number) -> Number:
        """As `whole`, for a number that will take part in arithmetic."""
        integer = self.whole(number)
        if type_of(number) == REAL:
            self.guard(self.is_below(integer + LARGEST_INTEGER, 2 * LARGEST_INTEGER), TOO_LARGE)
        return integer

    def dimension(self, term: Term) -> int:
        """Return a dimension or another small count, which must be known now."""
        number = self.whole(self.number(term))
        if type(number) is not int or not 0 < number < 10:
            raise Refusal("a dimension is not a small constant")
        return number

    def is_nonzero(self, number: Number) -> Number:
        if type_of(number) == TRUTH:
            return number
        return number.differs(0) if isinstance(number, Value) else number != 0

    def truth(self, number: Number) -> Number:
        """Return a number as a condition, which NaN cannot be."""
        if type_of(number) == REAL:
            self.guard(self.equal(number, number), NOT_FINITE)
        return self.is_nonzero(number)

    # Arrays

    @contextmanager
    def each(self, shape: Shape) -> Iterator[Index]:
        """Run a block for each index of a shape, in MATLAB's order."""
        with ExitStack() as loops:
            yield tuple(reversed([loops.enter_context(self.loop(n)) for n in reversed(shape)]))

    def temporary(self, count: Number, type_: str = REAL) -> Pointer:
        self.limit(count)
        return self.allocate(count if type(count) is int else MOST_STEPS, type_)

    def computed(self, shape: Shape, at: Callable[[Index], Number], class_name: str) -> Term:
        """Compute all elements now, in order, so that `at` may have guards and effects."""
        if shape == SCALAR:
            return scalar(at((0, 0)), class_name)
        place, strides = self.temporary(math.prod(shape)), strides_of(shape)
        with self.each(shape) as index:
            place[offset_of(index, strides)] = at(index)
        return stored(place, shape, class_name)

    def copied(self, term: Term) -> Term:
        """Return a term that no assignment to a variable can change."""
        if term.dense is None:
            return self.computed(term.shape, term.at, term.class_name)
        place = self.temporary(count := term.size)
        self.copy(place, term.dense, count)
        return stored(place, term.shape, term.class_name)

    def cheap(self, term: Term) -> Term:
        """Return a term whose elements may be read many times."""
        return term if term.is_cheap else self.copied(term)

    def settled(self, term: Term) -> Term:
        """Return a term that is ready to be assigned."""
        if term.class_name == kinds.DOUBLE_OR_LOGICAL:
            raise Refusal("a variable is logical at some times and double at others")
        return term if term.shape == SCALAR else self.copied(term)

    def lazy(self, shape: Shape, at: Any, class_name: str, is_cheap: bool = False) -> Term:
        """Return a new term. A scalar is computed at once."""
        shape = kinds.trimmed(shape)
        if shape == SCALAR:
            return scalar(at((0, 0)), class_name)
        return Term(shape, at, class_name, is_cheap)
