"""Figures in .fig files, which are MAT-files that hold the tree of objects as structs."""

from pathlib import Path
from typing import Any, Literal

from nntoolbox.errors import UnsupportedError
from nntoolbox.matlab.graphics.current import current_figure, graphic_of, new_figure
from nntoolbox.matlab.graphics.objects import Graphic
from nntoolbox.matlab.graphics.schema import KINDS
from nntoolbox.matlab.library.conversions import field_values
from nntoolbox.matlab.library.folders import path_of
from nntoolbox.matlab.library.storage import read_variables, save_workspace
from nntoolbox.matlab.registry import FUNCTIONS, Gives, builtin
from nntoolbox.matlab.values.array import cell_of, struct_of
from nntoolbox.matlab.values.bases import MatlabError
from nntoolbox.matlab.values.dtypes import flat, is_text, nd, number, text
from nntoolbox.options import Word

_VARIABLE = "nntoolbox_figure"


def _file(name: Any) -> Path:
    path = Path(path_of(name))
    return path if path.suffix else path.with_name(f"{path.name}.fig")


def _stored(graphic: Graphic) -> Any:
    return struct_of(
        {
            "kind": graphic.kind,
            "handle": graphic.handle,
            "values": struct_of(graphic.properties),
            "parts": struct_of({name: _stored(part) for name, part in graphic.parts.items()}),
            "children": cell_of([*map(_stored, graphic.children)]),
        }
    )


def _restore(graphic: Graphic, stored: Any, handles: dict[float, float]) -> None:
    """Fill a new object, and note the new handle of each saved one."""
    handles[number(stored.handle)] = graphic.handle
    graphic.set(**field_values(stored.values))
    for child in flat(nd(stored.children)):
        _restore(graphic.add(_kind(child)), child, handles)
    for name, part in field_values(stored.parts).items():
        _restore(graphic.part(name, _kind(part)), part, handles)


def _kind(stored: Any) -> str:
    if (kind := text(stored.kind)) not in KINDS:
        raise MatlabError(f"The figure has an object of the unknown type '{kind}'.")
    if kind == "toolbox":
        FUNCTIONS["plotperform"]  # its module has the painter
    return kind


@builtin(Gives.NOTHING, also="hgsave")
def savefig(first: Any, name: Any = None, how: Literal["compact"] | None = None) -> None:
    """Save a figure for openfig: savefig(h, 'errors.fig'). MATLAB cannot open the file."""
    if is_text(first) and name is not None:
        raise MatlabError("savefig takes a figure, and then the name of a file.")
    window, name = (
        (current_figure(), first) if is_text(first) else (graphic_of(first, "figure"), name)
    )
    save_workspace(_file(name), {_VARIABLE: _stored(window)}, "-mat")


@builtin(Gives.NOTHING, also="hgload")
def openfig(
    name: str,
    *,
    copy: Word[Literal["new"]] = "new",
    shown: Word[Literal["visible", "invisible"]] | None = None,
) -> float:
    """Open a figure that savefig or saveas saved here. MATLAB's own .fig files cannot be read."""
    stored = read_variables(str(_file(name)), "-mat").variables.get(_VARIABLE)
    if stored is None:
        raise UnsupportedError(f"'{name}' was not saved by nntoolbox, so it cannot be opened.")
    window, handles = new_figure(), {}  # type: ignore[var-annotated]
    _restore(window, stored, handles)
    for key in window.family():
        if key.has("plotted"):
            key.set(plotted=[handles[h] for h in key.vector("plotted") if h in handles])
        if key.has("last_listed"):
            earlier = [new for old, new in handles.items() if old < key.number("last_listed")]
            key.set(last_listed=max(earlier) + 0.5)
    if shown:
        window.set(visible="on" if shown == "visible" else "off")
    return window.handle
