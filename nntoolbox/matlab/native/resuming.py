"""The points at which compiled code hands over to the ordinary way, and what is then left to do."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from nntoolbox.matlab.native.callees import Reach
from nntoolbox.matlab.native.passes import Passes
from nntoolbox.matlab.native.slots import Frame
from nntoolbox.matlab.native.variables import Known
from nntoolbox.matlab.syntax import tree
from nntoolbox.matlab.syntax.tree import Statement
from nntoolbox.native import Pointer

# How statements can end. Compiled code and its callbacks use the positions in this list.
ENDINGS = (None, "break", "continue", "return")
STOPPED = len(ENDINGS)  # an ordinary statement has left values that the code cannot go on with
FIRST_EXIT = STOPPED + 1

# The cells of a loop in the frame
DONE, COUNT, FIRST, STEP = range(4)


class Rest(NamedTuple):
    """The statements that are left in a block, and what follows them."""

    statements: Sequence[Statement]
    then: "Rest | Loop | None"


@dataclass(eq=False)
class Loop:
    """A loop that is under way, and what follows it. `DONE` counts the pass that has begun."""

    node: tree.For | tree.While
    cells: Pointer
    then: "Rest | Loop | None"
    rows: int | None = None  # of its table, whose address is in `FIRST`; None for a range
    table: Pointer | None = None  # where in the frame that is, if compiled code made it
    given: Passes | None = None  # otherwise, what it was given

    def start(self, frame: Frame, passes: Passes) -> None:
        """Have compiled code make these passes."""
        values, cells = passes.values, self.cells.offset
        self.given = passes
        frame.integers[cells + DONE], frame.integers[cells + COUNT] = passes.done, passes.count
        if isinstance(values, range):
            frame.integers[cells + FIRST], frame.integers[cells + STEP] = values.start, values.step
        else:
            frame.integers[cells + FIRST] = values.ctypes.data

    def done(self, frame: Frame) -> int:
        return frame.integers[self.cells.offset + DONE]

    def remaining(self, frame: Frame) -> Passes:
        """Return the passes that have not begun."""
        done, count, first, step = frame.integers[self.cells.offset : self.cells.offset + 4]
        if self.given:
            return Passes(self.given.values, done)
        if self.table is None or self.rows is None:
            return Passes(range(first, first + count * step, step), done)
        elements = frame.array[self.table.offset :][: self.rows * count]
        return Passes(elements.reshape((self.rows, count), order="F"), done)


@dataclass(eq=False)
class Exit:
    """A guard has failed, so `node` and all that follows it are still to do."""

    node: Statement
    rest: Rest
    reason: str


@dataclass(eq=False)
class Ordinary:
    """A statement that compiled code has run the ordinary way."""

    node: Statement  # as the script has it
    statement: Statement  # what is run, which may be only its test or its header
    reason: str
    rest: Rest | Loop | None
    reach: Reach = Reach.EVERYTHING
    expected: dict[Any, Known] = field(default_factory=dict)  # what must hold after it
    if_true: Rest | None = None  # for a test, what follows if that holds
    loop: Loop | None = None  # for the header of a loop

    @property
    def only_prints(self) -> bool:
        """Whether it is sure to keep none of the values that it is given."""
        match self.statement:
            case tree.Evaluate(tree.Index(tree.Name("disp" | "fprintf")) | tree.Name()):
                return self.reach is not Reach.EVERYTHING
        return False
