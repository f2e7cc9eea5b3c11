"""The properties whose values are worked out when a script reads them."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from nntoolbox.matlab.graphics import geometry, measures, rendering, styles
from nntoolbox.matlab.graphics.current import all_axes, handles_of, open_figures
from nntoolbox.matlab.graphics.keys import is_listed
from nntoolbox.matlab.graphics.objects import Graphic
from nntoolbox.matlab.values.array import EMPTY, cell_of
from nntoolbox.matlab.values.dtypes import (
    Data,
)


def listed_plots(key: Graphic) -> list[Graphic]:
    """Return what a legend lists, in order."""
    assert key.parent
    plots = [child for side in key.parent.sides() for child in side.children]
    if key.has("plotted"):
        return [plot for handle in key.vector("plotted") for plot in plots if plot.handle == handle]
    return [*filter(is_listed, plots)]


def _legend_labels(key: Graphic) -> Any:
    named = [plot.get("displayname") for plot in listed_plots(key) if plot.has("displayname")]
    return cell_of([*named, *key.lines("spare")])


def _ruler_setting(ruler: Graphic, name: str) -> Any:
    if ruler.has(name) and name != "ticklabels":
        return ruler.vector(name)
    found = ruler.lines(name) if ruler.has(name) else rendering.automatic(ruler, name)
    return cell_of(list(found), (-1, 1)) if name == "ticklabels" else found


def _bar_colours(bars: Graphic) -> Data:
    usual = np.tile(bars.vector("seriescolor"), (bars.table("xdata").size, 1))
    return bars.table("cdata") if bars.has("cdata") else usual


def contour_matrix(contour: Graphic) -> Data:
    """Return each line as a column of its level and count, followed by its points."""
    from contourpy import contour_generator

    lines: Any = contour_generator(*measures.grid_of(contour), line_type="Separate").lines
    levels = measures.contour_levels(contour)
    blocks = [np.vstack([[level, len(xy)], xy]) for level in levels for xy in lines(level)]
    return np.vstack([np.zeros((0, 2)), *blocks]).T


def _current(members: Sequence[Graphic]) -> Any:
    return members[-1].handle if members else EMPTY


# By the name of the property, after the kind of object unless it is the same for all kinds.
DERIVED: dict[str, Callable[[Graphic], Any]] = {
    "type": lambda graphic: graphic.type,
    "parent": lambda graphic: graphic.parent.handle if graphic.parent else EMPTY,
    "children": lambda graphic: handles_of(graphic.side.children[::-1]),
    "colormap": styles.colour_table,
    "root.screensize": lambda root: geometry.SCREEN / geometry.unit(root, "position"),
    "root.monitorpositions": lambda _: geometry.SCREEN,
    "root.screenpixelsperinch": lambda _: geometry.PIXELS_PER_INCH,
    "root.currentfigure": lambda _: _current(open_figures()),
    "figure.number": lambda window: window.handle,
    "figure.currentaxes": lambda window: _current(all_axes(window)),
    "axes.clim": styles.colour_limits,
    "axes.yaxis": lambda axes: handles_of([side.part("yaxis") for side in axes.sides()]),
    "ruler.limits": lambda ruler: _ruler_setting(ruler, "limits"),
    "ruler.tickvalues": lambda ruler: _ruler_setting(ruler, "tickvalues"),
    "ruler.ticklabels": lambda ruler: _ruler_setting(ruler, "ticklabels"),
    "legend.string": _legend_labels,
    "bar.xendpoints": lambda bars: measures.bars_of(bars).centres,
    "bar.yendpoints": lambda bars: measures.bars_of(bars).ends,
    "bar.xoffset": lambda bars: (measures.bars_of(bars).centres - bars.vector("xdata"))[:1],
    "bar.cdata": _bar_colours,
    "histogram.binedges": measures.bin_edges,
    "histogram.bincounts": measures.bin_counts,
    "histogram.values": measures.bin_heights,
    "histogram.numbins": lambda graphic: len(measures.bin_edges(graphic)) - 1,
    "histogram.binwidth": lambda graphic: np.diff(measures.bin_edges(graphic))[0],
    "histogram.binlimits": lambda graphic: measures.bin_edges(graphic)[[0, -1]],
    "contour.levellist": measures.contour_levels,
    "contour.contourmatrix": contour_matrix,
    "confusionchart.normalizedvalues": measures.confusion_shares,
}
# What is read from a property that was never set, where that is not a constant of the schema.
UNSET: dict[str, Callable[[Graphic], Any]] = {
    "figure.paperposition": lambda window: np.hstack([0, 0, geometry.screen_inches(window)]),
    "figure.papersize": lambda _: [8.5, 11],
    "axes.position": geometry.usual_position,
    "axes.tightinset": lambda _: [0.07, 0.09, 0.02, 0.06],
    "axes.ticklength": lambda _: [0.01, 0.025],
    "axes.dataaspectratio": lambda _: np.ones(3),
    "axes.plotboxaspectratio": lambda _: np.ones(3),
    "legend.position": lambda _: [0.73, 0.8, 0.16, 0.1],
    "colorbar.position": lambda _: [0.92, 0.11, 0.03, 0.815],
    "colorbar.limits": lambda key: styles.colour_limits(key.parent or key),
    "surface.cdata": lambda surface: surface.get("zdata"),
    "scatter.cdata": lambda points: points.get("seriescolor"),
    "heatmap.xdisplaylabels": lambda chart: chart.get("xdata"),
    "heatmap.ydisplaylabels": lambda chart: chart.get("ydata"),
}
