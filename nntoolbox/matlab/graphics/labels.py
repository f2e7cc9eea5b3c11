"""The commands that write on a figure: titles, labels, legends, text and annotations."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from nntoolbox.matlab.graphics.access import configured, created, name_plots, part_of
from nntoolbox.matlab.graphics.current import (
    axes_command,
    current_figure,
    graphic_of,
    graphics_of,
    lookup,
)
from nntoolbox.matlab.graphics.objects import AXES_KINDS, Graphic, lines_of
from nntoolbox.matlab.graphics.property_types import is_numeric
from nntoolbox.matlab.graphics.recording import add_plot, numbers_of, starts_pairs
from nntoolbox.matlab.graphics.schema import PARTS
from nntoolbox.matlab.registry import Gives, builtin
from nntoolbox.matlab.values.bases import MatlabError
from nntoolbox.matlab.values.dtypes import flat, is_text, kind_of, nd, text, whole
from nntoolbox.options import choose

_LABELLED = (*AXES_KINDS, "tiledlayout", "legend", "colorbar")
_OLD_LOCATIONS = ["best", "northeast", "northwest", "southwest", "southeast", "northeastoutside"]
_LEGEND_WORDS = {
    "show": ["Visible", "on"], "on": ["Visible", "on"], "hide": ["Visible", "off"],
    "off": ["Visible", "off"], "boxon": ["Box", "on"], "boxoff": ["Box", "off"],
}  # fmt: skip
_SHAPES = {
    "textbox": "textboxshape", "rectangle": "boxshape", "ellipse": "boxshape",
    "line": "arrowshape", "arrow": "arrowshape", "doublearrow": "arrowshape",
    "textarrow": "arrowshape",
}  # fmt: skip


def _label(owner: Graphic, name: str, words: Any, pairs: Sequence[Any]) -> Graphic:
    if name not in map(str.lower, PARTS[owner.kind]):
        raise MatlabError(f"A {owner.kind} has no {name}.")
    return configured(part_of(owner, name), ["String", words, *pairs])


@axes_command(kinds=_LABELLED)
def title(axes: Graphic, words: Any, *rest: Any) -> tuple[Graphic, ...]:
    """Write a title: title('text', 'FontSize', 12), or title('text', 'subtitle')."""
    if len(rest) % 2 == 0 or starts_pairs("text", [*rest, ""]) or is_numeric(rest[0]):
        return (_label(axes, "title", words, rest),)
    return _label(axes, "title", words, rest[1:]), _label(axes, "subtitle", rest[0], rest[1:])


@axes_command(kinds=_LABELLED)
def subtitle(axes: Graphic, words: Any, *pairs: Any) -> Graphic:
    """Write a second line below the title."""
    return _label(axes, "subtitle", words, pairs)


@axes_command(kinds=_LABELLED)
def xlabel(axes: Graphic, words: Any, *pairs: Any) -> Graphic:
    """Label the x axis: xlabel('text', 'FontName', 'Arial', 'Interpreter', 'latex')."""
    return _label(axes, "xlabel", words, pairs)


@axes_command(kinds=_LABELLED)
def ylabel(axes: Graphic, words: Any, *pairs: Any) -> Graphic:
    """Label the y axis, or a colour bar."""
    return _label(axes, "ylabel", words, pairs)


@axes_command()
def zlabel(axes: Graphic, words: Any, *pairs: Any) -> Graphic:
    """Label the z axis."""
    return _label(axes, "zlabel", words, pairs)


@builtin(Gives.NOTHING, also="suptitle")
def sgtitle(first: Any, *rest: Any) -> float:
    """Write a title above all the subplots of a figure."""
    if len(rest) % 2 and lookup(first):
        window, first, rest = graphic_of(first, "figure"), rest[0], rest[1:]
    else:
        window = current_figure()
    return _label(window.part("layout", "tiledlayout"), "title", first, rest).handle


@axes_command(kinds=("axes", "legend"))
def legend(owner: Graphic, *arguments: Any) -> tuple[Graphic, Any]:
    """Name the plots: legend('a', 'b', 'Location', 'best'), legend(handles, names), legend off."""
    rest, plotted = list(arguments), None
    if rest and kind_of(rest[0]) == "f":
        plotted = graphics_of(rest.pop(0))
        owner = plotted[0].parent or owner if plotted else owner
    if owner.kind in ("heatmap", "confusionchart"):
        raise MatlabError(f"A {owner.kind} has no legend.")
    key = owner if owner.kind == "legend" else part_of(owner, "legend")
    if len(rest) == 1 and is_text(rest[0]) and text(rest[0]).lower() in _LEGEND_WORDS:
        return configured(key, _LEGEND_WORDS[text(rest[0]).lower()]), np.zeros((0, 0))
    count = next((k for k in range(len(rest)) if starts_pairs("legend", rest[k:])), len(rest))
    if rest and kind_of(rest[0]) in "OT" and not is_text(rest[0]):
        count = 1 if len(rest) % 2 and all(map(is_text, rest[1::2])) else count
    labels, pairs = rest[:count], rest[count:]
    if labels and is_numeric(labels[-1]):  # releases before R2014b took a corner's number
        if (
            nd(labels[-1]).size != 1
            or not -1 <= whole(labels[-1]) <= 4
            or (len(labels) > 1 and is_numeric(labels[-2]))
        ):
            raise MatlabError("A legend takes labels, and then properties such as 'Location'.")
        pairs = ["Location", _OLD_LOCATIONS[whole(labels.pop())], *pairs]
    if plotted is not None or labels:
        key.set(plotted=(plotted and [graphic.handle for graphic in plotted]) or None)
    if labels:
        name_plots(key, [line for label in labels for line in lines_of(label)])
    return configured(key.set(visible=None), pairs), np.zeros((0, 0))


@axes_command()
def text_(axes: Graphic, x: Any, y: Any, *rest: Any) -> list[Graphic]:
    """Write at points of the axes: text(x, y, 'words'), or text(x, y, z, 'words')."""
    if is_text(x):
        return [add_plot(axes.side, "text", [x, y, *rest])]
    depth = rest[:1] if len(rest) > 1 and is_numeric(rest[0]) else (0.0,)
    rest = rest[1:] if len(rest) > 1 and is_numeric(rest[0]) else rest
    if not rest:
        raise MatlabError("Not enough inputs: text needs the words to write.")
    places = [flat(along) for along in numbers_of(axes, [x, y, *depth])]
    count = max(map(len, places))
    words = lines_of(rest[0]) if count > 1 else [rest[0]]
    if {len(words), *map(len, places)} - {1, count}:
        raise MatlabError("text needs as many values of x and y as there are labels.")
    points = np.column_stack(np.broadcast_arrays(*places))
    return [
        add_plot(axes.side, "text", ["String", words[k % len(words)], *rest[1:]], position=point)
        for k, point in enumerate(points)
    ]


@builtin(Gives.NOTHING)
def annotation(first: Any, *rest: Any) -> float:
    """Draw on the figure: annotation('textbox', [x y w h], 'String', s), or ('arrow', x, y).

    Places are shares of the figure. The other shapes are 'line', 'doublearrow', 'textarrow',
    'rectangle' and 'ellipse'.
    """
    if is_text(first) or not rest:
        window = current_figure()
    else:
        window, first, rest = graphic_of(first, "figure"), rest[0], rest[1:]
    shape = choose("annotation", text(first), _SHAPES)
    is_arrow = _SHAPES[shape] == "arrowshape"
    usual = {"x": [0.3, 0.4], "y": [0.3, 0.4]} if is_arrow else {"position": [0.3, 0.3, 0.1, 0.1]}
    count = len(usual) if rest and not is_text(rest[0]) else 0
    places = [item for pair in zip(usual, rest[:count]) for item in pair]
    return created(window, _SHAPES[shape], [*places, *rest[count:]], shape=shape, **usual).handle
