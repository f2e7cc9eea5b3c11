"""The functions that we supply, each declared once and found by its MATLAB name.

A function is a ``def`` with a docstring under `builtin`. Its signature declares its options, as
`nntoolbox.options` describes. It returns NumPy data, numbers, text or a script's values, or a
tuple of them for several outputs. Two keywords are not options: ``nargout`` receives the count of
outputs, and ``names`` the names of the variables that were passed, with "" for an expression.
"""

import functools
import importlib
import pkgutil
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any, TypeVar

from nntoolbox.matlab.values.array import Array, Matrix, Scalar, Struct, array, spread, wrap
from nntoolbox.matlab.values.bases import method_for
from nntoolbox.matlab.values.dtypes import MatlabError, Opaque, is_text, number, text, truth, whole
from nntoolbox.matlab.values.handles import Function, counts_outputs, outputs_of
from nntoolbox.options import Declaration, Readers

F = TypeVar("F", bound=Function)


class Gives(Enum):
    """What a function's first output is sure to be, which lets the porter write simpler code."""

    VALUE = auto()  # anything that takes subscripts
    ARRAY = auto()  # an Array, even of one number
    INT = auto()  # a count of elements, as a Python int
    BOOL = auto()
    SAME = auto()  # a float or a bool for plain numbers, and an Array if an argument is one
    STRUCT = auto()
    NETWORK = auto()
    NOTHING = auto()  # a command, which gives outputs only if asked


def _plain_if_given(value: Any) -> Any:
    return (
        value
        if type(value) is float or type(value) is bool or isinstance(value, Array)
        else wrap(value)
    )


_FINISH: dict[Gives, Function] = {
    Gives.ARRAY: array,
    Gives.INT: int,
    Gives.BOOL: bool,
    Gives.SAME: _plain_if_given,
}
_ORDINARY = frozenset({float, int, bool, str, Scalar, Matrix, Array, Struct})
_READERS = Readers(
    is_text,
    {str: text, int: whole, float: number, bool: lambda x: bool(truth(x).all())},
    lambda x: isinstance(x, Array) and not x._data.size,
)


@dataclass(frozen=True)
class Entry:
    """A function as scripts call it, with the ``def`` that it was made from."""

    call: Function
    gives: Gives
    group: str
    minds_no_outputs: bool = False
    body: Function | None = None

    @property
    def takes_names(self) -> bool:
        """Whether it wants to know what its arguments are called."""
        return "names" in (getattr(self.body, "__kwdefaults__", None) or ())


# The modules that most scripts need come first, so that a short script loads little.
_COMMON = """operators commands errors calling constants elementary creation shapes reductions
    extremes formatting"""
_PACKAGES = ("library", "graphics", "toolboxes")


def _modules() -> Iterator[str]:
    yield from (f"nntoolbox.matlab.library.{name}" for name in _COMMON.split())
    for name in _PACKAGES:
        package = importlib.import_module(f"nntoolbox.matlab.{name}")
        yield from (m.name for m in pkgutil.walk_packages(package.__path__, f"{package.__name__}."))


class _Registry(Mapping[str, Entry]):
    """Imports the modules that declare functions one by one, until it finds a name."""

    def __init__(self) -> None:
        self.declared: dict[str, Entry] = {}
        self._loading = threading.RLock()
        self._is_complete = False

    def _load(self, wanted: str | None = None) -> None:
        with self._loading:
            for module in () if self._is_complete else _modules():
                importlib.import_module(module)
                if wanted in self.declared:
                    return
            self._is_complete = True

    def __getitem__(self, name: str) -> Entry:
        if name not in self.declared:
            self._load(name)
        return self.declared[name]

    def __iter__(self) -> Iterator[str]:
        self._load()
        return iter(self.declared)

    def __len__(self) -> int:
        self._load()
        return len(self.declared)


FUNCTIONS = _Registry()


def register(names: str, call: Function, gives: Gives, group: str, minds: bool = False) -> None:
    """Enter a function that already follows the convention, under one or more names."""
    FUNCTIONS.declared.update(dict.fromkeys(names.split(), Entry(call, gives, group, minds)))


def _conventional(
    name: str, body: Function, gives: Gives, refuses: str, dispatches: bool
) -> Function:
    """Wrap a ``def`` so that it reads options, and gives the outputs that are asked for."""
    counts, finish = counts_outputs(body), _FINISH.get(gives, wrap)
    is_command = gives is Gives.NOTHING
    declaration = functools.cache(lambda: Declaration(name, body, refuses))

    def call(*arguments: Any, nargout: int = 1, **more: Any) -> Any:
        if not _ORDINARY.issuperset(map(type, arguments)):
            arguments = tuple(spread(arguments))
            if dispatches and (method := method_for(name, arguments)):
                return method(*arguments, nargout=nargout)
        declared = declaration()
        if not declared.least <= len(arguments) <= declared.unchecked or more:
            arguments, more = declared.read(arguments, more, _READERS)
        if counts:
            more["nargout"] = nargout
        result = body(*arguments, **more)
        return None if is_command and not nargout else outputs_of(name, result, nargout, finish)

    call.__name__ = call.__qualname__ = name
    call.__doc__ = body.__doc__
    return call


def define(names: str, body: Function, gives: Gives = Gives.VALUE, group: str = "") -> None:
    """Enter a function that returns NumPy data, or a tuple of them for several outputs."""
    _declare(names, body, _conventional(names.split()[0], body, gives, "", True), gives, group)


def _declare(names: str, body: Function, call: Function, gives: Gives, group: str = "") -> None:
    # A body whose nargout has no default is told when a statement takes no output at all.
    minds_none = counts_outputs(body) and "nargout" not in (body.__kwdefaults__ or {})
    entry = Entry(call, gives, group or body.__module__, minds_none, body)
    FUNCTIONS.declared.update(dict.fromkeys(names.split(), entry))


def builtin(
    gives: Gives = Gives.VALUE,
    also: str = "",
    refuses: str = "",
    shortcut: Callable[[Function], Function] | None = None,
) -> Callable[[F], F]:
    """Enter the decorated function under its own name, less a final underscore.

    Parameters
    ----------
    also
        Its other names, such as ``"containers.Map"``.
    refuses
        Option words and names that MATLAB documents and that we do not support.
    shortcut
        Given the general call, returns one that first tries a quick way for common arguments.
    """

    def enter(body: F) -> F:
        name = body.__name__.removesuffix("_")
        call = _conventional(name, body, gives, refuses, dispatches=True)
        if shortcut:
            call = functools.update_wrapper(shortcut(call), call)
        _declare(f"{name} {also}", body, call, gives)
        return body

    return enter


def method(owner: type[Opaque], name: str = "", refuses: str = "") -> Callable[[F], F]:
    """Enter the decorated function as what `name` means when an argument is an `owner`."""

    def enter(body: F) -> F:
        known_as = name or body.__name__.removesuffix("_")
        call = _conventional(known_as, body, Gives.VALUE, refuses, dispatches=False)
        owner._methods = {**owner._methods, known_as: call}
        return body

    return enter


def options_of(pairs: Sequence[Any]) -> dict[str, Any]:
    """Return name-value pairs by their names in lower case."""
    if len(pairs) % 2:
        raise MatlabError("Options and properties come in pairs of a name and a value.")
    return {text(name).lower(): value for name, value in zip(pairs[::2], pairs[1::2])}
