"""The processing functions, new and old."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from nntoolbox import *
from nntoolbox.errors import ToolboxError, ToolboxWarning

X = np.array([[1, 2, 5, 4], [7, 7, 7, 7], [0, -3, 3, 6.0]])
GAPPY = np.array([[1, np.nan, 5], [2, 3, 4]])


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize(
    "function", [mapminmax, mapstd, removeconstantrows, removerows, fixunknowns, processpca]
)
def test_apply_repeats_and_reverse_undoes(function, seed):
    rng(seed)
    x = randn(randi(4) + 1, 5 + randi(9)) * 10.0 ** randi([-3, 3])
    x[0] = 3
    if function in (mapminmax, mapstd, fixunknowns):
        x[-1, 0] = np.nan
    x.flags.writeable = False
    y, ps = function(x)
    assert (ps.name, ps.xrows, ps.yrows) == (function.__name__, len(x), len(y))
    assert ps.no_change == np.array_equal(x, y, equal_nan=True)
    assert not np.shares_memory(x, y)
    assert_array_equal(function("apply", x, ps), y)
    assert_allclose(function("reverse", y, dict(ps)), x, atol=1e-11)
    assert_allclose(np.ravel(function("apply", x[:, 1], ps)), y[:, 1], atol=1e-11)
    in_time = function("apply", Cell(list(x.T)), ps)
    assert in_time.shape == (1, x.shape[1])
    assert_allclose(in_time, y, atol=1e-11)


def test_mapminmax():
    y, ps = mapminmax(X)
    assert_allclose(y[:2], [[-1, -0.5, 1, 0.5], [7, 7, 7, 7]])
    assert_allclose(
        np.hstack([ps.xmin, ps.xmax, ps.gain, ps.xoffset])[:2], [[1, 5, 0.5, 1], [7, 7, 1, -1]]
    )
    assert mapminmax("apply", [9, 0, 0], ps)[0] == 3  # new data are not clipped
    assert_array_equal(mapminmax(GAPPY, nargout=1)[0], [-1, np.nan, 1])


def test_parameters_in_each_form():
    ps = mapminmax(X)[1]
    ps.ymin = 0
    forms = [(0, 1), (0,), ("ymin", 0), (ps,), ({"ymin": 0},)]
    for y, _ in [*(mapminmax(X[0], *form) for form in forms), mapminmax(X[0], ymin=0)]:
        assert_array_equal(y, [0, 0.25, 1, 0.75], strict=True)


def test_a_column_is_left_as_it_is_with_a_warning():
    with pytest.warns(ToolboxWarning, match=r"try X\.T"):
        assert_array_equal(mapminmax(X[:, :1], nargout=1), X[:, :1])


def test_the_settings_of_one_row_suit_any_shape():
    (y, ps), column = mapminmax(X[0]), X[:1].T
    assert_array_equal(mapminmax("reverse", y[:, None], ps), column)
    assert_array_equal(postmnmx(tramnmx(column, 1, 5), 1, 5), column)


def test_mapstd():
    y = mapstd(X, 10, 2, nargout=1)
    assert_allclose([y.mean(axis=1), y.std(axis=1, ddof=1)], [[10, 7, 10], [2, 0, 2]])
    assert_array_equal(mapstd([0.1] * 3, nargout=1), [0.1] * 3)


def test_removing_rows():
    y, ps = removeconstantrows(X, 4)
    assert (y.tolist(), list(ps.keep), list(ps.remove)) == ([[0, -3, 3, 6]], [2], [0, 1])
    assert_array_equal(removeconstantrows("reverse", y, ps)[:, 0], [3, 7, 0])
    y, ps = removerows(X, [0, 2])
    assert (y.tolist(), list(ps.keep_ind)) == ([[7, 7, 7, 7]], [1])
    assert_array_equal(removerows(X, "ind", 1, nargout=1), X[::2])


def test_fixunknowns():
    y, ps = fixunknowns(GAPPY)
    assert_array_equal(y, [[1, 3, 5], [1, 0, 1], [2, 3, 4]])
    assert (list(ps.unknown), list(ps.known)) == ([0], [1])


def test_principal_components_are_not_centred():
    sizes = np.linalg.svd(X, compute_uv=False)
    shares = sizes**2 / np.sum(sizes**2)
    for function in processpca, prepca:
        y, _ = function(X, shares[1:].mean())
        assert_allclose(y @ y.T, np.diag(sizes[:2] ** 2), atol=1e-12)
    y, transform = prepca(X, 0.01)
    assert_allclose(trapca(X[:, 0], transform), y[:, 0])
    assert processpca(X.T)[1].no_change


@pytest.mark.parametrize(
    ("pre", "tra", "post", "modern"),
    [(premnmx, tramnmx, postmnmx, mapminmax), (prestd, trastd, poststd, mapstd)],
)
def test_old_scaling(curve, pre, tra, post, modern):
    P, T = curve
    results = pre(P, T)
    assert_allclose(results[::3], [modern(P)[0], modern(T)[0]], atol=1e-15)
    assert [len(pre(P)), results[1].shape] == [3, (2, 1)]
    assert_array_equal(tra(P, *results[1:3]), results[0])
    assert_allclose(post(*results[3:]), T)
    assert_allclose(post(*results), curve)
    assert_allclose(post(*pre(P[0])), P[0], strict=True)
    with pytest.warns(ToolboxWarning, match="1 of the 3 rows are constant"):
        assert_array_equal(pre(X, nargout=1)[1], X[1])


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: mapminmax([]), "no data"),
        (lambda: mapminmax([1, np.inf]), "holds Inf"),
        (lambda: mapminmax(X, 1, 0), "ymin < ymax"),
        (lambda: mapminmax("apply", X), "Expected mapminmax"),
        (lambda: mapminmax("apply", X, mapstd(X)[1]), "Expected the settings"),
        (lambda: mapminmax("apply", X.T, mapminmax(X)[1]), r"try X\.T"),
        (lambda: mapminmax("reverse", X[:1], mapminmax(X)[1]), "expects 3 rows"),
        (lambda: removerows(X, 3), "numbered 0 to 2"),
        (lambda: processpca(X, 0.99), "No component"),
        (lambda: prepca(X, 0.99), "No component"),
        (lambda: prepca(X.T), "no fewer samples"),
        (lambda: prepca(GAPPY), "cannot take NaN"),
        (lambda: tramnmx(X, [0, 0], [1, 1]), "expects 2 rows"),
        (lambda: postmnmx(X, 0), "two settings"),
    ],
)
def test_refusals(call, cause):
    with pytest.raises(ToolboxError, match=cause):
        call()


def test_a_cell_keeps_its_signals_apart():
    cell = con2seq(Cell([[X[:1]], [X[1:]]]))
    y, ps = mapminmax(cell)
    assert (y.shape, y[1, 0].shape) == ((2, 4), (2, 1))
    assert_array_equal(y, mapminmax(X)[0])
    assert mapminmax("reverse", y, ps).shape == (2, 4)
