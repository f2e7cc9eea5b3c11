"""The forward pass over a fixed number of samples.

Small networks spend their time in Python, not in arithmetic. So a pass allocates its buffers
once, and records its work as a *tape* of calls whose arguments are already bound.
"""

from collections.abc import Callable, Sequence
from functools import partial, reduce

import numpy as np

from nntoolbox.arrays import Array, Indices
from nntoolbox.engine.graph import Graph, Node, Tap
from nntoolbox.functions.transfer import PURELIN

Tape = list[Callable[[], object]]


class Stage:
    """The buffers of one layer: ``A = f(N)``, with N made from the weights W and sources Z."""

    def __init__(self, node: Node, weights: Array, width: int) -> None:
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
        tape: Tape = [partial(self.W.dot, self.Z, self.N) if self.node.is_dense else self._combine]
        if transfer is not PURELIN:
            tape.append(partial(transfer.for_size(self.N.size), self.N, self.A))
        return tape + [partial(np.copyto, other, self.A) for other in destinations[1:]]

    def _combine(self) -> None:
        node = self.node
        self.terms = [f.apply(self.W[:, columns], self.Z[columns]) for columns, _, f in node.links]
        if node.has_bias:
            self.terms.append(self.W[:, :1])
        self.N[...] = reduce(node.net_input, self.terms)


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
