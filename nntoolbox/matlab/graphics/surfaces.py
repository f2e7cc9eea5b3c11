"""The commands that plot a matrix: surfaces, contours and images."""

from collections.abc import Sequence
from typing import Any, Literal

import numpy as np

from nntoolbox.matlab.graphics import measures
from nntoolbox.matlab.graphics.access import assign, configured, pairs_of
from nntoolbox.matlab.graphics.current import axes_command, lookup
from nntoolbox.matlab.graphics.derived import contour_matrix
from nntoolbox.matlab.graphics.objects import Graphic
from nntoolbox.matlab.graphics.recording import (
    add_plot,
    as_pairs,
    prepared,
    prepared_solid,
    read_call,
)
from nntoolbox.matlab.library.conversions import vector
from nntoolbox.matlab.registry import FUNCTIONS
from nntoolbox.matlab.values.arithmetic import mismatch
from nntoolbox.matlab.values.bases import MatlabError
from nntoolbox.matlab.values.dtypes import Data, floats, is_text, is_vector, nd, whole

_MESH = ("FaceColor", "w", "EdgeColor", "flat")
_TIGHT = ("XLimitMethod", "tight", "YLimitMethod", "tight")


def _gridded(data: Sequence[Any]) -> tuple[dict[str, Data], Sequence[Any]]:
    """Read ``Z`` or ``X, Y, Z``, and return them and what follows."""
    count = 1 if len(data) < 3 else 3
    *places, z = map(floats, data[:count])
    if z.ndim > 2 or min(z.shape) < 2:
        raise MatlabError("Z must be a matrix with at least two rows and two columns.")
    x, y = places or (np.arange(n)[np.newaxis] + 1.0 for n in z.shape[::-1])
    for along, length in ((x, z.shape[1]), (y, len(z))):
        if along.shape != z.shape and not (is_vector(along) and along.size == length):
            raise mismatch(along, z, "a plot of a matrix")
    x = x if x.shape == z.shape else np.broadcast_to(x.reshape(1, -1), z.shape)
    y = y if y.shape == z.shape else np.broadcast_to(y.reshape(-1, 1), z.shape)
    return {"xdata": x, "ydata": y, "zdata": z}, data[count:]


def _surface(axes: Graphic, arguments: Sequence[Any], *look: Any) -> Graphic:
    data, _, style, pairs = read_call(arguments, 1, 4)
    grid, rest = _gridded(data)
    if rest and floats(rest[0]).shape[:2] != grid["zdata"].shape:
        raise mismatch(floats(rest[0]), grid["zdata"], "the colours of a surface")
    pairs = [*look, *as_pairs(style), *pairs]
    return add_plot(axes, "surface", pairs, cdata=rest[0] if rest else None, **grid)


def _with_contours(surface: Graphic) -> list[Graphic]:
    assert surface.parent
    grid = {name: surface.get(name) for name in ("xdata", "ydata", "zdata")}
    low, high = measures.height_range(surface)
    return [surface, add_plot(surface.parent, "contour", floor=low - (high - low) / 4, **grid)]


@axes_command(also="surfl")
def surf(axes: Graphic, *arguments: Any) -> Graphic:
    """Plot a surface, coloured by its height or by C: surf(X, Y, Z, C)."""
    return _surface(prepared_solid(axes), arguments)


@axes_command(also="meshz")
def mesh(axes: Graphic, *arguments: Any) -> Graphic:
    """Plot a surface as a net of coloured lines: mesh(X, Y, Z, C)."""
    return _surface(prepared_solid(axes), arguments, *_MESH)


@axes_command()
def surfc(axes: Graphic, *arguments: Any) -> list[Graphic]:
    """Plot a surface with its contours below it."""
    return _with_contours(surf(axes, *arguments))


@axes_command()
def meshc(axes: Graphic, *arguments: Any) -> list[Graphic]:
    """Plot a mesh with its contours below it."""
    return _with_contours(mesh(axes, *arguments))


@axes_command()
def waterfall(axes: Graphic, *arguments: Any) -> Graphic:
    """Plot each row of a matrix as a curtain: waterfall(X, Y, Z)."""
    rows = mesh(axes, *arguments)
    shades = rows.table("cdata" if rows.has("cdata") else "zdata").mean(1, keepdims=True)
    x, y = (np.pad(rows.table(name), [(0, 0), (1, 1)], "edge") for name in ("xdata", "ydata"))
    z = np.pad(
        rows.table("zdata"), [(0, 0), (1, 1)], constant_values=measures.height_range(rows)[0]
    )
    return rows.set(xdata=x, ydata=y, zdata=z, cdata=shades + 0 * x, is_faces=True)


@axes_command()
def surface(axes: Graphic, *arguments: Any) -> Graphic:
    """Add a surface to the axes, held or not."""
    return _surface(axes.side, arguments)


@axes_command()
def pcolor(axes: Graphic, *arguments: Any) -> Graphic:
    """Plot a matrix as coloured cells, less its last row and column: pcolor(X, Y, C)."""
    if len(read_call(arguments, 1, 3).data) == 2:
        raise MatlabError("pcolor takes C, or X, Y and C.")
    cells = _surface(prepared(axes, *_TIGHT), arguments)
    return cells.set(cdata=cells.get("zdata"), zdata=np.zeros(cells.table("zdata").shape))


def _contours(axes: Graphic, arguments: Sequence[Any], **values: Any) -> tuple[Data, Graphic]:
    data, _, style, pairs = read_call(arguments, 1, 4)
    grid, rest = _gridded(data)
    graphic = add_plot(axes, "contour", **grid, **values)
    if rest and nd(rest[0]).size == 1 and vector(rest[0])[0] % 1 == 0 < vector(rest[0])[0]:
        levels = np.linspace(*measures.height_range(graphic), whole(rest[0]) + 2)[1:-1]
        graphic.set(levellist=levels, is_spread=True)
    elif rest:
        graphic.set(levellist=vector(rest[0]))
    configured(graphic, [*as_pairs(style), *pairs])
    return contour_matrix(graphic), graphic


@axes_command()
def contour(axes: Graphic, *arguments: Any) -> tuple[Data, Graphic]:
    """Plot lines of equal height: [C, h] = contour(X, Y, Z, count or levels)."""
    return _contours(prepared(axes, *_TIGHT), arguments)


@axes_command()
def contourf(axes: Graphic, *arguments: Any) -> tuple[Data, Graphic]:
    """Plot contours, with the bands between them filled."""
    return _contours(prepared(axes, *_TIGHT), arguments, fill="on", linecolor=[0, 0, 0])


@axes_command()
def contour3(axes: Graphic, *arguments: Any) -> tuple[Data, Graphic]:
    """Plot contours in three dimensions, each at its height."""
    return _contours(prepared_solid(axes), arguments, is_raised=True)


@axes_command()
def clabel(axes: Graphic, matrix: Any, *rest: Any) -> None:
    """Write their heights on contours: clabel(C, h, levels, 'FontSize', 8)."""
    data, _, style, pairs = read_call(rest, 0, 2)
    drawn = [child for child in axes.side.children if child.kind == "contour"]
    if data and (named := lookup(data[0])) and named.kind == "contour":
        drawn, data = [named], data[1:]
    if not drawn or len(data) > 1 or len(nd(matrix)) != 2:
        raise MatlabError("clabel takes the two outputs of contour, and then the levels to label.")
    for name, value in pairs_of([*as_pairs(style), *pairs]):
        is_spacing = name.lower() == "labelspacing"
        assign(drawn[-1] if is_spacing else drawn[-1].part("labels", "text"), name, value)
    drawn[-1].set(showtext="on", textlist=data[0] if data else None)


def _image(axes: Graphic, data: Sequence[Any], pairs: Sequence[Any], mapping: str) -> Graphic:
    if len(data) not in (1, 3):
        raise MatlabError("An image takes C, or x, y and C.")
    if floats(data[-1]).shape[2:] not in ((), (3,)):
        raise MatlabError("An image must be a matrix, or three of them for red, green and blue.")
    values = dict(zip(["cdata", "ydata", "xdata"], data[::-1]))
    side = prepared(axes, "YDir", "reverse", *_TIGHT)
    return add_plot(side, "image", pairs, cdatamapping=mapping, **values)


@axes_command()
def image(axes: Graphic, *arguments: Any) -> Graphic:
    """Show a matrix whose values are rows of the colour map, or a colour picture."""
    data, _, style, pairs = read_call(arguments, 1, 3)
    return _image(axes, data, [*as_pairs(style), *pairs], "direct")


@axes_command()
def imagesc(axes: Graphic, *arguments: Any) -> Graphic:
    """Show a matrix, with its range spread over the colour map: imagesc(x, y, C, [low high])."""
    data, _, style, pairs = read_call(arguments, 1, 4)
    limits = [] if len(data) % 2 else ["CLim", data.pop()]
    picture = _image(axes, data, [*as_pairs(style), *pairs], "scaled")
    configured(picture.parent or axes, limits)
    return picture


@axes_command(refuses="Reduce")
def imshow(
    axes: Graphic,
    pixels: Any,
    shades: Any = None,
    *,
    DisplayRange: Any = None,
    Colormap: Any = None,
    XData: Any = None,
    YData: Any = None,
    InitialMagnification: Any = None,
    Border: Literal["loose", "tight"] = "loose",
    Interpolation: Literal["nearest", "bilinear"] = "nearest",
) -> Graphic:
    """Show a picture: imshow(I), imshow(I, [low high]), imshow(I, []) or imshow(X, map)."""
    pixels = FUNCTIONS["imread"].call(pixels) if is_text(pixels) else pixels
    is_indexed = shades is not None and nd(shades).shape[1] == 3
    picture = _image(axes, [pixels], [], "direct" if is_indexed else "scaled")
    limits, kind = DisplayRange if shades is None else shades, nd(pixels).dtype
    if limits is None:
        limits = [np.iinfo(kind).min, np.iinfo(kind).max] if kind.kind in "iu" else [0, 1]
    greys = np.linspace([0] * 3, [1] * 3, 256) if Colormap is None else Colormap
    settings = ["Colormap", shades if is_indexed else greys, "Visible", "off"]
    settings += ["CLim", limits] if nd(limits).size and not is_indexed else []
    configured(picture.parent or axes, [*settings, "DataAspectRatio", [1, 1, 1]])
    return picture.set(xdata=XData, ydata=YData)


@axes_command()
def shading(axes: Graphic, style: Literal["faceted", "flat", "interp"]) -> None:
    """Draw surfaces with black edges ('faceted'), without ('flat'), or smoothed ('interp')."""
    for child in axes.side.children:
        if child.kind == "surface" and child.word("edgecolor") != "flat":  # which is a mesh
            edges = [0, 0, 0] if style == "faceted" else "none"
            child.set(edgecolor=edges, facecolor=style.replace("faceted", "flat"))


@axes_command()
def hidden(axes: Graphic, state: Literal["on", "off"] | None = None) -> None:
    """Hide the lines behind a mesh ('on'), or show them ('off')."""
    for child in axes.side.children:
        if child.kind == "surface" and child.word("edgecolor") == "flat":
            hides = state == "on" if state else child.word("facecolor") == "none"
            child.set(facecolor=[1, 1, 1] if hides else "none")
