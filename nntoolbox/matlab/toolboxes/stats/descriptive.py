"""Quantiles, and the shape of a distribution."""

from typing import Any, Literal

import numpy as np

from nntoolbox.matlab.registry import builtin
from nntoolbox.matlab.toolboxes.stats.columns import (
    Columns,
    counts,
    flag_of,
    means,
    quantiles,
    real,
)
from nntoolbox.matlab.values.bases import MatlabError
from nntoolbox.matlab.values.dtypes import Data, flat, is_vector
from nntoolbox.options import Word

Interpolation = Literal["midpoint", "exact", "inclusive", "exclusive"]


def _quantiles(data: Data, shares: Data, dimensions: Any, of_all: bool, method: str) -> Data:
    if not ((shares >= 0) & (shares <= 1)).all():
        raise MatlabError("Percentiles are from 0 to 100, and quantiles from 0 to 1.")
    columns = Columns(data, dimensions, of_all)
    found = quantiles(columns.data, flat(shares), "midpoint" if method == "exact" else method)
    if dimensions is None and not of_all and (is_vector(data) or data.shape == (0, 0)):
        return found.reshape(shares.shape, order="F")
    return columns.reduced(found)


@builtin(refuses="approximate")
def prctile(
    x: Any,
    percents: Any,
    dimensions: Any = None,
    *,
    all_: Word[bool] = False,
    Method: Interpolation = "midpoint",
) -> Data:
    """Return percentiles of data. NaN is left out."""
    shares = real("prctile", percents) / 100
    return _quantiles(real("prctile", x), shares, dimensions, all_, Method)


@builtin(refuses="approximate")
def quantile(
    x: Any,
    shares: Any,
    dimensions: Any = None,
    *,
    all_: Word[bool] = False,
    Method: Interpolation = "midpoint",
) -> Data:
    """Return quantiles of data, or for a whole number above 1 that many, evenly spaced."""
    wanted = real("quantile", shares)
    if wanted.size == 1 and (count := wanted.item()) > 1 and count.is_integer():
        wanted = np.arange(1, count + 1)[np.newaxis] / (count + 1)
    return _quantiles(real("quantile", x), wanted, dimensions, all_, Method)


def _standard_moment(data: Data, order: int) -> Data:
    centred = data - means(data)
    return means(centred**order) / means(centred**2) ** (order / 2)


@builtin()
def skewness(x: Any, biased: Any = 1, dimensions: Any = None, *, all_: Word[bool] = False) -> Data:
    """Return how lopsided data are. With the flag 0, the bias of a sample is corrected."""
    columns = Columns(real("skewness", x), dimensions, all_)
    found, n = _standard_moment(columns.data, 3), counts(columns.data)
    if not flag_of("skewness", biased, 1):
        found = np.where(n < 3, np.nan, found * np.sqrt(n * (n - 1)) / (n - 2))
    return columns.reduced(found)


@builtin()
def kurtosis(x: Any, biased: Any = 1, dimensions: Any = None, *, all_: Word[bool] = False) -> Data:
    """Return how heavy the tails of data are: 3 if normal. The flag is that of ``skewness``."""
    columns = Columns(real("kurtosis", x), dimensions, all_)
    found, n = _standard_moment(columns.data, 4), counts(columns.data)
    if not flag_of("kurtosis", biased, 1):
        excess = ((n + 1) * found - 3 * (n - 1)) * (n - 1) / ((n - 2) * (n - 3))
        found = np.where(n < 4, np.nan, excess + 3)
    return columns.reduced(found)
