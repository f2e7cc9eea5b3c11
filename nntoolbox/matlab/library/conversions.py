"""Conversions of arguments and results that many functions share."""

from typing import Any

import numpy as np

from nntoolbox.matlab.values.arithmetic import narrowed
from nntoolbox.matlab.values.array import fields_of
from nntoolbox.matlab.values.dtypes import Data, common_dtype, flat, floats, nd, num


def vector(x: Any) -> Data:
    """Return numbers of any shape in floating point, in one dimension."""
    return flat(floats(x))


def comparable(x: Any) -> Data:
    """As `num`, but logicals stay logical, as they do in a largest or a least element."""
    return nd(x) if nd(x).dtype == bool else num(x)


def field_values(struct: Any) -> dict[str, Any]:
    """Return what the fields of one struct hold, by name."""
    data = nd(struct)
    return {name: data[name].item() for name in fields_of(data)}


def in_precision(result: Data, *operands: Any) -> Data:
    """Return a result as single if any of the operands is."""
    result = narrowed(result)
    if common_dtype([floats(x).real.dtype for x in operands]) != np.float32:
        return result
    return result.astype(np.complex64 if result.dtype.kind == "c" else np.float32)
