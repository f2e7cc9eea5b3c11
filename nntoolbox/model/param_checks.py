"""Checks on the value of one parameter or field."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from nntoolbox.arrays import Indices
from nntoolbox.dialect import literal, position, worded
from nntoolbox.errors import DataError, SettingError
from nntoolbox.model.data import as_array, whole_numbers

Check = Callable[[Any, str], Any]
"""``check(value, name)`` returns the value as it is stored, or raises."""


def _number(wanted: str, allows: Callable[[float], bool], value: Any, name: str) -> float:
    try:
        found = as_array(value, name).item()
    except (DataError, ValueError):
        found = None
    if found is None or not allows(found):
        raise SettingError(f"{name} must be {wanted}, but got {literal(value)}.")
    return float(found)


def count(value: Any, name: str) -> float:
    """Accept a whole number from 0 up, or Inf."""
    found = _number("a whole number from 0 up", lambda x: x >= 0 and not x % 1 > 0, value, name)
    return int(found) if found < math.inf else found


def interval(value: Any, name: str) -> float:
    """NaN, like Inf, means never."""
    return math.nan if math.isnan(number(value, name)) else count(value, name)


def flag(value: Any, name: str) -> bool:
    """Accept True, False, 1 and 0."""
    return bool(
        _number(worded("True or False", "true or false"), lambda x: x in (0, 1), value, name)
    )


def one_of(*words: str) -> Check:
    """Return the check for a word from a list, in any letter case, or the function so named."""

    def check(value: Any, name: str) -> str:
        value = getattr(value, "__name__", value)
        if not isinstance(value, str) or value.lower() not in words:
            raise SettingError(
                f"{name} must be one of {', '.join(map(repr, words))}, not {literal(value)}."
            )
        return value.lower()

    return check


def text(value: Any, name: str) -> str:
    """Accept any text."""
    if not isinstance(value, str):
        raise SettingError(f"{name} must be text, but got {literal(value)}.")
    return value


def positions(value: Any, name: str) -> Indices:
    """Accept positions from 0, or a mask of booleans."""
    is_mask = np.asarray(value).dtype == bool
    first = position(0)  # they are checked as the user wrote them
    numbers = as_array(value, name) + first if first else value
    found = (
        np.flatnonzero(value)
        if is_mask
        else np.array(whole_numbers(numbers, name, first), np.intp) - first
    )
    found.flags.writeable = False  # networks share it
    return found


layer_initialiser = one_of("initnw", "initwb", "")
number = partial(_number, "a number", lambda x: True)
finite = partial(_number, "a finite number", math.isfinite)
positive = partial(_number, "a positive number", lambda x: 0 < x < math.inf)
non_negative = partial(_number, "a finite number from 0 up", lambda x: 0 <= x < math.inf)
limit = partial(_number, "a number from 0 up", lambda x: x >= 0)
fraction = partial(_number, "a number from 0 to 1", lambda x: 0 <= x <= 1)
growth = partial(_number, "a number from 1 up", lambda x: x >= 1)
strict_growth = partial(_number, "a number above 1", lambda x: x > 1)
