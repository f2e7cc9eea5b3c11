"""newrb, newrbe, newgrnn and newpnn."""

import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from nntoolbox import *
from nntoolbox.errors import DataError, SettingError, TooBigError, ToolboxWarning

QUIET = {"DF": np.inf}


def responses(centres, P, spread):
    return 0.5 ** (np.sum((centres.T[:, :, None] - P) ** 2, axis=1) / spread**2)


def plain_order(P, T, spread, count):
    """Orthogonal least squares as it is defined, with nothing updated by formula."""
    candidates, order = responses(P, P, spread), []
    for _ in range(count):
        free = np.setdiff1d(np.arange(P.shape[1]), order)
        rest = candidates[free]
        shares = (T @ rest.T) ** 2 / np.outer(np.sum(T**2, axis=1), np.sum(rest**2, axis=1))
        order.append(free[np.sum(shares**2, axis=0).argmax()])
        chosen = candidates[order[-1]]
        candidates = candidates - np.outer(candidates @ chosen, chosen) / (chosen @ chosen)
    return order


@pytest.fixture
def surface():
    P = np.random.default_rng(0).uniform(-1, 1, (2, 300))
    return P, np.array([np.sin(3 * P[0]) * P[1], 50 + np.cos(2 * P.sum(axis=0))])


@pytest.mark.parametrize(("spread", "count"), [(0.1, 130), (0.4, 110), (1.5, 25)])
def test_newrb_chooses_by_orthogonal_least_squares(surface, spread, count):
    P, T = surface
    net = newrb(P, T, 0, spread, count, **QUIET)
    assert_array_equal(net.IW[1, 1], P[:, plain_order(P, T, spread, count)].T)


def test_newrb_records_the_least_error_for_each_number_of_neurons(surface):
    P, T = surface
    net, tr = newrb(P, T, 0, 0.5, 20, **QUIET)
    A = np.vstack([np.ones(300), responses(net.IW[1, 1].T, P, 0.5)])
    least = [np.linalg.lstsq(A[: k + 1].T, T.T)[1].sum() / T.size for k in range(21)]
    assert_allclose(tr.perf, least, rtol=1e-9)
    assert_array_equal(tr.epoch, range(21))


@pytest.mark.parametrize(("spread", "goal"), [(0.5, 1e-3), (3, 1e-6), (30, 1e-3), (1, 1e-17)])
def test_newrb_stops_early_only_if_the_network_meets_the_goal(surface, spread, goal):
    P, T = surface
    net, tr = newrb(P, T, goal, spread, 150, **QUIET)
    assert (tr.perf[-1] < goal) != (net.layers[1].size == 150)
    assert np.mean((T - net(P)) ** 2) == pytest.approx(tr.perf[-1], rel=0.05)


def test_newrb_has_two_neurons_before_it_looks_at_the_goal():
    assert newrb([1, 2, 3, 4], [1, 2, 3, 5], 100, **QUIET).layers[1].size == 2
    assert newrb([1, 2, 3, 4], [1, 2, 3, 5], MN=1, **QUIET).layers[1].size == 1


def test_newrb_takes_repeated_samples_last():
    P = np.repeat(np.arange(5.0), 2)
    net = newrb(P, P**2 + np.tile([-1, 1], 5), **QUIET)
    assert sorted(net.IW[1, 1][:5, 0]) == [0, 1, 2, 3, 4]
    assert_allclose(net(P), P**2, atol=1e-10)


def test_newrb_prints_in_the_measure_of_its_release(capsys):
    newrb([1, 2, 3, 4], [1, 3, 1, 3], DF=2, MN=3)
    with release("R14"):
        _, tr = newrb([1, 2, 3, 4], [1, 3, 1, 3])
    first, second, old = capsys.readouterr().out.splitlines()
    assert first == "NEWRB, neurons = 0, MSE = 1"
    assert (tr.perf[0], old) == (4, f"NEWRB, neurons = 0, SSE = {tr.perf[1]:g}")
    assert second.startswith("NEWRB, neurons = 2, MSE = ")


def test_newrbe_interpolates_with_one_unknown_left_at_zero():
    x, between = np.linspace(0, 6, 13), np.linspace(0, 6, 100)
    net = newrbe(x, np.sin(x))
    assert_allclose(net(x), np.sin(x), atol=1e-12)
    assert_allclose(net(between), np.sin(between), atol=0.01)
    assert np.count_nonzero(np.append(net.LW[2, 1], net.b[2])) == 13


def test_newrbe_says_when_it_cannot_be_exact():
    with pytest.warns(ToolboxWarning, match="misses a target by 1:"):
        assert newrbe([1, 1, 2], [0, 2, 5])(1) == pytest.approx(1)


@pytest.mark.parametrize("name", ["R14", "R2020a"])
def test_newgrnn_is_a_weighted_mean(surface, name):
    P, T = surface
    A = responses(P, P[:, :9] + 0.1, 0.3)
    with release(name):
        assert_allclose(newgrnn(P, T, 0.3)(P[:, :9] + 0.1), T @ A / A.sum(axis=0))


def test_newgrnn_far_from_every_sample():
    assert newgrnn([0, 1], [5, 7], 0.01)(9) == 7
    with release("R14"):
        assert newgrnn([0, 1], [5, 7], 0.01)(9) == 0


def test_newpnn_adds_up_each_class():
    net = newpnn([0, 0.1, 0.2, 1], ind2vec([1, 1, 1, 2]), 1)
    assert_array_equal(vec2ind(net([0.9, 3])), [1, 2])  # at 0.9 the nearest sample is of class 2


def test_sim_never_holds_all_the_responses():
    chance = np.random.default_rng(1)
    net, X = newgrnn(chance.random((2, 500)), chance.random(500), 0.1), chance.random((2, 20_000))
    first = net(X[:, :100])
    tracemalloc.start()
    Y = net(X)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 8 * 500 * 20_000 / 5
    assert_allclose(Y[:, :100], first)


def test_samples_with_nan_are_left_out():
    with pytest.warns(ToolboxWarning, match="2 of the 5 samples"):
        net = newrbe([1, np.nan, 3, 4, 5], [1, 2, 3, np.nan, 7])
    assert_allclose(net([1, 3, 5]), [1, 3, 7])


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: newrb(np.ones((9, 2)), np.ones((9, 1))), DataError, "P.T and T.T"),
        (lambda: newrbe(np.ones((9, 1)), np.ones((9, 1))), DataError, "single columns"),
        (lambda: newrb([1, 2], [1, np.inf]), DataError, "Inf"),
        (lambda: newrb([1, 2], [np.nan, np.nan]), DataError, "no sample"),
        (lambda: newrb([1, 2], [1, 2], -1), SettingError, "goal"),
        (lambda: newrb([1, 2], [1, 2], MN=0), DataError, "MN"),
        (lambda: newgrnn([1, 2], [1, 2], 0), SettingError, "spread must be a positive"),
        (lambda: newpnn([1, 2, 3], [1, 2, 2]), DataError, "ind2vec"),
        (lambda: newrbe(np.arange(1e6), np.arange(1e6)), TooBigError, "1,000,000 samples"),
        (lambda: train(newrbe([1, 2], [1, 2]), [1, 2], [1, 2]), SettingError, "designed whole"),
    ],
)
def test_bad_input(call, error, message):
    with pytest.raises(error, match=message):
        call()
