"""Descriptive statistics, scaling and distances."""

from typing import Any

import numpy as np

from nntoolbox.errors import UnsupportedError
from nntoolbox.matlab.library.numerics import vector
from nntoolbox.matlab.library.reductions import reduced, std
from nntoolbox.matlab.library.searching import unique
from nntoolbox.matlab.library.shapes import along
from nntoolbox.matlab.runtime.registry import FUNCTIONS, builtin, define
from nntoolbox.matlab.values.arithmetic import mismatch, solved
from nntoolbox.matlab.values.array import array
from nntoolbox.matlab.values.dtypes import (
    Data,
    MatlabError,
    floats,
    is_text,
    is_vector,
    nd,
    number,
    shape_of,
    text,
)
from nntoolbox.matlab.values.joining import joined


def _observations(x: Any, y: Any) -> Data:
    """Return the variables as columns."""
    if y is not None:
        if nd(x).size != nd(y).size:
            raise mismatch(nd(x), nd(y), "a correlation")
        return np.column_stack([vector(x), vector(y)])
    return vector(x)[:, np.newaxis] if is_vector(nd(x)) else floats(x)


@builtin()
def cov(x: Any, y: Any = None, biased: Any = 0) -> Data:
    if y is not None and nd(y).size == 1 and nd(x).size > 1:
        y, biased = None, y
    data = _observations(x, y)
    centred = data - data.mean(0)
    return centred.conj().T @ centred / max(len(data) - 1 + number(biased), 1)


def _correlations(data: Data, nargout: int) -> tuple[Data, Data | None]:
    covariance = cov(data) if len(data) > 1 else np.full((data.shape[1],) * 2, np.nan)
    spread = np.sqrt(covariance.diagonal())
    r = np.clip(covariance / spread / spread[:, np.newaxis], -1, 1)
    np.fill_diagonal(r, np.sign(r.diagonal()))
    if nargout < 2:
        return r, None
    from scipy.special import betainc

    return r, betainc((len(data) - 2) / 2, 0.5, 1 - r**2) + np.eye(len(r))


@builtin()
def corrcoef(x: Any, y: Any = None, *, nargout: int) -> Any:
    return _correlations(_observations(x, y), nargout)


@builtin()
def corr(x: Any, *rest: Any, nargout: int) -> Any:
    others = [] if not rest or is_text(rest[0]) else [rest[0]]
    data = floats(joined([x, *others], 1))
    options = [text(word).lower() for word in rest[len(others) :]]
    if options == ["type", "spearman"]:
        from scipy.stats import rankdata

        data = rankdata(data, axis=0)
    elif options not in ([], ["type", "pearson"]):
        raise UnsupportedError(f"corr with the options {options} is not supported.")
    width = nd(x).shape[1]
    return tuple(
        m[:width, width * len(others) :] for m in _correlations(data, nargout) if m is not None
    )


@builtin()
def zscore(x: Any, biased: Any = 0, dimension: Any = None) -> tuple[Data, Data, Data]:
    data, axis = along(floats(x), dimension)
    mean, deviation = data.mean(axis, keepdims=True), std(data, biased, axis + 1)
    return (data - mean) / np.where(deviation == 0, 1, deviation), mean, deviation


@builtin()
def normalize(x: Any, *options: Any) -> tuple[Data, Any, Any]:
    dimension = options[0] if options and not is_text(options[0]) else None
    method, *detail = options[dimension is not None :] or ["zscore"]
    data, axis = along(floats(x), dimension)
    name = text(method).lower()
    if name == "range":
        low, high = vector(detail[0]) if detail else (0, 1)
        least = np.fmin.reduce(data, axis, keepdims=True)
        scale = (np.fmax.reduce(data, axis, keepdims=True) - least) / (high - low)
        return (data - least) / np.where(scale == 0, 1, scale) + low, least - low * scale, scale
    if name == "norm":
        scale = np.linalg.norm(data, number(*detail or [2]), axis, True)
        return data / scale, 0, scale
    if name not in ("zscore", "center", "scale") or detail:
        raise UnsupportedError(
            f"normalize with the method {name!r} and these options is not supported."
        )
    centre = reduced(lambda d, a: d.mean(a, keepdims=True), data, [axis + 1, "omitnan"]) * (
        name != "scale"
    )
    scale = std(data, 0, axis + 1, "omitnan") if name != "center" else 1
    return (data - centre) / scale, centre, scale


@builtin()
def rescale(x: Any, low: Any = 0, high: Any = 1) -> Data:
    return normalize(vector(x), "range", [number(low), number(high)])[0].reshape(
        nd(x).shape, order="F"
    )


@builtin()
def immse(a: Any, b: Any) -> Any:
    if nd(a).shape != nd(b).shape:
        raise mismatch(nd(a), nd(b), "immse")
    return (abs(floats(a) - floats(b)) ** 2).mean()


@builtin()
def rmse(forecast: Any, actual: Any, *dimension: Any) -> Any:
    return FUNCTIONS["rms"].call(array(forecast) - actual, *dimension)


@builtin()
def confusionmat(known: Any, predicted: Any) -> tuple[Data, Any]:
    columns = [array(x)[:] for x in (known, predicted)]
    classes, _, labels = unique(joined(columns, 0))
    if shape_of(columns[0]) != shape_of(columns[1]):
        raise MatlabError("confusionmat needs as many predictions as known labels.")
    counts = np.zeros((int(labels.max()),) * 2)
    np.add.at(counts, tuple(labels.reshape(2, -1) - 1), 1)
    return counts, classes


@builtin()
def prctile(x: Any, percents: Any, dimension: Any = None) -> Data:
    data, axis = along(floats(x), dimension)
    found = np.moveaxis(np.nanpercentile(data, vector(percents), axis, method="hazen"), 0, axis)
    return found.reshape(nd(percents).shape) if is_vector(data) and dimension is None else found


def _define_moment(name: str, order: int) -> None:
    def moment(data: Data, axis: int) -> Data:
        centred = data - data.mean(axis, keepdims=True)
        return (centred**order).mean(axis, keepdims=True) / data.std(axis, keepdims=True) ** order

    define(name, lambda x: reduced(moment, floats(x), ["omitnan"]))


@builtin()
def pdist2(a: Any, b: Any, metric: Any = "euclidean") -> Data:
    from scipy.spatial.distance import cdist

    renamed = {"squaredeuclidean": "sqeuclidean", "chebychev": "chebyshev"}
    return cdist(floats(a), floats(b), renamed.get(text(metric), text(metric)))


@builtin()
def squareform(x: Any) -> Data:
    from scipy.spatial import distance

    return distance.squareform(vector(x) if is_vector(nd(x)) else floats(x))


@builtin(also="princomp")
def pca(x: Any) -> tuple[Any, ...]:
    mean = floats(x).mean(0, keepdims=True)
    centred, freedom = floats(x) - mean, len(nd(x)) - 1
    _, singular, vh = np.linalg.svd(centred, full_matrices=False)
    axes, variances = vh[:freedom].T, singular[:freedom, np.newaxis] ** 2 / freedom
    axes = axes * np.sign(np.take_along_axis(axes, abs(axes).argmax(0, keepdims=True), 0))
    scores = centred @ axes
    return (
        axes,
        scores,
        variances,
        scores**2 @ (1 / variances),
        100 * variances / variances.sum(),
        mean,
    )


@builtin()
def normpdf(x: Any, mean: Any = 0, deviation: Any = 1) -> Data:
    sigma = floats(deviation)
    return np.exp(-0.5 * ((floats(x) - floats(mean)) / sigma) ** 2) / (np.sqrt(2 * np.pi) * sigma)


@builtin()
def normcdf(x: Any, mean: Any = 0, deviation: Any = 1) -> Data:
    from scipy.special import ndtr

    return ndtr((floats(x) - floats(mean)) / floats(deviation))


_define_moment("skewness", 3)
_define_moment("kurtosis", 4)
define("quantile", lambda x, shares, *dimension: prctile(x, 100 * floats(shares), *dimension))
define("pdist", lambda x, *metric: pdist2(x, x, *metric)[np.triu_indices(len(nd(x)), 1)])
define("regress", lambda y, x: solved(x, y))
define("corr2", lambda a, b: corrcoef(a, b, nargout=1)[0][0, 1])
define("mean2", lambda x: floats(x).mean())
define("std2", lambda x: std(vector(x)))
