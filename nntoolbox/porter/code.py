"""Pieces of Python source: expressions that know their precedence, and lines their origin."""

import re
from dataclasses import dataclass, field

from nntoolbox.matlab.syntax.tree import Place
from nntoolbox.porter.inference import LARGEST_INT

OR, AND, NOT, COMPARE, BIT_OR, BIT_AND, SUM, PRODUCT, SIGN, POWER, ATOM = range(11)


class Code(str):
    """A Python expression."""

    level: int

    def __new__(cls, text: str, level: int = ATOM) -> "Code":
        code = super().__new__(cls, text)
        code.level = level
        return code

    def at(self, level: int) -> "Code":
        """Return this as an operand that must bind at least as tightly as `level`."""
        return self if self.level >= level else Code(f"({self})")


def call(function: str, *arguments: str) -> Code:
    return Code(f"{function}({', '.join(arguments)})")


def quoted(text: str) -> Code:
    """Return a string literal. Backslashes, common in formats and labels, stay as typed."""
    if "\\" in text and text.isprintable() and '"' not in text and not text.endswith("\\"):
        return Code(f'r"{text}"')
    literal = repr(text)
    return Code(f'"{literal[1:-1]}"' if '"' not in text else literal)


def number(text: str) -> Code:
    text = text.lower()
    if based := re.match(r"0x[\da-f]+|0b[01]+", text):
        return Code(f"{int(based[0], 0)}.0")
    text = re.sub(r"^0+(?=\d)", "", text).replace("d", "e").replace("i", "j").removesuffix(".")
    is_large = text.isdigit() and (len(text) > 8 or int(text) >= LARGEST_INT)
    return Code("0" * text.startswith(".") + text + ".0" * is_large)


def remark(comment: str) -> str:
    """Return a MATLAB comment as a Python one; ``%%`` starts a cell in Python's editors too."""
    text = "".join(c if c.isprintable() or c in "\t\u3000" else " " for c in comment.strip())
    is_section = re.match(r"%%(\s|$)", text)
    text = text if is_section else text.removeprefix("%")
    return ("#" + " " * (not text.startswith(" ")) + text).rstrip()


@dataclass
class Line:
    text: str
    depth: int
    place: Place | None
    joins: bool = False  # another simple statement may follow, after a semicolon
    remarks: list[str] = field(default_factory=list)


class Page:
    """Python source in the making, laid out line for line as the MATLAB source is."""

    def __init__(self) -> None:
        self.lines: list[Line] = []
        self.depth = 0
        self.reached: Place | None = None  # the last line of MATLAB written so far

    def _follows(self, place: Place) -> int | None:
        """How many lines further on `place` is, within one file."""
        return (
            place.line - self.reached.line
            if self.reached and self.reached.file == place.file
            else None
        )

    def add(
        self, text: str, place: Place | None = None, last_line: int = 0, joins: bool = False
    ) -> None:
        gap = self._follows(place) if place else None
        last = self.lines[-1] if self.lines else Line("", 0, None)
        if gap == 0 and joins and last.joins and last.depth == self.depth and "\n" not in last.text:
            last.text += f"; {text}"
        else:
            if gap and gap > 1 and last.text and not last.text.endswith(":"):
                self.lines.append(Line("", 0, None))
            self.lines.append(Line(text, self.depth, place, joins))
        if place:
            self.reach(place, last_line)

    def reach(self, place: Place, last_line: int) -> None:
        self.reached = Place(place.file, max(place.line, last_line))

    def comment(self, text: str, place: Place) -> None:
        gap = self._follows(place)
        if gap is not None and gap <= 0 and self.lines[-1].text:
            self.lines[-1].remarks.append(text)
        else:
            self.add(text, place)

    def space(self, count: int) -> None:
        """End with this many blank lines."""
        while self.lines and not self.lines[-1].text:
            self.lines.pop()
        self.lines += [Line("", 0, None) for _ in range(count)]
        self.reached = None

    def rendered(self) -> tuple[str, list[Place | None]]:
        """Return the source, and where each of its lines came from."""
        rows = [
            (("    " * line.depth + text).rstrip(), line.place)
            for line in self.lines
            for text in "  ".join([line.text, *line.remarks]).split("\n")
        ]
        return "".join(text + "\n" for text, _ in rows), [place for _, place in rows]
