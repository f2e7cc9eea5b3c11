"""Figures, axes and what is plotted in them, as a tree of properties. A handle is a number."""

import itertools
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from nntoolbox.matlab.runtime.registry import options_of
from nntoolbox.matlab.values.array import own
from nntoolbox.matlab.values.dtypes import (
    flat,
    floats,
    is_text,
    kind_of,
    nd,
    text,
    texts,
)

Painter = Callable[[Any, "Graphic"], Any]

TAKEN = "toolbox"  # the part of a figure that holds plots which fill it


class Graphic:
    """One graphics object. Its properties go by their names in lower case."""

    def __init__(self, kind: str, parent: "Graphic | None", handle: float | None = None) -> None:
        self.kind, self.parent = kind, parent
        self.root: Root = parent.root if parent else self  # type: ignore[assignment]
        self.window: Graphic = parent.window if parent and parent.parent else self
        self.handle = next(self.root.serials) + 2.0**-13 if handle is None else handle
        self.revision = 0  # of a figure: goes up whenever anything in it changes
        self.children: list[Graphic] = []
        self.parts: dict[str, Graphic] = {}  # the title, the legend and so on
        self.properties: dict[str, Any] = {}
        self.paint: Painter | None = None
        self.root.by_handle[self.handle] = self

    def set(self, *pairs: Any, **named: Any) -> "Graphic":
        given = named | options_of(pairs)
        self.properties |= {name: own(value) for name, value in given.items() if value is not None}
        self.window.revision += 1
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
        self.window.revision += 1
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
        self.window.revision += 1

    def delete(self) -> None:
        self.clear()
        del self.root.by_handle[self.handle]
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


class Root(Graphic):
    """MATLAB's ``groot``. Its children are the figures, and it knows every object by its handle."""

    def __init__(self) -> None:
        self.serials = itertools.count(1)
        self.by_handle: dict[float, Graphic] = {}
        super().__init__("root", None, 0.0)
