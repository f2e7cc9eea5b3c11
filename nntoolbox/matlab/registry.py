"""The functions that we supply, each declared once and found by its MATLAB name.

A function is a ``def`` with a docstring under `builtin`. Its signature declares its options, as
`nntoolbox.options` describes. It returns NumPy data, numbers, text or a script's values, or a
tuple of them for several outputs. Two keywords are not options: ``nargout`` receives the count of
outputs, and ``names`` the names of the variables that were passed, with "" for an expression.
"""

import functools
import importlib
import pkgutil
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path
from typing import Any, TypeVar

from nntoolbox.matlab.values.array import Array, Matrix, Scalar, Struct, array, spread, wrap
from nntoolbox.matlab.values.bases import Opaque, method_for
from nntoolbox.matlab.values.dtypes import is_text, number, text, truth, whole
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
    SETTING = auto()  # a command, which gives the present value if it is given no new one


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


INDEX = Path(__file__).with_name("function_index.txt")
_PACKAGES = ("library", "graphics", "toolboxes")


class _Registry(Mapping[str, Entry]):
    """Imports a function's module when it is first asked for. `INDEX` says which module that is."""

    def __init__(self) -> None:
        self.declared: dict[str, Entry] = {}
        self.method_modules: dict[str, set[str]] = defaultdict(set)
        self._loaded: set[str] = set()
        self._is_complete = False

    @functools.cached_property
    def _index(self) -> dict[str, list[str]]:
        lines = INDEX.read_text().splitlines()
        return {name: modules for name, *modules in map(str.split, lines)}

    def home_of(self, name: str) -> str | None:
        """Return the module that declares a function, without importing it."""
        return f"nntoolbox.matlab.{self._index[name][0]}" if name in self._index else None

    def load(self, name: str) -> None:
        """Import the modules that declare a function, or methods, of this name."""
        if name not in self._loaded:
            for module in self._index.get(name, ()):
                importlib.import_module(f"nntoolbox.matlab.{module}")
            self._loaded.add(name)

    def load_all(self) -> None:
        for name in () if self._is_complete else _PACKAGES:
            package = importlib.import_module(f"nntoolbox.matlab.{name}")
            for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
                importlib.import_module(module.name)
        self._is_complete = True

    def index_text(self) -> str:
        """Return what `INDEX` should hold: a line for each name, with its modules."""
        self.load_all()
        lines = []
        for name in sorted({*self.declared, *self.method_modules}):
            own = [self.declared[name].group] if name in self.declared else []
            others = sorted({*self.method_modules.get(name, ())}.difference(own))
            lines.append(" ".join([name, *own, *others]) + "\n")
        return "".join(lines).replace("nntoolbox.matlab.", "")

    def __getitem__(self, name: str) -> Entry:
        """A function's own module is listed first. Those of methods wait for an object."""
        for module in () if name in self.declared else self._index.get(name, ()):
            importlib.import_module(f"nntoolbox.matlab.{module}")
            if name in self.declared:
                break
        return self.declared[name]

    def __iter__(self) -> Iterator[str]:
        self.load_all()
        return iter(self.declared)

    def __len__(self) -> int:
        self.load_all()
        return len(self.declared)


FUNCTIONS = _Registry()


def is_method(name: str) -> bool:
    """Whether a name is no function, but has a meaning for one of our classes of objects."""
    return name not in FUNCTIONS and name in FUNCTIONS.method_modules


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
            if dispatches and any(isinstance(x, Opaque) for x in arguments):
                FUNCTIONS.load(name)
                if method := method_for(name, arguments):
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


def _entry(body: Function, call: Function, gives: Gives) -> Entry:
    # A body whose nargout has no default is told when a statement takes no output at all.
    minds_none = counts_outputs(body) and "nargout" not in (body.__kwdefaults__ or {})
    return Entry(call, gives, body.__module__, minds_none, body)


def adapter(name: str, body: Function, gives: Gives = Gives.VALUE) -> None:
    """Enter an adapter of a toolbox function. A `builtin` of the same name takes its place."""
    call = _conventional(name, body, gives, "", dispatches=True)
    if FUNCTIONS.home_of(name) in (None, body.__module__):
        FUNCTIONS.declared.setdefault(name, _entry(body, call, gives))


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
        Its other names, such as ``"containers.Map"``. A private ``def`` has only these.
    refuses
        Option words and names that MATLAB documents and that we do not support.
    shortcut
        Given the general call, returns one that first tries a quick way for common arguments.
    """

    def enter(body: F) -> F:
        name = also if body.__name__[0] == "_" else body.__name__.removesuffix("_")
        call = _conventional(name, body, gives, refuses, dispatches=True)
        if shortcut:
            call = functools.update_wrapper(shortcut(call), call)
        FUNCTIONS.declared.update(dict.fromkeys([name, *also.split()], _entry(body, call, gives)))
        return body

    return enter


def without_methods(name: str) -> Function:
    """Return a function as it is for arguments whose classes give it no other meaning."""
    entry = FUNCTIONS[name]
    return _conventional(name, entry.body, entry.gives, "", False) if entry.body else entry.call


def method(
    owners: type[Opaque] | tuple[type[Opaque], ...], name: str = "", refuses: str = ""
) -> Callable[[F], F]:
    """Enter the decorated function as what `name` means when an argument is of `owners`."""

    def enter(body: F) -> F:
        known_as = name or body.__name__.removesuffix("_")
        call = _conventional(known_as, body, Gives.VALUE, refuses, dispatches=False)
        FUNCTIONS.method_modules[known_as].add(body.__module__)
        for owner in owners if isinstance(owners, tuple) else [owners]:
            owner._methods = {**owner._methods, known_as: call}
        return body

    return enter
