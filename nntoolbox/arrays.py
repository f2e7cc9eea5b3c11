"""The array types of the package, and the few array operations where MATLAB differs from NumPy."""

import math

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
Indices = NDArray[np.intp]


def round_half_up(value: float) -> int:
    """Round a count as MATLAB does; Python would take 154.5 to the even 154."""
    return math.floor(value + 0.5)


def row_ranges(x: Array) -> Array:
    """Return the least and greatest value of each row, ignoring NaN, as two columns."""
    return np.column_stack(
        [np.fmin.reduce(x, axis=1, initial=np.nan), np.fmax.reduce(x, axis=1, initial=np.nan)]
    )


def shape_text(shape: tuple[int, ...]) -> str:
    """Write a shape for a message, as in ``3×200``."""
    return "×".join(map(str, shape)) or "1×1"
