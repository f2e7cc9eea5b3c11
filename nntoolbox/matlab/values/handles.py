"""MATLAB's calling convention, and function handles.

A function returns its first output, or with ``nargout=n`` a tuple of n outputs.
"""

from collections.abc import Callable
from typing import Any

from nntoolbox.matlab.values.array import array, own, spread, wrap
from nntoolbox.matlab.values.dtypes import MatlabError, Opaque
from nntoolbox.matlab.values.subscripts import progression

Function = Callable[..., Any]


def outputs_of(name: str, result: Any, nargout: int, finish: Function = wrap) -> Any:
    """Return as many of a function's results as its caller asked for."""
    results = result if type(result) is tuple else (result,)
    wanted = results[: max(nargout, 1)]
    if nargout > len(results):
        raise MatlabError(f"Too many outputs: {name} gives {len(results)}, not {nargout}.")
    if nargout < 2:
        return finish(wanted[0]) if wanted and wanted[0] is not None else None
    if any(output is None for output in wanted):
        raise MatlabError(f"{name} did not assign all of the {nargout} outputs asked for.")
    return finish(wanted[0]), *map(wrap, wanted[1:])


def counts_outputs(body: Function) -> bool:
    code = getattr(body, "__code__", None)
    return bool(code and "nargout" in code.co_varnames[: code.co_argcount + code.co_kwonlyargcount])


class handle(Opaque):
    """MATLAB's function handle: ``handle(sin)`` is ``@sin``.

    An anonymous function also has its MATLAB source, to display.
    """

    _class = "function_handle"

    def __init__(self, target: Function, source: str = "") -> None:
        self._target, self._source = target, source
        self._plain = target.__name__ == "<lambda>" and not counts_outputs(target)

    def __call__(self, *arguments: Any, nargout: int = 1) -> Any:
        given = map(own, spread(arguments))
        result = self._target(*given) if self._plain else self._target(*given, nargout=nargout)
        return outputs_of(repr(self), result, nargout)

    def __getitem__(self, key: Any) -> Any:
        return self(*arguments_of(key))

    def __repr__(self) -> str:
        return self._source or "@" + self._target.__name__.removesuffix("_")


def arguments_of(key: Any) -> list[Any]:
    """Read subscripts as arguments, where the porter could not tell a function from an array."""
    return [
        array(progression(x.start, 1 if x.step is None else x.step, x.stop))
        if type(x) is slice
        else x
        for x in (key if type(key) is tuple else (key,))
    ]
