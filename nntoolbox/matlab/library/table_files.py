"""Reading and writing tables."""

import csv
import io
import re
from collections.abc import Sequence
from typing import Any

import numpy as np

from nntoolbox import files
from nntoolbox.files.atomic import write_text
from nntoolbox.files.source import as_path
from nntoolbox.files.tables.readers import read_columns
from nntoolbox.matlab.bridge import from_python, to_python
from nntoolbox.matlab.library.categories import Categorical
from nntoolbox.matlab.library.storage import path_of
from nntoolbox.matlab.library.strings import cellstr, string
from nntoolbox.matlab.library.tables import Table, table2cell
from nntoolbox.matlab.library.types import equal
from nntoolbox.matlab.runtime.registry import Gives, builtin, define, options_of
from nntoolbox.matlab.values.array import cell_of, contents, fields_of, struct_of
from nntoolbox.matlab.values.dtypes import (
    is_text,
    kind_of,
    nd,
    number,
    text,
)
from nntoolbox.matlab.values.joining import joined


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
    headers, columns = read_columns(path_of(file), **given)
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
        return files.xlswrite(
            path_of(file), to_python(cells), given.get("sheet"), given.get("range")
        )
    lines = io.StringIO()
    delimiter = {"tab": "\t", "\\t": "\t", "space": " "}.get(
        given.get("delimiter", ","), given.get("delimiter", ",")
    )
    rows = [
        [text(x) if is_text(x) else f"{number(x):.15g}".replace("nan", "NaN") for x in row]
        for row in nd(cells)
    ]
    csv.writer(lines, delimiter=delimiter, lineterminator="\n").writerows(rows)
    return write_text(as_path(path_of(file), ".txt"), lines.getvalue())


@builtin(Gives.NOTHING)
def writetable(x: Table, file: Any, *options: Any) -> None:
    plain = Table(
        {n: cellstr(c) if isinstance(c, Categorical) else c for n, c in x._columns.items()}
    )
    given = options_of(options)
    heading = [cell_of(x._names())] if given.get("writevariablenames", True) else []
    write_cells(joined([*heading, table2cell(plain)], 0), file, *options)


define("writecell", write_cells, Gives.NOTHING)


def _plain(values: Sequence[Any]) -> list[Any]:
    return [
        None if kind_of(v) == "f" and not nd(v).size else to_python(v, whole_numbers=True)
        for v in values
    ]


def _define_reader(name: str) -> None:
    def read(file: Any, *options: Any, nargout: int) -> Any:
        counted = {"nargout": nargout} if nargout > 1 else {}
        found = getattr(files, name)(path_of(file), *_plain(options), **counted)
        return tuple(map(from_python, found)) if counted else from_python(found)

    define(name, read, Gives.VALUE if name == "importdata" else Gives.ARRAY)


for _name in ("xlsread", "readmatrix", "csvread", "dlmread", "importdata"):
    _define_reader(_name)


@builtin(Gives.NOTHING)
def xlswrite(file: Any, data: Any, *options: Any) -> bool:
    table = cell_of(list(text(data))) if kind_of(data) == "U" else data
    files.xlswrite(path_of(file), to_python(table), *_plain(options))
    return True


@builtin(Gives.NOTHING)
def writematrix(data: Any, file: Any = "matrix.txt", *options: Any) -> None:
    files.writematrix(to_python(data), path_of(file), *_plain(options))


@builtin(Gives.NOTHING, also="csvwrite")
def dlmwrite(file: Any, data: Any, *options: Any) -> None:
    words = _plain(options)
    mode = ["WriteMode", words.pop(words.index("-append"))[1:]] if "-append" in words else []
    given = (
        {"delimiter": words[0]}
        if len(words) % 2
        else dict(zip(map(str.lower, words[::2]), words[1::2]))
    )
    precision = given.get("precision", 5)
    template = precision if isinstance(precision, str) else f"%.{precision}g"
    kept = np.char.mod(template, nd(data)).astype(float)
    files.writematrix(kept, path_of(file), "Delimiter", given.get("delimiter", ","), *mode)
