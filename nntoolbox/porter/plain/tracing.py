"""Running a script to learn what each expression gives and what each statement does."""

import functools
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from nntoolbox.errors import ToolboxError
from nntoolbox.matlab.bridge import to_python
from nntoolbox.matlab.emit.code import Code, call
from nntoolbox.matlab.emit.expressions import Expressions
from nntoolbox.matlab.emit.statements import Statements
from nntoolbox.matlab.graphics.current import all_axes, open_figures
from nntoolbox.matlab.graphics.objects import Graphic
from nntoolbox.matlab.kinds import Shape
from nntoolbox.matlab.registry import FUNCTIONS
from nntoolbox.matlab.runtime.workspace import Workspace, variables_of
from nntoolbox.matlab.syntax import tree
from nntoolbox.matlab.syntax.sources import Source
from nntoolbox.matlab.syntax.tree import Name, Node, Statement, as_call
from nntoolbox.matlab.values.array import own
from nntoolbox.matlab.values.dtypes import shape_of
from nntoolbox.matlab.values.names import to_attribute
from nntoolbox.porter.checking.running import Outcome, Script, run_script
from nntoolbox.porter.checking.watched import WatchedModule, WatchedSession
from nntoolbox.porter.plain.seen import Seen

_FIRST_PASSES = 8
_UNWATCHED = tree.Number | tree.Text | tree.End | tree.Colon


def is_sampled(count: int) -> bool:
    """Whether a statement's result is kept, the `count`-th time that it runs."""
    return count <= _FIRST_PASSES or not count & (count - 1)


def is_graphics(name: str) -> bool:
    """Whether a function of MATLAB draws, or works on what is drawn."""
    group = FUNCTIONS[name].group if name in FUNCTIONS else ""
    return ".graphics" in group or group.endswith("plotting")


def prefixes(target: Node) -> list[Node]:
    """Return ``s`` and ``s.a`` for ``s.a(k)``: what an assignment changes a part of."""
    return (
        [*prefixes(target.base), target.base] if isinstance(target, tree.Index | tree.Field) else []
    )


@dataclass
class Growth:
    """What assignment to a part did to the whole."""

    created: bool = False
    grew: bool = False
    added: set[int] = field(default_factory=set)  # how many rows or columns, in each pass


@dataclass
class Drawing:
    """What a statement did to the figures."""

    axes: set[Graphic] = field(default_factory=set)  # current afterwards
    erased: set[str] = field(default_factory=set)  # the kinds of plot that it replaced
    opened: bool = False  # a figure
    was_first: bool = False  # in its axes


@dataclass
class Run:
    """One traced run, with some of the values that each statement assigned."""

    script: Script
    outcome: Outcome = field(default_factory=Outcome)
    counts: Counter[Statement] = field(default_factory=Counter)
    samples: dict[tuple[Statement, int], dict[str, Any]] = field(default_factory=dict)


class Trace:
    """All that was seen in one or more runs. Traced code calls the methods with nodes' numbers."""

    def __init__(self) -> None:
        self.sources: dict[tuple[str, str], Source] = {}
        self.runs: list[Run] = []
        self.seen: dict[Node, Seen] = defaultdict(Seen)
        self.outputs: dict[tuple[Node, int], Seen] = defaultdict(Seen)  # past the first
        self.functions: set[Node] = set()  # names that proved not to be variables
        self.loaded: dict[Statement, dict[str, Seen]] = defaultdict(dict)
        self.growth: dict[Node, Growth] = defaultdict(Growth)
        self.drawing: dict[Statement, Drawing] = defaultdict(Drawing)
        self.nodes: list[Any] = []
        self.notes: list[Callable[[Any], Any]] = []

    def run(self, script: Script) -> Run:
        self.runs.append(run := Run(script))
        run.outcome = run_script(script, functools.partial(_TracingSession, self, _Expressions))
        return run

    def has_run(self, statement: Statement) -> bool:
        return any(run.counts[statement] for run in self.runs)

    def output(self, node: Node, k: int) -> Seen:
        return self.outputs[node, k] if k else self.seen[node]

    def number(self, node: Node) -> str:
        self.nodes.append(node)
        self.notes.append(self.seen[node].note)
        return str(len(self.nodes) - 1)

    def called(self, number: int, variable: Any, result: Any) -> Any:
        node = self.nodes[number]
        name = getattr(node, "base", node)
        if variable is None:
            self.functions.add(name)
        elif name is not node:
            self.seen[name].note(variable)
        for k, value in enumerate(result if type(result) is tuple else [result]):
            self.output(node, k).note(value)
        return result

    def ran(self, number: int) -> None:
        self.runs[-1].counts[self.nodes[number]] += 1

    def assigned(self, number: int, ws: Workspace) -> None:
        statement, run = self.nodes[number], self.runs[-1]
        count = run.counts[statement] = run.counts[statement] + 1
        if is_sampled(count):
            values = {name: vars(ws)[to_attribute(name)] for name in tree.bound_names(statement)}
            run.samples[statement, count] = {k: to_python(own(x)) for k, x in values.items()}

    def shape(self, read: Callable[[], Any]) -> Shape | None:
        try:
            return shape_of(read())
        except (KeyError, ToolboxError):
            return None

    def changed(self, number: int, before: Shape | None, value: Any) -> None:
        self.notes[number](value)
        growth, after = self.growth[self.nodes[number]], shape_of(value)
        if before == after:
            growth.added.add(0)
            return
        growth.grew, growth.created = True, growth.created or before is None
        is_new = before is None or 0 in before
        growth.added.add(min(after) if is_new else sum(after) - sum(before or ()))

    def brought(self, number: int, before: dict[str, Any], ws: Workspace) -> None:
        loaded = self.loaded[self.nodes[number]]
        for name, value in variables_of(ws).items():
            if before.get(name) is not value:
                loaded.setdefault(name, Seen()).note(value)

    def variables(self, ws: Workspace) -> dict[str, Any]:
        return variables_of(ws)

    def figures(self) -> tuple[int, list[Graphic]]:
        """Return how many figures are open, and what the current axes show."""
        axes = self._current_axes()
        return len(open_figures()), [*axes.side.children] if axes else []

    def _current_axes(self) -> Graphic | None:
        return next(
            (axes for figure in open_figures()[-1:] for axes in all_axes(figure)[-1:]), None
        )

    def drew(self, number: int, before: tuple[int, list[Graphic]]) -> None:
        drawing, (count, shown) = self.drawing[self.nodes[number]], before
        drawing.opened |= len(open_figures()) > count
        drawing.was_first |= not shown
        drawing.erased |= {old.kind for old in shown if old.handle not in old.root.by_handle}
        drawing.axes |= {axes} if (axes := self._current_axes()) else set()


class _Expressions(Expressions):
    module: "_Module"

    def value(self, node: Node) -> Code:
        code = super().value(node)
        if as_call(node) or isinstance(node, _UNWATCHED):
            return code
        return call(f"__watcher__.notes[{self.module.watcher.number(node)}]", code)

    def call(self, node: Node, nargout: int | str = 1) -> Code:
        code, name = super().call(node, nargout), getattr(node, "base", node)
        if not isinstance(node, Name | tree.Index) or getattr(node, "braces", False):
            return code
        variable = (
            f"ws.__dict__.get({to_attribute(name.id)!r})" if isinstance(name, Name) else "None"
        )
        return call("__watcher__.called", self.module.watcher.number(node), variable, code)

    def peek(self, node: Node) -> str:
        """Write what reads a part of a target, and never calls a function in its place."""
        name = tree.root(node)
        variable = f"ws.__dict__[{to_attribute(getattr(name, 'id', ''))!r}]"
        return variable if node is name else f"({variable}, {super().value(node)})[1]"


class _Statements(Statements):
    write: _Expressions
    module: "_Module"

    def tell(self, event: str, node: Node, *arguments: str) -> None:
        self.page.add(call(f"__watcher__.{event}", self.module.watcher.number(node), *arguments))

    def statement(self, statement: Statement) -> None:
        if isinstance(statement, tree.Comment | tree.Function):
            return
        value = getattr(statement, "value", None)
        is_simple = isinstance(statement, tree.Assign | tree.Evaluate)
        name = (as_call(value) or [""])[0] if value and is_simple else ""
        loads = name == "load" and isinstance(statement, tree.Evaluate)
        draws = is_graphics(name)
        if loads or draws:
            self.page.add(f"_was = __watcher__.{'variables(ws)' if loads else 'figures()'}")
        if not isinstance(statement, tree.Assign):
            self.tell("ran", statement)
        super().statement(statement)
        if loads:
            self.tell("brought", statement, "_was", "ws")
        if draws:
            self.tell("drew", statement, "_was")

    def assign_(self, statement: tree.Assign) -> None:
        wholes = [x for target in statement.targets for x in prefixes(target) if _is_pure(x)]
        for k, whole in enumerate(wholes):
            self.page.add(f"_shape{k} = __watcher__.shape(lambda: {self.write.peek(whole)})")
        super().assign_(statement)
        for k, whole in enumerate(wholes):
            self.tell("changed", whole, f"_shape{k}", self.write.peek(whole))
        for name in (target for target in statement.targets if isinstance(target, Name)):
            note = f"__watcher__.notes[{self.module.watcher.number(name)}]"
            self.page.add(call(note, self.write.peek(name)))
        self.tell("assigned", statement, "ws")


def _is_pure(whole: Node) -> bool:
    """Whether it can be read twice, and is the same thing before and after the assignment."""
    nodes = tree.walk(whole)
    return not any(isinstance(n, tree.End) or as_call(n) for n in nodes)


class _Module(WatchedModule):
    watcher: Trace
    statements = _Statements


class _TracingSession(WatchedSession):
    module_class = _Module

    def load(self, source: Source) -> Any:
        """Each run uses the same trees, so that what is seen of a node adds up."""
        first = self._watcher.sources.setdefault((source.path.name, source.text), source)
        return super().load(Source(source.path, source.text, first.statements))
