"""Trainers that only choose the order in which learning functions see the samples."""

import math
from collections.abc import Callable, Iterable

import numpy as np

from nntoolbox import streams
from nntoolbox.arrays import Array, Indices
from nntoolbox.engine.forward import Forward
from nntoolbox.engine.simulate import Timeline
from nntoolbox.errors import SettingError
from nntoolbox.training.contest import Contest
from nntoolbox.training.rule import Epoch, Epochs, Param, norm
from nntoolbox.training.tutor import Course, Tutor

Group = tuple[int, slice | Indices]  # how many columns are shown together, and which


def _epochs(course: Course, teach: Callable[[], object], with_gradient: bool = False) -> Epochs:
    while True:
        w = course.weights[course.graph.learnable].copy()
        if course.objective is None:
            yield Epoch(w, math.nan, stop="" if np.isfinite(w).all() else "diverged")
        elif with_gradient:
            perf, gradient = course.objective.evaluate(w)
            # Staircase transfer functions have no slope, which says nothing of convergence.
            yield Epoch(w, perf, norm(gradient) if course.graph.is_smooth else math.nan)
        else:
            yield Epoch(w, course.objective.value(w))
        teach()


def _groups(labels: Indices) -> list[Group]:
    """Gather the columns that have the same label, in the order of the labels."""
    if np.all(labels[1:] > labels[:-1]):
        return [(1, slice(k, k + 1)) for k in range(len(labels))]
    order = np.argsort(labels, kind="stable")
    return [(len(x), x) for x in np.split(order, np.flatnonzero(np.diff(labels[order])) + 1)]


class _Staff:
    """A tutor for each number of columns, since missing values make groups unequal."""

    def __init__(self, course: Course, groups: list[Group]) -> None:
        if _is_recurrent(course):
            raise SettingError(
                "This trainer cannot follow a layer's output through time. "
                'Use adapt, or net.trainFcn = "trains", "traingdx" or "trainlm".'
            )
        widths = {width for width, _ in groups}
        graph, weights = course.graph, course.weights
        self._tutors = {width: Tutor(course, Forward(graph, weights, width)) for width in widths}
        self._last = self._tutors[groups[0][0]]

    def present(self, groups: Iterable[Group]) -> None:
        for width, columns in groups:
            tutor = self._tutors[width]
            if tutor is not self._last:
                tutor.take_over(self._last)
                self._last = tutor
            tutor.present(columns)


def _is_recurrent(course: Course) -> bool:
    return course.graph.recurs_within(course.step_of[-1] + 1)


def _in_order(course: Course, groups: list[Group], with_gradient: bool = False) -> Epochs:
    staff = _Staff(course, groups)
    return _epochs(course, lambda: staff.present(groups), with_gradient)


def in_one_batch(course: Course, w: Array, param: Param) -> Epochs:
    """Make one update an epoch, from all the samples."""
    return _in_order(course, [(len(course.step_of), slice(None))], with_gradient=True)


def in_cycles(course: Course, w: Array, param: Param) -> Epochs:
    """Update after each sample, in their order."""
    return _in_order(course, _groups(course.sample_of))


def at_random(course: Course, w: Array, param: Param) -> Epochs:
    """Update after each of Q samples, which are drawn with replacement."""
    groups = _groups(course.sample_of)

    def draw() -> list[int]:
        return (streams.current().uniform(len(groups)) * len(groups)).astype(np.intp).tolist()

    if Contest.suits(course):
        contest = Contest(course)
        return _epochs(course, lambda: contest.present(draw()))
    staff = _Staff(course, groups)
    return _epochs(course, lambda: staff.present([groups[k] for k in draw()]))


class Adaptation:
    """Learning after each time step, while `timeline` keeps the values from before each update.

    Delayed layer outputs count as constants. The course must have every column of the data.
    """

    def __init__(self, course: Course, layers: list[int] | None = None) -> None:
        steps, width = int(course.step_of[-1]) + 1, int(course.sample_of[-1]) + 1
        feeds = course.samples.feeds
        self.timeline = Timeline(course.graph, course.weights, feeds, steps, width, layers)
        self._tutor = Tutor(course, self.timeline.cell)

    def run(self) -> None:
        """Make one pass."""
        self.timeline.run(self._tutor.learn)


def along_time(course: Course, w: Array, param: Param) -> Epochs:
    """Update after each time step, in their order."""
    if _is_recurrent(course):
        return _epochs(course, Adaptation(course).run)
    return _in_order(course, _groups(course.step_of))
