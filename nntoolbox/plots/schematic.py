"""Where the parts and wires of a network's diagram go. A row of a layer is 1 high.

Inputs, each layer and outputs are columns from left to right. A wire to the next column goes
straight there. Any other takes a lane of its source's own: above the layers if it leads forward,
and below them if it leads back.
"""

from itertools import accumulate, pairwise
from typing import NamedTuple

from nntoolbox.model.design import BIAS, INPUT, Design, Place

PORT_WIDTH = 1.5
DELAY_WIDTH = 1.15
LAYER_WIDTH = 3.3  # without delays

_CHANNEL = 0.25  # between parallel wires
_TITLE = 0.75  # the room above a layer for its name, and below it for its size

Point = tuple[float, float]


class LayerBox(NamedTuple):
    """A layer's box, which is centred on y = 0, and the height of each weight and bias in it."""

    left: float
    right: float
    half_height: float
    rows: dict[Place, float]


class Schematic(NamedTuple):
    """The centres of inputs and of outputs, the layers, and the path into each weight or output."""

    inputs: list[Point]
    blocks: list[LayerBox]
    outputs: dict[int, Point]
    wires: dict[Place | int, list[Point]]

    @property
    def forks(self) -> set[Point]:
        """The points where a wire branches, unlike those where two wires only cross."""
        paths = self.wires.values()
        return {
            corner
            for path in paths
            for corner in path[1:-1]
            if len(_ways_from(corner, [x for x in paths if x[0] == path[0]])) > 2
        }


def _ways_from(point: Point, paths: list[list[Point]]) -> set[tuple[int, ...]]:
    """The directions in which `paths`, which run level or upright, lead away from a point."""
    return {
        tuple((to > here) - (to < here) for to, here in zip(end, point))
        for path in paths
        for ends in pairwise(path)
        if all(min(a, b) <= here <= max(a, b) for a, b, here in zip(*ends, point))
        for end in ends
        if end != point
    }


class _Wire(NamedTuple):
    source: tuple[int, int]  # the column, and which input if that is 0
    column: int
    y: float

    @property
    def side(self) -> int:
        return _side(self.source[0], self.column)


def _side(start: int, end: int) -> int:
    """1 for a wire between these columns that goes above, -1 for below, and 0 for straight."""
    return 0 if end == start + 1 else 1 if end > start else -1


def _source(place: Place) -> tuple[int, int]:
    return (0, place.source) if place.kind == INPUT else (place.source + 1, 0)


def _rows(design: Design, i: int) -> dict[Place, float]:
    """Wires from above come first and the bias last, so that few wires cross."""
    places = sorted(
        design.places_into(i), key=lambda x: (x.kind == BIAS, -_side(_source(x)[0], i + 1))
    )
    return {place: (len(places) - 1) / 2 - k for k, place in enumerate(places)}


def _input_heights(design: Design, first_rows: dict[Place, float]) -> list[float]:
    """An input is level with its weight in the first layer, or else above all of those."""
    top, heights = max(first_rows.values(), default=-1), []
    for j in range(len(design.inputs)):
        place = Place(0, INPUT, j)
        heights.append(first_rows[place] if place in first_rows else (top := top + 1))
    return heights


def lay_out(design: Design) -> Schematic:
    """Place the parts of a design, and route its wires."""
    count = len(design.layers)
    rows = [_rows(design, i) for i in range(count)]
    input_ys = _input_heights(design, rows[0] if rows else {})
    output_ys = {i: float(k) for k, i in enumerate(reversed(design.output_ports))}
    wires: dict[Place | int, _Wire] = {
        place: _Wire(_source(place), place.layer + 1, y)
        for heights in rows
        for place, y in heights.items()
        if place.kind != BIAS
    }
    wires |= {i: _Wire((i + 1, 0), count + 1, y) for i, y in output_ys.items()}

    # Short wires take the inner lanes. In a gap, the wire that turns in first is the nearest.
    detours = sorted(
        (x for x in wires.values() if x.side), key=lambda x: abs(x.column - x.source[0])
    )
    half_heights = [max(len(heights), 2) / 2 + 0.05 for heights in rows]
    clear = max([*half_heights, *input_ys, *output_ys.values()], default=0) + _TITLE
    lanes = {
        (source, side): side * (clear + k * _CHANNEL)
        for side in (1, -1)
        for k, source in enumerate(dict.fromkeys(x.source for x in detours if x.side == side))
    }
    drops = {
        wire: sum(
            x.column == wire.column and x.side == wire.side and x.side * (x.y - wire.y) > 0
            for x in detours
        )
        for wire in detours
    }

    delayed = {place.layer for place, x in design.weights.items() if x.delays != (0,)}
    widths = [PORT_WIDTH if input_ys else 0]
    widths += [LAYER_WIDTH + DELAY_WIDTH * (i in delayed) for i in range(count)]
    risers = [max(len(input_ys), 1), *[1] * count]
    channels = [
        risers[c] + max((k + 1 for x, k in drops.items() if x.column == c + 1), default=0)
        for c in range(count + 1)
    ]
    lefts = [0.0, *accumulate(w + _CHANNEL * (n + 2) for w, n in zip(widths, channels))]

    def path(wire: _Wire) -> list[Point]:
        column, j = wire.source
        x, y = lefts[column] + widths[column], 0.0 if column else input_ys[j]
        riser, end = x + _CHANNEL * (j + 1), lefts[wire.column]
        if not wire.side:
            return [(x, y), (riser, y), (riser, wire.y), (end, wire.y)]
        lane, drop = lanes[wire.source, wire.side], end - _CHANNEL * (drops[wire] + 1.5)
        return [(x, y), (riser, y), (riser, lane), (drop, lane), (drop, wire.y), (end, wire.y)]

    return Schematic(
        [(PORT_WIDTH / 2, y) for y in input_ys],
        [
            LayerBox(lefts[i + 1], lefts[i + 1] + widths[i + 1], half_heights[i], rows[i])
            for i in range(count)
        ],
        {i: (lefts[-1] + PORT_WIDTH / 2, y) for i, y in output_ys.items()},
        {end: path(wire) for end, wire in wires.items()},
    )
