"""Awkward input gets the right result, or an error that names the cause."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from nntoolbox import *
from nntoolbox.errors import DataError, ToolboxError, ToolboxWarning

MAKERS = {
    "range form": lambda P, T: newff(minmax(P), [3, len(np.atleast_2d(T))], [tansig, purelin]),
    "data form": lambda P, T: newff(P, T, 3),
    "feedforwardnet": lambda P, T: feedforwardnet(3),
}


@pytest.fixture(params=MAKERS)
def make(request):
    def build(P, T):
        rng(1)
        net = MAKERS[request.param](P, T)
        net.trainParam.epochs = 4
        return net

    return build


def with_value(matrix, value):
    changed = matrix.copy()
    changed[1, 7] = value
    return changed


@pytest.mark.parametrize("turned", ["P", "T", "P and T"])
def test_transposed_data(make, curve, turned):
    P, T = curve[0], curve[1][:1]
    with pytest.raises(DataError, match=rf"Samples are columns: try {turned[0]}\.T"):
        train(make(P, T), P.T if "P" in turned else P, T.T if "T" in turned else T)


def test_transposed_data_of_equal_widths(curve):
    net = feedforwardnet(3)
    with pytest.warns(ToolboxWarning, match=r"2 samples.*try P\.T and T\.T"):
        configure(net, curve[0].T, curve[1].T)


def test_transposed_input_to_sim(make, curve):
    with pytest.raises(DataError, match=r"P is 40×2, but the network expects 2 rows.*P\.T"):
        train(make(*curve), *curve)(curve[0].T)


def test_vectors_are_rows_of_samples(make, curve):
    x, t = curve[0][0], curve[1][0]
    net = train(make(x, t), x, t)
    assert_array_equal(getwb(net), getwb(train(make(x[None], t[None]), x[None], t[None])))
    assert (net(x).shape, net(x[None]).shape, type(net(0.5))) == ((40,), (1, 40), float)


def test_a_vector_as_long_as_the_input_is_one_sample(make, curve):
    net = train(make(*curve), *curve)
    assert_allclose(net(curve[0][:, 3]), net(curve[0])[:, 3])


@pytest.mark.parametrize(
    "convert",
    [
        np.ndarray.tolist,
        tuple,
        lambda x: x.astype(np.uint8),
        lambda x: x.astype(bool),
        lambda x: x.astype(np.float32),
        lambda x: x.astype(object),
        np.asfortranarray,
        pd.DataFrame,
        lambda x: pd.DataFrame(x).astype("Int64"),
        lambda x: pd.Series(x[0]) if len(x) == 1 else x,
    ],
)
def test_other_types_give_the_same_result(make, convert):
    P = (rand(3, 20) > 0.5) * 1.0
    T = P[:1] * P[1]
    wanted = train(make(P, T), P, T)(P)
    P, T = convert(P), convert(T)
    found = train(make(P, T), P, T)(P)
    assert (type(found), found.dtype) == (np.ndarray, np.float64)
    assert_allclose(found, wanted, atol=1e-9)


@pytest.mark.parametrize(
    ("P", "cause"),
    [
        ([["1", "2"], ["3", "4"]], "real numbers, but got text"),
        (pd.DataFrame({"a": [1, 2], "b": ["x", "y"]}), "real numbers"),
        ([[1, 2], [3]], "rows of unequal lengths"),
        (np.ones((2, 2)) * 1j, "complex"),
        (np.ones((2, 2, 2)), "must be a matrix"),
        ({"P": 1}, "real numbers, but got dict"),
        (None, "inputs are missing"),
    ],
)
def test_data_that_are_no_matrix(make, curve, P, cause):
    with pytest.raises(ToolboxError, match=cause):
        train(make(*curve), P, [[1, 2], [3, 4]])


@pytest.mark.parametrize("side", [0, 1])
def test_infinity(make, curve, side):
    data = list(curve)
    data[side] = with_value(data[side], np.inf)
    with pytest.raises(DataError, match="holds Inf, in row 1"):
        train(make(*curve), *data)


def test_sim_refuses_infinity_and_passes_nan_on(make, curve):
    net = train(make(*curve), *curve)
    with pytest.raises(DataError, match="holds Inf"):
        net(with_value(curve[0], -np.inf))
    assert list(np.isnan(net(with_value(curve[0], np.nan))).nonzero()[1]) == [7, 7]


@pytest.mark.parametrize(
    ("side", "count"), [(0, "1 of the 40 samples hold NaN"), (1, "1 of the 80 values in T")]
)
def test_nan_is_counted_and_left_out(make, curve, side, count):
    data = list(curve)
    data[side] = with_value(data[side], np.nan)
    with pytest.warns(ToolboxWarning, match=count) as caught:
        net, tr = train(make(*curve), *data)
    assert [warning.filename for warning in caught] == [__file__]
    assert np.isfinite(net(curve[0])).all()
    assert tr.best_perf == pytest.approx(perform(net, data[1] * tr.trainMask[0], net(data[0])))


@pytest.mark.parametrize("side", [0, 1])
def test_nothing_but_nan(make, curve, side):
    data = list(curve)
    data[side] = data[side] * np.nan
    with pytest.raises(DataError, match="NaN"):
        train(make(*curve), *data)


def test_one_row_of_nothing_but_nan(make, curve):
    with pytest.raises(DataError, match="NaN"):
        train(make(*curve), curve[0] * [[1], [np.nan]], curve[1])


def test_a_constant_input_row(make, curve):
    P, T = np.vstack([np.full(40, 5.0), curve[0]]), curve[1]
    net, tr = train(make(P, T), P, T)
    assert np.isfinite(net(P)).all()
    assert tr.best_perf < tr.perf[0] / 4


def test_a_constant_target_row(make, curve):
    P, T = curve[0], np.vstack([curve[1], np.full(40, 5.0)])
    net = make(P, T)
    net.trainParam.epochs = 30
    is_learnt = "removeconstantrows" not in net.output.processFcns  # or else given back exactly
    assert_allclose(train(net, P, T)(P)[2], 5, atol=0.02 if is_learnt else 0)


def test_only_constant_inputs(make, curve):
    P, T = np.ones((2, 40)), curve[1]
    net = make(P, T)
    net.divideFcn, net.trainParam.epochs = "", 20  # validation would stop short of the mean
    assert_allclose(train(net, P, T)(P[:, 0]), T.mean(axis=1), atol=1e-6)


def test_unequal_sample_counts(make, curve):
    with pytest.raises(DataError, match="40 inputs for 39 targets"):
        train(make(*curve), curve[0], curve[1][:, 1:])


def test_one_sample_trains_a_configured_network(curve):
    P, T = curve[0][:, :1], curve[1][:, :1]
    assert_allclose(train(MAKERS["range form"](*curve), P, T)(P), T, atol=1e-6)


@pytest.mark.parametrize("form", ["data form", "feedforwardnet"])
def test_one_sample_cannot_configure_a_network(curve, form):
    P, T = curve[0][:, :1], curve[1][:, :1]
    with pytest.raises(DataError, match="one sample"):
        train(MAKERS[form](P, T), P, T)


def test_one_column_cannot_be_clustered(curve):
    with pytest.raises(DataError, match=r"one sample.*P\.T"):
        train(competlayer(2), curve[0][:1].T)


@pytest.mark.parametrize("nothing", [[], np.zeros((2, 0))])
def test_no_samples(make, curve, nothing):
    with pytest.raises(DataError, match=r"no samples|P is 1×0"):
        train(make(*curve), nothing, nothing)


def test_sim_of_no_samples(make, curve):
    assert train(make(*curve), *curve)(np.zeros((2, 0))).shape == (2, 0)


def test_no_targets(make, curve):
    with pytest.raises(TypeError, match="targets T are missing"):
        train(make(*curve), curve[0])


@pytest.mark.parametrize(
    ("statement", "cause"),
    [
        ("net.trianFcn = 'traingd'", "Did you mean 'trainFcn'"),
        ("net.trainParm.epochs = 5", "Did you mean 'trainParam'"),
        ("net.trainParam.epcohs", "Did you mean 'epochs'"),
        ("net.layers[1].transferFn = 'logsig'", "Did you mean 'transferFcn'"),
        ("net.layers[1].transferFcn = 'tanh'", "Did you mean 'tansig'"),
        ("net.trainFcn = 'trainml'", "Did you mean 'trainlm'"),
        ("net.performFcn = 'rmse'", "Did you mean 'mse'"),
        ("net.divideFcn = 'dividrand'", "Did you mean 'dividerand'"),
        ("net.input.processFcns = ['mapmaxmin']", "Unknown processing function"),
        ("newff([[0, 1]], [1], ['logsg'])", "Did you mean 'logsig'"),
        ("train(net, [1, 2], [1, 2], 'useParalel', 'yes')", "Did you mean 'useParallel'"),
        ("net.layers[1].transferFcn = np.tanh", r"Wrap your own in TransferFunction"),
        ("sim(net, [1, 2])", r"net = train\(net, X, T\)"),
        ("train(net, [1, 2], [1, 2], 'useGPU')", "pairs of a name and a value"),
        ("train(net, [1, 2], [1, 2], T=[3, 4])", "got T twice"),
        ("newff([[0, 1]], [2, 1], ['tansig'] * 2, S=[3, 1])", "each given once"),
        ("net.efficiency = 2", "must be a Struct"),
        ("configure(net, 'imputs', [1, 2])", "Expected 'inputs' or 'outputs'"),
        ("configure(net, [1, 2, 3], [1, 2, 3, 4])", "3 inputs for 4 targets"),
        ("sim([1, 2], net)", "takes a network first"),
        ("train(net, mapminmax([1, 2]), [1, 2])", "Unpack"),
        ("sim(train(net, [1, 2], [1, 2], nargout=2), 1)", "Unpack"),
        ("mse(mapminmax([1, 2]))", "Unpack"),
        ("feedforwardnet(regression([1, 2], [1, 2]))", "Unpack"),
        ("net.IW[0, 0]", "counts from 1"),
        ("net.layers[0]", "counts from 1"),
        ("net.b[3]", "is 2×1"),
        ("train(net, [1, 2], [1, 2], nargout=2)[1][0]", "name of a field"),
    ],
)
def test_slips(statement, cause):
    with pytest.raises(ToolboxError, match=cause) as caught:
        exec(statement, globals(), {"net": feedforwardnet(2)})
    assert isinstance(caught.value, ValueError | TypeError)


def test_targets_out_of_the_output_functions_reach(curve):
    net = newff(minmax(curve[0]), [3, 2], ["tansig", "logsig"], "traingd")
    net.trainParam.epochs = 1
    with pytest.warns(ToolboxWarning, match=r"logsig gives values from 0 to 1.*purelin"):
        train(net, *curve)


@pytest.mark.parametrize("name", ["R14", "R2024a"])
@pytest.mark.parametrize("trainer", ["traingd", "traingdm", "trainb", "trainc", "trainr", "trains"])
def test_a_learning_rate_of_100_diverges_aloud(parabola, name, trainer):
    release(name)
    net, P, T = parabola(trainer, lr=100)
    for weight in (net.inputWeights[1, 1], net.layerWeights[2, 1], *net.biases):
        weight.learnParam.lr = 100
    with pytest.warns(ToolboxWarning, match="diverged.*learning rate"):
        net, tr = train(net, P, T)
    assert (tr.stop, tr.best_epoch) == ("Training diverged.", np.nanargmin(tr.perf))
    assert not tr.perf[-1] <= 1e12 * tr.perf[0] >= tr.perf[-2]
    assert mse(T - net(P)) == pytest.approx(tr.best_perf)


@pytest.mark.parametrize("trainer", ["traingda", "traingdx"])
@pytest.mark.parametrize("lr", [100, 1e200])
def test_an_adaptive_rate_survives_a_huge_start(parabola, trainer, lr):
    _, tr = train(*parabola(trainer, lr=lr, lr_dec=0.01, epochs=200))
    assert tr.best_perf < tr.perf[0] / 2


@pytest.mark.parametrize("trainer", ["trainlm", "trainbr"])
@pytest.mark.parametrize("copies", [(3, 1), (1, 20)], ids=["few samples", "many"])
def test_a_singular_system(trainer, copies):
    P = np.tile([[0, 1, 2, 3], [0, 1, 2, 3], [0, 0, 0, 0]], copies)
    net = newff(minmax(P), [1], ["purelin"], trainer)
    net.trainParam.mu = 1e-20
    assert_allclose(train(net, P, 2 * P[0] + 1)(P), 2 * P[:1] + 1, atol=1e-5)


@pytest.mark.parametrize("trainer", ["trainlm", "trainscg", "traingd", "traincgf", "trainbfg"])
def test_a_perfect_start(parabola, trainer):
    net, P, _ = parabola(trainer)
    _, tr = train(setwb(net, np.eye(7)[4]), P, np.ones(5))
    assert (tr.num_epochs, tr.best_perf) == (0, 0)


def test_weights_that_are_all_zero(parabola):
    net, P, T = parabola("trainlm")
    with pytest.warns(ToolboxWarning, match=r"All weights are 0.*init"):
        train(setwb(net, np.zeros(7)), P, T)


def test_data_too_large_to_square(parabola):
    net, P, T = parabola("trainlm")
    with pytest.raises(ValueError, match="too large"):
        train(net, P, T * 1e200)


@pytest.mark.parametrize("value", [np.nan, np.inf])
def test_weights_that_are_not_finite(parabola, value):
    net, P, T = parabola("trainlm")
    net.b[2][0] = value
    with pytest.raises(ValueError, match="weight is not finite"):
        train(net, P, T)
