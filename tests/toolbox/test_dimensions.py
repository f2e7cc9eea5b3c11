"""Picking, replacing and joining data along each dimension, against plain indexing."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import nntoolbox as nn
from nntoolbox import *
from nntoolbox.errors import ToolboxError


def same(a, b):
    assert a.shape == b.shape
    for x, y in zip(a, b):
        assert_array_equal(x, y, strict=True)


@pytest.fixture
def x():
    return nndata([2, 3], 4, 5)


def test_sizes(x):
    N, *counts = nnsize(x)
    assert (N.tolist(), counts) == ([[2], [3]], [4, 5, 2])
    assert nnsize(np.zeros((3, 7))) == (3, 7, 1, 1)
    assert -1 <= np.min(x) < -0.9 < 0.9 < np.max(x) <= 1


def test_picking(x):
    assert_array_equal(getelements(x, [4, 0])[3], [x[1, 3][2], x[0, 3][0]])
    assert_array_equal(getsamples(x, [3, 1])[1, 2], x[1, 2][:, [3, 1]])
    same(getsignals(x, 1), x[1:, :])
    same(gettimesteps(x, range(1, 3)), x[:, 1:3])
    assert_array_equal(getsamples(x[0, 0], [True, False, False, True]), x[0, 0][:, [0, 3]])
    assert_array_equal(tapdelay(x, 1, 4, [0, 3]), np.vstack([x[1, 4], x[1, 1]]))


@pytest.mark.parametrize("what", ["elements", "samples", "signals", "timesteps"])
def test_what_is_set_is_got_and_nothing_else_changes(x, what):
    get, put = getattr(nn, f"get{what}"), getattr(nn, f"set{what}")
    before, values = np.array(x), get(nndata([2, 3], 4, 5), 1)
    changed = put(x, 1, values)
    same(get(changed, 1), values)
    same(put(changed, 1, get(x, 1)), x)
    assert_array_equal(x, before)


@pytest.mark.parametrize("what", ["elements", "samples", "signals", "timesteps"])
def test_joining_undoes_picking(x, what):
    get, x = getattr(nn, f"get{what}"), getsignals(x, 0) if what == "elements" else x
    rest = range(1, getattr(nn, f"num{what}")(x))
    same(getattr(nn, f"cat{what}")(get(x, 0), Cell(), get(x, rest)), x)


def test_padding():
    long, short = Cell([7, 8, 9]), Cell([4])
    assert_array_equal(catsamples(long, short, "pad"), [[7, 4, 8, np.nan, 9, np.nan]])
    same(catsamples(long, short, "pad", 0), catsamples(long, extendts(short, 3, 0)))
    same(catsamples(long, short, "pad", 0), catsamples(long, short, pad=0))
    assert_array_equal(extendts(long, 2), [[7, 8]])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        ("getsamples(x, 4)", "There are 4 samples, but ind has 4"),
        ("getsignals(x, -1)", "from 0 up"),
        ("setsamples(x, 0, x)", "expects 2×5×1, 3×5×1"),
        ("setsignals(x, 0, x)", "needs 1 signals"),
        ("catsamples(x, x[:, :2])", "Add 'pad'"),
        ("catsamples(x, x, 'fill')", "no option"),
        ("cattimesteps(x, x[:1, :])", "expects"),
        ("catsignals(x, x[:, :2])", "expects"),
        ("tapdelay(x, 0, 1, 2)", "only 1 before it"),
        ("nncorr([1, 2], [1, 2, 3])", "equally many"),
        ("nncorr([[1], [2]], [[1], [2]])", r"try a\.T"),
    ],
)
def test_refusals(x, call, message):
    with pytest.raises(ToolboxError, match=message):
        eval(call)


def test_nncorr():
    a, b = randn(2, 9)
    sums, pairs = np.correlate(a, b, "full"), 9 - abs(np.arange(-8, 9))
    assert_allclose(nncorr(a, b), sums)
    assert_allclose(nncorr(a, b, 2, "biased"), sums[6:11] / 9)
    assert_allclose(nncorr(a, b, 8, "unbiased"), sums / pairs)
    assert_allclose(nncorr(a, a, 0, "coeff"), 1)
    assert_allclose(nncorr([*a, np.nan], [*b, np.nan], 8, "unbiased"), sums / pairs)
    table = nncorr(con2seq([a, b]), con2seq(b))
    assert table.shape == (2, 1)
    assert_allclose(table[0, 0], sums)
