"""Judging outputs against targets: regression, confusion, operating curves and correlation."""

from typing import Any

import numpy as np

from nntoolbox import releases
from nntoolbox.arrays import Array
from nntoolbox.cells import Cell
from nntoolbox.dialect import literal, try_transposing
from nntoolbox.errors import CallError, DataError
from nntoolbox.model.data import first_outputs, is_empty, whole_number
from nntoolbox.model.labels import in_order_of
from nntoolbox.model.param_checks import text
from nntoolbox.model.performance import read_pair
from nntoolbox.model.signals import read_signals
from nntoolbox.options import choose

__all__ = ["regression", "confusion", "roc", "nncorr"]


def _line(t: Array, y: Array) -> tuple[float, float, float]:
    known = ~np.isnan(t - y)
    if not known.any():
        return np.nan, np.nan, np.nan
    t, y = t[known], y[known]
    # The mean of equal numbers may round to another, which would leave a slope of noise.
    dt, dy = (x - x.mean() if np.ptp(x) else 0 * x for x in (t, y))
    slope = dt @ dy / (dt @ dt) if dt.any() else 0.0
    r = dt @ dy / np.sqrt(dt @ dt) / np.sqrt(dy @ dy) if dt.any() and dy.any() else 0.0
    return float(np.clip(r, -1, 1)), float(slope), float(y.mean() - slope * t.mean())


def regression(T: Any, Y: Any, mode: str | None = None, *, nargout: int = 3) -> Any:
    """Return ``r, m, b``: the correlation, and the least-squares line Y ≈ m·T + b.

    They are numbers for one row, and vectors for several, unless `mode` is ``"one"``, which
    pools the rows. Pairs with NaN are left out.

    Examples
    --------
    >>> r, m, b = regression([1, 2, 3], [3, 5, 7])
    >>> round(r, 6), m, b
    (1.0, 2.0, 1.0)
    """
    if mode is not None and str(mode) != "one":
        raise CallError(
            f"The third argument of regression is 'one' or nothing, not {literal(mode)}."
        )
    targets, y = read_pair(T, Y)
    t = targets.stacked
    if mode:
        t, y = t.reshape(1, -1), y.reshape(1, -1)
    if t.shape[1] == 1 < len(t):
        raise DataError(f"A line needs more than one sample. {try_transposing('T', 'Y')}")
    lines = [_line(*rows) for rows in zip(t, y)]
    return first_outputs(
        lines[0] if len(lines) == 1 else list(np.array(lines).T), nargout, "regression"
    )


def _class_rows(T: Any, Y: Any) -> tuple[Array, Array, Any]:
    """Return the samples that have no NaN, and their positions."""
    targets, y = read_pair(T, Y)
    t = targets.stacked
    if np.any(t < -1) or np.any(t > 1):
        raise DataError(
            "T must have one row for each class, with 1 where the sample belongs to it. "
            "For class numbers, use ind2vec(T) and ind2vec(Y)."
        )
    member = t > 0.5
    classes_in_columns = t.shape[1] == 1 or np.all(member.sum(axis=1) == 1)
    if classes_in_columns and np.any(member.sum(axis=0) > 1):
        raise DataError(f"T puts a sample in several classes. {try_transposing('T', 'Y')}")
    known = np.flatnonzero(~np.isnan(t - y).any(axis=0))
    return t[:, known], y[:, known], known


def _rate(count: Array, among: Array) -> Array:
    return count / np.maximum(among, 1)


def confusion(T: Any, Y: Any, *, nargout: int = 4) -> Any:
    """Return ``c, cm, ind, per``: how the classes of outputs differ from those of targets.

    `c` is the fraction that is wrong. ``cm[i, j]`` counts the samples of row `i` in `T` and row
    `j` in `Y`, and ``ind[i, j]`` lists their positions. For each class, `per` has the rates of
    false negatives, false positives, true positives and (from R2012b) true negatives. A single
    row is two classes, parted at 0.5.

    Examples
    --------
    >>> c, cm, ind, per = confusion([[1, 1, 0], [0, 0, 1]], [[0.9, 0.4, 0.2], [0.1, 0.6, 0.8]])
    >>> cm
    array([[1., 1.],
           [0., 1.]])
    """
    t, y, positions = _class_rows(T, Y)
    release, count = releases.current(), max(len(t), 2)
    if len(t) == 1:
        wanted, given = (((x[0] >= 0.5) == release.confusion_zero_first) * 1 for x in (t, y))
    else:
        wanted, given = t.argmax(axis=0), y.argmax(axis=0)
    pairs = wanted * count + given
    counts = np.bincount(pairs, minlength=count**2)
    lists = np.split(positions[np.argsort(pairs, kind="stable")], counts.cumsum()[:-1])
    ind = Cell([lists[start : start + count] for start in range(0, count**2, count)])

    cm = counts.reshape(count, count).astype(float)
    hits, in_class, said = cm.diagonal(), cm.sum(axis=1), cm.sum(axis=0)
    missed, false, denied = in_class - hits, said - hits, len(pairs) - said
    if release.confusion_rates_by_output:
        rates = [(missed, denied), (false, said), (hits, said), (denied - missed, denied)]
    else:
        rates = [(missed, in_class), (false, in_class), (hits, in_class)]
    c = float(missed.sum() / len(pairs)) if len(pairs) else np.nan
    per = np.column_stack([_rate(*pair) for pair in rates])
    return first_outputs([c, cm, ind, per], nargout, "confusion")


def _curve(t: Array, y: Array) -> list[Array]:
    thresholds = np.union1d(y, [0.0, 1.0])[::-1]
    groups = np.sort(y[t >= 0.5]), np.sort(y[t < 0.5])
    above = [(len(x) - np.searchsorted(x, thresholds, "right")) / max(len(x), 1) for x in groups]
    return [*above, thresholds]


def roc(T: Any, Y: Any, *, nargout: int = 3) -> Any:
    """Return ``tpr, fpr, thresholds``: the rates of true and false positives, for Y > threshold.

    Each is a vector for one row, and a `Cell` with one vector for each class otherwise.

    Examples
    --------
    >>> tpr, fpr, thresholds = roc([0, 1, 1], [0.2, 0.4, 0.9])
    >>> tpr
    array([0. , 0. , 0.5, 1. , 1. ])
    """
    t, y, _ = _class_rows(T, Y)
    curves = [_curve(*rows) for rows in zip(t, y)]
    results = curves[0] if len(curves) == 1 else [Cell(parts) for parts in zip(*curves)]
    return first_outputs(results, nargout, "roc")


def _series(data: Any, name: str) -> Array:
    """Return data by row, sample and time step. The columns of a matrix are its time steps."""
    signals = read_signals(data, name)
    if signals.form != "cell":
        return signals.stacked[:, np.newaxis]
    return signals.stacked.reshape(-1, signals.steps, signals.width).swapaxes(1, 2)


def _correlation(a: Array, b: Array, most: int, scaling: str) -> Array:
    def lagged_sums(x: Array, y: Array) -> Array:
        padded = np.pad(x, [(0, 0), (most, most)])
        return np.sum([np.correlate(*pair) for pair in zip(padded, y)], axis=0)

    known_a, known_b = 1.0 * ~np.isnan(a), 1.0 * ~np.isnan(b)
    a, b = np.where(known_a, a, 0), np.where(known_b, b, 0)
    pairs = lagged_sums(known_a, known_b)
    energy = np.sqrt(np.vdot(a, a) * np.vdot(b, b))
    divisor = {"none": 1, "biased": pairs[most], "unbiased": pairs, "coeff": energy}[scaling]
    with np.errstate(all="ignore"):
        return lagged_sums(a, b) / divisor


def nncorr(a: Any, b: Any, maxlag: Any = None, flag: str = "none") -> Any:
    """Return the sums of a(t + k)·b(t), for the lags k from −`maxlag` to `maxlag`.

    For two series of numbers the result is a vector. Otherwise it is a `Cell`, with one vector
    for each row of `a` and each row of `b`. NaN is left out, and samples are pooled.

    Parameters
    ----------
    a, b
        Each is a `Cell` of time steps, or a matrix whose columns are time steps.
    maxlag
        By default, one less than the number of time steps.
    flag
        What the sums are divided by: nothing (``"none"``), the number of steps (``"biased"``),
        the number of products in each (``"unbiased"``), or the norms of the series (``"coeff"``).

    Examples
    --------
    >>> nncorr([1, 2, 3], [1, 2, 3], 2)
    array([ 3.,  8., 14.,  8.,  3.])
    """
    if isinstance(maxlag, str):
        maxlag, flag = None, maxlag
    scaling = choose("nncorr", text(flag, "flag"), ["none", "biased", "unbiased", "coeff"])
    first, second = _series(a, "a"), _series(in_order_of(a, b, "a", "b"), "b")
    samples, steps = first.shape[1:]
    if second.shape[1:] != (samples, steps) or not (first.size and second.size):
        raise DataError(
            f"a has {steps} time steps of {samples} series, and b has {second.shape[2]} of "
            f"{second.shape[1]}. nncorr needs equally many, and at least one."
        )
    if steps == 1 < len(first):
        raise DataError(f"a has only one time step. {try_transposing('a', 'b')}")
    most = steps - 1 if is_empty(maxlag) else whole_number(maxlag, "maxlag")
    table = Cell([[_correlation(x, y, most, scaling) for y in second] for x in first])
    is_plain = len(table) == 1 and not (isinstance(a, Cell) or isinstance(b, Cell))
    return table[0] if is_plain else table
