"""A builder of one function, which writes LLVM's text form directly since that is quickest."""

import itertools
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from numpy.typing import NDArray

from nntoolbox.native.values import INTEGER, REAL, TRUTH, Number, Pointer, Value, spelt, type_of

RAISED = -1  # what a function returns if Python raised an exception inside it

# LLVM has these as its own, and may turn them into single instructions.
_INTRINSICS = frozenset({"fabs", "sqrt", "floor", "ceil", "trunc", "copysign"})

_CALL_PYTHON = """
declare ptr @PyObject_CallNoArgs(ptr)
declare i64 @PyLong_AsLongLong(ptr)
declare void @Py_DecRef(ptr)
define internal i64 @python(ptr %callable) noinline cold {
  %result = call ptr @PyObject_CallNoArgs(ptr %callable)
  %raised = icmp eq ptr %result, null
  br i1 %raised, label %failed, label %returned
returned:
  %number = call i64 @PyLong_AsLongLong(ptr %result)
  call void @Py_DecRef(ptr %result)
  ret i64 %number
failed:
  ret i64 -1
}"""


class Variable:
    """A number that changes as a function runs, such as a running sum."""

    def __init__(self, place: Pointer) -> None:
        self._place = place

    @property
    def value(self) -> Number:
        return self._place[0]

    @value.setter
    def value(self, number: Number) -> None:
        self._place[0] = number


class Function:
    """A function that takes addresses of doubles and returns an integer, by default 0.

    Each method adds to the end of its body. Where all operands are Python's numbers, most work
    out the result at once and add nothing.
    """

    def __init__(self, parameters: int = 0) -> None:
        self.parameters = [Pointer(Value(self.emit, "ptr", f"%p{k}")) for k in range(parameters)]
        self.kept: list[Any] = []  # the objects whose addresses are in the code
        self._lines: list[str] = []
        self._variables: list[str] = []
        self._declarations: dict[str, None] = {}
        self._exits: dict[int, str] = {}
        self._serial = itertools.count()

    def emit(self, type_: str, instruction: str) -> Value:
        """Add an instruction whose result has this type, or "" if it has none."""
        name = f"%v{next(self._serial)}" if type_ else ""
        self._lines.append(f"{name} = {instruction}" if type_ else instruction)
        return Value(self.emit, type_, name)

    def __str__(self) -> str:
        parameters = ", ".join(f"ptr {p.base.name}" for p in self.parameters)
        exits = (f"{label}: ret i64 {status}" for status, label in self._exits.items())
        head = f"define i64 @main({parameters}) nounwind {{"
        body = [*self._variables, *self._lines, "ret i64 0", *exits]
        return "\n".join([*self._declarations, head, *body, "}"])

    @contextmanager
    def attempt(self) -> Iterator[None]:
        """Take back what a block has added, if it raises an exception."""
        length = len(self._lines)
        try:
            yield
        except Exception:
            del self._lines[length:]
            raise

    # Memory

    def pointer_to(self, array: NDArray[Any]) -> Pointer:
        """Return the address of a NumPy array's first element, and keep the array alive."""
        self.kept.append(array)
        base = Value(self.emit, "ptr", f"inttoptr (i64 {array.ctypes.data} to ptr)")
        return Pointer(base, {"float64": REAL, "int64": INTEGER}[array.dtype.name])

    def variable(self, start: Number) -> Variable:
        """Return a new variable, of the type of its first value."""
        type_, name = type_of(start), f"%v{next(self._serial)}"
        self._variables.append(f"{name} = alloca {type_}")
        variable = Variable(Pointer(Value(self.emit, "ptr", name), type_))
        variable.value = start
        return variable

    def copy(self, target: Pointer, source: Pointer, count: Number) -> None:
        """Copy elements between places that do not overlap."""
        self._declarations["declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)"] = None
        operands = f"ptr {target.address()}, ptr {source.address()}"
        size = spelt(count * 8, INTEGER)
        self.emit("", f"call void @llvm.memcpy.p0.p0.i64({operands}, i64 {size}, i1 false)")

    # Numbers

    def equal(self, a: Number, b: Number) -> Number:
        if isinstance(a, Value):
            return a.equals(b)
        return b.equals(a) if isinstance(b, Value) else a == b

    def negated(self, truth: Number) -> Number:
        return ~truth if isinstance(truth, Value) else not truth

    def is_below(self, index: Number, limit: Number) -> Number:
        """Whether ``0 <= index < limit``, for integers."""
        if isinstance(index, int) and isinstance(limit, int):
            return 0 <= index < limit
        return self.emit(TRUTH, f"icmp ult i64 {spelt(index, INTEGER)}, {spelt(limit, INTEGER)}")

    def select(self, condition: Number, if_true: Number, if_false: Number) -> Number:
        if not isinstance(condition, Value):
            return if_true if condition else if_false
        type_ = type_of(if_true, if_false)
        choices = f"{type_} {spelt(if_true, type_)}, {type_} {spelt(if_false, type_)}"
        return self.emit(type_, f"select i1 {condition.name}, {choices}")

    def larger(self, a: Number, b: Number) -> Number:
        return self.select(a > b, a, b)

    def real(self, number: Number) -> Value:
        """Return any number as a double, on which operators follow IEEE and not Python."""
        return Value(self.emit, REAL, spelt(number, REAL))

    def integer(self, number: Number) -> Value:
        """Drop a double's fraction. NaN and what is out of range give an arbitrary integer."""
        converted = self.emit(INTEGER, f"fptosi double {spelt(number, REAL)} to i64")
        return self.emit(INTEGER, f"freeze i64 {converted.name}")

    def math(self, name: str, *arguments: Number) -> Value:
        """Call a function of doubles from C's library, such as ``exp`` or ``pow``."""
        symbol = f"llvm.{name}.f64" if name in _INTRINSICS else name
        types = ", ".join(REAL for _ in arguments)
        declaration = f"declare double @{symbol}({types}) nounwind willreturn memory(none)"
        self._declarations[declaration] = None
        operands = ", ".join(f"double {spelt(x, REAL)}" for x in arguments)
        return self.emit(REAL, f"call double @{symbol}({operands})")

    def call_address(self, function: Pointer, *arguments: Pointer) -> Value:
        """Call a C function that takes addresses and returns an ``int``."""
        operands = ", ".join(f"ptr {argument.address()}" for argument in arguments)
        result = self.emit("i32", f"call i32 {function.address()}({operands})")
        return self.emit(INTEGER, f"sext i32 {result.name} to i64")

    def call_python(self, callback: Callable[[], int]) -> Value:
        """Call Python, which must return an integer that is not negative.

        If it raises an exception, Ctrl-C's included, this function ends and raises it too.
        """
        self.kept.append(callback)
        self._declarations[_CALL_PYTHON] = None
        result = self.emit(INTEGER, f"call i64 @python(ptr inttoptr (i64 {id(callback)} to ptr))")
        self.require(result >= 0, RAISED)
        return result

    # Control

    def label(self) -> str:
        """Return a new name for a place in the code."""
        return f"b{next(self._serial)}"

    def place(self, label: str) -> None:
        """Put a label here."""
        self._lines.append(f"br label %{label}\n{label}:")

    def jump(self, label: str, condition: Number = True) -> None:
        """Go to a label if the condition holds."""
        following = self.label()
        if isinstance(condition, Value):
            self._lines.append(f"br i1 {condition.name}, label %{label}, label %{following}")
            self._lines.append(f"{following}:")
        elif condition:
            self._lines.append(f"br label %{label}\n{following}:")

    def jump_unless(self, label: str, condition: Number) -> None:
        if isinstance(condition, Value):
            following = self.label()
            self._lines.append(f"br i1 {condition.name}, label %{following}, label %{label}")
            self._lines.append(f"{following}:")
        else:
            self.jump(label, not condition)

    def require(self, condition: Number, status: int) -> None:
        """Return `status` unless the condition holds."""
        if condition is not True:
            self.jump_unless(self._exits.setdefault(status, self.label()), condition)

    def leave(self, status: int) -> None:
        """Return `status`."""
        self.require(False, status)

    @contextmanager
    def when(self, condition: Number) -> Iterator[None]:
        """Run a block only if the condition holds."""
        after = self.label()
        self.jump_unless(after, condition)
        yield
        self.place(after)

    @contextmanager
    def loop(self, count: Number) -> Iterator[Number]:
        """Run a block for each integer from 0 up to `count`, which is left out."""
        if count == 1:
            yield 0
            return
        before, top, bottom, after = (self.label() for _ in range(4))
        self.jump_unless(after, count > 0)
        self.place(before)
        self.place(top)
        index = self.emit(INTEGER, f"phi i64 [0, %{before}], [%{top}.next, %{bottom}]")
        yield index
        self.place(bottom)
        self._lines.append(f"%{top}.next = add nuw nsw i64 {index.name}, 1")
        self.jump(top, Value(self.emit, INTEGER, f"%{top}.next") < count)
        self.place(after)
