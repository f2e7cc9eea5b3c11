"""The error, gamma and Bessel functions."""

from typing import Any

import numpy as np

from nntoolbox.matlab.library.elementary import each_element
from nntoolbox.matlab.registry import builtin
from nntoolbox.matlab.values.arithmetic import elementwise
from nntoolbox.matlab.values.bases import MatlabError
from nntoolbox.matlab.values.dtypes import Data, floats


def _of_reals(name: str, x: Any) -> Data:
    from scipy import special

    if floats(x).dtype.kind == "c":
        raise MatlabError(f"{name} needs real numbers.")
    return each_element(getattr(special, name), x)


@builtin()
def erf(x: Any) -> Data:
    """The error function."""
    return _of_reals("erf", x)


@builtin()
def erfc(x: Any) -> Data:
    """1 - erf(x), accurate for large x."""
    return _of_reals("erfc", x)


@builtin()
def erfinv(x: Any) -> Data:
    """The inverse of the error function."""
    return _of_reals("erfinv", x)


@builtin()
def gamma(x: Any) -> Data:
    """The gamma function, which is Inf at 0 and at negative whole numbers."""
    values, data = _of_reals("gamma", x), floats(x)
    return np.where((data < 0) & (data == np.floor(data)), np.inf, values)


@builtin()
def gammaln(x: Any) -> Data:
    """log(gamma(x)), without overflow."""
    if (floats(x).real < 0).any():
        raise MatlabError("gammaln needs numbers that are not negative.")
    return _of_reals("gammaln", x)


@builtin()
def besselj(order: Any, z: Any, scaled: bool = False) -> Data:
    """The Bessel function of the first kind. If scaled, it is times exp(-abs(imag(z)))."""
    from scipy import special

    def bessel(order: Data, z: Data) -> Data:
        is_complex = ((z.real < 0) & (order % 1 != 0)).any()
        return (special.jve if scaled else special.jv)(order, z + 0j if is_complex else z)

    return elementwise(bessel, order, z)
