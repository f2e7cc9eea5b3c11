"""The commands that find graphics objects, and read and assign their properties."""

from collections.abc import Iterator, Sequence
from typing import Any, Literal

import numpy as np

from nntoolbox.errors import UnsupportedError
from nntoolbox.matlab.graphics import access, schema
from nntoolbox.matlab.graphics.current import graphic_of, graphics_of, handles_of, lookup, root
from nntoolbox.matlab.graphics.objects import Graphic
from nntoolbox.matlab.library.folders import delete_files
from nntoolbox.matlab.library.types import equal
from nntoolbox.matlab.registry import Gives, builtin
from nntoolbox.matlab.values.array import array, cell_of
from nntoolbox.matlab.values.bases import MatlabError
from nntoolbox.matlab.values.dtypes import (
    Data,
    flat,
    floats,
    is_text,
    kind_of,
    nd,
    sizes,
    text,
    texts,
    whole,
)


@builtin()
def get(handles: Any, names: Any) -> Any:
    """Return a property of graphics objects: get(h, 'Name'), or a cell for several."""
    graphics = graphics_of(handles)
    values = [access.value_of(graphic, name) for name in texts(names) for graphic in graphics]
    if len(values) == 1 and is_text(names):
        return values[0]
    return cell_of(values, (len(graphics), len(texts(names))))


@builtin(Gives.NOTHING)
def set_(handles: Any, first: Any, *rest: Any) -> None:
    """Set properties of graphics objects: set(h, 'Name', value, ...)."""
    for k, graphic in enumerate(graphics_of(handles)):
        if len(rest) == 1 and kind_of(first) == "O":  # names, and a row of values for each object
            names, rows = texts(first), nd(rest[0])
            if rows.shape[1] != len(names):
                raise MatlabError("set needs a column of values for each name.")
            for name, value in zip(names, rows[k % len(rows)]):
                access.assign(graphic, name, value)
        else:
            access.configured(graphic, (first, *rest))


def _within(graphic: Graphic, depth: float, is_all: bool) -> Iterator[Graphic]:
    yield graphic
    members = [child for side in graphic.sides()[::-1] for child in side.children[::-1]]
    members = [m for m in members if is_all or m.word("handlevisibility") == "on"]
    if graphic.kind == "figure":  # where MATLAB keeps legends and colour bars
        members += [
            p for m in members for p in m.parts.values() if p.kind in ("legend", "colorbar")
        ]
    if is_all:
        parts = [p for side in graphic.sides() for p in side.parts.values()]
        labels = [p.parts.get("label", p) for p in parts]
        members += [label for label in labels if label.kind == "text" and label.has("string")]
    for member in members if depth > 0 else ():
        yield from _within(member, depth - 1, is_all)


def _matches(graphic: Graphic, name: str, value: Any) -> bool:
    if name.lower() == "-property":
        return schema.has_property(graphic.kind, text(value))
    if not schema.has_property(graphic.kind, name):
        return False
    found = access.value_of(graphic, name)
    if name.lower() == "type":
        return bool(text(value).lower() == graphic.type)
    declared = schema.settable(graphic.kind).get(name.lower())
    wanted = declared.read(value) if declared else value
    return wanted is not None and equal(array(found), array(wanted))


def _found(arguments: Sequence[Any], is_all: bool) -> Data:
    rest, depth = list(arguments), np.inf
    tops = graphics_of(rest.pop(0)) if rest and not is_text(rest[0]) else [root()]
    if rest and is_text(rest[0]) and text(rest[0]) in ("flat", "-depth"):
        depth = 0 if text(rest.pop(0)) == "flat" else whole(rest.pop(0))
    wanted = access.pairs_of([x for x in rest if not (is_text(x) and text(x) == "-and")])
    for name, _ in wanted:
        if name != "-property" and not any(schema.has_property(k, name) for k in schema.KINDS):
            raise UnsupportedError(f"Objects cannot be found by {name!r}.")
    family = (member for top in tops for member in _within(top, depth, is_all))
    return handles_of([g for g in family if all(_matches(g, *pair) for pair in wanted)])


@builtin()
def findobj(*arguments: Any) -> Data:
    """Find graphics objects by their properties: findobj(h, 'Type', 'line')."""
    return _found(arguments, is_all=False)


@builtin()
def findall(*arguments: Any) -> Data:
    """Find graphics objects as findobj does, with titles, labels and hidden objects too."""
    return _found(arguments, is_all=True)


def copied(graphic: Graphic, copy: Graphic) -> Graphic:
    """Fill a new object with the properties, parts and children of another."""
    copy.set(**graphic.properties)
    for name, part in graphic.parts.items():
        copied(part, copy.part(name, part.kind)).set(plotted=None, last_listed=None)
    for child in graphic.children:
        copied(child, copy.add(child.kind))
    return copy


@builtin(Gives.NOTHING)
def copyobj(handles: Any, parent: Any) -> Data:
    """Copy plots into other axes, or axes into another figure."""
    target, graphics = graphic_of(parent, "axes", "figure").side, graphics_of(handles)
    if any(
        not g.parent or g not in g.parent.children or g.parent.kind != target.kind for g in graphics
    ):
        raise MatlabError("copyobj copies plots into axes, and axes into a figure.")
    return handles_of([copied(g, target.add(g.kind)) for g in graphics[::-1]][::-1])


@builtin(Gives.NOTHING)
def uistack(handles: Any, where: Literal["top", "bottom"]) -> None:
    """Draw plots above or below the others of their axes."""
    for graphic in graphics_of(handles):
        siblings = graphic.parent.set().children if graphic.parent else []
        siblings.sort(key=lambda other: (other is graphic) == (where == "top"))


@builtin(Gives.NOTHING)
def delete(first: Any, *others: Any) -> None:
    """Delete files by name, or graphics objects by their handles."""
    for target in (first, *others):
        if kind_of(target) in "UT":
            for name in texts(target):
                delete_files(name)
            continue
        for handle in flat(floats(target)):
            if (graphic := lookup(handle)) and graphic is not root():
                graphic.delete()


@builtin(also="isvalid")
def ishandle(x: Any) -> Any:
    """Tell which numbers are the handles of graphics objects."""
    return isgraphics(x)


@builtin(also="ishghandle")
def isgraphics(x: Any, kind: Literal[tuple(schema.KINDS)] | None = None) -> Any:  # type: ignore[valid-type]
    """Tell which numbers are the handles of graphics objects, or of those of one type."""
    if kind_of(x) != "f":
        return False
    found = [(g := lookup(handle)) is not None and kind in (None, g.type) for handle in nd(x).flat]
    return np.reshape(np.array(found, bool), nd(x).shape)


@builtin()
def gobjects(rows: Any = 1, columns: int | None = None) -> Data:
    """Make an array to keep graphics handles in."""
    return np.full(sizes([rows] if columns is None else [rows, columns]), np.nan)
