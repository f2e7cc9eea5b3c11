"""Text files as a grid: finding the delimiter and the decimal mark, and reading the cells."""

import csv
import re
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from itertools import chain, zip_longest
from statistics import median_high

import numpy as np

from nntoolbox.arrays import Array
from nntoolbox.errors import FileError, SettingError
from nntoolbox.files.tables.grid import MISSING_WORDS, Grid, check_cells
from nntoolbox.files.tables.notation import (
    AmbiguousNumber,
    evident_marks,
    number_or_text,
    readings,
)

_NAMED = {
    "tab": "\t",
    "\\t": "\t",
    "semi": ";",
    "semicolon": ";",
    "bar": "|",
    "comma": ",",
    "space": " ",
}
_CANDIDATES = "\t;|,， "  # a tie goes to the first, since "1,5;2,5" holds two numbers
_SAMPLE_LINES = 30
_COMMENT_MARKS = ("%", "#", "//")
_COMMENT_AFTER_NUMBERS = re.compile(r"^([-+\d.,;eE \t]+?)[ \t]*[%#][ \t]*[^\W\d].*", re.MULTILINE)


def delimiter_of(name: str) -> str:
    """Return the character that MATLAB's name for a delimiter stands for."""
    delimiter = _NAMED.get(name, name) if isinstance(name, str) else ""
    if len(delimiter) != 1 or delimiter in '"\r\n':
        raise SettingError(
            f"A delimiter is one character, or one of {', '.join(_NAMED)}; got {name!r}."
        )
    return delimiter


def text_grid(
    text: str, name: str, delimiter: str | None = None, decimal: str | None = None
) -> Grid:
    """Read delimited text, one row of the grid for each line."""
    if decimal not in (None, ".", ","):
        raise SettingError(f"DecimalSeparator is '.' or ',', but got {decimal!r}.")
    if "%" in text or "#" in text:
        text = _COMMENT_AFTER_NUMBERS.sub(r"\1", text)
    lines = text.split("\n")
    unterminated = bool(lines[-1])
    while lines and not lines[-1].strip(" \t\x1a"):  # DOS ends a file with Ctrl-Z
        lines.pop()
        unterminated = False
    if not lines:
        raise FileError(f"Cannot read '{name}': it is empty.")
    try:
        sample = _sample(lines)
        delimiter = delimiter_of(delimiter) if delimiter else _find_delimiter(sample, decimal)
        decimal = decimal or _find_decimal(_split(sample, delimiter))
        head, block = _block_of_numbers(lines, delimiter, decimal)
        rows = _split(head, delimiter)
    except csv.Error as error:
        raise FileError(f"Cannot read '{name}' as a table: {error}.") from error
    if not block.size:
        _drop_comments(rows)
        if unterminated:
            _check_last_row(rows, name)
    decimal = decimal or _find_decimal(rows) or ("," if _commas_only(rows, delimiter) else None)
    try:
        return _fill(name, rows, block, decimal)
    except AmbiguousNumber as error:
        (cell,) = error.args
        line = next(i for i, row in enumerate(rows, 1) if cell in row)
        raise FileError(
            f"Cannot read '{name}': the comma in {cell!r} on line {line} may mark decimals or "
            "thousands. Say which, with readmatrix(file, DecimalSeparator=',') or '.'."
        ) from None


def _sample(lines: list[str]) -> list[str]:
    """Some lines from all through the file, of those most likely to be data."""
    spread = [line for line in lines[:: len(lines) // _SAMPLE_LINES or 1] if line.strip()]
    plain = [line for line in spread if not line.lstrip().startswith(_COMMENT_MARKS)]
    return [line for line in plain if re.search(r"\d", line)] or spread or lines[-1:]


def _split(lines: list[str], delimiter: str) -> list[list[str]]:
    if delimiter == " ":  # any white space; MATLAB also lets "," and ";" follow a number
        lines = [" ".join(word.rstrip(",;") for word in line.split()).strip() for line in lines]
    reader = partial(csv.reader, delimiter=delimiter, skipinitialspace=True)
    with suppress(csv.Error):
        return list(reader(lines, strict=True))
    return [next(reader([line])) for line in lines]  # a stray quote spoils only its own line


def _find_delimiter(sample: list[str], decimal: str | None) -> str:
    """Choose the delimiter that turns the largest share of a typical line into numbers."""

    def numeric_share(row: list[str]) -> float:
        cells = [cell.strip().lower() for cell in row[:50] if cell.strip()]
        return sum(bool(cell in MISSING_WORDS or readings(cell)) for cell in cells) / (
            len(cells) or 1
        )

    def score(delimiter: str) -> float:
        rows = _split(sample, delimiter)
        if delimiter != " " and median_high(map(len, rows)) < 2:
            return -1
        return median_high(map(numeric_share, rows))

    present = [d for d in _CANDIDATES if d != decimal and any(d in line for line in sample)]
    return max(dict.fromkeys([*present, " "]), key=score)


def _find_decimal(rows: list[list[str]]) -> str | None:
    marks = evident_marks(set(chain.from_iterable(rows)))
    return marks.pop() if len(marks) == 1 else None


def _commas_only(rows: list[list[str]], delimiter: str) -> bool:
    """Spreadsheets put semicolons between cells where the comma is the decimal mark."""
    return delimiter == ";" and not any("." in cell for row in rows for cell in row)


def _block_of_numbers(
    lines: list[str], delimiter: str, decimal: str | None
) -> tuple[list[str], Array]:
    """Read the usual file, headers and then nothing but numbers, at NumPy's speed.

    Return the lines that are left to read cell by cell, and the numbers below them.
    """

    def parse(part: list[str]) -> Array:
        if decimal == ",":
            part = [line.replace(".", "?").replace(",", ".") for line in part]
        separator = None if delimiter == " " else delimiter
        return np.loadtxt(part, delimiter=separator, comments=None, quotechar='"', ndmin=2)

    for start, line in enumerate(lines[:_SAMPLE_LINES]):
        try:
            if not line.strip() or not parse([line]).size:
                continue
        except ValueError:
            continue
        with suppress(ValueError):
            block = parse(lines[start:])
            if len(block) == len(lines) - start:
                return lines[:start], block
        break
    return lines, np.zeros((0, 0))


def _drop_comments(rows: list[list[str]]) -> None:
    """Blank the comment lines among the data; ``#N/A`` or ``#7`` before numbers is no comment."""
    started = False
    for row in rows:
        if not (row and row[0].lstrip().startswith(_COMMENT_MARKS)):
            started = started or any(map(readings, row))
        elif started and (row[0].strip() in _COMMENT_MARKS or not any(map(readings, row[1:]))):
            row.clear()


def _check_last_row(rows: list[list[str]], name: str) -> None:
    widths = {len(row) for row in rows[-_SAMPLE_LINES:-1] if any(map(readings, row))}
    last = rows[-1]
    if len(widths) == 1 and len(last) < max(widths) and any(map(readings, last)):
        raise FileError(
            f"Cannot read '{name}': it seems to be cut short. Its last line stops after "
            f"{len(last)} of {max(widths)} values."
        )


def _fill(name: str, rows: list[list[str]], block: Array, decimal: str | None) -> Grid:
    width = max([block.shape[1], *map(len, rows)])
    check_cells(name, len(rows) + len(block), width)
    grid = Grid.blank(name, len(rows) + len(block), width)
    grid.put_numbers(np.s_[len(rows) :, : block.shape[1]], block)
    read = partial(number_or_text, decimal=decimal)
    head = rows[:_SAMPLE_LINES]
    for i, row in enumerate(head):
        grid.put(np.s_[i, : len(row)], row, read)
    for j, column in enumerate(zip_longest(*rows[len(head) :], fillvalue="")):
        place = np.s_[len(head) : len(rows), j]
        numbers = None if decimal == "," else _plain_numbers(column)
        if numbers is None:
            grid.put(place, column, read)
        else:
            grid.put_numbers(place, numbers)
            if "" in column:
                grid.kinds[place] *= np.array(column, object) != ""
    return grid


def _plain_numbers(column: Sequence[str]) -> Array | None:
    """Convert a column that holds only numbers and gaps; Python alone would accept ``1_2``."""
    with suppress(ValueError):
        if "_" not in "".join(column):
            return np.array([cell or "nan" for cell in column], float)
    return None
