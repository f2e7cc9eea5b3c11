"""Which function a name or a handle means, as far as compiled code needs to know."""

import functools
from collections.abc import Callable, Collection
from enum import Enum, auto
from typing import Any, NamedTuple

from nntoolbox.errors import ToolboxError
from nntoolbox.matlab.registry import FUNCTIONS
from nntoolbox.matlab.runtime.code_files import CodeFile
from nntoolbox.matlab.runtime.functions import WorkspaceFunction, anonymous, scope_of
from nntoolbox.matlab.runtime.workspace import Frame, Scope, Workspace
from nntoolbox.matlab.syntax import tree
from nntoolbox.matlab.syntax.parsing import parse_expression
from nntoolbox.matlab.syntax.sources import TYPED
from nntoolbox.matlab.values.bases import Opaque
from nntoolbox.matlab.values.dtypes import CELL, nd
from nntoolbox.matlab.values.handles import handle
from nntoolbox.matlab.values.names import from_attribute, to_attribute


class Reach(Enum):
    """What a statement can read or change."""

    ITS_VARIABLES = auto()
    THE_STREAM = auto()  # of random numbers, too
    EVERYTHING = auto()  # as eval can, or a user's function through evalin


# The modules whose functions do not reach everything.
_REACHES = {
    **dict.fromkeys(
        """algebra constants elementary formatting operators reductions searching shapes strings
        types""".split(),  # noqa: SIM905
        Reach.ITS_VARIABLES,
    ),
    "random_numbers": Reach.THE_STREAM,
}


class Callee(NamedTuple):
    """One of our functions, or with a `definition` one of the user's."""

    name: str
    definition: tree.Function | tree.Lambda | None = None
    scope: Scope | None = None  # where its own calls are looked for
    captured: tuple[str, ...] = ()
    reason: str = ""  # why it cannot be compiled


def _described(name: str, function: Any) -> Callee:
    if name in FUNCTIONS.declared and FUNCTIONS[name].call is function:
        return Callee(name)
    try:
        function = function.entry if isinstance(function, CodeFile) else function
    except ToolboxError:
        function = None
    if type(function) is WorkspaceFunction and function.definition:
        if function.definition.checks_arguments:
            return Callee(name, reason=f"{name} has an arguments block")
        return Callee(name, function.definition, scope_of(function.body))
    return Callee(name, reason=f"{name} is not a plain function")


@functools.lru_cache(256)
def _parsed(source: str) -> Any:
    return parse_expression(source, tree.Place(TYPED, 1))


def callee_of(value: Any) -> Callee | None:
    """Return what a function handle calls."""
    if isinstance(value, anonymous):
        captured = tuple(map(from_attribute, value._kept))
        return (
            None if value._nested else Callee("@", _parsed(value._source), value._scope, captured)
        )
    return _described(value._source, value._target) if isinstance(value, handle) else None


class Finder:
    """Finds the functions that code in a workspace calls, and remembers what it has found."""

    def __init__(self, ws: Workspace) -> None:
        self._ws = ws._scope.workspace(Frame())  # which keeps no variables alive
        self._ws._frame.nested = ws._frame.nested
        self.found: dict[str, Callee] = {}
        self._inner: dict[Scope, Finder] = {}

    def __call__(self, name: str) -> Callee:
        return self.found.setdefault(name, self._look_for(name))

    def _look_for(self, name: str) -> Callee:
        return _described(name, self._ws._scope.function(name, self._ws))

    def within(self, callee: Callee) -> "Finder":
        """Return the finder for the body of one of the user's functions."""
        assert callee.scope
        if callee.scope not in self._inner:
            self._inner[callee.scope] = Finder(callee.scope.workspace(Frame()))
        return self._inner[callee.scope]

    def is_current(self) -> bool:
        """Whether each name still means the same function."""
        is_same = all(self._look_for(name) == callee for name, callee in self.found.items())
        return is_same and all(inner.is_current() for inner in self._inner.values())


def are_global(ws: Workspace, names: Collection[str]) -> bool:
    for name in names:
        if not getattr(ws._frame.shared.get(to_attribute(name)), "is_global", False):
            return False
    return True


def _reach_of_function(name: str, find: Finder) -> Reach:
    if find(name) != Callee(name):
        return Reach.EVERYTHING
    package, _, module = FUNCTIONS[name].group.removeprefix("nntoolbox.matlab.").partition(".")
    if package == "graphics" or name in ("cell", "disp", "fprintf", "tic", "toc"):
        return Reach.ITS_VARIABLES
    return _REACHES.get(module, Reach.EVERYTHING) if package == "library" else Reach.EVERYTHING


def _may_hold_function(value: Any) -> bool:
    if value is None or isinstance(value, Opaque):
        return True
    data = nd(value)
    parts = [data[name] for name in data.dtype.names or ()] or [data] * (data.dtype == CELL)
    return any(_may_hold_function(x) for part in parts for x in part.flat)


def _is_unusual(node: tree.Node) -> bool:
    usual = tree.Assign | tree.Evaluate | tree.Declare | tree.If | tree.Branch | tree.Jump
    return isinstance(node, tree.Statement) and not isinstance(node, usual)


def reach_of(
    statement: tree.Statement,
    seen_at: Callable[[tuple[str]], Any],
    variables: Collection[str],
    find: Finder,
) -> Reach:
    """Return what a statement can read or change, to judge by the functions that it may call."""
    reaches = {Reach.ITS_VARIABLES}
    for node in tree.walk(statement):
        if isinstance(node, tree.Lambda | tree.FunctionRef) or _is_unusual(node):
            return Reach.EVERYTHING
        if isinstance(node, tree.Name) and node.id not in variables:
            reaches.add(_reach_of_function(node.id, find))
        elif isinstance(node, tree.Name) and _may_hold_function(seen_at((node.id,))):
            return Reach.EVERYTHING
    return max(reaches, key=lambda reach: reach.value)
