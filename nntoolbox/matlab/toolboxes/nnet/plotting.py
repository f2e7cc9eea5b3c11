"""The toolbox's plots, recorded in a script's figures and drawn with the rest."""

import sys
from collections.abc import Callable, Sequence
from typing import Any

from nntoolbox.errors import ToolboxError
from nntoolbox.matlab.graphics import styles
from nntoolbox.matlab.graphics.objects import (
    ROOT,
    TAKEN,
    Graphic,
    current_axes,
    current_figure,
    lookup,
    made_ready,
)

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
    if plot.__name__ == "view":
        window = ROOT.add(
            "diagram", _FIRST_DIAGRAM + sum(w.kind == "diagram" for w in ROOT.children)
        )
        return _layer(window.add("axes"), plot, arguments)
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
