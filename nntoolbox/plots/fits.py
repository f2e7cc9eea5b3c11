"""How well outputs fit targets: regression, the fitted function and the spread of errors."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from nntoolbox.arrays import Array
from nntoolbox.dialect import literal
from nntoolbox.errors import CallError
from nntoolbox.model.data import first_outputs, refuse_infinity, whole_number
from nntoolbox.model.net import Network, require_network
from nntoolbox.model.performance import read_pair
from nntoolbox.model.signals import read_signals
from nntoolbox.plots import canvas
from nntoolbox.plots.arguments import Group, numbered, read_groups, require_numbers, without_options
from nntoolbox.plots.comparison import PlottedGroup, draw_comparison
from nntoolbox.toolbox import regression

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_PANEL = 4.4, 4.4
_CURVE_POINTS = 1000
_LABELLED_BINS = 25


def plotregression(*arguments: Any, ax: Axes | None = None, fig: Figure | None = None) -> Figure:
    """Plot outputs against targets, with the least-squares line and the correlation R.

    Parameters
    ----------
    *arguments
        ``T, Y``, or ``T1, Y1, "name1", T2, Y2, "name2", ...`` for one panel each. All rows of a
        group are pooled, and pairs with NaN are left out.
    ax : matplotlib.axes.Axes, optional
        Where to draw a single group.
    fig : matplotlib.figure.Figure, optional
        A figure to clear and draw on.

    See Also
    --------
    regression : The numbers alone.

    Examples
    --------
    >>> figure = plotregression([1, 2, 3], [1.1, 1.8, 3.2], "Test")
    """
    groups = read_groups("plotregression", arguments, "T", "Y")
    pairs = [_finite_pair(*group.data) for group in groups]
    for k, panel in enumerate(canvas.panels(len(groups), ax, fig, _PANEL)):
        t, y = pairs[k]
        r, m, b = regression(t, y, "one")
        _draw_regression(panel, t, y, m, b, canvas.colour(k), ("Data", "Fit", "Y = T"))
        if np.isnan(r):
            canvas.label(panel, groups[k].titled("no samples", ": "), "Target", "Output")
        else:
            title = groups[k].titled(f"R={r:.5g}", ": ")
            canvas.label(panel, title, "Target", f"Output ~= {m:.2g}*Target {_term(b, 2)}")
    return canvas.finished(panel)


def postreg(
    A: Any,
    T: Any,
    hide: str | None = None,
    *,
    nargout: int = 3,
    ax: Axes | None = None,
    fig: Figure | None = None,
) -> Any:
    """Return ``m, b, r`` of the least-squares line A ≈ m·T + b, and plot it.

    Both the arguments and the results are in another order than those of `regression`.

    Parameters
    ----------
    A, T : array_like
        The outputs, and then the targets. Each row gets its own line and panel.
    hide : str, optional
        ``"hide"`` leaves the plot out.
    nargout : int, optional
        How many results to return.
    ax : matplotlib.axes.Axes, optional
        Where to draw a single row.
    fig : matplotlib.figure.Figure, optional
        A figure to clear and draw on.

    Examples
    --------
    >>> m, b, r = postreg([3, 5, 7], [1, 2, 3])
    >>> m, b, round(r, 6)
    (2.0, 1.0, 1.0)
    """
    if hide not in (None, "hide"):
        raise CallError(f"The third argument of postreg is 'hide' or nothing, not {literal(hide)}.")
    t, a = _finite_pair(T, A)
    if t.shape[1] == 1:  # as in MATLAB, which takes a vector either way up
        t, a = t.T, a.T
    r, m, b = regression(t, a)
    if not hide:
        lines = np.column_stack([m, b, r])
        for k, panel in enumerate(canvas.panels(len(t), ax, fig, _PANEL)):
            slope, offset, correlation = lines[k]
            names = "Data Points", "Best Linear Fit", "A = T"
            _draw_regression(panel, t[k], a[k], slope, offset, canvas.RED, names)
            title = f"Best Linear Fit: A = {slope:.3g} T {_term(offset, 3)}\nR = {correlation:.5g}"
            canvas.label(panel, title, "T", "A")
        canvas.finished(panel)
    return first_outputs([m, b, r], nargout, "postreg")


def plotfit(
    net: Network, *arguments: Any, outputIndex: int = 1, fig: Figure | None = None
) -> Figure:
    """Plot the function that a network of one input computes, with the targets and errors.

    A network of more inputs has no such plot: as in MATLAB, the figure then says so.

    Parameters
    ----------
    net : Network
        The trained network.
    *arguments
        ``X, T``, or ``X1, T1, "name1", X2, T2, "name2", ...``.
    outputIndex : int, optional
        Which row of the targets, counting from 1. It may also end `arguments` as a pair.
    fig : matplotlib.figure.Figure, optional
        A figure to clear and draw on.

    Examples
    --------
    >>> from nntoolbox import fitnet, simplefit_dataset, train
    >>> x, t = simplefit_dataset()
    >>> net, tr = train(fitnet(3), x, t)
    >>> figure = plotfit(net, x, t)
    """
    design = require_network(net, "plotfit").design
    given, (number,) = without_options("plotfit", arguments, outputIndex=outputIndex)
    groups = read_groups("plotfit", given, "X", "T")
    if sum(design.input_sizes) > 1:
        words = f"plotfit needs one input, not {sum(design.input_sizes)}. Use plotregression."
        return canvas.notice(canvas.whole_figure(fig, (6.4, 1.5)).add_subplot(), words)
    row = numbered(number, "outputIndex", design.graph.outputs)
    sets = [_fitted(net, group, row) for group in groups]
    inputs = np.concatenate([samples.x for samples in sets])
    require_numbers(inputs, "the inputs")
    x = np.linspace(np.nanmin(inputs), np.nanmax(inputs), _CURVE_POINTS)
    title = f"Function Fit for Output Element {row + 1}"
    return draw_comparison(fig, sets, (x, net(x[np.newaxis])[row]), "Fit", title, "Input")


def ploterrhist(*arguments: Any, bins: int = 20, ax: Axes | None = None) -> Figure:
    """Plot a histogram of errors, with the bars of several groups stacked.

    Parameters
    ----------
    *arguments
        ``E``, or ``E1, "name1", E2, "name2", ...``: targets minus outputs. NaN is left out.
    bins : int, optional
        The number of bars. It may also end `arguments` as ``"bins", 30``.
    ax : matplotlib.axes.Axes, optional
        Where to draw.

    Examples
    --------
    >>> figure = ploterrhist([0.1, -0.2, 0.2, 0], bins=4)
    """
    given, (bins,) = without_options("ploterrhist", arguments, bins=bins)
    groups = read_groups("ploterrhist", given, "E")
    errors = [read_signals(group.data[0], "E").stacked for group in groups]
    for matrix in errors:
        refuse_infinity(matrix, "E")
    errors = [matrix[~np.isnan(matrix)] for matrix in errors]
    pooled = np.concatenate(errors)
    require_numbers(pooled, "the errors")
    edges = np.linspace(*_span(pooled), whole_number(bins, "bins", least=1) + 1)
    width = edges[1] - edges[0]
    centres = edges[:-1] + width / 2

    ax = canvas.one_panel(ax)
    stacked, entries = np.zeros(len(centres)), []
    for k, (group, values) in enumerate(zip(groups, errors)):
        counts = np.histogram(values, edges)[0]
        bars = ax.bar(centres, counts, 0.8 * width, stacked, color=canvas.colour(k))
        bars.set_label(group.name)
        entries += [bars] if group.name else []
        stacked += counts
    zero = ax.axvline(0, color=canvas.ORANGE, linewidth=2, label="Zero Error")
    ticks = centres[:: -(-len(centres) // _LABELLED_BINS)]
    digits = 3 + max(0, int(np.log10(abs(edges).max() / width)))
    ax.set_xticks(ticks, [f"{x * (abs(x) > 1e-9 * width):.{digits}g}" for x in ticks], rotation=90)
    ax.set(xlim=(edges[0] - width / 4, edges[-1] + width / 4), ylim=(0, 1.1 * stacked.max()))
    canvas.count_along(ax.yaxis)
    title = f"Error Histogram with {len(centres)} Bins"
    canvas.label(ax, title, "Errors = Targets - Outputs", "Instances")
    canvas.legend(ax, entries=[*entries, zero])
    return canvas.finished(ax)


def _finite_pair(T: Any, Y: Any) -> tuple[Array, Array]:
    targets, y = read_pair(T, Y)
    refuse_infinity(targets.stacked, "T")
    refuse_infinity(y, "The output")
    return targets.stacked, y


def _fitted(net: Network, group: Group, row: int) -> PlottedGroup:
    X, T = group.data
    x = read_signals(X, "X", [1]).stacked
    targets = read_signals(T, "T", net.design.output_sizes).stacked
    t, y = _finite_pair(targets, net(X) if net.design.memory != (0, 0) else net(x))
    return PlottedGroup(group, x[0], t[row], y[row])


def _term(value: float, digits: int) -> str:
    return f"{'-' if value < 0 else '+'} {abs(value):.{digits}g}"


def _span(values: Array) -> tuple[float, float]:
    """The least and greatest value, moved apart if they are equal but for rounding."""
    low, high = (values.min(), values.max()) if values.size else (0, 1)
    size = max(abs(low), abs(high))
    spare = 0 if high - low > 1e-10 * size else size / 2 or 1
    return low - spare, high + spare


def _draw_regression(
    ax: Axes, t: Array, y: Array, m: float, b: float, colour: str, names: tuple[str, str, str]
) -> None:
    known = ~np.isnan(t - y)
    t, y = t[known], y[known]
    low, high = _span(np.concatenate([t, y]))
    ends = np.array([low, high]) + np.array([-0.03, 0.03]) * (high - low)
    style = canvas.markers(len(t), 5)
    style["color"] = "0.65" if style["rasterized"] else "black"  # or a crowd hides the lines
    ax.plot(t, y, marker="o", mfc="none", mew=0.7, label=names[0], **style)
    ax.plot(ends, m * ends + b, color=colour, linewidth=2, label=names[1])
    ax.plot(ends, ends, ":", color="black", linewidth=1, label=names[2])
    ax.set(xlim=ends, ylim=ends, box_aspect=1)
    canvas.legend(ax, "upper right" if m < 0 else "upper left")
