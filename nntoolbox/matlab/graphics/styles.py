"""MATLAB's colours, lines and markers, in Matplotlib's terms."""

import re
from typing import Any

import numpy as np

from nntoolbox.matlab.graphics.measures import contour_levels
from nntoolbox.matlab.graphics.objects import Graphic
from nntoolbox.matlab.values.dtypes import Data

_MARKERS = {
    "square": "s", "diamond": "D", "pentagram": "*", "hexagram": (6, 1, 0), "*": (8, 2, 0),
}  # fmt: skip
_SPECIFIERS = re.compile(
    r"(?P<linestyle>--|-\.|-|:)"
    r"|(?P<marker>square|diamond|pentagram|hexagram)"
    r"|(?P<color>red|green|blue|cyan|magenta|yellow|black|white|[rgbcmykw])"
    r"|(?P<sign>[o+*.x_|sd^v><ph])| "
)
_THINNEST = 0.8  # points; MATLAB draws its default of 0.5 a whole pixel wide
_STAND_INS = {"parula": "viridis", "default": "viridis", "sky": "Blues"}


def line_specification(word: str) -> dict[str, str] | None:
    """Return the properties that text such as ``'r--o'`` sets, or None if it is no such text."""
    found = list(_SPECIFIERS.finditer(word.lower()))
    pairs = [(m.lastgroup.replace("sign", "marker"), m[0]) for m in found if m.lastgroup]
    given = dict(pairs)
    if sum(len(match[0]) for match in found) != len(word) or len(given) < len(set(pairs)):
        return None
    return given


def colour(graphic: Graphic, name: str, automatic: Any = None) -> Any:
    """Return a colour, or "none", or `automatic` for words such as 'auto' and 'flat'."""
    if (values := graphic.vector(name)) is not None:
        return tuple(values.tolist())
    return "none" if graphic.word(name) == "none" else automatic


def faded(shade: Any, opacity: float) -> Any:
    from matplotlib.colors import to_rgba_array

    if isinstance(shade, str) and shade == "none":
        return 0, 0, 0, 0
    shades = to_rgba_array(shade) * (1, 1, 1, opacity)
    return tuple(shades[0]) if len(shades) == 1 else shades


def marker(graphic: Graphic) -> Any:
    return _MARKERS.get(graphic.word("marker"), graphic.word("marker"))


def line_width(graphic: Graphic) -> float:
    return _THINNEST if (width := graphic.number("linewidth")) == 0.5 else width


def stroke(graphic: Graphic) -> dict[str, Any]:
    """Return the style of an outline. Collections do not take "none", so it has no width."""
    dashes = graphic.word("linestyle")
    width = 0 if dashes == "none" else line_width(graphic)
    return {"linestyle": dashes.replace("none", "-"), "linewidth": width}


def line_style(graphic: Graphic) -> dict[str, Any]:
    is_dot, own = graphic.word("marker") == ".", colour(graphic, "color")
    edge = colour(graphic, "markeredgecolor", own)
    return {
        "color": own,
        "linestyle": graphic.word("linestyle"),
        "linewidth": line_width(graphic),
        "marker": marker(graphic),
        "markersize": graphic.number("markersize") * (2 / 3 if is_dot else 1),
        "markerfacecolor": edge if is_dot else colour(graphic, "markerfacecolor", own),
        "markeredgecolor": edge,
        "markeredgewidth": 0 if is_dot else line_width(graphic),
    }


def filling(graphic: Graphic, automatic: Any = None) -> dict[str, Any]:
    """Return the style of a shape. `automatic` is its colour if its FaceColor is 'flat'."""
    automatic = colour(graphic, "seriescolor", "black") if automatic is None else automatic
    face, edge = (
        faded(colour(graphic, f"{part}color", automatic), graphic.number(f"{part}alpha"))
        for part in ("face", "edge")
    )
    return {"facecolor": face, "edgecolor": edge, **stroke(graphic)}


def named_colours(name: str, count: int) -> Data:
    """Return the rows of a colour map."""
    from matplotlib import colormaps

    end = 1 - 1 / max(count, 1) if name == "hsv" else 1  # which is a circle
    return colormaps[_STAND_INS.get(name, name)](np.linspace(0, end, count))[:, :3]


def colour_table(graphic: Graphic) -> Data:
    """Return the colour map of the axes or figure that an object is in."""
    owner = next((g for g in graphic.lineage() if g.has("colormap")), None)
    return owner.table("colormap") if owner else named_colours("parula", 256)


def colour_data(graphic: Graphic) -> Data | None:
    """Return the values of an object that its axes' colour limits apply to, if any."""
    values = graphic.table("cdata")
    if graphic.kind == "contour":
        return contour_levels(graphic)
    if graphic.kind == "surface" and values is None:
        return graphic.table("zdata")
    if values is None or values.ndim > 2 or graphic.word("cdatamapping") == "direct":
        return None
    if graphic.kind in ("scatter", "bar"):
        is_one_colour = values.shape == (1, 3) and 0 <= values.min() <= values.max() <= 1
        return values if values.size == graphic.table("xdata").size and not is_one_colour else None
    return values


def colour_limits(axes: Graphic) -> Data:
    if axes.has("clim"):
        return axes.vector("clim")
    tables = [table.ravel() for table in map(colour_data, axes.children) if table is not None]
    values = np.concatenate([[], *tables])
    values = values[np.isfinite(values) & ((values > 0) | (axes.word("colorscale") != "log"))]
    low, high = (values.min(), values.max()) if values.size else (0, 1)
    return np.array([low, high] if low < high else [low - 1, high + 1], float)


def colour_scale(axes: Graphic) -> Any:
    """Return what turns values into colours in these axes."""
    from matplotlib.cm import ScalarMappable
    from matplotlib.colors import ListedColormap, LogNorm, Normalize

    table = colour_table(axes)
    is_direct = any(
        child.word("cdatamapping") == "direct" and child.table("cdata").ndim == 2
        for child in axes.children
    )
    scale = LogNorm if axes.word("colorscale") == "log" else Normalize
    norm = Normalize(1, len(table) + 1) if is_direct else scale(*colour_limits(axes))
    return ScalarMappable(norm, ListedColormap(table))
