"""What a function can ask about its own call, or about another function."""

from typing import Any, Literal

from nntoolbox.errors import UnsupportedError
from nntoolbox.matlab.registry import FUNCTIONS, Gives, builtin
from nntoolbox.matlab.runtime.session import current
from nntoolbox.matlab.runtime.workspace import Frame
from nntoolbox.matlab.values.array import struct_of
from nntoolbox.matlab.values.bases import MatlabError
from nntoolbox.matlab.values.dtypes import text
from nntoolbox.matlab.values.handles import handle


def _frame(asking: str) -> Frame:
    frame = current().workspace._frame
    if not frame.name:
        raise MatlabError(f"{asking} is allowed only in a function.")
    return frame


def _declared_count(function: Any, which: str) -> int:
    """Count a function's inputs or outputs. With varargin or varargout, the count is negative."""
    name = function._source if isinstance(function, handle) else text(function)
    ws = current().workspace
    if name.startswith("@"):
        inputs = name[2 : name.index(")")].replace(",", " ").split()
        names: Any = inputs if which == "inputs" else ["varargout"]
    elif found := (
        function._target if isinstance(function, handle) else ws._scope.own_function(name, ws)
    ):
        names = getattr(getattr(found, "entry", found), which, None)
    elif name not in FUNCTIONS:
        raise MatlabError(f"There is no function {name!r}.")
    else:
        names = None
    if names is None:
        raise UnsupportedError(f"The number of {which} of {name} is not known.")
    return -len(names) if names and names[-1] in ("varargin", "varargout") else len(names)


@builtin(Gives.INT)
def nargin(function: Any = None) -> int:
    """The number of inputs that this call was given, or that a function declares."""
    return _frame("nargin").nargin if function is None else _declared_count(function, "inputs")


@builtin(Gives.INT)
def nargout(function: Any = None) -> int:
    """The number of outputs that this call was asked for, or that a function declares."""
    return _frame("nargout").nargout if function is None else _declared_count(function, "outputs")


def _complaint(least: float, most: float, count: float, what: str) -> str:
    if count < least:
        return f"Not enough {what} arguments."
    return f"Too many {what} arguments." if count > most else ""


@builtin()
def nargchk(
    least: float, most: float, count: float, form: Literal["string", "struct"] = "string"
) -> Any:
    """Give a message for error if a count of inputs is out of range, and otherwise nothing."""
    message = _complaint(least, most, count, "input")
    return message if form == "string" else struct_of({"message": message, "identifier": ""})


@builtin(Gives.NOTHING)
def narginchk(least: float, most: float) -> None:
    """Stop unless this call has from least to most inputs."""
    if message := _complaint(least, most, _frame("narginchk").nargin, "input"):
        raise MatlabError(message)


@builtin(Gives.NOTHING)
def nargoutchk(least: float, most: float) -> None:
    """Stop unless this call has from least to most outputs."""
    if message := _complaint(least, most, _frame("nargoutchk").nargout, "output"):
        raise MatlabError(message)


@builtin()
def mfilename(form: Literal["fullpath"] | None = None) -> str:
    """The name of the running file, without .m. With 'fullpath', its folder comes first."""
    file = current().workspace._scope.file
    return "" if not file else str(file.with_suffix("")) if form else file.stem
