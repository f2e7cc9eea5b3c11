"""The sample data, as functions and as files, in Python and in scripts."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import nntoolbox
from nntoolbox import *
from nntoolbox.errors import FileError, ToolboxWarning
from nntoolbox.porter import port
from nntoolbox.toolbox.samples.catalogue import NOT_SHIPPED


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def run(tmp_path):
    def run(source):
        (tmp_path / "main.m").write_text(source)
        return port(tmp_path / "main.m").run(tmp_path / "figures")

    return run


@pytest.mark.parametrize(
    ("name", "shape", "counts"),
    [
        ("iris", (4, 150), [50, 50, 50]),
        ("wine", (13, 178), [59, 71, 48]),
        ("glass", (9, 214), [51, 163]),
    ],
)
def test_classes(name, shape, counts):
    x, t = getattr(nntoolbox, f"{name}_dataset")()
    assert (x.shape, list(t.sum(axis=1))) == (shape, counts)
    assert_array_equal(load(f"{name}_dataset")[f"{name}Inputs"], x)


def test_abalone():
    x, t = abalone_dataset()
    assert (list(x[0, :5]), list(t[0, :5]), t.shape) == (
        [2, 2, 0, 2, 1],
        [15, 7, 9, 10, 7],
        (1, 4177),
    )


def test_cancer_says_that_its_order_is_not_matlabs():
    with pytest.warns(ToolboxWarning, match="another order"):
        x, t = cancer_dataset()
    assert (x.shape, x.min(), x.max(), np.sum(x == 0.35)) == ((9, 699), 0.1, 1, 16)
    assert list(t.sum(axis=1)) == [458, 241]


@pytest.mark.parametrize(
    ("dataset", "farthest", "mean"),
    [(simpleclass_dataset, 0.4, 0.22), (simplecluster_dataset, 0.7, 0.33)],
)
def test_points_around_corners(dataset, farthest, mean):
    with pytest.warns(ToolboxWarning, match="other random points"):
        x, t = dataset()
    distances = np.linalg.norm(x - [[0, 0, 1, 1], [0, 1, 0, 1]] @ t, axis=0)
    assert (x.shape, t.shape) == ((2, 1000), (4, 1000))
    assert (distances.max(), distances.mean()) == pytest.approx((farthest, mean), abs=0.015)


def test_the_letters_all_differ_and_run_row_by_row():
    with pytest.warns(ToolboxWarning, match="other shapes"):
        alphabet, targets = prprob()
    assert np.unique(alphabet, axis=1).shape == (35, 26)
    assert_array_equal(targets, np.eye(26))
    assert_array_equal(alphabet[:, 19].reshape(7, 5), [[1] * 5] + [[0, 0, 1, 0, 0]] * 6)  # T


def test_fisheriris_has_fishers_figures():
    iris = pytest.importorskip("sklearn.datasets").load_iris()
    meas, species = fisheriris()
    assert_array_equal(meas, iris.data)
    assert (species.shape, list(species)) == ((150, 1), list(iris.target_names[iris.target]))


def test_computed_data_are_matlabs(reference):
    def table(name):
        return np.loadtxt(reference / f"datasets/{name}.csv", delimiter=",", skiprows=1).T

    assert_allclose(np.vstack(simplefit_dataset()), table("simplefit"), rtol=0, atol=1e-12)
    assert_allclose(np.vstack(simplenarx_dataset()), table("simplenarx"), rtol=0, atol=2e-15)
    assert_array_equal(iris_dataset(nargout=1), table("iris")[:4])


def test_the_series_leave_the_stream_alone():
    assert list(load("simplenar_dataset.mat")) == ["simplenarTargets"]
    assert [x.shape for x in simpleseries_dataset()] == [(1, 100)] * 2
    assert round(rand(), 4) == 0.8147


def test_load_picks_variables():
    assert list(load("fisheriris", "m*")) == ["meas"]
    with pytest.raises(FileError, match="Did you mean 'species'"):
        load("fisheriris", "specie")


def test_a_name_with_a_folder_is_only_a_file():
    with pytest.raises(FileError, match="no such file"):
        load("data/iris_dataset.mat")


@pytest.mark.parametrize("subject", NOT_SHIPPED)
def test_a_set_that_is_not_shipped_needs_matlabs_file(subject):
    name = f"{subject}_dataset"
    for call in getattr(nntoolbox, name), lambda: load(name):
        with pytest.raises(FileError, match=f"licence.*Copy MATLAB's own {name}.mat"):
            call()
    save(name, {f"{subject}Targets": [[3, 4]]})
    assert_array_equal(getattr(nntoolbox, name)(nargout=1), [[3, 4]])


def test_matlabs_own_file_wins():
    save("cancer_dataset", cancerInputs=[[1, 2]], cancerTargets=[[0, 1]])
    assert_array_equal(cancer_dataset(), [[[1, 2]], [[0, 1]]])
    assert_array_equal(load("cancer_dataset").cancerInputs, [[1, 2]])


def test_another_file_of_that_name_is_not_taken_for_matlabs():
    save("iris_dataset", mine=1)
    with pytest.raises(FileError, match="has no irisTargets"):
        iris_dataset()


def test_scripts_load_and_call_them(run):
    found = run("""
        load simplefit_dataset
        load fisheriris
        S = load('simplenarx_dataset.mat');
        [X, T] = simplenarx_dataset;
        series = simplenar_dataset;
        same = isequal(T, S.simplenarxTargets) && strcmp(species{51}, 'versicolor');
        sizes = [size(simplefitInputs), size(meas), size(species), size(series)];
    """)
    assert found["same"]
    assert_array_equal(found["sizes"], [[1, 94, 150, 4, 150, 1, 1, 100]])


def test_matlabs_own_file_is_found_on_a_scripts_path(run, tmp_path):
    (tmp_path / "data").mkdir()
    save("data/crab_dataset", crabInputs=1, crabTargets=2)
    save("data/fisheriris", meas=3)
    found = run("addpath data; [x, t] = crab_dataset; load fisheriris")
    assert (found["x"], found["t"], found["meas"]) == (1, 2, 3)
