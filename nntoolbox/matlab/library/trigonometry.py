"""Functions of angles, and the hyperbolic functions."""

import math
from typing import Any

import numpy as np

from nntoolbox.matlab.library.elementary import Plain, complex_outside, each_element
from nntoolbox.matlab.library.shortcuts import of_each
from nntoolbox.matlab.registry import Gives, builtin
from nntoolbox.matlab.values.arithmetic import elementwise, expanded
from nntoolbox.matlab.values.dtypes import Data, floats
from nntoolbox.options import Numbers

_DEGREE = math.pi / 180


def _of_ratio(function: Plain) -> Plain:
    """Beyond 1 on the real line, MATLAB takes the value from below the branch cut."""
    extended = complex_outside(function, -1, 1)
    return lambda x: (
        np.where(x > 1, (y := extended(x)).conj(), y) if x.dtype.kind == "f" else function(x)
    )


_asin, _acos = _of_ratio(np.asin), _of_ratio(np.acos)


@builtin(Gives.SAME, shortcut=of_each(math.sin, np.sin))
def sin(x: Any) -> Data:
    """The sine of angles in radians."""
    return each_element(np.sin, x)


@builtin(Gives.SAME, shortcut=of_each(math.cos, np.cos))
def cos(x: Any) -> Data:
    """The cosine of angles in radians."""
    return each_element(np.cos, x)


@builtin(Gives.SAME, shortcut=of_each(math.tan, np.tan))
def tan(x: Any) -> Data:
    """The tangent of angles in radians."""
    return each_element(np.tan, x)


@builtin()
def sec(x: Any) -> Data:
    """The secant of angles in radians."""
    return 1 / np.cos(floats(x))


@builtin()
def csc(x: Any) -> Data:
    """The cosecant of angles in radians."""
    return 1 / np.sin(floats(x))


@builtin()
def cot(x: Any) -> Data:
    """The cotangent of angles in radians."""
    return 1 / np.tan(floats(x))


@builtin(Gives.SAME, shortcut=of_each(math.asin))
def asin(x: Any) -> Data:
    """The inverse sine, in radians."""
    return each_element(_asin, x)


@builtin(Gives.SAME, shortcut=of_each(math.acos))
def acos(x: Any) -> Data:
    """The inverse cosine, in radians."""
    return each_element(_acos, x)


@builtin(Gives.SAME, shortcut=of_each(math.atan, np.atan))
def atan(x: Any) -> Data:
    """The inverse tangent, in radians."""
    return each_element(np.atan, x)


@builtin()
def atan2(y: Any, x: Any) -> Data:
    """The angle of the point (x, y), from -pi to pi."""
    return elementwise(np.atan2, y, x)


def _sine_of_degrees(x: Data, quarters: int = 0) -> Data:
    """Turn by whole right angles first, so that their multiples give exactly 0 and 1."""
    x = np.fmod(x, 360)
    turns = np.rint(x / 90)
    rest, quadrant = (x - 90 * turns) * _DEGREE, (turns + quarters) % 4
    values = np.where(quadrant % 2 == 0, np.sin(rest), np.cos(rest))
    return np.where(quadrant < 2, values, 0 - values)


@builtin()
def sind(x: Any) -> Data:
    """The sine of angles in degrees."""
    return _sine_of_degrees(floats(x))


@builtin()
def cosd(x: Any) -> Data:
    """The cosine of angles in degrees."""
    return _sine_of_degrees(floats(x), quarters=1)


@builtin()
def tand(x: Any) -> Data:
    """The tangent of angles in degrees."""
    ratio = sind(x) / cosd(x)
    return np.where(floats(x) % 45 == 0, np.rint(ratio), ratio)


@builtin()
def asind(x: Any) -> Data:
    """The inverse sine, in degrees."""
    return rad2deg(asin(x))


@builtin()
def acosd(x: Any) -> Data:
    """The inverse cosine, in degrees."""
    return rad2deg(acos(x))


@builtin()
def atand(x: Any) -> Data:
    """The inverse tangent, in degrees."""
    return rad2deg(atan(x))


@builtin()
def deg2rad(x: Any) -> Data:
    """Degrees as radians."""
    return floats(x) * _DEGREE


@builtin()
def rad2deg(x: Any) -> Data:
    """Radians as degrees."""
    return floats(x) * (180 / math.pi)


@builtin(Gives.SAME, shortcut=of_each(math.sinh, np.sinh))
def sinh(x: Any) -> Data:
    """The hyperbolic sine."""
    return each_element(np.sinh, x)


@builtin(Gives.SAME, shortcut=of_each(math.cosh, np.cosh))
def cosh(x: Any) -> Data:
    """The hyperbolic cosine."""
    return each_element(np.cosh, x)


@builtin(Gives.SAME, shortcut=of_each(math.tanh, np.tanh))
def tanh(x: Any) -> Data:
    """The hyperbolic tangent."""
    return each_element(np.tanh, x)


@builtin(Gives.SAME, shortcut=of_each(lambda x: 1 / math.cosh(x), lambda x: 1 / np.cosh(x)))
def sech(x: Any) -> Data:
    """The hyperbolic secant."""
    return 1 / np.cosh(floats(x))


@builtin()
def coth(x: Any) -> Data:
    """The hyperbolic cotangent."""
    return 1 / np.tanh(floats(x))


@builtin(Gives.SAME, shortcut=of_each(math.asinh, np.asinh))
def asinh(x: Any) -> Data:
    """The inverse hyperbolic sine."""
    return each_element(np.asinh, x)


@builtin(Gives.SAME, shortcut=of_each(math.acosh))
def acosh(x: Any) -> Data:
    """The inverse hyperbolic cosine."""
    return each_element(complex_outside(np.acosh, 1), x)


@builtin(Gives.SAME, shortcut=of_each(math.atanh))
def atanh(x: Any) -> Data:
    """The inverse hyperbolic tangent."""
    return each_element(complex_outside(np.atanh, -1, 1), x)


@builtin()
def sinc(x: Any) -> Data:
    """sin(pi * x) ./ (pi * x), which is 1 at 0."""
    return np.sinc(floats(x))


@builtin()
def pol2cart(angle: Any, radius: Any, height: Numbers = None) -> tuple[Data, ...]:
    """Polar or cylindrical coordinates as x, y and z."""
    x, y = (expanded(np.multiply, floats(radius), part) for part in (cos(angle), sin(angle)))
    return (x, y) if height is None else (x, y, height)


@builtin()
def cart2pol(x: Any, y: Any, height: Numbers = None) -> tuple[Data, ...]:
    """x, y and z as an angle, a radius and a height."""
    polar = atan2(y, x), elementwise(np.hypot, x, y)
    return polar if height is None else (*polar, height)
