"""A network's outputs, for separate samples or along time.

Sequences lie side by side in one matrix, with all the samples of a time step together.
"""

from collections.abc import Callable, Sequence
from functools import cache

import numpy as np

from nntoolbox.arrays import Array
from nntoolbox.engine.chunks import CHUNK_NUMBERS, each_lane, lanes, threads
from nntoolbox.engine.forward import Forward
from nntoolbox.engine.graph import Graph
from nntoolbox.engine.tape import AtStep, Routine, Tape, by_step, load, store

Prepare = Callable[[Array], Array]

# Above so many multiplications BLAS starts threads, which cost more than they save.
_SMALL_PRODUCT = 250_000


@np.errstate(all="ignore")
def outputs(
    graph: Graph, weights: Array, feeds: Sequence[Array], prepare: Sequence[Prepare], columns: int
) -> Array:
    """Return the outputs for independent columns, from feeds that are yet to be prepared."""
    if columns * graph.size >= _SMALL_PRODUCT:
        return _in_chunks(graph, weights, feeds, prepare, columns)
    # Building a pass takes longer than a small simulation, so the last one is kept.
    forward = graph.spare.pop(columns, None)  # taken out, so that no other thread uses it
    if forward is None:
        graph.spare.clear()
        forward = Forward(graph, np.empty(graph.size), columns)
    forward.weights[...] = weights
    for number, place in forward.entries:
        place[...] = prepare[number](feeds[number])
    for call in forward.tape:
        call()
    Y = forward.Y.copy()
    graph.spare[columns] = forward
    return Y


def _in_chunks(
    graph: Graph, weights: Array, feeds: Sequence[Array], prepare: Sequence[Prepare], columns: int
) -> Array:
    Y = np.empty((graph.outputs, columns))
    # A feed that is only checked is copied first, since the check is quicker in the cache.
    is_kept = [f(first := feed[:, :1]) is first for f, feed in zip(prepare, feeds)]

    def work(chunks: list[slice]) -> None:
        forward_of = cache(lambda width: Forward(graph, weights, width))
        for chunk in chunks:
            forward = forward_of(chunk.stop - chunk.start)
            for number, place in forward.entries:
                x = feeds[number][:, chunk]
                if is_kept[number]:
                    place[...], x = x, place
                place[...] = prepare[number](x)
            forward.run()
            Y[:, chunk] = forward.Y

    with threads.managed():
        each_lane(work, lanes(columns, graph.height, CHUNK_NUMBERS))
    return Y


class Timeline:
    """A recurrent network as one static `cell`, whose outputs are stored and fed back.

    `feeds` has the delayed inputs for all time steps. For a delayed layer it has, at least,
    the columns that lie before the first step's output arrives. Those feeds are replaced by
    views of `history`, which has the cell's outputs: the network's, then those of `layers`.
    """

    def __init__(
        self,
        graph: Graph,
        weights: Array,
        feeds: Sequence[Array],
        steps: int,
        width: int,
        layers: list[int] | None = None,
    ) -> None:
        fed_back = sorted({tap.source for tap in graph.taps if tap.from_layer})
        layers = fed_back if layers is None else layers
        self.cell = Forward(graph.exposing(layers), weights, width)
        self.rows = dict(zip(layers, self.cell.graph.output_rows[len(graph.readouts) :]))
        self.lead = max((tap.delay for tap in graph.taps if tap.from_layer), default=0)
        self.steps = np.arange(steps)

        self.history = np.zeros((len(self.cell.Y), (self.lead + steps) * width))
        self.values = self.history[:, self.lead * width :]
        self.Y = self.values[: graph.outputs]
        self.feeds = list(feeds)
        for number, (from_layer, source, delay) in enumerate(graph.taps):
            if from_layer:
                view = self.history[self.rows[source], (self.lead - delay) * width :]
                known = min(delay, steps) * width
                view[:, :known] = feeds[number][:, :known]
                self.feeds[number] = view

        storing = AtStep(store, self.by_step(self.values), self.cell.Y)
        self.tape: Tape = [*self.loading(), *self.cell.tape, storing]
        self._routine = Routine(self.tape)

    def by_step(self, matrix: Array) -> Array:
        """Return a view of a matrix that starts at the first step, with time as its first axis."""
        return by_step(matrix, len(self.steps), self.cell.width)

    def loading(self) -> Tape:
        """Return the calls that give the cell its feeds for a step."""
        return [AtStep(load, place, self.by_step(self.feeds[k])) for k, place in self.cell.entries]

    def run(self) -> None:
        """Fill `history`, by running `tape` for one time step after another."""
        self._routine.repeat(self.steps)
