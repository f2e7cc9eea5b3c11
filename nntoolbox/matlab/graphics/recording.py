"""Reading the arguments of a plot command, and recording what it plots."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from nntoolbox.matlab.graphics import painters
from nntoolbox.matlab.graphics.current import made_ready
from nntoolbox.matlab.graphics.objects import Graphic
from nntoolbox.matlab.graphics.styles import COLOUR_ORDER, line_specification
from nntoolbox.matlab.library.categories import codes_of
from nntoolbox.matlab.runtime.registry import options_of
from nntoolbox.matlab.values.arithmetic import mismatch
from nntoolbox.matlab.values.dtypes import (
    Data,
    floats,
    is_text,
    is_vector,
    nd,
    text,
)

_FLAGS = {"filled", "fill", "stacked", "grouped", "group", "stack", "hist", "histc"}
_COLOURED = ("line", "stair", "stem", "errorbar", "scatter", "bar", "area")
Style = dict[str, Any]


def add_plot(axes: Graphic, kind: str, *pairs: Any, **properties: Any) -> Graphic:
    graphic = axes.add(kind).set(*pairs, **properties)
    graphic.paint = getattr(painters, kind)
    if kind in _COLOURED and "color" not in graphic.properties:
        turn = int(
            axes.number("colororderindex", 2 if axes.word("yaxislocation") == "right" else 1)
        )
        graphic.set(color=COLOUR_ORDER[(turn - 1) % len(COLOUR_ORDER)])
        axes.set(colororderindex=turn + 1)
    return graphic


def _parsed(arguments: Sequence[Any]) -> tuple[list[tuple[list[Any], Style]], Sequence[Any]]:
    """Split arguments into runs of data, each with its style, and the final name-value pairs."""
    runs: list[tuple[list[Any], Style]] = [([], {})]
    for k, argument in enumerate(arguments):
        if not is_text(argument):
            runs += [([], {})] * bool(runs[-1][1])
            runs[-1][0].append(codes_of(argument))
        elif (word := text(argument).lower()) in _FLAGS:
            runs[-1][1].update({"barlayout": word, "markerfacecolor": "flat"})
        elif (style := line_specification(word)) is not None:
            runs[-1][1].update(style or {"linestyle": "-"})
        else:
            return runs, arguments[k:]
    return runs, ()


def data_and_style(arguments: Sequence[Any]) -> tuple[list[Any], Style]:
    """Return the data, and all the properties."""
    runs, pairs = _parsed(arguments)
    style = {name: value for _, given in runs for name, value in given.items()}
    style |= options_of(pairs)
    return [item for data, _ in runs for item in data], style


def prepared(axes: Graphic, **setting: Any) -> Graphic:
    """Held axes that already show something keep their scales and their point of view."""
    axes = made_ready(axes)
    return axes if axes.children else axes.set(**setting)


def series_of(*given: Any) -> Iterator[tuple[Data, ...]]:
    """Give the coordinates of each line: a vector goes with every column or row of a matrix."""
    tables = [floats(x).reshape(len(nd(x)) or 1, -1) for x in given]
    if not all(table.size for table in tables):
        return
    if len(tables) == 1:
        y = tables[0].reshape(-1, 1) if is_vector(tables[0]) else tables[0]
        tables = [y.real, y.imag] if y.dtype.kind == "c" else [np.arange(len(y))[:, None] + 1.0, y]
    length = min((t.size for t in tables if is_vector(t)), default=len(tables[0]))
    columns = [t if len(t) == length else t.T for t in tables]
    columns = [c.reshape(1, -1) if length == 1 else c for c in columns]
    if any(len(c) != length for c in columns) or len({c.shape[1] for c in columns} - {1}) > 1:
        raise mismatch(tables[0], tables[-1], "a plot")
    yield from zip(*(column.T for column in np.broadcast_arrays(*columns)))


def add_lines(axes: Graphic, kind: str, arguments: Sequence[Any], count: int = 2) -> list[Graphic]:
    runs, pairs = _parsed(arguments)
    added = []
    for data, style in runs:
        for start in range(0, len(data), count):
            own_style = style if start + count >= len(data) else {}
            for series in series_of(*data[start : start + count]):
                points = dict(zip(("xdata", "ydata", "zdata"), series))
                added.append(add_plot(axes, kind, *pairs, **points, **own_style))
    return added
