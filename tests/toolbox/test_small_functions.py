"""Transfer, performance, division and analysis functions, called directly."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import nntoolbox
from nntoolbox import *
from nntoolbox.errors import ToolboxError, ToolboxWarning

N = np.array([[-1.5, 0.3, 2.2], [0.7, -0.4, 0.1]])
TRANSFERS = {
    "tansig": 2 / (1 + np.exp(-2 * N)) - 1,
    "logsig": 1 / (1 + np.exp(-N)),
    "purelin": N,
    "poslin": [[0, 0.3, 2.2], [0.7, 0, 0.1]],
    "satlin": [[0, 0.3, 1], [0.7, 0, 0.1]],
    "satlins": [[-1, 0.3, 1], [0.7, -0.4, 0.1]],
    "hardlim": [[0, 1, 1], [1, 0, 1]],
    "hardlims": [[-1, 1, 1], [1, -1, 1]],
    "tribas": [[0, 0.7, 0], [0.3, 0.6, 0.9]],
    "radbas": np.exp(-(N**2)),
    "radbasn": np.exp(-(N**2)) / np.exp(-(N**2)).sum(axis=0),
    "softmax": np.exp(N) / np.exp(N).sum(axis=0),
    "compet": [[0, 1, 1], [1, 0, 0]],
    "netinv": 1 / N,
    "elliotsig": N / (1 + abs(N)),
    "elliot2sig": np.sign(N) * N**2 / (1 + N**2),
}


@pytest.mark.parametrize("name", TRANSFERS)
class TestEveryTransferFunction:
    def test_values_in_each_form(self, name):
        function, given = getattr(nntoolbox, name), N.copy()
        assert_allclose(function(given), TRANSFERS[name])
        assert_array_equal(given, N)
        assert_array_equal(function(N[:, 0]), function(N)[:, 0])
        assert_array_equal(function(Cell([N, N]))[1], function(N))
        assert type(function(1)) is float

    def test_derivative(self, name):
        function, n = getattr(nntoolbox, name), N[:, 1:2]
        steps = 1e-6 * np.eye(2)
        wanted = (function(n + steps) - function(n - steps)) / 2e-6
        for found in function("dn", n), function("dn", n, function(n)):
            jacobian = found[0] if isinstance(found, Cell) else np.diagflat(found)
            assert_allclose(jacobian, wanted, atol=1e-8)

    def test_extremes_stay_in_range_and_nan_stays_nan(self, name):
        function = getattr(nntoolbox, name)
        low, high = function("output")
        a = function([[-1e4, 1e4, np.nan], [1e3, -1e3, np.nan]])
        assert np.all((low <= a[:, :2]) & (a[:, :2] <= high))
        assert np.isnan(a[:, 2]).all()


def test_edges_of_transfer_functions():
    assert (hardlim(0), hardlims(0), list(compet([2, 5, 5]))) == (1, 1, [0, 1, 0])
    assert softmax([]).shape == (0,)
    assert list(logsig("active")) == [-4, 4]
    assert_allclose(dtansig(N, tansig(N)), 1 - tansig(N) ** 2)
    assert_allclose(dlogsig([], logsig(N)), logsig(N) * logsig(-N))
    assert_array_equal(dpurelin(N, N), np.ones((2, 3)))


@pytest.mark.parametrize(("function", "value"), [(mse, 14 / 3), (sse, 14), (mae, 2), (sae, 6)])
def test_performance_in_each_form(function, value):
    E = np.array([[1, -2], [np.nan, 3]])
    T, Y = E + 1, np.ones((2, 2))
    forms = [(E,), (Cell(list(E.T)),), (E.ravel(),), (T, Y), (fitnet(), T, Y), (E, fitnet())]
    assert_allclose([function(*form) for form in forms], value)
    assert function(fitnet(), T, Y, 2) == pytest.approx(2 * value)


def test_old_releases_take_no_outputs_in_mse():
    release("R2009a")
    with pytest.warns(ToolboxWarning, match=r"mse\(T - Y\)"):
        assert mse([1, 3], [1, 1]) == 5
    assert msereg([1, 3], [2, 2, 2]) == pytest.approx(0.9 * 5 + 0.1 * 4)


def test_crossentropy():
    T, Y = np.eye(2), np.array([[0.8, 0.4], [0.2, 0.6]])
    assert crossentropy(T, Y) == pytest.approx(-np.log(0.8 * 0.6) / 4)
    assert crossentropy(T[0], Y[0]) == pytest.approx(-np.log(0.8 * 0.6) / 2)
    assert crossentropy(T, 1 - T) == pytest.approx(-np.log(2.0**-52) / 2)
    release("R2014a")
    assert crossentropy(T, Y) == pytest.approx(-np.log(0.8 * 0.6) / 2)


@pytest.mark.parametrize(
    ("count", "sizes"), [(1030, [720, 155, 155]), (10, [6, 2, 2]), (3, [3, 0, 0]), (0, [0, 0, 0])]
)
def test_dividerand_cuts_one_permutation_and_rounds_halves_up(count, sizes):
    parts = np.split(randperm(count), np.cumsum(sizes)[:2])
    rng("default")
    for found, part in zip(dividerand(count), parts, strict=True):
        assert_array_equal(found, np.sort(part), strict=True)


def test_ratios_in_each_form():
    ratios = {"trainRatio": 50, "valRatio": 30, "testRatio": 20}
    pairs = [item for pair in ratios.items() for item in pair]
    splits = [divideblock(10, *form) for form in [(0.5, 0.3, 0.2), pairs, [Struct(ratios)]]]
    for split in [*splits, divideblock(10, **ratios)]:
        assert [list(x) for x in split] == [[0, 1, 2, 3, 4], [5, 6, 7], [8, 9]]


def test_a_matrix_is_divided_into_its_columns(curve):
    results = dividerand(curve[0])
    for part, positions in zip(results[:3], results[3:], strict=True):
        assert_array_equal(part, curve[0][:, positions])
    for part, wanted in zip(divideind(curve[0], *results[3:], nargout=3), results):
        assert_array_equal(part, wanted)


def test_divideint_deals_in_turn():
    assert [list(x) for x in divideint(8, 2, 1, 1)] == [[0, 3, 4, 7], [1, 5], [2, 6]]
    assert [len(x) for x in divideint(100, 7, 2, 1)] == [70, 20, 10]
    assert [len(x) for x in divideint(9, 0, 1, 2)] == [0, 3, 6]
    release("R2009a")
    assert [len(x) for x in divideint(100, 7, 2, 1)] == [70, 10, 20]


def test_divideblock_rounded_down_in_old_releases():
    release("R2010b")
    assert [len(x) for x in divideblock(10)] == [8, 1, 1]


def test_divideind_and_dividetrain():
    assert [list(x) for x in divideind(4, [3, 0], [], [2])] == [[3, 0], [], [2]]
    assert [list(x) for x in divideind(3, [True, False, True], 1)] == [[0, 2], [1], []]
    assert [list(x) for x in dividetrain(2)] == [[0, 1], [], []]
    with pytest.warns(ToolboxWarning, match="sample 0"):
        divideind(4, [1, 2], [3], [])


def test_dividevec(curve):
    P, T = curve
    sets = dividevec(P, T[0], 0.19, 0.25)
    assert [len(x.indices) for x in sets] == [23, 7, 10]
    assert sorted(np.concatenate([x.indices for x in sets])) == list(range(40))
    for x in sets:
        assert_array_equal(np.vstack([x.P, x.T]), np.vstack([P, T[0]])[:, x.indices])

    in_time, _, nothing = dividevec(Cell([P, 2 * P]), Cell([T, T]), 0.5)
    assert_array_equal(in_time.P[1], 2 * P[:, in_time.indices])
    assert nothing.T[1].shape == (2, 0)


def test_train_takes_the_sets_of_dividevec_even_if_one_is_empty(curve):
    training, VV, TV = dividevec(*curve, 0.25)
    _, tr = train(fitnet(2), training.P, training.T, [], [], VV, TV)
    assert list(np.isfinite([tr.best_vperf, tr.best_tperf])) == [True, False]


def test_regression_is_the_least_squares_line(curve):
    Y, T = curve
    r, m, b = regression(T, Y)
    for row in range(2):
        assert_allclose([m[row], b[row]], np.polyfit(T[row], Y[row], 1))
        assert r[row] == pytest.approx(np.corrcoef(T[row], Y[row])[0, 1])
    assert regression(T, Y, "one") == pytest.approx(regression(T.ravel(), Y.ravel()))
    assert regression([1, 2, np.nan, 4], [3, 5, 0, 9]) == pytest.approx((1, 2, 1))


def test_postreg_takes_columns_too():
    assert postreg([[3], [5], [7]], [[1], [2], [3]], "hide") == pytest.approx((2, 1, 1))


def test_confusion():
    T = np.hstack([ind2vec([1, 1, 1, 2, 3, 3]), np.full((3, 1), np.nan)])
    Y = 0.1 + 0.7 * ind2vec([1, 2, 2, 2, 3, 1, 1])
    c, cm, ind, per = confusion(T, Y)
    assert (c, cm.tolist(), list(ind[0, 1])) == (0.5, [[1, 2, 0], [0, 1, 0], [1, 0, 1]], [1, 2])
    assert_allclose(per[:2], [[2 / 4, 1 / 2, 1 / 2, 2 / 4], [0, 2 / 3, 1 / 3, 1]])
    release("R2011a")
    assert_allclose(confusion(T, Y)[3][0], [2 / 3, 1 / 3, 1 / 3])


def test_confusion_of_one_row():
    T, Y = [0, 0, 0, 1], [0.1, 0.2, 0.5, 0.9]
    assert confusion(T, Y)[1].tolist() == [[2, 1], [0, 1]]
    release("R2010b")
    assert confusion(T, Y)[1].tolist() == [[1, 0], [1, 2]]


def test_roc():
    t, y = np.array([0, 1, 0, 1]), np.array([0.2, 0.4, 0.4, 0.9])
    wanted = [[0, 0, 0.5, 1, 1], [0, 0, 0, 0.5, 1], [1, 0.9, 0.4, 0.2, 0]]
    assert_array_equal(roc(t, y), wanted)
    assert_array_equal([curves[1] for curves in roc([1 - t, t], [1 - y, y])], wanted)


def test_classes_count_from_one():
    assert_array_equal(ind2vec([2, 1], 3), [[0, 1], [1, 0], [0, 0]])
    classes = randi(5, 1, 30)
    found, count = vec2ind(ind2vec(classes), nargout=2)
    assert_array_equal(found, classes[0], strict=True)
    assert (count, list(vec2ind([0.1, 0.7, 0.7]))) == (5, [2])
    assert_array_equal(vec2ind(ind2vec(Cell([2, 1, 3]))), [[2, 1, 3]])
    assert_array_equal(vec2ind(ind2vec([2, np.nan])), [2, np.nan])


def test_matrix_helpers():
    assert_array_equal(minmax([[1, np.nan, -2], [0, 0, 0]]), [[-2, 1], [0, 0]])
    assert_allclose(normr([[3, 4], [0, 2]]), [[0.6, 0.8], [0, 1]])
    assert_allclose(normc([[3, 0], [4, 2]]), [[0.6, 0], [0.8, 1]])
    assert_array_equal(concur([1, 2], 3), [[1, 1, 1], [2, 2, 2]])
    x = [[1, -2], [np.nan, 3]]
    assert (sumsqr(x), sumabs(x), meanabs(x), sumsqr(Cell([1, np.ones(2)]))) == (14, 6, 2, 3)
    assert meansqr(x, nargout=2) == (14 / 3, 3)


@pytest.mark.parametrize(
    ("function", "operation"),
    [(gadd, np.add), (gsubtract, np.subtract), (gmultiply, np.multiply), (gdivide, np.divide)],
)
def test_general_arithmetic(function, operation):
    assert_array_equal(function(N, [[1], [2]]), operation(N, [[1], [2]]))
    assert_array_equal(function(Cell([N, 2 * N]), 3)[1], operation(2 * N, 3))
    assert function(Cell([1, 2, 3]), Cell([[1], [2]])).shape == (2, 3)
    assert function(N[:, :1], N[:, 1]).shape == (2, 1)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: tansig("abc"), "tansig has no option 'abc'"),
        (lambda: tansig("dn", np.ones((2, 2)), np.ones((3, 3))), "N is 2×2, but A is 3×3"),
        (lambda: mse(), "Expected mse"),
        (lambda: msereg([1, 2]), "needs the network"),
        (lambda: mse(np.ones((1, 3)), np.ones((3, 1))), "transpose one"),
        (lambda: mse([1], regularisation=1), "Did you mean 'regularization'"),
        (lambda: mse([1, 2], [1, 3], regularization=0.5), "needs the network"),
        (lambda: crossentropy([1, 0]), "targets and outputs"),
        (lambda: dividerand(5, 0, 0, 0), "all 0"),
        (lambda: dividevec([1, 2], [1, 2], 0.7, 0.7), "left for training"),
        (lambda: dividerand(2.5), "whole numbers"),
        (lambda: divideind(3, [1, 2], [3]), "count from 0"),
        (lambda: regression([[1], [2]], [[1], [2]]), "Samples are columns"),
        (lambda: confusion([1, 2, 3], [1, 2, 2]), "ind2vec"),
        (lambda: confusion(np.eye(3)[[0, 1, 2, 0]], np.eye(3)[[0, 1, 2, 0]]), "Samples are col"),
        (lambda: ind2vec([0, 1]), "count from 1"),
        (lambda: ind2vec([1, 3], 2), "from 3 up"),
        (lambda: ind2vec([1e12]), "GiB"),
        (lambda: minmax([]), "no samples"),
        (lambda: gadd([1, 2], [1, 2, 3]), "cannot fit"),
    ],
)
def test_refusals(call, cause):
    with pytest.raises(ToolboxError, match=cause):
        call()


@pytest.mark.parametrize("level", [1, 0.1, 0.7])
def test_regression_on_a_constant_is_flat(level):
    assert regression([level] * 3, [1, 2, 4.5]) == (0, 0, 2.5)
    assert regression([1, 2, 4.1], [level] * 3)[:2] == (0, 0)


@pytest.mark.parametrize("function", [mse, sse, mae, sae])
@pytest.mark.parametrize(
    "errors", [N, N.T, N[0], 3, [1, -2], [1, np.nan], [1e200, 1], [np.inf], []]
)
def test_the_short_way_to_measure_errors_equals_the_long(function, errors):
    errors = np.array(errors)
    assert_array_equal(function(errors), function(errors, EW=1))
