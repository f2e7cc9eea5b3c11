"""Gradients and damped steps against finite differences, over random architectures."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from nntoolbox import TransferFunction, feedforwardnet, mapminmax, patternnet, perform, setwb
from nntoolbox.engine.damped import DualLinearisation
from nntoolbox.engine.kronecker import KroneckerRows, PairedRows, quickest_rows
from nntoolbox.functions.transfer import TRANSFERS


def assert_gradient_is_right(case, slopes):
    def performance(w):
        net = setwb(case.net, w)
        return perform(net, case.T, net(case.X), case.EW)

    perf, gradient = case.objective.evaluate(case.w)
    assert perf == pytest.approx(performance(case.w), rel=1e-12)
    assert_allclose(gradient, slopes(performance, case.w), atol=1e-7 * max(perf, 1), rtol=1e-6)


def assert_steps_are_right(case, slopes):
    w = case.w
    e, J = case.errors(w), -slopes(case.errors, w)
    here = case.objective.linearise(w)
    assert here.sse == pytest.approx(e @ e, rel=1e-12)
    for damping, decay in [(0.5, 0), (0.1, 0.3)]:
        step = np.linalg.solve(J.T @ J + (damping + decay) * np.eye(len(w)), J.T @ e - decay * w)
        assert_allclose(here.step(damping, decay), step, atol=1e-6 * abs(step).max())
    gamma = len(w) - 0.3 * np.trace(np.linalg.inv(J.T @ J + 0.3 * np.eye(len(w))))
    assert here.effective_parameters(0.3) == pytest.approx(gamma, abs=1e-6)
    return here


@pytest.mark.parametrize("seed", range(40))
def test_gradient_of_any_graph(random_case, slopes, seed):
    case = random_case(seed, general=seed % 2, weighted=seed % 3)
    case.net.performFcn = ["mse", "sse", "mae", "sae", "mse"][seed % 5]
    case.net.performParam.regularization = 0.2 * (seed % 4 == 0)
    case.net.performParam.normalization = ["none", "standard", "percent"][seed % 7 % 3]
    assert_gradient_is_right(case, slopes)


@pytest.mark.parametrize("name", [x for x, f in TRANSFERS.entries.items() if f.slope])
def test_gradient_through_each_transfer_function(case_of, slopes, name):
    chance = np.random.default_rng(1)
    net = feedforwardnet(3)
    net.layers[1].transferFcn = name
    assert_gradient_is_right(case_of(net, chance.random((2, 9)), chance.random((2, 9))), slopes)


def test_many_outputs_are_scaled_as_few_are(case_of, slopes):
    chance = np.random.default_rng(5)
    x, t = chance.random((2, 9)), chance.random((40, 9)) * np.arange(1, 41)[:, None]
    case = case_of(feedforwardnet(2), x, t)
    net = case.net
    assert net.design.graph.scalings[0]
    inside = net.LW[2, 1] @ np.tanh(net.IW[1, 1] @ mapminmax(x)[0] + net.b[1]) + net.b[2]
    assert_allclose(net(x), mapminmax("reverse", inside, mapminmax(t)[1]), atol=1e-13)
    assert_gradient_is_right(case, slopes)
    assert_steps_are_right(case, slopes)


def test_gradient_through_a_users_function_and_normprod(case_of, slopes):
    chance = np.random.default_rng(2)
    net = feedforwardnet([3, 2])
    net.layers[1].transferFcn = TransferFunction(np.exp, lambda n, a: a, (0, np.inf))
    net.layerWeights[2, 1].weightFcn = "normprod"
    assert_gradient_is_right(case_of(net, chance.random((2, 9)), chance.random((1, 9))), slopes)


@pytest.mark.parametrize("classes", [1, 3])
def test_gradient_of_crossentropy(case_of, slopes, classes):
    chance = np.random.default_rng(3)
    targets = np.eye(3)[:classes, chance.integers(3, size=15)]
    assert_gradient_is_right(case_of(patternnet(4), chance.random((2, 15)), targets), slopes)


@pytest.mark.parametrize("seed", range(30))
def test_step_of_any_graph(random_case, slopes, seed):
    case = random_case(seed, samples=40, general=seed % 2, weighted=seed % 3)
    assert_steps_are_right(case, slopes)


def test_dual_step_equals_the_plain_formula(random_case, slopes):
    cases = [random_case(seed, samples=4, weighted=seed % 2) for seed in range(25)]
    found = [assert_steps_are_right(case, slopes) for case in cases]
    assert sum(isinstance(here, DualLinearisation) for here in found) > 10


@pytest.mark.parametrize(
    ("inputs", "hidden", "outputs", "rows"),
    [(3, 4, 3, KroneckerRows), (12, 20, 1, PairedRows), (11, 21, 4, PairedRows)],
)
def test_structured_step_equals_the_plain_formula(case_of, slopes, inputs, hidden, outputs, rows):
    chance = np.random.default_rng(4)
    x, t = chance.normal(size=(inputs, 1500)), chance.random((outputs, 1500)) * 3
    net = feedforwardnet(hidden)
    net.biasConnect[2] = outputs != 3
    case = case_of(net, x, t)
    assert quickest_rows(case.net.design.graph, is_weighted=False) is rows
    assert_steps_are_right(case, slopes)
