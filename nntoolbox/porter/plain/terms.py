"""`Term`: a Python expression with what is known of its value, and conversions of it.

A scalar is a number, a row or a column is a 1-D array, and a matrix is 2-D. The MATLAB shape goes
along with each term, so the way that a vector lies is known where it matters.
"""

from dataclasses import dataclass, field, replace
from typing import Any

from nntoolbox.matlab.emit.code import ATOM, SIGN, SUM, Code, call
from nntoolbox.matlab.kinds import EMPTY, SCALAR, Shape, form_of
from nntoolbox.porter.plain.seen import Seen

ROW, COLUMN, MATRIX = (1, None), (None, 1), (None, None)
NUMERIC = ("bool", "int", "number", "float")  # a "number" is an int or a float
SEQUENCES = ("list", "cell", "structs")
_TYPE_OF_CLASS = {"network": "network", "function_handle": "function", "MException": "error"}


class Refused(Exception):
    """Something has no sure plain form. The argument names it."""


@dataclass(frozen=True)
class Term:
    """A Python expression. MATLAB's value is that of `code` plus `shift`."""

    code: Code
    type: str = "float"
    ndim: int = 0
    shape: Shape = SCALAR
    shift: int = 0
    seen: Seen = field(default_factory=Seen)
    shares: frozenset[Any] = frozenset()  # the variables whose memory it may use
    items: tuple["Term", ...] | None = None  # of a vector or a list that is written out
    parts: tuple[Any, ...] | None = None  # of text that is put together
    span: tuple["Term", "Term", "Term"] | None = None  # first, step and last of a whole range
    is_end: bool = False
    # Shorter code for some uses: where any sequence will do, where it is to be 2-D again, where
    # broadcasting will stretch it, and where the order of its elements does not matter.
    bare: Code | None = None
    wide: Code | None = None
    thin: "Term | None" = None
    unordered: "Term | None" = None

    @property
    def constant(self) -> int | None:
        is_literal = self.type == "int" and self.code.removeprefix("-").isdigit()
        return int(self.code) + self.shift if is_literal else None

    @property
    def value(self) -> Code:
        """The code for MATLAB's value."""
        if not self.shift:
            return self.code
        if self.constant is not None:
            return whole(self.constant).code
        return Code(f"{self.code.at(SUM)} {'+-'[self.shift < 0]} {abs(self.shift)}", SUM)

    @property
    def listed(self) -> Code:
        """The code for MATLAB's value, where a list or a range will do."""
        return self.bare if self.bare and not self.shift else self.value

    @property
    def atom(self) -> Code:
        return self.value.at(ATOM)

    @property
    def is_numeric(self) -> bool:
        return self.type in NUMERIC

    @property
    def is_column(self) -> bool:
        return self.ndim == 1 and self.shape[1] == 1 != self.shape[0]

    @property
    def is_one(self) -> bool:
        """Whether it was always one element, though Python may keep it in an array."""
        return not self.ndim or self.seen.is_scalar

    def but(self, code: str, **changes: Any) -> "Term":
        """Return a term like this one for other code, to which no shorter form applies."""
        plain = Term(as_code(code), self.type, self.ndim, self.shape, self.shift)
        return replace(plain, **{"seen": self.seen, "shares": self.shares, **changes})

    def then(self, suffix: str, **changes: Any) -> "Term":
        return self.but(self.code.at(ATOM) + suffix, **changes)


def as_code(text: str) -> Code:
    return text if isinstance(text, Code) else Code(text)


def whole(number: int) -> Term:
    return Term(Code(str(number), SIGN if number < 0 else ATOM), "int")


def moved(term: Term, by: int) -> Term:
    """Return whole numbers plus a constant."""
    if not by:
        return term
    if term.span:
        return counting(moved(term.span[0], by), term.span[1], moved(term.span[2], by))
    if term.items:
        return vector([moved(item, by) for item in term.items], term.shape)
    return replace(term, shift=term.shift + by, wide=None, thin=None, unordered=None)


def settled(term: Term) -> Term:
    """Return a term whose code is MATLAB's value."""
    return term.but(term.value, shift=0, shares=frozenset()) if term.shift else term


def counting(first: Term, step: Term, last: Term) -> Term:
    """Return ``first:step:last`` for ints. A step that is no constant is positive."""
    arguments = [first.value, moved(last, -1 if (step.constant or 1) < 0 else 1).value, step.value]
    if step.constant == 1:
        arguments = arguments[first.constant == 0 : 2]
    span, bare = (first, step, last), call("range", *arguments)
    return Term(call("np.arange", *arguments), "int", 1, ROW, span=span, bare=bare)


def joined_type(*terms: Term) -> str:
    """Return the type of an array that holds all of these, or of their sum."""
    types = {term.type for term in terms}
    return next((name for name in reversed(NUMERIC) if name in types), "float")


def vector(items: list[Term], shape: Shape) -> Term:
    bare = Code(f"[{', '.join(item.value for item in items)}]")
    return Term(call("np.array", bare), joined_type(*items), 1, shape, items=(*items,), bare=bare)


def layout_of(seen: Seen) -> tuple[str, int]:
    """Return the type and the number of dimensions that Python keeps such values in."""
    kind = seen.kind
    if kind is None or kind.class_name == "mixed":
        return "other", 0
    if kind.is_object:
        return _TYPE_OF_CLASS.get(kind.class_name, "other"), 0
    form = form_of(kind.shape)
    if kind.is_real:
        ndim = {"scalar": 0, "matrix": 2, "N-D": len(kind.shape)}.get(form, 1)
        return "bool" if kind.class_name == "logical" else "int" if seen.is_whole else "float", ndim
    is_flat = not seen.forms & {"matrix", "N-D"}
    if kind.class_name == "char":
        return "text" if is_flat and "column" not in seen.forms else "other", 0
    if kind.class_name == "string":
        return "text" if form == "scalar" else "other", 0
    if kind.class_name == "struct":
        return "struct" if form == "scalar" else "structs" if is_flat else "other", 0
    return ("list" if is_flat else "cell") if kind.class_name == "cell" else "other", 0


def numeric(term: Term) -> Term:
    if not term.is_numeric:
        raise Refused(f"arithmetic on {'text' if term.type == 'text' else 'this class of value'}")
    return term


def with_ndim(term: Term, ndim: int, shape: Shape | None = None) -> Term:
    """Return the same numbers in another count of dimensions. `shape` is a vector's."""
    if numeric(term).ndim == ndim:
        return term
    if not ndim:
        return term.items[0] if term.items else term.then(".item()", ndim=0, shape=SCALAR)
    if not term.ndim:
        inner = vector([term], shape or ROW)
        return replace(with_ndim(inner, ndim), seen=term.seen)
    if ndim == 1:
        lying = shape or (COLUMN if term.shape[1] == 1 else ROW)
        return term.then(
            ".ravel()", ndim=1, shape=lying, wide=term.code if term.ndim == 2 else None
        )
    if ndim < term.ndim:
        return term.then("[..., 0]" * (term.ndim - ndim), ndim=ndim)
    if ndim > 2:
        return with_ndim(term, ndim - 1).then("[..., None]", ndim=ndim)
    if term.wide:
        return term.but(term.wide, ndim=2)
    if term.items == ():
        return term.but("np.empty((0, 0))", ndim=2)
    if term.items:
        rows = [f"[{item.value}]" for item in term.items] if term.is_column else [term.listed]
        bare = Code(f"[{', '.join(rows)}]")
        return term.but(call("np.array", bare), ndim=2, bare=bare)
    return term.then("[:, None]" if term.is_column else "[None, :]", ndim=2)


def as_type(term: Term, name: str) -> Term:
    """Return numbers as ``int``, ``float`` or ``bool``."""
    if numeric(term).type == name:
        return term
    term = term if name == "int" else settled(term)
    fresh: Any = {"type": name, "shares": frozenset()}
    if not term.ndim:
        return term.but(call(name, term.code), **fresh)
    if term.items is not None or term.span or (term.bare and term.code.startswith("np.array(")):
        return term.but(f"{term.code[:-1]}, dtype={name})", **fresh)
    return term.then(f".astype({name})", **fresh)


def as_count(term: Term) -> Term:
    """Return one whole number as an int."""
    return as_type(with_ndim(term, 0), "int")


def as_index(term: Term) -> Term:
    """Return positions that count from 1 as ints that count from 0."""
    return moved(as_type(term, "int"), -1)


def as_matlab(term: Term) -> Term:
    """Return a value for code that takes a 1-D array as a row."""
    if term.ndim == 1 and term.shape == EMPTY:
        return term.but("np.empty((0, 0))", ndim=2)
    return with_ndim(term, 2) if term.is_column else term


def flattened(term: Term) -> Term:
    """Return MATLAB's ``x(:)``."""
    if numeric(term).ndim < 2:
        return replace(term, shape=COLUMN, wide=None) if term.ndim else term
    return term.then('.ravel(order="F")', ndim=1, shape=COLUMN, unordered=term)


def length_of(term: Term, axis: int) -> Term:
    """Return ``size(x, axis + 1)``."""
    is_sequence = term.type in ("list", "structs", "text")
    if term.type == "cell" or term.ndim > 1:
        is_there = axis < max(term.ndim, 2)
        code = f"{(term.unordered or term).code.at(ATOM)}.shape[{axis}]"
        return Term(Code(code), "int") if is_there else whole(1)
    if not (term.is_numeric or is_sequence):
        raise Refused("the size of this class of value")
    is_along = axis == (0 if term.shape[1] == 1 != term.shape[0] else 1)
    return count_of(term) if is_along or term.shape == EMPTY else whole(1)


def count_of(term: Term) -> Term:
    """Return ``numel(x)``."""
    term = term.unordered or term
    if term.ndim > 1:
        return Term(Code(f"{term.code.at(ATOM)}.size"), "int")
    if term.ndim or term.type in (*SEQUENCES, "text"):
        return Term(call("len", term.bare or term.code), "int")
    if not term.is_numeric:
        raise Refused("the size of this class of value")
    return whole(1)
