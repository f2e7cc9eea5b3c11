"""The derivative functions against finite differences, and the smaller functions of networks."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import nntoolbox as nn
from nntoolbox import *
from nntoolbox.errors import FieldError, SettingError, ToolboxWarning
from nntoolbox.model import choices
from nntoolbox.model.param_ranges import checks_of


def slopes(function, w):
    return np.array([(function(w + h) - function(w - h)) / 2e-6 for h in 1e-6 * np.eye(len(w))])


@pytest.mark.parametrize("name", ["R2011a", "R2024a"])
@pytest.mark.parametrize("make", [fitnet, lambda n: layrecnet(1, n)], ids=["static", "recurrent"])
@pytest.mark.parametrize("deriv", [defaultderiv, bttderiv, fpderiv, num2deriv, num5deriv])
def test_derivatives_of_a_network(name, make, deriv):
    release(name)
    X, T = nndata(2, 2, 3), nndata(2, 2, 3)
    net = configure(make(2), X, T)
    jacobian = slopes(lambda w: np.ravel(gsubtract(T, setwb(net, w)(X)), "F"), getwb(net))
    gradient = slopes(lambda w: perform(net, T, setwb(net, w)(X)), getwb(net))
    assert_allclose(deriv("de_dwb", net, X, T), jacobian, atol=1e-5)
    assert_allclose(deriv("dperf_dwb", net, X, T), gradient, atol=1e-5)


def test_staticderiv_ignores_loops_and_missing_targets_have_no_slope():
    X, T = Cell([1, 2, 4]), Cell([1, np.nan, 3])
    net = configure(layrecnet(1, 2), X, T)
    with pytest.warns(ToolboxWarning, match="NaN"):
        static, full = (f("de_dwb", net, X, T) for f in (staticderiv, defaultderiv))
    assert_allclose(static[:, :2], full[:, :2] * [1, 0])
    assert not np.allclose(static[:, 2], full[:, 2])


@pytest.mark.parametrize("name", ["mse", "sse", "mae", "msereg"])
def test_old_derivatives_of_performance(name):
    e, x = randn(2, 5)
    value = msereg if name == "msereg" else lambda e, x: getattr(nn, name)(e)
    deriv = getattr(nn, f"d{name}")
    assert_allclose(deriv("e", e, x), slopes(lambda e: value(e, x), e), atol=1e-8)
    assert_allclose(deriv("x", e, x), slopes(lambda x: value(e, x), x), atol=1e-8)


@pytest.mark.parametrize("f", [tansig, logsig, poslin, satlin, satlins, hardlims, radbas, tribas])
def test_old_derivatives_of_transfer_functions(f):
    n = np.array([-1.5, -0.4, 0.3, 1.2])
    assert_allclose(getattr(nn, f("deriv"))(n, f(n)), slopes(f, n).diagonal(), atol=1e-8)


def test_queries():
    assert (purelin("name"), trainlm("name")) == ("Linear", "Levenberg-Marquardt")
    assert dict(mapminmax("pdefaults")) == {"ymin": -1, "ymax": 1}
    assert dict(trainrp("defaultParam")) == dict(fitnet(1, "trainrp").trainParam)
    assert learngdm("pnames") == ["lr", "mc"]
    assert dividerand("pdefaults").valRatio == 0.15
    assert mse("pnames") == ["regularization", "normalization"]


def test_every_parameter_of_every_function_has_its_own_check():
    kinds = [x for x in vars(choices).values() if isinstance(x, choices.ChoiceKind)]
    unchecked = [
        (fcn, name)
        for kind in kinds
        for fcn in kind.registry.entries
        for name in kind.defaults(fcn, network().release)
        if name not in checks_of(fcn)
    ]
    assert unchecked == []


def test_a_users_trainer_inherits_no_range():
    net = fitnet(1, TrainingFunction(lambda *_: iter(()), beta=5))
    net.trainParam.beta = 7
    assert net.trainParam.beta == 7
    with pytest.raises(SettingError, match="epochs"):
        net.trainParam.epochs = -1


def test_a_misplaced_parameter_is_told_where_it_belongs():
    net = fitnet(1)
    with pytest.warns(ToolboxWarning, match=r"net\.trainParam\.epochs"):
        net.divideParam.epochs = 4
    with pytest.raises(FieldError, match=r"net\.divideParam\.valRatio"):
        net.valRatio = 0.2


def test_unconfigure(curve):
    net = configure(fitnet(2), *curve)
    assert [unconfigure(net, "inputs").input.size, unconfigure(net, "inputs").output.size] == [0, 2]
    assert train(unconfigure(net), curve[0][:1], curve[1][:1]).numWeightElements == 7
    assert isconfigured(net)


def test_noloop_keeps_the_other_weights():
    net = configure(narxnet(1, 1, 2), nndata([1, 1], 1, 5), nndata(1, 1, 5))
    plain = noloop(net)
    assert (plain.numInputs, plain.output.feedbackMode) == (1, "none")
    assert_array_equal(plain.IW[1, 1], net.IW[1, 1])


def test_newlind_fits_each_target_from_every_input():
    X, Xi = nndata([2, 1], 1, 12), nndata([2, 1], 1, 1)
    x = np.hstack([Xi, X])
    T = con2seq(Cell([[x[:1, 1:] - 2 * x[2:, :-1]], [3 * x[1:, :-1] + 1]]))
    assert_allclose(newlind(X, T, Xi)(X, Xi), T, atol=1e-10)


def test_tritop_gives_three_neighbours():
    neighbours = np.isclose(dist(tritop(6, 5)), 1).sum(axis=0)
    assert set(neighbours.reshape(5, 6)[1:-1, 1:-1].flat) == {3}
    assert np.sort(dist(tritop(6, 5)), axis=0)[1].min() == pytest.approx(1)


def test_gensim_warns():
    with pytest.warns(ToolboxWarning, match="genFunction"):
        gensim(fitnet(1), -1)


def test_newlrn_and_newdtdnn_in_both_forms(curve):
    ranges, functions = minmax(curve[0]), ["tansig", "purelin"]
    for net in newlrn(ranges, [3, 2], functions), newlrn(*curve, 3):
        assert (net.LW[1, 1].shape, net.derivFcn) == ((3, 3), "defaultderiv")
    delays = [[0, 1], [0, 1, 2]]
    for net in (
        newdtdnn(ranges, [3, 2], delays, functions),
        newdtdnn(*curve, 3, Cell([np.array(x) for x in delays])),
        newdtdnn(*curve, 3, D=delays),
    ):
        assert (net.IW[1, 1].shape, net.LW[2, 1].shape) == ((3, 4), (2, 9))
