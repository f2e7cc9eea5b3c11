"""A short cut for the usual competitive networks, when they learn from one sample at a time.

A tutor spends most of such a step on outputs that are 0 for every neuron but one. Here the
winner is a number, and the differences that found it also move the weights.
"""

from collections.abc import Callable, Iterable
from itertools import count

import numpy as np

from nntoolbox.arrays import Array
from nntoolbox.functions.transfer import PURELIN, TRANSFERS
from nntoolbox.functions.weighting import WEIGHTINGS
from nntoolbox.training.learners import LEARNERS, map_schedule
from nntoolbox.training.tutor import Course, Pupil

Move = Callable[[int, int, Array], None]  # given the sample, its winner, and p − w for each neuron

_COVERED = [("learnk",), ("learncon", "learnk"), ("learnsom",), ("learnlv1",)]


def _rules(course: Course) -> tuple[str, ...]:
    names = {learner.rule: name for name, learner in LEARNERS.entries.items()}
    return tuple(names[pupil.learner.rule] if not pupil.layer else "" for pupil in course.pupils)


def _reads_classes(course: Course) -> bool:
    """Whether the output is a plain linear layer that only the competitive one feeds."""
    first, last = course.graph.nodes[0], course.graph.nodes[-1]
    return (
        len(course.graph.nodes) == 2
        and [(x.layer, x.matrix is None) for x in course.graph.readouts] == [(1, True)]
        and list(last.taps) == [(True, 0, 0)]
        and (last.columns, last.is_dense, last.transfer) == (first.size, True, PURELIN)
    )


class Contest:
    """Does what a `Tutor` would, for a course that it `suits`."""

    def __init__(self, course: Course) -> None:
        node, pupil = course.graph.nodes[0], course.pupils[-1]
        block = node.block(course.weights)
        self._W = block[pupil.columns]  # one column for each neuron
        self._b = block[0] if node.has_bias else None
        self._conscience = course.pupils[0].param
        self._samples = course.samples.feeds[0].T[:, :, np.newaxis].copy()
        movers = {"learnk": self._kohonen, "learnsom": self._map, "learnlv1": self._lvq}
        self._move = movers[_rules(course)[-1]](course, pupil)

    @staticmethod
    def suits(course: Course) -> bool:
        """Whether the network is as a competitive constructor makes it."""
        graph, rules = course.graph, _rules(course)
        node = graph.nodes[0]
        return (
            rules in _COVERED
            and [pupil.columns.start for pupil in course.pupils] == list(range(len(rules)))
            and node.has_bias == (len(rules) == 2)
            and (node.transfer, node.net_input) == (TRANSFERS["compet"], np.add)
            and [link.function for link in node.links] == [WEIGHTINGS["negdist"]]
            and list(node.taps) == graph.taps == [(False, 0, 0)]
            and not course.step_of.any()
            and course.samples.error_weights is None
            and (rules != ("learnlv1",) or _reads_classes(course))
        )

    def _kohonen(self, course: Course, pupil: Pupil) -> Move:
        neurons, lr = list(self._W.T), np.array(pupil.param.lr)

        def move(sample: int, winner: int, towards: Array) -> None:
            neurons[winner] += towards[:, winner] * lr

        return move

    def _lvq(self, course: Course, pupil: Pupil) -> Move:
        neurons, lr = list(self._W.T), pupil.param.lr
        is_right = course.graph.nodes[1].block(course.weights) @ course.samples.targets > 0.5

        def move(sample: int, winner: int, towards: Array) -> None:
            neurons[winner] += towards[:, winner] * (lr if is_right[winner, sample] else -lr)

        return move

    def _map(self, course: Course, pupil: Pupil) -> Move:
        away, widest, shown = list(pupil.distances.T), float(pupil.distances.max()), count()

        def move(sample: int, winner: int, towards: Array) -> None:
            radius, rate = map_schedule(next(shown), widest, pupil.param)
            rates = np.where(away[winner] < radius, rate, 0.0)
            rates[winner] += rate
            towards *= rates
            self._W += towards

        return move

    def present(self, drawn: Iterable[int]) -> None:
        """Learn from each of some samples in turn."""
        W, b = self._W, self._b
        for sample in drawn:
            towards = self._samples[sample] - W
            squares = np.add.reduce(towards * towards)
            if b is None:
                winner = squares.argmin()
            else:
                winner = (b - np.sqrt(squares)).argmax()
                wins = (1 - self._conscience.lr) / b
                wins[winner] += self._conscience.lr / np.e
                np.reciprocal(wins, b)
            self._move(sample, winner, towards)
