"""The feed-forward constructors, configuration and starting weights."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from nntoolbox import *
from nntoolbox.errors import ToolboxError, ToolboxWarning

PR = [[0, 1], [-2, 2]]
P = np.array([[0, 1, 0.5, 0.2], [-2, 2, 0, 1]])
T = np.array([[3, 5, 4, 7]])


def layers(net):
    return " ".join(f"{layer.size} {layer.transferFcn}" for layer in net.layers)


def draws_used_by(call):
    rng(1)
    stream = rand(1, 1000)[0]
    rng(1)
    call()
    return list(stream).index(rand())


@pytest.mark.parametrize(
    ("arguments", "wanted", "divides"),
    [
        ((PR, [10, 1], ["tansig", "purelin"]), "10 tansig 1 purelin", False),
        ((PR, [10, 1], Cell(["logsig", logsig])), "10 logsig 1 logsig", False),
        ((PR, np.array([[10, 1.0]]), (tansig, purelin)), "10 tansig 1 purelin", False),
        ((PR, [10, 1]), "10 tansig 1 tansig", False),
        ((PR, [10, 1], None, "trainlm"), "10 tansig 1 tansig", False),
        ((PR, [10, 1], [], "trainlm"), "10 tansig 1 tansig", False),
        (([0, 1], 2, "logsig"), "2 logsig", False),
        ((P, T), "1 purelin", True),
        ((P, T, []), "1 purelin", True),
        ((P, T, 10), "10 tansig 1 purelin", True),
        ((P[:, :2], T[:, :2], 10), "10 tansig 1 purelin", True),
        ((minmax(P), minmax(T), 10), "10 tansig 1 purelin", True),
        ((minmax(P), T, 10), "10 tansig 1 purelin", True),
        ((P, T, [10, 1], ["tansig", "purelin"]), "10 tansig 1 purelin 1 purelin", True),
        ((P, T, [4, 3], ["logsig"]), "4 logsig 3 tansig 1 purelin", True),
        ((P, T, 4, ["logsig", "tansig", "poslin"]), "4 logsig 1 tansig", True),
        ((Cell(list(P.T)), Cell(T[0]), 4), "4 tansig 1 purelin", True),
    ],
)
def test_newff_tells_its_forms_apart(arguments, wanted, divides):
    net = newff(*arguments)
    assert layers(net) == wanted
    assert net.divideFcn == ("dividerand" if divides else "")
    scaling = ["removeconstantrows", "mapminmax"] * divides
    assert net.inputs[1].processFcns == ["fixunknowns"] * divides + scaling
    assert net.outputs[-1].processFcns == scaling
    assert (net.trainFcn, net.performFcn, net.adaptFcn) == ("trainlm", "mse", "adaptwb")
    assert (net.initFcn, net.layers[1].initFcn) == ("initlay", "initnw")
    assert net.IW[1, 1].all()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ((P, [10, 1], ["tansig", "purelin"]), r"Use minmax\(P\)"),
        ((PR, [10, 1], ["tansig"]), "one transfer function for each layer"),
        ((PR, [10, 0]), "whole numbers from 1"),
        (([[1, 0]], [2]), r"not \[least, greatest\]"),
        ((PR,), "first two arguments"),
        ((P, T, 2.5), "whole numbers"),
    ],
)
def test_newff_refusals(arguments, cause):
    with pytest.raises(ToolboxError, match=cause):
        newff(*arguments)


def test_the_range_form_warns_of_surplus_transfer_functions():
    with pytest.warns(ToolboxWarning, match=r"\['traingd'\] is ignored"):
        net = newff(PR, [9, 1], ["tansig", "purelin", "traingd"])
    assert (layers(net), net.trainFcn) == ("9 tansig 1 purelin", "trainlm")


def test_newff_takes_every_function_by_place_or_keyword():
    names = {"BTF": "traingd", "BLF": "learngd", "PF": "sse", "IPF": ["mapstd"], "OPF": []}
    names["DDF"] = "divideint"
    for net in newff(P, T, 2, [], *names.values()), newff(P, T, S=2, **names):
        found = [net.trainFcn, net.biases[2].learnFcn, net.performFcn, net.input.processFcns]
        assert [*found, net.output.processFcns, net.divideFcn] == list(names.values())


def test_train_does_not_refit_newffs_processing():
    net = train(newff(P, T, 2), 10 * P, 10 * T)
    assert_array_equal(net.input.range, minmax(P))
    assert_array_equal(net.output.processSettings[-1].xmax, [[7]])


def test_newff_can_change_its_processing_afterwards():
    net = newff(P, T, 2)
    net.inputs[1].processFcns = ["mapstd"]
    assert_allclose(net.inputs[1].processSettings[0].xmean.ravel(), P.mean(axis=1))


def test_newpr_overrules_its_arguments_and_newfit_does_not(seeded):
    nets = [seeded(make, P, T, 3, ["logsig", "purelin"], "traingd") for make in (newpr, newfit)]
    assert [(layers(net), net.trainFcn) for net in nets] == [
        ("3 logsig 1 tansig", "trainscg"),
        ("3 logsig 1 purelin", "traingd"),
    ]
    assert_array_equal(*map(getwb, nets))


@pytest.mark.parametrize(
    "make",
    [lambda: newcf(PR, [3, 2, 1]), lambda: newcf(P, T, [3, 2]), lambda: cascadeforwardnet([3, 2])],
)
def test_cascades_connect_everything_forwards(make):
    assert_array_equal(make().inputConnect, np.ones((3, 1)))
    assert_array_equal(make().layerConnect, np.tri(3, k=-1))


@pytest.mark.parametrize(
    ("make", "name", "output", "trainer", "measure"),
    [
        (feedforwardnet, "Feed-Forward", "purelin", "trainlm", "mse"),
        (fitnet, "Function Fitting", "purelin", "trainlm", "mse"),
        (cascadeforwardnet, "Cascade-Forward", "purelin", "trainlm", "mse"),
        (patternnet, "Pattern Recognition", "softmax", "trainscg", "crossentropy"),
    ],
)
def test_modern_defaults(make, name, output, trainer, measure):
    net = make()
    assert (net.name, layers(net)) == (f"{name} Neural Network", f"10 tansig 0 {output}")
    assert (net.trainFcn, net.performFcn, net.divideMode) == (trainer, measure, "sample")
    assert dict(net.divideParam) == {"trainRatio": 0.7, "valRatio": 0.15, "testRatio": 0.15}
    assert (isconfigured(net), net.input.size, make([]).numLayers) == (False, 0, 1)


@pytest.mark.parametrize("processing", [[], ["removeconstantrows", "mapminmax"]])
@pytest.mark.parametrize("rows", [1, 3])
def test_patternnet_gives_probabilities(rows, processing):
    x, t = iris_dataset()
    net = patternnet(4)
    net.output.processFcns = processing
    y = train(net, x, t[:rows])(x)
    assert 0 <= y.min() < y.max() <= 1
    assert confusion(t[:rows], y, nargout=1) < 0.1
    assert rows == 1 or np.allclose(y.sum(axis=0), 1)


def test_patternnet_with_trainlm_changes_to_mse():
    with pytest.warns(ToolboxWarning, match="changes from 'crossentropy' to 'mse'"):
        assert train(patternnet(2, "trainlm"), *iris_dataset()).performFcn == "mse"


@pytest.mark.parametrize(
    ("call", "count"),
    [
        (lambda: feedforwardnet(10), 0),
        (lambda: feedforwardnet([10, 8]), 80),
        (lambda: patternnet(10), 21),
        (lambda: newff(PR, [3, 1], ["tansig", "purelin"]), 10),
        (lambda: newff(P, T, 3), 10),
        (lambda: configure(fitnet(3), P, T), 10),
        (lambda: train(fitnet(3), P, T), 14),
        (lambda: train(train(fitnet(3), P, T), P, T), 18),
        (lambda: train(newff(PR, [3, 1], ["tansig", "purelin"]), P, T), 10),
        (lambda: dividerand(9, 1, 0, 0), 9),
    ],
)
def test_how_many_numbers_a_statement_draws(call, count):
    assert draws_used_by(call) == count


@pytest.mark.parametrize(
    ("transfer", "low", "high"), [("tansig", -2, 2), ("logsig", -4, 4), ("satlin", 0, 1)]
)
@pytest.mark.parametrize("size", [1, 4])
def test_nguyen_widrow_with_a_constant_input(transfer, low, high, size):
    net = newff([[0, 1], [5, 5], [-2, 6]], [size], [transfer])
    rng("default")
    directions, reach = randnr(size, 2), 0.7 * size**0.5 * (high - low) / 2
    weights = reach * directions / [0.5, 4]
    spread = reach * np.linspace(-1, 1, size) * np.sign(directions[:, 0]) * (size > 1)
    assert_allclose(net.IW[1, 1], np.insert(weights, 1, 0, axis=1))
    assert_allclose(net.b[1].ravel(), spread + (high + low) / 2 - weights @ [0.5, 2])


@pytest.mark.parametrize("transfer", ["purelin", "softmax", "poslin"])
def test_unbounded_layers_start_at_random(transfer):
    net = newff(PR, [3], [transfer])
    rng("default")
    assert_array_equal(np.hstack([net.IW[1, 1], net.b[1]]), rands(3, 3))


def test_a_weights_own_initfcn_counts_only_under_initwb():
    net = newff(PR, [3, 1])
    net.inputWeights[1, 1].initFcn, net.biases[1].initFcn = "midpoint", initzero
    assert init(net).b[1].any()
    at_once = initwb(net, 1)
    net.layers[1].initFcn = initwb
    for started in at_once, init(net):
        assert_array_equal(np.hstack([started.IW[1, 1], started.b[1]]), [[0.5, 0, 0]] * 3)


def test_initnw_starts_one_layer():
    net = newff(PR, [3, 1])
    again = initnw(net, 2)
    assert_array_equal(again.IW[1, 1], net.IW[1, 1])
    assert np.all(again.LW[2, 1] != net.LW[2, 1])


def test_weight_initialisers():
    assert [x.shape for x in (rands(3), rands(3, 4), rands(3, PR))] == [(3, 1), (3, 4), (3, 2)]
    assert [x.shape for x in rands(3, 4, nargout=2)] == [(3, 4), (3, 1)]
    assert_allclose(np.linalg.norm(randnr(3, 4), axis=1), 1)
    assert_allclose(np.linalg.norm(randnc(3, 4), axis=0), 1)
    assert 0.005 < abs(randsmall(3, 4)).max() < 0.01


def test_configure_in_each_form():
    net = fitnet(3)
    forms = [(P, T), (P,), ("inputs", P), ("outputs", T), ("outputs", T, 2), (minmax(P), T)]
    sizes = [(x.input.size, x.output.size) for x in (configure(net, *form) for form in forms)]
    assert sizes == [(2, 1), (2, 0), (2, 0), (0, 1), (0, 1), (2, 1)]
    assert not isconfigured(net)


def test_configure_refits_and_starts_again_but_init_only_starts_again():
    net = configure(fitnet(3), P, T)
    for other, scale in (configure(net, 2 * P, T), 2), (init(net), 1):
        assert_array_equal(other.input.range, scale * minmax(P))
        assert_allclose(other.input.processedRange, [[-1, 1]] * 2)
        assert np.all(other.IW[1, 1] != net.IW[1, 1])


def test_train_configures_only_the_side_that_needs_it():
    net = train(configure(fitnet(3), "inputs", 2 * P), P, T)
    assert_array_equal(np.vstack([net.input.range, net.output.range]), [[0, 2], [-4, 4], [3, 7]])


def test_revert_ignores_training_and_assignment():
    net = newff(P, T, 3)
    changed = train(net, P, T)
    changed.b[2] = 9
    changed.IW[1, 1][0, 0] = 9
    assert_array_equal(getwb(revert(changed)), getwb(net))


def test_a_custom_network_with_two_inputs_and_two_outputs():
    net = network(2, 3, [1, 0, 1], [[1, 0], [1, 1], [0, 0]], np.tri(3, k=-1), [0, 1, 1])
    net.inputs[1].range, net.inputs[2].range = PR, minmax(T)
    for layer, size, transfer in zip(net.layers, [3, 2, 1], ["tansig", "logsig", "purelin"]):
        layer.size, layer.transferFcn, layer.initFcn = size, transfer, "initnw"
    net.trainFcn = "trainlm"
    net, X = init(net), Cell([[P], [T]])

    first = tansig(net.IW[1, 1] @ P + net.b[1])
    second = logsig(net.IW[2, 1] @ P + net.IW[2, 2] @ T + net.LW[2, 1] @ first)
    third = net.LW[3, 1] @ first + net.LW[3, 2] @ second + net.b[3]
    assert_allclose(net(X)[0, 0], second)
    assert_allclose(net(np.vstack([P, T])), np.vstack([second, third]))
    wanted = Cell([[0.5 + P / 10], [T]])
    net.trainParam.mu = 1  # a bolder first step saturates the logsig layer
    assert_allclose(train(net, X, wanted)(X), wanted, atol=1e-3)
