"""Character arrays, cells of text and strings: making, trimming, comparing and joining them."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from nntoolbox.matlab.library.formatting import unescaped
from nntoolbox.matlab.library.shortcuts import of_strcmp
from nntoolbox.matlab.registry import Gives, builtin
from nntoolbox.matlab.values.arithmetic import expanded
from nntoolbox.matlab.values.array import cell_of, contents
from nntoolbox.matlab.values.bases import MatlabError
from nntoolbox.matlab.values.dtypes import (
    CHAR,
    STRING,
    Data,
    cast,
    char_rows,
    class_of,
    flat,
    is_text,
    kind_of,
    nd,
    objects,
    padded,
    rows_of,
    shape_of,
    sizes,
    text,
    texts,
    whole,
)
from nntoolbox.options import Numbers, choose

WHITESPACE = " \t\n\r\f\v"
_BLANKS = WHITESPACE + "\0"


def _labelled(x: Any) -> Any:
    return x._labels() if hasattr(type(x), "_labels") else x


def lines_of(function: str, x: Any) -> Data:
    """Return the Python strings that a value holds, in its shape. Anything else is an error."""
    is_cell = kind_of(x) == "O"
    if not (all(map(is_text, contents(x))) if is_cell else kind_of(x) in "UT"):
        got = "a cell that holds something else" if is_cell else f"a {class_of(x)}"
        raise MatlabError(f"{function} needs text, but got {got}.")
    return objects(texts(x), (-1, 1) if kind_of(x) == "U" else nd(x).shape)


def text_like(model: Any, lines: Data) -> Any:
    """Return an array of Python strings as strings, a cell or characters, as `model` is."""
    if kind_of(model) == "T":
        return lines.astype(STRING)
    if kind_of(model) == "O":
        return cell_of(flat(lines).tolist(), lines.shape)
    return lines.item() if lines.size == 1 else char_rows(flat(lines).tolist())


def edited(function: str, x: Any, edit: Callable[[str], str]) -> Any:
    """Return text with each of its elements changed. ``[]`` stays as it is."""
    if shape_of(x) == (0, 0):
        return x
    if kind_of(x) == "O":
        return cell_of([edited(function, item, edit) for item in contents(x)], nd(x).shape)
    return text_like(x, np.vectorize(edit, [object])(lines_of(function, x)))


def _rows(x: Any) -> list[str]:
    if kind_of(x) == "O":
        return [line for item in contents(x) for line in _rows(item)]
    return texts(x) if kind_of(x) == "T" else rows_of(cast(nd(x), CHAR)) or [""]


@builtin(Gives.ARRAY, also="str2mat setstr")
def char(first: Any, *more: Any) -> Any:
    """Convert to characters. Several texts become the rows of a matrix, padded with blanks."""
    if not more and class_of(first) == "function_handle":
        return repr(first) if "(" in repr(first) else repr(first).removeprefix("@")
    if not more and kind_of(first) not in "OT?":
        return cast(nd(first), CHAR)
    lines = [line for value in (first, *more) for line in _rows(_labelled(value))]
    return "" if lines == [""] else char_rows(lines)


@builtin(Gives.ARRAY)
def strvcat(*parts: Any) -> Any:
    """Make texts the rows of a character matrix, and leave out those that are empty."""
    return char_rows([line for part in parts for line in _rows(part) if line])


@builtin(Gives.ARRAY)
def string(x: Any = "") -> Data:
    """Convert text, numbers or labels to a string array."""
    data = nd(_labelled(x))
    if data.dtype.kind == "O":
        return objects([text(string(item)) for item in flat(data)], data.shape).astype(STRING)
    return cast(data, STRING)


@builtin()
def cellstr(x: Any) -> Any:
    """Convert to a cell of texts. The rows of a character matrix lose their final blanks."""
    lines = lines_of("cellstr", x := _labelled(x))
    blanks = _BLANKS if kind_of(x) == "U" else ""
    return cell_of([line.rstrip(blanks) for line in flat(lines)], lines.shape)


@builtin()
def convertCharsToStrings(*values: Any) -> tuple[Any, ...]:
    """Convert characters and cells of text to strings, and leave other values as they are."""

    def converted(x: Any) -> Any:
        if kind_of(x) == "U":
            return string(text(x))
        return string(x) if kind_of(x) == "O" and all(map(is_text, contents(x))) else x

    return tuple(map(converted, values))


@builtin()
def convertStringsToChars(*values: Any) -> tuple[Any, ...]:
    """Convert strings to characters or cells of text, and leave other values as they are."""
    return tuple(
        (text(x) if is_text(x) else cellstr(x)) if kind_of(x) == "T" else x for x in values
    )


@builtin()
def blanks(count: int) -> Data:
    """Return a row of blanks."""
    return np.full(sizes([1, count]), " ")


@builtin()
def newline() -> str:
    """Return the character that ends a line."""
    return "\n"


@builtin()
def strings(*counts: Numbers) -> Data:
    """Return an array of empty strings, with the sizes of ``zeros``."""
    return np.zeros(sizes(counts), STRING)


@builtin()
def strlength(x: Any) -> Data:
    """Count the characters of each text."""
    return np.vectorize(len, [float])(lines_of("strlength", x))


def _characters_that(test: Callable[[Data], Data], x: Any) -> Data:
    return test(nd(text(x) if kind_of(x) == "T" else x)) if kind_of(x) in "UT" else _false(x)


def _false(x: Any) -> Data:
    return np.zeros(shape_of(x), bool)


@builtin()
def isspace(x: Any) -> Data:
    """Tell which characters are white space."""
    return _characters_that(np.strings.isspace, x)


@builtin()
def isletter(x: Any) -> Data:
    """Tell which characters are letters."""
    return _characters_that(np.strings.isalpha, x)


@builtin()
def upper(x: Any) -> Any:
    """Convert text to capital letters."""
    return edited("upper", x, str.upper) if kind_of(x) in "UOT" else x


@builtin()
def lower(x: Any) -> Any:
    """Convert text to small letters."""
    return edited("lower", x, str.lower) if kind_of(x) in "UOT" else x


@builtin()
def strtrim(x: Any) -> Any:
    """Remove white space from both ends of text, or the blank outer columns of a matrix."""
    if kind_of(x) == "U" and len(rows := texts(x)) > 1:
        margin = min(len(row) - len(row.lstrip(_BLANKS)) for row in rows)
        return char_rows([row[margin:].rstrip(_BLANKS) for row in rows])
    return edited("strtrim", x, lambda line: line.strip(_BLANKS))


@builtin()
def deblank(x: Any) -> Any:
    """Remove white space from the end of text."""
    return edited("deblank", x, lambda line: line.rstrip(_BLANKS))


@builtin()
def strip(x: Any, side: str = "both", character: str | None = None) -> Any:
    """Remove white space, or another character, from the 'left', the 'right' or 'both' ends."""
    if character is None and len(side) == 1:
        side, character = "both", side
    if character is not None and len(character) != 1:
        raise MatlabError(f"strip removes one character, but got {character!r}.")
    ways = {"both": str.strip, "left": str.lstrip, "right": str.rstrip}
    trim = ways[choose("strip", side, ways)]
    return edited("strip", x, lambda line: trim(line, character or WHITESPACE))


def _whole_text(x: Any) -> str | tuple[str, ...] | None:
    """Return what is compared of a value: its text, the rows of a matrix, or None."""
    if not is_text(x):
        return None
    rows = texts(x)
    return rows[0] if len(rows) == 1 else tuple(rows)


def _compared(a: Any, b: Any, fold: Callable[[str], str], count: int | None = None) -> Any:
    def same(s: Any, t: Any) -> bool:
        if type(s) is str is type(t):
            return fold(s[:count]) == fold(t[:count])
        return type(s) is tuple is type(t) and len(s) == len(t) and all(map(same, s, t))

    def elements(x: Any) -> Data:
        if kind_of(x) == "O":
            return objects([*map(_whole_text, contents(x))], nd(x).shape)
        return lines_of("strcmp", x) if kind_of(x) in "UT" else objects([None])

    if type(a) is str is type(b):
        return same(a, b)
    if count is not None and count < 0:
        raise MatlabError("The count of characters to compare cannot be negative.")
    if not {kind_of(a), kind_of(b)} & {"O", "T"}:
        return same(_whole_text(a), _whole_text(b))
    left, right = elements(a), elements(b)
    if "U" in (kind_of(a), kind_of(b)) and left.size == right.size:  # each row with one element
        shape = right.shape if kind_of(a) == "U" else left.shape
        left, right = left.reshape(shape, order="F"), right.reshape(shape, order="F")
    if left.shape != right.shape and 1 not in (left.size, right.size):
        raise MatlabError("Arrays of text are compared only if they have one size, or one element.")
    return np.vectorize(same, [bool])(left, right)


@builtin(shortcut=of_strcmp)
def strcmp(a: Any, b: Any) -> Any:
    """Tell whether texts are the same."""
    return _compared(a, b, str)


@builtin()
def strcmpi(a: Any, b: Any) -> Any:
    """Tell whether texts are the same, in any letter case."""
    return _compared(a, b, str.lower)


@builtin()
def strncmp(a: Any, b: Any, count: int) -> Any:
    """Tell whether texts begin with the same `count` characters."""
    return _compared(a, b, str, count)


@builtin()
def strncmpi(a: Any, b: Any, count: int) -> Any:
    """Tell whether texts begin with the same `count` characters, in any letter case."""
    return _compared(a, b, str.lower, count)


def _concatenated(function: str, parts: Sequence[Any], blanks: str) -> Any:
    model = next((part for kind in "TO" for part in parts if kind_of(part) == kind), "")
    result = objects([""])
    for part in parts:
        pieces = lines_of(function, part if kind_of(part) in "UOT" else char(part))
        if kind_of(part) not in "OT" and kind_of(model) != "T":
            pieces = objects([line.rstrip(blanks) for line in flat(pieces)], pieces.shape)
        result = expanded(np.add, result, pieces)
    return text_like(model, result)


@builtin()
def strcat(first: Any, *more: Any) -> Any:
    """Join texts side by side. Character arrays lose their final white space."""
    parts = [first, *more]
    if any(kind_of(part) == "T" for part in parts):
        parts = [string(part) for part in parts]
    return _concatenated("strcat", parts, WHITESPACE)


@builtin()
def append(first: Any, *more: Any) -> Any:
    """Join texts side by side, with all their white space."""
    for part in (first, *more):
        lines_of("append", part)
    return _concatenated("append", [first, *more], "")


def _interleaved(function: str, lines: Sequence[str], glue: Sequence[str]) -> str:
    if len(glue) == 1:
        return glue[0].join(lines)
    if len(glue) != len(lines) - 1:
        raise MatlabError(f"{function} needs one delimiter, or one between each pair of texts.")
    return "".join(line + mark for line, mark in zip(lines, [*glue, ""]))


@builtin()
def strjoin(x: Any, delimiter: Any = " ") -> Any:
    """Join all the texts of a cell or a string array into one, with a delimiter between them."""
    if kind_of(x) not in "OT":
        raise MatlabError(f"strjoin needs a cell of texts or strings, but got a {class_of(x)}.")
    glue = [unescaped(text(delimiter))] if is_text(delimiter) else texts(delimiter)
    line = _interleaved("strjoin", flat(lines_of("strjoin", x)).tolist(), glue)
    return string(line) if kind_of(x) == "T" else line


@builtin()
def join(x: Any, delimiter: Any = " ", dimension: int | None = None) -> Any:
    """Join texts along a dimension, which is the last that is longer than 1 unless it is given."""
    if kind_of(delimiter) not in "UOT" and dimension is None:
        return join(x, " ", whole(delimiter))
    lines, glue = lines_of("join", x), lines_of("join", delimiter)
    if dimension is None:
        dimension = max((k for k, n in enumerate(lines.shape, 1) if n != 1), default=1)
    if dimension < 1 or not glue.size:
        raise MatlabError("join needs a delimiter, and a dimension from 1 on.")
    ndim = max(dimension, lines.ndim)
    lines, glue = (np.moveaxis(padded(part, ndim), dimension - 1, -1) for part in (lines, glue))
    result = np.empty((*lines.shape[:-1], 1), object)
    glue = expanded(lambda a, b: np.broadcast_arrays(a, b)[1], result, glue)
    for place in np.ndindex(lines.shape[:-1]):
        result[place] = _interleaved("join", lines[place].tolist(), glue[place].tolist())
    return text_like(x, np.moveaxis(result, -1, dimension - 1))
