"""Labels of any class as the numbers of their groups."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from nntoolbox.errors import UnsupportedError
from nntoolbox.matlab.library.categories import Categorical
from nntoolbox.matlab.library.strings import cellstr, string
from nntoolbox.matlab.library.table_class import Table
from nntoolbox.matlab.registry import FUNCTIONS, builtin
from nntoolbox.matlab.values.array import array, held
from nntoolbox.matlab.values.bases import MatlabError
from nntoolbox.matlab.values.dtypes import Data, class_of, flat, kind_of, nd, shape_of, texts
from nntoolbox.matlab.values.joining import joined

MISSING = -1


class Groups(NamedTuple):
    """Each label's group, counted from 0 or else `MISSING`, and the groups as a column."""

    codes: Data
    labels: Any


def as_labels(x: Any) -> Any:
    """Return labels as a column, with the rows of a character matrix as a cell."""
    if isinstance(x, Table):
        if x._size()[1] != 1:
            raise UnsupportedError("Labels are one variable of a table, not several.")
        [x] = x._columns.values()
    if kind_of(x) == "U":
        return cellstr(x)
    if sum(length > 1 for length in shape_of(x)) > 1:
        raise MatlabError("Labels must be a row or a column. For a column of 0s and 1s: vec2ind.")
    return array(x)[:]


def groups_of(x: Any, sorts_text: bool = False) -> Groups:
    """Group labels. Text is in the order of first appearance, and all else is sorted.

    NaN, empty text and undefined categories are missing.
    """
    labels = as_labels(x)
    if isinstance(labels, Categorical):
        codes = np.nan_to_num(flat(nd(labels._codes))).astype(int) - 1
        return Groups(codes, labels._with(np.arange(1.0, len(labels._categories) + 1)[:, None]))
    if kind_of(labels) in "cV":
        raise MatlabError(f"A {class_of(labels)} array of this kind cannot be used as labels.")
    is_known = ~flat(nd(FUNCTIONS["ismissing"].call(labels)))
    is_text = kind_of(labels) in "OT"
    if kind_of(labels) == "?":
        keys = nd(FUNCTIONS["unique"].call(labels, nargout=3)[2])
    else:
        keys = np.array(texts(labels), str) if is_text else nd(labels)
    _, firsts, found = np.unique(flat(keys)[is_known], return_index=True, return_inverse=True)
    if is_text and not sorts_text:
        firsts, found = np.sort(firsts), firsts.argsort().argsort()[found]
    codes = np.full(len(is_known), MISSING)
    codes[is_known] = found
    return Groups(codes, labels[held(np.flatnonzero(is_known)[firsts, np.newaxis] + 1.0), :])


def shared_groups(*label_sets: Any) -> tuple[list[Data], Any]:
    """Group several sets of labels together. Return the codes of each, and the groups."""
    parts: Sequence[Any] = [as_labels(labels) for labels in label_sets]
    kinds = {kind_of(part) for part in parts}
    if kinds & set("OT") and kinds & set("fiub"):
        raise MatlabError("Labels that are text cannot be compared with labels that are numbers.")
    if kinds == {"O", "T"}:
        parts = [held(string(part)) for part in parts]
    elif any(isinstance(part, Categorical) for part in parts):
        parts = [FUNCTIONS["categorical"].call(part) for part in parts]
    codes, labels = groups_of(joined(parts, 0))
    return np.split(codes, np.cumsum([shape_of(part)[0] for part in parts[:-1]])), labels


@builtin()
def findgroups(first: Any, *more: Any) -> tuple[Any, ...]:
    """Number the groups of labels in sorted order, or the combinations of several sets of labels.

    The other outputs are each group's labels. A missing label gives NaN.
    """
    is_table = isinstance(first, Table)
    given = [*first._columns.values()] if is_table else [first, *more]
    if any(kind_of(x) == "U" for x in given) or (is_table and more):
        raise MatlabError("findgroups needs vectors of labels, or one table. For text, use a cell.")
    if len(set(map(shape_of, given))) != 1:
        raise MatlabError("The sets of labels given to findgroups must have one size.")
    groups = [groups_of(x, sorts_text=True) for x in given]
    codes = np.column_stack([group.codes for group in groups])
    is_known = (codes != MISSING).all(1)
    combinations, found = np.unique(codes[is_known], axis=0, return_inverse=True)
    numbers = np.full(len(codes), np.nan)
    numbers[is_known] = found.ravel() + 1
    labels = [g.labels[held(c[:, np.newaxis] + 1.0), :] for g, c in zip(groups, combinations.T)]
    if is_table:
        return numbers[:, np.newaxis], Table(dict(zip(first._names(), labels)))
    is_row = shape_of(first)[0] == 1
    return numbers.reshape(shape_of(first)), *(x.T if is_row else x for x in labels)
