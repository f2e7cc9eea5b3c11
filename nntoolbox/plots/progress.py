"""Plots of the training record."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from nntoolbox.arrays import Array
from nntoolbox.dialect import literal, outputs_of, worded
from nntoolbox.errors import CallError, DataError, counted
from nntoolbox.fields import Struct
from nntoolbox.model.data import as_array, is_empty, whole_number
from nntoolbox.plots import canvas
from nntoolbox.plots.arguments import one_number
from nntoolbox.toolbox.queries import title_of

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_CURVES = {"perf": "Train", "vperf": "Validation", "tperf": "Test"}
_STATES = {
    "gradient": "Gradient",
    "mu": "Mu",
    "gamk": "Num Parameters",
    "ssX": "Sum Squared Param",
    "val_fail": "Validation Checks",
    "lr": "Learning Rate",
    "a": "Step Size",
}
_LOGARITHMIC = "gradient", "mu", "ssX", "a"
_DECADES = 200  # Matplotlib's ticks overflow on an axis that reaches much further from 1


def plotperform(tr: Any, *, ax: Axes | None = None) -> Figure:
    """Plot the training, validation and test errors by epoch, and circle the best epoch.

    Parameters
    ----------
    tr : Record
        The record from ``net, tr = train(...)``.
    ax : matplotlib.axes.Axes, optional
        Where to draw. By default the plot gets a figure of its own.

    Returns
    -------
    matplotlib.figure.Figure
        Show it with ``plt.show()``, or save it with its ``savefig``.

    Examples
    --------
    >>> from nntoolbox import fitnet, simplefit_dataset, train
    >>> x, t = simplefit_dataset()
    >>> net, tr = train(fitnet(3), x, t)
    >>> figure = plotperform(tr)
    """
    tr = _record(tr, "plotperform")
    epochs, curves = _epochs(tr), _curves(tr)
    judge = "vperf" if "vperf" in curves else "perf"
    errors = curves[judge]
    best = int(np.argmin(np.nan_to_num(errors, nan=np.inf)))
    if "best_epoch" in tr:
        best = int(np.argmin(abs(epochs - one_number(tr.best_epoch, "tr.best_epoch"))))
    goal = one_number(tr.goal, "tr.goal") if "goal" in tr else 0.0

    ax = canvas.one_panel(ax)
    if np.isnan(errors).all():
        return canvas.notice(ax, "This record holds no errors, as after training without targets.")
    _draw_curves(ax, epochs, curves, goal)
    colour = canvas.GREEN if judge == "vperf" else canvas.BLUE
    ax.axhline(errors[best], color=colour, linestyle=":", linewidth=1, label="Best")
    ax.axvline(epochs[best], color=colour, linestyle=":", linewidth=1)
    ring: dict[str, Any] = {"ms": 14, "mfc": "none", "clip_on": False, "in_layout": False}
    ax.plot(epochs[best], errors[best], "o", color=colour, **ring)
    if goal > 0:
        ax.axhline(goal, color="black", linestyle="--", linewidth=1, label="Goal")
    which = "Validation" if judge == "vperf" else "Training"
    title = f"Best {which} Performance is {errors[best]:.6g} at epoch {epochs[best]:.0f}"
    canvas.label(ax, title, y=_measure(tr))
    canvas.legend(ax)
    return canvas.finished(ax)


def plotperf(
    tr: Any, goal: Any = None, name: str = "", epoch: Any = None, *, ax: Axes | None = None
) -> Figure:
    """Plot the errors by epoch as old releases did, with the last error and the goal as title.

    Parameters
    ----------
    tr : Record
        The record from ``net, tr = train(...)``.
    goal : float, optional
        The level of the black line. The default is the goal of the run.
    name : str, optional
        A first line for the title.
    epoch : int, optional
        The last epoch to show.
    ax : matplotlib.axes.Axes, optional
        Where to draw.

    Examples
    --------
    >>> from nntoolbox import fitnet, simplefit_dataset, train
    >>> x, t = simplefit_dataset()
    >>> net, tr = train(fitnet(3), x, t)
    >>> figure = plotperf(tr, 0.01)
    """
    tr = _record(tr, "plotperf")
    shown = slice(None if is_empty(epoch) else whole_number(epoch, "epoch") + 1)
    curves = {field: values[shown] for field, values in _curves(tr).items()}
    if is_empty(goal):
        goal = tr.goal if "goal" in tr else math.nan
    goal = one_number(goal, "goal")

    ax = canvas.one_panel(ax)
    _draw_curves(ax, _epochs(tr)[shown], curves, goal)
    if goal > 0:
        ax.axhline(goal, color="black", linewidth=1.5, label="Goal")
    title = f"Performance is {curves['perf'][-1]:.6g}"
    title += f", Goal is {goal:.6g}" if math.isfinite(goal) else ""
    canvas.label(ax, f"{name}\n{title}" if name else title, y=_measure(tr))
    canvas.legend(ax)
    return canvas.finished(ax)


def plottrainstate(tr: Any, *, fig: Figure | None = None) -> Figure:
    """Plot the trainer's own variables by epoch, such as the gradient, mu and validation checks.

    Parameters
    ----------
    tr : Record
        The record from ``net, tr = train(...)``.
    fig : matplotlib.figure.Figure, optional
        A figure to clear and draw on.

    Examples
    --------
    >>> from nntoolbox import fitnet, simplefit_dataset, train
    >>> x, t = simplefit_dataset()
    >>> net, tr = train(fitnet(3), x, t)
    >>> figure = plottrainstate(tr)
    """
    tr = _record(tr, "plottrainstate")
    epochs = _epochs(tr)
    recorded = [str(name) for name in tr.states] if "states" in tr else []
    own = [x for x in recorded if x not in ("epoch", "time", *_CURVES)]
    names = [name for name in _STATES if name in tr] or own
    if not names:
        blank = canvas.whole_figure(fig, (6.4, 1.5)).add_subplot()
        return canvas.notice(blank, "This trainer records no training state. Use plotperform.")

    fig = canvas.whole_figure(fig, (6.4, max(3.2, 1.7 * len(names))))
    for ax, name in zip(fig.subplots(len(names), sharex=True, squeeze=False).flat, names):
        values = _series(tr, name)
        if name in _LOGARITHMIC:
            _scale_logarithmically(ax, values)
        if name == "val_fail":
            ax.plot(epochs, values, "D", ms=4, color=canvas.BLUE, mfc=canvas.RED, clip_on=False)
            ax.set_ylim(-0.5, np.fmax.reduce(values, initial=1) + 0.5)
            canvas.count_along(ax.yaxis)
        else:
            ax.plot(epochs, values, color=canvas.BLUE, marker="o" if len(epochs) == 1 else "")
        title = f"{_STATES.get(name, name)} = {values[-1]:.5g}, at epoch {epochs[-1]:.0f}"
        canvas.label(ax, title, y=name.replace("_", " "))
    _label_epochs(ax, epochs)
    fig.align_ylabels()
    return canvas.finished(ax)


def _record(tr: Any, function: str) -> Struct:
    tr = Struct(tr) if isinstance(tr, Mapping) else tr
    if not (isinstance(tr, Struct) and "perf" in tr):
        found = worded(type(tr).__name__, literal(tr))
        raise CallError(
            f"{function} takes a training record, but got {found}. "
            f"It is the second result in `{outputs_of('train(net, X, T)', 'net', 'tr')}`."
        )
    if is_empty(tr.perf):
        raise DataError("The training record has no epochs.")
    return tr


def _series(tr: Struct, name: str) -> Array:
    values = as_array(tr[name], f"tr.{name}").ravel()
    if len(values) != np.size(tr.perf):
        raise DataError(f"tr.{name} has {len(values)} values, but tr.perf has {np.size(tr.perf)}.")
    return values


def _epochs(tr: Struct) -> Array:
    return _series(tr, "epoch") if "epoch" in tr else np.arange(float(np.size(tr.perf)))


def _curves(tr: Struct) -> dict[str, Array]:
    """The errors of the training set, and of each other set that the run had."""
    curves = {name: _series(tr, name) for name in _CURVES if name in tr and not is_empty(tr[name])}
    return {name: x for name, x in curves.items() if name == "perf" or not np.isnan(x).all()}


def _measure(tr: Struct) -> str:
    function = tr.performFcn if "performFcn" in tr else ""
    name = getattr(function, "__name__", str(function))
    return f"{title_of(name)} ({name})" if title_of(name) != name else name or "Performance"


def _draw_curves(ax: Axes, epochs: Array, curves: dict[str, Array], goal: float) -> None:
    _scale_logarithmically(ax, np.concatenate([*curves.values(), [goal] if goal > 0 else []]))
    marker = "o" if len(epochs) == 1 else ""
    for (field, name), colour in zip(_CURVES.items(), canvas.SET_COLOURS):
        if field in curves:
            ax.plot(epochs, curves[field], color=colour, linewidth=2, marker=marker, label=name)
    _label_epochs(ax, epochs)


def _label_epochs(ax: Axes, epochs: Array) -> None:
    ax.set_xlim(0, max(epochs[-1], 1))
    canvas.count_along(ax.xaxis)
    canvas.label(ax, x=counted(epochs[-1], "Epoch"))


def _scale_logarithmically(ax: Axes, values: Array) -> None:
    """Span whole decades. An exact zero, which has no logarithm, gets a place below them."""
    values = values[np.isfinite(values)]
    if not values.any() or values.min() < 0:
        return
    exponents = np.log10(values[values > 0]).clip(-_DECADES, _DECADES)
    low, high = (
        10.0 ** math.floor(exponents.min() - 0.02),
        10.0 ** math.ceil(exponents.max() + 0.02),
    )
    if values.all():
        ax.set_yscale("log")
        ax.set_ylim(low, high)
    else:
        ax.set_yscale("symlog", linthresh=low, linscale=max(0.3, np.ptp(exponents) / 12))
        ax.set_ylim(-0.2 * low, high)
