"""Self-organising maps."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from nntoolbox.arrays import Array, Indices, shape_text
from nntoolbox.dialect import element
from nntoolbox.errors import CallError, DataError, SettingError
from nntoolbox.functions.weighting import euclidean
from nntoolbox.model.data import as_matrix, is_empty
from nntoolbox.model.design import INPUT, Place
from nntoolbox.model.net import Network, require_network
from nntoolbox.model.signals import read_signals
from nntoolbox.plots import canvas
from nntoolbox.plots.arguments import one_number
from nntoolbox.plots.vectors import padded

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_NEURON, _OUTLINE = "#666699", "#b3b3c6"
_MAP = "map"
_SLACK = 1.001  # neighbours on a hexagonal grid are 1 apart only to rounding
_ANGLES = np.radians(np.arange(30, 390, 60))
_HEXAGON = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)]) / math.sqrt(3)
_TILES = {"gridtop": canvas.SQUARE, "hextop": _HEXAGON}


class _Map(NamedTuple):
    """The neurons of a map as tiles in the plane."""

    centres: Array  # one row for each neuron
    tile: Array  # the corners around one centre

    def tiles(self, scale: float | Array = 1) -> Array:
        """Return the corners of all tiles, shrunk alike or each by its own `scale`."""
        return self.centres[:, np.newaxis] + np.reshape(scale, (-1, 1, 1)) * self.tile


def plotsom(W: Any, D: Any = None, ND: Any = 1, *, ax: Axes | None = None) -> Figure:
    """Add a map's neurons to the current axes, joined to their neighbours.

    ``plotsom(net.IW[1, 1], net.layers[1].distances)`` shows the weight vectors, and
    ``plotsom(net.layers[1].positions)`` the layout. Either replaces a map drawn there before.

    Parameters
    ----------
    W : array_like
        One row of weights for each neuron or, without `D`, one column for each position.
        Up to three coordinates are drawn, or two over a flat plot.
    D : array_like, optional
        The distances between the neurons.
    ND : float, optional
        The greatest distance between neighbours.
    ax : matplotlib.axes.Axes, optional
        Where to draw.

    Examples
    --------
    >>> from nntoolbox import hextop
    >>> figure = plotsom(hextop(3, 2))
    """
    if isinstance(W, Network):
        weights, layer = element("IW", 1, 1), element("layers", 1)
        raise CallError(f"plotsom takes net.{weights}, net.{layer}.distances. Or use plotsompos.")
    if D is None:
        points = as_matrix(W, "The positions")[0]
        distances, title, name = euclidean(points.T, points), "Neuron Positions", "position({},i)"
    else:
        distances, title, name = as_matrix(D, "D")[0], "Weight Vectors", "W(i,{})"
        points = as_matrix(W, "W", len(distances))[0].T
    if distances.shape != (points.shape[1],) * 2 or not points.size:
        raise DataError(
            f"W needs one row for each neuron, and D a row and a column, but they are "
            f"{shape_text(points.T.shape)} and {shape_text(distances.shape)}."
        )
    pairs = _neighbours(distances, one_number(ND, "ND"))
    ax = canvas.current_panel(ax, solid=len(points) > 2, may_flatten=True)
    canvas.erase(ax, _MAP)
    points = padded(points)[: 3 if ax.name == "3d" else 2]
    _draw_net(ax, points, pairs, canvas.RED, canvas.BLUE)
    if D is None:
        ax.set_aspect("equal")
    canvas.label(ax, title, *map(name.format, (1, 2, 3)))
    return canvas.figure_of(ax)


def plotsomtop(net: Network, *, ax: Axes | None = None) -> Figure:
    """Plot the layout of a map, with one tile for each neuron.

    Parameters
    ----------
    net : Network
        A self-organising map of one or two dimensions.
    ax : matplotlib.axes.Axes, optional
        Where to draw.

    Examples
    --------
    >>> from nntoolbox import configure, selforgmap
    >>> net = configure(selforgmap([3, 2]), [[0, 1, 2, 4], [1, 0, 3, 2]])
    >>> figure = plotsomtop(net)
    """
    grid = _map_of(net, "plotsomtop")
    ax = canvas.one_panel(ax)
    canvas.add_polygons(ax, grid.tiles(), facecolors=_NEURON, edgecolors=_OUTLINE)
    return _framed(ax, "SOM Topology")


def plotsomnc(net: Network, *, ax: Axes | None = None) -> Figure:
    """Plot which neurons of a map are neighbours.

    Parameters
    ----------
    net : Network
        A self-organising map of one or two dimensions.
    ax : matplotlib.axes.Axes, optional
        Where to draw.

    Examples
    --------
    >>> from nntoolbox import configure, selforgmap
    >>> net = configure(selforgmap([3, 2]), [[0, 1, 2, 4], [1, 0, 3, 2]])
    >>> figure = plotsomnc(net)
    """
    grid = _map_of(net, "plotsomnc")
    ax = canvas.one_panel(ax)
    canvas.add_polygons(ax, grid.tiles(), facecolors="white", edgecolors=_OUTLINE)
    _draw_links(ax, grid, _neighbours(net.design.layers[0].distances))
    return _framed(ax, "SOM Neighbor Connections")


def plotsomnd(net: Network, *, ax: Axes | None = None) -> Figure:
    """Plot how far apart the weights of adjacent neurons are. Dark bands part the clusters.

    Parameters
    ----------
    net : Network
        A self-organising map of one or two dimensions.
    ax : matplotlib.axes.Axes, optional
        Where to draw.

    Examples
    --------
    >>> from nntoolbox import configure, selforgmap
    >>> net = configure(selforgmap([3, 2]), [[0, 1, 2, 4], [1, 0, 3, 2]])
    >>> figure = plotsomnd(net)
    """
    grid, weights = _map_of(net, "plotsomnd"), _weights(net)
    pairs = _neighbours(euclidean(grid.centres, grid.centres.T))
    first, second = grid.centres[pairs]
    half_edge = np.linalg.norm(grid.tile[1] - grid.tile[0]) / 2
    middle, across = (first + second) / 2, (second - first)[:, ::-1] * [-half_edge, half_edge]
    bridges = np.stack([first, middle + across, second, middle - across], axis=1)
    gaps = np.linalg.norm(weights[:, pairs[0]] - weights[:, pairs[1]], axis=0)

    ax = canvas.one_panel(ax)
    shading = canvas.add_polygons(ax, bridges, array=gaps, cmap=_heat().reversed(), ec="face")
    ax.figure.colorbar(shading, ax=ax, shrink=0.8, label="Distance")
    reach = np.array([0, np.ptp(grid.centres[:, 0]) / 5])  # so a long map leaves room for the bar
    ax.update_datalim(grid.centres.mean(axis=0) + np.array([reach, -reach]))
    _draw_links(ax, grid, pairs)
    return _framed(ax, "SOM Neighbor Weight Distances")


def plotsomhits(net: Network, X: Any, *, ax: Axes | None = None) -> Figure:
    """Plot how many samples each neuron of a map wins, as a number and as the area of a tile.

    Parameters
    ----------
    net : Network
        A self-organising map of one or two dimensions.
    X : array_like
        One column for each sample. Those with NaN are not counted.
    ax : matplotlib.axes.Axes, optional
        Where to draw.

    Examples
    --------
    >>> from nntoolbox import configure, selforgmap
    >>> net = configure(selforgmap([3, 2]), [[0, 1, 2, 4], [1, 0, 3, 2]])
    >>> figure = plotsomhits(net, [[0, 1, 4], [1, 0, 2]])
    """
    grid = _map_of(net, "plotsomhits")
    wins = read_signals(net(X), "The output", [len(grid.centres)]).stacked
    hits = np.count_nonzero(wins == 1, axis=1)
    scales = np.sqrt(hits / max(hits.max(), 1))

    ax = canvas.one_panel(ax)
    canvas.add_polygons(ax, grid.tiles(), facecolors="white", edgecolors=_OUTLINE)
    canvas.add_polygons(ax, grid.tiles(scales), facecolors="#a3a3d1")
    points_per_tile = 0.9 * canvas.room(ax) / (np.ptp(grid.centres, axis=0) + 1)
    size = min(11, points_per_tile.min() / max(1.6, 0.75 * len(str(hits.max()))))
    if size >= canvas.SMALLEST_TEXT:
        for (x, y), count in zip(grid.centres, hits):
            ax.text(x, y, str(count), ha="center", va="center", size=size, in_layout=False)
    return _framed(ax, "Hits")


def plotsompos(net: Network, X: Any = None, *, ax: Axes | None = None) -> Figure:
    """Plot the first two weights of each neuron, joined to its neighbours, over the samples.

    Parameters
    ----------
    net : Network
        A self-organising map or a competitive layer.
    X : array_like, optional
        One column for each sample.
    ax : matplotlib.axes.Axes, optional
        Where to draw.

    Examples
    --------
    >>> from nntoolbox import configure, selforgmap
    >>> net = configure(selforgmap([3, 2]), [[0, 1, 2, 4], [1, 0, 3, 2]])
    >>> figure = plotsompos(net)
    """
    weights = _weights(require_network(net, "plotsompos"))
    samples = None if is_empty(X) else read_signals(X, "X", [len(weights)]).stacked
    ax = canvas.one_panel(ax)
    if samples is not None:
        style = canvas.markers(samples.shape[1])
        ax.plot(*padded(samples)[:2], marker=".", color=canvas.GREEN, **style)
    pairs = _neighbours(net.design.layers[0].distances)
    _draw_net(ax, padded(weights)[:2], pairs, _NEURON, canvas.RED)
    canvas.label(ax, "SOM Weight Positions", "Weight 1", "Weight 2")
    return canvas.finished(ax)


def plotsomplanes(net: Network, *, ax: Axes | None = None) -> Figure:
    """Plot the map once for each input, coloured by the weights from that input.

    Parameters
    ----------
    net : Network
        A self-organising map of one or two dimensions.
    ax : matplotlib.axes.Axes, optional
        Where to draw.

    Examples
    --------
    >>> from nntoolbox import configure, selforgmap
    >>> net = configure(selforgmap([3, 2]), [[0, 1, 2, 4], [1, 0, 3, 2]])
    >>> figure = plotsomplanes(net)
    """
    grid, weights = _map_of(net, "plotsomplanes"), _weights(net)
    low, high = weights.min(axis=1, keepdims=True), weights.max(axis=1, keepdims=True)
    shades = (weights - low) / np.where(high > low, high - low, 1)
    tiles = grid.tiles() - grid.tiles().min(axis=(0, 1))
    width, height = tiles.max(axis=(0, 1))
    pitch = np.array([1.12 * max(width, height), height + 0.32 * max(width, height)])
    columns = math.ceil(math.sqrt(len(weights)))
    rows, places = np.divmod(np.arange(len(weights)), columns)
    origins = np.column_stack([places, -rows]) * pitch
    extent = pitch * [columns, rows[-1] + 1]

    inches = extent / pitch[0] * min(2.8, 11 / columns)
    ax = canvas.one_panel(ax, (inches[0] + 1.2, max(inches[1], 2)))
    corners = (origins[:, np.newaxis, np.newaxis] + tiles).reshape(-1, *grid.tile.shape)
    shading = canvas.add_polygons(ax, corners, array=shades.ravel(), cmap=_heat(), ec="face")
    shading.set_clim(0, 1)
    bar = ax.figure.colorbar(shading, ax=ax, shrink=0.6)
    bar.set_ticks([0, 1], labels=["least", "greatest"])
    size = min(10, (canvas.room(ax) / extent).min() * pitch[0] / 14)
    if size >= canvas.SMALLEST_TEXT:
        for k, (x, y) in enumerate(origins + np.array([width / 2, height + 0.02 * pitch[0]])):
            words = f"Weights from Input {k + 1}\n{low[k, 0]:.3g} to {high[k, 0]:.3g}"
            ax.text(x, y, words, ha="center", va="bottom", size=size)
    ax.update_datalim([(0, pitch[1])])
    ax.set_axis_off()
    return _framed(ax, "")


def _map_of(net: Any, function: str) -> _Map:
    layers = require_network(net, function).design.layers
    if not (layers and layers[0].topologyFcn and layers[0].size):
        raise SettingError(f"{function} takes a self-organising map, as from selforgmap or newsom.")
    positions = layers[0].positions
    if positions[2:].any():
        raise SettingError(
            f"{function} draws maps of one or two dimensions, but this one is "
            f"{shape_text(layers[0].dimensions)}. Use plotsompos or plotsom."
        )
    return _Map(padded(positions)[:2].T, _TILES.get(layers[0].topologyFcn, _HEXAGON / 2))


def _weights(net: Network) -> Array:
    """One column for each neuron of the first layer, in the units of the user's inputs."""
    design = net.design
    design.require_complete()
    place = Place(0, INPUT)
    if place not in design.weights or len(design.weights[place].delays) != 1:
        raise SettingError("The first layer must take the first input, at one delay only.")
    return design.inputs[0].reverse(design.slots[place].of(net.flat).T)


def _neighbours(distances: Array, reach: float = 1) -> Indices:
    """Two rows of neurons, with one column for each pair."""
    return np.array(np.nonzero(np.triu(distances <= reach * _SLACK, k=1)))


def _heat() -> Any:
    from matplotlib.colors import LinearSegmentedColormap

    return LinearSegmentedColormap.from_list("heat", ["black", "red", "yellow"])


def _draw_net(ax: Axes, points: Array, pairs: Indices, neurons: str, links: str) -> None:
    lines = canvas.segments(points[:, pairs[0]], points[:, pairs[1]])
    ax.plot(*lines, color=links, linewidth=1, gid=_MAP)
    size = 7 if points.shape[1] <= 200 else 3
    ax.plot(*points, "o", color=neurons, markersize=size, gid=_MAP)


def _draw_links(ax: Axes, grid: _Map, pairs: Indices) -> None:
    first, second = grid.centres[pairs]
    ax.plot(*canvas.segments(first.T, second.T), color=canvas.RED, linewidth=0.6)
    canvas.add_polygons(ax, grid.tiles(0.35), facecolors=_NEURON, edgecolors=_OUTLINE, zorder=3)


def _framed(ax: Axes, title: str) -> Figure:
    ax.set_aspect("equal")
    ax.margins(0.03)
    ax.autoscale_view()
    canvas.count_along(ax.xaxis)
    canvas.count_along(ax.yaxis)
    canvas.label(ax, title)
    return canvas.finished(ax)
