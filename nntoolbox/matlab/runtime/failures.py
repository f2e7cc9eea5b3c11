"""Errors as a MATLAB user should read them, with the .m lines that led to them."""

import re
import traceback

from nntoolbox.errors import ToolboxError
from nntoolbox.matlab.registry import FUNCTIONS
from nntoolbox.matlab.syntax.sources import TYPED
from nntoolbox.matlab.syntax.tree import Place
from nntoolbox.matlab.values.bases import Value
from nntoolbox.matlab.values.dtypes import class_of

_MOST_LINES = 8


class ScriptError(ToolboxError):
    """A script failed. The message gives the lines of MATLAB that led there."""


def cause(error: BaseException) -> str:
    """Return what went wrong, without Python's words for it where we have others."""
    if isinstance(error, ToolboxError):
        return str(error)
    if isinstance(error, NameError):  # a ported script's variable is Python's own
        name = str(error).split("'")[1]  # an unbound local has no error.name
        return f"Unrecognized function or variable {name.rstrip('_')!r}."
    if isinstance(error, AttributeError) and isinstance(error.obj, Value):
        return f"A {class_of(error.obj)} array has no fields, so it has no {error.name!r}."
    if isinstance(error, TypeError) and "'Struct'" in str(error) and "operand" in str(error):
        return "A struct cannot be used in arithmetic. Name one of its fields."
    if isinstance(error, RecursionError):
        return "Functions call each other too deeply."
    if isinstance(error, MemoryError):
        return "Out of memory."
    if isinstance(error, OSError) and error.strerror:
        return f"{error.strerror}: '{error.filename}'." if error.filename else f"{error.strerror}."
    return f"These values cannot be used here ({error})."


def lines_to(error: BaseException) -> list[tuple[Place, str]]:
    """Return the MATLAB lines that were running, innermost first, each with its text."""
    lines: list[tuple[Place, str]] = []
    for frame, number in traceback.walk_tb(error.__traceback__):
        origins = frame.f_globals.get("__origins__")
        if origins and (place := origins[(number or 1) - 1]):
            if frame.f_globals["__is_fragment__"]:  # it replaces the line of its compiled loop
                del lines[-1:]
            lines.append((place, frame.f_globals["__text__"].split("\n")[place.line - 1].strip()))
    return list(dict.fromkeys(reversed(lines)))


def explained(error: BaseException, command: str = "") -> str:
    """Return the cause and the lines. A `command` of one line, just typed, is not repeated."""
    lines = [
        f"  at {place}: {text[:200]}"
        for place, text in lines_to(error)[:_MOST_LINES]
        if not (place.file == TYPED and text == command.strip())
    ]
    return "\n".join([cause(error), *_hidden_functions(error), *lines])


def _hidden_functions(error: BaseException) -> list[str]:
    """Point out a variable that the failing line may have meant as a function."""
    frames = [
        frame
        for frame, _ in traceback.walk_tb(error.__traceback__)
        if "__origins__" in frame.f_globals
    ]
    if not (frames and (lines := lines_to(error)) and (ws := frames[-1].f_locals.get("ws"))):
        return []
    called = dict.fromkeys(re.findall(r"(?<![\w.])(\w+) *\(", lines[0][1]))
    hidden = (name for name in called if name in vars(ws) and name in FUNCTIONS)
    return [
        f"Here {name} is a variable, which hides the function. To call that, clear {name}."
        for name in hidden
    ]
