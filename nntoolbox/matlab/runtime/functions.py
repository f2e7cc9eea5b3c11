"""The user's own functions."""

import functools
import inspect
from typing import Any

from nntoolbox.matlab.runtime.session import ScriptFunctions
from nntoolbox.matlab.values.array import own, spread
from nntoolbox.matlab.values.dtypes import MatlabError
from nntoolbox.matlab.values.handles import Function, counts_outputs, outputs_of
from nntoolbox.state import owned


def function(body: Function) -> Function:
    """Make a ported function follow MATLAB's convention.

    Its arguments are copies, those that the caller leaves out are None, and the caller gets
    as many of the returned values as ``nargout`` asks for.
    """
    name, counts, named = body.__name__, counts_outputs(body), body.__code__.co_argcount
    takes_more = body.__code__.co_flags & inspect.CO_VARARGS

    @functools.wraps(body)
    def call(*arguments: Any, nargout: int = 1) -> Any:
        given = [None if x is None else own(x) for x in spread(arguments)]
        if len(given) > named and not takes_more:
            raise MatlabError(f"Too many inputs: {name} takes {named}, not {len(given)}.")
        given += [None] * (named - len(given))
        result = body(*given, nargout=nargout) if counts else body(*given)
        return outputs_of(name, result, nargout)

    owned(ScriptFunctions)[name.removesuffix("_")] = call
    return call


def count_given(*arguments: Any) -> int:
    """MATLAB's ``nargin``."""
    return sum(argument is not None for argument in arguments)
