"""Perceptrons, linear layers and the Hopfield network."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from nntoolbox import *
from nntoolbox.errors import CallError, DataError, SettingError, ToolboxWarning

CORNERS, AND, XOR = np.array([[0, 0, 1, 1], [0, 1, 0, 1]]), [0, 0, 0, 1], [0, 1, 1, 0]


@pytest.mark.parametrize(
    "make",
    [
        lambda: configure(perceptron(), CORNERS, AND),
        lambda: newp([[0, 1], [0, 1]], 1),
        lambda: newp(CORNERS, AND, [], learnpn),
    ],
)
def test_perceptron_learns_and(make):
    assert_array_equal(make()(CORNERS), [[1, 1, 1, 1]])
    net, tr = train(make(), CORNERS, AND)
    assert_array_equal(net(CORNERS), [AND])
    assert tr.perf[-1] == 0
    assert tr.num_epochs < 30


def test_perceptron_cannot_learn_xor():
    net = perceptron()
    net.trainParam.epochs = 30
    _, tr = train(net, CORNERS, XOR)
    assert tr.num_epochs == 30
    assert tr.perf.min() >= 0.25


def test_train_corrects_after_each_sample_and_adapt_sums_a_matrix():
    P, T = np.array([[2, 1, -2, -1], [2, -2, 2, 1]]), [0, 1, 0, 1]
    net = newp([[-2, 2], [-2, 2]], 1)
    net.trainParam.epochs = 1
    assert_array_equal(getwb(train(net, P, T)), [0, -3, -1])
    assert_array_equal(getwb(adapt(net, con2seq(P), con2seq(T))[0]), [0, -3, -1])
    assert_array_equal(getwb(adapt(net, P, T)[0]), [-2, 0, -4])


def test_hardlims_takes_signed_targets():
    T = 2 * np.array([AND]) - 1
    assert_array_equal(train(perceptron(hardlims), CORNERS, T)(CORNERS), T)


def test_widrow_hoff_sums_over_the_batch():
    P, T = [[1, 2, 2, 3], [2, 1, 3, 1]], [4, 5, 7, 7]
    net = newlin([[1, 3], [1, 3]], 1, 0, 0.01)
    net.trainParam.epochs = 1
    assert_allclose(getwb(train(net, P, T)), [0.23, 0.49, 0.41])


def test_training_at_maxlinlr_reaches_the_design_and_twice_that_diverges():
    chance = np.random.default_rng(0)
    P, T = chance.normal(size=(3, 40)), chance.normal(size=(2, 40))
    designed, rate = newlind(P, T), maxlinlr(P, "bias")
    least = np.linalg.lstsq(np.vstack([np.ones(40), P]).T, T.T)[0]
    assert_allclose(getwb(designed), least.ravel())
    assert_allclose(getwb(train(linearlayer(0, rate), P, T)), least.ravel(), atol=1e-5)
    with pytest.warns(ToolboxWarning, match="diverged"):
        train(linearlayer(0, 2.1 * rate), P, T)


@pytest.fixture
def filtered():
    x = np.random.default_rng(1).normal(size=402)
    return con2seq(x[2:]), con2seq(np.convolve(x, [0.5, -1, 2], "valid")), con2seq(x[:2])


def test_an_adaptive_filter_finds_its_taps(filtered):
    net, _, E = adapt(newlin([-3, 3], 1, [0, 1, 2], 0.05), *filtered)
    assert_allclose(net.IW[1, 1], [[0.5, -1, 2]], atol=1e-5)
    assert abs(cell2mat(E)[0, :20]).max() > 1


def test_newlind_has_a_delay_for_each_earlier_input(filtered):
    X, T, Xi = filtered
    net = newlind(X, T, Xi)
    assert_allclose(net.IW[1, 1], [[0.5, -1, 2]])
    assert_allclose(cell2mat(net(X, Xi)), cell2mat(T))


def test_newlind_leaves_a_repeated_input_at_zero():
    net = newlind([[1, 2, 3, 4], [2, 4, 6, 8]], [3, 5, 7, 9])
    assert_allclose(getwb(net), [1, 0, 1])


def test_errsurf_has_a_row_for_each_bias():
    P, T = np.array([-3.0, 2.0]), np.array([0.4, 0.8])
    surface = errsurf(P, T, [-1, 0, 1], [0.5, 2], logsig)
    assert surface.shape == (2, 3)
    assert surface[1, 0] == pytest.approx(np.sum((T - 1 / (1 + np.exp(P - 2))) ** 2))


def test_hopfield_keeps_its_patterns_and_repairs_damaged_ones():
    chance = np.random.default_rng(2)
    T = chance.choice([-1.0, 1.0], (60, 4))
    damaged = T * np.where(chance.random(T.shape) < 0.15, -1, 1)
    net = newhop(T)
    assert_array_equal(sim(net, 4, [], T), T)
    assert not np.array_equal(damaged, T)
    Y, _, Af = sim(net, Cell([4, 30]), {}, Cell([damaged]), nargout=3)
    assert Y.shape == (1, 30)
    assert_array_equal(Y[-1], T)
    assert_array_equal(Af[0], T)
    for steps in Cell([None] * 30), Cell([30]):
        assert_array_equal(cell2mat(net(steps, [], damaged)), cell2mat(Y))


def test_hopfield_weights_for_two_opposite_corners():
    net = newhop([[1, -1], [-1, 1]])
    grows, fades = np.exp(0.15), np.exp(-1.5)
    same, other = (fades + grows) / 2, (fades - grows) / 2
    assert_allclose(net.LW[1, 1], [[same, other], [other, same]])
    assert_allclose(net.b[1], 0, atol=1e-15)


def test_hopfield_with_one_pattern_reaches_it_from_anywhere():
    assert_array_equal(newhop([1, -1, 1])([1, 9], [], [-1, 1, -1])[-1], [[1], [-1], [1]])


def test_old_releases_have_only_the_old_forms():
    with release("R14"):
        assert newp([[0, 1]], 2).IW[1, 1].shape == (2, 1)
        with pytest.raises(CallError, match="R2010b"):
            perceptron()
        with pytest.raises(CallError, match="R2007b"):
            newlin(CORNERS, AND)
        with pytest.raises(DataError, match="minmax"):
            newp(CORNERS, 1)


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: newp([[0, 1]], 0), DataError, r"S in newp\(PR, S\)"),
        (lambda: newp([[0], [1]], 1), DataError, "P.T"),
        (lambda: newp(CORNERS, [0, 1, 1]), DataError, "4 inputs for 3 targets"),
        (lambda: perceptron("hardlin"), SettingError, "Did you mean 'hardlim'"),
        (lambda: newlin([0, 1], 1, [1, 0]), SettingError, "must rise"),
        (lambda: linearlayer(0, -1), SettingError, "lr"),
        (lambda: maxlinlr([1, 2], "bais"), SettingError, "'bias'"),
        (lambda: maxlinlr([0, 0]), DataError, "neither zero"),
        (lambda: errsurf(CORNERS, AND, [1], [1], "logsig"), DataError, "expects 1 row"),
        (lambda: newhop([[np.nan, 1], [1, 1]]), DataError, "−1 and 1"),
        (lambda: newhop([1, -1])([1, -1]), CallError, "starting states"),
        (lambda: sim(newhop([1, -1]), 3, [], [[1], [1]]), DataError, "Ai must hold"),
    ],
)
def test_bad_input(call, error, message):
    with pytest.raises(error, match=message):
        call()


@pytest.mark.parametrize(
    ("patterns", "cause"),
    [([[0, 1], [1, 0]], r"2 \* T - 1"), ([[255, 1], [1, 1]], "cannot settle")],
)
def test_newhop_takes_any_patterns_but_warns(patterns, cause):
    with pytest.warns(UserWarning, match=cause):
        assert newhop(patterns).LW[1, 1].shape == (2, 2)
