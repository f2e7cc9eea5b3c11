"""MATLAB's functions that read a table of numbers."""

import re
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from nntoolbox.arrays import Array
from nntoolbox.cells import Cell
from nntoolbox.errors import CallError, SettingError, warn
from nntoolbox.files.source import FileName, Source
from nntoolbox.files.tables.data_warnings import warn_of_lost_numbers, warn_of_text
from nntoolbox.files.tables.delimited import text_grid
from nntoolbox.files.tables.grid import (
    EMPTY,
    MISSING,
    NUMBER,
    TEXT,
    WHOLE,
    Area,
    Grid,
    area_of,
    count,
    kind_of,
)
from nntoolbox.files.tables.notation import AmbiguousNumber, decimal_mark, number_or_text
from nntoolbox.files.tables.settings import Reading, TableReading
from nntoolbox.files.tables.workbook import EXTENSIONS, Workbook
from nntoolbox.files.text import decode

TEXT_EXTENSIONS = (".txt", ".csv", ".dat")


def xlsread(filename: FileName, sheet: Any = None, range: Any = None, *, nargout: int = 1) -> Any:
    """Read the numbers of a spreadsheet.

    Outer rows and columns that hold no number, such as headers, are trimmed. Any other cell
    without a number is NaN. A date counts as text, and a time of day as a fraction of a day.

    Parameters
    ----------
    filename : str or path
        The extension may be left off. A text file is read too.
    sheet : str or int, optional
        The sheet's name, or its number from 1. A range may stand here instead.
    range : str, optional
        Such as ``'B4:G129'``.
    nargout : {1, 2, 3}
        Ask for ``num``, ``num, txt`` or ``num, txt, raw``.

    Returns
    -------
    num : ndarray
    txt : Cell
        The cells that hold text, trimmed likewise, with ``''`` elsewhere.
    raw : Cell
        Every cell, with NaN for an empty one.

    Examples
    --------
    >>> from nntoolbox import xlswrite
    >>> import tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     xlswrite(f"{folder}/data.xlsx", [[1, 2, 3]])
    ...     xlsread(f"{folder}/data.xlsx", 1, "B1:C1")
    array([[2., 3.]])
    """
    if nargout not in (1, 2, 3):
        raise CallError(f"xlsread has 1, 2 or 3 outputs, but nargout is {nargout!r}.")
    if range is None and isinstance(sheet, str) and ":" in sheet:
        sheet, range = None, sheet
    area = area_of(f"{range}:{range}" if _is_one_cell(range) else range)
    source = Source.open(filename, (*EXTENSIONS, ".csv"))
    cells = open_grid(source, Reading(Sheet=sheet))[area]
    if not source.is_workbook:
        cells = cells.without_empty_rows()
    others = []
    if nargout > 1:
        text = cells.around(cells.kinds >= MISSING).texts()
        others = [Cell(text), Cell((cells if range else cells.used()).values())]
    # In a text file, spaces can cut a number out of a title.
    numbers = trim_to_numbers(cells if source.is_workbook else cells.split()[1])
    if nargout > 1:
        warn_of_lost_numbers(numbers)
        return (numbers.numbers.copy(), *others)[:nargout]
    _check_numbers(numbers, cells)
    warn_of_lost_numbers(cells.split()[1])
    return numbers.numbers.copy()


def readmatrix(filename: FileName, *pairs: Any, **keywords: Any) -> Array:
    """Read the numbers below the headers of a text file or spreadsheet.

    Empty cells and text become NaN. Options are given as name-value pairs or as keywords.

    Parameters
    ----------
    filename : str or path
    Sheet : str or int, optional
    Range : str or list of int, optional
        ``'B4:G129'``, ``'A:C'``, a first cell ``'B4'``, or ``[r1, c1, r2, c2]`` counted from 1.
    NumHeaderLines : int, optional
    Delimiter, DecimalSeparator, Encoding : str, optional
        Each of these four is detected unless it is given.
    TreatAsMissing : str, number or list of them, optional
        What stands for an unknown value, such as ``-999``.
    CommentStyle : str, optional
        The mark that begins a comment, which runs to the end of its line.

    Examples
    --------
    >>> from nntoolbox import writematrix
    >>> import tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     writematrix([[1, 2]], f"{folder}/data.csv")
    ...     readmatrix(f"{folder}/data.csv")
    array([[1., 2.]])
    """
    settings = Reading.of("readmatrix", pairs, keywords)
    cells = read_cells(filename, settings)
    if settings.header_lines is not None or area_of(settings.Range)[0] != slice(0, None):
        headers, data = cells[:0, :], cells
    else:
        headers, data = cells.split()
    headers, data = _used_columns(headers, data, settings)
    _check_numbers(data, headers)
    warn_of_lost_numbers(data)
    return np.ascontiguousarray(data.numbers)


class HeadedColumns(NamedTuple):
    """A table with headers."""

    names: list[str]  # empty where a column has none
    data: Grid

    def is_text(self, j: int) -> bool:
        kinds = self.data.kinds[:, j]
        return bool((kinds == TEXT).sum() > (kinds == NUMBER).sum())

    def numbers(self, j: int) -> Array:
        warn_of_text(self.data[:, j : j + 1])
        return self.data.numbers[:, j].copy()

    def texts(self, j: int) -> list[str]:
        return [as_text(value) for value in self.data[:, j : j + 1].values()[:, 0]]


def read_columns(filename: FileName, settings: TableReading) -> HeadedColumns:
    """Read a table whose headers are found, unless the settings say whether it has them."""
    cells = read_cells(filename, settings)
    headers, data = cells.split()
    has_names = settings.ReadVariableNames
    if not data.kinds.size or (has_names and not headers.kinds.any()):  # the first row is like all
        cells = cells.without_empty_rows()
        headers, data = (
            cells[: int(has_names is not False), :],
            cells[int(has_names is not False) :, :],
        )
    elif has_names is False and (settings.Range is not None or settings.header_lines is not None):
        headers, data = cells[:0, :], cells
    headers, data = _used_columns(headers, data, settings)
    filled = (headers.kinds != EMPTY).sum(axis=1)
    if has_names is False or not filled.any():
        return HeadedColumns([""] * len(data.columns), data)
    return HeadedColumns([as_text(name) for name in headers.values()[filled.argmax()]], data)


def csvread(filename: FileName, R1: int = 0, C1: int = 0, range: Any = None) -> Array:
    """Read a comma-separated file of numbers; see `dlmread`, which has the same arguments.

    Examples
    --------
    >>> from nntoolbox import writematrix
    >>> import tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     writematrix([[1, 2]], f"{folder}/data.csv")
    ...     csvread(f"{folder}/data.csv")
    array([[1., 2.]])
    """
    return dlmread(filename, "", R1, C1, range)


def dlmread(
    filename: FileName, delimiter: str = "", R1: Any = 0, C1: int = 0, range: Any = None
) -> Array:
    """Read a delimited file of numbers. An empty field is 0, as in MATLAB, with a warning.

    Parameters
    ----------
    filename : str or path
    delimiter : str, optional
        Detected unless it is given.
    R1, C1 : int, optional
        How many lines and columns to skip. Headers are skipped in any case.
    range : list of int or str, optional
        ``[R1, C1, R2, C2]`` counted from 0, or ``'B2..D5'``. It may stand in place of `R1`.

    Examples
    --------
    >>> from nntoolbox import writematrix
    >>> import tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     writematrix([[1, 2]], f"{folder}/data.csv")
    ...     dlmread(f"{folder}/data.csv")
    array([[1., 2.]])
    """
    if range is None and (isinstance(R1, str) or np.size(R1) > 1):
        range = R1
    if range is None:
        area: Area = (slice(count(R1, "R1"), None), slice(count(C1, "C1"), None))
    else:
        area = area_of(range if isinstance(range, str) else np.add(range, 1))
    source = Source.open(filename, TEXT_EXTENSIONS)
    data = _only_numbers(source, delimiter, area)
    gaps = data.kinds == EMPTY
    if gaps.any():
        warn(
            f"'{data.name}' has {gaps.sum()} empty field(s), the first at {data.first(gaps)}. "
            "They are read as 0, as in MATLAB; readmatrix gives NaN for them."
        )
        return np.where(gaps, 0.0, data.numbers)
    return np.ascontiguousarray(data.numbers)


def load_text(source: Source) -> Array:
    """Read text as `load` does: every row has the same count of numbers."""
    data = _only_numbers(source)
    filled = data.kinds != EMPTY
    counts = filled.sum(axis=1)
    if (counts != counts[0]).any():
        odd = (counts != counts[0]).argmax()
        raise data.error(
            f"line {data.rows[odd] + 1} has {counts[odd]} values, but line {data.rows[0] + 1} "
            f"has {counts[0]}. readmatrix reads such a file, with NaN in the gaps."
        )
    return data.numbers[filled].reshape(len(counts), -1)


def open_grid(source: Source, settings: Reading) -> Grid:
    """Read the cells of a spreadsheet or a text file, whichever `source` holds."""
    if source.is_mat:
        raise source.error("it is a MAT-file. Read it with load.")
    if settings.FileType and (settings.FileType == "spreadsheet") != source.is_workbook:
        raise source.error(f"it is not of the FileType {settings.FileType!r}.")
    if source.is_workbook:
        return Workbook(source).grid(settings.Sheet)
    read = partial(_text_of, source, settings)
    return text_grid(source.data, source.name, read, settings.Delimiter, settings.DecimalSeparator)


def _text_of(source: Source, settings: Reading, data: bytes) -> str:
    text = decode(data, source.name, settings.Encoding or settings.FileEncoding)
    if re.match(r"\s*<(!doctype|html|\?xml|table|meta)", text, re.IGNORECASE):
        raise source.error("it is a web page or XML. Open it in Excel and save it as .xlsx.")
    mark = settings.CommentStyle
    return re.sub(re.escape(mark) + ".*", "", text) if mark else text


def read_cells(filename: FileName, settings: Reading) -> Grid:
    """Return the cells that the options of `readmatrix` pick out, headers included."""
    area = area_of(settings.Range)
    source = Source.open(filename, (*TEXT_EXTENSIONS, *EXTENSIONS))
    if source.is_workbook and (settings.Delimiter or settings.CommentStyle):
        raise SettingError(f"Delimiter and CommentStyle are for text, but '{filename}' is a sheet.")
    if not source.is_workbook and settings.Sheet not in (None, "", 1):
        raise source.error(f"it is a text file, so it has no sheet {settings.Sheet!r}.")
    cells = open_grid(source, settings)[area][settings.header_lines or 0 :, :]
    if source.is_workbook:
        _read_numbers_stored_as_text(cells, settings.DecimalSeparator)
    if marks := settings.missing:
        cells.mark_missing(marks)
    return cells if source.is_workbook else cells.without_empty_rows()


def _used_columns(headers: Grid, data: Grid, settings: Reading) -> tuple[Grid, Grid]:
    """Leave out the empty columns at the sides, unless a range names them."""
    if settings.Range is not None or (data.kinds.size and data.kinds[0].all()):
        return headers, data
    headed = headers.kinds[-1:].any(axis=0) & (headers.columns < headers.fields)
    used = np.flatnonzero((data if data.kinds.size else headers).kinds.any(axis=0) | headed)
    columns = slice(used[0], used[-1] + 1) if used.size else slice(0)
    return headers[:, columns], data[:, columns]


def trim_to_numbers(cells: Grid) -> Grid:
    """Return MATLAB's block of numbers, widened by columns of numbers that are stored as text."""
    if not (cells.kinds == NUMBER).any():
        _read_numbers_stored_as_text(cells)
    block = cells.around(cells.kinds == NUMBER)
    if not block.kinds.size:
        return block
    rows = cells[slice(*np.searchsorted(cells.rows, [block.rows[0], block.rows[-1] + 1])), :]
    was_text = rows.kinds == TEXT
    _read_numbers_stored_as_text(rows)
    is_number = rows.kinds == NUMBER
    is_numeric = is_number.sum(axis=0) > (rows.kinds == TEXT).sum(axis=0)
    added = is_numeric & ~np.isin(rows.columns, block.columns)
    if added.any():
        warn(
            f"'{cells.name}' has a column of numbers that are stored as text, beginning at "
            f"{rows.first(was_text & is_number & added)}. It is read; MATLAB would leave it out."
        )
    return rows.around(
        np.broadcast_to(added | np.isin(rows.columns, block.columns), was_text.shape)
    )


def _read_numbers_stored_as_text(cells: Grid, decimal: str | None = None) -> None:
    text = cells.kinds == TEXT
    words = list(cells.words[text])
    decimal = decimal or decimal_mark(words)

    def read(word: str) -> float | str:
        try:
            return number_or_text(word, decimal)
        except AmbiguousNumber:
            return word

    cells.put(text, words, read)


def _only_numbers(source: Source, delimiter: str = "", area: Area = WHOLE) -> Grid:
    """Find the data for a reader that allows no text among them."""
    cells = open_grid(source, Reading(Delimiter=delimiter))[area]
    if source.is_workbook:
        _read_numbers_stored_as_text(cells)
    data = cells.without_empty_rows().split()[1].used()
    _check_numbers(data, cells)
    text = data.kinds == TEXT
    if text.any():
        raise data.error(
            f"{data.first(text)} is not a number. readmatrix reads such a file, with NaN for text."
        )
    return data


def _check_numbers(data: Grid, context: Grid) -> None:
    if (data.kinds == NUMBER).any():
        return
    for grid in (data, context):
        if (text := grid.kinds == TEXT).any():
            raise grid.error(f"found no numbers, only text: {grid.first(text)}.{grid.advice}")
    raise data.error(f"found no numbers in the sheet or range.{data.advice}")


def _is_one_cell(reference: Any) -> bool:
    return isinstance(reference, str) and reference.isalnum()


def as_text(value: float | str) -> str:
    """Return one cell as text."""
    if kind_of(value) != NUMBER:
        return str(value).strip()
    return "" if np.isnan(value) else f"{value:.15g}"
