"""`nntoolbox.sklearn`."""

import importlib
import pickle
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_iris
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

from nntoolbox import fitnet, getwb, ind2vec, patternnet, rand, release, rng, train
from nntoolbox.errors import DataError, MissingExtraError, ToolboxError, ToolboxWarning
from nntoolbox.sklearn import FitnetRegressor, PatternnetClassifier

_random = np.random.default_rng(0)
X = _random.random((120, 2))
y = np.sin(4 * X[:, 0]) + X[:, 1] ** 2 + _random.normal(0, 0.02, 120)
IRIS, SPECIES = load_iris(return_X_y=True)


def weights(random_state, **params):
    model = FitnetRegressor(3, epochs=5, random_state=random_state, **params)
    return getwb(model.fit(X, y).net_).tolist()


@parametrize_with_checks(
    [
        FitnetRegressor(),
        PatternnetClassifier(),
        FitnetRegressor(3, "trainbr", epochs=30),
        PatternnetClassifier(3, "trainlm", epochs=30),
    ]
)
@pytest.mark.filterwarnings("ignore:trainbr took the data for noise")  # as some of them are
def test_scikit_learn_checks(estimator, check, monkeypatch):
    monkeypatch.setenv("SCIPY_ARRAY_API", "1")  # or one check skips itself
    check(estimator)


def test_the_regressor_is_fitnet_from_the_same_seed():
    rng(7)
    net = fitnet([4, 3])
    net.performParam.normalization = "standard"
    net.divideParam = {"trainRatio": 0.85, "valRatio": 0.15, "testRatio": 0}
    net, tr = train(net, X.T, y)
    model = FitnetRegressor((4, 3), random_state=7).fit(X, y)
    assert model.tr_.num_epochs == tr.num_epochs > 5
    np.testing.assert_array_equal(model.predict(X), net(X.T)[0])


def test_the_classifier_is_patternnet_from_the_same_seed():
    rng(7)
    net = patternnet(4)
    net.divideParam = {"trainRatio": 0.85, "valRatio": 0.15, "testRatio": 0}
    net = train(net, IRIS.T, ind2vec(SPECIES + 1))
    model = PatternnetClassifier(4, random_state=7).fit(IRIS, SPECIES)
    np.testing.assert_array_equal(model.predict_proba(IRIS), net(IRIS.T).T)


def test_grid_search_over_a_pipeline():
    pipeline = make_pipeline(StandardScaler(), FitnetRegressor(epochs=40, random_state=0))
    grid = {
        "fitnetregressor__hiddenSizes": [1, 5],
        "fitnetregressor__trainFcn": ["trainlm", "trainbr"],
    }
    search = GridSearchCV(pipeline, grid, cv=3, error_score="raise").fit(X, y)
    assert search.best_params_["fitnetregressor__hiddenSizes"] == 5
    assert search.best_score_ > 0.99


@pytest.mark.parametrize("trainFcn", ["trainscg", "trainlm", "trainbr", "trainrp"])
def test_classifier_learns_with_each_trainer(trainFcn):
    model = PatternnetClassifier(4, trainFcn, epochs=60, random_state=0)
    assert cross_val_score(model, IRIS, SPECIES, cv=3, error_score="raise").mean() > 0.9


def test_parameters_reach_the_network():
    model = FitnetRegressor(
        [3, 2],
        "traingdx",
        transferFcn="logsig",
        epochs=4,
        valRatio=0.25,
        regularization=0.1,
        trainParam={"lr": 0.002},
        random_state=0,
    ).fit(X, y)
    net, tr = model.net_, model.tr_
    layers = [(net.layers[i].size, net.layers[i].transferFcn) for i in (1, 2, 3)]
    assert layers == [(3, "logsig"), (2, "logsig"), (1, "purelin")]
    assert (tr.trainFcn, tr.num_epochs, tr.lr[0]) == ("traingdx", 4, 0.002)
    assert (len(tr.trainInd), len(tr.valInd), len(tr.testInd)) == (90, 30, 0)
    assert net.performParam.regularization == 0.1


def test_trainbr_trains_on_every_sample():
    assert len(FitnetRegressor(2, "trainbr", epochs=2).fit(X, y).tr_.trainInd) == len(X)


def test_units_and_constant_features_do_not_matter():
    targets = np.column_stack([y, X[:, 0] * X[:, 1]])
    model, units = FitnetRegressor(4, epochs=10, random_state=0), [1e-9, 1e6]
    plain = model.fit(X, targets).predict(X)
    assert model.score(X, targets) > 0.9
    other = np.column_stack([X * units, np.full(len(X), 1e7)])
    scaled = model.fit(other, targets * units).predict(other)
    np.testing.assert_allclose(scaled / units, plain, atol=1e-8)


def test_data_frames_text_labels_and_pickling():
    frame = pd.DataFrame(IRIS, columns=list("abcd"))
    labels = pd.Series(np.array(["setosa", "versicolor", "virginica"])[SPECIES], dtype="category")
    model = pickle.loads(pickle.dumps(PatternnetClassifier(4, random_state=0).fit(frame, labels)))
    assert (model.predict(frame) == labels).mean() > 0.9
    assert model.tr_.trainFcn == "trainscg"
    with pytest.raises(ValueError, match="same order"):
        model.predict(frame[list("dcba")])
    with pytest.warns(UserWarning, match="feature names"):
        model.predict(IRIS)


def test_random_states():
    assert weights(1) == weights(np.int64(1)) != weights(2)
    assert weights(None) != weights(None)
    for make in np.random.RandomState, np.random.default_rng:
        generator = make(1)
        assert weights(make(1)) == weights(generator) != weights(generator)


@pytest.mark.parametrize("random_state", [None, 3])
def test_other_streams_and_the_release_are_left_alone(random_state):
    numpy_state = pickle.dumps(np.random.get_state())
    with release("R14"):
        weights(random_state)
        assert release().name == "R14"
        assert f"{rand():.4f}" == "0.9501"
    rng(5)
    expected = rand()
    rng(5)
    weights(random_state)  # and with no warning that a seed is discarded
    assert rand() == expected
    assert pickle.dumps(np.random.get_state()) == numpy_state


def test_neither_the_release_nor_other_threads_change_a_fit():
    expected = [weights(seed) for seed in range(12)]
    with release("R14"), ThreadPoolExecutor(4) as pool:
        assert list(pool.map(weights, range(12))) == expected
        assert f"{rand():.4f}" == "0.9501"


@pytest.mark.parametrize(
    ("params", "cause"),
    [
        ({"hiddenSizes": 2.5}, "hiddenSizes"),
        ({"trainFcn": "adam"}, "Unknown training function 'adam'"),
        ({"transferFcn": "relu"}, "Unknown transfer function 'relu'"),
        ({"epochs": -1}, "epochs"),
        ({"valRatio": 1}, "valRatio"),
        ({"valRatio": -0.1}, "valRatio"),
        ({"regularization": 2}, "regularization"),
        ({"trainParam": [1]}, "trainParam"),
        ({"trainParam": {"mu": 0}}, "mu"),
        ({"random_state": -1}, "random_state"),
        ({"random_state": "a"}, "random_state"),
    ],
)
def test_bad_parameters_are_named(params, cause):
    with pytest.raises(ToolboxError, match=cause):
        FitnetRegressor(**params).fit(X, y)


def test_misspelt_train_parameter_warns():
    with pytest.warns(ToolboxWarning, match="max_fail"):
        weights(0, trainParam={"maxfail": 3})


def test_one_class_is_refused():
    with pytest.raises(DataError, match="only one class"):
        PatternnetClassifier().fit(X, ["a"] * len(X))


def test_scikit_learn_is_an_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "sklearn", None)
    monkeypatch.delitem(sys.modules, "nntoolbox.sklearn")
    with pytest.raises(MissingExtraError, match=r"\[sklearn\]"):
        importlib.import_module("nntoolbox.sklearn")
