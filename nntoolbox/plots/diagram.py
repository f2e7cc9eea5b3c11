"""`view`: a network as a block diagram."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from nntoolbox.arrays import shape_text
from nntoolbox.functions.transfer import TRANSFERS, Transfer
from nntoolbox.model.design import BIAS, Design, Layer, Weight
from nntoolbox.model.net import Network, require_network
from nntoolbox.model.ports import Port
from nntoolbox.plots import canvas
from nntoolbox.plots.schematic import DELAY_WIDTH, PORT_WIDTH, LayerBox, Point, Schematic, lay_out

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_INK, _LAYER, _PART, _PORT = "#333333", "#dce9f7", "#ffffff", "#d5ecd0"
_INCHES_PER_ROW, _WIDEST_FIGURE = 0.55, 18
_TEXT_HEIGHT, _LETTER_WIDTH = 0.25, 0.62  # in rows, and in text heights


def view(net: Network, *, ax: Axes | None = None) -> Figure:
    """Draw a network: its inputs, layers and outputs with their sizes, weights and delays.

    Wires that skip layers run above them, and loops run below. A size of 0 is not set yet.

    Parameters
    ----------
    net : Network
        Any network, trained or not.
    ax : matplotlib.axes.Axes, optional
        Where to draw.

    Examples
    --------
    >>> from nntoolbox import narxnet
    >>> figure = view(narxnet())
    """
    design = require_network(net, "view").design
    schematic = lay_out(design)
    low, high = _bounds(schematic)
    inches = (high - low) * min(_INCHES_PER_ROW, _WIDEST_FIGURE / (high - low)[0])
    ax = canvas.one_panel(ax, tuple(inches))
    ax.set(xlim=(low[0], high[0]), ylim=(low[1], high[1]), aspect="equal")
    ax.set_axis_off()

    pen = _Pen(ax, 1.15 * (canvas.room(ax) / (high - low)).min())
    for path in schematic.wires.values():
        pen.wire(path)
    for x, y in schematic.forks:
        pen.line(x, y, marker="o", markersize=pen.scale / 9)
    inputs, outputs = dict(enumerate(design.inputs)), design.outputs
    for ports, centres in (inputs, schematic.inputs), (outputs, schematic.outputs):
        for k, name in _names(ports).items():
            _draw_port(pen, name, ports[k].size, centres[k])
    for i, name in _names(dict(enumerate(design.layers))).items():
        _draw_layer(pen, design, i, name, schematic.blocks[i])
    return canvas.finished(ax)


class _Pen:
    """Draws in the units of the schematic, of which each is about `scale` points."""

    def __init__(self, ax: Axes, scale: float) -> None:
        self.ax, self.scale = ax, scale

    def line(self, x: Any, y: Any, colour: str = _INK, **style: Any) -> None:
        self.ax.plot(x, y, color=colour, linewidth=self.scale / 36, **style)

    def wire(self, path: list[Point]) -> None:
        x, y = zip(*path)
        self.line(x, y, gid="wire")
        head = np.array(path[-1]) + np.array([[0, 0], [-0.18, 0.08], [-0.18, -0.08]])
        canvas.add_polygons(self.ax, head[np.newaxis], facecolors=_INK, zorder=3)

    def box(
        self, centre: Point, size: Point, colour: str, radius: float = 0.05, z: int = 3
    ) -> None:
        from matplotlib.patches import FancyBboxPatch

        corner = centre[0] - size[0] / 2, centre[1] - size[1] / 2
        style: dict[str, Any] = {"fc": colour, "ec": _INK, "lw": self.scale / 45, "zorder": z}
        self.ax.add_patch(
            FancyBboxPatch(corner, *size, f"round,pad=0,rounding_size={radius}", **style)
        )

    def text(self, centre: Point, words: str, width: float, **style: Any) -> None:
        """Write `words`, smaller than usual if they would not fit in `width`."""
        height = min(_TEXT_HEIGHT, width / (_LETTER_WIDTH * max(len(words), 1)))
        style |= {"ha": "center", "va": "center_baseline", "size": height * self.scale}
        canvas.literal(self.ax.text(*centre, words, zorder=5, in_layout=False, **style))

    def part(self, centre: Point, size: Point, words: str, radius: float = 0.05) -> None:
        self.box(centre, size, _PART, radius)
        self.text(centre, words, size[0] - 0.1)


def _bounds(schematic: Schematic) -> tuple[Any, Any]:
    points = [
        (0.0, 0.0),
        (PORT_WIDTH, 0.5),
        *(point for path in schematic.wires.values() for point in path),
    ]
    for x, y in [*schematic.inputs, *schematic.outputs.values()]:
        points += [(x + PORT_WIDTH / 2, y + 0.3), (x, y - 0.6)]
    for block in schematic.blocks:
        points += [(block.right, side * (block.half_height + 0.45)) for side in (1, -1)]
    return np.min(points, axis=0) - 0.2, np.max(points, axis=0) + 0.2


def _names(parts: Mapping[int, Port | Layer]) -> dict[int, str]:
    """Tell parts of one name apart by their numbers."""
    uses = Counter(part.name for part in parts.values())
    return {k: x.name if uses[x.name] == 1 else f"{x.name} {k + 1}" for k, x in parts.items()}


def _draw_port(pen: _Pen, name: str, size: int, centre: Point) -> None:
    pen.box(centre, (PORT_WIDTH, 0.52), _PORT)
    pen.text(centre, name, PORT_WIDTH - 0.1)
    pen.text((centre[0], centre[1] - 0.46), str(size), PORT_WIDTH)


def _draw_layer(pen: _Pen, design: Design, i: int, name: str, block: LayerBox) -> None:
    layer, width = design.layers[i], block.right - block.left
    middle, edge = block.left + width / 2, block.half_height
    pen.box((middle, 0), (width, 2 * edge), _LAYER, radius=0.15, z=1)
    pen.text((middle, edge + 0.25), name, 0.85 * width, weight="bold")
    pen.text((middle, -edge - 0.25), shape_text(layer.dimensions), width)

    weight_x, sum_x, transfer_x = block.right - 2.65, block.right - 1.6, block.right - 0.68
    for place, y in block.rows.items():
        weight = design.weights[place]
        start = weight_x if place.kind == BIAS else block.left
        pen.line([start, weight_x + 0.55, sum_x], [y, y, 0])
        if place.kind == BIAS:
            pen.part((weight_x, y), (0.8, 0.56), "b")
        else:
            _draw_weight(pen, weight, (weight_x, y))
    pen.line([sum_x, block.right], [0, 0])
    pen.part((sum_x, 0), (0.5, 0.5), "×" if layer.netInputFcn == "netprod" else "+", radius=0.25)
    pen.box((transfer_x, 0), (0.9, 0.9), _PART)
    pen.text((transfer_x, -0.68), str(layer.transferFcn), 1.25)
    transfer = TRANSFERS.entries.get(layer.transferFcn, layer.transferFcn)
    if isinstance(transfer, Transfer):  # a network from a file may name one that we lack
        _draw_graph(pen, transfer, transfer_x)


def _draw_weight(pen: _Pen, weight: Weight, centre: Point) -> None:
    pen.part(centre, (0.8, 0.56), "W")
    if weight.weightFcn != "dotprod":
        pen.text((centre[0], centre[1] - 0.45), weight.weightFcn, 0.9)
    if weight.delays != (0,):
        pen.part((centre[0] - DELAY_WIDTH, centre[1]), (1, 0.56), _delays(weight.delays), 0.28)


def _delays(delays: tuple[int, ...]) -> str:
    if len(delays) > 1 and delays == tuple(range(delays[0], delays[-1] + 1)):
        return f"{delays[0]}:{delays[-1]}"
    return ",".join(map(str, delays if len(delays) <= 4 else (*delays[:2], "…", delays[-1])))


def _draw_graph(pen: _Pen, transfer: Transfer, x: float) -> None:
    """Sketch the function, or if neurons compete, the outputs of five of them."""
    if transfer.normalised or transfer.name == "compet":
        outputs = transfer(np.array([[-1.2], [-0.6], [0.1], [-0.8], [-1.5]]))[:, 0]
        places, floor = x + np.linspace(-0.28, 0.28, 5), np.full(5, -0.3)
        tops = floor + 0.04 + 0.56 * outputs / outputs.max()
        bars = canvas.segments(np.array([places, floor]), np.array([places, tops]))
        pen.line(bars[0], bars[1], canvas.BLUE, zorder=4)
        return
    n = np.linspace(-3, 3, 60)
    a = np.nan_to_num(transfer(n[np.newaxis])[0]).clip(-3, 3)
    pen.line([x - 0.36, x + 0.36], [0, 0], "0.75", zorder=4)
    pen.line(x + 0.12 * n, 0.32 * a / (abs(a).max() or 1), canvas.BLUE, zorder=4)
