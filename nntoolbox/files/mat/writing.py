"""Python values as the variables of a MAT-file."""

import io
import re
from collections.abc import Mapping
from typing import Any

import numpy as np

from nntoolbox.cells import Cell
from nntoolbox.errors import DataError
from nntoolbox.fields import Struct
from nntoolbox.files.mat.elements import check_depth
from nntoolbox.files.mat.network_writing import network_fields
from nntoolbox.files.mat.structs import as_stored
from nntoolbox.files.mat.values import StructArray, Unreadable
from nntoolbox.model.net import Network

_NAME = re.compile(r"[A-Za-z][A-Za-z0-9_]{0,62}")


def as_bytes(variables: Mapping[str, Any]) -> bytes:
    """Return a compressed level-5 MAT-file, the format of MATLAB's ``save -v7``."""
    from scipy.io import savemat

    stored = {_checked(name): _storable(value, name, 0) for name, value in variables.items()}
    file = io.BytesIO()
    savemat(file, stored, long_field_names=True, do_compression=True)
    return file.getvalue()


def _checked(name: Any) -> str:
    if not (isinstance(name, str) and _NAME.fullmatch(name)):
        raise DataError(
            f"Cannot save the name {name!r}. A MATLAB name is a letter, and then up to 62 "
            "letters, digits or underscores."
        )
    return name


def _storable(value: Any, variable: str, depth: int) -> Any:
    """Convert a value to the types that scipy writes without guessing."""
    check_depth(depth, f"Cannot save {variable!r}")
    if isinstance(value, str):
        return value
    if value is None:
        return np.zeros((0, 0))
    if isinstance(value, Unreadable):
        raise DataError(f"Cannot save {variable!r}: it is or holds {value!r}")
    if isinstance(value, Network):
        return _as_object("network", _storable(network_fields(value), variable, depth))
    if isinstance(value, Struct | Mapping):
        fields = as_stored(dict(value)).items()
        return {_checked(name): _storable(item, variable, depth + 1) for name, item in fields}
    if hasattr(type(value), "tocsc"):
        return value
    array = _as_array(value, variable)
    if array.dtype != object:
        return array
    items = np.empty(array.size, object)
    for i, item in enumerate(array.flat):
        items[i] = _storable(item, variable, depth + (not isinstance(value, StructArray)))
    if isinstance(value, StructArray) and _same_fields(items):
        items = _as_records(list(items))
    return items.reshape(array.shape)


def _as_records(structs: list[dict[str, Any]]) -> np.ndarray:
    rows = [tuple(struct.values()) for struct in structs]
    return np.array(rows, [(name, object) for name in structs[0]])


def _as_object(classname: str, fields: dict[str, Any]) -> np.ndarray:
    from scipy.io.matlab import MatlabObject

    return MatlabObject(_as_records([fields]).reshape(1, 1), classname)


def _same_fields(items: np.ndarray) -> bool:
    layouts = {tuple(item) if isinstance(item, dict) else () for item in items}
    return len(layouts) == 1 and () not in layouts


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
    if array.dtype.kind not in "biufcUO" or (array.dtype == object and not array.ndim):
        raise DataError(
            f"Cannot save {variable!r}: a MAT-file cannot hold a {type(value).__name__}."
        )
    return array if array.dtype.kind == "U" else np.atleast_2d(array)


def _is_matrix(value: Any, levels: int) -> bool:
    """Whether nested lists hold only numbers or 1-D rows of them."""
    if isinstance(value, list | tuple | range):
        return levels > 0 and all(_is_matrix(item, levels - 1) for item in value)
    if isinstance(value, np.ndarray | np.generic):
        return value.ndim < 2 and value.dtype.kind in "biufc"
    return isinstance(value, int | float | complex)
