"""Bar charts, areas and pies."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from nntoolbox.matlab.graphics.access import configured
from nntoolbox.matlab.graphics.current import axes_command, made_ready
from nntoolbox.matlab.graphics.layout import right_side
from nntoolbox.matlab.graphics.objects import Graphic, lines_of
from nntoolbox.matlab.graphics.recording import (
    add_plot,
    as_pairs,
    not_text,
    numbers_of,
    prepared_solid,
    read_call,
    series_of,
)
from nntoolbox.matlab.graphics.rulers import formatted
from nntoolbox.matlab.library.categories import categorical
from nntoolbox.matlab.library.conversions import vector
from nntoolbox.matlab.values.array import cell_of
from nntoolbox.matlab.values.bases import MatlabError
from nntoolbox.matlab.values.dtypes import Data, floats, is_vector, kind_of, nd, number, shape_of

_MOST_PARETO_BARS = 10
# The six faces of a cube, by the corners (x, y, z) of each.
_CUBE = np.array(
    [
        np.roll([[side, 0, 0], [side, 1, 0], [side, 1, 1], [side, 0, 1]], axis, axis=1)
        for axis in range(3)
        for side in (0, 1)
    ]
)


def _size(value: Any) -> int:
    return int(np.prod(shape_of(value)))


def add_series(
    axes: Graphic, kind: str, tables: Sequence[Data], pairs: Sequence[Any]
) -> list[Graphic]:
    """Record the columns of a matrix as bars or areas that belong together."""
    call = next(axes.root.serials)
    return [add_plot(axes, kind, pairs, xdata=x, ydata=y, call=call) for x, y in series_of(*tables)]


def _bars(axes: Graphic, arguments: Sequence[Any], letters: str) -> list[Graphic]:
    data, words, style, pairs = read_call(arguments, 1, 3, "grouped stacked histc")
    looks = [*as_pairs(style, color="FaceColor"), "Horizontal", letters == "yx"]
    if len(data) == 3 or (len(data) == 2 and _size(data[1]) == 1 < _size(data[0])):
        looks += ["BarWidth", data.pop()]
    if len(data) == 2 and kind_of(data[0]) in "OT":
        data[0] = categorical(data[0], data[0])  # in the order given
    if "stacked" in words:
        looks += ["BarLayout", "stacked"]
    if "histc" in words:
        looks += ["BarWidth", 1]
    side = made_ready(axes)
    added = add_series(side, "bar", numbers_of(side, data, letters), [*looks, *pairs])
    for series in added:
        x = series.vector("xdata")
        if len(np.unique(x)) < len(x):
            raise MatlabError("The places of bars must all differ.")
    return added


@axes_command()
def bar(axes: Graphic, *arguments: Any) -> list[Graphic]:
    """Plot bars: bar(x, y, width, 'stacked', 'r'). Each column of y is a series."""
    return _bars(axes, arguments, "xy")


@axes_command()
def barh(axes: Graphic, *arguments: Any) -> list[Graphic]:
    """Plot horizontal bars: barh(x, y, width, 'stacked', 'r')."""
    return _bars(axes, arguments, "yx")


@axes_command()
def area(axes: Graphic, *arguments: Any) -> list[Graphic]:
    """Plot filled curves, stacked on each other: area(x, y, base)."""
    data, _, style, pairs = read_call(arguments, 1, 3)
    has_base = len(data) == 3 or (len(data) == 2 and _size(data[1]) == 1)
    looks = [*as_pairs(style, color="FaceColor"), *(["BaseValue", data.pop()] if has_base else [])]
    side = made_ready(axes)
    side.ruler("x").set(limitmethod="tight")
    return add_series(side, "area", numbers_of(side, data), [*looks, *pairs])


@axes_command()
def bar3(axes: Graphic, *arguments: Any) -> list[Graphic]:
    """Plot a matrix as solid bars: bar3(y, Z, width)."""
    data, _, style, pairs = read_call(arguments, 1, 3, "detached")
    width = number(data.pop()) if len(data) > 1 and _size(data[-1]) == 1 else 0.8
    if len(data) > 2:
        raise MatlabError("The width of bars must be one number.")
    side = configured(prepared_solid(axes), ["YDir", "reverse"])
    series, added = list(series_of(*map(floats, data))), []
    for column, (y, heights) in enumerate(series, 1):
        feet = np.column_stack(np.broadcast_arrays(column - width / 2, y - width / 2, 0))
        sizes = np.column_stack(np.broadcast_arrays(width, width, heights))
        x, y, z = (feet[:, None, None] + sizes[:, None, None] * _CUBE).reshape(-1, 4, 3).T
        faces = {"xdata": x.T, "ydata": y.T, "zdata": z.T, "cdata": np.full(z.T.shape, column)}
        looks = [*as_pairs(style, color="FaceColor"), *pairs]
        added.append(add_plot(side, "surface", looks, is_faces=True, **faces))
    if series:
        configured(side, ["XTick", np.arange(len(series)) + 1, "YTick", np.unique(series[0][0])])
    for letter in "xy":
        side.ruler(letter).set(limitmethod="padded")
    return added


@axes_command()
def pareto(axes: Graphic, y: Any, names: Any = None, threshold: float = 0.95) -> list[Graphic]:
    """Plot the largest values as bars in falling order, with a line of their running total."""
    values = vector(not_text(y))
    if names is not None and _size(names) == 1 < len(values) and kind_of(names) == "f":
        names, threshold = None, number(names)
    labels = lines_of(np.arange(len(values)) + 1.0 if names is None else names)
    if len(labels) != len(values) or (values < 0).any() or not values.sum() > 0:
        raise MatlabError("pareto needs values that are not negative, and a name for each.")
    order = np.argsort(-values, stable=True)
    totals = values[order].cumsum()
    count = min(np.searchsorted(totals, threshold * totals[-1]) + 1, _MOST_PARETO_BARS, len(order))
    side = made_ready(axes)
    added = add_series(side, "bar", [floats(values[order[:count]])], [])
    added.append(add_plot(side, "line", xdata=np.arange(count) + 1, ydata=totals[:count]))
    ticks = cell_of([labels[k] for k in order[:count]])
    configured(side, ["XTickLabel", ticks, "YLim", [0, totals[-1]]])
    right_side(side.set(plotyy=True)).ruler("y").set(limits=[0, 100], ticklabelformat="%g%%")
    return added


@axes_command()
def pie(axes: Graphic, x: Any, explode: Any = None, labels: Any = None) -> Any:
    """Plot shares as slices: pie(x, explode, labels). The labels may be a format."""
    if labels is None and explode is not None and kind_of(explode) in "UOT":
        explode, labels = None, explode
    values = vector(not_text(x))
    if not (is_vector(floats(x)) and np.isfinite(values).all() and (values >= 0).all()):
        raise MatlabError("A pie needs a vector of finite values that are not negative.")
    shares = values / max(values.sum(), 1)  # a sum below 1 leaves a gap
    if labels is None or (kind_of(labels) == "U" and len(nd(labels)) == 1):
        form = "%.0f%%" if labels is None else lines_of(labels)[0]
        if "%" not in form:
            raise MatlabError(
                "The labels of a pie are a cell of text, or a format such as '%.1f%%'."
            )
        names = [formatted(form, 100 * share) for share in shares]
    else:
        names = lines_of(labels)
    shifts = np.zeros(len(values)) if explode is None else 0.1 * (vector(explode) != 0)
    if not len(names) == len(shifts) == len(values):
        raise MatlabError("A pie needs a label, and a value of explode, for each slice.")
    limits = [-1.3, 1.3]
    side = configured(made_ready(axes), ["XLim", limits, "YLim", limits, "Visible", "off"])
    side.set(dataaspectratio=[1, 1, 1])
    ends, added = np.pi / 2 + 2 * np.pi * np.append(0, shares.cumsum()), []
    for k, name in enumerate(names):
        middle = np.exp(0.5j * (ends[k] + ends[k + 1]))
        outline = np.append(0, np.exp(1j * np.linspace(ends[k], ends[k + 1], 100)))
        outline, at = outline + shifts[k] * middle, (1.08 + shifts[k]) * middle
        across = "center" if abs(at.real) < 0.2 else "left" if at.real > 0 else "right"
        added += [
            add_plot(side, "patch", xdata=outline.real, ydata=outline.imag, cdata=k + 1),
            add_plot(side, "text", position=[at.real, at.imag, 0], string=name),
        ]
        added[-1].set(horizontalalignment=across)
    return np.array([graphic.handle for graphic in added])
