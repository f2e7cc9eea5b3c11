"""Compiled tapes against the same tapes run by NumPy, digit for digit."""

import runpy
import signal
import subprocess
import sys

import joblib
import numpy as np
import pytest
from numpy.testing import assert_array_equal

from nntoolbox import *
from nntoolbox.engine import damped, program, tracing
from nntoolbox.engine.tape import AtStep, Pure, Routine, assign, load
from nntoolbox.functions.transfer import TRANSFERS

P = np.random.default_rng(0).random((3, 20))
T = np.eye(3)[:, P.argmax(axis=0)]
SERIES = con2seq(P[:1]), con2seq(np.sin(3 * P[1:2]))
TRAINERS = ["trainlm", "trainbr", "traingd", "traingdm", "trainscg", "trainc", "trainr", "trainb"]


def trained(net, *data, epochs=3):
    net = net.copy()
    net.trainParam.epochs, net.trainParam.showWindow = epochs, False
    net, tr = train(net, *data)
    return getwb(net), tr.perf, tr.vperf


def changed(net, path, **fields):
    for name, value in fields.items():
        setattr(path(net), name, value)
    return net


def weight(net):
    return net.inputWeights[1, 1]


def in_series(net):
    X, T = SERIES
    Xs, Xi, Ai, Ts = preparets(net, X, *([[], T] if net.name.startswith("NARX") else [T]))
    return net, Xs, Ts, Xi, Ai


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("seed", range(40))
def test_any_graph(random_case, both_ways, seed):
    net, X, T, EW = random_case(seed, 2 + seed % 11, general=seed % 3 == 0, weighted=seed % 5 < 2)
    net.trainFcn = TRAINERS[seed % len(TRAINERS)]
    net.performFcn = ["mse", "sse", "mae"][seed // 8 % 3]
    net.performParam.regularization = 0.1 * (seed % 7 == 0)
    for part in filter(None, [*net.inputWeights, *net.layerWeights, *net.biases]):
        part.learnFcn = ["learngd", "learngdm"][seed % 3 % 2]
    both_ways(lambda: trained(net, X, T, [], [], EW))


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("name", TRANSFERS.entries)
def test_each_transfer_function(both_ways, name):
    both_ways(lambda: trained(newff(minmax(P), [4, 3], [name, "logsig"], "trainc"), P, T))


@pytest.mark.parametrize(
    "make",
    [
        lambda: (fitnet(4, "trainlm"), P, T),
        lambda: (fitnet(9, "trainlm"), P[:, :8], T[:, :8]),
        lambda: (fitnet(4, "trainc"), P, T),
        lambda: (patternnet(4), P, T),
        lambda: (patternnet(4, "trainr"), P, T),
        lambda: (perceptron(), P, T),
        lambda: (competlayer(5, 0.1, 0.01), P),
        lambda: (newsom(minmax(P), [3, 4], "hextop", "dist", 0.9, 30), P),
        lambda: in_series(narxnet([1, 2], [1, 2], 4, "closed")),
        lambda: in_series(layrecnet([1, 2], 4, "trainscg")),
        lambda: in_series(layrecnet(1, 4, "trains")),
        lambda: in_series(elmannet(1, 4)),
    ],
)
def test_the_usual_networks_are_compiled_whole(both_ways, make):
    routines = both_ways(lambda: trained(*make()))
    assert all(routine.is_native for routine in routines if routine.tape)


def test_lvq_learns_in_compiled_code(both_ways):
    *_, learning = both_ways(lambda: trained(lvqnet(6, 0.1), P, T))
    assert learning.is_native


@pytest.mark.parametrize(
    "make",
    [
        lambda: lvqnet(6, 0.1, "learnlv2"),
        lambda: changed(newc(P, 4), weight, weightFcn="dotprod"),
        lambda: changed(newc(P, 4), weight, learnFcn="learnh"),
        lambda: changed(newc(P, 4), weight, learnFcn="learnhd"),
        lambda: changed(newc(P, 4), weight, learnFcn="learnos"),
        lambda: changed(perceptron(), weight, learnFcn="learnpn"),
        lambda: changed(selforgmap([2, 2]), lambda net: net, trainFcn="trainru"),
    ],
)
def test_other_learning_functions(both_ways, make):
    both_ways(lambda: trained(make(), P, T))


@pytest.mark.parametrize("trainFcn", ["traingd", "traingdm"])
def test_descent_that_runs_ahead_keeps_each_epoch(both_ways, trainFcn):
    both_ways(lambda: trained(fitnet(4, trainFcn), P, T, epochs=70))


@pytest.mark.filterwarnings("ignore:.*NaN")
def test_groups_of_unequal_width_share_their_momentum(both_ways):
    X = np.where(np.arange(20) % 7 == 3, np.nan, P)
    data = (Cell(np.hsplit(x, 5)) for x in (X, T))
    net = newff(minmax(P), [4, 3], ["tansig", "purelin"], "trains")
    both_ways(lambda data=tuple(data): trained(net, *data))


def test_a_users_function_is_called_at_every_step(both_ways):
    noisy = TransferFunction(lambda n: n + rand(), lambda n, a: 1)
    both_ways(lambda: trained(newff(minmax(P), [4, 3], [noisy, "logsig"], "trainc"), P, T))


def shifted(x):
    x[1:] += x[:-1]


def keeps_a_number(x):
    first = x[0, 0]
    x[0] = 7
    x[1] = first


def marks_the_greatest(x):
    x[x[:, 2].argmax()] *= 2


@pytest.mark.parametrize("special", [0.5, -0.0, np.inf, np.nan])
@pytest.mark.parametrize("function", [shifted, keeps_a_number, marks_the_greatest])
def test_traced_arrays_mean_what_numpys_do(both_ways, function, special):
    def job():
        x = rand(5, 4)
        x[[1, 3], 2] = special
        routine = Routine([Pure(function, x)])
        routine.repeat(np.arange(3))
        return x

    assert both_ways(job)[0].is_native


@pytest.mark.parametrize("failure", [AttributeError, ValueError], ids=["gone", "changed"])
def test_training_does_without_numpys_private_loops(both_ways, monkeypatch, failure):
    def lacking(ufunc):
        raise failure

    monkeypatch.setattr(tracing, "ufunc_loop", lacking)
    routines = both_ways(lambda: trained(feedforwardnet(3, "traingd"), P, T))
    assert routines and not any(routine.is_native for routine in routines)


def test_trainlm_does_without_numpys_private_solver(monkeypatch):
    monkeypatch.delattr("numpy.linalg._umath_linalg.solve1")
    module = runpy.run_path(damped.__file__)
    monkeypatch.undo()  # np.linalg.solve itself needs it in this NumPy
    matrix, right = P @ P.T, P[:, 0]
    assert module["_solve"] is module["_checked_solve"]
    assert_array_equal(
        module["Gram"](matrix.copy()).solve(0.1, 0, right), damped.Gram(matrix).solve(0.1, 0, right)
    )
    assert np.isnan(module["Gram"](np.zeros((3, 3))).solve(0, 0, right)).all()


def test_a_sum_that_would_differ_is_left_to_numpy(both_ways, monkeypatch):
    def one_bit_off(a, b, out=None, dot=tracing._dot):
        return dot(a, b, out) * (1 + 2**-52)

    def job():
        total = np.zeros(())
        Routine([Pure(assign, total, np.dot, rand(1, 9)[0], rand(1, 9)[0])]).repeat(np.arange(2))
        return total

    monkeypatch.setattr(tracing, "_dot", one_bit_off)
    assert not both_ways(job)[0].is_native


@pytest.mark.parametrize("step", [-1, 5])
def test_a_step_outside_the_series_is_refused(both_ways, step):
    (routine,) = both_ways(
        lambda: Routine([AtStep(load, np.zeros(2), np.ones((5, 2)))]).repeat(np.arange(5))
    )
    with pytest.raises(IndexError, match="outside a series of 5"):
        routine.repeat(np.array([0, step]))


@pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="needs a timer")
def test_ctrl_c_stops_a_compiled_loop(both_ways):
    count, x, steps = np.zeros(1), np.zeros(20_000), np.zeros(10**6, int)
    tape = [Pure(np.add, count, 1.0, count), Pure(np.tanh, x, x)]
    (routine,) = both_ways(lambda: Routine(tape).run())
    before = signal.signal(signal.SIGVTALRM, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            signal.setitimer(signal.ITIMER_VIRTUAL, 0.03)
            routine.repeat(steps)
    finally:
        signal.signal(signal.SIGVTALRM, before)
    assert routine.is_native
    assert program._STEPS_AT_ONCE < count[0] < len(steps)


def test_a_long_run_gives_the_same_digits_cold_warm_and_on_a_worker():
    def job():
        rng(1)
        net = newff(minmax(P), [4, 3], ["tansig", "logsig"], "trainc")
        net.trainParam.epochs = 300
        return getwb(train(net, P, T))

    (on_worker,) = joblib.Parallel(2)([joblib.delayed(job)()])
    assert_array_equal(job(), on_worker)
    assert_array_equal(job(), on_worker)


def test_short_runs_do_not_import_llvmlite():
    code = """if True:
        import sys
        from nntoolbox import *
        P = rand(2, 50)
        for trainFcn, epochs in ("traingd", 1000), ("trainlm", 100), ("trainc", 20):
            net = newff(minmax(P), [4, 1], ["tansig", "purelin"], trainFcn)
            net.trainParam.epochs = epochs
            train(net, P, P[:1] * P[1:])(rand(2, 100_000))
        sys.exit("llvmlite" in sys.modules)
    """
    subprocess.run([sys.executable, "-c", code], check=True, capture_output=True)
