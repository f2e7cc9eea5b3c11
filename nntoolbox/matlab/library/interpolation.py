"""Values between samples, on a line, on a grid, and among scattered points."""

from typing import Any, Literal

import numpy as np

from nntoolbox.errors import UnsupportedError
from nntoolbox.matlab.library.conversions import vector
from nntoolbox.matlab.registry import builtin
from nntoolbox.matlab.values.arithmetic import expanded
from nntoolbox.matlab.values.bases import MatlabError
from nntoolbox.matlab.values.dtypes import (
    Data,
    checked,
    flat,
    floats,
    is_text,
    is_vector,
    nd,
    number,
    padded,
    text,
    whole,
)
from nntoolbox.options import Numbers, Word, choose

_SMOOTH = ("spline", "pchip", "makima")  # these extrapolate unless told otherwise
_ON_A_LINE = ("linear", "nearest", "next", "previous", "cubic", "v5cubic", *_SMOOTH)
_ON_A_GRID = ("linear", "nearest", "cubic", "spline")


def _sorted(places: Data, values: Data) -> tuple[Data, Data]:
    """Return places in rising order, with their rows of values."""
    if len(places) != len(values) or len(places) < 2:
        raise MatlabError("Interpolation needs two or more sample points, and a value for each.")
    order = places.argsort()
    if not np.isfinite(places).all() or not np.diff(places[order]).all():
        raise MatlabError("The sample points must be finite and all different.")
    return places[order], values[order]


def _is_even(places: Data) -> bool:
    return np.allclose(np.diff(places), np.ptp(places) / (len(places) - 1), 1e-9, 0)


def _stencil(method: str, places: Data, at: Data) -> list[tuple[Data, Data]]:
    """Return the samples that each result is a sum of, with their weights."""
    k = np.clip(np.searchsorted(places, at, "right") - 1, 0, len(places) - 2)
    t = (at - places[k]) / (places[k + 1] - places[k])
    if method == "linear" or (method == "cubic" and len(places) < 3):
        return [(k, 1 - t), (k + 1, t)]
    if method != "cubic":
        is_after = {"nearest": t >= 0.5, "next": t > 0, "previous": t >= 1}[method]
        is_lost = np.isnan(t) | ((t > 1) if method == "next" else (t < 0) & (method == "previous"))
        return [(k + is_after, np.where(is_lost, np.nan, 1))]
    # Keys's cubic convolution. A sample beyond an end is 3 y(1) - 3 y(2) + y(3).
    w = (
        np.array([[-1, 2, -1, 0], [3, -5, 0, 2], [-3, 4, 1, 0], [1, -1, 0, 0]])
        @ np.vander(t, 4).T
        / 2
    )
    last = len(places) - 2
    w += np.outer([-1, 3, -3, 1], w[0] * (k == 0)) + np.outer([1, -3, 3, -1], w[3] * (k == last))
    return [(np.clip(k + step - 1, 0, last + 1), w[step]) for step in range(4)]


def _weighted(weights: Data, values: Data) -> Data:
    """A sample with no weight has no effect, even if it is NaN."""
    weights = padded(weights, values.ndim)
    return np.where(weights == 0, 0, weights * values)


def _smooth(method: str, places: Data, values: Data, at: Data, ends: Any = "not-a-knot") -> Data:
    from scipy import interpolate

    if values.dtype.kind == "c":
        if ends != "not-a-knot":
            raise UnsupportedError("A spline with end slopes is supported only for real values.")
        real, imaginary = (_smooth(method, places, part, at) for part in (values.real, values.imag))
        return real + 1j * imaginary
    is_known = ~np.isnan(values).any(tuple(range(1, values.ndim)))
    places, values = _sorted(places[is_known], values[is_known])
    if not np.isfinite(values).all():
        raise MatlabError(f"The values for {method} must not be infinite.")
    if method == "spline":
        return interpolate.CubicSpline(places, values, bc_type=ends)(at)
    if method == "pchip" or len(places) < 3:
        return interpolate.PchipInterpolator(places, values)(at)
    return interpolate.Akima1DInterpolator(places, values, method="makima", extrapolate=True)(at)


def _split_at_method(
    function: str, arguments: tuple[Any, ...], methods: tuple[str, ...], refused: str
) -> tuple[tuple[Any, ...], str, Any]:
    """Return the arrays of a call, its method, and what follows that for points outside."""
    count = next((k for k, x in enumerate(arguments) if is_text(x)), len(arguments))
    if count == len(arguments) > 4 and function == "interp1" and not nd(arguments[3]).size:
        arguments, count = (*arguments[:3], "", *arguments[4:]), 3
    word, *outside = arguments[count:] or [""]
    if len(outside) > 1:
        raise MatlabError(f"After its method, {function} takes only a value for points outside.")
    method = choose(function, text(word).lstrip("*") or "linear", methods, refused.split())
    return arguments[:count], method, outside[0] if outside else None


@builtin()
def interp1(first: Any, second: Numbers, *more: Any) -> Data:
    """Values between samples: interp1(x, y, at, method, outside), where x may be left out.

    The method is linear, nearest, next, previous, cubic, spline, pchip or makima. `outside` is
    'extrap', or the value for points beyond the samples.
    """
    arrays, method, outside = _split_at_method("interp1", (first, second, *more), _ON_A_LINE, "pp")
    if len(arrays) not in (2, 3):
        raise MatlabError("interp1 takes x, y and the points to find, and then a method.")
    *x, y, at = map(floats, arrays)
    values, points = flat(y) if is_vector(y) else y, flat(at)
    places, values = _sorted(flat(x[0]) if x else np.arange(1.0, len(values) + 1), values)
    if method.endswith("cubic"):
        method = "cubic" if _is_even(places) else "spline"
    if method in _SMOOTH:
        result = _smooth(method, places, values, points)
    else:
        result = np.sum([_weighted(w, values[k]) for k, w in _stencil(method, places, points)], 0)
    if is_text(outside):
        choose("interp1", text(outside), ["extrap"], ["pp"])
    is_beyond = (points < places[0]) | (points > places[-1])
    if outside is not None and not is_text(outside):
        result[is_beyond] = number(outside)
    elif method == "cubic" or (outside is None and method not in _SMOOTH):
        result[is_beyond] = np.nan
    shape = at.shape if is_vector(y) or not is_vector(at) else (at.size,)
    return result.astype(y.dtype).reshape(shape + values.shape[1:], order="F")


def _of_curves(method: str, x: Any, y: Any, at: Any) -> Data:
    """Interpolate the last dimension of y. Two values too many are a spline's end slopes."""
    if at is None:
        raise UnsupportedError(f"{method} is supported with the points to find, not as a struct.")
    data, ends = floats(y), "not-a-knot"
    values = flat(data) if is_vector(data) else np.moveaxis(data, -1, 0)
    if method == "spline" and len(values) == nd(x).size + 2:
        values, ends = values[1:-1], ((1, values[0]), (1, values[-1]))  # type: ignore[assignment]
    result = _smooth(method, *_sorted(vector(x), values), vector(at), ends).astype(data.dtype)
    return (
        result.reshape(nd(at).shape, order="F") if is_vector(data) else np.moveaxis(result, 0, -1)
    )


@builtin()
def spline(x: Any, y: Any, at: Numbers = None) -> Data:
    """Values of the cubic spline through samples. Two extra values of y are its end slopes."""
    return _of_curves("spline", x, y, at)


@builtin()
def pchip(x: Any, y: Any, at: Numbers = None) -> Data:
    """Values of a piecewise cubic through samples, which does not overshoot them."""
    return _of_curves("pchip", x, y, at)


def _grid_and_points(arrays: tuple[Any, ...]) -> tuple[Data, ...]:
    """Return x, y, z and the points' x and y from any form of ``interp2``."""
    if len(arrays) not in (1, 2, 3, 5):
        raise MatlabError("interp2 takes x, y, z and the x and y to find, and then a method.")
    z = floats(arrays[2 if len(arrays) == 5 else 0])
    if z.ndim > 2:
        raise MatlabError("interp2 needs a matrix of values.")
    y, x = (np.arange(1.0, n + 1) for n in z.shape)
    if len(arrays) == 5:
        across, down = map(floats, arrays[:2])
        x, y = (flat(v) if is_vector(v) else v[0] for v in (across, down.T))
        if not all(is_vector(v) or (v == v[0]).all() for v in (across, down.T)):
            raise MatlabError("interp2 needs x and y as meshgrid gives them.")
    if len(arrays) < 3:
        parts = 2 ** (whole(arrays[1]) if len(arrays) == 2 else 1)
        rows, columns = checked([(n - 1) * parts + 1 for n in z.shape])
        arrays = 1 + np.arange(columns) / parts, 1 + np.arange(rows)[:, np.newaxis] / parts
    return x, y, z, *expanded(np.broadcast_arrays, *map(floats, arrays[-2:]))


@builtin()
def interp2(first: Any, *more: Any) -> Data:
    """Values between the points of a grid: interp2(x, y, z, xq, yq, method, outside).

    x and y may be left out, and interp2(z, k) halves each step k times. The method is linear,
    nearest, cubic or spline.
    """
    arrays, method, outside = _split_at_method("interp2", (first, *more), _ON_A_GRID, "makima")
    if is_text(outside):
        raise MatlabError("After its method, interp2 takes a number for points outside.")
    x, y, z, xq, yq = _grid_and_points(arrays)
    y, z = _sorted(y, z)
    x, z = _sorted(x, z.T)
    across, down = flat(xq), flat(yq)
    if method == "spline" or (method == "cubic" and not (_is_even(x) and _is_even(y))):
        shares = _smooth("spline", y, np.eye(len(y)), down)
        result = (_smooth("spline", x, np.eye(len(x)), across) @ z * shares).sum(1)
    else:
        rows, columns = _stencil(method, y, down), _stencil(method, x, across)
        result = np.sum([_weighted(u * v, z[j, i]) for i, u in rows for j, v in columns], 0)
    if outside is not None or method != "spline":
        is_beyond = (across < x[0]) | (across > x[-1]) | (down < y[0]) | (down > y[-1])
        result[is_beyond] = np.nan if outside is None else number(outside)
    return result.astype(z.dtype).reshape(xq.shape, order="F")


def _biharmonic(points: Data, values: Data, queries: Data) -> Data:
    """Sandwell's spline, a sum of d² (ln d − 1) over the distances d to the samples."""
    from scipy.spatial.distance import cdist

    def green(at: Data) -> Data:
        checked([len(at), len(points)])
        distances = cdist(at, points)
        return distances**2 * (np.log(np.where(distances == 0, 1, distances)) - 1)

    return green(queries) @ np.linalg.solve(green(points), values)


@builtin(refuses="natural cubic")
def griddata(
    x: Any,
    y: Any,
    z: Any,
    xq: Numbers,
    yq: Numbers,
    *,
    method: Word[Literal["linear", "nearest", "v4"]] = "linear",
    nargout: int = 1,
) -> Any:
    """Values among scattered points of a surface. Repeated points count as their mean."""
    from scipy import interpolate, spatial

    x, y, z = floats(x), floats(y), floats(z)
    if is_vector(x) and is_vector(y) and z.shape == (y.size, x.size):
        x, y = np.meshgrid(x, y)
    if not x.size == y.size == z.size:
        raise MatlabError("griddata needs as many x and y as z.")
    points, groups = np.unique(np.column_stack([flat(x), flat(y)]), axis=0, return_inverse=True)
    values = np.bincount(groups.ravel(), flat(z)) / np.bincount(groups.ravel())
    xq, yq = expanded(np.broadcast_arrays, floats(xq), floats(yq))
    queries = np.column_stack([flat(xq), flat(yq)])
    try:
        found = (
            _biharmonic(points, values, queries)
            if method == "v4"
            else interpolate.griddata(points, values, queries, method)
        )
    except spatial.QhullError:
        raise MatlabError("The points are too few, or all on one line.") from None
    result = found.reshape(xq.shape, order="F")
    return (xq.copy(), yq.copy(), result) if nargout > 1 else result
