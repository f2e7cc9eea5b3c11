"""Categorical arrays, and counting by group."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from nntoolbox.errors import UnsupportedError
from nntoolbox.matlab.library.searching import ismember, unique
from nntoolbox.matlab.library.strings import string
from nntoolbox.matlab.runtime.registry import Gives, builtin, define
from nntoolbox.matlab.values.array import array, cell_of, held
from nntoolbox.matlab.values.dtypes import (
    Data,
    Opaque,
    checked,
    flat,
    floats,
    kind_of,
    nd,
    shape_of,
    text,
    texts,
)
from nntoolbox.matlab.values.joining import joined


class Categorical(Opaque):
    """Labels from a fixed list, stored as their numbers in it; NaN is undefined."""

    _class = "categorical"
    _codes: Any = None

    def __init__(self, codes: Any, names: list[str]) -> None:
        self._codes, self._categories = array(codes), names

    def _size(self) -> tuple[int, ...]:
        return shape_of(self._codes)

    def _labels(self) -> Any:
        codes = flat(nd(self._codes))
        return cell_of(
            [self._categories[int(k) - 1] if k == k else "<undefined>" for k in codes], self._size()
        )

    def _joined(self, values: Sequence[Any], axis: int) -> "Categorical":
        names = list(dict.fromkeys(name for value in values for name in value._categories))
        return categorical(joined([value._labels() for value in values], axis), cell_of(names))

    def __getitem__(self, key: Any) -> "Categorical":
        return Categorical(self._codes[key], self._categories)

    @property
    def T(self) -> "Categorical":
        return Categorical(self._codes.T, self._categories)

    def __eq__(self, other: Any) -> Any:
        return held(string(self)) == held(string(other))

    def __ne__(self, other: Any) -> Any:
        return held(~nd(self == other))

    def __repr__(self) -> str:
        return "\n".join("     " + "      ".join(map(text, row)) for row in nd(self._labels()))


def codes_of(x: Any) -> Any:
    """Return a categorical array's numbers, and any other value as it is."""
    return x._codes if isinstance(x, Categorical) else x


@builtin()
def categorical(x: Any, values: Any = None, names: Any = None) -> Categorical:
    if isinstance(x, Categorical):
        return x
    values = unique(x)[0] if values is None else values
    codes = ismember(x, values)[1]
    labels = [
        label for label in texts(string(values if names is None else names)) if label != "NaN"
    ]
    return Categorical(np.where(codes > 0, codes, np.nan), labels)


@builtin()
def grp2idx(x: Any) -> tuple[Any, Any]:
    groups = categorical(x, unique(x, "stable")[0] if kind_of(x) in "OT" else None)
    return groups._codes[:], cell_of(groups._categories, (-1, 1))


define("categories", lambda x: cell_of(x._categories, (-1, 1)))


@builtin()
def countcats(x: Categorical) -> Data:
    counts = (flat(nd(x._codes)) == np.arange(len(x._categories))[:, np.newaxis] + 1).sum(1)
    return counts if x._size()[0] == 1 else counts[:, np.newaxis]


@builtin()
def dummyvar(x: Any) -> Data:
    codes = nd(array(codes_of(x))[:])
    return (codes == np.arange(codes.max()) + 1).astype(float)


@builtin(Gives.NOTHING)
def tabulate(x: Any, *, nargout: int) -> Any:
    """Positive whole numbers are counted from 1 to the largest, those that are absent too."""
    if kind_of(x) not in "fiub":
        raise UnsupportedError("tabulate is supported for numbers.")
    values, counts = np.unique(floats(x)[~np.isnan(floats(x))], return_counts=True)
    if values[0] > 0 and not (values % 1).any():
        counts = np.bincount(values.astype(int), counts, *checked([int(values[-1])]))[1:]
        values = np.arange(len(counts)) + 1
    rows = np.column_stack([values, counts, 100 * counts / counts.sum()])
    if not nargout:
        lines = (f"  {value:5g}    {count:5.0f}    {share:6.2f}%" for value, count, share in rows)
        print("  Value    Count   Percent", *lines, sep="\n")
    return rows
