"""A user's own trainer and transfer function."""

import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from nntoolbox import *
from nntoolbox.errors import ToolboxError, ToolboxWarning


def swarm(objective, w, param):
    places = w + rands(param.particles, len(w))
    speeds, bests, lowest = np.zeros(places.shape), places.copy(), np.full(len(places), np.inf)
    while True:
        errors = np.array([objective.value(place) for place in places])
        better = errors < lowest
        bests[better], lowest[better] = places[better], errors[better]
        leader = bests[lowest.argmin()]
        yield leader
        pulls = rand(places.shape) * (bests - places) + rand(places.shape) * (leader - places)
        speeds = 0.7 * speeds + 1.5 * pulls
        places += speeds


def test_a_particle_swarm(curve):
    net = feedforwardnet(2, TrainingFunction(swarm, particles=5))
    net.trainParam = {"particles": 15, "epochs": 40, "max_fail": 40}
    net, tr = train(net, *curve)
    assert tr.best_perf < tr.perf[0] / 5
    assert tr.best_vperf == pytest.approx(mse((curve[1] - net(curve[0]))[:, tr.valInd]))
    assert "swarm (epochs=40, goal=0, max_fail=40, particles=15)" in repr(net)


@pytest.mark.parametrize("name", ["R14", "R2024a"])
def test_a_rule_sees_the_weights_in_the_order_of_getwb(parabola, name):
    def nudge(objective, w, param):
        assert_array_equal(w, getwb(net))
        perf, gradient = objective.evaluate(w)
        w[0] += 1e-7
        assert (objective.value(w) - perf) / 1e-7 == pytest.approx(gradient[0], rel=1e-4)
        yield w - 0.1 * gradient

    release(name)
    net, P, T = parabola(TrainingFunction(nudge))
    trained, tr = train(net, P, T)
    assert (tr.stop, tr.num_epochs) == ("The training function finished.", 1)
    assert_allclose(getwb(trained), getwb(train(*parabola("traingd", lr=0.1, epochs=1))), atol=1e-6)


@pytest.mark.parametrize(
    ("rule", "cause"),
    [
        (lambda objective, w, param: w, "must be a generator"),
        (lambda objective, w, param: iter([w[1:]]), "has 7 weights, but got 6"),
        (lambda objective, w, param: objective.value(w[1:]), "has 7 weights, but got 6"),
    ],
)
def test_faulty_rules(parabola, rule, cause):
    with pytest.raises(ToolboxError, match=cause):
        train(*parabola(TrainingFunction(rule)))


def test_a_rule_that_yields_nan_has_diverged(parabola):
    net, P, T = parabola(TrainingFunction(lambda objective, w, param: iter([w * np.nan])))
    with pytest.warns(ToolboxWarning, match="diverged"):
        assert_array_equal(getwb(train(net, P, T)), getwb(net))


def tanh_slope(n, a):
    return 1 / np.cosh(n) ** 2


OWN_TANSIG = TransferFunction(np.tanh, tanh_slope, (-1, 1), (-2, 2))


@pytest.mark.parametrize("trainer", ["trainlm", "trainscg", "trainc"])
def test_an_own_tansig_starts_and_trains_as_tansig_does(curve, trainer):
    def trained(transfer):
        rng(1)
        net = newff(*curve, [3, 2], [transfer, transfer], trainer)
        net.trainParam.epochs = 4
        return train(net, *curve)

    assert_allclose(trained(OWN_TANSIG)(curve[0]), trained("tansig")(curve[0]), atol=1e-8)


def test_an_own_transfer_function_can_be_assigned_called_and_pickled(curve):
    net = configure(fitnet(2), *curve)
    wanted = net(curve[0])
    net.layers[1].transferFcn = OWN_TANSIG
    assert_array_equal(pickle.loads(pickle.dumps(net))(curve[0]), wanted)
    assert_array_equal(OWN_TANSIG([0, 1]), tansig([0, 1]))
    assert "2 tanh, from input 1" in repr(net)
