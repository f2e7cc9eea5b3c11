"""Running a script or a port in a scratch copy, and keeping all that it gave."""

import contextlib
import inspect
import io
import itertools
import sys
import time
import traceback
import warnings
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple
from unittest import mock

from nntoolbox import releases, streams
from nntoolbox.errors import ToolboxError
from nntoolbox.matlab.bridge import to_python
from nntoolbox.matlab.runtime.session import ScriptStopped, Session
from nntoolbox.matlab.syntax.tree import Place
from nntoolbox.porter.checking.plotted import Series, plotted
from nntoolbox.porter.checking.scratch import Scratch, scratch_copy
from nntoolbox.state import State, owned
from nntoolbox.streams.stream import Replay

_TICK = 0.125  # seconds between two readings of the clock


class Script(NamedTuple):
    """A .m file, and how to run it. `seed` is added to every seed, the start-up one included."""

    file: Path
    release: str | None = None
    path: tuple[Path, ...] = ()
    encoding: str | None = None
    seed: int = 0


@dataclass
class Outcome:
    """What one run gave. `printed` has each line, with the line of MATLAB that began it."""

    variables: dict[str, Any] = field(default_factory=dict)
    printed: list[tuple[str, Place | None]] = field(default_factory=list)
    files: dict[str, bytes] = field(default_factory=dict)
    series: list[Series] = field(default_factory=list)
    is_random: bool = False
    failure: str = ""  # of a port
    failed_line: int = 0


class _Transcript(io.TextIOBase):
    def __init__(self) -> None:
        self.lines: list[tuple[str, Place | None]] = [("", None)]

    def write(self, text: str) -> int:
        frames = traceback.walk_stack(sys._getframe())
        places = (f.f_globals["__origins__"][n - 1] for f, n in frames if "__text__" in f.f_globals)
        place = next((place for place in places if place and place.file.suffix), None)
        (begun, earlier), (rest, *others) = self.lines[-1], text.split("\n")
        self.lines[-1:] = [(begun + rest, earlier if begun else place)]
        self.lines += [(line, place) for line in others]
        return len(text)


@contextlib.contextmanager
def _steady_clock(scratch: Scratch) -> Iterator[None]:
    """Give the user's code the same times in each run. Libraries keep the true clock."""
    ticks = itertools.count(1)

    def steady(true_clock: Callable[[], float]) -> Callable[[], float]:
        def clock() -> float:
            caller = sys._getframe(1).f_globals
            is_ours = caller.get("__name__", "").startswith("nntoolbox.matlab.library")
            is_users = is_ours or str(caller.get("__file__")).startswith(str(scratch.root))
            return _TICK * next(ticks) if is_users else true_clock()

        return clock

    names = ("perf_counter", "process_time", "time")
    clocks: dict[str, Any] = {name: steady(getattr(time, name)) for name in names}
    with mock.patch.multiple(time, **clocks):
        yield


@contextlib.contextmanager
def _recorded(script: Script, *folders: Path) -> Iterator[tuple[Outcome, Scratch]]:
    from matplotlib import pyplot

    outcome, transcript, backend = Outcome(), _Transcript(), pyplot.get_backend()
    with contextlib.ExitStack() as stack:
        stack.callback(pyplot.switch_backend, backend)
        stack.callback(pyplot.close, "all")
        stack.enter_context(pyplot.rc_context())
        pyplot.close("all")
        pyplot.switch_backend("agg")
        scratch = stack.enter_context(scratch_copy(script.file.parent, *folders))
        stack.enter_context(_steady_clock(scratch))
        stack.enter_context(warnings.catch_warnings(action="ignore"))
        stack.enter_context(contextlib.redirect_stdout(transcript))
        stack.enter_context(contextlib.redirect_stderr(io.StringIO()))
        stack.enter_context(mock.patch.object(sys, "stdin", io.StringIO()))
        yield outcome, scratch
        outcome.printed, outcome.files = transcript.lines, scratch.written(script.file.parent)


def _start(script: Script, release: str) -> None:
    replay = owned(Replay)
    replay.offset, replay.shuffled = script.seed, 1
    releases.release(release)


def run_script(script: Script, start: Callable[..., Session] = Session) -> Outcome:
    """Run a script in the session that `start` makes. If it fails, so does this."""
    release = script.release or releases.current().name
    with _recorded(script) as (outcome, scratch):
        file = scratch.place_of(script.file)
        with start(file.parent, release, script.path, script.encoding) as session:
            with session.active():
                _start(script, release)
            with contextlib.suppress(ScriptStopped):
                session.run(file)
            with session.running():
                outcome.variables = {name: to_python(x) for name, x in session.variables.items()}
                outcome.series, outcome.is_random = plotted(), any(streams.current().progress)
    return outcome


def run_port(
    script: Script, file: Path, source: str | bytes, given: Mapping[str, Any] | None = None
) -> Outcome:
    """Run Python source as if it were in `file`, in the script's folder."""
    release, state = script.release or releases.current().name, State()
    with _recorded(script, file.parent) as (outcome, scratch), state.active():
        name = str(scratch.place_of(file))
        outcome.variables = {"__name__": "__main__", "__file__": name, **(given or {})}
        _start(script, release)
        with _importing_from(Path(name)), _figures_kept():
            try:
                exec(compile(source, name, "exec"), outcome.variables)
            except SystemExit as stop:
                outcome.failure = f"it exits with {stop.code!r}" if stop.code else ""
            except Exception as error:
                frames = traceback.extract_tb(error.__traceback__)
                lines = [frame.lineno for frame in frames if frame.filename == name]
                outcome.failed_line = (lines or [getattr(error, "lineno", 0)])[-1] or 0
                outcome.failure = f"{type(error).__name__}: {error}"
            try:
                outcome.series = plotted()
            except ToolboxError as error:
                outcome.failure = outcome.failure or str(error)
        outcome.variables = {k: x for k, x in outcome.variables.items() if not _is_imported(x)}
        for value in outcome.variables.values():
            if isinstance(value, io.IOBase) and str(getattr(value, "name", "<"))[0] != "<":
                value.close()  # as Python would when it ends
        if Session in state:  # the exact port may keep its variables in a workspace
            outcome.variables |= state[Session].variables
            state[Session].close()
    return outcome


def _is_imported(value: Any) -> bool:
    is_ours = inspect.isfunction(value) and value.__module__.startswith("nntoolbox")
    return is_ours or inspect.ismodule(value)


@contextlib.contextmanager
def _figures_kept() -> Iterator[None]:
    """A port on `nntoolbox.matlab` ends by showing its figures and forgetting them."""
    with mock.patch.object(Session, "finish_figures"), mock.patch.object(Session, "close"):
        yield


@contextlib.contextmanager
def _importing_from(file: Path) -> Iterator[None]:
    """Let a program import the modules beside it, and forget them afterwards."""
    with mock.patch.multiple(sys, path=[str(file.parent), *sys.path], argv=[str(file)]):
        before = set(sys.modules)
        try:
            yield
        finally:
            for name in set(sys.modules) - before:
                if str(file.parent) in str(getattr(sys.modules[name], "__spec__", "")):
                    del sys.modules[name]
