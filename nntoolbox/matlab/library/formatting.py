"""Numbers to text and back: ``sprintf``, ``num2str`` and ``sscanf``."""

import functools
import math
import re
from collections import deque
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from nntoolbox.errors import UnsupportedError
from nntoolbox.matlab.runtime.registry import Gives, builtin
from nntoolbox.matlab.values.array import REAL, Matrix, held
from nntoolbox.matlab.values.dtypes import (
    STRING,
    Data,
    MatlabError,
    char_rows,
    chars,
    checked,
    class_of,
    flat,
    floats,
    is_text,
    kind_of,
    nd,
    num,
    number_text,
    objects,
    rounded,
    rows_of,
    text,
    texts,
    whole,
)
from nntoolbox.matlab.values.handles import Function
from nntoolbox.options import Word

_ESCAPES = dict(zip("abfnrtv\\", "\a\b\f\n\r\t\v\\"))
_ESCAPE = re.compile(r"\\(x[\da-fA-F]{1,4}|[0-7]{1,3}|.|$)", re.DOTALL)
_CONVERSION = re.compile(
    r"%%|%(?:([1-9]\d*)\$)?([-+ 0#]*)(\*(?:\d+\$)?|\d*)(?:\.(\*(?:\d+\$)?|\d*))?"
    r"[lh]*([bt][xXou]|[diuoxXfeEgGcs])|%"
)
NUMBER = r"[-+]?(?:(?:\d+\.?\d*|\.\d+)(?:[eEdD][-+]?\d+)?|(?i:inf|nan))"


class _Conversion(NamedTuple):
    position: str | None
    flags: str
    width: str
    precision: str | None
    letter: str


def unescaped(template: str) -> str:
    """Read backslashes as ``sprintf`` does: an unknown escape ends the text."""
    pieces = _ESCAPE.split(template)
    result = pieces[0]
    for escape, following in zip(pieces[1::2], pieces[2::2]):
        if escape in _ESCAPES:
            result += _ESCAPES[escape] + following
        elif re.fullmatch(r"x.+|[0-7]+", escape):
            result += chr(int(escape[1:], 16) if escape[0] == "x" else int(escape, 8)) + following
        else:
            break
    return result


@functools.lru_cache(256)
def _parsed(template: str) -> tuple[str | _Conversion, ...]:
    template, position = unescaped(template), 0
    parts: list[str | _Conversion] = []
    for found in _CONVERSION.finditer(template):
        parts.append(template[position : found.start()])
        position = found.end()
        if found[0] == "%":  # MATLAB prints nothing after a faulty conversion
            return tuple(parts)
        if len(found[5] or "") > 1:
            raise UnsupportedError(f"The conversion {found[0]}, of bits, is not supported.")
        parts.append("%" if found[0] == "%%" else _Conversion(*found.groups()))
    return (*parts, template[position:])


@functools.lru_cache(256)
def _in_python(template: str) -> tuple[str, str]:
    """Return a template for Python's ``%`` and its letters, or no letters if Python's differs."""
    written = letters = ""
    for part in _parsed(template):
        if isinstance(part, str):
            written += part.replace("%", "%%")
            continue
        sizes = part.width + ("" if part.precision is None else f".{part.precision}")
        if part.position or part.letter not in "difeEgGs" or re.search(r"\*|\d{4}", sizes):
            return "", ""
        written, letters = f"{written}%{part.flags}{sizes}{part.letter}", letters + part.letter
    return written, letters


def _plainly_formatted(template: str, arguments: Sequence[Any]) -> str | None:
    """Format in one step, if the values fill the template and each suits its conversion."""
    written, letters = _in_python(template)
    values: list[Any] = []
    for x in arguments:
        if type(x) in REAL or type(x) is str:
            values.append(x)
        elif type(x) is Matrix and x._data.size:
            values += flat(x._data).tolist()
        elif kind_of(x) == "U":
            values.append(text(x))
        else:
            return None
    if not values or not letters or len(values) % len(letters):
        return None
    repeats = len(values) // len(letters)
    for letter, x in zip(letters * repeats, values):
        if type(x) is str or letter == "s":
            if type(x) is not str or letter != "s":
                return None
        elif not (math.isfinite(x) and (letter not in "di" or _is_whole(float(x)))):
            return None
    return written * repeats % tuple(values)


def _is_whole(x: float) -> bool:
    return type(x) is int or (x.is_integer() and abs(x) < 2**63)


class _Letters(str):
    """A character array among the arguments, which any conversion but ``%s`` takes apart."""


def _queue(arguments: Sequence[Any]) -> deque[Any]:
    items: deque[Any] = deque()
    for argument in arguments:
        kind = "U" if isinstance(argument, str) else kind_of(argument)
        if kind == "U":
            items.append(_Letters(text(argument)))
        elif kind == "T" or hasattr(type(argument), "_labels"):
            items.extend(texts(argument._labels() if kind == "?" else argument))
        else:
            items.extend(flat(num(argument).real).tolist() or [""])
    return items


def _converted(conversion: _Conversion, items: deque[Any]) -> str:
    _, flags, width, precision, letter = conversion
    width = str(whole(items.popleft())) if width[:1] == "*" else width
    if precision and precision[0] == "*":
        precision = str(whole(items.popleft())) if items else None
    checked([100 * max(abs(int(width or 0)), int(precision or 0))])
    item = items.popleft() if items else ""
    if isinstance(item, _Letters) and item and letter != "s":
        items.extendleft([_Letters(item[1:])] * (len(item) > 1))
        item = item[0] if letter == "c" else ord(item[0])
    if not isinstance(item, str):
        if not math.isfinite(item):
            item, precision = "+" * ("+" in flags and item > 0) + number_text(item), None
        elif letter in "cs" and _is_whole(item) and 0 <= item < 0x110000:
            item = chr(int(item))
        elif letter in "csdiuoxX":
            if _is_whole(item) and (item >= 0 or letter in "csdi"):
                item, letter = int(item), "d" if letter in "cs" else letter
            else:
                letter = "e"
    if isinstance(item, str):
        letter, precision = "s", precision if letter == "s" else None
    return f"%{flags}{width}{'' if precision is None else '.' + precision}{letter}" % item


def _by_position(conversion: _Conversion, arguments: Sequence[Any]) -> str:
    """Convert the argument that a conversion such as ``%2$s`` or ``%1$*2$d`` names."""
    stars = [size[1:-1] for size in (conversion.width, conversion.precision or "") if "*" in size]
    positions = [*stars, conversion.position]
    if not all(positions):
        raise MatlabError("If one conversion names its argument, as %2$s does, then all must.")
    if not all(0 < int(k or 0) <= len(arguments) for k in positions):
        raise MatlabError(f"The format names an argument beyond the {len(arguments)} it was given.")
    items = _queue([arguments[int(k or 0) - 1] for k in positions])
    written = _converted(conversion, items)
    if items:
        raise MatlabError("A conversion that names its argument takes one number or one text.")
    return written


def formatted(template: Any, arguments: Sequence[Any]) -> str:
    """Return what ``sprintf`` writes: the template is reused until the arguments run out."""
    template = text(template)
    if (plain := _plainly_formatted(template, arguments)) is not None:
        return plain
    parts = _parsed(template)
    if any(isinstance(part, _Conversion) and part.position for part in parts):
        return "".join(p if isinstance(p, str) else _by_position(p, arguments) for p in parts)
    items = _queue(arguments)
    has_data = bool(items)
    written = []
    while True:
        before = len(items)
        for part in parts:
            if isinstance(part, str):
                written.append(part)
            elif items or not has_data:
                written.append(_converted(part, items or deque([0] * (part.width == "*"))))
            else:
                return "".join(written)
        if not items or (len(items) == before and all(isinstance(part, str) for part in parts)):
            return "".join(written)


def _quick_sprintf(general: Function) -> Function:
    def call(*arguments: Any, nargout: int = 1) -> Any:
        if nargout < 2 and arguments and type(arguments[0]) is str:
            are_plain = all(type(x) in REAL or type(x) is str for x in arguments)
            if are_plain and (written := formatted(arguments[0], arguments[1:])):
                return held(chars(written))
        return general(*arguments, nargout=nargout)

    return call


@builtin(Gives.ARRAY, shortcut=_quick_sprintf)
def sprintf(template: Any, *arguments: Any) -> tuple[Any, str]:
    """Write values as text by a format, such as ``'%5.2f'`` or ``'%2$s %1$s'``."""
    written = formatted(template, arguments)
    return np.array(written, STRING) if kind_of(template) == "T" else written, ""


def _trimmed_rows(lines: Sequence[str]) -> Data:
    margin = min(len(line) - len(line.lstrip()) for line in lines)
    return char_rows([line[margin:].rstrip() for line in lines])


def _complex_text(z: complex, digits: int) -> str:
    return formatted(f"%.{digits}g%+.{digits}gi", [z.real, z.imag])


def _usual_digits(data: Data) -> int:
    """Return the significant digits that show four decimals of the largest number."""
    largest = abs(data[np.isfinite(data)]).max(initial=1)
    return min(math.floor(math.log10(largest)) + 5, 16)


def _usual_template(data: Data) -> str:
    finite = data[np.isfinite(data)]
    if (finite % 1).any():
        digits = _usual_digits(data)
        return f"%{digits + 7 + (data < 0).any()}.{digits}g"
    widest = len(f"{abs(finite.astype(float)).max(initial=0):.0f}")
    return f"%{max(widest, 3 * (finite.size < data.size)) + 2}d"


@builtin(Gives.ARRAY)
def num2str(x: Any, style: Any = None) -> Any:
    """Write numbers as text, by a format or with a count of significant digits."""
    if style is None and type(x) in REAL:
        return number_text(float(x))
    if kind_of(x) in "UT":
        return x if kind_of(x) == "U" else char_rows(texts(x))
    data = num(x)
    if not data.size:
        return ""
    data = data.reshape(len(data), -1, order="F")
    if is_text(style):
        template = text(style)
        if "%" not in template:
            raise MatlabError(f"num2str needs a format such as '%.2f', but got {template!r}.")
    elif data.dtype.kind == "c":
        digits = _usual_digits(data) if style is None else whole(style)
        return char_rows(["   ".join(_complex_text(z, digits) for z in row) for row in data])
    elif style is not None:
        template = f"%{whole(style) + 7}.{whole(style)}g"
    elif data.size == 1 and data.dtype.kind == "f":
        return number_text(data.item())
    else:
        template = _usual_template(data)
    if data.dtype.kind == "c":
        raise UnsupportedError("num2str with a format is not supported for complex numbers.")
    return _trimmed_rows([formatted(template, [held(row[np.newaxis])]) for row in data])


@builtin(Gives.ARRAY)
def int2str(x: Any) -> Any:
    """Round numbers, and write them as text."""
    return num2str(x if kind_of(x) in "iu" else rounded(floats(x)))


@builtin(Gives.ARRAY)
def mat2str(x: Any, digits: int = 15, *, class_: Word[bool] = False) -> str:
    """Write a matrix as the MATLAB code that makes it. With 'class', the code keeps its class."""
    data = nd(x)
    if data.ndim > 2 or data.dtype.kind in "OV":
        raise MatlabError("mat2str needs numbers, logicals or text, in two dimensions.")

    def entry(value: Any) -> str:
        if isinstance(value, str):
            return '"' + value.replace('"', '""') + '"'
        if isinstance(value, int):
            return str(value).lower()
        if isinstance(value, complex):
            return _complex_text(value, digits)
        return formatted(f"%.{digits}g", [value])

    if data.dtype.kind == "U":
        rows = ["'" + row.replace("'", "''") + "'" for row in rows_of(data) or [""]]
        return rows[0] if len(rows) == 1 else f"[{';'.join(rows)}]"
    if data.size:
        code = ";".join(" ".join(map(entry, row)) for row in data.tolist())
        code = code if data.size == 1 else f"[{code}]"
    else:
        maker = {"b": "false", "T": "strings"}.get(data.dtype.kind, "zeros")
        code = f"{maker}({len(data)},{data.shape[1]})"
    return f"{class_of(x)}({code})" if class_ and data.dtype.kind not in "bT" else code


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
    imaginary = parts[2] + "1" * (parts[2] in ("", "+", "-"))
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
    if is_text(size) or nd(size).size not in (1, 2):
        raise MatlabError("sscanf takes a count or [rows columns] after the format.")
    values, count, used = scanned(source, template, size)
    has_failed = source[used:].strip() and count < floats(size).prod()
    return values, count, "Matching failure in format." if has_failed else "", used + 1
