"""Warnings of cells and rows that are not read as the user probably expects."""

import re

import numpy as np

from nntoolbox.errors import warn
from nntoolbox.files.tables.grid import TEXT, Grid

_ALMOST_A_NUMBER = re.compile(r"(?!\d+\.\d\d?\.\d+$)\W{0,3}\d[\d.,' ]*[^\d\s]{0,3}")  # but no date
SUMMARY_LABEL = re.compile(
    r"(grand )?totals?|sum|average|mean|toplam|ortalama|jumlah|合计|总计|平均值?", re.IGNORECASE
)


def warn_of_lost_numbers(data: Grid) -> None:
    """Point out NaNs and rows that the user is unlikely to expect."""
    warn_of_text(data)
    warn_of_summary(data)
    empty = ~data.kinds[:, 0].astype(bool) if data.kinds.size else np.zeros(0, bool)
    empty[empty] = ~data.kinds[empty].any(axis=1)
    if empty.any():
        warn(
            f"'{data.name}' has {empty.sum()} empty row(s) among its data, the first at row "
            f"{data.rows[empty.argmax()] + 1}. They are read as NaN, as in MATLAB."
        )


def warn_of_text(data: Grid) -> None:
    if not (text := data.kinds == TEXT).any():
        return
    doubtful = {word for word in set(data.words[text]) if _ALMOST_A_NUMBER.fullmatch(word.strip())}
    if doubtful:
        text[text] = [word in doubtful for word in data.words[text]]
        warn(
            f"'{data.name}' has {text.sum()} cell(s) of text that look like numbers, such as "
            f"{data.first(text)}. They are not read as numbers."
        )


def warn_of_summary(data: Grid) -> None:
    """Point out a last row such as "Total", for a reader that keeps it."""
    last_row = data[-1:, :]
    for label in last_row.words[last_row.kinds == TEXT][:1]:
        if SUMMARY_LABEL.fullmatch(label.strip(" :：")):
            warn(
                f"'{last_row.name}' ends with a row labelled {label!r}, which is read as data, as "
                f"in MATLAB. To leave it out, give a range that ends at row {last_row.rows[0]}."
            )
