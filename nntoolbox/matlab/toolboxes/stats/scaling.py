"""Centring and scaling data."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from nntoolbox.errors import CallError
from nntoolbox.matlab.library.table_class import Table
from nntoolbox.matlab.registry import builtin
from nntoolbox.matlab.toolboxes.stats.columns import (
    Columns,
    deviations,
    flag_of,
    means,
    median_deviations,
    medians,
    quantiles,
    real,
    real_vector,
    variables_of,
)
from nntoolbox.matlab.values.arithmetic import expanded
from nntoolbox.matlab.values.bases import MatlabError
from nntoolbox.matlab.values.dtypes import Data, is_text, number, text
from nntoolbox.options import Text, Word, choose

Statistic = Callable[[Data], Data]

_METHODS = ("zscore", "norm", "scale", "range", "center", "medianiqr")
# The first of each is the default.
_CENTRES: dict[str, Statistic] = {"mean": means, "median": medians}
_SCALES: dict[str, Statistic] = {
    "std": deviations,
    "mad": median_deviations,
    "first": lambda data: data[:1],
    "iqr": lambda data: np.diff(quantiles(data, [0.25, 0.75]), axis=0),
}


@builtin()
def zscore(
    x: Any, biased: Any = 0, dimensions: Any = None, *, all_: Word[bool] = False
) -> tuple[Data, ...]:
    """Scale data to mean 0 and deviation 1. The other outputs are the means and deviations."""
    columns = Columns(real("zscore", x), dimensions, all_)
    count = len(columns.data)
    mean = columns.data.sum(0) / count
    centred = columns.data - mean
    freedom = count - (count > 1 and not flag_of("zscore", biased, 0))
    deviation = np.sqrt((centred**2).sum(0) / freedom)
    scores = columns.restored(centred / np.where(deviation == 0, 1, deviation))
    return scores, columns.reduced(mean), columns.reduced(deviation)


def _methods(arguments: Sequence[Any]) -> dict[str, Any]:
    """Read the methods of ``normalize``, each with the value after it or else None."""
    found: dict[str, Any] = {}
    rest = list(arguments)
    while rest:
        if not is_text(rest[0]):
            raise CallError("normalize takes a dimension, then a method and its type.")
        name = choose("normalize", text(rest.pop(0)), _METHODS)
        has_value = rest and not (is_text(rest[0]) and text(rest[0]).lower() in _METHODS)
        found[name] = rest.pop(0) if has_value and name != "medianiqr" else None
    if len(found) > 1 and set(found) != {"center", "scale"}:
        raise CallError("Of the methods of normalize, only 'center' and 'scale' go together.")
    match found or {"zscore": None}:
        case {"zscore": kind}:
            if kind is None or choose("normalize", text(kind), ["std", "robust"]) == "std":
                return {"center": "mean", "scale": "std"}
            return {"center": "median", "scale": "mad"}
        case {"medianiqr": _}:
            return {"center": "median", "scale": "iqr"}
    return found


def _statistic(columns: Columns, given: Any, known: dict[str, Statistic]) -> Data:
    if given is not None and not is_text(given):
        return real("normalize", given)
    name = next(iter(known)) if given is None else choose("normalize", text(given), known)
    return columns.reduced(known[name](columns.data))


def _extremes(data: Data) -> tuple[Data, Data]:
    return np.fmin.reduce(data, 0, initial=np.nan), np.fmax.reduce(data, 0, initial=np.nan)


def _normalized(data: Data, dimension: Any, methods: dict[str, Any]) -> tuple[Data, Data, Data]:
    columns = Columns(data, dimension)
    centre, scale = np.zeros((1, 1), data.dtype), np.ones((1, 1), data.dtype)
    if "range" in methods:
        ends = real_vector("normalize", [0, 1] if methods["range"] is None else methods["range"])
        if len(ends) != 2 or not ends[0] < ends[1]:
            raise MatlabError("The range for normalize is [low high].")
        (low, high), (least, most) = ends.tolist(), map(columns.reduced, _extremes(columns.data))
        scale = (most - least) / (high - low)
        return _rescaled(data, least, most, low, high), least - low * scale, scale
    if "norm" in methods:
        order = 2 if methods["norm"] is None else number(real("normalize", methods["norm"]))
        known = np.where(np.isnan(columns.data), 0, columns.data)
        scale = columns.reduced(np.linalg.norm(known, order, 0))
    if "center" in methods:
        centre = _statistic(columns, methods["center"], _CENTRES)
    if "scale" in methods:
        scale = _statistic(columns, methods["scale"], _SCALES)
    return expanded(np.divide, expanded(np.subtract, data, centre), scale), centre, scale


@builtin(refuses="ReplaceValues")
def normalize(x: Any, *arguments: Text, DataVariables: Any = None) -> tuple[Any, ...]:
    """Centre and scale data: ``normalize(x, dimension, method, type)``. NaN is left out.

    The methods are 'zscore' ('std', 'robust'), 'range' (``[low high]``), 'norm' (its order),
    'center' ('mean', 'median', numbers), 'scale' ('std', 'mad', 'first', 'iqr', numbers) and
    'medianiqr'. The other outputs are the centres and the scales.
    """
    dimension = arguments[0] if arguments and not is_text(arguments[0]) else None
    methods = _methods(arguments if dimension is None else arguments[1:])
    if not isinstance(x, Table) and DataVariables is None:
        return _normalized(real("normalize", x), dimension, methods)
    if dimension is not None:
        raise CallError("normalize takes no dimension with a table.")
    found = {}
    for name, column in variables_of("normalize", x, DataVariables).items():
        own = {k: v._column(name) if isinstance(v, Table) else v for k, v in methods.items()}
        found[name] = _normalized(real("normalize", column), 1, own)
    scaled, centres, scales = ({name: parts[k] for name, parts in found.items()} for k in range(3))
    return x._with(x._columns | scaled), Table(centres), Table(scales)


def _rescaled(data: Data, least: Data, most: Data, low: Any, high: Any) -> Data:
    share = (data - least) / np.where(most == least, 1, most - least)
    return low * (1 - share) + high * share


@builtin()
def rescale(
    x: Any, low: Any = None, high: Any = None, *, InputMin: Any = None, InputMax: Any = None
) -> Data:
    """Scale all of an array to lie from 0 to 1, or from `low` to `high`.

    Values beyond 'InputMin' and 'InputMax' are first moved to those limits.
    """
    if (low is None) != (high is None):
        raise CallError("rescale takes both ends of the new range, or neither.")
    columns = Columns(data := real("rescale", x), of_all=True)
    defaults: tuple[Any, ...] = (*_extremes(columns.data), 0, 1)
    least, most, bottom, top = (
        default if given is None else columns.like(real("rescale", given)).astype(data.dtype)
        for given, default in zip((InputMin, InputMax, low, high), defaults)
    )
    if np.any(least > most) or np.any(bottom > top):
        raise MatlabError("rescale needs each lower limit to be at most the upper one.")
    return columns.restored(_rescaled(columns.data.clip(least, most), least, most, bottom, top))
