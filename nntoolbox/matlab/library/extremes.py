"""The largest and the least elements."""

from typing import Any

import numpy as np

from nntoolbox.matlab.library.conversions import comparable
from nntoolbox.matlab.library.dimensions import Missing, gathered, is_given, omits
from nntoolbox.matlab.library.shortcuts import of_extreme
from nntoolbox.matlab.library.sorting import Comparison, sort_keys
from nntoolbox.matlab.registry import builtin
from nntoolbox.matlab.values.arithmetic import elementwise, expanded, narrowed
from nntoolbox.matlab.values.bases import MatlabError
from nntoolbox.matlab.values.dtypes import Data, cast, common_dtype, nd
from nntoolbox.options import Numbers, Word


def _best(pick: Any, data: Data, axis: int, missing: str | None, method: str) -> Data:
    """Return the place of the first extreme element of each line."""
    keys = sort_keys(data, method)
    is_best = keys == pick.reduce(keys, axis, keepdims=True)
    if missing and not omits(missing):
        is_nan = np.isnan(keys)
        is_best = np.where(is_nan.any(axis, keepdims=True), is_nan, is_best)
    return is_best.argmax(axis, keepdims=True)


def _as_integers(x: Data, integers: Data) -> Data:
    """Give `x` the class of `integers`. A NaN takes their value, since as 0 it might win."""
    if x.dtype == integers.dtype:
        return x
    return expanded(lambda x, y: np.where(np.isnan(x), y, cast(x, y.dtype)), x, integers)


def _of_two(pick: Any, a: Data, b: Data, missing: str | None, method: str) -> Data:
    if a.dtype != b.dtype and a.dtype.kind in "iu" and b.dtype.kind in "iu":
        raise MatlabError("Integers of two classes cannot be compared.")
    dtype = common_dtype([a.dtype, b.dtype])
    if dtype.kind in "iu":
        a, b = (a, _as_integers(b, a)) if a.dtype == dtype else (_as_integers(a, b), b)
    pairs = np.array(expanded(np.broadcast_arrays, cast(a, dtype), cast(b, dtype)))
    if method == "auto" and dtype.kind != "c" and not missing:
        return pick(*pairs).astype(dtype)
    best = np.take_along_axis(pairs, _best(pick, pairs, 0, missing, method), 0)
    return narrowed(best[0].astype(dtype))


def _extreme(
    pick: Any,
    x: Any,
    other: Any,
    dimensions: Any,
    all_: bool,
    linear: bool,
    missing: str | None,
    method: str | None,
    nargout: int,
) -> Any:
    values, reduces = comparable(x), dimensions is not None or all_ or linear
    if is_given(other) or not (other is None or reduces or missing or method):
        if reduces or nargout > 1:
            raise MatlabError("Comparing two arrays takes no dimension, and gives one output.")
        return _of_two(pick, values, comparable(other), missing, method or "auto")
    if values.shape == (0, 0):
        return values, np.zeros((0, 0))
    data, axis = gathered(values, dimensions, all_)
    if not data.shape[axis]:
        return data, np.zeros(data.shape)
    if nargout < 2 and not (missing or method) and data.dtype.kind != "c":
        return pick.reduce(data, axis, keepdims=True).astype(data.dtype)
    places = _best(pick, data, axis, missing, method or "auto")
    best = narrowed(np.take_along_axis(data, places, axis))
    if linear or (dimensions is not None and nd(dimensions).size > 1):
        positions = np.arange(values.size).reshape(values.shape, order="F")
        places = np.take_along_axis(gathered(positions, dimensions, all_)[0], places, axis)
    return best, places + 1


@builtin(also="nanmax", shortcut=of_extreme(is_largest=True))
def max_(
    x: Any,
    other: Numbers = None,
    dimensions: Numbers = None,
    *,
    all_: Word[bool] = False,
    linear: Word[bool] = False,
    missing: Missing | None = None,
    ComparisonMethod: Comparison | None = None,
    nargout: int = 1,
) -> Any:
    """The largest element of each column and its place, or the larger of two arrays' elements."""
    return _extreme(np.fmax, x, other, dimensions, all_, linear, missing, ComparisonMethod, nargout)


@builtin(also="nanmin", shortcut=of_extreme(is_largest=False))
def min_(
    x: Any,
    other: Numbers = None,
    dimensions: Numbers = None,
    *,
    all_: Word[bool] = False,
    linear: Word[bool] = False,
    missing: Missing | None = None,
    ComparisonMethod: Comparison | None = None,
    nargout: int = 1,
) -> Any:
    """The least element of each column and its place, or the lesser of two arrays' elements."""
    return _extreme(np.fmin, x, other, dimensions, all_, linear, missing, ComparisonMethod, nargout)


@builtin()
def range_(x: Any, dimensions: Numbers = None, *, all_: Word[bool] = False) -> Data:
    """The largest element less the least, leaving out NaN."""
    high, low = (end(x, None, dimensions, all_=all_, missing="omitnan")[0] for end in (max_, min_))
    return elementwise(np.subtract, high, low)
