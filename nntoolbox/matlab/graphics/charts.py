"""The commands that plot data."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from nntoolbox.matlab.base.numerics import vector
from nntoolbox.matlab.base.searching import histc, unique
from nntoolbox.matlab.base.statistics import confusionmat, normpdf
from nntoolbox.matlab.base.strings import string
from nntoolbox.matlab.base.tables import codes_of
from nntoolbox.matlab.core.arithmetic import mismatch
from nntoolbox.matlab.core.calls import Gives, builtin, callable_of, options_of
from nntoolbox.matlab.core.classes import (
    Data,
    flat,
    floats,
    is_text,
    is_vector,
    kind_of,
    nd,
    number,
    text,
    whole,
)
from nntoolbox.matlab.graphics import painters
from nntoolbox.matlab.graphics.objects import (
    Graphic,
    axes_command,
    current_axes,
    handles_of,
    made_ready,
)
from nntoolbox.matlab.graphics.styles import COLOUR_ORDER, OBLIQUE, line_specification

_FLAGS = {"filled", "fill", "stacked", "grouped", "group", "stack", "hist", "histc"}
_COLOURED = ("line", "stair", "stem", "errorbar", "scatter", "bar", "area")
Style = dict[str, Any]


def _add(axes: Graphic, kind: str, *pairs: Any, **properties: Any) -> Graphic:
    graphic = axes.add(kind).set(*pairs, **properties)
    graphic.paint = getattr(painters, kind)
    if kind in _COLOURED and "color" not in graphic.properties:
        turn = int(axes.number("colororderindex", 1))
        graphic.set(color=COLOUR_ORDER[(turn - 1) % len(COLOUR_ORDER)])
        axes.set(colororderindex=turn + 1)
    return graphic


def _parsed(arguments: Sequence[Any]) -> tuple[list[tuple[list[Any], Style]], Sequence[Any]]:
    """Split arguments into runs of data, each with its style, and the final name-value pairs."""
    runs: list[tuple[list[Any], Style]] = [([], {})]
    for k, argument in enumerate(arguments):
        if not is_text(argument):
            runs += [([], {})] * bool(runs[-1][1])
            runs[-1][0].append(codes_of(argument))
        elif (word := text(argument).lower()) in _FLAGS:
            runs[-1][1].update({"barlayout": word, "markerfacecolor": "flat"})
        elif (style := line_specification(word)) is not None:
            runs[-1][1].update(style or {"linestyle": "-"})
        else:
            return runs, arguments[k:]
    return runs, ()


def _one_run(arguments: Sequence[Any]) -> tuple[list[Any], Style]:
    """Return the data, and all the properties."""
    runs, pairs = _parsed(arguments)
    style = {name: value for _, given in runs for name, value in given.items()}
    style |= options_of(pairs)
    return [item for data, _ in runs for item in data], style


def _series(*given: Any) -> Iterator[tuple[Data, ...]]:
    """Give the coordinates of each line: a vector goes with every column or row of a matrix."""
    tables = [floats(x).reshape(len(nd(x)) or 1, -1) for x in given]
    if not all(table.size for table in tables):
        return
    if len(tables) == 1:
        y = tables[0].reshape(-1, 1) if is_vector(tables[0]) else tables[0]
        tables = [y.real, y.imag] if y.dtype.kind == "c" else [np.arange(len(y))[:, None] + 1.0, y]
    length = min((t.size for t in tables if is_vector(t)), default=len(tables[0]))
    columns = [t if len(t) == length else t.T for t in tables]
    columns = [c.reshape(1, -1) if length == 1 else c for c in columns]
    if any(len(c) != length for c in columns) or len({c.shape[1] for c in columns} - {1}) > 1:
        raise mismatch(tables[0], tables[-1], "a plot")
    yield from zip(*(column.T for column in np.broadcast_arrays(*columns)))


def _lines(axes: Graphic, kind: str, arguments: Sequence[Any], count: int = 2) -> list[Graphic]:
    runs, pairs = _parsed(arguments)
    added = []
    for data, style in runs:
        for start in range(0, len(data), count):
            own_style = style if start + count >= len(data) else {}
            for series in _series(*data[start : start + count]):
                points = dict(zip(("xdata", "ydata", "zdata"), series))
                added.append(_add(axes, kind, *pairs, **points, **own_style))
    return added


def _define_lines(name: str, kind: str = "line", count: int = 2, **setting: Any) -> None:
    def command(axes: Graphic, *arguments: Any) -> list[Graphic]:
        return _lines(_prepared(axes, **setting), kind, arguments, count)

    axes_command(command, name)


def _prepared(axes: Graphic, **setting: Any) -> Graphic:
    """Held axes that already show something keep their scales and their point of view."""
    axes = made_ready(axes)
    return axes if axes.children else axes.set(**setting)


_define_lines("plot comet")
_define_lines("semilogx", xscale="log")
_define_lines("semilogy", yscale="log")
_define_lines("loglog", xscale="log", yscale="log")
_define_lines("plot3", count=3, view=OBLIQUE)
_define_lines("stem", "stem")
_define_lines("stem3", "stem", 3, view=OBLIQUE)
_define_lines("stairs", "stair")
_define_lines("area", "area")


@axes_command
def line(axes: Graphic, *arguments: Any) -> list[Graphic]:
    data, style = _one_run(arguments)
    added = _lines(axes, "line", data, 3) if data else [_add(axes, "line", xdata=[], ydata=[])]
    return [graphic.set(**style) for graphic in added]


axes_command(line, "animatedline")


@axes_command
def fplot(axes: Graphic, function: Any, *rest: Any) -> list[Graphic]:
    limits, *style = rest if rest and not is_text(rest[0]) else ([-5, 5], *rest)
    x = np.linspace(vector(limits)[0], vector(limits)[1], 400)
    y = [number(callable_of(function)(point)) for point in x.tolist()]
    return _lines(made_ready(axes), "line", [x, y, *style])


@axes_command
def errorbar(axes: Graphic, *arguments: Any) -> Graphic:
    data, style = _one_run(arguments)
    x, y, below, *above = [np.arange(nd(data[0]).size) + 1] * (len(data) == 2) + data
    spread = {"ldata": below, "udata": above[0] if above else below}
    return _add(made_ready(axes), "errorbar", xdata=x, ydata=y, **spread, **style)


def _define_rule(axis: str) -> None:
    def command(axes: Graphic, value: Any, style: Any = "-", *rest: Any) -> Graphic:
        drawn = line_specification(text(style))
        pairs = (style, *rest) if drawn is None else rest[len(rest) % 2 :]
        properties = {"color": "k", "value": value, "interceptaxis": axis} | (drawn or {})
        return _add(axes, "constantline", *pairs, **properties)

    axes_command(command, axis + "line")


def _define_scatter(name: str, coordinates: Sequence[str], **setting: Any) -> None:
    def command(axes: Graphic, *arguments: Any) -> Graphic:
        data, style = _one_run(arguments)
        given = dict(zip([*coordinates, "sizedata", "cdata"], data))
        if nd(data[0]).size != nd(data[1]).size:
            raise mismatch(nd(data[0]), nd(data[1]), "a scatter plot")
        return _add(_prepared(axes, **setting), "scatter", **given | style)

    axes_command(command, name)


_define_rule("x")
_define_rule("y")
_define_scatter("scatter", ["xdata", "ydata"])
_define_scatter("scatter3", ["xdata", "ydata", "zdata"], view=OBLIQUE)


@axes_command
def gscatter(axes: Graphic, x: Any, y: Any, groups: Any, *_: Any) -> list[Graphic]:
    names, _first, labels = unique(groups)
    axes, dots = made_ready(axes), {"linestyle": "none", "marker": ".", "markersize": 12}
    axes.part("legend")
    return [
        _add(
            axes, "line", xdata=vector(x)[chosen], ydata=vector(y)[chosen], displayname=name, **dots
        )
        for name, chosen in zip(flat(string(names)), np.unique(labels)[:, None] == labels.T)
    ]


def _bars(axes: Graphic, *arguments: Any, **more: Any) -> list[Graphic]:
    data, style = _one_run(arguments)
    has_width = len(data) == 3 or (len(data) == 2 and nd(data[1]).size == 1 < nd(data[0]).size)
    share = number(data.pop() if has_width else style.get("barwidth", 0.8))
    series, is_stacked = list(_series(*data)), style.get("barlayout", "").startswith("stack")
    axes, base, added = made_ready(axes), 0.0, []
    for k, (x, y) in enumerate(series):
        room = np.diff(np.unique(x)).min() if len(np.unique(x)) > 1 else 1
        room *= 1 if is_stacked or len(series) == 1 else 0.8 / len(series)
        offset = 0 if is_stacked else (k - (len(series) - 1) / 2) * room
        layout = {"width": room * share, "xoffset": offset, "basevalue": base}
        ends = {"xendpoints": x + offset, "yendpoints": base + y}
        added.append(_add(axes, "bar", xdata=x, ydata=y, **layout | ends | more | style))
        base = base + y * is_stacked
    if arguments and hasattr(type(arguments[0]), "_labels"):
        axes.set(xtick=data[0], xticklabel=string(arguments[0]))
    return added


axes_command(lambda axes, *arguments: _bars(axes, *arguments), "bar")
axes_command(lambda axes, *arguments: _bars(axes, *arguments, horizontal="on"), "barh")


def _binned(x: Any, bins: Any = 10) -> tuple[Data, Data]:
    """Return the counts and the centres of MATLAB's ``hist``."""
    data = floats(x)
    if nd(bins).size == 1:
        finite, count = data[np.isfinite(data)], whole(bins)
        low, high = finite.min(), finite.max()
        if low == high:
            low, high = low - count // 2 - 0.5, high + (count + 1) // 2 - 0.5
        bins = low + (high - low) / count * (np.arange(count) + 0.5)
    centres = vector(bins)
    limits = (centres[1:] + centres[:-1]) / 2
    edges = [-np.inf, *np.nextafter(limits, np.inf), np.inf]  # a value on a limit counts below it
    if is_vector(data):
        return histc(flat(data), edges)[0][:, :-1], centres
    return histc(data, edges)[0][:-1], centres[:, np.newaxis]


@builtin(Gives.NOTHING)
def hist(x: Any, bins: Any = 10, *, nargout: int) -> tuple[Data, Data]:
    counts, centres = _binned(x, bins)
    if not nargout:
        _bars(current_axes(), centres, counts, 1)
    return counts, centres


@axes_command
def histogram(axes: Graphic, x: Any, *arguments: Any) -> list[Graphic]:
    given, style = _one_run(arguments)
    values = vector(codes_of(x))
    values, bins = values[np.isfinite(values)], style.get("numbins", given[0] if given else None)
    bins = "auto" if bins is None else whole(bins) if nd(bins).size == 1 else vector(bins)
    counts, edges = np.histogram(values, bins)
    shares = counts / max(len(values), 1)
    scaled = {"probability": shares, "pdf": shares / np.diff(edges), "cdf": shares.cumsum()}
    heights = scaled.get(text(style.get("normalization", "")), counts)
    style |= {"values": heights, "binedges": edges, "facealpha": 0.6, "barwidth": 1}
    return _bars(axes, (edges[1:] + edges[:-1]) / 2, heights, "barwidth", 1, **style)


@axes_command
def histfit(axes: Graphic, x: Any, bins: Any = None, *_: Any) -> list[Graphic]:
    values = vector(x)
    counts, centres = _binned(values, np.ceil(len(values) ** 0.5) if bins is None else bins)
    [bars], mean, spread = _bars(axes, centres, counts, 1), values.mean(), values.std(ddof=1)
    along = np.linspace(mean - 3 * spread, mean + 3 * spread, 100)
    curve = normpdf(along, mean, spread) * len(values) * bars.number("width")
    return [bars, *_lines(bars.parent or axes, "line", [along, curve, "r", "linewidth", 2])]


@axes_command
def boxplot(axes: Graphic, x: Any, groups: Any = "", *_: Any) -> Graphic:
    data = vector(x)[:, np.newaxis] if is_vector(nd(x)) else floats(x)
    is_grouped = not is_text(groups) and data.shape[1] == 1
    labels = unique(groups)[2] if is_grouped else np.indices(data.shape)[1]
    return _add(made_ready(axes), "boxplot", xdata=labels, ydata=data)


@axes_command
def pie(axes: Graphic, x: Any, *rest: Any) -> Graphic:
    labels = next((item for item in rest if kind_of(item) in "OT"), None)
    return _add(made_ready(axes), "pie", ydata=x, string=labels)


@axes_command
def patch(axes: Graphic, x: Any, y: Any, shade: Any = "b", *pairs: Any) -> Graphic:
    return _add(axes, "patch", *pairs, xdata=x, ydata=y, facecolor=shade)


axes_command(lambda axes, *arguments: patch(made_ready(axes), *arguments), "fill")


@axes_command
def rectangle(axes: Graphic, *pairs: Any) -> Graphic:
    shape = _add(axes, "patch", *pairs, facecolor="none", position=[0, 0, 1, 1])
    x, y, width, height = shape.vector("position")
    return shape.set(xdata=[x, x + width, x + width, x], ydata=[y, y, y + height, y + height])


@axes_command
def quiver(axes: Graphic, *arguments: Any) -> Graphic:
    data, style = _one_run(arguments)
    given = dict(zip(["xdata", "ydata", "udata", "vdata"], data))
    return _add(made_ready(axes), "quiver", **{"color": COLOUR_ORDER[0]} | given | style)


@axes_command
def text_(axes: Graphic, x: Any, y: Any, *rest: Any) -> list[Graphic]:
    depth = [rest[0]] if kind_of(rest[0]) == "f" else []
    label, *pairs = rest[len(depth) :]
    places = np.column_stack(np.broadcast_arrays(*map(vector, [x, y, *depth])))
    lines = flat(string(label)).tolist() if len(places) > 1 else [label]
    lines *= len(places) if len(lines) == 1 else 1
    return [_add(axes, "text", *pairs, position=p, string=s) for p, s in zip(places, lines)]


def _gridded(data: Sequence[Any]) -> tuple[Style, Sequence[Any]]:
    """Read ``Z`` or ``X, Y, Z``, and return them and what follows."""
    if len(data) < 3:
        rows, columns = nd(data[0]).shape
        data = [np.arange(columns) + 1, np.arange(rows) + 1, *data]
    return dict(zip(["xdata", "ydata", "zdata"], data)), data[3:]


def _define_surface(names: str, **setting: Any) -> None:
    def command(axes: Graphic, *arguments: Any) -> Graphic:
        data, style = _one_run(arguments)
        return _add(_prepared(axes, **setting), "surface", **_gridded(data)[0] | style)

    axes_command(command, names)


def _define_contour(names: str, fill: str) -> None:
    def command(axes: Graphic, *arguments: Any) -> tuple[Data, Data]:
        data, style = _one_run(arguments)
        grid, rest = _gridded(data)
        style |= {"levellist": rest[0] if rest else None, "fill": fill}
        return np.zeros((2, 0)), handles_of([_add(made_ready(axes), "contour", **grid | style)])

    axes_command(command, names)


_define_surface("surf surfc surfl mesh meshc meshz waterfall", view=OBLIQUE)
_define_surface("pcolor")
_define_contour("contour contour3", "off")
_define_contour("contourf", "on")


def _picture(axes: Graphic, arguments: Sequence[Any], **setting: Any) -> Graphic:
    data, style = _one_run(arguments)
    pixels, *limits = data[2:] if len(data) > 2 else data
    x, y = data[:2] if len(data) > 2 else ([1, n] for n in nd(pixels).shape[1::-1])
    if limits:
        setting["clim"] = limits[0] if nd(limits[0]).size == 2 else None
    axes = made_ready(axes).set(**setting)
    return _add(axes, "image", xdata=x, ydata=y, cdata=pixels, **style)


axes_command(lambda axes, *arguments: _picture(axes, arguments), "image imagesc")


@axes_command
def imshow(axes: Graphic, pixels: Any, *rest: Any) -> Graphic:
    white = 255 if nd(pixels).dtype == np.uint8 else 1
    greys = np.linspace([0] * 3, [1] * 3, 256)
    setting = {"clim": [0, white], "colormap": greys, "visible": "off", "aspect": "equal"}
    return _picture(axes, [pixels, *rest], **setting)


@axes_command
def heatmap(axes: Graphic, *arguments: Any) -> Graphic:
    """Show a table of numbers. The result is the axes, whose title and labels can be set."""
    table = floats(_one_run(arguments)[0][-1])
    blues = np.linspace([1, 1, 1], [0.3, 0.6, 0.9], 64)
    ticks = {"xtick": np.arange(table.shape[1]) + 1, "ytick": np.arange(len(table)) + 1}
    axes = _picture(axes, [table], colormap=blues, **ticks).parent or axes
    for (i, j), value in np.ndenumerate(table):
        text_(axes, j + 1, i + 1, f"{value:.4g}", "horizontalalignment", "center")
    return axes


@axes_command
def confusionchart(axes: Graphic, first: Any, second: Any = "", *_: Any) -> Graphic:
    is_labels = 1 in nd(codes_of(first)).shape and not is_text(second)
    counts, names = confusionmat(first, second) if is_labels else (first, second)
    axes = heatmap(axes, counts)
    axes.part("xlabel").set(string="Predicted Class")
    axes.part("ylabel").set(string="True Class")
    return axes if is_text(names) else axes.set(xticklabel=string(names), yticklabel=string(names))
