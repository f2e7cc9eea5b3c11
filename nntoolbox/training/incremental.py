"""Showing samples to a network, and letting each weight's learning function change it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from nntoolbox.arrays import Array, Indices
from nntoolbox.engine.backward import Backward
from nntoolbox.engine.forward import Forward
from nntoolbox.engine.graph import Graph, Readout
from nntoolbox.engine.objective import Objective
from nntoolbox.engine.sweep import Samples
from nntoolbox.engine.tape import AtStep, Pure, Tape, load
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


States = dict[int, dict[str, Array]]  # what each lesson keeps between presentations


class IncrementalUpdater:
    """The `tape` that changes the weights, after `forward` has run on the columns of a step.

    `by_step` arranges a matrix of the samples in steps. Updaters may share their `states`.
    """

    def __init__(
        self,
        problem: LearningProblem,
        forward: Forward,
        by_step: Callable[[Array], Array],
        states: States,
    ) -> None:
        self._problem = problem
        self._forward = forward
        self.outputs = forward.Y[: problem.graph.outputs]
        self._downhill = np.empty(problem.graph.size)
        self._wanted: dict[int, tuple[Array, Array]] = {}

        _, targets, error_weights = problem.samples
        self._T = np.empty(self.outputs.shape)
        self._EW = None if error_weights is None else np.empty(self.outputs.shape)
        needs = {learning.learner.needs for learning in problem.learning_blocks}
        pairs = [(self._T, targets), (self._EW, error_weights)] if needs != {"outputs"} else []
        self.tape: Tape = [
            AtStep(load, a, by_step(b)) for a, b in pairs if a is not None and b is not None
        ]
        if problem.performance and "gradient" in needs:
            self.tape += self._to_gradient(problem.performance)
        if "targets" in needs:
            self.tape += self._to_targets()
        for k, (block, learner, param) in enumerate(self._lessons()):
            bind = partial if learner.is_random else Pure
            self.tape.append(bind(_teach, block, learner.rule, param, states.setdefault(k, {})))

    def _to_gradient(self, performance: Performance) -> Tape:
        """The calls that leave minus the gradient in `_downhill`."""
        backward, T, EW = Backward(self._forward), self._T, self._EW
        seed, size = backward.seed[: len(T), 0], self._problem.graph.learnable_count
        error_share, weight_share = performance.shares(T.size, size)
        factor = np.array(performance.degree * error_share)

        def count_known(error_weights: Array) -> None:
            known = max(int(np.count_nonzero(error_weights)), 1)
            factor[...] = performance.degree * performance.shares(known, size)[0]

        if performance.loss is squares and EW is None:  # the sum itself is not needed
            tape: Tape = [partial(np.subtract, T, self.outputs, seed)]
        else:
            tape = [Pure(performance.loss, T, self.outputs, EW, seed)]
        if EW is not None and not np.all(self._problem.samples.error_weights):
            tape.append(partial(count_known, EW))
        tape += [
            *backward.gradient_tape,
            partial(np.multiply, backward.summed, factor, self._downhill),
        ]
        if weight_share:
            tape.append(Pure(_penalise, self._downhill, self._problem.weights, 2 * weight_share))
        return tape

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


def _penalise(downhill: Array, weights: Array, factor: float) -> None:
    downhill -= factor * weights


def _teach(
    block: Block, rule: Callable[[Block, Param], Array], param: Param, kept: dict[str, Array]
) -> None:
    """Apply a rule. Between calls its state is `kept` in buffers, where compiled code finds it."""
    for name, place in kept.items():
        block.state[name] = place if place.ndim else place.item()
    block.W += rule(block, param)
    for name, value in block.state.items():
        if name in kept:
            kept[name][...] = value
        else:
            kept[name] = np.array(value, float)


def _unread(readout: Readout) -> Array:
    """The matrix that takes errors in the units of the targets to those of the layer."""
    if readout.matrix is None:
        return np.eye(readout.rows)
    return np.linalg.pinv(readout.matrix[:, 1:]).astype(float)
