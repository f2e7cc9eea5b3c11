"""The commands that open, close and arrange figures and axes."""

import math
from typing import Any, Literal

import numpy as np

from nntoolbox.matlab.graphics.access import configured, created, pairs_of
from nntoolbox.matlab.graphics.current import (
    all_axes,
    axes_command,
    current_axes,
    current_figure,
    emptied,
    graphic_of,
    graphics_of,
    lookup,
    made_ready,
    new_figure,
    open_figures,
    reset,
    root,
)
from nntoolbox.matlab.graphics.geometry import corners_of, tiles_of
from nntoolbox.matlab.graphics.objects import AXES_KINDS, Graphic
from nntoolbox.matlab.library.conversions import vector
from nntoolbox.matlab.registry import Gives, builtin
from nntoolbox.matlab.values.bases import MatlabError
from nntoolbox.matlab.values.dtypes import is_text, nd, text, whole
from nntoolbox.options import Word, choose


@builtin(Gives.NOTHING)
def figure(*arguments: Any) -> float:
    """Open a figure, or make one current: figure, figure(2), figure('Name', 'Errors')."""
    if not arguments or is_text(arguments[0]):
        pairs_of(arguments)
        return configured(new_figure(), arguments).handle
    window = lookup(arguments[0])
    if window.kind != "figure" if window else whole(arguments[0]) < 1:
        raise MatlabError("A figure is named by its handle, or by a whole number from 1.")
    return configured((window or new_figure(whole(arguments[0]))).select(), arguments[1:]).handle


@builtin(Gives.NOTHING)
def close(*which: Any) -> None:
    """Close the current figure, some figures by handle or name, or all: close all."""
    chosen = [] if which else open_figures()[-1:]
    for item in which:
        word = text(item) if is_text(item) else ""
        if not is_text(item):
            chosen += graphics_of(item, "figure", "undrawn")
        elif word.lower() in ("all", "hidden", "force"):
            chosen += open_figures() if word.lower() == "all" else []
        elif named := [w for w in open_figures() if word in (w.word("name"), f"{w.handle:g}")]:
            chosen += named
        elif word == "gcf":
            chosen += open_figures()[-1:]
        else:
            raise MatlabError(f"close: there is no figure named '{word}'.")
    for window in dict.fromkeys(chosen):
        window.delete()


@builtin(Gives.NOTHING)
def clf(handle: Any = None, *, reset: Word[bool] = False) -> float:
    """Empty a figure. With 'reset', its properties but its position are reset too."""
    window = current_figure() if handle is None else graphic_of(handle, "figure")
    window.clear(["position", "units"] if reset else [*window.properties])
    return window.handle


@builtin()
def gcf() -> float:
    """Return the current figure, which is opened if there is none."""
    return current_figure().handle


@builtin()
def gca(window: Any = None) -> float:
    """Return the current axes, which are made if there are none."""
    if window is None:
        return current_axes().handle
    owner = graphic_of(window, "figure")
    return (all_axes(owner) or [owner.add("axes")])[-1].handle


@builtin()
def groot() -> float:
    """Return the root of all figures, which holds defaults such as 'DefaultAxesFontSize'."""
    return root().handle


@builtin(Gives.NOTHING)
def axes_(*arguments: Any) -> float:
    """Make axes, or make some current: axes('Position', [left bottom width height]), axes(h)."""
    window, rest = None, list(arguments)
    if rest and not is_text(rest[0]):
        window = graphic_of(rest.pop(0), *AXES_KINDS, "figure")
        if window.kind != "figure":
            return configured(window.main.select(), rest).handle
    for name, value in pairs_of(rest):
        window = graphic_of(value, "figure") if name.lower() == "parent" else window
    return created(window or current_figure(), "axes", rest).handle


@axes_command()
def cla(axes: Graphic, how: Literal["reset"] | None = None) -> None:
    """Empty the axes. With 'reset', their properties are reset too."""
    if how or axes.kind != "axes":
        reset(axes)
    else:
        emptied(axes.side)


@axes_command()
def newplot(axes: Graphic) -> Graphic:
    """Empty the axes as a plot command would, and return them."""
    return made_ready(axes).main


def _tile(window: Graphic, tiles: Any, replaces: bool = False) -> Graphic:
    """Return the axes on some tiles, made anew in place of any that they overlap."""
    if len(tiles) < 3 or max(tiles[2:]) > tiles[0] * tiles[1] or min(tiles) < 1:
        raise MatlabError("The number of a subplot must be from 1 to rows times columns.")
    others = [axes for axes in all_axes(window) if axes.has("tiles") or not axes.has("position")]
    new = window.add("axes").set(tiles=np.floor(tiles))
    box = corners_of(new)
    for old in others[::-1]:
        other = corners_of(old)
        if np.allclose(other, box) and not replaces:
            new.delete()
            return old.select()
        if (np.minimum(box[1], other[1]) - np.maximum(box[0], other[0]) > 1e-9).all():
            old.delete()
    return new


@builtin(Gives.NOTHING)
def subplot(first: Any, *rest: Any) -> float:
    """Make or choose axes in a grid: subplot(rows, columns, k), or subplot('Position', p)."""
    if is_text(first) and not text(first).isdigit():
        return axes_(first, *rest)
    if not rest and (existing := lookup(first)) and existing.kind in AXES_KINDS:
        return existing.select().handle
    if rest and not is_text(rest[0]):
        tiles, rest = np.hstack([whole(first), *map(vector, rest[:2])]), rest[2:]
    else:
        tiles = np.array([*(text(first) if is_text(first) else str(abs(whole(first))))], float)
    word = choose("subplot", text(rest[0]), ["replace", "align"]) if len(rest) % 2 else ""
    pairs = rest[len(rest) % 2 :]
    parents = [graphic_of(x, "figure") for name, x in pairs_of(pairs) if name.lower() == "parent"]
    axes = _tile(parents[0] if parents else current_figure(), tiles, word == "replace")
    return configured(axes, pairs).handle


@builtin(Gives.NOTHING)
def tiledlayout(first: Any = "flow", *rest: Any) -> float:
    """Divide the figure for nexttile: tiledlayout(rows, columns), or tiledlayout('flow')."""
    count = next((k for k, x in enumerate(rest) if is_text(x)), len(rest))
    if not is_text(first) and count != 1:  # the figure comes first
        graphic_of(first, "figure").select()
        return tiledlayout(*rest)
    layout = graphic_of(clf()).part("layout", "tiledlayout")
    if is_text(first):
        flow = choose("tiledlayout", text(first), ["flow", "vertical", "horizontal"])
        return configured(layout.set(flow=flow), rest).handle
    return configured(layout.set(gridsize=[whole(first), whole(rest[0])]), rest[1:]).handle


def _flowing_grid(layout: Graphic, count: int) -> tuple[int, int]:
    """Rearrange the tiles so that there is room for `count`."""
    rows = {"vertical": count, "horizontal": 1}.get(layout.word("flow"), math.ceil(count**0.5))
    grid = rows, math.ceil(count / rows)
    for axes in all_axes(layout.window):
        if axes.has("tiles"):
            axes.set(tiles=[*grid, *axes.vector("tiles")[2:]])
    return grid


@builtin(Gives.NOTHING)
def nexttile(*arguments: Any) -> float:
    """Make axes on the next free tile: nexttile, nexttile(k), nexttile(k, [rows columns])."""
    given, layout = list(arguments), current_figure().part("layout", "tiledlayout")
    if given and (named := lookup(given[0])) and named.kind == "tiledlayout":
        layout, given = named, given[1:]
    span = [*map(int, vector(given.pop()))] if given and nd(given[-1]).size == 2 else [1, 1]
    if len(given) > 1 or any(map(is_text, arguments)):
        raise MatlabError("nexttile takes the number of a tile, and how many tiles to span.")
    taken = [axes for axes in all_axes(layout.window) if axes.has("tiles")]
    if layout.has("gridsize"):
        rows, columns = map(int, layout.vector("gridsize"))
    elif span == [1, 1]:
        last = max((int(axes.vector("tiles")[-1]) for axes in taken), default=0)
        rows, columns = _flowing_grid(layout, max(last, whole(given[0])) if given else last + 1)
    else:
        raise MatlabError("Axes can span tiles only after tiledlayout(rows, columns).")
    owners: Any = np.full((rows, columns), None)
    for axes in taken:
        _, _, (top, left), (bottom, right) = tiles_of(axes)
        owners[top:bottom, left:right] = axes
    for k in [whole(given[0]) - 1] if given else range(rows * columns):
        row, column = divmod(k, columns)
        block = owners[row : row + span[0], column : column + span[1]]
        if k >= 0 and block.shape == tuple(span) and (given or not any(block.flat)):
            if block[0, 0] and span == [1, 1]:
                return float(block[0, 0].select().handle)
            last = k + (span[0] - 1) * columns + span[1]
            return _tile(layout.window, [rows, columns, *sorted({k + 1, last})]).select().handle
    raise MatlabError("The layout has no room for this tile.")


def right_side(axes: Graphic) -> Graphic:
    return axes.main.part("right", "axes")


@axes_command()
def yyaxis(axes: Graphic, side: Literal["left", "right"]) -> None:
    """Give the axes a y axis on each side, and choose the side that later commands act on."""
    if "right" not in axes.main.parts:
        colours = axes.table("colororder")
        for k, each in enumerate([axes, right_side(axes)]):
            each.part("yaxis").set(color=colours[k % len(colours)])
    axes.main.set(activeside=side)


@axes_command()
def hold(axes: Graphic, state: Literal["on", "off", "all"] | None = None) -> None:
    """Keep what the axes show when more is plotted ('on'), or replace it ('off')."""
    is_held = state != "off" if state else axes.word("nextplot") != "add"
    axes.set(nextplot="add" if is_held else None)


@builtin(Gives.BOOL)
def ishold(handle: Any = None) -> bool:
    """Tell whether the axes are held."""
    axes = current_axes() if handle is None else graphic_of(handle, "axes")
    return axes.word("nextplot") == "add"
