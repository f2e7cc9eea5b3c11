"""Trainers that only choose the order in which learning functions see the samples."""

import math
from collections.abc import Callable, Iterable

import numpy as np

from nntoolbox import streams
from nntoolbox.arrays import Array, Indices
from nntoolbox.engine.forward import Forward
from nntoolbox.engine.simulate import Timeline
from nntoolbox.errors import SettingError
from nntoolbox.training.incremental import IncrementalUpdater, LearningProblem
from nntoolbox.training.online_competitive import CompetitiveUpdater, reads_classes
from nntoolbox.training.rule import Epoch, Epochs, Param, norm

Group = tuple[int, slice | Indices]  # how many columns are shown together, and which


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


def _groups(labels: Indices) -> list[Group]:
    """Gather the columns that have the same label, in the order of the labels."""
    if np.all(labels[1:] > labels[:-1]):
        return [(1, slice(k, k + 1)) for k in range(len(labels))]
    order = np.argsort(labels, kind="stable")
    return [(len(x), x) for x in np.split(order, np.flatnonzero(np.diff(labels[order])) + 1)]


class _Updaters:
    """An updater for each number of columns, since missing values make groups unequal."""

    def __init__(self, problem: LearningProblem, groups: list[Group]) -> None:
        if _is_recurrent(problem):
            raise SettingError(
                "This trainer cannot follow a layer's output through time. "
                "Use adapt, or net.trainFcn = 'trains', 'traingdx' or 'trainlm'."
            )
        widths = {width for width, _ in groups}
        graph, weights = problem.graph, problem.weights
        self._by_width = {
            width: IncrementalUpdater(problem, Forward(graph, weights, width)) for width in widths
        }
        self._last = self._by_width[groups[0][0]]

    def present(self, groups: Iterable[Group], outputs: Array | None = None) -> None:
        """Learn from each group in turn. Any `outputs` get those from before its update."""
        for width, columns in groups:
            updater = self._by_width[width]
            if updater is not self._last:
                updater.take_over(self._last)
                self._last = updater
            updater.present(columns)
            if outputs is not None:
                outputs[:, columns] = updater.outputs


def _is_recurrent(problem: LearningProblem) -> bool:
    return problem.graph.recurs_within(problem.step_of[-1] + 1)


def _in_order(problem: LearningProblem, groups: list[Group], with_gradient: bool = False) -> Epochs:
    updaters = _Updaters(problem, groups)
    return _epochs(problem, lambda: updaters.present(groups), with_gradient)


def in_one_batch(problem: LearningProblem, w: Array, param: Param) -> Epochs:
    """Make one update an epoch, from all the samples."""
    return _in_order(problem, [(len(problem.step_of), slice(None))], with_gradient=True)


def in_cycles(problem: LearningProblem, w: Array, param: Param) -> Epochs:
    """Update after each sample, in their order."""
    return _in_order(problem, _groups(problem.sample_of))


def at_random(problem: LearningProblem, w: Array, param: Param, trainer: str) -> Epochs:
    """Update after each of Q samples, which are shuffled or drawn with replacement."""
    groups = _groups(problem.sample_of)

    def draw() -> list[int]:
        if trainer in param.release.shuffling_trainers:
            return streams.randperm(len(groups)).tolist()
        return (streams.current().uniform(len(groups)) * len(groups)).astype(np.intp).tolist()

    if problem.objective and param.release.trainr_measures_as_shown:
        return _measured_as_shown(problem, groups, draw)
    if CompetitiveUpdater.suits(problem):
        competitive = CompetitiveUpdater(problem)
        return _epochs(problem, lambda: competitive.present(draw()))
    updaters = _Updaters(problem, groups)
    return _epochs(problem, lambda: updaters.present([groups[k] for k in draw()]))


def _measured_as_shown(
    problem: LearningProblem, groups: list[Group], shuffle: Callable[[], list[int]]
) -> Epochs:
    """After epoch 0, the performance is that of the outputs from just before each update."""
    objective, performance, (_, T, EW) = problem.objective, problem.performance, problem.samples
    assert objective and performance and T is not None
    is_lvq = CompetitiveUpdater.suits(problem) and reads_classes(problem)
    competitive = CompetitiveUpdater(problem) if is_lvq else None
    updaters = _Updaters(problem, groups)
    w, outputs = problem.weights[problem.graph.learnable].copy(), np.empty(T.shape)
    yield Epoch(w, objective.value(w))
    while True:
        order = shuffle()
        if competitive:
            classes = problem.graph.nodes[1].block(problem.weights)
            outputs[:, order] = classes[competitive.present(order)].T
        else:
            updaters.present([groups[k] for k in order], outputs)
        w = problem.weights[problem.graph.learnable].copy()
        yield Epoch(w, objective.value_from(performance.loss(T, outputs, EW, np.empty(T.shape)), w))


class Adaptation:
    """Learning after each time step, while `timeline` keeps the values from before each update.

    Delayed layer outputs count as constants. The problem must have every column of the data.
    """

    def __init__(self, problem: LearningProblem, layers: list[int] | None = None) -> None:
        steps, width = int(problem.step_of[-1]) + 1, int(problem.sample_of[-1]) + 1
        feeds = problem.samples.feeds
        self.timeline = Timeline(problem.graph, problem.weights, feeds, steps, width, layers)
        self._updater = IncrementalUpdater(problem, self.timeline.cell)

    def run(self) -> None:
        """Make one pass."""
        self.timeline.run(self._updater.learn)


def along_time(problem: LearningProblem, w: Array, param: Param) -> Epochs:
    """Update after each time step, in their order."""
    if _is_recurrent(problem):
        return _epochs(problem, Adaptation(problem).run)
    return _in_order(problem, _groups(problem.step_of))
