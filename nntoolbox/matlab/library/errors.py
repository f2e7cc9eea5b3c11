"""Errors and warnings that a script raises by itself."""

import re
from typing import Any, Literal

from nntoolbox.matlab.library.formatting import formatted
from nntoolbox.matlab.registry import Gives, builtin
from nntoolbox.matlab.runtime.statements import LastError
from nntoolbox.matlab.values.array import fields_of, struct_of
from nntoolbox.matlab.values.bases import MatlabError
from nntoolbox.matlab.values.dtypes import flat, kind_of, nd, text
from nntoolbox.matlab.values.exceptions import MatlabException
from nntoolbox.matlab.values.warning_state import Warnings, issue_warning
from nntoolbox.state import owned


def _message(first: Any, rest: tuple[Any, ...]) -> tuple[str, str]:
    """Read the arguments of ``error`` or ``warning`` as a message and an identifier."""
    if isinstance(first, MatlabException):
        return first._message, first._identifier
    if kind_of(first) == "V":
        if not nd(first).size:
            return "", ""
        has_identifier = "identifier" in fields_of(nd(first))
        return text(first.message), text(first.identifier) if has_identifier else ""
    if rest and re.fullmatch(r"\w+(:[\w-]+)+", text(first)):
        return formatted(rest[0], rest[1:]), text(first)
    return formatted(first, rest) if rest else text(first), ""


@builtin(Gives.NOTHING)
def error(first: Any, *rest: Any) -> None:
    """Stop with a message: error(text), error(format, values...), error(id, format, values...)."""
    message, identifier = _message(first, rest)
    if message:
        raise MatlabError(message, identifier)


@builtin(Gives.NOTHING, also="rethrow throwAsCaller")
def throw(exception: Any) -> None:
    """Stop with an MException, such as one that catch gave."""
    raise MatlabError(*_message(exception, ()))


@builtin(Gives.NOTHING)
def assert_(condition: Any, *message: Any) -> None:
    """Stop unless a condition holds. What follows it is as for error."""
    if not condition:
        error(*message or ["Assertion failed."])


@builtin()
def MException(identifier: str, template: Any, *values: Any) -> MatlabException:
    """Make an error for throw: MException(id, format, values...)."""
    return MatlabException(identifier, formatted(template, values))


@builtin()
def getReport(
    exception: Any,
    detail: Literal["basic", "extended"] = "extended",
    *,
    hyperlinks: Literal["on", "off", "default"] = "default",
) -> str:
    """The text of an MException."""
    return _message(exception, ())[0]


@builtin()
def message(identifier: str, *values: Any) -> Any:
    """Stand for one of MATLAB's own messages, whose texts we lack, by its identifier."""
    return struct_of({"message": identifier, "identifier": identifier})


@builtin()
def lasterr(replacement: str | None = None) -> tuple[str, str]:
    """The message and the identifier of the last error that was caught. lasterr('') forgets it."""
    last = owned(LastError)
    before = last.exception
    if replacement is not None:
        last.exception = MatlabException("", replacement)
    return before._message, before._identifier


@builtin()
def lasterror() -> Any:
    """The last error that was caught, as a struct."""
    return owned(LastError).exception._as_struct()


@builtin(Gives.NOTHING)
def warning(first: Any = "query", *rest: Any) -> Any:
    """Print a warning, which takes what error takes. warning off and warning off id hide them."""
    kept = owned(Warnings)
    word = "" if kind_of(first) in "V?" else text(first)
    is_setting = word in ("on", "off", "query")
    identifier = text(rest[0]) if is_setting and rest else "all"
    identifier = kept.last[1] if identifier == "last" else identifier
    before = struct_of({"identifier": identifier, "state": kept.state_of(identifier)})
    if kind_of(first) == "V" and "state" in fields_of(nd(first)):
        for saved in flat(nd(first)):
            kept.set(text(saved["identifier"]), text(saved["state"]))
    elif word in ("on", "off"):
        kept.set(identifier, word)
    elif not is_setting:
        issue_warning(*_message(first, rest))
    return before


@builtin()
def lastwarn(replacement: str | None = None, identifier: str = "") -> tuple[str, str]:
    """The message and the identifier of the script's last warning. lastwarn('') forgets it."""
    kept = owned(Warnings)
    before = kept.last
    if replacement is not None:
        kept.last = replacement, identifier
    return before
