"""Functions that run text as MATLAB code, or find a function by its name."""

import contextlib
import io
import os
from typing import Any, Literal

from nntoolbox.errors import UnsupportedError
from nntoolbox.files.source import find
from nntoolbox.matlab.library.workspace import open_workspace
from nntoolbox.matlab.registry import FUNCTIONS, Gives, builtin, without_methods
from nntoolbox.matlab.runtime.lookup import callable_of, formula, handle_from
from nntoolbox.matlab.runtime.objects import UserObject
from nntoolbox.matlab.runtime.refusals import refusal
from nntoolbox.matlab.runtime.session import current
from nntoolbox.matlab.runtime.statements import caught
from nntoolbox.matlab.runtime.workspace import Frame, Workspace, set_variable
from nntoolbox.matlab.syntax.parsing import MatlabSyntaxError
from nntoolbox.matlab.values.array import EMPTY, cell_of, struct_of
from nntoolbox.matlab.values.bases import MatlabError
from nntoolbox.matlab.values.dtypes import is_text, text, texts
from nntoolbox.matlab.values.handles import handle
from nntoolbox.matlab.values.names import is_name

Where = Literal["base", "caller"]


def _code(value: Any) -> str:
    if not is_text(value):
        raise MatlabError("Code must be given as text.")
    return text(value)


def _evaluated(ws: Workspace, code: Any, otherwise: Any, nargout: int) -> Any:
    """Run statements, or with outputs an expression. If that fails, run `otherwise`."""
    if otherwise is not None:
        _code(otherwise)
        try:
            return _evaluated(ws, code, None, nargout)
        except Exception:
            caught()
            code = otherwise
    if nargout:
        return current().evaluate(_code(code), ws, nargout)
    return current().run_text(_code(code), ws)


def _chosen(where: Where) -> Workspace:
    session = current()
    return open_workspace((where == "caller" and session.workspace._frame.caller) or session.base)


@builtin()
def eval_(code: Any, otherwise: Any = None, *, nargout: int) -> Any:
    """Run text as MATLAB code: eval('x = 1'), y = eval('x + 1'), or eval(code, on_error)."""
    return _evaluated(open_workspace(), code, otherwise, nargout)


@builtin()
def evalc(code: Any, *, nargout: int) -> Any:
    """Run text as MATLAB code, and give what it prints as text. Its own outputs follow."""
    printed = io.StringIO()
    with contextlib.redirect_stdout(printed), contextlib.redirect_stderr(printed):
        outputs = _evaluated(open_workspace(), code, None, max(nargout - 1, 0))
    if nargout > 2:
        return printed.getvalue(), *outputs
    return (printed.getvalue(), outputs) if nargout == 2 else (printed.getvalue(),)


@builtin()
def evalin(where: Where, code: Any, otherwise: Any = None, *, nargout: int) -> Any:
    """Run text as MATLAB code in the 'base' workspace, or in that of the 'caller'."""
    return _evaluated(_chosen(where), code, otherwise, nargout)


@builtin(Gives.NOTHING)
def assignin(where: Where, name: str, value: Any) -> None:
    """Assign a variable in the 'base' workspace, or in that of the 'caller'."""
    set_variable(_chosen(where), name, value)


@builtin(Gives.NOTHING)
def run(script: str) -> None:
    """Run a script by its name or its file. One in another folder runs in that folder."""
    session, ws = current(), open_workspace()
    session.path.rehash()
    stem = script.removesuffix(".m")
    if is_name(stem) and (function := ws._scope.own_function(stem, ws)):
        function(nargout=0)
        return
    file, before = find(script.replace("\\", "/"), [".m"]).resolve(), os.getcwd()
    os.chdir(file.parent)
    session.path.rehash()
    try:
        session.file(file)(nargout=0)
    finally:
        if os.path.samefile(os.getcwd(), file.parent):  # unless it moved on by itself
            os.chdir(before)
        session.path.rehash()


@builtin()
def feval(function: Any, *arguments: Any, nargout: int) -> Any:
    """Call a function that is given by its name or as a handle."""
    return callable_of(function)(*arguments, nargout=nargout)


@builtin()
def builtin_(name: str, *arguments: Any, nargout: int) -> Any:
    """Call one of the built-in functions, even if a file of yours has its name."""
    is_users = any(isinstance(x, UserObject) for x in arguments)
    if is_users and name in UserObject._methods:
        return UserObject._methods[name](*arguments, nargout=nargout)
    if name in FUNCTIONS:
        function = without_methods(name) if is_users else FUNCTIONS[name].call
        return function(*arguments, nargout=nargout)
    if reason := refusal(name):
        raise UnsupportedError(reason + ".")
    raise MatlabError(f"There is no built-in function {name!r}.")


@builtin()
def str2func(source: str) -> handle:
    """Make a function handle from a name, or from text such as '@(x) x + 1'."""
    return handle_from(source)


def _handle(value: Any, function: str) -> handle:
    if not isinstance(value, handle):
        raise MatlabError(f"{function} needs a function handle.")
    return value


@builtin()
def func2str(function: Any) -> str:
    """Give the name of a handle's function, or the text of an anonymous one."""
    return _handle(function, "func2str")._source


@builtin()
def functions(function: Any) -> Any:
    """Describe a function handle, with the variables that an anonymous function keeps."""
    found = _handle(function, "functions")
    fields = {
        "function": found._source,
        "type": "anonymous" if found._is_anonymous else "simple",
        "file": "",
    }
    kept = {"workspace": cell_of([struct_of(found._captured())])} if found._is_anonymous else {}
    return struct_of(fields | kept)


@builtin()
def inline(expression: str, *parameters: str) -> handle:
    """Make a function of a formula: inline('x^2 + y'), or inline('a*x', 'x', 'a')."""
    return formula(expression, *parameters)


@builtin()
def fcnchk(function: Any) -> handle:
    """Make a function handle from a handle, a name or a formula."""
    if isinstance(function, handle):
        return function
    source = text(function).strip()
    return handle_from(source) if is_name(source) or source.startswith("@") else formula(source)


@builtin()
def str2num(x: Any) -> tuple[Any, bool]:
    """Work out text as if it stood between [ and ]. If that fails, give [] and false."""
    if not is_text(x):
        raise MatlabError("str2num needs text.")
    session = current()
    apart = session.base._scope.workspace(Frame())
    try:
        return session.evaluate(f"[{';'.join(texts(x))}]", apart), True
    except (MatlabError, MatlabSyntaxError):
        return EMPTY, False
