"""Colour maps, colour bars and transparency."""

from typing import Any

import numpy as np

from nntoolbox.matlab.graphics.access import assign, configured, value_of
from nntoolbox.matlab.graphics.current import axes_command, current_figure, graphics_of, lookup
from nntoolbox.matlab.graphics.objects import Graphic
from nntoolbox.matlab.graphics.schema import COLOUR_ORDER, has_property
from nntoolbox.matlab.graphics.settings import setting
from nntoolbox.matlab.graphics.styles import named_colours
from nntoolbox.matlab.registry import FUNCTIONS, Gives, builtin
from nntoolbox.matlab.values.array import cell_of
from nntoolbox.matlab.values.bases import MatlabError
from nntoolbox.matlab.values.dtypes import Data, is_text, kind_of, number, text
from nntoolbox.options import choose

_MAPS = "parula jet turbo hsv hot cool spring summer autumn winter gray bone copper pink sky lines"


@builtin(Gives.ARRAY)
def parula(count: int = 256) -> Data:
    """Return the usual colour map, for which Matplotlib's viridis stands in."""
    return named_colours("parula", count)


@builtin(Gives.ARRAY)
def jet(count: int = 256) -> Data:
    """Return a colour map from blue through green to red."""
    return named_colours("jet", count)


@builtin(Gives.ARRAY)
def turbo(count: int = 256) -> Data:
    """Return a colour map like jet, but smoother."""
    return named_colours("turbo", count)


@builtin(Gives.ARRAY)
def hsv(count: int = 256) -> Data:
    """Return a colour map once round the circle of hues."""
    return named_colours("hsv", count)


@builtin(Gives.ARRAY)
def hot(count: int = 256) -> Data:
    """Return a colour map from black through red and yellow to white."""
    return named_colours("hot", count)


@builtin(Gives.ARRAY)
def cool(count: int = 256) -> Data:
    """Return a colour map from cyan to magenta."""
    return named_colours("cool", count)


@builtin(Gives.ARRAY)
def spring(count: int = 256) -> Data:
    """Return a colour map from magenta to yellow."""
    return named_colours("spring", count)


@builtin(Gives.ARRAY)
def summer(count: int = 256) -> Data:
    """Return a colour map from green to yellow."""
    return named_colours("summer", count)


@builtin(Gives.ARRAY)
def autumn(count: int = 256) -> Data:
    """Return a colour map from red to yellow."""
    return named_colours("autumn", count)


@builtin(Gives.ARRAY)
def winter(count: int = 256) -> Data:
    """Return a colour map from blue to green."""
    return named_colours("winter", count)


@builtin(Gives.ARRAY)
def gray(count: int = 256) -> Data:
    """Return a colour map from black to white."""
    return named_colours("gray", count)


@builtin(Gives.ARRAY)
def bone(count: int = 256) -> Data:
    """Return a colour map of greys with a tinge of blue."""
    return named_colours("bone", count)


@builtin(Gives.ARRAY)
def copper(count: int = 256) -> Data:
    """Return a colour map from black to copper."""
    return named_colours("copper", count)


@builtin(Gives.ARRAY)
def pink(count: int = 256) -> Data:
    """Return a colour map from dark brown through pink to white."""
    return named_colours("pink", count)


@builtin(Gives.ARRAY)
def sky(count: int = 256) -> Data:
    """Return a colour map from pale to deep blue."""
    return named_colours("sky", count)


@builtin(Gives.ARRAY)
def lines(count: int = 256) -> Data:
    """Return the colours that lines take in turn."""
    return np.resize(COLOUR_ORDER, (count, 3))


def _target(arguments: tuple[Any, ...], function: str) -> tuple[Graphic, Any]:
    """Return the figure or axes that a call names, or else the current figure, and the value."""
    named = lookup(arguments[0]) if arguments else None
    rest = arguments[bool(named) :]
    if len(rest) > 1:
        raise MatlabError(f"Too many inputs: {function} takes a figure or axes, and the colours.")
    return named or current_figure(), rest[0] if rest else None


@builtin(Gives.NOTHING)
def colormap(*arguments: Any) -> Any:
    """Set or return the colour map of the figure, or of some axes: colormap(ax, jet)."""
    owner, table = _target(arguments, "colormap")
    if is_text(table):
        name, _, count = text(table).rstrip(")").partition("(")  # as in: colormap gray(16)
        name = choose("colormap", name, [*_MAPS.split(), "default"]).replace("default", "parula")
        table = FUNCTIONS[name].call(float(count) if count.isdigit() else 256.0)
    if table is not None:
        assign(owner, "Colormap", table)
        for child in owner.children if owner.kind == "figure" else ():
            child.set(colormap=owner.get("colormap") if child.kind == "heatmap" else None)
    return value_of(owner, "Colormap")


@builtin(Gives.NOTHING)
def colororder(*arguments: Any) -> Any:
    """Set or return the colours that the plots of a figure or of some axes take in turn."""
    owner, table = _target(arguments, "colororder")
    is_figure = owner.kind == "figure"
    name = "DefaultAxesColorOrder" if is_figure else "ColorOrder"
    if table is not None:
        assign(owner, name, cell_of([table]) if is_text(table) else table)
        for axes in (graphic for graphic in owner.family() if graphic.kind == "axes"):
            before, after = axes.table("colororder"), np.asarray(value_of(owner, name))
            _recolour(axes.set(colororder=after), before if is_figure else COLOUR_ORDER, after)
    return value_of(owner, name)


def _recolour(axes: Graphic, before: Any, after: Data) -> None:
    for graphic in [*axes.children, axes.part("yaxis")]:
        name = "seriescolor" if graphic.has("seriescolor") else "color"
        if graphic.has(name):
            for k in np.flatnonzero([np.array_equal(c, graphic.vector(name)) for c in before])[:1]:
                graphic.set(**{name: after[k % len(after)]})


@axes_command(also="caxis")
def clim(axes: Graphic, limits: Any = None) -> Any:
    """Set or return the values at the two ends of the colour map."""
    return setting(axes, "CLim", limits)


@axes_command()
def colorbar(axes: Graphic, *arguments: Any) -> Graphic | None:
    """Show the scale of colours: colorbar, colorbar('southoutside', 'Ticks', t), colorbar off."""
    word, pairs = (
        text(arguments[0]).lower() if len(arguments) % 2 else "",
        arguments[len(arguments) % 2 :],
    )
    is_off = word in ("off", "delete", "hide")
    if axes.kind != "axes":
        assign(axes, "ColorbarVisible", not is_off)
        return None
    key = axes.main.part("colorbar")
    if is_off:
        return key.delete()  # type: ignore[func-returns-value]
    word = {"vert": "eastoutside", "horiz": "southoutside"}.get(
        word.removesuffix("ical").removesuffix("ontal"), word
    )
    return configured(key, ["Location", word, *pairs] if word else pairs)


@axes_command()
def alpha(axes: Graphic, first: Any, opacity: Any = None) -> None:
    """Set how opaque the filled plots of the axes are, from 0 to 1: alpha(0.5), alpha(h, 0.5)."""
    graphics, value = (
        (axes.side.children, first) if opacity is None else (graphics_of(first), opacity)
    )
    if kind_of(value) in "UT":
        value = choose("alpha", text(value), ["opaque", "clear"], ["flat", "interp"]) == "opaque"
    for graphic in graphics:
        for name in ("FaceAlpha", "MarkerFaceAlpha", "MarkerEdgeAlpha", "AlphaData"):
            if has_property(graphic.kind, name):
                assign(graphic, name, number(value))
