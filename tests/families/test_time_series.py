"""Networks with delays: their constructors, their data, and opening and closing their loops."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from nntoolbox import *
from nntoolbox.errors import CallError, DataError, SettingError, ToolboxWarning


def plant(steps=120):
    x, y = np.random.default_rng(0).uniform(-1, 1, steps), np.zeros(steps)
    for t in range(2, steps):
        y[t] = 0.6 * y[t - 1] - 0.3 * y[t - 2] + np.sin(2 * x[t - 1])
    return 5 * x + 20, 10 * y + 50


x, y = plant()
X, T = con2seq(x), con2seq(y)


def fit(net, *series, epochs=30):
    """Return the network after training, and its share of unexplained variance before and after."""
    start = rng()
    Xs, Xi, Ai, Ts = preparets(net, *series)
    rng(start)  # a single start can stick in a local minimum, and these are known not to
    net.trainParam.epochs = epochs
    net, tr = train(net, Xs, Ts, Xi, Ai)
    return net, tr.perf[0] / np.var(Ts), np.mean((cell2mat(net(Xs, Xi, Ai)) - Ts) ** 2) / np.var(Ts)


@pytest.fixture
def narx():
    return fit(narxnet([1, 2], [1, 2, 3], 5), X, [], T)[0]


@pytest.mark.parametrize(
    ("make", "series", "goal"),
    [
        (lambda: timedelaynet([1, 2], 4), (X, con2seq(np.roll(x, 1) * np.roll(x, 2))), 1e-3),
        (lambda: distdelaynet([[1], range(8)], 3), (X, T), 1e-3),
        (lambda: narxnet(1, [1, 2], 5), (X, {}, T), 1e-3),
        (lambda: narxnet(1, [1, 2], 5, "closed"), (X, [], T), 1e-3),
        (lambda: narnet([1, 2], 4), ([], [], con2seq(np.sin(np.arange(80) / 2))), 1e-3),
        (lambda: narnet([1, 2], 3, "closed"), ([], [], con2seq(0.9 ** np.arange(30))), 0.01),
        (lambda: layrecnet(1, 5), (X, con2seq(np.append(0, x[:-1] - 20))), 0.1),
        (lambda: newfftd(X, T, [1, 2, 3, 4, 5], 4), (X, T), 0.02),
        (lambda: newnarx(X, T, 1, [1, 2], 5), (X, [], T), 1e-3),
        (lambda: newnarxsp(X, T, 1, [1, 2], 5), (X, [], T), 1e-3),
    ],
)
def test_each_network_learns_a_series(make, series, goal):
    _, before, after = fit(make(), *series, epochs=80)
    assert before > 0.5
    assert after < goal


def test_newelm_tells_the_amplitude_of_a_wave():
    wave = np.sin(np.arange(1, 21))
    P, amplitude = con2seq(np.hstack([wave, 2 * wave] * 2)), np.repeat([1, 2, 1, 2], 20)
    net = newelm([-2, 2], [10, 1], ["tansig", "purelin"])
    net.trainParam.epochs = 300
    net, tr = train(net, P, con2seq(amplitude))
    assert tr.perf[0] > 0.25 > 0.1 > np.mean((cell2mat(net(P)) - amplitude) ** 2)


def test_given_a_matrix_the_loops_have_no_effect():
    start = configure(elmannet(1, 4, "trainscg"), x, y)
    start.trainParam.epochs = 5
    net, tr = train(start, x, y)
    assert_array_equal(net.LW[1, 1], start.LW[1, 1])
    assert tr.perf[-1] < tr.perf[0]


def test_a_matrix_that_the_delays_hide_is_warned_of():
    with pytest.warns(ToolboxWarning, match="con2seq"):
        assert np.ptp(configure(timedelaynet(), x, y)(x)) < 1e-12


def test_input_delays_train_as_a_static_network_on_delayed_copies():
    net, static = timedelaynet([0, 2], 4), feedforwardnet(4)
    for each in net, static:
        each.divideFcn, each.input.processFcns, each.trainParam.epochs = "divideblock", [], 5
    Xs, Xi, _, Ts = preparets(net, X, T)
    rng("default")
    delayed = getwb(train(net, Xs, Ts, Xi))
    rng("default")
    assert_allclose(delayed, getwb(train(static, [x[2:], x[:-2]], y[2:])))


def test_old_constructors_take_ranges_under_an_old_release():
    functions = ["tansig", "purelin"]
    with release("R14"):
        assert newfftd([[0, 1]], [0, 1, 2], [4, 1]).IW[1, 1].shape == (4, 3)
        assert newfftd([[0, 1]], S=[4, 1], ID=[0, 1]).IW[1, 1].shape == (4, 2)
        assert newnarx([[0, 1]], [1], [1, 2], [4, 1], functions).LW[1, 2].shape == (4, 2)
        ranges = Cell([np.array([0, 1]), np.array([5, 9])])
        parallel = newnarxsp(ranges, [1], [1, 2], [4, 1], functions)
        assert_array_equal(parallel.inputs[2].range, [[5, 9]])
        assert_array_equal(sp2narx(parallel).LW[1, 2], parallel.IW[1, 2])
        assert newelm([[0, 1]], [4, 3, 1]).numWeightElements == 27 + 16 + 9


def test_preparets_of_an_open_and_a_closed_loop(narx):
    Xs, Xi, Ai, Ts, EWs, shift = preparets(narx, X, [], T, con2seq(x), nargout=6)
    assert (shift, Xs.shape, Ai.shape) == (3, (2, 117), (2, 0))
    for cell, expected in [
        (Xs, [x[3:], y[3:]]),
        (Xi, [x[:3], y[:3]]),
        (Ts, [y[3:]]),
        (EWs, [x[3:]]),
    ]:
        assert_array_equal(cell2mat(cell), expected)
    Xs, Xi, Ai, _ = preparets(closeloop(narx), X, [], T)
    assert_array_equal(cell2mat(Xi), [x[1:3]])
    assert_array_equal(cell2mat(Ai[0, :]), np.zeros((5, 3)))
    assert_allclose(cell2mat(Ai[1, :]), [2 * (y[:3] - y.min()) / np.ptp(y) - 1])


def test_a_closed_loop_is_the_open_one_fed_its_own_outputs(narx):
    closed = closeloop(narx)
    Xs, Xi, Ai, _ = preparets(closed, X, [], T)
    own = cell2mat(closed(Xs, Xi, Ai))
    Xs, Xi, Ai, _ = preparets(narx, X, [], con2seq(np.append(y[:3], own)))
    assert_allclose(cell2mat(narx(Xs, Xi, Ai)), own)
    assert_array_equal(cell2mat(openloop(closed)(Xs, Xi, Ai)), cell2mat(narx(Xs, Xi, Ai)))
    assert_array_equal(revert(closed).LW[1, 2], revert(narx).IW[1, 2])


def test_states_go_from_an_open_loop_to_a_closed_one_and_back(narx):
    Xs, Xi, Ai, _ = preparets(narx, X[:100], [], T[:100])
    _, Xf, Af = narx(Xs, Xi, Ai, nargout=3)
    closed, Xic, Aic = closeloop(narx, Xf, Af, nargout=3)
    Xs, Xi, Ai, _ = preparets(closed, X[97:], [], T[97:])
    assert_allclose(cell2mat(closed(X[100:], Xic, Aic)), cell2mat(closed(Xs, Xi, Ai)))
    _, Xio, _ = openloop(closed, Xic, Aic, nargout=3)
    assert_allclose(cell2mat(Xio)[:, 1:], cell2mat(Xf)[:, 1:])
    assert_allclose(cell2mat(Xio[1, :]), [y[97:100]])


def test_a_closed_narnet_forecasts_a_wave():
    wave = np.sin(np.arange(120) / 2)
    net, *_ = fit(narnet([1, 2], 3), [], [], con2seq(wave[:100]), epochs=100)
    closed, Xi, Ai = closeloop(net, con2seq(wave[98:100]), nargout=3)
    assert_allclose(cell2mat(closed([1, 20], Xi, Ai)), [wave[100:]], atol=0.01)


@pytest.mark.parametrize("loop", [openloop, closeloop])
def test_removedelay_gives_the_same_outputs_one_step_sooner(narx, loop):
    def outputs_and_targets(net):
        Xs, Xi, Ai, Ts = preparets(net, X, [], T)
        return cell2mat(net(Xs, Xi, Ai))[0], cell2mat(Ts)[0]

    sooner, targets = outputs_and_targets(loop(removedelay(narx)))
    start = len(y) + 1 - len(sooner)
    assert_array_equal(targets, [*y[start:], np.nan])
    Xs, Xi, Ai, _ = preparets(loop(narx), X[start - 3 :], [], T[start - 3 :])
    assert_allclose(sooner[:-1], cell2mat(loop(narx)(Xs, Xi, Ai))[0])
    assert_array_equal(adddelay(removedelay(narx)).inputWeights[1, 2].delays, [1, 2, 3])


def test_several_series_side_by_side(narx):
    closed, halves = closeloop(narx), (slice(0, 60), slice(60, 120))
    both = [tonndata(Cell([series[np.newaxis, half] for half in halves])) for series in (x, y)]
    Xs, Xi, Ai, _ = preparets(closed, both[0], [], both[1])
    together = fromnndata(closed(Xs, Xi, Ai), False)
    Xs, Xi, Ai, _ = preparets(closed, X[60:], [], T[60:])
    assert_allclose(together[1], cell2mat(closed(Xs, Xi, Ai)))


def test_a_gap_in_an_open_loop_costs_only_the_steps_that_see_it():
    with pytest.warns(ToolboxWarning, match="2 of the 118 samples .* 1 of the 118 values"):
        net, *_ = fit(narxnet(1, [1, 2], 5), X, [], con2seq(np.where(x == x[50], np.nan, y)))
    assert fit(net, X, [], T, epochs=0)[2] < 1e-3


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: preparets(narxnet(), X, T), CallError, r"preparets\(net, X, \[\], T\)"),
        (lambda: preparets(narnet(), T), CallError, r"preparets\(net, \[\], \[\], T\)"),
        (lambda: preparets(timedelaynet(), X, [], T), CallError, r"preparets\(net, X, T\)"),
        (lambda: preparets(timedelaynet(), x, y), DataError, "con2seq"),
        (lambda: preparets(timedelaynet(), X, T[1:]), DataError, "120 steps.*119 steps"),
        (lambda: preparets(timedelaynet(), con2seq(x[:, None])), DataError, "tonndata"),
        (lambda: train(narxnet(), X, T), DataError, "preparets"),
        (lambda: timedelaynet([]), DataError, "at least one delay"),
        (lambda: timedelaynet([-1]), DataError, "whole numbers"),
        (lambda: layrecnet(0), DataError, "start at 1"),
        (lambda: distdelaynet([[1, 2]]), DataError, "each of its 2 layers"),
        (lambda: narnet(1, 5, "trainbr"), SettingError, "feedbackMode"),
        (lambda: removedelay(narnet(), 2), SettingError, "shortest input delay is 1"),
        (lambda: newnarx([[0, 1]], [1, 2]), CallError, "ID, OD"),
    ],
)
def test_bad_input(call, error, message):
    with pytest.raises(error, match=message):
        call()


@pytest.mark.parametrize("make", [narnet, lambda delays: narxnet([0, 1], delays)])
def test_feeding_back_the_present_target_is_a_warning(make):
    with pytest.warns(ToolboxWarning, match="feedback delay of 0"):
        net = make([0, 1])
    with pytest.raises(SettingError, match="delay of 0"):
        closeloop(net)
