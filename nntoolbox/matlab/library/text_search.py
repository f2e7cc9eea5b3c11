"""Finding, replacing and splitting at plain text."""

import re
from collections.abc import Callable, Iterable
from typing import Any, Literal

import numpy as np

from nntoolbox.matlab.library.formatting import unescaped
from nntoolbox.matlab.library.regular_expressions import compiled
from nntoolbox.matlab.library.strings import WHITESPACE, edited, lines_of, text_like
from nntoolbox.matlab.registry import builtin
from nntoolbox.matlab.values.array import cell_of
from nntoolbox.matlab.values.bases import MatlabError
from nntoolbox.matlab.values.dtypes import (
    STRING,
    Data,
    flat,
    is_text,
    kind_of,
    nd,
    num,
    objects,
    padded,
    text,
    texts,
)
from nntoolbox.options import Text


def _patterns(function: str, x: Any) -> list[str]:
    return flat(lines_of(function, x)).tolist()


def _any_of(words: Iterable[str]) -> str:
    """Return a regular expression for the first of these words that fits, empty ones apart."""
    return "|".join(re.escape(word) for word in words if word) or "(?!)"


def _starts(line: str, wanted: str) -> list[int]:
    """Return where a text begins in another, overlaps included."""
    return [found.start() for found in re.finditer(f"(?={_any_of([wanted])})", line)]


def _replaced(line: str, old: str, new: str) -> str:
    pieces, end = [], 0
    for start in _starts(line, old):
        pieces += [line[end:start], new]
        end = start + len(old)
    return "".join(pieces) + line[end:]


@builtin()
def strrep(x: Any, old: Any, new: Any) -> Any:
    """Replace each occurrence of a text, those that overlap too."""
    given = [value if nd(value).size or kind_of(value) == "O" else "" for value in (x, old, new)]
    parts = [lines_of("strrep", value) for value in given]
    if len({part.shape for part in parts} - {(1, 1)}) > 1:
        raise MatlabError("The arrays given to strrep must have one size, or one element.")
    model = next((value for kind in "TO" for value in given if kind_of(value) == kind), "")
    return text_like(model, np.vectorize(_replaced, [object])(*parts))


def _substituted(function: str, x: Any, old: list[str], new: list[str]) -> Any:
    if len(new) not in (1, len(old)):
        raise MatlabError(f"{function} needs one new text, or one for each old text.")
    pattern, new = re.compile(_any_of(old)), new * len(old)
    return edited(function, x, lambda line: pattern.sub(lambda m: new[old.index(m[0])], line))


@builtin()
def replace(x: Any, old: Any, new: Any) -> Any:
    """Replace one text or several, from left to right."""
    return _substituted("replace", x, _patterns("replace", old), _patterns("replace", new))


@builtin()
def erase(x: Any, old: Any) -> Any:
    """Delete each occurrence of one text or several."""
    return _substituted("erase", x, _patterns("erase", old), [""])


def _tested(
    function: str, test: Callable[[str, str], bool], x: Any, patterns: Any, ignores_case: bool
) -> Data:
    fold = str.lower if ignores_case else str
    wanted = [fold(pattern) for pattern in _patterns(function, patterns)]
    fits = np.vectorize(lambda line: any(test(fold(line), word) for word in wanted), [bool])
    return fits(lines_of(function, x))


@builtin()
def contains(x: Any, patterns: Any, *, IgnoreCase: bool = False) -> Data:
    """Tell which texts hold any of the patterns."""
    return _tested("contains", str.__contains__, x, patterns, IgnoreCase)


@builtin()
def startsWith(x: Any, patterns: Any, *, IgnoreCase: bool = False) -> Data:
    """Tell which texts begin with any of the patterns."""
    return _tested("startsWith", str.startswith, x, patterns, IgnoreCase)


@builtin()
def endsWith(x: Any, patterns: Any, *, IgnoreCase: bool = False) -> Data:
    """Tell which texts end with any of the patterns."""
    return _tested("endsWith", str.endswith, x, patterns, IgnoreCase)


def _positions(x: Any, pattern: Any) -> Data:
    if is_text(x) and is_text(pattern):
        found = np.array(_starts(text(x), text(pattern)))
    else:
        values, wanted = flat(num(x)), flat(num(pattern))
        found = np.arange(len(values) - len(wanted) + 1 if wanted.size else 0)
        for offset, value in enumerate(wanted):
            found = found[values[found + offset] == value]
    return found + 1.0 if found.size else np.zeros((0, 0))


@builtin()
def strfind(x: Any, pattern: Any, *, ForceCellOutput: bool = False) -> Any:
    """Return the positions at which a pattern begins in a text, or in a row of numbers."""
    pattern = text(pattern) if kind_of(pattern) == "O" else pattern
    if kind_of(x) in "OT" and not is_text(x):
        return cell_of([_positions(line, pattern) for line in _patterns("strfind", x)], nd(x).shape)
    if len(nd(x)) > 1:
        raise MatlabError("strfind searches one row, or a cell of texts.")
    return cell_of([_positions(x, pattern)]) if ForceCellOutput else _positions(x, pattern)


@builtin()
def findstr(a: Any, b: Any) -> Data:
    """Return the positions at which the shorter of two texts begins in the longer."""
    return _positions(a, b) if nd(a).size >= nd(b).size else _positions(b, a)


@builtin()
def strmatch(start: str, x: Any, exact: Literal["exact"] | None = None) -> Data:
    """Return the numbers of the rows or texts that begin with a text, or that are that text."""
    fits = [
        line.rstrip() == start.rstrip() if exact else line.startswith(start) for line in texts(x)
    ]
    return np.flatnonzero(fits)[:, np.newaxis] + 1


def _cut(line: str, pattern: re.Pattern[str]) -> tuple[list[str], list[str]]:
    """Return the pieces between the matches, and the matches."""
    found = [match for match in pattern.finditer(line) if match[0]]
    ends = [0, *(end for match in found for end in match.span()), len(line)]
    return [line[a:b] for a, b in zip(ends[::2], ends[1::2])], [match[0] for match in found]


def _listed(model: Any, lines: Data) -> Any:
    return lines.astype(STRING) if kind_of(model) == "T" else text_like(cell_of([]), lines)


@builtin()
def strsplit(
    x: Any,
    delimiters: Text = None,
    *,
    CollapseDelimiters: bool = True,
    DelimiterType: Literal["Simple", "RegularExpression"] = "Simple",
) -> tuple[Any, ...]:
    """Split one text at delimiters, or at white space. The second output is the delimiters."""
    if not is_text(x):
        raise MatlabError("strsplit needs one text. For several, use split.")
    marks = [*WHITESPACE] if delimiters is None else _patterns("strsplit", delimiters)
    either = _any_of(map(unescaped, marks)) if DelimiterType == "Simple" else "|".join(marks)
    pattern = compiled(f"(?:{either})+" if CollapseDelimiters else either).pattern
    return tuple(_listed(x, objects(part)) for part in _cut(text(x), pattern))


@builtin()
def split(x: Any, delimiters: Any = None, dimension: int | None = None) -> tuple[Any, ...]:
    """Split each text at delimiters, or at white space. The second output is the delimiters."""
    lines = lines_of("split", x)
    marks = WHITESPACE if delimiters is None else _patterns("split", delimiters)
    pattern = re.compile(_any_of(marks))
    cuts = [_cut(line, pattern) for line in lines.flat]
    if len({len(pieces) for pieces, _ in cuts}) > 1:
        raise MatlabError("split needs the same count of delimiters in every text.")
    if dimension is None:
        dimension = 1 + max((k for k, n in enumerate(lines.shape, 1) if n != 1), default=0)
    if dimension < 1:
        raise MatlabError("A dimension is a whole number from 1 on.")
    shape = padded(lines, dimension).shape

    def arranged(output: int) -> Any:
        rows = np.array([cut[output] for cut in cuts], object)
        block = rows.reshape(*shape, rows.shape[-1]).swapaxes(dimension - 1, -1)
        return _listed(x, nd(block))

    return arranged(0), arranged(1)


@builtin()
def strtok(x: Any, delimiters: Any = WHITESPACE + "\0") -> tuple[Any, Any]:
    """Return the text up to the first delimiter, after any at its start, and then the rest."""
    marks = _any_of("".join(texts(delimiters)))
    first_token = re.compile(f"(?:{marks})*(.*?)((?:{marks}).*|)", re.DOTALL)
    return (
        edited("strtok", x, lambda line: first_token.fullmatch(line)[1]),  # type: ignore[index]
        edited("strtok", x, lambda line: first_token.fullmatch(line)[2]),  # type: ignore[index]
    )
