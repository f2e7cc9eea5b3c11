"""The commands that plot points, arrows and shapes."""

from collections.abc import Sequence
from typing import Any, Literal

import numpy as np

from nntoolbox.matlab.graphics.access import configured, part_of
from nntoolbox.matlab.graphics.current import axes_command, made_ready
from nntoolbox.matlab.graphics.objects import Graphic, lines_of
from nntoolbox.matlab.graphics.property_types import rgb
from nntoolbox.matlab.graphics.recording import (
    add_lines,
    add_plot,
    as_pairs,
    equally_long,
    not_text,
    numbers_of,
    prepared,
    prepared_solid,
    read_call,
    series_of,
)
from nntoolbox.matlab.graphics.styles import line_specification
from nntoolbox.matlab.library.categories import grp2idx
from nntoolbox.matlab.library.conversions import vector
from nntoolbox.matlab.values.bases import MatlabError
from nntoolbox.matlab.values.dtypes import Data, floats, is_text, is_vector, kind_of, nd, text


def groups_of(labels: Any) -> tuple[Data, list[str]]:
    """Return the number of each label's group, counting from 1, and the groups' names."""
    codes, names, _ = grp2idx(labels)
    return vector(codes), lines_of(names)


def _optional(data: Sequence[Any], position: int) -> Data | None:
    """Return the numbers at a position, unless they are left out or ``[]``."""
    return floats(data[position]) if position < len(data) and nd(data[position]).size else None


def _scatter(axes: Graphic, arguments: Sequence[Any], count: int) -> list[Graphic]:
    data, words, style, pairs = read_call(arguments, count, count + 2, "filled")
    points = numbers_of(axes, data[:count])
    areas, shades = _optional(data, count), _optional(data, count + 1)
    if "color" in style:
        shades = floats(rgb(style.pop("color")))
    if all(map(is_vector, points)) or len({table.shape for table in points}) == 1:
        equally_long("a scatter plot", *points)
        points = [vector(table)[:, np.newaxis] for table in points]
    series = list(series_of(*points))
    length = len(series[0][0]) if series else 0
    if areas is not None and (areas.size not in (1, length) or (areas <= 0).any()):
        raise MatlabError("A scatter plot needs one positive size, or one for each point.")
    if shades is not None and shades.size != length and shades.shape not in ((1, 3), (length, 3)):
        raise MatlabError("A scatter plot needs one colour, or a number or colour for each point.")
    filled = ["MarkerFaceColor", "flat", "MarkerEdgeColor", "none"] if "filled" in words else []
    pairs, values = [*as_pairs(style), *filled, *pairs], {"sizedata": areas, "cdata": shades}
    return [
        add_plot(axes, "scatter", pairs, **dict(zip(["xdata", "ydata", "zdata"], each)), **values)
        for each in series
    ]


@axes_command()
def scatter(axes: Graphic, *arguments: Any) -> list[Graphic]:
    """Plot points: scatter(x, y, sizes, colours, 'filled')."""
    return _scatter(made_ready(axes), arguments, 2)


@axes_command()
def scatter3(axes: Graphic, *arguments: Any) -> list[Graphic]:
    """Plot points in three dimensions: scatter3(x, y, z, sizes, colours, 'filled')."""
    return _scatter(prepared_solid(axes), arguments, 3)


def choices_of(given: Any, name: str) -> list[list[Any]]:
    """Return the values that groups take in turn, each as a name-value pair."""
    if given is None or not nd(given).size:
        return [[]]
    if is_text(given):
        return [[name, letter] for letter in text(given)]
    return [[name, row] for row in (floats(given) if name == "Color" else vector(given))]


@axes_command()
def gscatter(
    axes: Graphic,
    x: Any,
    y: Any,
    groups: Any,
    colours: Any = None,
    markers: Any = None,
    sizes: Any = None,
    legend: Literal["on", "off", "filled"] = "on",
    xlabel: str = "",
    ylabel: str = "",
) -> list[Graphic]:
    """Plot points by group: gscatter(x, y, groups, 'rgb', 'osd', sizes, 'on', 'x', 'y')."""
    side, (codes, names) = made_ready(axes), groups_of(groups)
    x, y = map(vector, numbers_of(side, [x, y]))
    equally_long("gscatter", x, y, codes)
    looks = [*map(choices_of, (colours, markers, sizes), ("Color", "Marker", "MarkerSize"))]
    added = []
    for k, name in enumerate(names):
        pairs = [item for choices in looks for item in choices[k % len(choices)]]
        points = {"xdata": x[codes == k + 1], "ydata": y[codes == k + 1], "displayname": name}
        dots = add_plot(side, "line", pairs, linestyle="none", marker=".", **points)
        if dots.word("marker") == "." and not dots.has("markersize"):
            dots.set(markersize=15)
        added.append(dots.set(markerfacecolor="auto" if legend == "filled" else None))
    if legend != "off":
        part_of(side, "legend")
    for name, label in (("xlabel", xlabel), ("ylabel", ylabel)):
        if label:
            part_of(side, name).set(string=label)
    return added


@axes_command()
def spy(axes: Graphic, matrix: Any, *look: Any) -> None:
    """Mark the elements of a matrix that are not zero: spy(A, 'ro', size)."""
    sizes, _, style, pairs = read_call(look, 0, 1)
    rows, columns = np.add(np.nonzero(nd(not_text(matrix))), 1)
    height, width = nd(matrix).shape
    side = prepared(axes, "YDir", "reverse", "XLim", [0, width + 1], "YLim", [0, height + 1])
    configured(side, ["DataAspectRatio", [1, 1, 1], "XLabel", f"nz = {len(rows)}"])
    pairs = [*as_pairs(style), *(["MarkerSize", *sizes] if sizes else []), *pairs]
    add_plot(side, "line", pairs, xdata=columns, ydata=rows, linestyle="none", marker=".")


@axes_command()
def voronoi(axes: Graphic, x: Any, y: Any, *style: Any) -> list[Graphic]:
    """Plot points, and the borders of the region that is nearest to each."""
    from scipy.spatial import Voronoi

    read_call(style, 0, 0)
    equally_long("voronoi", floats(x), floats(y))
    points = np.column_stack([vector(x), vector(y)])
    # Four far corners close the outer cells, whose edges then end out of sight.
    reach = np.ptp(points, axis=0).max() or 1
    corners = points.mean(0) + 100 * reach * np.array([[1, 1], [1, -1], [-1, 1], [-1, -1]])
    cells = Voronoi(np.vstack([points, corners]))
    edges = cells.vertices[[ends for ends in cells.ridge_vertices if -1 not in ends]]
    xlim, ylim = np.transpose([points.min(0) - reach / 10, points.max(0) + reach / 10])
    side = configured(made_ready(axes), ["XLim", xlim, "YLim", ylim])
    path = np.insert(edges, 2, np.nan, axis=1).reshape(-1, 2)
    return add_lines(side, "line", [*points.T, ".", *path.T, *style])


@axes_command()
def quiver(axes: Graphic, *arguments: Any) -> Graphic:
    """Plot arrows: quiver(x, y, u, v, scale). A scale of 0 or 'off' draws their true lengths."""
    data, words, style, pairs = read_call(arguments, 2, 5, "off")
    tables = [*map(floats, data)]
    scale = tables.pop().item() if len(tables) % 2 and tables[-1].size == 1 else 0.9
    if len(tables) == 2:
        tables = [*np.indices(tables[0].shape)[::-1] + 1.0, *tables]
    if len(tables) != 4:
        raise MatlabError("quiver takes u and v, or x, y, u and v, and then a scale.")
    if tables[0].size != tables[2].size:
        tables[:2] = np.meshgrid(*tables[:2])
    equally_long("quiver", *tables)
    values = dict(zip(["xdata", "ydata", "udata", "vdata"], tables))
    scaling = ["AutoScale", "off"] if words or not scale else ["AutoScaleFactor", scale]
    return add_plot(made_ready(axes), "quiver", [*scaling, *as_pairs(style), *pairs], **values)


def _polygons(axes: Graphic, arguments: Sequence[Any]) -> list[Graphic]:
    data, _, style, pairs = read_call(arguments, 0, 4)
    if style.keys() - {"color"}:
        raise MatlabError("A polygon takes a colour, but no line style.")
    if len(data) == 1 or (style and len(data) == 4):
        raise MatlabError("A polygon takes x and y, perhaps z, and a colour.")
    if not data:
        return [add_plot(axes, "patch", pairs, xdata=[], ydata=[], facecolor=[0, 0, 0])]
    shades = None if style or len(data) == 2 else floats(data.pop())
    series = list(series_of(*numbers_of(axes, data)))
    looks: list[list[Any]] = [["FaceColor", style.get("color", "k")]] * len(series)
    if shades is not None and shades.shape == (1, 3):
        looks = [["FaceColor", shades]] * len(series)
    elif shades is not None:
        if shades.size not in (1, len(series)):
            raise MatlabError("A polygon takes one colour. Colours by vertex are not supported.")
        looks = [["CData", shade] for shade in np.resize(shades, len(series))]
    return [
        add_plot(axes, "patch", [*look, *pairs], **dict(zip(["xdata", "ydata", "zdata"], each)))
        for look, each in zip(looks, series)
    ]


@axes_command()
def patch(axes: Graphic, first: Any, *rest: Any) -> list[Graphic]:
    """Add filled polygons to the axes, held or not: patch(x, y, colour)."""
    return _polygons(axes.side, (first, *rest))


@axes_command()
def fill(axes: Graphic, x: Any, y: Any, colour: Any, *rest: Any) -> list[Graphic]:
    """Plot filled polygons: fill(x, y, colour, x2, y2, colour2, ..., 'FaceAlpha', 0.3)."""
    side, groups, pairs = made_ready(axes), [(x, y, colour)], rest
    while len(pairs) > 2 and kind_of(pairs[0]) not in "UT":
        groups, pairs = [*groups, pairs[:3]], pairs[3:]
    added = []
    for *points, shade in groups:
        if is_text(shade) and not line_specification(text(shade)):
            shade = rgb(text(shade)) or shade
        added += _polygons(side, [*points, shade, *pairs])
    return added


@axes_command()
def rectangle(axes: Graphic, *pairs: Any) -> Graphic:
    """Add a rectangle or an ellipse: rectangle('Position', [x y w h], 'Curvature', [1 1])."""
    return add_plot(axes.side, "rectangle", pairs)
