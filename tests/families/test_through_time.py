"""Derivatives through time against finite differences, over random recurrent networks."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from nntoolbox import *
from nntoolbox.engine import recurrent
from nntoolbox.model.problem import Given, Problem, read_data
from nntoolbox.training.trainers import TRAINERS

OPTIMISERS = [name for name, trainer in TRAINERS.entries.items() if not trainer.uses_learners]


def some_delays(chance, least):
    return np.sort(chance.choice(range(least, 4), chance.integers(1, 3), replace=False))


def random_network(chance, general):
    layers = chance.integers(1, 4)
    net = network(1, layers)
    for i in range(1, layers + 1):
        net.layers[i].size = chance.integers(1, 3) + (i == 1)
        net.layers[i].transferFcn = str(chance.choice(["tansig", "logsig", "purelin", "radbas"]))
        net.biasConnect[i] = chance.random() < 0.8
        net.outputConnect[i] = i == layers or chance.random() < 0.3
        net.inputConnect[i, 1] = i == 1 or chance.random() < 0.3
        if net.inputConnect[i, 1]:
            net.inputWeights[i, 1].delays = some_delays(chance, 0)
        for j in range(1, layers + 1):
            if j == i - 1 or (i, j) == (1, layers) or chance.random() < 0.4:
                net.layerConnect[i, j] = True
                net.layerWeights[i, j].delays = some_delays(chance, int(j >= i))
                if general:
                    net.layerWeights[i, j].weightFcn = str(chance.choice(["dotprod", "negdist"]))
                    net.layerWeights[i, j].learn = chance.random() < 0.8
    for port in filter(None, [*net.inputs, *net.outputs]):
        port.processFcns = ["mapminmax"][: chance.integers(2)]
    return net


def random_cell(chance, sizes, steps, width):
    return Cell([[chance.random((size, width)) for _ in range(steps)] for size in sizes])


def random_case(seed):
    chance = np.random.default_rng(seed)
    net, steps, width = random_network(chance, seed % 2), chance.integers(2, 10), 1 + seed % 3
    X = random_cell(chance, [2], steps, width)
    T, EW = (random_cell(chance, net.design.output_sizes, steps, width) for _ in range(2))
    net = configure(net, X, T)
    Xi = random_cell(chance, [2], net.numInputDelays, width)
    Ai = random_cell(chance, [layer.size for layer in net.layers], net.numLayerDelays, width)
    net = setwb(net, chance.normal(0, 0.5, net.numWeightElements))
    return net, Given(X, T, Xi, Ai, EW)


def closed_loop_case(trainFcn="trainlm"):
    x = np.random.default_rng(0).uniform(0, 4, 30)
    X, T = con2seq(x), con2seq(np.convolve(x, [0, 1, 0.5, 0.3])[:30])
    net = closeloop(narxnet([1, 2], [1, 2], 3, "open", trainFcn))
    Xs, Xi, Ai, Ts = preparets(net, X, [], T)
    net = configure(net, Xs, Ts)
    return setwb(net, getwb(net) / 3), Given(Xs, Ts, Xi, Ai, con2seq(np.ones(28)))


def differences(net, given):
    """Return the weighted errors and their Jacobian by way of `sim` alone."""

    def errors(w):
        Y = setwb(net, w)(given.X, given.Xi, given.Ai)
        return ((cell2mat(given.T) - cell2mat(Y)) * np.sqrt(cell2mat(given.EW))).ravel()

    w = getwb(net)
    return errors(w), np.array(
        [errors(w - h) - errors(w + h) for h in np.eye(len(w)) * 1e-6]
    ).T / 2e-6


def assert_derivatives_are(e, J, net, given):
    objective = Problem(*read_data(net, given)).objective(np.ones((1, 1), bool))
    w = getwb(net)
    perf, gradient = objective.evaluate(w)
    assert perf == pytest.approx(np.mean(e**2), rel=1e-12)
    assert_allclose(gradient, -2 * J.T @ e / len(e), atol=1e-7 * abs(gradient).max())
    _, pull, gram = objective._sweep.normal_equations(w)
    assert_allclose(pull, J.T @ e, atol=1e-7 * abs(pull).max())
    assert_allclose(gram, J.T @ J, atol=1e-7 * abs(J.T @ J).max())


@pytest.mark.parametrize("seed", range(36))
def test_any_recurrent_graph(seed, monkeypatch):
    if seed % 4 == 0:  # as for a long sequence, which is taken in stretches
        monkeypatch.setattr(recurrent, "_STRETCH_NUMBERS", 50 * seed)
    case = random_case(seed)
    assert_derivatives_are(*differences(*case), *case)


@pytest.mark.parametrize("seed", range(18))
def test_compiled_passes_give_the_same_digits(seed, both_ways, monkeypatch):
    monkeypatch.setattr(recurrent, "_STRETCH_NUMBERS", 100 * seed)
    net, given = random_case(seed)

    def derivatives():
        objective = Problem(*read_data(net, given)).objective(np.ones((1, 1), bool))
        return [
            (*objective.evaluate(w), *objective._sweep.normal_equations(w))
            for w in (getwb(net), getwb(net) / 2)
        ]

    both_ways(derivatives)


def test_closed_loop():
    case = closed_loop_case()
    assert_derivatives_are(*differences(*case), *case)


def test_steps_outside_the_training_set_still_carry_the_state():
    net, given = closed_loop_case()
    net.trainParam.epochs = 0
    _, tr = train(net, *given)
    e, J = differences(net, given)
    e, J = e[tr.trainInd], J[tr.trainInd]
    assert len(e) == 20
    assert tr.gradient[0] == pytest.approx(np.linalg.norm(2 * J.T @ e / 20), rel=1e-7)


def test_elman_takes_the_past_as_constant():
    chance = np.random.default_rng(1)
    X, T = random_cell(chance, [2], 12, 1), random_cell(chance, [1], 12, 1)
    net = configure(elmannet(1, 3), X, T)
    states = [np.zeros((4, 1)), *(cell2mat(net(X[:t], nargout=3)[2]) for t in range(1, 12))]
    apart = Given(cell2mat(X), cell2mat(T), None, np.hstack(states), np.ones((1, 12)))
    assert_derivatives_are(*differences(net, apart), net, Given(X, T))


@pytest.mark.parametrize("trainFcn", OPTIMISERS)
def test_every_optimiser_trains_a_closed_loop(trainFcn):
    net, given = closed_loop_case(trainFcn)
    e, J = differences(net, given)
    net.divideFcn, net.trainParam.epochs = "", 25
    net, tr = train(net, *given)
    assert tr.gradient[0] == pytest.approx(np.linalg.norm(2 * J.T @ e / len(e)), rel=1e-7)
    assert perform(net, given.T, net(given.X, given.Xi, given.Ai)) < 0.7 * np.mean(e**2)
