"""The performance at epoch 0, for a network made at each position of the random stream."""

import math
from typing import Any

import numpy as np

from nntoolbox import streams
from nntoolbox.arrays import Array
from nntoolbox.engine.chunks import threads
from nntoolbox.model.net import Network
from nntoolbox.model.problem import Problem, read_data
from nntoolbox.study.starts import Recipe


class _Replay(streams.Stream):
    """Uniform numbers that were drawn before, to be read from any position."""

    def __init__(self, numbers: Array) -> None:
        super().__init__()
        self._numbers, self.position = numbers, 0

    def uniform(self, *shape: int) -> Array:
        first, self.position = self.position, self.position + math.prod(shape)
        return self._numbers[first : self.position].reshape(shape, order="F").copy()


def first_performances(recipe: Recipe, trained: Network, numbers: Array, count: int) -> Array:
    """Return perf0 for the networks that begin at each of the first `count` of some `numbers`.

    `trained` is any run's result, since a trainer may change the performance function.
    """
    performances, replay = np.empty(count), _Replay(numbers)
    objective: Any = None
    with recipe.in_release(), streams.using(replay), threads.managed(), np.errstate(all="ignore"):
        for position in range(count):
            replay.position = position
            net = recipe.network()
            learnable = trained.design.graph.learnable
            if objective is None or recipe.divides or not isinstance(learnable, slice):
                problem = Problem(*read_data(trained.with_weights(net.flat), recipe.given))
                objective = problem.objective(recipe.division().masks[0])
            performances[position] = objective.value(net.flat[learnable])
    return performances
