"""What follows from a plotted object's properties: where its bars stand, its bins, its levels."""

import math
from typing import NamedTuple

import numpy as np

from nntoolbox.matlab.graphics.objects import Graphic
from nntoolbox.matlab.library.binning import edges_for, normalized, power_of_ten
from nntoolbox.matlab.values.bases import MatlabError
from nntoolbox.matlab.values.dtypes import Data


def companions(graphic: Graphic) -> list[Graphic]:
    """Return the series that one call of ``bar`` or ``area`` made, this one among them."""
    siblings = graphic.parent.children if graphic.parent else [graphic]
    return [other for other in siblings if other.number("call") == graphic.number("call")]


def stack(graphic: Graphic, by_sign: bool) -> tuple[Data, Data]:
    """Return where a stacked series starts and ends. Negative bars pile downwards."""
    series, heights = companions(graphic), graphic.vector("ydata")
    below = np.nan_to_num([other.vector("ydata") for other in series[: series.index(graphic)]])
    if not len(below):
        return np.full(len(heights), graphic.number("basevalue")), heights
    start = (below * ((below < 0) == (heights < 0) if by_sign else 1)).sum(0)
    return start, start + heights


def spacing(places: Data) -> float:
    gaps = np.diff(np.unique(places[np.isfinite(places)]))
    return gaps.min() if gaps.size else 1.0


class Bars(NamedTuple):
    centres: Data
    width: float
    starts: Data
    ends: Data


def bars_of(graphic: Graphic) -> Bars:
    x, series, share = graphic.vector("xdata"), companions(graphic), graphic.number("barwidth")
    room, count = spacing(x), len(series)
    if count == 1 or graphic.word("barlayout") == "stacked":
        return Bars(x, room * share, *stack(graphic, by_sign=True))
    room *= min(0.8, count / (count + 1.5)) / count
    centres = x + (series.index(graphic) - (count - 1) / 2) * room
    starts = np.full(len(x), graphic.number("basevalue"))
    return Bars(centres, room * share, starts, graphic.vector("ydata"))


def bin_edges(histogram: Graphic) -> Data:
    if histogram.has("binedges"):
        return histogram.vector("binedges")
    count, width = int(histogram.number("numbins", 0)), histogram.number("binwidth")
    values, limits = histogram.vector("data"), histogram.vector("binlimits")
    return edges_for(values, count, width, limits, histogram.word("binmethod"))


def bin_counts(histogram: Graphic) -> Data:
    edges = bin_edges(histogram)
    if not histogram.has("bincounts"):
        return np.histogram(histogram.vector("data"), edges)[0].astype(float)
    if len(counts := histogram.vector("bincounts")) != len(edges) - 1:
        raise MatlabError("A histogram needs one more of BinEdges than of BinCounts.")
    return counts


def bin_heights(histogram: Graphic) -> Data:
    counts, widths = bin_counts(histogram), np.diff(bin_edges(histogram))
    total = counts.sum() if histogram.has("bincounts") else histogram.vector("data").size
    return normalized(counts, widths, total, histogram.word("normalization"))


def height_range(graphic: Graphic) -> tuple[float, float]:
    heights = graphic.vector("zdata")
    heights = heights[np.isfinite(heights)]
    return (heights.min(), heights.max()) if heights.size else (0, 0)


def contour_levels(contour: Graphic) -> Data:
    if contour.has("levellist"):
        return np.unique(contour.vector("levellist"))
    low, high = height_range(contour)
    if low == high:
        return np.array([low])
    tens = power_of_ten(high - low)
    rank = np.searchsorted([1.2, 2.4, 6], (high - low) / tens, side="right")
    step = contour.number("levelstep", tens / (10, 5, 2, 1)[rank])
    return step * np.arange(math.ceil(low / step), math.floor(high / step) + 1)


def grid_of(graphic: Graphic) -> list[Data]:
    """Return the coordinates of each point of a surface or a contour plot."""
    x, y, z = (graphic.table(name) for name in ("xdata", "ydata", "zdata"))
    return [x, y, z] if x.shape == y.shape == z.shape else [*np.meshgrid(x, y), z]


def confusion_shares(chart: Graphic, normalization: str = "") -> Data:
    """Return a confusion chart's counts, or their shares of each row, each column or all."""
    counts, how = chart.table("counts"), normalization or chart.word("normalization")
    if how == "absolute":
        return counts
    totals = counts.sum({"row-normalized": 1, "column-normalized": 0}.get(how), keepdims=True)
    return counts / np.where(totals, totals, 1)
