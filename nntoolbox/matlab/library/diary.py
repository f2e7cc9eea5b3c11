"""``diary``: a copy in a file of all that a session prints."""

import sys
from typing import Any, TextIO

from nntoolbox.errors import FileError
from nntoolbox.files.source import as_path
from nntoolbox.matlab.library.folders import path_of
from nntoolbox.matlab.library.open_files import OpenFile
from nntoolbox.matlab.registry import Gives, builtin
from nntoolbox.state import active_state, owned


class _DiaryStream:
    """Stands in for an output stream, which all the sessions of a process share."""

    def __init__(self, stream: TextIO, diary: "Diary") -> None:
        self.stream, self.diary = stream, diary

    def write(self, text: str) -> int:
        if self.diary.file and active_state().get(Diary) is self.diary:
            self.diary.file.write(text)
        return self.stream.write(text)

    def __getattr__(self, name: str) -> Any:
        return getattr(self.stream, name)


class Diary:
    """A session's diary."""

    name = "diary"
    file: OpenFile | None = None

    def open(self) -> None:
        self.close()
        try:
            self.file = OpenFile(as_path(self.name), "a")
        except OSError as error:
            raise FileError(f"Cannot write the diary '{self.name}': {error.strerror}.") from error
        sys.stdout, sys.stderr = _DiaryStream(sys.stdout, self), _DiaryStream(sys.stderr, self)

    def close(self) -> None:
        if self.file:
            self.file.close()
        self.file = None
        sys.stdout, sys.stderr = _without_closed(sys.stdout), _without_closed(sys.stderr)


def _without_closed(stream: Any) -> Any:
    """Take away the stand-ins of closed diaries. A stream that a host has put in place stays."""
    while isinstance(stream, _DiaryStream) and not stream.diary.file:
        stream = stream.stream
    return stream


@builtin(Gives.NOTHING)
def diary(word: Any = None) -> None:
    """Copy all output to the end of a file: diary(file), diary on or diary off."""
    log = owned(Diary)
    choice = ("off" if log.file else "on") if word is None else path_of(word)
    if choice.lower() == "off":
        log.close()
    else:
        log.name = log.name if choice.lower() == "on" else choice
        log.open()
