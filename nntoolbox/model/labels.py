"""Matching pandas objects by their labels, and not by position.

With samples in columns, a DataFrame's index names the rows, and its columns label the samples.
A Series is one row of samples, or else one sample.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from nntoolbox.arrays import Indices
from nntoolbox.dialect import try_transposing
from nntoolbox.errors import DataError

Names = tuple[str, ...]

_BY_POSITION = "To go by position, pass .to_numpy()."


def is_labelled(data: Any) -> bool:
    """Tell a DataFrame or a Series from other data, without importing pandas."""
    return hasattr(data, "iloc")


def _texts(labels: Any) -> Names:
    return tuple(map(str, labels))


def _some(labels: Sequence[Any]) -> str:
    return ", ".join(map(str, labels[:8])) + (", ..." if len(labels) > 8 else "")


def labels_of(data: Any, rows: int) -> tuple[Names, Any]:
    """Return the names of the rows and the index of the samples, for data read as `rows` rows."""
    if not is_labelled(data):
        return (), None
    if data.ndim == 2:
        return _texts(data.index), data.columns
    if rows > 1:
        return _texts(data.index), None
    return () if data.name is None else (str(data.name),), data.index


def rows_by_name(data: Any, names: Names, what: str) -> Any:
    """Return the rows of labelled data that have these names, in that order."""
    if not (names and is_labelled(data)):
        return data
    if data.ndim == 1 and len(names) == 1:
        # An index of numbers labels samples, even if the one row is named by a number too.
        is_one_sample = data.index.dtype.kind == "O" and names[0] in data.index
        if not is_one_sample:
            _require_names(labels_of(data, 1)[0] or names, names, what)
            return data
    if data.ndim == 2 and _has_names_in_columns(data, names):
        raise DataError(f"{what} has {_some(names)} as its columns. {try_transposing(what)}")
    found = _texts(data.index)
    is_unnamed = found == _texts(range(len(names))) and set(found) != set(names)
    if found == names or is_unnamed:
        return data
    _require_names(found, names, what)
    return data.iloc[[found.index(name) for name in names]]


def _has_names_in_columns(frame: Any, names: Names) -> bool:
    def holds(labels: Any) -> bool:
        return set(names) <= set(_texts(labels))

    return not holds(frame.index) and not names[0].isdigit() and holds(frame.columns)


def _require_names(found: Names, names: Names, what: str) -> None:
    if missing := [name for name in names if name not in found]:
        raise DataError(
            f"{what} lacks {_some(missing)}: it has {_some(found)}, and should have "
            f"{_some(names)}. {_BY_POSITION}"
        )
    if repeated := [name for name in names if found.count(name) > 1 or names.count(name) > 1]:
        raise DataError(f"{repeated[0]!r} names several rows of {what}. {_BY_POSITION}")


def sample_order(wanted: Any, found: Any, first: str, second: str) -> Indices | None:
    """Return where each label of one index is in another, or None if nothing need be moved."""
    if wanted is None or found is None or wanted.equals(found):
        return None
    if not (wanted.is_unique and found.is_unique):
        raise DataError(
            f"{first} and {second} label their samples differently, and some labels repeat, "
            f"so they cannot be matched. {_BY_POSITION}"
        )
    order = found.get_indexer(wanted)
    if np.any(order < 0):
        raise DataError(
            f"{second} lacks the samples that {first} labels {_some(wanted[order < 0])}. "
            f"{_BY_POSITION}"
        )
    return order


def in_order_of(first: Any, second: Any, first_name: str, second_name: str) -> Any:
    """Return `second` with its samples in the order of the first's, if both are labelled."""
    if not (is_labelled(first) and is_labelled(second)):
        return second
    order = sample_order(first.axes[-1], second.axes[-1], first_name, second_name)
    return second if order is None else second.take(order, axis=second.ndim - 1)
