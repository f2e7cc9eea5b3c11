"""`inputsensitivity`: how a network's outputs follow each input."""

import math
from dataclasses import dataclass
from itertools import groupby
from typing import TYPE_CHECKING, Any

import numpy as np

from nntoolbox.arrays import Array
from nntoolbox.errors import DataError
from nntoolbox.model.data import refuse_infinity, whole_number
from nntoolbox.model.inputs import read_inputs
from nntoolbox.model.net import Network
from nntoolbox.plots import canvas
from nntoolbox.study.importance import MOST_DRAWN, require_static
from nntoolbox.study.names import input_names, output_names
from nntoolbox.study.result_table import ResultTable
from nntoolbox.study.tables import shortened

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_PANELS_PER_ROW = 4
_MOST_POINTS = 10_000


@dataclass(frozen=True, eq=False, repr=False)
class Sensitivity(ResultTable):
    """A row for each value of each input, and after that value a column for each output."""

    def plot(self, fig: "Figure | None" = None, *, output: str | None = None) -> "Figure":
        """Draw every output, or one, with a panel for each of the 24 inputs that move it most."""
        names = self.headings[1:] if output is None else [output]
        values = self.values if output is None else np.c_[self.values[:, 0], self[output]]
        rows = groupby(zip(self.labels, values), lambda row: row[0][0])
        curves = {name: np.array([row for _, row in group]) for name, group in rows}
        largest = sorted(curves, key=lambda name: -np.ptp(curves[name][:, 1:], axis=0).sum())
        drawn = [name for name in curves if name in largest[:MOST_DRAWN]]
        columns = min(len(drawn), _PANELS_PER_ROW)
        shape = math.ceil(len(drawn) / columns), columns
        figure = canvas.whole_figure(fig, (1.2 + 2.2 * columns, 0.5 + 2.1 * shape[0]))
        grid = figure.subplots(*shape, sharey=True, squeeze=False)
        outputs = [shortened(name) for name in names]
        for name, ax in zip(drawn, grid.flat):
            x, *ys = curves[name].T
            for k, (y, output) in enumerate(zip(ys, outputs)):
                style = "o:" if len(x) <= 2 else "-"
                ax.plot(x, y, style, color=canvas.class_colour(k), label=output)
            canvas.label(ax, x=shortened(name))
        for ax in grid[:, 0]:
            canvas.label(ax, y=outputs[0] if len(outputs) == 1 else "Output")
        for ax in grid.flat[len(drawn) :]:
            ax.remove()
        if len(outputs) > 1:
            canvas.legend(grid[0, -1], "upper left", bbox_to_anchor=(1, 1))
        return canvas.finished(grid[0, 0])


def _sweep(row: Array, points: int) -> Array:
    """An input with two values is a yes or a no, which has nothing in between."""
    values = np.unique(row[~np.isnan(row)])
    return values if len(values) <= 2 else np.linspace(values[0], values[-1], points)


def inputsensitivity(
    net: Network, P: Any, *, points: int = 21, inputNames: Any = None, outputNames: Any = None
) -> Sensitivity:
    """Tabulate the outputs as each input crosses its range, with the others at their means.

    Parameters
    ----------
    net
        A trained network without delays.
    P
        Samples, for the ranges and the means.
    points
        How many values each input takes. One that has only two in P takes just those.
    inputNames, outputNames
        A name for each row of the inputs and of the targets. By default, the network's own.

    Returns
    -------
    Sensitivity
        A table like `perftable`'s, whose `plot` draws the curves.

    Examples
    --------
    >>> from nntoolbox import newff, setwb
    >>> net = setwb(newff([[0, 4], [0, 2]], [1], ["purelin"]), [0, 10, 1])
    >>> inputsensitivity(net, [[0, 1, 4], [0, 1, 2]], points=3)["x1", "y1"]
    array([ 1., 21., 41.])
    """
    design = require_static(net, "inputsensitivity").design
    if (points := whole_number(points, "points", 2)) > _MOST_POINTS:
        raise DataError(f"points is at most {_MOST_POINTS:,}, but got {points:,}.")
    x = read_inputs(design, P, None).stacked
    refuse_infinity(x, "P")
    if np.isnan(x).all(axis=1).any():
        raise DataError("P must have at least one known value of each input.")
    means, labels, blocks = np.nanmean(x, axis=1, keepdims=True), [], []
    for k, name in enumerate(input_names(net, inputNames)):
        sweep = _sweep(x[k], points)
        samples = np.repeat(means, len(sweep), axis=1)
        samples[k] = sweep
        labels += [(name,)] * len(sweep)
        blocks.append(np.vstack([sweep, net(samples)]).T)
    headings = ["Input value", *output_names(net, outputNames)]
    note = "The other inputs are held at their means."
    return Sensitivity(["Input"], labels, headings, np.vstack(blocks), note)
