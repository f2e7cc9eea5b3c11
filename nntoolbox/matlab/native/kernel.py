"""A compiled loop or function: running it, and handing over to the ordinary way."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any, NamedTuple

from nntoolbox import native
from nntoolbox.matlab.emit.modules import Site
from nntoolbox.matlab.native.exchange import Exchange, Traffic
from nntoolbox.matlab.native.loops import Loops
from nntoolbox.matlab.native.ordinary_way import OrdinaryWay
from nntoolbox.matlab.native.passes import UNFIT, Passes
from nntoolbox.matlab.native.resuming import ENDINGS, FIRST_EXIT, STOPPED, Exit, Ordinary, Rest
from nntoolbox.matlab.native.statements import Statements, Then
from nntoolbox.matlab.native.terms import GROWS, NO_VALUE
from nntoolbox.matlab.native.variables import Lessons, Plan
from nntoolbox.matlab.runtime.workspace import Workspace
from nntoolbox.matlab.syntax import tree
from nntoolbox.matlab.syntax.tree import Statement

_MOST_DRAFTS = 30
_SETBACKS_BORNE = 12  # a guard may fail this often, and then once in `_RARELY` passes
_RARELY = 50


class _Waiting(NamedTuple):
    """A loop whose values are known, and which has not begun."""

    node: tree.For
    values: Iterable[Any]
    then: Then


class Kernel:
    """The code for a loop and its `passes`, or else for a function.

    It is made for what the first of the `workspaces` holds. The second is from an earlier run.
    """

    def __init__(
        self,
        site: Site,
        passes: Passes | None,
        workspaces: tuple[Workspace, Workspace],
        lessons: Lessons,
        ordinary_way: OrdinaryWay,
    ) -> None:
        self._lessons, self._ordinary_way = lessons, ordinary_way
        self._is_anonymous = isinstance(site.node, tree.Lambda)
        node: Any = (
            lessons.made(site.node, partial(_as_function, site))
            if self._is_anonymous
            else site.node
        )
        self._outputs: Sequence[str] = () if passes else node.outputs
        self._loop: Any = None
        plan = Plan(*workspaces, [node] if passes else node.body, lessons)
        for _ in range(_MOST_DRAFTS):
            plan.is_stale = False
            self._draft = Statements(plan, lambda ordinary: partial(self._call, ordinary))
            loops = Loops(self._draft)
            if passes:
                self._loop = loops.outermost(node, passes)
            else:
                self._draft.block(node.body, None)
            if not plan.is_stale:
                break
        plan.ws = plan.earlier = None
        self.left_out = [*dict.fromkeys((x.node.place, x.reason) for x in self._draft.ordinary)]
        self.is_settled, self.pays = not plan.is_stale, self._draft.pays(is_function=not passes)
        self.can_run = not (self._is_anonymous and self.left_out)
        self.is_running = self.is_outdated = False
        self._all_passes = loops.passes
        self._rounds = 0  # passes of the outermost loop, or calls
        self._failures: Counter[Exit] = Counter()
        self._resumption: tuple[Any, str | None] = (None, None)
        self._ws: Any = None

    def load(self) -> None:
        """Turn the draft into machine code."""
        self._exchange = exchange = Exchange(self._draft)
        self._traffic = {x: exchange.traffic_of(x) for x in self._draft.ordinary}
        self._results = exchange.only(self._outputs)
        self._function = native.load(self._draft.code, level=1)

    def run(self, ws: Workspace, passes: Passes | None) -> str | None:
        """Run until the end, or until a failed guard has had its pass finished the ordinary way.

        Returns the jump that ended it, if any, or `UNFIT` if it has done nothing.
        """
        self._ws, self.is_running = ws, True
        try:
            if not self._enter(ws, passes):
                self.is_outdated = True
                return UNFIT
            status = self._run_compiled(ws, passes)
            if status < STOPPED:
                return ENDINGS[status]
            if status >= FIRST_EXIT:
                self._note(exit_ := self._draft.exits[status - FIRST_EXIT])
                self._resumption = exit_.rest, None
            return UNFIT if self._is_anonymous else self._finish(*self._resumption)
        finally:
            self._ws, self.is_running = None, False

    def _enter(self, ws: Workspace, passes: Passes | None) -> bool:
        exchange = self._exchange
        if passes:
            self._loop.start(exchange.frame, passes)
        fits = not passes or passes.rows == self._loop.rows
        if fits and self._load(ws, exchange.everything, self._lessons.at_start):
            return True
        exchange.release(exchange.everything)
        return False

    def _run_compiled(self, ws: Workspace, passes: Passes | None) -> int:
        exchange, traffic = self._exchange, self._exchange.everything
        try:
            status = self._function(exchange.frame.address)
            if not passes and status < STOPPED and not ws._frame.shared:
                traffic = self._results
        finally:
            exchange.store(ws, traffic)
        if passes:
            self._rounds -= passes.done
            passes.done = self._loop.done(exchange.frame)
        self._rounds += passes.done if passes else 1
        return status

    def _load(self, ws: Workspace, traffic: Traffic, seen: Any) -> bool:
        fits = self._exchange.load(ws, traffic, seen)
        if self._is_often(self._exchange.lost_blocks, is_nested=True):
            self._lessons.draws_ahead = fits = False
        return fits

    def _call(self, ordinary: Ordinary) -> int:
        """Run a statement the ordinary way, for the compiled code."""
        ws, traffic, loop = self._ws, self._traffic[ordinary], ordinary.loop
        self._exchange.store(ws, traffic)
        ending, fits = None, True
        rest: Any = ordinary.rest
        if loop:
            assert isinstance(loop.node, tree.For)
            values = self._ordinary_way.values(loop.node, ws)
            if passes := Passes.in_a_row(values):
                loop.start(self._exchange.frame, passes)
            else:
                self._lessons.whole_loops.add(loop.node)
                fits = False
            rest = _Waiting(loop.node, passes or values, loop.then)
        else:
            ending = self._ordinary_way.run(ordinary.statement, ws)
        if self._load(ws, traffic, self._lessons.after.setdefault(ordinary.node, {})) and fits:
            return ENDINGS.index(ending)
        self.is_outdated = True
        self._resumption = (
            (ordinary.if_true, None) if ending and ordinary.if_true else (rest, ending)
        )
        return STOPPED

    def _finish(self, rest: Any, ending: str | None) -> str | None:
        """Do the ordinary way what is left of the outermost loop's pass, or of the function."""
        way, ws = self._ordinary_way, self._ws
        while rest is not self._loop:
            if isinstance(rest, Rest):
                ending = ending or way.run_all(rest.statements, ws)
            elif ending in ("break", "return"):
                ending = None if ending == "break" else ending
            elif isinstance(rest, _Waiting):
                ending = way.finish(rest.node, rest.values, ws)
            elif isinstance(rest.node, tree.For):
                ending = way.finish(rest.node, rest.remaining(self._exchange.frame), ws)
            else:
                ending = way.run(rest.node, ws)
            rest = rest.then
        return ending

    def _is_often(self, setbacks: int, is_nested: bool) -> bool:
        if setbacks < _SETBACKS_BORNE:
            return False
        inner = self._exchange.frame.integers[self._all_passes.offset] if is_nested else 0
        return setbacks * _RARELY >= max(inner, self._rounds)

    def _note(self, exit_: Exit) -> None:
        """Count a failed guard. If it fails often, the next compilation will avoid it."""
        self._failures[exit_] += 1
        rest: Then = exit_.rest
        while isinstance(rest, Rest):
            rest = rest.then
        if self._is_often(self._failures[exit_], is_nested=rest is not self._loop):
            self.is_outdated, lessons = True, self._lessons
            if exit_.reason in (GROWS, NO_VALUE) and exit_.node not in lessons.retried:
                lessons.retried.add(exit_.node)
            else:
                lessons.ordinary[exit_.node] = exit_.reason


def _as_function(site: Site) -> tree.Function:
    """Return an anonymous function as one whose output is ``ans``."""
    assert isinstance(site.node, tree.Lambda)
    body: list[Statement] = [tree.Assign([tree.Name("ans")], site.node.body, place=site.place)]
    return tree.Function("", [], ["ans"], body, place=site.place)
