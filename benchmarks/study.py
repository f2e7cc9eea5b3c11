"""Time `compare` and `findrun` on Xiong and Nie's 25-10-4 network, and the tables of a paper.

With the argument "tables", only the tables are timed.
"""

import sys
import time
import warnings
from contextlib import suppress
from pathlib import Path

import numpy as np
from scipy.optimize import least_squares
from scipy.special import expit
from sklearn import inspection, metrics
from sklearn.neural_network import MLPRegressor
from threadpoolctl import threadpool_limits
from timing import duration, least_time, print_table

import nntoolbox as nn
from nntoolbox import compare, findrun, getwb, release

sys.path.append(str(Path(__file__).parents[1] / "translations"))
from common.xiong_nie import TABLE_1, P, T, listing

RESTARTS, GOAL, EPOCHS = 100, 0.1, 100
INPUTS = np.vstack([P, np.ones(10)])


class GoalMet(Exception):
    pass


def forward(w):
    """Take the weights in the order of R14's getwb: each layer's matrix, and then its bias."""
    first, second = w[:260].reshape(26, 10).T, w[260:].reshape(11, 4).T
    hidden = np.vstack([expit(first @ INPUTS), np.ones(10)])
    return second, hidden, expit(second @ hidden)


def residuals(w, padding):
    errors = (forward(w)[2] - T).ravel()
    if np.mean(errors**2) <= GOAL:
        raise GoalMet
    return np.pad(errors, (0, padding))


def jacobian(w, padding):
    second, hidden, y = forward(w)
    slope, h = y * (1 - y), hidden[:10]
    by_first = np.einsum("oq,oj,jq->oqj", slope, second[:, :10], h * (1 - h))
    by_first = by_first[:, :, None] * INPUTS.T[:, :, None]
    by_second = np.einsum("oq,jq,op->oqjp", slope, hidden, np.eye(4))
    whole = np.hstack([by_first.reshape(40, -1), by_second.reshape(40, -1)])
    return np.pad(whole, ((0, padding), (0, 0)))


def scipy_loop(starts, method):
    padding = 304 - 40 if method == "lm" else 0  # MINPACK needs a residual for each weight
    with threadpool_limits(1):
        for w in starts:
            with suppress(GoalMet):
                least_squares(
                    residuals, w, jacobian, method=method, args=[padding], max_nfev=EPOCHS
                )


def seconds(call, repeats=1):
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        call()
        times.append(time.perf_counter() - start)
    return min(times)


def find_table_1():
    for name, (limit, epochs, mse) in TABLE_1.items():
        assert findrun(listing(name, limit), P, T, epochs=epochs, perf=mse)


def peer_measures(t, y):
    scores = metrics.r2_score, metrics.root_mean_squared_error, metrics.mean_absolute_error
    return np.corrcoef(t, y), [f(t, y) for f in (*scores, metrics.mean_absolute_percentage_error)]


def table_jobs(count):
    """Yield a name, our call and scikit-learn's, for a network of 8 inputs and 10 neurons."""
    x = np.random.default_rng(0).uniform(size=(8, count))
    t = 2 + np.sin(3 * x[0]) + x[1] * x[2]
    peer = MLPRegressor(
        hidden_layer_sizes=10, activation="tanh", solver="lbfgs", max_iter=20, random_state=0
    )
    net = nn.fitnet(10)
    net.trainParam.epochs = 20
    trained, rows = nn.train(net, x, t), np.ascontiguousarray(x.T)
    y, classes, chances = trained(x)[0], np.eye(8)[:, x.argmax(axis=0)], nn.softmax(x + x[::-1] / 2)
    peer.fit(rows, t)
    yield "`perftable`, values", lambda: nn.perftable(t, y), lambda: peer_measures(t, y)
    yield (
        "`perftable`, 8 classes",
        lambda: nn.perftable(classes, chances),
        lambda: (
            metrics.precision_recall_fscore_support(x.argmax(0), chances.argmax(0)),
            metrics.roc_auc_score(classes.T, chances.T, average=None),
        ),
    )
    yield (
        "`inputimportance`",
        lambda: nn.inputimportance(trained, x, t),
        lambda: inspection.permutation_importance(peer, rows, t, n_repeats=10),
    )


def time_tables():
    rows = []
    with threadpool_limits(1), warnings.catch_warnings(action="ignore"):
        for count in (200, 100_000):
            for name, *calls in table_jobs(count):
                ours, theirs = map(least_time, calls)
                rows.append(
                    [name, f"{count:,}", duration(ours), duration(theirs), f"{theirs / ours:.1f}×"]
                )
    print_table(["Job", "Samples", "nntoolbox", "scikit-learn", "Ratio"], rows)


def time_runs():
    release("R14")
    untrained = compare(listing("trainlm", 0), P, T, runs=RESTARTS).runs["trainlm"]
    starts = [getwb(run.net) for run in untrained]
    assert np.isclose(np.mean(residuals(starts[0], 0) ** 2), untrained[0].tr.perf[0])

    print("| Job | nntoolbox (s) | Beside | Its time (s) | Ratio |")
    print("|---|---:|---|---:|---:|")
    ours = seconds(lambda: compare(listing("trainlm", EPOCHS), P, T, runs=RESTARTS), repeats=5)
    for method in ("lm", "trf"):
        theirs = seconds(lambda method=method: scipy_loop(starts, method))
        print(
            f"| {RESTARTS} trainlm restarts to mse {GOAL} | {ours:.3f} | A loop over SciPy's "
            f'`least_squares(method="{method}")` | {theirs:.2f} | {theirs / ours:.1f} |'
        )

    print(f"| `findrun` for the five rows of Table 1 | {seconds(find_table_1):.1f} | | | |")

    net = listing("traingd", 20000)
    one, two = (seconds(lambda n=n: compare(net, P, T, runs=60, n_jobs=n)) for n in (1, 2))
    print(
        f"| 60 traingd runs on two workers, their start included | {two:.1f} | One worker "
        f"| {one:.1f} | {one / two:.2f} |"
    )


if __name__ == "__main__":
    time_tables()
    if sys.argv[1:] != ["tables"]:
        time_runs()
