"""Keeping trials from changing the user's files."""

import shutil
import tempfile
from contextlib import AbstractContextManager
from pathlib import Path

from nntoolbox.errors import TooBigError
from nntoolbox.files.write_guard import guarding

_MOST_BYTES, _MOST_FILES = 200 * 2**20, 5000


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

    def guarding(self) -> AbstractContextManager[None]:
        """Inside a block, let only the copy be changed."""
        return guarding(self._note_change)

    def _note_change(self, event: str, name: str) -> None:
        path = Path(name).resolve()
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
