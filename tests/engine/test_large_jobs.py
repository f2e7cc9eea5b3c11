"""Chunks and threads change nothing but the time."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from threadpoolctl import threadpool_info, threadpool_limits

from nntoolbox import configure, fitnet, getwb, mapminmax, rng, train
from nntoolbox.engine.chunks import lanes


@pytest.fixture(scope="module")
def data():
    x = np.random.default_rng(0).uniform(-3, 3, (4, 30_011))
    return x, np.sin(x[:2] + x[2:])


def trained(trainFcn, x, t):
    rng(1)
    net = fitnet(12, trainFcn)
    net.trainParam.epochs = 3
    return train(net, x, t)


@pytest.mark.parametrize("columns", [1, 63, 64, 65, 129, 1000, 99_991])
@pytest.mark.parametrize("height", [1, 70, 5000])
def test_chunks_cover_each_column_once(columns, height):
    chunks = [chunk for lane in lanes(columns, height) for chunk in lane]
    assert [k for chunk in chunks for k in range(columns)[chunk]] == list(range(columns))


def test_chunked_outputs_equal_the_plain_formula(data):
    x, t = data
    net = configure(fitnet(12), x, t)
    hidden = np.tanh(net.IW[1, 1] @ mapminmax(x)[0] + net.b[1])
    expected = mapminmax("reverse", net.LW[2, 1] @ hidden + net.b[2], mapminmax(t)[1])
    assert_allclose(net(x), expected, atol=1e-13)
    assert_allclose(net(x[:, :3]), expected[:, :3], atol=1e-13)


def test_chunked_gradient_equals_the_sum_of_small_ones(data, case_of):
    x, t = data
    case = case_of(fitnet(12), x, t)
    parts = [
        case._replace(X=x[:, k], T=t[:, k], EW=None).objective.evaluate(case.w)[1] * len(k)
        for k in np.array_split(np.arange(x.shape[1]), 60)
    ]
    assert_allclose(case.objective.evaluate(case.w)[1], sum(parts) / x.shape[1], atol=1e-12)


@pytest.mark.parametrize("trainFcn", ["trainlm", "trainscg"])
def test_results_do_not_depend_on_the_thread_count(data, trainFcn):
    results = []
    for count in (1, 2, 3):
        with threadpool_limits(count):
            results.append(getwb(trained(trainFcn, *data)))
    assert_array_equal(results[0], results[1])
    assert_array_equal(results[0], results[2])


def test_blas_settings_are_left_as_they_were(data):
    trained("trainbr", *data)  # loads SciPy's BLAS as well
    with threadpool_limits(2):
        before = threadpool_info()
        trained("trainbr", *data)(data[0])
        assert threadpool_info() == before


def test_users_threads_can_share_a_network(data):
    net = configure(fitnet(12), *data)
    parts = np.split(data[0][:, :4000], 400, axis=1)
    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(net, parts))
    assert_array_equal(np.hstack(together), np.hstack([net(x) for x in parts]))
