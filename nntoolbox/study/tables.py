"""A table of text, laid out for a terminal, Markdown, LaTeX or a spreadsheet."""

import csv
import io
import math
import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from typing import Any

Table = Sequence[Sequence[str]]  # the first row is the heading, and the first column has names

_LATEX = str.maketrans(
    {x: "\\" + x for x in "&%$#_{}"}
    | {x: f"{{{x}}}" for x in "[]*"}  # which a line break before them would take as its own
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}"}
)


def one_line(text: str) -> str:
    """Return text without line breaks or other control characters."""
    return " ".join(re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", text).split())


def _width(text: str) -> int:
    return sum(2 if unicodedata.east_asian_width(x) in "WF" else 1 for x in text)


def _aligned(table: Table, escape: Callable[[str], str] = str) -> list[list[str]]:
    """Pad the first column to the left, and the others to the right."""
    rows = [[escape(one_line(cell)) for cell in row] for row in table]
    widths = [max(map(_width, column)) for column in zip(*rows)]
    gaps = [[" " * (width - _width(cell)) for cell, width in zip(row, widths)] for row in rows]
    return [
        [row[0] + gap[0], *(space + cell for space, cell in zip(gap[1:], row[1:]))]
        for row, gap in zip(rows, gaps)
    ]


def as_text(table: Table) -> str:
    """Lay out a table in plain columns."""
    return "\n".join("  ".join(row).rstrip() for row in _aligned(table))


def as_markdown(table: Table) -> str:
    """Lay out a table in GitHub's Markdown."""
    heading, *rows = _aligned(table, lambda x: re.sub(r"[\\`*_\[\]<>|&~$]", r"\\\g<0>", x))
    rule = ["-" * max(len(cell) - 1, 2) for cell in heading]
    rule = [":" + rule[0], *(dashes + ":" for dashes in rule[1:])]
    return "".join(f"| {' | '.join(row)} |\n" for row in [heading, rule, *rows])


def as_latex(table: Table) -> str:
    """Lay out a table as a `tabular`, which needs no package."""
    heading, *rows = (
        " & ".join(x) + r" \\" for x in _aligned(table, lambda x: x.translate(_LATEX))
    )
    opening = rf"\begin{{tabular}}{{l{'r' * (len(table[0]) - 1)}}}"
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
