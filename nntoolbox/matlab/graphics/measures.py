"""What follows from a plotted object's properties: where its bars stand, its bins, its levels."""

import math
from typing import NamedTuple

import numpy as np

from nntoolbox.errors import TooBigError
from nntoolbox.matlab.graphics.objects import Graphic
from nntoolbox.matlab.values.dtypes import Data, MatlabError

_MOST_BINS = 65536
_WIDEST_WHOLE_RANGE = 50  # up to this, whole numbers get a bin each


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


def _power_of_ten(x: float) -> float:
    return 10.0 ** math.floor(math.log10(x))


def _steps(low: float, high: float, width: float) -> Data:
    """Return multiples of `width` that span a range."""
    left = min(width * math.floor(low / width), low)
    count = max(1, math.ceil((high - left) / width))
    if count > _MOST_BINS:
        raise TooBigError(f"A histogram can have {_MOST_BINS} bins, but this needs {count}.")
    return np.append(left + width * np.arange(count), max(left + width * count, high))


def _counted_edges(low: float, high: float, count: int) -> Data:
    """Return so many bins, with edges as round as they can be."""
    if low == high:
        ends = math.floor(2 * low - count / 2) / 2, math.ceil(2 * high + count / 2) / 2
        return np.linspace(*ends, count + 1)
    width = (high - low) / count
    width = _power_of_ten(width) * math.floor(width / _power_of_ten(width))
    left = min(width * math.floor(low / width), low)
    if count > 1:
        least, most = (high - left) / count, (high - left) / (count - 1)
        width = _power_of_ten(most - least) * math.ceil(least / _power_of_ten(most - least))
    return np.append(left + width * np.arange(count), max(left + width * count, high))


def _chosen_edges(values: Data, low: float, high: float, method: str) -> Data:
    is_whole = not (values % 1).any() and high - low <= _WIDEST_WHOLE_RANGE
    if method == "integers" or (method == "auto" and is_whole):
        return _steps(round(low), round(high) + 1, 1) - 0.5
    if low == high or len(values) < 2:
        return _counted_edges(low, high, 1)
    count = len(values)
    quartiles = np.percentile(values, [25, 75], method="hazen")
    width = {
        "fd": 2 * max(np.ptp(quartiles), (high - low) / 10) / np.cbrt(count),
        "sturges": (high - low) / math.ceil(math.log2(count) + 1),
        "sqrt": (high - low) / math.ceil(math.sqrt(count)),
    }.get(method, 3.5 * values.std(ddof=1) / np.cbrt(count)) or high - low
    rank = np.searchsorted([1.5, 2.5, 4, 7.5], width / _power_of_ten(width), side="right")
    return _steps(low, high, _power_of_ten(width) * (1, 2, 3, 5, 10)[rank])


def bin_edges(histogram: Graphic) -> Data:
    if histogram.has("binedges"):
        return histogram.vector("binedges")
    values, limits = histogram.vector("data"), histogram.vector("binlimits")
    values = values[np.isfinite(values)]
    if limits is not None:
        values = values[(values >= limits[0]) & (values <= limits[1])]
    span = (values.min(), values.max()) if values.size else (0, 1)
    low, high = map(float, span if limits is None else limits)
    count, width = int(histogram.number("numbins", 0)), histogram.number("binwidth")
    if count > _MOST_BINS:
        raise TooBigError(f"A histogram can have {_MOST_BINS} bins, not {count}.")
    if width:
        if limits is None:
            return _steps(low, high, width)
        return np.minimum(low + _steps(0, high - low, width), high)
    if count:
        edges = _counted_edges(low, high, count)
    else:
        edges = _chosen_edges(values, low, high, histogram.word("binmethod"))
    return edges if limits is None else np.linspace(low, high, len(edges))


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
    shares = counts / (total or 1)
    return {
        "count": counts,
        "probability": shares,
        "percentage": 100 * shares,
        "pdf": shares / widths,
        "countdensity": counts / widths,
        "cumcount": counts.cumsum(),
        "cdf": shares.cumsum(),
    }[histogram.word("normalization")]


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
    tens = _power_of_ten(high - low)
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
