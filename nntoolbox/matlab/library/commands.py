"""The command window: display, errors, warnings, input and the clock."""

import re
import sys
import time
import warnings
from typing import Any

from nntoolbox import releases
from nntoolbox.errors import ToolboxWarning
from nntoolbox.matlab.library.evaluation import str2num
from nntoolbox.matlab.library.formatting import formatted, unescaped
from nntoolbox.matlab.runtime.registry import Gives, builtin, define
from nntoolbox.matlab.values import display
from nntoolbox.matlab.values.array import EMPTY, struct_of
from nntoolbox.matlab.values.dtypes import MatlabError, is_text, kind_of, nd, number, text
from nntoolbox.state import owned


class State:
    warns = True
    started: float | None = None


state = State()


@builtin(Gives.NOTHING, also="display")
def disp(x: Any) -> None:
    if lines := display.described(x):
        print(lines + "\n" * (kind_of(x) not in "UT" and not owned(display.Format).compact))
    elif is_text(x) and len(nd(x)):
        print()


@builtin(Gives.NOTHING)
def format_(*words: Any) -> None:
    word = "".join(map(text, words)).lower()
    if word in ("compact", "loose"):
        owned(display.Format).compact = word == "compact"
    else:
        owned(display.Format).long = word.startswith("long")
        owned(display.Format).style = re.sub("^(long|short)", "", word)[:1]


def _message(first: Any, rest: tuple[Any, ...]) -> tuple[str, str]:
    """Read the arguments of ``error`` or ``warning`` as a message and an identifier."""
    if kind_of(first) == "V":
        return (text(first.message), text(first.identifier)) if nd(first).size else ("", "")
    if rest and re.fullmatch(r"\w+(:[\w-]+)+", text(first)):
        return formatted(rest[0], rest[1:]), text(first)
    return formatted(first, rest) if rest else text(first), ""


@builtin(Gives.NOTHING, also="rethrow throw")
def error(first: Any, *rest: Any) -> None:
    message, identifier = _message(first, rest)
    if message:
        raise MatlabError(message, identifier)


@builtin(Gives.NOTHING)
def assert_(condition: Any, *message: Any) -> None:
    if not condition:
        error(*message or ["Assertion failed."])


@builtin(Gives.STRUCT)
def MException(identifier: Any, template: Any, *values: Any) -> Any:
    return struct_of(
        {"identifier": identifier, "message": formatted(template, values), "stack": EMPTY}
    )


@builtin(Gives.NOTHING)
def warning(first: Any = "", *rest: Any) -> Any:
    before = struct_of({"identifier": "all", "state": "on" if state.warns else "off"})
    word = text(first.state if kind_of(first) == "V" else first)
    if word in ("on", "off"):
        if not rest or text(rest[0]) == "all":
            state.warns = word == "on"
    elif word not in ("", "query") and state.warns:
        print(f"Warning: {_message(first, rest)[0]}", file=sys.stderr)
    return before


def in_matlab_terms(message: str) -> str:
    """Rewrite the Python that one of the toolbox's messages suggests.

    >>> in_matlab_terms("net.IW[1, 1] is wrong: try P.T")
    "net.IW{1, 1} is wrong: try P'"
    """
    message = re.sub(r"\b(net\.\w+)\[([\d, ]+)\]", r"\1{\2}", message)
    return re.sub(r"\b(try \w+)\.T\b", r"\1'", message)


def show_warning(
    message: Any, category: type[Warning], filename: str, lineno: int, *_: Any, **__: Any
) -> None:
    """Print a warning of the toolbox as MATLAB prints its own. ``warning off`` spares these."""
    is_ours = issubclass(category, ToolboxWarning)
    shown = (
        f"Warning: {in_matlab_terms(str(message))}\n"
        if is_ours
        else warnings.formatwarning(message, category, filename, lineno)
    )
    print(shown, end="", file=sys.stderr)


@builtin()
def nargchk(least: Any, most: Any, count: Any, *_: Any) -> str:
    if count < least:
        return "Not enough input arguments."
    return "Too many input arguments." if count > most else ""


@builtin()
def input_(prompt: Any = "", as_text: Any = None) -> Any:
    try:
        answer = input(unescaped(text(prompt)))
    except EOFError:
        raise MatlabError("The script asks for input, and there is none to read.") from None
    is_quoted = re.fullmatch(r"'.*'", answer.strip())
    return answer if as_text is not None else is_quoted[0][1:-1] if is_quoted else str2num(answer)


@builtin(Gives.NOTHING)
def tic() -> float:
    state.started = time.perf_counter()
    return state.started


@builtin(Gives.NOTHING)
def toc(started: Any = None, *, nargout: int) -> float | None:
    if started is None and state.started is None:
        raise MatlabError("toc needs a call of tic before it.")
    elapsed = time.perf_counter() - number(state.started if started is None else started)
    return elapsed if nargout else print(f"Elapsed time is {elapsed:.6f} seconds.")


define("cputime", lambda: time.process_time())
define("message", lambda identifier, *_: identifier)
define("getReport", lambda problem, *_: problem.message)
define("version", lambda *_: releases.current().name)
define("ispc", lambda: sys.platform == "win32", Gives.BOOL)
define("isunix", lambda: sys.platform != "win32", Gives.BOOL)
define("ismac", lambda: sys.platform == "darwin", Gives.BOOL)
define("msgbox warndlg errordlg helpdlg", lambda message, *_: disp(message) or 0, Gives.NOTHING)

# These concern MATLAB's desktop, and a script's results do not depend on them.
IGNORED = (
    "clc home more echo diary beep web addpath rmpath pack dbstop commandwindow uiwait sound "
    "help doc which ver profile"
)
define(IGNORED, lambda *_: None, Gives.NOTHING)
