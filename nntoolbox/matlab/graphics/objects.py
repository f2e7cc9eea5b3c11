"""Figures, axes and what is plotted in them, as a tree of properties. A handle is a number."""

import itertools
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from nntoolbox.matlab.runtime.registry import Gives, define, options_of
from nntoolbox.matlab.values.array import own
from nntoolbox.matlab.values.dtypes import (
    Data,
    MatlabError,
    flat,
    floats,
    is_text,
    kind_of,
    nd,
    text,
    texts,
)
from nntoolbox.matlab.values.handles import Function

Painter = Callable[[Any, "Graphic"], Any]

TAKEN = "toolbox"  # the part of a figure that holds plots which fill it

_serials = itertools.count(1)
_by_handle: dict[float, "Graphic"] = {}


class Graphic:
    """One graphics object. Its properties go by their names in lower case."""

    def __init__(self, kind: str, parent: "Graphic | None", handle: float | None = None) -> None:
        self.kind, self.parent = kind, parent
        self.handle = next(_serials) + 2.0**-13 if handle is None else handle
        self.children: list[Graphic] = []
        self.parts: dict[str, Graphic] = {}  # the title, the legend and so on
        self.properties: dict[str, Any] = {}
        self.paint: Painter | None = None
        _by_handle[self.handle] = self

    def set(self, *pairs: Any, **named: Any) -> "Graphic":
        given = named | options_of(pairs)
        self.properties |= {name: own(value) for name, value in given.items() if value is not None}
        return self

    def word(self, name: str, default: str = "") -> str:
        value = self.properties.get(name)
        if value is not None and kind_of(value) == "b":
            return "on" if value else "off"
        return text(value).lower() if is_text(value) else default

    def lines(self, name: str) -> list[str]:
        """Return a property as lines of text, of which numbers are one each."""
        value = self.properties.get(name, "")
        items = flat(nd(value)) if kind_of(value) == "O" else [value]
        return [
            line
            for item in items
            for line in (texts(item) if kind_of(item) in "UOT?" else _numerals(item))
        ]

    def table(self, name: str) -> Any:
        """Return a property's numbers, or None if it has none."""
        value = self.properties.get(name)
        return None if value is None or kind_of(value) not in "fciub" else floats(value).real

    def vector(self, name: str) -> Any:
        return None if (table := self.table(name)) is None else flat(table)

    def number(self, name: str, default: Any = None) -> Any:
        values = self.vector(name)
        return default if values is None or not values.size else float(values[0])

    def add(self, kind: str, handle: float | None = None) -> "Graphic":
        self.children.append(Graphic(kind, self, handle))
        return self.children[-1]

    def part(self, name: str) -> "Graphic":
        if name not in self.parts:
            self.parts[name] = Graphic(name, self)
        return self.parts[name]

    def family(self) -> Iterator["Graphic"]:
        """Give this object and all within it, the newest first."""
        yield self
        for child in reversed(self.children):
            yield from child.family()

    def clear(self, keeping: Sequence[str] = ()) -> None:
        for member in [*self.children, *self.parts.values()]:
            member.delete()
        self.properties = {name: v for name, v in self.properties.items() if name in keeping}

    def delete(self) -> None:
        self.clear()
        del _by_handle[self.handle]
        if self.parent:
            self.parent.children = [c for c in self.parent.children if c is not self]
            self.parent.parts = {n: p for n, p in self.parent.parts.items() if p is not self}

    def select(self) -> "Graphic":
        """Make this the current figure or axes, which is the last among its siblings."""
        if self.parent:
            self.parent.children.sort(key=lambda child: child is self)
            self.parent.select()
        return self


def _numerals(value: Any) -> list[str]:
    return [f"{x:g}" for x in flat(floats(value))]


ROOT = Graphic("root", None, 0.0)


def lookup(value: Any) -> Graphic | None:
    """Return the object that one number is the handle of, if any."""
    is_number = kind_of(value) == "f" and nd(value).size == 1
    return _by_handle.get(nd(value).item()) if is_number else None


def graphics_of(handles: Any) -> list[Graphic]:
    found = [lookup(handle) for handle in flat(floats(handles))]
    if None in found:
        raise MatlabError("Invalid or deleted graphics handle.")
    return list(filter(None, found))


def handles_of(graphics: Sequence[Graphic]) -> Data:
    return np.array([graphic.handle for graphic in graphics]).reshape(-1, 1)


def new_figure(number: float | None = None) -> Graphic:
    free = (float(n) for n in itertools.count(1) if n not in _by_handle)
    return ROOT.add("figure", number or next(free))


def open_figures() -> list[Graphic]:
    """Return the script's figures with the current one last. Diagrams of networks are apart."""
    return [window for window in ROOT.children if window.kind == "figure"]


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
