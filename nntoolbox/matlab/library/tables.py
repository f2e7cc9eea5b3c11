"""Making tables, converting them, and working on their rows and variables."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from nntoolbox.arrays import shape_text
from nntoolbox.errors import CallError
from nntoolbox.matlab.library.categories import Categorical
from nntoolbox.matlab.library.table_class import (
    Table,
    columns_of_cell,
    listed,
    unused,
    variable_names,
)
from nntoolbox.matlab.registry import FUNCTIONS, Gives, builtin, method
from nntoolbox.matlab.values.array import (
    EMPTY,
    array,
    blank,
    cell_of,
    contents,
    fields_of,
    held,
    struct_of,
)
from nntoolbox.matlab.values.bases import MatlabError, Opaque
from nntoolbox.matlab.values.dtypes import (
    CELL,
    STRING,
    Data,
    class_of,
    flat,
    floats,
    is_text,
    kind_of,
    nd,
    record,
    shape_of,
    sizes,
    text,
    texts,
    whole,
)
from nntoolbox.matlab.values.joining import joined
from nntoolbox.options import Numbers, Text, choose

_TABLE_OPTIONS = ("VariableNames", "RowNames", "DimensionNames", "Size", "VariableTypes")
_BLANKS: dict[str, np.dtype[Any]] = {"cell": CELL, "string": STRING, "logical": np.dtype(bool)}


def checked_table(x: Any) -> Table:
    """Return a value that must be a table."""
    if not isinstance(x, Table):
        raise MatlabError(f"Expected a table, but got a {class_of(x)} array.")
    return x


def _default_names(given: Sequence[str], count: int, first: int = 1) -> list[str]:
    """Name columns after the variables that were passed, and the others by their place."""
    names: dict[str, None] = {}
    for k in range(count):
        names[unused((given[k] if k < len(given) else "") or f"Var{k + first}", names)] = None
    return list(names)


def _made(
    columns: Sequence[Any], defaults: Sequence[str], names: Any, rows: Any, dimensions: Any
) -> Table:
    count = len(columns)
    chosen = _default_names(defaults, count) if names is None else variable_names(names, count)
    if dimensions is not None and len(texts(dimensions)) != 2:
        raise MatlabError("DimensionNames needs two names.")
    notes = {} if dimensions is None else {"DimensionNames": cell_of(texts(dimensions))}
    return Table(dict(zip(chosen, columns)), listed(rows), notes)


def _blank_column(height: int, kind: str) -> Any:
    shape = (height, 1)
    if kind == "categorical":
        return Categorical(np.full(shape, np.nan), [])
    if kind == "datetime":
        return FUNCTIONS["NaT"].call(float(height), 1.0)
    if kind == "duration":
        return FUNCTIONS["duration"].call(held(np.zeros((height, 3))))
    if kind in ("cellstr", "char"):
        return cell_of([""] * height, shape)
    if kind in _BLANKS:
        return blank(shape, _BLANKS[kind])
    if kind in ("doublenan", "doubleNaN"):
        return np.full(shape, np.nan)
    return FUNCTIONS["zeros"].call(float(height), 1.0, kind)


@builtin()
def table(
    *variables: Text,
    VariableNames: Any = None,
    RowNames: Any = None,
    DimensionNames: Any = None,
    Size: Any = None,
    VariableTypes: Any = None,
    names: Sequence[str] = (),
) -> Table:
    """Make a table of columns: table(a, b, 'VariableNames', names, 'RowNames', rows)."""
    for variable in variables:
        if kind_of(variable) == "U" and shape_of(variable)[0] == 1:
            name = choose("table", text(variable), _TABLE_OPTIONS)
            raise CallError(f"table needs the option {name!r} written in full.")
    if Size is not None or VariableTypes is not None:
        if variables or Size is None or len(listed(VariableTypes)) != sizes([Size])[1]:
            raise MatlabError("With 'Size', table takes no data and a type for each variable.")
        variables = tuple(_blank_column(sizes([Size])[0], kind) for kind in texts(VariableTypes))
        names = ()
    return _made(variables, names, VariableNames, RowNames, DimensionNames)


def _numbered(x: Any, names: Sequence[str]) -> list[str]:
    """Name the columns of a matrix A as A1, A2 and so on."""
    if len(shape_of(x)) > 2:
        raise MatlabError(f"A table is made from a matrix, but got {shape_text(shape_of(x))}.")
    count, stem = shape_of(x)[1], names[0] if names else ""
    return [stem] if count == 1 else [stem and f"{stem}{k + 1}" for k in range(count)]


@builtin()
def array2table(
    x: Any,
    *,
    VariableNames: Any = None,
    RowNames: Any = None,
    DimensionNames: Any = None,
    names: Sequence[str] = (),
) -> Table:
    """Make a table with a variable for each column of a matrix."""
    columns = [array(x)[:, k + 1] for k in range(shape_of(x)[1])]
    return _made(columns, _numbered(x, names), VariableNames, RowNames, DimensionNames)


@builtin()
def cell2table(
    x: Any,
    *,
    VariableNames: Any = None,
    RowNames: Any = None,
    DimensionNames: Any = None,
    names: Sequence[str] = (),
) -> Table:
    """Make a table with a variable for each column of a cell."""
    if kind_of(x) != "O":
        raise MatlabError(f"cell2table needs a cell, but got a {class_of(x)} array.")
    defaults = _numbered(x, names)
    return _made(columns_of_cell(x), defaults, VariableNames, RowNames, DimensionNames)


@builtin()
def struct2table(
    x: Any, *, AsArray: bool = False, RowNames: Any = None, DimensionNames: Any = None
) -> Table:
    """Make a table with a variable for each field of a struct."""
    data, names = flat(nd(x)), fields_of(nd(x))
    if data.size == 1 and not AsArray:
        columns = [data[name].item() for name in names]
    else:
        columns = [columns_of_cell(data[name][:, np.newaxis])[0] for name in names]
    return _made(columns, names, None, RowNames, DimensionNames)


@builtin()
def table2array(x: Any) -> Any:
    """Return a table's variables side by side, as one array."""
    return checked_table(x)._array()


def _row_values(column: Any) -> list[Any]:
    if kind_of(column) == "O" and shape_of(column)[1] == 1:
        return contents(column)
    return [column[k + 1, :] for k in range(shape_of(column)[0])]


@builtin()
def table2cell(x: Any) -> Any:
    """Return a cell with an element for each row of each variable of a table."""
    columns = checked_table(x)._columns.values()
    return cell_of([item for column in columns for item in _row_values(column)], x._size())


@builtin()
def table2struct(x: Any, *, ToScalar: bool = False) -> Any:
    """Return a struct for each row of a table, or with 'ToScalar' one struct of its columns."""
    if ToScalar:
        return struct_of(checked_table(x)._columns)
    data = np.empty((checked_table(x)._size()[0], 1), record(x._names()))
    for name, column in x._columns.items():
        data[name] = nd(cell_of(_row_values(column), data.shape))
    return held(data)


def _placed(x: Table, columns: dict[str, Any], before: Any, after: Any) -> Table:
    """Put `columns` before or after one of a table's variables, or else at its end."""
    if before is not None and after is not None:
        raise CallError("Give either 'Before' or 'After', not both.")
    names, anchor = x._names(), after if before is None else before
    place = len(names) if anchor is None else names.index(x._known(anchor)[0]) + (before is None)
    left, right = ([n for n in part if n not in columns] for part in (names[:place], names[place:]))
    return x._with({name: (x._columns | columns)[name] for name in [*left, *columns, *right]})


@builtin()
def addvars(
    x: Any,
    *variables: Any,
    Before: Any = None,
    After: Any = None,
    NewVariableNames: Any = None,
    names: Sequence[str] = (),
) -> Table:
    """Add variables to a table, at its end or 'Before' or 'After' another."""
    defaults = _default_names(names[1:], len(variables), checked_table(x)._size()[1] + 1)
    if NewVariableNames is None:
        new = [unused(name, x._columns) for name in defaults]
    else:
        new = variable_names(NewVariableNames, len(variables))
    if taken := [name for name in new if name in x._columns]:
        raise MatlabError(f"The table already has a variable {taken[0]!r}.")
    return _placed(x, dict(zip(new, variables)), Before, After)


@builtin()
def movevars(x: Any, which: Any, *, Before: Any = None, After: Any = None) -> Table:
    """Move a table's variables to its end, or 'Before' or 'After' another."""
    moved = {name: x._column(name) for name in checked_table(x)._chosen(which)}
    return _placed(x, moved, Before, After)


@builtin()
def removevars(x: Any, which: Any) -> Table:
    """Remove variables from a table."""
    result = checked_table(x)._copy()
    del result[:, which]
    return result


@builtin()
def renamevars(x: Any, which: Any, new: Any) -> Table:
    """Rename variables of a table: renamevars(T, old, new)."""
    old = checked_table(x)._known(which)
    renamed = dict(zip(old, variable_names(new, len(old))))
    names = cell_of([renamed.get(name, name) for name in x._columns])
    return Table._restored(x._stored() | {"VariableNames": names})


def _ranks(column: Any) -> list[Data]:
    """Return, for each column of a variable, whole numbers that sort as its rows do."""
    parts = (column[:, k + 1] for k in range(shape_of(column)[1]))
    return [flat(nd(FUNCTIONS["unique"].call(part, nargout=3)[2])) for part in parts]


@method(Table, refuses="MissingPlacement ComparisonMethod")
def sortrows(x: Table, which: Text = None, direction: Text = None) -> tuple[Table, Data]:
    which = cell_of(x._names()) if which is None else which
    signs = [1.0]
    if kind_of(which) == "f":
        signs, which = np.sign(flat(nd(which))).tolist(), array(abs(nd(which)))
    if direction is not None:
        words = [choose("sortrows", word, ["ascend", "descend"]) for word in texts(direction)]
        signs = [-1.0 if word == "descend" else 1.0 for word in words]
    if is_text(which) and text(which) in ("RowNames", "Row") and x._rows:
        columns = [cell_of(x._rows, (-1, 1))]
    else:
        columns = [x._column(name) for name in x._chosen(which)]
    if len(signs) not in (1, len(columns)):
        raise MatlabError("sortrows needs one direction, or one for each variable to sort by.")
    if not all(x._size()):
        return x, np.arange(1.0, x._size()[0] + 1)[:, np.newaxis]
    keys = [sign * rank for c, sign in zip(columns, signs * len(columns)) for rank in _ranks(c)]
    order = np.lexsort(keys[::-1])[:, np.newaxis] + 1.0
    return x[held(order), :], order


@method(Table)
def unique(x: Table, *words: Any) -> tuple[Table, Any, Any]:
    ranks = np.column_stack([rank for column in x._columns.values() for rank in _ranks(column)])
    _, firsts, groups = FUNCTIONS["unique"].call(held(ranks), "rows", *words, nargout=3)
    return x[firsts, :], firsts, groups


@method(Table)
def flipud(x: Table) -> Table:
    return x[held(np.arange(x._size()[0], 0, -1.0)[:, np.newaxis]), :]


def _missing(x: Any, marks: Any = None) -> Data:
    if isinstance(x, Table):
        found = [_missing(c, marks).any(axis=1, keepdims=True) for c in x._columns.values()]
        return np.hstack(found or [np.zeros(x._size(), bool)])
    if isinstance(x, Opaque):
        is_known = x._method("ismissing")
        return nd(is_known(x)) if is_known and marks is None else np.zeros(x._size(), bool)
    data = nd(x)
    if marks is None:
        marks = cell_of([np.nan, " " if data.dtype.kind == "U" else ""])
    items = contents(marks) if kind_of(marks) == "O" else [marks]
    if data.dtype.kind in "UOT":
        words = [word for item in items if kind_of(item) in "UT" for word in texts(item)]
        return np.vectorize(lambda item: is_text(item) and text(item) in words, [bool])(data)
    if data.dtype.kind == "V":
        return np.zeros(data.shape, bool)
    numbers = floats(joined([EMPTY, *(item for item in items if kind_of(item) in "fiub")], 1))
    return np.isin(data, numbers) | (np.isnan(data) & np.isnan(numbers).any())


@builtin(refuses="OutputFormat")
def ismissing(x: Any, indicators: Text = None) -> Data:
    """Tell where data are NaN, empty text or undefined, or else one of some given values."""
    if indicators is not None and is_text(indicators) and kind_of(x) in "fiub":
        raise MatlabError(f"Numbers cannot be marked as missing by the text {text(indicators)!r}.")
    return _missing(x, indicators)


@builtin(refuses="MissingLocations")
def rmmissing(
    x: Any, dimension: int | None = None, *, MinNumMissing: int = 1, DataVariables: Any = None
) -> tuple[Any, Data]:
    """Remove the rows with missing data, or along dimension 2 the columns."""
    is_row = shape_of(x)[0] == 1 and not isinstance(x, Table)
    if dimension not in (None, 1, 2):
        raise MatlabError("rmmissing works along dimension 1 or 2.")
    by_columns = dimension == 2 or (dimension is None and is_row)
    if DataVariables is not None and by_columns:
        raise MatlabError("With 'DataVariables', rmmissing removes rows only.")
    missing = _missing(x if DataVariables is None else checked_table(x)[:, DataVariables])
    removed = missing.sum(axis=0 if by_columns else 1, keepdims=True) >= MinNumMissing
    return array(x)[:, held(~removed)] if by_columns else array(x)[held(~removed), :], removed


@builtin(Gives.NOTHING)
def summary(x: Any) -> None:
    """Print the size, class and range of each variable of a table, or counts of categories."""
    for name, column in checked_table(x)._columns.items():
        print(f"    {name}: {shape_text(shape_of(column))} {class_of(column)}")
        if isinstance(column, Categorical):
            FUNCTIONS["summary"].call(column, nargout=0)
        elif kind_of(column) in "fiu" and not (missing := _missing(column)).all():
            low, middle, high = np.percentile(nd(column)[~missing], [0, 50, 100])
            gaps = f", missing {missing.sum()}" if missing.any() else ""
            print(f"        Min {low:g}, median {middle:g}, max {high:g}{gaps}")


@builtin()
def head(x: Any, count: Numbers = 8) -> Any:
    """Return the first rows of a table or matrix, eight unless a count is given."""
    return array(x)[1 : min(whole(count), shape_of(x)[0]), :]


@builtin()
def tail(x: Any, count: Numbers = 8) -> Any:
    """Return the last rows of a table or matrix, eight unless a count is given."""
    height = shape_of(x)[0]
    return array(x)[max(height - whole(count), 0) + 1 : height, :]
