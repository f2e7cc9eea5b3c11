"""The network as an object: its fields, copies and display."""

import copy
import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from nntoolbox import *
from nntoolbox.errors import ToolboxError, ToolboxWarning


@pytest.fixture
def net(curve):
    return configure(feedforwardnet(3), *curve)


def test_fields_are_in_any_letter_case(net, curve):
    net.TrainParam.EPOCHS = 2
    net.LAYERS[1].transferFCn = "LogSig"
    net.iw[1, 1] = np.ones((3, 2))
    assert (net.trainParam.epochs, net.layers[1].transferFcn, net.IW[1].sum()) == (2, "logsig", 6)
    _, tr = train(net, *curve)
    assert tr.testind is tr.testInd


def test_subscripts(net):
    assert_array_equal(net.LW[2], net.LW[2, 1])
    assert_array_equal(net.b[2, 1], net.b[np.int64(2)])
    assert_array_equal(net.b[-1], net.b[2.0])
    assert [x.shape for x in (net.b[1], net.LW[1, 2], net.IW[2, 1])] == [(3, 1), (0, 0), (0, 0)]


def test_figures_that_follow_from_the_design(net):
    names = "numInputs numLayers numOutputs numInputDelays numLayerDelays numWeightElements"
    assert [getattr(net, name) for name in names.split()] == [1, 2, 1, 0, 0, 17]
    assert (net.inputWeights[1, 1].size, net.biases[1].size) == ((3, 2), 3)
    assert net.input.processedSize == net.outputs[2].size == 2


def test_an_element_is_changed_in_place_and_a_matrix_is_copied_in(net, curve):
    before = net(curve[0])
    net.IW[1, 1][0, 0] = 7
    assert getwb(net)[3] == 7
    assert np.all(net(curve[0]) != before)

    earlier, given = net.IW[1, 1], np.zeros((3, 2))
    net.IW[1, 1] = given
    given += 1
    assert (earlier[0, 0], net.IW[1, 1].any()) == (7, False)


def test_whole_tables_can_be_assigned(net):
    other = init(net)
    net.IW, net.LW, net.b = other.IW, other.LW, other.b
    assert_array_equal(getwb(net), getwb(other))


@pytest.mark.parametrize(
    ("statement", "cause"),
    [
        ("net.IW[1, 1] = np.ones((2, 3))", "must be 3×2, but got 2×3"),
        ("net.LW[1, 2] = np.ones((3, 2))", "no connection"),
        ("net.b[1] = 'abc'", "real numbers"),
        ("net.b = [np.ones(3), np.ones(3)]", "must be 2×1"),
        ("feedforwardnet(3).IW[1, 1] = np.ones((3, 2))", "configure"),
        ("net.numWeightElements = 3", "cannot be assigned"),
        ("net.input.processedSize = 3", "cannot be assigned"),
        ("net.layers[1] = 3", "one by one"),
        ("net.layers[1].size = -1", "whole numbers"),
        ("net.layerConnect = [[0, 0], [2, 0]]", "True or False"),
        ("net.layerConnect = [0, 1, 0]", "must be 2×2"),
        ("net.divideMode = 'samples'", "must be one of"),
        ("net.trainParam.epochs = 2.5", "whole number"),
        ("net.trainParam.epochs = '100'", "whole number"),
        ("net.trainParam.goal = -1", "from 0 up"),
        ("net.trainParam.goal = np.nan", "from 0 up"),
        ("net.trainParam.mu = 0", "positive"),
        ("net.trainParam.mu_dec = 2", "from 0 to 1"),
        ("net.trainParam.mu_inc = 0.5", "above 1"),
        ("net.trainParam = {'epochs': 5, 'goal': -1}", "from 0 up"),
        ("net.trainParam = 5", "Struct or a dict"),
        ("net.performParam.regularization = 2", "from 0 to 1"),
        ("net.performParam.normalization = 'all'", "must be one of"),
        ("net.divideParam.valRatio = -1", "from 0 up"),
        ("net.input.processParams[0].ymin = 5", "ymin < ymax"),
        ("net.b[2] = [0, np.nan]", "must be finite"),
        ("setwb(net, np.ones(16))", "17 weights"),
        ("setwb(net, np.full(17, np.inf))", "must be finite"),
    ],
)
def test_a_refused_assignment_changes_nothing(net, statement, cause):
    before = pickle.dumps(net)
    with pytest.raises(ToolboxError, match=cause):
        exec(statement)
    assert pickle.dumps(net) == before


def test_a_parameter_of_no_trainer_warns_and_is_stored(net):
    net.trainFcn = "traingdm"
    with pytest.warns(ToolboxWarning, match=r"trainParam\.mm is not a parameter.*'mc'"):
        net.trainParam.mm = 0.5
    assert (net.trainParam.mm, net.trainParam.mc) == (0.5, 0.9)


def test_a_parameter_of_another_trainer_is_silent_and_unused(net, curve, seeded):
    plain = net.copy()
    net.trainParam.lr, net.trainParam.mem_reduc = 0.3, 2
    assert "lr: 0.3  (unused)" in repr(net.trainParam)
    assert_array_equal(*(getwb(seeded(train, x, *curve)) for x in (net, plain)))


def test_lambda_and_old_spellings(net):
    net.trainFcn = "trainscg"
    net.trainParam.lambda_ = 0.1
    assert net.trainParam["lambda"] == net.trainParam.lambda_ == 0.1
    other = feedforwardnet(2, "trainoss")
    other.trainParam.maxstep = 5
    assert other.trainParam.max_step == other.trainParam.maxstep == 5


def test_assigning_trainfcn_resets_its_parameters_even_to_the_same_name(net):
    net.trainParam.epochs, net.trainParam.goal = 5, 0
    with pytest.warns(ToolboxWarning, match=r"discards epochs\."):
        net.trainFcn = "trainlm"
    assert net.trainParam.epochs == 1000


def test_other_functions_reset_their_parameters_too(net):
    net.performParam.regularization = net.divideParam.valRatio = net.biases[1].learnParam.lr = 0.5
    net.input.processParams[0].ymin = 0
    assert_allclose(net.input.processedRange, [[0, 1]] * 2, atol=1e-15)
    net.performFcn, net.divideFcn, net.biases[1].learnFcn = mse, dividerand, "learngdm"
    net.input.processFcns = [mapminmax]
    assert (net.performParam.regularization, net.divideParam.valRatio) == (0, 0.15)
    assert (net.biases[1].learnParam.lr, net.input.processParams[0].ymin) == (0.01, -1)


def test_all_processing_parameters_can_be_assigned_at_once(net):
    net.output.processParams = [{"ymin": 0.1, "ymax": 0.9}]
    assert_allclose(net.output.processedRange, [[0.1, 0.9]] * 2)


def test_parameters_can_be_carried_to_another_network(net):
    net.trainParam.epochs = 5
    other = fitnet()
    other.trainParam = net.trainParam
    net.trainParam.epochs = 6
    assert other.trainParam.epochs == 5


def test_a_new_transfer_function_keeps_the_weights_and_a_new_size_clears_them(net):
    before = net.copy()
    net.layers[1].transferFcn = "logsig"
    assert_array_equal(getwb(net), getwb(before))
    net.layers[1].size = 4
    assert_array_equal(net.IW[1, 1], np.zeros((4, 2)))
    assert_array_equal(net.b[2], before.b[2])


def test_connections_can_be_changed(net, curve):
    net.biasConnect[2] = False
    net.inputConnect = [1, 1]
    assert (net.b[2].size, net.IW[2, 1].shape) == (0, (2, 2))
    assert train(net, *curve).IW[2, 1].all()


def test_assigning_to_a_part_that_is_absent_warns(net):
    with pytest.warns(ToolboxWarning, match=r"no LW\[1, 2\]"):
        net.layerWeights[1, 2].learnParam.lr = 0.1
    with pytest.warns(ToolboxWarning, match="no output at layer 1"):
        net.outputs[1].processFcns = []


def test_lists_of_functions_can_be_edited(net):
    net.input.processFcns.insert(0, "removeconstantrows")
    net.input.processFcns.reverse()
    net.plotFcns += ["plotfit"]
    assert net.input.processFcns == ["mapminmax", "removeconstantrows"]
    assert net.plotFcns[-1] == "plotfit"


def test_both_ends_of_a_feedback_loop_share_their_processing():
    net = narxnet()
    net.inputs[2].processFcns = ["mapstd"]
    net.outputs[2].processParams[0].ystd = 2
    assert (net.outputs[2].processFcns, net.inputs[1].processFcns) == (["mapstd"], ["mapminmax"])
    assert net.inputs[2].processParams[0].ystd == 2


@pytest.mark.parametrize(
    ("name", "order"),
    [("R14", "IW b1 LW b2"), ("R2012a", "IW b1 LW b2"), ("R2012b", "b1 IW b2 LW")],
)
def test_order_of_the_weight_vector(name, order):
    with release(name):
        net = newff([[0, 1], [0, 1]], [3, 2])
    parts = {"IW": net.IW[1, 1], "LW": net.LW[2, 1], "b1": net.b[1], "b2": net.b[2]}
    assert_array_equal(getwb(net), np.concatenate([parts[x].ravel("F") for x in order.split()]))
    assert_array_equal(getx(net), getwb(net))


def test_weight_vectors_go_there_and_back(net):
    net.layerWeights[2, 1].learn = False
    before, wb = getwb(net), np.arange(11.0)
    b, IW, LW = separatewb(net, wb)
    assert_array_equal(IW[1, 1], [[3, 6], [4, 7], [5, 8]])
    assert_array_equal(LW[2, 1], net.LW[2, 1])
    assert_array_equal(formwb(net, b, IW, LW), wb)
    assert_array_equal(getwb(setx(net, wb[:, None])), wb)
    assert_array_equal(getwb(net), before)


COPIERS = {
    "method": Network.copy,
    "copy": copy.copy,
    "deepcopy": copy.deepcopy,
    "pickle": lambda net: pickle.loads(pickle.dumps(net)),
    "setwb": lambda net: setwb(net, getwb(net)),
    "unpacking": lambda net: next(iter(net)),
}


@pytest.mark.parametrize("copier", COPIERS.values(), ids=COPIERS)
def test_copies_are_equal_and_apart(curve, copier):
    with release("R2011a"):
        net = train(feedforwardnet(3), *curve)
    net.userdata.notes = ["mine"]
    outputs, description = net(curve[0]), repr(net)
    twin = copier(net)
    assert (repr(twin), twin.release) == (description, net.release)
    assert_array_equal(twin(curve[0]), outputs)

    twin.IW[1, 1][:] = twin.trainParam.epochs = twin.efficiency.memoryReduction = 2
    twin.input.processSettings[-1].gain[:] = 0
    twin.userdata.notes.append("yours")
    assert_array_equal(net(curve[0]), outputs)
    assert (repr(net), net.userdata.notes) == (description, ["mine"])
    assert net.efficiency.memoryReduction == 1


@pytest.mark.parametrize("name", ["copy", "deepcopy", "pickle"])
def test_records_and_settings_can_be_copied(net, curve, name):
    _, tr = train(net, *curve)
    for original in tr, mapminmax(curve[0])[1], net.trainParam:
        twin = COPIERS[name](original)
        assert [repr(twin[x]) for x in twin] == [repr(original[x]) for x in original]
        twin.extra = 1
        assert "extra" not in original


def test_a_record_can_be_changed_without_changing_the_network(curve):
    net = newff(*curve, 2, DDF="divideind")
    net.divideParam.trainInd = range(40)
    net, tr = train(net, *curve)
    tr.trainInd[0] = tr.trainParam.epochs = 5
    assert (net.divideParam.trainInd[0], net.trainParam.epochs) == (0, 1000)


def test_display(net, curve):
    net.trainParam.max_fail = 3
    assert [line.strip() for line in str(net).splitlines()][1:] == [
        "inputs[1]: size 2, mapminmax",
        "layers[1]: 3 tansig, from input 1",
        "layers[2]: 2 purelin, from layer 1",
        "outputs[2]: size 2, mapminmax",
        "weights: b[1] 3×1, IW[1, 1] 3×2, b[2] 2×1, LW[2, 1] 2×3",
        "trainFcn: trainlm (epochs=1000, goal=0, max_fail=3)",
        "performFcn: mse",
        "divideFcn: dividerand (trainRatio=0.7, valRatio=0.15, testRatio=0.15)",
    ]
    assert (repr(net.LW), repr(net.biasConnect)) == ("[[] []; [2×3] []]", "[1; 1]")
    assert repr(train(net, *curve, nargout=2)[1]).splitlines()[1].strip().startswith("stop: ")


@pytest.mark.parametrize("make", [network, fitnet, lambda: newff([1, 2], [1, 3], 2)])
def test_every_field_that_tab_completes_can_be_read_and_shown(make):
    net = make()
    parts = [*net.inputs, *net.layers, *net.outputs, *net.biases, *net.inputWeights]
    for part in net, net.trainParam, *filter(None, parts):
        assert all(repr(getattr(part, name)) for name in dir(part))
        assert max(map(len, repr(part).splitlines())) <= 100
        assert not hasattr(part, "_repr_html_")
    assert {"IW", "trainParam", "copy"} <= set(dir(net))


def test_the_copy_module_works_on_cells_and_absent_parts(net):
    cell = Cell([1, 2])
    copy.copy(cell)[0] = 5
    assert cell[0] == 1
    assert repr(copy.deepcopy(net.inputWeights[2, 1])) == "[]"


def test_adding_to_a_list_of_functions_changes_the_network(net):
    plots = net.plotFcns
    plots += ["plotfit"]
    net.plotFcns += ["plotroc"]
    assert net.plotFcns[-3:] == ["plotregression", "plotfit", "plotroc"]


def test_weights_may_be_too_large_to_square(net):
    net.b[2] = [1e200, 1]
    assert net.b[2][0, 0] == 1e200


@pytest.mark.parametrize("table", ["inputs", "layers", "biases", "inputWeights", "outputs"])
def test_copies_share_no_userdata(table):
    net, k = fitnet(2), 2 if table == "outputs" else 1
    getattr(net, table)[k].userdata = held = {"a": 1}
    first = net.copy()
    second = init(first)
    held["a"] = 2
    getattr(first, table)[k].userdata["a"] = 3
    assert [getattr(x, table)[k].userdata["a"] for x in (net, first, second)] == [2, 3, 1]
