"""The commands that arrange figures and axes, and label them."""

from typing import Any

import numpy as np

from nntoolbox.matlab.graphics.current import (
    PLACEMENT,
    axes_command,
    current_axes,
    current_figure,
    graphics_of,
    handles_of,
    lookup,
    made_ready,
    new_figure,
    open_figures,
    root,
)
from nntoolbox.matlab.graphics.objects import TAKEN, Graphic
from nntoolbox.matlab.graphics.properties import value_of
from nntoolbox.matlab.graphics.styles import OBLIQUE, OVERHEAD
from nntoolbox.matlab.library.numerics import vector
from nntoolbox.matlab.runtime.registry import FUNCTIONS, Gives, builtin, define
from nntoolbox.matlab.values.array import EMPTY, cell_of, struct_of
from nntoolbox.matlab.values.dtypes import (
    Data,
    MatlabError,
    is_text,
    kind_of,
    nd,
    number,
    text,
    texts,
    whole,
)

# Figures and axes


@builtin(Gives.NOTHING)
def figure(*arguments: Any) -> float:
    if len(arguments) % 2 == 0:
        return new_figure().set(*arguments).handle
    return (lookup(arguments[0]) or new_figure(whole(arguments[0]))).select().handle


@builtin(Gives.NOTHING)
def close(which: Any = None, *_: Any) -> None:
    chosen = open_figures()[-1:] if which is None else open_figures()
    if which is not None and not is_text(which):
        chosen = [window for window in chosen if window.handle in vector(which)]
    for window in list(chosen):
        window.delete()


@builtin(Gives.NOTHING)
def clf(which: Any = "", *_: Any) -> None:
    (lookup(which) or current_figure()).clear(["name", "position", "color"])


@builtin(Gives.NOTHING)
def axes_(*arguments: Any) -> float:
    if len(arguments) == 1:
        return graphics_of(arguments[0])[0].select().handle
    return current_figure().add("axes").set(*arguments).handle


@axes_command
def cla(axes: Graphic, reset: Any = None) -> None:
    axes.clear([*axes.properties.keys() - {"colororderindex"}] if reset is None else PLACEMENT)


def _box_of(axes: Graphic) -> Data:
    """The corners of a subplot, as shares of the figure."""
    rows, columns, *tiles = [1, 1, 1] if (grid := axes.vector("grid")) is None else grid
    places = np.transpose(np.divmod(np.subtract(tiles, 1), columns))
    return np.array([places.min(0), places.max(0) + 1]) / (rows, columns)


@builtin(Gives.NOTHING)
def subplot(first: Any, *rest: Any) -> float:
    if is_text(first) and text(first).lower() == "position":
        return axes_(first, *rest)
    if not rest and (existing := lookup(first)) and existing.kind == "axes":
        return existing.select().handle
    digits = text(first) if is_text(first) else str(whole(first))
    grid = np.hstack([*map(vector, (first, *rest[:2]))]) if rest else np.array([*digits], float)
    if grid[2:].max() > grid[0] * grid[1] or grid.min() < 1:
        raise MatlabError("The number of a subplot must be from 1 to rows times columns.")
    window = current_figure()
    if TAKEN in window.parts:
        window.clear()
    new = window.add("axes").set(grid=np.floor(grid))
    box = _box_of(new)
    for old in window.children[:-1][::-1]:
        other = _box_of(old)
        if np.allclose(other, box):
            new.delete()
            return old.select().handle
        if (np.minimum(box[1], other[1]) - np.maximum(box[0], other[0]) > 1e-9).all():
            old.delete()
    return new.handle


@builtin(Gives.NOTHING)
def tiledlayout(rows: Any = "flow", columns: Any = 1, *_: Any) -> float:
    clf()
    return (
        current_figure()
        .set(gridsize=[2, 2] if is_text(rows) else [number(rows), number(columns)])
        .handle
    )


@builtin(Gives.NOTHING)
def nexttile(place: Any = None) -> float:
    window = current_figure()
    rows, columns = [1, 1] if (size := window.vector("gridsize")) is None else size
    return subplot(rows, columns, len(window.children) + 1 if place is None else place)


@axes_command
def yyaxis(axes: Graphic, side: Any) -> Graphic:
    """Each side is axes of its own, in the same place."""
    window = axes.parent or root()
    twins = [other for other in window.children if np.allclose(_box_of(other), _box_of(axes))]
    for twin in twins:
        if twin.word("yaxislocation", "left") == text(side):
            return twin.select()
    shared = {name: v for name, v in axes.properties.items() if name in ("grid", "nextplot")}
    return window.add("axes").set(yaxislocation=side, **shared)


@axes_command
def plotyy(axes: Graphic, x1: Any, y1: Any, x2: Any, y2: Any, *_: Any) -> tuple[Any, ...]:
    plot, right = FUNCTIONS["plot"].call, yyaxis(axes, "right")
    lines = plot(axes.select().handle, x1, y1), plot(right.handle, x2, y2)
    return handles_of([axes, right]).T, *lines


# Settings of axes


def _define_switch(name: str, properties: str, on: str = "on", off: str = "off") -> None:
    def command(axes: Graphic, state: Any = None, *_: Any) -> None:
        is_on = axes.word(properties.split()[0]) != on if state is None else text(state) != "off"
        axes.set(**dict.fromkeys(properties.split(), on if is_on else off))

    axes_command(command, name)


_define_switch("hold", "nextplot", "add", "replace")
_define_switch("grid", "xgrid ygrid")
_define_switch("box", "box")


def _define_setting(names: str, name: str) -> None:
    def command(axes: Graphic, value: Any = None, *_: Any) -> Any:
        return value_of(axes, name) if value is None else axes.set(name, value) and None

    axes_command(command, names)


def _define_label(name: str) -> None:
    def command(axes: Graphic, label: Any, *rest: Any) -> Graphic:
        if rest and (owner := lookup(label)) and len(rest) % 2:
            return owner.part(name).set("string", *rest)  # of a layout, a legend or a colour bar
        return axes.part(name).set("string", label, *rest[len(rest) % 2 :])

    axes_command(command, name)


for _axis in "xyz":
    _define_setting(f"{_axis}lim", f"{_axis}lim")
    _define_setting(f"{_axis}ticks", f"{_axis}tick")
    _define_setting(f"{_axis}ticklabels", f"{_axis}ticklabel")
    _define_setting(f"{_axis}tickangle", f"{_axis}ticklabelrotation")
    _define_label(f"{_axis}label")
_define_setting("caxis clim", "clim")
_define_label("title")


@builtin(Gives.NOTHING, also="suptitle")
def sgtitle(label: Any, *pairs: Any) -> float:
    return current_figure().part("title").set("string", label, *pairs).handle


_AXIS_WORDS = {
    "equal": {"aspect": "equal"}, "image": {"aspect": "equal"}, "square": {"aspect": "square"},
    "normal": {"aspect": "auto"}, "on": {"visible": "on"}, "off": {"visible": "off"},
    "ij": {"ydir": "reverse"}, "xy": {"ydir": "normal"}, "auto": {"xlim": "auto", "ylim": "auto"},
}  # fmt: skip


@axes_command
def axis(axes: Graphic, *settings: Any) -> Data | None:
    for setting in settings:
        if is_text(setting):
            axes.set(**_AXIS_WORDS.get(text(setting).lower(), {}))
        else:
            axes.set(**dict(zip(["xlim", "ylim", "zlim", "clim"], vector(setting).reshape(-1, 2))))
    return None if settings else np.hstack([nd(value_of(axes, n)) for n in ("xlim", "ylim")])


@axes_command
def view(axes: Graphic, *angles: Any) -> tuple[float, ...]:
    if angles:
        values = np.hstack([*map(vector, angles)])
        axes.set(view=values if len(values) == 2 else OVERHEAD if values[0] == 2 else OBLIQUE)
    return OVERHEAD if axes.vector("view") is None else tuple(axes.vector("view"))


_LEGEND_PROPERTIES = {
    "location", "orientation", "fontsize", "fontname", "fontweight", "interpreter", "box",
    "numcolumns", "position", "textcolor", "color", "edgecolor", "autoupdate", "linewidth",
}  # fmt: skip
_OLD_LOCATIONS = {1: "northeast", 2: "northwest", 3: "southwest", 4: "southeast"}


@axes_command
def legend(axes: Graphic, *arguments: Any) -> tuple[float, float]:
    key, rest = axes.part("legend"), list(arguments)
    if rest and kind_of(rest[0]) == "f":
        key.set(plotted=rest.pop(0))
    if rest and kind_of(rest[-1]) == "f" and not _is_property(rest[-2:][0]):
        key.set(location=_OLD_LOCATIONS.get(whole(rest.pop()), "best"))
    count = next((k for k, word in enumerate(rest[:-1]) if _is_property(word)), len(rest))
    labels = [line for label in rest[:count] for line in texts(label)]
    if labels in (["off"], ["hide"], ["show"], ["boxoff"], ["boxon"]):
        word = labels.pop()
        key.set(
            "box" if "box" in word else "visible",
            "off" if word in ("off", "hide", "boxoff") else "on",
        )
    key.set(*rest[count:], string=cell_of(labels) if labels else None)
    return key.handle, key.part("icons").handle


def _is_property(word: Any) -> bool:
    return is_text(word) and text(word).lower() in _LEGEND_PROPERTIES


# Colours

_COLOUR_MAPS = "jet hsv hot cool spring summer autumn winter gray bone copper pink turbo parula"


def _colour_map(name: str, count: Any = 256) -> Data:
    from matplotlib import colormaps

    chosen = colormaps[name if name in colormaps else "viridis"]
    return chosen(np.linspace(0, 1, whole(count)))[:, :3]


for _name in _COLOUR_MAPS.split():
    define(_name, lambda count=256, *, name=_name: _colour_map(name, count), Gives.ARRAY)
define("lines", lambda count=7: np.resize(_colour_map("tab10", 10), (whole(count), 3)), Gives.ARRAY)


@builtin(Gives.NOTHING)
def colormap(*arguments: Any) -> Any:
    owner = lookup(arguments[0]) if len(arguments) == 2 else None
    if arguments:
        table = _colour_map(text(arguments[-1])) if is_text(arguments[-1]) else arguments[-1]
        (owner or current_figure()).set(colormap=table)
    return (owner or current_figure()).properties.get("colormap", _colour_map("parula"))


@axes_command
def shading(axes: Graphic, style: Any) -> None:
    for child in axes.children:
        child.set(edgecolor="k" if text(style) == "faceted" else "none")


axes_command(lambda axes, *_: axes.part("colorbar"), "colorbar")
axes_command(made_ready, "newplot")
define("gcf", lambda: current_figure().handle)
define("gca", lambda: current_axes().handle)
define("groot", lambda: root().handle)
define("ishold", lambda: current_axes().word("nextplot") == "add", Gives.BOOL)

# These adorn a figure or serve the mouse. The first give a handle whose properties can be set.
_UNDRAWN = "annotation clabel subtitle light camlight gtext waitbar"
_INERT = (
    "alpha lighting material hidden rotate3d zoom pan datacursormode linkaxes daspect pbaspect "
    "datetick xtickformat ytickformat movegui shg movie"
)
ADORNMENTS = f"{_UNDRAWN} {_INERT} getframe"
define("getframe", lambda *_: struct_of({"cdata": EMPTY, "colormap": EMPTY}))
define(_UNDRAWN, lambda *_: root().part("undrawn").handle, Gives.NOTHING)
define(_INERT, lambda *_: None, Gives.NOTHING)
