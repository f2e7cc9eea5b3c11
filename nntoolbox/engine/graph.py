"""A network's structure as the engine sees it. Everything here counts from 0.

All weights live in one flat vector. Each layer has a stretch of it that holds, column by
column, the matrix ``[b, W₁, W₂, …]``: the bias, if any, and then one matrix for each link.
"""

from dataclasses import dataclass, field, replace
from functools import cached_property
from graphlib import CycleError, TopologicalSorter
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np

from nntoolbox.arrays import Array, Indices
from nntoolbox.dialect import element
from nntoolbox.errors import SettingError
from nntoolbox.functions.transfer import Transfer
from nntoolbox.functions.weighting import DOTPROD, Weighting

_MANY_ROWS = 32  # above this, scaling row by row beats one product


class Tap(NamedTuple):
    """The value that an input or a layer had `delay` time steps ago."""

    from_layer: bool
    source: int
    delay: int

    @property
    def is_internal(self) -> bool:
        """Whether the value is computed in the same time step, and so need not be supplied."""
        return self.from_layer and not self.delay


class Link(NamedTuple):
    """One weight matrix: its columns in the layer's matrix, and the taps that they multiply."""

    columns: slice
    taps: dict[Tap, slice]
    function: Weighting


class LayerNode(NamedTuple):
    """One layer."""

    size: int
    columns: int
    start: int
    has_bias: bool
    links: tuple[Link, ...]
    net_input: np.ufunc
    transfer: Transfer

    @property
    def is_dense(self) -> bool:
        """Whether the net input is one matrix product."""
        return self.net_input is np.add and all(link.function is DOTPROD for link in self.links)

    @property
    def taps(self) -> dict[Tap, slice]:
        """The columns that each tap has."""
        return {tap: columns for link in self.links for tap, columns in link.taps.items()}

    def block(self, flat: Array) -> Array:
        """Return the layer's stretch of `flat`, with the axes column, neuron, and any others."""
        stretch = flat[self.start : self.start + self.size * self.columns]
        return stretch.reshape(self.columns, self.size, *flat.shape[1:])


class Readout(NamedTuple):
    """An output: a layer's values `a`, or ``matrix @ [1; a]`` where processing is undone."""

    layer: int
    rows: int
    matrix: Array | None = None

    @property
    def scaling(self) -> tuple[Array, Array] | None:
        """The gain and offset of each row, if that is all the matrix does, and it is large."""
        if self.matrix is None or not _MANY_ROWS < self.rows == self.matrix.shape[1] - 1:
            return None
        gain, offset = self.matrix.diagonal(1)[:, np.newaxis].copy(), self.matrix[:, :1].copy()
        is_diagonal = np.count_nonzero(self.matrix[:, 1:]) == np.count_nonzero(gain)
        return (gain, offset) if is_diagonal else None


@dataclass(frozen=True, eq=False)
class Graph:
    """Layers, the outputs taken from them, and the positions of the weights that may learn."""

    nodes: tuple[LayerNode, ...]
    readouts: tuple[Readout, ...]
    learnable: Indices | slice = field(default_factory=lambda: slice(None))
    truncated: bool = False  # derivatives take delayed layer outputs as constants

    @cached_property
    def size(self) -> int:
        """The length of the flat vector."""
        return sum(node.size * node.columns for node in self.nodes)

    @cached_property
    def learns_all(self) -> bool:
        """Whether no weight is fixed."""
        return isinstance(self.learnable, slice)

    @cached_property
    def learnable_count(self) -> int:
        """The number of weights that may learn."""
        return self.size if isinstance(self.learnable, slice) else len(self.learnable)

    @cached_property
    def is_smooth(self) -> bool:
        """Whether every transfer function has a slope."""
        return all(node.transfer.slope for node in self.nodes)

    @cached_property
    def order(self) -> list[int]:
        """The layers, each after those that feed it without a delay."""
        feeders = {
            i: [tap.source for tap in node.taps if tap.is_internal]
            for i, node in enumerate(self.nodes)
        }
        try:
            return list(TopologicalSorter(feeders).static_order())
        except CycleError as error:
            loop = " → ".join(str(i + 1) for i in error.args[1])
            raise SettingError(
                f"Layers {loop} form a loop without a delay. Set the delays of one of its "
                f"weights, as in net.{element('layerWeights', 1, 1)}.delays = 1."
            ) from None

    @cached_property
    def taps(self) -> list[Tap]:
        """What must be supplied for one time step; a list of *feeds* is in this order."""
        return sorted({tap for node in self.nodes for tap in node.taps if not tap.is_internal})

    @cached_property
    def output_rows(self) -> list[slice]:
        """Where each readout lies in the stack of all outputs."""
        ends = list(accumulate(readout.rows for readout in self.readouts))
        return [slice(start, end) for start, end in zip([0, *ends], ends)]

    @cached_property
    def scalings(self) -> list[tuple[Array, Array] | None]:
        """The `scaling` of each readout."""
        return [readout.scaling for readout in self.readouts]

    @cached_property
    def outputs(self) -> int:
        """The number of rows in that stack."""
        return sum(readout.rows for readout in self.readouts)

    @cached_property
    def height(self) -> int:
        """About how many numbers a forward pass stores for each sample."""
        return max(sum(node.columns + node.size for node in self.nodes) // 2, 1)

    @cached_property
    def spare(self) -> dict[int, Any]:
        """A pass left over from the last small simulation, by its number of samples."""
        return {}

    def recurs_within(self, steps: int) -> bool:
        """Whether a layer's output comes back in so many time steps."""
        return any(tap.from_layer and tap.delay < steps for tap in self.taps)

    def exposing(self, layers: list[int]) -> "Graph":
        """Return this graph with the values of `layers` as further outputs."""
        more = (Readout(i, self.nodes[i].size) for i in layers)
        return replace(self, readouts=(*self.readouts, *more))
