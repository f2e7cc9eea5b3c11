"""Trainers that only choose the order in which learning functions see the samples."""

import math
from collections.abc import Callable
from functools import partial

import numpy as np

from nntoolbox import streams
from nntoolbox.arrays import Array, Indices
from nntoolbox.engine.forward import Forward
from nntoolbox.engine.simulate import Timeline
from nntoolbox.engine.tape import AtStep, Routine, Tape, load, store
from nntoolbox.errors import SettingError
from nntoolbox.training.incremental import IncrementalUpdater, LearningProblem, States
from nntoolbox.training.rule import Epoch, Epochs, Param, norm


def _epochs(
    problem: LearningProblem, present: Callable[[], object], with_gradient: bool = False
) -> Epochs:
    while True:
        w = problem.weights[problem.graph.learnable].copy()
        if problem.objective is None:
            yield Epoch(w, math.nan, stop="" if np.isfinite(w).all() else "diverged")
        elif with_gradient:
            perf, gradient = problem.objective.evaluate(w)
            # Staircase transfer functions have no slope, which says nothing of convergence.
            yield Epoch(w, perf, norm(gradient) if problem.graph.is_smooth else math.nan)
        else:
            yield Epoch(w, problem.objective.value(w))
        present()


def _gathered(columns: Indices, matrix: Array) -> Array:
    """Return a copy of some groups of columns, with the axes group, row and sample."""
    return np.ascontiguousarray(matrix[:, columns].swapaxes(0, 1))


class _Groups:
    """Presents together the columns that have the same label. Groups count in the labels' order.

    Missing values make groups unequal, so each width has a routine of its own.
    """

    def __init__(
        self, problem: LearningProblem, labels: Indices, keeps_outputs: bool = False
    ) -> None:
        if _is_recurrent(problem):
            raise SettingError(
                "This trainer cannot follow a layer's output through time. "
                "Use adapt, or net.trainFcn = 'trains', 'traingdx' or 'trainlm'."
            )
        self._problem = problem
        self._states: States = {}
        self._shown: list[tuple[Indices, Array]] = []  # some columns, and their outputs
        order, sizes = np.argsort(labels, kind="stable"), np.bincount(labels)
        self._widths = sizes[sizes > 0]
        self.count = len(self._widths)
        self._steps = np.empty(self.count, np.intp)  # each group's number among those of its width
        self._routines: dict[int, Routine] = {}
        starts = np.cumsum(self._widths) - self._widths
        for width in set(self._widths.tolist()):
            alike = np.flatnonzero(self._widths == width)
            self._steps[alike] = np.arange(len(alike))
            columns = order[starts[alike, np.newaxis] + np.arange(width)]
            self._routines[width] = Routine(self._record(columns, keeps_outputs))

    def _record(self, columns: Indices, keeps_outputs: bool) -> Tape:
        problem, by_step = self._problem, partial(_gathered, columns)
        forward = Forward(problem.graph, problem.weights, columns.shape[1])
        feeds = problem.samples.feeds
        tape: Tape = [AtStep(load, place, by_step(feeds[k])) for k, place in forward.entries]
        tape += forward.tape + IncrementalUpdater(problem, forward, by_step, self._states).tape
        if keeps_outputs:
            outputs = np.empty((len(columns), *forward.Y.shape))
            self._shown.append((columns, outputs))
            tape.append(AtStep(store, outputs, forward.Y))
        return tape

    def present(self, groups: Indices) -> None:
        """Learn from each group in turn."""
        if len(self._routines) == 1:
            self._routines[self._widths.item(0)].repeat(groups)
            return
        for alike in np.split(groups, np.flatnonzero(np.diff(self._widths[groups])) + 1):
            self._routines[self._widths.item(alike[0])].repeat(self._steps[alike])

    def outputs(self) -> Array:
        """Return the outputs from just before each column's last update, if they are kept."""
        Y = np.empty(self._problem.samples.targets.shape)
        for columns, outputs in self._shown:
            Y[:, columns] = outputs.swapaxes(0, 1)
        return Y


def _is_recurrent(problem: LearningProblem) -> bool:
    return problem.graph.recurs_within(problem.step_of[-1] + 1)


def _in_order(problem: LearningProblem, labels: Indices, with_gradient: bool = False) -> Epochs:
    groups = _Groups(problem, labels)
    return _epochs(problem, partial(groups.present, np.arange(groups.count)), with_gradient)


def in_one_batch(problem: LearningProblem, w: Array, param: Param) -> Epochs:
    """Make one update an epoch, from all the samples."""
    return _in_order(problem, np.zeros_like(problem.step_of), with_gradient=True)


def in_cycles(problem: LearningProblem, w: Array, param: Param) -> Epochs:
    """Update after each sample, in their order."""
    return _in_order(problem, problem.sample_of)


def at_random(problem: LearningProblem, w: Array, param: Param, trainer: str) -> Epochs:
    """Update after each of Q samples, which are shuffled or drawn with replacement."""
    as_shown = bool(problem.objective and param.release.trainr_measures_as_shown)
    groups = _Groups(problem, problem.sample_of, keeps_outputs=as_shown)

    def present() -> None:
        if trainer in param.release.shuffling_trainers:
            groups.present(streams.randperm(groups.count))
        else:
            groups.present((streams.current().uniform(groups.count) * groups.count).astype(np.intp))

    return _measured_as_shown(problem, groups, present) if as_shown else _epochs(problem, present)


def _measured_as_shown(
    problem: LearningProblem, groups: _Groups, present: Callable[[], None]
) -> Epochs:
    """After epoch 0, the performance is that of the outputs from just before each update."""
    objective, performance, (_, T, EW) = problem.objective, problem.performance, problem.samples
    assert objective and performance
    w = problem.weights[problem.graph.learnable].copy()
    yield Epoch(w, objective.value(w))
    while True:
        present()
        w = problem.weights[problem.graph.learnable].copy()
        total = performance.loss(T, groups.outputs(), EW, np.empty(T.shape))
        yield Epoch(w, objective.value_from(float(total), w))


class Adaptation:
    """Learning after each time step, while `timeline` keeps the values from before each update.

    Delayed layer outputs count as constants. The problem must have every column of the data.
    """

    def __init__(self, problem: LearningProblem, layers: list[int] | None = None) -> None:
        steps, width = int(problem.step_of[-1]) + 1, int(problem.sample_of[-1]) + 1
        feeds = problem.samples.feeds
        self.timeline = Timeline(problem.graph, problem.weights, feeds, steps, width, layers)
        updater = IncrementalUpdater(problem, self.timeline.cell, self.timeline.by_step, {})
        self._routine = Routine(self.timeline.tape + updater.tape)

    def run(self) -> None:
        """Make one pass."""
        self._routine.repeat(self.timeline.steps)


def along_time(problem: LearningProblem, w: Array, param: Param) -> Epochs:
    """Update after each time step, in their order."""
    if _is_recurrent(problem):
        return _epochs(problem, Adaptation(problem).run)
    return _in_order(problem, problem.step_of)
