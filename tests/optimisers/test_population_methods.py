"""`ga` and `particleswarm` in Python, and the operators that they are made of."""

import itertools

import numpy as np
import pytest

from nntoolbox import ga, particleswarm, rng
from nntoolbox.errors import DataError, SettingError, ToolboxError, ToolboxWarning, UnsupportedError
from nntoolbox.optimisers import genetic_operators as operators
from nntoolbox.optimisers.swarm import best_neighbours

BOTH = pytest.mark.parametrize("solver", [ga, particleswarm])
QUIET = {"Display": "off"}


def bowl(x):
    return ((x - 0.5) ** 2).sum(axis=-1)


@BOTH
@pytest.mark.parametrize("bounds", [{}, {"lb": -5, "ub": 5}, {"lb": [-500, -np.inf]}])
def test_the_defaults_find_a_minimum_from_every_seed(solver, bounds):
    for seed in range(10):
        rng(seed)
        x, fval = solver(bowl, 2, UseVectorized=True, **bounds, **QUIET)
        assert fval == bowl(x) < 1e-2


def test_ga_goes_far_from_its_first_range_where_a_bound_is_missing():
    assert ga(lambda x: bowl(x - 5000), 2, lb=0, **QUIET)[1] < 1e-2


@BOTH
def test_a_seed_repeats_a_run_whether_or_not_it_is_vectorised(solver):
    runs = []
    for seed, is_vectorised in [(1, False), (1, True), (2, True)]:
        rng(seed)
        runs.append(solver(bowl, 2, UseVectorized=is_vectorised, nargout=1, **QUIET).tolist())
    assert runs[0] == runs[1] != runs[2]


@BOTH
def test_every_point_is_within_bounds_and_counted(solver):
    seen = []

    def spoiling(x):
        seen.append(x.copy())
        x[:] = 100  # must not reach the population
        return bowl(seen[-1])

    x, _, flag, output = solver(spoiling, 2, lb=[1, -1], ub=[2, 0], nargout=4, **QUIET)
    assert (np.min(seen, 0) >= [1, -1]).all() and (np.max(seen, 0) <= [2, 0]).all()
    assert (x.round(3).tolist(), flag, output.funccount) == ([1, 0], 1, len(seen))


@pytest.mark.parametrize(
    ("solver", "options", "flag"),
    [
        (ga, {"MaxGenerations": 3}, 0),
        (ga, {"FitnessLimit": 1}, 5),
        (ga, {"MaxTime": 0}, -5),
        (ga, {"MaxStallTime": 0}, -4),
        (ga, {"StallTest": "geometricWeighted"}, 1),
        (ga, {"OutputFcn": lambda state, stage: state.Generation == 2}, -1),
        (particleswarm, {"MaxIter": 3}, 0),
        (particleswarm, {"ObjectiveLimit": 1}, -3),
    ],
)
def test_exit_flags(solver, options, flag):
    assert solver(bowl, 2, options=options, nargout=3, **QUIET)[2] == flag


def test_the_first_population_is_used_and_its_best_is_kept():
    first = {"InitialPopulationMatrix": [[0.5, 0.5]], "InitialPopulationRange": [[8], [9]]}
    x, fval, _, output, population, scores = ga(
        bowl, 2, **first, MaxGenerations=0, PopulationSize=7, nargout=6, **QUIET
    )
    assert (x.tolist(), fval, output.funccount) == ([0.5, 0.5], 0, 7)
    assert (abs(population[1:] - 8.5) <= 0.5).all() and (scores == bowl(population)).all()
    assert ga(bowl, 2, **first, MaxGenerations=5, **QUIET)[1] == 0
    assert particleswarm(bowl, 2, InitialSwarmMatrix=[0.5, 0.5], **QUIET)[1] == 0


@BOTH
def test_nan_ranks_last(solver):
    assert solver(lambda x: bowl(x) if x[0] > 0 else np.nan, 1, lb=-5, ub=5, **QUIET)[1] < 1e-3
    with pytest.warns(ToolboxWarning, match="no point"):
        solver(lambda x: np.nan, 1, **QUIET)


@pytest.mark.parametrize(
    ("option", "name"), [(x, name) for x, names in operators.OPERATORS.items() for name in names]
)
def test_ga_gains_with_each_operator(option, name):
    _, fval = ga(bowl, 3, lb=-5, ub=5, MaxGenerations=30, options={option: name}, **QUIET)
    assert fval < 0.5


def test_bit_strings():
    x, fval = ga(lambda x: -x[::2].sum() + x[1::2].sum(), 12, PopulationType="bitstring", **QUIET)
    assert (x.tolist(), fval) == ([1, 0] * 6, -6)


def test_scaling_and_selection_follow_their_formulas():
    scores = np.array([3.0, 1, 4, 2])
    shares = 1 / np.sqrt([3, 1, 4, 2])
    assert operators.fitscalingrank(scores, 8) == pytest.approx(8 * shares / shares.sum())
    assert operators.fitscalingtop(scores, 8, 2).tolist() == [0, 4, 0, 4]
    assert operators.fitscalingprop(scores, 10).tolist() == [2, 4, 1, 3]
    assert operators.fitscalingshiftlinear(scores, 8, 1.5) == pytest.approx([5 / 3, 3, 1, 7 / 3])
    for select in (operators.selectionstochunif, operators.selectionremainder):
        assert select(np.array([2.0, 0, 1, 3]), 6).tolist() == [0, 0, 2, 3, 3, 3]


def test_leaders_are_drawn_as_if_each_neighbour_were():
    values = np.array([2.0, 0, 4, 1, 3])
    drawn = np.array([best_neighbours(values, 2) for _ in range(3000)])
    for particle in range(5):
        groups = itertools.combinations({*range(5)} - {particle}, 2)
        leaders = [min([particle, *group], key=values.item) for group in groups]
        expected = np.bincount(leaders, minlength=5) / len(leaders)
        assert np.bincount(drawn[:, particle], minlength=5) / 3000 == pytest.approx(
            expected, abs=0.03
        )


@BOTH
@pytest.mark.parametrize("hybrid", ["fmincon", "patternsearch"])
def test_a_hybrid_goes_on_from_the_best_point(solver, hybrid):
    limit = {"MaxGenerations" if solver is ga else "MaxIterations": 1}
    assert solver(bowl, 2, lb=-5, ub=5, HybridFcn=hybrid, **limit, **QUIET)[1] < 1e-10


def test_display_and_plot(capsys):
    from matplotlib import pyplot

    _, fval = ga(bowl, 2, MaxGenerations=4, Display="iter", PlotFcn="gaplotbestf")
    heading, *rows, message = capsys.readouterr().out.strip().splitlines()
    assert "Mean f(x)" in heading and len(rows) == 5 and "MaxGenerations" in message
    best, mean = (line.get_ydata() for line in pyplot.gca().lines)
    assert best[-1] == fval and (np.diff(best) <= 0).all() and (mean >= best).all()


@pytest.mark.parametrize(
    ("arguments", "error", "words"),
    [
        ({"PopulationSiz3": 5}, ToolboxError, "Did you mean 'PopulationSize'"),
        ({"PopulationSize": [20, 20]}, UnsupportedError, "subpopulations"),
        ({"CrossoverFraction": 2}, SettingError, "from 0 to 1"),
        ({"EliteCount": 50}, SettingError, "less than PopulationSize"),
        ({"MutationFcn": "mutationpower"}, UnsupportedError, "mutationpower"),
        ({"MutationFcn": ["mutationuniform", 1, 2]}, SettingError, "takes 1 parameters"),
        ({"InitialPopulationMatrix": np.ones((2, 3))}, SettingError, "2 columns"),
        ({"A": [1, 1], "b": 1}, UnsupportedError, "constraint A"),
        ({"lb": 1, "ub": 0}, SettingError, "between lb and ub"),
        ({"lb": [0, 0, 0]}, SettingError, "each of the 2 variables"),
        ({"lb": 0, "HybridFcn": "fminunc"}, SettingError, "bounds"),
        ({"fun": lambda x: x}, DataError, "one number for each point"),
        ({"fun": lambda x: None}, DataError, "real numbers"),
        ({"fun": lambda x: np.nan, "FunValCheck": "on"}, DataError, "NaN"),
    ],
)
def test_bad_input_is_named(arguments, error, words):
    with pytest.raises(error, match=words):
        ga(**{"fun": bowl, "nvars": 2} | arguments)
