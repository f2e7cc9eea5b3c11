"""Writing cells into a spreadsheet, while keeping all else that it holds."""

import datetime
import io
import math
import re
import zipfile
from collections.abc import Iterable
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nntoolbox.arrays import shape_text
from nntoolbox.errors import DataError, FileError, SettingError, TooBigError
from nntoolbox.files.atomic import replacing
from nntoolbox.files.source import Source
from nntoolbox.files.tables.grid import area_of, check_cells, count
from nntoolbox.files.tables.workbook import spreadsheet_errors

_SHEET_ROWS, _SHEET_COLUMNS, _CELL_CHARACTERS, _MAX_SHEETS = 2**20, 2**14, 2**15 - 1, 255
_FRAGILE_PARTS = re.compile(r"xl/(drawings/drawing|charts|media|pivot|slicer|vba|embed|ctrlProp)")


def write_sheet(
    path: Path, table: NDArray[Any], sheet: Any, reference: Any, mode: str | None
) -> None:
    """Write a matrix of numbers and text at a range of a sheet, or below what the sheet holds."""
    if mode == "append" and reference is not None:
        raise SettingError("Give either a Range or the WriteMode 'append', not both.")
    book = _open_for_writing(path, fresh=mode == "replacefile" or not path.is_file())
    page = _page(book, sheet)
    if mode == "overwritesheet":
        page.delete_rows(1, page.max_row)
    rows, columns = area_of(reference)
    top, left = rows.start, columns.start
    if mode == "append":
        filled = [cell for cell in _cells(page) if cell.value is not None]
        top = max((cell.row for cell in filled), default=0)
        left = min((cell.column - 1 for cell in filled), default=0)
    height, width = table.shape
    if top + height > _SHEET_ROWS or left + width > _SHEET_COLUMNS:
        raise TooBigError(
            f"A sheet has {_SHEET_ROWS} rows and {_SHEET_COLUMNS} columns, too few for "
            f"{shape_text(table.shape)} values. Transpose them, or write a .csv file."
        )
    if top + height > (rows.stop or math.inf) or left + width > (columns.stop or math.inf):
        raise DataError(
            f"{shape_text(table.shape)} values do not fit in the range {reference!r}. "
            "Give only its first cell, or transpose them."
        )
    for i, row in enumerate(table.tolist(), top + 1):
        for j, value in enumerate(row, left + 1):
            _assign(page.cell(i, j), value)
    with replacing(path) as file:
        book.save(file)


def _open_for_writing(path: Path, fresh: bool) -> Any:
    import openpyxl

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
    for cell in chain.from_iterable(map(_cells, book.worksheets)):
        if cell.data_type == "f":
            raise FileError(refusal % "the stored results of its formulas would be lost")
        if isinstance(cell.value, float):
            _assign(cell, cell.value)
    return book


def _cells(page: Any) -> Iterable[Any]:
    return chain.from_iterable(page.iter_rows())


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
    elif value is None or isinstance(value, int | datetime.date):
        cell.value = value
    else:
        raise DataError(f"A cell holds one number or text, but got {value!r:.40}.")
