"""A short cut for the usual competitive networks, when they learn from one sample at a time.

An updater spends most of such a step on outputs that are 0 for every neuron but one. Here the
winner is a number, and the differences that found it also move the weights.
"""

from collections.abc import Callable, Iterable
from itertools import count
from typing import Any

import numpy as np

from nntoolbox.arrays import Array
from nntoolbox.functions.transfer import PURELIN, TRANSFERS
from nntoolbox.functions.weighting import WEIGHTINGS
from nntoolbox.training.incremental import LearningBlock, LearningProblem
from nntoolbox.training.learners import LEARNERS, map_schedule

Move = Callable[[int, int, Array], None]  # given the sample, its winner, and p − w for each neuron

_COVERED = [("learnk",), ("learncon", "learnk"), ("learnsom",), ("learnlv1",)]


def _rules(problem: LearningProblem) -> tuple[str, ...]:
    names = {learner.rule: name for name, learner in LEARNERS.entries.items()}
    return tuple(
        names[learning.learner.rule] if not learning.layer else ""
        for learning in problem.learning_blocks
    )


def reads_classes(problem: LearningProblem) -> bool:
    """Whether the output is a plain linear layer that only the competitive one feeds."""
    first, last = problem.graph.nodes[0], problem.graph.nodes[-1]
    return (
        len(problem.graph.nodes) == 2
        and [(x.layer, x.matrix is None) for x in problem.graph.readouts] == [(1, True)]
        and list(last.taps) == [(True, 0, 0)]
        and (last.columns, last.is_dense, last.transfer) == (first.size, True, PURELIN)
    )


class CompetitiveUpdater:
    """Does what an `IncrementalUpdater` would, for a problem that it `suits`."""

    def __init__(self, problem: LearningProblem) -> None:
        node, learning = problem.graph.nodes[0], problem.learning_blocks[-1]
        block = node.block(problem.weights)
        self._W = block[learning.columns]  # one column for each neuron
        self._b = block[0] if node.has_bias else None
        self._conscience = problem.learning_blocks[0].param
        self._samples = problem.samples.feeds[0].T[:, :, np.newaxis].copy()
        movers = {"learnk": self._kohonen, "learnsom": self._map, "learnlv1": self._lvq}
        self._move = movers[_rules(problem)[-1]](problem, learning)

    @staticmethod
    def suits(problem: LearningProblem) -> bool:
        """Whether the network is as a competitive constructor makes it."""
        graph, rules = problem.graph, _rules(problem)
        node = graph.nodes[0]
        return (
            rules in _COVERED
            and [learning.columns.start for learning in problem.learning_blocks]
            == list(range(len(rules)))
            and node.has_bias == (len(rules) == 2)
            and (node.transfer, node.net_input) == (TRANSFERS["compet"], np.add)
            and [link.function for link in node.links] == [WEIGHTINGS["negdist"]]
            and list(node.taps) == graph.taps == [(False, 0, 0)]
            and not problem.step_of.any()
            and problem.samples.error_weights is None
            and (rules != ("learnlv1",) or reads_classes(problem))
        )

    def _kohonen(self, problem: LearningProblem, learning: LearningBlock) -> Move:
        neurons, lr = list(self._W.T), np.array(learning.param.lr)

        def move(sample: int, winner: int, towards: Array) -> None:
            neurons[winner] += towards[:, winner] * lr

        return move

    def _lvq(self, problem: LearningProblem, learning: LearningBlock) -> Move:
        neurons, lr = list(self._W.T), learning.param.lr
        is_right = problem.graph.nodes[1].block(problem.weights) @ problem.samples.targets > 0.5

        def move(sample: int, winner: int, towards: Array) -> None:
            neurons[winner] += towards[:, winner] * (lr if is_right[winner, sample] else -lr)

        return move

    def _map(self, problem: LearningProblem, learning: LearningBlock) -> Move:
        away, widest, shown = list(learning.distances.T), float(learning.distances.max()), count()

        def move(sample: int, winner: int, towards: Array) -> None:
            radius, rate = map_schedule(next(shown), widest, learning.param)
            rates = np.where(away[winner] < radius, rate, 0.0)
            rates[winner] += rate
            towards *= rates
            self._W += towards

        return move

    def present(self, drawn: Iterable[int]) -> list[Any]:
        """Learn from each of some samples in turn, and return their winners."""
        W, b, winners = self._W, self._b, []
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
            winners.append(winner)
        return winners
