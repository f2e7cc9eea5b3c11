"""MATLAB's calling convention, and function handles.

A function returns its first output, or with ``nargout=n`` a tuple of n outputs.
"""

import functools
import re
from collections.abc import Callable, Sequence
from types import NoneType
from typing import Any

from nntoolbox.matlab.values.array import own, spread, wrap
from nntoolbox.matlab.values.bases import CommaList, MatlabError, Opaque, Unassigned

Function = Callable[..., Any]
NO_SOURCE = "@(...)"


def outputs_of(name: str, result: Any, nargout: int, finish: Function = wrap) -> Any:
    """Return as many of a function's results as its caller asked for."""
    if type(result) is not tuple:
        if nargout == 1 and result is not None and type(result) is not CommaList:
            return finish(result)
        result = tuple(result._values) if type(result) is CommaList else (result,)
    if nargout > len(result):
        raise MatlabError(f"Too many outputs: {name} gives {len(result)}, not {nargout}.")
    if not nargout:
        is_given = result and result[0] is not None and type(result[0]) is not Unassigned
        return finish(result[0]) if is_given else None
    if nargout == 1:
        # Python code that ignores a command's result does not say nargout=0.
        return (
            Unassigned(f"Too many outputs: {name} gives none.")
            if result[0] is None
            else finish(result[0])
        )
    if NoneType in map(type, result[:nargout]):
        raise MatlabError(f"{name} did not assign all of the {nargout} outputs asked for.")
    return finish(result[0]), *map(wrap, result[1:nargout])


def counts_outputs(body: Function) -> bool:
    code = getattr(body, "__code__", None)
    return bool(code and "nargout" in code.co_varnames[: code.co_argcount + code.co_kwonlyargcount])


class UserFunction:
    """The base of the user's functions and scripts. `body` is the Python that one became."""

    is_script = is_class = False
    inputs: Sequence[str] = ()
    outputs: Sequence[str] | None = None
    definition: Any = None  # its syntax tree, if a session read it

    def __init__(self, body: Function, name: str) -> None:
        functools.update_wrapper(self, body)
        self.body, self.name = body, name

    @property
    def is_main(self) -> bool:
        """Whether it is the one that a ported function file is known by."""
        return (self.body.__module__ or "").rstrip("_") == self.name.rstrip("_")

    def __call__(self, *arguments: Any, nargout: int = 1) -> Any:
        raise NotImplementedError


class handle(Opaque):
    """MATLAB's function handle: ``handle(sin)`` is ``@sin``.

    `source` is the MATLAB text of an anonymous function, or the name of any other.
    """

    _class = "function_handle"

    def __init__(self, target: Function, source: str = "") -> None:
        is_lambda = getattr(target, "__name__", "") == "<lambda>"
        self._target = target
        self._source = source or (
            NO_SOURCE if is_lambda else getattr(target, "name", target.__name__)
        )
        self._takes_count = not is_lambda or counts_outputs(target)

    @property
    def _is_anonymous(self) -> bool:
        return self._source.startswith("@")

    def _captured(self) -> dict[str, Any]:
        """Return the variables that an anonymous function took with it."""
        kept = getattr(self._target, "__kwdefaults__", None) if self._is_anonymous else None
        # Where a variable had to be renamed for Python, the source has its true name.
        names = set(re.findall(r"\w+", self._source))
        return {
            name if name in names else name.rstrip("_"): own(value)
            for name, value in (kept or {}).items()
            if name != "nargout"
        }

    def _equals(self, other: "handle") -> bool:
        return self._source == other._source and (
            self._target is other._target or not self._is_anonymous
        )

    def __call__(self, *arguments: Any, nargout: int = 1, **_: Any) -> Any:
        given = map(own, spread(arguments))
        count = {"nargout": nargout} if self._takes_count else {}
        result = self._target(*given, **count)
        return result if type(result) is Unassigned else outputs_of(self._source, result, nargout)

    def __getitem__(self, key: Any) -> Any:
        return self(*arguments_of(key))

    def __repr__(self) -> str:
        return self._source if self._is_anonymous else "@" + self._source


def arguments_of(key: Any) -> list[Any]:
    """Read subscripts as arguments, where the porter could not tell a function from an array."""
    return spread(key if type(key) is tuple else (key,))
