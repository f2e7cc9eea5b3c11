"""How plots of a matrix are drawn: surfaces, contours, images, heat maps and confusion charts."""

from typing import Any

import numpy as np

from nntoolbox.matlab.graphics import lettering, measures
from nntoolbox.matlab.graphics.objects import Graphic
from nntoolbox.matlab.graphics.painters import painter
from nntoolbox.matlab.graphics.rulers import formatted
from nntoolbox.matlab.graphics.styles import colour, colour_data, colour_scale, faded, stroke
from nntoolbox.matlab.values.dtypes import Data
from nntoolbox.plots import canvas

_MOST_ROWS = 200  # of a surface; more would be slow, and finer than the picture
_FINE_EDGES = 0.3
_GAP = 0.3  # between a confusion chart and its summaries, in cells


def _quadrilaterals(table: Data) -> Data:
    """Return the values at the four corners of each cell of a grid."""
    corners = table[:-1, :-1], table[:-1, 1:], table[1:, 1:], table[1:, :-1]
    return np.stack(corners, axis=2).reshape(-1, 4, *table.shape[2:])


@painter
def surface(ax: Any, graphic: Graphic) -> Any:
    from matplotlib.collections import PolyCollection
    from matplotlib.patches import Patch
    from mpl_toolkits.mplot3d.art3d import Poly3DCollection

    assert graphic.parent
    points, values = np.stack(measures.grid_of(graphic), axis=2), colour_data(graphic)
    if ax.name != "3d":  # seen from above, where a higher surface hides a lower one
        for other in graphic.parent.children:
            if other.kind == "surface" and other.table("zdata").shape == points.shape[:2]:
                points[other.table("zdata") > points[..., 2]] = np.nan
    scale = colour_scale(graphic.parent)
    shades = graphic.table("cdata") if values is None else scale.to_rgba(values)
    if graphic.has("is_faces"):  # each row is one face already
        faces, shades = points, shades[:, 0]
    else:
        most = _MOST_ROWS if ax.name == "3d" else max(points.shape)
        kept = np.ix_(*(np.linspace(0, n - 1, min(n, most)).astype(int) for n in points.shape[:2]))
        faces, corners = _quadrilaterals(points[kept]), _quadrilaterals(shades[kept])
        shades = corners.mean(1) if graphic.word("facecolor") == "interp" else corners[:, 0]
    is_whole = np.isfinite(faces).all((1, 2))
    faces, shades = faces[is_whole], shades[is_whole]
    if not len(faces):
        return None
    style = stroke(graphic) | {
        f"{part}color": faded(
            colour(graphic, f"{part}color", shades), graphic.number(f"{part}alpha")
        )
        for part in ("face", "edge")
    }
    if not graphic.has("linewidth") and graphic.word("edgecolor") != "flat":
        style["linewidth"] = min(style["linewidth"], _FINE_EDGES)
    style["antialiased"] = graphic.word("edgecolor") != "none"  # or seams show between faces
    if ax.name == "3d":
        ax.auto_scale_xyz(*faces.reshape(-1, 3).T, ax.has_data())
        ax.add_collection(Poly3DCollection(faces, **style), autolim=False)
    else:
        ax.add_collection(PolyCollection(faces[..., :2], **style))
    return Patch(facecolor=colour(graphic, "facecolor", shades[len(shades) // 2]), edgecolor="k")


@painter
def contour(ax: Any, graphic: Graphic) -> Any:
    from matplotlib.lines import Line2D

    assert graphic.parent
    grid, levels = measures.grid_of(graphic), measures.contour_levels(graphic)
    (low, high), scale = measures.height_range(graphic), colour_scale(graphic.parent)
    if low == high or not len(levels):
        return None
    on_floor = ax.name == "3d" and not graphic.has("is_raised")
    is_log = graphic.parent.ruler("z").word("scale") == "log"  # which has no 0
    height = {"offset": low if is_log else graphic.number("floor", 0)} if on_floor else {}
    if graphic.is_on("fill"):
        starts = levels if graphic.has("levellist") and not graphic.has("is_spread") else None
        starts = np.unique([low, *levels]) if starts is None else starts
        bounds = [*starts, max(high, starts[-1]) + (high - low)]
        ax.contourf(*grid, bounds, colors=scale.to_rgba(starts), **height)
    style, own = stroke(graphic), colour(graphic, "linecolor")
    if own == "none" or not style["linewidth"]:
        return None
    shades = [own] if own else scale.to_rgba(levels)
    how = {"linewidths": style["linewidth"], "linestyles": style["linestyle"]}
    lines = ax.contour(*grid, levels, colors=shades, **how, **height)
    if graphic.is_on("showtext") and ax.name != "3d":
        chosen = graphic.vector("textlist")
        shown = levels if chosen is None else levels[np.isin(levels, chosen)]
        label = graphic.part("labels", "text")
        for artist in ax.clabel(lines, shown, fmt="%.4g", fontsize=8, colors="black"):
            lettering.write(artist, label)
    return Line2D([], [], color=shades[len(shades) // 2], **style)


@painter
def image(ax: Any, graphic: Graphic) -> None:
    assert graphic.parent
    pixels = graphic.table("cdata")
    if not pixels.size:
        return
    whole_type = np.asarray(graphic.get("cdata")).dtype
    is_whole = whole_type.kind in "iub"
    if pixels.ndim == 3:
        pixels = (pixels / (np.iinfo(whole_type).max if whole_type.kind in "iu" else 1)).clip(0, 1)
    elif graphic.word("cdatamapping") == "direct":
        pixels = pixels + is_whole  # integer classes count colours from 0
    ends = []
    for name, count in zip(("xdata", "ydata"), pixels.shape[1::-1]):
        given = graphic.vector(name) if graphic.has(name) else np.ones(1)
        first, last = given[0], given[-1] if len(given) > 1 else given[0] + count - 1
        half = (last - first) / max(count - 1, 1) / 2 or 0.5
        ends.append([first - half, last + half])
    shades = colour_scale(graphic.parent).to_rgba(np.nan_to_num(pixels, nan=-np.inf).clip(-1e300))
    opacity = graphic.table("alphadata").clip(0, 1)
    shades[..., 3] = opacity if opacity.size > 1 else opacity.item()
    ax.imshow(shades, extent=(*ends[0], *ends[1]), origin="lower", aspect="auto")


def _cells(ax: Any, chart: Graphic, shades: Data, labels: Data, corner: Any = (0, 0)) -> None:
    """Draw a block of coloured cells, with their labels if there is room to read them."""
    rows, columns = labels.shape
    x, y = corner[0] + np.arange(columns + 1) + 0.5, corner[1] + np.arange(rows + 1) + 0.5
    lines = "0.15" if chart.is_on("gridvisible") else "none"
    ax.pcolormesh(x, y, shades, edgecolors=lines, linewidth=0.4, clip_on=False)
    spans = np.abs([np.ptp(ax.get_xlim()), np.ptp(ax.get_ylim())])
    width, height = canvas.room(ax) / spans
    longest = max(map(len, labels.flat), default=0) or 1
    style = lettering.font(chart)
    size = style.setdefault("size", min(9, 0.8 * height, 1.35 * width / longest))
    own = colour(chart, "celllabelcolor")
    for (i, j), label in np.ndenumerate(labels) if size >= canvas.SMALLEST_TEXT else ():
        if label and own != "none":
            ink = own or ("white" if shades[i, j, :3] @ [0.3, 0.59, 0.11] < 0.5 else "black")
            ax.text(x[j] + 0.5, y[i] + 0.5, label, ha="center", va="center", color=ink, **style)


def _name_cells(ax: Any, chart: Graphic, columns: list[str], rows: list[str]) -> None:
    style = lettering.font(chart) | {"color": colour(chart, "fontcolor")}
    for ruler, names in ((ax.xaxis, columns), (ax.yaxis, rows)):
        written = lettering.typeset(names, chart.word("interpreter"))
        ruler.set_ticks(np.arange(len(names)) + 1, written, **style)
    canvas.slant_if_crowded(ax)
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)


def _labelled(values: Data, label: Any) -> Data:
    return np.array([label(x) for x in values.flat], object).reshape(values.shape)


@painter
def heatmap(ax: Any, chart: Graphic) -> None:
    from matplotlib.cm import ScalarMappable
    from matplotlib.colors import ListedColormap, Normalize

    values, how = chart.table("colordata"), chart.word("colorscaling")
    scaled = np.ma.masked_invalid(values)
    if how == "log":
        scaled = np.ma.log(scaled)
    elif how != "scaled":
        along: Any = {"axis": int(how == "scaledrows"), "keepdims": True}
        scaled = scaled - scaled.min(**along)
        scaled = scaled / np.ma.maximum(scaled.max(**along), 1e-300)
    limits = chart.vector("colorlimits") if chart.has("colorlimits") else ()
    blues = np.linspace([0.9, 0.945, 0.974], [0, 0.447, 0.741], 256)
    table = ListedColormap(chart.table("colormap") if chart.has("colormap") else blues)
    missing = colour(chart, "missingdatacolor")
    scale = ScalarMappable(Normalize(*limits), table.with_extremes(bad=missing))
    ax.set(xlim=(0.5, values.shape[1] + 0.5), ylim=(len(values) + 0.5, 0.5))
    labels = _labelled(values, lambda x: formatted(chart.word("celllabelformat"), x))
    _cells(ax, chart, scale.to_rgba(scaled), labels)
    names = [
        chart.lines(f"{a}displaylabels" if chart.has(f"{a}displaylabels") else f"{a}data")
        for a in "xy"
    ]
    _name_cells(ax, chart, *names)
    if chart.is_on("colorbarvisible"):
        for label in ax.figure.colorbar(scale, ax=ax).ax.get_yticklabels():
            label.set(**lettering.font(chart))


@painter
def confusionchart(ax: Any, chart: Graphic) -> None:
    def block(values: Data, is_right: Data, how: str, corner: Any = (0, 0)) -> None:
        right, wrong = (chart.vector(f"{name}diagonalcolor") for name in ("", "off"))
        depth = np.where(values > 0, 0.1 + 0.9 * values / (values.max() or 1), 0)
        shades = 1 - depth[..., None] * (1 - np.where(is_right[..., None], right, wrong))
        form = "{:.0f}" if how == "absolute" else "{:.1%}"
        _cells(ax, chart, shades, _labelled(values, lambda x: form.format(x) if x else ""), corner)

    count = len(chart.table("counts"))
    by_row, by_column = chart.word("rowsummary"), chart.word("columnsummary")
    ends = [count + 0.5 + (2 + _GAP) * (how != "off") for how in (by_row, by_column)]
    ax.set(xlim=(0.5, ends[0]), ylim=(ends[1], 0.5))
    block(measures.confusion_shares(chart), np.eye(count, dtype=bool), chart.word("normalization"))
    for how, axis in ((by_row, 1), (by_column, 0)):
        if how != "off":
            shares = measures.confusion_shares(chart, how)
            wrong = (shares * (1 - np.eye(count))).sum(axis)
            summary, is_right = np.array([shares.diagonal(), wrong]), np.array([[True], [False]])
            if axis:
                block(summary.T, is_right.T, how, (count + _GAP, 0))
            else:
                block(summary, is_right, how, (0, count + _GAP))
    _name_cells(ax, chart, *[chart.lines("classlabels")] * 2)
