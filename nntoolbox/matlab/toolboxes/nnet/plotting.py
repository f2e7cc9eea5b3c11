"""The toolbox's plots, recorded in a script's figures and drawn with the rest."""

import inspect
import sys
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

import nntoolbox
from nntoolbox.errors import ToolboxError
from nntoolbox.matlab.bridge import from_python
from nntoolbox.matlab.graphics import layout, styles  # noqa: F401 - layout declares view
from nntoolbox.matlab.graphics.current import current_axes, current_figure, lookup, made_ready, root
from nntoolbox.matlab.graphics.objects import TAKEN, Graphic
from nntoolbox.matlab.library.categories import Categorical
from nntoolbox.matlab.runtime.registry import Gives, builtin, method
from nntoolbox.matlab.toolboxes.nnet.networks import ScriptNetwork
from nntoolbox.matlab.toolboxes.nnet.positions import to_toolbox
from nntoolbox.matlab.values.array import own
from nntoolbox.matlab.values.dtypes import texts

Plot = Callable[..., Any]

_FIRST_DIAGRAM = 101  # clear of the numbers that a script gives its own figures


def _draw(plot: Plot, arguments: Sequence[Any], **where: Any) -> None:
    """This comes long after the command, so a fault costs only this plot, and is named."""
    try:
        plot(*arguments, **where)
    except ToolboxError as error:
        print(f"Warning: {plot.__name__} could not be drawn: {error}", file=sys.stderr)


def _layer(axes: Graphic, plot: Plot, arguments: Sequence[Any]) -> float:
    def paint(ax: Any, graphic: Graphic) -> None:
        before = len(ax.lines)
        _draw(plot, arguments, ax=ax)
        for line in ax.lines[before:] if (colour := styles.colour(graphic, "color")) else ():
            line.set(color=colour, markeredgecolor=colour)

    graphic = axes.add("line")
    graphic.paint = paint
    return graphic.handle


def on_axes(plot: Plot, arguments: Sequence[Any]) -> float:
    """Record a plot of one panel, and return its handle."""
    if plot.__name__ != "plotpc":
        return _layer(made_ready(current_axes()), plot, arguments)
    if len(arguments) > 2 and (earlier := lookup(arguments[2])) and earlier.kind == "line":
        earlier.delete()
    return _layer(current_axes(), plot, arguments[:2])


def on_figure(plot: Plot, arguments: Sequence[Any]) -> float:
    """Record a plot that fills the current figure, and return the figure's handle."""
    window = current_figure()
    if plot.__name__ != "plotep":  # which marks the surface of plotes
        window.clear()
    window.part(TAKEN).add("plot").paint = lambda figure, _: _draw(plot, arguments, fig=figure)
    return window.handle


def _for_toolbox(arguments: Sequence[Any]) -> list[Any]:
    """Copy the arguments. Categorical labels become targets, with a row for each category."""
    labelled = [x for x in arguments if isinstance(x, Categorical)]
    names = np.array([*dict.fromkeys(name for x in labelled for name in x._categories)])
    numbers = [
        1.0 * (names[:, np.newaxis] == texts(x._labels())) if isinstance(x, Categorical) else x
        for x in arguments
    ]
    return [to_toolbox(own(x)) for x in numbers]


@method(ScriptNetwork)
def view(net: Any) -> float:
    """Draw a diagram of a network, in a window of its own."""
    diagrams = sum(window.kind == "diagram" for window in root().children)
    window = root().add("diagram", _FIRST_DIAGRAM + diagrams)
    return _layer(window.add("axes"), nntoolbox.view, _for_toolbox([net]))


@builtin()
def postreg(outputs: Any, targets: Any, hide: Any = None, *, nargout: int = 1) -> tuple[Any, ...]:
    """Fit outputs to targets, plot the fit, and return its slope, intercept and correlation."""
    given = _for_toolbox([outputs, targets])
    fit = nntoolbox.postreg(*given, "hide")
    if hide is None:
        on_axes(nntoolbox.postreg, given)
    return tuple(map(from_python, fit))


def _enter(plot: Plot, record: Callable[..., float]) -> None:
    def command(*arguments: Any) -> float:
        return record(plot, _for_toolbox(arguments))

    command.__name__, command.__doc__ = plot.__name__, plot.__doc__
    builtin(Gives.NOTHING)(command)


for _name in sorted({*nntoolbox.plots.__all__} - {"view", "postreg"}):
    _plot = getattr(nntoolbox, _name)
    if {"fig", "ax"} & (_takes := inspect.signature(_plot).parameters.keys()):
        _enter(_plot, on_figure if "fig" in _takes else on_axes)
