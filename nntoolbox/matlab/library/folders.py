"""Names of files and folders, and listing, making, moving and removing them."""

import fnmatch
import os
import re
import shutil
import stat
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, Literal

import numpy as np

from nntoolbox.errors import FileError, ToolboxError, warn
from nntoolbox.files.atomic import replacing
from nntoolbox.files.source import as_path, locate
from nntoolbox.matlab.registry import Gives, builtin
from nntoolbox.matlab.runtime.session import current
from nntoolbox.matlab.values.array import cell_of, held, struct_of
from nntoolbox.matlab.values.bases import MatlabError
from nntoolbox.matlab.values.dtypes import (
    STRING,
    Data,
    char_rows,
    is_text,
    kind_of,
    nd,
    record,
    text,
    texts,
)
from nntoolbox.options import Text, Word

_ENTRY = ("name", "folder", "date", "bytes", "isdir", "datenum")
_EPOCH = 719529  # MATLAB's number for 1 January 1970

Outcome = tuple[bool, str, str]


def path_of(name: Any) -> str:
    """Return a file's name. Scripts written on Windows separate folders with backslashes."""
    if kind_of(name) not in "UTO":
        raise MatlabError("Expected the name of a file or folder, as text.")
    return text(name).replace("\\", "/")


def located(name: Any) -> Path:
    """Return the file or folder that a name means, in any letter case. It need not exist."""
    return locate(path_of(name))


def on_path(name: Any, extensions: Sequence[str] = ()) -> str:
    """Return the name of a file to read. One that the current folder lacks may be on the path."""
    given = path_of(name)
    places = [given, *(str(folder / given) for folder in current().path.folders if given)]
    is_there = (p for p in places for end in ("", *extensions) if os.path.isfile(locate(p + end)))
    return next(is_there, given)


def changed(path: str | Path) -> None:
    """Note that a file or folder has been written, moved or removed, as it may hold code."""
    if str(path).lower().endswith(".m") or not os.path.isfile(path):
        current().path.rehash()


def matching(pattern: str, exact: bool = False) -> list[Path]:
    """Return what a name fits, in which ``*`` is any letters and ``**`` any depth of folders."""
    path = Path(pattern)
    if "*" not in pattern:
        found = as_path(pattern) if exact else locate(pattern)
        return [found] if os.path.lexists(found) else []
    folders = [folder for folder in matching(str(path.parent)) if folder.is_dir()]
    if path.name == "**":
        return [Path(inner) for folder in folders for inner, _, _ in sorted(os.walk(folder))]
    name = "*" if path.name == "*.*" else re.sub(r"[?[]", r"[\g<0>]", path.name)
    fits = re.compile(fnmatch.translate(name), 0 if exact else re.IGNORECASE).match
    return [entry for folder in folders for entry in sorted(folder.iterdir()) if fits(entry.name)]


def _listing(pattern: str) -> list[tuple[Path, str]]:
    """Return the folder and the name of each entry that ``dir`` lists."""
    found = matching(pattern)
    if Path(pattern).name == "**" or ("*" not in pattern and found and found[0].is_dir()):
        return [(f, name) for f in found for name in (".", "..", *sorted(os.listdir(f)))]
    return [(path.parent, path.name) for path in found]


def _entry(folder: Path, name: str) -> Any:
    path = folder / name
    status, is_folder = path.stat() if path.exists() else path.lstat(), path.is_dir()
    moment = time.localtime(status.st_mtime)
    days = _EPOCH + (int(status.st_mtime) + moment.tm_gmtoff) / 86400
    size, date = 0 if is_folder else status.st_size, time.strftime("%d-%b-%Y %H:%M:%S", moment)
    fields = (name, os.path.abspath(folder), date, float(size), is_folder, days)
    return nd(struct_of(dict(zip(_ENTRY, fields))))


@builtin()
def dir_(pattern: Any = ".", *, nargout: int) -> Any:
    """List a folder, or the files that fit a pattern, as a struct array."""
    if not nargout:
        return ls(pattern, nargout=0)
    entries = [_entry(*place) for place in _listing(path_of(pattern))]
    return held(np.concatenate([np.zeros((0, 1), record(_ENTRY)), *entries]))


@builtin()
def ls(pattern: Any = ".", *, nargout: int) -> Any:
    """List a folder, or the files that fit a pattern, with one name in each row."""
    names = [name for _, name in _listing(path_of(pattern))]
    return char_rows(names) if nargout else print("\n".join(names))


def delete_files(pattern: Any) -> None:
    """Remove files. Letter case matters here, so that no file is removed by a guess."""
    found = [path for path in matching(path_of(pattern), exact=True) if not path.is_dir()]
    if not found and "*" not in text(pattern):
        warn(f"File '{text(pattern)}' not found.")
    for path in found:
        _attempt(f"delete '{path}'", path.unlink, 0)
        changed(path)


def _attempt(what: str, action: Callable[[], Any], nargout: int) -> Outcome:
    """A failure is an error, unless the script takes the status."""
    try:
        action()
    except (OSError, ToolboxError) as error:
        message = f"Cannot {what}: {getattr(error, 'strerror', None) or error}"
        if not nargout:
            raise FileError(message.rstrip(".") + ".") from error
        return False, message, "MATLAB:OSError"
    return True, "", ""


@builtin(Gives.NOTHING)
def mkdir(parent: Any, name: Any = "", *, nargout: int) -> Outcome:
    """Make a folder, with any that it lies in: mkdir(name) or mkdir(parent, name)."""
    path = locate(os.path.join(path_of(parent), path_of(name)))
    if path.is_dir():
        return True, "Directory already exists.", "MATLAB:MKDIR:DirectoryExists"
    return _attempt(f"make the folder '{path}'", lambda: path.mkdir(parents=True), nargout)


@builtin(Gives.NOTHING, refuses="ResolveSymbolicLinks")
def rmdir(name: Any, contents: Literal["s"] | None = None, *, nargout: int) -> Outcome:
    """Remove an empty folder or, with 's', a folder and all that it holds."""
    path = as_path(path_of(name))
    remove = shutil.rmtree if contents else os.rmdir
    outcome = _attempt(f"remove the folder '{path}'", lambda: remove(path), nargout)
    changed(path)
    return outcome


def _copy(origin: str | Path, target: str | Path) -> None:
    if os.path.isdir(origin):
        shutil.copytree(origin, target, copy_function=_copy, dirs_exist_ok=True)
    else:
        with open(origin, "rb") as old, replacing(target) as new:
            shutil.copyfileobj(old, new)


def _transfer(pattern: str, destination: str, moves: bool, forces: bool) -> None:
    if not (found := matching(pattern, exact=moves)):
        raise FileError("there is no such file or folder")
    folder = locate(destination)
    is_folder = folder.is_dir() or "*" in pattern or destination.endswith("/")
    if is_folder:
        folder.mkdir(parents=True, exist_ok=True)
    for origin in found:
        target = folder / origin.name if is_folder else as_path(destination)
        if is_folder and origin.is_dir() and not moves and "*" not in pattern:
            target = folder  # a copy of a folder is a copy of its contents
        if target.resolve().is_relative_to(origin.resolve()):
            raise FileError("the destination is the source, or lies within it")
        if target.is_file() and not os.access(target, os.W_OK):
            if not forces:
                raise FileError(f"'{target}' is read-only. Add 'f' to replace it")
            target.chmod(target.stat().st_mode | stat.S_IWUSR)
        (shutil.move if moves else _copy)(origin, target)
        changed(origin)
        changed(target)


@builtin(Gives.NOTHING, refuses="CopyLinkBehavior")
def copyfile(
    source: Any, destination: Text = ".", *, f: Word[bool] = False, nargout: int
) -> Outcome:
    """Copy a file, a folder or the files that fit a pattern. 'f' replaces read-only ones."""
    names = path_of(source), path_of(destination)
    return _attempt(f"copy '{names[0]}'", lambda: _transfer(*names, moves=False, forces=f), nargout)


@builtin(Gives.NOTHING, refuses="MoveLinkBehavior")
def movefile(
    source: Any, destination: Text = ".", *, f: Word[bool] = False, nargout: int
) -> Outcome:
    """Move or rename a file, a folder or files that fit a pattern. 'f' replaces read-only ones."""
    names = path_of(source), path_of(destination)
    return _attempt(f"move '{names[0]}'", lambda: _transfer(*names, moves=True, forces=f), nargout)


def _for_each(convert: Callable[..., str], *given: Any) -> Any:
    """Convert names, and give a string array or a cell if one is among them."""
    kinds = {kind_of(x) for x in given}
    lists = [nd(x) if kind_of(x) in "OT" else path_of(x) if nd(x).size else "" for x in given]
    lists = [x if isinstance(x, str) else x.astype(object) for x in lists]
    results = np.frompyfunc(lambda *names: convert(*map(path_of, names)), len(given), 1)(*lists)
    if "T" in kinds:
        return np.array(results, STRING)
    return cell_of(results.ravel("F").tolist(), results.shape) if "O" in kinds else results


def _parts(name: str) -> tuple[str, str, str]:
    folder, file = os.path.split(name)
    stem, dot, extension = file.rpartition(".")
    return (folder, stem, dot + extension) if dot else (folder, file, "")


@builtin()
def fileparts(name: Any) -> tuple[Any, Any, Any]:
    """Split a file's name: [folder, name, extension] = fileparts(file)."""
    folder, stem, extension = (_for_each(lambda x, k=k: _parts(x)[k], name) for k in range(3))
    return folder, stem, extension


@builtin()
def fullfile(first: Any, *others: Any) -> Any:
    """Join the names of folders and of a file."""
    return _for_each(
        lambda *parts: re.sub("/+", "/", "/".join(filter(None, parts))), first, *others
    )


def _test_each(test: Callable[[Path], bool], names: Any) -> Data:
    found = [bool(name) and test(located(name)) for name in texts(names)]
    return np.reshape(found, (-1, 1) if is_text(names) else nd(names).shape, order="F")


@builtin()
def isfile(names: Any) -> Data:
    """Tell which names are those of files."""
    return _test_each(os.path.isfile, names)


@builtin(also="isdir")
def isfolder(names: Any) -> Data:
    """Tell which names are those of folders."""
    return _test_each(os.path.isdir, names)


@builtin()
def filesep() -> str:
    """Return the character between the names of folders."""
    return "/"


@builtin()
def pathsep() -> str:
    """Return the character between the folders of a path."""
    return os.pathsep


@builtin()
def pwd() -> str:
    """Return the current folder."""
    return os.getcwd()


@builtin()
def tempdir() -> str:
    """Return the system's folder for temporary files."""
    return tempfile.gettempdir() + "/"


@builtin()
def tempname(folder: Any = None) -> str:
    """Return a name for a temporary file, which no file has."""
    return os.path.join(
        tempdir() if folder is None else path_of(folder), "tp" + os.urandom(8).hex()
    )
