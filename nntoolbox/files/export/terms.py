"""Expressions over matrices whose columns are samples, in no particular language."""

import inspect
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any


class Term:
    """Python's operators on a term build a larger one. Rows and columns of length 1 broadcast."""

    def __add__(self, other: "Operand") -> "Term":
        return operation("add", self, other)

    def __radd__(self, other: float) -> "Term":
        return operation("add", other, self)

    def __sub__(self, other: "Operand") -> "Term":
        return operation("subtract", self, other)

    def __rsub__(self, other: float) -> "Term":
        return operation("subtract", other, self)

    def __mul__(self, other: "Operand") -> "Term":
        return operation("multiply", self, other)

    def __rmul__(self, other: float) -> "Term":
        return operation("multiply", other, self)

    def __truediv__(self, other: "Operand") -> "Term":
        return operation("divide", self, other)

    def __rtruediv__(self, other: float) -> "Term":
        return operation("divide", other, self)

    def __matmul__(self, other: "Term") -> "Term":
        return operation("product", self, other)

    def __neg__(self) -> "Term":
        return operation("negative", self)

    def __abs__(self) -> "Term":
        return operation("abs", self)

    def __lt__(self, other: "Operand") -> "Term":
        return operation("less", self, other)

    def __gt__(self, other: "Operand") -> "Term":
        return operation("greater", self, other)


Operand = Term | float


@dataclass(frozen=True)
class Name(Term):
    """A variable, a parameter or a constant matrix."""

    name: str


@dataclass(frozen=True)
class Literal(Term):
    """A number, or a list of delays."""

    value: float | tuple[int, ...]


@dataclass(frozen=True)
class Operation(Term):
    """One of the few things that each language does in its own way."""

    name: str
    operands: tuple[Term, ...]


@dataclass(frozen=True)
class Call(Term):
    """The value of a formula."""

    formula: "Formula"
    operands: tuple[Term, ...]


class Formula:
    """Decorates a function of terms, which then is a function in exported source code too."""

    def __init__(self, function: Callable[..., Term]) -> None:
        self._function = function
        self.name = function.__name__
        self.parameters = list(inspect.signature(function).parameters)

    @cached_property
    def body(self) -> Term:
        """The value, in terms of the parameters."""
        return self._function(*map(Name, self.parameters))

    def __call__(self, *operands: Operand) -> Term:
        return Call(self, _terms(operands))


def _terms(operands: tuple[Any, ...]) -> tuple[Term, ...]:
    return tuple(x if isinstance(x, Term) else Literal(x) for x in operands)


def operation(name: str, *operands: Operand | tuple[int, ...]) -> Term:
    """Return an operation on terms and plain numbers."""
    return Operation(name, _terms(operands))


def parts(term: Term) -> Iterator[Term]:
    """Yield a term and all that is in it, the bodies of its formulas included."""
    yield term
    if isinstance(term, Call):
        yield from parts(term.formula.body)
    if isinstance(term, Call | Operation):
        for operand in term.operands:
            yield from parts(operand)


tanh = partial(operation, "tanh")
exp = partial(operation, "exp")
isnan = partial(operation, "isnan")
equal = partial(operation, "equal")
where = partial(operation, "where")  # (condition, if so, if not)
column_sum = partial(operation, "column_sum")
column_max = partial(operation, "column_max")  # languages differ on whether this skips NaN
winners = partial(operation, "winners")  # 1 at the first maximum of each column, and else 0
distances = partial(operation, "distances")  # from each row of W to each column of p
stack = partial(operation, "stack")  # matrices, one above the other
rows = partial(operation, "rows")  # (name, positions): MATLAB can subscript only a name
width = partial(operation, "width")  # the number of columns
zeros = partial(operation, "zeros")  # (rows, columns)
delayed = partial(operation, "delayed")  # (history, delays, the delay of its start, samples)
