"""Running a script again and again, each time as a newly started MATLAB would, and in silence."""

import io
import sys
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self, TypeVar

from nntoolbox import streams
from nntoolbox.errors import FileError
from nntoolbox.matlab.graphics.figures import Figures
from nntoolbox.matlab.runtime.failures import explained
from nntoolbox.matlab.runtime.session import ScriptStopped, Session
from nntoolbox.matlab.values import display
from nntoolbox.releases import named
from nntoolbox.search.agreement import Output
from nntoolbox.search.scratch import Scratch, WriteRefused
from nntoolbox.streams import Stream
from nntoolbox.study.positions import streams_at
from nntoolbox.toolbox.last_run import LastRun

Result = TypeVar("Result")

# These draw, wait, or copy what is printed. No figure can depend on them.
_SKIPPED = "drawnow refresh pause waitforbuttonpress saveas print savefig exportgraphics diary"


@dataclass(frozen=True)
class Script:
    """A .m file, with the options of its session."""

    file: Path
    path: Sequence[Path] = ()
    encoding: str | None = None


class _Listening(io.TextIOBase):
    """A stream that hands on what is written to it."""

    def __init__(self, listener: Callable[[str], object]) -> None:
        self._listener = listener

    def write(self, text: str) -> int:
        self._listener(text)
        return len(text)


def _stop_if_interrupted(message: Warning | str, *_: Any) -> None:
    """Training takes Ctrl-C for its stop button, and only warns."""
    if str(message).startswith("Training was stopped"):
        raise KeyboardInterrupt


def _nothing(*_: Any, nargout: int = 0, **__: Any) -> float | None:
    return 0.0 if nargout else None


class Trials:
    """One session under one release, in which the script is translated once."""

    def __init__(self, script: Script, release: str) -> None:
        self._script, self.release = script, release
        self._scratch = Scratch(script.file.parent)
        self._open(script.path)

    def _open(self, path: Sequence[Path]) -> None:
        folder = self._scratch.folder
        self.file = folder / self._script.file.name
        self.session = Session(folder, self.release, path, self._script.encoding)
        self._path = list(self.session.path.folders)
        for name in _SKIPPED.split():
            self.session.override(name, _nothing)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.session.close()
        self._scratch.close()

    @property
    def is_in_copy(self) -> bool:
        return self._scratch.is_copy

    def forget_results(self) -> None:
        """Within `started`, clear the variables and the plots for the next trial."""
        self.session.clear()
        self.session.part(Figures).root.clear()

    def streams_at(self, positions: Iterable[int]) -> Iterator[tuple[int, Stream]]:
        return streams_at(Stream(named(self.release).generator), positions)

    def safely(self, work: Callable[[], Result]) -> Result:
        """Do some work, and if it turns out to write files, do it anew in a copy of the folder."""
        if not self._scratch.is_copy:
            with suppress(WriteRefused):
                return work()
            self.session.close()
            self._scratch.make_copy()
            self._open([self._scratch.original, *self._script.path])  # for names such as ../data
        return work()

    @contextmanager
    def started(self, listener: Callable[[str], object]) -> Iterator[None]:
        """Inside a block the session is active and as new, and `listener` gets what is printed."""
        session, usual = self.session, (sys.stdin, sys.stdout, sys.stderr)
        session.close()
        self._scratch.restore()
        session.clear()
        session.state.pop(display.Format, None)
        session.part(Figures).folder = session.folder = self._scratch.folder  # so, no window
        session.path.folders = list(self._path)
        sys.stdin, sys.stdout, sys.stderr = io.StringIO(), _Listening(listener), _Listening(len)
        try:
            with session.active(), self._scratch.guarding():
                session.path.rehash()
                warnings.simplefilter("always")
                warnings.showwarning = _stop_if_interrupted  # type: ignore[assignment]
                yield
        finally:
            sys.stdin, sys.stdout, sys.stderr = usual

    def output(self, position: int, stream: Stream) -> Output:
        """Run the whole script."""
        return self.safely(lambda: self._output(position, stream.copy()))

    def _output(self, position: int, stream: Stream) -> Output:
        pieces: list[str] = []
        failure = ""
        with self.started(pieces.append), suppress(ScriptStopped):
            streams.use(stream)
            try:
                display.show("ans", self.session.file(self.file)(nargout=0))
            except WriteRefused as refused:
                if not self._scratch.is_copy:
                    raise
                cause = f"A search writes no files, and the script would write in '{refused}'."
                failure = explained(FileError(cause).with_traceback(refused.__traceback__))
            except Exception as error:
                failure = explained(error)
        draws = stream.progress[0] - position + stream.progress[1]
        has_trained = LastRun in self.session.state
        return Output(self.release, position, "".join(pieces), draws, has_trained, failure)


def outputs_at(script: Script, release: str, positions: Iterable[int]) -> list[Output]:
    """Run a script from each of some positions, which must not fall."""
    with Trials(script, release) as trials:
        return [trials.output(*start) for start in trials.streams_at(positions)]
