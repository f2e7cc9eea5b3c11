"""MATLAB's functions that write a table."""

import io
import math
import re
import zipfile
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nntoolbox.arrays import shape_text
from nntoolbox.cells import Cell
from nntoolbox.errors import DataError, FileError, SettingError, TooBigError, import_extra
from nntoolbox.files.atomic import replacing
from nntoolbox.files.source import FileName, Source, as_path
from nntoolbox.files.tables.delimited import delimiter_of
from nntoolbox.files.tables.grid import area_of, check_cells, count
from nntoolbox.files.tables.workbook import spreadsheet_errors
from nntoolbox.options import read_options

_SHEET_ROWS, _SHEET_COLUMNS, _CELL_CHARACTERS, _MAX_SHEETS = 2**20, 2**14, 2**15 - 1, 255
_FRAGILE_PARTS = re.compile(r"xl/(drawings/drawing|charts|media|pivot|slicer|vba|embed|ctrlProp)")


def xlswrite(filename: FileName, A: Any, sheet: Any = None, range: Any = None) -> None:
    """Write numbers and text into a spreadsheet, keeping what its other cells hold.

    The format is always that of .xlsx. NaN leaves a cell empty, and text is never a formula.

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
    """
    if range is None and isinstance(sheet, str) and ":" in sheet:
        sheet, range = None, sheet
    path = as_path(filename, ".xlsx")
    if path.suffix.lower() in (".csv", ".txt"):
        writematrix(path, A)
    else:
        _write_sheet(path, as_table(A, object), sheet, range)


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
    """
    names = ("Delimiter", "Sheet", "Range", "WriteMode")
    delimiter, sheet, reference, mode = read_options("writematrix", pairs, keywords, *names)
    path, numbers = as_path(filename, ".txt"), as_table(A, float)
    is_sheet = path.suffix.lower() in (".xls", ".xlsx")
    modes = ["inplace", "overwritesheet", "replacefile"] if is_sheet else ["overwrite"]
    if mode not in (None, "append", *modes):
        raise SettingError(f"WriteMode is one of append, {', '.join(modes)}; got {mode!r}.")
    if is_sheet:
        _write_sheet(path, numbers, sheet, reference, mode)
        return
    if sheet is not None or reference is not None:
        raise SettingError(f"Sheet and Range need an .xlsx file, but the name is '{path}'.")
    before = Source.open(path).data if mode == "append" and path.exists() else b""
    if before and not before.endswith(b"\n"):
        before += b"\n"
    with replacing(path) as file:
        file.write(before + numbers_as_text(numbers, delimiter_of(delimiter or ",")).encode())


def numbers_as_text(numbers: NDArray[Any], delimiter: str) -> str:
    """Write each row as a line, spelling whole numbers, NaN and Inf as MATLAB does."""
    text = "".join([",".join(map(repr, row)) + "\n" for row in numbers.tolist()])
    for python, matlab in [(".0,", ","), (".0\n", "\n"), ("nan", "NaN"), ("inf", "Inf")]:
        text = text.replace(python, matlab)
    return text.replace(",", delimiter)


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


def _write_sheet(
    path: Path, table: NDArray[Any], sheet: Any, reference: Any, mode: str | None = None
) -> None:
    book = _open_for_writing(path, fresh=mode == "replacefile" or not path.is_file())
    page = _page(book, sheet)
    if mode == "overwritesheet":
        page.delete_rows(1, page.max_row)
    rows, columns = area_of(reference)
    top = page.max_row if mode == "append" and any(page.values) else rows.start
    height, width = table.shape
    if top + height > _SHEET_ROWS or columns.start + width > _SHEET_COLUMNS:
        raise TooBigError(
            f"A sheet has {_SHEET_ROWS} rows and {_SHEET_COLUMNS} columns, too few for "
            f"{shape_text(table.shape)} values. Transpose them, or write a .csv file."
        )
    if top + height > (rows.stop or math.inf) or columns.start + width > (columns.stop or math.inf):
        raise DataError(
            f"{shape_text(table.shape)} values do not fit in the range {reference!r}. "
            "Give only its first cell, or transpose them."
        )
    for i, row in enumerate(table.tolist(), top + 1):
        for j, value in enumerate(row, columns.start + 1):
            _assign(page.cell(i, j), value)
    with replacing(path) as file:
        book.save(file)


def _open_for_writing(path: Path, fresh: bool) -> Any:
    openpyxl = import_extra("openpyxl", "files")
    if fresh:
        book = openpyxl.Workbook()
        book.active.title = "Sheet1"
        return book
    source = Source.open(path)
    refusal = f"Cannot write into '{path}': %s. Write to a new file."
    if not source.data.startswith(b"PK"):
        raise FileError(refusal % "it is not in the .xlsx format")
    with spreadsheet_errors(source):
        if any(map(_FRAGILE_PARTS.match, zipfile.ZipFile(io.BytesIO(source.data)).namelist())):
            raise FileError(refusal % "its charts, pictures or macros would be lost")
        book = openpyxl.load_workbook(io.BytesIO(source.data), rich_text=True)
    for page in book.worksheets:
        check_cells(source.name, page.max_row, page.max_column)
    for cell in _all_cells(book):
        if cell.data_type == "f":
            raise FileError(refusal % "the stored results of its formulas would be lost")
        if isinstance(cell.value, float):
            _assign(cell, cell.value)
    return book


def _all_cells(book: Any) -> Iterable[Any]:
    return (cell for page in book.worksheets for row in page.iter_rows() for cell in row)


def _page(book: Any, sheet: Any) -> Any:
    if isinstance(sheet, str) and sheet:
        if len(sheet) > 31 or re.search(r"[\\/*?:\[\]\x00-\x1f]", sheet):
            raise SettingError(
                rf"A sheet's name has at most 31 characters, none of \/*?:[]; got {sheet!r}."
            )
        same = [page for page in book.worksheets if page.title.lower() == sheet.lower()]
        return same[0] if same else book.create_sheet(sheet)
    number = 1 if sheet is None or isinstance(sheet, str) else count(sheet, "A sheet")
    if not 1 <= number <= _MAX_SHEETS:
        raise SettingError(f"Sheets count from 1 to {_MAX_SHEETS}, but got {number}.")
    while len(book.worksheets) < number:
        book.create_sheet(f"Sheet{len(book.worksheets) + 1}")
    return book.worksheets[number - 1]


def _assign(cell: Any, value: Any) -> None:
    if isinstance(value, np.ndarray | np.generic) and value.size <= 1:
        value = value.item() if value.size else None
    if isinstance(value, float) and not math.isfinite(value):
        value = None if math.isnan(value) else "Inf" if value > 0 else "-Inf"
    if isinstance(value, float):  # openpyxl would round it to 16 digits
        cell.value, cell.data_type = repr(value), "n"
    elif isinstance(value, str):
        if len(value) > _CELL_CHARACTERS or re.search(r"[\x00-\x08\x0b\x0c\x0e-\x1f]", value):
            raise DataError(f"{value!r:.40} is too long for a cell, or has control characters.")
        cell.value, cell.data_type = value, "s"
    elif value is None or isinstance(value, int):
        cell.value = value
    else:
        raise DataError(f"A cell holds one number or text, but got {value!r:.40}.")
