"""Tables and categorical arrays, as far as reading data and listing results need them."""

import csv
import io
import re
from collections.abc import Sequence
from typing import Any

import numpy as np

from nntoolbox import files
from nntoolbox.errors import suggestion
from nntoolbox.files.atomic import write_text
from nntoolbox.files.source import as_path
from nntoolbox.files.tables.readers import read_columns
from nntoolbox.matlab.base.searching import ismember, unique
from nntoolbox.matlab.base.strings import cellstr, string
from nntoolbox.matlab.base.types import equal
from nntoolbox.matlab.bridge import to_python
from nntoolbox.matlab.core import subscripts
from nntoolbox.matlab.core.array import EMPTY, array, cell_of, fields_of, held, struct_of, wrap
from nntoolbox.matlab.core.calls import Gives, builtin, contents, define, options_of
from nntoolbox.matlab.core.classes import (
    Data,
    MatlabError,
    Opaque,
    UnsupportedError,
    flat,
    is_text,
    kind_of,
    nd,
    number,
    shape_of,
    text,
    texts,
    whole,
)
from nntoolbox.matlab.core.joining import joined
from nntoolbox.matlab.core.paths import DELETE, Step, assign
from nntoolbox.matlab.core.subscripts import ALL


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
def dummyvar(x: Any) -> Data:
    codes = nd(array(codes_of(x))[:])
    return (codes == np.arange(codes.max()) + 1).astype(float)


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
        raise UnsupportedError("Assigning to a block of a table is not supported.")

    def _assign(self, steps: Sequence[Step], value: Any) -> None:
        (bracket, name), *rest = steps
        if bracket != ".":
            return self.__setitem__(name, value)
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
        return None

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
        self._table[key] = value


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


def _plain_options(options: Sequence[Any]) -> dict[str, Any]:
    return {name: to_python(value, True) for name, value in options_of(options).items()}


def _valid_name(header: str, position: int) -> str:
    name = re.sub(r"\s+(\w?)", lambda found: found[1].upper(), header.strip())
    name = re.sub(r"\W", "_", name, flags=re.ASCII)
    return f"Var{position}" if not name else name if name[0].isalpha() else "x" + name


@builtin()
def readtable(file: Any, *options: Any) -> Table:
    if options and kind_of(options[0]) == "V":
        return _read_as_set(file, *options)
    given = _plain_options(options)
    preserves = (
        given.pop("preservevariablenames", False)
        or given.pop("variablenamingrule", "") == "preserve"
    )
    has_names, as_strings = (
        given.pop("readvariablenames", True),
        given.pop("texttype", "") == "string",
    )
    if "headerlines" in given:
        given["numheaderlines"] = given.pop("headerlines")
    headers, columns = read_columns(text(file), **given)
    result: dict[str, Any] = {}
    for k, (header, column) in enumerate(zip(headers, columns), 1):
        name = header if preserves and header else _valid_name(header if has_names else "", k)
        values = cell_of(column, (-1, 1)) if isinstance(column, list) else column[:, np.newaxis]
        name = next(n for n in (name, *(f"{name}_{j}" for j in range(1, k + 1))) if n not in result)
        result[name] = string(values) if as_strings and isinstance(column, list) else values
    return Table(result)


def _read_as_set(file: Any, settings: Any, *options: Any) -> Table:
    """Read with the result of ``detectImportOptions``, whose added fields are options too."""
    fields = {name: nd(settings)[name].item() for name in fields_of(nd(settings))}
    names, chosen = fields.pop("VariableNames"), fields.pop("SelectedVariableNames")
    pairs = [*contents(fields.pop("Options")), *(x for pair in fields.items() for x in pair)]
    found = readtable(file, *pairs, *options)
    return found if equal(names, chosen) else found[:, chosen]


@builtin()
def detectImportOptions(file: Any, *options: Any) -> Any:
    names = cell_of(readtable(file, *options)._names())
    return struct_of(
        {"VariableNames": names, "SelectedVariableNames": names, "Options": cell_of(options)}
    )


def write_cells(cells: Any, file: Any, *options: Any) -> None:
    """Write a cell of numbers and text into a spreadsheet or a delimited text file."""
    given = _plain_options(options)
    if text(file).lower().endswith((".xls", ".xlsx")):
        return files.xlswrite(text(file), to_python(cells), given.get("sheet"), given.get("range"))
    lines = io.StringIO()
    delimiter = {"tab": "\t", "\\t": "\t", "space": " "}.get(
        given.get("delimiter", ","), given.get("delimiter", ",")
    )
    rows = [
        [text(x) if is_text(x) else f"{number(x):.15g}".replace("nan", "NaN") for x in row]
        for row in nd(cells)
    ]
    csv.writer(lines, delimiter=delimiter, lineterminator="\n").writerows(rows)
    return write_text(as_path(text(file), ".txt"), lines.getvalue())


@builtin(Gives.NOTHING)
def writetable(x: Table, file: Any, *options: Any) -> None:
    plain = Table(
        {n: cellstr(c) if isinstance(c, Categorical) else c for n, c in x._columns.items()}
    )
    given = options_of(options)
    heading = [cell_of(x._names())] if given.get("writevariablenames", True) else []
    write_cells(joined([*heading, table2cell(plain)], 0), file, *options)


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


define("writecell", write_cells, Gives.NOTHING)
define("head", lambda x, count=8: x[1 : min(whole(count), shape_of(x)[0]), :])
