"""Numbers and addresses that are known only when a compiled function runs."""

import struct
from collections.abc import Callable
from typing import Any, TypeAlias

TRUTH, INTEGER, REAL = "i1", "i64", "double"  # LLVM's names, from the narrowest to the widest
_WIDTHS = (TRUTH, INTEGER, REAL)
_CONVERSIONS = {
    (TRUTH, INTEGER): "zext",
    (TRUTH, REAL): "uitofp",
    (INTEGER, REAL): "sitofp",
}

# Writes an instruction whose result has the given type, and returns that result.
Emit: TypeAlias = Callable[[str, str], "Value"]
Number: TypeAlias = Any  # a Value, or a Python number that stands for a constant


def type_of(*numbers: Number) -> str:
    """Return the narrowest type that holds all of these."""
    return max(map(_type, numbers), key=_WIDTHS.index)


def _type(number: Number) -> str:
    if type(number) is Value:
        return number.type
    return TRUTH if type(number) is bool else REAL if isinstance(number, float) else INTEGER


def spelt(number: Number, type_: str) -> str:
    """Return a number as the operand of an instruction, widened to `type_`."""
    if type(number) is Value:
        return number.widened(type_).name
    if type_ == REAL:
        return "0x" + struct.pack(">d", number).hex()
    return str(int(number))


def _arithmetic(on_integers: str, on_reals: str, identity: int | None = None) -> tuple[Any, Any]:
    """Make an operator's method and its reflection."""

    def apply(emit: Emit, a: Number, b: Number) -> "Value":
        type_ = type_of(a, b, 0) if on_integers else REAL
        instruction = on_reals if type_ == REAL else on_integers
        return emit(type_, f"{instruction} {type_} {spelt(a, type_)}, {spelt(b, type_)}")

    def forward(self: "Value", other: Number) -> Number:
        if self.type == INTEGER and type(other) is int:  # keeps the sums for addresses short
            if other == identity:
                return self
            if other == 0 and on_integers == "mul":
                return 0
        return apply(self.emit, self, other)

    def backward(self: "Value", other: Number) -> Number:
        commutes = on_integers in ("add", "mul")
        return forward(self, other) if commutes else apply(self.emit, other, self)

    return forward, backward


def _comparison(on_integers: str, on_reals: str) -> Any:
    def compare(self: "Value", other: Number) -> "Value":
        type_ = type_of(self, other, 0)
        instruction = f"fcmp {on_reals}" if type_ == REAL else f"icmp {on_integers}"
        return self.emit(
            TRUTH, f"{instruction} {type_} {spelt(self, type_)}, {spelt(other, type_)}"
        )

    return compare


def _connective(instruction: str, neutral: bool) -> Any:
    def connect(self: "Value", other: Number) -> Number:
        if type(other) is not Value:
            return self if other == neutral else other
        return self.emit(TRUTH, f"{instruction} i1 {self.name}, {other.name}")

    return connect


class Value:
    """A truth, a 64-bit integer or a double. Its operators write the instructions that they mean.

    Python's numbers mix with values. ``/`` always gives a double. ``//`` and ``%`` are for
    integers that are not negative, and ``&``, ``|`` and ``~`` for truths. ``==`` keeps Python's
    meaning, so use `Function.equal`.
    """

    __slots__ = ("emit", "name", "type")

    def __init__(self, emit: Emit, type_: str, name: str) -> None:
        self.emit, self.type, self.name = emit, type_, name

    def widened(self, type_: str) -> "Value":
        if type_ == self.type:
            return self
        conversion = _CONVERSIONS[self.type, type_]
        return self.emit(type_, f"{conversion} {self.type} {self.name} to {type_}")

    __add__, __radd__ = _arithmetic("add", "fadd", 0)
    __sub__, __rsub__ = _arithmetic("sub", "fsub", 0)
    __mul__, __rmul__ = _arithmetic("mul", "fmul", 1)
    __truediv__, __rtruediv__ = _arithmetic("", "fdiv")
    __floordiv__, __rfloordiv__ = _arithmetic("udiv", "", 1)
    __mod__, __rmod__ = _arithmetic("urem", "")
    __lt__, __le__ = _comparison("slt", "olt"), _comparison("sle", "ole")
    __gt__, __ge__ = _comparison("sgt", "ogt"), _comparison("sge", "oge")
    equals, differs = _comparison("eq", "oeq"), _comparison("ne", "une")
    __and__ = __rand__ = _connective("and", True)
    __or__ = __ror__ = _connective("or", False)

    def __neg__(self) -> Number:
        return self.emit(REAL, f"fneg double {self.name}") if self.type == REAL else 0 - self

    def __invert__(self) -> "Value":
        return self.emit(TRUTH, f"xor i1 {self.name}, true")

    def __bool__(self) -> bool:
        raise TypeError("This is not known until the code runs. Use Function.when or select.")


class Pointer:
    """The address of doubles or of integers. ``p[i]`` loads, ``p[i] = x`` stores, ``p + n`` moves.

    Nothing checks bounds.
    """

    __slots__ = ("base", "offset", "type")

    def __init__(self, base: Value, type_: str = REAL, offset: Number = 0) -> None:
        self.base, self.type, self.offset = base, type_, offset

    def __add__(self, count: Number) -> "Pointer":
        return Pointer(self.base, self.type, self.offset + count)

    def of(self, type_: str) -> "Pointer":
        """Return the same address, as that of another type."""
        return Pointer(self.base, type_, self.offset)

    def address(self, index: Number = 0) -> str:
        """Return the operand for the address of an element."""
        name = self.base.name
        for count in (self.offset, index):
            if count != 0:
                step = f"getelementptr inbounds i64, ptr {name}, i64 {spelt(count, INTEGER)}"
                name = self.base.emit("ptr", step).name
        return name

    def __getitem__(self, index: Number) -> Value:
        return self.base.emit(self.type, f"load {self.type}, ptr {self.address(index)}")

    def __setitem__(self, index: Number, number: Number) -> None:
        stored = number.address() if self.type == "ptr" else spelt(number, self.type)
        self.base.emit("", f"store {self.type} {stored}, ptr {self.address(index)}")

    def pointer_at(self, index: Number) -> "Pointer":
        """Load an address of doubles that is stored here."""
        return Pointer(self.of("ptr")[index])
