"""Networks, records and settings come back from a file, a pickle or a copy as they were."""

import copy
import dataclasses
import pickle

import numpy as np
import pytest
import scipy.io
from numpy.testing import assert_array_equal

from nntoolbox import *
from nntoolbox.errors import DataError, FileError, SettingError, ToolboxWarning
from nntoolbox.files.mat.network_writing import network_fields
from nntoolbox.files.mat.stored import StoredObject, fields_of
from nntoolbox.files.mat.writing import storable
from nntoolbox.files.workspace import save_stored
from nntoolbox.model.choices import Choice
from nntoolbox.model.record import Record

X = np.random.default_rng(0).normal(size=(3, 30))
T = np.array([X[0] * X[1], X[2] + 5])
CLASSES = np.array([X[0] > 0, X[0] <= 0], float)
U, Y = con2seq(X[:1, :12]), con2seq(T[:1, :12])


def processed():
    """Every processing function, on data that give each some work."""
    x = np.vstack([X, np.ones(30), X[0] ** 2])
    x[0, 3] = np.nan
    net = feedforwardnet(3, "trainscg")
    net.input.processFcns = ["removerows", "fixunknowns", "removeconstantrows", "processpca"]
    net.input.processParams[0].ind = [1]
    net.output.processFcns = ["mapstd"]
    net.divideFcn = "divideind"
    net.divideParam = {"trainInd": range(20), "valInd": [25], "testInd": []}
    return net, x, T


def custom():
    net = network(2, 2, [1, 0], [[1, 1], [0, 1]], [[0, 1], [1, 0]], [1, 1])
    net.inputs[1].size = net.inputs[2].size = 1
    net.layers[1].size = net.layers[2].size = 1
    net.layers[1].transferFcn = "tansig"
    net.layerWeights[1, 2].delays = [1, 3]
    net.inputWeights[2, 2].learn = False
    net.trainFcn, net.performFcn = "traingdx", "sse"
    net.IW[2, 2] = 0.5
    net = setwb(net, np.linspace(-0.5, 0.5, net.numWeightElements))
    return net, Cell(X[:2].tolist()), Cell(np.tanh(T).tolist())


def made_in(name, make):
    with release(name):
        return make(), X, T


def timed(net, *series):
    x, xi, ai, t = preparets(net, *series)
    return net, x, t, xi, ai


def narx():
    return configure(narxnet([1, 2], [1, 3], 2), Cell([list(U), list(Y)]), Y)


KINDS = {
    "feedforwardnet": lambda: (feedforwardnet([4, 2]), X, T),
    "fitnet": lambda: (fitnet(3, "trainbr"), X, T),
    "patternnet": lambda: (patternnet(3), X, CLASSES),
    "cascadeforwardnet": lambda: (cascadeforwardnet(3, "traincgb"), X, T),
    "one weight": lambda: (newff([[0, 1]], [1], ["purelin"]), X[0], T[0]),
    "newff R14": lambda: made_in("R14", lambda: newff(minmax(X), [3, 2], ["logsig", "purelin"])),
    "newff R2009a": lambda: made_in("R2009a", lambda: newff(X, T, 3)),
    "processed": processed,
    "custom": custom,
    "perceptron": lambda: (perceptron(), X, CLASSES),
    "linearlayer": lambda: timed(linearlayer([0, 2]), U, Y),
    "newlind": lambda: (newlind(X, T), X, T),
    "newrb": lambda: (newrb(X, T, 0, 1, 4, 100), X, T),
    "newrbe": lambda: (newrbe(X, T), X, T),
    "newgrnn": lambda: (newgrnn(X, T), X, T),
    "newpnn": lambda: (newpnn(X, CLASSES), X, CLASSES),
    "competlayer": lambda: (competlayer(3), X),
    "selforgmap": lambda: (selforgmap([2, 3]), X),
    "randtop": lambda: (newsom(minmax(X), [2, 3], "randtop", "dist"), X),
    "lvqnet": lambda: (lvqnet(4), X, CLASSES),
    "newlvq": lambda: (newlvq(minmax(X), 4, [0.25, 0.75]), X, CLASSES),
    "newhop": lambda: (newhop([[1, -1], [-1, 1], [1, 1]]), 1, None, None, X[:, :1]),
    "timedelaynet": lambda: timed(timedelaynet([0, 2], 2), U, Y),
    "distdelaynet": lambda: timed(distdelaynet([[0, 1], [0, 2]], 2), U, Y),
    "layrecnet": lambda: timed(layrecnet([1, 2], 2), U, Y),
    "elmannet": lambda: timed(elmannet(1, 2), U, Y),
    "newelm": lambda: (newelm([[-1, 1]], [2, 1], ["tansig", "purelin"]), U, Y),
    "narnet": lambda: timed(narnet([1, 2], 2), None, None, Y),
    "narxnet": lambda: timed(narx(), U, None, Y),
    "closeloop": lambda: timed(closeloop(narx()), U, None, Y),
    "removedelay": lambda: timed(removedelay(narx()), U, None, Y),
}


def through_file(value, folder):
    save(folder / "value", value=value)
    return load(folder / "value").value


WAYS = [
    through_file,
    lambda value, _: pickle.loads(pickle.dumps(value)),
    lambda value, _: copy.deepcopy(value),
]


def assert_same(ours, theirs):
    if isinstance(theirs, Network):
        assert ours.release is theirs.release
        for part in ("design", "setup", "flat", "userdata", "efficiency"):
            assert_same(getattr(ours, part), getattr(theirs, part))
        assert_same(revert(ours).flat, revert(theirs).flat)
    elif dataclasses.is_dataclass(theirs):
        for field in dataclasses.fields(theirs):
            assert_same(getattr(ours, field.name), getattr(theirs, field.name))
    elif isinstance(theirs, Choice):
        assert_same(ours[:2], theirs[:2])
    elif isinstance(theirs, Struct | dict):
        assert set(ours) == set(theirs)
        for name in theirs:
            assert_same(ours[name], theirs[name])
    elif isinstance(theirs, Cell | tuple):
        assert getattr(ours, "shape", None) == getattr(theirs, "shape", None)
        for pair in zip(ours, theirs, strict=True):
            assert_same(*pair)
    else:
        assert_array_equal(ours, theirs, strict=isinstance(theirs, np.ndarray))


def briefly_trained(net, *data):
    if not net.trainFcn:
        return net, Record()
    net = net.copy()
    net.trainParam.epochs, net.trainParam.show = 3, np.nan
    rng(5)
    net, tr = train(net, *data)
    tr.time[:] = 0
    return net, tr


@pytest.mark.filterwarnings("ignore:1 of the 10 values in T")  # removedelay's last target
@pytest.mark.parametrize("kind", KINDS)
def test_a_network_comes_back_whole(kind, tmp_path):
    new, x, *more = KINDS[kind]()
    states = more[1:]
    trained, tr = briefly_trained(new, x, *more)
    further, _ = briefly_trained(trained, x, *more)
    for way in WAYS:
        back = way(Struct(new=new, trained=trained, tr=tr), tmp_path)
        assert_same(back, Struct(new=new, trained=trained, tr=tr))
        assert_same(back.trained(x, *states), trained(x, *states))
        assert_same(briefly_trained(back.new, x, *more), (trained, tr))
        assert_same(briefly_trained(back.trained, x, *more)[0], further)


def test_files_count_from_one_in_matlabs_layout(tmp_path):
    net, tr = briefly_trained(*processed())
    save(tmp_path / "run", net=net, tr=tr)
    stored = scipy.io.loadmat(tmp_path / "run.mat", squeeze_me=True)
    assert (stored["net"].classname, stored["net"]["version"]) == ("network", "8")
    assert stored["tr"]["valInd"] == stored["net"]["divideParam"].item()["valInd"] == 26
    assert stored["net"]["inputs"].item()["processSettings"].item()[0]["remove_ind"] == 2
    assert isinstance(load(tmp_path / "run").tr, Record)


@pytest.mark.parametrize("function", [mapminmax, mapstd, removeconstantrows, processpca])
@pytest.mark.parametrize("rows", [slice(1), slice(None)])
def test_settings_work_after_loading(function, rows, tmp_path):
    x = np.vstack([X, np.ones(30)])[rows]
    y, ps = function(x)
    loaded = through_file(ps, tmp_path)
    assert_same(loaded, ps)
    assert_same(function("apply", x, loaded), y)


def test_settings_from_before_gain_and_xoffset(tmp_path):
    x = np.vstack([X, np.ones(30)])
    for function in (mapminmax, mapstd):
        y, ps = function(x)
        old = {name: ps[name] for name in ps if name not in ("gain", "xoffset", "no_change")}
        assert_same(function("apply", x, through_file(old, tmp_path)), y)


def test_networks_inside_other_values_and_values_inside_networks(tmp_path):
    net, tr = briefly_trained(fitnet(2), X, T)
    net.userdata = Struct(tr=tr, note="第一次")
    loaded = through_file(Struct(nets=[net, net]), tmp_path).nets[1]
    assert_same(loaded.userdata, net.userdata)
    assert_same(loaded(X), net(X))
    net.userdata = len
    with pytest.raises(DataError, match="'value'"):
        through_file(net, tmp_path)


def test_structs_that_only_resemble_a_record_stay_as_they_are(tmp_path):
    for fields in ({"epoch": 3.0, "perf": 0.5}, {"trainInd": 4.0, "keep": 1.0}):
        assert dict(through_file(fields, tmp_path)) == fields


def test_a_users_own_function_is_saved_by_name_alone(tmp_path):
    def tansig(n):  # not the toolbox's, and never to be taken for it
        return np.sin(n)

    own = TransferFunction(tansig, lambda n, a: np.cos(n))
    net = configure(fitnet(2), X, T)
    net.layers[1].transferFcn = own
    with pytest.warns(ToolboxWarning, match="tansig is saved by name only"):
        loaded = through_file(net, tmp_path)
    with pytest.raises(SettingError, match=r"tansig \(your own\)"):
        loaded(X)
    loaded.layers[1].transferFcn = own
    assert_same(loaded(X), net(X))


def as_matlab_saved(path, change=None, header="", version="8", **others):
    """Write a network without our stamp, after a `change` to its fields."""
    fields = network_fields(configure(fitnet(2), X, T)) | {"version": version}
    del fields["efficiency"]["nntoolbox"]
    if change:
        change(fields)
    net = StoredObject("network", fields_of(storable(fields, "net")))
    save_stored(path, {"net": net} | fields_of(storable(others, "others")), [])
    path.write_bytes(f"MATLAB 5.0 MAT-file, {header}".ljust(116).encode() + path.read_bytes()[116:])
    return path


@pytest.mark.parametrize(
    ("version", "date", "others", "expected"),
    [
        ("", "Mon May 02 10:00:00 2005", {}, "R14"),
        ("6", "Mon Feb 02 10:00:00 2009", {}, "R2008b"),
        ("7", "Mon May  2 10:00:00 2020", {}, "R2012a"),
        ("8", "Mon Sep 28 10:00:00 2020", {}, "R2020b"),
        ("8", "Mon Sep 28 10:00:00 2001", {}, "R2012b"),
        ("8", "unknown", {}, "R2024b"),
        ("8", "Mon May 02 10:00:00 2023", {"tr": {"stop": "Validation stop."}}, "R2021b"),
        ("8", "Mon May 02 10:00:00 2019", {"h": {"figure1": 173.0, "pushbutton1": 1.0}}, "R2014a"),
    ],
)
def test_the_release_follows_from_the_file(tmp_path, version, date, others, expected):
    path = as_matlab_saved(tmp_path / "a.mat", None, f"Created on: {date}", version, **others)
    save(path, "-append", more=1)
    assert load(path, "net").net.release.name == expected
    assert load(path, release="R2016a").net.release.name == "R2016a"


@pytest.mark.parametrize(
    "change",
    [
        lambda net: net["layers"][0].update(transferFcn="mine"),
        lambda net: net["layers"][0].update(netInputFcn="mine"),
        lambda net: net["inputWeights"][0].update(weightFcn="mine"),
        lambda net: net["inputs"][0].update(processFcns=["mine"]),
        lambda net: net.update(trainFcn="mine"),
        lambda net: net.update(performFcn="mine", trainFcn="traingd"),
        lambda net: net.update(divideFcn="mine"),
    ],
)
def test_an_unknown_function_is_kept_and_named(tmp_path, change):
    net = through_file(load(as_matlab_saved(tmp_path / "a.mat", change)).net, tmp_path)
    assert "layers[1]" in repr(net)
    with pytest.raises(SettingError, match="'mine'"):
        train(net, X, T)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda net: net.pop("layers"), "lacks the field 'layers'"),
        (lambda net: net["layers"][0].update(dimensions=1e9), r"b\[1\] is 2.1"),
        (lambda net: net["inputs"][0].update(processSettings=None), "settings of its input"),
        (lambda net: net["efficiency"].update(nntoolbox={"format": 2}), "Install a newer"),
    ],
)
def test_a_network_that_cannot_be_read_blocks_nothing_else(tmp_path, change, cause):
    ws = load(as_matlab_saved(tmp_path / "a.mat", change, x=7.0))
    assert ws.x == 7
    with pytest.raises(FileError, match=f"'network'.*{cause}"):
        ws.net(X)


def test_a_parameter_out_of_range_is_pointed_out(tmp_path):
    path = as_matlab_saved(tmp_path / "a.mat", lambda net: net["trainParam"].update(mu_inc=1))
    with pytest.warns(ToolboxWarning, match="mu_inc must be"):
        assert load(path).net.trainParam.mu_inc == 1


def test_a_loaded_network_takes_efficiency_settings(tmp_path):
    net = through_file(fitnet(2), tmp_path)
    net.efficiency.memoryReduction = 2
    assert through_file(net, tmp_path).efficiency.memoryReduction == 2
