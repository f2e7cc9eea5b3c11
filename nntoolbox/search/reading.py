"""The numbers in printed text, each with what it was printed as."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from nntoolbox.study.printed import Printed

COUNTERS = "epoch", "neurons"
TELLING_DIGITS = 3  # a shorter number says little, unless its word is the same too

_NUMBER = r"(?:\d{1,30}(?:\.\d{0,30})?|\.\d{1,30})(?:e[-+]?0?[0-2]?\d{1,2})?"
_TOKEN = re.compile(
    rf"(?:nan|inf)\b|(?P<word>[a-z_]+(?:\d+(?!\.?\d)[a-z_]*)*|[^\W\da-z_]+)"
    rf"|(?P<slash>(?<=\d)/)?(?P<number>-?{_NUMBER})"
)
_NO_FIGURES = re.compile(
    rf"(?:\btime\b(?: is)?|时间已过|时间|历时|用时|耗时)[ :=为]{{0,5}}{_NUMBER}(?:%|/\w+)?"
    rf"|(?<![\d.]){_NUMBER} ?(?:(?:s|secs?|seconds?)\b|秒)"
    r"|\b\d+:\d\d(?::\d\d(?:\.\d+)?)?|\b\d+(?:\.\d+){2,}|\b\d{4}[-/]\d\d?[-/]\d\d?\b"
    r"|https?://\S+|\b10\.\d{4,}/[a-z]\S+"
)
_POWER = re.compile(r"(?<=\d) ?[x×*] ?10\^[{(]?([-+]?\d+)[})]?")
_SCALE = re.compile(r"\b1\.0+e([-+]0?[0-2]?\d{1,2}) *\*")
_COLUMNS = re.compile(r"(?:\bcolumns?|列) *(\d+)(?: *(?:through|至) *\d+)?|(\d+)(?: *至 *\d+)? *列")


class Figure(NamedTuple):
    """A number in a text.

    Its `word` is the last one before it, or the name above its matrix. A limit, such as the 300
    of ``Epoch 0/300``, has a slash after its word. `counter` is the epoch, or the number of
    neurons, of its line of a log.
    """

    printed: Printed
    word: str
    counter: float | None
    line: int
    scale: float = 1.0  # the common factor of its matrix, which `printed` includes

    @property
    def digits(self) -> int:
        """How many significant digits it has."""
        return len(self.printed.text.partition("e")[0].replace(".", "").lstrip("-0"))

    @property
    def kind(self) -> tuple[str, bool]:
        """Its word, and whether it is in a log."""
        return self.word, self.counter is not None

    @property
    def is_limit(self) -> bool:
        return self.word.endswith("/")

    @property
    def is_telling(self) -> bool:
        """Whether it is long enough to be recognised by its value alone."""
        return self.digits >= TELLING_DIGITS and not (self.is_limit or self.word in COUNTERS)


def _plain(text: str) -> str:
    text = unicodedata.normalize("NFKC", text).lower().replace("−", "-").replace("–", "-")
    return _NO_FIGURES.sub(" ", _POWER.sub(r"e\1", text))


def wording(text: str) -> set[str]:
    """Return the lines of a text with only their letters."""
    return {re.sub(r"[\W\d_]+", "", line) for line in _plain(text).split("\n")} - {""}


class Reader:
    """Reads a text in pieces of whole lines. A matrix is read by rows, however it was folded."""

    def __init__(self) -> None:
        self._heading, self._exponent, self._line = "", 0, 0

    def read(self, text: str) -> list[Figure]:
        """Return the figures of the next piece."""
        figures: list[Figure] = []
        blocks: list[list[list[Figure]]] = []  # of columns, each a list of rows
        last_column = 0
        for line in _plain(text).removesuffix("\n").split("\n"):
            self._line += 1
            columns = _COLUMNS.search(line)
            row, has_words = self._row(_COLUMNS.sub(" ", line) if columns else line)
            first_column = int(columns[1] or columns[2]) if columns else None
            if has_words or (first_column is not None and first_column <= last_column):
                figures += _by_rows(blocks)
                blocks, last_column = [], 0
            if first_column is not None:
                blocks.append([])
                last_column = first_column
            if not blocks:
                figures += row
            elif row:
                blocks[-1].append(row)
        return [*figures, *_by_rows(blocks)]

    def _row(self, line: str) -> tuple[list[Figure], bool]:
        """Return a line's figures, and whether it has words."""
        scale = _SCALE.search(line)
        tokens = list(_TOKEN.finditer(_SCALE.sub(" ", line) if scale else line))
        words = [token["word"] for token in tokens if token["word"]]
        word = "" if words else self._heading
        if words:
            is_heading = scale or line.rstrip().endswith(("=", ":"))
            self._heading, self._exponent = words[-1] if is_heading else "", 0
        if scale:
            self._exponent = int(scale[1])

        row, counter = [], None
        for token in tokens:
            word = token["word"] or word
            if not token["number"]:
                continue
            printed = Printed.of(token["number"], self._exponent)
            if token["slash"]:
                row.append(Figure(printed, word + "/", None, self._line))
                continue
            if word in COUNTERS and counter is None and printed.text.isdigit():
                counter = printed.value
            row.append(Figure(printed, word, counter, self._line, 10.0**self._exponent))
        return row, bool(words)


def _by_rows(blocks: list[list[list[Figure]]]) -> Iterator[Figure]:
    """Join blocks of columns side by side. Rows below the shortest block follow as they are."""
    height = min(map(len, blocks), default=0)
    if blocks and len(blocks[-1]) < len(blocks[0]):  # an excerpt that ends within a block
        height = len(blocks[0])
    rows = [row for k in range(height) for block in blocks for row in block[k : k + 1]]
    rows += [row for block in blocks for row in block[height:]]
    return (figure for row in rows for figure in row)


def figures_in(text: str) -> list[Figure]:
    """Return the figures of a whole text."""
    return Reader().read(text)


class Logs:
    """Numbers the logs of one kind of figure. Without a counter, each figure is a log."""

    def __init__(self) -> None:
        self.count, self._counter = 0, float("inf")

    def place(self, figure: Figure) -> tuple[int, float]:
        """Return the log of the next figure, from 1, and its counter there."""
        counter = figure.counter or 0.0
        self.count += counter <= self._counter
        self._counter = counter
        return self.count, counter

    @classmethod
    def among(cls, figures: Iterable[Figure]) -> int:
        """Count the logs of these figures."""
        return max(map(cls().place, figures), default=(0, 0))[0]
