"""Machine code that runs a table of array operations without coming back to Python.

Each row of the table calls a *strided loop*, the C function inside a ufunc. They are NumPy's
own loops, so the digits are NumPy's too. Only the code that walks the table is compiled, and
that once, so a new table costs no more than filling it in.
"""

import ctypes
import operator
from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import Any, NamedTuple

import numpy as np

from nntoolbox import native
from nntoolbox.arrays import Indices

# Where a row's fields begin. There is room for three operands, and for matmul's core axes.
_LOOP, _REPEATS, _ADDRESSES, _STARTS, _COUNTERS, _SCALES, _JUMPS = 0, 3, 4, 7, 10, 13, 16
_LENGTHS, _STRIDES, _ROW = 19, 23, 32
_OPERANDS = 3

_STEPS_AT_ONCE = 128  # Python hears of Ctrl-C only between calls
_ZERO = np.zeros(1, np.int64)

COMPARISONS: dict[np.ufunc, Callable[[Any, Any], Any]] = {
    np.less: operator.lt,
    np.less_equal: operator.le,
    np.greater: operator.gt,
    np.greater_equal: operator.ge,
    np.equal: native.Value.equals,
}


class StridedLoop(NamedTuple):
    """The addresses of a strided loop, its context and its data, and what keeps them valid."""

    addresses: tuple[int, int, int]
    owner: object


class Address(NamedTuple):
    """An operand's address: `start`, plus `scale` times the integer that `counter` holds then."""

    start: int
    counter: Indices = _ZERO
    scale: int = 0


class Axis(NamedTuple):
    """A length, and the bytes by which each operand moves along it."""

    length: int
    strides: tuple[int, ...]


@cache
def ufunc_loop(ufunc: Any) -> StridedLoop:
    """Return a ufunc's loop for doubles. A comparison's gives 0.0 or 1.0.

    See the docstring of ``numpy.ufunc._get_strided_loop``. If NumPy changes that layout, it
    renames the capsule, and this raises `ValueError`. If it drops those private methods, this
    raises `AttributeError`. Either way `trace` gives up, and the call runs in NumPy.
    """
    if ufunc in COMPARISONS:
        return _comparison_loop(COMPARISONS[ufunc])
    _, capsule = ufunc._resolve_dtypes_and_context((np.dtype(float),) * ufunc.nargs)
    ufunc._get_strided_loop(capsule)
    signature = ctypes.PYFUNCTYPE(ctypes.POINTER(ctypes.c_int64), ctypes.py_object, ctypes.c_char_p)
    contents = signature(("PyCapsule_GetPointer", ctypes.pythonapi))
    loop, context, data = contents(capsule, b"numpy_1.24_ufunc_call_info")[:3]
    return StridedLoop((loop, context, data), capsule)


def _own_loop(write: Callable[..., None], operands: int) -> StridedLoop:
    """Compile a strided loop. `write` is given the length, and each operand's start and stride."""
    code = native.Function(parameters=5)
    _, addresses, lengths, strides, _ = (p.of(native.INTEGER) for p in code.parameters)
    places = [(addresses.pointer_at(k), strides[k] // 8) for k in range(operands)]
    write(code, lengths[0], *places)
    function: Any = native.load(code, level=1)
    return StridedLoop((ctypes.cast(function, ctypes.c_void_p).value or 0, 0, 0), function)


def _comparison_loop(compare: Callable[[Any, Any], Any]) -> StridedLoop:
    def write(code: native.Function, length: native.Number, *places: Any) -> None:
        with code.loop(length) as i:
            a, b, out = (start + i * stride for start, stride in places)
            out[0] = compare(a[0], b[0])

    return _own_loop(write, operands=3)


@cache
def argmax_loop() -> StridedLoop:
    """Return the loop that finds the first NaN or, without one, the first of the greatest."""

    def write(code: native.Function, length: native.Number, *places: Any) -> None:
        (x, stride), (out, _) = places
        greatest, position, end = code.variable(x[0]), code.variable(0), code.label()
        with code.loop(length) as i:
            value = x[i * stride]
            with code.when(~(value <= greatest.value)):
                greatest.value, position.value = value, i
                code.jump(end, value.differs(value))
        code.place(end)
        out.of(native.INTEGER)[0] = position.value

    return _own_loop(write, operands=2)


@cache
def _driver() -> Callable[..., int]:
    """Compile the function that runs a table for each of some steps."""
    code = native.Function(parameters=1)
    control = code.parameters[0].of(native.INTEGER)
    table, step = (control.pointer_at(k).of(native.INTEGER) for k in (0, 1))
    rows, count, steps = control[2], control[3], control + 4
    with code.loop(count) as k:
        step[0] = steps[k]
        with code.loop(rows) as number:
            row = table + number * _ROW
            starts = [
                row[_STARTS + j]
                + row[_SCALES + j] * row.pointer_at(_COUNTERS + j).of(native.INTEGER)[0]
                for j in range(_OPERANDS)
            ]
            loop, context, data = (row.pointer_at(_LOOP + j) for j in range(3))
            with code.loop(row[_REPEATS]) as repeat:
                for j, start in enumerate(starts):
                    row[_ADDRESSES + j] = start + repeat * row[_JUMPS + j]
                code.call_address(
                    loop, context, row + _ADDRESSES, row + _LENGTHS, row + _STRIDES, data
                )
    return native.load(code, level=1)


def _padded(numbers: Sequence[int], length: int) -> list[int]:
    return [*numbers, *[0] * (length - len(numbers))]


class CallTable:
    """Operations in order, with the objects whose addresses they hold."""

    def __init__(self, step: Indices) -> None:
        self.step = step  # where the number of the step is while the table runs
        self.step_limit = np.iinfo(np.int64).max  # the shortest axis that it indexes
        self.rows: list[list[int]] = []
        self.kept: list[object] = []

    def add(
        self,
        loop: StridedLoop,
        places: Sequence[Address],
        outer: Sequence[Axis],
        lengths: Sequence[int],
        strides: Sequence[int],
    ) -> None:
        """Add a call of a loop with its `lengths` and `strides`, at each point of `outer`."""
        if len(outer) > 1:
            for k in range(outer[0].length):
                shifts = zip(places, outer[0].strides)
                moved = [x._replace(start=x.start + k * stride) for x, stride in shifts]
                self.add(loop, moved, outer[1:], lengths, strides)
            return
        repeats, jumps = outer[0] if outer else Axis(1, ())
        starts, counters, scales = zip(*places, *[Address(0)] * (_OPERANDS - len(places)))
        self.kept += [loop, counters]
        self.rows.append(
            [
                *loop.addresses,
                repeats,
                *starts,  # the driver writes each call's addresses over these
                *starts,
                *(counter.ctypes.data for counter in counters),
                *scales,
                *_padded(jumps, _OPERANDS),
                *_padded(lengths, _STRIDES - _LENGTHS),
                *_padded(strides, _ROW - _STRIDES),
            ]
        )

    def extend(self, other: "CallTable") -> None:
        """Add the operations of another table, which has the same `step`."""
        self.rows += other.rows
        self.kept += other.kept
        self.step_limit = min(self.step_limit, other.step_limit)


class CompiledTable:
    """A finished table, ready to run."""

    def __init__(self, table: CallTable) -> None:
        self._table, self._rows = table, np.array(table.rows, np.int64)
        header = [self._rows.ctypes.data, table.step.ctypes.data, len(self._rows), 1]
        self._control = np.array(_padded(header, len(header) + _STEPS_AT_ONCE), np.int64)
        self._count, self._steps = np.split(self._control[len(header) - 1 :], [1])
        # Runs once, if the table has no use for the step. The pointer keeps the table alive.
        pointer: Any = ctypes.c_void_p(self._control.ctypes.data)
        pointer.kept = self._control, self._rows, table
        self.run = partial(_driver(), pointer)

    def run_step(self, step: int) -> None:
        """Run for one step."""
        self._check(step)
        self._count[0], self._steps[0] = 1, step
        self.run()

    def repeat(self, steps: Indices) -> None:
        """Run for each step in turn."""
        self._check(int(steps.astype(np.uint64).max(initial=0)))
        for first in range(0, len(steps), _STEPS_AT_ONCE):
            some = steps[first : first + _STEPS_AT_ONCE]
            self._count[0], self._steps[: len(some)] = len(some), some
            self.run()

    def _check(self, step: int) -> None:
        if not 0 <= step < self._table.step_limit:  # machine code would not notice
            raise IndexError(f"Step {step} is outside a series of {self._table.step_limit}.")
