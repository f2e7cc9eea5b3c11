"""Constants, which in MATLAB are functions that a variable may hide."""

import math
from typing import Any

from nntoolbox.matlab.registry import builtin
from nntoolbox.matlab.runtime.statements import imaginary


@builtin()
def pi() -> float:
    """3.14159..."""
    return math.pi


@builtin(also="j")
def i() -> Any:
    """The square root of -1."""
    return imaginary(1)
