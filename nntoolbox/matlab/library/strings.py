"""Character arrays, cells of text and strings."""

import re
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from nntoolbox.errors import UnsupportedError
from nntoolbox.matlab.library.formatting import unescaped
from nntoolbox.matlab.library.searching import labelled, words_in
from nntoolbox.matlab.runtime.registry import Gives, builtin, define
from nntoolbox.matlab.values.arithmetic import expanded
from nntoolbox.matlab.values.array import cell_of, contents
from nntoolbox.matlab.values.dtypes import (
    CHAR,
    STRING,
    Data,
    cast,
    char_rows,
    flat,
    is_text,
    kind_of,
    nd,
    objects,
    rows_of,
    sizes,
    text,
    texts,
    whole,
)


def _lines(x: Any) -> list[str]:
    if kind_of(x) == "O":
        return [line for item in contents(x) for line in _lines(item)]
    return texts(x) if kind_of(x) == "T" else rows_of(cast(nd(x), CHAR)) or [""]


@builtin(Gives.ARRAY, also="str2mat setstr")
def char(*values: Any) -> Any:
    if len(values) == 1 and kind_of(values[0]) not in "OT?":
        return cast(nd(values[0]), CHAR)
    return char_rows([line for value in values for line in _lines(labelled(value))])


@builtin(Gives.ARRAY)
def string(x: Any) -> Data:
    data = nd(labelled(x))
    if data.dtype.kind == "O":
        return np.array([text(string(item)) for item in flat(data)], STRING).reshape(
            data.shape, order="F"
        )
    return cast(data, STRING)


@builtin()
def cellstr(x: Any) -> Any:
    x = labelled(x)
    if kind_of(x) == "U":
        return cell_of([line.rstrip() for line in texts(x)], (-1, 1))
    return cell_of(texts(x), nd(x).shape)


def _like(x: Any, results: Sequence[str], shape: Sequence[int] | None = None) -> Any:
    """Return text in the form that `x` has."""
    shape = shape or nd(x).shape
    if kind_of(x) == "T":
        return np.array(results, STRING).reshape(shape, order="F")
    return cell_of(results, shape) if kind_of(x) == "O" else char_rows(results)


def _define_edit(names: str, edit: Callable[..., str]) -> None:
    def body(x: Any, *more: Any) -> Any:
        if kind_of(x) not in "UOT" or not nd(x).size:
            return x
        return _like(x, [edit(line, *more) for line in texts(x)])

    define(names, body)


def _regex(pattern: Any, words: set[str]) -> re.Pattern[str]:
    source = (
        re.sub(r"\(\?<(?=\w)", "(?P<", text(pattern)).replace(r"\<", r"\b").replace(r"\>", r"\b")
    )
    return re.compile(source, re.DOTALL | re.IGNORECASE * ("ignorecase" in words))


def _regexprep(line: str, patterns: Any, replacement: Any, *options: Any) -> str:
    words, fills = words_in(options), texts(replacement)
    for pattern, fill in zip(texts(patterns), fills * len(texts(patterns))):
        template = re.sub(r"\$(\d)", r"\\g<\1>", re.sub(r"\\([^\w\\])", r"\1", fill))
        line = _regex(pattern, words).sub(template, line, count=int("once" in words))
    return line


_define_edit("upper", str.upper)
_define_edit("lower", str.lower)
_define_edit("strtrim strip", lambda line: line.strip(" \t\n\r\f\v\0"))
_define_edit("deblank", lambda line: line.rstrip(" \t\n\r\f\v\0"))
_define_edit(
    "strrep replace",
    lambda line, old, new: line.replace(text(old), text(new)) if text(old) else line,
)
_define_edit("erase", lambda line, old: line.replace(text(old), ""))
_define_edit("regexprep", _regexprep)


def _elements(x: Any) -> Data:
    """Return Python strings in an array of the value's shape, with None for what is not text."""
    if kind_of(x) in "OT":
        return objects([text(i) if is_text(i) else None for i in contents(x)], nd(x).shape)
    return objects(texts(x) if kind_of(x) == "U" else [None], (-1, 1))


def _define_comparison(name: str, fold: Callable[[str], str]) -> None:
    def compare(a: Any, b: Any, count: Any = None) -> Any:
        n = None if count is None else whole(count)

        def same(s: str | None, t: str | None) -> bool:
            return s is not None and t is not None and fold(s[:n]) == fold(t[:n])

        if kind_of(a) == "U" == kind_of(b):
            return same("\n".join(texts(a)), "\n".join(texts(b)))
        return expanded(np.vectorize(same, [bool]), _elements(a), _elements(b))

    define(f"str{name} strn{name}", compare)


_define_comparison("cmp", str)
_define_comparison("cmpi", str.lower)


def _define_test(name: str, test: Callable[[str, str], bool]) -> None:
    def body(x: Any, patterns: Any, option: Any = "", ignore_case: Any = False) -> Data:
        fold = str.lower if ignore_case else str
        found = [any(test(fold(line), fold(p)) for p in texts(patterns)) for line in texts(x)]
        return np.array(found, bool).reshape(_elements(x).shape, order="F")

    define(name, body)


_define_test("contains", str.__contains__)
_define_test("startsWith", str.startswith)
_define_test("endsWith", str.endswith)


def _concatenated(parts: Sequence[Any], trims: bool) -> Any:
    model = next((p for kind in "TO" for p in parts if kind_of(p) == kind), "")
    joined: Any = objects([""])
    for part in parts:
        pieces: Any = _elements(part if kind_of(part) in "UOT" else char(part))
        if trims and kind_of(part) == "U" and kind_of(model) != "T":
            pieces = np.frompyfunc(str.rstrip, 1, 1)(pieces)
        joined = expanded(np.add, joined, pieces)
    return _like(model, flat(joined).tolist(), joined.shape)


define("strcat", lambda *parts: _concatenated(parts, trims=True))
define("append", lambda *parts: _concatenated(parts, trims=False))
define("strvcat", lambda *parts: char(*(part for part in parts if nd(part).size)))
define("blanks", lambda count: np.full(sizes([1, count]), " "))
define("newline", lambda: "\n")
define("strings", lambda *counts: np.zeros(sizes(counts), STRING))
define("strlength", lambda x: np.vectorize(len, [float])(_elements(x)))
define(
    "strjoin",
    lambda x, glue=" ": _like(
        x if kind_of(x) == "T" else "", [unescaped(text(glue)).join(texts(x))], (1, 1)
    ),
)
define("join", lambda x, glue=" ": _like(x, [text(glue).join(texts(x))], (1, 1)))
define(
    "convertCharsToStrings", lambda *xs: tuple(string(x) if kind_of(x) in "UO" else x for x in xs)
)
define(
    "convertStringsToChars",
    lambda *xs: tuple(
        (text(x) if is_text(x) else cellstr(x)) if kind_of(x) == "T" else x for x in xs
    ),
)
define("isspace", lambda x: np.strings.isspace(cast(nd(x), CHAR)))
define("isletter", lambda x: np.strings.isalpha(cast(nd(x), CHAR)))


@builtin()
def strfind(x: Any, pattern: Any) -> Any:
    if kind_of(x) == "O":
        return cell_of([strfind(item, pattern) for item in contents(x)], nd(x).shape)
    line, wanted = text(char(x)), text(char(pattern))
    found = [m.start() + 1 for m in re.finditer(f"(?={re.escape(wanted)})", line)] if wanted else []
    return np.array(found, float) if found else np.zeros((0, 0))


define("findstr", lambda a, b: strfind(a, b) if nd(a).size >= nd(b).size else strfind(b, a))


@builtin()
def strmatch(start: Any, x: Any, exact: Any = None) -> Data:
    test = str.startswith if exact is None else lambda line, word: line.rstrip() == word.rstrip()
    return np.flatnonzero([test(line, text(start)) for line in texts(x)])[:, np.newaxis] + 1


@builtin()
def strsplit(x: Any, delimiters: Any = None, option: Any = "", collapse: Any = True) -> Any:
    marks = (
        r"\s"
        if delimiters is None
        else "|".join(re.escape(unescaped(d)) for d in texts(delimiters))
    )
    parts = re.split(f"(?:{marks}){'+' * bool(collapse)}", text(x))
    return _like(x, parts, (1, -1)) if kind_of(x) == "T" else cell_of(parts)


@builtin()
def split(x: Any, delimiters: Any = None) -> Data:
    return nd(strsplit(x, delimiters, "", delimiters is None)).T


@builtin()
def strtok(x: Any, delimiters: Any = " \t\n\r") -> tuple[str, str]:
    marks = re.escape(text(delimiters))
    return re.findall(f"[{marks}]*([^{marks}]*)(.*)", text(x), re.DOTALL)[0]


@builtin()
def regexp(x: Any, pattern: Any, *options: Any, nargout: int) -> tuple[Any, ...]:
    if kind_of(x) == "O":
        each = [regexp(item, pattern, *options, nargout=nargout) for item in contents(x)]
        return tuple(cell_of(outputs, nd(x).shape) for outputs in zip(*each))
    line, words = text(x), words_in(options)
    if "names" in words:
        raise UnsupportedError("regexp with 'names' is not supported.")
    found = [match for match in _regex(pattern, words).finditer(line) if match[0]]
    once = "once" in words
    found = found[:1] if once else found
    cuts = [0, *(end for match in found for end in match.span()), len(line)]
    tokens = [cell_of(match.groups("") or [match[0]]) for match in found]
    outputs = {
        "start": np.array([match.start() + 1 for match in found], float),
        "end": np.array([match.end() for match in found], float),
        "extents": cell_of([[match.start() + 1, match.end()] for match in found]),
        "match": (found[0][0] if found else "") if once else cell_of([match[0] for match in found]),
        "tokens": tokens[0] if once and found else cell_of(tokens),
        "split": cell_of([line[a:b] for a, b in zip(cuts[::2], cuts[1::2])]),
    }
    chosen = [text(option).lower() for option in options if text(option).lower() in outputs]
    return tuple(outputs[name] for name in chosen or list(outputs)[:5])


define(
    "regexpi",
    lambda x, pattern, *options, nargout: regexp(
        x, pattern, *options, "ignorecase", nargout=nargout
    ),
)
