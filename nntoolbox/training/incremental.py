"""Showing samples to a network, and letting each weight's learning function change it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from nntoolbox.arrays import Array, Indices
from nntoolbox.engine.backward import Backward
from nntoolbox.engine.forward import Forward, Tape
from nntoolbox.engine.graph import Graph, Readout
from nntoolbox.engine.objective import Objective
from nntoolbox.engine.sweep import Samples
from nntoolbox.functions.performance import Performance, squares
from nntoolbox.training.learners import Block, Learner
from nntoolbox.training.rule import Param


class LearningBlock(NamedTuple):
    """Some columns of a layer's matrix, and how they learn."""

    layer: int
    columns: slice
    learner: Learner
    param: Param
    distances: Array


@dataclass(frozen=True)
class LearningProblem:
    """All that a trainer with learning functions works from. Learning changes `weights`."""

    graph: Graph
    weights: Array
    learning_blocks: Sequence[LearningBlock]
    samples: Samples
    step_of: Indices  # the time step of each column
    sample_of: Indices
    performance: Performance | None  # these two need targets
    objective: Objective | None


class IncrementalUpdater:
    """Presents as many columns at a time as `forward` takes, by one tape of calls."""

    def __init__(self, problem: LearningProblem, forward: Forward) -> None:
        self._problem = problem
        self._forward = forward
        self.outputs = forward.Y[: problem.graph.outputs]
        self._downhill = np.empty(problem.graph.size)
        self._wanted: dict[int, tuple[Array, Array]] = {}

        feeds, targets, error_weights = problem.samples
        self._T = np.empty(self.outputs.shape)
        self._EW = None if error_weights is None else np.empty(self.outputs.shape)
        needs = {learning.learner.needs for learning in problem.learning_blocks}
        pairs = [(self._T, targets), (self._EW, error_weights)] if needs != {"outputs"} else []
        self._answers = [(a, b) for a, b in pairs if a is not None and b is not None]
        self._everything = [(place, feeds[k]) for k, place in forward.entries] + self._answers

        self._learning: Tape = []
        if problem.performance and "gradient" in needs:
            self._learning += self._to_gradient(problem.performance)
        if "targets" in needs:
            self._learning += self._to_targets()
        self.lessons = self._lessons()
        self._learning += [partial(_teach, *lesson) for lesson in self.lessons]
        self._tape = forward.tape + self._learning

    def present(self, columns: slice | Indices) -> None:
        """Run the network on some columns, and learn from them."""
        for place, source in self._everything:
            place[...] = source[:, columns]
        for call in self._tape:
            call()

    def learn(self, columns: slice | Indices) -> None:
        """Change the weights, after the forward pass has run on these columns."""
        for place, source in self._answers:
            place[...] = source[:, columns]
        for call in self._learning:
            call()

    def _to_gradient(self, performance: Performance) -> Tape:
        """The calls that leave minus the gradient in `_downhill`."""
        backward, T, EW = Backward(self._forward), self._T, self._EW
        seed, size = backward.seed[: len(T), 0], self._problem.graph.learnable_count
        error_share, weight_share = performance.shares(T.size, size)
        factor = np.array(performance.degree * error_share)

        def count_known() -> None:
            known = max(int(np.count_nonzero(EW)), 1) if EW is not None else T.size
            factor[...] = performance.degree * performance.shares(known, size)[0]

        def penalise() -> None:
            self._downhill -= 2 * weight_share * self._problem.weights

        if performance.loss is squares and EW is None:  # the sum itself is not needed
            tape: Tape = [partial(np.subtract, T, self.outputs, seed)]
        else:
            tape = [partial(performance.loss, T, self.outputs, EW, seed), count_known]
        tape += [
            *backward.gradient_tape,
            partial(np.multiply, backward.summed, factor, self._downhill),
        ]
        return [*tape, penalise] if weight_share else tape

    def _to_targets(self) -> Tape:
        """The calls that fill each layer's targets and errors, in `_wanted`."""
        graph, stages = self._problem.graph, self._forward.stages
        self._wanted = {i: (np.zeros(x.A.shape), np.zeros(x.A.shape)) for i, x in enumerate(stages)}
        errors = np.empty(self.outputs.shape)
        tape: Tape = [partial(np.subtract, self._T, self.outputs, errors)]
        if self._EW is not None:
            tape.append(partial(np.multiply, errors, self._EW, errors))
        for readout, rows in zip(graph.readouts, graph.output_rows):
            (T, E), stage = self._wanted[readout.layer], stages[readout.layer]
            tape += [partial(_unread(readout).dot, errors[rows], E), partial(np.add, stage.A, E, T)]
            for tap, columns in stage.node.taps.items():
                if tap.is_internal and all(other.layer != tap.source for other in graph.readouts):
                    tape.append(partial(stage.W[:, columns].T.dot, T, self._wanted[tap.source][0]))
        return tape

    def _lessons(self) -> list[tuple[Block, Learner, Param]]:
        problem = self._problem
        learner, param = problem.learning_blocks[0].learner, problem.learning_blocks[0].param
        alike = all(
            learning.learner is learner and learning.param == param
            for learning in problem.learning_blocks
        )
        covered = sum(self._block(learning).W.size for learning in problem.learning_blocks)
        if alike and learner.needs == "gradient" and covered == problem.graph.size:
            return [(Block(problem.weights, gW=self._downhill), learner, param)]  # all in one call
        return [
            (self._block(learning), learning.learner, learning.param)
            for learning in problem.learning_blocks
        ]

    def _block(self, learning: LearningBlock) -> Block:
        stage, columns = self._forward.stages[learning.layer], learning.columns
        block = Block(stage.W[:, columns], stage.Z[columns], stage.N, stage.A, D=learning.distances)
        block.gW = stage.node.block(self._downhill).T[:, columns]
        if self._wanted:
            block.T, block.E = self._wanted[learning.layer]
        return block

    def take_over(self, other: "IncrementalUpdater") -> None:
        """Go on from the learning states that another updater of the problem has reached."""
        for (block, *_), (earlier, *_) in zip(self.lessons, other.lessons):
            block.state = earlier.state


def _teach(block: Block, learner: Learner, param: Param) -> None:
    block.W += learner.rule(block, param)


def _unread(readout: Readout) -> Array:
    """The matrix that takes errors in the units of the targets to those of the layer."""
    if readout.matrix is None:
        return np.eye(readout.rows)
    return np.linalg.pinv(readout.matrix[:, 1:]).astype(float)
