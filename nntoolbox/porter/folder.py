"""The .m files that a script can reach, each read once."""

import keyword
import re
import sys
from dataclasses import dataclass
from pathlib import Path

from nntoolbox.errors import TooBigError
from nntoolbox.files.text import read_text
from nntoolbox.matlab.syntax.parsing import MAX_BYTES, parse
from nntoolbox.matlab.syntax.tree import Comment, Function, Statement

# A module of one of these names, beside a script, would be imported in the library's place.
_LIBRARIES = sys.stdlib_module_names | {
    "nntoolbox", "numpy", "scipy", "matplotlib", "tqdm", "joblib", "chardet", "matio", "pandas",
    "openpyxl", "h5py", "cycler", "packaging", "dateutil", "six", "pil",
}  # fmt: skip


@dataclass(eq=False)
class Source:
    """One .m file: a script, a function file, or a script with functions at its end."""

    path: Path
    text: str
    statements: list[Statement]

    @property
    def main(self) -> Function | None:
        """The function that a function file is known by."""
        first = next((s for s in self.statements if not isinstance(s, Comment)), None)
        return first if isinstance(first, Function) else None

    @property
    def module(self) -> str:
        stem = self.path.stem
        return stem + "_" * (stem.lower() in _LIBRARIES or keyword.iskeyword(stem))


class Folder:
    """A script's folder, with those that ``addpath`` adds."""

    def __init__(self, path: Path, encoding: str | None) -> None:
        self.path, self.encoding = path, encoding
        self._files: dict[str, Path] = {}
        self._read: dict[Path, Source] = {}
        self.add(path)
        self.add(path / "private")

    def add(self, folder: Path, below: bool = False) -> None:
        for file in sorted(folder.glob("**/*.[mM]" if below else "*.[mM]")):
            if re.fullmatch(r"[^\W\d]\w*", file.stem) and file.is_file():
                self._files.setdefault(file.stem, file)

    def find(self, name: str, any_case: bool = False) -> Path | None:
        """Return the file of this name. MATLAB long accepted it in any letter case."""
        if name in self._files or not any_case:
            return self._files.get(name)
        return next(
            (file for stem, file in self._files.items() if stem.lower() == name.lower()), None
        )

    def text(self, path: Path) -> str:
        if path.stat().st_size > MAX_BYTES:
            raise TooBigError(f"{path.name} is over the limit of {MAX_BYTES:,} bytes for a script.")
        return read_text(path, self.encoding)

    def read(self, path: Path) -> Source:
        if path not in self._read:
            text = self.text(path)
            self._read[path] = Source(path, text, parse(text, path))
        return self._read[path]
