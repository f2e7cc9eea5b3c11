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
from nntoolbox.functions.performance import Performance
from nntoolbox.training.learners import Block, Learner
from nntoolbox.training.rule import Param


class Pupil(NamedTuple):
    """Some columns of a layer's matrix, and how they learn."""

    layer: int
    columns: slice
    learner: Learner
    param: Param
    distances: Array


@dataclass(frozen=True)
class Course:
    """All that a trainer with learning functions works from. Learning changes `weights`."""

    graph: Graph
    weights: Array
    pupils: Sequence[Pupil]
    samples: Samples
    step_of: Indices  # the time step of each column
    sample_of: Indices
    performance: Performance | None  # these two need targets
    objective: Objective | None


class Tutor:
    """Presents as many columns at a time as `forward` takes."""

    def __init__(self, course: Course, forward: Forward) -> None:
        self._course = course
        self._forward = forward
        self._Y = forward.Y[: course.graph.outputs]
        self._errors = np.empty(self._Y.shape)
        self._downhill = np.empty(course.graph.size)
        self._to_targets: Tape = []

        needs = {pupil.learner.needs for pupil in course.pupils}
        self._performance = course.performance if "gradient" in needs else None
        if self._performance:
            self._backward = Backward(forward)
            self._seed = self._backward.seed[: len(self._Y), 0]
            self._shares = self._performance.shares(self._Y.size, course.graph.learnable_count)
        self._wanted = self._trace_targets() if "targets" in needs else {}
        self.lessons = self._lessons()

    def _trace_targets(self) -> dict[int, tuple[Array, Array]]:
        """Buffers for each layer's targets and errors, and the calls that will fill them."""
        graph, stages = self._course.graph, self._forward.stages
        wanted = {i: (np.zeros(s.A.shape), np.zeros(s.A.shape)) for i, s in enumerate(stages)}
        for readout, rows in zip(graph.readouts, graph.output_rows):
            (T, E), stage = wanted[readout.layer], stages[readout.layer]
            self._to_targets.append(partial(_unread(readout).dot, self._errors[rows], E))
            self._to_targets.append(partial(np.add, stage.A, E, T))
            for tap, columns in stage.node.taps.items():
                if tap.is_internal and all(r.layer != tap.source for r in graph.readouts):
                    feeding = stage.W[:, columns].T
                    self._to_targets.append(partial(feeding.dot, T, wanted[tap.source][0]))
        return wanted

    def _lessons(self) -> list[tuple[Block, Learner, Param]]:
        course = self._course
        learner, param = course.pupils[0].learner, course.pupils[0].param
        alike = all(pupil.learner is learner and pupil.param == param for pupil in course.pupils)
        covered = sum(self._block(pupil).W.size for pupil in course.pupils)
        if alike and learner.needs == "gradient" and covered == course.graph.size:
            return [(Block(course.weights, gW=self._downhill), learner, param)]  # all in one call
        return [(self._block(pupil), pupil.learner, pupil.param) for pupil in course.pupils]

    def _block(self, pupil: Pupil) -> Block:
        stage, columns = self._forward.stages[pupil.layer], pupil.columns
        block = Block(stage.W[:, columns], stage.Z[columns], stage.N, stage.A, D=pupil.distances)
        block.gW = stage.node.block(self._downhill).T[:, columns]
        if self._wanted:
            block.T, block.E = self._wanted[pupil.layer]
        return block

    def present(self, columns: slice | Indices) -> None:
        """Run the network on some columns, and learn from them."""
        self._forward.load(self._course.samples.feeds, columns)
        for call in self._forward.tape:
            call()
        self.learn(columns)

    def learn(self, columns: slice | Indices) -> None:
        """Change the weights, after the forward pass has run on these columns."""
        _, targets, error_weights = self._course.samples
        targets = targets[:, columns]
        if error_weights is not None:
            error_weights = error_weights[:, columns]
        if self._performance:
            self._find_downhill(self._performance, targets, error_weights)
        if self._wanted:
            np.subtract(targets, self._Y, self._errors)
            if error_weights is not None:
                self._errors *= error_weights
            for call in self._to_targets:
                call()
        for block, learner, param in self.lessons:
            block.W += learner.rule(block, param)

    def _find_downhill(
        self, performance: Performance, targets: Array, weights: Array | None
    ) -> None:
        backward, (error_share, weight_share) = self._backward, self._shares
        if weights is not None:
            known = max(int(np.count_nonzero(weights)), 1)
            error_share, _ = performance.shares(known, 1)
        performance.loss(targets, self._Y, weights, self._seed)
        for call in backward.gradient_tape:
            call()
        np.multiply(backward.summed, performance.degree * error_share, self._downhill)
        if weight_share:
            self._downhill -= 2 * weight_share * self._course.weights

    def take_over(self, other: "Tutor") -> None:
        """Go on from the learning states that another tutor of the course has reached."""
        for (block, *_), (earlier, *_) in zip(self.lessons, other.lessons):
            block.state = earlier.state


def _unread(readout: Readout) -> Array:
    """The matrix that takes errors in the units of the targets to those of the layer."""
    if readout.matrix is None:
        return np.eye(readout.rows)
    return np.linalg.pinv(readout.matrix[:, 1:]).astype(float)
