"""Quicker stand-ins for `JacobianRows`, for one hidden layer and linear outputs."""

from collections.abc import Callable

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from nntoolbox.arrays import Array, Indices
from nntoolbox.engine.forward import Forward
from nntoolbox.engine.graph import Graph, Tap
from nntoolbox.engine.jacobian import JacobianRows
from nntoolbox.functions.transfer import PURELIN


class KroneckerRows:
    """One column for each sample, however many outputs there are.

    With one hidden layer and linear outputs, each element of J is a *feature* of the sample
    times a constant. For hidden neuron j and input x, the feature is f′(nⱼ)·x, and the constant
    is the effect of neuron j on the output. For the output layer, the feature is a hidden
    output. So the features' products are summed once, and the constants applied afterwards.
    """

    WIDEST = JacobianRows.WIDEST

    def __init__(self, forward: Forward, error_weights: Array | None) -> None:
        assert error_weights is None
        self._hidden, self._last = forward.stages
        self._slope = np.empty_like(self._hidden.A)
        self._rows = np.empty((self.extent(forward.graph)[0], forward.width))

    @staticmethod
    def applies_to(graph: Graph) -> bool:
        """Whether the graph has that shape."""
        if len(graph.nodes) != 2 or not graph.learns_all:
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

    def _features(self) -> Array:
        hidden = self._hidden
        assert hidden.node.transfer.slope
        hidden.node.transfer.slope(hidden.N, hidden.A, self._slope)
        np.multiply(hidden.Z[:, np.newaxis], self._slope, hidden.node.block(self._rows))
        self._rows[self._last.node.start :] = self._last.Z
        return self._rows

    def products(self) -> Array:
        features = self._features()
        return features.dot(features.T)

    @staticmethod
    def _places(graph: Graph) -> Indices:
        """Where the sum for each two features lies among the products."""
        features = KroneckerRows.extent(graph)[0]
        return np.arange(features**2).reshape(features, features)

    @classmethod
    def expansion(cls, graph: Graph, weights: Array) -> Callable[[Array], Array]:
        hidden, last = graph.nodes
        matrix = graph.readouts[0].matrix
        by_last = np.eye(last.size) if matrix is None else matrix[:, 1:]
        uses = np.repeat([1, last.size], [last.start, last.columns])  # of each feature, by weights
        places = cls._places(graph).repeat(uses, axis=1).repeat(uses, axis=0)
        spread = np.empty(places.shape)

        def expand(products: Array) -> Array:
            by_hidden = by_last @ last.block(weights)[int(last.has_bias) :].T
            parts = np.tile(by_hidden, hidden.columns), np.tile(by_last, last.columns)
            constants = np.hstack(parts)
            gram = constants.T.copy() @ constants  # the copy avoids syrk, which is slow on few rows
            gram *= products.take(places, out=spread, mode="clip")  # "raise" would buffer
            return gram

        return expand


class _Pairs:
    """The product of each pair of n rows: row i times row i + k, round the end, for k ≤ n/2."""

    def __init__(self, rows: int, width: int) -> None:
        self._twice = np.empty((2, rows, width))
        windows = sliding_window_view(self._twice.reshape(-1, width), rows, axis=0)
        self._shifted = windows[: rows // 2 + 1].swapaxes(1, 2)
        self._pairs = np.empty(self._shifted.shape)

    def of(self, x: Array) -> Array:
        self._twice[...] = x
        return np.multiply(self._shifted, x, self._pairs).reshape(-1, x.shape[1])

    @staticmethod
    def count(rows: int) -> int:
        return rows * (rows // 2 + 1)

    @staticmethod
    def places(rows: int) -> Indices:
        """Where the product of rows i and j lies, for each i and j."""
        i, j = np.indices((rows, rows))
        k = (j - i) % rows
        return np.where(k <= rows // 2, k * rows + i, (rows - k) * rows + j)


class PairedRows(KroneckerRows):
    """Halves the work again, since (f′ⱼ·xₐ)(f′ₖ·x_b) = (f′ⱼ·f′ₖ)(xₐ·x_b) is symmetric twice."""

    WIDEST = 512  # the pairs are many, and their sums few

    def __init__(self, forward: Forward, error_weights: Array | None) -> None:
        super().__init__(forward, error_weights)
        self._of_inputs = _Pairs(*self._hidden.Z.shape)
        self._of_slopes = _Pairs(*self._slope.shape)

    def products(self) -> Array:
        """Return the sums for the hidden weights, by pairs, then those with the hidden outputs."""
        border = self._last.Z.dot(self._features().T)
        paired = self._of_inputs.of(self._hidden.Z).dot(self._of_slopes.of(self._slope).T)
        return np.concatenate([paired.ravel(), border.ravel()])

    @staticmethod
    def _places(graph: Graph) -> Indices:
        hidden, last = graph.nodes
        of_inputs, of_slopes = _Pairs.places(hidden.columns), _Pairs.places(hidden.size)
        row_length = _Pairs.count(hidden.size)
        paired = of_inputs[:, np.newaxis, :, np.newaxis] * row_length + of_slopes[:, np.newaxis]
        border = np.arange(last.columns * (last.start + last.columns)).reshape(last.columns, -1)
        border += _Pairs.count(hidden.columns) * row_length
        return np.block([[paired.reshape(last.start, -1), border[:, : last.start].T], [border]])


def quickest_rows(graph: Graph, is_weighted: bool) -> type[JacobianRows] | type[KroneckerRows]:
    """Choose the way to JᵀJ. Pairs repay their making only if there are many of both kinds."""
    if is_weighted or not KroneckerRows.applies_to(graph):
        return JacobianRows
    fewer, more = sorted([graph.nodes[0].columns, graph.nodes[0].size])
    if fewer * more >= 250 and fewer >= 9 and more <= 6 * fewer:
        return PairedRows
    return KroneckerRows if graph.outputs > 1 else JacobianRows
