"""How well each point fits its cluster."""

from typing import Any

import numpy as np

from nntoolbox.matlab.library.strings import cellstr, string
from nntoolbox.matlab.registry import FUNCTIONS, builtin
from nntoolbox.matlab.toolboxes.stats.columns import real_matrix
from nntoolbox.matlab.toolboxes.stats.distances import distances
from nntoolbox.matlab.toolboxes.stats.groups import MISSING, groups_of
from nntoolbox.matlab.values.array import held
from nntoolbox.matlab.values.bases import MatlabError
from nntoolbox.matlab.values.dtypes import Data, is_text, text
from nntoolbox.options import Text, choose

_METRICS = ["sqeuclidean", "euclidean", "cityblock", "cosine", "correlation", "hamming", "jaccard"]
_ROWS_AT_ONCE = 500  # so that the distances of all pairs are never in memory


def _values(points: Data, codes: Data, metric: Any) -> Data:
    is_member = codes[:, np.newaxis] == np.unique(codes)
    blocks = np.split(points, range(_ROWS_AT_ONCE, len(points), _ROWS_AT_ONCE))
    sums = np.vstack([distances("silhouette", rows, points, metric) @ is_member for rows in blocks])
    means = sums / np.maximum(is_member.sum(0) - is_member, 1)
    within, between = means[is_member], np.where(is_member, np.inf, means).min(1, initial=np.inf)
    with np.errstate(invalid="ignore"):
        return (between - within) / np.maximum(within, between)


def _plot(values: Data, codes: Data, labels: Any) -> None:
    """Draw a bar for each point, with each cluster's best at its top."""
    order, gap = np.lexsort([-values, codes]), max(len(values) // 50, 2)
    places = np.arange(len(values)) + gap * (codes[order] + 1.0)
    used = np.unique(codes)
    middles = np.array([[places[codes[order] == code].mean() for code in used]])
    names = cellstr(string(labels[held(used[:, np.newaxis] + 1.0)]))

    def run(name: str, *arguments: Any) -> None:
        FUNCTIONS[name].call(*arguments, nargout=0)

    run("barh", held(places[np.newaxis]), held(values[np.newaxis, order]), 1.0, "EdgeColor", "none")
    run(
        "set",
        FUNCTIONS["gca"].call(),
        "YDir",
        "reverse",
        "YTick",
        held(middles),
        "YTickLabel",
        names,
    )
    run("xlabel", "Silhouette Value")
    run("ylabel", "Cluster")


@builtin()
def silhouette(x: Any, clusters: Any, metric: Text = "sqeuclidean", *, nargout: int) -> Any:
    """Tell how much nearer each row is to its own cluster than to the next, from -1 to 1.

    With no output it plots the values, and with two it also gives the figure.
    """
    points, (codes, labels) = real_matrix("silhouette", x), groups_of(clusters)
    if len(codes) != len(points):
        raise MatlabError(f"silhouette needs a cluster for each of the {len(points)} rows.")
    if is_text(metric):
        metric = choose("silhouette", text(metric), _METRICS).replace("sq", "squared")
    is_known = (codes != MISSING) & ~np.isnan(points).any(1)
    values = np.full((len(points), 1), np.nan)
    values[is_known, 0] = _values(points[is_known], codes[is_known], metric)
    if nargout == 1:
        return values
    _plot(values[is_known, 0], codes[is_known], labels)
    return (values, FUNCTIONS["gcf"].call()) if nargout else None
