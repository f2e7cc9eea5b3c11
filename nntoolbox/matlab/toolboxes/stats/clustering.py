"""Clustering by k-means."""

from typing import Any, Literal, NamedTuple

import numpy as np

from nntoolbox import streams
from nntoolbox.errors import warn
from nntoolbox.matlab.registry import builtin
from nntoolbox.matlab.toolboxes.stats.columns import is_given, real, real_matrix
from nntoolbox.matlab.toolboxes.stats.sampling import weighted_places
from nntoolbox.matlab.values.bases import MatlabError
from nntoolbox.matlab.values.dtypes import Data, is_text, padded, text, whole
from nntoolbox.options import choose


class _Clustering(NamedTuple):
    members: Data  # each point's cluster, from 0
    centres: Data
    distances: Data  # from each point to each centre
    iterations: int
    has_converged: bool

    def sums(self) -> Data:
        own = self.distances[np.arange(len(self.members)), self.members]
        return np.bincount(self.members, own, len(self.centres))


def _distances(points: Data, centres: Data, metric: str) -> Data:
    from scipy.spatial.distance import cdist

    return cdist(points, centres, metric)


def _directions(points: Data, metric: str) -> Data:
    """Scale the points to length 1 for the metrics of angles, so that their mean is a centre."""
    if metric not in ("cosine", "correlation"):
        return points
    points = points - points.mean(1, keepdims=True) * (metric == "correlation")
    lengths = np.linalg.norm(points, axis=1, keepdims=True)
    if not lengths.all():
        raise MatlabError(f"A point has no direction, so the {metric} distance cannot be used.")
    return points / lengths


def _first_centres(points: Data, count: int, start: str, metric: str) -> Data:
    if start == "sample":
        return points[streams.randperm(len(points), count)]
    if start == "uniform":
        draws = streams.current().uniform(count, points.shape[1])
        return points.min(0) + np.ptp(points, axis=0) * draws
    # k-means++: each centre is drawn with a chance that grows with its distance from the others.
    chosen: list[Data] = []
    nearest = np.full(len(points), np.inf)
    for _ in range(count):
        weights = nearest if chosen and nearest.any() else np.ones(len(points))
        chosen.append(points[weighted_places(weights, 1)])
        nearest = np.minimum(nearest, _distances(points, chosen[-1], metric)[:, 0])
    return np.vstack(chosen)


def _centres(points: Data, members: Data, count: int, metric: str) -> Data:
    if metric == "cityblock":
        return np.array([np.median(points[members == k], 0) for k in range(count)])
    sums = [np.bincount(members, column, count) for column in points.T]
    return np.transpose(sums / np.bincount(members, minlength=count))


def _fill_empty(members: Data, distances: Data, action: str) -> None:
    """Give each empty cluster the point that is furthest from its centre, and not alone there."""
    count = distances.shape[1]
    for cluster in np.flatnonzero(np.bincount(members, minlength=count) == 0):
        if action == "error":
            raise MatlabError("kmeans: a cluster has lost all its points.")
        own = distances[np.arange(len(members)), members]
        members[np.where(np.bincount(members)[members] > 1, own, -1).argmax()] = cluster


def _clustered(points: Data, centres: Data, metric: str, most: int, action: str) -> _Clustering:
    """Run Lloyd's algorithm. In a tie, a point stays where it is."""
    distances, rows = _distances(points, centres, metric), np.arange(len(points))
    members = distances.argmin(1)
    for iteration in range(1, most + 1):
        _fill_empty(members, distances, action)
        centres = _centres(points, members, len(centres), metric)
        distances = _distances(points, centres, metric)
        nearest = distances.argmin(1)
        moves = distances[rows, nearest] < distances[rows, members]
        if not moves.any() or iteration == most:
            break
        members = np.where(moves, nearest, members)
    return _Clustering(members, centres, distances, iteration, not moves.any())


@builtin(refuses="Options OnlinePhase hamming drop iter")
def kmeans(
    x: Any,
    count: Any,
    *,
    Distance: Literal["sqeuclidean", "cityblock", "cosine", "correlation"] = "sqeuclidean",
    Start: Any = "plus",
    Replicates: int | None = None,
    MaxIter: int = 100,
    EmptyAction: Literal["singleton", "error"] = "singleton",
    Display: Literal["off", "final"] = "off",
) -> tuple[Data, ...]:
    """Put the rows of a matrix into clusters. 'Start' is 'plus', 'sample', 'uniform' or centres.

    The outputs are each row's cluster, the centres, the sum of the distances within each cluster,
    and each row's distance from each centre. A row with NaN is in no cluster.
    """
    data = real_matrix("kmeans", x)
    data = data.T if len(data) == 1 else data
    is_used = ~np.isnan(data).any(1)
    points = _directions(data[is_used].astype(float), Distance)
    pages = None if is_text(Start) else np.moveaxis(padded(real("kmeans", Start), 3), 2, 0)
    k = whole(count) if is_given(count) or pages is None else pages.shape[1]
    runs = Replicates if Replicates is not None else 1 if pages is None else len(pages)
    if not 0 < k <= len(points) or min(runs, MaxIter) < 1 or not np.isfinite(points).all():
        raise MatlabError(
            f"kmeans needs finite data, from 1 to {len(points)} clusters, and at least one "
            "replicate and one iteration."
        )
    if pages is not None and pages.shape != (runs, k, points.shape[1]):
        raise MatlabError("'Start' needs a row for each cluster, and a page for each replicate.")
    if not is_used.all():
        warn(f"kmeans leaves out the {(~is_used).sum()} rows that have NaN.")
    best = None
    for run in range(runs):
        if pages is None:
            start = choose("kmeans", text(Start), ["plus", "sample", "uniform"], ["cluster"])
        centres = _first_centres(points, k, start, Distance) if pages is None else pages[run]
        found = _clustered(points, centres, Distance, MaxIter, EmptyAction)
        if not found.has_converged:
            warn(f"kmeans did not converge in {MaxIter} iterations. Raise 'MaxIter'.")
        if Display == "final":
            total = f"total sum of distances = {found.sums().sum():g}"
            print(f"Replicate {run + 1}, {found.iterations} iterations, {total}.")
        best = found if best is None or found.sums().sum() < best.sums().sum() else best
    assert best
    if Display == "final":
        print(f"Best total sum of distances = {best.sums().sum():g}")
    members, distances = np.full((len(data), 1), np.nan), np.full((len(data), k), np.nan)
    members[is_used, 0], distances[is_used] = best.members + 1, best.distances
    return members, best.centres, best.sums()[:, np.newaxis], distances
