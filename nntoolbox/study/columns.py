"""A table's columns by name: finding them, and telling those that hold data from the others."""

import re
import unicodedata
from typing import Any

import numpy as np

from nntoolbox.arrays import Array
from nntoolbox.errors import DataError, suggestion, warn
from nntoolbox.files.source import FileName
from nntoolbox.files.tables.data_warnings import SUMMARY_LABEL
from nntoolbox.files.tables.readers import read_columns
from nntoolbox.files.tables.settings import TableReading
from nntoolbox.study.tables import one_line

MOST_CATEGORIES = 30
ROWS_PER_CATEGORY = 2
_MOST_SUMMARY_ROWS = 6
_UNKNOWN = frozenset(["", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null", "?"])
_NUMBERING = re.compile(
    r"(column \d+|unnamed.*|#|(\w+[ _])?(id|no\.?|index)|s/?n|nr|number|row|sample|run|序号|编号)"
)

Column = Array | list[str]  # numbers, or text


def is_known(column: Column) -> Any:
    """Return which values are not missing."""
    if isinstance(column, list):
        return np.array([word not in _UNKNOWN for word in column], bool)
    return np.isfinite(column)


def folded(name: str) -> str:
    """Return text without the differences of letter case, width and spacing."""
    return unicodedata.normalize("NFKC", one_line(name)).casefold()


def read_table(filename: FileName, sheet: Any, notes: list[str]) -> dict[str, Column]:
    """Return the columns by names that are all different, without empty rows or a summary."""
    found, ends = read_columns(filename, TableReading(Sheet=sheet)), []
    table: dict[str, Column] = {}
    for j, heading in enumerate(found.names):
        name = one_line(heading) or f"Column {j + 1}"
        while name in table:
            name += f" (column {j + 1})"
        table[name] = found.texts(j) if found.is_text(j) else found.numbers(j)
        ends.append(_end_of_data(name, table[name], found.data.words[:, j].tolist()))
    if not any(map(len, table.values())):
        raise DataError(f"'{filename}' has no rows of data.")
    kept = np.any([is_known(column) for column in table.values()], axis=0)
    end = min(ends)
    if kept[end:].any():
        notes.append(f"The summary below the data, of {kept[end:].sum()} row(s), is left out.")
    kept[end:] = False
    return {name: taken(column, kept) for name, column in table.items()}


def taken(column: Column, kept: Any) -> Column:
    """Return the values that a mask keeps."""
    return (
        [x for x, keep in zip(column, kept) if keep] if isinstance(column, list) else column[kept]
    )


def _end_of_data(name: str, column: Column, words: list[str | None]) -> int:
    """Return where a summary begins: at a word such as "Total", or at text among row numbers."""
    for k in range(max(len(words) - _MOST_SUMMARY_ROWS, 0), len(words)):
        if not (word := words[k]) or word in _UNKNOWN:
            continue
        if SUMMARY_LABEL.fullmatch(word.strip(" :：")) and words.count(word) == 1:
            return k
        if _numbers_the_rows(name, column) and not is_known(column[k:]).any():
            return k
    return len(words)


def _numbers_the_rows(name: str, column: Column) -> bool:
    if isinstance(column, list) or not _NUMBERING.fullmatch(folded(name)):
        return False
    known = column[np.isfinite(column)]
    if name.startswith("Column "):  # without a heading, only plain counting gives it away
        return len(known) > 2 and known[0] in (0, 1) and bool(np.all(np.diff(known) == 1))
    return len(np.unique(known)) == len(known) > 2 and not np.any(known % 1)


def column_named(wanted: Any, table: dict[str, Column]) -> str:
    """Return the name of the column that a heading or a number stands for."""
    name, names = str(wanted), list(table)
    alike = [name] if name in table else [x for x in names if folded(x) == folded(name)]
    if len(alike) == 1:
        if twin := next((x for x in names if x.startswith(f"{alike[0]} (column ")), None):
            warn(f"Two columns are headed {alike[0]!r}. The later one is called {twin!r}.")
        return alike[0]
    if name.isdecimal() and 1 <= int(name) <= len(names):
        return names[int(name) - 1]
    longer = [x for x in names if folded(x).startswith(folded(name))]  # as with a unit
    hint = f" Did you mean {longer[0]!r}?" if longer else suggestion(name, names)
    raise DataError(f"There is no column {name!r}.{hint} The columns are: {', '.join(names):.600}.")


def columns_named(wanted: Any, table: dict[str, Column]) -> list[str]:
    """Return the names of one column or several, which may be parted by commas."""
    names = []
    for item in np.ravel(np.array(wanted, dtype=object)):
        is_whole = folded(str(item)) in map(folded, table)
        names += [item] if is_whole else re.split(r"\s*[,，]\s*", str(item))
    return list(dict.fromkeys(column_named(name, table) for name in names))


def why_no_input(name: str, column: Column, is_chosen: bool) -> str | None:
    """Say why a column can be no input. One that the user chose gets the benefit of any doubt."""
    known = is_known(column)
    values = set(np.asarray(column)[known].tolist())
    if len(values) < 2:
        return "it is the same in every row" if values else "it is empty"
    if isinstance(column, list) and _are_too_many(len(values), known.sum()):
        return f"it is text with {len(values)} different values, such as {min(values)!r:.40}"
    if not is_chosen and 2 * known.sum() < len(known):
        return "more than half of it is missing"
    return "it numbers the rows" if not is_chosen and _numbers_the_rows(name, column) else None


def _are_too_many(categories: int, rows: int) -> bool:
    return categories > min(MOST_CATEGORIES, rows / ROWS_PER_CATEGORY)
