"""``fopen``, and reading and writing the files that it opens."""

import codecs
import contextlib
import math
import os
import re
import sys
from collections.abc import Callable
from typing import Any, Literal

import numpy as np

from nntoolbox.errors import CallError, FileError, UnsupportedError
from nntoolbox.files.source import as_path, find
from nntoolbox.matlab.library.folders import on_path, path_of
from nntoolbox.matlab.library.formatting import formatted
from nntoolbox.matlab.library.number_parsing import numeric_pass, scanned
from nntoolbox.matlab.library.open_files import LINE, OpenFile, OpenFiles, open_file
from nntoolbox.matlab.registry import Gives, builtin
from nntoolbox.matlab.values.array import REAL, Scalar, held
from nntoolbox.matlab.values.bases import MatlabError
from nntoolbox.matlab.values.dtypes import (
    CHAR,
    STRING,
    Data,
    cast,
    flat,
    floats,
    is_text,
    nd,
    text,
    whole,
)
from nntoolbox.matlab.values.handles import Function
from nntoolbox.options import choose
from nntoolbox.state import active_state, owned

_BYTE_ORDERS = {"n": "=", "native": "=", "l": "<", "ieee-le": "<", "b": ">", "ieee-be": ">"}
_BYTE_ORDERS |= {"a": "<", "ieee-le.l64": "<", "s": ">", "ieee-be.l64": ">"}
_PRECISIONS = {
    f"{u}int{bits}": f"{u or 'i'}{bits // 8}" for u in ("", "u") for bits in (8, 16, 32, 64)
}
_PRECISIONS |= {"uchar": "u1", "unsigned char": "u1", "char": "u1", "schar": "i1", "short": "i2"}
_PRECISIONS |= {"ushort": "u2", "int": "i4", "uint": "u4", "long": "i4", "ulong": "u4"}
_PRECISIONS |= {"single": "f4", "float": "f4", "float32": "f4", "double": "f8", "float64": "f8"}
_ORIGINS = {"bof": os.SEEK_SET, "cof": os.SEEK_CUR, "eof": os.SEEK_END}


def _byte_order(function: str, name: str) -> str:
    return _BYTE_ORDERS[choose(function, name, _BYTE_ORDERS)]


@builtin()
def fopen(
    name: Any, permission: str = "r", machine: str = "n", encoding: str = ""
) -> tuple[Any, str]:
    """Open a file: [fid, message] = fopen(file, permission, machinefmt, encoding).

    fid is -1 if that fails. fopen(fid) gives a file's name, and fopen('all') the open files.
    """
    files = owned(OpenFiles)
    if not is_text(name):
        file = files.get(whole(name))
        return (str(file.path), file.mode + "b") if file else ("", "")
    if text(name) == "all" and permission == "r":
        return np.array([sorted(files)] if files else np.zeros((0, 0)), float), ""
    if not re.fullmatch(r"[rwaWA][tb]?\+?[tb]?", permission):
        raise MatlabError(
            f"fopen has no permission {permission!r}. It takes r, w or a, then + or t."
        )
    mode, order = re.sub("[tb]", "", permission).lower(), _byte_order("fopen", machine)
    try:
        encoding = encoding and codecs.lookup(encoding).name
    except LookupError:
        raise MatlabError(f"fopen does not know the encoding {encoding!r}.") from None
    encoding += "-le" if encoding in ("utf-16", "utf-32") else ""
    try:
        if not text(name):
            return -1.0, "The name is empty."
        path = find(on_path(name)) if mode[0] == "r" else as_path(path_of(name))
        return float(files.add(OpenFile(path, mode, order, encoding))), ""
    except (FileError, OSError) as error:
        return -1.0, getattr(error, "strerror", None) or str(error)


@builtin(Gives.NOTHING)
def fclose(identifier: Any) -> float:
    """Close a file, or with 'all' every file."""
    if is_text(identifier):
        choose("fclose", text(identifier), ["all"])
        owned(OpenFiles).close()
    else:
        open_file(identifier).close()
        del owned(OpenFiles)[whole(identifier)]
    return 0.0


@builtin(Gives.NOTHING)
def fprintf(first: Any, *rest: Any) -> float:
    """Write formatted text to the screen, or to the file whose identifier comes first."""
    if not (is_text(first) or rest or not nd(first).size):
        raise MatlabError("fprintf needs a format, as in fprintf('%g\\n', x).")
    target, (template, *values) = (
        (1, (first, *rest)) if is_text(first) or not rest else (whole(first), rest)
    )
    written = formatted(template, values)
    if target not in (1, 2):
        return float(open_file(target).write(written))
    (sys.stdout if target == 1 else sys.stderr).write(written)
    return float(len(written.encode(errors="replace")))


def _quick_pass(general: Function) -> Function:
    """``fscanf(fid, '%f %f', 2)``: one pass of a format of numbers, as loops call it."""

    def call(*arguments: Any, nargout: int = 1) -> Any:
        if len(arguments) == 3 and nargout == 1:
            identifier, template, count = arguments
            is_usual = type(template) is str and type(count) in REAL and type(identifier) in REAL
            if is_usual and (pattern := numeric_pass(template)) and pattern.groups == count:
                found = active_state()[OpenFiles][identifier].read(pattern)
                if found and count == 1:
                    return Scalar(found[1])
                if found:
                    return held(np.array([*map(float, found.groups())])[:, np.newaxis])
        return general(*arguments, nargout=nargout)

    return call


def _quick_on_file(read: Callable[[OpenFile], Any]) -> Callable[[Function], Function]:
    """Make the shortcut of a function that loops call with an identifier alone."""

    def shortcut(general: Function) -> Function:
        def call(*arguments: Any, nargout: int = 1) -> Any:
            if len(arguments) == nargout == 1 and type(arguments[0]) in REAL:
                return read(active_state()[OpenFiles][arguments[0]])
            return general(*arguments, nargout=nargout)

        return call

    return shortcut


@builtin(shortcut=_quick_pass)
def fscanf(identifier: Any, template: str, size: Any = math.inf) -> tuple[Any, float]:
    """Read values from a file by a format: [A, count] = fscanf(fid, format, size)."""
    if is_text(size):
        raise MatlabError(f"fscanf needs a size after the format, but got {text(size)!r}.")
    file = open_file(identifier)
    values, count, file.index = scanned(file.text(), template, size, file.index or 0)
    return values, float(count)


def _line(file: OpenFile) -> Any:
    line = file.line()
    return Scalar(-1) if line is None else held(line)


@builtin(shortcut=_quick_on_file(_line))
def fgetl(identifier: Any) -> Any:
    """Read a line without its end, or give -1 at the end of the file."""
    return _line(open_file(identifier))


@builtin()
def fgets(identifier: Any, most: int | None = None) -> Any:
    """Read a line with its end, or at most some characters of it. At the end, give -1."""
    file = open_file(identifier)
    if not (found := file.read(LINE)):
        return -1.0
    file.index = found.start() + len(line := found[0][:most])
    return line


@builtin(Gives.BOOL, shortcut=_quick_on_file(OpenFile.is_at_end))
def feof(identifier: Any) -> bool:
    """Tell whether all of a file has been read."""
    return open_file(identifier).is_at_end()


@builtin()
def ftell(identifier: Any) -> float:
    """Return the position in a file, in bytes from its start."""
    return float(open_file(identifier).bytes().tell())


@builtin(Gives.NOTHING)
def fseek(identifier: Any, offset: int, origin: Any) -> float:
    """Move by some bytes from 'bof', 'cof' or 'eof'. Give -1, and stay, if that leaves the file."""
    whence = (
        _ORIGINS[choose("fseek", text(origin), _ORIGINS)] if is_text(origin) else whole(origin) + 1
    )
    if whence not in _ORIGINS.values():
        raise MatlabError("fseek moves from 'bof', 'cof' or 'eof', which are -1, 0 and 1.")
    file = open_file(identifier).bytes()
    size = os.fstat(file.fileno()).st_size
    target = (0, file.tell(), size)[whence] + offset
    if not 0 <= target <= size:
        return -1.0
    file.seek(target)
    return 0.0


@builtin(Gives.NOTHING)
def frewind(identifier: Any) -> None:
    """Go back to the start of a file."""
    open_file(identifier).bytes().seek(0)


def _stored_type(function: str, file: OpenFile, precision: str, machine: str) -> np.dtype[Any]:
    if precision not in _PRECISIONS:
        raise MatlabError(
            f"{function} has no precision {precision!r}. It takes: {', '.join(_PRECISIONS)}."
        )
    return np.dtype(
        (_byte_order(function, machine) if machine else file.byte_order) + _PRECISIONS[precision]
    )


def _machine(function: str, skip: Any, machine: str) -> str:
    """The machine format may stand in the place of the skip."""
    if is_text(skip) and not machine:
        return text(skip)
    if whole(skip):
        raise UnsupportedError(f"{function}: the option 'skip' is not supported, other than 0.")
    return machine


@builtin()
def fread(identifier: Any, *arguments: Any) -> tuple[Any, float]:
    """Read binary data: [A, count] = fread(fid, size, precision, 0, machinefmt).

    The size may be left out. The precision is a class, which gives doubles, or is such as
    'uint8=>single' or '*char'.
    """
    given = (math.inf, *arguments) if arguments and is_text(arguments[0]) else arguments
    if len(given) > 4:
        raise CallError(f"Too many inputs: fread takes 5, but got {len(given) + 1}.")
    defaults: list[Any] = [math.inf, "uint8", 0, ""]
    size, precision, skip, machine = list(given) + defaults[len(given) :]
    file, (name, _, wanted) = open_file(identifier), text(precision).partition("=>")
    name, wanted = (name[1:], name[1:]) if name.startswith("*") else (name, wanted or "double")
    stored = _stored_type("fread", file, name, _machine("fread", skip, text(machine)))
    file.check_readable()
    shape, stream = flat(floats(size)), file.bytes()
    left = max(os.fstat(stream.fileno()).st_size - stream.tell(), 0)
    data = stream.read(int(min(left, shape.prod() * stored.itemsize)))
    values = np.frombuffer(data, stored, len(data) // stored.itemsize)
    rows = int(min(shape[0], values.size))
    matrix = np.pad(values, (0, -values.size % max(rows, 1))).reshape(-1 if rows else 0, rows).T
    target = CHAR if wanted == "char" else _stored_type("fread", file, wanted, "n")
    return held(cast(matrix, target)), float(values.size)


@builtin(Gives.NOTHING)
def fwrite(
    identifier: Any, x: Any, precision: str = "uint8", skip: Any = 0, machine: str = ""
) -> float:
    """Write binary data: count = fwrite(fid, A, precision, 0, machinefmt)."""
    machine = _machine("fwrite", skip, machine)
    if is_text(x) and precision in ("char", "uint8", "uchar"):
        if whole(identifier) in (1, 2):
            return fprintf(identifier, "%s", x)
        return float(open_file(identifier).write(text(x)))
    file = open_file(identifier)
    stored = _stored_type("fwrite", file, precision, machine)
    file.write(flat(cast(nd(x), stored.newbyteorder("="))).astype(stored).tobytes())
    return float(nd(x).size)


def contents_of(name: Any, encoding: str = "", extensions: tuple[str, ...] = ()) -> str:
    """Return all the text of a file, with its line ends as they are."""
    path = find(on_path(name, extensions), extensions)
    try:
        with contextlib.closing(OpenFile(path, "r", encoding=encoding)) as file:
            return file.text()[file.index :]
    except (OSError, LookupError, UnicodeError) as error:
        raise FileError(f"Cannot read '{path}': {getattr(error, 'strerror', error)}.") from error


@builtin()
def fileread(name: Any, *, Encoding: str = "") -> str:
    """Return all the text of a file."""
    return contents_of(name, Encoding)


@builtin(refuses="LineEnding Whitespace WhitespaceRule WebOptions")
def readlines(
    name: Any, *, Encoding: str = "", EmptyLineRule: Literal["read", "skip"] = "read"
) -> Data:
    """Return the lines of a file, as a string column."""
    lines = re.split(r"\r\n?|\n", contents_of(name, Encoding))
    kept = [line for line in lines if line.strip() or EmptyLineRule == "read"]
    return np.array(kept, STRING).reshape(-1, 1)


@builtin(Gives.NOTHING)
def type_(name: Any) -> None:
    """Print a text file."""
    print(re.sub(r"\r\n?", "\n", contents_of(name, extensions=(".m",))))
