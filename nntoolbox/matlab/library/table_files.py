"""Reading tables, matrices and cells. The options are declared in `files.tables.settings`."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Literal

import numpy as np

from nntoolbox import files
from nntoolbox.errors import FileError, UnsupportedError
from nntoolbox.files.source import Source
from nntoolbox.files.tables.data_warnings import warn_of_summary
from nntoolbox.files.tables.grid import EMPTY, MISSING, NUMBER
from nntoolbox.files.tables.readers import HeadedColumns, read_cells, read_columns
from nntoolbox.files.tables.settings import Reading, TableReading
from nntoolbox.files.tables.workbook import EXTENSIONS, Workbook
from nntoolbox.files.workspace import holds_variables
from nntoolbox.matlab.bridge import from_python, to_python
from nntoolbox.matlab.library.conversions import field_values
from nntoolbox.matlab.library.date_text import are_dates
from nntoolbox.matlab.library.datetimes import column_of_times
from nntoolbox.matlab.library.folders import on_path
from nntoolbox.matlab.library.storage import read_variables
from nntoolbox.matlab.library.table_class import Table, listed, unused, variable_names
from nntoolbox.matlab.registry import FUNCTIONS, Gives, builtin
from nntoolbox.matlab.values.array import cell_of, contents, held, struct_of
from nntoolbox.matlab.values.bases import MatlabError
from nntoolbox.matlab.values.dtypes import STRING, Data, flat, floats, kind_of, nd, texts
from nntoolbox.options import Text, choose

_ANY_TABLE = (".txt", ".csv", ".dat", *EXTENSIONS)
_TYPES = ["double", "single", "logical", "char", "string", "categorical", "datetime", "duration"]
_TYPES += [f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)]


def plain(value: Any) -> Any:
    """Return an argument or an option's value as Python holds it. ``[]`` is None."""
    if value is None or (kind_of(value) == "f" and not nd(value).size):
        return None
    return to_python(value, whole_numbers=True)


@builtin()
def xlsread(
    file: Any,
    sheet: Any = None,
    area: Any = None,
    mode: Literal["basic"] | None = None,  # we never need Excel, so this changes nothing
    *,
    nargout: int = 1,
) -> Any:
    """Read a spreadsheet: [num, txt, raw] = xlsread(file, sheet, range)."""
    name = on_path(file, (*EXTENSIONS, ".csv"))
    found = files.xlsread(name, plain(sheet), plain(area) or None, nargout=max(nargout, 1))
    return tuple(map(from_python, found)) if nargout > 1 else found


@builtin()
def sheetnames(file: Any) -> Data:
    """Return the names of a spreadsheet's sheets, as a string column."""
    names = Workbook(Source.open(on_path(file, EXTENSIONS), EXTENSIONS)).names
    return np.array(names, STRING).reshape(-1, 1)


@builtin()
def xlsfinfo(file: Any) -> tuple[str, Any]:
    """Tell whether a file is a spreadsheet: [status, sheets] = xlsfinfo(file)."""
    source = Source.open(on_path(file, EXTENSIONS), EXTENSIONS)
    try:
        return "Microsoft Excel Spreadsheet", cell_of(Workbook(source).names)
    except FileError as error:
        return "", str(error)


@builtin(Gives.ARRAY)
def readmatrix(file: Any, *options: Any) -> Any:
    """Read the numbers below the headers of a text file or spreadsheet.

    Options: Sheet, Range, NumHeaderLines, Delimiter, DecimalSeparator, Encoding, FileType,
    TreatAsMissing and CommentStyle. The result of detectImportOptions may come before them.
    """
    if options and kind_of(options[0]) == "V":
        columns = readtable(file, setvartype(options[0], "double"), *options[1:])._columns.values()
        return np.hstack([floats(c) for c in columns])
    return files.readmatrix(on_path(file, _ANY_TABLE), *map(plain, options))


@builtin(Gives.ARRAY)
def csvread(file: Any, row: int = 0, column: int = 0, area: Any = None) -> Any:
    """Read a file of numbers and commas, from a row and a column that count from 0."""
    return files.csvread(on_path(file, _ANY_TABLE), row, column, plain(area))


@builtin(Gives.ARRAY)
def dlmread(file: Any, delimiter: str = "", row: Any = 0, column: int = 0, area: Any = None) -> Any:
    """Read a delimited file of numbers: dlmread(file, delimiter, row, column), counted from 0."""
    return files.dlmread(on_path(file, _ANY_TABLE), delimiter, plain(row), column, plain(area))


@builtin()
def importdata(file: Any, delimiter: str = "", header_lines: int | None = None) -> Any:
    """Read a MAT-file, a spreadsheet or a text file: importdata(file, delimiter, headerlines)."""
    name = on_path(file, (".mat", *_ANY_TABLE))
    source = Source.open(name, (".mat", *_ANY_TABLE))
    if not holds_variables(source) or delimiter or header_lines is not None:
        return from_python(files.importdata(source.name, delimiter, header_lines))
    variables = read_variables(source.name).variables
    return variables.popitem()[1] if len(variables) == 1 else struct_of(variables)


@builtin()
def readcell(file: Any, *options: Any) -> Any:
    """Read every cell of a text file or spreadsheet, with the options of readmatrix.

    An empty cell is NaN.
    """
    settings = Reading.of("readcell", [*map(plain, options)])
    cells = read_cells(on_path(file, _ANY_TABLE), settings)
    values = (cells.around(cells.kinds != EMPTY) if settings.Range is None else cells).values()
    return cell_of(flat(values).tolist(), values.shape)


def _valid_name(header: str) -> str:
    name = re.sub(r"\s+(\w?)", lambda found: found[1].upper(), header.strip())
    name = re.sub(r"\W", "_", name, flags=re.ASCII)
    return name if name[:1].isalpha() or not name else "x" + name


def _names(table: HeadedColumns, settings: TableReading) -> list[str]:
    preserves = settings.PreserveVariableNames or settings.VariableNamingRule == "preserve"
    names: dict[str, None] = {}
    for k, header in enumerate(table.names, 1 - settings.ReadRowNames):
        name = (header if preserves else _valid_name(header)) or (f"Var{k}" if k else "Row")
        names[unused(name, names)] = None
    return list(names)


def _columns(file: Any, settings: TableReading) -> HeadedColumns:
    """With no numbers to go by, the first row is the heading, unless it holds a date."""
    table = read_columns(on_path(file, _ANY_TABLE), settings)
    warn_of_summary(table.data)
    if settings.ReadVariableNames is None and not (table.data.kinds == NUMBER).any():
        tops = ([name, *table.texts(j)[:1]] for j, name in enumerate(table.names) if name)
        if any(map(are_dates, tops)):
            return _columns(file, replace(settings, ReadVariableNames=False))
    return table


def _times(table: HeadedColumns, j: int, kind: str = "") -> Any:
    """A sheet's dates arrive as text of one form, which is not how the sheet shows them."""
    is_sheet = table.data.name.lower().endswith(EXTENSIONS)
    lines = table.texts(j)
    is_missing = table.data.kinds[:, j] == MISSING
    lines = ["" if blank else line for line, blank in zip(lines, is_missing)]
    return column_of_times(lines, kind, keeps_format=not is_sheet)


def _types(table: HeadedColumns, settings: TableReading) -> list[Any]:
    """Return the type of each variable. For dates and durations, it is the variable itself."""
    as_text = {"datetime": settings.DatetimeType, "duration": settings.DurationType}
    wanted = [kind for kind, choice in as_text.items() if choice == kind]

    def type_of(j: int) -> Any:
        if not table.is_text(j):
            return "double"
        is_label = settings.ReadRowNames and not j
        times = (
            _times(table, j, "" if wanted[1:] else wanted[0]) if wanted and not is_label else None
        )
        return settings.TextType if times is None else times

    return [*map(type_of, range(len(table.names)))]


def _known_type(kind: str) -> str:
    return choose("A variable's type", kind, _TYPES)


def _variable(table: HeadedColumns, j: int, kind: Any) -> Any:
    if not isinstance(kind, str):
        return kind
    kind = _known_type(kind)
    if kind in ("datetime", "duration"):
        if (times := _times(table, j, kind)) is None:
            raise table.data.error(
                f"column {j + 1} has no {kind} of a usual form. Read it as text."
            )
        return times
    if kind == "double":
        return table.numbers(j)[:, np.newaxis]
    if kind == "char":
        return cell_of(table.texts(j), (-1, 1))
    is_words = kind in ("string", "categorical")
    column = np.array(table.texts(j), STRING) if is_words else table.numbers(j)
    return FUNCTIONS[kind].call(held(column[:, np.newaxis]))


def _assembled(
    table: HeadedColumns, names: Sequence[str], types: Sequence[Any], has_rows: bool
) -> Table:
    columns = {names[j]: _variable(table, j, types[j]) for j in range(has_rows, len(names))}
    if not has_rows or not names:
        return Table(columns)
    return Table(columns, table.texts(0), {"DimensionNames": cell_of([names[0], "Variables"])})


@builtin()
def readtable(file: Any, *options: Any) -> Table:
    """Read a text file or spreadsheet as a table.

    Options: those of readmatrix, and ReadVariableNames, ReadRowNames, VariableNamingRule,
    TextType, DatetimeType and DurationType. The result of detectImportOptions may come before them.
    """
    if options and kind_of(options[0]) == "V":
        return _read_as_set(file, *options)
    settings = TableReading.of("readtable", [*map(plain, options)])
    table = _columns(file, settings)
    names, types = _names(table, settings), _types(table, settings)
    return _assembled(table, names, types, settings.ReadRowNames)


def _read_as_set(file: Any, chosen: Any, *options: Any) -> Table:
    """Read with the result of ``detectImportOptions``, whose added fields are options too."""
    fields = field_values(chosen)
    names, types = fields.pop("VariableNames"), texts(fields.pop("VariableTypes"))
    selected, detected = fields.pop("SelectedVariableNames"), texts(fields.pop("DetectedNames"))
    lines, area = fields.pop("DataLines", None), fields.pop("DataRange", None)
    pairs = [*contents(fields.pop("Options")), *(x for pair in fields.items() for x in pair)]
    settings = TableReading.of("readtable", [*map(plain, [*pairs, *options])])
    if lines is not None:
        first, last = [*flat(floats(lines)).tolist(), np.inf][:2]
        if nd(lines).size > 2:
            raise UnsupportedError("DataLines is supported with one range of lines.")
        area = f"{first:.0f}:{min(last, 2**31):.0f}"
    if area is not None:
        settings = replace(settings, Range=plain(area), ReadVariableNames=False)
        settings = replace(settings, NumHeaderLines=None, HeaderLines=None)
    table = _columns(file, settings)
    if len(table.names) != len(types):
        raise MatlabError(f"The options have {len(types)} variables, the file {len(table.names)}.")
    names = variable_names(names, len(types))
    found = _assembled(table, names, types, settings.ReadRowNames)
    if listed(selected) == detected:
        return found
    renamed = dict(zip(detected, names)) | dict(zip(names, names))
    is_named = kind_of(selected) in "UOT"
    return found[:, cell_of([renamed.get(n, n) for n in texts(selected)]) if is_named else selected]


@builtin()
def detectImportOptions(file: Any, *options: Any) -> Any:
    """Return options for readtable, as a struct. It takes the options of readtable.

    Change VariableNames, VariableTypes or SelectedVariableNames, or set DataLines, DataRange or
    any option of readtable.
    """
    settings = TableReading.of("detectImportOptions", [*map(plain, options)])
    table = _columns(file, settings)
    names = dict.fromkeys(
        ["VariableNames", "SelectedVariableNames", "DetectedNames"],
        cell_of(_names(table, settings)),
    )
    types = cell_of([x if isinstance(x, str) else x._class for x in _types(table, settings)])
    return struct_of(names | {"VariableTypes": types, "Options": cell_of(options)})


@builtin()
def setvartype(options: Any, which: Text, kind: Text = None) -> Any:
    """Set the type of some variables, or of all, in the result of detectImportOptions."""
    fields = field_values(options)
    if not fields.keys() >= {"VariableNames", "VariableTypes"}:
        raise MatlabError("setvartype needs the result of detectImportOptions.")
    types = dict(zip(texts(fields["VariableNames"]), texts(fields["VariableTypes"])))
    chosen = list(types) if kind is None else Table(dict.fromkeys(types, 0.0))._known(which)
    kinds = [_known_type(word) for word in texts(which if kind is None else kind)]
    types |= dict(zip(chosen, kinds * len(chosen) if len(kinds) == 1 else kinds, strict=True))
    return struct_of(fields | {"VariableTypes": cell_of(list(types.values()))})
