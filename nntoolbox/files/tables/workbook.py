"""Spreadsheets as grids, whatever their extension says."""

import datetime
import io
import posixpath
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import Any
from xml.etree import ElementTree

import numpy as np

from nntoolbox.errors import TooBigError, ToolboxError, warn
from nntoolbox.files.source import Source, check_size
from nntoolbox.files.tables.grid import Grid, area_of, count

EXTENSIONS = (".xls", ".xlsx", ".xlsm", ".xlsb", ".ods")
_HEADER_ROWS = 10
# A formula whose result is text may rightly have an empty one.
_PENDING_FORMULA = re.compile(
    rb'<c (?![^>]*t="str")[^>]*?\br="(\w+)"[^>]*><f[^>]*(?:/>|>[^<]*</f>)(?:<v ?/>|<v></v>)?</c>'
)


class Workbook:
    """An open spreadsheet."""

    def __init__(self, source: Source) -> None:
        self._source = source
        from python_calamine import load_workbook

        with spreadsheet_errors(source):
            self._book = load_workbook(io.BytesIO(source.data))
        self.names: list[str] = self._book.sheet_names

    def grid(self, sheet: Any = None) -> Grid:
        """Read a sheet, given by name or by its number from 1, with cell A1 at the top left."""
        index = self._index(sheet)
        with spreadsheet_errors(self._source):
            cells = self._book.get_sheet_by_index(index, load_merged_cells=False)
            height, width = (last + 1 for last in cells.end or (-1, -1))
            pending = self._formulas_without_results(index)
            size = np.max([(height, width), *np.add(pending, 1)], axis=0).tolist()
            whole = Grid.blank(self._source.name, *size)
            rows, grid = cells.to_python(skip_empty_area=False), whole[:height, :width]
        for i, row in enumerate(rows[:_HEADER_ROWS]):
            grid.put(np.s_[i, :], row, _value)
        for j, column in enumerate(zip(*rows[_HEADER_ROWS:])):
            if set(map(type, column)) <= {float, int}:
                grid.put_numbers(np.s_[_HEADER_ROWS:, j], column)
            else:
                grid.put(np.s_[_HEADER_ROWS:, j], column, _value)
        if pending:
            whole.put_numbers(tuple(np.transpose(pending)), np.nan)
            row, column = np.add(pending[0], 1)
            warn(
                f"'{whole.name}' has {len(pending)} formula(s) without a stored result, the first "
                f"at row {row}, column {column}. They are read as NaN. To calculate them, open the "
                "file in a spreadsheet program and save it."
            )
        if len(self.names) == 1:
            return whole
        return replace(whole, advice=f" This is sheet {index + 1}. {self._listing()}")

    def _formulas_without_results(self, index: int) -> list[tuple[int, int]]:
        """Find the cells of an .xlsx sheet that calamine takes for empty, though they are not."""
        if not self._source.data.startswith(b"PK"):
            return []
        with zipfile.ZipFile(io.BytesIO(self._source.data)) as archive:
            if "xl/workbook.xml" not in archive.namelist():
                return []
            sheet = ElementTree.fromstring(archive.read("xl/workbook.xml")).findall(".//{*}sheet")[
                index
            ]
            link = next(value for key, value in sheet.items() if key.endswith("}id"))
            links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
            target = next(item.get("Target", "") for item in links if item.get("Id") == link)
            with suppress(KeyError):
                xml = archive.read(posixpath.join("/xl", target)[1:])
                found = _PENDING_FORMULA.findall(xml) if b"</f>" in xml else []
                areas = (area_of(reference.decode()) for reference in found)
                return [(rows.start, columns.start) for rows, columns in areas]
        return []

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
