"""Tables, as far as reading data and listing results need them."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from nntoolbox.arrays import shape_text
from nntoolbox.errors import UnsupportedError, suggestion
from nntoolbox.matlab.library.categories import codes_of
from nntoolbox.matlab.library.searching import sortrows, unique
from nntoolbox.matlab.library.strings import string
from nntoolbox.matlab.runtime.registry import Gives, builtin, define, options_of
from nntoolbox.matlab.values import subscripts
from nntoolbox.matlab.values.array import (
    EMPTY,
    array,
    cell_of,
    contents,
    fields_of,
    struct_of,
    wrap,
)
from nntoolbox.matlab.values.dtypes import (
    Data,
    MatlabError,
    Opaque,
    class_of,
    flat,
    is_text,
    kind_of,
    nd,
    shape_of,
    text,
    texts,
    whole,
)
from nntoolbox.matlab.values.joining import joined
from nntoolbox.matlab.values.nested_assignment import DELETE, Step, assign
from nntoolbox.matlab.values.subscripts import ALL


class Table(Opaque):
    """Named columns of equal height."""

    _class = "table"

    def __init__(self, columns: dict[str, Any]) -> None:
        self._columns = {name: array(column) for name, column in columns.items()}
        if len({shape_of(column)[0] for column in self._columns.values()}) > 1:
            raise MatlabError("All the variables of a table must have the same number of rows.")

    def _size(self) -> tuple[int, ...]:
        return next((shape_of(c)[0] for c in self._columns.values()), 0), len(self._columns)

    def _copy(self) -> "Table":
        return Table(self._columns)

    def _names(self) -> list[str]:
        return list(self._columns)

    def _chosen(self, which: Any) -> list[str]:
        if type(which) not in (slice, subscripts.End) and kind_of(which) in "UOT":
            return texts(which)
        return texts(subscripts.read(nd(cell_of(self._names())), which))

    def _column(self, name: str) -> Any:
        if name not in self._columns:
            raise MatlabError(
                f"The table has no variable {name!r}.{suggestion(name, self._columns)}"
            )
        return self._columns[name]

    def __getitem__(self, key: Any) -> "Table":
        rows, which = key
        return Table({name: self._column(name)[rows, :] for name in self._chosen(which)})

    def __getattr__(self, name: Any) -> Any:
        if not isinstance(name, str):
            name = self._names()[whole(name) - 1]
        if name.startswith("_"):
            raise AttributeError(name)
        if name == "Properties":
            return struct_of({"VariableNames": cell_of(self._names())})
        if name == "at":
            return _TableContents(self)
        return table2array(self) if name == "Variables" else wrap(self._column(name))

    def __delitem__(self, key: Any) -> None:
        rows, which = key
        if type(rows) is slice and rows.start is None:
            self._columns = {n: c for n, c in self._columns.items() if n not in self._chosen(which)}
        else:
            kept = subscripts.delete(
                np.arange(1.0, self._size()[0] + 1)[:, np.newaxis], (rows, ALL)
            )
            self._columns = self[kept, :]._columns

    def __setitem__(self, key: Any, value: Any) -> None:
        if not isinstance(value, Table):
            raise UnsupportedError("A block of a table can be assigned only from a table.")
        rows, which = key
        columns = {name: array(column) for name, column in self._columns.items()}
        for name, part in zip(self._chosen(which), value._columns.values(), strict=True):
            columns[name][rows, :] = part
        self._columns = Table(columns)._columns

    def _assign(self, steps: Sequence[Step], value: Any) -> None:
        (bracket, name), *rest = steps
        if bracket != "." and rest:
            raise UnsupportedError("Assigning within a block of a table is not supported.")
        if bracket != ".":
            (self.at if bracket == "{" else self)[name] = value
            return
        columns = dict(self._columns)
        if name == "Properties":
            properties = self.Properties
            assign(properties, rest, value)
            columns = dict(zip(texts(properties.VariableNames), columns.values(), strict=True))
        elif rest:
            columns[name] = array(columns.get(name, EMPTY))
            assign(columns[name], rest, value)
        elif value is DELETE or shape_of(value) == (0, 0):
            del columns[name]
        else:
            columns[name] = value
        self._columns = Table(columns)._columns

    def _sorted(self, which: Any = ALL, direction: Any = "ascend") -> tuple["Table", Data]:
        signs = 1 if which is ALL or kind_of(which) != "f" else np.sign(flat(nd(which)))
        names = self._chosen(which if np.isscalar(signs) else abs(nd(which)))
        ranks = np.hstack([unique(codes_of(self._column(name)))[2] for name in names])
        order = sortrows(ranks * signs * (-1 if text(direction) == "descend" else 1))[1]
        return self[order, :], order

    def _joined(self, tables: Sequence["Table"], axis: int) -> "Table":
        if axis:
            return Table({name: column for t in tables for name, column in t._columns.items()})
        return Table({name: joined([t._column(name) for t in tables], 0) for name in self._columns})

    def __repr__(self) -> str:
        columns = []
        for name, column in self._columns.items():
            entries = ["    ".join(row) for row in string(column).tolist()]
            width = max(map(len, [name, *entries]))
            columns.append([line.rjust(width) for line in [name, "_" * width, "", *entries]])
        return "\n".join(("    " + "    ".join(row)).rstrip() for row in zip(*columns))


class _TableContents:
    def __init__(self, table: Table) -> None:
        self._table = table

    def __getitem__(self, key: Any) -> Any:
        return wrap(table2array(self._table[key]))

    def __setitem__(self, key: Any, value: Any) -> None:
        block = array(self[key])
        block[:, :] = value
        self._table[key] = array2table(block)


def _named(columns: Sequence[Any], options: Sequence[Any], default: Sequence[str] = ()) -> Table:
    given = options_of(options)
    if given.keys() - {"variablenames", "rownames"}:
        raise UnsupportedError(f"A table with the options {sorted(given)} is not supported.")
    names = texts(given["variablenames"]) if "variablenames" in given else default
    names = names or [f"Var{k + 1}" for k in range(len(columns))]
    if len(names) != len(columns):
        raise MatlabError("A table needs one name for each variable.")
    return Table(dict(zip(names, columns)))


@builtin()
def table(*arguments: Any, names: Sequence[str] = ()) -> Table:
    count = next(
        (k for k, x in enumerate(arguments) if kind_of(x) == "U" and len(nd(x)) == 1),
        len(arguments),
    )
    return _named(arguments[:count], arguments[count:], names[:count])


@builtin()
def array2table(x: Any, *options: Any) -> Table:
    return _named(np.split(nd(x), nd(x).shape[1], 1), options)


@builtin()
def cell2table(x: Any, *options: Any) -> Table:
    columns = [
        c if any(map(is_text, c.flat)) else joined(contents(c), 0)
        for c in np.split(nd(x), nd(x).shape[1], 1)
    ]
    return _named(columns, options)


@builtin()
def struct2table(x: Any) -> Table:
    data, names = flat(nd(x)), fields_of(nd(x))
    if data.size == 1:
        return Table({name: data[name].item() for name in names})
    cells = np.column_stack([data[name] for name in names])
    return cell2table(cells, "VariableNames", cell_of(names))


@builtin()
def table2array(x: Table) -> Any:
    if not isinstance(x, Table):
        raise MatlabError("table2array needs a table.")
    if len({kind_of(column) == "O" for column in x._columns.values()}) > 1:
        raise MatlabError("The table has both text and numbers, which one array cannot hold.")
    return joined(list(x._columns.values()), 1)


@builtin()
def table2cell(x: Table) -> Any:
    rows = range(1, x._size()[0] + 1)
    items = [c.at[k] if kind_of(c) == "O" else c[k, :] for c in x._columns.values() for k in rows]
    return cell_of(items, x._size())


@builtin()
def ismissing(x: Any) -> Data:
    if isinstance(x, Table):
        return np.hstack([ismissing(column) for column in x._columns.values()])
    if kind_of(x) in "OT":
        return string(x) == ""
    return np.isnan(nd(codes_of(x)))


@builtin()
def rmmissing(x: Any) -> Any:
    missing = ismissing(x)
    return (
        array(x)[~missing]
        if len(missing) == 1 and not isinstance(x, Table)
        else array(x)[~missing.any(1, keepdims=True), :]
    )


@builtin(Gives.NOTHING)
def summary(x: Table) -> None:
    for name, column in x._columns.items():
        print(f"    {name}: {shape_text(shape_of(column))} {class_of(column)}")
        if kind_of(column) == "f":
            low, middle, high = np.nanpercentile(nd(column), [0, 50, 100])
            print(f"        Min {low:g}, median {middle:g}, max {high:g}")


define("head", lambda x, count=8: x[1 : min(whole(count), shape_of(x)[0]), :])
