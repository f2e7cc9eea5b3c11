"""Back-propagation through a forward pass that has just run."""

import math
from functools import cached_property, partial, reduce

import numpy as np

from nntoolbox.arrays import Array
from nntoolbox.engine.forward import Forward, Stage
from nntoolbox.engine.graph import Link, Tap
from nntoolbox.engine.tape import Pure, Tape
from nntoolbox.functions.transfer import unit_slope


def _matrix(stack: Array) -> Array:
    return stack.reshape(len(stack), math.prod(stack.shape[1:]))


class Backward:
    """Carries a derivative with respect to the outputs, `seed`, back to every layer.

    A gradient needs one seed, and a Jacobian one for each output. So the arrays here have the
    axes neuron, seed and sample. With `through_time`, the derivatives with respect to delayed
    layer outputs are kept too, in `by_tap`. `tape` fills that and `deltas`, and may use up
    the seed.
    """

    def __init__(self, forward: Forward, seeds: int = 1, through_time: bool = False) -> None:
        graph = forward.graph
        self.forward = forward
        self._shape = seeds, forward.width
        self.seed = np.zeros((graph.outputs, *self._shape))
        self.by_tap: dict[Tap, Array] = {}
        self.deltas: dict[int, Array] = {}  # with respect to each layer's net input
        self.tape: Tape = []

        for (layer, _, matrix), rows, scaling in zip(
            graph.readouts, graph.output_rows, graph.scalings
        ):
            tap, seed = Tap(True, layer, 0), self.seed[rows]
            if matrix is None and len(graph.readouts) == 1 and layer == graph.order[-1]:
                self.by_tap[tap] = seed  # nothing will be added to it
            elif scaling:
                share, adding = self._share(tap, len(seed))
                self.tape += [
                    partial(np.multiply, _matrix(seed), scaling[0], _matrix(share)),
                    *adding,
                ]
            else:
                slope = np.eye(graph.nodes[layer].size) if matrix is None else matrix[:, 1:]
                self._pull(tap, slope.T.copy(), seed)

        for i in reversed(graph.order):
            stage = forward.stages[i]
            delta = self.deltas[i] = self._through_transfer(stage, self.by_tap.get(Tap(True, i, 0)))
            for link in stage.node.links:
                for tap, columns in link.taps.items():
                    if not (tap.is_internal or (tap.from_layer and through_time)):
                        continue
                    if stage.node.is_dense:
                        self._pull(tap, stage.W[:, columns].T, delta)
                    else:
                        self._pull_general(tap, stage, link, delta)

    def _share(self, tap: Tap, rows: int) -> tuple[Array, Tape]:
        """A buffer for one contribution to a tap's derivative, and the call that adds it in."""
        share = np.empty((rows, *self._shape))
        total = self.by_tap.setdefault(tap, share)
        return share, [] if total is share else [partial(np.add, total, share, total)]

    def _pull(self, tap: Tap, transposed: Array, delta: Array) -> None:
        share, adding = self._share(tap, len(transposed))
        self.tape += [partial(transposed.dot, _matrix(delta), _matrix(share)), *adding]

    def _pull_general(self, tap: Tap, stage: Stage, link: Link, delta: Array) -> None:
        first = link.columns.start
        rows = slice(link.taps[tap].start - first, link.taps[tap].stop - first)
        share, adding = self._share(tap, rows.stop - rows.start)

        def pull() -> None:
            share[...] = _through_link(stage, link, delta, by_weight=False)[rows].sum(axis=1)

        self.tape += [pull, *adding]

    def _through_transfer(self, stage: Stage, by_output: Array | None) -> Array:
        """Turn the derivative by a layer's output into that by its net input, in place."""
        transfer = stage.node.transfer
        if by_output is None or transfer.slope is None:
            return np.zeros((stage.node.size, *self._shape))
        if transfer.normalised:
            self.tape.append(Pure(_through_division, stage.A[:, np.newaxis], by_output))
        if transfer.slope is unit_slope:
            return by_output
        slope = np.empty_like(stage.A)
        # NumPy is quicker where it need not broadcast.
        delta, factor = (
            (_matrix(by_output), slope) if self._shape[0] == 1 else (by_output, slope[:, None])
        )
        self.tape.append(stage.transfer_call(transfer.slope, stage.N, stage.A, slope))
        self.tape.append(partial(np.multiply, delta, factor, delta))
        return by_output

    @cached_property
    def summed(self) -> Array:
        """Where `gradient_tape` leaves the derivative by each weight, summed over the samples."""
        return np.zeros(self.forward.graph.size)

    @cached_property
    def gradient_tape(self) -> Tape:
        """All the calls from a single seed to `summed`."""
        tape = self.tape.copy()
        for i, stage in enumerate(self.forward.stages):
            delta, block = self.deltas[i], stage.node.block(self.summed)
            if stage.node.is_dense:
                tape.append(partial(stage.Z.dot, _matrix(delta).T, block))
            else:
                tape.append(partial(_sum_general, stage, delta, block))
        return tape

    def jacobian_tape(self, rows: Array) -> Tape:
        """The calls that, after `tape`, fill `rows` with derivatives by weight, seed and sample."""
        tape: Tape = []
        for i, stage in enumerate(self.forward.stages):
            delta, block = self.deltas[i], stage.node.block(rows)
            if stage.node.is_dense:
                tape.append(partial(np.multiply, stage.Z[:, None, None], delta, block))
            else:
                tape.append(partial(_fill_general, stage, delta, block))
        return tape


def _through_division(a: Array, by_output: Array) -> None:
    """The part of the chain rule that comes from dividing each column by its sum."""
    by_output -= np.add.reduce(a * by_output)
    by_output *= a


def _by_term(stage: Stage, number: int, delta: Array) -> Array:
    """The derivative by one term of a net input, which under netprod depends on the others."""
    others = stage.terms[:number] + stage.terms[number + 1 :]
    if stage.node.net_input is np.add or not others:
        return delta
    return delta * reduce(np.multiply, others)[:, np.newaxis]


def _through_link(stage: Stage, link: Link, delta: Array, by_weight: bool) -> Array:
    """The derivatives by a link's weights or inputs, for each column, neuron, seed and sample."""
    number = stage.node.links.index(link)
    derivative = link.function.by_weight if by_weight else link.function.by_input
    local = derivative(stage.W[:, link.columns], stage.Z[link.columns], stage.terms[number])
    return local[:, :, np.newaxis] * _by_term(stage, number, delta)


def _by_weight(stage: Stage, delta: Array) -> Array:
    links = stage.node.links
    bias = [_by_term(stage, len(links), delta)[np.newaxis]] if stage.node.has_bias else []
    return np.concatenate(bias + [_through_link(stage, x, delta, by_weight=True) for x in links])


def _fill_general(stage: Stage, delta: Array, block: Array) -> None:
    block[...] = _by_weight(stage, delta)


def _sum_general(stage: Stage, delta: Array, block: Array) -> None:
    block[...] = _by_weight(stage, delta).sum(axis=(2, 3))
