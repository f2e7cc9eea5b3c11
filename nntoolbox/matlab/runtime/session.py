"""What a name means while a script runs."""

from typing import Any

from nntoolbox.errors import UnsupportedError
from nntoolbox.matlab.runtime.registry import FUNCTIONS
from nntoolbox.matlab.values.dtypes import Opaque, text
from nntoolbox.matlab.values.handles import Function
from nntoolbox.state import owned


class ScriptFunctions(dict[str, Function]):
    """The ported functions, by name."""


def is_function(name: str) -> bool:
    return name in owned(ScriptFunctions) or name in FUNCTIONS


def callable_of(value: Any) -> Function:
    """Return the function that a handle or a name stands for."""
    if isinstance(value, Opaque) and callable(value):
        return value
    name = text(value).removeprefix("@")
    if not is_function(name):
        raise UnsupportedError(f"The function {name!r} is unknown or not supported.")
    return owned(ScriptFunctions).get(name) or FUNCTIONS[name].call
