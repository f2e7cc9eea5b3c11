"""A grid of scatter plots, of each column against each other."""

from typing import Any

import numpy as np

from nntoolbox.matlab.graphics.current import all_axes, current_figure
from nntoolbox.matlab.graphics.distributions import histogram
from nntoolbox.matlab.graphics.recording import add_lines, read_call
from nntoolbox.matlab.registry import Gives, builtin
from nntoolbox.matlab.values.array import held
from nntoolbox.matlab.values.bases import MatlabError
from nntoolbox.matlab.values.dtypes import Data, floats

_MOST_COLUMNS = 20


@builtin(Gives.NOTHING)
def plotmatrix(*arguments: Any) -> tuple[Data, Data]:
    """Plot each column of y against each of x: [lines, axes] = plotmatrix(x, y, 'r+').

    One matrix is plotted against itself, with histograms on the diagonal. The grid fills the
    figure.
    """
    data, _, style, pairs = read_call(arguments, 1, 2)
    x, y = floats(data[0]), floats(data[-1])
    if pairs:
        raise MatlabError("plotmatrix takes one or two matrices, and a line style such as 'r+'.")
    if max(x.ndim, y.ndim) > 2 or len(x) != len(y) or max(x.shape[1], y.shape[1]) > _MOST_COLUMNS:
        raise MatlabError(
            f"plotmatrix needs a row for each point, and at most {_MOST_COLUMNS} columns."
        )
    window, shape = current_figure(), (y.shape[1], x.shape[1])
    if any(axes.has("tiles") and not axes.has("in_matrix") for axes in all_axes(window)):
        raise MatlabError("plotmatrix fills a figure, and cannot go in a subplot. Call figure.")
    for old in all_axes(window):
        old.delete()
    look = [
        word for pair in ({"linestyle": "none", "marker": "."} | style).items() for word in pair
    ]
    plots, grid = np.zeros(shape), np.zeros(shape)
    for k, (row, column) in enumerate(np.ndindex(shape), 1):
        axes = window.add("axes").set(tiles=np.array([*shape, k], float))
        if len(data) == 1 and row == column:
            plot = histogram(axes, held(x[:, [column]]))
            axes.ruler("y").set(tickvalues=np.zeros(0))  # counts are not on the row's scale
        else:
            [plot] = add_lines(axes, "line", [held(x[:, [column]]), held(y[:, [row]]), *look])
        axes.set(in_matrix=True)
        plots[row, column], grid[row, column] = plot.handle, axes.handle
    return plots, grid
