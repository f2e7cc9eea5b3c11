"""``fopen`` and what goes with it. A file is held in memory, and written whole when closed."""

import io
import itertools
import math
import re
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from nntoolbox.errors import FileError, UnsupportedError
from nntoolbox.files.atomic import replacing
from nntoolbox.files.source import find
from nntoolbox.files.text import read_text
from nntoolbox.matlab.library.formatting import NUMBER, as_float, formatted, scanned, unescaped
from nntoolbox.matlab.library.storage import path_of
from nntoolbox.matlab.runtime.registry import Gives, builtin, define, options_of
from nntoolbox.matlab.values.array import cell_of
from nntoolbox.matlab.values.dtypes import MatlabError, is_text, kind_of, number, text, texts, whole
from nntoolbox.matlab.values.joining import joined


@dataclass
class _File:
    path: Path
    mode: str
    buffer: io.StringIO


_open: dict[int, _File] = {}


def _file(identifier: Any) -> _File:
    if whole(identifier) not in _open:
        raise MatlabError("Invalid file identifier: fopen failed, or the file has been closed.")
    return _open[whole(identifier)]


def _contents(name: Any) -> str:
    return read_text(find(path_of(name)))


@builtin()
def fopen(name: Any, mode: Any = "r", *_: Any) -> tuple[int, str]:
    path, letter = Path(path_of(name)).absolute(), text(mode)[0].lower()
    if letter == "r" and "+" in text(mode):
        raise UnsupportedError("Opening a file to both read and write is not supported.")
    try:
        buffer = io.StringIO(
            _contents(name) if letter == "r" else "", newline=None if letter == "r" else ""
        )
    except FileError as error:
        return -1, str(error)
    if not path.parent.is_dir():
        return -1, "No such folder."
    for identifier in [k for k, file in _open.items() if file.path == path and file.mode != "r"]:
        _flush(_open[identifier])
    identifier = next(k for k in itertools.count(3) if k not in _open)
    _open[identifier] = _File(path, letter, buffer)
    return identifier, ""


def _flush(file: _File) -> None:
    if file.mode != "r":
        before = file.path.read_bytes() if file.mode == "a" and file.path.exists() else b""
        with replacing(file.path) as target:
            target.write(before + file.buffer.getvalue().encode())
        file.mode, file.buffer = "a", io.StringIO(newline="")


def close_all() -> None:
    while _open:
        _flush(_open.popitem()[1])


@builtin(Gives.NOTHING)
def fclose(identifier: Any) -> int:
    if is_text(identifier):
        close_all()
    else:
        _flush(_file(identifier))
        del _open[whole(identifier)]
    return 0


@builtin(Gives.NOTHING)
def fprintf(first: Any, *rest: Any) -> int:
    target, (template, *values) = (
        (1, (first, *rest)) if is_text(first) or not rest else (whole(first), rest)
    )
    written = formatted(template, values) if is_text(template) or values else ""
    ({1: sys.stdout, 2: sys.stderr}.get(target) or _file(target).buffer).write(written)
    return len(written.encode(errors="replace"))


def _rest(buffer: io.StringIO) -> str:
    return buffer.getvalue()[buffer.tell() :]


@builtin()
def fscanf(identifier: Any, template: Any, *size: Any) -> tuple[Any, int]:
    buffer = _file(identifier).buffer
    values, count, used = scanned(_rest(buffer), template, *size)
    buffer.read(used)
    return values, count


@builtin(Gives.BOOL)
def feof(identifier: Any) -> bool:
    buffer = _file(identifier).buffer
    position, at_end = buffer.tell(), not buffer.read(1)
    buffer.seek(position)
    return at_end


def _columns(source: str, template: str, options: tuple[Any, ...], padding: Any) -> list[Any]:
    """Read delimited fields into one column for each conversion of the template."""
    repeats = number(options[0]) if len(options) % 2 else -1
    given = options_of(options[len(options) % 2 :])
    given.pop("returnonerror", None)
    padding = given.pop("emptyvalue", padding)
    collects = given.pop("collectoutput", False)
    lines = source.splitlines()[whole(given.pop("headerlines", 0)) :]
    marks = [unescaped(mark) for mark in texts(given.pop("delimiter", ""))]
    marks = list(marks[0]) if len(marks) == 1 else marks
    merges = given.pop("multipledelimsasone", False)
    if given:
        raise UnsupportedError(f"The option {min(given)!r} is not supported when scanning text.")
    conversion = r"%(\*?)[\d.]*([a-z])\d*"
    conversions = re.findall(conversion, template)
    marks += re.sub(conversion, " ", unescaped(template)).split()
    separator = "|".join(map(re.escape, marks)) or r"\s"
    if not any(letter in "sq" for _, letter in conversions):
        separator = rf"\s*(?:{separator})\s*|\s+"
    splitter = re.compile(f"(?:{separator}){'+' * bool(merges or not marks)}")
    rows = [splitter.split(line.strip()) for line in lines if line.strip()]
    conversions = conversions or [("", "f")] * len(rows[0])
    fields = [field.strip() for row in rows for field in row]
    is_number = [letter not in "sqc" for _, letter in conversions]
    bad = (
        k
        for k, f in enumerate(fields)
        if f and is_number[k % len(is_number)] and not re.fullmatch(NUMBER, f)
    )
    fields = fields[: next(bad, None)]
    width = len(conversions)
    if 0 <= repeats < math.inf:
        fields = fields[: int(repeats) * width]
    columns = [
        _column(fields[k::width], letter, number(padding))
        for k, (skip, letter) in enumerate(conversions)
        if not skip
    ]
    runs = itertools.groupby(columns, kind_of)
    return [joined(list(run), 1) for _, run in runs] if collects else columns


def _column(fields: list[str], letter: str, padding: float) -> Any:
    if letter in "sqc":
        return cell_of([f.strip('"') if letter == "q" else f for f in fields], (-1, 1))
    return np.array([as_float(f) if f else padding for f in fields]).reshape(-1, 1)


@builtin()
def textscan(source: Any, template: Any, *options: Any) -> Any:
    if len(options) % 2:
        raise UnsupportedError("textscan with a repeat count is not supported.")
    content = text(source) if is_text(source) else _file(source).buffer.read()
    return cell_of(_columns(content, text(template), options, math.nan))


@builtin()
def textread(name: Any, template: Any = "", *options: Any) -> Any:
    columns = _columns(_contents(name), text(template), options, 0)
    return tuple(columns) if text(template) else np.hstack(columns)


define("fileread", _contents)
define("type", lambda name: print(_contents(name)), Gives.NOTHING)
define("fgets", lambda identifier: _file(identifier).buffer.readline() or -1)
define(
    "fgetl",
    lambda identifier: (
        line.removesuffix("\n") if (line := _file(identifier).buffer.readline()) else -1
    ),
)
define("frewind", lambda identifier: _file(identifier).buffer.seek(0), Gives.NOTHING)
