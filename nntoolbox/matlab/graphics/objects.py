"""Figures, axes and what is plotted in them, as a tree of properties. A handle is a number."""

import itertools
from collections.abc import Collection, Iterator
from typing import Any

from nntoolbox.matlab.graphics.property_types import is_numeric
from nntoolbox.matlab.graphics.schema import PARTS, settable
from nntoolbox.matlab.values.array import own
from nntoolbox.matlab.values.dtypes import flat, floats, is_text, kind_of, nd, text, texts

AXES_KINDS = ("axes", "heatmap", "confusionchart")
_KIND_OF_PART = {(kind, n.lower()): of for kind in PARTS for n, of in PARTS[kind].items()}


class Graphic:
    """One graphics object. Its properties go by their names in lower case.

    Beside those of the `schema`, commands store what their painter needs, under other names.
    """

    def __init__(self, kind: str, parent: "Graphic | None", handle: float | None = None) -> None:
        self.kind, self.parent = kind, parent
        self.root: Root = parent.root if parent else self  # type: ignore[assignment]
        self.window: Graphic = parent.window if parent and parent.parent else self
        self.handle = next(self.root.serials) + 2.0**-13 if handle is None else handle
        self.revision = 0  # of a figure: goes up whenever anything in it changes
        self.children: list[Graphic] = []
        self.parts: dict[str, Graphic] = {}  # the title, the legend, the rulers and so on
        self.defaults: dict[str, dict[str, Any]] = {}  # for new objects within this, by kind
        self.properties = self._inherited_defaults()
        self.root.by_handle[self.handle] = self

    def _inherited_defaults(self) -> dict[str, Any]:
        found: dict[str, Any] = {}
        ancestor: Graphic | None = self
        while ancestor:
            if self.kind in ancestor.defaults:
                found = ancestor.defaults[self.kind] | found
            ancestor = ancestor.parent
        return found

    @property
    def type(self) -> str:
        """What a script knows the object as, which is not always the kind that draws it."""
        return self.word("type") or self.kind

    # Properties

    def set(self, **named: Any) -> "Graphic":
        """Store values without checking them. None removes one."""
        for name, value in named.items():
            if value is None:
                self.properties.pop(name, None)
            else:
                self.properties[name] = value if isinstance(value, str) else own(value)
        self.window.revision += 1
        return self

    def has(self, name: str) -> bool:
        """Whether a property was given a value."""
        return name in self.properties

    def get(self, name: str) -> Any:
        """Return a property's value, or its default, or None."""
        if name in self.properties:
            return self.properties[name]
        declared = settable(self.kind).get(name)
        return declared and declared.default

    def word(self, name: str) -> str:
        return text(value) if is_text(value := self.get(name)) else ""

    def is_on(self, name: str) -> bool:
        return self.word(name) == "on"

    def lines(self, name: str) -> list[str]:
        """Return a property as lines of text, of which numbers are one each."""
        return [] if (value := self.get(name)) is None else lines_of(value)

    def table(self, name: str) -> Any:
        """Return a property's numbers, or None if it has none."""
        value = self.get(name)
        return floats(value).real if value is not None and is_numeric(value) else None

    def vector(self, name: str) -> Any:
        return None if (table := self.table(name)) is None else flat(table)

    def number(self, name: str, default: Any = None) -> Any:
        values = self.vector(name)
        return default if values is None or not values.size else float(values[0])

    # The tree

    def add(self, kind: str, handle: float | None = None) -> "Graphic":
        self.children.append(Graphic(kind, self, handle))
        self.window.revision += 1
        return self.children[-1]

    def part(self, name: str, kind: str = "") -> "Graphic":
        """Return a part such as ``"title"``, which is made when it is first asked for."""
        if name not in self.parts:
            self.parts[name] = Graphic(kind or _KIND_OF_PART.get((self.kind, name), name), self)
        return self.parts[name]

    def lineage(self) -> Iterator["Graphic"]:
        """Give this object and those that it is in, the nearest first."""
        graphic: Graphic | None = self
        while graphic:
            yield graphic
            graphic = graphic.parent

    def family(self) -> Iterator["Graphic"]:
        """Give this object and all within it, the newest first."""
        yield self
        for member in [*self.parts.values(), *reversed(self.children)]:
            yield from member.family()

    def clear(self, keeping: Collection[str] = ()) -> None:
        """Delete the children, and the parts and properties whose names are not kept."""
        for member in [*self.children, *(p for n, p in self.parts.items() if n not in keeping)]:
            member._forget()
        self.children, self.parts = [], {n: p for n, p in self.parts.items() if n in keeping}
        kept = {name: value for name, value in self.properties.items() if name in keeping}
        self.properties = self._inherited_defaults() | kept
        self.window.revision += 1

    def _forget(self) -> None:
        """Take the handles of this object and of all within it out of use."""
        for member in [*self.children, *self.parts.values()]:
            member._forget()
        self.children, self.parts, self.properties = [], {}, {}
        del self.root.by_handle[self.handle]

    def delete(self) -> None:
        self._forget()
        self.window.revision += 1
        if self.parent:
            self.parent.children = [c for c in self.parent.children if c is not self]
            self.parent.parts = {n: p for n, p in self.parent.parts.items() if p is not self}

    def select(self) -> "Graphic":
        """Make this the current figure or axes, which is the last among its siblings."""
        if self.parent:
            self.parent.children.sort(key=lambda child: child is self)
            self.parent.select()
        return self

    # Axes with two y rulers. The right side is axes too, the part "right" of the left.

    @property
    def main(self) -> "Graphic":
        """The axes that hold what both sides share."""
        is_right = self.kind == "axes" and self.parent and self.parent.kind == "axes"
        return self.parent if is_right and self.parent else self

    @property
    def side(self) -> "Graphic":
        """The axes that plots and y settings now go to."""
        return self.parts["right"] if self.word("activeside") == "right" else self

    def sides(self) -> list["Graphic"]:
        return [self, *filter(None, [self.parts.get("right")])]

    def ruler(self, letter: str) -> "Graphic":
        return (self.side if letter == "y" else self.main).part(f"{letter}axis")


class Root(Graphic):
    """MATLAB's ``groot``. Its children are the figures, and it knows every object by its handle."""

    def __init__(self) -> None:
        self.serials = itertools.count(1)
        self.by_handle: dict[float, Graphic] = {}
        super().__init__("root", None, 0.0)


def lines_of(value: Any) -> list[str]:
    """Return text, numbers, categories or a cell of them as lines of text."""
    if kind_of(value) == "?" and (as_text := value._method("cellstr")):
        value = as_text(value)
    if kind_of(value) == "O":
        return [line for item in flat(nd(value)) for line in lines_of(item) or [""]]
    if is_numeric(value):
        return [f"{x:.15g}" if x % 1 == 0 else f"{x:g}" for x in flat(floats(value)).real.tolist()]
    rows = texts(value)
    return [row.rstrip() for row in rows] if len(rows) > 1 else rows
