"""Data files and folders. The reading and writing themselves are in `nntoolbox.files`."""

import glob
import os
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from nntoolbox import files
from nntoolbox.cells import Cell
from nntoolbox.errors import warn
from nntoolbox.fields import Struct
from nntoolbox.files.mat.values import Unreadable
from nntoolbox.matlab.bridge import from_python, to_python
from nntoolbox.matlab.runtime.registry import Gives, builtin, define
from nntoolbox.matlab.values.array import cell_of, held, struct_of
from nntoolbox.matlab.values.dtypes import Opaque, kind_of, nd, record, text
from nntoolbox.matlab.values.joining import joined
from nntoolbox.streams import Stream


def path_of(name: Any) -> str:
    """Return a file's name. Scripts written on Windows separate folders with backslashes."""
    return text(name).replace("\\", "/")


def read_variables(file: str, *options: str) -> dict[str, Any]:
    """Return a file's variables. A text file is one, which is named after it."""
    found = files.load(file, *options)
    if isinstance(found, Struct):
        return dict(found)
    name = re.sub(r"\W", "_", Path(file).stem, flags=re.ASCII)
    return {name if name[:1].isalpha() else "X" + name: found}


def _storable(value: Any) -> bool:
    if isinstance(value, Cell | Struct):
        return all(map(_storable, value if isinstance(value, Cell) else dict(value).values()))
    return not isinstance(value, Opaque | Unreadable | Stream)


def save_workspace(file: Any, workspace: Mapping[str, Any], *flags: str) -> None:
    """Save variables, but for those that a MAT-file of ours cannot hold."""
    plain = {name: to_python(float(v) if type(v) is int else v) for name, v in workspace.items()}
    if left_out := [name for name, value in plain.items() if not _storable(value)]:
        warn(f"{file} is saved without {', '.join(left_out)}: such values cannot be stored.")
    if kept := {name: value for name, value in plain.items() if name not in left_out}:
        files.save(file, kept, *flags)


def _plain(values: Sequence[Any]) -> list[Any]:
    return [
        None if kind_of(v) == "f" and not nd(v).size else to_python(v, whole_numbers=True)
        for v in values
    ]


def _define_reader(name: str) -> None:
    def read(file: Any, *options: Any, nargout: int) -> Any:
        counted = {"nargout": nargout} if nargout > 1 else {}
        found = getattr(files, name)(path_of(file), *_plain(options), **counted)
        return tuple(map(from_python, found)) if counted else from_python(found)

    define(name, read, Gives.VALUE if name == "importdata" else Gives.ARRAY)


for _name in ("xlsread", "readmatrix", "csvread", "dlmread", "importdata"):
    _define_reader(_name)


@builtin(Gives.NOTHING)
def xlswrite(file: Any, data: Any, *options: Any) -> bool:
    table = cell_of(list(text(data))) if kind_of(data) == "U" else data
    files.xlswrite(path_of(file), to_python(table), *_plain(options))
    return True


@builtin(Gives.NOTHING)
def writematrix(data: Any, file: Any = "matrix.txt", *options: Any) -> None:
    files.writematrix(to_python(data), path_of(file), *_plain(options))


@builtin(Gives.NOTHING, also="csvwrite")
def dlmwrite(file: Any, data: Any, *options: Any) -> None:
    words = _plain(options)
    mode = ["WriteMode", words.pop(words.index("-append"))[1:]] if "-append" in words else []
    given = (
        {"delimiter": words[0]}
        if len(words) % 2
        else dict(zip(map(str.lower, words[::2]), words[1::2]))
    )
    precision = given.get("precision", 5)
    template = precision if isinstance(precision, str) else f"%.{precision}g"
    kept = np.char.mod(template, nd(data)).astype(float)
    files.writematrix(kept, path_of(file), "Delimiter", given.get("delimiter", ","), *mode)


@builtin(also="ls")
def dir_(pattern: Any = ".") -> Any:
    word = path_of(pattern)
    is_folder = os.path.isdir(word)
    found = (
        [os.path.join(word, n) for n in (".", "..", *sorted(os.listdir(word)))]
        if is_folder
        else sorted(glob.glob(word))
    )
    entries = [
        {
            "name": os.path.basename(p),
            "folder": os.path.abspath(os.path.dirname(p)),
            "bytes": os.path.getsize(p),
            "isdir": os.path.isdir(p),
        }
        for p in found
    ]
    return (
        joined([*map(struct_of, entries)], 0)
        if entries
        else held(np.zeros((0, 1), record(["name"])))
    )


def delete_files(pattern: Any) -> None:
    for path in filter(
        os.path.isfile, glob.glob(glob.escape(path_of(pattern)).replace("[*]", "*"))
    ):
        os.remove(path)


@builtin()
def fileparts(name: Any) -> tuple[str, str, str]:
    folder, file = os.path.split(path_of(name))
    return folder, *os.path.splitext(file)


define("fullfile", lambda *parts: re.sub("/+", "/", "/".join(filter(None, map(path_of, parts)))))
define("filesep", lambda: "/")
define("pwd", lambda: os.getcwd())
define(
    "mkdir",
    lambda *parts: os.makedirs(os.path.join(*map(path_of, parts)), exist_ok=True),
    Gives.NOTHING,
)
define("isfile", lambda name: os.path.isfile(path_of(name)), Gives.BOOL)
define("isfolder isdir", lambda name: os.path.isdir(path_of(name)), Gives.BOOL)
