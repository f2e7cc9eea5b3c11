"""Reading the arguments of a plot command, and recording what it plots."""

from collections.abc import Collection, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from nntoolbox.matlab.graphics.access import configured, coordinates, created
from nntoolbox.matlab.graphics.current import made_ready
from nntoolbox.matlab.graphics.objects import Graphic
from nntoolbox.matlab.graphics.schema import has_property
from nntoolbox.matlab.graphics.styles import line_specification
from nntoolbox.matlab.values.arithmetic import mismatch
from nntoolbox.matlab.values.bases import MatlabError
from nntoolbox.matlab.values.dtypes import Data, floats, is_text, is_vector, nd, text

OBLIQUE = (-37.5, 30.0)  # the azimuth and elevation from which a solid plot is seen
_CURVES = ("line", "stair", "stem", "errorbar", "quiver")
_FILLED = ("scatter", "bar", "area", "histogram")
_STYLES_OF_A_SIDE = ("-", "--", ":", "-.", "-o", "-^", "-*")


class PlotCall(NamedTuple):
    """A plot command's data, the words and the line style after them, and its last pairs."""

    data: list[Any]
    words: set[str]
    style: dict[str, str]
    pairs: Sequence[Any]


def _runs(arguments: Sequence[Any], words: Collection[str] = ()) -> list[PlotCall]:
    """Split arguments into runs of data, each with its style. The last has the pairs."""
    runs = [PlotCall([], set(), {}, ())]
    for k, argument in enumerate(arguments):
        if not is_text(argument):
            if runs[-1].style:
                runs.append(PlotCall([], set(), {}, ()))
            runs[-1].data.append(argument)
            continue
        given = text(argument).lower()
        if (style := line_specification(given)) is not None:
            runs[-1].style.update(style or {"linestyle": "-"})
        elif fitting := [word for word in words if word.startswith(given)]:
            runs[-1].words.add(fitting[0])
        else:
            return [*runs[:-1], runs[-1]._replace(pairs=arguments[k:])]
    return runs


def read_call(arguments: Sequence[Any], least: int, most: int, words: str = "") -> PlotCall:
    """Read the arguments of a command that takes so many arrays, and these words."""
    runs = _runs(arguments, words.split())
    data = [item for run in runs for item in run.data]
    if not least <= len(data) <= most:
        limit = f"at least {least}" if len(data) < least else f"at most {most}"
        problem = "Not enough" if len(data) < least else "Too many"
        raise MatlabError(f"{problem} inputs: this plot takes {limit} arrays, not {len(data)}.")
    style = {name: value for run in runs for name, value in run.style.items()}
    return PlotCall(data, set().union(*(run.words for run in runs)), style, runs[-1].pairs)


def as_pairs(style: dict[str, str], **renamed: str) -> list[str]:
    return [x for name, value in style.items() for x in (renamed.get(name, name), value)]


def line_pairs(style: dict[str, str]) -> list[str]:
    """Return the properties of a line style. A marker alone has no line."""
    return as_pairs({"linestyle": "none"} | style if "marker" in style else style)


def _next_look(axes: Graphic) -> tuple[Data, str]:
    """Return the colour and the line style whose turn it is."""
    turn, shared = int(axes.number("colororderindex")) - 1, axes.main
    colours, dashes = shared.table("colororder"), shared.lines("linestyleorder")
    if len(shared.sides()) == 2 and not shared.has("plotyy"):  # each side has one colour
        own = colours[(axes is not shared) % len(colours)]
        return own, _STYLES_OF_A_SIDE[turn % len(_STYLES_OF_A_SIDE)]
    dashes = "|".join(dashes).split("|")
    return colours[turn % len(colours)], dashes[turn // len(colours) % len(dashes)]


def add_plot(axes: Graphic, kind: str, pairs: Sequence[Any] = (), /, **values: Any) -> Graphic:
    """Add an object as `created` does, in the next colour if it is given none."""
    graphic = created(axes, kind, pairs, **values)
    if kind in _FILLED or (kind in _CURVES and not graphic.has("color")):
        shade, dashes = _next_look(axes)
        graphic.set(**{"seriescolor" if kind in _FILLED else "color": shade})
        if kind == "line" and dashes != "-" and not graphic.has("linestyle"):
            configured(graphic, line_pairs(line_specification(dashes) or {}))
        axes.set(colororderindex=axes.number("colororderindex") + 1)
    return graphic


def prepared(axes: Graphic, *settings: Any) -> Graphic:
    """Make the axes ready. Held axes that already show something keep their settings."""
    side = made_ready(axes)
    return side if side.children else configured(side, settings)


def prepared_solid(axes: Graphic, grid: str = "on") -> Graphic:
    return prepared(axes, "View", OBLIQUE, "XGrid", grid, "YGrid", grid, "ZGrid", grid)


def not_text(value: Any) -> Any:
    """Refuse text as data, which would otherwise be plotted as the codes of its letters."""
    if is_text(value):
        raise MatlabError(f"Expected numbers to plot, but got the text '{text(value)}'.")
    return value


def numbers_of(axes: Graphic, data: Sequence[Any], letters: str = "xyz") -> list[Data]:
    """Return x, y and z as numbers. One array alone is y."""
    letters = letters[1:] if len(data) == 1 else letters
    return [floats(coordinates(axes.ruler(letter), x)) for letter, x in zip(letters, data)]


def series_of(*given: Data) -> Iterator[tuple[Data, ...]]:
    """Give the coordinates of each line: a vector goes with every column or row of a matrix."""
    if any(table.ndim > 2 for table in given):
        raise MatlabError("Data to plot cannot have more than two dimensions. Use squeeze.")
    tables = list(given)
    if not all(table.size for table in tables):
        if any(table.size > 1 for table in tables):
            raise mismatch(tables[0], tables[-1], "a plot")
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


def equally_long(purpose: str, *tables: Data) -> None:
    for table in tables[1:]:
        if table.size != tables[0].size:
            raise mismatch(nd(tables[0]), nd(table), purpose)


def add_lines(axes: Graphic, kind: str, arguments: Sequence[Any], count: int = 2) -> list[Graphic]:
    """Record ``x1, y1, 'r-', x2, y2, ..., 'Name', value``, with `count` coordinates each."""
    runs, added = _runs(arguments), []
    if not runs[0].data:
        raise MatlabError("Not enough inputs: there is nothing to plot.")
    for data, _, style, _ in runs:
        if len(data) % count and (len(data) > 1 or count > 2):
            raise MatlabError(f"The data of a plot come in groups of {count}, not {len(data)}.")
        for start in range(0, len(data), count):
            pairs = [*(line_pairs(style) if start + count >= len(data) else ()), *runs[-1].pairs]
            group = numbers_of(axes, data[start : start + count])
            is_counted = (len(group) == 1 and group[0].dtype.kind != "c") or None
            for series in series_of(*group):
                points = dict(zip(("xdata", "ydata", "zdata"), series))
                added.append(add_plot(axes, kind, pairs, is_counted=is_counted, **points))
    return added


def starts_pairs(kind: str, rest: Sequence[Any]) -> bool:
    """Whether some arguments begin with a property's whole name, and have its value."""
    return len(rest) > 1 and is_text(rest[0]) and has_property(kind, text(rest[0]))
