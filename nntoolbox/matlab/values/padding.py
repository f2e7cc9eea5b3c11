"""What an array is padded with as it grows, and the class that it has after an assignment."""

from typing import Any

import numpy as np

from nntoolbox.matlab.values.bases import MatlabError, Value
from nntoolbox.matlab.values.dtypes import CELL, Data, cast, class_of, record


def blank(shape: tuple[int, ...], dtype: np.dtype[Any]) -> Data:
    """Return an array of what MATLAB pads with: zeros, or ``[]`` in cells and fields."""
    data = np.zeros(shape, dtype)
    for part in [data] if dtype == CELL else [data[name] for name in dtype.names or ()]:
        part.fill(Value._empty)
    return data


def converted(data: Data, dtype: np.dtype[Any]) -> Data:
    """As `cast`, and a struct gains the fields that it lacks."""
    if data.dtype == dtype:
        return data
    if dtype.kind not in "OV":
        return cast(data, dtype)
    result = blank(data.shape, dtype)
    for name in data.dtype.names or ():
        result[name] = data[name]
    return result


def assigned_dtype(data: Data, values: Data) -> np.dtype[Any]:
    """The class of an array after `values` are assigned into it."""
    kinds = data.dtype.kind + values.dtype.kind
    if data.dtype == values.dtype or data is Value._empty._data:
        return values.dtype
    if kinds == "VV":
        return record(list(dict.fromkeys([*fields_of(data), *fields_of(values)])))
    if "O" in kinds or "V" in kinds:
        if not data.size:
            return values.dtype
        raise MatlabError(f"A {class_of(values)} cannot be put in a {class_of(data)} array.")
    return values.dtype if kinds[1] in "cT" else data.dtype


def fields_of(data: Data) -> tuple[str, ...]:
    if data.dtype.kind != "V":
        raise MatlabError(f"Expected a struct, but got a {class_of(data)} array.")
    return data.dtype.names or ()
