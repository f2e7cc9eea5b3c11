"""Scoring forecasts and classifications."""

from collections.abc import Callable
from typing import Any, Literal, NamedTuple

import numpy as np

from nntoolbox.matlab.registry import builtin
from nntoolbox.matlab.toolboxes.stats.columns import Columns, real, real_vector, weights_of
from nntoolbox.matlab.toolboxes.stats.groups import MISSING, as_labels, shared_groups
from nntoolbox.matlab.values.arithmetic import expanded, mismatch
from nntoolbox.matlab.values.bases import MatlabError
from nntoolbox.matlab.values.dtypes import (
    Data,
    checked,
    class_of,
    flat,
    floats,
    is_text,
    is_vector,
    nd,
    shape_of,
    text,
)
from nntoolbox.options import Word, choose

Missing = Literal["includenan", "includemissing", "omitnan", "omitmissing"]


def _mean_error(columns: Columns, is_left_out: Data, missing: str, weights: Any) -> Data:
    errors = columns.data
    shares = np.ones((1, 1), errors.dtype)
    if weights is not None:
        given = real("A weighted error", weights)
        is_along = is_vector(given) and given.size == len(errors)
        shares = given.reshape(-1, 1) if is_along else columns.like(given)
        if (shares < 0).any():
            raise MatlabError("Weights cannot be negative.")
    if missing.startswith("omit"):
        is_left_out = is_left_out | np.isnan(errors * shares)
    total, weight = (np.where(is_left_out, 0, part) for part in (errors * shares, shares))
    return columns.reduced(total.sum(0) / np.broadcast_to(weight, errors.shape).sum(0))


@builtin()
def rmse(
    forecast: Any,
    actual: Any,
    dimensions: Any = None,
    *,
    all_: Word[bool] = False,
    missing: Word[Missing] = "includenan",
    Weights: Any = None,
) -> Data:
    """Return the root of the mean squared error of a forecast."""
    squares = abs(expanded(np.subtract, floats(forecast), floats(actual))) ** 2
    columns = Columns(squares, dimensions, all_)
    return np.sqrt(_mean_error(columns, np.zeros((1, 1), bool), missing, Weights))


@builtin()
def mape(
    forecast: Any,
    actual: Any,
    dimensions: Any = None,
    *,
    all_: Word[bool] = False,
    missing: Word[Missing] = "includenan",
    zeros: Word[Literal["includezero", "omitzero"]] = "includezero",
    Weights: Any = None,
) -> Data:
    """Return the mean absolute error of a forecast, in percent of the actual values."""
    errors = expanded(lambda f, a: abs((a - f) / a), floats(forecast), floats(actual))
    columns = Columns(errors, dimensions, all_)
    is_tiny = (columns.like(floats(actual)) == 0) | np.isinf(columns.data)
    return 100 * _mean_error(columns, is_tiny & (zeros == "omitzero"), missing, Weights)


@builtin()
def immse(a: Any, b: Any) -> Any:
    """Return the mean squared difference of two arrays of one size."""
    if nd(a).shape != nd(b).shape:
        raise mismatch(nd(a), nd(b), "immse")
    return (abs(floats(a) - floats(b)) ** 2).mean() if nd(a).size else np.zeros((0, 0))


@builtin()
def confusionmat(known: Any, predicted: Any, *, Order: Any = None) -> tuple[Data, Any]:
    """Count how often each class (a row) is predicted as each (a column). NaN is left out.

    The second output is the classes: sorted, or for text in the order of first appearance.
    """
    sets = [known, predicted] if Order is None else [known, predicted, Order]
    (rows, columns, *order), classes = shared_groups(*sets)
    if len(rows) != len(columns):
        raise MatlabError("confusionmat needs as many predictions as known labels.")
    count, is_known = shape_of(classes)[0], (rows != MISSING) & (columns != MISSING)
    counts = np.zeros(checked([count, count]))
    np.add.at(counts, (rows[is_known], columns[is_known]), 1)
    if not order:
        return counts, classes
    [places] = order
    if (
        len(set(places)) < len(places)
        or {*rows, *columns} - {MISSING, *places}
        or MISSING in places
    ):
        raise MatlabError("'Order' must name each class of the labels once.")
    return counts[np.ix_(places, places)], as_labels(Order)


class _Counts(NamedTuple):
    """True and false positives and negatives, at each threshold."""

    tp: Data
    fn: Data
    fp: Data
    tn: Data


_NAMED_CRITERIA: dict[str, Callable[[_Counts], Data]] = {
    "tp": lambda c: c.tp,
    "fn": lambda c: c.fn,
    "fp": lambda c: c.fp,
    "tn": lambda c: c.tn,
    "tp+fp": lambda c: c.tp + c.fp,
    "rpp": lambda c: (c.tp + c.fp) / sum(c),
    "rnp": lambda c: (c.tn + c.fn) / sum(c),
    "accu": lambda c: (c.tp + c.tn) / sum(c),
    "tpr sens reca": lambda c: c.tp / (c.tp + c.fn),
    "fnr miss": lambda c: c.fn / (c.tp + c.fn),
    "fpr fall": lambda c: c.fp / (c.tn + c.fp),
    "tnr spec": lambda c: c.tn / (c.tn + c.fp),
    "ppv prec": lambda c: c.tp / (c.tp + c.fp),
    "npv": lambda c: c.tn / (c.tn + c.fn),
    "f1score": lambda c: 2 * c.tp / (2 * c.tp + c.fp + c.fn),
}
_CRITERIA = {name: rule for names, rule in _NAMED_CRITERIA.items() for name in names.split()}


def _criterion(given: Any) -> Callable[[_Counts], Data]:
    name = text(given) if is_text(given) else class_of(given)
    return _CRITERIA[choose("perfcurve", name, _CRITERIA, ["ecost", "function_handle"])]


def _threshold_counts(scores: Data, positive: Data, negative: Data) -> tuple[Data, _Counts]:
    """Return the thresholds, from that which accepts nothing down, and the counts at each.

    `positive` and `negative` are each sample's weight in that class. A NaN score is always wrong.
    """
    is_scored = ~np.isnan(scores)
    levels, steps = np.unique(-scores[is_scored], return_inverse=True)
    tp, fp = (np.bincount(steps + 1, w[is_scored]).cumsum() for w in (positive, negative))
    missed, false = positive[~is_scored].sum(), negative[~is_scored].sum()
    return -np.append(levels[0], levels), _Counts(tp, tp[-1] - tp + missed, fp + false, fp[-1] - fp)


@builtin(refuses="XVals TVals UseNearest Prior Cost Alpha NBoot BootType BootArg Options")
def perfcurve(
    labels: Any,
    scores: Any,
    positive: Any,
    *,
    XCrit: Any = "fpr",
    YCrit: Any = "tpr",
    NegClass: Any = "all",
    Weights: Any = None,
    ProcessNaN: Literal["ignore", "addtofalse"] = "ignore",
) -> tuple[Any, ...]:
    """Return the ROC curve of scores for one class, or the curve of two other criteria.

    The outputs are x, y, the thresholds, the area under the curve, and the best point of a ROC.
    """
    takes_all = is_text(NegClass) and text(NegClass) == "all"
    sets = [labels, positive] if takes_all else [labels, positive, NegClass]
    (codes, wanted, *others), _ = shared_groups(*sets)
    values = real_vector("perfcurve", scores)
    if len(values) != len(codes) or len(wanted) != 1:
        raise MatlabError("perfcurve needs one score for each label, and one positive class.")
    weights = weights_of("perfcurve", Weights, len(codes)) * (codes != MISSING)
    weights = weights * (~np.isnan(values) | (ProcessNaN == "addtofalse"))
    is_positive = codes == wanted
    is_negative = ~is_positive & (takes_all or np.isin(codes, others[0]))
    if not (weights @ is_positive and weights @ is_negative) or np.isnan(values).all():
        raise MatlabError("perfcurve needs scores for both the positive class and another.")
    used = (weights > 0) & (is_positive | is_negative)
    parts = (values, weights * is_positive, weights * is_negative)
    thresholds, counts = _threshold_counts(*(part[used] for part in parts))
    rules = _criterion(XCrit), _criterion(YCrit)
    x, y = (rule(counts) for rule in rules)
    steps = np.diff(x[~np.isnan(x)])
    if (steps > 0).any() and (steps < 0).any():
        raise MatlabError("perfcurve needs an 'XCrit' that only rises or only falls.")
    is_drawn = ~np.isnan(x + y)
    area = abs(np.trapezoid(y[is_drawn], x[is_drawn]))
    best = (counts.tp - counts.fp).argmax()  # where the fewest answers are wrong
    is_roc = rules == (_CRITERIA["fpr"], _CRITERIA["tpr"])
    point = [x[best], y[best]] if is_roc else [np.nan, np.nan]
    return *(flat(v)[:, np.newaxis] for v in (x, y, thresholds)), area, np.array(point)
