"""What all trainers have in common: stop rules, the record, best weights and value semantics."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import nntoolbox
from nntoolbox import *
from nntoolbox.training.trainers import TRAINERS


def signed_descent(objective, w, param):
    while True:
        w -= param.stride * np.sign(objective.evaluate(w)[1])
        yield w


OWN = TrainingFunction(signed_descent, stride=0.01)
USUAL = "gradient val_fail"
SERIES = {
    "trainlm": "mu gradient val_fail",
    "trainbr": "mu gradient gamk ssX val_fail",
    **dict.fromkeys(["traingd", "traingdm", "trainrp", "trainscg", "trainb"], USUAL),
    **dict.fromkeys(["traingda", "traingdx"], f"{USUAL} lr"),
    **dict.fromkeys(["traincgf", "traincgp", "traincgb"], f"{USUAL} a"),
    "trainoss": f"{USUAL} dperf tol delta a",
    "trainbfg": f"{USUAL} dperf tol delta a resets",
    **dict.fromkeys(["trainr", OWN], "val_fail"),
    **dict.fromkeys(["trainc", "trains"], ""),
}
RETURNS_LAST = "trainc", "trainr", "trains"


def those_with(series):
    return pytest.mark.parametrize("trainer", [x for x in SERIES if series in SERIES[x]], ids=str)


@pytest.fixture(params=["R14", "R2009a", "R2011a", "R2016a"])
def net(request, trainer, curve):
    release(request.param)
    net = newff(minmax(curve[0]), [3, 2], ["tansig", "purelin"], trainer)
    net.trainParam = {"epochs": 8, "show": np.nan}
    if trainer == "trainbr":
        net.performFcn = "sse"  # which old releases would change it to
    return net


def test_all_supervised_trainers_are_tested():
    assert set(TRAINERS.entries) - set(SERIES) == {"trainbu", "trainru"}


@those_with("")
class TestEveryTrainer:
    def test_record(self, net, trainer, curve):
        P, T = curve
        _, tr = train(net, P, T)
        assert tr.states == f"epoch time perf vperf tperf {SERIES[trainer]}".split()
        assert {tr[name].shape for name in tr.states} == {(9,)}
        assert (tr.trainFcn, tr.num_epochs, list(tr.epoch)) == (trainer, 8, list(range(9)))
        assert tr.stop.startswith("Maximum epoch reached")
        assert tr.perf[0] == pytest.approx(perform(net, T, net(P)))
        assert np.isnan([tr.vperf, tr.tperf]).all()
        assert np.all(np.diff(tr.time) >= 0)

    def test_weights_without_validation(self, net, trainer, curve):
        P, T = curve
        trained, tr = train(net, P, T)
        keeps_last = trainer in RETURNS_LAST or str(net.release) == "R14"
        assert tr.best_epoch == (8 if keeps_last else tr.perf.argmin())
        if (str(net.release), trainer) != ("R14", "trainr"):  # which measures during the epoch
            assert perform(trained, T, trained(P)) == pytest.approx(tr.perf[tr.best_epoch])
        assert tr.best_perf == tr.perf[tr.best_epoch]
        assert tr.perf.min() < tr.perf[0]

    def test_goal_comes_before_the_epoch_limit(self, net, curve):
        state = rng()
        errors = train(net, *curve, nargout=2)[1].perf
        rng(state)
        net.trainParam.goal, net.trainParam.epochs = errors.min(), errors.argmin()
        _, tr = train(net, *curve)
        assert (tr.stop, tr.num_epochs) == ("Performance goal met.", errors.argmin())

    def test_time_limit(self, net, curve):
        net.trainParam.time = 0
        trained, tr = train(net, *curve)
        assert (tr.stop[:20], tr.num_epochs) == ("Maximum time elapsed", 0)
        assert_array_equal(getwb(trained), getwb(net))

    def test_arguments_stay_as_they_were(self, net, curve):
        for array in curve:
            array.flags.writeable = False
        before, description = getwb(net), repr(net)
        trained, tr = train(net, *curve)
        trained.IW[1, 1][:] = trained.trainParam.epochs = tr.trainParam.goal = 1
        assert_array_equal(getwb(net), before)
        assert (repr(net), tr.trainParam.epochs) == (description, 8)

    def test_the_test_set_has_no_effect(self, net, curve):
        P, T = curve
        state = rng()
        alone = train(net, P, T)
        rng(state)
        trained, tr = train(net, P, T, [], [], [], {"P": P[:, :5], "T": -T[:, :5]})
        assert_array_equal(getwb(trained), getwb(alone))
        assert tr.best_tperf == pytest.approx(perform(net, -T[:, :5], trained(P[:, :5])))

    def test_frozen_weights_stay(self, net, curve):
        net.inputWeights[1, 1].learn = net.biases[2].learn = False
        trained = train(net, *curve)
        assert_array_equal(trained.IW[1, 1], net.IW[1, 1])
        assert_array_equal(trained.b[2], net.b[2])
        assert np.all(trained.LW[2, 1] != net.LW[2, 1])


@those_with("gradient")
def test_gradient_limit(net, curve):
    net.trainParam.min_grad = 1e9
    _, tr = train(net, *curve)
    assert (tr.stop[:24], tr.num_epochs) == ("Minimum gradient reached", 0)


@those_with("val_fail")
def test_validation_stops_on_the_sixth_failure(net, trainer, curve):
    P, T = curve
    net.trainParam.epochs = 100
    if trainer == "trainbr" and not net.trainParam.max_fail:
        net.trainParam.max_fail = 6
    wanted = 0.9 * net(P) + 0.1 * T  # which training soon leaves behind
    trained, tr = train(net, P, T, [], [], Struct(P=P, T=wanted))
    assert (tr.stop, tr.val_fail[-1]) == ("Validation stop.", 6)
    assert tr.best_epoch == (tr.num_epochs if trainer in RETURNS_LAST else tr.vperf.argmin())
    assert perform(net, wanted, trained(P)) == pytest.approx(tr.best_vperf)


def test_a_tie_in_validation_is_no_failure(parabola):
    net, P, T = parabola("traingd", lr=0, epochs=10)
    _, tr = train(net, P, T, VV=Struct(P=P, T=T))
    assert (tr.num_epochs, tr.best_epoch, tr.val_fail.max()) == (10, 0, 0)


def test_r14_trainlm_records_the_best_validation_so_far(parabola):
    release("R14")
    net, P, T = parabola("trainlm")
    _, tr = train(net, P, T, VV=Struct(P=P, T=net(P)))
    assert_allclose(tr.vperf, [0] * 7, atol=1e-30)


@pytest.mark.parametrize(("name", "epochs"), [("R14", 1), ("R2016a", 0)])
@pytest.mark.parametrize("trainer", ["trainlm", "trainbr"])
def test_mu_limit_is_passed_in_r14_and_reached_later(parabola, name, epochs, trainer):
    release(name)
    _, tr = train(*parabola(trainer, mu=1e-12, mu_max=1e-12, mu_dec=1, epochs=1))
    assert tr.num_epochs == epochs
    _, tr = train(*parabola(trainer, mu=1, mu_max=0.5))
    assert tr.stop.startswith("Maximum MU reached")


@pytest.mark.parametrize(
    ("trainer", "stop"),
    [
        ("trainlm", "Maximum MU reached."),
        ("traincgf", "Minimum step size reached."),
        ("trainbfg", "Line Search did not find new minimum."),
    ],
)
def test_trainers_notice_when_they_cannot_improve(trainer, stop):
    release("R2016a")
    net = newff([[0, 3]], [1], ["purelin"], trainer)
    net.trainParam.min_grad = 0
    net.performFcn = "mse" if trainer == "trainlm" else "mae"
    assert train(net, [0, 1, 2, 3], [0, 1.1, 1, 2.3], nargout=2)[1].stop == stop


@pytest.mark.parametrize("trainer", [x for x in SERIES if x is not OWN])
def test_a_trainer_can_be_called_or_stand_for_its_name(parabola, trainer):
    function = getattr(nntoolbox, trainer)
    net, P, T = parabola(function, epochs=2)
    _, tr = function(net, P, T)
    assert (net.trainFcn, tr.trainFcn, tr.num_epochs) == (trainer, trainer, 2)


def test_calling_another_trainer_leaves_the_networks_own(curve):
    net = fitnet(2)
    assert (trainscg(net, *curve).trainFcn, net.trainFcn) == ("trainscg", "trainlm")
