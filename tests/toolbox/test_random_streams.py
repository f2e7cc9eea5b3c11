"""MATLAB's generators, against the numbers that it prints."""

import pickle
import subprocess
import sys

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from nntoolbox import *
from nntoolbox.errors import ToolboxError, ToolboxWarning

SEEDINGS = {
    "rng": lambda: rng(7),
    "state": lambda: rand("state", 7),
    "seed": lambda: rand("seed", 7),
    "twister": lambda: rand("twister", 7),
    "v5normal": lambda: rng(7, "v5normal"),
    "normal seed": lambda: (rng(7), randn("seed", 7)),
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


@pytest.mark.parametrize(
    ("mode", "seed", "positions", "printed"),
    [
        ("state", 1, [1, 2], [0.9527821496566151, 0.7040621667749977]),
        ("state", 1, [3, 4], [0.9538774735922314, 0.5981585241721892]),
        ("seed", 0, [1], [0.21895918632809036]),
        ("seed", 5, [1, 4], [0.56454467892858418, 0.47522867586241507]),
        ("twister", 1337, [1], [0.262024675015582]),
    ],
)
def test_old_modes_of_rand(mode, seed, positions, printed):
    rand(mode, seed)
    assert_allclose(rand(4, 1)[np.subtract(positions, 1), 0], printed, rtol=0, atol=5e-16)


@pytest.mark.parametrize(
    ("mode", "seed", "positions", "printed"),
    [
        ("state", 0, [1, 2], [-0.4325648115282207, -1.665584378238097]),
        ("state", 0, [3, 4], [0.12533230647483068, 0.28767642035854885]),
        ("state", 0, [53, 59], [0.5077407853419855, -0.019510669530289293]),  # past a rectangle
        ("state", 0, [64, 1130], [-1.8739902576409608, 3.202524559238066]),  # in the tail
        ("state", 0, [180, 285], [-0.36787356674063804, 0.07137286485595473]),  # only calculated
        ("state", 1, [1, 2], [0.864397318249258, 0.094202610858281]),
        ("state", 1, [3, 4], [-0.851909224508774, 0.873504449150106]),
        ("seed", 0, [1, 2], [1.1649535105006568, 0.62683908263243138]),
        ("seed", 1, [1, 2], [0.97944887909532974, -0.26561126812383568]),
    ],
)
def test_old_modes_of_randn(mode, seed, positions, printed):
    randn(mode, seed)
    assert_allclose(randn(1130, 1)[np.subtract(positions, 1), 0], printed, rtol=0, atol=5e-16)


def test_saved_numbers_of_the_polar_method(reference):
    saved = load(reference / "more-evidence/randn_seed0_301.mat")["inputs"]
    randn("seed", 0)
    assert_allclose(randn(1, 301), saved, rtol=0, atol=5e-16)


@pytest.mark.parametrize(
    ("start", "first", "is_apart"),
    [
        (lambda: release("R14"), -0.4326, True),
        (lambda: release("R2008a"), -0.4326, True),
        (lambda: release("R2008b"), 0.5377, False),
        (lambda: rand("state", 5), -0.4326, True),
        (lambda: rand("seed", 5), -0.4326, True),
        (lambda: rand("twister", 5), -0.4326, True),
        (lambda: (rand("state", 5), randn(), rand("state", 5)), -1.6656, True),
        (lambda: (randn("seed", 0), rand("state", 5)), 1.1650, True),
        (lambda: setdemorandstream(0), 1.1650, False),
        (lambda: rng(0, "v4"), 1.1650, False),
        (lambda: rng(0, "v5normal"), -0.4326, False),
        (lambda: (randn("state", 0), rng("default")), 0.5377, False),
    ],
)
def test_which_generator_randn_uses(start, first, is_apart):
    start()
    before = rng()
    assert round(randn(), 4) == first
    after_a_normal = rand()
    rng(before)
    assert (rand() == after_a_normal) == is_apart


def test_normal_numbers_that_are_not_matlabs_say_so():
    rng(0, "v5uniform")
    assert round(rand(), 4) == 0.9501
    with pytest.warns(ToolboxWarning, match="not MATLAB's"):
        randn()


def test_old_randperm():
    rand("seed", 1)
    assert list(randperm(5) + 1) == [4, 3, 5, 2, 1]


WORKERS = """
import multiprocessing
from nntoolbox.streams import rand, rng

rng(3)  # a spawned worker runs this line too

def draw(seed):
    if seed:
        rng(seed)
    return rand()

if __name__ == "__main__":
    for method in {"fork", "spawn"} & set(multiprocessing.get_all_start_methods()):
        with multiprocessing.get_context(method).Pool(1, maxtasksperchild=1) as pool:
            assert len({draw(3), *pool.map(draw, [None, None], 1)}) == 3, method
            assert pool.apply(draw, [3]) == draw(3), method
"""


def test_workers_have_their_own_streams_until_they_are_seeded(tmp_path):
    (tmp_path / "restarts.py").write_text(WORKERS)
    subprocess.run([sys.executable, tmp_path / "restarts.py"], check=True)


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
    start = rng()
    singly = [draw() for _ in range(600)]
    rng(start)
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
        (lambda: randn("twister", 1), "'state' or 'seed' and then"),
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
