"""Finding, sorting, counting and sets."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from nntoolbox.errors import UnsupportedError
from nntoolbox.matlab.library.shapes import along
from nntoolbox.matlab.runtime.registry import Gives, builtin, define
from nntoolbox.matlab.runtime.session import callable_of
from nntoolbox.matlab.values.array import cell_of
from nntoolbox.matlab.values.dtypes import (
    STRING,
    Data,
    Opaque,
    class_of,
    flat,
    floats,
    is_text,
    is_vector,
    kind_of,
    nd,
    num,
    number,
    sizes,
    text,
    texts,
    truth,
    whole,
)
from nntoolbox.matlab.values.joining import joined


def words_in(options: Sequence[Any]) -> set[str]:
    return {text(option).lower() for option in options if is_text(option)}


def labelled(x: Any) -> Any:
    """Return a categorical array's labels, and any other value as it is."""
    return x._labels() if hasattr(type(x), "_labels") else x


def _is_row(data: Data) -> bool:
    return data.ndim == 2 and len(data) == 1


def _oriented(values: Data, is_row: bool) -> Data:
    return values.reshape((1, len(values)) if is_row else (len(values), 1))


@builtin()
def find(x: Any, count: Any = None, which: Any = "first", *, nargout: int) -> Any:
    data = nd(x)
    found = flat(truth(data)).nonzero()[0]
    if count is not None:
        found = found[: whole(count)] if text(which) == "first" else found[-whole(count) :]
    is_null = not found.size and data.shape in ((0, 0), (1, 1))
    places = found.reshape(0, 0) if is_null else _oriented(found, _is_row(data))
    if nargout < 2:
        return places + 1
    columns, rows = np.divmod(places, max(len(data), 1))
    return rows + 1, columns + 1, flat(data)[places]


def _keys(data: Data) -> Data:
    """Return numbers that sort and compare as the elements do."""
    if data.dtype.kind in "OT":
        ranks = np.unique(np.array(texts(data), STRING), return_inverse=True)[1]
        return ranks.reshape(data.shape, order="F").astype(float)
    return floats(data)


def _order(keys: Data, axis: int, descending: bool) -> Data:
    """Equal elements keep their order, and NaN counts as the largest."""
    keys = abs(keys) if keys.dtype.kind == "c" else keys
    if not descending:
        return keys.argsort(axis, kind="stable")
    return keys.shape[axis] - 1 - np.flip(np.flip(keys, axis).argsort(axis, kind="stable"), axis)


@builtin()
def sort(x: Any, *options: Any) -> tuple[Data, Data]:
    data, axis = along(nd(x), next((o for o in options if not is_text(o)), None))
    order = _order(_keys(data), axis, "descend" in words_in(options))
    return np.take_along_axis(data, order, axis), order + 1


@builtin()
def sortrows(x: Any, *options: Any) -> tuple[Any, Data]:
    if class_of(x) == "table":
        return x._sorted(*options)
    data = nd(x)
    columns = next((flat(num(o)) for o in options if not is_text(o)), np.arange(data.shape[1]) + 1)
    order = np.arange(len(data))
    for column in columns[::-1].astype(int):
        descending = column < 0 or "descend" in words_in(options)
        key = data[order, abs(column) - 1, np.newaxis]
        if key.dtype.kind == "O" and key.size and not is_text(key[0, 0]):
            key = nd(joined(key[:, 0].tolist(), 0))
        order = order[_order(_keys(key)[:, 0], 0, descending)]
    return data[order], order[:, np.newaxis] + 1


def _define_top(name: str, direction: str) -> None:
    def top(x: Any, count: Any, dimension: Any = None) -> tuple[Data, ...]:
        data, axis = along(nd(x), dimension)
        kept = range(min(whole(count), data.shape[axis]))
        return tuple(part.take(kept, axis) for part in sort(data, axis + 1, direction))

    define(name, top)


_define_top("maxk", "descend")
_define_top("mink", "ascend")
define("issorted", lambda x: (np.diff(flat(_keys(nd(x)))) >= 0).all(), Gives.BOOL)


def _members(x: Any, by_rows: bool) -> Data:
    """Return a set's members along the first axis."""
    return nd(x) if by_rows else flat(nd(x))[:, np.newaxis]


def _labels(members: Data) -> Data:
    """Number the members so that equal ones are alike, and the numbers sort as they do."""
    keys = _keys(members)
    if keys.shape[1] == 1:
        return np.unique(keys[:, 0], return_inverse=True, equal_nan=False)[1]
    return np.unique(keys, return_inverse=True, axis=0)[1].ravel()


def _firsts(labels: Data, words: set[str]) -> Data:
    if "last" in words:
        return len(labels) - 1 - np.unique(labels[::-1], return_index=True)[1]
    firsts = np.unique(labels, return_index=True)[1]
    return np.sort(firsts) if "stable" in words else firsts


def _column(places: Data) -> Data:
    return places[:, np.newaxis] + 1


@builtin()
def unique(x: Any, *options: Any) -> tuple[Any, Data, Data]:
    words = words_in(options)
    members = _members(getattr(x, "_codes", x) if isinstance(x, Opaque) else x, "rows" in words)
    labels = _labels(members)
    firsts = _firsts(labels, words)
    found = members[firsts]
    if isinstance(x, Opaque):
        found = x[_column(firsts)]  # type: ignore[index]
    elif "rows" not in words and _is_row(nd(x)):
        found = found.T
    return found, _column(firsts), _column(np.argsort(labels[firsts])[labels])


def _pooled(a: Any, b: Any, words: set[str]) -> tuple[Data, Data, int]:
    """Return the members of two sets together, their labels, and how many the first has."""
    if {kind_of(a), kind_of(b)} & {"O", "T"}:
        a, b = (cell_of(texts(x)) if kind_of(x) in "UT" else x for x in (a, b))
    first = _members(a, "rows" in words)
    members = nd(joined([first, _members(b, "rows" in words)], 0))
    return members, _labels(members) if members.size else np.zeros(0, int), len(first)


@builtin()
def ismember(a: Any, b: Any, *options: Any) -> tuple[Data, Data]:
    a, b = labelled(a), labelled(b)
    _, labels, count = _pooled(a, b, words_in(options))
    where = np.zeros(len(labels))
    firsts = _firsts(labels[count:], set())
    where[labels[count:][firsts]] = firsts + 1
    shape = nd(a).shape if count == nd(a).size else (count, 1)
    found = where[labels[:count]].reshape(shape, order="F")
    return found > 0, found


def _define_set(name: str, keeps: Callable[[Data, Data], Data]) -> None:
    def body(a: Any, b: Any, *options: Any) -> tuple[Data, Data, Data]:
        words = words_in(options)
        members, labels, count = _pooled(a, b, words)
        firsts = _firsts(labels, words)
        in_a, in_b = (np.isin(labels[firsts], part) for part in np.split(labels, [count]))
        firsts = firsts[keeps(in_a, in_b)]
        given = [nd(x) for x in ((a,) if name == "setdiff" else (a, b))]
        is_row = "rows" not in words and all(_is_row(x) or x.shape == (0, 0) for x in given)
        from_b = _column(firsts[firsts >= count] - count)
        if name == "intersect":
            from_b = ismember(labels[firsts], labels[count:])[1].T
        return (
            members[firsts].T if is_row else members[firsts],
            _column(firsts[firsts < count]),
            from_b,
        )

    define(name, body)


_define_set("union", np.logical_or)
_define_set("intersect", np.logical_and)
_define_set("setxor", np.logical_xor)
_define_set("setdiff", lambda in_a, in_b: in_a & ~in_b)


@builtin()
def histc(x: Any, edges: Any) -> tuple[Data, Data]:
    data, limits = floats(x), flat(floats(edges))
    bins = np.where(data <= limits[-1], np.searchsorted(limits, data, "right"), 0)
    columns = bins.reshape(-1, 1) if is_vector(data) else bins
    counts = np.column_stack([np.bincount(c, minlength=limits.size + 1)[1:] for c in columns.T])
    return counts.T if _is_row(data) else counts, bins


@builtin()
def histcounts(x: Any, edges: Any) -> tuple[Data, Data]:
    """MATLAB's ``histcounts``, given the edges."""
    if nd(edges).size < 2:
        raise UnsupportedError("histcounts is supported only with a vector of edges.")
    return np.histogram(flat(floats(x)), flat(floats(edges)))


@builtin()
def accumarray(
    subscripts: Any, values: Any, shape: Any = None, combine: Any = None, fill: Any = 0
) -> Data:
    places = num(subscripts).astype(int) - 1
    places = (
        np.column_stack([places, np.zeros(len(places), int)]) if places.shape[1] == 1 else places
    )
    given = shape is not None and nd(shape).size
    result = np.full(sizes([shape if given else places.max(0) + 1]), number(fill))
    amounts = np.broadcast_to(flat(floats(values)), len(places))
    call = callable_of("sum" if combine is None or kind_of(combine) == "f" else combine)
    for place in np.unique(places, axis=0):
        result[tuple(place)] = number(call(amounts[(places == place).all(1), np.newaxis]))
    return result


define("nonzeros", lambda x: flat(nd(x))[flat(truth(x)), np.newaxis])
