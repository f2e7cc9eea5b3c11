"""A network in a script. What is read from it is a copy, and assignment goes back to it."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from nntoolbox.fields import spelling
from nntoolbox.matlab.bridge import ADAPTERS, Foreign
from nntoolbox.matlab.registry import FUNCTIONS
from nntoolbox.matlab.toolboxes.nnet.positions import from_field, to_toolbox
from nntoolbox.matlab.values import blocks, subscripts
from nntoolbox.matlab.values.array import (
    EMPTY,
    Array,
    Contents,
    Struct,
    array,
    cell_of,
    held,
    own,
    struct_of,
)
from nntoolbox.matlab.values.bases import Step, Value
from nntoolbox.matlab.values.dtypes import flat, kind_of, nd
from nntoolbox.matlab.values.handles import arguments_of
from nntoolbox.matlab.values.nested_assignment import assign
from nntoolbox.model.choices import Params
from nntoolbox.model.net import Network
from nntoolbox.model.parts import Absent
from nntoolbox.model.views import LayerTable, View


class ScriptNetwork(Foreign):
    """MATLAB's network object: ``net.IW.at[1, 1]`` is ``net.IW{1,1}``."""

    __slots__ = ()
    _class = "network"

    def _copy(self) -> "ScriptNetwork":
        return ScriptNetwork(self._object.copy())

    def _names(self) -> list[str]:
        return list(self._object._fields)

    def _assign(self, steps: Sequence[Step], value: Any) -> None:
        _assign(self._object, steps, value)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return _linked(_read(self._object, name), self, [(".", name)])

    def __setattr__(self, name: str, value: Any) -> None:
        self._assign([(".", name)], value)

    def __call__(self, *arguments: Any, nargout: int = 1) -> Any:
        return FUNCTIONS["sim"].call(self, *arguments, nargout=nargout)

    def __getitem__(self, key: Any) -> Any:
        return self(*arguments_of(key))


def _read(owner: Any, name: str) -> Any:
    found = owner._field(name).__get__(owner) if isinstance(owner, View) else owner[name]
    return _as_value(found, name)


def _as_value(part: Any, name: str = "") -> Any:
    if isinstance(part, LayerTable):
        elements = np.asarray(part)
        is_flags = elements.dtype == bool and elements.size
        return held(elements) if is_flags else cell_of([*map(_as_value, part)], part.shape)
    if isinstance(part, View):
        return struct_of({field: _read(part, field) for field in part._fields})
    return own(EMPTY) if isinstance(part, Absent) else from_field(part, name)


def _numbers_in(table: LayerTable, key: Any) -> list[int]:
    """Return the numbers, down the columns, of the elements that subscripts name."""
    if (place := blocks.element_of(key, table.shape)) is not None:
        return [1 + place[0] + place[1] * table.shape[0]]
    numbers = np.arange(1, len(table) + 1).reshape(table.shape, order="F")
    return flat(subscripts.read(numbers, key)).tolist()


def _assign(owner: Any, steps: Sequence[Step], value: Any) -> None:
    """Follow the path through the network's own objects, and assign what it ends in whole."""
    (_, key), *rest = steps
    if isinstance(owner, LayerTable):
        for k in _numbers_in(owner, key):
            if rest and isinstance(owner[k], View | Absent):
                _assign(owner[k], rest, value)
            else:
                owner[k] = to_toolbox(_changed(_as_value(owner[k]), rest, value) if rest else value)
    elif not rest:
        setattr(owner, key, to_toolbox(value, key))
    elif isinstance(part := getattr(owner, key), View | Params | Absent) or (
        isinstance(part, LayerTable) and rest[0][0] == "{"
    ):
        _assign(part, rest, value)
    else:
        setattr(owner, key, to_toolbox(_changed(_read(owner, key), rest, value), key))


def _changed(whole: Any, steps: Sequence[Step], value: Any) -> Any:
    whole = array(whole)
    assign(whole, steps, value)
    return whole


ADAPTERS.update({Network: ScriptNetwork, LayerTable: _as_value})


# So that ``net.trainParam.epochs = 5`` works as written, a struct or a cell that was just read
# knows where it came from. A copy of it does not.


def _linked(value: Any, net: ScriptNetwork, steps: list[Step]) -> Any:
    kind = (
        {"V": _LinkedStruct, "O": _LinkedCell}.get(kind_of(value))
        if isinstance(value, Value)
        else None
    )
    if kind is None:
        return value
    linked = object.__new__(kind)
    for name, content in {"_data": nd(value), "_net": net, "_steps": steps}.items():
        object.__setattr__(linked, name, content)
    return linked


class _LinkedStruct(Struct):
    __slots__ = ("_net", "_steps")

    def __getattr__(self, name: str) -> Any:
        found = super().__getattr__(spelling(name, self._data.dtype.names or ()) or name)
        return _linked(found, self._net, [*self._steps, (".", name)])

    def __setattr__(self, name: str, value: Any) -> None:
        self._net._assign([*self._steps, (".", name)], value)


class _LinkedCell(Array):
    __slots__ = ("_net", "_steps")

    @property
    def at(self) -> Contents:
        return _LinkedContents(self)


class _LinkedContents(Contents):
    _cell: Any

    def __getitem__(self, key: Any) -> Any:
        return _linked(super().__getitem__(key), self._cell._net, [*self._cell._steps, ("{", key)])

    def __setitem__(self, key: Any, value: Any) -> None:
        self._cell._net._assign([*self._cell._steps, ("{", key)], value)
