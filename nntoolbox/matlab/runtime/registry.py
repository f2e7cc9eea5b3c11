"""MATLAB's calling convention, the table of functions, and function handles.

A function returns its first output, or with ``nargout=n`` a tuple of n outputs.
"""

import functools
import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any, TypeVar

from nntoolbox.matlab.values.array import array, own, spread, wrap
from nntoolbox.matlab.values.dtypes import (
    CommaList,
    MatlabError,
    Opaque,
    UnsupportedError,
    flat,
    nd,
    text,
)
from nntoolbox.matlab.values.subscripts import progression

Function = Callable[..., Any]
F = TypeVar("F", bound=Function)


class Gives(Enum):
    """What a function's first output is sure to be, which lets the porter write simpler code."""

    VALUE = auto()  # anything that takes subscripts
    ARRAY = auto()  # an Array, even of one number
    INT = auto()
    BOOL = auto()
    SAME = auto()  # a plain number for plain numbers, and an Array if an argument is one
    STRUCT = auto()
    NETWORK = auto()
    NOTHING = auto()  # a command, which gives outputs only if asked


_FINISH: dict[Gives, Function] = {Gives.ARRAY: array, Gives.INT: int, Gives.BOOL: bool}


@dataclass(frozen=True)
class Entry:
    call: Function
    gives: Gives
    group: str
    minds_no_outputs: bool = False


FUNCTIONS: dict[str, Entry] = {}
_SCRIPT_FUNCTIONS: dict[str, Function] = {}


def register(names: str, call: Function, gives: Gives, group: str, minds: bool = False) -> None:
    """Enter a function that already follows the convention, under one or more names."""
    FUNCTIONS.update(dict.fromkeys(names.split(), Entry(call, gives, group, minds)))


def _outputs(name: str, result: Any, nargout: int, finish: Function) -> Any:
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


def define(names: str, body: Function, gives: Gives = Gives.VALUE, group: str = "") -> None:
    """Enter a function that returns NumPy data, or a tuple of them for several outputs."""
    name, counts, finish = names.split()[0], counts_outputs(body), _FINISH.get(gives, wrap)

    def call(*arguments: Any, nargout: int = 1, **more: Any) -> Any:
        if CommaList in map(type, arguments):
            arguments = tuple(spread(arguments))
        if counts:
            more["nargout"] = nargout
        try:
            return _outputs(name, body(*arguments, **more), nargout, finish)
        except TypeError as error:
            if error.__traceback__ and error.__traceback__.tb_next is None:
                raise UnsupportedError(
                    f"{name} with {len(arguments)} arguments is not supported."
                ) from None
            raise

    call.__name__ = call.__qualname__ = name
    call.__doc__ = body.__doc__ or f"MATLAB's ``{name}``."
    # A body whose nargout has no default is told when a statement takes no output at all.
    minds_none = counts and "nargout" not in (body.__kwdefaults__ or {})
    register(names, call, gives, group or body.__module__, minds_none)


def builtin(gives: Gives = Gives.VALUE, also: str = "") -> Callable[[F], F]:
    """Enter the decorated function under its own name, less a final underscore."""

    def enter(body: F) -> F:
        define(f"{body.__name__.removesuffix('_')} {also}", body, gives)
        return body

    return enter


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
        return _outputs(name, result, nargout, wrap)

    _SCRIPT_FUNCTIONS[name.removesuffix("_")] = call
    return call


def forget_script_functions() -> None:
    _SCRIPT_FUNCTIONS.clear()


def count_given(*arguments: Any) -> int:
    """MATLAB's ``nargin``."""
    return sum(argument is not None for argument in arguments)


def each(value: Any, count: int | None = None) -> Sequence[Any]:
    """Return the values that ``c{:}`` or ``s.name`` stands for, or the first `count`."""
    return [own(item) for item in spread([value])[:count]]


def contents(cell: Any) -> list[Any]:
    """Return all that a cell holds, in order."""
    return [] if cell is None else flat(nd(cell)).tolist()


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
        return _outputs(repr(self), result, nargout, wrap)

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


def options_of(pairs: Sequence[Any]) -> dict[str, Any]:
    """Return name-value pairs by their names in lower case."""
    if len(pairs) % 2:
        raise MatlabError("Options and properties come in pairs of a name and a value.")
    return {text(name).lower(): value for name, value in zip(pairs[::2], pairs[1::2])}


def is_function(name: str) -> bool:
    return name in _SCRIPT_FUNCTIONS or name in FUNCTIONS


def callable_of(value: Any) -> Function:
    """Return the function that a handle or a name stands for."""
    if isinstance(value, Opaque) and callable(value):
        return value
    name = text(value).removeprefix("@")
    if not is_function(name):
        raise UnsupportedError(f"The function {name!r} is unknown or not supported.")
    return _SCRIPT_FUNCTIONS.get(name) or FUNCTIONS[name].call
