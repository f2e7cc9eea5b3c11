"""Writing tables, matrices and cells. The options are declared in `files.tables.settings`."""

from collections.abc import Sequence
from typing import Any, Literal

import numpy as np

from nntoolbox import files
from nntoolbox.arrays import shape_text
from nntoolbox.errors import ToolboxError, warn
from nntoolbox.files.source import as_path
from nntoolbox.files.tables.settings import TableWriting, Writing
from nntoolbox.files.tables.writers import Layout, write_table, writes_sheet
from nntoolbox.matlab.library.folders import changed, path_of
from nntoolbox.matlab.library.formatting import formatted, unescaped
from nntoolbox.matlab.library.table_files import plain
from nntoolbox.matlab.library.tables import checked_table
from nntoolbox.matlab.registry import FUNCTIONS, Gives, builtin
from nntoolbox.matlab.values.array import struct_of
from nntoolbox.matlab.values.bases import MatlabError, Opaque
from nntoolbox.matlab.values.dtypes import (
    Data,
    class_of,
    is_text,
    kind_of,
    nd,
    shape_of,
    text,
    texts,
    whole,
)
from nntoolbox.options import Declaration, Readers, choose

_READERS = Readers(is_text, {str: text, int: whole, bool: bool})


def _fields(x: Any, is_sheet: bool = False) -> Data:
    """Return a value as a matrix of doubles, or of numbers, text, a sheet's dates and None."""
    if is_sheet and class_of(x) == "datetime":
        return x._cells()
    if isinstance(x, Opaque):
        if not x._method("string"):
            raise MatlabError(f"A {x._class} cannot be written as a matrix.")
        x = FUNCTIONS["string"].call(x)
    data = nd(x)
    kind = data.dtype.kind
    if kind in "Vc":
        raise MatlabError(f"A {'complex' if kind == 'c' else 'struct'} array cannot be written.")
    if kind == "U":
        return np.array(texts(data), object)[:, np.newaxis]
    data = data.reshape(len(data), int(np.prod(data.shape[1:])), order="F")
    if kind == "O":
        return np.hstack([_spread(column) for column in data.T] or [data])
    if data.dtype == np.float32:  # with the digits that a single has
        return data.astype(str).astype(float)
    return data if kind == "f" else data.astype(object)


def _spread(elements: Data) -> Data:
    """Give a cell's column as many columns as its longest element needs."""
    rows = [
        [float(x)] if isinstance(x, float) else _fields(x).ravel("F").tolist() for x in elements
    ]
    width = max([1, *map(len, rows)])
    return np.array([row + [None] * (width - len(row)) for row in rows], object).reshape(-1, width)


def _write(file: Any, table: Data, settings: Writing, *more: Any) -> None:
    write_table(path_of(file), table, settings, *more)
    changed(path_of(file))


def _default_file(file: Any, names: Sequence[str], fallback: str) -> Any:
    return file if file is not None else f"{(names[0] if names else '') or fallback}.txt"


@builtin(Gives.NOTHING)
def writematrix(x: Any, file: Any = None, *options: Any, names: Sequence[str] = ()) -> None:
    """Write a matrix as delimited text, or into a spreadsheet.

    Options: Delimiter, WriteMode, Sheet, Range, FileType, QuoteStrings and Encoding.
    """
    settings = Writing.of("writematrix", [*map(plain, options)])
    file = _default_file(file, names, "matrix")
    _write(file, _fields(x, writes_sheet(path_of(file), settings)), settings)


@builtin(Gives.NOTHING)
def writecell(x: Any, file: Any = None, *options: Any, names: Sequence[str] = ()) -> None:
    """Write a cell of numbers and text, with the options of writematrix."""
    settings = Writing.of("writecell", [*map(plain, options)])
    if kind_of(x) != "O":
        raise MatlabError(f"writecell needs a cell, but got a {class_of(x)} array.")
    _write(_default_file(file, names, "cell"), _fields(x), settings)


@builtin(Gives.NOTHING)
def writetable(x: Any, file: Any = None, *options: Any, names: Sequence[str] = ()) -> None:
    """Write a table, with the options of writematrix, WriteVariableNames and WriteRowNames.

    Rows that are appended to a file get no heading, unless it is asked for.
    """
    settings = TableWriting.of("writetable", [*map(plain, options)])
    table, file = checked_table(x), _default_file(file, names, "table")
    is_sheet = writes_sheet(path_of(file), settings)
    blocks = [(name, _fields(column, is_sheet)) for name, column in table._columns.items()]
    if settings.WriteRowNames and table._rows:
        corner = texts(table._properties()["DimensionNames"])[0]
        blocks.insert(0, (corner, np.array(table._rows, object)[:, np.newaxis]))
    heading = [
        name if block.shape[1] == 1 else f"{name}_{k + 1}"
        for name, block in blocks
        for k in range(block.shape[1])
    ]
    has_heading = settings.WriteVariableNames
    if has_heading is None:
        has_heading = settings.WriteMode != "append" or not _has_rows(file, settings)
    rows = np.hstack([np.empty((table._size()[0], 0), object), *(block for _, block in blocks)])
    _write(file, rows, settings, heading if has_heading else ())


def _has_rows(file: Any, settings: Writing) -> bool:
    is_sheet = writes_sheet(path_of(file), settings)
    path = as_path(path_of(file), ".xlsx" if is_sheet else ".txt")
    if not path.is_file():
        return False
    if is_sheet and isinstance(settings.Sheet, str):
        return settings.Sheet.lower() in map(
            str.lower, texts(FUNCTIONS["sheetnames"].call(str(path)))
        )
    return bool(path.stat().st_size)


@builtin(Gives.NOTHING)
def xlswrite(
    file: Any, x: Any, sheet: Any = None, area: Any = None, *, nargout: int
) -> tuple[bool, Any]:
    """Write into a spreadsheet: [status, message] = xlswrite(file, A, sheet, range)."""
    if len(shape_of(x)) > 2:
        raise MatlabError(f"xlswrite needs a matrix, but got {shape_text(shape_of(x))} values.")
    table = nd(x).astype(object) if kind_of(x) == "U" else _fields(x)  # a letter in each cell
    message = ""
    try:
        files.xlswrite(path_of(file), table, plain(sheet), plain(area))
    except ToolboxError as error:
        if not nargout:
            raise
        warn(message := str(error))
    changed(path_of(file))
    return not message, struct_of({"message": message, "identifier": ""})


def _write_delimited(
    file: Any,
    x: Any,
    appends: bool,
    *,
    delimiter: str = ",",
    roffset: int = 0,
    coffset: int = 0,
    precision: Any = 5,
    newline: Literal["pc", "unix"] = "unix",
) -> None:
    template = text(precision) if is_text(precision) else f"%.{whole(precision)}g"
    if "%" not in template or min(roffset, coffset) < 0:
        raise MatlabError("The precision must be a number or a format, and offsets count from 0.")
    layout = Layout(
        unescaped(delimiter),
        lambda number: formatted(template, [float(number)]),
        "\r\n" if newline == "pc" else "\n",
        roffset,
        coffset,
        extension="",
    )
    mode: Literal["append", "overwrite"] = "append" if appends else "overwrite"
    table = nd(x).astype(object) if kind_of(x) == "U" else _fields(x)
    settings = Writing(FileType="text", WriteMode=mode, QuoteStrings="none")
    _write(file, table, settings, (), layout)


_DELIMITED = Declaration("dlmwrite", _write_delimited)


@builtin(Gives.NOTHING)
def csvwrite(file: Any, x: Any, row: int = 0, column: int = 0) -> None:
    """Write a matrix with commas and five digits, after some empty rows and columns."""
    _write_delimited(file, x, False, roffset=row, coffset=column)


def _is_append(option: Any) -> bool:
    """A misspelt flag is an error. Taken for a delimiter, it would replace the file."""
    word = text(option) if is_text(option) else ""
    return word[:1] == "-" and word[1:].isalpha() and bool(choose("dlmwrite", word, ["-append"]))


@builtin(Gives.NOTHING)
def dlmwrite(file: Any, x: Any, *options: Any) -> None:
    """Write a matrix as delimited text, with five digits unless a precision is given.

    dlmwrite(file, M, delimiter, row, column) and dlmwrite(file, M, '-append') may be followed by
    the options delimiter, roffset, coffset, precision and newline.
    """
    rest = [option for option in options if not _is_append(option)]
    appends, named = len(rest) < len(options), list[Any]()
    for name in ("delimiter", "roffset", "coffset"):  # which may come without their names
        if not rest or (is_text(rest[0]) and (named or text(rest[0]).isalpha())):
            break
        named += [name, rest.pop(0)]
    given, keywords = _DELIMITED.read([file, x, appends, *named, *rest], {}, _READERS)
    _write_delimited(*given, **keywords)
