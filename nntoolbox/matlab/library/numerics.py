"""Polynomials, nearest points and a sample surface."""

from typing import Any

import numpy as np

from nntoolbox.matlab.library.conversions import in_precision, vector
from nntoolbox.matlab.library.dimensions import is_given
from nntoolbox.matlab.registry import builtin
from nntoolbox.matlab.values.arithmetic import narrowed, solved
from nntoolbox.matlab.values.array import struct_of
from nntoolbox.matlab.values.bases import MatlabError
from nntoolbox.matlab.values.dtypes import (
    Data,
    checked,
    flat,
    floats,
    is_vector,
    kind_of,
    nd,
    number,
)
from nntoolbox.options import Numbers


@builtin()
def polyfit(x: Any, y: Any, degree: int, *, nargout: int = 1) -> tuple[Any, ...]:
    """The least-squares polynomial. [p, S, mu] adds details for polyval, and first scales x."""
    points, values = vector(x), vector(y)[:, np.newaxis]
    if len(points) != len(values) or degree < 0:
        raise MatlabError("polyfit needs as many x as y, and a degree from 0 up.")
    scale = np.array([[points.mean()], [points.std(ddof=1)]]) if nargout > 2 else np.array([0, 1])
    checked([len(points), degree + 1])
    powers = np.vander((points - scale[0]) / scale[1], degree + 1)
    fitted = solved(powers, values)
    if nargout < 2:
        return (in_precision(fitted.T, x, y),)
    residual = np.linalg.norm(values - powers @ fitted)
    details = {
        "R": np.linalg.qr(powers, "r"),
        "df": max(len(points) - len(fitted), 0),
        "normr": residual,
        "rsquared": 1 - (residual / np.linalg.norm(values - values.mean())) ** 2,
    }
    return in_precision(fitted.T, x, y), struct_of(details), scale


@builtin()
def polyval(
    coefficients: Any, x: Any, fit: Numbers = None, scale: Numbers = None, *, nargout: int = 1
) -> Any:
    """A polynomial's values. With polyfit's S, a second output gives their standard errors."""
    if (nargout > 1 or is_given(fit)) and (fit is None or kind_of(fit) != "V"):
        raise MatlabError("The third argument of polyval is the struct S that polyfit gives.")
    if scale is not None and nd(scale).size != 2:
        raise MatlabError("The fourth argument of polyval is the mu that polyfit gives.")
    points = floats(x) if scale is None else (floats(x) - vector(scale)[0]) / vector(scale)[1]
    first, *others = vector(coefficients).tolist() or [0.0]
    values = np.full(points.shape, first)
    for coefficient in others:  # NumPy starts from 0 * x, which is NaN at Inf
        values = values * points + coefficient
    values = in_precision(values, coefficients, x)
    if nargout < 2:
        return values
    leverage = solved(nd(fit.R).T, np.vander(flat(points), nd(coefficients).size).T) ** 2
    errors = number(fit.normr) * np.sqrt((1 + leverage.sum(0)) / number(fit.df))
    return values, errors.reshape(points.shape, order="F")


@builtin()
def roots(coefficients: Any) -> Data:
    """The roots of a polynomial, as a column."""
    data = floats(coefficients)
    if (data.size and not is_vector(data)) or not np.isfinite(data).all():
        raise MatlabError("roots needs a vector of finite numbers.")
    return narrowed(np.roots(flat(data)))[:, np.newaxis]


@builtin()
def poly(x: Any) -> Data:
    """The polynomial that has these roots, or a square matrix's characteristic polynomial."""
    data = floats(x)
    if not is_vector(data) and data.shape != data.shape[:1] * 2:
        raise MatlabError("poly needs a vector or a square matrix.")
    values = flat(data) if is_vector(data) else np.linalg.eigvals(data)
    return np.poly(values[np.isfinite(values)])


@builtin()
def polyder(p: Any, q: Numbers = 1, *, nargout: int = 1) -> Any:
    """The derivative of a polynomial or of a product, or with two outputs that of a quotient."""
    a, b = np.poly1d(vector(p)), np.poly1d(vector(q))
    if nargout < 2:
        return (a * b).deriv().coeffs
    return (a.deriv() * b - a * b.deriv()).coeffs, (b * b).coeffs


@builtin()
def vander(x: Any) -> Data:
    """The matrix whose columns are falling powers of a vector."""
    checked([nd(x).size] * 2)
    return np.vander(vector(x)).astype(floats(x).dtype)


@builtin()
def delaunayn(points: Any) -> Data:
    """The Delaunay triangulation of points in rows: the corners of each simplex."""
    from scipy.spatial import Delaunay, QhullError

    data = floats(points)
    if data.shape[1] == 1:
        order = data[:, 0].argsort() + 1
        return np.column_stack([order[:-1], order[1:]])
    try:
        return Delaunay(data).simplices + 1.0
    except QhullError:
        raise MatlabError("The points are too few, or too flat, to triangulate.") from None


@builtin()
def dsearchn(points: Any, second: Numbers, queries: Numbers = None) -> tuple[Data, Data]:
    """The nearest point to each query, and its distance. A triangulation may come second."""
    from scipy.spatial.distance import cdist

    known, wanted = floats(points), floats(second if queries is None else queries)
    if known.shape[1:] != wanted.shape[1:]:
        raise MatlabError("dsearchn needs points and queries with the same count of columns.")
    distances = cdist(wanted, known)
    return distances.argmin(1, keepdims=True) + 1, distances.min(1, keepdims=True)


def _hills(x: Data, y: Data) -> Data:
    return (
        3 * (1 - x) ** 2 * np.exp(-(x**2) - (y + 1) ** 2)
        - 10 * (x / 5 - x**3 - y**5) * np.exp(-(x**2) - y**2)
        - np.exp(-((x + 1) ** 2) - y**2) / 3
    )


@builtin()
def peaks(x: Numbers = 49, y: Numbers = None, *, nargout: int = 1) -> Any:
    """A sample surface with three peaks, on a grid of a size or at given points."""
    if y is None:
        checked([int(number(x)) if nd(x).size == 1 else nd(x).size] * 2)
        side = np.linspace(-3, 3, int(number(x))) if nd(x).size == 1 else vector(x)
        x, y = np.meshgrid(side, side)
    z = _hills(floats(x), floats(y))
    return (x, y, z) if nargout > 1 else z
