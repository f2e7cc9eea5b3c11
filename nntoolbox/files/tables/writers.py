"""The one writer of tables, and MATLAB's functions that call it."""

import codecs
import math
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from nntoolbox.arrays import shape_text
from nntoolbox.cells import Cell
from nntoolbox.errors import DataError, FileError, SettingError
from nntoolbox.files.atomic import replacing
from nntoolbox.files.source import FileName, Source, as_path
from nntoolbox.files.tables.delimited import delimiter_of
from nntoolbox.files.tables.settings import Writing
from nntoolbox.files.tables.sheet_writing import write_sheet
from nntoolbox.files.text import encoding_of
from nntoolbox.options import choose

_SHEET_EXTENSIONS = (".xls", ".xlsx", ".xlsm")
_TEXT_EXTENSIONS = (".csv", ".txt", ".dat", ".tsv")


class Layout(NamedTuple):
    """How ``dlmwrite`` and ``csvwrite`` lay out text."""

    delimiter: str | None = None  # it may have several characters, or none
    number: Callable[[Any], str] | None = None  # by default, with the digits that give it back
    line_end: str = "\n"
    rows: int = 0  # empty ones above the data
    columns: int = 0  # empty ones on the left
    extension: str = ".txt"  # for a name that has none


_PLAIN = Layout()


def xlswrite(filename: FileName, A: Any, sheet: Any = None, range: Any = None) -> None:
    """Write numbers and text into a spreadsheet, keeping what its other cells hold.

    The format is that of .xlsx, unless the name is a text file's, such as ``out.csv``.
    NaN leaves a cell empty, and text is never a formula.

    Parameters
    ----------
    filename : str or path
    A : array, Cell or list of rows
        A vector is a row.
    sheet : str or int, optional
        The sheet's name, or its number from 1; it is added if need be. A range with a colon may
        stand here instead.
    range : str, optional
        The first cell, ``'B2'``, or a rectangle that `A` fits in.

    Examples
    --------
    >>> from nntoolbox import xlsread
    >>> import tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     xlswrite(f"{folder}/data.xlsx", [[1, 2]], "Results")
    ...     xlsread(f"{folder}/data.xlsx", "Results")
    array([[1., 2.]])
    """
    if range is None and isinstance(sheet, str) and ":" in sheet:
        sheet, range = None, sheet
    path = as_path(filename, ".xlsx")
    kind = "text" if path.suffix.lower() in _TEXT_EXTENSIONS else "spreadsheet"
    settings = Writing.of("xlswrite", [], {"Sheet": sheet, "Range": range, "FileType": kind})
    write_table(path, as_table(A, object), settings)


def writematrix(A: Any, filename: FileName = "matrix.txt", *pairs: Any, **keywords: Any) -> None:
    """Write a matrix as delimited text or, if the extension says so, into a spreadsheet.

    Numbers get as many digits as it takes to read them back exactly.

    Parameters
    ----------
    A : array
        A vector is a row.
    filename : str or path
    Delimiter : str, default ','
    Sheet, Range : optional
        As in `xlswrite`.
    WriteMode : str, optional
        ``'append'`` adds rows below what is there. A spreadsheet also takes
        ``'overwritesheet'`` and ``'replacefile'``.
    FileType : {'text', 'spreadsheet'}, optional
    Encoding : str, default 'utf-8'

    Examples
    --------
    >>> from nntoolbox import readmatrix
    >>> import tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     writematrix([[1, 2]], f"{folder}/data.csv")
    ...     readmatrix(f"{folder}/data.csv")
    array([[1., 2.]])
    """
    write_table(filename, as_table(A, float), Writing.of("writematrix", pairs, keywords))


def write_table(
    filename: FileName,
    table: NDArray[Any],
    settings: Writing,
    heading: Sequence[str] = (),
    layout: Layout = _PLAIN,
) -> None:
    """Write a matrix of floats, or of numbers, text and None, below an optional heading."""
    is_sheet = writes_sheet(filename, settings)
    path = as_path(filename, ".xlsx" if is_sheet else layout.extension)
    if is_sheet:
        unfit = settings.Delimiter or settings.Encoding or settings.QuoteStrings != "minimal"
        if unfit or settings.WriteMode == "overwrite":
            raise SettingError(
                "Delimiter, Encoding, QuoteStrings and the WriteMode 'overwrite' are for text "
                f"files, but '{path}' is a spreadsheet."
            )
        rows = np.vstack([np.array([heading], object), table]) if heading else table
        write_sheet(path, rows, settings.Sheet, settings.Range, settings.WriteMode)
        return
    if settings.Sheet is not None or settings.Range is not None:
        raise SettingError(f"Sheet and Range need an .xlsx file, but the name is '{path}'.")
    if settings.WriteMode not in (None, "overwrite", "append"):
        raise SettingError(f"A text file's WriteMode is overwrite or append: {settings.WriteMode}.")
    _write_text(path, _as_text(table, heading, settings, layout), settings)


def writes_sheet(filename: FileName, settings: Writing) -> bool:
    """Whether a spreadsheet is asked for, rather than text."""
    if settings.FileType:
        return settings.FileType == "spreadsheet"
    if (suffix := as_path(filename).suffix.lower()) in (".xlsb", ".ods"):
        raise SettingError(f"A {suffix} file cannot be written. Write an .xlsx file.")
    return suffix in _SHEET_EXTENSIONS


def _as_text(table: NDArray[Any], heading: Sequence[str], settings: Writing, layout: Layout) -> str:
    delimiter = layout.delimiter
    if delimiter is None:
        delimiter = delimiter_of(settings.Delimiter or ",")
    if table.dtype == float and layout == _PLAIN and not heading:
        return numbers_as_text(table, delimiter)
    given = settings.QuoteStrings
    quoting = given if isinstance(given, str) else "all" if given else "none"
    quoting = choose("QuoteStrings", quoting, ["minimal", "all", "none"])
    number, special = layout.number or _exact, {delimiter, '"', "\n", "\r"}

    def field(value: Any, quoting: str = quoting) -> str:
        if not isinstance(value, str):
            return "" if value is None else number(value)
        is_quoted = quoting == "all" or (quoting == "minimal" and not special.isdisjoint(value))
        return '"' + value.replace('"', '""') + '"' if is_quoted else value

    margin = [""] * layout.columns
    lines = [delimiter.join(margin + [""] * table.shape[1])] * layout.rows
    lines += [delimiter.join(field(name, "minimal") for name in heading)] if heading else []
    lines += [delimiter.join([*margin, *map(field, row)]) for row in table.tolist()]
    return "".join(line + layout.line_end for line in lines)


def _exact(value: Any) -> str:
    if isinstance(value, np.ndarray | np.generic) and value.size <= 1:
        value = value.item() if value.size else None
    if isinstance(value, float):
        return repr(value).removesuffix(".0") if math.isfinite(value) else _spelt(repr(value))
    if isinstance(value, int):
        return str(int(value))
    if value is None:
        return ""
    raise DataError(f"A field holds one real number or text, but got {value!r:.40}.")


def _spelt(text: str) -> str:
    return text.replace("nan", "NaN").replace("inf", "Inf")


def numbers_as_text(numbers: NDArray[Any], delimiter: str) -> str:
    """Write each row as a line, spelling whole numbers, NaN and Inf as MATLAB does."""
    text = "".join([",".join(map(repr, row)) + "\n" for row in numbers.tolist()])
    return _spelt(text.replace(".0,", ",").replace(".0\n", "\n")).replace(",", delimiter)


def _write_text(path: Path, text: str, settings: Writing) -> None:
    """Rows that are appended get the encoding that the file has."""
    before, encoding = b"", settings.Encoding or "utf-8"
    if settings.WriteMode == "append" and path.exists():
        old = Source.open(path)
        if old.is_workbook or old.is_mat:
            raise FileError(f"Cannot append to '{path}': it is not a text file.")
        before, encoding = old.data, settings.Encoding or encoding_of(old.data, old.name)
    try:
        encoder = codecs.getincrementalencoder(encoding)()
        if before:
            encoder.encode("")  # the file already has its byte order mark
            if not before.endswith((encoder.encode("\n"), encoder.encode("\r"))):
                text = "\n" + text
        data = encoder.encode(text)
    except (UnicodeError, LookupError) as error:
        raise FileError(f"Cannot write '{path}' as {encoding} text ({error}).") from error
    with replacing(path) as file:
        file.write(before + data)


def as_table(A: Any, dtype: type) -> NDArray[Any]:
    """Return what is to be written, as a matrix of floats or of objects."""
    try:
        if dtype is float and np.iscomplexobj(A):
            raise TypeError("it is complex")
        table: NDArray[Any] = np.array(A.elements if isinstance(A, Cell) else A, dtype, ndmin=2)
    except (TypeError, ValueError) as error:
        raise DataError(f"Expected a matrix of real numbers to write ({error}).") from error
    if table.ndim > 2:
        raise DataError(f"Expected a matrix to write, but got {shape_text(table.shape)} values.")
    return table
