"""Where a plot goes, and the look that all plots share. Matplotlib is imported on first use."""

from __future__ import annotations

import functools
import math
from typing import TYPE_CHECKING, Any

from nntoolbox.errors import CallError

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

BLUE, GREEN, RED, ORANGE, GREY = "#0000e6", "#00a000", "#e60000", "#ff9900", "#666666"
SET_COLOURS = BLUE, GREEN, RED, GREY  # training, validation, test, all

_WHOLE = "nntoolbox"  # marks a figure that one plot fills, and that others keep out of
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
    if list(fig.get_size_inches()) == matplotlib.rcParams["figure.figsize"]:
        fig.set_size_inches(size)
    fig.set_layout_engine("constrained")
    fig.set_gid(_WHOLE)
    return fig


def one_panel(ax: Axes | None, size: tuple[float, float] = (6.4, 4.8)) -> Axes:
    """Return `ax`, or the only panel of a figure of its own."""
    return ax or whole_figure(None, size).add_subplot()


def panels(
    count: int, ax: Axes | None, fig: Figure | None, size: tuple[float, float]
) -> list[Axes]:
    """Return `count` panels in a grid that is nearly square. `size` is that of one alone."""
    if ax is not None:
        if count > 1:
            raise CallError(f"This plot has {count} panels, but ax is one. Pass fig instead.")
        return [ax]
    columns = math.ceil(math.sqrt(count))
    rows, shrink = math.ceil(count / columns), 0.8 if count > 1 else 1
    fig = whole_figure(fig, (size[0] * columns * shrink, size[1] * rows * shrink))
    return [fig.add_subplot(rows, columns, k + 1) for k in range(count)]


def current_panel(ax: Axes | None, solid: bool = False) -> Any:
    """Return `ax` or pyplot's current axes, to add to. `solid` asks for three dimensions."""
    if ax is None:
        from matplotlib import pyplot

        ax = pyplot.gca()
        is_taken = ax.figure.get_gid() == _WHOLE or (ax.has_data() and solid != (ax.name == "3d"))
        if is_taken:
            ax = pyplot.figure().add_subplot()
    if solid and ax.name != "3d":
        if ax.has_data():
            raise CallError('These data have three dimensions, so ax needs projection="3d".')
        figure, place = ax.figure, ax.get_subplotspec()
        ax.remove()
        return figure.add_subplot(place, projection="3d")
    return ax


def finished(ax: Axes) -> Figure:
    """Return the figure of `ax`, ready to be a plot function's result."""
    figure: Any = ax.figure.figure  # the outer one, if `ax` is in a subfigure
    figure._repr_mimebundle_ = functools.partial(_on_display, figure)
    return figure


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


def label(ax: Axes, title: str = "", x: str = "", y: str = "") -> None:
    """Set those of the title and the axis labels that are given."""
    if title:
        literal(ax.set_title(title, fontsize=11, fontweight="bold"))
    if x:
        literal(ax.set_xlabel(x))
    if y:
        literal(ax.set_ylabel(y))


def legend(ax: Axes, loc: str = "best", **options: Any) -> None:
    """Add a legend of everything that has a label."""
    for text in ax.legend(loc=loc, fontsize=9, **options).get_texts():
        literal(text)


def count_along(axis: Any) -> None:
    """Put an axis's ticks at whole numbers only."""
    from matplotlib.ticker import MaxNLocator

    axis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10], min_n_ticks=1))
