"""What makes a network's frozen parts look like MATLAB's objects, whose fields can be assigned."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import product
from numbers import Real
from typing import Any, ClassVar, Generic, TypeVar

import numpy as np

from nntoolbox.arrays import Array, shape_text
from nntoolbox.cells import Cell
from nntoolbox.dialect import element, literal, worded
from nntoolbox.errors import FieldError, PositionError, SettingError, suggestion
from nntoolbox.fields import listing, summary
from nntoolbox.functions.registry import Registry
from nntoolbox.model.choices import ChoiceKind, Params, proper_place
from nntoolbox.model.data import is_empty
from nntoolbox.model.param_checks import Check
from nntoolbox.releases import Release

Item = TypeVar("Item")


class View:
    """An object whose public properties are its fields, in any letter case.

    Most fields belong to a frozen `_part`, which a subclass knows how to find and to `_put` back.
    """

    _fields: ClassVar[dict[str, property]]
    _spellings: ClassVar[dict[str, str]]
    _part: Any
    release: Release

    def __init_subclass__(cls) -> None:
        members = {name: x for base in reversed(cls.__mro__) for name, x in vars(base).items()}
        cls._fields = {k: x for k, x in members.items() if isinstance(x, property) and k[0] != "_"}
        cls._spellings = {name.lower(): name for name in cls._fields}

    def _put(self, part: Any) -> None:
        raise NotImplementedError

    def _change(self, **changes: Any) -> None:
        self._put(replace(self._part, **changes))

    def _field(self, name: str) -> property:
        if name.lower() not in self._spellings:
            hint = proper_place(name) if "trainParam" in self._fields else ""
            raise FieldError(f"There is no field {name!r}.{hint or suggestion(name, self._fields)}")
        return self._fields[self._spellings[name.lower()]]

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):  # copy, pickle and notebooks probe for such names
            raise AttributeError(name)
        return self._field(name).__get__(self)

    def __setattr__(self, name: str, value: Any) -> None:
        setter = self._field(name).fset
        if setter is None:
            raise FieldError(f"{name} follows from other fields, and cannot be assigned.")
        setter(self, value)

    def __dir__(self) -> list[str]:
        return list(self._fields)

    def __repr__(self) -> str:
        return listing({name: summary(getattr(self, name)) for name in self._fields})


def stored(name: str, check: Check = lambda value, name: value) -> Any:
    """Return a field that the part holds under the same name."""
    return property(
        lambda view: getattr(view._part, name),
        lambda view, value: view._change(**{name: check(value, name)}),
    )


def name_in(registry: Registry[Any], optional: bool = False) -> Check:
    """Return the check for a function of one kind."""
    return lambda value, _: "" if optional and is_empty(value) else registry.choose(value)


def chosen(name: str, kind: ChoiceKind) -> tuple[Any, Any]:
    """Return the fields for a `Choice` of the part: its function, and its parameters."""

    def choose(view: View, given: Any) -> None:
        view._change(**{name: kind.choose(given, view.release)})

    def parameters(view: View) -> Params:
        def write(choice: Any) -> None:
            view._change(**{name: choice})

        return Params(kind, view.release, lambda: getattr(view._part, name), write)

    def assign(view: View, values: Any) -> None:
        fresh = kind.choose(getattr(view._part, name).fcn, view.release)
        choice = fresh if is_empty(values) else kind.assign(fresh, values, view.release)
        view._change(**{name: choice})

    function = property(lambda view: getattr(view._part, name).fcn, choose)
    names = ("lambda_" if x == "lambda" else x for x in kind.names)
    return function, completed_as(type(kind.label, (), dict.fromkeys(names)), parameters, assign)


def completed_as(kind: type, get: Callable[..., Any], set: Callable[..., None]) -> property:
    """Return a field whose members IPython can offer. It runs no getter, but reads its type."""
    get.__annotations__["return"] = kind
    return property(get, set)


def read_only(array: Array) -> Array:
    """Return a view that refuses changes in place, which the network would not notice."""
    view = array.view()
    view.flags.writeable = False
    return view


def as_list(value: Any) -> list[Any]:
    """Return one name, or any collection of names, as a list."""
    if is_empty(value):
        return []
    return list(value) if isinstance(value, list | tuple | Cell | np.ndarray) else [value]


class LiveList(list[Any]):
    """A list that hands itself to `write` whenever it is changed."""

    def __init__(self, items: Any, write: Callable[[list[Any]], None]) -> None:
        super().__init__(items)
        self._write = write

    def __reduce__(self) -> tuple[Any, ...]:
        return list, (list(self),)


def _writing(method: Callable[..., Any]) -> Callable[..., Any]:
    def changed(self: LiveList, *arguments: Any, **keywords: Any) -> Any:
        result = method(self, *arguments, **keywords)
        self._write(list(self))
        return result

    return changed


_CHANGERS = "__setitem__ __delitem__ __iadd__ append extend insert remove pop clear reverse sort"
for _name in _CHANGERS.split():
    setattr(LiveList, _name, _writing(getattr(list, _name)))


class LayerTable(Generic[Item]):
    """Something for each layer, or each pair such as a layer and an input, counted from 1.

    A single subscript runs down the columns, as in MATLAB, and −1 is MATLAB's ``end``.
    """

    __slots__ = "_get", "_name", "_set", "shape"

    def __init__(
        self,
        name: str,
        shape: tuple[int, int],
        get: Callable[[int, int], Any],
        set: Callable[[int, int, Any], None] | None = None,
    ) -> None:
        self._name, self.shape, self._get, self._set = name, shape, get, set

    def _position(self, number: Any, count: int) -> int:
        if type(number) is int and 0 < number <= count:
            return number - 1
        value = float(number) if isinstance(number, Real) else 0
        if 0 < abs(value) <= count and not value % 1:
            return int(value) - 1 if value > 0 else count + int(value)
        raise PositionError(
            f"net.{self._name} is {shape_text(self.shape)} and counts from 1"
            f"{worded(', as in MATLAB', '')}, but got the subscript {literal(number)}."
        )

    def _cell(self, key: Any) -> tuple[int, int]:
        rows, columns = self.shape
        if isinstance(key, tuple) and len(key) == 2:
            return self._position(key[0], rows), self._position(key[1], columns)
        j, i = divmod(self._position(key, rows * columns), rows)
        return i, j

    def _cells(self) -> list[tuple[int, int]]:
        return [(i, j) for j, i in product(range(self.shape[1]), range(self.shape[0]))]

    def __getitem__(self, key: Any) -> Item:
        return self._get(*self._cell(key))

    def __setitem__(self, key: Any, value: Any) -> None:
        if self._set is None:
            raise FieldError(f"Assign the fields of net.{element(self._name, '...')} one by one.")
        self._set(*self._cell(key), value)

    def __len__(self) -> int:
        return self.shape[0] * self.shape[1]

    def __iter__(self) -> Iterator[Any]:
        return (self._get(i, j) for i, j in self._cells())

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Any:
        values = list(self)
        kind = bool if all(isinstance(value, bool) for value in values) else object
        array = np.fromiter(values, kind, len(values)).reshape(self.shape, order="F")
        return array.astype(dtype or kind)

    def __repr__(self) -> str:
        def brief(value: Any) -> str:
            if isinstance(value, np.ndarray):
                return f"[{shape_text(value.shape)}]" if value.size else "[]"
            return str(int(value)) if isinstance(value, bool) else "{…}" if value else "[]"

        rows = np.asarray(self).tolist()
        return "[" + "; ".join(" ".join(map(brief, row)) for row in rows) + "]"

    def fill(self, values: Any) -> None:
        """Assign every element, from a table of the same shape or a list of the same length."""
        if isinstance(values, LayerTable | Cell):
            items = list(values)
        elif np.asarray(self).dtype == bool:
            array = np.asarray(values)
            fits = array.shape == self.shape or 1 in self.shape or not array.size
            items = array.ravel(order="F").tolist() if fits else []
        else:
            items = as_list(values)
        if len(items) != len(self):
            raise SettingError(
                f"net.{self._name} must be {shape_text(self.shape)}: {literal(values)}."
            )
        for (i, j), item in zip(self._cells(), items):
            self[i + 1, j + 1] = item
