"""The commands that plot lines, points, shapes and text."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from nntoolbox.matlab.graphics.current import axes_command, made_ready
from nntoolbox.matlab.graphics.objects import Graphic
from nntoolbox.matlab.graphics.properties import value_of
from nntoolbox.matlab.graphics.recording import add_lines, add_plot, data_and_style, prepared
from nntoolbox.matlab.graphics.styles import COLOUR_ORDER, OBLIQUE, line_specification
from nntoolbox.matlab.library.numerics import vector
from nntoolbox.matlab.library.searching import unique
from nntoolbox.matlab.library.strings import string
from nntoolbox.matlab.runtime.session import callable_of
from nntoolbox.matlab.values.arithmetic import mismatch
from nntoolbox.matlab.values.dtypes import (
    flat,
    is_text,
    kind_of,
    nd,
    number,
    text,
)


def _define_lines(name: str, kind: str = "line", count: int = 2, **setting: Any) -> None:
    def command(axes: Graphic, *arguments: Any) -> list[Graphic]:
        return add_lines(prepared(axes, **setting), kind, arguments, count)

    axes_command(command, name)


_define_lines("plot comet")
_define_lines("semilogx", xscale="log")
_define_lines("semilogy", yscale="log")
_define_lines("loglog", xscale="log", yscale="log")
_define_lines("plot3", count=3, view=OBLIQUE)
_define_lines("polar polarplot", projection="polar")
_define_lines("stem", "stem")
_define_lines("stem3", "stem", 3, view=OBLIQUE)
_define_lines("stairs", "stair")
_define_lines("area", "area")


@axes_command
def line(axes: Graphic, *arguments: Any) -> list[Graphic]:
    data, style = data_and_style(arguments)
    added = (
        add_lines(axes, "line", data, 3) if data else [add_plot(axes, "line", xdata=[], ydata=[])]
    )
    return [graphic.set(**style) for graphic in added]


axes_command(line, "animatedline")


@axes_command
def fplot(axes: Graphic, function: Any, *rest: Any) -> list[Graphic]:
    limits, *style = rest if rest and not is_text(rest[0]) else ([-5, 5], *rest)
    x = np.linspace(vector(limits)[0], vector(limits)[1], 400)
    y = [number(callable_of(function)(point)) for point in x.tolist()]
    return add_lines(made_ready(axes), "line", [x, y, *style])


axes_command(lambda axes, f, limits=(-2 * np.pi, 2 * np.pi): fplot(axes, f, limits), "ezplot")


@axes_command
def voronoi(axes: Graphic, x: Any, y: Any, *style: Any) -> list[Graphic]:
    from scipy.spatial import Voronoi

    points = np.column_stack([vector(x), vector(y)])
    # Four far corners close the outer cells, whose edges then end out of sight.
    reach = np.ptp(points, axis=0).max()
    corners = points.mean(0) + 100 * reach * np.array([[1, 1], [1, -1], [-1, 1], [-1, -1]])
    cells = Voronoi(np.vstack([points, corners]))
    edges = cells.vertices[[ends for ends in cells.ridge_vertices if -1 not in ends]]
    xlim, ylim = np.transpose([points.min(0) - reach / 10, points.max(0) + reach / 10])
    axes = made_ready(axes).set(xlim=xlim, ylim=ylim)
    path = np.insert(edges, 2, np.nan, axis=1).reshape(-1, 2)
    return add_lines(axes, "line", [*points.T, ".", *path.T, *style])


@axes_command
def errorbar(axes: Graphic, *arguments: Any) -> Graphic:
    data, style = data_and_style(arguments)
    x, y, below, *above = [np.arange(nd(data[0]).size) + 1] * (len(data) == 2) + data
    spread = {"ldata": below, "udata": above[0] if above else below}
    return add_plot(made_ready(axes), "errorbar", xdata=x, ydata=y, **spread, **style)


def _define_rule(axis: str) -> None:
    def command(axes: Graphic, value: Any, style: Any = "-", *rest: Any) -> Graphic:
        drawn = line_specification(text(style))
        pairs = (style, *rest) if drawn is None else rest[len(rest) % 2 :]
        properties = {"color": "k", "value": value, "interceptaxis": axis} | (drawn or {})
        return add_plot(axes, "constantline", *pairs, **properties)

    axes_command(command, axis + "line")


@axes_command
def refline(axes: Graphic, *coefficients: Any) -> list[Graphic]:
    x = flat(nd(value_of(axes, "xlim")))
    return line(axes, x, np.polyval(np.hstack([*map(vector, coefficients)]), x))


@axes_command
def spy(axes: Graphic, x: Any, *_: Any) -> list[Graphic]:
    rows, columns = np.add(np.nonzero(nd(x)), 1)
    return add_lines(prepared(axes, ydir="reverse", aspect="equal"), "line", [columns, rows, "."])


def _define_scatter(name: str, coordinates: Sequence[str], **setting: Any) -> None:
    def command(axes: Graphic, *arguments: Any) -> Graphic:
        data, style = data_and_style(arguments)
        given = dict(zip([*coordinates, "sizedata", "cdata"], data))
        if nd(data[0]).size != nd(data[1]).size:
            raise mismatch(nd(data[0]), nd(data[1]), "a scatter plot")
        return add_plot(prepared(axes, **setting), "scatter", **given | style)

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
        add_plot(
            axes, "line", xdata=vector(x)[chosen], ydata=vector(y)[chosen], displayname=name, **dots
        )
        for name, chosen in zip(flat(string(names)), np.unique(labels)[:, None] == labels.T)
    ]


@axes_command
def patch(axes: Graphic, x: Any, y: Any, shade: Any = "b", *pairs: Any) -> Graphic:
    return add_plot(axes, "patch", *pairs, xdata=x, ydata=y, facecolor=shade)


axes_command(lambda axes, *arguments: patch(made_ready(axes), *arguments), "fill")


@axes_command
def rectangle(axes: Graphic, *pairs: Any) -> Graphic:
    shape = add_plot(axes, "patch", *pairs, facecolor="none", position=[0, 0, 1, 1])
    x, y, width, height = shape.vector("position")
    return shape.set(xdata=[x, x + width, x + width, x], ydata=[y, y, y + height, y + height])


@axes_command
def quiver(axes: Graphic, *arguments: Any) -> Graphic:
    data, style = data_and_style(arguments)
    given = dict(zip(["xdata", "ydata", "udata", "vdata"], data))
    return add_plot(made_ready(axes), "quiver", **{"color": COLOUR_ORDER[0]} | given | style)


@axes_command
def text_(axes: Graphic, x: Any, y: Any, *rest: Any) -> list[Graphic]:
    if is_text(x):
        return [add_plot(axes, "text", x, y, *rest, position=[0, 0])]
    depth = [rest[0]] if kind_of(rest[0]) == "f" else []
    label, *pairs = rest[len(depth) :]
    places = np.column_stack(np.broadcast_arrays(*map(vector, [x, y, *depth])))
    lines = flat(string(label)).tolist() if len(places) > 1 else [label]
    lines *= len(places) if len(lines) == 1 else 1
    return [add_plot(axes, "text", *pairs, position=p, string=s) for p, s in zip(places, lines)]
