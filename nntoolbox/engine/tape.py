"""Work on fixed buffers, recorded once and run many times.

Small networks spend their time in Python, not in arithmetic. So a pass allocates its buffers
once, and records its work as a *tape* of calls whose arguments are already bound. A `Routine`
runs a tape, and with the extra ``fast`` compiles it once it is hot. That changes no digit.
"""

from collections.abc import Callable
from functools import partial
from typing import TypeGuard

import numpy as np
from numpy.typing import ArrayLike

from nntoolbox.arrays import Array, Indices
from nntoolbox.state import owned

Tape = list[Callable[..., object]]

# Each of these counts takes about as long as the work that it puts off.
HOT_RUNS = 150  # of one tape, before it is traced
HOT_CALLS = 100_000  # on all tapes together, before llvmlite is imported
_CALLS_INSIDE = 5  # about as many of NumPy as a `Pure` call makes


class Pure(partial):
    """A call of a Python function that may be compiled, as a ufunc or `dot` on a tape may.

    Whatever changes between runs must be in the arrays among its arguments.
    """


class AtStep(Pure):
    """A pure call that is given the number of the step as its last argument."""


def copying(place: Array, values: Array) -> Callable[[], object]:
    """Return the call that copies `values` into `place`."""
    return partial(place.__setitem__, ..., values)


def load(place: Array, series: Array, step: int) -> None:
    """Copy one step of a series into a buffer."""
    place[...] = series[step]


def store(series: Array, values: Array, step: int) -> None:
    """Copy a buffer into one step of a series."""
    series[step] = values


def assign(place: Array, function: Callable[..., ArrayLike], *arguments: object) -> None:
    """Keep a function's result in a buffer."""
    place[...] = function(*arguments)


def by_step(matrix: Array, steps: int, width: int) -> Array:
    """Return a view of a matrix's first columns, with the axes step, row and sample."""
    return matrix[:, : steps * width].reshape(len(matrix), steps, width).swapaxes(0, 1)


class _Usage:
    """How many calls of NumPy the routines have made from Python."""

    calls = 0


class Routine:
    """A tape that is run either alone, or for each of some steps."""

    def __init__(self, tape: Tape) -> None:
        self.tape = tape
        self._runs = 0  # that `_Usage` has not counted yet
        self._is_final = False
        self._native_loop: Callable[[Indices], None] | None = None

    @property
    def is_native(self) -> bool:
        """Whether the whole tape has been compiled."""
        return self._native_loop is not None

    def run(self) -> None:
        """Make each call once."""
        for call in self.tape:
            call()
        if not self._is_final:
            self._runs += 1
            if self._runs >= HOT_RUNS:
                self._compile_if_hot()

    def repeat(self, steps: Indices) -> None:
        """Make the calls for each step in turn."""
        if not self._is_final:
            self._runs += len(steps)
            if self._runs >= HOT_RUNS:
                self._interpret(steps[:1])  # a learning function makes its state at first use
                steps = steps[1:]
                self._compile_if_hot()
        (self._native_loop or self._interpret)(steps)

    def _interpret(self, steps: Indices) -> None:
        calls = [(call, isinstance(call, AtStep)) for call in self.tape]
        for step in steps.tolist():
            for call, takes_step in calls:
                if takes_step:
                    call(step)
                else:
                    call()

    def _compile_if_hot(self) -> None:
        usage = owned(_Usage)
        usage.calls += self._runs * sum(_CALLS_INSIDE if type(x) is Pure else 1 for x in self.tape)
        self._runs = 0
        if usage.calls < HOT_CALLS:
            return
        from nntoolbox import native

        self._is_final = True
        if native.is_enabled():
            self._compile()

    @np.errstate(all="ignore")
    def _compile(self) -> None:
        """Replace each stretch of calls that can be traced by one program."""
        from nntoolbox.engine.program import CallTable, CompiledTable
        from nntoolbox.engine.tracing import trace

        step, has_steps = np.zeros(1, np.int64), any(type(x) is AtStep for x in self.tape)
        parts: list[CallTable | Callable[..., object]] = []
        for call in self.tape:
            table = trace(call, step, type(call) is AtStep) if _is_pure(call) else None
            if table and parts and isinstance(parts[-1], CallTable):
                parts[-1].extend(table)
            else:
                parts.append(table or call)

        def call_of(table: CallTable) -> Callable[..., object]:
            program = CompiledTable(table)
            if len(parts) == 1:
                self._native_loop = program.repeat
            return AtStep(program.run_step) if has_steps else program.run

        self.tape = [call_of(x) if isinstance(x, CallTable) else x for x in parts]


def _is_pure(call: object) -> TypeGuard[partial[object]]:
    if not isinstance(call, partial):
        return False
    is_method = isinstance(getattr(call.func, "__self__", None), np.ndarray)
    return is_method or isinstance(call, Pure) or isinstance(call.func, np.ufunc)
