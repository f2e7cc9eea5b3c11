"""Letting the toolbox's functions take the values of `nntoolbox.matlab`."""

import functools
from collections.abc import Callable
from typing import Any


class ScriptValue:
    """The base of the arrays, structs and objects that MATLAB code holds."""

    __slots__ = ()

    def _as_native(self) -> Any:
        raise NotImplementedError


def native(value: Any) -> Any:
    """Return a script's value as the toolbox's own, and any other as it is."""
    return value._as_native() if isinstance(value, ScriptValue) else value


def taking_script_values(function: Callable[..., Any], module: str) -> Callable[..., Any]:
    """Return a function that converts such arguments first, to be exported from `module`."""

    @functools.wraps(function)
    def call(*arguments: Any, **keywords: Any) -> Any:
        for argument in arguments:
            if isinstance(argument, ScriptValue):
                arguments = tuple(map(native, arguments))
                break
        if keywords:
            keywords = {name: native(value) for name, value in keywords.items()}
        return function(*arguments, **keywords)

    call.__module__ = module  # where pickle will look for it
    return call
