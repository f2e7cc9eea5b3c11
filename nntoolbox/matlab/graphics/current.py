"""Finding the object that a command means: by its handle, or as the current figure or axes."""

import itertools
from collections.abc import Sequence
from typing import Any

import numpy as np

from nntoolbox.matlab.graphics.figures import Figures
from nntoolbox.matlab.graphics.objects import TAKEN, Graphic, Root
from nntoolbox.matlab.runtime.registry import Gives, define
from nntoolbox.matlab.values.dtypes import Data, MatlabError, flat, floats, kind_of, nd
from nntoolbox.matlab.values.handles import Function
from nntoolbox.state import owned


def root() -> Root:
    return owned(Figures).root


def lookup(value: Any) -> Graphic | None:
    """Return the object that one number is the handle of, if any."""
    is_number = kind_of(value) == "f" and nd(value).size == 1
    return root().by_handle.get(nd(value).item()) if is_number else None


def graphics_of(handles: Any) -> list[Graphic]:
    found = [lookup(handle) for handle in flat(floats(handles))]
    if None in found:
        raise MatlabError("Invalid or deleted graphics handle.")
    return list(filter(None, found))


def handles_of(graphics: Sequence[Graphic]) -> Data:
    return np.array([graphic.handle for graphic in graphics]).reshape(-1, 1)


def new_figure(number: float | None = None) -> Graphic:
    free = (float(n) for n in itertools.count(1) if n not in root().by_handle)
    return root().add("figure", number or next(free))


def open_figures() -> list[Graphic]:
    """Return the script's figures with the current one last. Diagrams of networks are apart."""
    return [window for window in root().children if window.kind == "figure"]


def current_figure() -> Graphic:
    return (open_figures() or [new_figure()])[-1]


def current_axes() -> Graphic:
    figure = current_figure()
    if TAKEN in figure.parts:
        return figure.part("axes")  # so that its labels can be set
    return figure.children[-1] if figure.children else figure.add("axes")


PLACEMENT = ("grid", "position", "yaxislocation")


def made_ready(axes: Graphic) -> Graphic:
    """Empty the axes for a new plot, unless they are held."""
    if axes.parent and TAKEN in axes.parent.parts:
        axes.parent.clear()
        return current_axes()
    if axes.word("nextplot") != "add":
        axes.clear(PLACEMENT)
    return axes


def axes_command(body: Function, name: str = "") -> Function:
    """Enter a command whose first argument, the axes, a script may leave out."""

    def command(*arguments: Any) -> Any:
        given = lookup(arguments[0]) if arguments else None
        named = given if given and given.kind == "axes" else None
        result = body(named or current_axes(), *arguments[bool(named) :])
        graphics = [result] if isinstance(result, Graphic) else result
        return handles_of(graphics) if type(graphics) is list else result

    define(name or body.__name__.removesuffix("_"), command, Gives.NOTHING, __package__)
    return body
