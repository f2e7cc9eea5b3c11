"""Spreadsheets as grids, whatever their extension says."""

import datetime
import io
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import numpy as np

from nntoolbox.errors import TooBigError, ToolboxError, import_extra
from nntoolbox.files.source import Source, check_size
from nntoolbox.files.tables.grid import Grid, count

EXTENSIONS = (".xls", ".xlsx", ".xlsm", ".xlsb", ".ods")
_HEADER_ROWS = 10


class Workbook:
    """An open spreadsheet."""

    def __init__(self, source: Source) -> None:
        self._source = source
        calamine = import_extra("python_calamine", "files")
        with spreadsheet_errors(source):
            self._book = calamine.load_workbook(io.BytesIO(source.data))
        self.names: list[str] = self._book.sheet_names

    def grid(self, sheet: Any = None) -> Grid:
        """Read a sheet, given by name or by its number from 1, with cell A1 at the top left."""
        index = self._index(sheet)
        with spreadsheet_errors(self._source):
            cells = self._book.get_sheet_by_index(index, load_merged_cells=False)
            height, width = (last + 1 for last in cells.end or (-1, -1))
            grid = Grid.blank(self._source.name, height, width)
            rows = cells.to_python(skip_empty_area=False)
        for i, row in enumerate(rows[:_HEADER_ROWS]):
            grid.put(np.s_[i, :], row, _value)
        for j, column in enumerate(zip(*rows[_HEADER_ROWS:])):
            if set(map(type, column)) <= {float, int}:
                grid.put_numbers(np.s_[_HEADER_ROWS:, j], column)
            else:
                grid.put(np.s_[_HEADER_ROWS:, j], column, _value)
        if len(self.names) == 1:
            return grid
        return replace(grid, advice=f" This is sheet {index + 1}. {self._listing()}")

    def _listing(self) -> str:
        return f"Its sheets are {', '.join(f'{i} {s!r}' for i, s in enumerate(self.names, 1))}."

    def _index(self, sheet: Any) -> int:
        if sheet is None or (isinstance(sheet, str) and not sheet):
            return 0
        if isinstance(sheet, str):
            for index, name in enumerate(self.names):
                if name.strip().lower() == sheet.strip().lower():
                    return index
        elif 1 <= (number := count(sheet, "A sheet")) <= len(self.names):
            return number - 1
        raise self._source.error(f"it has no sheet {sheet!r}. {self._listing()}")


@contextmanager
def spreadsheet_errors(source: Source) -> Iterator[None]:
    """Check a spreadsheet's unpacked size, and name the file in whatever a library raises."""
    try:
        if source.data.startswith(b"PK"):
            with zipfile.ZipFile(io.BytesIO(source.data)) as archive:
                check_size(source.name, sum(part.file_size for part in archive.infolist()))
        yield
    except (ToolboxError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # a Rust panic is no Exception
        if "limit exceeded" in str(error):
            raise TooBigError(f"Cannot read '{source.name}': {error}.") from error
        raise source.error(
            f"it is cut short, damaged, protected by a password or no spreadsheet ({error})."
        ) from error


def _value(cell: Any) -> float | str:
    """As Excel hands cells to MATLAB: a date is text, and a time a fraction of a day."""
    if isinstance(cell, datetime.time):
        cell = datetime.datetime.combine(datetime.date.min, cell) - datetime.datetime.min
    if isinstance(cell, datetime.timedelta):
        return cell / datetime.timedelta(days=1)
    return float(cell) if isinstance(cell, int | float) else str(cell)
