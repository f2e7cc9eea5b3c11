"""The files that a session has open. What is written reaches the disk at once."""

import codecs
import contextlib
import itertools
import os
import re
from pathlib import Path
from typing import Any, BinaryIO

from nntoolbox.errors import FileError
from nntoolbox.files.source import check_size
from nntoolbox.files.text import encoding_of
from nntoolbox.matlab.library.folders import changed
from nntoolbox.matlab.values.bases import MatlabError
from nntoolbox.matlab.values.dtypes import Data, chars, whole
from nntoolbox.state import owned

LINE = re.compile(r"(?!\Z)([^\r\n]*+)\r?\n?")
_BLOCK_LETTERS = 16_384
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
    codecs.BOM_UTF8: "utf-8",
}


class OpenFile:
    """A file with one position, which reading text keeps as an index into all of its text."""

    def __init__(self, path: Path, mode: str, byte_order: str = "<", encoding: str = "") -> None:
        self.path, self.mode, self.byte_order = path.absolute(), mode, byte_order
        self.encoding = encoding
        self._file: BinaryIO = open(path, mode + "b")  # type: ignore[assignment]  # noqa: SIM115
        self._text, self._size = "", -1  # the size in bytes when the text was decoded
        self._anchor = (0, 0)  # an index into the text, with its offset in the file
        self._block = (0, chars(""))  # an index into the text, with the letters from there
        self.index: int | None = None  # None while the position is the file's own

    def text(self) -> str:
        """Return the whole text, and set `index`. A reader at the end sees what has been added."""
        if self.index is None or self.index >= len(self._text):
            offset = self.bytes().tell()
            if os.fstat(self._file.fileno()).st_size != self._size:
                self._decode()
            self.index = self._index_at(offset)
        return self._text

    def _decode(self) -> None:
        self.check_readable()
        check_size(str(self.path), os.fstat(self._file.fileno()).st_size)
        self._file.seek(0)
        data = self._file.read()
        # With the byte order in its name, an encoding adds no mark to a piece of the text.
        marked = next((name for mark, name in _MARKS.items() if data.startswith(mark)), "")
        self.encoding = marked or self.encoding or encoding_of(data, str(self.path))
        self._text = data.decode(self.encoding, "surrogateescape")
        self._size, self._anchor, self._block = len(data), (0, 0), (0, chars(""))

    def _index_at(self, offset: int) -> int:
        index, known = self._anchor if self._anchor[1] <= offset else (0, 0)
        if len(self._text) == self._size:
            return min(offset, self._size)
        self._file.seek(known)
        index += len(self._file.read(offset - known).decode(self.encoding, "ignore"))
        self._anchor = index, offset
        return index or int(self._text.startswith("\ufeff"))

    def bytes(self) -> BinaryIO:
        """Return the file itself, at the position that has been reached."""
        if self.index is not None:
            start, offset = self._anchor if self._anchor[0] <= self.index else (0, 0)
            if len(self._text) == self._size:
                offset = self.index
            else:
                offset += len(
                    self._text[start : self.index].encode(self.encoding, "surrogateescape")
                )
            self._anchor, self.index = (self.index, offset), None
            self._file.seek(offset)
        return self._file

    def read(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        """Read what a pattern matches at the position, if it does."""
        if self.index is None or self.index >= len(self._text):
            self.text()
        if found := pattern.match(self._text, self.index or 0):
            self.index = found.end()
        return found

    def line(self) -> Data | None:
        """Read a line as a char row, or return None at the end of the file."""
        if not (found := self.read(LINE)):
            return None
        start, end = found.span(1)
        # Cutting a row out of a block of letters is much quicker than making it.
        first, letters = self._block
        if not first <= start <= end <= first + letters.size:
            first, letters = self._block = start, chars(self._text[start : end + _BLOCK_LETTERS])
        return letters[:, start - first : end - first] if end > start else chars("")

    def is_at_end(self) -> bool:
        if self.index is not None and self.index < len(self._text):
            return False
        return self.bytes().tell() >= os.fstat(self._file.fileno()).st_size

    def check_readable(self) -> None:
        if not self._file.readable():
            raise MatlabError(f"'{self.path.name}' was opened for writing only.")

    def write(self, data: Any) -> int:
        """Write text or bytes, and return the count of bytes."""
        if not self._file.writable():
            raise MatlabError(f"'{self.path.name}' was opened for reading only.")
        try:
            file = self.bytes()
            count = file.write(self._encoded(data) if isinstance(data, str) else data)
            file.flush()
        except OSError as error:
            raise FileError(f"Cannot write '{self.path}': {error.strerror}.") from error
        self._size = -1
        return count

    def _encoded(self, text: str) -> Any:
        try:
            return text.encode(self.encoding or "utf-8", "surrogateescape")
        except UnicodeError as error:
            raise FileError(f"Cannot write '{self.path}' as {self.encoding} ({error}).") from error

    def close(self) -> None:
        with contextlib.suppress(OSError):  # a write that failed has been reported already
            self._file.close()
        if self.mode != "r":
            changed(self.path)


class OpenFiles(dict[float, OpenFile]):
    """A session's files by their identifiers."""

    def __missing__(self, identifier: float) -> OpenFile:
        raise MatlabError(
            "Invalid file identifier: fopen failed, or the file has been closed.",
            "MATLAB:FileIO:InvalidFid",
        )

    def add(self, file: OpenFile) -> int:
        identifier = next(k for k in itertools.count(3) if k not in self)
        self[identifier] = file
        return identifier

    def close(self) -> None:
        while self:
            self.popitem()[1].close()


def open_file(identifier: Any) -> OpenFile:
    """Return the file that a script's identifier stands for."""
    return owned(OpenFiles)[identifier if isinstance(identifier, float) else whole(identifier)]
