"""Keeping trials from changing the user's files."""

import functools
import os
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import Any

from nntoolbox.errors import TooBigError

_MOST_BYTES, _MOST_FILES = 200 * 2**20, 5000
_WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC
# Python's audit events that change files, with the arguments that name what changes.
_CHANGES = {
    **dict.fromkeys(["open", "os.remove", "os.mkdir", "os.rmdir", "os.chmod"], slice(1)),
    **dict.fromkeys(["os.truncate", "os.utime", "shutil.rmtree"], slice(1)),
    **dict.fromkeys(["os.rename", "shutil.move"], slice(2)),
}


class WriteRefused(BaseException):
    """A trial was about to change a file of the user's. No ``catch`` may hide this."""


class Scratch:
    """The folder that trials run in: the user's own, until one of them needs to write."""

    def __init__(self, original: Path) -> None:
        self.original = self.folder = original
        self._temporary: tempfile.TemporaryDirectory[str] | None = None
        self._changed: set[Path] = set()

    @property
    def is_copy(self) -> bool:
        return self._temporary is not None

    def make_copy(self) -> None:
        """Go on in a temporary copy."""
        size = 0
        for count, file in enumerate(self.original.rglob("*")):
            size += file.stat().st_size if file.is_file() else 0
            if size > _MOST_BYTES or count > _MOST_FILES:
                raise TooBigError(
                    f"The script writes files, so the search needs a copy of '{self.original}', "
                    f"which has over {_MOST_BYTES >> 20} MiB or {_MOST_FILES:,} files. "
                    "Put the script and its data in a folder of their own."
                )
        self._temporary = tempfile.TemporaryDirectory(prefix="nntoolbox-find-")
        self.folder = Path(self._temporary.name).resolve() / (self.original.name or "root")
        _copy(self.original, self.folder)

    @contextmanager
    def guarding(self) -> Iterator[None]:
        """Inside a block, let only the copy be changed."""
        _install_hook()
        token = _guarded.set(self)
        try:
            yield
        finally:
            _guarded.reset(token)

    def note_change(self, path: Path) -> None:
        if not (self.is_copy and path.is_relative_to(self.folder)):
            raise WriteRefused(path.parent)
        self._changed.add(path)

    def restore(self) -> None:
        """Undo the changes, so that one trial cannot read what another wrote."""
        for path in sorted(self._changed):
            if path.is_dir():
                shutil.rmtree(path)
            path.unlink(missing_ok=True)
            if (source := self.original / path.relative_to(self.folder)).exists():
                _copy(source, path)
        self._changed.clear()

    def close(self) -> None:
        if self._temporary:
            self._temporary.cleanup()


def _copy(source: Path, target: Path) -> None:
    if source.is_dir():
        shutil.copytree(source, target, ignore_dangling_symlinks=True)
    else:
        shutil.copy2(source, target)


_guarded: ContextVar[Scratch | None] = ContextVar("guarded", default=None)


def _audit(event: str, arguments: tuple[Any, ...]) -> None:
    if event not in _CHANGES or not (scratch := _guarded.get()):
        return
    if event == "open" and not arguments[2] & _WRITING:
        return
    for name in arguments[_CHANGES[event]]:
        if not isinstance(name, int) and "__pycache__" not in os.fsdecode(name):
            scratch.note_change(Path(os.fsdecode(name)).resolve())


@functools.cache
def _install_hook() -> None:
    sys.addaudithook(_audit)
