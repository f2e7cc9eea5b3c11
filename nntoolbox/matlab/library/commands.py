"""The command window: display, timers, and what this machine is."""

import sys
import time
from typing import Any, Literal

from nntoolbox import releases
from nntoolbox.errors import CallError
from nntoolbox.matlab.registry import Gives, builtin
from nntoolbox.matlab.runtime.session import ScriptStopped
from nntoolbox.matlab.values import display
from nntoolbox.matlab.values.bases import MatlabError
from nntoolbox.matlab.values.dtypes import is_text, kind_of, nd, number
from nntoolbox.options import choose
from nntoolbox.state import owned

_FORMATS = ("short", "long", "shortg", "longg", "shorte", "longe", "default", "compact", "loose")


@builtin(Gives.NOTHING)
def disp(x: Any) -> None:
    """Print a value without its name."""
    if lines := display.described(x):
        is_spaced = kind_of(x) not in "UT" and not owned(display.Format).compact
        print(lines + "\n" if is_spaced else lines)
    elif is_text(x) and len(nd(x)):
        print()


@builtin(Gives.NOTHING)
def display_(x: Any, *, names: tuple[str, ...] = ("",)) -> None:
    """Print a value with its name, as a statement without a semicolon does."""
    if names[0]:
        display.show(names[0], x)
    else:
        disp(x)


@builtin(Gives.NOTHING)
def format_(*words: str) -> None:
    """Choose how numbers are shown: short, long, short g, long g, short e, long e; or compact."""
    chosen = owned(display.Format)
    joined = "".join(word if word.lower() in ("e", "g", "eng") else f" {word}" for word in words)
    for word in joined.split() or ["default"]:
        style = choose("format", word, _FORMATS, ["shorteng", "longeng", "bank", "rat", "hex", "+"])
        if style in ("compact", "loose", "default"):
            chosen.compact = style == "compact"
        if style not in ("compact", "loose"):
            chosen.long = style.startswith("long")
            chosen.style = style[-1] if style in ("shortg", "longg", "shorte", "longe") else ""


class _Stopwatch:
    started: float | None = None


@builtin(Gives.NOTHING)
def tic(*, nargout: int) -> float:
    """Start the stopwatch. With an output, give a start of its own for toc."""
    now = time.perf_counter()
    if not nargout or owned(_Stopwatch).started is None:
        owned(_Stopwatch).started = now
    return now


@builtin(Gives.NOTHING)
def toc(started: Any = None, *, nargout: int) -> float:
    """Show or give the seconds since tic."""
    if is_text(started):
        raise CallError("toc takes what tic gave, and no option.")
    if (started := owned(_Stopwatch).started if started is None else number(started)) is None:
        raise MatlabError("toc needs a call of tic before it.")
    elapsed = time.perf_counter() - started
    if not nargout:
        print(f"Elapsed time is {elapsed:.6f} seconds.")
    return elapsed


@builtin()
def cputime() -> float:
    """The seconds of processor time that have been used."""
    return time.process_time()


@builtin()
def version(part: Literal["-release"] | None = None) -> str:
    """The name of the MATLAB release that is being followed."""
    name = releases.current().name
    return name.removeprefix("R") if part else name


@builtin(Gives.BOOL)
def ispc() -> bool:
    """Whether this is Windows."""
    return sys.platform == "win32"


@builtin(Gives.BOOL)
def isunix() -> bool:
    """Whether this is Linux or macOS."""
    return sys.platform != "win32"


@builtin(Gives.BOOL)
def ismac() -> bool:
    """Whether this is macOS."""
    return sys.platform == "darwin"


@builtin(Gives.NOTHING, also="quit")
def exit_(status: Any = 0, force: Literal["force"] = "force") -> None:
    """End the script, or leave the prompt. A number is the command's exit status."""
    if is_text(status):
        choose("exit", "".join(nd(status).flat), ["force"])
    raise ScriptStopped(0 if is_text(status) else int(number(status)))


class Terminal:
    """Whether a person is typing commands. A script's ``clc`` must not wipe what came before."""

    is_interactive = False


@builtin(Gives.NOTHING, also="home")
def clc() -> None:
    """Clear the screen, at the prompt."""
    if owned(Terminal).is_interactive and sys.stdout.isatty():
        print("\033[2J\033[H", end="", flush=True)


IGNORED = "more echo beep web pack dbstop dbclear commandwindow uiwait sound soundsc profile"


@builtin(Gives.NOTHING, also=IGNORED)
def more(*_: Any) -> None:
    """Do nothing. This concerns MATLAB's desktop, and no result depends on it."""
