"""Polynomials, interpolation, filters, transforms and nearest points."""

import itertools
import math
from typing import Any

import numpy as np

from nntoolbox.errors import UnsupportedError
from nntoolbox.matlab.library.shapes import along
from nntoolbox.matlab.runtime.registry import builtin, define
from nntoolbox.matlab.values.arithmetic import narrowed, solved
from nntoolbox.matlab.values.array import struct_of
from nntoolbox.matlab.values.dtypes import (
    Data,
    MatlabError,
    checked,
    flat,
    floats,
    is_text,
    is_vector,
    nd,
    number,
    text,
    whole,
)


def vector(x: Any) -> Data:
    return flat(floats(x))


@builtin()
def polyfit(x: Any, y: Any, degree: Any, *, nargout: int) -> tuple[Any, ...]:
    points, values = vector(x), vector(y)[:, np.newaxis]
    if len(points) != len(values):
        raise MatlabError("polyfit needs as many x as y.")
    scale = np.array([[points.mean()], [points.std(ddof=1)]]) if nargout > 2 else np.array([0, 1])
    powers = np.vander((points - scale[0]) / scale[1], whole(degree) + 1)
    fitted = solved(powers, values)
    details = {
        "R": np.linalg.qr(powers, "r"),
        "df": max(len(points) - len(fitted), 0),
        "normr": np.linalg.norm(values - powers @ fitted),
    }
    return fitted.T, struct_of(details), scale


@builtin()
def polyval(
    coefficients: Any, x: Any, fit: Any = None, scale: Any = (0, 1), *, nargout: int
) -> Any:
    centre, spread = vector(scale)
    points = (floats(x) - centre) / spread
    values = np.polyval(vector(coefficients), points)
    if nargout < 2:
        return values
    leverage = solved(nd(fit.R).T, np.vander(flat(points), nd(coefficients).size).T) ** 2
    errors = number(fit.normr) * np.sqrt((1 + leverage.sum(0)) / number(fit.df))
    return values, errors.reshape(points.shape, order="F")


def _interpolant(method: str, x: Data, y: Data) -> Any:
    from scipy import interpolate

    if method == "spline":
        return interpolate.CubicSpline(x, y)
    if method in ("pchip", "cubic"):
        return interpolate.PchipInterpolator(x, y)
    if method == "linear":
        return interpolate.make_interp_spline(x, y, k=1, check_finite=False)
    limits = {
        "nearest": ((x[1:] + x[:-1]) / 2, "right"),
        "previous": (x[1:], "right"),
        "next": (x[:-1], "left"),
    }
    if method not in limits:
        raise UnsupportedError(f"The interpolation method {method!r} is not supported.")
    return lambda at: y[np.searchsorted(limits[method][0], at, limits[method][1])]  # type: ignore[call-overload]


@builtin()
def interp1(x: Any, y: Any, at: Any = None, method: Any = "linear", outside: Any = None) -> Data:
    if at is None or is_text(at):
        x, y, at, method = np.arange(max(nd(x).shape)) + 1, x, y, at or method
    name, order, points = text(method).lower().lstrip("*"), vector(x).argsort(), vector(at)
    values = vector(y)[:, np.newaxis] if is_vector(nd(y)) else floats(y)
    result = _interpolant(name, vector(x)[order], values[order])(points)
    if not is_text(outside) and (outside is not None or name not in ("spline", "pchip", "cubic")):
        inside = (points >= vector(x).min()) & (points <= vector(x).max())
        result[~inside] = np.nan if outside is None else number(outside)
    return result.reshape(nd(at).shape, order="F") if is_vector(nd(y)) else result


def _define_spline(method: str) -> None:
    def body(x: Any, y: Any, at: Any) -> Data:
        return interp1(x, y, at, method) if is_vector(nd(y)) else interp1(x, nd(y).T, at, method).T

    define(method, body)


_define_spline("spline")
_define_spline("pchip")


@builtin()
def griddata(x: Any, y: Any, z: Any, xq: Any, yq: Any, method: Any = "linear") -> Data:
    from scipy import interpolate

    if text(method) not in ("linear", "nearest"):
        raise UnsupportedError("griddata is supported with the methods 'linear' and 'nearest'.")
    return interpolate.griddata(
        (vector(x), vector(y)), vector(z), (floats(xq), floats(yq)), text(method)
    )


@builtin()
def interp2(x: Any, y: Any, z: Any, xq: Any, yq: Any, method: Any = "linear") -> Data:
    from scipy.interpolate import interpn

    if text(method) not in ("linear", "nearest"):
        raise UnsupportedError("interp2 is supported with the methods 'linear' and 'nearest'.")
    grid = np.unique(floats(y)), np.unique(floats(x))
    return interpn(grid, floats(z), (floats(yq), floats(xq)), text(method), bounds_error=False)


@builtin()
def filter_(b: Any, a: Any, x: Any, state: Any = None, dimension: Any = None) -> tuple[Data, Data]:
    from scipy.signal import lfilter

    data, axis = along(floats(x), dimension)
    lines = np.moveaxis(data, axis, 0)
    start = np.zeros((max(nd(a).size, nd(b).size) - 1, *lines.shape[1:]))
    if state is not None and nd(state).size:
        start += floats(state).reshape(len(start), -1)
    result, final = lfilter(vector(b), vector(a), lines, 0, start)
    return np.moveaxis(result, 0, axis), final


@builtin()
def conv2(a: Any, b: Any, part: Any = "full") -> Data:
    from scipy.signal import convolve2d

    full = convolve2d(floats(a), floats(b))
    cuts = {
        "full": lambda m, n: slice(None),
        "same": lambda m, n: slice(n // 2, n // 2 + m),
        "valid": lambda m, n: slice(n - 1, m),
    }
    return full[tuple(map(cuts[text(part)], nd(a).shape, nd(b).shape))]


@builtin()
def conv(a: Any, b: Any, part: Any = "full") -> Data:
    result = conv2(vector(a), vector(b), part)
    longer = a if nd(a).size > nd(b).size or text(part) != "full" else b
    return result if len(nd(longer)) == 1 else result.T


@builtin()
def movmean(x: Any, window: Any, dimension: Any = None) -> Data:
    data, axis = along(floats(x), dimension)
    back, ahead = (
        map(int, vector(window))
        if nd(window).size == 2
        else (whole(window) // 2, (whole(window) - 1) // 2)
    )
    lines = np.moveaxis(data, axis, 0)
    return np.stack(
        [lines[max(k - back, 0) : k + ahead + 1].mean(0) for k in range(len(lines))], axis
    )


@builtin()
def smooth(y: Any, span: Any = 5) -> Data:
    values, reach = vector(y), (whole(span) - 1) // 2
    reaches = [min(reach, k, len(values) - 1 - k) for k in range(len(values))]
    return np.array([[values[k - r : k + r + 1].mean()] for k, r in enumerate(reaches)])


@builtin()
def gradient(x: Any, across: Any = 1, down: Any = None) -> tuple[Data, ...]:
    data = floats(x)
    axes = [along(data)[1]] if is_vector(data) else [1, 0]
    spacings = map(number, [across, across if down is None else down])
    return tuple(np.gradient(data, h, axis=axis) for h, axis in zip(spacings, axes))


def _define_transform(name: str) -> None:
    def body(x: Any, length: Any = None, dimension: Any = None) -> Data:
        data, axis = along(floats(x), dimension)
        n = whole(length) if length is not None and nd(length).size else None
        return np.real_if_close(getattr(np.fft, name)(data, n, axis), 10 * (name == "ifft") + 1.01)

    define(name, body)


_define_transform("fft")
_define_transform("ifft")
define(
    "pol2cart",
    lambda angle, r: (floats(r) * np.cos(floats(angle)), floats(r) * np.sin(floats(angle))),
)
define("cart2pol", lambda x, y: (np.atan2(floats(y), floats(x)), np.hypot(floats(x), floats(y))))
define("fftshift", lambda x: np.fft.fftshift(nd(x)))
define("roots", lambda p: narrowed(np.roots(vector(p)))[:, np.newaxis])
define("poly", lambda x: np.poly(vector(x) if is_vector(nd(x)) else floats(x)))
define("vander", lambda x: np.vander(vector(x)))
define("polyder", lambda p: np.polyder(vector(p)))


@builtin()
def nchoosek(items: Any, count: Any) -> Any:
    k = whole(count)
    if nd(items).size == 1:
        return float(math.comb(whole(items), k))
    checked([math.comb(nd(items).size, k), k])
    return np.array(list(itertools.combinations(flat(nd(items)), k)))


@builtin()
def perms(items: Any) -> Data:
    checked([math.factorial(nd(items).size), nd(items).size])
    return np.array(list(itertools.permutations(flat(nd(items))[::-1])))


@builtin()
def delaunayn(points: Any) -> Data:
    from scipy.spatial import Delaunay

    return Delaunay(floats(points)).simplices + 1.0


@builtin()
def dsearchn(points: Any, *rest: Any) -> tuple[Data, Data]:
    from scipy.spatial.distance import cdist

    distances = cdist(floats(rest[-1]), floats(points))
    return distances.argmin(1, keepdims=True) + 1, distances.min(1, keepdims=True)


def _hills(x: Data, y: Data) -> Data:
    return (
        3 * (1 - x) ** 2 * np.exp(-(x**2) - (y + 1) ** 2)
        - 10 * (x / 5 - x**3 - y**5) * np.exp(-(x**2) - y**2)
        - np.exp(-((x + 1) ** 2) - y**2) / 3
    )


@builtin()
def peaks(x: Any = 49, y: Any = None, *, nargout: int) -> Any:
    if y is None:
        side = np.linspace(-3, 3, whole(x)) if nd(x).size == 1 else vector(x)
        x, y = np.meshgrid(side, side)
    z = _hills(floats(x), floats(y))
    return (x, y, z) if nargout > 1 else z
