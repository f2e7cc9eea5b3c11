"""Networks that MATLAB saved, put through every check in their manifest by public calls."""

import json
import os
from functools import cache
from pathlib import Path

import numpy as np
import pytest
import scipy.io
from numpy.testing import assert_allclose, assert_array_equal

from nntoolbox import *

FOLDER = Path(os.environ.get("NNTOOLBOX_REFERENCE", "")) / "matlab-files"
MANIFEST = (
    json.loads((FOLDER / "manifest.json").read_text(encoding="utf-8"))
    if os.environ.get("NNTOOLBOX_REFERENCE")
    else {"files": [], "tolerances": {}}
)
TOLERANCES = MANIFEST["tolerances"]
SETS = "trainInd", "valInd", "testInd"

pytestmark = [
    pytest.mark.usefixtures("reference"),
    pytest.mark.filterwarnings("ignore:.*NaN:nntoolbox.errors.ToolboxWarning"),
]


@cache
def workspace(file):
    return load(FOLDER / file)


class Case(dict):
    """One check of the manifest, whose names it looks up in the check's file."""

    @property
    def net(self):
        net = workspace(self["file"])[self["net"]].copy()
        if "tr" in self:  # some scripts changed these after training
            net.performFcn = self.tr.performFcn
            net.trainParam = self.tr.trainParam
        return net

    @property
    def tr(self):
        return self.value("tr")

    def value(self, key):
        name = self.get(key)
        return self._lookup(name) if isinstance(name, str) else name

    def _lookup(self, name):
        if name.endswith("'"):
            return self._lookup(name[:-1]).T
        if name.endswith(".xlsx"):
            return xlsread(FOLDER.parent / "data-files" / name)
        return getattr(self, name[1:])() if name[0] == "@" else workspace(self["file"])[name]

    def exampleInput(self):
        return self.net.input.exampleInput

    def exampleOutput(self):
        return self.net.output.exampleOutput

    def curve_x(self):
        return np.arange(-9.0, 9)

    def curve_t(self):
        left = [129, -32, -118, -138, -125, -97, -55, -23, -4]
        return np.array([*left, 2, 1, -31, -72, -121, -142, -174, -155, -77])

    def _stock(self):
        prices = workspace("v7_elman_traingdx_data.mat").stock1.ravel()
        return (prices - prices.min()) / np.ptp(prices)

    def stock_lags(self):
        return np.array([self._stock()[lag : lag + 135] for lag in range(5)])

    def stock_next(self):
        return self._stock()[5:140]

    def initialised(self):
        """Start the network from where MATLAB's stream stood, which leaves it at the split."""
        rng(self["seed"])
        rand(1, self["start"])
        return init(self.net)

    def started(self):
        """Return the network with MATLAB's own starting weights."""
        if "seed" in self:
            self.initialised()
        net = revert(self.net)
        if "IW0" in self:
            net.IW[1, 1], net.b[1] = self.value("IW0"), self.value("b0")
        return net

    def trained(self, net, epochs=None):
        if "tr" in self:
            net.divideFcn = "divideind"
            net.divideParam = {name: self.tr[name] for name in SETS}
        if epochs is not None:
            net.trainParam.epochs = epochs
        return train(net, *map(self.value, ("x", "t", "xi", "ai")))


def checks(kind):
    cases = [
        pytest.param(Case(check, file=entry["file"]), id=f"{entry['file']}:{check['net']}")
        for entry in MANIFEST["files"]
        for check in entry["checks"]
        if check["check"] == kind
    ]
    if not MANIFEST["files"]:
        why = "Each stands for many of MATLAB's networks, and NNTOOLBOX_REFERENCE is not set"
        cases = [pytest.param(None, id="every-file", marks=pytest.mark.skip(why))]
    return pytest.mark.parametrize("case", cases)


def assert_same_weights(net, other, tolerance):
    assert_allclose(getwb(net), getwb(other), rtol=0, atol=tolerance)


def drifted(recorded):
    """Rounding errors grow along a run, so another order of sums agrees only in their size."""
    return 10 * max(recorded, 1e-14)


def test_every_kind_of_check_has_a_test():
    assert all(f"test_{kind}" in globals() for kind in TOLERANCES)


@checks("shapes")
def test_shapes(case):
    assert len(getwb(case.net)) == case["measured"]["weights"]
    assert f"layers[{case.net.numLayers}]" in repr(case.net)


@checks("shapes")
def test_saving_again_changes_nothing(case, tmp_path):
    save(tmp_path / "again", net=case.net)
    again = load(tmp_path / "again").net
    assert repr(again) == repr(case.net)
    assert_same_weights(again, case.net, 0)
    assert_same_weights(revert(again), revert(case.net), 0)


@checks("sim")
def test_sim(case):
    x = case.value("x") if "x" in case else Cell(np.empty((0, len(case.value("y"))), object))
    y = np.asarray(sim(case.net, x, case.value("xi"), case.value("ai")))
    expected = np.asarray(case.value("y"))
    assert_allclose(y, expected, rtol=0, atol=TOLERANCES["sim"] * np.nanmax(abs(expected)))


@checks("init")
def test_init(case):
    assert_same_weights(case.initialised(), revert(case.net), TOLERANCES["init"])


@checks("split")
def test_split(case):
    net, count = case.initialised(), sum(case["measured"]["split"])
    net.trainParam.epochs = 0
    _, tr = train(net, np.zeros((net.input.size, count)), np.zeros((net.output.size, count)))
    for name in SETS:
        assert_array_equal(tr[name], case.tr[name], strict=True)


@checks("record")
def test_record(case):
    _, best = case.trained(case.net, epochs=0)
    _, first = case.trained(revert(case.net), epochs=0)
    ours = [best.best_perf, best.best_vperf, best.best_tperf, first.perf[0]]
    tr = case.tr
    theirs = [tr.best_perf, tr.best_vperf, tr.best_tperf, tr.perf[0]]
    assert_allclose(ours, theirs, rtol=TOLERANCES["record"])
    assert_allclose(best.gradient[0], tr.gradient[tr.best_epoch], rtol=1e-8)


@checks("replay")
def test_replay(case):
    net, tr = case.trained(case.started(), case.get("epochs"))
    measured = case["measured"]
    assert (tr.num_epochs, tr.stop) == (measured["epochs_run"], case.tr.stop)
    for name in measured["series"]:
        ours, theirs = tr[name], case.tr[name][: tr.num_epochs + 1]
        assert_allclose(ours[:11], theirs[:11], rtol=TOLERANCES["replay"])
        assert_allclose(ours, theirs, rtol=drifted(measured["worst_any_series"]))
    if measured["final_weights"] is not None:
        assert tr.best_epoch == case.tr.best_epoch
        assert_same_weights(net, case.net, drifted(measured["final_weights"]))


@checks("retrain")
def test_retrain(case):
    net, tr = case.trained(case.started())
    measured = case["measured"]
    assert [len(tr[name]) for name in SETS] == (
        [1, 0, 0] if case.get("one_time_step") else measured["split"]
    )
    assert (tr.num_epochs, tr.best_epoch) == (measured["epochs"], measured["best_epoch"])
    assert_same_weights(net, case.net, TOLERANCES["retrain"])


@checks("perceptron")
def test_perceptron(case):
    assert_same_weights(case.trained(case.started()), case.net, TOLERANCES["perceptron"])


@checks("spread")
def test_spread(case):
    bias = np.sqrt(np.log(2)) / case.value("spread")
    assert_allclose(case.net.b[1], bias, rtol=TOLERANCES["spread"])


@checks("hextop")
def test_hextop(case):
    stored = scipy.io.loadmat(FOLDER / case["file"])[case["net"]][0, 0]["layers"][0, 0][0, 0]
    for name in ("positions", "distances"):
        ours = getattr(case.net.layers[1], name)
        assert_allclose(ours, stored[name], rtol=0, atol=TOLERANCES["hextop"])


# The manifest has no training check for the next three, but their files allow one.


def test_trainoss_follows_matlabs_record():
    file = "v8_newff_trainoss.mat"
    case = Case(file=file, net="net", tr="tr", x="x", t="t")
    net, tr = case.trained(case.started())
    assert (tr.stop, tr.num_epochs, tr.best_epoch) == (case.tr.stop, 41, 35)
    for name in ("perf", "vperf", "tperf", "gradient", "val_fail", "dperf", "a"):
        assert_allclose(tr[name][1:11], case.tr[name][1:11], rtol=TOLERANCES["replay"])
        assert_allclose(tr[name][1:], case.tr[name][1:], rtol=1e-6)
    assert_same_weights(net, case.net, TOLERANCES["retrain"])


def test_training_through_time_follows_matlabs_record():
    file = "v8_custom_linear_recurrent.mat"
    case = Case(file=file, net="net", tr="tr", x="Xs", t="Ts", xi="Xi", ai="Ai")
    net, tr = case.trained(case.started())
    assert (tr.stop, tr.num_epochs) == (case.tr.stop, 21)
    assert_allclose(tr.mu, case.tr.mu, rtol=1e-14)
    for name in ("perf", "gradient"):
        assert_allclose(tr[name][:11], case.tr[name][:11], rtol=TOLERANCES["replay"])
    # Rounding the targets' last bit differently moves these by 4e-4 and 1e-7.
    assert_allclose(tr.perf, case.tr.perf, rtol=1e-3)
    assert_same_weights(net, case.net, 1e-6)


def test_traincgb_heads_for_matlabs_weights():
    """There is no record, and a change of 1e-15 at the start moves epoch 90's weights by 0.5.

    So only the course can be checked. traincgf never comes nearer than 0.14, nor traincgp 0.45.
    """
    file = "v8_ff_traincgb.mat"
    case = Case(file=file, net="net", x="X_Train", t="Y_Train", seed=5489, start=7553401)
    start = case.started()
    net, _ = case.trained(start, epochs=92)
    left, whole = (np.linalg.norm(getwb(x) - getwb(case.net)) for x in (net, start))
    assert left / whole < 0.1
