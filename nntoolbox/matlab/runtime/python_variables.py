"""What ported code calls where its variables are plain Python ones, and not in a workspace."""

import fnmatch
import inspect
import math
from collections.abc import Callable, Mapping, MutableMapping
from typing import Any

from nntoolbox.errors import UnsupportedError
from nntoolbox.matlab.emit.spelling import matlab_name
from nntoolbox.matlab.runtime.functions import scope_of
from nntoolbox.matlab.runtime.statements import global_variable, persistent_variable
from nntoolbox.matlab.runtime.workspace import Frame, Shared, innermost
from nntoolbox.matlab.values.array import Scalar, array, own, spread
from nntoolbox.matlab.values.bases import OMITTED, MatlabError, Opaque, Value
from nntoolbox.matlab.values.dtypes import text
from nntoolbox.matlab.values.handles import Function, UserFunction, counts_outputs, outputs_of

CONSTANTS = {"pi": math.pi, "Inf": math.inf, "NaN": math.nan}


class ClosedFrame(Frame):
    """The frame of a function whose variables ``evalin`` and the like cannot reach."""

    __slots__ = ()

    def refuse(self) -> None:
        raise UnsupportedError(
            f"The variables of the ported function {self.name} cannot be reached."
        )


class function(UserFunction):
    """Make a ported function follow MATLAB's convention.

    Its arguments are copies, those that the caller leaves out are `OMITTED`, and the caller gets
    as many of the returned values as ``nargout`` asks for.
    """

    def __init__(self, body: Function) -> None:
        super().__init__(body, matlab_name(body.__name__))
        self._counts, self._named = counts_outputs(body), body.__code__.co_argcount
        self._takes_more = bool(body.__code__.co_flags & inspect.CO_VARARGS)
        self.inputs = body.__code__.co_varnames[: self._named] + ("varargin",) * self._takes_more

    def __call__(self, *arguments: Any, nargout: int = 1) -> Any:
        given = [*map(own, spread(arguments))]
        if len(given) > self._named and not self._takes_more:
            raise MatlabError(
                f"Too many inputs: {self.name} takes {self._named}, not {len(given)}."
            )
        given += [OMITTED] * (self._named - len(given))
        # An empty workspace, through which feval finds the functions of this file.
        outer = innermost.set(scope_of(self.body).workspace(ClosedFrame(self.name)))
        try:
            result = self.body(*given, nargout=nargout) if self._counts else self.body(*given)
        finally:
            innermost.reset(outer)
        return outputs_of(self.name, result, nargout)


def count_given(*arguments: Any) -> int:
    """MATLAB's ``nargin``."""
    return sum(argument is not OMITTED for argument in arguments)


class _SharedVariables:
    """Global or persistent variables as attributes, each of which starts as ``[]``."""

    __slots__ = ("_find",)
    _find: Callable[[str], Shared]

    def __init__(self, find: Callable[[str], Shared]) -> None:
        object.__setattr__(self, "_find", find)

    def __getattr__(self, attribute: str) -> Any:
        if attribute.startswith("_"):
            raise AttributeError(attribute)
        variable = self._find(attribute)
        if type(variable.value) is Scalar:  # it may be about to grow
            variable.set(array(variable.value))
        return variable.value

    def __setattr__(self, attribute: str, value: Any) -> None:
        self._find(attribute).set(own(value))


class _Persistents:
    """``PERSISTENT["file"]`` for a file's main function, and ``["file>local"]`` for another."""

    def __getitem__(self, owner: str) -> _SharedVariables:
        file, _, name = owner.partition(">")
        return _SharedVariables(
            lambda attribute: persistent_variable(file, name or file, attribute)
        )


GLOBAL = _SharedVariables(global_variable)
PERSISTENT = _Persistents()


def variables(namespace: Mapping[str, Any], /, **more: Any) -> dict[str, Any]:
    """Return the MATLAB variables among Python's ``locals()``, under their MATLAB names."""
    return {
        matlab_name(name): value
        for name, value in {**namespace, **more}.items()
        if isinstance(value, Value | Opaque | int | float | complex)
        and value is not CONSTANTS.get(name)
        and not name.startswith("_")
    }


def clear(namespace: MutableMapping[str, Any], *patterns: Any, keep: bool = False) -> None:
    """Remove a script's variables: all, those that match, or with `keep` all but those."""
    for name in [name for name, value in namespace.items() if variables({name: value})]:
        matches = any(fnmatch.fnmatchcase(matlab_name(name), text(p)) for p in patterns)
        if not patterns or matches != keep:
            del namespace[name]
