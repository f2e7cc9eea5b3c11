"""A table of numbers with labelled rows, which prints, shows in a notebook and exports."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from nntoolbox.arrays import Array
from nntoolbox.errors import SettingError, suggestion
from nntoolbox.files.source import FileName
from nntoolbox.model.data import whole_number
from nntoolbox.study import tables

_MOST_NINES = 8


def number_text(value: float, digits: int) -> str:
    """Round a number for reading. One that is large keeps its whole part, and NaN is a dash."""
    if math.isnan(value):
        return "-"
    while value < 1 and f"{value:.{digits}g}" == "1" and digits < _MOST_NINES:
        digits += 1  # an R of 0.99999 is not 1
    return f"{value:.0f}" if 10**digits - 1 <= abs(value) < 1e9 else f"{value + 0.0:.{digits}g}"


@dataclass(frozen=True, eq=False, repr=False)
class ResultTable:
    """Numbers under headings, with one or more labels at the start of each row.

    ``table["RMSE"]`` is a column. Labels before the heading pick rows, as in
    ``table["Test", "RMSE"]``, which is a number if only one row has them.

    Attributes
    ----------
    label_headings, labels
        The headings of the columns of text, and the text of each row.
    headings, values
        The headings of the numbers, and their matrix. NaN marks what does not exist.
    deviations
        The standard deviation of each value, if the values are means.
    note
        How to read the table.
    """

    label_headings: Sequence[str]
    labels: Sequence[tuple[str, ...]]
    headings: Sequence[str]
    values: Array
    note: str = ""
    deviations: Array | None = None
    digits: int = 4

    def __getitem__(self, key: Any) -> Any:
        *wanted, heading = map(str, key if isinstance(key, tuple) else (key,))
        if heading in self.label_headings:
            column = np.array([row[self.label_headings.index(heading)] for row in self.labels])
        else:
            _require("column", heading, self.headings)
            column = self.values[:, self.headings.index(heading)]
        for label in wanted:
            _require("row", label, [text for row in self.labels for text in row])
        picked = column[[set(wanted) <= set(row) for row in self.labels]]
        return picked.item() if wanted and picked.size == 1 else picked

    __iter__ = None  # or Python would count through __getitem__

    def cells(self, digits: int | None = None) -> tables.Table:
        """Return the heading and the rows as text, with so many significant digits."""
        digits = self.digits if digits is None else whole_number(digits, "digits", 1)
        rows = [[number_text(x, digits) for x in row] for row in self.values.tolist()]
        if self.deviations is not None:
            for i, j in np.argwhere(self.deviations > 0):
                rows[i][j] += f" ± {number_text(self.deviations[i, j], 2)}"
        heading = [*self.label_headings, *self.headings]
        return [heading, *([*labels, *row] for labels, row in zip(self.labels, rows))]

    def __repr__(self) -> str:
        return f"{tables.as_text(self.cells(), len(self.label_headings))}\n{self.note}".rstrip()

    def _repr_markdown_(self) -> str:
        return f"{self.to_markdown()}\n{tables.markdown_text(self.note)}"

    def to_markdown(self, filename: FileName | None = None, *, digits: int | None = None) -> str:
        """Return the table as Markdown, and write it to a file if one is named."""
        text = tables.as_markdown(self.cells(digits), len(self.label_headings))
        return tables.saved(text, filename)

    def to_latex(self, filename: FileName | None = None, *, digits: int | None = None) -> str:
        """Return the table as LaTeX, and write it to a file if one is named."""
        return tables.saved(tables.as_latex(self.cells(digits), len(self.label_headings)), filename)

    def to_csv(self, filename: FileName | None = None) -> str:
        """Return the table as CSV with all its digits, and write it to a file if one is named."""
        headings, values = [*self.label_headings, *self.headings], self.values
        if self.deviations is not None:
            headings += [f"{heading} SD" for heading in self.headings]
            values = np.hstack([values, self.deviations])
        rows = ([*labels, *row] for labels, row in zip(self.labels, values.tolist()))
        return tables.saved_csv([headings, *rows], filename)


def _require(what: str, name: str, known: Sequence[str]) -> None:
    if name not in known:
        hint = suggestion(name, known) or f" It has: {', '.join(dict.fromkeys(known)):.200}."
        raise SettingError(f"The table has no {what} {name!r}.{hint}")
