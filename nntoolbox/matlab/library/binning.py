"""Counting values in bins, and combining them by group."""

import math
from typing import Any, Literal

import numpy as np

from nntoolbox.errors import TooBigError
from nntoolbox.matlab.library.conversions import vector
from nntoolbox.matlab.library.dimensions import along, is_given, on_lines
from nntoolbox.matlab.registry import builtin
from nntoolbox.matlab.runtime.lookup import callable_of
from nntoolbox.matlab.values.array import blank, contents, held
from nntoolbox.matlab.values.bases import MatlabError
from nntoolbox.matlab.values.dtypes import (
    Data,
    cast,
    checked,
    flat,
    floats,
    kind_of,
    nd,
    num,
    sizes,
    whole,
)
from nntoolbox.options import Numbers

_MOST_BINS = 65536
_WIDEST_WHOLE_RANGE = 50  # up to this, whole numbers get a bin each


def _bin_of(data: Data, edges: Data) -> Data:
    """Return the number of the last edge that each value reaches, or 0 if it is outside."""
    return np.where(data <= edges[-1], np.searchsorted(edges, data, "right"), 0)


def _edges(given: Any) -> Data:
    edges = vector(given)
    if not edges.size or not (edges[1:] >= edges[:-1]).all():
        raise MatlabError("The edges of bins must be in rising order.")
    return edges


@builtin()
def histc(x: Any, edges: Any, dimension: Numbers = None) -> tuple[Data, Data]:
    """Count the values from each edge up to the next, and give each value's bin.

    The last count is of values that equal the last edge.
    """
    limits = _edges(edges)
    bins = _bin_of(floats(x), limits)

    def counted(lines: Data) -> Data:
        counts = np.zeros((limits.size + 1, lines.shape[1]))
        np.add.at(counts, (lines, np.arange(lines.shape[1])), 1)
        return counts[1:]

    is_one_line = dimension is None and bins.shape in ((0, 0), (1, 1))
    lines, axis = along(bins.reshape(1, -1), 2) if is_one_line else along(bins, dimension)
    return on_lines(counted, lines, axis), bins


def power_of_ten(x: float) -> float:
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
    width = power_of_ten(width) * math.floor(width / power_of_ten(width))
    left = min(width * math.floor(low / width), low)
    if count > 1:
        least, most = (high - left) / count, (high - left) / (count - 1)
        width = power_of_ten(most - least) * math.ceil(least / power_of_ten(most - least))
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
    rank = np.searchsorted([1.5, 2.5, 4, 7.5], width / power_of_ten(width), side="right")
    return _steps(low, high, power_of_ten(width) * (1, 2, 3, 5, 10)[rank])


def edges_for(
    values: Data, count: int | None, width: float | None, limits: Data | None, method: str
) -> Data:
    """Return the edges of a histogram: by a width of bins, or else a count, or else a rule."""
    values = values[np.isfinite(values)]
    if limits is not None:
        values = values[(values >= limits[0]) & (values <= limits[1])]
    span = (values.min(), values.max()) if values.size else (0, 1)
    low, high = map(float, span if limits is None else limits)
    if count and count > _MOST_BINS:
        raise TooBigError(f"A histogram can have {_MOST_BINS} bins, not {count}.")
    if width:
        if limits is None:
            return _steps(low, high, width)
        return np.minimum(low + _steps(0, high - low, width), high)
    edges = _counted_edges(low, high, count) if count else _chosen_edges(values, low, high, method)
    return edges if limits is None else np.linspace(low, high, len(edges))


def normalized(counts: Data, widths: Data, total: float, normalization: str) -> Data:
    """Return the heights of a histogram of `total` values."""
    shares = counts / (total or 1)
    return {
        "count": counts,
        "probability": shares,
        "percentage": 100 * shares,
        "pdf": shares / widths,
        "countdensity": counts / widths,
        "cumcount": counts.cumsum(),
        "cdf": shares.cumsum(),
    }[normalization]


@builtin()
def histcounts(
    x: Any,
    bins: Numbers = None,
    *,
    BinEdges: Numbers = None,
    NumBins: int | None = None,
    BinWidth: float | None = None,
    BinLimits: Numbers = None,
    BinMethod: Literal["auto", "scott", "fd", "integers", "sturges", "sqrt"] = "auto",
    Normalization: Literal[
        "count", "probability", "percentage", "pdf", "countdensity", "cumcount", "cdf"
    ] = "count",
) -> tuple[Data, Data, Data]:
    """Count values in bins, given their count or edges: [counts, edges, bin of each value]."""
    data = floats(x)
    choices = [option for option in (bins, BinEdges, NumBins, BinWidth) if option is not None]
    if bins is not None:
        NumBins, BinEdges = (whole(bins), None) if nd(bins).size == 1 else (None, bins)
    if len(choices) + (BinMethod != "auto") > 1 or not (BinEdges is None or BinLimits is None):
        raise MatlabError("histcounts takes one of edges, a count, a width and a method.")
    limits = None if BinLimits is None else _edges(BinLimits)
    if any(size is not None and not 0 < size < math.inf for size in (NumBins, BinWidth)):
        raise MatlabError("The count and the width of bins must be positive.")
    if (limits is not None and limits.size != 2) or (
        BinEdges is not None and nd(BinEdges).size < 2
    ):
        raise MatlabError("histcounts needs two limits, or two or more edges.")
    if BinEdges is None:
        edges = edges_for(flat(data), NumBins, BinWidth, limits, BinMethod)
    else:
        edges = _edges(BinEdges)
    places = np.minimum(_bin_of(data, edges), len(edges) - 1)  # the last bin has both its edges
    counts = np.bincount(flat(places), minlength=len(edges))[1:]
    return normalized(counts, np.diff(edges), data.size, Normalization), edges, places


def _positions(subscripts: Any, shape: Any) -> tuple[Data, tuple[int, ...]]:
    """Return each row of subscripts as one position from 0, and the shape that they are in."""
    is_cell = kind_of(subscripts) == "O"
    table = (
        np.column_stack([flat(num(x)) for x in contents(subscripts)])
        if is_cell
        else num(subscripts)
    )
    if not ((table >= 1) & (table % 1 == 0)).all():
        raise MatlabError("accumarray needs subscripts that are positive whole numbers.")
    places = table.astype(int).reshape(len(table), max(table.shape[1], 1)) - 1
    needed = (places.max(0, initial=-1) + 1).tolist()
    if not is_given(shape):
        lengths = (
            checked([*needed, 1] if len(needed) == 1 else needed) if table.shape[1] else (0, 0)
        )
    else:
        lengths = sizes([shape])
    room = [int(np.prod(lengths))] if len(needed) == 1 and 1 in lengths else lengths
    if len(room) != len(needed) or any(most > length for most, length in zip(needed, room)):
        raise MatlabError("The subscripts of accumarray do not fit in the size that is given.")
    return np.ravel_multi_index(tuple(places.T), room, order="F"), lengths


@builtin()
def accumarray(
    subscripts: Any,
    values: Any,
    shape: Numbers = None,
    combine: Any = None,
    fill: Numbers = None,
    is_sparse: bool = False,
) -> Data:
    """Add up the values that have the same subscripts, or combine them with a function.

    A sparse result is a full matrix with the same elements.
    """
    positions, lengths = _positions(subscripts, shape)
    if nd(values).size not in (1, len(positions)):
        raise MatlabError("accumarray needs one value, or one for each row of subscripts.")
    amounts = np.broadcast_to(flat(nd(values)), len(positions))
    used, groups, counts = np.unique(positions, return_inverse=True, return_counts=True)
    if combine is None or kind_of(combine) == "f" or not used.size:
        results = np.zeros(len(used), floats(values).dtype)
        np.add.at(results, groups, vector(amounts))
    else:
        call = callable_of(combine)
        parts = np.split(amounts[groups.argsort(kind="stable"), np.newaxis], counts.cumsum()[:-1])
        outputs = [nd(call(held(part))) for part in parts]
        if any(output.size != 1 for output in outputs):
            raise MatlabError("The function of accumarray must give one value for each group.")
        results = np.concatenate(outputs, dtype=outputs[0].dtype)[:, 0]
    result = blank((int(np.prod(lengths)),), results.dtype)
    if is_given(fill):
        result[:] = flat(cast(nd(fill), results.dtype))
    result[used] = results
    return result.reshape(lengths, order="F")
