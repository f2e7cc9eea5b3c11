"""Finding elements, and treating arrays as sets."""

from collections.abc import Callable
from typing import Any, Literal

import numpy as np

from nntoolbox.matlab.library.shortcuts import of_find, of_unique
from nntoolbox.matlab.library.sorting import sort_keys
from nntoolbox.matlab.registry import builtin
from nntoolbox.matlab.values.array import cell_of
from nntoolbox.matlab.values.bases import MatlabError
from nntoolbox.matlab.values.dtypes import STRING, Data, cast, flat, kind_of, nd, texts, truth
from nntoolbox.matlab.values.joining import joined
from nntoolbox.options import Word

SetOrder = Word[Literal["sorted", "stable"]]
End = Word[Literal["first", "last"]]


def _is_row(data: Data) -> bool:
    return data.ndim == 2 and len(data) == 1


@builtin(shortcut=of_find)
def find(x: Any, count: int | None = None, *, end: End = "first", nargout: int = 1) -> Any:
    """The positions of elements that are not zero, or their rows, columns and values."""
    data = nd(x)
    found = flat(truth(data)).nonzero()[0]
    if count is None and end == "last":
        raise MatlabError("find needs a count before 'last'.")
    if count is not None:
        if count < 1:
            raise MatlabError("The count of elements to find is a positive whole number.")
        found = found[:count] if end == "first" else found[-count:]
    if not found.size and data.shape in ((0, 0), (1, 1)):
        places = found.reshape(0, 0)
    else:
        places = found[np.newaxis] if _is_row(data) else found[:, np.newaxis]
    if nargout < 2:
        return places + 1.0
    columns, rows = np.divmod(places, max(len(data), 1))
    return rows + 1, columns + 1, flat(data)[places]


@builtin()
def nonzeros(x: Any) -> Data:
    """The elements that are not zero, as a column."""
    return flat(nd(x))[flat(truth(x)), np.newaxis]


def _members(x: Any, by_rows: bool) -> Data:
    """Return a set's members along the first axis."""
    if by_rows and nd(x).ndim > 2:
        raise MatlabError("The option 'rows' needs a matrix.")
    return nd(x) if by_rows else flat(nd(x))[:, np.newaxis]


def _labels(members: Data) -> Data:
    """Number the members so that equal ones are alike, and the numbers sort as they do."""
    keys = sort_keys(members)
    order = np.lexsort(keys.T[::-1]) if keys.size else np.arange(len(keys))
    labels = np.zeros(len(keys), int)
    labels[order[1:]] = (keys[order[1:]] != keys[order[:-1]]).any(1).cumsum()
    return labels


def _places(labels: Data, order: str = "sorted", end: str = "first") -> Data:
    """Return one place for each label."""
    if end == "last":
        places = len(labels) - 1 - np.unique(labels[::-1], return_index=True)[1]
    else:
        places = np.unique(labels, return_index=True)[1]
    return np.sort(places) if order == "stable" else places


def _column(places: Data) -> Data:
    return places[:, np.newaxis] + 1


@builtin(refuses="legacy TreatMissingAsDistinct", shortcut=of_unique)
def unique(
    x: Any, *, rows: Word[bool] = False, order: SetOrder = "sorted", end: End = "first"
) -> tuple[Any, Data, Data]:
    """The different elements, or rows. [c, ia, ic] gives c = x(ia) and x = c(ic)."""
    members = _members(x, rows)
    labels = _labels(members)
    places = _places(labels, order, end)
    found = members[places]
    if not rows and _is_row(nd(x)):
        found = found.T
    return found, _column(places), _column(np.argsort(labels[places])[labels])


def _pooled(a: Any, b: Any, by_rows: bool) -> tuple[Data, Data, int]:
    """Return the members of two sets together, their labels, and how many the first has."""
    if {kind_of(a), kind_of(b)} & {"O", "T"}:
        is_string = "T" in (kind_of(a), kind_of(b))
        a, b = (
            cell_of(texts(x), (-1, 1) if len(nd(x)) > 1 else None) if kind_of(x) == "U" else x
            for x in (a, b)
        )
        if is_string:
            a, b = (cast(nd(x), STRING) for x in (a, b))
    first = _members(a, by_rows)
    members = nd(joined([first, _members(b, by_rows)], 0))
    return members, _labels(members), len(first)


def _located(labels: Data, among: Data) -> Data:
    """Return the first position of each label among others, or 0."""
    where = np.zeros(max(labels.max(initial=0), among.max(initial=0)) + 1)
    places = _places(among)
    where[among[places]] = places + 1
    return where[labels]


@builtin(refuses="legacy")
def ismember(a: Any, b: Any, *, rows: Word[bool] = False) -> tuple[Data, Data]:
    """Which elements, or rows, of a are in b. A second output gives their first places there."""
    if not rows and nd(a).dtype.kind in "fiu" and nd(b).dtype.kind in "fiu":
        # In a common class, 300 would be taken for the uint8 255.
        pooled = np.concatenate([_members(x, rows) for x in (a, b)])
        labels, count = _labels(pooled), nd(a).size
    else:
        _, labels, count = _pooled(a, b, rows)
    shape = nd(a).shape if count == nd(a).size else (count, 1)
    found = _located(labels[:count], labels[count:]).reshape(shape, order="F")
    return found > 0, found


def _combined(
    keeps: Callable[[Data, Data], Data], a: Any, b: Any, rows: bool, order: str, shaped_by: int = 2
) -> tuple[Data, Data, Data, Data]:
    """Return the members kept, where they first come in a or else in b, and where all are in b."""
    members, labels, count = _pooled(a, b, rows)
    places = _places(labels, order)
    in_a, in_b = (_located(labels[places], part) for part in np.split(labels, [count]))
    is_kept = keeps(in_a > 0, in_b > 0)
    places = places[is_kept]
    given = [nd(x) for x in (a, b)[:shaped_by]]
    is_flat = not rows and all(_is_row(x) or x.shape == (0, 0) for x in given)
    return (
        members[places].T if is_flat and any(map(_is_row, given)) else members[places],
        _column(places[places < count]),
        _column(places[places >= count] - count),
        in_b[is_kept, np.newaxis],
    )


@builtin(refuses="legacy")
def union(a: Any, b: Any, *, rows: Word[bool] = False, order: SetOrder = "sorted") -> Any:
    """The elements, or rows, that are in either set, and their places in each."""
    return _combined(np.logical_or, a, b, rows, order)[:3]


@builtin(refuses="legacy")
def intersect(a: Any, b: Any, *, rows: Word[bool] = False, order: SetOrder = "sorted") -> Any:
    """The elements, or rows, that are in both sets, and their places in each."""
    members, in_a, _, in_b = _combined(np.logical_and, a, b, rows, order)
    return members, in_a, in_b


@builtin(refuses="legacy")
def setxor(a: Any, b: Any, *, rows: Word[bool] = False, order: SetOrder = "sorted") -> Any:
    """The elements, or rows, that are in only one of two sets, and their places in each."""
    return _combined(np.logical_xor, a, b, rows, order)[:3]


@builtin(refuses="legacy")
def setdiff(a: Any, b: Any, *, rows: Word[bool] = False, order: SetOrder = "sorted") -> Any:
    """The elements, or rows, of a that are not in b, and their places in a."""
    return _combined(lambda in_a, in_b: in_a & ~in_b, a, b, rows, order, shaped_by=1)[:2]
