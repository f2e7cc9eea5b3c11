"""How near the run at each position of the random stream comes to a paper's figures."""

import math
from collections.abc import Mapping
from functools import partial
from typing import Any

import numpy as np

from nntoolbox import streams
from nntoolbox.arrays import Array
from nntoolbox.engine.chunks import threads
from nntoolbox.model.net import Network
from nntoolbox.model.problem import Problem, read_data
from nntoolbox.model.simulation import outputs_for
from nntoolbox.study.find_result import Attempt
from nntoolbox.study.parallel_runs import Run, train_run
from nntoolbox.study.positions import streams_at
from nntoolbox.study.printed import CORRELATIONS, FIGURES, Printed
from nntoolbox.study.starts import CountingStream, Recipe
from nntoolbox.toolbox.analysis import regression


class _Replay(streams.Stream):
    """Uniform numbers that were drawn before, to be read from any position."""

    def __init__(self, numbers: Array) -> None:
        super().__init__()
        self._numbers, self.position = numbers, 0

    def uniform(self, *shape: int) -> Array:
        first, self.position = self.position, self.position + math.prod(shape)
        return self._numbers[first : self.position].reshape(shape, order="F").copy()


def _first_performances(recipe: Recipe, trained: Network, numbers: Array, count: int) -> Array:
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


class Trial:
    """Trains a recipe's runs no longer than the `wanted` figures need, and reads those off."""

    def __init__(self, recipe: Recipe, wanted: Mapping[str, Printed]) -> None:
        self._recipe, self._wanted = recipe, wanted
        # A run that outlasts the paper's cannot be the paper's, so it is cut short.
        self.epochs = wanted["epochs"].value + 1 if "epochs" in wanted else math.inf
        if wanted.keys() <= {"perf0", "gradient0"}:
            self.epochs = 0
        self.train = partial(
            train_run, given=recipe.given, held_out=recipe.held_out, epochs=self.epochs
        )

    def attempt(self, run: Run) -> Attempt:
        figures = {name: float(self._figure(name, run)) for name in self._wanted}
        is_cut = figures.get("epochs") == self.epochs
        return Attempt(run.net.release.name, run.n, run.position, figures, is_cut)

    def _figure(self, name: str, run: Run) -> float:
        if name not in CORRELATIONS:
            return FIGURES[name](run.tr)
        presented, targets, _ = self._recipe.data
        assert targets
        samples = run.tr[field] if (field := CORRELATIONS[name]) else slice(None)
        outputs = outputs_for(run.net, presented)
        return regression(targets.stacked[:, samples], outputs[:, samples], "one")[0]

    def rate_runs(self, positions: range) -> list[float]:
        """Train the run at each position, and count its `Attempt.rivals`."""
        recipe = self._recipe
        with recipe.in_release():
            places = streams_at(CountingStream(recipe.release.generator), positions)
            runs = (self.train(recipe.start(stream)) for _, stream in places)
            return [self.attempt(run).rivals(self._wanted) for run in runs]

    def rate_starts(self, trained: Network, stride: int, positions: range) -> list[float]:
        """As `rate_runs`, by perf0 alone, which needs no training. A run draws `stride` numbers."""
        stream = streams.Stream(self._recipe.release.generator)
        stream.skip(positions.start)
        numbers = stream.uniform(len(positions) + 2 * stride)
        performances = _first_performances(self._recipe, trained, numbers, len(positions))
        return np.nan_to_num(
            2 * self._wanted["perf0"].steps_from(performances), nan=np.inf
        ).tolist()
