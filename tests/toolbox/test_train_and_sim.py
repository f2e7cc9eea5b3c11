"""The call forms of train, sim and adapt, and what the data's options mean."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from nntoolbox import *
from nntoolbox.errors import ToolboxError, ToolboxWarning

TRAINERS = ["trainlm", "trainbr", "trainscg", "traingdx", "traincgf", "trainb"]


@pytest.fixture
def net(curve):
    net = configure(feedforwardnet(3), *curve)
    net.trainParam.epochs = 3
    return net


def undivided(curve, trainer):
    net = configure(feedforwardnet(3, trainer), *curve)
    net.divideFcn, net.trainParam.epochs = "", 3
    return net


def as_sequence(matrix):
    return Cell(list(matrix.T))


def test_sim_is_the_formula_between_the_processing(net, curve):
    P, T = curve
    (p, _), (_, settings) = mapminmax(P), mapminmax(T)
    inside = net.LW[2, 1] @ np.tanh(net.IW[1, 1] @ p + net.b[1]) + net.b[2]
    assert_allclose(sim(net, P), mapminmax("reverse", inside, settings))


def test_all_outputs_of_sim(net, curve):
    P, T = curve
    Y, Pf, Af, E, perf = sim(net, P, [], [], T, nargout=5)
    assert_array_equal(Y, net(P))
    assert_array_equal(E, T - Y)
    assert (Pf.size, Af.size, perf) == (0, 0, pytest.approx(np.mean(E**2)))
    assert_array_equal(sim(net, P, nargout=4)[3], -Y)


def test_all_outputs_of_train(net, curve):
    P, T = curve
    net, tr, Y, E, Pf, Af = train(net, P, T, nargout=6)
    assert_array_equal(Y, net(P))
    assert_array_equal(E, T - Y)
    assert (tr.num_epochs, Pf.size, Af.size) == (3, 0, 0)
    with pytest.raises(TypeError, match="has 6 outputs"):
        train(net, P, T, nargout=7)


def test_the_result_of_train_is_a_network_and_a_pair(net, curve):
    result = train(net, *curve)
    first, tr = result
    assert_array_equal(sim(result, curve[0]), first(curve[0]))
    assert isinstance(result, Network)
    assert tr.num_epochs == 3
    with pytest.raises(TypeError):
        _, _ = first


def test_options_about_where_to_compute_change_nothing(net, curve, seeded):
    nntwarn("off")
    nntraintool("close")
    plain = seeded(train, net, *curve)
    other = seeded(train, net, *curve, "useParallel", "yes", "reduction", 2, useGPU="no")
    assert_array_equal(other(curve[0], "useGPU", "yes", showResources="yes"), plain(curve[0]))


def test_the_record_describes_the_division(net, curve):
    P, T = curve
    net, tr = train(net, P, T)
    sets = tr.trainInd, tr.valInd, tr.testInd
    assert [len(x) for x in sets] == [28, 6, 6]
    assert sorted(np.concatenate(sets)) == list(range(40))
    masks, figures = (tr.trainMask, tr.valMask, tr.testMask), ("perf", "vperf", "tperf")
    for positions, mask, name in zip(sets, masks, figures):
        wanted = np.mean((T - net(P))[:, positions] ** 2)
        assert tr[f"best_{name}"] == tr[name][tr.best_epoch] == pytest.approx(wanted)
        assert perform(net, gmultiply(T, mask), net(P)) == pytest.approx(wanted)
        assert perform(net, T * mask[0], net(P)) == pytest.approx(wanted)
    assert " ".join(tr) == (
        "trainFcn trainParam performFcn performParam derivFcn divideFcn divideMode divideParam "
        "trainInd valInd testInd stop num_epochs trainMask valMask testMask best_epoch goal states "
        "epoch time perf vperf tperf mu gradient val_fail best_perf best_vperf best_tperf"
    )


def test_a_second_run_goes_on_with_a_fresh_division_and_mu(net, curve):
    net, first = train(net, *curve)
    _, second = train(net, *curve)
    assert set(first.valInd) != set(second.valInd)
    assert second.mu[0] == 0.001 != first.mu[-1]
    errors = (curve[1] - net(curve[0]))[:, second.trainInd]
    assert second.perf[0] == pytest.approx(mse(errors))


def test_no_epochs(net, curve):
    net.trainParam.epochs = 0
    assert_array_equal(getwb(train(net, *curve)), getwb(net))


@pytest.mark.parametrize("kind", [Struct, dict])
def test_vv_and_tv_are_the_same_as_divideind(net, curve, kind):
    P, T = curve
    parts = [np.arange(0, 20), np.arange(20, 30), np.arange(30, 40)]
    VV, TV = (kind(P=P[:, k], T=T[:, k]) for k in parts[1:])
    by_hand, first = train(net, P[:, :20], T[:, :20], [], [], VV, TV)
    net.divideFcn = "divideind"
    net.divideParam.trainInd, net.divideParam.valInd, net.divideParam.testInd = parts
    divided, second = train(net, P, T)
    assert_allclose(getwb(by_hand), getwb(divided))
    assert_allclose([first.vperf, first.tperf], [second.vperf, second.tperf])


def test_a_fault_in_vv_is_named(net, curve):
    P, T = curve
    with pytest.raises(TypeError, match=r"VV must be .* fields P and T"):
        train(net, P, T, [], [], Struct(P=P))
    with pytest.raises(ValueError, match=r"TV.*40 inputs for 39 targets"):
        train(net, P, T, TV=Struct(P=P, T=T[:, 1:]))


@pytest.mark.parametrize(
    ("trainer", "max_fail"), [("trainbr", None), ("trainlm", 0), ("trainc", 6)]
)
def test_unused_validation_samples_join_the_training(curve, trainer, max_fail):
    net = feedforwardnet(2, trainer)
    net.trainParam.epochs = 1
    if max_fail is not None:
        net.trainParam.max_fail = max_fail
    _, tr = train(net, *curve)
    assert [len(x) for x in (tr.trainInd, tr.valInd, tr.testInd)] == [34, 0, 6]


def test_a_division_without_training_samples(net, curve):
    net.divideParam.trainRatio = 0
    with pytest.raises(ValueError, match="no sample for training"):
        train(net, *curve)


@pytest.mark.parametrize(
    ("mode", "counts"),
    [
        ("sample", [3, 1, 1]),
        ("time", [6, 1, 1]),
        ("sampletime", [28, 6, 6]),
        ("value", [56, 12, 12]),
        ("none", [5, 0, 0]),
    ],
)
def test_divide_modes(net, curve, mode, counts):
    P, T = (Cell(np.hsplit(x, 8)) for x in curve)
    net.divideMode = mode
    net, tr = train(net, P, T)
    assert [len(x) for x in (tr.trainInd, tr.valInd, tr.testInd)] == counts
    kept = gmultiply(T, tr.trainMask)
    assert np.isfinite(kept).sum() == 80 * counts[0] / sum(counts)
    assert tr.best_perf == pytest.approx(perform(net, kept, net(P)))


def test_a_sequence_is_one_sample_and_trains_as_its_matrix_does(net, curve):
    P, T = curve
    in_time, tr = train(net, as_sequence(P), as_sequence(T))
    assert (len(tr.valInd), len(tr.testInd)) == (0, 0)
    net.divideFcn = ""
    Y = in_time(as_sequence(P))
    assert (type(Y), Y.shape, Y[0].shape) == (Cell, (1, 40), (2, 1))
    assert_allclose(Y, train(net, P, T)(P))


@pytest.mark.parametrize("shape", [(), (40,), (1, 40), (2,), (2, 1), (2, 40)])
@pytest.mark.parametrize("wrap", [lambda x: x, lambda x: Cell([x])])
def test_error_weights_broadcast_and_are_divided_by_the_count(curve, shape, wrap):
    (P, T), net = curve, undivided(curve, "trainlm")
    EW = np.random.default_rng(1).uniform(0, 2, shape)
    wanted = np.mean((EW[:, None] if shape == (2,) else EW) * (T - net(P)) ** 2)
    assert train(net, P, T, [], [], wrap(EW), nargout=2)[1].perf[0] == pytest.approx(wanted)
    assert perform(net, T, net(P), wrap(EW)) == pytest.approx(wanted)
    assert mse(net, T, net(P), wrap(EW)) == pytest.approx(wanted)


@pytest.mark.parametrize("trainer", ["trainlm", "trainscg", "traingdx", "trainb"])
def test_a_weight_of_two_is_a_repeated_sample(curve, trainer):
    (P, T), net = curve, undivided(curve, trainer)
    net.performFcn = "sse"
    order = [*range(40), *range(10)]
    weighted = train(net, P, T, EW=np.bincount(order))
    assert_allclose(getwb(weighted), getwb(train(net, P[:, order], T[:, order])), atol=1e-7)


@pytest.mark.parametrize(("EW", "cause"), [(np.ones(7) / 2, "do not fit"), (-1, "not negative")])
def test_bad_error_weights(net, curve, EW, cause):
    with pytest.raises(ToolboxError, match=cause):
        train(net, *curve, EW=EW)


@pytest.mark.parametrize("side", [0, 1])
@pytest.mark.parametrize("trainer", [*TRAINERS, "trainc"])
def test_a_missing_sample_is_a_dropped_sample(curve, trainer, side):
    net, data = undivided(curve, trainer), [x.copy() for x in curve]
    data[side][:, 0] = np.nan
    with pytest.warns(ToolboxWarning, match="left out"):
        gappy = train(net, *data)
    assert_allclose(getwb(gappy), getwb(train(net, curve[0][:, 1:], curve[1][:, 1:])), atol=1e-9)


def test_fixunknowns_keeps_samples_with_gaps(curve):
    P, T = curve
    P[0, :5] = np.nan
    net = train(newff(P, T, 3), P, T)
    assert net.IW[1, 1].shape == (3, 3)
    assert np.isfinite(net(P)).all()


@pytest.mark.parametrize("name", ["mse", "sse", "mae", "sae"])
@pytest.mark.parametrize(("normalization", "span"), [("none", 0), ("standard", 2), ("percent", 1)])
def test_regularisation_and_normalisation(curve, name, normalization, span):
    (P, T), net = curve, undivided(curve, "trainscg")
    net.performFcn = name
    net.performParam = {"regularization": 0.25, "normalization": normalization}
    E = (T - net(P)) * (span / np.ptp(T, axis=1, keepdims=True) if span else 1)
    total = np.mean if name[0] == "m" else np.sum
    wanted = 0.75 * total(E**2 if name[1] == "s" else abs(E)) + 0.25 * total(getwb(net) ** 2)
    _, tr = train(net, P, T, VV=Struct(P=P, T=T))
    called = globals()[name](net, T, net(P), "regularization", 0.25, normalization=normalization)
    assert_allclose([tr.perf[0], tr.vperf[0], perform(net, T, net(P)), called], wanted)


def test_msereg_is_regularisation_by_another_name(curve):
    (P, T), old = curve, undivided(curve, "trainscg")
    new = old.copy()
    old.performFcn, old.performParam.ratio, new.performParam.regularization = "msereg", 0.7, 0.3
    assert_allclose(getwb(train(old, P, T)), getwb(train(new, P, T)))
    assert msereg(T - old(P), old) == pytest.approx(perform(new, T, new(P)))


@pytest.mark.parametrize("trainer", ["trainlm", "trainscg", "trainbfg"])
def test_regularised_training_is_ridge_regression(curve, trainer):
    P, T = curve[0], curve[1][:1]
    net = newff(minmax(P), [1], ["purelin"], trainer)
    net.performParam.regularization = 0.4
    A = np.vstack([np.ones(40), P])
    ridge = np.linalg.solve(0.6 * A @ A.T / 40 + 0.4 * np.eye(3) / 3, 0.6 * A @ T[0] / 40)
    assert_allclose(getwb(train(net, P, T)), ridge, atol=1e-5)


@pytest.mark.parametrize("name", ["mapstd", "processpca", "removeconstantrows", "fixunknowns"])
def test_the_gradient_is_in_the_units_of_the_targets(curve, name):
    (P, T), net = curve, feedforwardnet(2, "traingd")
    net.input.processFcns = net.output.processFcns = [name, "mapminmax"]
    net.divideFcn, net.trainParam.epochs = "", 0
    net, tr = train(net, P, 10 * T)

    def error(wb):
        return mse(10 * T - setwb(net, wb)(P))

    wb = getwb(net)
    slopes = [(error(wb + h) - error(wb - h)) / 2e-6 for h in 1e-6 * np.eye(len(wb))]
    assert tr.gradient[0] == pytest.approx(np.linalg.norm(slopes))


def linear_neuron():
    net = setwb(newff([[0, 3]], [1], ["purelin"], "trainb", "learngd"), [0, 0])
    net.inputWeights[1, 1].learnParam.lr = net.biases[1].learnParam.lr = 0.05
    return net


def test_adapt_makes_one_update_from_a_matrix():
    start = linear_neuron()
    net, Y, E = adapt(start, [[1, 2]], [[4, 6]])
    assert_allclose([net.IW[1, 1].item(), net.b[1].item()], [0.8, 0.5])
    assert (Y.tolist(), E.tolist(), getwb(start).tolist()) == ([[0, 0]], [[4, 6]], [0, 0])


def test_adapt_updates_after_each_step_of_a_sequence():
    net, Y, E, _, _, tr = adapt(linear_neuron(), Cell([1, 2]), Cell([4, 6]), nargout=6)
    assert_allclose(np.vstack([Y, E, tr.perf]), [[0, 1.2], [4, 4.8], [16, 4.8**2]])
    assert_allclose([net.IW[1, 1].item(), net.b[1].item()], [1.36, 0.88])


def test_adapt_repeats_its_pass_only_in_old_releases():
    with release("R2009a"):
        old = linear_neuron()
    data = Cell([1, 2]), Cell([4, 6])
    twice = adapt(adapt(old, *data, nargout=1), *data, nargout=1)
    new = linear_neuron()
    old.adaptParam.passes = new.adaptParam.passes = 2
    assert_allclose(getwb(adapt(old, *data, nargout=1)), getwb(twice))
    with pytest.warns(ToolboxWarning, match="ignores adaptParam.passes"):
        assert_allclose(adapt(new, *data, nargout=1).b[1], 0.88)


def test_adapt_configures_and_learns(curve):
    P, T = map(as_sequence, curve)
    net, _, first = adapt(feedforwardnet(3), P, T)
    assert mse(adapt(net, P, T)[2]) < mse(first)


def test_adapt_that_diverges_says_so():
    with pytest.warns(ToolboxWarning, match="adapt diverged"):
        net, _, _ = adapt(linear_neuron(), Cell([1e3] * 200), Cell([1] * 200))
    assert np.isfinite(getwb(net)).all()


def test_only_some_trainers_read_trainparam_lr_and_the_others_learnparam(parabola):
    for trainer, step in ("traingd", 0.5), ("trainb", 0.01):
        net, P, T = parabola(trainer, lr=0.5, epochs=1)
        trained, tr = train(net, P, T)
        assert np.linalg.norm(getwb(trained) - getwb(net)) == pytest.approx(step * tr.gradient[0])
