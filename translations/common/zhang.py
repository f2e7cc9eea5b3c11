"""Zhang's experiments: the listings' loop, for any layer sizes and many seeds at once.

Each array has a last axis with one place for each run, so 100 runs cost little more than one.
Some runs are chaotic, so each sum is taken in an order that does not depend on how many there are.
"""

from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from joblib import Parallel, delayed
from scipy.special import expit
from tqdm import tqdm

from nntoolbox import rand, rng


class System(NamedTuple):
    """A function to learn. Its inputs are columns, and `scale` divides it for training."""

    function: Callable
    training: np.ndarray
    test: np.ndarray
    goal: float
    limit: int  # of epochs; ours
    error_factor: float = 1 / 2
    scale: float = 1
    output_threshold: bool = True


def _line(points):
    return np.linspace(0, 2 * np.pi, points)[None]


def _grid(points):
    return np.reshape(np.meshgrid(*[np.linspace(-5, 5, points)] * 2, indexing="ij"), (2, -1))


SINE = System(lambda x: np.sin(x[0]), _line(9), _line(361), goal=0.01, limit=50000)
ABS_SINE = SINE._replace(function=lambda x: np.abs(np.sin(x[0])))
ROSENBROCK = System(
    lambda x: 100 * (x[0] - x[1] ** 2) ** 2 + (1 - x[0]) ** 2,  # as the listing has it
    _grid(9),
    _grid(361),
    goal=1e-4,
    limit=5000,
    error_factor=1 / 81 / 2,
    scale=90036,
    output_threshold=False,
)


class Experiment(NamedTuple):
    """One of the paper's settings, and the numbers of its figures."""

    system: System
    hidden: list[int]
    rate: float
    figures: str
    seed: int = 0  # for the figures; 0 is MATLAB's start-up state


EXPERIMENTS = {
    "sin, 3 neurons": Experiment(SINE, [3], 0.2, "2-3"),
    "sin, 5 neurons": Experiment(SINE, [5], 0.2, "4-5"),
    "sin, 7 neurons": Experiment(SINE, [7], 0.2, "8-9"),
    "sin, 5 neurons, rate 0.5": Experiment(SINE, [5], 0.5, "6-7"),
    "sin, 5 neurons, rate 1": Experiment(SINE, [5], 1, ""),
    "abs(sin), 4 neurons": Experiment(ABS_SINE, [4], 0.2, "10-11", seed=8),
    "Rosenbrock, 1 layer": Experiment(ROSENBROCK, [4], 0.2, "12-13"),
    "Rosenbrock, 2 layers": Experiment(ROSENBROCK, [4, 4], 0.2, "14-15"),
    "Rosenbrock, 4 layers": Experiment(ROSENBROCK, [4, 4, 4, 4], 0.2, "16-17"),
}


class Run(NamedTuple):
    """One training: e after each epoch, and the final weights and thresholds of each layer."""

    system: System
    E: np.ndarray
    layers: list

    @property
    def converged(self):
        return self.E[-1] <= self.system.goal

    def test_error(self):
        """Return the desired output less the network's, at each test point."""
        with np.errstate(all="ignore"):
            y = _forward(self.layers, self.system.test)[-1][0]
        return self.system.function(self.system.test) - y * self.system.scale


def _start(system, hidden, seed):
    """Draw as the listings do: all the weights, and then all the thresholds."""
    rng(seed)
    sizes = [len(system.training), *hidden, 1]
    weights = [rand(rows, columns) for columns, rows in pairwise(sizes)]
    thresholds = [rand(rows, 1).ravel() for rows in sizes[1:]]
    thresholds[-1] *= system.output_threshold
    return weights, thresholds


def _forward(layers, x):
    """Return the input and each layer's output. The last layer is linear."""
    outputs = [x]
    for k, (w, theta) in enumerate(layers, 1):
        s = (w * outputs[-1]).sum(axis=1) - theta
        outputs.append(s if k == len(layers) else expit(s))
    return outputs


def _epoch(system, layers, u):
    """Learn from each sample in turn, and return each run's e."""
    targets, squares = system.function(system.training) / system.scale, 0
    for x, d in zip(system.training.T[:, :, None], targets):
        *inputs, y = _forward(layers, x)
        delta = d - y
        squares += delta[0] ** 2
        for (w, theta), x in zip(layers[::-1], inputs[::-1]):
            step = u * delta
            if x is not inputs[0]:
                delta = (w * delta[:, None]).sum(axis=0) * x * (1 - x)
            w += step[:, None] * x
            if system.output_threshold or x is not inputs[-1]:
                theta -= step
    return system.error_factor * squares


def _some(layers, runs):
    return [(w.take(runs, axis=-1), theta.take(runs, axis=-1)) for w, theta in layers]


def learn(experiment, seeds, limit=None):
    """Return one `Run` for each seed. A run ends at the goal, at the limit, or on overflow."""
    system, limit = experiment.system, limit or experiment.system.limit
    weights, thresholds = zip(*(_start(system, experiment.hidden, seed) for seed in seeds))
    layers = [(np.dstack(w), np.column_stack(t)) for w, t in zip(zip(*weights), zip(*thresholds))]
    E, going, runs = np.zeros((len(seeds), limit)), np.arange(len(seeds)), {}
    for T in range(1, limit + 1):
        with np.errstate(all="ignore"):
            E[going, T - 1] = e = _epoch(system, layers, experiment.rate)
        ended = (e <= system.goal) | ~np.isfinite(e) | (limit == T)
        if ended.any():
            for k in np.flatnonzero(ended):
                runs[going[k]] = Run(system, E[going[k], :T], _some(layers, [k]))
            going, layers = going[~ended], _some(layers, np.flatnonzero(~ended))
        if not len(going):
            break
    return [runs[k] for k in range(len(seeds))]


def learn_all(seeds=None, limit=None):
    """Return each experiment's runs by its name: from `seeds`, or else from its own seed."""
    jobs = (delayed(learn)(x, seeds or [x.seed], limit) for x in EXPERIMENTS.values())
    results = Parallel(n_jobs=-1, return_as="generator")(jobs)
    bar = tqdm(results, "Experiments", len(EXPERIMENTS), leave=False, disable=None)
    return dict(zip(EXPERIMENTS, bar, strict=True))
