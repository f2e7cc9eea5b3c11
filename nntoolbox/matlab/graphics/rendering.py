"""Drawing a recorded figure with Matplotlib."""

import contextlib
import warnings
from collections.abc import Iterator
from typing import Any

import numpy as np

from nntoolbox.errors import warn
from nntoolbox.matlab.graphics.objects import TAKEN, Graphic
from nntoolbox.matlab.graphics.styles import colour, text_style, wording
from nntoolbox.matlab.values.dtypes import Data, MatlabError
from nntoolbox.plots.canvas import chinese_fonts

_LOCATIONS = {
    "northeast": "upper right", "northwest": "upper left", "southeast": "lower right",
    "southwest": "lower left", "north": "upper center", "south": "lower center",
    "east": "center right", "west": "center left",
}  # fmt: skip
_PIXELS_PER_INCH = 96


@contextlib.contextmanager
def styled() -> Iterator[None]:
    """Draw with fonts that have Chinese, and with ticks that point in."""
    import matplotlib

    settings = {
        "font.family": ["DejaVu Sans", *chinese_fonts()],
        "xtick.direction": "in",
        "ytick.direction": "in",
    }
    with matplotlib.rc_context(settings), warnings.catch_warnings(record=True) as caught:  # type: ignore[arg-type]
        warnings.simplefilter("always")
        yield
    if any(str(warning.message).startswith("Glyph") for warning in caught):
        warn("No installed font has all the letters of the labels. Noto Sans CJK has Chinese.")


@contextlib.contextmanager
def drawing(window: Graphic) -> Iterator[None]:
    """A figure is drawn long after its commands, so a fault in it is reported by its number."""
    try:
        with styled():
            yield
    except Exception as error:
        raise MatlabError(f"Figure {window.handle:g} could not be drawn: {error}") from error


def _label(setter: Any, part: Graphic | None, size: float) -> None:
    if part:
        setter("\n".join(wording(part)), **text_style(part, size))


def draw(window: Graphic, figure: Any) -> None:
    """Draw on an empty Matplotlib figure."""
    if (position := window.vector("position")) is not None and position[2:].min() > 100:
        figure.set_size_inches(position[2:].clip(max=2000) / _PIXELS_PER_INCH)
    for plot in window.parts[TAKEN].children if TAKEN in window.parts else ():
        if plot.paint:
            plot.paint(figure, plot)
            _label(
                (figure.axes or [figure.gca()])[0].set_title,
                window.part("axes").parts.get("title"),
                11,
            )
    drawn: dict[bytes, Any] = {}
    legends: dict[Any, tuple[Graphic | None, Any, dict[Graphic, Any]]] = {}
    for axes in sorted(window.children, key=lambda axes: axes.word("yaxislocation") == "right"):
        grid = np.ones(3) if axes.vector("grid") is None else axes.vector("grid")
        beside = drawn.get(grid.tobytes()) if axes.word("yaxislocation") == "right" else None
        ax = drawn[grid.tobytes()] = beside.twinx() if beside else _placed(axes, figure, grid)
        key, _, artists = legends.get(beside, (None, None, {}))  # both sides share one legend
        legends[beside or ax] = axes.parts.get("legend", key), ax, artists | _draw_axes(axes, ax)
    for key, ax, artists in legends.values():
        if key:
            _draw_legend(key, ax, artists)
    _label(figure.suptitle, window.parts.get("title"), 13)


def _placed(axes: Graphic, figure: Any, grid: Data) -> Any:
    angles, position = axes.vector("view"), axes.vector("position")
    has_depth = any("zdata" in child.properties for child in axes.children)
    is_solid = has_depth and angles is not None and abs(angles[1]) != 90
    style = {"projection": "3d", "azim": angles[0] - 90, "elev": angles[1]} if is_solid else {}
    if axes.word("projection") == "polar":
        style = {"projection": "polar"}
    if position is not None and position.max() <= 1:
        return figure.add_axes(position, **style)
    rows, columns, *tiles = map(int, grid)
    return figure.add_subplot(rows, columns, (min(tiles), max(tiles)), **style)


def _draw_axes(axes: Graphic, ax: Any) -> dict[Graphic, Any]:
    """Return the artist that stands for each plotted object."""
    artists, figure = {}, ax.figure
    for child in axes.children:
        artists[child] = child.paint and child.paint(ax, child)
        ax = ax if ax in figure.axes else figure.axes[-1]  # the toolbox may have made it solid
    size = axes.number("fontsize", 10)
    for letter in "xyz" if ax.name == "3d" else "xy":
        _draw_ruler(axes, ax, letter)
        _label(getattr(ax, f"set_{letter}label"), axes.parts.get(f"{letter}label"), size * 1.1)
    _label(ax.set_title, axes.parts.get("title"), size * 1.1)
    ax.tick_params(labelsize=size)
    if axes.word("aspect") == "equal":
        ax.set_aspect("equal")
    if axes.word("aspect") == "square" and ax.name != "3d":
        ax.set_box_aspect(1)
    if axes.word("visible") == "off":
        ax.set_axis_off()
    shaded = [artist for artist in artists.values() if hasattr(artist, "get_cmap")]
    if "colorbar" in axes.parts and shaded:
        ax.figure.colorbar(shaded[-1], ax=ax)
    return artists


def _draw_ruler(axes: Graphic, ax: Any, letter: str) -> None:
    ruler, set_limits = getattr(ax, f"{letter}axis"), getattr(ax, f"set_{letter}lim")
    if axes.word(f"{letter}scale") == "log":
        getattr(ax, f"set_{letter}scale")("log")
    is_inverted = ruler.get_inverted()
    if (ticks := axes.vector(f"{letter}tick")) is not None:
        limits = ruler.get_view_interval().copy()
        ruler.set_ticks(ticks)
        set_limits(limits)
    if f"{letter}ticklabel" in axes.properties:
        labels = wording(axes, f"{letter}ticklabel")
        is_counted = ticks is None and any(child.kind == "bar" for child in axes.children)
        ticks = np.arange(len(labels)) + 1 if is_counted else ruler.get_ticklocs()
        ruler.set_ticks(ticks, np.resize(labels or [""], len(ticks)))
    if (limits := axes.vector(f"{letter}lim")) is not None and limits[0] < limits[1]:
        set_limits(*(x if np.isfinite(x) else None for x in limits))
    direction = axes.word(f"{letter}dir")
    if (direction == "reverse" if direction else is_inverted) != ruler.get_inverted():
        getattr(ax, f"invert_{letter}axis")()
    ruler.set_tick_params(labelrotation=axes.number(f"{letter}ticklabelrotation", 0))
    if axes.word(f"{letter}grid") == "on":
        ruler.grid(True, color="0.88")
        ax.set_axisbelow(True)


def _draw_legend(key: Graphic, ax: Any, artists: dict[Graphic, Any]) -> None:
    listed = {g: a for g, a in artists.items() if a and g.word("handlevisibility") != "off"}
    by_handle = {graphic.handle: graphic for graphic in listed}
    chosen = by_handle if key.vector("plotted") is None else key.vector("plotted")
    plotted = [by_handle[handle] for handle in chosen if handle in by_handle]
    parts = [(g, a) for g in plotted for a in (listed[g] if g.kind == "pie" else [listed[g]])]
    own = [" ".join(wording(g, "displayname")) or f"data{k}" for k, (g, _) in enumerate(parts, 1)]
    entries = list(zip(parts, wording(key) if "string" in key.properties else own))
    if entries and key.word("visible") != "off":
        ax.legend(
            [artist for (_, artist), _label in entries],
            [label for _, label in entries],
            loc=_LOCATIONS.get(key.word("location").removesuffix("outside"), "best"),
            ncols=len(entries) if key.word("orientation") == "horizontal" else 1,
            fontsize=key.number("fontsize", 9),
            frameon=key.word("box") != "off",
            facecolor=colour(key, "color", "white"),
        )


def automatic(axes: Graphic, name: str) -> Data:
    """Return the limits or ticks, such as ``"xlim"``, that drawing the axes would choose."""
    from matplotlib.figure import Figure

    with styled():
        ax = _placed(axes, Figure(), np.ones(3))
        _draw_axes(axes, ax)
    ruler = getattr(ax, f"{name[0]}axis", ax.yaxis)
    return np.sort(ruler.get_view_interval() if name.endswith("lim") else ruler.get_ticklocs())
