"""The families against networks and outputs that MATLAB saved."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.io import loadmat

from nntoolbox import *


@pytest.fixture
def saved(reference):
    """Read a file with SciPy alone, so that nothing of ours stands between."""
    folder = reference / "matlab-files"
    return lambda name: loadmat(
        folder / name, squeeze_me=True, struct_as_record=False, spmatrix=False
    )


def test_the_339_epochs_of_narx_from_the_seed(reference):
    x, t = np.loadtxt(reference / "datasets/simplenarx.csv", delimiter=",", skiprows=1).T
    rand(1, 671)
    net = narxnet([1, 2], [1, 2], 10)
    Xs, Xi, Ai, Ts = preparets(net, con2seq(x), [], con2seq(t))
    net, tr = train(net, Xs, Ts, Xi, Ai)
    assert tr.num_epochs == 339
    wb = loadmat(reference / "datasets/simplenarx_lm.mat")["wb"].ravel()
    assert_allclose(getwb(net), wb, rtol=0, atol=1e-8)


def test_newrb_chooses_the_same_centres_in_the_same_order(saved):
    theirs = saved("v7_newrb.mat")["net"]
    T = [129, -32, -118, -138, -125, -97, -55, -23, -4, 2, 1, -31, -72, -121, -142, -174, -155, -77]
    net = newrb(range(-9, 9), T, 0, 2, DF=np.inf)
    assert_array_equal(net.IW[1, 1].ravel(), theirs.IW[0])
    assert_allclose(net.b[1].ravel(), theirs.b[0], rtol=1e-15)
    # Two mirror-image centres tie for the weight that stays 0, and rounding picks either.
    assert_allclose(net(range(-9, 9)), T, atol=1e-9)


def test_newrbe_finds_the_same_basic_solution(saved):
    file = saved("v8_newrbe.mat")
    with pytest.warns(UserWarning, match="repeated inputs"):
        net, theirs = newrbe(file["ptrain"], file["ttrain"], file["ss"]), file["mushbiorbe"]
    assert_allclose(net.LW[2, 1].ravel(), theirs.LW[1, 0], rtol=1e-10)
    assert_allclose(net(file["ptest"]).ravel(), file["atest"], rtol=1e-10)


def test_newpnn_gives_the_same_classes(saved):
    file = saved("v4_pnn_2006.mat")
    net = newpnn(file["five"], file["t"], 0.0036)
    assert_array_equal(net.IW[1, 1], file["net2"].IW[0])
    assert_array_equal(vec2ind(net(file["five"])), vec2ind(file["y"]))


def test_the_perceptron_ends_at_the_same_weights(saved):
    file = saved("v8_perceptron_trainc.mat")
    P, T = file["P2"], file["matrizTargetOutputs"]
    net = configure(perceptron(), P, T)
    net.IW[1, 1], net.b[1] = file["weights"], file["bias"]
    net.trainParam.epochs = file["net"].trainParam.epochs
    net = train(net, P, T)
    assert_allclose(net.IW[1, 1], file["net"].IW, rtol=0, atol=1e-13)
    assert_array_equal(net(file["P10"]), file["ans"])


def test_elmannet_from_the_seed(saved):
    theirs, s = saved("v7_elman_traingdx.mat")["net"], saved("v7_elman_traingdx_data.mat")["stock1"]
    s = (s - s.min()) / np.ptp(s)
    with release("R2011b"):
        net = elmannet()
        rng("default")
        rand(1, 1403)
        net = train(net, [s[k : k + 135] for k in range(5)], s[5:140])
    assert_allclose(net.IW[1, 1], theirs.IW[0], rtol=0, atol=1e-10)
    assert_allclose(net.LW[1, 1], theirs.LW[0, 0], rtol=0, atol=1e-14)


def test_a_narnet_prepared_closed_and_run_on(saved):
    file = saved("v8_narnet_open_closed_nodelay.mat")
    net, theirs = narnet(range(1, 6), 20), file["net"]
    Xs, Xi, Ai, Ts = preparets(net, [], [], con2seq(file["T"]))
    for name, cell in {"Xs": Xs, "Xi": Xi, "Ts": Ts}.items():
        assert_array_equal(cell2mat(cell)[0], file[name])
    net = configure(net, Xs, Ts)
    net.IW[1, 1], net.LW[2, 1], net.b = theirs.IW[0], theirs.LW[1, 0], theirs.b
    Y, Xf, Af = net(Xs, Xi, Ai, nargout=3)
    closed, Xic, Aic = closeloop(net, Xf, Af, nargout=3)
    for name, cell in {"Y": Y, "y2": closed([1, 50], Xic, Aic)}.items():
        assert_allclose(cell2mat(cell)[0], file[name].astype(float), rtol=1e-13)
    assert_allclose(cell2mat(Aic[1, :])[0], file["Aic"][1].astype(float), rtol=1e-13)


def test_a_map_has_the_same_layout_and_parameters(saved):
    theirs, net = saved("v8_selforgmap.mat")["net"], selforgmap([10, 10])
    assert_allclose(net.layers[1].positions, theirs.layers.positions, rtol=0, atol=1e-14)
    assert_array_equal(net.layers[1].distances, theirs.layers.distances)
    assert (net.trainFcn, net.trainParam.epochs) == (theirs.trainFcn, theirs.trainParam.epochs)
