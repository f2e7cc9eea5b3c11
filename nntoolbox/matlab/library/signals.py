"""Filters, convolutions, moving averages and Fourier transforms."""

from typing import Any, Literal

import numpy as np

from nntoolbox.errors import UnsupportedError
from nntoolbox.matlab.library.conversions import in_precision, vector
from nntoolbox.matlab.library.dimensions import Missing, along, filled, is_given, omits, on_lines
from nntoolbox.matlab.registry import builtin
from nntoolbox.matlab.values.arithmetic import narrowed
from nntoolbox.matlab.values.bases import MatlabError
from nntoolbox.matlab.values.dtypes import (
    Data,
    checked,
    floats,
    is_text,
    is_vector,
    nd,
    number,
    text,
)
from nntoolbox.options import Numbers, Word, choose

Part = Word[Literal["full", "same", "valid"]]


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
    return in_precision(np.moveaxis(result, 0, axis), b, a, x), in_precision(final, b, a, x)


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
    return in_precision(full[tuple(map(cuts[part], a.shape, b.shape))], a, b)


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
