"""Positions in data, which count from 0 in `nntoolbox` and from 1 in a script."""

from typing import Any

import numpy as np

from nntoolbox.fields import Struct
from nntoolbox.matlab.bridge import from_python, to_python
from nntoolbox.model.cell import Cell

# The fields of a record, of divideParam and of processing settings that hold positions.
_FIELDS = {"trainind", "valind", "testind", "keep", "remove", "ind", "keep_ind", "remove_ind"}


def moved(positions: Any, by: int) -> Any:
    if isinstance(positions, Cell):
        each = (moved(item, by) for item in positions.elements.flat)
        return Cell(np.fromiter(each, object).reshape(positions.shape))
    return np.ravel(positions).astype(int) + by


def _recounted(value: Any, by: int, name: str) -> Any:
    if name.lower() in _FIELDS:
        return moved(value, by)
    if isinstance(value, Struct):
        return Struct({field: _recounted(value[field], by, field) for field in value})
    return value


def from_toolbox(value: Any, field: str = "") -> Any:
    """Return a result, or the value of a field, as a script's."""
    return from_python(_recounted(value, 1, field))


def to_toolbox(value: Any, field: str = "") -> Any:
    """Return an argument, or the value for a field, as the toolbox takes it."""
    return _recounted(to_python(value, whole_numbers=True), -1, field)
