"""How `importdata` sorts a table into numbers and text."""

import re
from typing import Any

import numpy as np

from nntoolbox.cells import Cell
from nntoolbox.fields import Struct
from nntoolbox.files.source import Source
from nntoolbox.files.tables.data_warnings import warn_of_lost_numbers
from nntoolbox.files.tables.grid import MISSING, NUMBER, TEXT, Grid, count
from nntoolbox.files.tables.readers import as_text, open_grid, trim_to_numbers
from nntoolbox.files.tables.settings import Reading
from nntoolbox.files.tables.workbook import Workbook
from nntoolbox.files.text import decode


def import_table(source: Source, delimiter: str, headerlines: int | None) -> Any:
    """Read a text file or every sheet of a spreadsheet."""
    if not source.is_workbook:
        return _import_text(source, delimiter, headerlines)
    book = Workbook(source)
    grids = {name: book.grid(i).used() for i, name in enumerate(book.names, 1)}
    sheets = {name: _sheet_parts(grid) for name, grid in grids.items() if grid.kinds.size}
    if not sheets:
        raise source.error("it is empty.")
    if len(sheets) == 1:
        return _simplest(sheets.popitem()[1])
    parts: dict[str, Any] = {}
    for name, sheet in sheets.items():
        for part, value in sheet.items():
            parts.setdefault(part, {})[_field_name(name, sheets)] = value
    return _simplest({part: Struct(by_sheet) for part, by_sheet in parts.items()})


def _field_name(sheet: str, others: dict[str, Any]) -> str:
    """MATLAB makes "my data" into myData."""
    name = re.sub(r"\s+(\w)", lambda match: match[1].upper(), sheet)
    return sheet if name in others else name


def _simplest(parts: dict[str, Any]) -> Any:
    return parts.popitem()[1] if len(parts) == 1 else Struct(parts)


def _sheet_parts(cells: Grid) -> dict[str, Any]:
    data = trim_to_numbers(cells)
    text = cells.around(cells.kinds >= MISSING)
    warn_of_lost_numbers(data)
    parts: dict[str, Any] = {"data": data.numbers.copy()} if data.kinds.size else {}
    if text.kinds.size:
        parts["textdata"] = Cell(text.texts())
        if np.array_equal(text.columns, data.columns) and text.rows[-1] < data.rows[0]:
            parts["colheaders"] = Cell(text.texts()[-1:])
        elif np.array_equal(text.rows, data.rows) and text.columns[-1] < data.columns[0]:
            parts["rowheaders"] = Cell(text.texts()[:, -1:])
    return parts


def _import_text(source: Source, delimiter: str, headerlines: int | None) -> Any:
    cells = open_grid(source, Reading(Delimiter=delimiter)).without_empty_rows()
    if headerlines is None:
        headers, body = cells.split()
    else:
        above = cells.rows < count(headerlines, "headerlines")
        headers, body = cells[above, :], cells[~above, :]
    # As in MATLAB, the data are the numbers to the right of the last column of text.
    is_number = body.kinds == NUMBER
    wordy = np.flatnonzero((body.kinds == TEXT).sum(axis=0) > is_number.sum(axis=0))
    numeric = is_number.any(axis=0) & (np.arange(is_number.shape[1]) > wordy.max(initial=-1))
    if not numeric.any():
        return Cell([[line] for line in _lines(source, cells)])
    left = int(numeric.argmax())
    labels, data = body[:, :left], body[:, left:].used()
    warn_of_lost_numbers(data)
    if not (labels.kinds == TEXT).any():
        labels = labels[:0, :0]
    if not headers.kinds.size and not labels.kinds.size:
        return data.numbers.copy()
    # The last header is cut into columns if it fits the data; a title stays one line.
    names = headers[-1:, :].used().texts()
    fits = names.shape[1] in (len(data.columns), len(data.columns) + len(labels.columns))
    text = np.full((len(headers.rows) + len(labels.rows), max(left, 1)), "", object)
    if fits:
        text = np.full((len(text), max(names.shape[1], text.shape[1])), "", object)
    text[: len(headers.rows), 0] = _lines(source, headers)
    if fits:
        text[len(headers.rows) - 1, : names.shape[1]] = names[0]
    text[len(headers.rows) :, : len(labels.columns)] = np.frompyfunc(as_text, 1, 1)(labels.values())
    parts = Struct(data=data.numbers.copy(), textdata=Cell(text))
    if fits and not labels.kinds.size:
        parts["colheaders"] = Cell(names)
    elif len(labels.columns) == 1 and not headers.kinds.size:
        parts["rowheaders"] = Cell(labels.texts())
    return parts


def _lines(source: Source, cells: Grid) -> list[str]:
    lines = decode(source.data, source.name).split("\n")
    return [lines[row] for row in cells.rows]
