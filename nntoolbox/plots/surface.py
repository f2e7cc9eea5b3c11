"""The error surface of one neuron, and the path that training takes over it."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from nntoolbox.arrays import shape_text
from nntoolbox.errors import CallError, DataError
from nntoolbox.model.data import as_array, is_empty
from nntoolbox.plots import canvas
from nntoolbox.plots.arguments import one_number, require_numbers

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_PANEL, _PATH = "error surface", "path"


def plotes(WV: Any, BV: Any, ES: Any, V: Any = None, *, fig: Figure | None = None) -> Figure:
    """Plot a neuron's error against its weight and bias, as a surface beside a contour map.

    Parameters
    ----------
    WV, BV : array_like
        The values of the weight and of the bias.
    ES : array_like
        The errors from `errsurf`: one row for each bias, and one column for each weight.
    V : array_like, optional
        The azimuth and elevation of the view, in MATLAB's degrees. The default is -37.5, 30.
    fig : matplotlib.figure.Figure, optional
        A figure to clear and draw on.

    See Also
    --------
    plotep : Mark a weight and bias on both panels.

    Examples
    --------
    >>> from nntoolbox import errsurf
    >>> grid = np.linspace(-2, 2, 9)
    >>> figure = plotes(grid, grid, errsurf([1, 2], [0, 1], grid, grid, "logsig"))
    """
    weights, biases = as_array(WV, "WV").ravel(), as_array(BV, "BV").ravel()
    errors = as_array(ES, "ES")
    if errors.shape != (len(biases), len(weights)) or min(errors.shape) < 2:
        raise DataError(
            f"ES needs a row for each of {len(biases)} biases and a column for each of "
            f"{len(weights)} weights, at least 2 of each, but is {shape_text(errors.shape)}."
        )
    require_numbers(errors, "the errors")
    errors = np.where(np.isfinite(errors), errors, np.nan)
    angles = as_array([-37.5, 30] if is_empty(V) else V, "V").ravel()
    if len(angles) != 2:
        raise DataError(f"V must be [azimuth, elevation], but has {len(angles)} values.")

    fig = canvas.whole_figure(fig, (10, 4.6))
    # Drawn in the order added, so that the surface never hides a path.
    solid: Any = fig.add_subplot(121, projection="3d", computed_zorder=False, gid=_PANEL)
    solid.plot_surface(*np.meshgrid(weights, biases), errors, cmap="viridis", alpha=0.9)
    solid.view_init(elev=angles[1], azim=angles[0] - 90)
    solid.set_box_aspect(None, zoom=0.88)
    canvas.label(solid, "Error Surface", "Weight W", "Bias B", "Sum Squared Error")
    solid.locator_params(nbins=5)
    solid.zaxis.set_rotate_label(False)
    solid.zaxis.label.set_rotation(90)

    flat = fig.add_subplot(122)
    shading = flat.contourf(weights, biases, errors, levels=14, cmap="viridis")
    flat.contour(shading, colors="white", linewidths=0.4)
    fig.colorbar(shading, ax=flat)
    flat.autoscale(False)
    canvas.label(flat, "Error Contour", "Weight W", "Bias B")
    return canvas.finished(flat)


def plotep(W: Any, B: Any, E: Any, H: Any = None, *, fig: Figure | None = None) -> Figure:
    """Mark a weight, a bias and their error on the figure that `plotes` drew.

    Parameters
    ----------
    W, B, E : float
        The weight, the bias and the sum of squared errors.
    H : optional
        The result of the call before, whose point is then joined to this one:
        ``h = plotep(W, B, E, h)``.
    fig : matplotlib.figure.Figure, optional
        The figure of `plotes`, if it is not the current one.

    Examples
    --------
    >>> from nntoolbox import errsurf
    >>> grid = np.linspace(-2, 2, 9)
    >>> figure = plotes(grid, grid, errsurf([1, 2], [0, 1], grid, grid, "logsig"))
    >>> marker = plotep(1, -1, 0.32)
    """
    if isinstance(H, str):
        raise CallError(f"plotep has no option {H!r}.")
    values = [[one_number(x, name)] for x, name in zip((W, B, E), "WBE")]
    panels = _panels(fig or (H if hasattr(H, "axes") else None))
    for ax, point in zip(panels, (values, values[:2])):
        paths = [line for line in ax.lines if line.get_gid() == _PATH]
        if is_empty(H) or not paths:
            style = {"color": canvas.RED, "mfc": "white", "markevery": [-1], "zorder": 5}
            ax.autoscale(False)
            ax.plot(*point, "o-", gid=_PATH, **style)
        elif ax.name == "3d":
            paths[-1].set_data_3d(np.hstack([paths[-1].get_data_3d(), point]))
        else:
            paths[-1].set_data(np.hstack([paths[-1].get_data(), point]))
    return canvas.figure_of(panels[0])


def _panels(fig: Figure | None) -> list[Any]:
    if fig is None:
        from matplotlib import pyplot

        fig = pyplot.gcf() if pyplot.get_fignums() else None
    if fig is None or not fig.axes or fig.axes[0].get_gid() != _PANEL:
        raise CallError("plotep marks the figure of plotes. Call plotes first, or pass its fig.")
    return fig.axes[:2]
