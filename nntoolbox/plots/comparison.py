"""The two panels of `plotfit` and `plotresponse`: targets beside outputs, and the errors below."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from nntoolbox.arrays import Array
from nntoolbox.plots import canvas
from nntoolbox.plots.arguments import Group

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure


_STRIPS = 2000  # more than a panel has pixels across


class PlottedGroup(NamedTuple):
    """One group's places along the axis, targets and outputs."""

    group: Group
    x: Array
    t: Array
    y: Array

    def known(self) -> PlottedGroup:
        """Return those that have a place and a target."""
        kept = np.isfinite(self.x) & np.isfinite(self.t)
        return PlottedGroup(self.group, self.x[kept], self.t[kept], self.y[kept])


def draw_comparison(
    fig: Figure | None,
    sets: Sequence[PlottedGroup],
    curve: tuple[Array, Array],
    curve_name: str,
    title: str,
    x_label: str,
) -> Figure:
    """Draw the sets around the network's `curve`, with a legend beside them."""
    fig = canvas.whole_figure(fig, (8, 5.2))
    above, below = fig.subplots(2, sharex=True, height_ratios=[3, 1])
    sets = [samples.known() for samples in sets]
    style = canvas.markers(sum(len(samples.x) for samples in sets), 5)
    entries = []
    for k, (group, x, t, y) in enumerate(sets):
        style["color"] = canvas.colour(k)
        entries += above.plot(x, t, marker=".", label=group.titled("Targets"), **style)
        entries += above.plot(x, y, marker="+", label=group.titled("Outputs"), **style)
        below.plot(x, t - y, marker=".", **style)

    x, t, y = np.hstack([samples[1:] for samples in sets])
    entries.append(_draw_errors(above, x, t, y, style["rasterized"]))
    entries += above.plot(*curve, color="black", linewidth=1, label=curve_name)
    _draw_errors(below, x, np.zeros(len(x)), t - y, style["rasterized"])
    below.axhline(0, color="black", linewidth=0.8)
    canvas.label(above, title, y="Output and Target")
    canvas.label(below, x=x_label, y="Target - Output")
    canvas.legend(above, "upper left", entries, bbox_to_anchor=(1, 1))
    fig.align_ylabels()
    return canvas.finished(below)


def _draw_errors(ax: Axes, x: Array, start: Array, end: Array, is_crowd: bool) -> Any:
    """Draw upright lines. Of a crowd, draw the longest reach in each narrow strip."""
    if is_crowd and np.ptp(x):
        strips = ((x - x.min()) / np.ptp(x) * (_STRIPS - 1)).round().astype(int)
        low, high = np.full((2, _STRIPS), np.nan)
        np.fmin.at(low, strips, np.fmin(start, end))
        np.fmax.at(high, strips, np.fmax(start, end))
        x, start, end = np.linspace(x.min(), x.max(), _STRIPS), low, high
    lines = canvas.segments(np.array([x, start]), np.array([x, end]))
    return ax.plot(*lines, color=canvas.ORANGE, linewidth=1, zorder=1, label="Errors")[0]
