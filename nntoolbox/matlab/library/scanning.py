"""``textscan``, ``textread`` and ``strread``: text as columns, by a format."""

import itertools
import math
import re
from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

import numpy as np

from nntoolbox.errors import warn
from nntoolbox.matlab.library.categories import categorical
from nntoolbox.matlab.library.formatting import unescaped
from nntoolbox.matlab.library.open_files import open_file
from nntoolbox.matlab.library.scan_format import Conversion, Separators, compiled
from nntoolbox.matlab.library.text_files import contents_of
from nntoolbox.matlab.registry import FUNCTIONS, builtin
from nntoolbox.matlab.values.array import cell_of, held
from nntoolbox.matlab.values.bases import MatlabError
from nntoolbox.matlab.values.dtypes import STRING, cast, char_rows, class_of, is_text, text, texts
from nntoolbox.matlab.values.joining import joined
from nntoolbox.options import Text

_COMMENTS = {"matlab": ("%",), "shell": ("#",), "c": ("/*", "*/"), "c++": ("//",)}


class _Scan(NamedTuple):
    fields: list[Conversion]
    columns: list[list[str]]
    end: int
    failure: str  # says where the text stopped fitting the format, if it did
    short_line: int  # the first that ended before one of its numbers, or 0
    broken_line: int  # the first whose record ran on, and ended within a later line, or 0

    def warn_if_broken(self, function: str) -> None:
        if self.broken_line and not self.failure:
            warn(
                f"{function}: line {self.broken_line} has too few fields, so the format takes some "
                "from the next line and the columns are mixed. Check the format and the delimiter."
            )


def _scan(source: str, start: int, template: str, repeats: float, dialect: Separators) -> _Scan:
    if not template:
        first = re.compile(rf"{dialect.empty_lines}([^\r\n]*)").match(source, start)
        template = "%f" * max(_count(first[1] if first else "", dialect), 1)
    repeats = math.inf if repeats < 0 else repeats
    kept, row, steps, rest = compiled(template, dialect)
    rows: list[tuple[str, ...]] = []
    position, short_line, broken_line = start, 0, 0
    while len(rows) < repeats and (found := row.match(source, position)) and found.end() > position:
        rows.append(found.groups())
        position = found.end()
        if not short_line and "" in rows[-1] and _ends_early(found, kept, dialect):
            short_line = source.count("\n", 0, found.start(1)) + 1
        if not broken_line and len(kept) > 1 and _ends_within_later_line(found, dialect):
            broken_line = source.count("\n", 0, found.start(1)) + 1
    columns = [list(column) for column in zip(*rows)] or [[] for _ in kept]
    last: list[str] = []
    row_start = position
    for step in steps if len(rows) < repeats else ():
        if not (found := step.match(source, position)):
            break
        last, position = [*last, *found.groups()], found.end()
    for column, field in zip(columns, last if position > row_start else ()):
        column.append(field)
    failure = ""
    if rest.match(source, position):
        position = len(source)
    elif len(rows) < repeats:
        ahead = source[position : position + 200].lstrip()
        line = source.count("\n", 0, source.index(ahead, position)) + 1
        failure = f"{[*ahead.splitlines(), ''][0]!r:.40} on line {line} does not fit the format"
    return _Scan(kept, columns, position, failure, short_line, broken_line)


def _ends_within_later_line(row: re.Match[str], dialect: Separators) -> bool:
    source = row.string
    if source.find("\n", row.start(1), row.start(row.re.groups)) < 0:
        return False
    has_ended = row[0].rstrip(" \t").endswith(("\n", "\r"))
    rest = re.compile(rf"[ \t]*(?:{dialect.end}|$)")
    return not (has_ended or rest.match(source, row.end()))


def _ends_early(row: re.Match[str], fields: Sequence[Conversion], dialect: Separators) -> bool:
    """Whether a number is empty because its line has ended, and not after a delimiter."""
    gaps = (
        row.string[row.end(k) : row.start(k + 1)]
        for k, field in enumerate(fields)
        if k and field.is_number and not row[k + 1]
    )
    return any(not re.search(dialect.separator, gap) for gap in gaps)


def _count(line: str, dialect: Separators) -> int:
    """Return how many fields a line of numbers has."""
    words = _scan(line, 0, "%s", math.inf, dialect).columns[0]
    return sum(len(word.split()) or 1 for word in words)


def _numbers(words: Sequence[str], field: Conversion, dialect: Separators, empty: float) -> Any:
    letter, bits = field.letter[0], re.sub(r"\D", "", field.letter)
    if letter in "xb":
        dtype = np.dtype(f"{'' if 's' in field.letter else 'u'}int{bits or 64}")
        whole = [int(word or "0", 16 if letter == "x" else 2) % 2**64 for word in words]
        return held(np.array(whole, np.uint64).astype(dtype).reshape(-1, 1))
    marks = str.maketrans(dict.fromkeys(dialect.exponents, "e"))
    blank = {"", *dialect.empty_words}
    try:
        values = [empty if word in blank else float(word.translate(marks)) for word in words]
    except ValueError as error:
        raise MatlabError(
            f"A field of fixed width is not a number: {str(error).partition(': ')[2]}."
        ) from None
    column = np.array(values, float).reshape(-1, 1)
    if letter not in "du":
        return held(column.astype(np.float32) if bits == "32" else column)
    column = cast(column, np.dtype(f"{'uint' if letter == 'u' else 'int'}{bits or 32}"))
    for k in np.flatnonzero(np.abs(values) > 2**53).tolist() if bits == "64" else ():
        if words[k].lstrip("+-").isdigit():  # a double cannot hold all its digits
            column[k] = min(
                max(int(words[k]), np.iinfo(column.dtype).min), np.iinfo(column.dtype).max
            )
    return held(column)


def _words(words: Sequence[str], field: Conversion, as_strings: bool) -> Any:
    if field.letter == "c":
        return held(char_rows(words))
    if field.letter in "qC":
        words = [w[1:-1].replace('""', '"') if w[:1] == w[-1:] == '"' else w for w in words]
    if as_strings or field.letter == "C":
        strings = held(np.array(words, STRING).reshape(-1, 1))
        return categorical(strings) if field.letter == "C" else strings
    return cell_of(words, (-1, 1))


def _escaped(value: Any) -> str:
    """Read the escapes of a format or an option, in which a lone backslash is itself."""
    return re.sub(r"\\[bfnrt\\]", lambda found: unescaped(found[0]), text(value))


def _marks(value: Any) -> tuple[str, ...]:
    """Return the texts of a cell, or each letter of one text."""
    return tuple(_escaped(value)) if is_text(value) else tuple(map(_escaped, texts(value)))


@builtin(refuses="DateLocale")
def textscan(
    source: Any,
    template: Any,
    repeats: float = math.inf,
    *,
    Delimiter: Any = None,
    HeaderLines: int = 0,
    CollectOutput: bool = False,
    CommentStyle: Any = None,
    EmptyValue: float = math.nan,
    TreatAsEmpty: Any = None,
    MultipleDelimsAsOne: bool = False,
    Whitespace: str = r" \b\t",
    EndOfLine: str | None = None,
    ExpChars: str = "eEdD",
    ReturnOnError: bool | None = None,
    TextType: Literal["char", "string"] = "char",
    BufSize: int = 0,  # old releases needed it for long fields, and no field is too long for us
) -> tuple[Any, float]:
    """Read columns from a file or a text: [C, position] = textscan(fid, format, N, options).

    The format has literal text, and %f %n %d %u %x %b %s %q %c %C %[...] and %[^...], with * to
    skip a field, a width, a precision, and the bits of a class, as in %*5.2f32.
    """
    template = _escaped(template)
    dialect = Separators(
        None if Delimiter is None else _marks(Delimiter),
        _escaped(Whitespace),
        EndOfLine and _escaped(EndOfLine),
        () if CommentStyle is None else tuple(filter(None, texts(CommentStyle))),
        MultipleDelimsAsOne,
        () if TreatAsEmpty is None else tuple(texts(TreatAsEmpty)),
        ExpChars,
        pads_lines=Delimiter is not None,
    )
    file = None if is_text(source) else open_file(source)
    whole = file.text() if file else text(source)
    start = _after_lines(whole, (file.index or 0) if file else 0, HeaderLines, dialect)
    found = _scan(whole, start, template, repeats, dialect)
    if found.failure and ReturnOnError is False:
        raise MatlabError(f"textscan: {found.failure}.", "MATLAB:textscan:handleErrorAndShowInfo")
    if found.failure and ReturnOnError is None:
        warn(f"textscan stopped: {found.failure}. If that is meant, add 'ReturnOnError', true.")
    if found.short_line:
        warn(f"textscan: line {found.short_line} has too few fields. The others are left empty.")
    found.warn_if_broken("textscan")
    if file:
        file.index = found.end
    words = found.columns
    if CollectOutput or (not found.failure and whole.endswith(("\n", "\r"))):
        words = _padded(words)
    columns = [
        _numbers(column, field, dialect, EmptyValue)
        if field.is_number
        else _words(column, field, TextType == "string")
        for field, column in zip(found.fields, words)
    ]
    if CollectOutput:
        columns = [joined(list(run), 1) for _, run in itertools.groupby(columns, class_of)]
    return cell_of(columns), float(found.end)


def _padded(columns: list[list[str]]) -> list[list[str]]:
    return [column + [""] * (len(columns[0]) - len(column)) for column in columns]


def _after_lines(source: str, start: int, count: int, dialect: Separators) -> int:
    ends = re.compile(dialect.end).finditer(source, start)
    for _ in range(min(count, len(source))):
        start = found.end() if (found := next(ends, None)) else len(source)
    return start


@builtin()
def strread(
    source: Any,
    template: Text = "",
    repeats: float = math.inf,
    *,
    delimiter: Any = None,
    headerlines: int = 0,
    commentstyle: Literal["matlab", "shell", "c", "c++"] | None = None,
    emptyvalue: float | None = None,
    whitespace: str = r" \b\t",
    endofline: str | None = None,
    expchars: str = "eEdD",
    bufsize: int = 0,  # as in textscan
    nargout: int = 1,
) -> tuple[Any, ...]:
    """Read columns from a text: [A, B] = strread(text, format, N, options).

    The format is that of textscan, but all numbers are doubles. Without one, the result is a
    matrix. Options: delimiter, headerlines, commentstyle, emptyvalue, whitespace and endofline.
    """
    whole, template = text(source), _escaped(template)
    dialect = Separators(
        None if delimiter is None else _marks(delimiter),
        _escaped(whitespace),
        endofline and _escaped(endofline),
        _COMMENTS[commentstyle] if commentstyle else (),
        exponents=expchars,
        pads_lines=not template,
    )
    start = _after_lines(whole, 0, headerlines, dialect)
    fields = template or "%f" * max([1, *(_count(x, dialect) for x in whole[start:].splitlines())])
    found = _scan(whole if template else whole + "\n", start, fields, repeats, dialect)
    if found.failure:
        raise MatlabError(f"Trouble reading the text: {found.failure}.")
    found.warn_if_broken("Reading the text")
    numeric = (column for field, column in zip(found.fields, found.columns) if field.is_number)
    if emptyvalue is None and any("" in column for column in numeric):
        warn("Empty fields are read as 0, as in MATLAB. For NaN, add 'emptyvalue', NaN.")
    columns = [
        _numbers(column, field._replace(letter="f"), dialect, emptyvalue or 0)
        if field.is_number
        else _words(column, field, as_strings=False)
        for field, column in zip(found.fields, found.columns)
    ]
    if not template and nargout <= 1:
        return (joined(columns, 1),)
    if len(columns) != max(nargout, 1):
        raise MatlabError(f"The format has {len(columns)} fields, and each needs an output.")
    return tuple(columns)


@builtin()
def textread(file: Any, *arguments: Any, nargout: int = 1) -> Any:
    """Read columns from a file, as strread does from a text: [A, B] = textread(file, format)."""
    return FUNCTIONS["strread"].call(contents_of(file), *arguments, nargout=max(nargout, 1))
