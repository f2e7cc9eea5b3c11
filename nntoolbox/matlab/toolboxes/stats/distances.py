"""Distances between observations, which are the rows of a matrix."""

from typing import Any, Literal

import numpy as np

from nntoolbox.errors import CallError
from nntoolbox.matlab.registry import builtin
from nntoolbox.matlab.toolboxes.stats.columns import deviations, is_given, real, real_matrix
from nntoolbox.matlab.toolboxes.stats.correlation import complete, covariance
from nntoolbox.matlab.values.arithmetic import mismatch
from nntoolbox.matlab.values.array import wrap
from nntoolbox.matlab.values.bases import MatlabError
from nntoolbox.matlab.values.dtypes import (
    Data,
    checked,
    class_of,
    flat,
    floats,
    is_vector,
    nd,
    number,
    text,
)
from nntoolbox.options import Text, choose

# MATLAB's metrics, with SciPy's name for each once `_prepared` has changed the data.
_METRICS = {
    "euclidean": "euclidean",
    "squaredeuclidean": "sqeuclidean",
    "seuclidean": "euclidean",
    "mahalanobis": "euclidean",
    "cityblock": "cityblock",
    "minkowski": "minkowski",
    "chebychev": "chebyshev",
    "cosine": "cosine",
    "correlation": "correlation",
    "spearman": "correlation",
    "hamming": "hamming",
    "jaccard": "hamming",
}
_FAST = "fasteuclidean fastsquaredeuclidean fastseuclidean"


def _prepared(metric: str, parameter: Any, a: Data, b: Data) -> tuple[Data, Data]:
    """Scale or rank both sets. The default scales come from the first alone, unlike SciPy's."""
    given = real(metric, parameter) if is_given(parameter) else None
    if metric == "seuclidean":
        scales = deviations(a) if given is None else flat(given)
        if len(scales) != a.shape[1] or (scales < 0).any():
            raise MatlabError("'seuclidean' needs a scale for each column, none of them negative.")
        return a / scales, b / scales
    if metric == "mahalanobis":
        try:
            root = np.linalg.cholesky(covariance(complete(a)) if given is None else given)
            whitening = np.linalg.inv(root).T
            return a @ whitening, b @ whitening
        except ValueError:
            raise MatlabError(
                "'mahalanobis' needs a positive definite covariance, with a row for each column."
            ) from None
    if metric == "spearman":
        from scipy.stats import rankdata

        return rankdata(a, axis=1), rankdata(b, axis=1)
    return a, b


def distances(function: str, a: Data, b: Data, metric: Any, parameter: Any = None) -> Data:
    """Return the distance of each row of `a` from each row of `b`. NaN in a row gives NaN."""
    from scipy.spatial.distance import cdist

    if a.shape[1] != b.shape[1]:
        raise mismatch(a, b, f"{function}, which needs an observation in each row")
    shape = checked([len(a), len(b)])
    is_handle = class_of(metric) == "function_handle"
    name = "" if is_handle else choose(function, text(metric), _METRICS, _FAST.split())
    if is_given(parameter) and name not in ("seuclidean", "mahalanobis", "minkowski"):
        raise CallError(f"{function} takes no parameter with this distance.")
    if is_handle:
        return np.reshape([flat(floats(metric(wrap(row), wrap(b)))) for row in a], shape)
    if not all(shape):
        return np.zeros(shape)
    power = {"p": number(parameter) if is_given(parameter) else 2} if name == "minkowski" else {}
    found = cdist(*_prepared(name, parameter, a, b), _METRICS[name], **power)
    if name == "jaccard":  # the share that differ, of the coordinates that are not both zero
        found *= a.shape[1] / (a.shape[1] - (a == 0) @ (b == 0).T.astype(float))
    found[np.isnan(a).any(1)] = found[:, np.isnan(b).any(1)] = np.nan
    return found.astype(np.result_type(a, b), copy=False)


@builtin(refuses="CacheSize")
def pdist(x: Any, metric: Text = "euclidean", parameter: Any = None) -> Data:
    """Return the distance between each pair of rows, in the order (2,1), (3,1), ..., (3,2), ..."""
    data = real_matrix("pdist", x)
    return distances("pdist", data, data, metric, parameter)[~np.tri(len(data), dtype=bool)]


@builtin(refuses="CacheSize")
def pdist2(
    a: Any,
    b: Any,
    metric: Text = "euclidean",
    parameter: Any = None,
    *,
    Smallest: int | None = None,
    Largest: int | None = None,
) -> tuple[Data, ...]:
    """Return the distance of each row of `a` from each row of `b`.

    'Smallest' and 'Largest' keep so many in each column, sorted, and then give their rows.
    """
    found = distances(
        "pdist2", real_matrix("pdist2", a), real_matrix("pdist2", b), metric, parameter
    )
    counts = [count for count in (Smallest, Largest) if count is not None]
    if not counts:
        return (found,)
    if len(counts) > 1 or counts[0] < 1:
        raise CallError("pdist2 takes either 'Smallest' or 'Largest', with a positive count.")
    rows = (found if Smallest else -found).argsort(0, stable=True)[: counts[0]]
    return np.take_along_axis(found, rows, 0), rows + 1


@builtin()
def squareform(x: Any, direction: Literal["tovector", "tomatrix"] | None = None) -> Data:
    """Turn the distances that ``pdist`` gives into a square matrix, or the matrix back."""
    data = nd(x)
    if direction == "tomatrix" or (direction is None and is_vector(data)):
        count = int(np.ceil(np.sqrt(2 * data.size))) or 1
        if count * (count - 1) != 2 * data.size or min(data.shape) > 1:
            raise MatlabError("squareform needs a vector with one distance for each pair.")
        square, above = np.zeros((count, count), data.dtype), ~np.tri(count, dtype=bool)
        square[above] = square.T[above] = flat(data)
        return square
    if data.shape != (len(data),) * 2 or data.diagonal().any():
        raise MatlabError("squareform needs a square matrix with zeros on its diagonal.")
    return data.T[~np.tri(len(data), dtype=bool)]
