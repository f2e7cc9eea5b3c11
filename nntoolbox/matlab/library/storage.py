"""Data files and folders. The reading and writing themselves are in `nntoolbox.files`."""

import contextlib
import fnmatch
import glob
import os
import re
import warnings
from collections.abc import Mapping, MutableMapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from nntoolbox import files
from nntoolbox.cells import Cell
from nntoolbox.errors import ToolboxError, warn
from nntoolbox.fields import Struct
from nntoolbox.files.mat.values import Unreadable
from nntoolbox.matlab.bridge import from_python, to_python
from nntoolbox.matlab.runtime.registry import FUNCTIONS, Gives, builtin, define, is_function
from nntoolbox.matlab.runtime.statements import is_name, python_name, variables
from nntoolbox.matlab.values.array import array, cell_of, fields_of, held, struct_of
from nntoolbox.matlab.values.dtypes import (
    MatlabError,
    Opaque,
    UnsupportedError,
    kind_of,
    nd,
    record,
    text,
)
from nntoolbox.matlab.values.joining import joined
from nntoolbox.streams import Stream


def path_of(name: Any) -> str:
    """Return a file's name. Scripts written on Windows separate folders with backslashes."""
    return text(name).replace("\\", "/")


def _read(file: str, *options: str) -> dict[str, Any]:
    """Return a file's variables. A text file is one, which is named after it."""
    example = re.fullmatch(r"(\w+)_dataset", stem := Path(file).stem)
    if example and stem in FUNCTIONS and not os.path.exists(Path(file).with_suffix(".mat")):
        data = map(to_python, FUNCTIONS[stem].call(nargout=2))
        return dict(zip([f"{example[1]}Inputs", f"{example[1]}Targets"], data))
    found = files.load(file, *options)
    if isinstance(found, Struct):
        return dict(found)
    name = re.sub(r"\W", "_", stem, flags=re.ASCII)
    return {name if name[:1].isalpha() else "X" + name: found}


def _file_and_options(arguments: Sequence[Any]) -> list[str]:
    """Put the file's name first, as in ``load -ascii data.txt`` it is not."""
    words = list(map(text, arguments))
    file = next((word for word in words if not word.startswith("-")), "matlab.mat")
    return [path_of(file), *(word for word in words if word is not file)]


def names_in(folder: Path, words: Sequence[str]) -> list[str] | None:
    """Return the variables that ``load`` will make, if the file can be read now."""
    file, *options = _file_and_options(words)
    with contextlib.suppress(ToolboxError, OSError), warnings.catch_warnings():
        warnings.simplefilter("ignore")  # the script will meet them when it runs
        names = list(_read(str(folder / file), *options))
        if all(map(is_name, names)):
            return names
    return None


def load_variables(file: Any, *names: str, beside: Mapping[str, Any] | None = None) -> Any:
    """Return the named variables of a file: one, or a tuple. A missing one is None.

    `beside` are a function's other variables, which the file must not have been meant to replace.
    """
    found = _read(path_of(file))
    if replaced := found.keys() & variables(beside or {}).keys() - set(names):
        raise UnsupportedError(f"Name {min(replaced)} in this load, as the file replaces it.")
    if len(found) == len(names) == 1 and Path(text(file)).suffix.lower() not in ("", ".mat"):
        names = tuple(found)
    if missing := [name for name in names if name not in found]:
        warn(f"{text(file)} has no variable {missing[0]!r}. It has: {', '.join(found)}.")
    values = tuple(None if name in missing else from_python(found[name]) for name in names)
    return values[0] if len(values) == 1 else values


def load_into(namespace: MutableMapping[str, Any], *arguments: Any) -> None:
    """MATLAB's ``load``, for a file whose variables were not known when the script was ported."""
    for name, value in _read(*_file_and_options(arguments)).items():
        if is_name(name):
            spelt = python_name(name)
            namespace[spelt + "_" * (spelt + "_" in namespace)] = array(from_python(value))


@builtin()
def load(*arguments: Any) -> Any:
    return from_python(files.load(*_file_and_options(arguments)))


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


@builtin(Gives.NOTHING)
def save(*arguments: Any, **workspace: Any) -> None:
    file, *words = _file_and_options(arguments)
    if "-struct" in words:
        source = nd(workspace[words.pop(words.index("-struct") + 1)])
        workspace = {name: source[name].item() for name in fields_of(source)}
    flags = [word.lower() for word in words if word.startswith("-") and word != "-struct"]
    chosen: dict[str, Any] = {}
    for pattern in [word for word in words if not word.startswith("-")] or ["*"]:
        if not (names := fnmatch.filter(workspace, pattern)) and pattern != "*":
            raise MatlabError(f"There is no variable {pattern!r} to save.")
        chosen |= {name: workspace[name] for name in names}
    save_workspace(file, chosen, *flags)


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


@builtin()
def exist(name: Any, kind: Any = "", workspace: Mapping[str, Any] | None = None) -> int:
    word, wanted = path_of(name), text(kind)
    if wanted in ("", "var") and word in variables(workspace or {}):
        return 1
    if wanted in ("", "file", "dir") and os.path.isdir(word):
        return 7
    if wanted in ("", "file") and (os.path.isfile(word) or os.path.isfile(word + ".m")):
        return 2
    return 2 if wanted in ("", "file", "builtin") and is_function(word) else 0


@builtin(Gives.NOTHING, also="whos")
def who(*patterns: Any, workspace: Mapping[str, Any], nargout: int) -> Any:
    names = sorted(
        n for p in patterns or ["*"] for n in fnmatch.filter(variables(workspace), text(p))
    )
    return (
        cell_of(names, (-1, 1)) if nargout else print("Your variables are:\n\n" + "  ".join(names))
    )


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
define("cd", lambda folder=".": os.chdir(path_of(folder)), Gives.NOTHING)
define(
    "mkdir",
    lambda *parts: os.makedirs(os.path.join(*map(path_of, parts)), exist_ok=True),
    Gives.NOTHING,
)
define("isfile", lambda name: os.path.isfile(path_of(name)), Gives.BOOL)
define("isfolder isdir", lambda name: os.path.isdir(path_of(name)), Gives.BOOL)
define("genpath", lambda folder: folder)
