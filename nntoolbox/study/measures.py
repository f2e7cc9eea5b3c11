"""`perftable`: the measures of fit that applied papers report, by set and by output."""

import math
from collections.abc import Mapping
from typing import Any, Literal, NamedTuple

import numpy as np

from nntoolbox.arrays import Array, shape_text
from nntoolbox.dialect import try_transposing
from nntoolbox.errors import CallError, DataError
from nntoolbox.fields import Struct
from nntoolbox.functions.division import POSITIONS
from nntoolbox.model.data import is_finite, refuse_infinity
from nntoolbox.model.performance import read_pair
from nntoolbox.model.signals import Signals, read_signals
from nntoolbox.options import choose
from nntoolbox.study.names import target_names
from nntoolbox.study.result_table import ResultTable
from nntoolbox.toolbox.analysis import confusion

Kind = Literal["values", "classes"]

SETS = "Training", "Validation", "Test"
_MASKS = "trainMask", "valMask", "testMask"
_EVERY_CLASS = "All classes"


class Pair(NamedTuple):
    """Targets and outputs, with NaN in the targets wherever an element does not count."""

    t: Array
    y: Array


def _complete(*matrices: Array) -> tuple[Array, ...]:
    """Return the columns that hold no NaN in any of some matrices."""
    if all(map(is_finite, matrices)):
        return matrices
    known = ~np.any([np.isnan(x).any(axis=0) for x in matrices], axis=0)
    return tuple(x.compress(known, axis=1) for x in matrices)


def are_classes(t: Array) -> bool:
    """Whether targets are one row of 0 and 1, or have a single 1 among 0s in each column."""
    (known,) = _complete(t)
    is_binary = known.size and np.all((known == 0) | (known == 1))
    return bool(is_binary and (len(t) == 1 or np.all(known.sum(axis=0) == 1)))


def _of_values(targets: Array, outputs: Array) -> list[float]:
    (t,), (y,) = _complete(targets[np.newaxis], outputs[np.newaxis])
    if not t.size:
        return [0, *[math.nan] * 5]
    errors = np.abs(t - y)
    # The mean of equal numbers may round to another, which would leave deviations of noise.
    dt, dy = (x - x.mean() if np.ptp(x) else x[:0] for x in (t, y))
    sse, sst = errors @ errors, dt @ dt
    r = np.clip(dt @ dy / np.sqrt(sst) / np.sqrt(dy @ dy), -1, 1) if sst and dy.size else math.nan
    mape = 100 * np.abs(errors / t).mean() if t.all() else math.nan
    r2 = 1 - sse / sst if sst else math.nan
    return [t.size, r, r2, math.sqrt(sse / t.size), errors.mean(), mape]


def _area_under_roc(t: Array, y: Array) -> float:
    """The share of pairs in which a member scores above a non-member, with ties as halves."""
    members, others = np.sort(y[t == 1]), np.sort(y[t == 0])
    if not (members.size and others.size):
        return math.nan
    below = np.searchsorted(others, members, "left") + np.searchsorted(others, members, "right")
    return float(below.mean() / 2 / others.size)


def known_mean(values: Array) -> Array:
    """Return the mean along the first axis of what is not NaN, or NaN where nothing is."""
    if is_finite(values):
        return values.mean(axis=0)
    counts = np.sum(~np.isnan(values), axis=0)
    return np.nansum(values, axis=0) / np.where(counts, counts, np.nan)


def _of_classes(t: Array, y: Array) -> Array:
    """Return a row for each class and one for all, or for a single row of targets only its own."""
    t, y = _complete(t, y)
    if not t.size:
        return np.tile([0, *[math.nan] * 5], (len(t) + (len(t) > 1), 1))
    both = [np.vstack([x, 1 - x]) for x in (t, y)] if len(t) == 1 else (t, y)
    counts = confusion(*both, nargout=2)[1]
    hits, members, said, total = counts.diagonal(), counts.sum(1), counts.sum(0), t.shape[1]
    shares = hits / np.maximum(said, 1), hits / np.maximum(members, 1)
    f1 = 2 * hits / np.maximum(members + said, 1)
    rates = np.where(members + said > 0, [*shares, f1], np.nan)[:, : len(t)]
    scores = np.column_stack([*rates, [_area_under_roc(*rows) for rows in zip(t, y)]])
    accuracy = hits.sum() / total
    if len(t) == 1:
        return np.array([[total, accuracy, *scores[0]]])
    each = np.column_stack([members, 1 - (members + said - 2 * hits) / total, scores])
    return np.vstack([each, [total, accuracy, *known_mean(scores)]])


class Measures:
    """The measures that suit some targets, and the labels of their rows."""

    def __init__(self, T: Signals, kind: Kind | None, names: Any) -> None:
        t = T.stacked
        kind_given = kind and choose("kind", str(kind), ("values", "classes"))
        self.for_classes = are_classes(t) if kind is None else kind_given == "classes"
        if self.for_classes and not are_classes(t):
            raise DataError(
                "Classes need one row of 0 and 1 each, with a single 1 in every column. "
                "For class numbers, use ind2vec(T) and ind2vec(Y)."
            )
        self.rows = target_names(T, names, "Class " if self.for_classes else "y")
        if self.for_classes:
            self.rows += [_EVERY_CLASS] if len(t) > 1 else []
            self.row_heading = "Class"
            self.headings = "Samples", "Accuracy", "Precision", "Recall", "F1", "AUC"
            self.note = "The rates are those of finding the targets that are 1."
            if len(t) > 1:
                self.note = (
                    f"Each class is measured against the rest. '{_EVERY_CLASS}' has the share "
                    "of samples that are right, and the plain means of the other rates."
                )
        else:
            self.row_heading = "Output"
            self.headings = "Samples", "R", "R²", "RMSE", "MAE", "MAPE (%)"
            self.note = "R is the correlation, and R² is 1 − SSE/SST."
            if np.any(t == 0):
                self.note += " There is no MAPE where a target is 0."

    def of(self, pair: Pair) -> Array:
        """Return a row of measures for each of `rows`."""
        if self.for_classes:
            return _of_classes(*pair)
        return np.array([_of_values(*rows) for rows in zip(*pair)])


def by_set(t: Array, y: Array, tr: Any) -> dict[str, Pair]:
    """Return the sets of a training record that have samples."""
    marks = _marks(tr, t.shape)
    return {name: Pair(t * x, y) for name, x in zip(SETS, marks) if not np.isnan(x).all()}


def _marks(tr: Any, shape: tuple[int, ...]) -> list[Array]:
    """Return for each set a matrix that is 1 at its target elements, and NaN elsewhere."""
    record = Struct(dict(tr)) if isinstance(tr, Mapping) else tr
    if isinstance(record, Struct) and all(name in record for name in _MASKS):
        marks = [read_signals(record[name], name).stacked for name in _MASKS]
        if marks[0].shape == shape:
            return marks
        trained_on = f"were {shape_text(marks[0].shape)}"
    elif isinstance(record, Struct) and all(name in record for name in POSITIONS):
        sets = [np.ravel(record[name]) for name in POSITIONS]
        if (last := np.concatenate(sets).max(initial=0)) < shape[1]:
            return [np.where(np.isin(np.arange(shape[1]), x), 1.0, np.nan) for x in sets]
        trained_on = f"had at least {last + 1:.0f} samples"
    else:
        raise CallError("tr must be the record that train returns, which says where each set is.")
    raise DataError(
        f"T is {shape_text(shape)}, but the targets of tr {trained_on}. Give all the samples "
        "that train was given, or leave tr out."
    )


def perftable(
    T: Any, Y: Any, tr: Any = None, *, kind: Kind | None = None, outputNames: Any = None
) -> ResultTable:
    """Tabulate how well outputs meet targets, for each set and each output.

    Values get R, R², RMSE, MAE and MAPE. Classes get accuracy, precision, recall, F1 and AUC; a
    sample's class is that of its largest output, or with one row 1 from 0.5 up. Pairs with NaN
    are left out.

    Parameters
    ----------
    T, Y
        The targets and the outputs, in the units that the table is to have.
    tr
        The training record, for the training, validation and test sets.
    kind
        ``"values"`` or ``"classes"``. By default, targets are classes if they are one row of 0
        and 1, or as from `ind2vec`.
    outputNames
        A name for each row of T, unless T has labels.

    Returns
    -------
    ResultTable
        It prints, and has `to_markdown`, `to_latex` and `to_csv`. ``table["Test", "RMSE"]``
        picks numbers out.

    Examples
    --------
    >>> perftable([1, 2, 4, 5], [1, 2, 3, 6], outputNames=["depth"])
    Set  Output  Samples       R   R²    RMSE  MAE  MAPE (%)
    All  depth         4  0.9297  0.8  0.7071  0.5     11.25
    R is the correlation, and R² is 1 − SSE/SST.
    """
    targets, y = read_pair(T, Y)
    t = targets.stacked
    refuse_infinity(t, "T")
    refuse_infinity(y, "Y")
    if t.shape[1] == 1 < len(t):
        raise DataError(f"T is a single sample. {try_transposing('T', 'Y')}")
    measures = Measures(targets, kind, outputNames)
    sets = ({} if tr is None else by_set(t, y, tr)) | {"All": Pair(t, y)}
    return ResultTable(
        ["Set", measures.row_heading],
        [(name, row) for name in sets for row in measures.rows],
        measures.headings,
        np.vstack([measures.of(pair) for pair in sets.values()]),
        measures.note,
    )
