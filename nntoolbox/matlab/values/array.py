"""MATLAB's values, as the rest of the package imports them.

The classes are in `array_classes`. Here are the functions on lists of values, cells and structs.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from nntoolbox.matlab.values import subscripts
from nntoolbox.matlab.values.array_classes import (
    ARRAY_LIKE,
    EMPTY,
    REAL,
    Array,
    Contents,
    Indexed,
    Matrix,
    Scalar,
    Struct,
    array,
    field_data,
    held,
    hold,
    is_element,
    next_place,
    one_or_list,
    own,
    put_element,
    wrap,
    writable,
)
from nntoolbox.matlab.values.bases import (
    CommaList,
    Conversions,
    MatlabError,
    Opaque,
    PendingCall,
    Placeholder,
    Unassigned,
    Value,
    settled,
)
from nntoolbox.matlab.values.dtypes import class_of, flat, nd, objects, record, text
from nntoolbox.matlab.values.names import is_name, to_attribute
from nntoolbox.matlab.values.padding import blank, converted, fields_of

__all__ = [
    "Array",
    "Contents",
    "EMPTY",
    "Indexed",
    "Matrix",
    "REAL",
    "Scalar",
    "Struct",
    "array",
    "blank",
    "cell_of",
    "contents",
    "converted",
    "copy",
    "each",
    "field",
    "field_data",
    "fields_of",
    "held",
    "hold",
    "is_element",
    "next_place",
    "one_or_list",
    "own",
    "put_element",
    "spread",
    "struct_of",
    "wrap",
    "writable",
]


def copy(value: Any) -> Any:
    """MATLAB's ``b = a``, after which either can be changed alone."""
    return value if isinstance(value, int | float) else own(value)


def spread(values: Sequence[Any]) -> list[Any]:
    """Return arguments as values: lists are spread, and ranges that were subscripts are arrays."""
    arguments: list[Any] = []
    for value in values:
        if type(value) in REAL or isinstance(value, Value):
            arguments.append(value)
        elif type(value) is CommaList:
            arguments += value._values
        elif isinstance(value, Placeholder):
            arguments.append(value._value())
        elif type(value) is not slice:
            is_ours = isinstance(value, (Opaque, *ARRAY_LIKE))
            arguments.append(value if is_ours else Conversions.from_python(value))
        elif value.start is None:
            arguments.append(":")
        else:
            step = 1 if value.step is None else value.step
            arguments.append(array(subscripts.progression(value.start, step, value.stop)))
    return arguments


def each(value: Any, count: int | None = None) -> Sequence[Any]:
    """Return the values that ``c{:}`` or ``s.name`` stands for, or the first `count`."""
    if type(value) is PendingCall:  # a method that is named without parentheses
        return value(nargout=count) if count and count > 1 else [value()]
    values = spread([value])
    if count and len(values) < count:
        raise MatlabError(f"The left side needs {count} values, but got {len(values)}.")
    return [own(item) for item in values[:count]]


def field(value: Any, name: Any) -> Any:
    """MATLAB's ``value.(name)``."""
    if type(value) is Struct and type(name) is str and name in fields_of(value._data):
        return one_or_list(value._data[name])
    if hasattr(type(value := own(settled(value))), "_dynamic_field"):
        return value._dynamic_field(name)
    if not is_name(word := text(name)):
        raise MatlabError(f"{word!r} is not a valid name for a field.")
    if isinstance(value, Array):
        raise MatlabError(f"A {class_of(value)} array has no fields, so it has no {word!r}.")
    return type(value).__getattr__(value, to_attribute(word))


def contents(cell: Any) -> list[Any]:
    """Return all that a cell holds, in order."""
    return [] if cell is None or type(cell) is Unassigned else flat(nd(cell)).tolist()


def struct_of(fields: Mapping[str, Any]) -> Any:
    """Return one struct with these fields."""
    data = np.empty((1, 1), record(list(fields)))
    for name, value in fields.items():
        data[name][0, 0] = own(value)
    return held(data)


def cell_of(values: Sequence[Any], shape: Sequence[int] | None = None) -> Any:
    """Return a cell of these values: a row, or filling `shape` down the columns."""
    return held(objects([own(value) for value in values], shape))
