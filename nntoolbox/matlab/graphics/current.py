"""Finding the object that a command means: by its handle, or as the current figure or axes."""

import functools
import inspect
import itertools
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import numpy as np

from nntoolbox.matlab.graphics.figures import Figures
from nntoolbox.matlab.graphics.objects import AXES_KINDS, Graphic, Root
from nntoolbox.matlab.registry import Gives, builtin
from nntoolbox.matlab.values.array import spread
from nntoolbox.matlab.values.bases import MatlabError
from nntoolbox.matlab.values.dtypes import Data, flat, is_text, kind_of, nd, text
from nntoolbox.matlab.values.handles import Function
from nntoolbox.state import owned

F = TypeVar("F", bound=Function)

PLACEMENT = ("tiles", "position", "units", "tag", "userdata")


def root() -> Root:
    return owned(Figures).root


def lookup(value: Any) -> Graphic | None:
    """Return the object that one number is the handle of, if any."""
    is_number = kind_of(value) == "f" and nd(value).size == 1
    return root().by_handle.get(nd(value).item()) if is_number else None


def graphics_of(handles: Any, *kinds: str) -> list[Graphic]:
    """Return the objects of some handles, which must be of these kinds if any are given."""
    found = [*map(lookup, flat(nd(handles)))] if kind_of(handles) in "fO" else [None]
    if None in found:
        raise MatlabError("Invalid or deleted graphics handle.")
    graphics = list(filter(None, found))
    if wrong := [g.kind for g in graphics if kinds and g.kind not in kinds]:
        raise MatlabError(f"Expected a handle of type {kinds[0]}, but got one of type {wrong[0]}.")
    return graphics


def graphic_of(handle: Any, *kinds: str) -> Graphic:
    found = graphics_of(handle, *kinds)
    if len(found) != 1:
        raise MatlabError(f"Expected one graphics handle, but got {len(found)}.")
    return found[0]


def handles_of(graphics: Sequence[Graphic]) -> Data:
    return np.array([graphic.handle for graphic in graphics]).reshape(-1, 1)


def new_figure(number: float | None = None) -> Graphic:
    free = (float(n) for n in itertools.count(1) if n not in root().by_handle)
    return root().add("figure", number or next(free))


def open_figures() -> list[Graphic]:
    """Return the script's figures with the current one last. Diagrams of networks are apart."""
    return [window for window in root().children if not window.has("diagram")]


def current_figure() -> Graphic:
    return (open_figures() or [new_figure()])[-1]


def all_axes(window: Graphic) -> list[Graphic]:
    return [child for child in window.children if child.kind in AXES_KINDS]


def current_axes() -> Graphic:
    window = current_figure()
    return (all_axes(window) or [window.add("axes")])[-1]


def reset(axes: Graphic, kind: str = "axes") -> Graphic:
    """Make the axes as new, in the same place."""
    axes.kind = kind
    axes.clear(PLACEMENT)
    return axes


def emptied(axes: Graphic) -> Graphic:
    """Delete what the axes show, and keep their settings."""
    axes.clear({*axes.properties, *axes.parts} - {"colororderindex", "filler"})
    return axes


def made_ready(axes: Graphic) -> Graphic:
    """Empty the axes for a new plot unless they are held, and return the side that it goes to."""
    side, mode = axes.side, axes.word("nextplot")
    if mode == "add":
        return side
    if mode == "replacechildren":
        return emptied(side)
    if len(axes.main.sides()) == 1 or axes.has("plotyy"):
        return reset(axes)
    side.part("yaxis").clear(["color"])  # the other side, and what both share, stay
    return emptied(side)


def _targets(arguments: Sequence[Any], kinds: Sequence[str]) -> tuple[list[Any], Sequence[Any]]:
    """Take out the objects that a call names: as its first argument, or after 'Parent'."""
    first: Any = flat(nd(arguments[0])) if arguments and kind_of(arguments[0]) == "f" else []
    if len(first) and (named := root().by_handle.get(first[0])) and named.kind in kinds:
        return graphics_of(arguments[0], *kinds), arguments[1:]
    for k, word in enumerate(arguments[:-1]):
        if is_text(word) and text(word).lower() == "parent" and lookup(arguments[k + 1]):
            return graphics_of(arguments[k + 1], *kinds), [*arguments[:k], *arguments[k + 2 :]]
    return [None], arguments


def axes_command(
    also: str = "",
    refuses: str = "",
    kinds: Sequence[str] = AXES_KINDS,
    gives: Gives = Gives.NOTHING,
) -> Callable[[F], F]:
    """As `builtin`, for a command whose first parameter, the axes, a script may leave out.

    The command may return graphics objects, and the script gets their handles.
    """

    def enter(body: F) -> F:
        @functools.wraps(body)
        def on_each(*arguments: Any, targets: list[Graphic | None], **options: Any) -> Any:
            results = [body(axes or current_axes(), *arguments, **options) for axes in targets]
            return _as_handles(results[-1])

        def taking_axes(call: Function) -> Function:
            def command(*arguments: Any, nargout: int = 1, **more: Any) -> Any:
                targets, rest = _targets(spread(arguments), kinds)
                return call(*rest, nargout=nargout, targets=targets, **more)

            return command

        signature = inspect.signature(body)
        without_axes = signature.replace(parameters=[*signature.parameters.values()][1:])
        on_each.__signature__ = without_axes  # type: ignore[attr-defined]
        builtin(gives, also, refuses, shortcut=taking_axes)(on_each)
        return body

    return enter


def _as_handles(result: Any) -> Any:
    if type(result) is tuple:
        return tuple(map(_as_handles, result))
    if isinstance(result, Graphic):
        return result.handle
    return handles_of(result) if type(result) is list else result
