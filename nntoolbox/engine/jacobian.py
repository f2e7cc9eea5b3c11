"""Two ways from one chunk of samples to rows whose products add up to JᵀJ."""

import numpy as np

from nntoolbox.arrays import Array
from nntoolbox.engine.backward import Backward
from nntoolbox.engine.forward import Forward
from nntoolbox.engine.graph import Graph, Tap
from nntoolbox.functions.transfer import PURELIN


class OutputDerivatives(Backward):
    """Back-propagation of every output on its own."""

    def __init__(self, forward: Forward, through_time: bool = False) -> None:
        super().__init__(forward, forward.graph.outputs, through_time)
        self._identity = np.eye(forward.graph.outputs)[:, :, np.newaxis]

    def run_weighted(self, error_weights: Array | None) -> None:
        """Run with each output scaled by the root of its error weight."""
        if error_weights is None:
            self.seed[...] = self._identity
        else:
            np.multiply(self._identity, np.sqrt(error_weights), self.seed)
        self.run()


class JacobianRows:
    """Jᵀ itself, for any graph: a row for each weight, a column for each output of each sample."""

    def __init__(self, forward: Forward) -> None:
        graph = forward.graph
        self._derivatives = OutputDerivatives(forward)
        self._rows = np.empty((graph.size, graph.outputs * forward.width))
        self._tape = self._derivatives.jacobian_tape(
            self._rows.reshape(graph.size, -1, forward.width)
        )
        self._learnable = graph.learnable

    @staticmethod
    def extent(graph: Graph) -> tuple[int, int]:
        """Return the number of rows, and of columns for each sample."""
        return graph.size, graph.outputs

    def fill(self, error_weights: Array | None) -> Array:
        """Return the rows, after the forward pass has run."""
        self._derivatives.run_weighted(error_weights)
        for call in self._tape:
            call()
        return self._rows[self._learnable]

    @staticmethod
    def expand(products: Array, graph: Graph, weights: Array) -> Array:
        """Turn the summed products into JᵀJ."""
        return products


class KroneckerRows:
    """One column for each sample, however many outputs there are.

    With one hidden layer and linear outputs, each element of J is a *feature* of the sample
    times a constant. For hidden neuron j and input x, the feature is f′(nⱼ)·x, and the constant
    is the effect of neuron j on the output. For the output layer, the feature is a hidden
    output. So the features' products are summed once, and the constants applied afterwards.
    """

    def __init__(self, forward: Forward) -> None:
        self._hidden, self._last = forward.stages
        self._slope = np.empty_like(self._hidden.A)
        self._rows = np.empty((self.extent(forward.graph)[0], forward.width))

    @staticmethod
    def suits(graph: Graph) -> bool:
        """Whether the graph has that shape, and enough outputs to gain by it."""
        if len(graph.nodes) != 2 or graph.outputs < 2 or not graph.learns_all:
            return False
        hidden, last = graph.nodes
        return (
            [readout.layer for readout in graph.readouts] == [1]
            and list(last.taps) == [Tap(True, 0, 0)]
            and last.transfer is PURELIN
            and hidden.is_dense
            and last.is_dense
            and hidden.transfer.slope is not None
            and not hidden.transfer.normalised
        )

    @staticmethod
    def extent(graph: Graph) -> tuple[int, int]:
        hidden, last = graph.nodes
        return hidden.size * hidden.columns + last.columns, 1

    def fill(self, error_weights: Array | None) -> Array:
        hidden = self._hidden
        assert hidden.node.transfer.slope
        hidden.node.transfer.slope(hidden.N, hidden.A, self._slope)
        np.multiply(hidden.Z[:, np.newaxis], self._slope, hidden.node.block(self._rows))
        self._rows[self._last.node.start :] = self._last.Z
        return self._rows

    @staticmethod
    def expand(products: Array, graph: Graph, weights: Array) -> Array:
        hidden, last = graph.nodes
        matrix = graph.readouts[0].matrix
        by_last = np.eye(last.size) if matrix is None else matrix[:, 1:]
        by_hidden = by_last @ last.block(weights)[int(last.has_bias) :].T
        constants = np.hstack([np.tile(by_hidden, hidden.columns), np.tile(by_last, last.columns)])
        gram = constants.T.copy() @ constants  # the copy avoids syrk, which is slow on few rows
        feature_of = np.r_[: last.start, np.arange(last.start, len(products)).repeat(last.size)]
        gram[: last.start, : last.start] *= products[: last.start, : last.start]
        border = products[last.start :].take(feature_of, axis=1).repeat(last.size, axis=0)
        gram[last.start :] *= border
        gram[: last.start, last.start :] = gram[last.start :, : last.start].T
        return gram
