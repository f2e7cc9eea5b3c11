"""Where a plot goes, and the look that all plots share. Matplotlib is imported on first use."""

from __future__ import annotations

import functools
import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from nntoolbox.arrays import Array
from nntoolbox.errors import CallError, warn

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.collections import PolyCollection
    from matplotlib.figure import Figure

BLUE, GREEN, RED, ORANGE, GREY = "#0000e6", "#00a000", "#e60000", "#ff9900", "#666666"
SET_COLOURS = BLUE, GREEN, RED, GREY  # training, validation, test, all

SMALLEST_TEXT = 4  # points
SQUARE = np.array([[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]])

_FINISHED = "finished"  # marks the axes of a plot that others keep out of
_MANY_POINTS = 2000
_CHINESE_FONTS = (
    "Microsoft YaHei", "SimHei", "PingFang SC", "Heiti SC", "Arial Unicode MS", "Noto Sans CJK SC",
    "Noto Sans CJK JP", "Source Han Sans SC", "WenQuanYi Micro Hei", "WenQuanYi Zen Hei",
    "Droid Sans Fallback",
)  # fmt: skip


def whole_figure(fig: Figure | None, size: tuple[float, float]) -> Figure:
    """Return `fig` cleared, or the current figure if it is blank, or else a new one."""
    import matplotlib

    if fig is None:
        from matplotlib import pyplot

        fig = pyplot.gcf() if pyplot.get_fignums() and not pyplot.gcf().axes else pyplot.figure()
    else:
        fig.clear()
    if fig.figure is not fig:  # a subfigure takes its size and layout from the outer figure
        return fig
    if list(fig.get_size_inches()) == matplotlib.rcParams["figure.figsize"]:
        fig.set_size_inches(size)
    fig.set_layout_engine("compressed", w_pad=0.08, h_pad=0.08)
    return fig


def one_panel(ax: Axes | None, size: tuple[float, float] = (6.4, 4.8)) -> Axes:
    """Return `ax`, or the current axes if they are blank, or the only panel of a whole figure."""
    if ax is not None:
        return ax
    from matplotlib import pyplot

    if pyplot.get_fignums() and pyplot.gcf().axes:
        ax = pyplot.gca()
        if ax.name == "rectilinear" and not (ax.has_data() or ax.texts):
            return ax
    return whole_figure(None, size).add_subplot()


def panels(
    count: int, ax: Axes | None, fig: Figure | None, size: tuple[float, float]
) -> list[Axes]:
    """Return `count` panels in a grid that is nearly square. `size` is that of each."""
    if count == 1 and fig is None:
        return [one_panel(ax, size)]
    if ax is not None:
        raise CallError(f"This plot has {count} panels, but ax is one. Pass fig instead.")
    columns = math.ceil(math.sqrt(count))
    rows = math.ceil(count / columns)
    fig = whole_figure(fig, (size[0] * columns, size[1] * rows))
    return [fig.add_subplot(rows, columns, k + 1) for k in range(count)]


def current_panel(ax: Axes | None, solid: bool = False, may_flatten: bool = False) -> Any:
    """Return `ax` or pyplot's current axes, to add to.

    `solid` asks for three dimensions, unless a plot that `may_flatten` finds data in two.
    """
    if ax is None:
        from matplotlib import pyplot

        ax = pyplot.gca()
        fits = solid == (ax.name == "3d") or (solid and may_flatten)
        if ax.get_gid() == _FINISHED or (ax.has_data() and not fits):
            ax = pyplot.figure().add_subplot()
    if not solid or ax.name == "3d" or (may_flatten and ax.has_data()):
        return ax
    if ax.has_data():
        raise CallError('These data have three dimensions, so ax needs projection="3d".')
    figure, place = ax.figure, ax.get_subplotspec() or 111
    ax.remove()
    return figure.add_subplot(place, projection="3d")


def erase(ax: Axes, gid: str) -> None:
    """Remove what an earlier call drew, and marked with `gid`."""
    for artist in [*ax.lines, *ax.collections]:
        if artist.get_gid() == gid:
            artist.remove()


def figure_of(ax: Axes) -> Figure:
    """Return the figure of `ax`, ready to be a plot function's result."""
    figure: Any = ax.figure.figure  # the outer one, if `ax` is in a subfigure
    figure._repr_mimebundle_ = functools.partial(_on_display, figure)
    return figure


def finished(ax: Axes) -> Figure:
    """Return the figure of a plot that is complete, so that later plots go elsewhere."""
    ax.set_gid(_FINISHED)
    return figure_of(ax)


def notice(ax: Axes, words: str) -> Figure:
    """Say why there is no plot, in its place. A script that MATLAB would finish goes on."""
    warn(words)
    ax.text(0.5, 0.5, words, ha="center", va="center", wrap=True)
    ax.set_axis_off()
    return finished(ax)


def _on_display(figure: Figure, **_: Any) -> None:
    """A notebook shows a cell's value and then every open figure, so close this one in between."""
    from matplotlib import pyplot

    if pyplot.get_backend().endswith("inline"):
        pyplot.close(figure)


@functools.cache
def chinese_fonts() -> list[str]:
    """Return the installed fonts that have the letters which Matplotlib's own lacks."""
    from matplotlib.font_manager import get_font_names

    return [name for name in _CHINESE_FONTS if name in get_font_names()]


def literal(text: Any) -> Any:
    """Make a Matplotlib text show just what it holds, ``$`` and Chinese included."""
    text.set(parse_math=False, usetex=False)
    if not text.get_text().isascii():
        text.set_fontfamily([*text.get_fontfamily(), *chinese_fonts()])
    return text


def label(ax: Any, title: str = "", x: str = "", y: str = "", z: str = "") -> None:
    """Set those of the title and the axis labels that are given."""
    if title:
        literal(ax.set_title(title, fontsize=11, fontweight="bold"))
    if x:
        literal(ax.set_xlabel(x))
    if y:
        literal(ax.set_ylabel(y))
    if z and ax.name == "3d":
        literal(ax.set_zlabel(z))


def legend(ax: Axes, loc: Any = "best", entries: Sequence[Any] = (), **options: Any) -> None:
    """Add a legend of `entries`, or of everything that has a label."""
    entries = entries or ax.get_legend_handles_labels()[0]
    key = ax.legend(entries, ["?"] * len(entries), loc=loc, fontsize=9, **options)
    for text, entry in zip(key.get_texts(), entries):
        text.set_text(entry.get_label())  # given to `legend`, one that starts with _ may be dropped
        literal(text)


def colour(k: int) -> str:
    """Return the colour of group `k`, counting from 0. The first are those of the data sets."""
    return SET_COLOURS[k] if k < len(SET_COLOURS) else f"C{k}"


def class_colour(k: int) -> Any:
    """Return one of twenty colours, the ten strong ones first."""
    import matplotlib

    return matplotlib.colormaps["tab20"](2 * k % 20 + k // 10 % 2)


def markers(count: int, size: float = 6) -> dict[str, Any]:
    """Return the style of `count` unjoined points. Many are small, and an image in a PDF."""
    is_crowd = count > _MANY_POINTS
    return {"linestyle": "", "markersize": size / 3 if is_crowd else size, "rasterized": is_crowd}


def segments(starts: Array, ends: Array) -> Array:
    """Return the coordinates of one line that draws from each column of `starts` to its end."""
    return np.stack([starts, ends, np.full(starts.shape, np.nan)], axis=2).reshape(len(starts), -1)


def add_polygons(ax: Axes, corners: Array, **style: Any) -> PolyCollection:
    """Draw polygons from an array that is indexed by polygon, corner and coordinate."""
    from matplotlib.collections import PolyCollection

    polygons = PolyCollection(corners, **style)  # type: ignore[arg-type]
    ax.add_collection(polygons)
    return polygons


def count_along(axis: Any) -> None:
    """Put an axis's ticks at whole numbers only."""
    from matplotlib.ticker import MaxNLocator

    axis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10], min_n_ticks=1))


def room(ax: Axes) -> Array:
    """Return the width and height of a panel in points, for fitting text to what is in it."""
    pixels = np.multiply(ax.get_position(original=True).size, ax.figure.bbox.size)
    return pixels * 72 / ax.figure.dpi


def slant_if_crowded(ax: Any) -> None:
    """Turn the labels along the x axis if they would run into each other."""
    low, high = sorted(ax.get_xlim())
    shown = [t for t in ax.get_xticklabels() if low <= t.get_position()[0] <= high and t.get_text()]
    if len(shown) < 2 or ax.name != "rectilinear":
        return
    places = ax.transData.transform([(t.get_position()[0], 1) for t in shown])[:, 0]
    gaps, widths = abs(np.diff(places)), np.array([t.get_window_extent().width for t in shown])
    if ((widths[1:] + widths[:-1]) / 2 > 0.95 * gaps).any():
        turn_labels(ax.xaxis, 45 if gaps.min() > 1.4 * shown[0].get_window_extent().height else 90)


def turn_labels(axis: Any, degrees: float) -> None:
    """Turn tick labels, so that a slanting one ends at its tick."""
    axis.set_tick_params(labelrotation=degrees)
    if axis.axis_name == "x" and axis.get_ticks_position() != "top" and degrees % 90:
        for label in axis.get_ticklabels():
            label.set(ha="right" if degrees > 0 else "left", rotation_mode="anchor")
