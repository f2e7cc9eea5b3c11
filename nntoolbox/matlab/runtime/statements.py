"""What ported statements need: loops, ``switch``, ``catch``, globals and the workspace."""

import fnmatch
import itertools
import keyword
import math
import sys
from collections.abc import Iterable, Mapping, MutableMapping
from typing import Any, NoReturn

from nntoolbox.errors import UnsupportedError
from nntoolbox.matlab.runtime.registry import FUNCTIONS
from nntoolbox.matlab.values.array import EMPTY, array, contents, struct_of
from nntoolbox.matlab.values.dtypes import (
    MatlabError,
    Opaque,
    Value,
    is_text,
    kind_of,
    nd,
    shape_of,
    text,
)
from nntoolbox.matlab.values.subscripts import bound, progression

CONSTANTS = {"pi": math.pi, "Inf": math.inf, "NaN": math.nan}

# The names besides MATLAB's functions that ported code may use.
HELPERS = frozenset(
    """GLOBAL PERSISTENT array assign_each begin_script caught cells clear columns_of contents
    copy count_given divisor each either end end_script extent function handle inclusive into
    is_case load_into load_variables logistic matrix show stop_script unsupported
    variables""".split()  # noqa: SIM905
)
# A variable with no value would stand for Python's built-in, through which a script could escape.
_POWERFUL = {"exec", "eval", "compile", "open", "getattr", "setattr", "vars", "breakpoint", "help"}
_USED = {"range", "bool", "globals", "locals", "Exception"}
RESERVED = HELPERS | _POWERFUL | _USED | set(keyword.kwlist)


def is_name(word: str) -> bool:
    """Whether MATLAB allows this as the name of a variable, a function or a field."""
    return word.isascii() and word.isidentifier() and word[0] != "_"


def python_name(name: str) -> str:
    """Return a MATLAB name as ported code spells it; `matlab_name` undoes this."""
    return name + "_" if name in RESERVED or matlab_name(name) != name else name


def matlab_name(name: str) -> str:
    stem = name.rstrip("_")
    return name.removesuffix("_") if stem in RESERVED or stem in FUNCTIONS else name


def inclusive(first: Any, last: Any, step: Any = 1) -> Iterable[Any]:
    """Return what ``for k = first:step:last`` runs through, as Python numbers."""
    a, d, b = bound(first), bound(step), bound(last)
    if a is None or b is None or not d:
        return ()
    if b * d == math.inf:
        return itertools.count(a, d)
    if a % 1 == 0 and d % 1 == 0 and math.isfinite(b):
        return range(int(a), math.floor(b) + 1 if d > 0 else math.ceil(b) - 1, int(d))
    return progression(a, d, b).tolist()


def columns_of(value: Any) -> Iterable[Any]:
    """Return what ``for column = value`` runs through."""
    return [value] if isinstance(value, Opaque) else array(value)


def extent(value: Any, position: int, count: int) -> int:
    """Return what ``end`` is in subscript number `position` of `count`."""
    shape = shape_of(value)
    return math.prod(shape[position - 1 : position if position < count else None])


def is_case(value: Any, case: Any) -> bool:
    """Whether a ``switch`` on `value` takes this case."""
    if kind_of(case) == "O":
        return any(is_case(value, choice) for choice in contents(case))
    if is_text(value) or is_text(case):
        return is_text(value) and is_text(case) and text(value) == text(case)
    if nd(value).size > 1:
        raise MatlabError("A switch needs one number, or text.")
    return bool(array(value) == case)


def caught() -> Any:
    """Return the error being handled as MATLAB's ``catch`` gives it."""
    error = sys.exception()
    if isinstance(error, UnsupportedError):
        raise error
    return struct_of(
        {"identifier": getattr(error, "identifier", ""), "message": str(error), "stack": EMPTY}
    )


def unsupported(reason: str, *_: Any, **__: Any) -> NoReturn:
    """Stand for something that could not be ported."""
    raise UnsupportedError(reason)


class Shared:
    """Global or persistent variables, each of which starts as ``[]``."""

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return self.__dict__.setdefault(name, array(EMPTY))

    def __setattr__(self, name: str, value: Any) -> None:
        self.__dict__[name] = array(value)


class _ByFunction(dict[str, Shared]):
    def __missing__(self, name: str) -> Shared:
        return self.setdefault(name, Shared())


GLOBAL = Shared()
PERSISTENT = _ByFunction()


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
    if "global" in patterns:
        vars(GLOBAL).clear()
    for name in [name for name, value in namespace.items() if variables({name: value})]:
        matches = any(fnmatch.fnmatchcase(matlab_name(name), text(p)) for p in patterns)
        if not patterns or matches != keep:
            del namespace[name]
