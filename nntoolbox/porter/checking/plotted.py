"""The data in figures, which are read from Matplotlib whoever drew them."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from nntoolbox.matlab.graphics import measures, rendering
from nntoolbox.matlab.graphics.figures import Figures
from nntoolbox.matlab.graphics.objects import Graphic
from nntoolbox.porter.checking.values import agree
from nntoolbox.state import owned


class Series(NamedTuple):
    """One plotted thing. Points have a row for each coordinate."""

    kind: str  # points, bars, histogram, image, contours or surface
    values: Any
    figure: int

    def agrees_with(self, other: "Series") -> bool:
        """Whether a port's series is this one. ``plt.plot(y)`` may count its points from 0."""
        if (self.kind, other.kind) == ("histogram", "bars"):  # each library chooses its own bins
            return agree(self.values.sum(), other.values.sum())
        if self.kind != other.kind or self.values.shape != other.values.shape:
            return False
        if self.kind == "points" and agree(self.values[0], np.arange(self.values.shape[1]) + 1):
            is_counted = any(agree(self.values[0], other.values[0] + k) for k in (0, 1))
            return is_counted and agree(self.values[1:], other.values[1:])
        return agree(self.values, other.values)


def plotted() -> list[Series]:
    """Return what the open figures hold, both the active session's and pyplot's."""
    from matplotlib import pyplot
    from matplotlib.figure import Figure

    found = []
    windows = [window for window in owned(Figures).root.children if not window.has("diagram")]
    for window in sorted(windows, key=lambda window: window.handle):
        with rendering.drawing(window):
            rendering.draw(window, figure := Figure())
        own = [*_recorded(window)]
        drawn = (series for ax in figure.axes for series in _contents(ax))
        replaced = {kind for kind, _ in own}
        own += [(kind, values) for kind, values in drawn if kind not in replaced]
        found += [(*series, int(window.handle)) for series in own]
    for number in pyplot.get_fignums():
        panels = pyplot.figure(number).axes
        found += [(*series, number) for ax in panels for series in _contents(ax)]
    return [Series(kind, np.array(x, float), number) for kind, x, number in found if np.size(x)]


def _recorded(window: Graphic) -> Iterator[tuple[str, Any]]:
    """Give what a script's figure draws as bare polygons or colours, from its own objects."""
    for graphic in window.family():
        if graphic.kind == "bar":
            yield "bars", graphic.vector("ydata")
        elif graphic.kind == "histogram":
            yield "histogram", measures.bin_heights(graphic)
        elif graphic.kind == "image":
            yield "image", graphic.table("cdata")
        elif graphic.kind == "contour":
            yield "contours", measures.height_range(graphic)
        elif any(x.kind == "surface" for x in graphic.children) and rendering.is_solid(graphic):
            heights = np.hstack([x.vector("zdata") for x in graphic.children if x.has("zdata")])
            yield "surface", [np.nanmin(heights), np.nanmax(heights)]


def _contents(ax: Any) -> Iterator[tuple[str, Any]]:
    if ax.get_label() == "<colorbar>":
        return
    stems = [getattr(group, "baseline", None) for group in ax.containers]
    caps = [cap for group in ax.containers if hasattr(group, "has_yerr") for cap in group[1]]
    for line in ax.lines:
        if line.get_transform() == ax.transData and line not in stems + caps:
            points = np.array(line.get_data_3d() if ax.name == "3d" else line.get_xydata().T)
            marked = line.get_markevery()  # a script's stems are one line, marked at their tips
            yield "points", points[:, marked] if isinstance(marked, slice) else points
    for group in ax.containers:
        if hasattr(group, "datavalues"):
            yield "bars", group.datavalues
    for image in ax.images:
        yield "image", np.ma.filled(image.get_array().astype(float), np.nan)
    for artist in ax.collections:
        name = type(artist).__name__
        if name == "PathCollection":
            yield "points", np.ma.filled(artist.get_offsets(), np.nan).T
        elif name == "Path3DCollection":
            yield "points", artist._offsets3d
        elif "ContourSet" in name:
            yield "contours", [artist.zmin, artist.zmax]
    if any(type(x).__name__ == "Poly3DCollection" for x in ax.collections):
        yield "surface", ax.zz_dataLim.intervalx
