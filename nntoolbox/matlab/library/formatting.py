"""Numbers as text: ``sprintf``, ``num2str`` and ``mat2str``."""

import functools
import math
import re
from collections import deque
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from nntoolbox.errors import UnsupportedError
from nntoolbox.matlab.registry import Gives, builtin
from nntoolbox.matlab.values.array import REAL, Matrix, cell_of, held
from nntoolbox.matlab.values.bases import MatlabError
from nntoolbox.matlab.values.dtypes import (
    STRING,
    Data,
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
        if len(item) > 1:
            items.appendleft(_Letters(item[1:]))
        item = item[0] if letter == "c" else ord(item[0])
    if not isinstance(item, str):
        if not math.isfinite(item):
            sign = "+" if "+" in flags and item > 0 else ""
            item, precision = sign + number_text(item), None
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
                written.append(_converted(part, items or deque([0] if part.width == "*" else [])))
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


def _rows_of_values(x: Any) -> list[list[Any]]:
    """Return the values in each row of an argument of ``compose``, where a text is one value."""
    if kind_of(x) == "U":
        return [[row] for row in rows_of(nd(x)) or [""]]
    data = nd(x._labels() if hasattr(type(x), "_labels") else x)
    if data.ndim > 2:
        raise MatlabError("compose takes arrays of two dimensions.")
    return data.tolist()


@builtin()
def compose(template: Any, *arrays: Any) -> Any:
    """Write each row of some arrays as a text, by a format: compose('x%d', 1:8).

    A row with more values than the format takes gives several texts. A format in double quotes
    gives strings, and any other a cell.
    """
    if not arrays:
        written = [unescaped(line) for line in texts(template)]
        shape = (len(written), 1) if kind_of(template) == "U" else nd(template).shape
    else:
        fields = [part for part in _parsed(text(template)) if isinstance(part, _Conversion)]
        needed = sum(1 + f"{field.width}{field.precision}".count("*") for field in fields)
        tables = [*map(_rows_of_values, arrays)]
        heights = {len(table) for table in tables} - {1} or {1}
        if len(heights) > 1:
            raise MatlabError("The arrays of compose must have the same number of rows, or one.")
        rows = [[x for t in tables for x in t[k % len(t)]] for k in range(heights.pop())]
        width = len(rows[0]) if rows else needed
        if not needed or width % needed or (len(arrays) > 1 and width != needed):
            raise MatlabError(f"The format takes {needed} values, but each row has {width}.")
        starts, shape = range(0, width, needed), (len(rows), width // needed)
        written = [formatted(template, row[k : k + needed]) for k in starts for row in rows]
    if kind_of(template) == "T":
        return np.array(written, STRING).reshape(shape, order="F")
    return cell_of(written, shape)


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
