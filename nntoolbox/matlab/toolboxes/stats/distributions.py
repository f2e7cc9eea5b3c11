"""The normal distribution, and random numbers from it and from others."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from nntoolbox import streams
from nntoolbox.arrays import shape_text
from nntoolbox.matlab.registry import builtin
from nntoolbox.matlab.toolboxes.stats.columns import is_given, real, real_matrix
from nntoolbox.matlab.values.bases import MatlabError
from nntoolbox.matlab.values.dtypes import Data, checked, flat, padded, sizes, whole
from nntoolbox.options import Numbers, Word

_MOST_TRIALS = 1000  # that binornd draws one by one


def _parameters(function: str, *given: Any, counts: Sequence[Any] = ()) -> list[Data]:
    """Return parameters at one size, which is that of `counts` if there are any."""
    arrays = [real(function, x) for x in given]
    wanted = [sizes([real(function, n) for n in counts])] if counts else []
    ndim = max(map(len, [*wanted, *(x.shape for x in arrays)]))
    arrays = [padded(x, ndim) for x in arrays]
    try:
        shape = checked(np.broadcast_shapes(*(x.shape for x in arrays)))
        shape = (wanted[0] + (1,) * ndim)[:ndim] if wanted else shape
        return [np.broadcast_to(x, shape) for x in arrays]
    except ValueError:
        found = " and ".join(map(shape_text, [*(x.shape for x in arrays), *wanted]))
        raise MatlabError(f"The sizes given to {function} do not agree: {found}.") from None


@builtin()
def normpdf(x: Any, mean: Any = 0, deviation: Any = 1) -> Data:
    """Return the density of a normal distribution."""
    x, mean, sigma = _parameters("normpdf", x, mean, deviation)
    density = np.exp(-0.5 * ((x - mean) / sigma) ** 2) / (np.sqrt(2 * np.pi) * sigma)
    return np.where(sigma > 0, density, np.nan)


@builtin()
def normcdf(x: Any, mean: Any = 0, deviation: Any = 1, *, upper: Word[bool] = False) -> Data:
    """Return the chance that a normal number is at most `x`, or with 'upper' above it."""
    from scipy.special import ndtr

    x, mean, sigma = _parameters("normcdf", x, mean, deviation)
    z = np.where((sigma == 0) & (x == mean), np.inf, (x - mean) / sigma)
    return np.where(sigma >= 0, ndtr(-z if upper else z), np.nan)


@builtin()
def norminv(chance: Any, mean: Any = 0, deviation: Any = 1) -> Data:
    """Return the value that a normal number is below, with a given chance."""
    from scipy.special import ndtri

    chance, mean, sigma = _parameters("norminv", chance, mean, deviation)
    return np.where(sigma > 0, mean + sigma * ndtri(chance), np.nan)


@builtin()
def normrnd(mean: Any, deviation: Any, *counts: Any) -> Data:
    """Draw normal numbers with a mean and a standard deviation."""
    mean, sigma = _parameters("normrnd", mean, deviation, counts=counts)
    return np.where(sigma < 0, np.nan, streams.current().normal(*mean.shape) * sigma + mean)


@builtin()
def unifrnd(low: Any, high: Any, *counts: Any) -> Data:
    """Draw numbers evenly from between `low` and `high`."""
    a, b = (end / 2 for end in _parameters("unifrnd", low, high, counts=counts))
    return np.where(a > b, np.nan, a + b + (b - a) * (2 * streams.current().uniform(*a.shape) - 1))


@builtin()
def unidrnd(top: Any, *counts: Any) -> Data:
    """Draw whole numbers from 1 to `top`."""
    [top] = _parameters("unidrnd", top, counts=counts)
    draws = np.ceil(top * streams.current().uniform(*top.shape))
    return np.where((top > 0) & (top % 1 == 0), draws, np.nan)


@builtin()
def exprnd(mean: Any, *counts: Any) -> Data:
    """Draw exponential numbers with a mean."""
    [mean] = _parameters("exprnd", mean, counts=counts)
    return np.where(mean < 0, np.nan, -mean * np.log(streams.current().uniform(*mean.shape)))


@builtin()
def binornd(trials: Any, chance: Any, *counts: Any) -> Data:
    """Draw how many of some trials succeed, each with a given chance."""
    n, p = _parameters("binornd", trials, chance, counts=counts)
    is_valid = (n >= 0) & (n % 1 == 0) & (p >= 0) & (p <= 1)
    most, uniform = int(n[is_valid].max(initial=0)), streams.current().uniform
    if most > _MOST_TRIALS:
        from scipy.stats import binom

        successes = binom.isf(uniform(*n.shape), n, p)
    else:
        successes = sum((uniform(*n.shape) < p) & (trial < n) for trial in range(most))
    return np.where(is_valid, successes, np.nan)


def _square_root(covariance: Data) -> Data:
    """Return a matrix T for which T'T is the covariance. A row stands for a diagonal."""
    matrix = np.diag(flat(covariance)) if len(covariance) == 1 else covariance
    tolerance = 1e-10 * abs(matrix).max(initial=0)
    if matrix.shape == matrix.T.shape and (abs(matrix - matrix.T) <= tolerance).all():
        try:
            return np.linalg.cholesky(matrix).T
        except np.linalg.LinAlgError:
            variances, axes = np.linalg.eigh(matrix)
            if variances.min() >= -tolerance:
                return (axes * np.sqrt(abs(variances))).T[variances > tolerance]
    raise MatlabError("mvnrnd needs a covariance that is symmetric and positive semi-definite.")


@builtin()
def mvnrnd(mean: Any, covariance: Any, count: Numbers = None) -> Data:
    """Draw rows from a normal distribution of several variables.

    There are `count` rows, or one for each row of the mean or each page of the covariance.
    """
    centres, pages = real_matrix("mvnrnd", mean), padded(real("mvnrnd", covariance), 3)
    width = pages.shape[1]
    centres = centres.T if centres.shape == (width, 1) else centres
    rows = whole(count) if is_given(count) else max(len(centres), pages.shape[2])
    if centres.shape[1] != width or {len(centres), pages.shape[2]} - {1, rows} or rows < 0:
        raise MatlabError("The sizes of the mean, the covariance and the count do not agree.")
    checked([rows, width])
    roots = [_square_root(page) for page in np.moveaxis(pages, 2, 0)]
    each = rows if len(roots) == 1 else 1
    return centres + np.vstack([streams.current().normal(each, len(t)) @ t for t in roots])
