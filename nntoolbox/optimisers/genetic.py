"""The genetic algorithm."""

import inspect
import itertools
import math
from collections.abc import Callable
from typing import Any, NoReturn

import numpy as np

from nntoolbox import streams
from nntoolbox.arrays import Array, round_half_up, shape_text
from nntoolbox.errors import DataError, SettingError, UnsupportedError
from nntoolbox.optimisers.charts import plot_option
from nntoolbox.optimisers.genetic_operators import OPERATORS, Population
from nntoolbox.optimisers.local import HYBRID
from nntoolbox.optimisers.search import Box, Search, Stop, finite_mean, for_each_variable
from nntoolbox.optimisers.settings import (
    AMOUNT,
    COUNT,
    FRACTION,
    INTERVAL,
    Choice,
    Formula,
    Option,
    Options,
    function,
    number,
    numbers,
    per_variable,
    shared_options,
    switch,
    word,
)

_FIRST_SPAN = 20.0  # of a variable that lacks a bound
_LACKING = """gacreationlinearfeasible gacreationnonlinearfeasible gacreationuniformint
    gacreationsobol crossoverlaplace mutationpower mutationpositivebasis"""
_KEEP_BITS = ("crossoverscattered", "crossoversinglepoint", "crossovertwopoint", "mutationuniform")


def _operator(name: str, default: str | None) -> Option:
    return Option(function(OPERATORS[name], _LACKING), default)


def _population_size(label: str, value: Any) -> int:
    if np.size(value) > 1:
        raise UnsupportedError(f"{label} must be one number: subpopulations are not supported.")
    return number(2, 10**8, whole=True)(label, value)


_SIZE = Formula("50 when numberOfVariables <= 5, else 200", lambda size: 50 if size <= 5 else 200)

OPTIONS = Options(
    "ga",
    {
        "PopulationType": Option(word("doubleVector bitstring", "custom"), "doubleVector"),
        "PopulationSize": Option(_population_size, _SIZE),
        "InitialPopulationRange": Option(numbers, None, "PopInitRange"),
        "InitialPopulationMatrix": Option(numbers, None, "InitialPopulation"),
        "InitialScoresMatrix": Option(numbers, None, "InitialScores"),
        "EliteCount": Option(COUNT, Formula("0.05*PopulationSize", lambda _: None)),
        "CrossoverFraction": Option(FRACTION, 0.8),
        "CreationFcn": _operator("CreationFcn", "gacreationuniform"),
        "FitnessScalingFcn": _operator("FitnessScalingFcn", "fitscalingrank"),
        "SelectionFcn": _operator("SelectionFcn", "selectionstochunif"),
        "CrossoverFcn": _operator("CrossoverFcn", "crossoverscattered"),
        "MutationFcn": _operator("MutationFcn", None),
        "HybridFcn": HYBRID,
        "MaxGenerations": Option(COUNT, per_variable(100), "Generations"),
        "MaxTime": Option(AMOUNT, math.inf, "TimeLimit"),
        "FitnessLimit": Option(number(), -math.inf),
        "MaxStallGenerations": Option(INTERVAL, 50, "StallGenLimit"),
        "MaxStallTime": Option(AMOUNT, math.inf, "StallTimeLimit"),
        "StallTest": Option(word("averageChange geometricWeighted"), "averageChange"),
        "FunctionTolerance": Option(AMOUNT, 1e-6, "TolFun"),
        "UseVectorized": Option(switch, False, "Vectorized"),
        "PlotFcn": plot_option("gaplot"),
        "PlotInterval": Option(number(1, 10**8, whole=True), 1),
        **shared_options(),
        # As in MATLAB, these act only on subpopulations and constraints, which are refused.
        "MigrationDirection": Option(word("forward both"), "forward"),
        "MigrationInterval": Option(INTERVAL, 20),
        "MigrationFraction": Option(FRACTION, 0.2),
        "ConstraintTolerance": Option(AMOUNT, 1e-3, "TolCon"),
        "InitialPenalty": Option(AMOUNT, 10),
        "PenaltyFactor": Option(AMOUNT, 100),
    },
    refused="NonlinearConstraintAlgorithm NonlinConAlgorithm ParetoFraction DistanceMeasureFcn",
)


def _first_range(search: Search) -> Box:
    given = search.settings.InitialPopulationRange
    if given is None:
        return search.box.made_finite(_FIRST_SPAN)
    if (
        len(np.atleast_1d(given)) != 2
        or not np.isfinite(given).all()
        or np.any(given[0] > given[1])
    ):
        raise SettingError(
            "InitialPopulationRange needs two finite rows: the least values, then the greatest."
        )
    ends = (for_each_variable("InitialPopulationRange", row, search.size) for row in given)
    return Box(*map(search.box.clipped, ends))


def _bound(population: Population, option: str) -> Callable[..., Any]:
    """Return the operator that an option chooses, with its parameters."""
    chosen, parameters = getattr(population.search.settings, option)
    if not isinstance(chosen, str):
        return lambda *arguments: chosen(*arguments, *parameters)
    makes_children = option in ("CrossoverFcn", "MutationFcn")
    if population.has_bits and makes_children and chosen not in _KEEP_BITS:
        raise SettingError(f"{chosen} does not suit a population of bit strings.")
    operator = OPERATORS[option][chosen]
    most = len(inspect.signature(operator).parameters) - 2
    if len(parameters) > most:
        raise SettingError(f"{chosen} takes {most} parameters, but got {len(parameters)}.")
    values = [numbers(f"A parameter of {chosen}", value).squeeze() for value in parameters]
    return lambda *arguments: operator(*arguments, *values)


def _individuals(option: str, made: Any, count: int, size: int) -> Array:
    """Check what an operator made, since it may be the user's own."""
    if np.shape(made) != (count, size):
        raise DataError(
            f"{option} must give {count}×{size} values, but gave {shape_text(np.shape(made))}."
        )
    return made


def _first_generation(search: Search) -> Population:
    settings, population = search.settings, Population(search, _first_range(search))
    creation = _bound(population, "CreationFcn")

    def create(count: int) -> Array:
        return _individuals("CreationFcn", creation(count, population), count, search.size)

    members = search.first_points("InitialPopulationMatrix", settings.PopulationSize, create)
    known = np.ravel([] if settings.InitialScoresMatrix is None else settings.InitialScoresMatrix)
    given = settings.InitialPopulationMatrix
    if len(known) > (0 if given is None else len(np.atleast_2d(given))):
        raise SettingError("InitialScoresMatrix has more rows than InitialPopulationMatrix.")
    population.members = members
    population.scores = np.append(known, search.values(members[len(known) :]))
    return population


def _breeder(population: Population, children: int) -> Callable[[], Array]:
    """Return the function that makes the children of a generation."""
    search = population.search
    if search.settings.MutationFcn is None:
        usual = "mutationadaptfeasible" if search.box.has_bounds else "mutationgaussian"
        search.settings.MutationFcn = Choice("mutationuniform" if population.has_bits else usual)
    scale, select = _bound(population, "FitnessScalingFcn"), _bound(population, "SelectionFcn")
    crossed = round_half_up(search.settings.CrossoverFraction * children)
    ways = [
        (option, _bound(population, option), among, count)
        for option, among, count in [
            ("CrossoverFcn", slice(2 * crossed), crossed),
            ("MutationFcn", slice(2 * crossed, None), children - crossed),
        ]
        if count
    ]

    def breed() -> Array:
        parents = select(scale(population.scores, children + crossed), children + crossed)
        parents = parents[streams.current().uniform(len(parents)).argsort()]
        made = [
            _individuals(option, operator(parents[among], population), count, search.size)
            for option, operator, among, count in ways
        ]
        return search.box.clipped(np.concatenate(made))

    return breed


def _mean_gain(search: Search) -> float:
    """Return the mean relative change of the best score, over MaxStallGenerations."""
    window = search.settings.MaxStallGenerations
    if search.iteration <= window:
        return math.inf
    if search.settings.StallTest == "averageChange":
        return search.recent_gain(window) / window
    best = [row["f(x)"] for row in search.history[: -window - 2 : -1]]
    changes = (abs(new - old) / (1 + abs(old)) for new, old in itertools.pairwise(best))
    return sum(change * 0.5**age for age, change in enumerate(changes)) / window


def evolve(search: Search) -> NoReturn:
    """Each generation is the best of the last, and children by crossover and by mutation."""
    settings = search.settings
    if settings.EliteCount is None:
        settings.EliteCount = math.ceil(settings.PopulationSize / 20)
    if settings.EliteCount >= settings.PopulationSize:
        raise SettingError("EliteCount must be less than PopulationSize.")
    population = _first_generation(search)
    breed = _breeder(population, settings.PopulationSize - settings.EliteCount)
    search.state = lambda: {
        "Generation": search.iteration,
        "Population": population.members.copy(),
        "Score": population.scores.copy(),
        "Best": np.array([row["f(x)"] for row in search.history[1:]]),
        "LastImprovement": search.last_improvement,
        "FunEval": search.evaluations,
    }
    is_noisy = True  # until the elite are seen to score the same twice
    while True:
        scores, order = population.scores, population.scores.argsort(stable=True)
        spread = {"Mean f(x)": finite_mean(scores), "Worst f(x)": scores[order[-1]]}
        search.report(population.members[order[0]], scores[order[0]], **spread)
        if search.fval <= settings.FitnessLimit:
            raise Stop(5, "the best score reached FitnessLimit")
        if _mean_gain(search) <= settings.FunctionTolerance:
            raise Stop(1, "the mean change of the best score is within FunctionTolerance")
        best = order[: settings.EliteCount]
        elite, children = population.members[best], breed()
        elite_scores = search.values(elite) if is_noisy else scores[best]
        is_noisy = is_noisy and not np.array_equal(elite_scores, scores[best])
        population.members = np.concatenate([elite, children])
        population.scores = np.concatenate([elite_scores, search.values(children)])
