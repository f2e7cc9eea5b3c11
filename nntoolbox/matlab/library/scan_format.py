"""The format language of ``textscan`` and ``textread``, as regular expressions."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

from nntoolbox.errors import UnsupportedError
from nntoolbox.matlab.values.bases import MatlabError

_TOKEN = re.compile(
    r"""%(?P<skip>\*?)(?P<width>\d*)(?:\.(?P<precision>\d+))?
        (?P<letter>f(?:32|64)?|[du](?:8|16|32|64)?|[xb](?:[us](?:8|16|32|64))?|[nsqcCeg]
                  |\[\^?\]?[^]]*\]|(?:\{[^}]*\})?[DT])
      | (?P<blank>\s+) | (?P<literal>(?:%%|[^%\s])+) | (?P<fault>%.?)""",
    re.VERBOSE | re.DOTALL,
)


class Conversion(NamedTuple):
    """One field of a format, such as ``%*7.2f``."""

    letter: str  # with the bits of its class, or the whole of a set in brackets
    is_skipped: bool = False
    width: int = 0
    precision: int | None = None

    @property
    def is_number(self) -> bool:
        return self.letter[0] in "fdunegxb"


@dataclass(frozen=True)
class Separators:
    """What separates fields and lines."""

    delimiters: tuple[str, ...] | None = None  # None if white space separates fields
    whitespace: str = " \b\t"
    line_end: str | None = None  # None for any of the usual ones
    comment: tuple[str, ...] = ()  # its start, and perhaps its end
    merges_delimiters: bool = False
    empty_words: tuple[str, ...] = ()
    exponents: str = "eEdD"
    pads_lines: bool = False  # whether a short line has empty fields, or goes on in the next

    @cached_property
    def end(self) -> str:
        """The pattern of a line's end."""
        return (
            r"(?:\r\n?|\n)" if self.line_end in (None, "\n", "\r\n") else _any_of([self.line_end])
        )

    @cached_property
    def separator(self) -> str:
        """The pattern of one delimiter."""
        return _any_of([mark for mark in self.delimiters or () if mark not in ("\n", "\r", "\r\n")])

    @cached_property
    def blanks(self) -> str:
        """The pattern of the white space and comments around a field."""
        spaces = [
            mark for mark in self.whitespace if mark not in (*(self.delimiters or ()), *"\r\n")
        ]
        if not self.comment:
            return _any_of(spaces) + "*+"
        start, *end = map(re.escape, self.comment)
        comment = f"{start}.*?{end[0]}" if end else rf"{start}[^\r\n]*"
        return f"(?:{_any_of(spaces)}|{comment})*+"

    @cached_property
    def empty_lines(self) -> str:
        return rf"(?:{self.blanks}{self.end})*+"

    @cached_property
    def letter(self) -> str:
        """The pattern of one character of a text field."""
        marks = [
            *(self.whitespace if self.delimiters is None else self.delimiters),
            *self.comment[:1],
        ]
        marks += ["\r", "\n"] if self.line_end in (None, "\n", "\r\n") else [self.line_end]
        if all(len(mark) == 1 for mark in marks):
            return f"[^{re.escape(''.join(marks))}]"
        return f"(?:(?!{_any_of(marks)}).)"


def _any_of(words: Sequence[str]) -> str:
    longest_first = sorted(filter(None, words), key=len, reverse=True)
    return f"(?:{'|'.join(map(re.escape, longest_first)) or '(?!)'})"


class ScanFormat(NamedTuple):
    """A format, ready to match text. Each pattern has a group for each field that is kept."""

    kept: list[Conversion]
    row: re.Pattern[str]
    steps: list[re.Pattern[str]]  # the same in parts, for a row that does not match to its end
    rest: re.Pattern[str]  # matches if only white space and comments are left


def _number(field: Conversion, exponents: str) -> str:
    width, mark = field.width, _any_of(exponents)
    if field.letter[0] in "xb":
        digits = r"(?:0[xX])?[\da-fA-F]" if field.letter[0] == "x" else "(?:0[bB])?[01]"
        return digits + _repeat(width)
    if field.precision is not None:
        whole = range(width) if width else ()
        cases = [rf"[-+\d]{{{k}}}\.\d{{0,{min(field.precision, width - k - 1)}}}" for k in whole]
        cases = cases or [rf"[-+]?\d*\.\d{{0,{field.precision}}}"]
        digits = "|".join([*cases, rf"[-+\d]{_repeat(width)}"])
    elif width:
        digits = rf"[-+\d.](?:[\d.]|{mark}(?=[-+\d])|(?<={mark})[-+]){{0,{width - 1}}}"
    else:
        digits = rf"[-+]?(?:\d+\.?\d*|\.\d+)(?:{mark}[-+]?\d+)?"
    return rf"{digits}|[-+]?(?i:inf|nan)"


def _repeat(width: int) -> str:
    return f"{{1,{width}}}" if width else "+"


def _field(field: Conversion, dialect: Separators) -> str:
    """Return the pattern of a field, in which an empty one matches nothing at all."""
    letter, width = field.letter, field.width
    nothing = rf"(?={dialect.separator}|{dialect.end})"
    if letter == "c":
        return f".{{{width or 1}}}"
    if letter[0] == "[":
        is_negated = letter[1] == "^"
        listed = re.sub(r"[\\\[\]^&~|]", r"\\\g<0>", letter[1 + is_negated : -1])
        listed += "\r" if is_negated and "\n" in listed else ""
        one = f"[^{listed}]" if is_negated else f"[{listed}]"
        return f"{one}{_repeat(width)}|{nothing}" + (r"|\Z" if field.is_skipped else "")
    if field.is_number:
        return f"{_any_of(dialect.empty_words)}|{_number(field, dialect.exponents)}|{nothing}"
    quoted = '"(?:[^"]|"")*+"|' if letter in "qC" else ""
    return f"{quoted}{dialect.letter}{_repeat(width)}|{nothing}"


def _tokens(template: str) -> list[Conversion | str]:
    """Return the conversions and the literal texts. White space counts only if it ends a line."""
    tokens: list[Conversion | str] = []
    for found in _TOKEN.finditer(template):
        if found["fault"]:
            raise MatlabError(f"The format has {found[0]!r}, which begins no conversion.")
        if found["letter"] and found["letter"][-1] in "DT":
            raise UnsupportedError(f"The conversion {found[0]} is not supported. Read it with %s.")
        if found["letter"]:
            precision = int(found["precision"]) if found["precision"] else None
            width = int(found["width"] or 0)
            tokens.append(Conversion(found["letter"], bool(found["skip"]), width, precision))
        elif found["literal"] or "\n" in found[0]:
            tokens.append(found["literal"].replace("%%", "%") if found["literal"] else "\n")
    return tokens


def _step(token: Conversion | str, following: Conversion | str | None, dialect: Separators) -> str:
    """Return the pattern of a token with the separator after it."""
    blanks, separator = dialect.blanks, dialect.separator
    if token == "\n":
        return f"{blanks}{dialect.end}?"
    if isinstance(token, str):
        body = f"(?:{separator}{blanks})??{re.escape(token)}"
    else:
        body = f"({'?:' if token.is_skipped else ''}{_field(token, dialect)})"
    if isinstance(following, str) and following != "\n":
        return f"{blanks}(?>{body})" + ("" if dialect.pads_lines else dialect.empty_lines)
    ending = f"(?:{separator}{blanks})++" if dialect.merges_delimiters else separator
    takes_rest = isinstance(following, Conversion) and following.letter[0] == "["
    if following is None:
        ending = f"(?:{ending})?+(?:{blanks}{dialect.end})?+"
    elif dialect.pads_lines or takes_rest or following == "\n":
        ending = f"(?:{ending})?+"
    elif dialect.merges_delimiters:
        ending = f"(?:{ending})?+{dialect.empty_lines}"
    else:  # a delimiter at the end of a line has an empty field after it
        ending = f"(?>{ending}|{dialect.empty_lines})"
    return f"{blanks}(?>{body}){blanks}{ending}"


@lru_cache(64)
def compiled(template: str, dialect: Separators) -> ScanFormat:
    """Return a format whose escapes have been read already."""
    tokens = _tokens(template)
    conversions = [token for token in tokens if isinstance(token, Conversion)]
    if not conversions:
        raise MatlabError(f"The format {template!r} has no conversion, such as %f or %s.")
    steps = [_step(*pair, dialect) for pair in zip(tokens, [*tokens[1:], None])]
    # A format that reads whole lines keeps the empty ones.
    reads_lines = (
        len(tokens) == 1 and conversions[0].letter in "sq" and dialect.delimiters is not None
    )
    start = "" if reads_lines else dialect.empty_lines
    if dialect.comment and reads_lines:
        start = rf"(?:(?=[ \t]*{re.escape(dialect.comment[0])}){dialect.blanks}{dialect.end})*+"
    steps[0] = rf"{start}(?!{dialect.blanks}\Z){steps[0]}"
    return ScanFormat(
        [field for field in conversions if not field.is_skipped],
        re.compile("".join(steps), re.DOTALL),
        [re.compile(step, re.DOTALL) for step in steps],
        re.compile(rf"{dialect.empty_lines}{dialect.blanks}\x1a?\Z", re.DOTALL),
    )
