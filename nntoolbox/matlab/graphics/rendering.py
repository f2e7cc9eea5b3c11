"""Drawing a recorded figure with Matplotlib."""

import contextlib
import warnings
from collections.abc import Iterator
from typing import Any

import numpy as np

from nntoolbox.errors import ToolboxWarning, UnsupportedError, warn
from nntoolbox.matlab.graphics import (
    geometry,
    keys,
    lettering,
    matrix_painters,  # noqa: F401 - enters its painters
    rulers,
)
from nntoolbox.matlab.graphics.objects import AXES_KINDS, Graphic
from nntoolbox.matlab.graphics.painters import PAINTERS, SOLID_KINDS
from nntoolbox.matlab.graphics.styles import colour, line_width
from nntoolbox.matlab.values.bases import MatlabError
from nntoolbox.matlab.values.dtypes import Data
from nntoolbox.plots.canvas import chinese_fonts

_LABEL_SCALE = 1.1


@contextlib.contextmanager
def drawing(window: Graphic) -> Iterator[None]:
    """Draw with fonts that have Chinese, and report a fault by the figure's number."""
    import matplotlib

    settings: Any = {"font.family": ["DejaVu Sans", *chinese_fonts()], "pdf.fonttype": 42}
    try:
        with matplotlib.rc_context(settings), warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            yield
    except Exception as error:
        raise MatlabError(f"Figure {window.handle:g} could not be drawn: {error}") from error
    messages = [str(w.message) for w in caught if w.category is ToolboxWarning]
    lacks_letters = any(str(warning.message).startswith("Glyph") for warning in caught)
    if lacks_letters and not window.root.has("lacks_letters"):  # said once, not for each figure
        window.root.set(lacks_letters=True)
        messages += [
            "No installed font has all the letters of the labels. Noto Sans CJK has Chinese."
        ]
    for message in dict.fromkeys(messages):
        warn(message)


def draw(shown: Graphic, figure: Any, on_paper: bool = False) -> None:
    """Draw a figure, or only one of its axes, on an empty Matplotlib figure."""
    window = shown.window
    members = [shown] if shown.kind in AXES_KINDS else window.children
    members = sorted(members, key=lambda member: member.handle)
    inches = geometry.chosen_inches(window, on_paper)
    by_toolbox = any(_is_toolbox(member) for member in members) and len(members) == 1
    if inches is None and not (by_toolbox and members[0].has("filler")):
        inches = geometry.screen_inches(window) if on_paper else None
    if inches is not None:
        figure.set_size_inches(inches)
    figure.set_facecolor(colour(window, "color"))
    # What a script places by hand is placed beside MATLAB's usual positions.
    by_hand = any(member.has("position") or member.kind not in AXES_KINDS for member in members)
    figure.set_layout_engine("none" if by_hand else "constrained")
    drawn = {axes: draw_axes(axes, figure, by_hand) for axes in members if axes.kind in AXES_KINDS}
    if inches is not None:
        figure.set_size_inches(inches)  # the toolbox takes Matplotlib's usual size for no choice
    _link(drawn)
    for axes, panels in drawn.items():
        if by_hand and not (axes.has("position") or axes.has("filler")):
            _keep_labels_inside(panels[0])
    for shape in members:
        if shape.kind not in AXES_KINDS and shape.is_on("visible"):
            keys.draw_annotation(figure, shape)
    if shown.kind not in AXES_KINDS:
        _draw_headings(window.part("layout", "tiledlayout"), figure)


def _draw_headings(layout: Graphic, figure: Any) -> None:
    setters = {"title": figure.suptitle, "xlabel": figure.supxlabel, "ylabel": figure.supylabel}
    for name, setter in setters.items():
        if layout.part(name).has("string"):
            artist = lettering.write(setter("", fontsize=12), layout.part(name))
            if name == "title" and (below := layout.part("subtitle")).has("string"):
                lines = lettering.typeset(below.lines("string"), below.word("interpreter"))
                artist.set_text("\n".join([artist.get_text(), *lines]))


def _keep_labels_inside(ax: Any) -> None:
    covered = ax.get_tightbbox().transformed(ax.figure.transFigure.inverted()).extents
    excess = (covered - covered.clip(0.01, 0.99)).clip(-0.3, 0.3)
    if excess.any():
        left, bottom, right, top = ax.get_position(original=True).extents - excess
        ax.set_position([left, bottom, max(right - left, 0.05), max(top - bottom, 0.05)])


def _link(drawn: dict[Graphic, list[Any]]) -> None:
    """Give rulers that ``linkaxes`` joined the limits that span them all."""
    for letter in "xy":
        groups: dict[float, list[Any]] = {}
        for axes, (ax, *_) in drawn.items():
            if axes.kind == "axes" and (ruler := axes.part(f"{letter}axis")).has("linked"):
                groups.setdefault(ruler.number("linked"), []).append((axes, ax))
        for group in groups.values():
            ends = [getattr(ax, f"get_{letter}lim")() for _, ax in group]
            for (axes, ax), (start, end) in zip(group, ends):
                span = np.min(ends), np.max(ends)
                ax.set(**{f"{letter}lim": span if start < end else span[::-1]})
                rulers.set_ticks(axes, getattr(ax, f"{letter}axis"), not _is_toolbox(axes))


def _is_toolbox(axes: Graphic) -> bool:
    """Whether the toolbox chose the axes' limits, ticks and labels."""
    return any(child.kind == "toolbox" and not child.has("is_added") for child in axes.children)


def is_solid(axes: Graphic) -> bool:
    is_overhead = axes.kind != "axes" or tuple(axes.vector("view")) == (0, 90)
    return not is_overhead and {child.kind for child in axes.children} != {"toolbox"}


def require_depth(axes: Graphic) -> None:
    if flat := [child.kind for child in axes.children if child.kind not in SOLID_KINDS]:
        raise UnsupportedError(f"A plot of type {flat[0]} can only be seen from above.")


def _placed(axes: Graphic, figure: Any, by_hand: bool) -> Any:
    style: dict[str, Any] = {"projection": "polar"} if axes.has("is_polar") else {}
    if is_solid(axes):
        require_depth(axes)
        style = {"projection": "3d", "proj_type": "ortho"}
    if by_hand:
        usual = geometry.usual_position(axes)
        return figure.add_axes(axes.vector("position") if axes.has("position") else usual, **style)
    rows, columns, (top, left), (bottom, right) = geometry.tiles_of(axes)
    span = top * columns + left + 1, (bottom - 1) * columns + right
    return figure.add_subplot(rows, columns, span, **style)


def _filled(axes: Graphic, figure: Any) -> Any:
    """Draw the toolbox's plots that fill a figure, and return the last of their largest panels."""
    for child in axes.children:
        if child.has("fills"):
            PAINTERS[child.kind](figure, child)
    areas = [round(np.prod(ax.get_position(original=True).size), 2) for ax in figure.axes]
    return [ax for ax, area in zip(figure.axes, areas) if area == max(areas)][-1]


def _paint(axes: Graphic, ax: Any) -> tuple[Any, list[keys.LegendEntry]]:
    """Return Matplotlib's axes, which the toolbox may have replaced, and what a legend may list."""
    entries, figure = [], ax.figure
    for child in axes.children:
        if not child.is_on("visible"):
            continue
        before = set(ax.lines) if child.kind == "toolbox" and not child.has("fills") else ()
        artist = None if child.has("fills") else PAINTERS[child.kind](ax, child)
        ax = ax if ax in figure.axes else figure.axes[-1]
        if child.kind == "toolbox" and (own := ax.get_legend()) and not child.has("is_added"):
            named = zip(own.legend_handles, own.get_texts())
            entries += [keys.LegendEntry(child, sample, text.get_text()) for sample, text in named]
        elif child.kind == "toolbox":
            entries += [keys.LegendEntry(child, line) for line in ax.lines if line not in before]
        elif artist is not None:
            entries.append(keys.LegendEntry(child, artist))
    return ax, entries


def _font_size(axes: Graphic) -> float:
    """Small subplots get small letters, as in MATLAB."""
    share = np.diff(geometry.corners_of(axes), axis=0).min()
    return lettering.font(axes).get("size", 10 if share > 0.6 else 8.5 if share > 0.3 else 7.5)


def draw_axes(axes: Graphic, figure: Any, by_hand: bool = False) -> list[Any]:
    """Return Matplotlib's axes for the left side, and for the right if there is one."""
    ax = _filled(axes, figure) if axes.has("filler") else _placed(axes, figure, by_hand)
    size, is_own = _font_size(axes), not _is_toolbox(axes)
    if is_own:
        ax.tick_params(labelsize=size)
    if axes.kind != "axes":
        PAINTERS[axes.kind](ax, axes)
        _draw_labels(axes, ax, size, is_own)
        return [ax]
    ax, entries = _paint(axes, ax)
    drawn = [ax]
    if "right" in axes.parts:
        twin = ax.twinx()
        twin.tick_params(labelsize=size)
        twin.spines[["left", "top", "bottom"]].set_visible(False)
        drawn.append(twin)
        entries += _paint(axes.parts["right"], twin)[1]
    if not is_own and (style := lettering.font(axes)):
        _restyle_toolbox(figure if axes.has("filler") else ax, style)
    for side, panel in zip(axes.sides(), drawn):
        _draw_frame(side, panel, is_own)
        _draw_rulers(side, panel, is_own or side is not axes)
        _draw_labels(side, panel, size, is_own)
    if (key := axes.parts.get("colorbar")) and key.is_on("visible"):
        keys.draw_colorbar(key, axes, ax, size)
    if key := axes.parts.get("legend"):
        if ax.get_legend():
            ax.get_legend().remove()
        keys.draw_legend(key, drawn[-1], entries, size)
    return drawn


def _restyle_toolbox(owner: Any, style: dict[str, Any]) -> None:
    from matplotlib.text import Text

    for artist in owner.findobj(Text):
        artist.set(**style)


def _draw_rulers(axes: Graphic, ax: Any, is_own: bool) -> None:
    letters = "y" if axes is not axes.main else "xyz" if ax.name == "3d" else "xy"
    for letter in letters:
        if (ruler := axes.part(f"{letter}axis")).has("scale"):
            getattr(ax, f"set_{letter}scale")(ruler.word("scale"))
    if ax.name == "polar":
        ax.locator_params("y", nbins=4)
        if (radius := axes.part("yaxis")).has("limits"):
            ax.set_ylim(radius.vector("limits"))
        return
    if is_own and (ax.has_data() or ax.get_shared_x_axes().get_siblings(ax)[1:]):
        ax.margins(**dict.fromkeys(letters, 0))
        ax.autoscale(axis="both" if len(letters) > 1 else "y")
    for letter in letters:
        axis = getattr(ax, f"{letter}axis")
        rulers.set_limits(axes, axis, is_own)
        rulers.set_ticks(axes, axis, is_own)
    for letter in letters:
        rulers.style_ruler(axes, getattr(ax, f"{letter}axis"), is_own)
    if is_own and ax.name == "rectilinear":
        _show_data_on_the_edge(ax)


def _show_data_on_the_edge(ax: Any) -> None:
    """Lines and markers cover the frame, and are not cut in half if no data lie beyond it."""
    ax.spines[:].set_zorder(1.5)  # above bars and areas, below lines
    lows, highs = np.sort([ax.get_xlim(), ax.get_ylim()]).T

    def follows_edge(points: Any) -> bool:
        is_on_edge = (points == lows) | (points == highs)
        return bool((is_on_edge[1:] & (points[1:] == points[:-1])).any())

    lines = [(line, line.get_xydata()) for line in ax.lines]
    marked = [(line, xy) for line, xy in lines if line.get_marker() != "none" or follows_edge(xy)]
    marked += [(dots, dots.get_offsets()) for dots in ax.collections if dots.get_gid() == "scatter"]
    for artist, points in marked:
        if not ((points < lows) | (points > highs)).any():
            artist.set(clip_on=False, in_layout=False)


def _draw_frame(axes: Graphic, ax: Any, is_own: bool) -> None:
    shared = axes.main
    if not shared.is_on("visible"):
        ax.set_axis_off()
    if axes is shared and axes.has("color"):
        ax.set_facecolor(colour(axes, "color"))
    ax.set_axisbelow(True)
    data, box = shared.vector("dataaspectratio"), shared.vector("plotboxaspectratio")
    if ax.name == "3d":
        if axes.has("view"):
            azimuth, elevation = axes.vector("view")
            ax.view_init(elevation, azimuth - 90)
        zoom = 0.9 if np.diff(geometry.corners_of(axes), axis=0).min() == 1 else 0.8
        ax.set_box_aspect(box, zoom=zoom)
        if axes.has("zgrid"):
            ax.grid(axes.is_on("zgrid"))
        if is_own:
            ax.tick_params(pad=2)
            ax.xaxis.labelpad = ax.yaxis.labelpad = ax.zaxis.labelpad = 0
            ax.zaxis.set_rotate_label(False)
            ax.zaxis.label.set_rotation(90)
        if data is not None:
            ax.set_box_aspect(np.ptp(np.reshape(ax.get_w_lims(), (3, 2)), axis=1) / data, zoom=zoom)
    if ax.name != "rectilinear":
        return
    if data is not None and len(shared.sides()) == 1:
        ax.set_aspect(data[0] / data[1])
    elif box is not None:
        ax.set_box_aspect(box[1] / box[0])
    if is_own or shared.has("tickdir"):
        way = shared.word("tickdir").replace("both", "inout")
        ax.tick_params(which="both", **{"length": 0} if way == "none" else {"direction": way})
    if shared.has("linewidth"):
        ax.spines[:].set_linewidth(line_width(shared))
        ax.tick_params(width=line_width(shared))
    if axes is shared:
        _place_rulers(axes, ax)
    elif not shared.is_on("box"):
        ax.spines["top"].set_visible(False)


def _place_rulers(axes: Graphic, ax: Any) -> None:
    for axis, near, far in ((ax.xaxis, "bottom", "top"), (ax.yaxis, "left", "right")):
        where = axes.word(f"{axis.axis_name}axislocation")
        if where == far:
            axis.set_ticks_position(far)
            axis.set_label_position(far)
        elif where == "origin":
            ax.spines[near].set_position("zero")
        if not axes.is_on("box") or (far == "right" and "right" in axes.parts):
            ax.spines[near if where == far else far].set_visible(False)


def _draw_labels(axes: Graphic, ax: Any, size: float, is_own: bool) -> None:
    letters = "xyz" if ax.name == "3d" else "xy"
    labels = {f"{letter}label": getattr(ax, f"{letter}axis").label for letter in letters}
    if axes is axes.main:
        labels["title"] = ax.title
    if axes.kind == "axes" and (below := axes.parts.get("subtitle")) and below.has("string"):
        how = {"ha": "center", "va": "bottom", "size": size, "textcoords": "offset points"}
        artist = lettering.write(ax.annotate("", (0.5, 1), (0, 4), "axes fraction", **how), below)
        gap = 8 + 1.2 * artist.get_fontsize() * len(below.lines("string"))
        ax.set_title(ax.get_title(), {"fontproperties": ax.title.get_fontproperties()}, pad=gap)
    for name, artist in labels.items():
        if is_own:
            artist.set(size=size * _LABEL_SCALE, weight="bold" if name == "title" else "normal")
        if axes.has("fontcolor"):
            artist.set_color(colour(axes, "fontcolor"))
        if (label := label_of(axes, name)).properties:
            lettering.write(artist, label, _LABEL_SCALE)
            if name == "title" and label.has("horizontalalignment"):
                across = label.word("horizontalalignment")
                artist.set(ha=across, x={"left": 0, "center": 0.5, "right": 1}[across])


def label_of(axes: Graphic, name: str) -> Graphic:
    """Return the title or a label of one side of some axes. Their rulers hold the labels."""
    if axes.kind == "axes" and name.endswith("label"):
        return axes.part(f"{name[0]}axis").part("label")
    return axes.part(name)


def automatic(ruler: Graphic, name: str) -> Data | list[str]:
    """Return the "limits", "tickvalues" or "ticklabels" that drawing a ruler would choose."""
    from matplotlib.figure import Figure

    axes = ruler.parent or ruler
    letter = next(part for part, member in axes.parts.items() if member is ruler)[0]
    with drawing(axes.window):
        figure = Figure(tuple(geometry.screen_inches(axes.window)))
        ax = draw_axes(axes.main, figure)[axes is not axes.main]
        if not (axis := getattr(ax, f"{letter}axis", None)):
            return np.array([-1.0, 1])
        ticks = rulers.visible_ticks(axis)
        if name == "ticklabels":
            labels = dict(zip(axis.get_ticklocs(), axis.get_ticklabels()))
            is_named = any(map(ruler.has, ["categories", "dates", "ticklabelformat"]))
            return [labels[x].get_text() if is_named else f"{round(x, 12):g}" for x in ticks]
        return np.sort(axis.get_view_interval()) if name == "limits" else ticks
