"""What translated statements call: loops, ``switch``, ``catch``, ``ans`` and declarations."""

import itertools
import math
import sys
from collections.abc import Iterable, Iterator
from types import FunctionType
from typing import Any, NoReturn

import numpy as np

from nntoolbox.errors import ToolboxError, UnsupportedError, warn
from nntoolbox.matlab.emit.forms import COUNT_BITS
from nntoolbox.matlab.runtime.failures import cause, lines_to
from nntoolbox.matlab.runtime.session import UndefinedError, current
from nntoolbox.matlab.runtime.workspace import Shared, Workspace, share
from nntoolbox.matlab.values.arithmetic import logical
from nntoolbox.matlab.values.array import EMPTY, REAL, Array, array, contents, held, own, spread
from nntoolbox.matlab.values.bases import (
    MatlabError,
    Opaque,
    PendingCall,
    Value,
    overloaded,
    settled,
)
from nntoolbox.matlab.values.display import show
from nntoolbox.matlab.values.dtypes import LOGICAL, is_text, kind_of, nd, shape_of, text
from nntoolbox.matlab.values.exceptions import MatlabException
from nntoolbox.matlab.values.names import to_attribute
from nntoolbox.matlab.values.ranges import range_of
from nntoolbox.matlab.values.subscripts import progression
from nntoolbox.state import owned

_LARGEST_COUNTER = 2**COUNT_BITS


def value_of(meaning: Any, nargout: int = 1) -> Any:
    """Return what a name with no arguments gives, be it a variable or a function."""
    if type(meaning) is FunctionType or type(meaning) is PendingCall:
        return meaning(nargout=nargout)
    if nargout > 1:
        raise MatlabError(f"A variable is one value, not {nargout}.")
    return settled(meaning)


def answer(ws: Workspace, result: Any, shown: bool = False) -> None:
    """Make the result of a statement ``ans``, if it has one."""
    result = result(nargout=0) if type(result) is PendingCall else result
    for value in () if result is None else spread([result]):
        ws.ans = value
        if shown:
            show("ans", value)


def command(ws: Workspace, name: str, shown: bool = False) -> None:
    """Run a statement that is only a name: a variable, a script or a function."""
    attribute = to_attribute(name)
    if attribute not in vars(ws):
        answer(ws, value_of(getattr(ws, attribute), nargout=0), shown)
    elif shown:
        show(name, vars(ws)[attribute])


def created(ws: Workspace, name: str) -> Any:
    """Return a variable to change in place, first making it if it is new."""
    attribute = to_attribute(name)
    setattr(ws, attribute, array(vars(ws).get(attribute, EMPTY)))
    return vars(ws)[attribute]


def global_variable(attribute: str, first_value: Any = EMPTY) -> Shared:
    known = current().globals
    if attribute not in known:
        known[attribute] = Shared(attribute, own(first_value), is_global=True)
    return known[attribute]


def persistent_variable(file: str, function: str, attribute: str) -> Shared:
    known = current().persistents.setdefault((file, function), {})
    if attribute not in known or known[attribute].value is None:
        known[attribute] = Shared(attribute, own(EMPTY))
    return known[attribute]


def declare(ws: Workspace, word: str, *names: str) -> None:
    """MATLAB's ``global`` and ``persistent``."""
    for attribute in map(to_attribute, names):
        if word == "global":
            share(ws, global_variable(attribute, vars(ws).get(attribute, EMPTY)))
        elif not ws._frame.name:
            raise MatlabError("persistent is allowed only in a function.")
        else:
            share(ws, persistent_variable(str(ws._scope.file), ws._frame.name, attribute))


class LoopValues:
    """What a loop runs through, with its `source` in view for the compiler of hot loops."""

    def __init__(self, source: range | Any) -> None:
        self.source = source  # an array, or a range that is too long for Python's exact integers

    def __iter__(self) -> Iterator[Any]:
        return map(float, self.source) if type(self.source) is range else iter(self.source)


def inclusive(first: Any, last: Any, step: Any = 1) -> Iterable[Any]:
    """Return what ``for k = first:step:last`` runs through. It is false if that is nothing."""
    if type(first) is int is type(step) and step == 1 and type(last) in REAL:
        if 0 <= first <= last < _LARGEST_COUNTER:  # the usual loop
            return range(first, int(last) + 1)
    elif not REAL.issuperset(map(type, (first, step, last))):
        bounds = [*map(settled, (first, step, last))]
        if any(kind_of(x) == "?" or nd(x).dtype != float or not nd(x).size for x in bounds):
            return columns_of(range_of(*bounds))
        first, step, last = (nd(x).item(0) for x in bounds)
    if last * step == math.inf:
        if first % 1 or step % 1:
            return itertools.count(float(first), step)
        last = math.copysign(2.0**53, step)
    if not step or first % 1 or step % 1 or not math.isfinite(last):
        return progression(first, step, last).tolist()
    counted = range(
        int(first), math.floor(last) + 1 if step > 0 else math.ceil(last) - 1, int(step)
    )
    is_large = max(abs(first), abs(last)) > _LARGEST_COUNTER
    return LoopValues(counted) if counted and is_large else counted


def columns_of(value: Any) -> Iterable[Any]:
    """Return what ``for column = value`` runs through. It is false if that is nothing."""
    rows, *others = shape_of(value := settled(value))
    count = math.prod(others)
    if not isinstance(value, Opaque):
        return LoopValues(array(value)) if count else ()
    return [value] if rows == count == 1 else [value[:, k + 1] for k in range(count)]


def looped(ws: Workspace, name: str, values: Iterable[Any]) -> Iterable[Any]:
    """Return a loop's values. If there are none, its variable is left empty."""
    if not values:
        setattr(ws, to_attribute(name), EMPTY)
    return values


def extent(value: Any, position: int, count: int) -> int:
    """Return what ``end`` is in subscript number `position` of `count`."""
    shape = shape_of(value)
    return math.prod(shape[position - 1 : position if position < count else None])


def imaginary(number: float) -> Any:
    """A literal such as ``4i``."""
    return held(np.array([[complex(0, number) if number else 0.0]]))


def is_true(value: Any) -> bool:
    """Whether a test holds. Python would take NaN for true, and MATLAB refuses it."""
    if isinstance(value, int | float) and value == value:
        return value != 0
    if type(value) is Array and value._data.dtype is LOGICAL:
        return bool(value)
    if isinstance(value := settled(value), Opaque):
        decides = hasattr(type(value), "__bool__")
        return bool(value) if decides else is_true(overloaded("logical", value))
    return bool(logical(value).all() and nd(value).size)


def is_case(value: Any, case: Any) -> bool:
    """Whether a ``switch`` on `value` takes this case."""
    if isinstance(value, int | float) and isinstance(case, int | float):
        return value == case
    if type(case) is str:
        if is_text(value):
            return text(value) == case
    elif kind_of(case) == "O":
        return any(is_case(value, choice) for choice in contents(case))
    if is_text(value) or is_text(case):
        return is_text(value) and is_text(case) and text(value) == text(case)
    if math.prod(shape_of(value)) > 1:
        raise MatlabError("A switch needs one number, or text.")
    return bool(array(value) == case)


class LastError:
    exception = MatlabException("", "")


def caught() -> MatlabException:
    """Return the error being handled as MATLAB's ``catch`` gives it."""
    error = sys.exception()
    assert error
    if isinstance(error, UnsupportedError):
        raise error
    is_ours = not isinstance(error, ToolboxError | NameError | OSError | RecursionError)
    is_misuse = isinstance(error, AttributeError) and isinstance(error.obj, Value)
    if (is_ours and not is_misuse) or (isinstance(error, UndefinedError) and error.was_called):
        warn(f"A catch hides this error, which MATLAB may not have: {cause(error)}")
    stack = [(str(place.file), place.line) for place, _ in lines_to(error)]
    owned(LastError).exception = MatlabException(
        getattr(error, "identifier", ""), cause(error), stack
    )
    return owned(LastError).exception


def unsupported(reason: str, *_: Any, **__: Any) -> NoReturn:
    """Stand for something that could not be translated."""
    raise UnsupportedError(reason.rstrip(".") + ".")
