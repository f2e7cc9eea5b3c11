"""The Jacobian of one chunk of samples, and its share of JᵀJ, for any graph."""

from collections.abc import Callable

import numpy as np

from nntoolbox.arrays import Array
from nntoolbox.engine.backward import Backward
from nntoolbox.engine.forward import Forward
from nntoolbox.engine.graph import Graph
from nntoolbox.engine.tape import Pure, Routine, copying


class OutputDerivatives(Backward):
    """Back-propagation of every output on its own, scaled by the root of its error weight."""

    def __init__(
        self, forward: Forward, error_weights: Array | None = None, through_time: bool = False
    ) -> None:
        super().__init__(forward, forward.graph.outputs, through_time)
        identity = np.eye(forward.graph.outputs)[:, :, np.newaxis]
        if error_weights is None:
            self.tape.insert(0, copying(self.seed, identity))
        else:
            self.tape.insert(0, Pure(_weigh, identity, error_weights, self.seed))


def _weigh(identity: Array, error_weights: Array, seed: Array) -> None:
    np.multiply(identity, np.sqrt(error_weights), seed)


class JacobianRows:
    """Jᵀ itself, for any graph: a row for each weight, a column for each output of each sample."""

    WIDEST = 2048  # columns in one chunk

    def __init__(self, forward: Forward, error_weights: Array | None) -> None:
        graph, derivatives = forward.graph, OutputDerivatives(forward, error_weights)
        self._rows = np.empty((graph.size, graph.outputs * forward.width))
        filling = derivatives.jacobian_tape(self._rows.reshape(graph.size, -1, forward.width))
        self._routine = Routine(derivatives.tape + filling)
        self._learnable = graph.learnable

    @staticmethod
    def extent(graph: Graph) -> tuple[int, int]:
        """Return the number of rows, and of columns for each sample."""
        return graph.size, graph.outputs

    def rows(self) -> Array:
        """Return Jᵀ, after the forward pass has run."""
        self._routine.run()
        return self._rows[self._learnable]

    def products(self) -> Array:
        """Return the chunk's share of the sums."""
        rows = self.rows()
        return rows.dot(rows.T)

    @staticmethod
    def expansion(graph: Graph, weights: Array) -> Callable[[Array], Array]:
        """Return what turns the summed products into JᵀJ, at `weights` as they are then."""
        return lambda products: products
