"""The three things that an expression can give: an array, an object, or a placeholder."""

import operator
from collections.abc import Callable, Mapping, Sequence
from typing import Any, ClassVar

from numpy.typing import NDArray

from nntoolbox.errors import ToolboxError
from nntoolbox.script_values import ScriptValue

# A step of an assignment is "(" or "{" with subscripts, or "." with a field's name.
Step = tuple[str, Any]
DELETE = object()  # the value of ``x(k) = []``

# Python's operators, with MATLAB's names for them.
_ARITHMETIC = {
    "add": "plus", "sub": "minus", "mul": "mtimes", "truediv": "mrdivide", "pow": "mpower",
    "and": "and", "or": "or",
}  # fmt: skip
_COMPARISONS = ("eq", "ne", "lt", "le", "gt", "ge")
_SIGNS = {"neg": "uminus", "pos": "uplus"}


class MatlabError(ToolboxError):
    """A statement that MATLAB would refuse too, or a script's own call of ``error``."""

    def __init__(self, message: str, identifier: str = "") -> None:
        super().__init__(message)
        self.identifier = identifier


def _with_operators(apply: Callable[..., Any]) -> Callable[[type], Any]:
    """Give a class all of Python's operators, as ``apply(python_name, matlab_name, *operands)``."""

    def forward(*names: str) -> Callable[..., Any]:
        return lambda *operands: apply(*names, *operands)

    def backward(*names: str) -> Callable[..., Any]:
        return lambda right, left: apply(*names, left, right)

    def decorate(kind: type) -> type:
        for name, known_as in (_ARITHMETIC | _SIGNS | {n: n for n in _COMPARISONS}).items():
            setattr(kind, f"__{name}__", forward(name, known_as))
        for name, known_as in _ARITHMETIC.items():
            setattr(kind, f"__r{name}__", backward(name, known_as))
        return kind

    return decorate


class Conversions:
    """To and from the values of `nntoolbox` itself. The package sets these, as they lie above."""

    from_python: Any
    to_python: Any


class _Convertible(ScriptValue):
    __slots__ = ()

    def _as_native(self) -> Any:
        return Conversions.to_python(self)


class Value(_Convertible):
    """The base of arrays and structs. The slot is private since fields may have any name."""

    __slots__ = ("_data",)
    __array_ufunc__ = None  # NumPy's operators give way to ours
    _data: NDArray[Any]
    _empty: ClassVar["Value"]  # MATLAB's [], set where its class is defined


class Assignable:
    """Something other than an array that takes assignment to its parts."""

    __slots__ = ()

    def _assign(self, steps: Sequence[Step], value: Any) -> None:
        raise NotImplementedError


def method_for(name: str, arguments: Sequence[Any]) -> Callable[..., Any] | None:
    """Return the method of this name that the first object among the arguments has, if any."""
    methods = (x._method(name) for x in arguments if isinstance(x, Opaque))
    return next(filter(None, methods), None)


def overloaded(name: str, *operands: Any) -> Any:
    """Apply the operator that MATLAB calls `name` to operands of which one is an object."""
    operands = tuple(map(settled, operands))
    if method := method_for(name, operands):
        return method(*operands)
    owner = next(x for x in operands if isinstance(x, Opaque))
    raise MatlabError(f"The operator {name} is not defined for a {owner._class}.")


@_with_operators(lambda _, name, *operands: overloaded(name, *operands))
class Opaque(Assignable, _Convertible):
    """The base of objects: function handles, networks, tables, dates and users' classes.

    An object's functions and operators are its `_methods`, under MATLAB's names for them.
    """

    __slots__ = ()
    __array_ufunc__ = None
    _class = "object"
    _is_handle = False  # whether all its copies are one object
    _joins_cells = False  # whether [x, cell] is of its class, and not a cell that holds it
    _methods: ClassVar[Mapping[str, Callable[..., Any]]] = {}

    def _method(self, name: str) -> Callable[..., Any] | None:
        """Return what a function's name means for this object, if it has its own meaning."""
        return self._methods.get(name)

    def _size(self) -> tuple[int, ...]:
        return 1, 1

    def _copy(self) -> Any:
        return self

    def _emptied(self) -> Any:
        """Return what a new variable is before ``x(k) = self``."""
        raise MatlabError(f"An array cannot hold a {self._class}. Use a cell: c{{k}} = ...")

    def _assign(self, steps: Sequence[Step], value: Any) -> None:
        raise MatlabError(f"A part of a {self._class} cannot be assigned.")

    def __getattr__(self, name: str) -> Any:
        """``c.training(k)`` is ``training(c, k)``."""
        if name.startswith("_"):
            raise AttributeError(name)
        if method := self._method(name):
            return PendingCall(lambda *arguments, **count: method(self, *arguments, **count))
        raise MatlabError(f"A {self._class} has no property or method {name!r}.")

    def __getitem__(self, key: Any) -> Any:
        if key not in (1, (), (1, 1)):
            raise MatlabError(f"A {self._class} is one object, so its only subscript is 1.")
        return self

    def __call__(self, *key: Any, **_: Any) -> Any:
        """Parentheses, where it could not be told beforehand that they are subscripts."""
        return self[key[0] if len(key) == 1 else key]

    def __setitem__(self, key: Any, value: Any) -> None:
        self._assign([("(", key)], settled(value))

    def __delitem__(self, key: Any) -> None:
        self._assign([("(", key)], DELETE)


@_with_operators(
    lambda name, _, *operands: getattr(operator, f"__{name}__")(*map(settled, operands))
)
class Placeholder:
    """What stands where one value may be needed, but is not one. To use it is to settle it."""

    __slots__ = ()
    __array_ufunc__ = None

    def _value(self) -> Any:
        """Return the one value, or raise the error that says why there is none."""
        raise NotImplementedError

    def __bool__(self) -> bool:
        return bool(self._value())

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return getattr(self._value(), name)

    def __getitem__(self, key: Any) -> Any:
        return self._value()[key]

    def __call__(self, *arguments: Any, **count: Any) -> Any:
        return self._value()(*arguments, **count)


def settled(value: Any) -> Any:
    """Return a value, or the one that a placeholder stands for."""
    return value._value() if isinstance(value, Placeholder) else value


class Unassigned(Placeholder):
    """An argument that was left out, or an output that was not given."""

    __slots__ = ("_reason",)

    def __init__(self, reason: str) -> None:
        self._reason = reason

    def _value(self) -> Any:
        raise MatlabError(self._reason)


OMITTED = Unassigned("Not enough input arguments.")


class CommaList(Placeholder):
    """The several values that ``c{k}`` or ``s.name`` can stand for."""

    __slots__ = ("_values",)

    def __init__(self, values: Sequence[Any]) -> None:
        self._values = values

    def _value(self) -> Any:
        raise MatlabError(f"Expected one value, but the expression gave {len(self._values)}.")

    def __getattr__(self, name: str) -> Any:
        """A network allows ``net.layers{:}.size``, which lists the field of each."""
        are_structs = not name.startswith("_") and all(
            isinstance(value, Value) and value._data.dtype.kind == "V" for value in self._values
        )
        if are_structs:
            return CommaList([getattr(value, name) for value in self._values])
        return super().__getattr__(name)


class PendingCall(Placeholder):
    """A function that has been named. If no arguments follow, it is called with none."""

    __slots__ = ("_function", "_result")

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function, self._result = function, None

    def _value(self) -> Any:
        if self._result is None:
            self._result = settled(self())
        return self._result

    def __getattr__(self, name: str) -> Any:
        """``Layer.create`` is a member of the class, where ``f.x`` is a field of what f gives."""
        named: Any = None if name[0] == "_" else getattr(self._function, "entry", self._function)
        if named and getattr(named, "is_class", False):
            return named.static_member(name)
        return super().__getattr__(name)

    def __call__(self, *arguments: Any, nargout: int = 1, **_: Any) -> Any:
        return self._function(*arguments, nargout=nargout)

    def __getitem__(self, key: Any) -> Any:
        return self(*key) if type(key) is tuple else self(key)
