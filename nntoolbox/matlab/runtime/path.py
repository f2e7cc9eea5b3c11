"""MATLAB's search path: where .m files are found."""

import contextlib
import os
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path


class SearchPath:
    """The current folder and then `folders`. Listings are kept until `rehash`."""

    def __init__(
        self,
        folders: Iterable[Path] = (),
        on_change: Callable[[], None] | None = None,
        current: Path | None = None,
    ) -> None:
        self.folders = [folder.resolve() for folder in folders]
        self.version = 0
        self._on_change = on_change
        self._fixed = self._current = current  # by default it follows the process's
        self._listings: dict[Path, dict[str, Path]] = {}

    def rehash(self) -> None:
        """Say that a folder, a .m file or the current folder may have changed."""
        self.version += 1
        self._current = self._fixed
        self._listings.clear()
        if self._on_change:
            self._on_change()

    def add(self, folders: Iterable[Path], at_end: bool = False) -> None:
        added = list(dict.fromkeys(folder.resolve() for folder in folders))
        others = [folder for folder in self.folders if folder not in added]
        self.folders = others + added if at_end else added + others
        self.rehash()

    def remove(self, folders: Iterable[Path]) -> None:
        removed = {folder.resolve() for folder in folders}
        self.folders = [folder for folder in self.folders if folder not in removed]
        self.rehash()

    def searched(self, caller: Path | None = None) -> Iterator[Path]:
        """Give the folders in order, for code in the file `caller`."""
        if caller:
            yield caller.parent if caller.parent.name == "private" else caller.parent / "private"
        self._current = self._current or Path.cwd()
        yield self._current
        yield from self.folders

    def listing(self, folder: Path) -> dict[str, Path]:
        """Return a folder's .m files by the name that calls them."""
        if folder not in self._listings:
            names: list[str] = []
            with contextlib.suppress(OSError):
                names = sorted(os.listdir(folder))
            self._listings[folder] = {n[:-2]: folder / n for n in names if n.endswith((".m", ".M"))}
        return self._listings[folder]

    def find(self, name: str, caller: Path | None = None, any_case: bool = False) -> Path | None:
        """Return the file of this name. MATLAB long accepted it in any letter case."""
        listings = [*map(self.listing, self.searched(caller))]
        found = next((files[name] for files in listings if name in files), None)
        if found or not any_case:
            return found
        alike = (
            f for files in listings for stem, f in files.items() if stem.lower() == name.lower()
        )
        return next(alike, None)

    def names(self, caller: Path | None = None) -> set[str]:
        return {name for folder in self.searched(caller) for name in self.listing(folder)}


def with_subfolders(top: Path) -> list[Path]:
    """Return the folders that MATLAB's ``genpath`` lists."""
    found = []
    for folder, below, _ in os.walk(top):
        below[:] = sorted(n for n in below if n != "private" and not n.startswith((".", "@", "+")))
        found.append(Path(folder))
    return found
