"""Where axes are in a figure, how large a figure is, and the units that scripts measure it in."""

from typing import Any

import numpy as np

from nntoolbox.matlab.graphics.objects import Graphic
from nntoolbox.matlab.values.dtypes import Data

PIXELS_PER_INCH = 96
SCREEN = np.array([1.0, 1, 1920, 1080])
_PER_INCH = {"inches": 1, "centimeters": 2.54, "points": 72, "pixels": PIXELS_PER_INCH}
_MARGINS, _PLOT_AREA = np.array([0.13, 0.11]), np.array([0.775, 0.815])
_SHARE_OF_GAPS = np.array([0.24, 0.28])


def unit(graphic: Graphic, name: str) -> Any:
    """Return what a position is multiplied by, to turn the script's units into those stored.

    A figure's Position is stored in pixels, its PaperPosition in inches, and a position within a
    figure as shares of it.
    """
    if name == "paperposition":
        return 1 / _PER_INCH[graphic.word("paperunits")]
    units = graphic.word("units")
    if name != "position" or graphic.kind == "text" or not units:
        return 1
    if graphic is graphic.window:
        is_share = units == "normalized"
        return np.tile(SCREEN[2:], 2) if is_share else PIXELS_PER_INCH / _PER_INCH[units]
    if units == "normalized":
        return 1
    return 1 / _PER_INCH[units] / np.tile(screen_inches(graphic.window), 2)


def screen_inches(window: Graphic) -> Data:
    is_full = window.word("windowstate") in ("maximized", "fullscreen")
    return (SCREEN if is_full else window.vector("position"))[2:] / PIXELS_PER_INCH


def chosen_inches(window: Graphic, on_paper: bool) -> Data | None:
    """Return the width and height that the script asked for, if it did."""
    if on_paper and window.has("paperposition"):
        return window.vector("paperposition")[2:]
    return screen_inches(window) if window.has("position") or window.has("windowstate") else None


def tiles_of(axes: Graphic) -> tuple[int, int, Data, Data]:
    """Return the size of a subplot's grid, its first tile, and the one past its last."""
    rows, columns, *tiles = map(int, axes.vector("tiles") if axes.has("tiles") else (1, 1, 1))
    places = np.transpose(np.divmod(np.subtract(tiles, 1), columns))
    return rows, columns, places.min(0), places.max(0) + 1


def corners_of(axes: Graphic) -> Data:
    """Return the top left and bottom right of a subplot's tiles, as shares of the figure."""
    rows, columns, *corners = tiles_of(axes)
    return np.divide(corners, (rows, columns))


def usual_position(axes: Graphic) -> Data:
    """Return about where MATLAB puts the axes, for scripts that move them from there."""
    rows, columns, (top, left), (bottom, right) = tiles_of(axes)
    pitch = _PLOT_AREA / (np.array([columns, rows]) - _SHARE_OF_GAPS)
    size = pitch * (np.array([right - left, bottom - top]) - _SHARE_OF_GAPS)
    return np.hstack([_MARGINS + pitch * (left, rows - bottom), size])
