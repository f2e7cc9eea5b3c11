"""Categorical arrays, and counting by group."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from nntoolbox.arrays import shape_text
from nntoolbox.matlab.library.coded_arrays import CodedArray
from nntoolbox.matlab.registry import FUNCTIONS, Gives, builtin, method
from nntoolbox.matlab.storable import storable
from nntoolbox.matlab.values.array import array, cell_of, held
from nntoolbox.matlab.values.bases import MatlabError
from nntoolbox.matlab.values.dtypes import (
    STRING,
    Data,
    cast,
    char_rows,
    checked,
    class_of,
    flat,
    floats,
    kind_of,
    nd,
    texts,
    truth,
)
from nntoolbox.matlab.values.joining import joined
from nntoolbox.options import Text

UNDEFINED = "<undefined>"


@storable("categorical")
class Categorical(CodedArray):
    """Labels from a fixed list, stored as their numbers in it; NaN is undefined."""

    _class = "categorical"
    _joins_cells = True

    def __init__(self, codes: Any, names: Sequence[str], is_ordinal: bool = False) -> None:
        self._codes, self._categories, self._is_ordinal = array(codes), list(names), is_ordinal

    def _with(self, codes: Any) -> "Categorical":
        return Categorical(codes, self._categories, self._is_ordinal)

    def _lookup(self, undefined: Any, each: Sequence[Any], dtype: Any) -> Data:
        """Return, for each element, the entry of `each` that belongs to its category."""
        return np.array([undefined, *each], dtype)[np.nan_to_num(nd(self._codes)).astype(int)]

    def _strings(self, undefined: str = UNDEFINED) -> Data:
        return self._lookup(undefined, self._categories, STRING)

    def _labels(self) -> Any:
        return cell_of(flat(self._strings()).tolist(), self._size())

    def _recoded(self, names: Sequence[str]) -> Data:
        """Return the elements' numbers in another list of categories."""
        codes = {name: k for k, name in enumerate(names, 1)}
        return self._lookup(np.nan, [codes.get(n, np.nan) for n in self._categories], float)

    def _among(self, names: Sequence[str]) -> "Categorical":
        return Categorical(self._recoded(names), names, self._is_ordinal)

    def _including(self, other: "Categorical") -> list[str]:
        """Return the categories of both. An ordinal array can gain none, as they need a place."""
        names = _union([self, other])
        if self._is_ordinal and len(names) > len(self._categories):
            raise MatlabError(f"This ordinal array has no category {names[-1]!r}.")
        return names

    def _joined(self, values: Sequence[Any], axis: int) -> "Categorical":
        parts = [categorical(_as_labels(value)) for value in values]
        names = _union(parts)
        codes = joined([held(part._recoded(names)) for part in parts], axis)
        return Categorical(codes, names, self._is_ordinal and names == self._categories)

    def _equals(self, other: "Categorical") -> bool:
        return np.array_equal(self._strings(), other._strings())

    def _stored(self) -> dict[str, Any]:
        names = cell_of(self._categories, (-1, 1))
        return {"codes": self._codes, "categories": names, "isOrdinal": self._is_ordinal}

    @classmethod
    def _restored(cls, fields: Mapping[str, Any]) -> "Categorical":
        return cls(fields["codes"], texts(fields["categories"]), truth(fields["isOrdinal"]).item())

    @classmethod
    def _from_matlab(cls, fields: Mapping[str, Any]) -> "Categorical":
        codes = floats(fields["codes"])
        ours = {"codes": np.where(codes, codes, np.nan), "categories": fields["categoryNames"]}
        return cls._restored({"isOrdinal": False, **fields, **ours})

    def _put(self, key: Any, value: Any) -> None:
        new = categorical(_as_labels(value))
        self._categories = self._including(new)
        self._codes[key] = held(new._recoded(self._categories))
        codes = nd(self._codes)
        self._codes = array(np.where(codes == 0, np.nan, codes))  # growth pads with zeros

    def __repr__(self) -> str:
        if not all(self._size()):
            return f"  {shape_text(self._size())} empty categorical array"
        rows = self._strings().reshape(self._size()[0], -1, order="F")
        return "\n".join("     " + "      ".join(row) for row in rows)


def _union(parts: Sequence[Categorical]) -> list[str]:
    return list(dict.fromkeys(name for part in parts for name in part._categories))


def _as_labels(x: Any) -> Any:
    """Check what is compared with categories or assigned among them."""
    if kind_of(x) not in "UOT" and not isinstance(x, Categorical):
        raise MatlabError(f"Expected categories or text, but got a {class_of(x)} array.")
    return x


def _checked(x: Any) -> Categorical:
    if not isinstance(x, Categorical):
        raise MatlabError(f"Expected a categorical array, but got a {class_of(x)} array.")
    return x


def _known(x: Any, names: Any) -> list[str]:
    if unknown := [name for name in texts(names) if name not in _checked(x)._categories]:
        raise MatlabError(f"There is no category {unknown[0]!r}.")
    return texts(names)


def _distinct(names: Sequence[str]) -> Sequence[str]:
    if len(set(names)) < len(names):
        raise MatlabError("The names of categories must all differ.")
    return names


def _members(x: Any) -> Data:
    """Return values as numbers or as strings, which NumPy can sort and compare."""
    if isinstance(x, Categorical):
        return x._strings("")
    if kind_of(x) == "U":
        return np.array([row.strip() for row in texts(x)], STRING).reshape(-1, 1)
    return np.strings.strip(cast(nd(x), STRING)) if kind_of(x) in "OT" else nd(x)


def _present(members: Data) -> Data:
    return flat(members)[flat(members != "" if members.dtype == STRING else members == members)]


@builtin(refuses="Protected")
def categorical(
    x: Any, values: Text = None, labels: Text = None, *, Ordinal: bool = False
) -> Categorical:
    """Make a categorical array: categorical(A, valueset, catnames, 'Ordinal', true)."""
    if isinstance(x, Categorical) and values is None:
        return Categorical(x._codes, x._categories, Ordinal)
    members = _members(x)
    if values is not None:
        known = flat(_members(values))
        if members.size and known.size and (known.dtype == STRING) != (members.dtype == STRING):
            raise MatlabError("categorical needs data and values that are both text or numbers.")
    else:
        known = np.array([False, True]) if members.dtype == bool else np.unique(_present(members))
    names = _distinct(texts(cast(known, STRING))) if labels is None else texts(labels)
    if len(names) != len(known):
        raise MatlabError(f"categorical got {len(known)} values, but {len(names)} names for them.")
    distinct = {name: k for k, name in enumerate(dict.fromkeys(names), 1)}
    code_of = {value: distinct[name] for value, name in zip(known.tolist(), names)}
    codes = np.array([code_of.get(member, np.nan) for member in members.ravel().tolist()], float)
    return Categorical(codes.reshape(members.shape), list(distinct), Ordinal)


@builtin()
def categories(x: Any) -> Any:
    """Return the names of a categorical array's categories, as a cell column."""
    return cell_of(_checked(x)._categories, (-1, 1))


@builtin()
def iscategory(x: Any, names: Any) -> Data:
    """Tell which names are categories of an array."""
    return np.isin(_members(names), np.array(_checked(x)._categories, STRING))


@builtin(Gives.BOOL)
def isordinal(x: Any) -> bool:
    """Tell whether an array's categories have an order."""
    return _checked(x)._is_ordinal


@method(Categorical, "ismissing")
@builtin()
def isundefined(x: Any) -> Data:
    """Tell which elements of a categorical array are in no category."""
    return np.isnan(nd(_checked(x)._codes))


@builtin(refuses="Before After")
def addcats(x: Any, names: Any) -> Categorical:
    """Add categories after those that an array has."""
    return _checked(x)._among(_distinct([*x._categories, *texts(names)]))


@builtin()
def removecats(x: Any, names: Any = None) -> Categorical:
    """Remove the named categories, or else those that no element is in."""
    used = set(_checked(x)._strings().flat)
    removed = set(x._categories) - used if names is None else texts(names)
    return x._among([name for name in x._categories if name not in removed])


@builtin()
def renamecats(x: Any, names: Any, new: Any = None) -> Categorical:
    """Rename all the categories, or some: renamecats(A, oldnames, newnames)."""
    old = _checked(x)._categories if new is None else _known(x, names)
    new = texts(names if new is None else new)
    if len(old) != len(new):
        raise MatlabError(f"renamecats needs {len(old)} new names, but got {len(new)}.")
    renamed = [dict(zip(old, new)).get(name, name) for name in x._categories]
    return Categorical(x._codes, _distinct(renamed), x._is_ordinal)


@builtin()
def reordercats(x: Any, order: Any = None) -> Categorical:
    """Put the categories in the order of some names or numbers, or else of the alphabet."""
    if order is None:
        return _checked(x)._among(sorted(x._categories))
    names = texts(order if kind_of(order) in "UOT" else categories(x)[order])
    if sorted(names) != sorted(_checked(x)._categories):
        raise MatlabError("reordercats needs each of the categories once.")
    return x._among(names)


@builtin()
def countcats(x: Any, dimension: int | None = None) -> Data:
    """Count the elements in each category, along a dimension."""
    codes = nd(_checked(x)._codes)
    first = next((k for k, length in enumerate(codes.shape) if length != 1), 0)
    axis = first if dimension is None else dimension - 1
    if not 0 <= axis < codes.ndim:
        raise MatlabError(f"countcats needs a dimension from 1 to {codes.ndim}.")
    counts = codes[..., np.newaxis] == np.arange(len(x._categories)) + 1
    return np.moveaxis(counts.sum(axis, dtype=float), -1, axis)


@method(Categorical, refuses="Normalization")
def histcounts(x: Categorical) -> tuple[Data, Any]:
    return flat(countcats(x[:])), cell_of(x._categories)


def _groups(x: Any) -> Categorical:
    """Numbers are grouped in sorted order, and text in the order of its first appearance."""
    if isinstance(x, Categorical):
        return x
    found = _present(_members(x))
    is_text = found.dtype == STRING
    order = np.array([*dict.fromkeys(found.tolist())], STRING) if is_text else np.unique(found)
    labels = order.tolist() if is_text else [f"{value:.15g}" for value in order.tolist()]
    return categorical(x, order, cell_of(labels))


@builtin()
def grp2idx(x: Any) -> tuple[Any, Any, Any]:
    """Number the groups of a vector: [numbers, names, values] = grp2idx(S)."""
    groups = _groups(x)
    names = categories(groups)
    if isinstance(x, Categorical):
        levels: Any = x._with(np.arange(len(x._categories)).reshape(-1, 1) + 1.0)
    elif kind_of(x) in "UOT":
        as_class = {"U": char_rows(groups._categories), "T": cast(nd(names), STRING)}
        levels = as_class.get(kind_of(x), names)
    else:
        levels = np.unique(_present(nd(x))).reshape(-1, 1)
    return groups._codes[:], names, levels


@builtin()
def dummyvar(x: Any) -> Data:
    """Return a column of zeros and ones for each group, of each grouping variable."""
    if kind_of(x) in "?UOT":
        groups = _groups(x)
        variables = [(flat(nd(groups._codes)), len(groups._categories))]
    else:
        data = floats(x)
        if (_present(data) < 1).any() or (_present(data) % 1).any():
            raise MatlabError("dummyvar needs groups that are numbered from 1.")
        variables = [(c, _present(c).max(initial=0)) for c in (data if len(data) == 1 else data.T)]
    blocks = []
    for codes, count in variables:
        checked([len(codes), int(count)])
        column = codes[:, np.newaxis]
        blocks.append(np.where(np.isnan(column), np.nan, column == np.arange(count) + 1))
    return np.hstack(blocks)


@builtin(Gives.NOTHING)
def tabulate(x: Any, *, nargout: int) -> Any:
    """Count how often each value occurs. Positive whole numbers are counted from 1 up."""
    is_numeric = kind_of(x) in "fiu"
    if is_numeric:
        values, counts = np.unique(_present(floats(x)), return_counts=True)
        if values.size and values[0] > 0 and not (values % 1).any():
            counts = np.bincount(values.astype(int), counts, *checked([int(values[-1])]))[1:]
            values = np.arange(len(counts)) + 1
        labels = [f"{value:g}" for value in values]
    else:
        groups = _groups(x)
        labels, counts = groups._categories, flat(countcats(groups[:]))
    shares = 100 * counts / max(counts.sum(), 1)
    if not nargout:
        width = max([5, *map(len, labels)])
        print(f"  {'Value':>{width}}    Count   Percent")
        for label, count, share in zip(labels, counts, shares):
            print(f"  {label:>{width}}    {count:5.0f}    {share:6.2f}%")
    if is_numeric:
        return np.column_stack([values, counts, shares])
    return cell_of([*labels, *counts, *shares], (len(labels), 3))


def _comparison(name: str) -> None:
    @method(Categorical, name)
    def compared(a: Any, b: Any) -> Any:
        first, is_order = a if isinstance(a, Categorical) else b, name not in ("eq", "ne")
        if is_order and not first._is_ordinal:
            raise MatlabError("Only ordinal categorical arrays have an order to compare by.")
        parts = [categorical(_as_labels(x)) for x in (a, b)]
        other = parts[first is a]
        names = first._including(other) if is_order else _union([first, other])
        return FUNCTIONS[name].call(*(held(part._recoded(names)) for part in parts))


def _of_sets(name: str) -> None:
    """Let a function of two sets work on their numbers in one list of categories."""

    @method(Categorical, name)
    def on_codes(a: Any, b: Any, *more: Any, nargout: int = 1) -> tuple[Any, ...]:
        parts = [categorical(_as_labels(x)) for x in (a, b)]
        names = _union(parts)
        sets = (held(part._recoded(names)) for part in parts)
        found = FUNCTIONS[name].call(*sets, *more, nargout=max(nargout, 1))
        first, *others = found if nargout > 1 else [found]
        return first if name == "ismember" else Categorical(first, names), *others


for _name in ("eq", "ne", "lt", "le", "gt", "ge"):
    _comparison(_name)
for _name in ("ismember", "union", "intersect", "setdiff", "setxor"):
    _of_sets(_name)


@method(Categorical)
def double(x: Categorical) -> Any:
    return x._codes


@method(Categorical)
def string(x: Categorical) -> Data:
    return x._strings("")


@method(Categorical)
def cellstr(x: Categorical) -> Any:
    return x._labels()


@method(Categorical)
def char(x: Categorical) -> Data:
    return char_rows(flat(x._strings()).tolist())


@method(Categorical)
def summary(x: Categorical) -> tuple[()]:
    counts = dict(zip(x._categories, flat(countcats(x[:]))))
    if undefined := isundefined(x).sum():
        counts[UNDEFINED] = undefined
    width = max(map(len, counts), default=0)
    for name, count in counts.items():
        print(f"     {name:{width}}    {count:5.0f}")
    return ()
