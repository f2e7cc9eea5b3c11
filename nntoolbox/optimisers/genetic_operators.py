"""The steps of a generation, by MATLAB's names. Individuals are rows, and low scores are good."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from nntoolbox import streams
from nntoolbox.arrays import Array, Indices, round_half_up
from nntoolbox.optimisers.search import Box, Search


@dataclass
class Population:
    """The present generation, and what the operators need to know of the run."""

    search: Search
    first_range: Box
    members: Array = field(init=False)
    scores: Array = field(init=False)
    step: float = 1.0  # the size of mutations, as a part of their size at the start

    @property
    def has_bits(self) -> bool:
        return self.search.settings.PopulationType == "bitstring"


def _uniform(*shape: int) -> Array:
    return streams.current().uniform(*shape)


def _whole_below(limit: int, *shape: int) -> Indices:
    return (limit * _uniform(*shape)).astype(np.intp)


def gacreationuniform(count: int, population: Population) -> Array:
    """Draw individuals evenly from the first range."""
    box, draws = population.first_range, _uniform(count, population.search.size)
    return draws.round() if population.has_bits else box.low + box.width * draws


# Scaling turns scores into the count of children that each individual can expect.


def fitscalingrank(scores: Array, parents: int) -> Array:
    """The individual of rank r gets a share of 1/√r."""
    shares = np.empty(len(scores))
    shares[scores.argsort(stable=True)] = np.arange(1, len(scores) + 1) ** -0.5
    return shares * (parents / shares.sum())


def _merits(scores: Array) -> Array:
    """Mirror the scores about their mean, so that more is better and none is negative."""
    finite = scores[np.isfinite(scores)]
    if not len(finite) or not np.ptp(finite):
        return np.ones(len(scores))
    merits = 2 * finite.mean() - scores.clip(finite.min(), finite.max())
    return merits - min(merits.min(), 0)


def fitscalingprop(scores: Array, parents: int) -> Array:
    """Shares are in proportion to the scores."""
    merits = _merits(scores)
    return merits * (parents / merits.sum())


def fitscalingtop(scores: Array, parents: int, quantity: float = 0.4) -> Array:
    """The best share equally. `quantity` is their count, or their part of the population."""
    count = max(round_half_up(quantity * len(scores) if quantity < 1 else quantity), 1)
    is_top = scores.argsort(stable=True).argsort() < count
    return is_top * (parents / is_top.sum())


def fitscalingshiftlinear(scores: Array, parents: int, rate: float = 2) -> Array:
    """The best gets `rate` times the mean share, or less if another's would be negative."""
    above = _merits(scores) - _merits(scores).mean()
    slope = min((rate - 1) / above.max(), -1 / above.min()) if above.min() < 0 < above.max() else 0
    return (1 + slope * above).clip(0) * (parents / len(scores))


# Selection picks the parents.


def _on_wheel(shares: Array, places: Array) -> Indices:
    ends = shares.cumsum()
    return ends.searchsorted(places * ends[-1], "right").clip(max=len(shares) - 1)


def selectionstochunif(shares: Array, count: int) -> Indices:
    """Take equal steps along the shares, from a random start."""
    return _on_wheel(shares, (_uniform(1) + np.arange(count)) / count)


def selectionroulette(shares: Array, count: int) -> Indices:
    """Draw each parent with a chance in proportion to its share."""
    return _on_wheel(shares, _uniform(count))


def selectionremainder(shares: Array, count: int) -> Indices:
    """Give each the whole part of its share, and draw the rest by the fractions."""
    sure = np.arange(len(shares)).repeat(shares.astype(np.intp))[:count]
    return np.append(sure, selectionroulette(shares % 1, count - len(sure)))


def selectionuniform(shares: Array, count: int) -> Indices:
    """Draw parents with no regard to their scores."""
    return _whole_below(len(shares), count)


def selectiontournament(shares: Array, count: int, size: float = 4) -> Indices:
    """Each parent is the best of `size` random individuals."""
    players = _whole_below(len(shares), count, int(size))
    return players[np.arange(count), shares[players].argmax(axis=1)]


# Crossover makes one child of each two parents.


def _couples(parents: Indices, population: Population) -> tuple[Array, Array]:
    return population.members[parents[::2]], population.members[parents[1::2]]


def crossoverscattered(parents: Indices, population: Population) -> Array:
    """Each gene comes from either parent."""
    first, second = _couples(parents, population)
    return np.where(_uniform(*first.shape) < 0.5, first, second)


def _is_past_cut(count: int, size: int) -> Any:
    return np.arange(size) > _whole_below(max(size - 1, 1), count, 1)


def crossoversinglepoint(parents: Indices, population: Population) -> Array:
    """The genes after a random cut come from the second parent."""
    first, second = _couples(parents, population)
    return np.where(_is_past_cut(*first.shape), second, first)


def crossovertwopoint(parents: Indices, population: Population) -> Array:
    """The genes between two random cuts come from the second parent."""
    first, second = _couples(parents, population)
    start, end = _whole_below(first.shape[1], 2, len(first), 1)
    genes = np.arange(first.shape[1])
    return np.where((genes > start) != (genes > end), second, first)


def crossoverintermediate(parents: Indices, population: Population, ratio: Any = 1) -> Array:
    """Each gene moves a random part of `ratio` times the way to the second parent."""
    first, second = _couples(parents, population)
    return first + _uniform(*first.shape) * np.ravel(ratio) * (second - first)


def crossoverarithmetic(parents: Indices, population: Population) -> Array:
    """The child is a random point on the line between its parents."""
    first, second = _couples(parents, population)
    return first + _uniform(len(first), 1) * (second - first)


def crossoverheuristic(parents: Indices, population: Population, ratio: float = 1.2) -> Array:
    """The child lies `ratio` times the way from the worse parent to the better."""
    first, second = _couples(parents, population)
    is_first_better = population.scores[parents[::2]] < population.scores[parents[1::2]]
    part = np.where(is_first_better, 1 - ratio, ratio)[:, np.newaxis]
    return first + part * (second - first)


# Mutation makes one child of each parent.


def mutationgaussian(
    parents: Indices, population: Population, scale: float = 1, shrink: float = 1
) -> Array:
    """Add noise of `scale` times the first range. Generation k of n shrinks it by shrink·k/n."""
    search, genes = population.search, population.members[parents]
    population.step *= 1 - shrink * (search.iteration + 1) / search.settings.MaxGenerations
    spread = scale * population.step * population.first_range.width
    return genes + spread * streams.current().normal(*genes.shape)


def mutationuniform(parents: Indices, population: Population, rate: float = 0.01) -> Array:
    """With a chance of `rate`, each gene is drawn anew, or flipped if it is a bit."""
    genes = population.members[parents]
    changed = 1 - genes if population.has_bits else gacreationuniform(len(genes), population)
    return np.where(_uniform(*genes.shape) < rate, changed, genes)


_LONGEST_MOVE = 0.25  # at a step of 1, as a part of the first range
_LEAST_STEP, _MOST_OPEN_STEP = 1e-3, 1e6  # a step passes 1 only where a bound is missing
_ONE_GENE, _LONG = 0.7, 0.4  # the parts of the children that move one gene, and that move far


def mutationadaptfeasible(parents: Indices, population: Population) -> Array:
    """Step in a random direction. Steps grow after a generation that gains, and else shrink.

    Some children always take a long step, so that a run can leave a local minimum.
    """
    search, genes = population.search, population.members[parents]
    count, size = genes.shape
    most = 1 if np.isfinite(search.box.width).all() else _MOST_OPEN_STEP
    population.step = min(max(population.step * (0.5 if search.stall else 2), _LEAST_STEP), most)
    breadth, shortness = _uniform(2, count, 1)
    moves = _uniform(count, size) < (breadth - _ONE_GENE) / (1 - _ONE_GENE)
    moves[np.arange(count), _whole_below(size, count)] = True
    direction = moves * (2 * _uniform(count, size) - 1) / moves.sum(axis=1, keepdims=True)
    length = _LONGEST_MOVE * population.step ** np.maximum((shortness - _LONG) / (1 - _LONG), 0)
    return genes + length * population.first_range.width * direction


def _by_name(*operators: Callable[..., Any]) -> dict[str, Callable[..., Any]]:
    return {operator.__name__: operator for operator in operators}


OPERATORS = {
    "CreationFcn": _by_name(gacreationuniform),
    "FitnessScalingFcn": _by_name(
        fitscalingrank, fitscalingprop, fitscalingtop, fitscalingshiftlinear
    ),
    "SelectionFcn": _by_name(
        *(selectionstochunif, selectionroulette, selectionremainder),
        *(selectionuniform, selectiontournament),
    ),
    "CrossoverFcn": _by_name(
        *(crossoverscattered, crossoversinglepoint, crossovertwopoint),
        *(crossoverintermediate, crossoverarithmetic, crossoverheuristic),
    ),
    "MutationFcn": _by_name(mutationgaussian, mutationuniform, mutationadaptfeasible),
}
