"""Applying a function to each group of rows, and counting the rows of each group."""

from collections.abc import Sequence
from typing import Any, Literal

import numpy as np

from nntoolbox.errors import CallError
from nntoolbox.matlab.library.strings import cellstr, string
from nntoolbox.matlab.library.table_class import Table, unused
from nntoolbox.matlab.library.tables import checked_table
from nntoolbox.matlab.registry import FUNCTIONS, builtin
from nntoolbox.matlab.runtime.lookup import callable_of
from nntoolbox.matlab.toolboxes.stats.groups import MISSING, groups_of
from nntoolbox.matlab.values.array import EMPTY, array, cell_of, contents, held
from nntoolbox.matlab.values.bases import MatlabError
from nntoolbox.matlab.values.dtypes import (
    Data,
    checked,
    flat,
    floats,
    is_text,
    kind_of,
    nd,
    shape_of,
    text,
    texts,
    truth,
)
from nntoolbox.matlab.values.handles import Function, handle
from nntoolbox.matlab.values.joining import joined
from nntoolbox.options import Text, choose

_STATISTICS = ["mean", "sum", "min", "max", "range", "median", "mode", "var", "std"]
_COUNTS = ["nummissing", "nnz", "numunique"]


def _members(codes: Data) -> list[Any]:
    """Return the subscripts of each group, in the order of the codes, which are rows."""
    _, found, counts = np.unique(codes, axis=0, return_inverse=True, return_counts=True)
    parts = np.split(found.ravel().argsort(stable=True) + 1.0, counts.cumsum())[:-1]
    return [held(part[:, np.newaxis]) for part in parts]


def _codes(labels: Sequence[Any], sorts_text: bool) -> Data:
    """Return a column of codes for each set of labels. A missing label is Inf, to sort last."""
    columns = [groups_of(x, sorts_text).codes for x in labels]
    if len(set(map(len, columns))) != 1:
        raise MatlabError("There must be one or more sets of labels, all of one length.")
    codes = np.column_stack(columns)
    return np.where(codes == MISSING, np.inf, codes)


def _grouped_rows(labels: Sequence[Any], keeps_missing: bool) -> list[Any]:
    codes = _codes(labels, sorts_text=True)
    groups = _members(codes)
    return [g for g in groups if keeps_missing or np.isfinite(codes[int(nd(g)[0, 0]) - 1]).all()]


def _headings(keys: Table, groups: Sequence[Any], repeats: Any = 1) -> dict[str, Any]:
    """Return the variables that name and count the groups."""
    firsts = np.repeat([nd(rows)[0, 0] for rows in groups], repeats)[:, np.newaxis]
    counts = np.repeat([float(nd(rows).size) for rows in groups], repeats)[:, np.newaxis]
    return keys[held(firsts), :]._columns | {unused("GroupCount", keys._columns): counts}


def _variables(x: Table, which: Any, but: Sequence[str] = ()) -> list[str]:
    """Return the variables that a subscript or a test picks, or else all `but` some."""
    if which is None:
        return [name for name in x._names() if name not in but]
    if isinstance(which, handle):
        return [name for name, column in x._columns.items() if truth(which(column)).all()]
    return x._known(which)


@builtin()
def splitapply(function: Any, first: Any, *more: Any, nargout: int = 1) -> tuple[Any, ...]:
    """Apply a function to each group of data: splitapply(@mean, x, findgroups(labels)).

    A column of group numbers splits the rows, and a row splits the columns.
    """
    if not more or kind_of(more[-1]) not in "fiu" or min(shape_of(more[-1])) > 1:
        raise CallError("splitapply needs data, and then a vector of group numbers.")
    *data, numbers = first, *more
    data = [v for x in data for v in (x._columns.values() if isinstance(x, Table) else [array(x)])]
    axis, codes = int(shape_of(numbers)[1] > 1), flat(floats(numbers))
    used = np.unique(codes[~np.isnan(codes)])
    if not used.size or not np.array_equal(used, np.arange(used.size) + 1):
        raise MatlabError("Group numbers must be 1, 2, 3 and so on, with no gap. Use findgroups.")
    if any(shape_of(x)[axis] != len(codes) for x in data):
        lines = ("rows", "columns")[axis]
        raise MatlabError(f"splitapply has {len(codes)} group numbers, so needs as many {lines}.")
    call, count, results = callable_of(function), max(nargout, 1), []
    for group in _members(np.nan_to_num(codes, nan=np.inf))[: used.size]:
        given = call(*(x[:, group] if axis else x[group, :] for x in data), nargout=count)
        results.append(given if count > 1 else [given])
    if any(shape_of(x)[axis] != 1 for outputs in results for x in outputs):
        raise MatlabError(
            f"The function of splitapply must give one {('row', 'column')[axis]} for each group. "
            "Put a larger result in a cell, as in @(x){sort(x)}."
        )
    return tuple(joined(list(outputs), axis) for outputs in zip(*results))


@builtin(refuses="ErrorHandler")
def varfun(
    function: Any,
    x: Any,
    *,
    InputVariables: Any = None,
    GroupingVariables: Any = None,
    OutputFormat: Literal["auto", "table", "uniform", "cell"] = "auto",
) -> Any:
    """Apply a function to each variable of a table, or to each group of its rows."""
    if not isinstance(function, handle):
        raise MatlabError("varfun needs a function handle, such as @mean.")
    checked_table(x)
    keys = [] if GroupingVariables is None else _variables(x, GroupingVariables)
    names = _variables(x, InputVariables, but=keys)
    groups = _grouped_rows([*map(x._column, keys)], False) if keys else [slice(None)]
    results = [[function(x._column(name)[rows, :]) for rows in groups] for name in names]
    if OutputFormat == "cell":
        return cell_of([item for column in results for item in column], (len(groups), len(names)))
    if OutputFormat == "uniform" and any(shape_of(r) != (1, 1) for c in results for r in c):
        raise MatlabError("With 'uniform', the function of varfun must give one value each time.")
    columns = [joined(column or [EMPTY], 0) for column in results]
    if OutputFormat == "uniform":
        return joined(columns or [EMPTY], 1)
    heights = {tuple(shape_of(item)[0] for item in column) for column in results}
    if len(heights) > 1:
        raise MatlabError("The function of varfun must give as many rows for each variable.")
    headings = _headings(x[:, cell_of(keys)], groups, min(heights, default=1)) if keys else {}
    prefix = "Fun" if function._is_anonymous else function._source
    return Table(headings | {f"{prefix}_{name}": column for name, column in zip(names, columns)})


def _statistic(name: str) -> Function:
    """Return one of groupsummary's methods, which takes each column without its missing data."""

    def of_column(column: Any) -> Any:
        is_missing = nd(FUNCTIONS["ismissing"].call(column))
        known = column[held(~is_missing), :]
        if name == "nummissing":
            return float(is_missing.sum())
        if name == "numunique":
            return float(shape_of(FUNCTIONS["unique"].call(known))[0])
        if kind_of(column) in "OTU":
            raise MatlabError(f"groupsummary cannot take the {name} of text. Name the variables.")
        if is_missing.all() and name not in ("sum", "nnz"):
            return column[1]
        return FUNCTIONS[name].call(known)

    return lambda x: joined([of_column(x[:, k + 1]) for k in range(shape_of(x)[1])], 1)


def _methods(given: Any) -> dict[str, Function]:
    """Return groupsummary's methods, by the names that their results get."""
    given = cellstr(given) if kind_of(given) == "T" else given
    methods: dict[str, Function] = {}
    for item in contents(given) if kind_of(given) == "O" else [given]:
        if isinstance(item, handle):
            methods[f"fun{1 + sum(name.startswith('fun') for name in methods)}"] = item
        elif is_text(item):
            name = choose("groupsummary", text(item), [*_STATISTICS, *_COUNTS, "all"])
            methods |= {
                n: _statistic(n) for n in (_STATISTICS + _COUNTS if name == "all" else [name])
            }
        else:
            raise CallError(
                "groupsummary takes methods such as 'mean', and no bins. Use discretize."
            )
    return methods


@builtin(refuses="IncludeEmptyGroups IncludedEdge")
def groupsummary(
    x: Any,
    by: Any,
    method: Text = None,
    variables: Text = None,
    *,
    IncludeMissingGroups: bool = True,
) -> tuple[Any, ...]:
    """Count and summarise groups of rows: groupsummary(T, 'Month', {'mean', 'max'}, 'Load').

    Named methods leave out missing data. For a matrix, [B, labels, counts] = groupsummary(A,
    labels, method).
    """
    methods = {} if method is None else _methods(method)

    def summaries(data: Any, groups: Sequence[Any]) -> dict[str, Any]:
        found = {name: [call(data[rows, :]) for rows in groups] for name, call in methods.items()}
        if any(shape_of(item)[0] != 1 for column in found.values() for item in column):
            raise MatlabError("A method of groupsummary must give one row for each group.")
        return {name: joined(column or [EMPTY], 0) for name, column in found.items()}

    if isinstance(x, Table):
        keys = x[:, cell_of(_variables(x, by))]
        groups = _grouped_rows([*keys._columns.values()], IncludeMissingGroups)
        columns = _headings(keys, groups)
        for name in _variables(x, variables, but=keys._names()):
            columns |= {f"{how}_{name}": c for how, c in summaries(x._column(name), groups).items()}
        return (Table(columns),)
    if not methods or variables is not None or shape_of(by) != (shape_of(x)[0], 1):
        raise CallError("For a matrix, groupsummary takes a column of labels and then methods.")
    groups = _grouped_rows([by], IncludeMissingGroups)
    results = joined([*summaries(array(x), groups).values()], 1)
    return results, *_headings(Table({"labels": by}), groups).values()


@builtin()
def crosstab(first: Any, *more: Any, nargout: int = 1) -> tuple[Any, ...]:
    """Count each combination of labels: [counts, chi2, p, labels] = crosstab(a, b).

    chi2 and p test whether the sets of labels are independent.
    """
    sets = [first, *more]
    if any(kind_of(x) == "U" and shape_of(x)[0] == 1 for x in sets):
        raise CallError("crosstab takes vectors of labels, and no options. For text, use a cell.")
    codes = _codes(sets, sorts_text=False)
    names = [texts(string(groups_of(x).labels)) for x in sets]
    counts = np.zeros(checked([*map(len, names)])).reshape([*map(len, names)])
    np.add.at(counts, tuple(codes[np.isfinite(codes).all(1)].astype(int).T), 1)
    shown = counts if more else counts[:, np.newaxis]
    if nargout < 2:
        return (shown,)
    height = max(map(len, names))
    labels = [x for column in names for x in [*column, *[EMPTY] * (height - len(column))]]
    return shown, *_independence(counts), cell_of(labels, (height, len(sets)))


def _independence(counts: Data) -> tuple[float, float]:
    """Return Pearson's statistic and its p-value. Labels that never occur have no part in them."""
    from scipy.stats import chi2_contingency, contingency

    used = counts[np.ix_(*(margin.ravel() > 0 for margin in contingency.margins(counts)))]
    if sum(length > 1 for length in used.shape) < 2:
        return np.nan, np.nan
    found = chi2_contingency(used, correction=False)
    return float(found.statistic), float(found.pvalue)
