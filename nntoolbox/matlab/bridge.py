"""Between a script's values and the plain Python values of the rest of the package."""

import importlib
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from nntoolbox import fields
from nntoolbox.cells import Cell
from nntoolbox.files.mat.structs import as_stored, revived
from nntoolbox.files.mat.values import StructArray
from nntoolbox.matlab.values.array import EMPTY, cell_of, fields_of, held, struct_of, wrap
from nntoolbox.matlab.values.bases import Opaque, Value
from nntoolbox.matlab.values.dtypes import INT64, char_rows, flat, nd, objects, rows_of
from nntoolbox.matlab.values.handles import handle
from nntoolbox.matlab.values.joining import joined


class Foreign(Opaque):
    """One of the package's own objects, as a script holds it."""

    __slots__ = ("_object",)
    _object: Any

    def __init__(self, target: Any) -> None:
        object.__setattr__(self, "_object", target)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return from_python(getattr(self._object, name))

    def __repr__(self) -> str:
        return repr(self._object)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._object,)


# Other modules enter the classes that need more than `Foreign` does.
ADAPTERS: dict[type, Callable[[Any], Any]] = {}


def to_python(value: Any, whole_numbers: bool = False) -> Any:
    """Return a value as text, a number, an array, a `Cell`, a `Struct` or what it wraps."""
    if isinstance(value, Foreign):
        return value._object
    if isinstance(value, handle):
        return value if value._is_anonymous else value._source
    if isinstance(value, float):
        return int(value) if whole_numbers and value.is_integer() else float(value)
    if not isinstance(value, Value):
        return value
    data = nd(value)
    kind = data.dtype.kind
    if kind == "U":
        return np.array(rows_of(data)) if len(data) > 1 else "".join(rows_of(data))
    if kind == "V":
        structs = [
            revived(fields.Struct({n: to_python(row[n]) for n in fields_of(data)}))
            for row in flat(data)
        ]
        return structs[0] if data.size == 1 else StructArray(objects(structs, data.shape))
    if data.size == 1 and kind in "fbT":
        return to_python(data.item(), whole_numbers)
    if kind in "OT":
        return Cell(objects([to_python(item) for item in flat(data)], data.shape))
    return data.astype(np.int64) if data.dtype == INT64 else data


def from_python(value: Any) -> Any:
    """Return a Python value as a script's. Arrays are copied, as their owner may change them."""
    if isinstance(value, np.ndarray):
        if value.dtype.kind == "U":
            return held(char_rows(value.ravel().tolist()))
        if value.dtype == object:
            return cell_of([from_python(item) for item in flat(value)], nd(value).shape)
        return wrap(value.copy())
    if value is None:
        return wrap(EMPTY)
    if isinstance(value, int | float | complex | str | np.generic | Value | Opaque):
        return wrap(value)
    if adapter := ADAPTERS.get(type(value)):
        return adapter(value)
    importlib.import_module("nntoolbox.matlab.toolboxes.nnet.networks")  # it enters its adapters
    for kind in type(value).__mro__:
        if kind in ADAPTERS:
            return ADAPTERS[kind](value)
    if isinstance(value, StructArray):
        return held(nd(joined([from_python(x) for x in value], 1)).reshape(value.shape, order="F"))
    if isinstance(value, Cell):
        return from_python(value.elements)
    if isinstance(value, fields.Struct | Mapping):
        return struct_of({name: from_python(x) for name, x in as_stored(dict(value)).items()})
    if isinstance(value, list | tuple):
        is_numbers = value and all(isinstance(item, int | float) for item in value)
        return wrap(np.array(value)) if is_numbers else cell_of([from_python(x) for x in value])
    return from_python(np.asarray(value)) if hasattr(value, "__array__") else Foreign(value)
