"""A table of text, laid out for a terminal, Markdown, LaTeX or a spreadsheet."""

import csv
import io
import math
import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from nntoolbox.files.atomic import write_text
from nntoolbox.files.source import FileName

Table = Sequence[Sequence[str]]  # a heading, then rows that start with one or more labels

_LATEX = str.maketrans(
    {x: "\\" + x for x in "&%$#_{}"}
    | {x: f"{{{x}}}" for x in "[]*"}  # which a line break before them would take as its own
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}"}
    | {"±": r"$\pm$", "²": "$^2$"}
)


def one_line(text: str) -> str:
    """Return text without line breaks or other control characters."""
    return " ".join(re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", text).split())


def shortened(name: Any, most: int = 24) -> str:
    """Return a name that fits beside a plot."""
    text = one_line(str(name))
    return text if len(text) <= most else text[: most - 1] + "…"


def _width(text: str) -> int:
    return sum(2 if unicodedata.east_asian_width(x) in "WF" else 1 for x in text)


def latex_text(text: str) -> str:
    """Return a user's text as LaTeX that prints it."""
    return one_line(text).translate(_LATEX)


def markdown_text(text: str) -> str:
    """Return a user's text as Markdown that shows it."""
    return re.sub(r"[\\`*_\[\]<>|&~$]", r"\\\g<0>", one_line(text))


def _aligned(table: Table, labels: int, escape: Callable[[str], str]) -> list[list[str]]:
    """Align the columns of labels to the left, and the others to the right."""
    rows = [[escape(cell) for cell in row] for row in table]
    widths = [max(map(_width, column)) for column in zip(*rows)]

    def padded(cell: str, column: int) -> str:
        gap = " " * (widths[column] - _width(cell))
        return cell + gap if column < labels else gap + cell

    return [[padded(cell, column) for column, cell in enumerate(row)] for row in rows]


def as_text(table: Table, labels: int = 1) -> str:
    """Lay out a table in plain columns."""
    return "\n".join("  ".join(row).rstrip() for row in _aligned(table, labels, one_line))


def as_markdown(table: Table, labels: int = 1) -> str:
    """Lay out a table in GitHub's Markdown."""
    heading, *rows = _aligned(table, labels, markdown_text)
    dashes = ["-" * max(len(cell) - 1, 2) for cell in heading]
    rule = [*(":" + x for x in dashes[:labels]), *(x + ":" for x in dashes[labels:])]
    return "".join(f"| {' | '.join(row)} |\n" for row in [heading, rule, *rows])


def as_latex(table: Table, labels: int = 1) -> str:
    """Lay out a table as a `tabular`, which needs no package."""
    heading, *rows = (" & ".join(x) + r" \\" for x in _aligned(table, labels, latex_text))
    opening = rf"\begin{{tabular}}{{{('l' * labels).ljust(len(table[0]), 'r')}}}"
    return "\n".join([opening, r"\hline", heading, r"\hline", *rows, r"\hline", "\\end{tabular}\n"])


def _csv_cell(value: Any) -> Any:
    if isinstance(value, str):
        # A spreadsheet runs these as formulas, and in some countries starts a cell at a semicolon.
        return re.sub(r"(^|;)(?=[ \"]*[=+@-])", r"\1'", one_line(value))
    return "" if math.isnan(value) else value


def as_csv(rows: Iterable[Sequence[Any]]) -> str:
    """Write text and numbers as comma-separated values. NaN leaves a cell empty."""
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(_csv_cell, row) for row in rows)
    return text.getvalue()


def saved(text: str, filename: FileName | None) -> str:
    """Return text, and write it to a file if one is named."""
    if filename is not None:
        write_text(filename, text)
    return text


def saved_csv(rows: Iterable[Sequence[Any]], filename: FileName | None) -> str:
    """Return rows as CSV, and write them to a file that Excel reads rightly, if one is named."""
    text = as_csv(rows)
    saved(text if text.isascii() else "\ufeff" + text, filename)
    return text
