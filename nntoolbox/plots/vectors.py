"""Points, boundaries and letters, which add to the current axes as pyplot's own calls do."""

from __future__ import annotations

import itertools
from typing import TYPE_CHECKING, Any

import numpy as np

from nntoolbox.arrays import Array, shape_text
from nntoolbox.dialect import literal, try_transposing
from nntoolbox.errors import CallError, DataError
from nntoolbox.model.data import (
    as_array,
    as_matrix,
    is_empty,
    refuse_infinity,
    whole_numbers,
)
from nntoolbox.model.param_checks import text
from nntoolbox.plots import canvas

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_MARKERS = "o+*xsd^v"
_BOUNDARY, _LATEST_BOUNDARY, _LETTER = "boundary", "latest boundary", "letter"
_LETTER_SHAPE = 7, 5


def plotpv(P: Any, T: Any, V: Any = None, *, ax: Axes | None = None) -> Figure:
    """Add a perceptron's input vectors to the current axes, with one marker for each class.

    Parameters
    ----------
    P : array_like
        One column for each sample, of up to three rows.
    T : array_like
        Up to three rows of 0 and 1, or of -1 and 1. With one row, 0 is ``o`` and 1 is ``+``.
    V : array_like, optional
        The limits ``[x_min, x_max, y_min, y_max]``.
    ax : matplotlib.axes.Axes, optional
        Where to draw.

    See Also
    --------
    plotpc : Add the decision boundaries.

    Examples
    --------
    >>> figure = plotpv([[0, 0, 1, 1], [0, 1, 0, 1]], [0, 0, 0, 1])
    """
    points, targets = _points_and_classes(P, T)
    if len(points) > 3 or len(targets) > 3:
        raise DataError(
            f"plotpv draws up to 3 rows of each, but P is {shape_text(points.shape)} and T is "
            f"{shape_text(targets.shape)}."
        )
    known = ~np.isnan(targets).any(axis=0)
    if not np.isin(targets[:, known], (-1, 0, 1)).all():
        raise DataError("T must hold 0 and 1, or -1 and 1. For class numbers, use plotvec.")
    classes = 2 ** np.arange(len(targets))[::-1] @ (targets > 0)
    limits = np.zeros(0) if is_empty(V) else as_array(V, "V").ravel()
    if len(limits) not in (0, 4, 6):
        raise DataError(f"V must be [x_min, x_max, y_min, y_max], but has {len(limits)} values.")

    ax = canvas.current_panel(ax, solid=len(points) == 3)
    style = canvas.markers(len(classes), 8) | {"markerfacecolor": "none"}
    for k in np.unique(classes[known]):
        members = padded(points)[:, known & (classes == k)]
        ax.plot(*members, marker=_MARKERS[k], color=canvas.class_colour(k), **style)
    ax.margins(0.2)
    ax.set(**dict(zip(["xlim", "ylim", "zlim"][: max(len(points), 2)], limits.reshape(-1, 2))))
    canvas.label(ax, "Vectors to be Classified", "P(1)", "P(2)", "P(3)")
    return canvas.figure_of(ax)


def plotpc(W: Any, b: Any, H: Any = None, *, ax: Axes | None = None) -> Figure:
    """Add a perceptron's decision boundaries, where W·p + b = 0, to the current axes.

    Parameters
    ----------
    W : array_like
        One row for each neuron, of up to three columns. A row of zeros has no boundary.
    b : array_like
        One bias for each neuron.
    H : optional
        The result of the call before, whose boundaries are then removed:
        ``h = plotpc(W, b, h)``.
    ax : matplotlib.axes.Axes, optional
        Where to draw.

    Examples
    --------
    >>> figure = plotpc([[1, 1]], -1.5)
    """
    if isinstance(H, str):
        raise CallError(f"plotpc has no option {H!r}.")
    weights, biases = as_matrix(W, "W")[0], as_array(b, "b").ravel()
    if not 1 <= weights.shape[1] <= 3 or len(biases) != len(weights):
        raise DataError(
            "plotpc takes one row of up to 3 weights for each bias, but W is "
            f"{shape_text(weights.shape)} and b has {len(biases)} values."
        )
    ax = canvas.current_panel(ax, solid=weights.shape[1] == 3)
    if not is_empty(H):
        canvas.erase(ax, _LATEST_BOUNDARY)
    for earlier in [*ax.lines, *ax.collections]:
        if earlier.get_gid() == _LATEST_BOUNDARY:
            earlier.set_gid(_BOUNDARY)
    draw = _draw_plane if weights.shape[1] == 3 else _draw_line
    for k, (normal, bias) in enumerate(zip(padded(weights.T).T, biases)):
        if normal.any() and np.isfinite([*normal, bias]).all():
            scale = abs(normal).max()
            draw(ax, normal / scale, bias / scale, color=canvas.colour(k), gid=_LATEST_BOUNDARY)
    return canvas.figure_of(ax)


def plotvec(X: Any, C: Any = None, M: str = "+", *, ax: Axes | None = None) -> Figure:
    """Add vectors to the current axes, with one colour for each class.

    Parameters
    ----------
    X : array_like
        One column for each vector. The first two rows are drawn.
    C : array_like, optional
        The number of each vector's class, as from `vec2ind`. A class always has one colour.
    M : str, optional
        The marker.
    ax : matplotlib.axes.Axes, optional
        Where to draw.

    Examples
    --------
    >>> figure = plotvec([[0, 1, 2], [1, 0, 1]], [1, 2, 2])
    """
    from matplotlib.markers import MarkerStyle

    if isinstance(C, str):
        C, M = None, C
    if M not in MarkerStyle.markers:
        raise CallError(f"plotvec has no marker {M!r}. Use one such as '+', 'o' or '*'.")
    if is_empty(C):
        C = np.ones(as_matrix(X, "X")[0].shape[1])
    points, numbers = _points_and_classes(X, np.array(whole_numbers(C, "C"), float), "X", "C")
    ax = canvas.current_panel(ax)
    style = canvas.markers(points.shape[1], 7) | {"markerfacecolor": "none"}
    for k in np.unique(numbers).astype(int):
        members = padded(points)[:2, numbers[0] == k]
        ax.plot(*members, marker=M, color=canvas.class_colour(k - 1), **style)
    return canvas.figure_of(ax)


def plotv(M: Any, T: str = "-", *, ax: Axes | None = None) -> Figure:
    """Add vectors to the current axes, as lines from the origin.

    Parameters
    ----------
    M : array_like
        One column for each vector. The first two rows are drawn.
    T : str, optional
        The style of the lines, such as ``"r--"``.
    ax : matplotlib.axes.Axes, optional
        Where to draw.

    Examples
    --------
    >>> figure = plotv([[1, -0.4], [0.5, 0.7]], "r-")
    """
    vectors = as_matrix(M, "M", rows=2)[0]
    if len(vectors) < 2:
        raise DataError(f"M needs at least two rows, but is {shape_text(vectors.shape)}.")
    refuse_infinity(vectors, "M")
    ax = canvas.current_panel(ax)
    try:
        ax.plot(*(np.outer([0, 1], row) for row in vectors[:2]), text(T, "T"))
    except ValueError:
        raise CallError(f"T must be a line style such as 'r--', but got {literal(T)}.") from None
    return canvas.figure_of(ax)


def plotchar(c: Any, *, ax: Axes | None = None) -> Figure:
    """Draw 35 values as a letter 5 wide and 7 high, in place of any letter in the current axes.

    Parameters
    ----------
    c : array_like
        The pixels, row by row. The side of each square is its value, from 0 up to 1.
    ax : matplotlib.axes.Axes, optional
        Where to draw.

    Examples
    --------
    >>> figure = plotchar([1, 1, 1, 1, 1] + [0, 0, 1, 0, 0] * 6)
    """
    pixels = as_array(c, "c")
    if pixels.squeeze().shape not in ((35,), _LETTER_SHAPE):
        raise DataError(
            f"plotchar takes the 35 values of one letter, but got {shape_text(pixels.shape)}."
        )
    ax = canvas.current_panel(ax)
    canvas.erase(ax, _LETTER)
    centres = np.indices(_LETTER_SHAPE)[::-1].reshape(2, -1).T[:, np.newaxis]
    sides = np.nan_to_num(pixels).clip(0, 1).reshape(-1, 1, 1)
    outline = {"facecolors": "none", "edgecolors": "0.85", "gid": _LETTER}
    canvas.add_polygons(ax, centres + canvas.SQUARE, **outline)
    canvas.add_polygons(ax, centres + 0.92 * sides * canvas.SQUARE, fc=canvas.RED, gid=_LETTER)
    ax.set(xlim=(-0.5, 4.5), ylim=(6.5, -0.5), aspect="equal", xticks=[], yticks=[])
    return canvas.figure_of(ax)


def padded(points: Array) -> Array:
    """Return points with at least two coordinates; those on a line get a second of zero."""
    return np.vstack([points, np.zeros_like(points)]) if len(points) == 1 else points


def _points_and_classes(P: Any, T: Any, p: str = "P", t: str = "T") -> tuple[Array, Array]:
    """Return both with samples in columns. A vector beside one sample is one sample too."""
    points, form = as_matrix(P, p)
    classes, class_form = as_matrix(T, t)
    if form == "vector" and classes.shape[1] == 1:
        points = points.T
    if class_form == "vector" and points.shape[1] == 1:
        classes = classes.T
    if points.shape[1] != classes.shape[1]:
        turned = p if len(points) in classes.shape else t if len(classes) in points.shape else ""
        raise DataError(
            f"{p} is {shape_text(points.shape)} and {t} is {shape_text(classes.shape)}, but they "
            f"need equally many columns. {try_transposing(turned) if turned else ''}".strip()
        )
    refuse_infinity(points, p)
    return points, classes


def _draw_line(ax: Axes, normal: Array, bias: float, **style: Any) -> None:
    """Draw an endless line, which leaves the limits to the data."""
    from matplotlib.lines import AxLine

    nearest = -bias * normal / (normal @ normal)
    if not ax.has_data():
        ax.update_datalim([nearest - 1, nearest + 1])
        ax.autoscale_view()
    along = np.array([-normal[1], normal[0]]) * max(1, abs(bias))
    ax.add_artist(AxLine(tuple(nearest), tuple(nearest + along), None, **style))


def _draw_plane(ax: Any, normal: Array, bias: float, **style: Any) -> None:
    """Draw the polygon in which a plane cuts the box of the axes."""
    from mpl_toolkits.mplot3d.art3d import Poly3DCollection

    limits = {"xlim": ax.get_xlim(), "ylim": ax.get_ylim(), "zlim": ax.get_zlim()}
    corners = np.array(list(itertools.product(*limits.values())))
    heights = corners @ normal + bias
    cuts = np.array(
        [
            corners[i] + (corners[j] - corners[i]) * heights[i] / (heights[i] - heights[j])
            for i, j in itertools.combinations(range(8), 2)
            if (i ^ j).bit_count() == 1 and (heights[i] > 0) != (heights[j] > 0)
        ]
    )
    if len(cuts):
        u, v = np.delete(cuts - cuts.mean(axis=0), abs(normal).argmax(), axis=1).T
        ax.add_collection3d(
            Poly3DCollection([cuts[np.arctan2(v, u).argsort()]], alpha=0.3, **style)
        )
        ax.set(**limits)
