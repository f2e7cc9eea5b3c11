"""Numbers from text: ``str2double`` and ``sscanf``."""

import functools
import math
import re
from typing import Any, NamedTuple

import numpy as np

from nntoolbox.matlab.library.formatting import unescaped
from nntoolbox.matlab.registry import builtin
from nntoolbox.matlab.values.bases import MatlabError
from nntoolbox.matlab.values.dtypes import flat, floats, is_text, kind_of, nd, objects, text, texts

NUMBER = r"[-+]?(?:(?:\d+\.?\d*|\.\d+)(?:[eEdD][-+]?\d+)?|(?i:inf|nan))"


def as_float(word: str) -> float:
    """Read a number, whose exponent may follow a d as well as an e."""
    return float(word.lower().replace("d", "e"))


_COMPLEX = re.compile(rf"(?:({NUMBER})(?=[-+]))?({NUMBER}|[-+]?)\*?[ij]")


def _number_in(value: Any) -> complex:
    word = re.sub(r",|(?<=[-+])\s+|\s+(?=[-+])", "", text(value).strip()) if is_text(value) else ""
    if re.fullmatch(NUMBER, word):
        return as_float(word)
    if not (parts := _COMPLEX.fullmatch(word)):
        return math.nan
    imaginary = parts[2] + "1" if parts[2] in ("", "+", "-") else parts[2]
    return complex(as_float(parts[1] or "0"), as_float(imaginary))


@builtin()
def str2double(x: Any) -> Any:
    """Read each text as a number, or as NaN if it is none."""
    if kind_of(x) not in "UOT":
        return math.nan
    items = objects(texts(x), (-1, 1)) if kind_of(x) == "U" else nd(x)
    return np.array([_number_in(item) for item in items.flat]).reshape(items.shape)


_SCAN = re.compile(
    r"%(\*?)(\d*)(?:\.\d+)?[lhL]?([diuoxfgecs]|\[\^?\]?[^]]*\])|(\s+)|(%%|.)", re.DOTALL
)
_INTEGER = r"[-+]?\d+"
_PLAIN_NUMBER = r"[-+]?\d++\.?+\d*+(?:[eE][-+]?\d+)?+(?![dD])"  # as Python reads it
_FIELDS = {
    "d": _INTEGER,
    "u": _INTEGER,
    "i": r"[-+]?(?:0[xX][\da-fA-F]+|0[0-7]*|\d+)",
    "o": r"[-+]?[0-7]+",
    "x": r"[-+]?(?:0[xX])?[\da-fA-F]+",
    "s": r"\S+",
    "c": ".+",
}
_SPACE = re.compile(r"\s*")


class _Step(NamedTuple):
    pattern: re.Pattern[str]
    skips_space: bool
    width: int  # 0 for any
    letter: str  # empty if the text is not kept


def _step(skip: str, width: str, letter: str, blank: str, literal: str) -> _Step:
    if literal == "%":
        raise MatlabError("The format has a % that begins no conversion for reading.")
    if not letter:
        return _Step(re.compile(re.escape(literal[:1])), True, 0, "")
    is_set = letter[0] == "["
    field = letter.replace("\\", "\\\\") + "+" if is_set else _FIELDS.get(letter, NUMBER)
    limit = int(width or letter == "c")
    return _Step(
        re.compile(field, re.S), not is_set and letter != "c", limit, "" if skip else letter
    )


def _field(word: str, letter: str) -> float | str:
    if letter == "i":
        digits = word.lstrip("+-").lower()
        letter = "x" if digits.startswith("0x") else "o" if digits.startswith("0") else "d"
    if letter in "ox":
        return float(int(word, 8 if letter == "o" else 16))
    return word if letter[0] in "sc[" else as_float(word)


@functools.lru_cache(64)
def _steps(template: str) -> list[_Step]:
    return [_step(*found) for found in _SCAN.findall(unescaped(template))]


@functools.lru_cache(64)
def numeric_pass(template: str) -> re.Pattern[str] | None:
    """Return one pattern for a whole template that reads only plain numbers, a group for each."""
    parts = []
    for pattern, skips_space, width, letter in _steps(template):
        if width or letter not in ("", *"dufeg"):
            return None
        field = f"({_INTEGER if letter in 'du' else _PLAIN_NUMBER})" if letter else pattern.pattern
        parts.append((r"\s*+" if skips_space else "") + f"(?>{field})")
    whole_pass = re.compile("".join(parts), re.S)
    return whole_pass if whole_pass.groups else None


def scan(
    source: str, template: Any, limit: float = math.inf, position: int = 0
) -> tuple[list[float | str], int]:
    """Read fields by a template, again and again. Return them and the position after them."""
    steps, fields, before = _steps(text(template)), list[float | str](), -1
    if quick := numeric_pass(text(template)):
        words, last = list[str](), limit - quick.groups
        while len(words) <= last and (found := quick.match(source, position)):
            words += found.groups()
            position = found.end()
        fields += map(float, words)
    while position > before and len(fields) < limit:
        before = position
        for pattern, skips_space, width, letter in steps:
            start = _SPACE.match(source, position).end() if skips_space else position  # type: ignore[union-attr]
            found = pattern.match(source, start, start + width if width else len(source))
            if not found or (letter and len(fields) >= limit):
                return fields, position
            position = found.end()
            if letter:
                fields.append(_field(found[0], letter))
    return fields, position


def scanned(
    source: str, template: Any, size: Any = math.inf, start: int = 0
) -> tuple[Any, int, int]:
    """Return what ``sscanf`` reads, the count of fields, and the position after them."""
    shape = [size] if isinstance(size, int | float) else flat(floats(size)).tolist()
    fields, end = scan(source, template, math.prod(shape), start)
    kinds, numbers = set(map(type, fields)), fields
    if kinds == {str}:
        return "".join(map(str, fields)), len(fields), end
    if str in kinds:
        numbers = [x for f in fields for x in (map(ord, f) if isinstance(f, str) else [f])]
    # Only a matrix has its rows fixed: in a column, the size counts fields and not letters.
    rows = int(min(shape[0], len(numbers))) if len(shape) > 1 else len(numbers)
    values = np.array(numbers + [0.0] * (-len(numbers) % max(rows, 1)), float)
    return values.reshape((rows, -1 if rows else 0), order="F"), len(fields), end


@builtin()
def sscanf(source: str, template: str, size: Any = math.inf) -> tuple[Any, ...]:
    """Read values from text by a format, which is reused until it no longer fits.

    The outputs are the values, their count, a message if text is left, and where that begins.
    """
    if is_text(size) or nd(size).size not in (1, 2) or not (floats(size) >= 0).all():
        raise MatlabError("sscanf takes a count or [rows columns] after the format.")
    values, count, used = scanned(source, template, size)
    has_failed = source[used:].strip() and count < floats(size).prod()
    return values, count, "Matching failure in format." if has_failed else "", used + 1
