"""pandas objects are matched by their labels, or refused."""

import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import nntoolbox as nn
from nntoolbox.errors import DataError

X = pd.DataFrame(np.random.default_rng(0).uniform(size=(30, 3)), columns=list("abc"))
Y = pd.DataFrame({"y": 10 * X.a + X.b, "z": X.c - X.a})


def trained(P, T, *more):
    nn.rng(0)
    net = nn.fitnet(2)
    net.trainParam.epochs = 3
    return nn.train(net, P, T, *more)


MAKERS = {
    "train": trained,
    "configure": lambda P, T: nn.configure(nn.fitnet(2), P, T),
    "adapt": lambda P, T: nn.adapt(nn.linearlayer(), P, T)[0],
    "newff": lambda P, T: nn.newff(P, T, 2),
    "newlin": nn.newlin,
    "newlind": nn.newlind,
    "newrbe": nn.newrbe,
    "newgrnn": nn.newgrnn,
    "newrb": lambda P, T: nn.newrb(P, T, 0, 1, 3, np.inf),
}


@pytest.mark.parametrize("make", MAKERS.values(), ids=MAKERS)
def test_rows_are_matched_by_name_and_samples_by_index(make):
    net = make(X.T, Y.T)
    assert (net.inputs[1].names, net.output.names) == (["a", "b", "c"], ["y", "z"])
    expected = net(X.T.to_numpy())
    assert_array_equal(net(X[["c", "b", "a"]].T), expected)
    assert_array_equal(net(Y.join(X).assign(note="text").T), expected)
    assert_allclose(net(X.iloc[4][::-1]), expected[:, 4])
    nn.rng(0)
    first = make(X.T, Y.T)
    nn.rng(0)
    second = make(X.T, Y.sample(frac=1, random_state=0).T)
    assert_allclose(nn.getwb(second), nn.getwb(first), atol=1e-12)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (X[:3], r"try P\.T"),
        (X[["a", "b"]].T, "lacks c"),
        (X.rename(columns={"c": "d"}).T, "lacks c"),
        (X[["a", "b", "c", "a"]].T, "names several rows"),
    ],
)
def test_rows_that_cannot_be_matched_are_refused(data, message):
    with pytest.raises(DataError, match=message):
        nn.newlind(X.T, Y.y)(data)


@pytest.mark.parametrize(("index", "message"), [(range(1, 31), "lacks"), ([0] * 30, "repeat")])
def test_samples_that_cannot_be_matched_are_refused(index, message):
    with pytest.raises(DataError, match=message):
        trained(X.T, Y.y.set_axis(index))


def test_numbered_columns_count_too_and_unnamed_rows_go_by_position():
    numbered = pd.DataFrame(X.to_numpy())
    net = nn.newlind(numbered.T, Y.y)
    assert_allclose(net(numbered[[2, 0, 1]].T), [Y.y])
    assert_allclose(nn.newlind(X.T, Y.y)(numbered.T), [Y.y])


def test_a_series_is_matched_by_its_name():
    net = nn.newlind(X.a, 2 * X.a)
    assert_allclose(net(X.a), 2 * X.a)
    assert_allclose(net(X.iloc[3]), 2 * X.a[3])
    with pytest.raises(DataError, match="lacks a"):
        net(X.b)


def test_targets_weights_and_outputs_are_matched():
    net = trained(X.T, Y.T)
    assert nn.perform(net, Y[["z", "y"]].T, net(X.T)) == nn.perform(net, Y.T, net(X.T))
    assert nn.mse(Y.T, Y[["z", "y"]][::-1].T) == 0
    weights = X.c + 1
    pair = (nn.getwb(trained(X.T, Y.y, [], [], EW)) for EW in (weights, weights[::-1]))
    assert_array_equal(*pair)


def test_the_signals_of_a_cell_are_lined_up():
    net = nn.newlind(nn.Cell([[X[["a", "b"]].T], [X[["c"]][::-1].T]]), nn.Cell([Y.T]))
    outputs = net(nn.Cell([[X[["b", "a"]].T], [X[["c"]].T]]))
    assert_allclose(outputs[0], Y.T, atol=1e-9)


def test_names_last_through_files_and_go_with_new_data(tmp_path):
    scaled, ps = nn.mapminmax(X.T)
    nn.save(tmp_path / "run", net=trained(X.T, Y.y), ps=ps)
    saved = nn.load(tmp_path / "run")
    net = pickle.loads(pickle.dumps(nn.init(saved.net)))
    assert (net.input.names, net.output.names) == (["a", "b", "c"], ["y"])
    assert_array_equal(nn.mapminmax("apply", X[["b", "c", "a"]].T, saved.ps), scaled)
    assert nn.configure(net, scaled, Y.y).input.names == []


@pytest.mark.parametrize(
    "call",
    [
        lambda p, t: nn.premnmx(p, t)[3],
        lambda p, t: nn.prestd(p, t)[3],
        nn.gsubtract,
        lambda p, t: nn.nncorr(p, t, 1),
    ],
)
def test_functions_of_two_series_match_their_samples(call):
    p, t = pd.Series([1.0, 2, 4]), pd.Series([3.0, 9, 5])
    np.testing.assert_array_equal(call(p, t.iloc[::-1]), call(p, t))
