"""Counts the work of loops and functions, and has them compiled once that will pay.

Work is counted in nodes of the syntax tree, never in time, so a script always runs the same way.
The compiler is imported only when something is hot.
"""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

from nntoolbox.matlab.emit.modules import Site
from nntoolbox.matlab.native.passes import ENDLESS, UNFIT, Passes
from nntoolbox.matlab.runtime.session import current
from nntoolbox.matlab.runtime.workspace import Workspace, set_variable
from nntoolbox.matlab.syntax import tree
from nntoolbox.state import owned

if TYPE_CHECKING:
    from nntoolbox.matlab.native.kernel import Kernel

_MOST_COMPILATIONS = 8
_USUAL_PASSES = 10
_CHANGING = "the kinds of its values keep changing"


class WorkCount:
    """A session's count of work, and the amounts at which it compiles."""

    def __init__(self) -> None:
        self.work = 0
        self.places: dict[tree.Node, HotPlace] = {}
        self.warm = 5_000  # by now, a loop's variables have their usual kinds
        self.worthwhile = 250_000  # about the work that takes as long as compiling
        self.least_run = 150  # less than this does not pay for entering compiled code

    @property
    def is_eager(self) -> bool:
        """Whether to compile even what is unlikely to pay, as tests do."""
        return not self.worthwhile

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
    counter = owned(WorkCount)
    place = counter.place(site)
    if type(values) is range and len(values) * place.full_size < counter.least_run:
        counter.work += len(values) * place.size
        return values
    passes = None if place.refusal else Passes.of(values)
    return place.passes(ws, passes, returned) if passes else values


def ran_compiled(ws: Workspace, site: Site) -> bool:
    """Run a function's body if that is compiled. An anonymous one leaves its result in ``ans``."""
    place = owned(WorkCount).place(site)
    return not place.refusal and place.call(ws)


class HotPlace:
    """One loop or function: its counts, its compiled code, and the ordinary way for its parts."""

    def __init__(self, site: Site, counter: WorkCount) -> None:
        self.site, self._counter = site, counter
        self.size, self.full_size = _size(site.node, 0), _size(site.node, _USUAL_PASSES)
        self.work = 0  # done the ordinary way, since it was last compiled
        self.kernel: Kernel | None = None
        self.compilations = 0
        self.refusal = ""  # why it will not be compiled
        self.ordinary: list[tuple[tree.Place, str]] = []  # what was left out of its code, and why
        self._is_anonymous = isinstance(site.node, tree.Lambda)
        self._lessons: Any = None
        self._first_numbers: dict[str, float] | None = None
        self._translated: dict[tuple[tree.Node, bool], Any] = {}

    def passes(self, ws: Workspace, passes: Passes, returned: list[bool] | None) -> Iterator[Any]:
        counter, begun, work = self._counter, passes.done, 0
        self._look(ws)
        while passes.done < passes.count and not self.refusal:
            if not self.kernel and work >= counter.warm and self._pays(passes, begun, work):
                self._compile(ws, passes)
            ending = self._run(ws, passes) if self.kernel else UNFIT
            if ending == UNFIT:
                before = counter.work
                counter.work += self.size
                yield next(passes)
                work += counter.work - before
                self.work += counter.work - before
            elif ending in ("break", "return"):
                if returned is not None and ending == "return":
                    returned.append(True)
                return
            if not self.kernel and self.work >= counter.worthwhile:
                work = max(work, counter.warm)
        yield from passes.rest()

    def _pays(self, passes: Passes, begun: int, work: int) -> bool:
        """Whether the work that is left in this run, or all that has been done, is enough."""
        if passes.values is ENDLESS:
            expected = 4 * self.work
        else:
            expected = work * (passes.count - passes.done) // max(passes.done - begun, 1)
        return self.work > 0 and max(expected, self.work) >= self._counter.worthwhile

    def call(self, ws: Workspace) -> bool:
        if not self.kernel:
            self._look(ws)
            self._counter.work += self.size
            self.work += self.full_size
            if 2 * self.work < self._counter.worthwhile or self.work == self.full_size:
                return False
            self._compile(ws, None)
        return self.kernel is not None and self._run(ws, None) != UNFIT

    def _look(self, ws: Workspace) -> None:
        """Note the numbers of the first run, to tell later which of them are not constants."""
        if self._first_numbers is None:
            self._first_numbers = {k: x for k, x in vars(ws).items() if isinstance(x, float)}

    def _run(self, ws: Workspace, passes: Passes | None) -> str | None:
        kernel = self.kernel
        assert kernel
        if kernel.is_running:
            return UNFIT
        ending = kernel.run(ws, passes, finishes=not self._is_anonymous)
        if kernel.is_outdated:
            self.kernel, self.work = None, 0
            if self.compilations >= _MOST_COMPILATIONS:
                self.refusal = _CHANGING
        return ending

    def _compile(self, ws: Workspace, passes: Passes | None) -> None:
        from nntoolbox.matlab.native.kernel import Kernel
        from nntoolbox.matlab.native.variables import Lessons

        node, variables = self.site.node, vars(ws)
        self._lessons = self._lessons or Lessons()
        for name, number in (self._first_numbers or {}).items():
            if not isinstance(variables.get(name), float) or variables[name] != number:
                self._lessons.varying.add((name,))
        for outer in self._counter.places:
            if isinstance(outer, tree.For) and node in tree.walk(outer):
                self._lessons.varying.add((outer.variable.id,))
        if isinstance(node, tree.Lambda):
            body = tree.Assign([tree.Name("ans")], node.body, place=self.site.place)
            node = self._lessons.made(
                node, lambda: tree.Function("", [], ["ans"], [body], place=body.place)
            )
        self.compilations += 1
        kernel = Kernel(node, passes, ws, self._lessons, self)
        self.ordinary = [*dict.fromkeys((x.node.place, x.reason) for x in kernel.draft.ordinary)]
        if not kernel.is_settled:
            self.refusal = _CHANGING
        elif self._is_anonymous and self.ordinary:
            self.refusal = self.ordinary.pop()[1]
        elif not (kernel.draft.pays(is_function=not passes) or self._counter.is_eager):
            self.refusal = "too little of it can be compiled" if self.ordinary else "it is short"
        else:
            kernel.load()
            self.kernel = kernel

    # The ordinary way

    def _translation(self, node: tree.Statement, ws: Workspace, is_header: bool = False) -> Any:
        if (node, is_header) not in self._translated:
            session, source = current(), self.site.source
            module = session.translator(source, ws._scope)
            translate = module.loop_values if is_header else module.fragment
            self._translated[node, is_header] = session.define(
                source, ws._scope, lambda: translate(node, vars(ws).keys())
            )
        return self._translated[node, is_header]

    def run(self, statement: tree.Statement, ws: Workspace) -> str | None:
        return self._translation(statement, ws)(ws)

    def values(self, loop: tree.For, ws: Workspace) -> Iterable[Any]:
        return self._translation(loop, ws, is_header=True)(ws)

    def finish(self, loop: tree.For, values: Iterable[Any], ws: Workspace) -> str | None:
        returned: list[bool] = []
        site = self.site._replace(node=loop, place=loop.place)
        for value in loop_passes(ws, site, values, returned):
            set_variable(ws, loop.variable.id, value)
            ending = next(filter(None, (self.run(statement, ws) for statement in loop.body)), None)
            if ending in ("break", "return"):
                return None if ending == "break" else ending
        return "return" if returned else None


def _size(node: tree.Node, passes: int) -> int:
    """Count the nodes in and below this one, taking each inner loop to make so many passes."""
    return 1 + sum(
        _size(part, passes) * (passes if isinstance(part, tree.For | tree.While) else 1)
        for part in tree.children(node)
    )
