"""The commands that plot lines and curves."""

from typing import Any

import numpy as np

from nntoolbox.matlab.graphics.access import coordinates, value_of
from nntoolbox.matlab.graphics.current import axes_command, graphic_of, made_ready
from nntoolbox.matlab.graphics.layout import right_side
from nntoolbox.matlab.graphics.objects import Graphic, lines_of
from nntoolbox.matlab.graphics.recording import (
    add_lines,
    add_plot,
    as_pairs,
    equally_long,
    line_pairs,
    not_text,
    numbers_of,
    prepared,
    prepared_solid,
    read_call,
    series_of,
)
from nntoolbox.matlab.graphics.schema import COLOUR_ORDER
from nntoolbox.matlab.graphics.styles import line_specification
from nntoolbox.matlab.library.conversions import vector
from nntoolbox.matlab.registry import Gives, builtin
from nntoolbox.matlab.runtime.lookup import callable_of
from nntoolbox.matlab.values.bases import MatlabError
from nntoolbox.matlab.values.dtypes import Data, floats, is_text, kind_of, number, text
from nntoolbox.options import Numbers

_POINTS_PER_CURVE = 400


@axes_command()
def plot(axes: Graphic, *arguments: Any) -> list[Graphic]:
    """Plot lines: plot(y), plot(x, y, 'r--o', x2, y2, ..., 'LineWidth', 2)."""
    return add_lines(made_ready(axes), "line", arguments)


@axes_command()
def semilogx(axes: Graphic, *arguments: Any) -> list[Graphic]:
    """Plot lines with a logarithmic x axis."""
    return add_lines(prepared(axes, "XScale", "log"), "line", arguments)


@axes_command()
def semilogy(axes: Graphic, *arguments: Any) -> list[Graphic]:
    """Plot lines with a logarithmic y axis."""
    return add_lines(prepared(axes, "YScale", "log"), "line", arguments)


@axes_command()
def loglog(axes: Graphic, *arguments: Any) -> list[Graphic]:
    """Plot lines with both axes logarithmic."""
    return add_lines(prepared(axes, "XScale", "log", "YScale", "log"), "line", arguments)


@axes_command()
def plot3(axes: Graphic, *arguments: Any) -> list[Graphic]:
    """Plot lines in three dimensions: plot3(x, y, z, 'r-')."""
    return add_lines(prepared_solid(axes, grid="off"), "line", arguments, 3)


@axes_command(also="polar")
def polarplot(axes: Graphic, *arguments: Any) -> list[Graphic]:
    """Plot radii against angles in radians: polarplot(theta, rho)."""
    added = add_lines(made_ready(axes).set(is_polar=True), "line", arguments)
    for curve in added:
        angles, radii = curve.vector("xdata"), curve.vector("ydata")
        if curve.has("is_counted"):
            angles = np.linspace(0, 2 * np.pi, len(radii))
        elif len(arguments) == 1 or is_text(arguments[1]):  # complex numbers
            angles, radii = np.arctan2(radii, angles), np.hypot(angles, radii)
        curve.set(xdata=angles + np.pi * (radii < 0), ydata=abs(radii), is_counted=None)
    return added


@axes_command()
def comet(axes: Graphic, x: Any, y: Any = None, tail: float = 0.1) -> None:
    """Plot the path that MATLAB's animation would leave."""
    add_lines(made_ready(axes), "line", [x] if y is None else [x, y])


@axes_command()
def stairs(axes: Graphic, *arguments: Any) -> list[Graphic]:
    """Plot a line in steps: stairs(x, y)."""
    return add_lines(made_ready(axes), "stair", arguments)


def _stems(axes: Graphic, arguments: tuple[Any, ...], count: int) -> list[Graphic]:
    data, words, style, pairs = read_call(arguments, 1, count, "filled")
    filled = ["MarkerFaceColor", "auto"] if "filled" in words else []
    if count == 3 and len(data) == 1:
        data = [*np.indices(floats(data[0]).shape)[::-1] + 1.0, *data]
    data = [*map(vector, data)] if count == 3 else data
    return add_lines(axes, "stem", [*data, "Marker", "o", *as_pairs(style), *filled, *pairs], count)


@axes_command()
def stem(axes: Graphic, *arguments: Any) -> list[Graphic]:
    """Plot each value as a marker on a stalk: stem(x, y, 'filled')."""
    return _stems(made_ready(axes), arguments, 2)


@axes_command()
def stem3(axes: Graphic, *arguments: Any) -> list[Graphic]:
    """Plot stalks that rise from the x-y plane: stem3(x, y, z)."""
    return _stems(prepared_solid(axes), arguments, 3)


def _bare_lines(axes: Graphic, arguments: tuple[Any, ...], shade: Any) -> list[Graphic]:
    data, _, style, pairs = read_call(arguments, 0, 3)
    pairs = [*line_pairs(style), *pairs]
    if not data:
        return [add_plot(axes.side, "line", pairs, xdata=[], ydata=[], color=shade)]
    if all(1 in table.shape for table in numbers_of(axes, data)):  # one line
        pairs = ["Color", shade, *pairs]
    return add_lines(axes.side, "line", [*data, *pairs], len(data))


@axes_command()
def line(axes: Graphic, *arguments: Any) -> list[Graphic]:
    """Add lines to the axes, held or not: line(x, y, 'Color', 'r')."""
    return _bare_lines(axes, arguments, COLOUR_ORDER[0])


@axes_command()
def animatedline(axes: Graphic, *arguments: Any) -> list[Graphic]:
    """Add a line that addpoints lengthens."""
    return _bare_lines(axes, arguments, [0, 0, 0])


@builtin(Gives.NOTHING)
def addpoints(handle: Any, x: Any, y: Any, z: Numbers = None) -> None:
    """Add points to the end of an animated line."""
    curve = graphic_of(handle, "line")
    points = numbers_of(curve.parent or curve, [x, y] if z is None else [x, y, z])
    equally_long("addpoints", *points)
    for name, values in zip(["xdata", "ydata", "zdata"], points):
        curve.set(**{name: np.append(curve.vector(name) if curve.has(name) else [], values)})


@builtin(Gives.NOTHING)
def clearpoints(handle: Any) -> None:
    """Remove all the points of an animated line."""
    graphic_of(handle, "line").set(xdata=[], ydata=[], zdata=None)


def _sampled(functions: list[Any], limits: Any) -> list[Data]:
    if len(ends := vector(limits)) not in (2, 4) or ends[0] >= ends[1]:
        raise MatlabError("The interval of a function's plot must be [low high].")
    along = np.linspace(ends[0], ends[1], _POINTS_PER_CURVE)
    values = [np.array([number(callable_of(f)(x)) for x in along.tolist()]) for f in functions]
    return values if len(values) == 2 else [along, *values]


@axes_command()
def fplot(axes: Graphic, function: Any, *rest: Any) -> list[Graphic]:
    """Plot a function, or a curve x(t), y(t): fplot(f, [low high], 'r--')."""
    functions, style = [function], list(rest)
    if style and kind_of(style[0]) == "?":
        functions.append(style.pop(0))
    limits = style.pop(0) if style and not is_text(style[0]) else [-5, 5]
    points, side = _sampled(functions, limits), made_ready(axes)
    if len(functions) == 1:
        side.ruler("x").set(limitmethod="tight")
    if len(vector(limits)) == 4:
        side.ruler("y").set(limits=vector(limits)[2:])
    read_call(style, 0, 0)
    return add_lines(side, "line", [*points, *style])


@axes_command()
def ezplot(axes: Graphic, function: Any, limits: Any = (-2 * np.pi, 2 * np.pi)) -> list[Graphic]:
    """Plot a function of one variable, with its formula as the title."""
    added = fplot(axes, function, vector(limits))
    axes.part("title").set(string=function if is_text(function) else repr(function))
    return added


@axes_command()
def errorbar(axes: Graphic, *arguments: Any) -> list[Graphic]:
    """Plot a line with error bars: errorbar(x, y, err), or errorbar(x, y, below, above)."""
    data, words, style, pairs = read_call(arguments, 2, 6, "vertical horizontal both")
    if len(data) == 5:
        raise MatlabError("errorbar needs both xneg and xpos.")
    side, count = made_ready(axes), 1 if len(data) == 2 else 2
    points, spreads = numbers_of(side, data[:count]), [*map(floats, data[count:])]
    spreads = spreads * 2 if len(spreads) == 1 else spreads
    letters = (
        "yx" if len(spreads) == 4 or "both" in words else "x" if "horizontal" in words else "y"
    )
    names = [f"{letter}{way}delta" for letter in letters for way in ("negative", "positive")]
    series, deltas = list(series_of(*points)), {}
    for name, spread in zip(names, spreads * 2):
        if spread.size:
            spread = np.broadcast_to(spread, points[-1].shape) if spread.size == 1 else spread
            equally_long("error bars", points[-1], spread)
            deltas[name] = [each[-1] for each in series_of(*points[:-1], spread)]
    pairs = [*line_pairs(style), *pairs]
    return [
        add_plot(side, "errorbar", pairs, xdata=x, ydata=y, **{n: d[k] for n, d in deltas.items()})
        for k, (x, y) in enumerate(series)
    ]


def _rules(axes: Graphic, letter: str, values: Any, rest: tuple[Any, ...]) -> list[Graphic]:
    style = line_specification(text(rest[0])) if rest and is_text(rest[0]) else None
    pairs, labels = rest if style is None else rest[1:], []
    if style is not None and len(pairs) % 2:
        labels, pairs = lines_of(pairs[0]), pairs[1:]
    places = vector(coordinates(axes.ruler(letter), not_text(values)))
    each = labels if len(labels) == len(places) else ["\n".join(labels) or None] * len(places)
    pairs = (*as_pairs(style or {}), *pairs)
    return [
        add_plot(axes.side, "constantline", pairs, value=at, label=label, interceptaxis=letter)
        for at, label in zip(places, each)
    ]


@axes_command()
def xline(axes: Graphic, x: Any, *rest: Any) -> list[Graphic]:
    """Add vertical lines: xline(x, '--r', 'label')."""
    return _rules(axes, "x", x, rest)


@axes_command()
def yline(axes: Graphic, y: Any, *rest: Any) -> list[Graphic]:
    """Add horizontal lines: yline(y, '--r', 'label')."""
    return _rules(axes, "y", y, rest)


@axes_command()
def refline(axes: Graphic, slope: Any, intercept: float | None = None) -> Graphic:
    """Add a straight line across the axes: refline(slope, intercept)."""
    coefficients = vector(slope) if intercept is None else [number(slope), intercept]
    if len(coefficients) != 2:
        raise MatlabError("refline needs a slope and an intercept.")
    x = vector(value_of(axes, "XLim"))
    return add_plot(axes.side, "line", xdata=x, ydata=np.polyval(coefficients, x))


@axes_command()
def plotyy(
    axes: Graphic, x1: Any, y1: Any, x2: Any, y2: Any, left: Any = "plot", right: Any = None
) -> tuple[Any, ...]:
    """Plot against a y axis on each side: [axes, h1, h2] = plotyy(x1, y1, x2, y2, 'semilogy')."""
    first = callable_of(left)(axes.handle, x1, y1)
    other = right_side(axes).set(plotyy=True, nextplot="add")
    other.set(colororderindex=axes.set(plotyy=True).number("colororderindex"))
    second = callable_of(left if right is None else right)(other.handle, x2, y2)
    return np.array([axes.handle, other.set(nextplot=None).handle]), first, second
