"""Counts the work of loops and functions, and has them compiled once that will pay.

Work is counted in nodes of the syntax tree, never in time, so a script always runs the same way.
The compiler is imported only when something is hot.
"""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

from nntoolbox.matlab.emit.modules import Site
from nntoolbox.matlab.native.ordinary_way import OrdinaryWay
from nntoolbox.matlab.native.passes import ENDLESS, UNFIT, Passes
from nntoolbox.matlab.runtime.workspace import Workspace
from nntoolbox.matlab.syntax import tree
from nntoolbox.state import owned

if TYPE_CHECKING:
    from nntoolbox.matlab.native.kernel import Kernel

_MOST_COMPILATIONS = 8
_USUAL_PASSES = 10
_CHANGING = "the kinds of its values keep changing"


class WorkCount:
    """A session's count of the work done the ordinary way, and the amounts at which it compiles."""

    def __init__(self) -> None:
        self.work = 0
        self.places: dict[tree.Node, HotPlace] = {}
        self.warm = 5_000  # by now, a loop's variables have their usual kinds
        self.worthwhile = 250_000  # about the work that takes as long as compiling
        self.entering = 150  # and as entering compiled code
        self.is_eager = False

    def make_eager(self) -> None:
        """Compile everything as soon as it has run once, and hide no fault. This is for tests."""
        self.warm, self.worthwhile, self.entering, self.is_eager = 0, 0, 0, True

    def place(self, site: Site) -> "HotPlace":
        if site.node not in self.places:
            self.places[site.node] = HotPlace(site, self)
        return self.places[site.node]


def loop_passes(
    ws: Workspace, site: Site, values: Iterable[Any] = ENDLESS, returned: list[bool] | None = None
) -> Iterable[Any]:
    """Give the values for those passes of a loop that are not made by compiled code.

    If that code meets ``return``, the loop ends, and `returned` is no longer empty.
    """
    count = owned(WorkCount)
    place = count.place(site)
    if type(values) is range and len(values) * place.full_size < count.entering:
        count.work += len(values) * place.size
        return values
    passes = None if place.refusal else Passes.of(values)
    return place.passes(ws, passes, returned) if passes else values


def ran_compiled(ws: Workspace, site: Site) -> bool:
    """Run a function's body if that is compiled. An anonymous one leaves its result in ``ans``."""
    place = owned(WorkCount).place(site)
    return not place.refusal and place.call(ws)


class HotPlace:
    """One loop or function, with its counts and its compiled code."""

    def __init__(self, site: Site, count: WorkCount) -> None:
        self.site, self._count = site, count
        self.size, self.full_size = _size(site.node, 0), _size(site.node, _USUAL_PASSES)
        self.work = 0  # done the ordinary way, since it was last compiled
        self.kernel: Kernel | None = None
        self.compilations = 0
        self.refusal = ""  # why it will not be compiled
        self.ordinary: list[tuple[tree.Place, str]] = []  # what was left out of its code, and why
        self._ordinary_way = OrdinaryWay(site, loop_passes)
        self._lessons: Any = None
        self._first_numbers: dict[str, float] | None = None
        self._last_call: Workspace | None = None  # shows the kinds of a function's own variables

    def passes(self, ws: Workspace, passes: Passes, returned: list[bool] | None) -> Iterator[Any]:
        count, made, work = self._count, 0, 0  # the ordinary passes of this run, and their work
        self._note_first_numbers(ws)
        while passes.done < passes.count and not self.refusal:
            if not self.kernel and made and self._is_hot(passes, made, work):
                self._compile(ws, passes)
            ending = self._run(ws, passes)
            if ending == UNFIT:
                before = count.work
                count.work += self.size
                yield next(passes)
                made, work = made + 1, work + count.work - before
                self.work += count.work - before
            elif ending in ("break", "return"):
                if returned is not None and ending == "return":
                    returned.append(True)
                return
        yield from passes.rest()

    def _is_hot(self, passes: Passes, made: int, work: int) -> bool:
        """Whether enough work is left in this run of a loop, or has been done in all its runs."""
        if self.work < self._count.warm or not self.work:
            return False
        left = 4 * work if passes.values is ENDLESS else work * (passes.count - passes.done) // made
        return max(left, self.work) >= self._count.worthwhile

    def call(self, ws: Workspace) -> bool:
        if self._last_call is not None:
            self._compile(ws, None)
        if self._run(ws, None) != UNFIT:
            return True
        self._note_first_numbers(ws)
        self._count.work += self.size
        self.work += self.full_size
        if not self.kernel and 2 * self.work >= self._count.worthwhile:
            self._last_call = ws
        return False

    def _note_first_numbers(self, ws: Workspace) -> None:
        if self._first_numbers is None:
            self._first_numbers = {k: x for k, x in vars(ws).items() if isinstance(x, float)}

    def _varying_names(self, ws: Workspace) -> Iterator[str]:
        """Give the numbers that differ from run to run, so must not be built into the code."""
        for name, first in (self._first_numbers or {}).items():
            if not isinstance(now := vars(ws).get(name), float) or now != first:
                yield name
        for outer in self._count.places:
            if isinstance(outer, tree.For) and self.site.node in tree.walk(outer):
                yield outer.variable.id

    def _run(self, ws: Workspace, passes: Passes | None) -> str | None:
        if not (kernel := self.kernel) or kernel.is_running:
            return UNFIT
        self._count.work += self._count.entering
        ending = kernel.run(ws, passes)
        if kernel.is_outdated:
            self.kernel, self.work = None, 0
            self.refusal = _CHANGING if self.compilations >= _MOST_COMPILATIONS else ""
        return ending

    def _compile(self, ws: Workspace, passes: Passes | None) -> None:
        from nntoolbox.matlab.native.kernel import Kernel
        from nntoolbox.matlab.native.variables import Lessons

        self._lessons = lessons = self._lessons or Lessons()
        lessons.varying |= {(name,) for name in self._varying_names(ws)}
        earlier, self._last_call = self._last_call, None
        self.compilations += 1
        try:
            kernel = Kernel(self.site, passes, (ws, earlier or ws), lessons, self._ordinary_way)
            self.ordinary, self.refusal = kernel.left_out, self._objection_to(kernel)
            if not self.refusal:
                kernel.load()
                self.kernel = kernel
        except Exception as error:  # the script itself is sound, and can go on without
            if self._count.is_eager:
                raise
            self.refusal = f"the compiler failed ({error!r})"

    def _objection_to(self, kernel: "Kernel") -> str:
        if not kernel.is_settled:
            return _CHANGING
        if kernel.can_run and (kernel.pays or self._count.is_eager):
            return ""
        return "too little of it can be compiled" if self.ordinary else "it is too short to gain"


def _size(node: tree.Node, passes: int) -> int:
    """Count the nodes in and below this one, taking each inner loop to make so many passes."""
    return 1 + sum(
        _size(part, passes) * (passes if isinstance(part, tree.For | tree.While) else 1)
        for part in tree.children(node)
    )
