"""Sums over a set of independent samples: the loss, its derivative, and JᵀJ."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, partial, reduce
from operator import iadd
from typing import NamedTuple

import numpy as np

from nntoolbox.arrays import Array, Indices
from nntoolbox.engine.backward import Backward
from nntoolbox.engine.chunks import CHUNK_NUMBERS, each_lane, lanes
from nntoolbox.engine.forward import Forward
from nntoolbox.engine.graph import Graph
from nntoolbox.engine.jacobian import JacobianRows
from nntoolbox.engine.kronecker import KroneckerRows, quickest_rows
from nntoolbox.engine.tape import Pure, Routine, Tape, assign
from nntoolbox.functions.performance import Loss

_JACOBIAN_NUMBERS = 300_000


class Samples(NamedTuple):
    """Feeds and targets, column for column. A missing target is 0, with an error weight of 0."""

    feeds: Sequence[Array]
    targets: Array
    error_weights: Array | None

    def _each(self, pick: Callable[[Array], Array]) -> "Samples":
        weights = None if self.error_weights is None else pick(self.error_weights)
        return Samples([pick(feed) for feed in self.feeds], pick(self.targets), weights)

    def part(self, columns: slice) -> "Samples":
        """Return a run of columns, as views."""
        return self._each(lambda x: x[:, columns])

    def take(self, columns: Indices) -> "Samples":
        """Return the columns at some rising positions, with each row in one piece of memory."""
        if len(columns) == self.targets.shape[1]:
            return self._each(np.ascontiguousarray)
        return self._each(lambda x: x.take(columns, axis=1))


class ChunkPass:
    """The passes over one chunk at a time."""

    def __init__(self, graph: Graph, weights: Array, width: int, is_weighted: bool) -> None:
        self.forward = Forward(graph, weights, width)
        self.backward = Backward(self.forward)
        self.seed = self.backward.seed[:, 0]
        self.targets = np.empty(self.seed.shape)
        self.error_weights = np.empty(self.seed.shape) if is_weighted else None
        self.loss_total = np.zeros(())
        self._forward = Routine(self.forward.tape)
        self._losses: dict[Loss, Routine] = {}
        self._descents: dict[Loss, Routine] = {}
        self._chunk: Samples | None = None
        self._stamp = -1

    def load(self, chunk: Samples) -> None:
        """Take in a chunk."""
        self.forward.load(chunk.feeds, slice(None))
        self.targets[...] = chunk.targets
        if self.error_weights is not None:
            self.error_weights[...] = chunk.error_weights

    def visit(self, chunk: Samples, stamp: int) -> None:
        """Run forward, unless that was done for this chunk at the weights that `stamp` names."""
        if chunk is not self._chunk:
            self.load(chunk)
        elif stamp == self._stamp:
            return
        self._chunk, self._stamp = chunk, stamp
        self._forward.run()

    def _loss_call(self, loss: Loss) -> Pure:
        operands = self.targets, self.forward.Y, self.error_weights, self.seed
        return Pure(assign, self.loss_total, loss, *operands)

    def descent_tape(self, loss: Loss) -> Tape:
        """The calls that, after the forward pass, fill `loss_total` and `backward.summed`."""
        return [self._loss_call(loss), *self.backward.gradient_tape]

    def descent(self, chunk: Samples, stamp: int, loss: Loss) -> tuple[float, Array]:
        """Return the chunk's loss, and Jᵀ times its descent."""
        self.visit(chunk, stamp)
        if loss not in self._descents:
            self._descents[loss] = Routine(self.descent_tape(loss))
        self._descents[loss].run()
        return float(self.loss_total), self.backward.summed

    def total(self, chunk: Samples, stamp: int, loss: Loss) -> float:
        """Return the chunk's loss."""
        self.visit(chunk, stamp)
        if loss not in self._losses:
            self._losses[loss] = Routine([self._loss_call(loss)])
        self._losses[loss].run()
        return float(self.loss_total)


Lane = list[tuple[ChunkPass, Samples]]


class StaticSweep:
    """The sums that training needs, at the learnable weights `w`, over independent samples."""

    def __init__(self, graph: Graph, weights: Array, samples: Samples) -> None:
        self.graph = graph
        self.samples = samples
        self.weights = weights.copy()
        self._bytes = b""
        self._stamp = 0
        self._lanes = list(self._deal(graph.height, CHUNK_NUMBERS))
        self._only = self._lanes[0][0] if len(self._lanes) == 1 else None

    def _pass_for(self, width: int) -> ChunkPass:
        return ChunkPass(self.graph, self.weights, width, self.samples.error_weights is not None)

    def _deal(self, height: int, numbers: int) -> Iterator[Lane]:
        for chunks in lanes(self.samples.targets.shape[1], height, numbers):
            widths = [chunk.stop - chunk.start for chunk in chunks]
            passes = {width: self._pass_for(width) for width in set(widths)}
            yield [(passes[k], self.samples.part(chunk)) for k, chunk in zip(widths, chunks)]

    def _move_to(self, w: Array) -> int:
        """Set the weights, and return a number that changes whenever they do."""
        content = w.tobytes()
        if content != self._bytes:
            self.weights[self.graph.learnable] = w
            self._bytes = content
            self._stamp += 1
        return self._stamp

    def total(self, w: Array, loss: Loss) -> float:
        """Return the loss."""
        stamp = self._move_to(w)
        if self._only:
            return self._only[0].total(self._only[1], stamp, loss)
        return sum(each_lane(partial(_total, stamp, loss), self._lanes))

    def descent(self, w: Array, loss: Loss) -> tuple[float, Array]:
        """Return the loss, and Jᵀ times its descent, in a buffer that the next call reuses."""
        stamp = self._move_to(w)
        if self._only:
            total, summed = self._only[0].descent(self._only[1], stamp, loss)
        else:
            total, summed = _add_up(iter(each_lane(partial(_descent, stamp, loss), self._lanes)))
        return total, summed if self.graph.learns_all else summed[self.graph.learnable]

    def pass_at(self, w: Array) -> ChunkPass | None:
        """Return a new pass whose weights are the buffer `w`, if one pass can do all the work."""
        if not (self._only and self.graph.learns_all):
            return None
        samples = self.samples
        new = ChunkPass(self.graph, w, samples.targets.shape[1], samples.error_weights is not None)
        new.load(samples)
        return new

    @cached_property
    def whole(self) -> ChunkPass:
        """The passes over all the samples at once."""
        width = self.samples.targets.shape[1]
        return self._only[0] if self._only else self._pass_for(width)

    def run_whole(self, w: Array) -> None:
        """Bring the forward pass of `whole` to the weights `w`."""
        self.whole.visit(self._only[1] if self._only else self.samples, self._move_to(w))

    @cached_property
    def _rows_kind(self) -> type[JacobianRows] | type[KroneckerRows]:
        return quickest_rows(self.graph, self.samples.error_weights is not None)

    @cached_property
    def _gram_lanes(self) -> list[list[Callable[[int], Array]]]:
        """For each chunk, a function from the stamp to the chunk's share of the product."""
        height, seeds = self._rows_kind.extent(self.graph)
        # With too few columns, adding up the products costs as much as forming them.
        numbers = max(_JACOBIAN_NUMBERS, height * min(2 * height, self._rows_kind.WIDEST))
        rows: dict[ChunkPass, JacobianRows | KroneckerRows] = {}

        def product_for(chunk_pass: ChunkPass, chunk: Samples) -> Callable[[int], Array]:
            if chunk_pass not in rows:
                rows[chunk_pass] = self._rows_kind(chunk_pass.forward, chunk_pass.error_weights)

            def product(stamp: int) -> Array:
                chunk_pass.visit(chunk, stamp)
                return rows[chunk_pass].products()

            return product

        small = self._only and self.samples.targets.shape[1] * seeds * height <= numbers
        dealt = self._lanes if small else self._deal(height * seeds, numbers)
        return [[product_for(*visit) for visit in lane] for lane in dealt]

    @cached_property
    def _expand(self) -> Callable[[Array], Array]:
        return self._rows_kind.expansion(self.graph, self.weights)

    def gram(self, w: Array) -> Array:
        """Return JᵀJ, with each row of J scaled by the root of its error weight."""
        stamp, dealt = self._move_to(w), self._gram_lanes
        if len(dealt) == 1:
            gram = dealt[0][0](stamp)
        else:
            gram = reduce(iadd, each_lane(partial(_products, stamp), dealt))
        return self._expand(gram)


def _total(stamp: int, loss: Loss, lane: Lane) -> float:
    return sum(chunk_pass.total(chunk, stamp, loss) for chunk_pass, chunk in lane)


def _descent(stamp: int, loss: Loss, lane: Lane) -> tuple[float, Array]:
    return _add_up(chunk_pass.descent(chunk, stamp, loss) for chunk_pass, chunk in lane)


def _products(stamp: int, lane: list[Callable[[int], Array]]) -> Array:
    return reduce(iadd, (product(stamp) for product in lane))


def _add_up(parts: Iterator[tuple[float, Array]]) -> tuple[float, Array]:
    total, summed = next(parts)
    summed = summed.copy()
    for more_total, more in parts:
        total += more_total
        summed += more
    return total, summed
