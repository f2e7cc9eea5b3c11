"""The forward pass over a fixed number of samples."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from nntoolbox.arrays import Array, Indices
from nntoolbox.engine.graph import Graph, LayerNode, Tap
from nntoolbox.engine.tape import Pure, Tape, assign, copying
from nntoolbox.functions.transfer import PURELIN, TransferFunction


class Stage:
    """The buffers of one layer: ``A = f(N)``, with N made from the weights W and sources Z."""

    def __init__(self, node: LayerNode, weights: Array, width: int) -> None:
        self.node = node
        self.W = node.block(weights).T
        self.Z = np.ones((node.columns, width))  # the bias keeps its row of ones
        self.terms: list[Array] = []  # of the net input, unless the layer is dense

    def record(self, destinations: list[Array]) -> Tape:
        """Return the calls that compute the outputs, straight into the first destination."""
        transfer = self.node.transfer
        shape = self.node.size, self.Z.shape[1]
        self.A = destinations[0] if destinations else np.empty(shape)
        self.N = np.empty(shape) if transfer.keeps_input else self.A
        tape: Tape = (
            [partial(self.W.dot, self.Z, self.N)] if self.node.is_dense else self._combining()
        )
        if transfer is not PURELIN:
            tape.append(self.transfer_call(transfer.for_size(self.N.size), self.N, self.A))
        return tape + [copying(other, self.A) for other in destinations[1:]]

    def transfer_call(self, function: Callable[..., object], *arrays: Array) -> partial[object]:
        """Bind the transfer function or its slope. A user's may depend on anything."""
        is_pure = not isinstance(self.node.transfer, TransferFunction)
        return Pure(function, *arrays) if is_pure else partial(function, *arrays)

    def _combining(self) -> Tape:
        node, tape = self.node, Tape()
        for columns, _, function in node.links:
            self.terms.append(np.empty(self.N.shape))
            operands = self.W[:, columns], self.Z[columns]
            tape.append(Pure(assign, self.terms[-1], function.apply, *operands))
        if node.has_bias:
            self.terms.append(self.W[:, :1])
        so_far, *others = self.terms
        for term in others:
            tape.append(partial(node.net_input, so_far, term, self.N))
            so_far = self.N
        return tape if others else [*tape, copying(self.N, so_far)]


class Forward:
    """Computes the outputs `Y` of `width` samples, from `weights` as they are at the time."""

    def __init__(self, graph: Graph, weights: Array, width: int) -> None:
        self.graph = graph
        self.weights = weights
        self.width = width
        self.stages = [Stage(node, weights, width) for node in graph.nodes]
        self.Y = np.empty((graph.outputs, width))

        destinations: list[list[Array]] = [[] for _ in graph.nodes]
        self.entries: list[tuple[int, Array]] = []  # a feed's number, and where it goes
        for stage in self.stages:
            for tap, rows in stage.node.taps.items():
                self._connect(tap, stage.Z[rows], destinations)

        reading: Tape = []
        for (layer, _, matrix), rows, scaling in zip(
            graph.readouts, graph.output_rows, graph.scalings
        ):
            y = self.Y[rows]
            if matrix is None:
                destinations[layer].append(y)
                continue
            padded = np.ones((matrix.shape[1], width))
            destinations[layer].append(padded[1:])
            if scaling:
                reading += [
                    partial(np.multiply, padded[1:], scaling[0], y),
                    partial(np.add, y, scaling[1], y),
                ]
            else:
                reading.append(partial(matrix.dot, padded, y))

        self.tape = [call for i in graph.order for call in self.stages[i].record(destinations[i])]
        self.tape += reading

    def _connect(self, tap: Tap, place: Array, destinations: list[list[Array]]) -> None:
        if tap.is_internal:
            destinations[tap.source].append(place)
        else:
            self.entries.append((self.graph.taps.index(tap), place))

    def load(self, feeds: Sequence[Array], columns: slice | Indices) -> None:
        """Take in some columns of each feed."""
        for number, place in self.entries:
            place[...] = feeds[number][:, columns]

    def run(self) -> None:
        """Fill `Y`."""
        for call in self.tape:
            call()
