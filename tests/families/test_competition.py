"""Competitive layers, self-organising maps and LVQ."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from nntoolbox import *
from nntoolbox.errors import CallError, DataError, SettingError, ToolboxWarning

CENTRES = np.array([[0, 4, 0, 4], [0, 0, 4, 4.0]])
CLUSTER = np.arange(60) % 4
CLUSTERS = CENTRES[:, CLUSTER] + np.random.default_rng(0).normal(0, 0.2, (2, 60))
SQUARE = np.random.default_rng(1).random((2, 300))


def after(epochs, net, *data):
    net.trainParam.epochs, net.trainParam.show = epochs, np.nan
    return train(net, *data)


def spacing(net, P):
    """The mean distance from a sample to its nearest neuron."""
    return dist(net.IW[1, 1], P).min(axis=0).mean()


@pytest.mark.parametrize(
    ("name", "make"),
    [
        ("R2020a", lambda: configure(competlayer(4, 0.1), CLUSTERS)),
        ("R14", lambda: newc(minmax(CLUSTERS), 4, 0.1)),
    ],
)
def test_a_competitive_layer_finds_the_clusters(name, make):
    with release(name):
        assert spacing(make(), CENTRES) > 2
        net = after(10, make(), CLUSTERS)
    assert spacing(net, CENTRES) < 0.25
    assert len(set(zip(vec2ind(net(CLUSTERS)), CLUSTER))) == 4


def test_an_epoch_of_a_competitive_layer_by_hand():
    W, b = np.full((3, 2), 2.0), np.full(3, 3 * np.e)
    for p in CLUSTERS.T[randperm(60)]:
        a = np.eye(3)[np.argmax(b - np.linalg.norm(W - p, axis=1))]
        W, b = W + 0.2 * a[:, None] * (p - W), np.e / (0.99 * np.e / b + 0.01 * a)
    rng("default")
    net = after(1, newc([[0, 4], [0, 4]], 3, 0.2, 0.01), CLUSTERS)
    assert_allclose(net.IW[1, 1], W)
    assert_allclose(net.b[1].ravel(), b)


@pytest.mark.parametrize(
    ("epochs", "make"),
    [
        (200, lambda: configure(selforgmap([5, 5], topologyFcn=gridtop), SQUARE)),
        (200, lambda: newsom(SQUARE, [5, 5], "gridtop")),
        (6, lambda: newsom(minmax(SQUARE), [5, 5], "gridtop")),
    ],
)
def test_a_map_covers_a_square_and_keeps_neighbours_together(epochs, make):
    net = after(epochs, make(), SQUARE)
    assert spacing(net, SQUARE) < 0.1 < spacing(make(), SQUARE)
    apart = dist(net.IW[1, 1].T)
    assert apart[net.layers[1].distances == 1].max() < 0.4
    assert np.corrcoef(apart.ravel(), dist(net.layers[1].positions).ravel())[0, 1] > 0.9


@pytest.mark.parametrize("Q", [300, 9000])
def test_batch_epochs_by_hand(Q):
    P = np.random.default_rng(3).random((2, Q))
    net = newsom(P, [3, 4], "hextop", "linkdist", 2, 2)
    W, D = net.IW[1, 1].copy(), net.layers[1].distances
    for radius in (2, 1.5, 1, 0.5):
        winners = dist(W, P).argmin(axis=0)
        kept = rand(12, Q)[winners, range(Q)] < 0.9
        for i in range(12):
            shares = kept * (1.0 * (D[i, winners] <= radius) + (winners == i))
            W[i] = np.average(P, axis=1, weights=shares) if shares.any() else W[i]
    rng("default")
    assert_allclose(after(4, net, P).IW[1, 1], W)


def test_online_steps_by_hand():
    net = newsom([[0, 1], [0, 1]], [6], "gridtop", "dist", 0.8, 4, 0.1, 1)
    W, D = net.IW[1, 1].copy(), net.layers[1].distances
    for s, p in enumerate(SQUARE.T[:9]):
        radius, rate = (5 - s, 0.8 - 0.7 * s / 4) if s < 4 else (1, 0.4 / s)
        away = D[np.linalg.norm(W - p, axis=1).argmin()]
        W += rate * np.select([away == 0, away <= radius], [1, 0.5])[:, None] * (p - W)
    assert_allclose(adapt(net, con2seq(SQUARE[:, :9]))[0].IW[1, 1], W)


def test_arguments_may_come_as_pairs():
    layer = selforgmap([2, 4], "topologyFcn", "gridtop", distanceFcn="dist").layers[1]
    assert (layer.size, layer.topologyFcn, layer.distanceFcn) == (8, "gridtop", "dist")


def test_newsom_tells_its_forms_apart():
    def rule(*arguments, **keywords):
        return newsom(*arguments, **keywords).inputWeights[1, 1].learnFcn

    assert rule(SQUARE) == rule(SQUARE, [2], [], [], 50, 2) == rule(SQUARE, IN=2) == "learnsomb"
    assert rule(minmax(SQUARE)) == rule(SQUARE, [2], [], [], 0.5) == "learnsom"
    assert rule(SQUARE, [2], [], [], 1, 100, 0.1) == rule(SQUARE, TLR=0.1) == "learnsom"
    assert newsom(SQUARE).layers[1].size == 40


def test_a_map_learns_without_the_samples_that_hold_nan():
    with pytest.warns(ToolboxWarning, match="1 of the 301 samples"):
        net = train(selforgmap([2, 2]), np.hstack([SQUARE, [[np.nan], [1]]]))
    assert spacing(net, SQUARE) < 0.2


def test_nngenc_scatters_samples_round_centres_within_the_ranges():
    clusters = nngenc([[0, 1], [10, 20]], 3, 400, 0.01).reshape(2, 400, 3)
    assert_allclose(clusters.std(axis=1), 0.01, rtol=0.15)
    assert np.all(abs(clusters.mean(axis=1) - [[0.5], [15]]) < [[0.5], [5]])


def test_initsompc_once_laid_the_longest_side_along_the_widest_spread():
    P = np.array([[0.1], [5]]) * np.random.default_rng(2).normal(size=(2, 200)) + 7
    assert abs(np.diff(initsompc(P, [2, 6], gridtop)[:2, 1])) > 20  # today, the first side
    release("R2009a")
    W = initsompc(P, [2, 6], gridtop)
    assert_allclose(W.mean(axis=0), P.mean(axis=1))
    assert abs(W[-2] - W[0])[1] > 20 > 1 > abs(W[1] - W[0]).max()


@pytest.mark.parametrize(
    "make",
    [
        lambda T: configure(lvqnet(4, 0.1), CLUSTERS, T),
        lambda T: newlvq(CLUSTERS, 4, [0.5] * 2, 0.1),
    ],
)
def test_lvq_learns_xor(make):
    T = ind2vec(np.array([1, 2, 2, 1])[CLUSTER])
    assert not np.array_equal(make(T)(CLUSTERS), T)
    net = after(50, make(T), CLUSTERS, T)
    assert_array_equal(net(CLUSTERS), T)
    assert_array_equal(init(net).LW[2, 1], [[1, 1, 0, 0], [0, 0, 1, 1]])


def test_lvqnet_shares_its_prototypes_as_the_targets_are_shared():
    net = configure(lvqnet(7), np.arange(10), ind2vec([1] * 5 + [2] * 2 + [3] * 3))
    assert_array_equal(vec2ind(net.LW[2, 1]), [1, 1, 1, 2, 3, 3, 3])


@pytest.mark.parametrize(("p", "moved"), [(0.45, [-0.045, 0.945]), (0.2, [0, 1])])
def test_lvq2_moves_only_for_samples_near_the_border(p, moved):
    net = newlvq([0, 1], 2, [0.5, 0.5], 0.1, learnlv2)
    net.IW[1, 1] = [0, 1]
    assert_allclose(adapt(net, [[p]], [[0], [1]])[0].IW[1, 1].ravel(), moved)


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: competlayer(0), DataError, "number of neurons"),
        (lambda: selforgmap([]), DataError, "at least one dimension"),
        (lambda: selforgmap([2, 2.5]), DataError, "whole numbers"),
        (lambda: selforgmap([2, 2], 100, 3, "hexgrid"), SettingError, "hextop"),
        (lambda: selforgmap([2, 2], 0), SettingError, "steps"),
        (lambda: newsom(SQUARE, dims=[2, 2]), CallError, "It takes: P, D"),
        (lambda: newlvq([0, 1], 4, [0.5, 0.6]), DataError, "add up to 1"),
        (lambda: train(lvqnet(4), SQUARE), CallError, "targets"),
        (lambda: train(lvqnet(4), CLUSTERS, CLUSTER + 1), DataError, "ind2vec"),
        (lambda: train(newc([[0, 1], [0, 1]], 2), SQUARE.T), DataError, "P.T"),
    ],
)
def test_bad_input(call, error, message):
    with pytest.raises(error, match=message):
        call()


def test_a_maps_own_epochs_are_not_taken_for_the_users():
    net = selforgmap([2, 2])
    assert net.trainParam.epochs == 200
    net.trainFcn = "trainru"  # a warning would be an error here
    assert net.trainParam.epochs == 1000
