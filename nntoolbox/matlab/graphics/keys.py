"""Drawing what explains a plot: legends, colour bars and annotations."""

import itertools
from typing import Any, NamedTuple

import numpy as np

from nntoolbox.matlab.graphics import lettering
from nntoolbox.matlab.graphics.objects import Graphic
from nntoolbox.matlab.graphics.schema import has_property
from nntoolbox.matlab.graphics.styles import colour, colour_scale, faded, stroke

_INSIDE = {
    "northeast": "upper right", "northwest": "upper left", "southeast": "lower right",
    "southwest": "lower left", "north": "upper center", "south": "lower center",
    "east": "center right", "west": "center left",
}  # fmt: skip
# The corner of the legend, the point of the axes that it is tied to, and the gap in points.
_OUTSIDE = {
    "northeast": ("upper left", (1, 1), (2, 0)), "southeast": ("lower left", (1, 0), (2, 0)),
    "east": ("center left", (1, 0.5), (2, 0)), "best": ("upper left", (1, 1), (2, 0)),
    "northwest": ("upper right", (0, 1), (-42, 0)), "southwest": ("lower right", (0, 0), (-42, 0)),
    "west": ("center right", (0, 0.5), (-42, 0)), "north": ("lower center", (0.5, 1), (0, 0)),
    "south": ("upper center", (0.5, 0), (0, -30)),
}  # fmt: skip
_SIDES = {"east": "right", "west": "left", "north": "top", "south": "bottom"}


class LegendEntry(NamedTuple):
    """Something that a legend may list. The toolbox's plots come with labels of their own."""

    graphic: Graphic
    artist: Any
    label: str = ""


def is_listed(plot: Graphic) -> bool:
    """Whether a legend lists a plot without being told to."""
    if plot.word("handlevisibility") != "on" or plot.has("is_unlisted"):
        return False
    if "annotation" in plot.parts:
        return plot.part("annotation").part("legendinformation").is_on("icondisplaystyle")
    return has_property(plot.kind, "DisplayName")


def _listed(key: Graphic, entries: list[LegendEntry]) -> list[tuple[Any, str]]:
    if key.has("plotted"):
        entries = [e for h in key.vector("plotted") for e in entries if e.graphic.handle == h]
    else:
        entries = [e for e in entries if is_listed(e.graphic)]
    if key.has("last_listed"):
        entries = [e for e in entries if e.graphic.handle < key.number("last_listed")]
    spare, listed = iter(key.lines("spare") if key.has("spare") else []), []
    numbers = itertools.count(1)
    for graphic, artist, own in entries:
        if graphic.has("displayname"):
            label = "\n".join(graphic.lines("displayname"))
        elif key.has("spare"):
            label = next(spare, "")
        else:
            listed.append((artist, own.replace("$", r"\$") or f"data{next(numbers)}"))
            continue
        if label:
            listed.append((artist, lettering.typeset([label], key.word("interpreter"))[0]))
    return listed


def _place(key: Graphic, ax: Any) -> dict[str, Any]:
    from matplotlib.transforms import offset_copy

    if key.has("position"):
        box = tuple(key.vector("position"))
        return {"loc": "center", "bbox_to_anchor": box, "bbox_transform": ax.figure.transFigure}
    where = key.word("location") if key.has("location") else "best"
    if not where.endswith("outside"):
        return {"loc": _INSIDE.get(where, "best")}
    corner, point, (dx, dy) = _OUTSIDE[where.removesuffix("outside")]
    axes = key.parent or key
    dx += 42 * (dx > 0 and ("right" in axes.parts or "colorbar" in axes.parts))
    dy += 20 * (where == "northoutside" and axes.part("title").has("string"))
    moved = offset_copy(ax.transAxes, ax.figure, dx, dy, "points")
    return {"loc": corner, "bbox_to_anchor": point, "bbox_transform": moved}


def draw_legend(key: Graphic, ax: Any, entries: list[LegendEntry], size: float) -> None:
    listed = _listed(key, entries)
    if not (listed and key.is_on("visible")):
        return
    style = {"size": 0.9 * size} | lettering.font(key, 0.9)
    across = len(listed) if key.word("orientation") == "horizontal" else 1
    legend = ax.legend(
        [artist for artist, _ in listed],
        ["?"] * len(listed),  # Matplotlib may drop a label that starts with _
        ncols=int(key.number("numcolumns")) if key.has("numcolumns") else across,
        fontsize=style["size"],
        frameon=key.is_on("box"),
        fancybox=False,
        framealpha=None if key.word("color") == "none" else 1,
        facecolor=colour(key, "color"),
        edgecolor=colour(key, "edgecolor"),
        **_place(key, ax),
    )
    legend.get_frame().set(linewidth=0.5, fill=key.word("color") != "none")
    legend.set_in_layout(not key.has("position"))
    for artist, (_, label) in zip(legend.get_texts(), listed):
        artist.set_text(label)
        lettering.restyle(artist, style | {"color": colour(key, "textcolor")})
    if key.part("title").has("string"):
        legend.set_title("?", {"size": style["size"], "weight": "bold"})
        lettering.write(legend.get_title(), key.part("title"))


def draw_colorbar(key: Graphic, axes: Graphic, ax: Any, size: float) -> None:
    side = _SIDES[key.word("location").removesuffix("outside")]
    where = {"cax": ax.figure.add_axes(key.vector("position"))} if key.has("position") else {}
    bar = ax.figure.colorbar(colour_scale(axes), location=side, **where or {"ax": ax})
    letter = "y" if side in ("left", "right") else "x"
    axis = getattr(bar.ax, f"{letter}axis")
    limits = key.vector("limits") if key.has("limits") else axis.get_view_interval().copy()
    if key.has("ticks"):
        bar.set_ticks(key.vector("ticks"))
    if key.has("ticklabels"):
        ticks = [x for x in bar.get_ticks() if key.has("ticks") or limits[0] <= x <= limits[1]]
        names = lettering.typeset(key.lines("ticklabels"), key.word("ticklabelinterpreter"))
        bar.set_ticks(ticks, labels=np.resize(names or [""], len(ticks)))
    bar.ax.set(**{f"{letter}lim": limits[:: -1 if key.word("direction") == "reverse" else 1]})
    for label in axis.get_ticklabels():
        lettering.restyle(label, {"size": 0.9 * size} | lettering.font(key, 0.9))
    labels = {"label": axis.label, "xlabel": bar.ax.xaxis.label, "ylabel": bar.ax.yaxis.label}
    for name, artist in (labels | {"title": bar.ax.title}).items():
        if name in key.parts:
            artist.set_fontsize(size)
            lettering.write(artist, key.parts[name])


def draw_annotation(figure: Any, shape: Graphic) -> None:
    if shape.kind == "arrowshape":
        _draw_arrow(figure, shape)
        return
    from matplotlib.patches import Ellipse, Rectangle

    corner, size = shape.vector("position").reshape(2, 2)
    style = {"transform": figure.transFigure, **stroke(shape)}
    if shape.kind == "boxshape":
        face = faded(colour(shape, "facecolor"), shape.number("facealpha"))
        style |= {"facecolor": face, "edgecolor": colour(shape, "color")}
        is_round = shape.word("shape") == "ellipse"
        patch = Ellipse(corner + size / 2, *size) if is_round else Rectangle(corner, *size)
        patch.set(**style)
        figure.add_artist(patch)
        return
    how, frame = lettering.alignment(shape), lettering.frame(shape)
    frame["facecolor"] = faded(frame["facecolor"], shape.number("facealpha"))
    shares = {"left": 0, "bottom": 0, "baseline": 0, "center": 0.5, "right": 1, "top": 1}
    within = np.array([shares[how["ha"]], shares[how["va"]]])
    inset = (1 - 2 * within) * 4 / 72 / figure.get_size_inches()
    if shape.is_on("fitboxtotext"):
        how["bbox"] = frame  # type: ignore[assignment]
    else:
        figure.add_artist(Rectangle(corner, *size, **style | frame))
    lettering.write(figure.text(*corner + within * size + inset, "", **how), shape)


def _draw_arrow(figure: Any, shape: Graphic) -> None:
    from matplotlib.patches import FancyArrowPatch

    tail, head = np.transpose([shape.vector("x"), shape.vector("y")])
    heads = {"line": "-", "doublearrow": "<|-|>"}.get(shape.word("shape"), "-|>")
    style = {"color": colour(shape, "color"), "transform": figure.transFigure, **stroke(shape)}
    style |= {"arrowstyle": heads, "mutation_scale": 14, "shrinkA": 0, "shrinkB": 0}
    figure.add_artist(FancyArrowPatch(tail, head, **style))
    if shape.has("string"):
        dx, dy = head - tail
        if abs(dx) > abs(dy):
            how = {"ha": "right" if dx > 0 else "left", "va": "center"}
        else:
            how = {"ha": "center", "va": "top" if dy > 0 else "bottom"}
        label = lettering.write(figure.text(*tail, "", **how), shape)
        if shape.has("textcolor"):
            label.set_color(colour(shape, "textcolor"))
