"""Polynomials, filters, transforms and nearest points."""

from typing import Any, Literal

import numpy as np

from nntoolbox.errors import UnsupportedError
from nntoolbox.matlab.library.dimensions import Missing, along, filled, is_given, omits, on_lines
from nntoolbox.matlab.runtime.registry import builtin
from nntoolbox.matlab.values.arithmetic import narrowed, solved
from nntoolbox.matlab.values.array import struct_of
from nntoolbox.matlab.values.dtypes import (
    Data,
    MatlabError,
    checked,
    common_dtype,
    flat,
    floats,
    is_text,
    is_vector,
    kind_of,
    nd,
    number,
    text,
)
from nntoolbox.options import Numbers, Word, choose

Part = Word[Literal["full", "same", "valid"]]


def vector(x: Any) -> Data:
    return flat(floats(x))


def _in_precision(result: Data, *operands: Any) -> Data:
    """A single among the operands makes the result single."""
    is_single = common_dtype([floats(x).real.dtype for x in operands]) == np.float32
    result = narrowed(result)
    return (
        result.astype(np.complex64 if result.dtype.kind == "c" else np.float32)
        if is_single
        else result
    )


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
        return (_in_precision(fitted.T, x, y),)
    residual = np.linalg.norm(values - powers @ fitted)
    details = {
        "R": np.linalg.qr(powers, "r"),
        "df": max(len(points) - len(fitted), 0),
        "normr": residual,
        "rsquared": 1 - (residual / np.linalg.norm(values - values.mean())) ** 2,
    }
    return _in_precision(fitted.T, x, y), struct_of(details), scale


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
    values = _in_precision(values, coefficients, x)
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
def filter_(
    b: Any, a: Any, x: Any, state: Numbers = None, dimension: Numbers = None
) -> tuple[Data, Data]:
    """Pass each column through the filter b / a. A second output is its final state."""
    from scipy.signal import lfilter

    if not nd(b).size or not vector(a)[:1].any():
        raise MatlabError("filter needs coefficients, and a(1) must not be zero.")
    data, axis = along(floats(x), dimension)
    lines = np.moveaxis(data, axis, 0)
    start = np.zeros((max(nd(a).size, nd(b).size) - 1, *lines.shape[1:]))
    if is_given(state):
        if nd(state).size not in (len(start), start.size):
            raise MatlabError(f"The state of this filter has {len(start)} rows.")
        is_shared = nd(state).size == len(start)
        start = (start.T + (vector(state) if is_shared else floats(state).reshape(start.shape).T)).T
    result, final = lfilter(vector(b), vector(a), lines, 0, start) if lines.size else (lines, start)
    return _in_precision(np.moveaxis(result, 0, axis), b, a, x), _in_precision(final, b, a, x)


def _convolved(a: Data, b: Data, part: str) -> Data:
    from scipy.signal import convolve2d

    if a.ndim > 2 or b.ndim > 2:
        raise MatlabError("A convolution needs vectors or matrices.")
    lengths = [max(m + n - 1, m, n) for m, n in zip(a.shape, b.shape)]
    full = convolve2d(a, b) if a.size and b.size else np.zeros(lengths)
    cuts = {
        "full": lambda m, n: slice(None),
        "same": lambda m, n: slice(n // 2, n // 2 + m),
        "valid": lambda m, n: slice(max(n - 1, 0), m),
    }
    return _in_precision(full[tuple(map(cuts[part], a.shape, b.shape))], a, b)


@builtin()
def conv2(a: Any, b: Any, matrix: Numbers = None, *, part: Part = "full") -> Data:
    """The convolution of two matrices, or of a matrix by a column a and a row b."""
    if matrix is None:
        return _convolved(floats(a), floats(b), part)
    if not (is_vector(nd(a)) and is_vector(nd(b))):
        raise MatlabError("With three arrays, conv2 needs two vectors and then a matrix.")
    return _convolved(floats(matrix), np.outer(vector(a), vector(b)), part)


@builtin()
def conv(a: Any, b: Any, *, part: Part = "full") -> Data:
    """The convolution of two vectors, which is the product of two polynomials."""
    if not (is_vector(nd(a)) and is_vector(nd(b))):
        raise MatlabError("conv needs two vectors. For matrices, use conv2.")
    result = _convolved(vector(a)[np.newaxis], vector(b)[np.newaxis], part)
    longer = a if nd(a).size > nd(b).size or part != "full" else b
    return result if len(nd(longer)) == 1 else result.T


def _reach(window: Any) -> tuple[int, int]:
    """Return how many elements a window has before its centre, and how many after."""
    given = vector(window)
    if given.size == 2 and (given >= 0).all():
        return int(given[0]), int(given[1])
    if given.size != 1 or not given[0] > 0:
        raise MatlabError("A window is a positive length, or the counts [before after].")
    return int(given[0] // 2), int(np.ceil(given[0] / 2)) - 1


@builtin(refuses="SamplePoints")
def movmean(
    x: Any,
    window: Numbers,
    dimension: Numbers = None,
    *,
    missing: Missing = "includenan",
    Endpoints: Any = "shrink",
) -> Data:
    """The mean of a sliding window. 'Endpoints' is 'shrink', 'discard', 'fill' or a number."""
    ends = "fill"
    if is_text(Endpoints):
        ends = choose("movmean", text(Endpoints), ["shrink", "discard", "fill"])
    padding = 0 if ends != "fill" else np.nan if is_text(Endpoints) else number(Endpoints)
    before, after = _reach(window)

    def sums(lines: Data) -> Data:
        windows = np.lib.stride_tricks.sliding_window_view(lines, before + after + 1, 0)
        return windows.sum(-1, lines.dtype)

    def means(lines: Data) -> Data:
        if not len(lines):
            return lines
        checked([len(lines) + before + after, lines.shape[1]])
        margins = (before, after), (0, 0)
        values = np.pad(lines, margins, constant_values=padding)
        counts = np.pad(np.ones_like(lines.real), margins, constant_values=ends == "fill")
        if omits(missing):
            counts[np.isnan(values)] = 0
        result = sums(filled(values, missing, 0)) / sums(counts)
        return result[before : max(len(lines) - after, 0)] if ends == "discard" else result

    return on_lines(means, *along(floats(x), dimension))


@builtin(refuses="lowess loess sgolay rlowess rloess")
def smooth(
    y: Any, span: Numbers = 5, later_span: Numbers = None, *, moving: Word[bool] = True
) -> Data:
    """A moving average as a column, leaving out NaN. A span below 1 is a share of the points."""
    if nd(span).size > 1:  # smooth(x, y, span)
        steps = np.diff(vector(y))
        if (
            nd(y).size != nd(span).size
            or not (steps > 0).all()
            or not np.allclose(steps, steps[0], 1e-9, 0)
        ):
            raise UnsupportedError("smooth(x, y) is supported only for x in equal rising steps.")
        return smooth(span, 5 if later_span is None else later_span)
    if later_span is not None or not number(span) > 0:
        raise MatlabError("smooth takes y and one positive span.")
    values = vector(y)
    width = np.ceil(number(span) * values.size) if number(span) < 1 else number(span)
    reaches = [min(int(width - 1) // 2, k, values.size - 1 - k) for k in range(values.size)]
    windows = [values[k - reach : k + reach + 1] for k, reach in enumerate(reaches)]
    return np.array([np.nansum(w) / (~np.isnan(w)).sum() for w in windows]).reshape(-1, 1)


def _to_transform(x: Any, length: int | None, dimension: Any) -> tuple[Data, int]:
    """Return data cut, or padded with zeros, to a length along the axis of a transform."""
    data, axis = along(floats(x), dimension)
    if length is None:
        return data, axis
    if length < 0:
        raise MatlabError("The length of a transform cannot be negative.")
    checked([length, data.size // max(data.shape[axis], 1)])
    extra = max(length - data.shape[axis], 0)
    return on_lines(lambda lines: np.pad(lines[:length], [(0, extra), (0, 0)]), data, axis), axis


@builtin()
def fft(x: Any, length: int | None = None, dimension: Numbers = None) -> Data:
    """The discrete Fourier transform of each column, or of a vector."""
    from scipy import fft as transforms  # for real data, its result is exactly symmetric

    data, axis = _to_transform(x, length, dimension)
    return narrowed(transforms.fft(data, axis=axis)) if data.size else data


@builtin()
def ifft(
    x: Any,
    length: int | None = None,
    dimension: Numbers = None,
    *,
    symmetry: Word[Literal["nonsymmetric", "symmetric"]] = "nonsymmetric",
) -> Data:
    """The inverse of fft. It is real for conjugate symmetric data, or if told 'symmetric'."""
    data, axis = _to_transform(x, length, dimension)
    if not data.size:
        return data
    if symmetry == "symmetric" or (data == np.roll(np.flip(data, axis), 1, axis).conj()).all():
        return np.fft.irfft(data, data.shape[axis], axis)
    return narrowed(np.fft.ifft(data, axis=axis))


@builtin()
def fftshift(x: Any, dimension: Numbers = None) -> Data:
    """Swap the halves of each dimension, so that frequency zero is in the middle."""
    return (
        np.fft.fftshift(nd(x)) if dimension is None else np.fft.fftshift(*along(nd(x), dimension))
    )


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
