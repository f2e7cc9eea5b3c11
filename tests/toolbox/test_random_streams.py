"""MATLAB's generators, against the numbers that it prints."""

import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from nntoolbox import *
from nntoolbox.errors import ToolboxError

SEEDINGS = {
    "rng": lambda: rng(7),
    "state": lambda: rand("state", 7),
    "seed": lambda: rand("seed", 7),
    "twister": lambda: rand("twister", 7),
    "demo": lambda: setdemorandstream(7),
}


@pytest.mark.parametrize("restart", [lambda: None, lambda: rng(0), lambda: rng("default")])
def test_start_up_is_the_twister(restart):
    restart()
    assert_allclose(rand(1, 5), [[0.8147, 0.9058, 0.1270, 0.9134, 0.6324]], atol=5e-5)


def test_state_generator():
    first = [0.95012928514718, 0.23113851357429, 0.60684258354179, 0.48598246870930]
    first += [0.89129896614890, 0.76209683302739, 0.45646766516834, 0.01850364324822]
    rand("state", 0)
    assert_allclose(rand(1, 8)[0], first, rtol=0, atol=5e-15)


def test_seed_generator():
    rand("seed", 0)
    assert_allclose(rand(1, 3), [[0.2190, 0.0470, 0.6789]], atol=5e-5)


def test_first_hundred_normal_numbers(reference):
    printed = np.loadtxt(reference / "datasets/randn_default_100.txt")
    assert_allclose(randn(100, 1).ravel(), printed.ravel(), rtol=0, atol=2e-14)


def test_normal_numbers():
    assert_allclose(randn(1, 5), [[0.5377, 1.8339, -2.2588, 0.8622, 0.3188]], atol=5e-5)
    rng(123456789)
    assert_allclose(randn(1, 5)[0, [0, 4]], [0.2265, -1.05838], atol=5e-5)


def test_normal_numbers_have_the_right_tails():
    x = randn(1, 400_000)
    assert (x.mean(), x.std()) == pytest.approx((0, 1), abs=0.005)
    assert 70 < np.sum(abs(x) > 3.6542) < 140  # 103 are expected beyond the last strip


def test_randi():
    assert list(randi([-5, 5], 10, 1)[:3, 0]) == [3, 4, -4]
    assert type(randi(6)) is int
    assert set(randi(3, 10).ravel()) == {1, 2, 3}


def test_randperm_is_matlabs_less_one():
    assert [list(randperm(8, 4) + 1) for _ in range(2)] == [[6, 4, 7, 3], [8, 7, 5, 4]]
    rng("default")
    assert list(randperm(6) + 1) == [6, 3, 5, 1, 2, 4]


@pytest.mark.parametrize(("n", "k"), [(0, 0), (5, 0), (1, 1), (6, 6), (7, 3), (9, 2)])
def test_randperm_chooses_evenly_without_repeats(n, k):
    draws = np.array([randperm(n, k) for _ in range(600)])
    assert all(len(set(row)) == k for row in draws)
    for column in draws.T:
        assert_allclose(np.bincount(column, minlength=n), [600 / n] * n, rtol=0.4)


@pytest.mark.parametrize("seed", SEEDINGS.values(), ids=SEEDINGS)
@pytest.mark.parametrize("draw", [rand, randn])
def test_arrays_fill_by_columns_from_one_stream(seed, draw):
    seed()
    singly = [draw() for _ in range(600)]
    seed()
    assert_array_equal(draw(20, 30).ravel("F"), singly)


@pytest.mark.parametrize("draw", [rand, randn])
def test_sizes(draw):
    assert type(draw()) is type(draw(1)) is float
    shapes = [draw(*sizes).shape for sizes in [(3,), (2, 4), ([2, 4],), (2, 3, 4), (0, 2), (2.0,)]]
    assert shapes == [(3, 3), (2, 4), (2, 4), (2, 3, 4), (0, 2), (2, 2)]


@pytest.mark.parametrize("seed", SEEDINGS.values(), ids=SEEDINGS)
def test_a_saved_state_can_be_resumed_twice(seed):
    seed()
    state = pickle.loads(pickle.dumps(rng()))
    first = rand(), randn()
    for _ in range(2):
        rng(state)
        assert (rand(), randn()) == first


@pytest.mark.parametrize("mode", ["state", "seed"])
def test_old_modes_keep_rand_and_randn_apart(mode):
    def first_pair(normal_seed, normals_between=0):
        randn(mode, normal_seed)
        rand(mode, 1)
        normal = randn()
        randn(normals_between, 1)
        return normal, rand()

    assert first_pair(2) == first_pair(2, normals_between=5)
    assert first_pair(2)[0] != first_pair(3)[0]


def test_shuffle_differs_each_time():
    assert len({(rng("shuffle"), rand()) for _ in range(3)}) == 3


def test_numpys_own_stream_is_left_alone():
    before = np.random.get_state()[1:3]
    rng(3)
    train(feedforwardnet(2), randn(1, 10), rand(1, 10))
    np.testing.assert_equal(np.random.get_state()[1:3], before)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: rng(-1), "seed is a number"),
        (lambda: rng("defualt"), "seed is a number"),
        (lambda: rng(1, "philox"), "generators are"),
        (lambda: rand("state"), "then a seed"),
        (lambda: rand(2.5), "whole numbers"),
        (lambda: randi(0), "whole maximum"),
        (lambda: randi([3, 1]), "whole maximum"),
        (lambda: randi("5"), "whole maximum"),
        (lambda: randi(np.inf), "whole maximum"),
        (lambda: randi(5, "state", 1), "whole numbers"),
        (lambda: randperm(3, 4), "k <= n"),
        (lambda: randperm(np.arange(4)), "k <= n"),
        (lambda: randperm("4"), "k <= n"),
    ],
)
def test_refusals(call, cause):
    with pytest.raises(ToolboxError, match=cause):
        call()
