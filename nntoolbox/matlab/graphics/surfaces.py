"""The commands that plot a matrix: surfaces, contours and images."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from nntoolbox.matlab.graphics.charts import text_
from nntoolbox.matlab.graphics.current import axes_command, handles_of, made_ready
from nntoolbox.matlab.graphics.objects import Graphic
from nntoolbox.matlab.graphics.recording import Style, add_plot, data_and_style, prepared
from nntoolbox.matlab.graphics.styles import OBLIQUE
from nntoolbox.matlab.library.categories import codes_of
from nntoolbox.matlab.library.strings import string
from nntoolbox.matlab.toolboxes.stats import confusionmat
from nntoolbox.matlab.values.dtypes import (
    Data,
    floats,
    is_text,
    nd,
)


def _gridded(data: Sequence[Any]) -> tuple[Style, Sequence[Any]]:
    """Read ``Z`` or ``X, Y, Z``, and return them and what follows."""
    if len(data) < 3:
        rows, columns = nd(data[0]).shape
        data = [np.arange(columns) + 1, np.arange(rows) + 1, *data]
    return dict(zip(["xdata", "ydata", "zdata"], data)), data[3:]


def _surface(axes: Graphic, arguments: Sequence[Any]) -> Graphic:
    data, style = data_and_style(arguments)
    return add_plot(axes, "surface", **_gridded(data)[0] | style)


def _define_surface(names: str, **setting: Any) -> None:
    axes_command(lambda axes, *arguments: _surface(prepared(axes, **setting), arguments), names)


def _define_contour(names: str, fill: str) -> None:
    def command(axes: Graphic, *arguments: Any) -> tuple[Data, Data]:
        data, style = data_and_style(arguments)
        grid, rest = _gridded(data)
        style |= {"levellist": rest[0] if rest else None, "fill": fill}
        return np.zeros((2, 0)), handles_of([add_plot(made_ready(axes), "contour", **grid | style)])

    axes_command(command, names)


_define_surface("surf surfc surfl mesh meshc meshz waterfall", view=OBLIQUE)
_define_surface("pcolor")
axes_command(lambda axes, *arguments: _surface(axes, arguments), "surface")
_define_contour("contour contour3", "off")
_define_contour("contourf", "on")


def _picture(axes: Graphic, arguments: Sequence[Any], **setting: Any) -> Graphic:
    data, style = data_and_style(arguments)
    pixels, *limits = data[2:] if len(data) > 2 else data
    x, y = data[:2] if len(data) > 2 else ([1, n] for n in nd(pixels).shape[1::-1])
    if limits:
        setting["clim"] = limits[0] if nd(limits[0]).size == 2 else None
    axes = made_ready(axes).set(**setting)
    return add_plot(axes, "image", xdata=x, ydata=y, cdata=pixels, **style)


axes_command(lambda axes, *arguments: _picture(axes, arguments), "image imagesc")


@axes_command
def imshow(axes: Graphic, pixels: Any, *rest: Any) -> Graphic:
    white = 255 if nd(pixels).dtype == np.uint8 else 1
    greys = np.linspace([0] * 3, [1] * 3, 256)
    setting = {"clim": [0, white], "colormap": greys, "visible": "off", "aspect": "equal"}
    return _picture(axes, [pixels, *rest], **setting)


@axes_command
def heatmap(axes: Graphic, *arguments: Any) -> Graphic:
    """Show a table of numbers. The result is the axes, whose title and labels can be set."""
    table = floats(data_and_style(arguments)[0][-1])
    blues = np.linspace([1, 1, 1], [0.3, 0.6, 0.9], 64)
    ticks = {"xtick": np.arange(table.shape[1]) + 1, "ytick": np.arange(len(table)) + 1}
    axes = _picture(axes, [table], colormap=blues, **ticks).parent or axes
    for (i, j), value in np.ndenumerate(table):
        text_(axes, j + 1, i + 1, f"{value:.4g}", "horizontalalignment", "center")
    return axes


@axes_command
def confusionchart(axes: Graphic, first: Any, second: Any = "", *_: Any) -> Graphic:
    is_labels = 1 in nd(codes_of(first)).shape and not is_text(second)
    counts, names = confusionmat(first, second) if is_labels else (first, second)
    axes = heatmap(axes, counts)
    axes.part("xlabel").set(string="Predicted Class")
    axes.part("ylabel").set(string="True Class")
    return axes if is_text(names) else axes.set(xticklabel=string(names), yticklabel=string(names))
