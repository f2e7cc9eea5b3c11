"""``containers.Map``: values that are looked up by text or by number."""

import functools
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from nntoolbox.matlab.library.containers import elements_of
from nntoolbox.matlab.library.conversions import field_values
from nntoolbox.matlab.registry import FUNCTIONS, builtin, method
from nntoolbox.matlab.storable import identity_of, storable
from nntoolbox.matlab.values.array import EMPTY, cell_of, contents, held, own, struct_of
from nntoolbox.matlab.values.bases import DELETE, MatlabError, Opaque, PendingCall, Step
from nntoolbox.matlab.values.display import described
from nntoolbox.matlab.values.dtypes import (
    class_of,
    is_text,
    kind_of,
    nd,
    number,
    shape_of,
    text,
)
from nntoolbox.matlab.values.handles import Function, arguments_of
from nntoolbox.options import choose

_KEY_TYPES = ("char", "double", "single", "int32", "uint32", "int64", "uint64")
_VALUE_TYPES = (*_KEY_TYPES, "any", "logical", "int8", "uint8", "int16", "uint16")


@storable("containers.Map")
class Map(Opaque):
    """All its copies are one map. Its keys are listed in sorted order."""

    _class = "containers.Map"
    _is_handle = True

    def __init__(self, key_type: str = "char", value_type: str = "any") -> None:
        self._key_type = choose(self._class, key_type, _KEY_TYPES)
        self._value_type = choose(self._class, value_type, _VALUE_TYPES)
        self._items: dict[Any, Any] = {}

    def _size(self) -> tuple[int, ...]:
        return len(self._items), 1

    def _is_key(self, key: Any) -> bool:
        """Whether a value is of the kind that this map has as keys."""
        if self._key_type == "char":
            return is_text(key)
        return kind_of(key) in "fiu" and shape_of(key) == (1, 1)

    def _key(self, key: Any) -> str | float:
        if not self._is_key(key):
            raise MatlabError(
                f"The keys of this map are of class {self._key_type}, one at a time.",
                "MATLAB:Containers:TypeMismatch",
            )
        return text(key) if self._key_type == "char" else number(key)

    def _known(self, key: Any) -> str | float:
        if (found := self._key(key)) not in self._items:
            raise MatlabError(
                f"The key {found!r} is not present in the map.".replace(".0 ", " "),
                "MATLAB:Containers:Map:NoKey",
            )
        return found

    def _put(self, key: Any, value: Any) -> None:
        if (kind := self._value_type) != "any":
            is_number = kind_of(value) in "fiubc" and shape_of(value) == (1, 1)
            if not (is_text(value) if kind == "char" else is_number):
                raise MatlabError(
                    f"The values of this map are of class {kind}, one at a time. For others, "
                    "make it with 'UniformValues' false.",
                    "MATLAB:Containers:TypeMismatch",
                )
            value = FUNCTIONS[kind].call(value)
        self._items[self._key(key)] = own(value)

    def __getitem__(self, key: Any) -> Any:
        return self._items[self._known(_only(key))]

    def _assign(self, steps: Sequence[Step], value: Any) -> None:
        (bracket, key), *rest = steps
        if bracket != "(" or rest:
            raise MatlabError("A map is assigned with one subscript only: map(key) = value.")
        self._put(_only(key), EMPTY if value is DELETE else value)

    def _names(self) -> list[str]:
        return ["Count", "KeyType", "ValueType"]

    def _properties(self) -> Any:
        count = held(np.full((1, 1), len(self._items), np.uint64))
        return struct_of(dict(zip(self._names(), (count, self._key_type, self._value_type))))

    def __getattr__(self, name: str) -> Any:
        if name in self._names():
            return getattr(self._properties(), name)
        if name in ("length", "size", "numel", "isempty"):
            return PendingCall(functools.partial(FUNCTIONS[name].call, self))
        return super().__getattr__(name)

    def _content(self) -> Any:
        return cell_of([keys(self), values(self)])

    def _stored(self) -> dict[str, Any]:
        types = {"keyType": self._key_type, "valueType": self._value_type}
        return {"keys": keys(self), "values": values(self), "identity": identity_of(self)} | types

    @classmethod
    def _restored(cls, fields: Mapping[str, Any]) -> "Map":
        restored = cls(text(fields["keyType"]), text(fields["valueType"]))
        for key, value in zip(contents(fields["keys"]), contents(fields["values"]), strict=True):
            restored._put(key, value)
        return restored

    @classmethod
    def _from_matlab(cls, fields: Mapping[str, Any]) -> "Map":
        saved = nd(fields["serialization"])
        return cls._restored(field_values(saved))

    def __repr__(self) -> str:
        shown = {
            "Count": len(self._items),
            "KeyType": self._key_type,
            "ValueType": self._value_type,
        }
        return f"  Map with properties:\n\n{described(struct_of(shown))}".replace("'", "")


def _only(key: Any) -> Any:
    if len(given := arguments_of(key)) != 1:
        raise MatlabError("A map takes one subscript, the key.")
    return given[0]


def _several(x: Any) -> list[Any]:
    return contents(x) if kind_of(x) == "O" else [x] if is_text(x) else elements_of(x)


def _with_keys_as_data(general: Function) -> Function:
    """A key may be any text, even one that looks like an option."""

    def call(*arguments: Any, nargout: int = 1) -> Any:
        is_typed = len(arguments) == 4 and all(map(is_text, arguments[::2]))
        is_typed = is_typed and text(arguments[2]).lower() != "uniformvalues"
        is_option = (
            len(arguments) == 2 and is_text(arguments[0]) and text(arguments[0]) == "UniformValues"
        )
        if len(arguments) < 2 or is_typed or is_option:
            return general(*arguments, nargout=nargout)
        pair = (cell_of([x]) if is_text(x) else x for x in arguments[:2])
        return general(*pair, *arguments[2:], nargout=nargout)

    return call


@builtin(also="containers.Map", shortcut=_with_keys_as_data)
def _map(
    keys: Any = None,
    values: Any = None,
    *,
    UniformValues: bool = True,
    KeyType: str = "",
    ValueType: str = "",
) -> Map:
    """Make a map from keys and values, or an empty one with 'KeyType' and 'ValueType'.

    Use it with m(key), m(key) = value, isKey, keys, values, remove and m.Count.
    """
    if keys is None:
        return Map(KeyType or "char", ValueType or "any")
    if values is None or KeyType or ValueType:
        raise MatlabError("containers.Map takes keys and values, or 'KeyType' and 'ValueType'.")
    listed = _several(keys)
    is_whole = len(listed) == 1 and kind_of(values) != "O"
    items = [values] if is_whole else _several(values)
    if len(listed) != len(items):
        raise MatlabError(f"There are {len(listed)} keys, but {len(items)} values.")
    key_type = class_of(listed[0]) if listed and not is_text(listed[0]) else "char"
    classes = {class_of(x) if kind_of(x) == "U" or shape_of(x) == (1, 1) else "any" for x in items}
    is_uniform = UniformValues and len(classes) == 1 and classes <= set(_VALUE_TYPES)
    made = Map(
        key_type if key_type in _KEY_TYPES else "double", classes.pop() if is_uniform else "any"
    )
    for key, item in zip(listed, items):
        made._put(key, item)
    return made


@method(Map)
def keys(x: Map) -> Any:
    convert = FUNCTIONS[x._key_type].call
    return cell_of([convert(key) for key in sorted(x._items)])


@method(Map)
def values(x: Map, chosen: Any = None) -> Any:
    if chosen is None:
        return cell_of([x._items[key] for key in sorted(x._items)])
    if kind_of(chosen) != "O":
        raise MatlabError("values takes its keys in a cell.")
    return cell_of([x[key] for key in contents(chosen)], shape_of(chosen))


@method(Map)
def isKey(x: Map, key: Any) -> Any:
    found = [x._is_key(k) and x._key(k) in x._items for k in _several(key)]
    if kind_of(key) in "OT":
        return np.array(found, bool).reshape(shape_of(key), order="F")
    return found == [True]


@method(Map)
def remove(x: Map, key: Any, *, nargout: int) -> Any:
    for known in {x._known(k) for k in _several(key)}:
        del x._items[known]
    return x if nargout else None


@method(Map)
def vertcat(*maps: Any) -> Map:
    if not all(isinstance(x, Map) for x in maps):
        raise MatlabError("A map can be joined only to other maps.")
    kinds = {x._value_type for x in maps}
    merged = Map(maps[0]._key_type, kinds.pop() if len(kinds) == 1 else "any")
    for key, value in (item for x in maps for item in x._items.items()):
        merged._put(key, value)
    return merged
