"""Finding the file that a script names, and telling what kind it is."""

import os
from collections.abc import Callable, Sequence
from itertools import chain
from pathlib import Path
from typing import NamedTuple, Self

from nntoolbox.errors import CallError, FileError, TooBigError, suggestion
from nntoolbox.state import owned

FileName = str | os.PathLike[str]

MAX_BYTES = 2**31
"""The most that one file may hold, on disk or unpacked."""


class Source(NamedTuple):
    """A file that has been read into memory."""

    name: str
    data: bytes

    @classmethod
    def open(cls, filename: FileName, extensions: Sequence[str] = ()) -> Self:
        """Read `filename`, trying each of `extensions` if it was left off."""
        try:
            path = find(filename, extensions)
            check_size(str(path), path.stat().st_size)
            return cls(str(path), path.read_bytes())
        except OSError as error:
            raise FileError(f"Cannot read '{filename}': {error.strerror}.") from error

    @property
    def is_workbook(self) -> bool:
        """Whether the bytes are a spreadsheet's container, whatever the extension says."""
        return self.data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0"))

    @property
    def is_mat(self) -> bool:
        """Whether the bytes begin with the header of a MAT-file of level 5 or later."""
        return self.data[124:128] in (b"\0\1IM", b"\1\0MI", b"\0\2IM", b"\2\0MI")

    def error(self, cause: str) -> FileError:
        """Make the error that says why this file cannot be read."""
        return FileError(f"Cannot read '{self.name}': {cause}")


def check_size(name: str, size: int) -> None:
    """Refuse a file that holds more than `MAX_BYTES`."""
    if size > MAX_BYTES:
        raise TooBigError(f"Cannot read '{name}': it holds more than {MAX_BYTES / 2**30:g} GiB.")


def locate(name: FileName) -> Path:
    """Return the file or folder that a name means on Windows, where most scripts are written.

    There, backslashes separate folders and letter case does not matter. Any part of the name that
    fits nothing, or fits several things, is left as it is, so the result need not exist.
    """
    if not os.path.lexists(name):
        name = os.fspath(name).replace("\\", "/")
    path = Path(os.path.expanduser(name))
    if os.path.lexists(path) or not path.name:
        return path
    folder = locate(path.parent)
    alike = [entry for entry in _entries(folder) if entry.lower() == path.name.lower()]
    return folder / (alike[0] if len(alike) == 1 else path.name)


def _entries(folder: Path) -> list[str]:
    try:
        return sorted(os.listdir(folder))
    except (OSError, ValueError):
        return []


def as_path(filename: FileName, extension: str = "") -> Path:
    """Check the name of a file to write, and give it `extension` if it has none.

    Its folder is located, but its own name is kept, so that no other file is overwritten.
    """
    if not isinstance(filename, str | os.PathLike) or not Path(filename).name:
        raise CallError(f"Expected the name of a file, but got {filename!r:.60}.")
    path = Path(filename if os.path.lexists(filename) else os.fspath(filename).replace("\\", "/"))
    return locate(path.parent) / (path.name if path.suffix else path.name + extension)


class OtherFolders:
    """Where to look for a file that the current folder lacks: a MATLAB session's path."""

    def __init__(self) -> None:
        self.listed: Callable[[], Sequence[Path]] = tuple


def find(filename: FileName, extensions: Sequence[str] = ()) -> Path:
    """Locate a file to read, trying each of `extensions` if it was left off."""
    path = as_path(filename)
    completed = [path.with_name(path.name + extension) for extension in extensions]
    names = [path, *completed] if path.suffix else [*completed, path]
    for folder in [Path(), *owned(OtherFolders).listed()]:
        places = [folder / name for name in names]
        if found := next(filter(os.path.isfile, chain(places, map(locate, places))), None):
            return found
    if os.path.isdir(path):
        raise FileError(f"Cannot read '{filename}': it is a folder.")
    raise FileError(
        f"Cannot read '{filename}': there is no such file in '{path.parent.absolute()}'."
        + suggestion(path.name, _entries(path.parent))
    )
