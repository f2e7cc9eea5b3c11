"""Bar charts, histograms and other plots of shares and spreads."""

from typing import Any

import numpy as np

from nntoolbox.matlab.graphics.current import axes_command, current_axes, made_ready
from nntoolbox.matlab.graphics.objects import Graphic
from nntoolbox.matlab.graphics.recording import (
    add_lines,
    add_plot,
    data_and_style,
    prepared,
    series_of,
)
from nntoolbox.matlab.graphics.styles import OBLIQUE
from nntoolbox.matlab.library.binning import histc
from nntoolbox.matlab.library.categories import codes_of
from nntoolbox.matlab.library.numerics import vector
from nntoolbox.matlab.library.searching import unique
from nntoolbox.matlab.library.strings import string
from nntoolbox.matlab.runtime.registry import Gives, builtin
from nntoolbox.matlab.toolboxes.stats import normpdf
from nntoolbox.matlab.values.dtypes import (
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


def _bars(axes: Graphic, *arguments: Any, **more: Any) -> list[Graphic]:
    data, style = data_and_style(arguments)
    has_width = len(data) == 3 or (len(data) == 2 and nd(data[1]).size == 1 < nd(data[0]).size)
    share = number(data.pop() if has_width else style.get("barwidth", 0.8))
    series, is_stacked = list(series_of(*data)), style.get("barlayout", "").startswith("stack")
    axes, base, added = made_ready(axes), 0.0, []
    for k, (x, y) in enumerate(series):
        room = np.diff(np.unique(x)).min() if len(np.unique(x)) > 1 else 1
        room *= 1 if is_stacked or len(series) == 1 else 0.8 / len(series)
        offset = 0 if is_stacked else (k - (len(series) - 1) / 2) * room
        layout = {"width": room * share, "xoffset": offset, "basevalue": base}
        ends = {"xendpoints": x + offset, "yendpoints": base + y}
        added.append(add_plot(axes, "bar", xdata=x, ydata=y, **layout | ends | more | style))
        base = base + y * is_stacked
    if arguments and hasattr(type(arguments[0]), "_labels"):
        axes.set(xtick=data[0], xticklabel=string(arguments[0]))
    return added


axes_command(lambda axes, *arguments: _bars(axes, *arguments), "bar")
axes_command(lambda axes, *arguments: _bars(axes, *arguments, horizontal="on"), "barh")


@axes_command
def bar3(axes: Graphic, heights: Any, *_: Any) -> Graphic:
    table = vector(heights)[:, np.newaxis] if is_vector(nd(heights)) else heights
    return add_plot(prepared(axes, view=OBLIQUE, ydir="reverse"), "bar3", zdata=table)


@axes_command
def pareto(axes: Graphic, x: Any, names: Any = None) -> list[Graphic]:
    order = np.argsort(-vector(x), stable=True)
    [bars] = _bars(axes, heights := vector(x)[order])
    axes = bars.parent or axes
    axes.set(xticklabel=order + 1 if names is None else flat(string(names))[order])
    return [bars, *add_lines(axes, "line", [heights.cumsum()])]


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
    given, style = data_and_style(arguments)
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
    return [bars, *add_lines(bars.parent or axes, "line", [along, curve, "r", "linewidth", 2])]


@axes_command
def boxplot(axes: Graphic, x: Any, groups: Any = "", *_: Any) -> Graphic:
    data = vector(x)[:, np.newaxis] if is_vector(nd(x)) else floats(x)
    is_grouped = not is_text(groups) and data.shape[1] == 1
    labels = unique(groups)[2] if is_grouped else np.indices(data.shape)[1]
    return add_plot(made_ready(axes), "boxplot", xdata=labels, ydata=data)


@axes_command
def pie(axes: Graphic, x: Any, *rest: Any) -> Graphic:
    labels = next((item for item in rest if kind_of(item) in "OT"), None)
    return add_plot(made_ready(axes), "pie", ydata=x, string=labels)
