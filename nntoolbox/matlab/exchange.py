"""A line of MATLAB among plain Python: values go in by name, and come back as NumPy's."""

from collections.abc import Callable
from typing import Any

import numpy as np

from nntoolbox.matlab.bridge import from_python, to_python
from nntoolbox.matlab.runtime.session import current
from nntoolbox.matlab.runtime.workspace import Frame, Workspace, set_variable, variables_of
from nntoolbox.matlab.syntax import tree
from nntoolbox.matlab.syntax.sources import Source
from nntoolbox.matlab.values.array import own
from nntoolbox.matlab.values.bases import Value
from nntoolbox.matlab.values.dtypes import class_of, shape_of
from nntoolbox.matlab.values.handles import handle

_PLAIN_CLASSES = ("double", "logical", "char", "cell", "struct")


def _to_matlab(value: Any) -> Any:
    if not hasattr(value, "__code__"):
        return from_python(value)

    def call(*arguments: Any, nargout: int = 1) -> Any:
        result = value(*map(_to_plain, arguments))
        return tuple(map(_to_matlab, result)) if type(result) is tuple else _to_matlab(result)

    return handle(call, "@(...)")


def _to_plain(value: Any) -> Any:
    """Values that NumPy would not keep as they are, such as ``uint8``, stay MATLAB's."""
    value = own(value)
    if isinstance(value, Value) and class_of(value) not in _PLAIN_CLASSES:
        return (
            to_python(value) if (class_of(value), shape_of(value)) == ("string", (1, 1)) else value
        )
    plain = value if isinstance(value, handle) else to_python(value)
    return plain.copy() if isinstance(plain, np.ndarray) else plain


def _in_workspace(action: Callable[[Workspace], Any], variables: dict[str, Any]) -> Any:
    session = current()
    with session.running():
        ws = session.base._scope.workspace(Frame())
        for name, value in variables.items():
            set_variable(ws, name, _to_matlab(value))
        return action(ws)


def evaluate(expression: str, /, **variables: Any) -> Any:
    """Return the value of a MATLAB expression. A 1-D array is a row, and arrays come back 2-D.

    >>> evaluate("circshift(x, 1)", x=[1, 2, 3])
    array([[3., 1., 2.]])
    """
    return _in_workspace(lambda ws: _to_plain(current().evaluate(expression, ws)), variables)


def is_true(condition: str, /, **variables: Any) -> bool:
    """Return whether MATLAB's ``if`` would take a condition.

    >>> is_true("x > 1", x=[1, 2])
    False
    """
    return execute(f"if {condition}, t__ = 1; else, t__ = 0; end", **variables) == 1


def execute(statement: str, /, **variables: Any) -> Any:
    """Run a MATLAB statement, and return the variable that it assigns, or a tuple of several.

    >>> execute("x(4) = 7;", x=[1, 2])
    array([[1., 2., 0., 7.]])
    """
    nodes = tree.walk(*Source.of(statement).statements)
    names = dict.fromkeys(name for node in nodes for name in tree.bound_names(node))

    def run(ws: Workspace) -> Any:
        current().run_text(statement, ws)
        results = tuple(_to_plain(variables_of(ws)[name]) for name in names)
        return results[0] if len(results) == 1 else results or None

    return _in_workspace(run, variables)


def show_figures() -> None:
    """Show the figures that MATLAB statements have drawn."""
    current().finish_figures()
