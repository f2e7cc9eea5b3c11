"""How well a classifier does: the confusion matrix and the operating curves."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

import numpy as np

from nntoolbox import releases
from nntoolbox.arrays import Array
from nntoolbox.cells import Cell
from nntoolbox.errors import DataError
from nntoolbox.model.data import is_empty
from nntoolbox.model.performance import read_pair
from nntoolbox.model.signals import read_signals
from nntoolbox.plots import canvas
from nntoolbox.plots.arguments import read_groups, without_options
from nntoolbox.toolbox import confusion, roc

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_RIGHT, _WRONG, _MARGIN, _CORNER = (0.73, 0.9, 0.77), (0.98, 0.77, 0.75), 0.94, 0.85
_RIGHT_INK, _WRONG_INK = "#0a6e28", "#c02814"
_MOST_WITH_SHARES, _MOST_WITH_COUNTS = 15, 50  # classes
_MOST_IN_LEGEND = 20  # there are no more colours


def plotconfusion(
    *arguments: Any, classes: Any = None, ax: Axes | None = None, fig: Figure | None = None
) -> Figure:
    """Plot the confusion matrix, with one row for each output class and a column for each target.

    The last column is the precision, the last row the recall, and the corner the accuracy, each
    in green over the rest in red. With more than 15 classes the cells show counts alone and are
    shaded by them; with more than 50 there is only the shading.

    Parameters
    ----------
    *arguments
        ``T, Y``, or ``T1, Y1, "name1", T2, Y2, "name2", ...`` for one panel each. T has one row
        for each class, or one row of 0 and 1. Samples with NaN are left out.
    classes : list of str, optional
        The names of the classes. By default they are those of a DataFrame's rows, or numbers.
        They may also end `arguments` as a pair.
    ax : matplotlib.axes.Axes, optional
        Where to draw a single group.
    fig : matplotlib.figure.Figure, optional
        A figure to clear and draw on.

    See Also
    --------
    confusion : The numbers alone, with the targets in rows.

    Examples
    --------
    >>> figure = plotconfusion([0, 1, 1], [0.2, 0.4, 0.9], classes=["healthy", "ill"])
    """
    given, (classes,) = without_options("plotconfusion", arguments, classes=classes)
    groups = read_groups("plotconfusion", given, "T", "Y")
    matrices = [confusion(*group.data, nargout=2)[1].T for group in groups]
    side = np.clip(1.5 + 0.55 * max(map(len, matrices)), 4.2, 10 if len(groups) == 1 else 8)
    for k, panel in enumerate(canvas.panels(len(groups), ax, fig, (side, side))):
        _draw_matrix(panel, matrices[k], _tick_names(groups[k].data[0], classes))
        title = groups[k].titled("Confusion Matrix")
        if len(matrices[k]) > _MOST_WITH_COUNTS and matrices[k].any():
            title += f", {matrices[k].trace() / matrices[k].sum():.1%} Correct"
        canvas.label(panel, title, "Target Class", "Output Class")
    return canvas.finished(panel)


def plotroc(
    *arguments: Any, classes: Any = None, ax: Axes | None = None, fig: Figure | None = None
) -> Figure:
    """Plot the receiver operating characteristic of each class. The nearer top left, the better.

    Parameters
    ----------
    *arguments
        ``T, Y``, or ``T1, Y1, "name1", T2, Y2, "name2", ...`` for one panel each. Samples with
        NaN are left out. A class with no samples, or with all of them, has no curve.
    classes : list of str, optional
        The names of the classes. By default they are those of a DataFrame's rows, or numbers.
        They may also end `arguments` as a pair.
    ax : matplotlib.axes.Axes, optional
        Where to draw a single group.
    fig : matplotlib.figure.Figure, optional
        A figure to clear and draw on.

    See Also
    --------
    roc : The numbers alone.

    Examples
    --------
    >>> figure = plotroc([0, 1, 1], [0.2, 0.4, 0.9])
    """
    given, (classes,) = without_options("plotroc", arguments, classes=classes)
    groups = read_groups("plotroc", given, "T", "Y")
    curves = [_curves(*group.data) for group in groups]
    for group, by_class, panel in zip(
        groups, curves, canvas.panels(len(groups), ax, fig, (4.6, 4.6))
    ):
        panel.plot([0, 1], [0, 1], color="0.75")
        names = _given_names(group.data[0], classes)
        for k, rates in by_class.items():
            name = names[k] if names else f"Class {k + 1}"
            panel.plot(*rates, color=canvas.class_colour(k), linewidth=2, label=name)
        panel.set(xlim=(-0.02, 1.02), ylim=(-0.02, 1.02), box_aspect=1)
        canvas.label(panel, group.titled("ROC"), "False Positive Rate", "True Positive Rate")
        if 0 < max(by_class, default=0) < _MOST_IN_LEGEND:
            canvas.legend(panel, "lower right", ncols=math.ceil(len(by_class) / 10))
    return canvas.finished(panel)


def _curves(T: Any, Y: Any) -> dict[int, Array]:
    """The false and true positive rates, from corner to corner, of the classes that have both."""
    tpr, fpr = (x if isinstance(x, Cell) else [x] for x in roc(T, Y, nargout=2))
    targets, y = read_pair(T, Y)
    members = targets.stacked[:, ~np.isnan(targets.stacked - y).any(axis=0)] >= 0.5
    return {
        k: np.column_stack([(0, 0), np.array(rates), (1, 1)])
        for k, rates in enumerate(zip(fpr, tpr))
        if members[k].any() and not members[k].all()
    }


def _given_names(T: Any, classes: Any) -> list[str]:
    """Return the names of the classes, if they have any. One row holds two: 0, and then 1."""
    targets = read_signals(T, "T")
    count = len(targets.stacked)
    if is_empty(classes):
        names = sum(targets.names, ()) if count > 1 else ()
        names = () if names == tuple(map(str, range(count))) else names
    else:
        listed = classes if isinstance(classes, Cell) else np.ravel(classes)
        names = tuple(f"{x:g}" if isinstance(x, float) else str(x).strip() for x in listed)
        if len(names) != max(count, 2):
            raise DataError(f"T has {max(count, 2)} classes, but there are {len(names)} names.")
    return [name.replace("$", r"\$") for name in names]  # or Matplotlib would read a formula


def _tick_names(T: Any, classes: Any) -> list[str]:
    targets, names = read_signals(T, "T").stacked, _given_names(T, classes)
    if len(targets) > 1:
        return names or [str(k + 1) for k in range(len(targets))]
    names = names or ["-1" if (targets < 0).any() else "0", "1"]
    return names if releases.current().confusion_zero_first else names[::-1]


def _draw_matrix(ax: Axes, counts: Array, names: list[str]) -> None:
    n = len(counts)
    colours = np.full((n + 1, n + 1, 3), _MARGIN)
    colours[:n, :n] = np.where(np.eye(n, dtype=bool)[..., np.newaxis], _RIGHT, _WRONG)
    colours[n, n] = _CORNER
    if n > _MOST_WITH_SHARES:
        depth = np.sign(counts) + 1.6 * counts / max(counts.max(), 1)
        colours[:n, :n] = 1 - (1 - colours[:n, :n]) * depth[..., np.newaxis]
    ax.imshow(colours, interpolation="nearest")
    step = math.ceil(n / 30)
    slant: dict[str, Any] = {"rotation": 45, "ha": "right", "rotation_mode": "anchor"}
    ax.set_xticks(range(0, n, step), names[::step], **(slant if max(map(len, names)) > 4 else {}))
    ax.set_yticks(range(0, n, step), names[::step])
    cell = 0.95 * canvas.room(ax).min() / (n + 1)
    ax.tick_params(length=0, labelsize=min(10, 0.6 * cell * step))
    if n > _MOST_WITH_COUNTS:
        return
    lines = np.arange(n) + 0.5
    for draw in ax.hlines, ax.vlines:
        draw(lines, -0.5, n + 0.5, colors="0.3", linewidths=[0.4] * (n - 1) + [1.5])
    _write_cells(ax, counts, cell)


def _write_cells(ax: Axes, counts: Array, cell: float) -> None:
    """Fill in the numbers, given the side of a cell in points."""
    n, total, hits = len(counts), counts.sum(), counts.diagonal()
    is_roomy = n <= _MOST_WITH_SHARES

    def write(row: float, column: int, words: str, **style: Any) -> None:
        size = min(10, cell / max(0.75 * len(words), 3.8 if is_roomy else 1.8))
        ax.text(column, row, words, ha="center", va="center", size=size, in_layout=False, **style)

    def percent(part: float, whole: float) -> str:
        return f"{part / whole:.{int(is_roomy)}%}" if whole else "–"

    for (i, j), count in np.ndenumerate(counts):
        if is_roomy:
            write(i - 0.16, j, f"{count:.0f}", weight="bold")
            write(i + 0.18, j, percent(count, total))
        elif count:
            write(i, j, f"{count:.0f}")
    margins = [(i, n, hits[i], counts[i].sum()) for i in range(n)]
    margins += [(n, j, hits[j], counts[:, j].sum()) for j in range(n)]
    for i, j, right, whole in [*margins, (n, n, hits.sum(), total)]:
        write(i - 0.16 * is_roomy, j, percent(right, whole), color=_RIGHT_INK)
        if is_roomy:
            write(i + 0.18, j, percent(whole - right, whole), color=_WRONG_INK)
