"""Time series: the response, and the correlations that a good model's errors lack."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

import numpy as np

from nntoolbox.arrays import Array
from nntoolbox.dialect import try_transposing
from nntoolbox.errors import CallError, DataError
from nntoolbox.model.performance import read_pair
from nntoolbox.model.signals import Signals, read_signals
from nntoolbox.options import split_pairs
from nntoolbox.plots import canvas
from nntoolbox.plots.arguments import numbered, read_groups, require_numbers, without_options
from nntoolbox.plots.comparison import PlottedGroup, draw_comparison

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_LAGS = 20


def plotresponse(
    *arguments: Any, outputIndex: int = 1, sampleIndex: int = 1, fig: Figure | None = None
) -> Figure:
    """Plot targets and outputs over time, with the errors below.

    Parameters
    ----------
    *arguments
        ``T, Y``, or ``T1, "name1", T2, "name2", ..., Y`` where each T is NaN outside its set.
        Each is a `Cell`, or a matrix whose columns are time steps.
    outputIndex, sampleIndex : int, optional
        Which row, and which of several concurrent series, counting from 1. They may also end
        `arguments` as name-value pairs.
    fig : matplotlib.figure.Figure, optional
        A figure to clear and draw on.

    Examples
    --------
    >>> figure = plotresponse([1, 3, 2, 4], [1.2, 2.7, 2.1, 4])
    """
    given, (row, series) = without_options(
        "plotresponse", arguments, outputIndex=outputIndex, sampleIndex=sampleIndex
    )
    if len(given) < 2 or isinstance(given[-1], str):
        raise CallError("plotresponse takes T, Y, or T1, 'name1', T2, 'name2', ..., Y.")
    sets = []
    for group in read_groups("plotresponse", given[:-1], "T"):
        targets, outputs = read_pair(group.data[0], given[-1])
        t, y = (_over_time(targets, x, "T", row) for x in (targets.stacked, outputs))
        k = numbered(series, "sampleIndex", t.shape[1])
        sets.append(PlottedGroup(group, np.arange(1.0, len(t) + 1), t[:, k], y[:, k]))
    title = f"Response of Output Element {int(row)} for Time-Series {int(series)}"
    return draw_comparison(fig, sets, (sets[0].x, sets[0].y), "Response", title, "Time")


def ploterrcorr(E: Any, *pairs: Any, outputIndex: int = 1, ax: Axes | None = None) -> Figure:
    """Plot the autocorrelation of errors, at lags up to 20.

    The bar at lag k is the mean of e(t)·e(t + k), so that at lag 0 is the mean squared error.
    For white noise, about 95% of the others lie within the confidence limits.

    Parameters
    ----------
    E : Cell or array_like
        Targets minus outputs. NaN is left out, and concurrent series are pooled.
    *pairs
        The option as a name-value pair.
    outputIndex : int, optional
        Which row, counting from 1.
    ax : matplotlib.axes.Axes, optional
        Where to draw.

    Examples
    --------
    >>> from nntoolbox import randn
    >>> figure = ploterrcorr(randn(1, 50))
    """
    row = split_pairs("ploterrcorr", pairs, {}, [], {"outputIndex": outputIndex})["outputIndex"]
    errors = read_signals(E, "E")
    e = _over_time(errors, errors.stacked, "E", row)
    return _draw_correlation(ax, e, e, f"Autocorrelation of Error {int(row)}")


def plotinerrcorr(
    X: Any, E: Any, *pairs: Any, inputIndex: int = 1, outputIndex: int = 1, ax: Axes | None = None
) -> Figure:
    """Plot the correlation of an input with the errors, at lags up to 20.

    The bar at lag k is the mean of x(t)·e(t + k), with x measured from its own mean. One beyond
    the confidence limits at a positive lag suggests an input delay that the network lacks.

    Parameters
    ----------
    X, E : Cell or array_like
        The inputs, and targets minus outputs, over the same time steps.
    *pairs
        The options as name-value pairs.
    inputIndex, outputIndex : int, optional
        Which row of each, counting from 1.
    ax : matplotlib.axes.Axes, optional
        Where to draw.

    Examples
    --------
    >>> from nntoolbox import rand, randn
    >>> figure = plotinerrcorr(rand(1, 50), randn(1, 50))
    """
    options = {"inputIndex": inputIndex, "outputIndex": outputIndex}
    i, j = split_pairs("plotinerrcorr", pairs, {}, [], options).values()
    inputs, errors = read_signals(X, "X"), read_signals(E, "E")
    x = _over_time(inputs, inputs.stacked, "X", i, "inputIndex")
    e = _over_time(errors, errors.stacked, "E", j)
    if x.shape != e.shape:
        raise DataError(
            f"X has {len(x)} time steps of {x.shape[1]} series, but E has {len(e)} of "
            f"{e.shape[1]}. Pass the inputs that preparets returns."
        )
    require_numbers(x, "the inputs")
    x = x - x[np.isfinite(x)].mean()
    return _draw_correlation(ax, x, e, f"Correlation between Input {int(i)} and Error {int(j)}")


def _over_time(
    signals: Signals, stacked: Array, name: str, row: Any, option: str = "outputIndex"
) -> Array:
    """One row of `stacked`, as time steps by series. A matrix is one series."""
    if stacked.shape[1] < 2:
        hint = f" {try_transposing(name)}" if len(stacked) > 1 else ""
        raise DataError(f"{name} needs at least 2 time steps, but has {stacked.shape[1]}.{hint}")
    steps = signals.steps if signals.steps > 1 else signals.width
    return stacked[numbered(row, option, len(stacked))].reshape(steps, -1)


def _mean_product(a: Array, b: Array) -> float:
    products = a * b
    known = products[np.isfinite(products)]
    return float(known.mean()) if known.size else math.nan


def _draw_correlation(ax: Axes | None, x: Array, e: Array, title: str) -> Figure:
    steps = len(e)
    lags = range(-min(_LAGS, steps - 1), min(_LAGS, steps - 1) + 1)
    with np.errstate(over="ignore", invalid="ignore"):
        products = x * e
        require_numbers(products, "the errors")
        heights = [
            _mean_product(x[max(-k, 0) : steps - max(k, 0)], e[max(k, 0) : steps + min(k, 0)])
            for k in lags
        ]
        spread = math.sqrt(_mean_product(x, x)) * math.sqrt(_mean_product(e, e))
    limit = 2 * spread / math.sqrt(np.isfinite(products).sum())

    ax = canvas.one_panel(ax)
    bars = ax.bar(lags, heights, color="#4d4dcc", label="Correlations")
    zero = ax.axhline(0, color="black", linewidth=1, label="Zero Correlation")
    upper = ax.axhline(limit, color=canvas.RED, linestyle=":", label="Confidence Limit")
    ax.axhline(-limit, color=canvas.RED, linestyle=":")
    ax.use_sticky_edges = False
    ax.margins(0.01, 0.14)
    ax.autoscale_view()
    canvas.count_along(ax.xaxis)
    canvas.label(ax, title, "Lag", "Correlation")
    canvas.legend(ax, "upper center", [bars, zero, upper], ncols=3)
    return canvas.finished(ax)
