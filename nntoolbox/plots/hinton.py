"""Hinton diagrams, which show each weight as a square."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from nntoolbox.arrays import Array, shape_text
from nntoolbox.errors import DataError, SettingError
from nntoolbox.model.data import as_array, as_matrix, is_empty
from nntoolbox.model.design import BIAS, INPUT, LAYER
from nntoolbox.model.net import Network, require_network
from nntoolbox.model.param_checks import positive
from nntoolbox.options import split_pairs
from nntoolbox.plots import canvas
from nntoolbox.plots.arguments import numbered, one_number, require_numbers

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_BACKGROUND = "0.9"
_SOURCES = {BIAS: "Bias", INPUT: "Input {}", LAYER: "Layer {}"}
_LONGEST = 4  # a diagram that is so many times longer than wide gives up square cells


def plotwb(net: Network, *pairs: Any, ax: Axes | None = None, **options: Any) -> Figure:
    """Plot all weights and biases as squares: green if positive, red if negative.

    Parameters
    ----------
    net : Network
        A configured network.
    *pairs, **options
        ``toLayers``, ``fromInputs`` and ``fromLayers`` are the numbers, from 1, of those to show.
        The side of a square is the ``root`` of its weight's magnitude; with the default, 2, the
        area stands for the weight.
    ax : matplotlib.axes.Axes, optional
        Where to draw.

    Examples
    --------
    >>> from nntoolbox import newff
    >>> net = newff([[0, 1]], [2, 1], ["tansig", "purelin"])
    >>> figure = plotwb(net)
    """
    design = require_network(net, "plotwb").design
    design.require_complete()
    defaults = {"toLayers": None, "fromInputs": None, "fromLayers": None, "root": 2}
    call = split_pairs("plotwb", pairs, options, [], defaults)

    def chosen(name: str, count: int) -> Sequence[int]:
        given = call[name]
        return (
            range(count) if given is None else [numbered(x, name, count) for x in np.ravel(given)]
        )

    layers = chosen("toLayers", net.numLayers)
    sources = {
        BIAS: [0],
        INPUT: chosen("fromInputs", net.numInputs),
        LAYER: chosen("fromLayers", net.numLayers),
    }
    blocks = {
        (place.layer, (list(_SOURCES).index(place.kind), place.source)): slot.of(net.flat)
        for place, slot in design.slots.items()
        if place.layer in layers and place.source in sources[place.kind]
    }
    if not blocks:
        raise SettingError("The network has no weights or biases there.")
    root, largest = positive(call["root"], "root"), max(map(_largest, blocks.values()))
    heights = {row: len(block) for (row, _), block in blocks.items()}
    widths = {
        column: max(block.shape[1] for (_, other), block in blocks.items() if other == column)
        for _, column in blocks
    }
    gap = max(1, 0.05 * max(sum(heights.values()), sum(widths.values())))
    tops, lefts = _starts(heights, gap), _starts(widths, gap)

    ax = canvas.one_panel(ax)
    for (row, column), block in blocks.items():
        _draw_block(ax, block, lefts[column], tops[row], largest, root)
    names = [list(_SOURCES.values())[kind].format(source + 1) for kind, source in lefts]
    ax.set_xticks([lefts[x] + (widths[x] - 1) / 2 for x in lefts], names, rotation=90)
    ax.set_yticks([tops[i] + (heights[i] - 1) / 2 for i in tops], [f"Layer {i + 1}" for i in tops])
    return _framed(ax, f"Weights and Biases (largest {largest:.3g})", "From", "To")


def hintonw(W: Any, maxw: Any = None, minw: Any = None, *, ax: Axes | None = None) -> Figure:
    """Plot a matrix as squares whose areas are its elements: green if positive, red if negative.

    Parameters
    ----------
    W : array_like
        One row for each neuron, and one column for each input.
    maxw : float, optional
        The magnitude that fills a cell. The default is the largest.
    minw : float, optional
        The least magnitude to show. The default is ``maxw / 100``.
    ax : matplotlib.axes.Axes, optional
        Where to draw.

    Examples
    --------
    >>> figure = hintonw([[1, -2], [0.5, 3]])
    """
    return _hinton(as_matrix(W, "W")[0], 1, maxw, minw, ax)


def hintonwb(
    W: Any, b: Any, maxw: Any = None, minw: Any = None, *, ax: Axes | None = None
) -> Figure:
    """Plot weights as `hintonw` does, with the biases `b` before them as input 0.

    Examples
    --------
    >>> figure = hintonwb([[1, -2], [0.5, 3]], [[1], [-1]])
    """
    biases = as_array(b, "b").ravel()
    weights = as_matrix(W, "W", len(biases))[0]
    if len(weights) != len(biases):
        raise DataError(f"W is {shape_text(weights.shape)}, but b has {len(biases)} values.")
    return _hinton(np.column_stack([biases, weights]), 0, maxw, minw, ax)


def _hinton(matrix: Array, left: int, maxw: Any, minw: Any, ax: Axes | None) -> Figure:
    require_numbers(matrix, "the weights")
    largest = _largest(matrix) if is_empty(maxw) else positive(maxw, "maxw")
    least = largest / 100 if is_empty(minw) else one_number(minw, "minw")
    ax = canvas.one_panel(ax)
    _draw_block(ax, np.where(abs(matrix) < least, 0, matrix), left, 1, largest, root=2)
    canvas.count_along(ax.xaxis)
    canvas.count_along(ax.yaxis)
    return _framed(ax, "", "Input", "Neuron")


def _largest(matrix: Array) -> float:
    return abs(matrix[np.isfinite(matrix)]).max(initial=0)


def _starts(lengths: dict[Any, int], gap: float) -> dict[Any, float]:
    """Lay blocks end to end, in the order of their keys."""
    keys = sorted(lengths)
    return dict(zip(keys, np.cumsum([0, *(lengths[key] + gap for key in keys)])))


def _draw_block(
    ax: Axes, block: Array, left: float, top: float, largest: float, root: float
) -> None:
    size, corner = np.array(block.shape[::-1]), np.array([left, top])
    ground = corner + (size - 1) / 2 + size * canvas.SQUARE
    canvas.add_polygons(ax, ground[np.newaxis], facecolors=_BACKGROUND)
    for colour, shown in (canvas.GREEN, block > 0), (canvas.RED, block < 0):
        centres = corner + np.argwhere(shown)[:, np.newaxis, ::-1]
        sides = 0.94 * (abs(block[shown]) / (largest or 1)).clip(max=1) ** (1 / root)
        squares = centres + sides.reshape(-1, 1, 1) * canvas.SQUARE
        canvas.add_polygons(ax, squares, facecolors=colour, linewidths=0)


def _framed(ax: Axes, title: str, x: str, y: str) -> Figure:
    box = ax.dataLim
    ax.set(xlim=(box.x0, box.x1), ylim=(box.y1, box.y0))
    ax.set_aspect("equal" if max(box.size) <= _LONGEST * max(min(box.size), 4) else "auto")
    ax.spines[:].set_visible(False)
    canvas.label(ax, title, x, y)
    return canvas.finished(ax)
