"""Paths, which name a variable or a fixed part of one, such as ``net.W{2}``.

A path is a tuple. It starts with a variable's name, or with a `Local` for a variable of an
inlined function. Each further step is a field's name, a position from 0 in a cell or a struct
array, or a `Captured`.
"""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

from nntoolbox.matlab.kinds import SCALAR
from nntoolbox.matlab.runtime.functions import anonymous
from nntoolbox.matlab.syntax import tree
from nntoolbox.matlab.values.array import Array, Struct, held, own
from nntoolbox.matlab.values.dtypes import CELL
from nntoolbox.matlab.values.names import to_attribute
from nntoolbox.matlab.values.nested_assignment import assign

Path = tuple[Any, ...]


class Local(NamedTuple):
    call: object  # tells apart the places where one function is inlined
    name: str


class Captured(NamedTuple):
    """A variable that an anonymous function took with it."""

    name: str


def is_local(path: Path) -> bool:
    return type(path[0]) is Local


def is_cell(value: Any) -> bool:
    return type(value) is Array and value._data.dtype == CELL


def value_at(ws: Any, path: Path) -> Any:
    """Return the value at a path of a workspace, or None if there is none."""
    value = vars(ws).get(to_attribute(path[0]))
    for step in path[1:]:
        value = _part(value, step)
    return value


def _part(value: Any, step: Any) -> Any:
    if type(step) is Captured:
        return value._kept.get(to_attribute(step.name)) if isinstance(value, anonymous) else None
    if type(value) is not Struct and not is_cell(value):
        return None
    data = value._data
    if type(step) is str:
        return (
            data[step][0, 0] if data.shape == SCALAR and step in (data.dtype.names or ()) else None
        )
    if step >= data.size:
        return None
    return data.T.flat[step] if data.dtype == CELL else held(data.T.flat[step : step + 1][None])


def put(ws: Any, path: Path, value: Any) -> None:
    """Assign to a part of a variable, whose containers exist."""
    written = []
    for k, step in enumerate(path[1:]):
        if type(step) is str:
            written.append((".", step))
        else:
            written.append(("{" if is_cell(value_at(ws, path[: k + 1])) else "(", step + 1))
    assign(value_at(ws, path[:1]), written, value)


def own_at(ws: Any, path: Path) -> Any:
    """Return the array at a path, as a handle that no copy of its container shares."""
    put(ws, path, own(value_at(ws, path)))
    return value_at(ws, path)


def targets_in(*nodes: tree.Node) -> Iterator[tree.Node]:
    """Give all that statements assign to."""
    for node in tree.walk(*nodes):
        match node:
            case tree.Assign(targets):
                yield from (x for x in targets if not isinstance(x, tree.Skipped))
            case tree.For(variable) | tree.Try(_, tree.Name() as variable):
                yield variable
            case tree.Evaluate():
                yield tree.Name("ans")
            case tree.Declare(_, names):
                yield from map(tree.Name, names)


class Assigned:
    """The paths that some statements may assign to, as far as their text shows."""

    def __init__(self, nodes: Iterable[tree.Node], root: Callable[[str], Any] = str) -> None:
        self.replaced: set[Path] = set()
        self.changed: set[Path] = set()  # as a whole, or through subscripts
        for target in targets_in(*nodes):
            fields: list[str] = []
            is_whole = True
            while isinstance(target, tree.Index | tree.Field):
                if isinstance(target, tree.Field) and isinstance(target.name, str):
                    fields.insert(0, target.name)
                else:
                    fields, is_whole = [], False
                target = target.base
            if isinstance(target, tree.Name):
                self.changed.add(path := (root(target.id), *fields))
                if is_whole:
                    self.replaced.add(path)
        self.roots = {path[0] for path in self.changed}

    def changes(self, path: Path) -> bool:
        if path[0] not in self.roots:
            return False
        # s(1).a is s.a, so the text of a path with positions settles nothing.
        return int in map(type, path) or _has_prefix_in(self.changed, path)

    def replaces(self, path: Path) -> bool:
        return _has_prefix_in(self.replaced, path)


def _has_prefix_in(paths: set[Path], path: Path) -> bool:
    return any(path[: k + 1] in paths for k in range(len(path)))
