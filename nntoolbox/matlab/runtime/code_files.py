"""Files on the path, as the functions that they are known by."""

from pathlib import Path
from typing import Any, Protocol

from nntoolbox.errors import FileError
from nntoolbox.matlab.runtime.path import SearchPath
from nntoolbox.matlab.syntax.sources import Source, source_text
from nntoolbox.matlab.values.array import REAL, Array, Matrix, Struct, spread
from nntoolbox.matlab.values.bases import method_for
from nntoolbox.matlab.values.handles import UserFunction

_ARRAYS = REAL | {Matrix, Array, Struct, str}


class Loader(Protocol):
    """What a file needs of its session."""

    path: SearchPath
    encoding: str | None

    def load(self, source: Source) -> Any: ...


class _PathFunction:
    """What a file is known by. An argument's method of the same name comes before it."""

    __name__: str
    entry: Any

    def __call__(self, *arguments: Any, nargout: int = 1) -> Any:
        if _ARRAYS.issuperset(map(type, arguments)):
            return self.entry(*arguments, nargout=nargout)
        given = spread(arguments)
        return (method_for(self.__name__, given) or self.entry)(*given, nargout=nargout)


class PortedFile(_PathFunction):
    def __init__(self, entry: UserFunction) -> None:
        self.entry, self.__name__ = entry, entry.name


class CodeFile(_PathFunction):
    """A .m file on the path. A call reads it again if it may have changed."""

    def __init__(self, path: Path, session: Loader) -> None:
        self.path, self._session, self.__name__ = path, session, path.stem
        self._version, self._bytes = -1, b""
        self._entry: Any = None

    @property
    def entry(self) -> Any:
        """The file's script or its main function."""
        session = self._session
        if self._version != session.path.version:
            if not self.path.is_file():
                raise FileError(f"The file '{self.path}' no longer exists.")
            source = source_text(self.path, session.encoding) if self._is_changed() else None
            if source is not None:
                self._entry = session.load(Source.of(source, self.path))
                self._bytes = self.path.read_bytes()
            self._version = session.path.version
        return self._entry

    def _is_changed(self) -> bool:
        # Times are too coarse to tell: a script can write a file twice within a millisecond.
        is_same_size = self._entry and self.path.stat().st_size == len(self._bytes)
        return not is_same_size or self.path.read_bytes() != self._bytes
