"""How each kind of plotted object is drawn on Matplotlib's axes.

A painter returns the artist that stands for the object in a legend or a colour bar, or a list
if its parts have an entry each.
"""

from typing import Any

import numpy as np

from nntoolbox.matlab.graphics.objects import Graphic
from nntoolbox.matlab.graphics.styles import colour, line_style, marker, text_style, wording


def _points(ax: Any, graphic: Graphic) -> list[Any]:
    x, y, z = (graphic.vector(name) for name in ("xdata", "ydata", "zdata"))
    return [x, y, np.zeros_like(x) if z is None else z][: 3 if ax.name == "3d" else 2]


def _filling(graphic: Graphic) -> dict[str, Any]:
    return {
        "facecolor": colour(graphic, "facecolor", colour(graphic, "color")),
        "edgecolor": colour(graphic, "edgecolor", "black"),
        "linewidth": graphic.number("linewidth", 0.5),
        "alpha": graphic.number("facealpha"),
    }


def _colour_scale(graphic: Graphic, only: Any = None) -> dict[str, Any]:
    from matplotlib.colors import ListedColormap

    axes = graphic.parent or graphic
    table = [only] if only else axes.table("colormap")
    table = (axes.parent or axes).table("colormap") if table is None else table
    limits = axes.vector("clim")
    low, high = (None, None) if limits is None else limits
    return {
        "cmap": "viridis" if table is None else ListedColormap(table),
        "vmin": low,
        "vmax": high,
    }


def line(ax: Any, graphic: Graphic) -> Any:
    return ax.plot(*_points(ax, graphic), **line_style(graphic))[0]


def stair(ax: Any, graphic: Graphic) -> Any:
    return ax.step(*_points(ax, graphic), where="post", **line_style(graphic))[0]


def stem(ax: Any, graphic: Graphic) -> Any:
    style, (*feet, heights) = line_style(graphic), _points(ax, graphic)
    stalks = [*(np.repeat(foot, 3) for foot in feet), np.outer(heights, [0, 1, np.nan]).ravel()]
    dashes = style["linestyle"].replace("none", "-")
    ax.plot(*stalks, **style | {"marker": "none", "linestyle": dashes})
    return ax.plot(*feet, heights, **style | {"marker": marker(graphic, "o"), "linestyle": ""})[0]


def errorbar(ax: Any, graphic: Graphic) -> Any:
    spread = abs(np.array([graphic.vector("ldata"), graphic.vector("udata")]))
    return ax.errorbar(*_points(ax, graphic), spread, capsize=3, **line_style(graphic))


def constantline(ax: Any, graphic: Graphic) -> Any:
    draw = ax.axvline if graphic.word("interceptaxis") == "x" else ax.axhline
    return draw(graphic.number("value"), **line_style(graphic))


def scatter(ax: Any, graphic: Graphic) -> Any:
    points, shades, area = _points(ax, graphic), graphic.table("cdata"), graphic.vector("sizedata")
    style = {"marker": marker(graphic, "o"), "s": 36 if area is None or not area.size else area}
    if shades is not None and shades.size == len(points[0]) and shades.shape != (1, 3):
        return ax.scatter(*points, c=shades.ravel(), **style, **_colour_scale(graphic))
    edge = colour(graphic, "markeredgecolor", colour(graphic, "color"))
    artist = ax.scatter(*points, color=shades if np.size(shades) > 2 else edge, **style)
    if graphic.word("markerfacecolor") != "flat" and style["marker"] not in list(".x+"):
        artist.set_facecolor(colour(graphic, "markerfacecolor", "none"))
    return artist


def bar(ax: Any, graphic: Graphic) -> Any:
    places, heights = _points(ax, graphic)[:2]
    draw = ax.barh if graphic.word("horizontal") == "on" else ax.bar
    places, width = places + graphic.number("xoffset", 0), graphic.number("width")
    return draw(places, heights, width, graphic.vector("basevalue"), **_filling(graphic))


def bar3(ax: Any, graphic: Graphic) -> None:
    for column, heights in enumerate(graphic.table("zdata").T, 1):
        ax.bar3d(column - 0.4, np.arange(len(heights)) + 0.6, 0, 0.8, 0.8, heights)


def area(ax: Any, graphic: Graphic) -> Any:
    return ax.fill_between(*_points(ax, graphic), **_filling(graphic))


def patch(ax: Any, graphic: Graphic) -> Any:
    return ax.fill(*_points(ax, graphic), **_filling(graphic))[0]


def pie(ax: Any, graphic: Graphic) -> Any:
    labels = wording(graphic) if "string" in graphic.properties else None
    shares = None if labels else "%.0f%%"
    return ax.pie(graphic.vector("ydata"), labels=labels, autopct=shares, startangle=90)[0]


def boxplot(ax: Any, graphic: Graphic) -> None:
    values, groups = graphic.vector("ydata"), graphic.vector("xdata")
    ax.boxplot([values[(groups == group) & ~np.isnan(values)] for group in np.unique(groups)])


def quiver(ax: Any, graphic: Graphic) -> Any:
    arrows = graphic.vector("udata"), graphic.vector("vdata")
    return ax.quiver(*_points(ax, graphic), *arrows, color=colour(graphic, "color"), angles="xy")


def text(ax: Any, graphic: Graphic) -> None:
    place = [*graphic.vector("position"), 0][: 3 if ax.name == "3d" else 2]
    ax.text(
        *place,
        "\n".join(wording(graphic)),
        ha=graphic.word("horizontalalignment", "left"),
        va=graphic.word("verticalalignment", "center").replace("middle", "center"),
        transform=ax.transAxes if graphic.word("units") == "normalized" else ax.transData,
        **text_style(graphic),
    )


def _grid(graphic: Graphic) -> list[Any]:
    x, y, z = (graphic.table(name) for name in ("xdata", "ydata", "zdata"))
    return [x, y, z] if x.shape == y.shape == z.shape else [*np.meshgrid(x, y), z]


def surface(ax: Any, graphic: Graphic) -> Any:
    (x, y, z), face = _grid(graphic), colour(graphic, "facecolor")
    shading = {"color": face} if face else _colour_scale(graphic)
    if ax.name != "3d":  # seen from above, where a higher surface hides a lower one
        for other in graphic.parent.children if graphic.parent else ():
            if other.kind == "surface" and other.table("zdata").shape == z.shape:
                z = np.where(other.table("zdata") > z, np.nan, z)
        return ax.pcolormesh(x, y, z, **_colour_scale(graphic, face))
    style = {"edgecolor": colour(graphic, "edgecolor", "black"), "linewidth": 0.2}
    return ax.plot_surface(x, y, z, **style, **shading)


def contour(ax: Any, graphic: Graphic) -> Any:
    levels = graphic.vector("levellist")
    if levels is not None:
        levels = int(levels[0]) if levels.size == 1 else np.unique(levels)
    draw = ax.contourf if graphic.word("fill") == "on" else ax.contour
    return draw(*_grid(graphic), levels=levels, **_colour_scale(graphic))


def image(ax: Any, graphic: Graphic) -> Any:
    pixels, x, y = graphic.table("cdata"), graphic.vector("xdata"), graphic.vector("ydata")
    if pixels.ndim == 3:
        pixels = (pixels / (255 if pixels.max() > 1 else 1)).clip(0, 1)
    dx, dy = (
        (v[-1] - v[0]) / max(n - 1, 1) / 2 or 0.5 for v, n in zip((x, y), pixels.shape[1::-1])
    )
    extent = x[0] - dx, x[-1] + dx, y[-1] + dy, y[0] - dy
    return ax.imshow(pixels, extent=extent, aspect="auto", **_colour_scale(graphic))
