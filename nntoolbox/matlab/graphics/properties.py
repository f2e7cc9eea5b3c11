"""Reading and assigning the properties of graphics objects."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from nntoolbox.matlab.graphics.current import graphics_of, handles_of, lookup, root
from nntoolbox.matlab.graphics.objects import Graphic
from nntoolbox.matlab.graphics.rendering import automatic
from nntoolbox.matlab.library.folders import delete_files
from nntoolbox.matlab.library.numerics import vector
from nntoolbox.matlab.library.types import equal
from nntoolbox.matlab.runtime.registry import Gives, builtin, define, options_of
from nntoolbox.matlab.values.array import EMPTY, Scalar, array, cell_of, own
from nntoolbox.matlab.values.dtypes import (
    Data,
    MatlabError,
    flat,
    is_text,
    kind_of,
    nd,
    text,
    texts,
)
from nntoolbox.matlab.values.nested_assignment import Step, assign

_PARTS = ("title", "xlabel", "ylabel", "zlabel", "label", "xaxis", "yaxis", "zaxis", "legend")
_DEFAULTS: dict[str, Any] = {
    "screensize": [1, 1, 1920, 1080], "fontsize": 10, "linewidth": 0.5, "markersize": 6,
    "visible": "on", "color": [0, 0, 0], "string": "", "name": "", "tag": "",
}  # fmt: skip


def value_of(graphic: Graphic, name: str) -> Any:
    name = name.lower()
    stored = graphic.properties.get(name)
    if (
        graphic.kind == "axes"
        and name[1:] in ("lim", "tick")
        and (stored is None or is_text(stored))
    ):
        return own(automatic(graphic, name))
    if name in _PARTS:
        return Scalar(graphic.part(name).handle)
    derived = {
        "type": graphic.kind,
        "number": graphic.handle,
        "parent": graphic.parent.handle if graphic.parent else EMPTY,
        "children": handles_of(graphic.children[::-1]),
        "position": [680, 558, 560, 420]
        if graphic.kind == "figure"
        else [0.13, 0.11, 0.775, 0.815],
    }
    return own((_DEFAULTS | derived).get(name, EMPTY) if stored is None else stored)


@builtin()
def get(handles: Any, name: Any) -> Any:
    values = [value_of(graphic, text(name)) for graphic in graphics_of(handles)]
    return values[0] if len(values) == 1 else cell_of(values, (-1, 1))


@builtin(Gives.NOTHING)
def set_(handles: Any, *pairs: Any) -> None:
    for k, graphic in enumerate(graphics_of(handles)):
        if len(pairs) == 2 and kind_of(pairs[0]) == "O":  # names, and a row of values for each
            names, rows = texts(pairs[0]), nd(pairs[1])
            graphic.set(**dict(zip(map(str.lower, names), rows[k % len(rows)])))
        else:
            graphic.set(*pairs)


def _owner(handle: Any, name: str) -> Graphic:
    if not (graphic := lookup(handle)):
        raise MatlabError(f"A number has no field {name!r}.")
    return graphic


def _assign(handle: Data, steps: Sequence[Step], value: Any) -> None:
    (_, name), *rest = steps
    graphic = _owner(handle, name)
    if name.lower() in _PARTS:
        path = [step for step in rest if step[0] == "."] or [(".", "string")]
        return _assign(nd(graphic.part(name.lower()).handle), path, value)
    if rest:
        whole = array(value_of(graphic, name))
        assign(whole, rest, value)
        value = whole
    graphic.set(name, value)
    return None


Scalar.read_field = staticmethod(lambda handle, name: value_of(_owner(handle, name), name))
Scalar.write_field = staticmethod(_assign)


@builtin(also="findall")
def findobj(*arguments: Any) -> Data:
    tops = [root()] if not arguments or is_text(arguments[0]) else graphics_of(arguments[0])
    pairs = arguments[len(arguments) % 2 :]
    wanted = options_of(pairs).items()
    family = (member for top in tops for member in top.family())
    return handles_of([g for g in family if all(_has(g, *pair) for pair in wanted)])


def _has(graphic: Graphic, name: str, value: Any) -> bool:
    if name.startswith("-"):  # as in '-property'
        return True
    found = value_of(graphic, name)
    if is_text(found) and is_text(value):
        return text(found).lower() == text(value).lower()
    return equal(found, value)


@builtin(Gives.NOTHING)
def delete(*targets: Any) -> None:
    for target in targets:
        if is_text(target):
            delete_files(target)
        for handle in () if is_text(target) else vector(target):
            if (graphic := lookup(handle)) and graphic is not root():
                graphic.delete()


@builtin(Gives.NOTHING)
def addpoints(handle: Any, *coordinates: Any) -> None:
    [line] = graphics_of(handle)
    for name, values in zip(["xdata", "ydata"], coordinates):
        line.set(name, np.append(line.vector(name), vector(values)))


define("clearpoints", lambda handle: set_(handle, "xdata", [], "ydata", []), Gives.NOTHING)


@builtin(also="isgraphics isvalid")
def ishandle(x: Any) -> Any:
    return kind_of(x) == "f" and np.array([bool(lookup(h)) for h in flat(nd(x))], bool)
