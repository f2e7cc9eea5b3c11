"""Numbers to text and back: ``sprintf``, ``num2str``, ``sscanf`` and their kin."""

import functools
import math
import re
from collections import deque
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from nntoolbox.matlab.runtime.registry import Gives, builtin, define
from nntoolbox.matlab.values.dtypes import (
    STRING,
    Data,
    MatlabError,
    char_rows,
    checked,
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

_ESCAPES = dict(zip("abfnrtv\\", "\a\b\f\n\r\t\v\\"))
_ESCAPE = re.compile(r"\\(x[\da-fA-F]{1,4}|[0-7]{1,3}|.|$)", re.DOTALL)
_CONVERSION = re.compile(r"%%|%([-+ 0#]*)(\d*|\*)(?:\.(\d*|\*))?l*([diuoxXfeEgGcs])|%")
NUMBER = r"[-+]?(?:(?:\d+\.?\d*|\.\d+)(?:[eEdD][-+]?\d+)?|(?i:inf|nan))"


class _Conversion(NamedTuple):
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
        parts.append("%" if found[0] == "%%" else _Conversion(*found.groups()))
    return (*parts, template[position:])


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
    flags, width, precision, letter = conversion
    width = str(int(items.popleft())) if width == "*" else width
    precision = str(int(items.popleft())) if precision == "*" else precision
    checked([100 * max(abs(int(width or 0)), int(precision or 0))])
    item = items.popleft() if items else ""
    if isinstance(item, _Letters) and item and letter != "s":
        items.extendleft([_Letters(item[1:])] * (len(item) > 1))
        item = item[0] if letter == "c" else ord(item[0])
    if not isinstance(item, str):
        if not math.isfinite(item):
            item, precision = "+" * ("+" in flags and item > 0) + number_text(item), None
        elif letter in "cs" and item % 1 == 0 and 0 <= item < 0x110000:
            item = chr(int(item))
        elif letter in "csdiuoxX":
            is_whole = item % 1 == 0 and abs(item) < 2**63
            item, letter = (
                (int(item), letter.translate({99: "d", 115: "d"})) if is_whole else (item, "e")
            )
    if isinstance(item, str):
        letter, precision = "s", precision if letter == "s" else None
    return f"%{flags}{width}{'' if precision is None else '.' + precision}{letter}" % item


def formatted(template: Any, arguments: Sequence[Any]) -> str:
    """Return what ``sprintf`` writes: the template is reused until the arguments run out."""
    parts, items = _parsed(text(template)), _queue(arguments)
    has_data = bool(items)
    written = []
    while True:
        before = len(items)
        for part in parts:
            if isinstance(part, str):
                written.append(part)
            elif items or not has_data:
                written.append(_converted(part, items))
            else:
                return "".join(written)
        if not items or (len(items) == before and all(isinstance(part, str) for part in parts)):
            return "".join(written)


@builtin(Gives.ARRAY)
def sprintf(template: Any, *arguments: Any) -> Any:
    written = formatted(template, arguments)
    return np.array(written, STRING) if kind_of(template) == "T" else written


def _trimmed_rows(template: str, data: Data) -> Data:
    lines = [formatted(template, [row]) for row in data]
    margin = min(len(line) - len(line.lstrip()) for line in lines)
    return char_rows([line[margin:].rstrip() for line in lines])


def _complex_text(z: complex, digits: int = 5) -> str:
    return f"{z.real:.{digits}g}{z.imag:+.{digits}g}i"


@builtin(Gives.ARRAY)
def num2str(x: Any, style: Any = None) -> Any:
    if kind_of(x) in "UT":
        return x if kind_of(x) == "U" else char_rows(texts(x))
    data = floats(x)
    if not data.size:
        return ""
    data = data.reshape(len(data), -1, order="F")
    if data.dtype.kind == "c":
        return char_rows(["   ".join(map(_complex_text, row)) for row in data])
    if style is not None:
        template = text(style) if is_text(style) else f"%{whole(style) + 7}.{whole(style)}g"
        return _trimmed_rows(template, data)
    if data.size == 1:
        return number_text(data.item())
    finite = data[np.isfinite(data)]
    largest, sign = abs(finite).max(initial=0), int((data < 0).any())
    if not (finite % 1).any():
        digits = max(len(f"{largest:.0f}"), 3 * (finite.size < data.size))
        return _trimmed_rows(f"%{digits + 2}d", data)
    digits = min(max(math.floor(math.log10(largest)) + 5, 5), 16)
    return _trimmed_rows(f"%{digits + 7 + sign}.{digits}g", data)


@builtin(Gives.ARRAY)
def mat2str(x: Any, digits: Any = 15) -> str:
    data = nd(x)
    if data.dtype.kind == "U":
        rows = ["'" + row.replace("'", "''") + "'" for row in rows_of(data) or [""]]
        return rows[0] if len(rows) == 1 else f"[{';'.join(rows)}]"
    if not data.size:
        return f"zeros({len(data)},{data.shape[1]})"

    def entry(value: Any) -> str:
        if isinstance(value, bool | complex):
            return (
                str(value).lower()
                if isinstance(value, bool)
                else _complex_text(value, whole(digits))
            )
        return formatted(f"%.{whole(digits)}g", [value])

    inside = ";".join(" ".join(map(entry, row)) for row in data.tolist())
    return inside if data.size == 1 else f"[{inside}]"


def as_float(word: str) -> float:
    return float(word.lower().replace("d", "e"))


@builtin()
def str2double(x: Any) -> Any:
    def read(value: Any) -> float:
        word = text(value).strip().replace(",", "") if is_text(value) else ""
        return as_float(word) if re.fullmatch(NUMBER, word) else math.nan

    if kind_of(x) not in "OT":
        return np.array([[read(row)] for row in texts(x)]) if kind_of(x) == "U" else math.nan
    return np.vectorize(read, [float])(nd(x))


_SCAN = re.compile(r"%(\*?)(\d*)(?:\.\d+)?l?([difgecsuq]|\[[^]]+\])|(\s+)|(%%|.)", re.DOTALL)


def scan(source: str, template: Any, limit: float = math.inf) -> tuple[list[float | str], int]:
    """Read fields by a template, again and again. Return them and the length of text used."""
    steps = []
    for skip, width, letter, blank, literal in _SCAN.findall(unescaped(text(template))):
        count = f"{{1,{width}}}" if width else "+"
        pattern = {
            "d": rf"\s*([-+]?\d{count})",
            "s": rf"\s*(\S{count})",
            "c": f"(.{count if width else ''})",
        }
        pattern["i"] = pattern["u"] = pattern["d"]
        field = (
            f"({letter}{count})" if letter[:1] == "[" else pattern.get(letter, rf"\s*({NUMBER})")
        )
        whole_step = field if letter else r"\s*" if blank else r"\s*" + re.escape(literal[0])
        steps.append((re.compile(whole_step, re.DOTALL), "" if skip else letter))
    fields: list[float | str] = []
    position, before = 0, -1
    while position > before:
        before = position
        for step, letter in steps:
            if len(fields) >= limit or not (found := step.match(source, position)):
                return fields, position
            position = found.end()
            if letter:
                fields.append(found[1] if letter[0] in "sc[" else as_float(found[1]))
    return fields, position


def scanned(source: str, template: Any, size: Any = math.inf) -> tuple[Any, int, int]:
    """Return what ``sscanf`` reads, the count of fields, and the length of text used."""
    shape = flat(floats(size))
    fields, used = scan(source, template, shape.prod())
    if fields and all(isinstance(field, str) for field in fields):
        return "".join(map(str, fields)), len(fields), used
    values = np.array(
        [x for f in fields for x in (map(ord, f) if isinstance(f, str) else [f])], float
    )
    rows = int(min(shape[0], values.size))
    values = np.pad(values, (0, -values.size % max(rows, 1)))
    return values.reshape((rows, -1 if rows else 0), order="F"), len(fields), used


def _define_base(name: str, base: int, letter: str) -> None:
    def to_text(x: Any, least: Any = 1) -> Data:
        if (floats(x) < 0).any():
            raise MatlabError(f"dec2{name} needs numbers that are not negative.")
        words = [format(int(n), letter) for n in flat(floats(x))]
        width = max([whole(least), *map(len, words)])
        return char_rows([word.zfill(width) for word in words])

    define(f"dec2{name}", to_text)
    define(
        f"{name}2dec",
        lambda x: np.array([[float(int(w.replace(" ", ""), base))] for w in texts(x)]),
    )


_define_base("bin", 2, "b")
_define_base("hex", 16, "X")
define("int2str", lambda x: num2str(rounded(floats(x))), Gives.ARRAY)
define("sscanf", lambda source, template, *size: scanned(text(source), template, *size)[:2])
