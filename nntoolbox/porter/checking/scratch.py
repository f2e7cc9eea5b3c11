"""A copy of a folder to run code in, so that the user's own files stay as they are."""

import contextlib
import os
import shutil
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from unittest import mock

from nntoolbox.errors import FileError
from nntoolbox.files.write_guard import guarding

_MOST_BYTES, _MOST_ENTRIES = 200_000_000, 2000  # the rest is linked, so it can only be read
_NEVER_COPIED = {".git", "__pycache__", ".venv", "node_modules"}


class Scratch:
    """A temporary mirror of the disk: some folders are copied, and all around them is linked."""

    def __init__(self, root: Path, folders: list[Path]) -> None:
        self.root, self.refused = root, list[str]()
        self._bytes = self._entries = 0
        for folder in folders:
            self._copy(folder)
        for parent in {parent for folder in folders for parent in folder.parents[:2]}:
            with contextlib.suppress(OSError):  # so that ../data can be read
                for entry in parent.iterdir():
                    self._link(entry)
        self._before = self._stamps()

    def place_of(self, path: Path) -> Path:
        """Return where a file or folder is in the mirror."""
        return self.root / "disk" / path.relative_to(path.anchor)

    def _link(self, entry: Path) -> None:
        with contextlib.suppress(OSError):  # it is there already, or the system allows no links
            self.place_of(entry).symlink_to(entry)

    def _copy(self, top: Path) -> None:
        if self.place_of(top).is_symlink():
            self.place_of(top).unlink()
        self.place_of(top).mkdir(parents=True, exist_ok=True)
        folders = [top]
        for folder in folders:  # breadth first, so that what is nearest to the script is copied
            for entry in sorted(folder.iterdir(), key=lambda entry: entry.suffix != ".m"):
                copy = self.place_of(entry)
                if os.path.lexists(copy) or entry == self.root:
                    continue
                size = entry.stat().st_size if entry.is_file() else 0
                fits = self._entries < _MOST_ENTRIES and self._bytes + size < _MOST_BYTES
                if not fits or entry.name in _NEVER_COPIED or not os.access(entry, os.R_OK):
                    self._link(entry)
                    continue
                self._entries, self._bytes = self._entries + 1, self._bytes + size
                if entry.is_file():
                    shutil.copyfile(entry, copy)
                    os.utime(copy, (0, 0))  # so that any writing shows
                elif entry.is_dir() and not entry.is_symlink():
                    copy.mkdir()
                    folders.append(entry)
                else:
                    self._link(entry)

    def _stamps(self) -> dict[Path, int]:
        found = (Path(at, name) for at, _, names in os.walk(self.root / "disk") for name in names)
        return {path: path.lstat().st_mtime_ns for path in found if not path.is_symlink()}

    def written(self, folder: Path) -> dict[str, bytes]:
        """Return the contents of the new and the changed files, by their names from a folder."""
        changed = (path for path, time in self._stamps().items() if self._before.get(path) != time)
        start = self.place_of(folder)
        return {os.path.relpath(path, start): path.read_bytes() for path in sorted(changed)}

    def vet(self, event: str, name: str) -> None:
        """Refuse a change to a file outside the mirror."""
        path = Path(name).absolute()
        acts_on_link = event in ("os.remove", "os.rename")
        path = path.parent.resolve() / path.name if acts_on_link else path.resolve()
        is_harmless = event == "os.mkdir" and path.is_dir()
        if not (is_harmless or path.is_relative_to(self.root)):
            self.refused.append(str(path))
            raise PermissionError(f"'{path}' is outside the scratch copy")


@contextlib.contextmanager
def scratch_copy(*folders: Path) -> Iterator[Scratch]:
    """Work in a copy of the first folder. An attempt to change any other file is an error."""
    import matplotlib.font_manager  # noqa: F401 - it writes its cache on first use

    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name:
        scratch = Scratch(Path(name).resolve(), sorted(set(folders)))
        try:
            with (
                guarding(scratch.vet),
                contextlib.chdir(scratch.place_of(folders[0])),
                mock.patch.object(tempfile, "tempdir", str(scratch.root)),
                mock.patch.object(sys, "dont_write_bytecode", True),
            ):
                yield scratch
        finally:
            if scratch.refused:  # even if the code caught the error, or failed by it
                raise FileError(
                    f"The code would change '{scratch.refused[0]}', which is outside the scratch "
                    "copy of its folder. Nothing was changed. Make it write within that folder."
                )
