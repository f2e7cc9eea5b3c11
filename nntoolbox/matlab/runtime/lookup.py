"""The function that a name, a handle or a formula in text stands for, in the running code."""

from collections.abc import Mapping
from typing import Any

from nntoolbox.matlab.registry import FUNCTIONS
from nntoolbox.matlab.runtime.session import current
from nntoolbox.matlab.runtime.workspace import (
    Frame,
    set_variable,
)
from nntoolbox.matlab.syntax import tree
from nntoolbox.matlab.syntax.parsing import parse_expression
from nntoolbox.matlab.syntax.sources import TYPED
from nntoolbox.matlab.values.bases import MatlabError, Opaque
from nntoolbox.matlab.values.dtypes import text
from nntoolbox.matlab.values.handles import Function, handle
from nntoolbox.matlab.values.names import is_name


def handle_from(source: str, captured: Mapping[str, Any] | None = None) -> handle:
    """Return the handle for a function's name or an anonymous function's text. Nothing is run."""
    session, code = current(), "@" + source.strip().removeprefix("@")
    if not isinstance(parse_expression(code, tree.Place(TYPED, 1)), tree.Lambda | tree.FunctionRef):
        raise MatlabError(f"{source!r} is neither the name of a function nor an anonymous one.")
    ws = session.workspace._scope.workspace(Frame())
    ws._frame.nested = session.workspace._frame.nested
    for name, value in (captured or {}).items():
        set_variable(ws, name, value)
    return session.evaluate(code, ws)


def formula(expression: str, *parameters: str) -> handle:
    """Return a formula as a function. By default it takes its variables in alphabetical order."""
    body = parse_expression(expression, tree.Place(TYPED, 1))
    nodes = list(tree.walk(body))
    called = {
        n.base
        for n in nodes
        if isinstance(n, tree.Index) and is_function(getattr(n.base, "id", ""))
    }
    names = {node.id for node in nodes if isinstance(node, tree.Name) and node not in called}
    constants = ("pi", "i", "j", "eps", "inf", "Inf", "nan", "NaN")
    if not all(map(is_name, parameters)):
        raise MatlabError("The arguments of a formula must be names.")
    listed = parameters or sorted(names.difference(constants)) or ["x"]
    return handle_from(f"@({','.join(listed)}){expression}")


def is_function(name: str) -> bool:
    ws = current().workspace
    return bool(ws._scope.own_function(name, ws)) or name in FUNCTIONS


def callable_of(value: Any) -> Function:
    """Return the function that a handle, a name or a formula in text stands for."""
    if isinstance(value, Opaque):
        return value
    word, ws = text(value).strip(), current().workspace
    if word.startswith("@"):
        return handle_from(word)
    is_named = is_name(word) or all(map(is_name, word.split(".")))
    return ws._scope.function(word, ws) if is_named else formula(word)
