"""Python values as stored values."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from nntoolbox.cells import Cell
from nntoolbox.errors import DataError
from nntoolbox.fields import Struct
from nntoolbox.files.mat import random_state, stored
from nntoolbox.files.mat.elements import check_depth
from nntoolbox.files.mat.network_writing import network_fields
from nntoolbox.files.mat.stored import OURS, StoredObject
from nntoolbox.files.mat.structs import as_stored
from nntoolbox.files.mat.values import StructArray, Unreadable
from nntoolbox.model.net import Network
from nntoolbox.streams import Stream


def storable(
    value: Any, variable: str, depth: int = 0, foreign: Callable[[Any], Any] = lambda _: None
) -> Any:
    """Convert a part of a variable. `foreign` converts what is not Python's own, or gives None."""
    check_depth(depth, f"Cannot save {variable!r}")

    def inner(item: Any, deeper: int = 1) -> Any:
        return storable(item, variable, depth + deeper, foreign)

    if isinstance(value, str):
        return stored.letters(value)
    if value is None:
        return np.zeros((0, 0))
    if (converted := foreign(value)) is not None:
        return converted
    if isinstance(value, Unreadable):
        raise DataError(f"Cannot save {variable!r}: it is or holds {value!r}")
    if hasattr(type(value), "tocsc"):
        return value
    if isinstance(value, Network):
        return StoredObject("network", stored.fields_of(inner(network_fields(value), 0)))
    if isinstance(value, Stream):
        return StoredObject(random_state.CLASSNAME, random_state.stream_fields(value))
    if isinstance(value, Struct | Mapping):
        fields = as_stored(dict(value))
        if not all(isinstance(name, str) and name for name in fields):
            raise DataError(f"Cannot save {variable!r}: the names of its fields must be text.")
        return stored.struct({name: inner(item) for name, item in fields.items()})
    if type(value).__name__ == "DataFrame":
        return _table(value, inner)
    if type(value).__name__ == "Categorical":
        return _categorical(value, inner)
    array = _as_array(value, variable)
    if array.dtype != object:
        return array
    items = [inner(item, not isinstance(value, StructArray)) for item in array.flat]
    layouts = {getattr(item, "dtype", None) for item in items}
    if isinstance(value, StructArray) and len(layouts) <= 1 and None not in layouts:
        return np.concatenate(items or [np.empty((0, 1), [])]).reshape(array.shape)
    return stored.cell(items, array.shape)


def _table(frame: Any, inner: Callable[[Any], Any]) -> StoredObject:
    """Store a pandas table as a script's."""
    names, rows = [*map(str, frame.columns)], [*map(str, frame.index)]
    if len(set(names)) < len(names):
        raise DataError("Cannot save a table with two columns of the same name.")
    has_rows = rows != [*map(str, range(len(rows)))] and len(set(rows)) == len(rows)
    columns = [
        _categorical(column.array, inner)
        if column.dtype == "category"
        else inner(column.to_numpy()[:, np.newaxis])
        for _, column in frame.items()
    ]
    fields = {
        "VariableNames": inner(Cell(names)),
        "RowNames": inner(Cell(rows if has_rows else [])),
    }
    return StoredObject(OURS + "table", {"data": stored.cell(columns), **fields})


def _categorical(labels: Any, inner: Callable[[Any], Any]) -> StoredObject:
    codes = np.where(labels.codes < 0, np.nan, labels.codes + 1.0)
    fields = {
        "codes": codes[:, np.newaxis] if codes.ndim == 1 else codes,
        "categories": inner(Cell([*map(str, labels.categories)])),
        "isOrdinal": inner(bool(labels.ordered)),
    }
    return StoredObject(OURS + "categorical", fields)


def _as_array(value: Any, variable: str) -> np.ndarray:
    """Python's numbers become doubles, and a list that is no matrix becomes a cell."""
    if isinstance(value, Cell):
        return value.elements
    if isinstance(value, list | tuple | range):
        if not _is_matrix(value, 3):
            return np.fromiter(value, object, len(value))[np.newaxis]
        try:
            array = np.array(value)
        except ValueError:  # its rows differ in length
            return np.fromiter(value, object, len(value))[np.newaxis]
    else:
        array = np.asarray(value)
    if array.dtype.kind in "iuO" and isinstance(value, int | list | tuple | range):
        array = array.astype(float)
    if array.dtype.kind not in "biufcUOT" or (array.dtype == object and not array.ndim):
        raise DataError(
            f"Cannot save {variable!r}: a MAT-file cannot hold a {type(value).__name__}."
        )
    return stored.letters(array) if array.dtype.kind == "U" else np.atleast_2d(array)


def _is_matrix(value: Any, levels: int) -> bool:
    """Whether nested lists hold only numbers or 1-D rows of them."""
    if isinstance(value, list | tuple | range):
        return levels > 0 and all(_is_matrix(item, levels - 1) for item in value)
    if isinstance(value, np.ndarray | np.generic):
        return value.ndim < 2 and value.dtype.kind in "biufc"
    return isinstance(value, int | float | complex)
