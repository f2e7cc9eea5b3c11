"""Pieces of Python source: expressions that know their precedence, and lines their origin."""

import re
import textwrap
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from nntoolbox.matlab.emit.forms import is_small_int
from nntoolbox.matlab.syntax.tree import Place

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
    """Return a real decimal literal."""
    text = re.sub(r"^0+(?=\d)", "", text.lower()).replace("d", "e").removesuffix(".")
    is_large = text.isdigit() and not is_small_int(text)
    return Code(("0" if text.startswith(".") else "") + text + (".0" if is_large else ""))


def _printable(text: str) -> str:
    return "".join(c if c.isprintable() or c in "\t\u3000" else " " for c in text)


def docstring(comments: Sequence[str]) -> str:
    """Return the lines of a MATLAB comment as a docstring."""
    lines = [_printable(comment.strip().removeprefix("%")).rstrip() for comment in comments]
    text = "\n".join([lines[0].strip(), *textwrap.dedent("\n".join(lines[1:])).splitlines()])
    text = re.sub(r'"(?="|$)', r'\\"', text.strip().replace("\\", "\\\\"))
    return f'"""{text}\n"""' if "\n" in text else f'"""{text}"""'


def remark(comment: str) -> str:
    """Return a MATLAB comment as a Python one; ``%%`` starts a cell in Python's editors too."""
    text = _printable(comment.strip())
    is_section = re.match(r"%%(\s|$)", text)
    text = text if is_section else text.removeprefix("%")
    return ("#" + " " * (not text.startswith(" ")) + text).rstrip()


@dataclass
class Line:
    text: str
    depth: int
    place: Place | None
    remarks: list[str] = field(default_factory=list)


class Page:
    """Python source in the making, with the blank lines and comments of the MATLAB source."""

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

    def add(self, text: str, place: Place | None = None) -> None:
        gap = self._follows(place) if place else None
        last = self.lines[-1].text if self.lines else ""
        if gap and gap > 1 and last and not last.endswith(":"):
            self.lines.append(Line("", 0, None))
        self.lines.append(Line(text, self.depth, place))
        if place:
            self.reach(place, 0)

    @contextmanager
    def indented(self) -> Iterator[None]:
        start = len(self.lines)
        self.depth += 1
        yield
        if all(line.text[:1] in "#" for line in self.lines[start:]):
            self.add("pass")
        self.depth -= 1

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
