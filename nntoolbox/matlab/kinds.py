"""Kinds of values, and the rules that give the shape of an expression from those of its parts.

A length in a shape is an ``int`` if it is known. Otherwise it is None, or whatever the caller
uses for a length that is found at run time. An unknown length is taken not to be 1.
"""

import math
from collections.abc import Callable, Sequence
from itertools import zip_longest
from typing import Any, NamedTuple

from nntoolbox.matlab.values.bases import Opaque
from nntoolbox.matlab.values.dtypes import class_of, nd, shape_of

Shape = tuple[Any, ...]
Agree = Callable[[Any, Any], Any]  # given two lengths that must be equal, returns that length

SCALAR, EMPTY = (1, 1), (0, 0)
DOUBLE_OR_LOGICAL = "double or logical"
REAL_CLASSES = frozenset({"double", "logical", DOUBLE_OR_LOGICAL})
LOGICAL_OPERATORS = frozenset({"<", "<=", ">", ">=", "==", "~=", "&", "|", "&&", "||", "~"})

_FORM_OF_CLASS = {"char": "text", "string": "text", "cell": "cell", "struct": "struct"}


class ShapeError(ValueError):
    """Shapes that cannot go together."""


class Kind(NamedTuple):
    """What is common to the values that a variable or an expression takes.

    >>> row = Kind.of([1.0, 2.0]).join(Kind.of(3.0))
    >>> row.form, row.shape
    ('row', (1, None))
    """

    class_name: str  # MATLAB's, or "complex", `DOUBLE_OR_LOGICAL` or "mixed"
    shape: Shape = SCALAR
    or_empty: bool = False  # it may also be [], as before its first element is appended
    is_object: bool = False

    @classmethod
    def of(cls, value: Any) -> "Kind":
        """Return the kind of one value."""
        if isinstance(value, float):
            return NUMBER
        if isinstance(value, Opaque):
            return cls(class_of(value), shape_of(value), is_object=True)
        data = nd(value)
        return cls("complex" if data.dtype.kind == "c" else class_of(data), data.shape)

    @property
    def form(self) -> str:
        """One of scalar, row, column, matrix, N-D, empty, text, cell, struct, object and mixed."""
        if self.class_name == "mixed":
            return "mixed"
        if self.is_object:
            return "object"
        return _FORM_OF_CLASS.get(self.class_name) or form_of(self.shape)

    @property
    def is_real(self) -> bool:
        """Whether it holds real doubles or logicals."""
        return self.class_name in REAL_CLASSES

    def join(self, other: "Kind") -> "Kind":
        """Return the narrowest kind that has the values of both."""
        if self == other:
            return self
        if NOTHING in (self, other):
            return (other if self == NOTHING else self)._replace(or_empty=True)
        if self.class_name == other.class_name:
            name = self.class_name
        elif self.is_real and other.is_real:
            name = DOUBLE_OR_LOGICAL
        else:
            name = "complex" if {self.class_name, other.class_name} == _NUMBERS else "mixed"
        shape = tuple(m if m == n else None for m, n in _pairs(self.shape, other.shape))
        return Kind(name, shape, self.or_empty or other.or_empty, self.is_object or other.is_object)

    def admits(self, other: "Kind") -> bool:
        """Whether every value of the other kind is of this one."""
        if self.class_name == other.class_name and len(self.shape) == len(other.shape) == 2:
            (m, n), (rows, columns) = self.shape, other.shape  # the usual case, which must be quick
            if m in (rows, None) and n in (columns, None) and (rows or columns):
                return self.or_empty or not other.or_empty
        return self.join(other) == self

    def of_any_size(self) -> "Kind":
        """Return the kind that has this form, and any lengths."""
        if self == NOTHING:
            return self
        return self._replace(shape=tuple(1 if n == 1 else None for n in self.shape))


NUMBER = Kind("double")
NOTHING = Kind("double", EMPTY)  # []
_NUMBERS = {"double", "complex"}


def form_of(shape: Shape) -> str:
    """Name a shape: scalar, row, column, matrix, N-D or empty."""
    if len(shape) > 2:
        return "N-D"
    if shape in (SCALAR, EMPTY):
        return "scalar" if shape == SCALAR else "empty"
    return "row" if shape[0] == 1 else "column" if shape[1] == 1 else "matrix"


def is_vector(shape: Shape) -> bool:
    """Whether this is a row, a column or a scalar."""
    return len(shape) == 2 and 1 in shape


def is_known(shape: Shape) -> bool:
    return all(type(n) is int for n in shape)


def count_of(shape: Shape) -> Any:
    """Return the number of elements."""
    return None if None in shape else math.prod(shape)


def trimmed(shape: Sequence[Any]) -> Shape:
    """Drop the trailing lengths of 1, past the second."""
    return trimmed(shape[:-1]) if len(shape) > 2 and shape[-1] == 1 else tuple(shape)


def padded(shape: Shape, rank: int) -> Shape:
    return shape + (1,) * (rank - len(shape))


def _pairs(a: Shape, b: Shape) -> Any:
    return zip_longest(a, b, fillvalue=1)


def same_length(m: Any, n: Any) -> Any:
    """The usual `Agree`: it prefers a known length, and refuses two that differ."""
    if type(m) is type(n) is int and m != n:
        raise ShapeError(f"Lengths {m} and {n} do not agree.")
    return m if type(m) is int else n


def expanded(a: Shape, b: Shape, agree: Agree = same_length) -> Shape:
    """The shape of ``a + b``, and of every other operation on pairs of elements."""
    return tuple(n if m == 1 else m if n == 1 else agree(m, n) for m, n in _pairs(a, b))


def product(a: Shape, b: Shape, agree: Agree = same_length) -> Shape:
    """The shape of ``a * b``."""
    if SCALAR in (a, b):
        return expanded(a, b)
    if len(a) > 2 or len(b) > 2:
        raise ShapeError("A matrix product needs two dimensions.")
    agree(a[1], b[0])
    return a[0], b[1]


def transposed(shape: Shape) -> Shape:
    """The shape of ``a'``."""
    if len(shape) > 2:
        raise ShapeError("A transpose needs two dimensions.")
    return shape[::-1]


def concatenated(shapes: Sequence[Shape], axis: int, agree: Agree = same_length) -> Shape:
    """The shape of ``[a; b]`` for axis 0, and of ``[a, b]`` for axis 1."""
    parts = [shape for shape in shapes if shape != EMPTY] or [EMPTY]
    rank = max(axis + 1, *map(len, parts))
    result = list(padded(parts[0], rank))
    for part in parts[1:]:
        for k, (m, n) in enumerate(zip(result, padded(part, rank))):
            result[k] = agree(m, n) if k != axis else None if None in (m, n) else m + n
    return trimmed(result)


def picked(source: Shape, subscript: Shape) -> Shape:
    """The shape of ``source(subscript)``, for one subscript that holds positions."""
    if source != SCALAR and is_vector(subscript) and source.count(1) == len(source) - 1:
        return trimmed([1 if n == 1 else count_of(subscript) for n in source])
    return subscript


def first_axis(shape: Shape) -> int:
    """The axis along which ``sum`` and its like work, if they are given none."""
    return next((axis for axis, n in enumerate(shape) if n != 1), 0)


def reduced(shape: Shape, axis: int) -> Shape:
    """The shape of ``sum(a, axis + 1)``."""
    return trimmed([1 if k == axis else n for k, n in enumerate(shape)])


def operated(operator: str, left: Kind, right: Kind) -> Kind:
    """The kind of ``left operator right``, for real operands whose result is real.

    >>> operated("*", Kind("double", (4, None)), Kind("logical", (3, 1))).form
    'column'
    """
    a, b = left.shape, right.shape
    if operator == "*":
        shape = product(a, b)
    elif operator == "/" and b != SCALAR:
        shape = product(a, transposed(b))
    elif operator == "\\" and a != SCALAR:
        shape = product(transposed(a), b)
    else:
        shape = expanded(a, b)
    return Kind("logical" if operator in LOGICAL_OPERATORS else "double", shape)
