"""Filling the gaps in data, and finding outliers."""

from collections.abc import Callable
from typing import Any, Literal

import numpy as np

from nntoolbox.errors import CallError, UnsupportedError
from nntoolbox.matlab.library.date_text import DAY
from nntoolbox.matlab.library.table_class import Table
from nntoolbox.matlab.registry import FUNCTIONS, builtin
from nntoolbox.matlab.toolboxes.stats.columns import (
    Columns,
    deviations,
    means,
    median_deviations,
    medians,
    quantiles,
    real,
    real_vector,
    variables_of,
)
from nntoolbox.matlab.values.array import array, cell_of, contents, held, wrap
from nntoolbox.matlab.values.bases import MatlabError
from nntoolbox.matlab.values.dtypes import (
    Data,
    checked,
    class_of,
    flat,
    is_text,
    kind_of,
    nd,
    number,
    shape_of,
    text,
)
from nntoolbox.options import Text, choose

_NEIGHBOURS = ("previous", "next", "nearest")
_STATISTICS = {"mean": means, "median": medians, "movmean": means, "movmedian": medians}
_DEVIATIONS_PER_MAD = 1.482602218505602  # in a normal distribution


def _detail_and_dimension(
    function: str, method: str, has_detail: bool, first: Any, second: Any
) -> tuple[Any, Any]:
    """Tell apart the two arguments after a method, of which only some methods take the first."""
    if first is None if has_detail else second is not None:
        needs = "needs a value" if has_detail else "takes only a dimension"
        raise CallError(f"{function} {needs} after {method!r}.")
    return (first, second) if has_detail else (None, first)


def _sample_points(given: Any, count: int) -> Data:
    if given is None:
        return np.arange(1.0, count + 1)
    if class_of(given) in ("datetime", "duration"):
        given = given._codes / DAY
    points = real_vector("'SamplePoints'", given)
    if len(points) != count or not (np.diff(points) > 0).all():
        raise MatlabError(f"'SamplePoints' needs {count} numbers that rise.")
    return points


def _windows(values: Data, points: Data, centres: Data, window: Any) -> Data:
    """Return the values in the window around each centre as a column, padded with NaN."""
    reach = real_vector("A moving window", window)
    if len(reach) not in (1, 2) or not (reach > 0 if len(reach) == 1 else reach >= 0).all():
        raise MatlabError("A moving window is a positive length, or [before after].")
    before, after = reach if len(reach) == 2 else reach.repeat(2) / 2
    starts = points.searchsorted(centres - before)
    ends = points.searchsorted(centres + after, "right" if len(reach) == 2 else "left")
    longest, _ = checked([int((ends - starts).max(initial=0)), len(centres)])
    places = starts + np.arange(longest)[:, np.newaxis]
    return np.where(places < ends, values.take(places, mode="clip"), np.nan)


def _neighbours(is_gap: Data, points: Data, method: str) -> Data:
    """Return, for each element, the place of the value that fills it: its own if there is none."""
    own, known = np.arange(len(is_gap)), np.flatnonzero(~is_gap)
    if not known.size:
        return own
    before = known[np.maximum(known.searchsorted(own, "right") - 1, 0)]
    after = known[np.minimum(known.searchsorted(own), len(known) - 1)]
    if method == "nearest":
        return np.where(points - points[before] < points[after] - points, before, after)
    return np.minimum(before, own) if method == "previous" else np.maximum(after, own)


def _estimates(values: Data, points: Data, method: str, window: Any) -> Data:
    """Return one column of numbers with its gaps filled, as far as the method can."""
    is_gap, filled = np.isnan(values), values.copy()
    if method in _NEIGHBOURS:
        return values[_neighbours(is_gap, points, method)]
    if method.startswith("mov"):
        filled[is_gap] = _STATISTICS[method](_windows(values, points, points[is_gap], window))
    elif method in _STATISTICS:
        filled[is_gap] = _STATISTICS[method](values[:, np.newaxis])
    elif is_gap.any() and (~is_gap).sum() > 1:
        arguments = points[~is_gap], values[~is_gap], points[is_gap], method, "extrap"
        filled[is_gap] = flat(nd(FUNCTIONS["interp1"].call(*map(wrap, arguments))))
    return filled


def _with_ends(filled: Data, values: Data, points: Data, ends: Any) -> Data:
    """Fill the gaps before the first value and after the last as 'EndValues' says."""
    is_known = ~np.isnan(values)
    is_inner = (is_known.cumsum() > 0) & (is_known[::-1].cumsum() > 0)[::-1]
    if not is_text(ends):
        return np.where(is_inner, filled, number(ends))
    way = choose("fillmissing", text(ends), ["extrap", "none", *_NEIGHBOURS])
    outer = _estimates(values, points, way, None) if way in _NEIGHBOURS else values
    return filled if way == "extrap" else np.where(is_inner, filled, outer)


def _missing(x: Any) -> Data:
    return nd(FUNCTIONS["ismissing"].call(array(x)))


def _filled_labels(x: Any, method: str, constant: Any, dimension: Any, given_points: Any) -> Any:
    """Fill text, categories or dates, by subscripts."""
    is_gap, filled = _missing(x), array(x)
    if method == "constant":
        if is_gap.any():
            filled[held(is_gap)] = constant
        return filled
    if method not in _NEIGHBOURS:
        raise MatlabError(f"fillmissing by {method!r} needs numbers. See 'DataVariables'.")
    places = Columns(np.arange(1.0, is_gap.size + 1).reshape(is_gap.shape, order="F"), dimension)
    points, sources = _sample_points(given_points, len(places.data)), places.data.copy()
    for column, gaps in zip(sources.T, places.like(is_gap).T):
        column[:] = column[_neighbours(gaps, points, method)]
    return filled[held(places.restored(sources))]


def _filled(x: Any, method: str, detail: Any, dimension: Any, given_points: Any, ends: Any) -> Any:
    if kind_of(x) in "iub":
        return x
    if kind_of(x) != "f":
        if not (is_text(ends) and text(ends) == "extrap"):
            raise UnsupportedError("fillmissing supports 'EndValues' only for numbers.")
        return _filled_labels(x, method, detail, dimension, given_points)
    columns = Columns(nd(x), dimension)
    points, filled = _sample_points(given_points, len(columns.data)), columns.data.copy()
    constants = flat(real("fillmissing", detail)) if method == "constant" else np.zeros(1)
    if len(constants) not in (1, filled.shape[1]):
        raise MatlabError("fillmissing needs one constant, or one for each column.")
    for column, constant in zip(filled.T, np.resize(constants, filled.shape[1])):
        if method == "constant":
            estimates = np.where(np.isnan(column), constant, column)
        else:
            estimates = _estimates(column, points, method, detail)
        column[:] = _with_ends(estimates, column, points, ends)
    return columns.restored(filled)


def _refuse_dimension(function: str, dimension: Any) -> None:
    if dimension is not None:
        raise CallError(f"{function} takes no dimension with a table.")


@builtin(refuses="knn mode MaxGap MissingLocations ReplaceValues Distance")
def fillmissing(
    x: Any,
    method: Literal[
        "constant", "previous", "next", "nearest", "linear", "spline", "pchip", "makima",
        "movmean", "movmedian", "mean", "median",
    ],
    first: Text = None,
    second: Any = None,
    *,
    EndValues: Any = "extrap",
    SamplePoints: Any = None,
    DataVariables: Any = None,
) -> tuple[Any, Data]:  # fmt: skip
    """Fill missing values, and then tell which were filled.

    After the method comes its constant or its window, if it has one, and then a dimension.
    """
    has_detail = method in ("constant", "movmean", "movmedian")
    detail, dimension = _detail_and_dimension("fillmissing", method, has_detail, first, second)
    if not isinstance(x, Table) and DataVariables is None:
        filled = _filled(x, method, detail, dimension, SamplePoints, EndValues)
        return filled, _missing(x) & ~_missing(filled)
    _refuse_dimension("fillmissing", dimension)
    variables = variables_of("fillmissing", x, DataVariables)
    details = [detail] * len(variables)
    if method == "constant" and not is_text(detail) and shape_of(detail) != (1, 1):
        details = contents(detail if kind_of(detail) == "O" else cell_of(contents(detail)))
    if len(details) != len(variables):
        raise MatlabError("fillmissing needs one constant, or one for each variable.")
    changed = {
        name: _filled(column, method, own, 1, SamplePoints, EndValues)
        for (name, column), own in zip(variables.items(), details)
    }
    filled = x._with(x._columns | changed)
    return filled, _missing(x) & ~_missing(filled)


def _limits(data: Data, method: str, percents: Any, factor: float | None) -> Data:
    """Return three rows: each column's lower limit, upper limit and centre."""
    if method in ("quartiles", "percentiles"):
        low, high = quantiles(data, percents / 100)
        reach = (high - low) * (1.5 if factor is None else factor) if method == "quartiles" else 0
        return np.array([low - reach, high + reach, (low + high) / 2])
    centre = _STATISTICS[method](data)
    is_mean = method.endswith("mean")
    spread = deviations(data) if is_mean else _DEVIATIONS_PER_MAD * median_deviations(data)
    reach = spread * (3 if factor is None else factor)
    return np.array([centre - reach, centre + reach, centre])


def _outliers(x: Any, dimension: Any, limits_of: Callable[[Data], Data]) -> tuple[Data, ...]:
    columns = Columns(real("isoutlier", x), dimension)
    limits = limits_of(columns.data)
    arranged = columns.restored if limits.ndim == 3 else columns.reduced
    is_outlier = (columns.data < limits[0]) | (columns.data > limits[1])
    return columns.restored(is_outlier), *map(arranged, limits)


@builtin(refuses="grubbs gesd MaxNumOutliers OutputFormat")
def isoutlier(
    x: Any,
    method: Text = "median",
    first: Any = None,
    second: Any = None,
    *,
    ThresholdFactor: float | None = None,
    SamplePoints: Any = None,
    DataVariables: Any = None,
) -> tuple[Any, ...]:
    """Tell which values are outliers, and then give the lower limit, the upper and the centre.

    The method is 'median', 'mean', 'quartiles', 'percentiles' with two percents, or 'movmedian' or
    'movmean' with a window. A dimension may follow.
    """
    if not is_text(method) and first is None:
        method, first = "median", method
    name = choose(
        "isoutlier", text(method), [*_STATISTICS, "quartiles", "percentiles"], ["grubbs", "gesd"]
    )
    is_moving, has_percents = name.startswith("mov"), name == "percentiles"
    detail, dimension = _detail_and_dimension(
        "isoutlier", name, is_moving or has_percents, first, second
    )
    percents = real_vector("isoutlier", detail if has_percents else [25, 75])
    if len(percents) != 2 or not 0 <= percents[0] <= percents[1] <= 100:
        raise MatlabError("'percentiles' needs [low high], from 0 to 100.")
    if ThresholdFactor is not None and (has_percents or not ThresholdFactor >= 0):
        raise CallError("'ThresholdFactor' cannot be negative, or go with 'percentiles'.")

    def limits_of(data: Data) -> Data:
        points = _sample_points(SamplePoints, len(data))
        if not is_moving:
            return _limits(data, name, percents, ThresholdFactor)
        limits = np.empty((3, *data.shape))
        for k, column in enumerate(data.T):
            windows = _windows(column, points, points, detail)
            limits[:, :, k] = _limits(windows, name, percents, ThresholdFactor)
        return limits

    if not isinstance(x, Table) and DataVariables is None:
        return _outliers(x, dimension, limits_of)
    _refuse_dimension("isoutlier", dimension)
    variables = variables_of("isoutlier", x, DataVariables)
    found = {key: _outliers(column, 1, limits_of) for key, column in variables.items()}
    none = np.zeros((x._size()[0], 1), bool)
    flags = [found[key][0].any(1, keepdims=True) if key in found else none for key in x._names()]
    limits = (Table({key: parts[k] for key, parts in found.items()}) for k in (1, 2, 3))
    return np.hstack(flags), *limits
