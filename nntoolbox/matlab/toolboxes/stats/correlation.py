"""Covariance and correlation: between variables, and along a series."""

import functools
import itertools
from typing import Any, Literal

import numpy as np

from nntoolbox.errors import CallError
from nntoolbox.matlab.registry import FUNCTIONS, Gives, builtin
from nntoolbox.matlab.toolboxes.stats.columns import (
    flag_of,
    is_given,
    real_matrix,
    real_vector,
)
from nntoolbox.matlab.values.arithmetic import mismatch
from nntoolbox.matlab.values.array import wrap
from nntoolbox.matlab.values.bases import MatlabError
from nntoolbox.matlab.values.dtypes import Data, checked, flat, floats, is_vector, nd, number, whole
from nntoolbox.options import Word

Rows = Literal["all", "complete", "pairwise"]
_MOST_PERMUTED = 9  # up to so many observations, a rank correlation's p-value is exact


def _variables(x: Any, y: Any) -> Data:
    """Return the variables as columns."""
    if y is not None:
        if nd(x).size != nd(y).size:
            raise mismatch(nd(x), nd(y), "a correlation")
        return np.column_stack([flat(floats(x)), flat(floats(y))])
    if (data := floats(x)).ndim > 2:
        raise MatlabError("A covariance or correlation needs a vector or a matrix.")
    return data.reshape(data.size, 1) if is_vector(data) or data.shape == (0, 0) else data


def complete(data: Data) -> Data:
    """Return the rows that have no NaN."""
    return data[~np.isnan(data).any(1)]


def covariance(data: Data, is_biased: int = 0) -> Data:
    """Return the covariances of a matrix's columns."""
    centred = data - data.sum(0) / len(data)
    return centred.conj().T @ centred / (len(data) - (len(data) > 1 and not is_biased))


def _pairs(a: Data, b: Data) -> list[Data]:
    """Return each column of `a` beside each of `b`, in the rows where both have values."""
    return [complete(np.column_stack(pair)) for pair in itertools.product(a.T, b.T)]


@builtin()
def cov(
    x: Any,
    y: Any = None,
    biased: Any = None,
    *,
    missing: Word[
        Literal["includenan", "includemissing", "omitrows", "partialrows"]
    ] = "includenan",
) -> Data:
    """Return the covariances of a matrix's columns, or of two arrays. The flag 1 divides by n."""
    if y is not None and biased is None and nd(y).size == 1 and (nd(x).size != 1 or y in (0, 1)):
        y, biased = None, y
    data, is_biased = _variables(x, y), flag_of("cov", biased, 0)
    if missing == "partialrows":
        each = [covariance(pair, is_biased)[0, 1] for pair in _pairs(data, data)]
        return np.reshape(each, (data.shape[1],) * 2)
    return covariance(complete(data) if missing == "omitrows" else data, is_biased)


def _pearson(a: Data, b: Data) -> Data:
    left, right = (data - data.sum(0) / len(data) for data in (a, b))
    lengths = np.outer(*(np.sqrt((abs(data) ** 2).sum(0)) for data in (left, right)))
    r = left.conj().T @ right / lengths
    return r / np.maximum(abs(r), 1)


def _t_tails(r: Data, count: Any) -> Data:
    """Return the chances of a correlation at most and at least `r`, if there is truly none."""
    from scipy.special import stdtr

    t = r.real * np.sqrt((count - 2) / (1 - r.real**2))
    return np.array([stdtr(count - 2, t), stdtr(count - 2, -t)])


def _with_unit_diagonal(r: Data) -> Data:
    np.fill_diagonal(r, np.sign(r.diagonal().real))
    return r


@builtin()
def corrcoef(
    x: Any, y: Any = None, *, Rows: Rows = "all", Alpha: float = 0.05, nargout: int = 1
) -> tuple[Data, ...]:
    """Return the correlations of a matrix's columns, or of two arrays.

    The other outputs are the p-values, and the lower and upper limits of confidence.
    """
    if not 0 < Alpha < 1:
        raise MatlabError("'Alpha' is a number between 0 and 1.")
    data = complete(_variables(x, y)) if Rows == "complete" else _variables(x, y)
    r, count = _pearson(data, data), np.array(float(len(data)))
    if Rows == "pairwise":
        pairs = _pairs(data, data)
        r = np.reshape([_pearson(pair, pair)[0, 1] for pair in pairs], r.shape)
        count = np.reshape([float(len(pair)) for pair in pairs], r.shape)
    r = _with_unit_diagonal(r)
    if nargout < 2:
        return (r,)
    if r.dtype.kind == "c":
        raise MatlabError("corrcoef has no p-values for complex numbers.")
    from scipy.special import ndtri

    reach = np.where(count > 3, ndtri(1 - Alpha / 2) / np.sqrt(count - 3), np.nan)
    outputs = [
        2 * _t_tails(r, count).min(0),
        *(np.tanh(np.arctanh(r) + z) for z in (-reach, reach)),
    ]
    for output in outputs:
        np.fill_diagonal(output, r.diagonal())
    return r, *outputs


@functools.cache
def _orders(count: int) -> Data:
    return np.array(list(itertools.permutations(range(count))), np.int8)


def _kendall(a: Data, b: Data, with_tails: bool) -> list[float]:
    from scipy.stats import kendalltau

    if len(a) < 2:
        return [np.nan] * 3
    sides = ("less", "greater") if with_tails else ("less",)
    results = [kendalltau(a, b, alternative=side) for side in sides]
    return [results[0].statistic, results[0].pvalue, results[-1].pvalue]


def _correlations(a: Data, b: Data, kind: str, with_tails: bool) -> Data:
    """Return three tables: the correlations, and the chances of lower and of higher ones."""
    shape = (a.shape[1], b.shape[1], 3)
    if kind == "Kendall":
        found = [_kendall(*pair, with_tails) for pair in itertools.product(a.T, b.T)]
        return np.moveaxis(np.reshape(found, shape), 2, 0)
    if kind == "Spearman":
        from scipy.stats import rankdata

        a, b = rankdata(a, axis=0), rankdata(b, axis=0)
    r = _pearson(a, b)
    tails = _t_tails(r, len(a)) if with_tails else np.array([r, r])
    if with_tails and kind == "Spearman" and len(a) <= _MOST_PERMUTED:
        for i, j in np.argwhere(~np.isnan(r)):
            possible, seen = a[_orders(len(a)), i] @ b[:, j], a[:, i] @ b[:, j]
            tails[:, i, j] = (possible <= seen).mean(), (possible >= seen).mean()
    return np.array([r, *tails])


@builtin(refuses="Weights")
def corr(
    x: Any,
    y: Any = None,
    *,
    Type: Literal["Pearson", "Spearman", "Kendall"] = "Pearson",
    Rows: Rows = "all",
    Tail: Literal["both", "right", "left"] = "both",
    nargout: int = 1,
) -> tuple[Data, Data]:
    """Return the correlation of each column of `x` with each of `y`, and then the p-values.

    Spearman's p-value is exact for up to 9 rows, and from Student's t for more.
    """
    a, b = real_matrix("corr", x), real_matrix("corr", x if y is None else y)
    if len(a) != len(b):
        raise mismatch(a, b, "corr, which needs an observation in each row")
    if Rows == "complete":
        a, b = np.hsplit(complete(np.hstack([a, b])), [a.shape[1]])
    if Rows == "pairwise":
        each = [_correlations(p[:, :1], p[:, 1:], Type, nargout > 1) for p in _pairs(a, b)]
        r, left, right = np.reshape(each, (-1, 3)).T.reshape(3, a.shape[1], b.shape[1])
    else:
        r, left, right = _correlations(a, b, Type, nargout > 1)
    both = np.minimum(2 * np.minimum(left, right), 1)
    p = {"left": left, "right": right, "both": both}[Tail]
    if y is None:
        np.fill_diagonal(p, _with_unit_diagonal(r).diagonal())
    return r, p


def _lagged_products(a: Data, b: Data, most: int) -> Data:
    """Return the sums of ``a[n + lag] * conj(b[n])`` down the columns, for lags of ±`most`."""
    if most < 0:
        raise MatlabError("The largest lag cannot be negative.")
    length = max(len(a), len(b))
    size = 1 << (2 * length - 1).bit_length()
    checked([2 * most + 1 + size, a.shape[1]])
    sums = np.fft.ifft(np.fft.fft(a, size, 0) * np.fft.fft(b, size, 0).conj(), axis=0)
    lags = np.arange(-most, most + 1)
    sums = np.where(abs(lags[:, np.newaxis]) < length, sums[lags % size], 0)
    return sums if "c" in (a.dtype.kind, b.dtype.kind) else sums.real


@builtin()
def xcorr(
    x: Any,
    y: Any = None,
    most: Any = None,
    *,
    scale: Word[Literal["none", "biased", "unbiased", "normalized", "coeff"]] = "none",
) -> tuple[Data, Data]:
    """Return the cross-correlation of two series, or of one with itself, and then the lags.

    For a matrix, there is a column for each pair of its columns.
    """
    if most is None and y is not None and nd(y).size <= 1:
        y, most = None, y
    if not nd(x).size or (y is not None and not (is_vector(nd(x)) and is_vector(nd(y)))):
        raise MatlabError("xcorr needs two vectors, or one vector or matrix.")
    a, b = _variables(x, None), _variables(x if y is None else y, None)
    if len(a) != len(b) and scale != "none":
        raise MatlabError(f"xcorr with {scale!r} needs series of one length.")
    a, b, length = a.repeat(b.shape[1], 1), np.tile(b, a.shape[1]), max(len(a), len(b))
    reach = abs(whole(most)) if is_given(most) else length - 1
    sums, lags = _lagged_products(a, b, reach), np.arange(-reach, reach + 1)
    if scale in ("normalized", "coeff"):
        sums /= np.linalg.norm(a, axis=0) * np.linalg.norm(b, axis=0)
    elif scale != "none":
        sums /= length if scale == "biased" else np.maximum(length - abs(lags), 1)[:, np.newaxis]
    return sums.T if len(nd(x)) == 1 else sums, lags


def _plot_autocorrelation(lags: Data, values: Data, bound: float) -> None:
    commands: list[tuple[Any, ...]] = [
        ("stem", lags, values, "r", "filled"),
        ("yline", bound, "b"),
        ("yline", -bound, "b"),
        ("grid", "on"),
        ("xlabel", "Lag"),
        ("ylabel", "Sample Autocorrelation"),
        ("title", "Sample Autocorrelation Function"),
    ]
    for name, *arguments in commands:
        FUNCTIONS[name].call(*map(wrap, arguments), nargout=0)


@builtin(Gives.NOTHING, refuses="DataVariable")
def autocorr(
    y: Any,
    most: Any = None,
    order: Any = None,
    width: Any = None,
    *,
    NumLags: Any = None,
    NumMA: Any = None,
    NumSTD: Any = None,
    nargout: int,
) -> tuple[Data, ...] | None:
    """Return a series' autocorrelation, the lags and the bounds of noise, or else plot them.

    The bounds are 'NumSTD' (2) standard errors, for a moving average of order 'NumMA' (0).
    """
    series = real_vector("autocorr", y)
    if len(series) < 2 or np.isnan(series).any():
        raise MatlabError("autocorr needs two or more values, and no NaN. See fillmissing.")

    def setting(by_place: Any, by_name: Any, default: float) -> float:
        if is_given(by_place) and is_given(by_name):
            raise CallError("autocorr got one setting twice: by its position, and by its name.")
        return number(next(filter(is_given, (by_place, by_name)), default))

    count = whole(setting(most, NumLags, min(20, len(series) - 1)))
    averaged, errors = whole(setting(order, NumMA, 0)), setting(width, NumSTD, 2)
    if not 0 <= averaged < count < len(series) or errors < 0:
        raise MatlabError("autocorr needs 0 <= NumMA < NumLags < the length, and NumSTD >= 0.")
    centred = (series - series.mean())[:, np.newaxis]
    values, lags = _lagged_products(centred, centred, count)[count:, 0], np.arange(count + 1)
    values = values / values[0]
    bound = errors * np.sqrt((1 + 2 * (values[1 : averaged + 1] ** 2).sum()) / len(series))
    if not nargout:
        return _plot_autocorrelation(lags, values, bound)  # type: ignore[func-returns-value]
    shape = (1, -1) if len(nd(y)) == 1 else (-1, 1)
    return tuple(np.reshape(output, shape) for output in (values, lags, [bound, -bound]))
