"""MATLAB's colon operator, on values of any class."""

from typing import Any

import numpy as np

from nntoolbox.matlab.values.array import REAL, held
from nntoolbox.matlab.values.bases import MatlabError, Opaque, overloaded
from nntoolbox.matlab.values.dtypes import (
    CHAR,
    MAX_ELEMENTS,
    cast,
    class_of,
    common_dtype,
    is_text,
    nd,
    num,
)
from nntoolbox.matlab.values.subscripts import progression


def range_of(first: Any, step: Any, last: Any) -> Any:
    """Return ``first:step:last``, which has the class of an integer or single among them."""
    bounds = first, step, last
    if REAL.issuperset(map(type, bounds)):
        if step == 1 and first % 1 == 0 == last % 1 and 0 <= first <= last < MAX_ELEMENTS:
            return held(np.arange(first + 0.0, last + 1.0)[np.newaxis])
        return held(progression(*bounds)[np.newaxis])
    if any(isinstance(bound, Opaque) for bound in bounds):
        return overloaded("colon", *bounds)
    dtype = (
        CHAR
        if is_text(first) and is_text(last)
        else common_dtype([num(x).real.dtype for x in bounds])
    )
    if dtype.kind in "iu" and any((num(bound) % 1).any() for bound in bounds):
        raise MatlabError(f"A range of class {class_of(np.zeros(0, dtype))} needs whole numbers.")
    return held(cast(nd(progression(*bounds)), dtype))
