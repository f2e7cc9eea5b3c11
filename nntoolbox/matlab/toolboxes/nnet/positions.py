"""Positions in data, which count from 0 in `nntoolbox` and from 1 in a script.

Those within a training record or processing settings are moved by the `bridge`, as in a MAT-file.
"""

from typing import Any

import numpy as np

from nntoolbox.cells import Cell
from nntoolbox.errors import DataError
from nntoolbox.fields import Struct, spelling
from nntoolbox.functions.division import POSITIONS
from nntoolbox.matlab.bridge import from_python, to_python
from nntoolbox.matlab.values.bases import Opaque
from nntoolbox.matlab.values.handles import handle

# The toolbox's fields that are positions, and a network's parameters that may have such fields.
_FIELDS = (*POSITIONS, "ind", "indices")
_WITH_POSITIONS = frozenset(name.lower() for name in (*_FIELDS, "divideParam", "processParams"))
_TO_NUMBERS = {
    "table": " Use table2array, and transpose it: samples are columns.",
    "categorical": " Use double for the numbers of the classes, and then ind2vec for targets.",
    "datetime": " Use datenum.",
}


def moved(value: Any, by: int) -> Any:
    """Add to positions, or to all those in a cell or among a struct's parameters."""
    if isinstance(value, Struct):
        return Struct(
            {n: moved(x, by) if spelling(n, _FIELDS) else x for n, x in dict(value).items()}
        )
    if isinstance(value, str):  # the name of an option
        return value
    if isinstance(value, list):
        return [moved(item, by) for item in value]
    if isinstance(value, Cell):
        items = np.fromiter((moved(item, by) for item in value.elements.flat), object)
        return Cell(items.reshape(value.shape))
    if isinstance(value, str) or np.asarray(value).dtype == bool:  # no position, or a mask
        return value
    return np.ravel(value) + by


def from_field(value: Any, name: str) -> Any:
    """Return the value of a network's field as a script's."""
    return from_python(moved(value, 1) if name.lower() in _WITH_POSITIONS else value)


def to_toolbox(value: Any, field: str = "") -> Any:
    """Return an argument, or the value for a network's field, as the toolbox takes it."""
    plain = to_python(value, whole_numbers=True)
    return moved(plain, -1) if field.lower() in _WITH_POSITIONS else plain


def to_argument(value: Any) -> Any:
    """As `to_toolbox`, for a function, which has no use for a table or another such object."""
    plain = to_toolbox(value)
    if isinstance(plain, Opaque) and not isinstance(plain, handle):
        advice = _TO_NUMBERS.get(plain._class, "")
        raise DataError(f"Expected numbers, but got a {plain._class}.{advice}")
    return plain
