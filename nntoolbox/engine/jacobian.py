"""The Jacobian of one chunk of samples, and its share of JᵀJ, for any graph."""

from collections.abc import Callable

import numpy as np

from nntoolbox.arrays import Array
from nntoolbox.engine.backward import Backward
from nntoolbox.engine.forward import Forward
from nntoolbox.engine.graph import Graph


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

    WIDEST = 2048  # columns in one chunk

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

    def rows(self, error_weights: Array | None) -> Array:
        """Return Jᵀ, after the forward pass has run."""
        self._derivatives.run_weighted(error_weights)
        for call in self._tape:
            call()
        return self._rows[self._learnable]

    def products(self, error_weights: Array | None) -> Array:
        """Return the chunk's share of the sums."""
        rows = self.rows(error_weights)
        return rows.dot(rows.T)

    @staticmethod
    def expansion(graph: Graph, weights: Array) -> Callable[[Array], Array]:
        """Return what turns the summed products into JᵀJ, at `weights` as they are then."""
        return lambda products: products
