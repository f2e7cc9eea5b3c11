"""How each kind of plotted object is drawn on Matplotlib's axes.

A painter returns the artist that stands for the object in a legend, or None.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from nntoolbox.matlab.graphics import lettering, measures
from nntoolbox.matlab.graphics.objects import Graphic
from nntoolbox.matlab.graphics.styles import (
    colour,
    colour_data,
    colour_scale,
    faded,
    filling,
    line_style,
    line_width,
    marker,
    stroke,
)
from nntoolbox.matlab.values.dtypes import Data

Painter = Callable[[Any, Graphic], Any]

PAINTERS: dict[str, Painter] = {}
SOLID_KINDS = ("line", "stem", "scatter", "patch", "text", "surface", "contour", "toolbox")

_STROKES_ONLY = ("+", "x", "_", "|", "*")


def painter(paint: Painter) -> Painter:
    """Enter a function as the painter of the kind that it is named after."""
    PAINTERS[paint.__name__] = paint
    return paint


def _points(ax: Any, graphic: Graphic) -> list[Data]:
    x, y, z = (graphic.vector(name) for name in ("xdata", "ydata", "zdata"))
    x = np.arange(len(y)) + 1.0 if graphic.has("is_counted") else x
    if ax.name != "3d":
        return [x, y]
    return [x, y, np.zeros_like(x) if z is None or not z.size else z]


def own_colours(graphic: Graphic) -> Any:
    """Return the colours that an object's CData stands for, or else that of its series."""
    if (values := colour_data(graphic)) is not None and graphic.parent:
        return colour_scale(graphic.parent).to_rgba(values.ravel())
    table = graphic.table("cdata")
    return colour(graphic, "seriescolor") if table is None else table.reshape(-1, 3)


@painter
def line(ax: Any, graphic: Graphic) -> Any:
    marked, points = graphic.vector("markerindices"), _points(ax, graphic)
    points = [along[-int(graphic.number("maximumnumpoints", 0)) :] for along in points]
    every = None if marked is None else [int(k) - 1 for k in marked if k <= len(points[0])]
    return ax.plot(*points, markevery=every, **line_style(graphic))[0]


@painter
def stair(ax: Any, graphic: Graphic) -> Any:
    return ax.step(*_points(ax, graphic), where="post", **line_style(graphic))[0]


@painter
def stem(ax: Any, graphic: Graphic) -> Any:
    style, (*feet, heights) = line_style(graphic), _points(ax, graphic)
    base = graphic.number("basevalue")
    rises = np.column_stack(np.broadcast_arrays(base, heights, np.nan)).ravel()
    if ax.name != "3d":
        ax.axhline(base, color="0.15", linewidth=0.5)
    stalks = [*(np.repeat(foot, 3) for foot in feet), rises]
    return ax.plot(*stalks, markevery=slice(1, None, 3), **style)[0]


@painter
def errorbar(ax: Any, graphic: Graphic) -> Any:
    (x, y), spreads = _points(ax, graphic), {}
    for letter in "xy":
        sides = [graphic.vector(f"{letter}{side}delta") for side in ("negative", "positive")]
        if any(given := [side is not None and side.size for side in sides]):
            spreads[f"{letter}err"] = [abs(s) if g else 0 * x for s, g in zip(sides, given)]
    return ax.errorbar(
        x, y, capsize=graphic.number("capsize") / 2, **spreads, **line_style(graphic)
    )


@painter
def constantline(ax: Any, graphic: Graphic) -> Any:
    value, is_upright = graphic.number("value"), graphic.word("interceptaxis") == "x"
    style = {"color": colour(graphic, "color"), "alpha": graphic.number("alpha")}
    artist = (ax.axvline if is_upright else ax.axhline)(value, **style, **stroke(graphic))
    across = graphic.word("labelhorizontalalignment")
    up = graphic.word("labelverticalalignment").replace("middle", "center")
    if is_upright:
        beside = {"right": "left", "left": "right"}.get(across, across)
        turn = 90 * (graphic.word("labelorientation") == "aligned")
        place = value, {"top": 0.98, "center": 0.5, "bottom": 0.02}[up]
        how = {"ha": beside, "va": up, "rotation": turn, "xycoords": ax.get_xaxis_transform()}
    else:
        beside = {"top": "bottom", "bottom": "top"}.get(up, up)
        place = {"right": 0.98, "center": 0.5, "left": 0.02}[across], value
        how = {"ha": across, "va": beside, "xycoords": ax.get_yaxis_transform()}
    if graphic.has("label"):
        gap = {"left": 2, "bottom": 2, "center": 0}.get(beside, -2)
        shift = (gap, 0) if is_upright else (0, gap)
        label = ax.annotate("", place, shift, textcoords="offset points", **how)
        lettering.write(label, graphic, name="label")
    return artist


@painter
def scatter(ax: Any, graphic: Graphic) -> Any:
    own, sign = own_colours(graphic), graphic.word("marker")
    face, edge = (
        faded(colour(graphic, f"marker{part}color", own), graphic.number(f"marker{part}alpha"))
        for part in ("face", "edge")
    )
    areas, style = graphic.vector("sizedata"), {"facecolors": face, "edgecolors": edge}
    if sign in (*_STROKES_ONLY, "."):  # Matplotlib draws these in the colour of the face
        style = {"color": face if graphic.word("markeredgecolor") == "none" else edge}
    style |= {"depthshade": False} if ax.name == "3d" else {}
    style |= {"marker": marker(graphic), "linewidths": line_width(graphic), "gid": "scatter"}
    return ax.scatter(*_points(ax, graphic), s=areas, **style)


def _boxes(ax: Any, corners: Data, is_horizontal: bool, style: dict[str, Any]) -> Any:
    """Draw bars from rows of left, right, bottom and top. One collection is far quicker."""
    from matplotlib.collections import PolyCollection
    from matplotlib.patches import Patch

    outlines = np.stack([corners[[0, 1, 1, 0]].T, corners[[2, 2, 3, 3]].T], axis=2)
    outlines = np.where(np.isfinite(outlines).all((1, 2), keepdims=True), outlines, np.nan)
    outlines = outlines[..., ::-1] if is_horizontal else outlines
    ax.add_collection(PolyCollection(list(outlines), **style), autolim=False)
    ax.update_datalim(outlines.reshape(-1, 2))
    first = {n: v[0] if np.ndim(v) == 2 and len(v) else v for n, v in style.items()}
    return Patch(**first)


@painter
def bar(ax: Any, graphic: Graphic) -> Any:
    centres, width, starts, ends = measures.bars_of(graphic)
    corners = np.array([centres - width / 2, centres + width / 2, starts, ends])
    style = filling(graphic, own_colours(graphic))
    return _boxes(ax, corners, graphic.is_on("horizontal"), style)


@painter
def histogram(ax: Any, graphic: Graphic) -> Any:
    edges, heights = measures.bin_edges(graphic), measures.bin_heights(graphic)
    style, way = filling(graphic), graphic.word("orientation")
    if graphic.word("displaystyle") == "stairs":
        own = colour(graphic, "edgecolor" if graphic.has("edgecolor") else "seriescolor", "black")
        return ax.stairs(heights, edges, orientation=way, color=own, **stroke(graphic))
    gap = np.diff(edges) * (1 - graphic.number("barwidth")) / 2
    corners = np.array([edges[:-1] + gap, edges[1:] - gap, 0 * heights, heights])
    return _boxes(ax, corners, way == "horizontal", style)


@painter
def area(ax: Any, graphic: Graphic) -> Any:
    bounds = measures.stack(graphic, by_sign=False)
    return ax.fill_between(graphic.vector("xdata"), *bounds, **filling(graphic))


@painter
def patch(ax: Any, graphic: Graphic) -> Any:
    from mpl_toolkits.mplot3d.art3d import Poly3DCollection

    shades, points = own_colours(graphic), _points(ax, graphic)
    style = filling(graphic, None if shades is None else np.atleast_2d(shades).mean(0))
    if ax.name != "3d":
        return ax.fill(*points, **style)[0]
    ax.auto_scale_xyz(*points, ax.has_data())
    return ax.add_collection3d(Poly3DCollection([np.transpose(points)], **style))


@painter
def rectangle(ax: Any, graphic: Graphic) -> None:
    corner, size = graphic.vector("position").reshape(2, 2)
    curvature = graphic.vector("curvature")
    radii = curvature * (size if len(curvature) == 2 else np.full(2, size.min())) / 2
    angles = np.linspace(0, np.pi / 2, 24) + np.pi / 2 * np.arange(4)[:, np.newaxis]
    centres = size / 2 + np.array([[1, 1], [-1, 1], [-1, -1], [1, -1]]) * (size / 2 - radii)
    arcs = centres[:, np.newaxis] + radii * np.stack([np.cos(angles), np.sin(angles)], axis=2)
    ax.fill(*(corner + arcs.reshape(-1, 2)).T, **filling(graphic))


@painter
def quiver(ax: Any, graphic: Graphic) -> Any:
    starts = np.array(_points(ax, graphic))
    arrows = np.array([graphic.vector("udata"), graphic.vector("vdata")])
    if graphic.is_on("autoscale") and (longest := np.nanmax(np.hypot(*arrows), initial=0)):
        cell = np.hypot(*np.ptp(starts, axis=1)) / np.sqrt(starts.shape[1])
        arrows = arrows * graphic.number("autoscalefactor") * (cell / longest or 1)
    tips, gap = starts + arrows, np.full(starts.shape, np.nan)
    path = [starts, tips, gap]
    if graphic.is_on("showarrowhead"):
        back, aside = tips - 0.25 * arrows, 0.08 * arrows[::-1] * [[1], [-1]]
        path += [back + aside, tips, back - aside, gap]
    points = np.stack(path, axis=2).reshape(2, -1)
    return ax.plot(*points, color=colour(graphic, "color"), **stroke(graphic))[0]


@painter
def text(ax: Any, graphic: Graphic) -> None:
    place, how = [*graphic.vector("position"), 0][:3], lettering.alignment(graphic)
    how |= {"rotation_mode": "anchor"}
    if graphic.word("units") == "normalized":
        artist = getattr(ax, "text2D", ax.text)(*place[:2], "", transform=ax.transAxes, **how)
    else:
        artist = ax.text(*place[: 3 if ax.name == "3d" else 2], "", **how)
        artist.set_in_layout(False)  # one that is far outside would squeeze the axes to nothing
    lettering.write(artist, graphic).set_clip_on(graphic.is_on("clipping"))
