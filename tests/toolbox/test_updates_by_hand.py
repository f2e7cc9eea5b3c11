"""Each trainer's rule, written out again for a 1-2-1 network whose Jacobian is known."""

from itertools import islice

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.optimize import minimize_scalar

from nntoolbox import *

X = np.linspace(-1, 1, 5)
START = np.array([0.1, -0.2, 0.5, -0.3, 0, 0.4, 0.6])  # b1, IW, b2, LW
N, EYE = len(X), np.eye(len(START))


def errors_and_jacobian(w, x=X):
    hidden = np.tanh(w[:2, None] + w[2:4, None] * x)
    inner = w[5:, None] * (1 - hidden**2)
    return x**2 - w[4] - w[5:] @ hidden, np.vstack([inner, inner * x, np.ones_like(x), hidden]).T


def error(w):
    return np.mean(errors_and_jacobian(w)[0] ** 2)


def gradient(w, x=X):
    e, J = errors_and_jacobian(w, x)
    return -2 * J.T @ e / len(x)


def descent(w, lr, mc=0, adaptive=False):
    step = -lr * gradient(w)
    while True:
        step = mc * step - (1 - mc) * lr * gradient(w)
        ratio = error(w + step) / error(w)
        if adaptive and ratio > 1.04:
            lr *= 0.7
            step = -lr * gradient(w)
        else:
            w, lr = w + step, lr * (1.05 if adaptive and ratio < 1 else 1)
        yield w


def rprop(w):
    sizes, before = 0.07, gradient(w)
    while True:
        g = gradient(w)
        sizes = sizes * np.select([g * before > 0, g * before < 0], [1.2, 0.5], 1)
        w, before = w - sizes * np.sign(g), g
        yield w


def marquardt(w, mu=0.001, N=N):
    """With N = 1 the products are sums, as before R2012b."""
    while True:
        e, J = errors_and_jacobian(w)
        while error(trial := w + np.linalg.solve(J.T @ J / N + mu * EYE, J.T @ e / N)) >= error(w):
            mu *= 10
        w, mu = trial, mu / 10
        yield w


def bayesian(w, mu=0.005):
    gamma = len(w)
    while True:
        e, J = errors_and_jacobian(w)
        alpha, beta = gamma / (2 * w @ w), (N - gamma) / (2 * e @ e) if gamma < N else 1 / N
        while True:
            system = beta * J.T @ J + (mu + alpha) * EYE
            trial = w + np.linalg.solve(system, beta * J.T @ e - alpha * w)
            if beta * N * error(trial) + alpha * trial @ trial < beta * e @ e + alpha * w @ w:
                break
            mu *= 10
        w, mu, J = trial, mu / 10, errors_and_jacobian(trial)[1]
        gamma = len(w) - alpha * np.trace(np.linalg.inv(beta * J.T @ J + alpha * EYE))
        yield w


def moller(w, raising=5e-7):
    p, raised, succeeded = -gradient(w), 0, True
    for epoch in range(100):
        r = -gradient(w)
        if succeeded:
            sigma = 5e-5 / np.linalg.norm(p)
            delta = p @ (gradient(w + sigma * p) + r) / sigma
        delta += (raising - raised) * p @ p
        if delta <= 0:
            delta, raising = raising * p @ p - delta, 2 * (raising - delta / (p @ p))
        m = p @ r
        quality = 2 * delta * (error(w) - error(w + m / delta * p)) / m**2
        raised = 0 if (succeeded := quality >= 0) else raising
        if succeeded:
            w = w + m / delta * p
            new = -gradient(w)
            p = new + p * (new @ new - new @ r) / m if epoch % len(w) else new
        raising /= 4 if quality >= 0.75 else 1
        raising += delta * (1 - quality) / (p @ p) if quality < 0.25 else 0
        yield w


def learning(w, groups):
    """learngdm, on each of the groups of samples that an epoch presents."""
    step = None
    while True:
        for group in groups():
            plain = -0.01 * gradient(w, X[group])
            step = plain if step is None else 0.9 * step + 0.1 * plain
            w = w + step
        yield w


def drawn():
    return [[int(rand() * N)] for _ in X]


RULES = {
    "traingd": ({"lr": 0.1}, lambda: descent(START, 0.1)),
    "traingdm": ({"lr": 0.1, "mc": 0.6}, lambda: descent(START, 0.1, 0.6)),
    "traingda": ({"lr": 1}, lambda: descent(START, 1, adaptive=True)),
    "traingdx": ({"lr": 1}, lambda: descent(START, 1, 0.9, adaptive=True)),
    "trainrp": ({}, lambda: rprop(START)),
    "trainlm": ({}, lambda: marquardt(START)),
    "trainbr": ({}, lambda: bayesian(START)),
    "trainscg": ({}, lambda: moller(START)),
    "trainb": ({}, lambda: learning(START, lambda: [range(N)])),
    "trains": ({}, lambda: learning(START, lambda: [range(N)])),
    "trainc": ({}, lambda: learning(START, lambda: [[k] for k in range(N)])),
    "trainr": ({}, lambda: learning(START, drawn)),
}


@pytest.mark.parametrize("epochs", [1, 6])
@pytest.mark.parametrize("trainer", RULES)
def test_updates(parabola, seeded, trainer, epochs):
    param, rule = RULES[trainer]
    net, tr = seeded(train, *parabola(trainer, epochs=epochs, **param))
    path = [START, *seeded(list, islice(rule(), epochs))]
    assert_allclose(tr.perf, [error(w) for w in path], rtol=1e-7)
    assert_allclose(getwb(net), path[tr.best_epoch], atol=1e-8)
    if "gradient" in tr:
        assert_allclose(tr.gradient, [np.linalg.norm(gradient(w)) for w in path], rtol=1e-6)


def test_trains_updates_after_each_time_step(parabola):
    net, P, T = parabola("trains", epochs=1)
    net = train(net, Cell(P[0]), Cell(T[0]))
    assert_allclose(getwb(net), next(RULES["trainc"][1]()))


def test_rprop_first_step_is_already_grown(parabola):
    assert_allclose(abs(getwb(train(*parabola("trainrp", epochs=1))) - START), 0.07 * 1.2)


def second_direction(trainer, g0, g1, s):
    y = g1 - g0
    hessian = EYE - np.outer(g0, g0) / (g0 @ g0) + np.outer(y, y) / (y @ s)
    c = s @ g1 / (s @ y)
    return {
        "traincgf": -g1 - g0 * (g1 @ g1) / (g0 @ g0),
        "traincgp": -g1 - g0 * (y @ g1) / (g0 @ g0),
        "traincgb": -g1 - g0 * (g1 @ y) / (-g0 @ y),
        "trainbfg": -np.linalg.solve(hessian, g1),
        "trainoss": -g1 + (y @ g1 / (s @ y) - (1 + y @ y / (s @ y)) * c) * s + c * y,
    }[trainer]


SEARCHERS = ["traincgf", "traincgp", "traincgb", "trainbfg", "trainoss"]
SEARCHES = ["srchcha", "srchbac", "srchgol", "srchbre", "srchhyb"]


def unit(vector):
    return vector / np.linalg.norm(vector)


@pytest.mark.parametrize("trainer", SEARCHERS)
def test_first_two_directions(parabola, trainer):
    w1, w2 = (getwb(train(*parabola(trainer, epochs=k))) for k in (1, 2))
    assert_allclose(unit(w1 - START), unit(-gradient(START)))
    wanted = second_direction(trainer, gradient(START), gradient(w1), w1 - START)
    assert_allclose(unit(w2 - w1), unit(wanted), atol=1e-9)


@pytest.mark.parametrize("search", SEARCHES)
def test_where_a_search_ends(parabola, search):
    _, tr = train(*parabola("traincgf", epochs=1, searchFcn=search))
    direction, a = unit(-gradient(START)), tr.a[1]
    slope, final_slope = (gradient(START + x * direction) @ direction for x in (0, a))
    assert tr.perf[1] == pytest.approx(error(START + a * direction))
    assert tr.perf[1] <= tr.perf[0] + 0.001 * a * slope
    assert final_slope >= 0.1 * slope
    if search not in ("srchcha", "srchbac"):  # these two stop as soon as it is flat enough
        lowest = minimize_scalar(lambda x: error(START + x * direction), bounds=(0, 1)).x
        assert a == pytest.approx(lowest, abs=0.01 / 20)


@pytest.mark.parametrize("name", ["R14", "R2024a"])
@pytest.mark.parametrize("search", SEARCHES)
@pytest.mark.parametrize("trainer", SEARCHERS)
def test_every_search_serves_every_trainer(parabola, name, trainer, search):
    release(name)
    _, tr = train(*parabola(trainer, epochs=200, goal=1e-3, searchFcn=search))
    assert tr.perf[-1] <= 1e-3
    assert np.all(np.diff(tr.perf) <= 0)


@pytest.mark.parametrize("name", ["R14", "R2024a"])
@pytest.mark.parametrize("search", SEARCHES)
@pytest.mark.parametrize("trainer", ["traincgb", "trainbfg", "trainoss"])
def test_searches_end_at_an_exact_minimum(name, trainer, search):
    release(name)
    net = newff([[0, 3]], [1], ["purelin"], trainer)
    net.trainParam = {"searchFcn": search, "min_grad": 0, "epochs": 12, "show": np.nan}
    net = train(net, [0, 1, 2, 3], [0, 1, 1, 2])
    assert_allclose([net.IW[1, 1].item(), net.b[1].item()], [0.6, 0.1], atol=2e-3)


@pytest.mark.parametrize("name", ["R14", "R2024a"])
@pytest.mark.parametrize("search", SEARCHES)
def test_a_search_that_meets_nan_stays_where_it_is(name, search):
    release(name)
    root = TransferFunction(np.sqrt, lambda n, a: 0.5 / a)
    net = newff([[0, 1]], [1], [root], "traincgf")
    net.IW[1, 1] = net.b[1] = 1e-4
    net.trainParam = {"searchFcn": search, "show": np.nan}
    trained, tr = train(net, [0, 1], [-1, -1])
    assert tr.stop.startswith("Minimum step size reached")
    assert_allclose(getwb(trained), getwb(net))


@pytest.mark.parametrize(
    ("trainer", "lr", "mc"),
    [("traingd", 0.5, 0), ("traingdm", 0.5, 0.9), ("traingda", 1, 0), ("traingdx", 1, 0.9)],
)
def test_the_record_of_steps_that_are_too_long(parabola, trainer, lr, mc):
    """A step that is rejected uses up an epoch."""
    _, tr = train(*parabola(trainer, lr=lr, epochs=10))
    adaptive = trainer in ("traingda", "traingdx")
    weights = [START, *islice(descent(START, lr, mc, adaptive), 10)]
    assert_allclose(tr.perf, [error(w) for w in weights])
    assert_allclose(tr.gradient, [np.linalg.norm(gradient(w)) for w in weights])
    if adaptive:
        changes = np.diff(tr.perf)
        assert 0 in changes
        factors = np.select([changes < 0, changes == 0], [1.05, 0.7], 1)
        assert_allclose(tr.lr, np.cumprod([lr, *factors]))


@pytest.mark.parametrize(
    ("name", "divisor", "gradient_scale"),
    [("R14", 1, N / 2), ("R2009a", 1, N / 2), ("R2011a", 1, 1), ("R2024a", N, 1)],
)
def test_trainlm_by_release(parabola, name, divisor, gradient_scale):
    release(name)
    _, tr = train(*parabola("trainlm", epochs=3))
    assert_allclose(tr.perf[1:], [error(w) for w in islice(marquardt(START, N=divisor), 3)])
    assert tr.gradient[0] == pytest.approx(gradient_scale * np.linalg.norm(gradient(START)))


def test_trainr_of_r14_shuffles_and_records_each_error_at_its_turn(parabola, seeded):
    release("R14")
    order = [*seeded(randperm, N), *randperm(N)]
    turns = iter(order)
    weights = [START, *islice(learning(START, lambda: [[next(turns)]]), 2 * N)]
    errors = np.reshape([errors_and_jacobian(w)[0][k] for w, k in zip(weights, order)], (2, N))
    _, tr = seeded(train, *parabola("trainr", epochs=2))
    assert_allclose(tr.perf, [error(START), *np.mean(errors**2, axis=1)])


def test_trainbr_of_r13_can_shrink_every_weight_and_says_so():
    """The rule does this from about half of the starts, with more weights than samples."""
    release("R13")
    randn("seed", 78341223)
    x = np.linspace(-1, 1, 41)
    net = newff(minmax(x), [20, 1], ["tansig", "purelin"], "trainbr")
    with pytest.warns(UserWarning, match="shrank the weights to zero"):
        net, tr = train(net, x, np.sin(2 * np.pi * x) + 0.1 * randn(1, 41))
    assert np.all(tr.gamk > 0)
    assert abs(getwb(net)).max() < 1e-6
