"""MATLAB's call forms, for functions that have a plain Python signature."""

import inspect
from collections.abc import Callable, Mapping
from functools import wraps
from typing import Any, TypeVar, cast

from nntoolbox.options import split_pairs

F = TypeVar("F", bound=Callable[..., Any])


def ending_in_pairs(ignored: Mapping[str, Any] = {}) -> Callable[[F], F]:
    """Let a function of a network and data take name-value pairs, from the first text on.

    Options that are `ignored` are accepted and not passed on.
    """

    def decorate(function: F) -> F:
        _, *parameters = inspect.signature(function).parameters.values()
        slots = [x.name for x in parameters if x.kind is x.POSITIONAL_OR_KEYWORD]
        options = {x.name: x.default for x in parameters if x.name not in (*slots, "nargout")}

        @wraps(function)
        def call(net: Any, *arguments: Any, **keywords: Any) -> Any:
            if len(arguments) == 1 and not keywords and type(arguments[0]) is not str:
                return function(net, *arguments)
            count = {"nargout": keywords.pop("nargout")} if "nargout" in keywords else {}
            found = split_pairs(
                function.__name__, arguments, keywords, slots, options | dict(ignored)
            )
            return function(net, **{name: found[name] for name in (*slots, *options)}, **count)

        return cast(F, call)

    return decorate
