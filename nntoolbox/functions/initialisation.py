"""Starting values for weights and biases."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from nntoolbox import releases, streams
from nntoolbox.arrays import Array
from nntoolbox.errors import DataError
from nntoolbox.functions.registry import Registry


class Blank(NamedTuple):
    """What is known about a matrix of weights, or a column of biases, before it is filled."""

    rows: int
    ranges: Array  # of the value that each column multiplies
    samples: Array | None = None  # the data that the source input was configured from
    positions: Array | None = None  # of the layer's neurons, if it is a map
    dimensions: Sequence[int] = ()  # of that map
    class_ratios: Array | None = None  # of the targets, if the layer is an LVQ output
    release: releases.Release | None = None  # the network's, if there is a network


def symmetric(rows: int, columns: int) -> Array:
    """Draw numbers between −1 and 1."""
    return 2 * streams.current().uniform(rows, columns) - 1


def unit_length(x: Array, axis: int) -> Array:
    """Scale each row (axis 1) or column (axis 0) to length 1; zeros get equal elements."""
    x = np.where(x.any(axis=axis, keepdims=True), x, 1.0)
    return x / np.sqrt(np.sum(x * x, axis=axis, keepdims=True))


def nguyen_widrow(rows: int, ranges: Array, active: tuple[float, float]) -> Array:
    """Return biases and weights, side by side, that spread the active ranges over the inputs."""
    ranges = np.where(np.isfinite(ranges).all(axis=1, keepdims=True), ranges, [0, 1])
    varying = ranges[:, 0] != ranges[:, 1]
    low, high = ranges[varying].T
    half_width, centre = (active[1] - active[0]) / 2 or 1, (active[1] + active[0]) / 2

    result = np.zeros((rows, 1 + len(ranges)))
    result[:, 0] = centre
    if varying.any():
        length = 0.7 * rows ** (1 / len(low)) * half_width
        weights = length * unit_length(symmetric(rows, len(low)), axis=1)
        spacing = np.linspace(-1, 1, rows) if rows > 1 else 0
        result[:, 0] += length * spacing * np.sign(weights[:, 0])
        result[:, 0] -= weights @ ((high + low) / (high - low))
        result[:, 1:][:, varying] = weights * (2 / (high - low))
    return result


def _random(blank: Blank) -> Array:
    return symmetric(blank.rows, len(blank.ranges))


def _midpoint(blank: Blank) -> Array:
    finite = np.where(np.isfinite(blank.ranges), blank.ranges, 0)
    return np.tile(finite.mean(axis=1), (blank.rows, 1))


def _principal_grid(blank: Blank) -> Array:
    """Lay a map's neurons along the data's leading components, 2.5 deviations each way.

    As in MATLAB, the map lies at the low end of each component for which it has no axis.
    """
    if blank.samples is None or blank.positions is None:
        return _midpoint(blank)
    release = blank.release or releases.current()
    samples = blank.samples[:, ~np.isnan(blank.samples).any(axis=0)]
    (inputs, count), centre = samples.shape, samples.mean(axis=1, keepdims=True)
    if count > release.most_map_samples:
        return np.tile(centre.T, (blank.rows, 1))

    # LAPACK's signs are kept: they are MATLAB's too, and others would mirror the map.
    directions, lengths, _ = np.linalg.svd(samples - centre, full_matrices=False)
    basis = np.pad(
        2.5 * directions * lengths / np.sqrt(count), [(0, 0), (0, inputs - len(lengths))]
    )
    basis = np.hstack([basis, 0.001 * symmetric(inputs, max(len(blank.positions) - inputs, 0))])

    grid = blank.positions
    if release.sorts_map_axes:
        grid = grid[np.argsort(np.negative(blank.dimensions), kind="stable")]
    grid = np.pad(grid, [(0, basis.shape[1] - len(grid)), (0, 0)])
    extents = np.ptp(grid, axis=1, keepdims=True)
    grid = 2 * (grid - grid.min(axis=1, keepdims=True)) / np.where(extents, extents, 1) - 1
    return (centre + basis @ grid).T


def _class_membership(blank: Blank) -> Array:
    """Give each class a run of the competing neurons, as long as its share of the targets."""
    neurons = len(blank.ranges)
    ratios = np.ones(blank.rows) if blank.class_ratios is None else blank.class_ratios.ravel()
    if blank.class_ratios is not None and not (np.all(ratios >= 0) and 0.99 < ratios.sum() < 1.01):
        raise DataError("LVQ needs targets with a single 1 in each column. Use ind2vec(T).")
    ends = np.floor(neurons * np.cumsum(ratios) / ratios.sum() + 1e-9)  # sums may fall just short
    return np.eye(blank.rows)[:, np.searchsorted(ends, np.arange(neurons), side="right")]


INITIALISERS: Registry[Callable[[Blank], Array]] = Registry(
    "weight initialisation function",
    {
        "initzero": lambda blank: np.zeros((blank.rows, len(blank.ranges))),
        "rands": _random,
        "randsmall": lambda blank: 0.01 * _random(blank),
        "randnr": lambda blank: unit_length(_random(blank), axis=1),
        "randnc": lambda blank: unit_length(_random(blank), axis=0),
        "midpoint": _midpoint,
        "initcon": lambda blank: np.full((blank.rows, 1), blank.rows * np.e),
        "initsompc": _principal_grid,
        "initlvq": _class_membership,
    },
)
