"""Text files as a grid: finding the delimiter and the decimal mark, and reading the cells."""

import csv
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import chain, pairwise
from statistics import median_high, median_low
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nntoolbox.arrays import Array
from nntoolbox.errors import FileError, SettingError
from nntoolbox.files.tables.bulk import block_in, numbers_in
from nntoolbox.files.tables.grid import MISSING_WORDS, Grid, check_cells
from nntoolbox.files.tables.notation import (
    AmbiguousNumber,
    decimal_mark,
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
_SAMPLE_LINES = 12
_HEAD_LINES = 20  # headers are likely among these
_TOP_LINES, _SHORT_FILE = 30, 20_000
_TOP = re.compile(rb"(?:.*\n){%d}" % _TOP_LINES)
_QUOTED_FIELD = re.compile(r'(?:^|(?<=[\t;|,， ]))"(?:[^"]|"")*+"(?=$|[\t;|,， ])')
_COMMENT_MARKS = ("%", "#", "//")
_COMMENT_AFTER_NUMBERS = re.compile(r"^([-+\d.,;eE \t]+)[ \t](?:% *|# +)[^\W\d].*", re.MULTILINE)

_Cells = tuple[list[list[str]], NDArray[Any]]
"""The first lines cut into cells, and the rest as a rectangle of floats or of strings."""


def delimiter_of(name: str) -> str:
    """Return the character that MATLAB's name for a delimiter stands for."""
    delimiter = _NAMED.get(name, name) if isinstance(name, str) else ""
    if len(delimiter) != 1 or delimiter in '"\r\n':
        raise SettingError(
            f"A delimiter is one character, or one of {', '.join(_NAMED)}; got {name!r}."
        )
    return delimiter


def text_grid(
    data: bytes, name: str, read_text: Callable[[bytes], str], delimiter: Any, decimal: str | None
) -> Grid:
    """Read delimited text, one row of the grid for each line."""
    if decimal not in (None, ".", ","):
        raise SettingError(f"DecimalSeparator is '.' or ',', but got {decimal!r}.")
    delimiter = delimiter_of(delimiter) if delimiter else None
    # Most long files are numbers below a header, which the first lines tell us how to read.
    if top := _TOP.match(data) if len(data) > _SHORT_FILE else None:
        with suppress(FileError):
            head, *dialect = _grid_of(read_text(top[0]), name, delimiter, decimal)
            block = len(head.rows) == _TOP_LINES and block_in(data, top.end(), *dialect)
            if block and len(block.columns) == len(head.columns):
                return head.above(block.columns, block.has_gaps)
    return _grid_of(read_text(data), name, delimiter, decimal)[0]


def _grid_of(
    text: str, name: str, delimiter: str | None, decimal: str | None
) -> tuple[Grid, Any, Any]:
    """Return the cells of a text, with its delimiter and its decimal mark."""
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
        if '"' in text:
            lines = _with_quoted_breaks(lines)
        sample = _sample(lines)
        delimiter = delimiter or _find_delimiter(sample, decimal)
        sample_rows = _split(sample, delimiter)
        decimal = decimal or decimal_mark(chain.from_iterable(sample_rows))
        head, body = _read_in_bulk(lines, delimiter, decimal) or _read_by_line(
            lines, delimiter, name, unterminated
        )
    except csv.Error as error:
        raise FileError(f"Cannot read '{name}' as a table: {error}.") from error
    if decimal is None and body.dtype == object:
        cells = {*chain.from_iterable(head), *body.flat}
        # Spreadsheets put semicolons between cells where the comma is the decimal mark.
        implied = delimiter == ";" and not any("." in cell for cell in cells)
        decimal = decimal_mark(cells) or ("," if implied else None)
    try:
        grid = replace(_fill(name, head, body, decimal), fields=median_low(map(len, sample_rows)))
    except AmbiguousNumber as error:
        (cell,) = error.args
        line = next(i for i, line in enumerate(lines, 1) if cell in line)
        raise FileError(
            f"Cannot read '{name}': the comma in {cell!r} on line {line} may mark decimals or "
            "thousands. Say which, with readmatrix(file, DecimalSeparator=',') or '.'."
        ) from None
    return grid, delimiter, decimal


def _with_quoted_breaks(lines: list[str]) -> list[str]:
    """Join the lines that a field in quotes runs over. A stray quote joins none."""
    odd = [k for k, line in enumerate(lines) if line.count('"') % 2]
    joined: list[str] = []
    done = 0
    for first, last in pairwise(odd):
        record = "\n".join(lines[first : last + 1])
        if first >= done and "\n" not in _QUOTED_FIELD.sub("", record):
            joined += [*lines[done:first], record]
            done = last + 1
    return joined + lines[done:]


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


def _read_in_bulk(lines: list[str], delimiter: str, decimal: str | None) -> _Cells | None:
    """Read the usual file, a few headers and then a tidy rectangle, at NumPy's speed."""
    starts = (
        i
        for i in range(_HEAD_LINES)
        if numbers_in(lines[i : i + 1], delimiter, decimal) is not None
    )
    start = next(starts, len(lines))
    if (numbers := numbers_in(lines[start:], delimiter, decimal)) is not None:
        return _split(lines[:start], delimiter), numbers
    # Only the csv module skips spaces before a quote, and comments need a look at each line.
    text = "\n".join(["", *lines])
    if delimiter == " " or ' "' in text or any(f"\n{mark}" in text for mark in _COMMENT_MARKS):
        return None
    rest = lines[_HEAD_LINES:]
    if rest and rest[0].strip():
        with suppress(ValueError):
            words = np.loadtxt(rest, object, None, delimiter, quotechar='"', ndmin=2)
            if len(words) == len(rest):
                return _split(lines[:_HEAD_LINES], delimiter), words
    return None


def _read_by_line(lines: list[str], delimiter: str, name: str, unterminated: bool) -> _Cells:
    rows = _split(lines, delimiter)
    _drop_comments(rows)
    if unterminated:
        _check_last_row(rows, name)
    width = max(map(len, rows))
    check_cells(name, len(rows), width)
    padded = [row + [""] * (width - len(row)) for row in rows[_HEAD_LINES:]]
    return rows[:_HEAD_LINES], np.array(padded, object).reshape(len(padded), width)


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


def _fill(name: str, head: list[list[str]], body: NDArray[Any], decimal: str | None) -> Grid:
    grid = Grid.blank(name, len(head) + len(body), max([body.shape[1], *map(len, head)]))
    read = partial(number_or_text, decimal=decimal)
    for i, row in enumerate(head):
        grid.put(np.s_[i, : len(row)], row, read)
    if body.dtype != object:
        grid.put_numbers(np.s_[len(head) :, : body.shape[1]], body)
        return grid
    filled = body != ""
    for j, column in enumerate(body.T):
        rows = np.flatnonzero(filled[:, j])
        cells, place = column[rows].tolist(), np.s_[len(head) + rows, j]
        if decimal != "," and (numbers := _plain_numbers(cells)) is not None:
            grid.put_numbers(place, numbers)
        else:
            grid.put(place, cells, read)
    return grid


def _plain_numbers(cells: list[str]) -> Array | None:
    """Convert cells that are all plain numbers; Python alone would accept ``1_2``."""
    with suppress(ValueError):
        if "_" not in "".join(cells):
            return np.fromiter(map(float, cells), float, len(cells))
    return None
