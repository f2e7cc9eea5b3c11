"""Values as a MAT-file holds them, from which both Python's and a script's values are made.

A stored value is an array of two or more dimensions, whose dtype gives its class: one letter for
char, NumPy's variable-width strings for string, objects for cell and records for struct. Anything
else is a `StoredObject`, or `Unreadable`.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

OURS = "nntoolbox_"
"""The start of the name of each class that we store in a layout of our own."""

HANDLE = OURS + "function_handle"
STRING = np.dtypes.StringDType()


@dataclass(frozen=True)
class StoredObject:
    """An object of some class, as stored values by name."""

    classname: str
    fields: Mapping[str, Any]


def letters(lines: Any) -> NDArray[Any]:
    """Return a string, or an array of them, as a char array with one line in each row."""
    strings = np.ascontiguousarray(lines, str)
    width = len(lines) if isinstance(lines, str) else np.strings.str_len(strings).max(initial=0)
    if not width:
        return np.zeros((0, 0), "U1")
    padded = strings if isinstance(lines, str) else np.strings.ljust(strings, width)
    return np.moveaxis(padded.astype(f"U{width}")[..., np.newaxis].view("U1"), -1, 1)


def lines_of(chars: NDArray[Any]) -> NDArray[Any]:
    """Undo `letters`."""
    if not chars.size:
        return np.zeros(0, "U1")
    return np.ascontiguousarray(np.moveaxis(chars, 1, -1)).view(f"U{chars.shape[1]}")[..., 0]


def text_of(chars: NDArray[Any]) -> str:
    """Return all the letters of a char array, row by row."""
    return "".join(map(str, lines_of(chars).flat))


def cell(items: Sequence[Any], shape: Sequence[int] = (1, -1)) -> NDArray[Any]:
    """Return a cell of stored values, which fill `shape` row by row."""
    return np.fromiter(items, object, len(items)).reshape(shape)


def struct(fields: Mapping[str, Any]) -> NDArray[Any]:
    """Return one struct of stored values."""
    result = np.empty((1, 1), [(name, object) for name in fields])
    for name, value in fields.items():
        result[name][0, 0] = value
    return result


def fields_of(one: NDArray[Any]) -> dict[str, Any]:
    """Undo `struct`."""
    return {name: one[name].flat[0] for name in one.dtype.names or ()}


def map_contents(convert: Callable[[Any], Any], array: NDArray[Any]) -> NDArray[Any]:
    """Return a cell or a struct array, with all that it holds converted."""
    if array.dtype == object:
        return cell([convert(item) for item in array.flat], array.shape)
    result = np.empty(array.shape, array.dtype)
    for name in array.dtype.names or ():
        result[name] = map_contents(convert, array[name])
    return result
