"""Long runs of lines that hold only numbers, read at the speed of a C parser."""

import io
import sys
import warnings
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np

from nntoolbox.arrays import Array

# pandas parses up to five times as fast as NumPy, but below this size its import takes longer.
_WORTH_AN_IMPORT = 30_000_000
_WORTH_A_CALL = 100_000


class NumberBlock(NamedTuple):
    """Columns of numbers, in which NaN is either an empty field or the word NaN."""

    columns: Any
    has_gaps: bool = False


def numbers_in(lines: list[str], delimiter: str, decimal: str | None) -> Array | None:
    """Return lines as a matrix, if each has the same count of plain numbers."""
    if not lines or not lines[0].strip():
        return None
    if decimal == ",":
        lines = "\n".join(lines).replace(".", "?").replace(",", ".").split("\n")
    separator = None if delimiter == " " else delimiter
    with suppress(ValueError):
        numbers = np.loadtxt(lines, float, None, separator, quotechar='"', ndmin=2)
        return numbers if len(numbers) == len(lines) else None
    return None


def block_in(data: bytes, start: int, delimiter: str, decimal: str | None) -> NumberBlock | None:
    """Return the numbers from some byte to the end of a file, if it holds nothing else."""
    if len(data) < (_WORTH_A_CALL if "pandas" in sys.modules else _WORTH_AN_IMPORT):
        numbers = numbers_in(
            data[start:].decode("latin-1").rstrip().splitlines(), delimiter, decimal
        )
        return None if numbers is None else NumberBlock(numbers.T)
    # pandas would read true and false as numbers, and end a field at a zero byte.
    if not delimiter.isascii() or any(data.find(letter, start) >= 0 for letter in b"uUlL\0"):
        return None
    import pandas as pd

    has_nan = any(data.find(letter, start) >= 0 for letter in b"aA")
    is_exact = [*map(int, pd.__version__.split(".")[:2])] >= [3, 1]
    stream = io.BytesIO(data)
    stream.seek(start)
    with suppress(ValueError), warnings.catch_warnings(action="ignore"):
        frame = pd.read_csv(
            stream,
            sep=r"\s+" if delimiter == " " else delimiter,
            decimal=decimal or ".",
            header=None,
            dtype=float,
            na_values=["NaN", "nan"] if has_nan else [""],
            keep_default_na=False,
            skip_blank_lines=False,
            **({} if is_exact else {"float_precision": "round_trip"}),
        )
        columns = [column.to_numpy() for _, column in frame.items()]
        is_cut_short = not data.endswith(b"\n") and np.isnan(columns[-1][-1])
        return None if is_cut_short else NumberBlock(columns, has_gaps=not has_nan)
    return None
