"""Seeded runs of the families, against the figures of MATLAB's examples and its saved files."""

import json

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from nntoolbox import *
from nntoolbox import streams


@pytest.fixture
def table(reference):
    folder = reference / "more-evidence"
    return lambda name: np.loadtxt(folder / name, delimiter=",", skiprows=1).T


def skip(count):
    """Move the stream on, without holding all the numbers at once."""
    for size in [10**6] * (count // 10**6) + [count % 10**6]:
        streams.current().uniform(size)


def fitted(net, *series):
    Xs, Xi, Ai, Ts = preparets(net, *series)
    net, tr = train(net, Xs, Ts, Xi, Ai)
    return net, tr, perform(net, Ts, net(Xs, Xi, Ai))


def after(epochs, net, *data):
    net.trainParam.epochs = epochs
    return train(net, *data)


# Time series

X, T = simpleseries_dataset()


@pytest.mark.parametrize(
    ("make", "series", "draws"),
    [
        (narnet, ([], [], T), 31),
        (narxnet, (X, [], T), 71),
        (timedelaynet, (X, T), 51),
        (distdelaynet, (X, T), 61),
        (layrecnet, (X, T), 431),
        (lambda: configure(timedelaynet(), X, T), (X, T), 0),
    ],
)
def test_preparets_uses_up_random_numbers(make, series, draws):
    net, following = make(), np.random.RandomState(1).random_sample(draws + 1)[-1]
    rng(1)
    preparets(net, *series)
    assert rand() == following


@pytest.mark.parametrize(
    ("make", "series", "form", "figure"),
    [
        (narxnet, (X, [], T), ".4f", "0.0192"),
        (timedelaynet, (X, T), ".4f", "0.0225"),
        (layrecnet, (X, T), ".4e", "6.1239e-11"),
    ],
)
def test_simpleseries(make, series, form, figure):
    """These figures of the reference pages were quoted from memory."""
    assert format(fitted(make(), *series)[2], form) == figure


def test_simplenar_and_its_closed_loop():
    series = simplenar_dataset()
    net, _, perf = fitted(narnet(), [], [], series)
    assert f"{perf:.4e}" == "1.0100e-09"
    Xs, Xi, Ai, _ = preparets(net, [], [], series)
    closed, Xic, Aic = closeloop(net, *net(Xs, Xi, Ai, nargout=3)[1:], nargout=3)
    assert " ".join(f"{y:.4f}" for y in cell2mat(closed([1, 20], Xic, Aic))[0]) == (
        "0.8346 0.3329 0.9084 1.0000 0.3190 0.7329 0.9801 0.6409 0.5146 0.9746 "
        "0.9077 0.2807 0.8651 0.9897 0.4093 0.6838 0.9976 0.7007 0.4311 0.9660"
    )


def test_maglev(table):
    x, t = table("maglev.csv")
    release("R2012b")
    setdemorandstream(491218381)
    _, tr, perf = fitted(narxnet(), con2seq(x), [], con2seq(t))
    assert f"{perf:.4e} {tr.best_vperf:.4e}" == "2.9245e-06 1.3827e-05"
    assert (tr.best_epoch, tr.num_epochs) == (192, 198)


# Maps and competitive layers


@pytest.mark.parametrize("dimensions", [[8, 8], [2, 5]])
def test_a_map_starts_at_the_low_end_of_every_component(dimensions):
    net = configure(selforgmap(dimensions), iris_dataset(nargout=1))
    assert_allclose(net.IW[1, 1][0], [7.97303106, 4.06824598, 8.16458783, 3.04019722], atol=5e-9)


@pytest.mark.parametrize(("name", "drawn"), [("a", 161_454_308), ("b", 165_774_308)])
def test_saved_maps_from_start_to_end(reference, name, drawn):
    saved = load(reference / f"more-evidence/som_iris_{name}.mat")
    net = configure(selforgmap([12, 12], 10, 3, "gridtop", "dist"), saved["in"])
    assert_allclose(net.IW[1, 1], revert(saved.us).IW[1, 1], rtol=0, atol=2e-14)
    skip(drawn)
    assert_allclose(train(net, saved["in"]).IW[1, 1], saved.us.IW[1, 1], rtol=0, atol=1e-14)


def test_hits_of_the_iris_map():
    x = iris_dataset(nargout=1)
    release("R2012b")
    setdemorandstream(491218382)
    hits = train(selforgmap([8, 8]), x)(x).sum(axis=1).reshape(8, 8)
    assert " ".join("".join(f"{n:g}" for n in row) for row in hits) == (
        "23530113 11120253 41423047 13322031 43411111 31461158 11243404 41121301"
    )


def test_one_epoch_of_a_batch_map():
    release("R2012b")
    P = rands(2, 1000)
    assert vec2ind(after(1, selforgmap([5, 6]), P)([0.5, 0.3])) == 1


def test_one_epoch_of_an_online_map():
    """The weights were calculated, and fit the published plot by eye."""
    release("R2009a")
    skip(1739)
    P = rands(2, 1000)
    net = after(1, newsom([[0, 1], [0, 1]], [5, 6]), P)
    assert vec2ind(net([0.5, 0.3])) == 7
    corners = [[0.731, 0.555], [0.620, -0.528], [-0.696, 0.619], [-0.624, -0.632]]
    assert_allclose(net.IW[1, 1][[0, 4, 25, 29]], corners, atol=5e-4)


def test_competlayer_shuffles():
    """The weights were calculated, and fit the published plot by eye."""
    release("R2012b")
    P = nngenc([[0, 1], [0, 1]], 8, 10, 0.05)
    weights = [
        [0.866125, 0.640061, 0.132038, 0.923836, 0.313270, 0.941213, 0.777875, 0.128221],
        [0.860584, 0.099167, 0.933984, 0.965157, 0.518893, 0.506938, 0.128217, 0.933509],
    ]
    assert_allclose(after(7, competlayer(8, 0.1), P).IW[1, 1].T, weights, atol=5e-7)


def test_newc_of_r2009a_draws_with_replacement():
    release("R2009a")
    P = nngenc([[0, 1], [0, 1]], 8, 10, 0.05)
    net = after(7, newc([[0, 1], [0, 1]], 8, 0.1), P)
    assert vec2ind(net([0, 0.2])) == 2
    assert_allclose(net.IW[1, 1][1], [0.295, 0.526], atol=5e-4)


def test_lvqnet_ends_at_the_saved_weights(reference, table):
    *x, classes = table("lvq_iris_30.csv")
    saved = load(reference / "matlab-files/v8_lvqnet.mat").net_keluaran
    skip(223_260)
    net = after(500, lvqnet(50, 0.01), x, ind2vec(classes))
    assert_array_equal(net.IW[1, 1], saved.IW[1, 1])


# Networks that are designed, and linear ones


def test_newgrnn_on_freight_data(reference, table):
    manifest = json.loads((reference / "more-evidence/manifest.json").read_text(encoding="utf-8"))
    [folds] = [x["expected"] for x in manifest if x["file"] == "grnn_freight.csv"]
    x, t = np.split(table("grnn_freight.csv"), [8])
    release("R2010b")
    for fold in folds:
        held = np.isin(np.arange(1, 13), fold["held_out"])
        p, low, high, targets, *target_range = premnmx(x[:, ~held], t[:, ~held])
        for spread, printed in zip(np.arange(1, 21) / 10, fold["mse"], strict=True):
            y = postmnmx(newgrnn(p, targets, spread)(tramnmx(x[:, held], low, high)), *target_range)
            assert np.mean((t[:, held] - y) ** 2) == pytest.approx(printed, abs=5e-5)


def test_newrb_log_until_rounding_decides(table):
    neurons, printed = table("newrb_log_r2010b.csv")[:, :99]
    release("R2010b")
    x = 3 * (rand(2, 400) - 0.5)
    _, tr = newrb(x, 20 + np.sum(x**2 - 10 * np.cos(2 * np.pi * x), axis=0), MN=100, DF=np.inf)
    assert neurons[-1] == 99
    assert_allclose(tr.perf[neurons.astype(int)], printed, rtol=1e-5)


def test_newhop_settles_on_the_same_patterns():
    patterns = [[1, 1, -1, 1], [-1, 1, 1, -1], [-1, -1, -1, 1], [1, 1, 1, 1], [-1, -1, 1, 1]]
    settled = [[1, -1, 1, 1], [1, -1, 1, -1], [-1, -1, 1, 1], [1, 1, 1, 1], [-1, 1, 1, 1]]
    assert_array_equal(newhop(patterns)([4, 50], [], rands(5, 4))[-1], settled)


@pytest.mark.parametrize(
    ("P", "T", "speed", "epochs", "calls", "goal", "at", "figure"),
    [
        ([[1, 2, 3], [4, 5, 6]], [0.5, 1, -1], 1, 500, 1, 0.001, [1, 4], "0.8971"),
        ([[1, 1.5, 3, -1.2]], [0.5, 1.1, 3, -1], 1, 1, 15, 0, -1.2, "-1.1803"),
        ([[1, -1.2]], [0.5, 1], 0.4, 1, 100, 0.001, -1.2, "0.9817"),
        ([[1, -1.2]], [0.5, 1], 2.25, 1, 20, 0, -1.2, "2.0913"),
    ],
)
def test_newlin_examples(P, T, speed, epochs, calls, goal, at, figure):
    release("R2012b")
    net = newlin(minmax(P), 1, 0, speed * maxlinlr(P, "bias"))
    net.trainParam.goal = goal
    for _ in range(calls):
        net = after(epochs, net, P, T)
    assert f"{np.ravel(net(at))[0]:.4f}" == figure
