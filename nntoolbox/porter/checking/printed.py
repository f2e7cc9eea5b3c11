"""Comparing printed text by its words and numbers, since NumPy lays arrays out in its own way."""

import itertools
import math
import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import NamedTuple

from nntoolbox.matlab.syntax.tree import Place

Line = tuple[str, Place | None]

_TOKEN = re.compile(r"(-?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?|-?(?i:inf|nan)\b)|([^\W\d_]+)")
_TRUTH = {"True": "1", "False": "0"}
_NUMPY_WORDS = re.compile(r"\b(?:np\.\w+|array)\(|dtype=\w+|shape=\([\d, ]*\)")
_SCALE = re.compile(r"\s+1\.0e([-+]\d+) \*")
_COLUMNS = re.compile(r"  Columns? (\d+)( through \d+)?")
# What MATLAB's displays say about classes and sizes, and their summaries of cells and structs.
_LAYOUT = re.compile(
    r"ans =|  logical|  u?int\d+|  single|  \d+(×\d+)+ .*|\s*\{.*\}|\(:,:,.*|.*\[\d+(×\d+)+ \w+\]"
    r"|\s*struct with fields:"
)


class Token(NamedTuple):
    """A word, or a number with half a unit of its last digit."""

    word: str = ""
    value: float = 0
    margin: float = 0

    def agrees_with(self, other: "Token") -> bool:
        if self.word or other.word:
            return self.word == other.word
        margin = self.margin + other.margin + 1e-7 * abs(self.value) + 1e-11
        return abs(self.value - other.value) <= margin


def tokens(text: str, scale: float = 1) -> list[Token]:
    found = []
    for number, word in _TOKEN.findall(_NUMPY_WORDS.sub("", text)):
        number = number or _TRUTH.get(word, "")
        if not number or not math.isfinite(float(number)):
            found.append(Token(number.lower() or word))
            continue
        is_exact = not re.search(r"[.eE]", number)
        margin = 0 if is_exact else 0.5 * 10.0 ** min(int(Decimal(number).as_tuple().exponent), 300)
        found.append(Token("", float(number) * scale, margin * scale))
    return found


def same_text(expected: str, actual: str) -> bool:
    a, b = tokens(expected), tokens(actual)
    return expected == actual or (len(a) == len(b) > 0 and all(map(Token.agrees_with, a, b)))


def _rows(lines: Sequence[Line]) -> list[tuple[list[Token], Line]]:
    """Return each line's tokens, with MATLAB's blocks of columns joined and its factor applied."""
    rows: list[tuple[list[Token], Line]] = []
    scale, first = 1.0, 0
    heading = None  # of the paragraph that comes next: a factor, or which columns it has
    for is_filled, paragraph in itertools.groupby(lines, lambda line: bool(line[0].strip())):
        block = [line for line in paragraph if is_filled and not _LAYOUT.fullmatch(line[0])]
        if not block or _is_struct(block):
            continue
        if factor := _SCALE.fullmatch(block[-1][0]):
            rows += [(tokens(line[0]), line) for line in block[:-1]]
            heading, scale = "1", 10.0 ** int(factor[1])
        elif columns := _COLUMNS.fullmatch(block[-1][0]):
            rows += [(tokens(line[0]), line) for line in block[:-1]]
            scale = scale if heading or columns[1] != "1" else 1.0
            heading = columns[1]
        elif heading in (None, "1"):
            scale, first, heading = scale if heading else 1.0, len(rows), None
            rows += [(tokens(line[0], scale), line) for line in block]
        else:
            heading = None
            for (row, _), line in zip(rows[first:], block):
                row += tokens(line[0], scale)
    return rows


def _is_struct(block: list[Line]) -> bool:
    """Whether lines are a struct's fields, which are indented and have their colons in line."""
    found = [re.match(r" {4,}\w+: ", text) for text, _ in block]
    return len(block) > 1 and all(found) and len({x and x.end() for x in found}) == 1


def _starts(row: list[Token], stream: list[Token], start: int) -> Iterator[int]:
    for k in range(start, len(stream) - len(row) + 1):
        if all(token.agrees_with(stream[k + j]) for j, token in enumerate(row)):
            yield k


def first_missing(expected: Sequence[Line], actual: Sequence[Line]) -> Line | None:
    """Return the first of a script's lines that a port does not print. It may print more."""
    stream = [token for found, _ in _rows(actual) for token in found]
    position = 0
    for row, line in _rows(expected):
        if (start := next(_starts(row, stream, position), None)) is None:
            return line
        position = start + len(row)
    return None
