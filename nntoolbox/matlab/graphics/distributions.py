"""Histograms and box plots."""

from typing import Any, Literal

import numpy as np

from nntoolbox.matlab.graphics import measures
from nntoolbox.matlab.graphics.access import coordinates
from nntoolbox.matlab.graphics.bars import add_series
from nntoolbox.matlab.graphics.charts import choices_of, groups_of
from nntoolbox.matlab.graphics.current import axes_command, current_axes, lookup, made_ready
from nntoolbox.matlab.graphics.objects import Graphic, lines_of
from nntoolbox.matlab.graphics.recording import (
    add_plot,
    as_pairs,
    equally_long,
    not_text,
    read_call,
)
from nntoolbox.matlab.graphics.styles import line_specification
from nntoolbox.matlab.library.categories import Categorical
from nntoolbox.matlab.library.conversions import vector
from nntoolbox.matlab.library.dimensions import is_given
from nntoolbox.matlab.registry import Gives, builtin
from nntoolbox.matlab.values.array import cell_of
from nntoolbox.matlab.values.bases import MatlabError
from nntoolbox.matlab.values.dtypes import Data, floats, is_text, is_vector, nd, shape_of, whole
from nntoolbox.options import Numbers

_NOTCH = 1.57  # times the box's height over the root of the count: a 5% test of two medians


def _columns(x: Any) -> Data:
    data = floats(not_text(x))
    return data.reshape(-1, 1) if is_vector(data) else data.reshape(len(data), -1)


def _binned(x: Any, bins: Any) -> tuple[Data, Data]:
    """Return MATLAB's ``hist``: a column of counts for each column, and the bins' centres."""
    data = _columns(x) if nd(x).size else np.zeros((0, 1))
    if is_text(bins):
        raise MatlabError("hist takes the number of bins, or their centres.")
    if nd(bins).size == 1:
        finite, count = data[np.isfinite(data)], whole(bins)
        low, high = (finite.min(), finite.max()) if finite.size else (0.5, count + 0.5)
        if low == high:
            low, high = low - count // 2 - 0.5, high + (count + 1) // 2 - 0.5
        bins = low + (high - low) / count * (np.arange(count) + 0.5)
    centres = vector(bins)
    limits = (centres[1:] + centres[:-1]) / 2  # a value on a limit counts below it
    places = [np.searchsorted(limits, column[~np.isnan(column)]) for column in data.T]
    return np.transpose([np.bincount(k, minlength=len(centres)) for k in places]) * 1.0, centres


@builtin(Gives.NOTHING)
def hist(x: Any, bins: Any = None, last: Any = None, *, nargout: int) -> tuple[Data, Data]:
    """Count values in bins: [n, centres] = hist(x, 10). With no output, plot the counts."""
    axes = None
    if bins is not None and (named := lookup(x)) and named.kind == "axes":
        axes, x, bins, last = named, bins, last, None
    if last is not None:
        raise MatlabError("Too many inputs: hist takes the data and the bins.")
    counts, centres = _binned(x, 10 if bins is None else bins)
    if not nargout:
        side = made_ready(axes or current_axes())
        for bars in add_series(side, "bar", [nd(centres), counts], ["BarWidth", 1]):
            bars.set(type="patch")
    return (counts.T, centres) if counts.shape[1] == 1 else (counts, centres[:, np.newaxis])


@axes_command()
def histogram(axes: Graphic, *arguments: Any) -> Graphic:
    """Plot a histogram: histogram(x, bins or edges, 'Normalization', 'pdf', 'BinWidth', w)."""
    data, _, style, pairs = read_call(arguments, 0, 2)
    side, values = made_ready(axes), data[0] if data else np.zeros(0)
    bins = [
        x for given in data[1:] for x in ("BinEdges" if nd(given).size > 1 else "NumBins", given)
    ]
    if isinstance(values, Categorical):
        bins = ["BinEdges", np.arange(len(values._categories) + 1) + 0.5, "BarWidth", 0.9]
    graphic = add_plot(side, "histogram", [*bins, *as_pairs(style), *pairs], facealpha=0.6, data=[])
    along = "y" if graphic.word("orientation") == "horizontal" else "x"
    graphic.set(data=floats(coordinates(side.ruler(along), values)))
    if not data and not graphic.has("bincounts"):
        raise MatlabError("Not enough inputs: histogram needs data, or BinEdges and BinCounts.")
    measures.bin_counts(graphic)
    side.ruler(along).set(limitmethod="padded")
    return graphic


@axes_command()
def histfit(
    axes: Graphic, x: Any, bins: Numbers = None, distribution: Literal["normal"] = "normal"
) -> list[Graphic]:
    """Plot a histogram with the normal curve that fits it."""
    values = vector(not_text(x))[~np.isnan(vector(x))]
    counts, centres = _binned(
        values, whole(bins) if is_given(bins) else np.ceil(len(values) ** 0.5)
    )
    side, mean, spread = made_ready(axes), values.mean(), values.std(ddof=1)
    scores = np.linspace(-3, 3, 100)
    density = np.exp(-(scores**2) / 2) / (spread * np.sqrt(2 * np.pi))
    curve = {
        "xdata": mean + spread * scores,
        "ydata": density * len(values) * measures.spacing(centres),
    }
    bars = add_series(side, "bar", [nd(centres), counts], ["BarWidth", 1])
    return [*bars, add_plot(side, "line", color=[1, 0, 0], linewidth=2, **curve)]


def _box_lines(values: Data, width: float, whisker: float, is_notched: bool) -> dict[str, Any]:
    """Return each line of a box by its tag, as offsets across the box and values along it."""
    values = values[~np.isnan(values)]
    low, median, high = (
        np.percentile(values, [25, 50, 75], method="hazen") if values.size else np.full(3, np.nan)
    )
    reach = whisker * (high - low) if high > low or whisker < np.inf else np.inf
    is_near = (values >= low - reach) & (values <= high + reach)
    least, most = values[is_near].min(initial=low), values[is_near].max(initial=high)
    half, notch = width / 2, _NOTCH * (high - low) / np.sqrt(len(values) or 1) * is_notched
    waist = half / 2 if is_notched else half
    edge = [half, half, waist, half, half], [low, median - notch, median, median + notch, high]
    if not is_notched:
        edge = [half, half], [low, high]
    outline = [*np.negative(edge[0]), *edge[0], -half], [*edge[1], *edge[1][::-1], low]
    return {
        "Upper Whisker": ([0, 0], [high, most]),
        "Lower Whisker": ([0, 0], [least, low]),
        "Upper Adjacent Value": ([-half / 2, half / 2], [most, most]),
        "Lower Adjacent Value": ([-half / 2, half / 2], [least, least]),
        "Box": outline,
        "Median": ([-waist, waist], [median, median]),
        "Outliers": (np.zeros((~is_near).sum()), np.sort(values[~is_near])),
    }


def _samples(x: Any, groups: Any) -> tuple[list[Data], list[str]]:
    """Return the values of each box, and their names."""
    data = _columns(x)
    if groups is None or not np.prod(shape_of(groups)):
        return list(data.T), [str(k + 1) for k in range(data.shape[1])]
    codes, names = groups_of(groups)
    if len(codes) == data.shape[1] != data.size:  # a name for each column
        codes = np.repeat(codes, len(data))
    equally_long("the groups of a box plot", vector(data), codes)
    found = [(vector(data)[codes == k], name) for k, name in enumerate(names, 1) if k in codes]
    return [values for values, _ in found], [name for _, name in found]


@axes_command(
    refuses="BoxStyle ColorGroup DataLim ExtremeMode FactorDirection FactorGap FactorSeparator "
    "FullFactors Jitter LabelVerbosity MedianStyle PlotStyle compact marker"
)
def boxplot(
    axes: Graphic,
    x: Any,
    groups: Any = None,
    *,
    Labels: Any = None,
    Notch: Literal["on", "off"] = "off",
    Whisker: float = 1.5,
    Symbol: str = "r+",
    OutlierSize: float = 6,
    Colors: Any = None,
    Widths: Any = None,
    Positions: Any = None,
    GroupOrder: Any = None,
    Orientation: Literal["vertical", "horizontal"] = "vertical",
    LabelOrientation: Literal["horizontal", "inline"] = "horizontal",
) -> Data:
    """Plot the median, quartiles, whiskers and outliers of each column, or of each group."""
    samples, names = _samples(x, groups)
    if GroupOrder is not None:
        if sorted(asked := lines_of(GroupOrder)) != sorted(names):
            raise MatlabError(f"GroupOrder must list each group once: {', '.join(names)}.")
        samples, names = [samples[names.index(name)] for name in asked], asked
    names = names if Labels is None else lines_of(Labels)
    places = np.arange(len(samples)) + 1.0 if Positions is None else vector(Positions)
    if not len(names) == len(np.unique(places)) == len(samples):
        raise MatlabError(f"boxplot needs a label and a position for each of {len(samples)} boxes.")
    if (outliers := line_specification(Symbol)) is None:
        raise MatlabError(
            f"The Symbol must be a marker and a colour, such as 'r+', not '{Symbol}'."
        )
    gap, order = measures.spacing(places), np.argsort(places)
    usual_width = gap * min(0.5, 0.15 * len(samples))
    widths = np.resize(usual_width if Widths is None else vector(Widths), len(samples))
    across, along = "xy" if Orientation == "vertical" else "yx"
    side, colours, handles = made_ready(axes), choices_of(Colors, "Color"), []
    for k, values in enumerate(samples):
        own = colours[k % len(colours)]
        looks = {
            "Box": ["Color", "b", *own],
            "Median": ["Color", "r", *own],
            "Outliers": ["Color", "r", "LineStyle", "none", "MarkerSize", OutlierSize],
        }
        looks["Outliers"] += as_pairs(outliers)
        for tag, (offsets, heights) in _box_lines(
            values, widths[k], Whisker, Notch == "on"
        ).items():
            look = looks.get(tag, ["Color", "k", "LineStyle", "--" if "Whisker" in tag else "-"])
            points = {f"{across}data": places[k] + np.array(offsets), f"{along}data": heights}
            line = add_plot(side, "line", look, tag=tag, is_unlisted=True, **points)
            handles.append(line.handle)
    side.ruler(along).set(limitmethod="padded")
    side.ruler(across).set(
        limits=[places.min() - gap / 2, places.max() + gap / 2],
        tickvalues=places[order],
        ticklabels=cell_of([names[k] for k in order]),
        ticklabelrotation=90 if LabelOrientation == "inline" and across == "x" else None,
    )
    side.main.set(ticklabelinterpreter="none")
    return np.reshape(handles, (len(samples), -1)).T
