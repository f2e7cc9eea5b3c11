"""`Grid`: the cells of a sheet or a text file, and where the data lie among them."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from nntoolbox.arrays import Array, Indices
from nntoolbox.errors import FileError, SettingError, TooBigError
from nntoolbox.files.tables.notation import readings

MAX_CELLS = 50_000_000

EMPTY, NUMBER, MISSING, TEXT = range(4)
"""What a cell holds. MISSING is text that stands for an unknown number, such as ``NA``."""

_DASHES = frozenset(["-", "--", "–", "—"])
MISSING_WORDS = _DASHES | {"na", "n/a", "n.a.", "null", "none", "?", ".", "#n/a", "#div/0!"}

Area = tuple[slice, slice]
WHOLE: Area = (slice(0, None), slice(0, None))


def kind_of(value: float | str) -> int:
    """Classify the value of one cell."""
    if isinstance(value, float):
        return NUMBER
    word = value.strip().lower()
    return EMPTY if not word else MISSING if word in MISSING_WORDS else TEXT


def check_cells(name: str, height: int, width: int) -> None:
    """Refuse a table that is too big, before it is laid out."""
    if height * width > MAX_CELLS:
        raise TooBigError(
            f"Cannot read '{name}': its {height} rows and {width} columns "
            f"are more than {MAX_CELLS:,} cells."
        )


@dataclass(frozen=True)
class Grid:
    """A rectangle of cells that remember where in the file they came from."""

    name: str
    kinds: NDArray[np.int8]
    numbers: Array  # NaN where a cell holds no number
    words: NDArray[np.object_]  # None where it holds no text
    rows: Indices
    columns: Indices
    fields: float = np.inf  # how many a line of data has, empty ones included
    advice: str = ""  # where else to look, if the grid holds no numbers

    @classmethod
    def blank(cls, name: str, height: int, width: int) -> Self:
        """Make a grid of empty cells."""
        check_cells(name, height, width)
        shape = (height, width)
        kinds, words = np.zeros(shape, np.int8), np.empty(shape, object)
        return cls(name, kinds, np.full(shape, np.nan), words, np.arange(height), np.arange(width))

    def put_numbers(self, place: Any, numbers: Any) -> None:
        """Fill the cells at a NumPy subscript with numbers."""
        self.kinds[place], self.numbers[place] = NUMBER, numbers

    def put(self, place: Any, cells: Sequence[Any], read: Callable[[Any], float | str]) -> None:
        """Fill part of a row or column with what `read` makes of each distinct cell."""
        position = {cell: i for i, cell in enumerate(dict.fromkeys(cells))}
        values = [read(cell) for cell in position]
        which = np.fromiter(map(position.__getitem__, cells), np.intp, len(cells))
        kinds = np.array([kind_of(value) for value in values], np.int8)
        table = np.array(values, object)
        self.kinds[place] = kinds[which]
        self.numbers[place] = np.where(kinds == NUMBER, table, np.nan).astype(float)[which]
        self.words[place] = np.where(kinds >= MISSING, table, np.empty_like(table))[which]

    def above(self, columns: Sequence[Array], has_gaps: bool) -> Self:
        """Return this grid with columns of numbers below it. If they have gaps, NaN is empty."""
        top, shape = len(self.rows), (len(self.rows) + len(columns[0]), len(columns))
        check_cells(self.name, *shape)
        kinds, words = np.full(shape, NUMBER, np.int8), np.empty(shape, object)
        numbers = np.empty(shape)
        kinds[:top], numbers[:top], words[:top] = self.kinds, self.numbers, self.words
        numbers[top:] = np.transpose(columns)
        if has_gaps and (gaps := np.isnan(numbers[top:])).any():
            kinds[top:][gaps] = EMPTY
        return replace(self, kinds=kinds, numbers=numbers, words=words, rows=np.arange(shape[0]))

    def mark_missing(self, marks: Sequence[Any]) -> None:
        """Take some words and numbers to stand for an unknown value."""
        marks = [*marks, *(x for m in marks if isinstance(m, str) for x in readings(m).values())]
        marked = np.isin(self.numbers, [mark for mark in marks if not isinstance(mark, str)])
        self.numbers[marked] = np.nan
        text = self.kinds == TEXT
        self.kinds[text] = [MISSING if word.strip() in marks else TEXT for word in self.words[text]]

    def __getitem__(self, area: tuple[Any, Any]) -> Self:
        """Take rows and columns, of which one at least is a slice."""
        return replace(
            self,
            kinds=self.kinds[area],
            numbers=self.numbers[area],
            words=self.words[area],
            rows=self.rows[area[0]],
            columns=self.columns[area[1]],
        )

    def around(self, marked: NDArray[np.bool_]) -> Self:
        """Return the smallest rectangle that holds every marked cell."""
        return self[_span(marked.any(axis=1)), _span(marked.any(axis=0))]

    def used(self) -> Self:
        """Trim the empty rows and columns at the edges."""
        return self.around(self.kinds != EMPTY)

    def without_empty_rows(self) -> Self:
        """Leave out the rows that hold nothing."""
        if self.kinds[:, :1].all() and self.kinds.size:
            return self
        filled = self.kinds.any(axis=1)
        return self if filled.all() else self[filled, :]

    def split(self) -> tuple[Self, Self]:
        """Return the titles and headers, and then the data without any notes below them."""
        is_number, is_text = self.kinds == NUMBER, self.kinds == TEXT
        if not is_number.any():
            return self, self[:0, :]
        top = int(is_number.argmax()) // len(self.columns)
        is_tidy = is_number[top].all() and is_number[-1].any() and self.kinds[top:].max() == NUMBER
        if is_tidy and (self.kinds[:top] != MISSING).all():
            return self[:top, :], self[top:, :]
        numeric = is_number[top:].sum(axis=0) >= np.maximum(is_text[top:].sum(axis=0), 1)
        numbers, texts = is_number[:, numeric].sum(axis=1), is_text[:, numeric].sum(axis=1)
        is_unknown = self.kinds == MISSING
        # A row of dashes is a rule, or units, where a row of NA is a sample.
        is_unknown[is_unknown] = [word.strip() not in _DASHES for word in self.words[is_unknown]]
        has_values = (numbers > 0) | is_unknown[:, numeric].any(axis=1)
        # A title may hold a number ("Run 3"), but then it is narrower than the data.
        narrow = (texts > 0) & is_text[:, 0] & (numbers + texts < numbers.max())
        wordy = (texts > numbers) | ~has_values | narrow
        first_full = int((~wordy & (2 * numbers > numbers.max())).argmax())
        headers = np.flatnonzero((wordy & (self.kinds >= MISSING).any(axis=1))[:first_full])
        start = headers[-1] + 1 if headers.size else 0
        start += _span(self.kinds[start:].any(axis=1)).start
        stop = _span(is_number.any(axis=1) | has_values).stop
        return self[:start, :], self[start:stop, :]

    def values(self) -> NDArray[np.object_]:
        """Return each cell as a float or a string, with NaN for an empty one."""
        return np.where(self.kinds >= MISSING, self.words, self.numbers.astype(object))

    def texts(self) -> NDArray[np.object_]:
        """Return the text of each cell, which is empty for a number."""
        return np.where(self.kinds >= MISSING, self.words, "")

    def first(self, marked: NDArray[np.bool_]) -> str:
        """Say where the first marked cell is, and what text it holds."""
        i, j = np.unravel_index(marked.argmax(), marked.shape)
        place = f"row {self.rows[i] + 1}, column {self.columns[j] + 1}"
        return place if self.words[i, j] is None else f"{self.words[i, j]!r:.40} at {place}"

    def error(self, cause: str) -> FileError:
        """Make the error that says why this table cannot be read."""
        return FileError(f"Cannot read '{self.name}': {cause}")


def _span(marked: NDArray[np.bool_] | np.bool_) -> slice:
    found = np.flatnonzero(marked)
    return slice(found[0], found[-1] + 1) if found.size else slice(0, 0)


_CORNER = r"\$?([A-Z]{1,3})?\$?([1-9]\d*)?"
_RANGE = re.compile(rf"{_CORNER}(?:(:|\.\.){_CORNER})?", re.IGNORECASE)


def area_of(reference: Any) -> Area:
    """Turn ``'B4:G129'``, ``'A:C'``, ``'2:9'`` or ``[r1, c1, r2, c2]`` (from 1) into slices.

    A lone corner, ``'B4'`` or ``[r, c]``, runs to the end of the table.
    """
    if not isinstance(reference, str):
        corners = [] if reference is None else [count(n, "A range") for n in np.ravel(reference)]
        if len(corners) not in (0, 2, 4) or 0 in corners:
            raise SettingError(f"Expected a range [row, column, row, column], not {reference}.")
        top, left, bottom, right = [*corners, None, None, None, None][:4]
    elif match := _RANGE.fullmatch(reference.replace(" ", "")):
        left, right = (_column_number(match[i]) if match[i] else None for i in (1, 4))
        top, bottom = (int(match[i]) if match[i] else None for i in (2, 5))
    else:
        raise SettingError(f"Expected a range such as 'B4:G129', but got {reference!r}.")
    return _between(top, bottom), _between(left, right)


def count(value: Any, what: str) -> int:
    """Check a number of rows or columns, which a ported script may hold as a float."""
    number = np.ravel(value)
    if number.size != 1 or number.dtype.kind not in "iuf" or not 0 <= number[0] < 2**53:
        raise SettingError(f"{what} takes whole numbers from 0 up, but got {value!r:.40}.")
    if number[0] % 1:
        raise SettingError(f"{what} takes whole numbers, but got {number[0]}.")
    return int(number[0])


def _column_number(letters: str) -> int:
    return sum(26**i * (ord(letter) - 64) for i, letter in enumerate(reversed(letters.upper())))


def _between(first: int | None, last: int | None) -> slice:
    if first and last and last < first:
        first, last = last, first
    return slice((first or 1) - 1, last)
