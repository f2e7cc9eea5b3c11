"""Sums, means, extremes and their kin, along one dimension."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from nntoolbox.matlab.library.shapes import along
from nntoolbox.matlab.runtime.registry import FUNCTIONS, Gives, builtin, define, register
from nntoolbox.matlab.values.arithmetic import elementwise
from nntoolbox.matlab.values.array import REAL, Matrix, Scalar, held
from nntoolbox.matlab.values.dtypes import (
    Data,
    MatlabError,
    cast,
    flat,
    floats,
    is_text,
    is_vector,
    nd,
    num,
    number,
    padded,
    text,
    truth,
    whole,
)

Reduce = Callable[[Data, int], Any]


def reading(data: Data, options: Sequence[Any]) -> tuple[Data, int, set[str]]:
    """Read a dimension and words such as ``'all'``: return the data, the axis and the words."""
    words = {text(option).lower() for option in options if is_text(option)}
    dimension = next((option for option in options if not is_text(option)), None)
    if "all" in words or (dimension is None and data.shape == (0, 0)):
        return flat(data)[:, np.newaxis], 0, words
    if dimension is not None and nd(dimension).size > 1:
        if sorted(flat(nd(dimension))) != list(range(1, data.ndim + 1)):
            raise MatlabError("Several dimensions at once are supported only if they are all.")
        return flat(data)[:, np.newaxis], 0, words
    return *along(data, dimension), words


def _skipping_nan(reduce: Reduce, data: Data, axis: int) -> Data:
    return np.apply_along_axis(lambda line: reduce(line[~np.isnan(line)], 0), axis, data)


def reduced(reduce: Reduce, data: Data, options: Sequence[Any]) -> Data:
    data, axis, words = reading(data, options)
    skips = "omitnan" in words and data.size and np.isnan(data).any()
    return _skipping_nan(reduce, data, axis) if skips else reduce(data, axis)


def _sum(data: Data, axis: int) -> Data:
    return data.sum(axis, keepdims=True)


def _mean(data: Data, axis: int) -> Data:
    return _sum(data, axis) / data.shape[axis]


def _median(data: Data, axis: int) -> Data:
    return np.median(data, axis, keepdims=True) if data.size else _mean(data, axis)


def _mode(data: Data, axis: int) -> Data:
    def commonest(line: Data) -> Data:
        values, counts = np.unique(line[~np.isnan(line)], return_counts=True)
        return values[[counts.argmax()]] if values.size else np.array([np.nan])

    return np.apply_along_axis(commonest, axis, data)


def _define_reduction(name: str, reduce: Reduce, keeps_class: bool = False) -> None:
    def body(x: Any, *options: Any) -> Data:
        result = reduced(reduce, floats(x), options)
        is_native = keeps_class or any(is_text(word) and text(word) == "native" for word in options)
        return cast(result, nd(x).dtype) if is_native and nd(x).dtype.kind in "iu" else result

    define(name, body)
    if name in ("sum", "mean", "median"):
        define("nan" + name, lambda x, *options: body(x, *options, "omitnan"))


_define_reduction("sum", _sum)
_define_reduction("prod", lambda data, axis: data.prod(axis, keepdims=True))
_define_reduction("mean", _mean)
_define_reduction("median", _median, keeps_class=True)
_define_reduction("mode", _mode, keeps_class=True)
_define_reduction("rms", lambda data, axis: np.sqrt(_mean(abs(data) ** 2, axis)))
_define_reduction(
    "range", lambda data, axis: _extreme(np.fmax, data, axis) - _extreme(np.fmin, data, axis)
)
define(
    "any",
    lambda x, *options: reduced(
        lambda d, a: d.any(a, keepdims=True), truth(x) & (num(x) == num(x)), options
    ),
)
define("all", lambda x, *options: reduced(lambda d, a: d.all(a, keepdims=True), truth(x), options))


@builtin()
def var(x: Any, weights: Any = 0, *options: Any) -> Data:
    if is_text(weights):
        weights, options = 0, (weights, *options)
    given = flat(num(weights))

    def variance(data: Data, axis: int) -> Data:
        if given.size > 1:
            share = padded(given / given.sum(), data.ndim).swapaxes(0, axis)
            return _sum(share * abs(data - _sum(share * data, axis)) ** 2, axis)
        n = data.shape[axis]
        return _sum(abs(data - _mean(data, axis)) ** 2, axis) / (n - (n > 1 and not given.any()))

    return reduced(variance, floats(x), options)


@builtin()
def std(x: Any, *options: Any) -> Data:
    return np.sqrt(var(x, *options))


define("nanstd", lambda x, *options: std(x, *(options or [0]), "omitnan"))
define("nanvar", lambda x, *options: var(x, *(options or [0]), "omitnan"))


def _extreme(pick: Any, data: Data, axis: int) -> Data:
    return pick.reduce(data, axis, keepdims=True) if data.shape[axis] else data


def _define_extreme(names: str, pick: Any) -> None:
    def body(x: Any, other: Any = None, *options: Any, nargout: int) -> Any:
        if other is not None and (not options or nd(other).size):
            if "c" in (nd(x).dtype.kind, nd(other).dtype.kind):
                return elementwise(
                    lambda a, b: np.where(pick(abs(a), abs(b)) == abs(a), a, b), x, other
                )
            return elementwise(pick, x, other)
        if nd(x).shape == (0, 0):
            return x, x
        data, axis, _ = reading(nd(x) if nd(x).dtype == bool else num(x), options)
        keys = abs(data) if data.dtype.kind == "c" else data
        best = _extreme(pick, keys, axis)
        if not data.size or (nargout < 2 and keys is data):
            return best, best
        places = (keys == best).argmax(axis, keepdims=True)
        return np.take_along_axis(data, places, axis), places + 1

    define(names, body)


_define_extreme("max nanmax", np.fmax)
_define_extreme("min nanmin", np.fmin)


def _define_cumulative(name: str, ufunc: Any) -> None:
    def body(x: Any, *options: Any) -> Data:
        if not nd(x).size:
            return num(x)
        data, axis, words = reading(floats(x), options)
        if "omitnan" in words and ufunc.identity is not None:
            data = np.where(np.isnan(data), ufunc.identity, data)
        if "reverse" in words:
            return np.flip(ufunc.accumulate(np.flip(data, axis), axis), axis)
        return ufunc.accumulate(data, axis)

    define(name, body)


for _name, _ufunc in {"sum": np.add, "prod": np.multiply, "max": np.fmax, "min": np.fmin}.items():
    _define_cumulative("cum" + _name, _ufunc)


@builtin()
def diff(x: Any, order: Any = 1, dimension: Any = None) -> Data:
    data = num(x)
    if data.size < 2 and dimension is None:
        return np.zeros((0, 0))
    for _ in range(whole(order) if nd(order).size else 1):
        data, axis = along(data, dimension)
        data = cast(np.diff(floats(data), axis=axis), data.dtype)  # integers saturate
    return data


@builtin(Gives.INT)
def nnz(x: Any) -> int:
    return int(np.count_nonzero(truth(x)))


@builtin()
def trapz(first: Any, values: Any = None, dimension: Any = None) -> Data:
    data, axis = along(floats(first if values is None else values), dimension)
    if values is None or nd(first).size == 1:
        return np.expand_dims(
            np.trapezoid(data, dx=1 if values is None else number(first), axis=axis), axis
        )
    return np.expand_dims(np.trapezoid(data, flat(floats(first)), axis=axis), axis)


@builtin()
def dot(a: Any, b: Any, *dimension: Any) -> Data:
    left, right = floats(a), floats(b)
    if is_vector(left) and is_vector(right) and not dimension:
        left, right = left.reshape(-1, 1), right.reshape(-1, 1)
    if left.shape != right.shape:
        raise MatlabError("dot needs arrays of the same size.")
    return reduced(_sum, left.conj() * right, dimension)


def _speed_up(name: str, ufunc: Any, averages: bool = False) -> None:
    """Add a fast path for the one-argument call on a real matrix, as in a training loop."""
    entry = FUNCTIONS[name]
    is_pairwise = ufunc.identity is None

    def call(x: Any, *more: Any, nargout: int = 1) -> Any:
        if nargout == 1 and not more:
            if type(x) in REAL:
                return Scalar(x)
            if type(x) is Matrix and (data := x._data).size:
                if 1 in data.shape:
                    total = ufunc.reduce(data, None)
                    return Scalar(total / data.size if averages else total)
                totals = ufunc.reduce(data, 0, keepdims=True)
                return held(totals / len(data) if averages else totals)
        elif (
            is_pairwise
            and len(more) == nargout == 1
            and type(x) in REAL
            and type(y := more[0]) in REAL
        ):
            return Scalar(x if y != y or (x >= y if ufunc is np.fmax else x <= y) else y)
        return entry.call(x, *more, nargout=nargout)

    call.__name__ = name
    register(name, call, entry.gives, entry.group)


_speed_up("sum", np.add)
_speed_up("mean", np.add, averages=True)
_speed_up("max", np.fmax)
_speed_up("min", np.fmin)
