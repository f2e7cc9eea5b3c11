"""Time the estimators beside scikit-learn's MLPs, each with 10 hidden neurons of tanh.

They stop by their own rules, so a time means little without the score on held-out data beside
it. Each figure is the median over seeds.
"""

import time
import warnings

import numpy as np
from sklearn.datasets import load_breast_cancer, load_digits, make_friedman1
from sklearn.exceptions import ConvergenceWarning
from sklearn.model_selection import train_test_split
from sklearn.neural_network import MLPClassifier, MLPRegressor
from sklearn.preprocessing import scale

from nntoolbox.sklearn import FitnetRegressor, PatternnetClassifier

SEEDS = range(3)
PEER = {"hidden_layer_sizes": (10,), "activation": "tanh", "max_iter": 1000}


def estimators(ours, trainers, peer):
    yield from ((f"{ours.__name__}, {name}", ours(10, name)) for name in trainers)
    yield from ((f"{peer.__name__}, {x}", peer(solver=x, **PEER)) for x in ("lbfgs", "adam"))


def cases():
    X, y = make_friedman1(1000, 5, noise=0.5, random_state=0)
    regressors = estimators(FitnetRegressor, ["trainlm", "trainbr"], MLPRegressor)
    yield "Friedman 1, R²", (X, scale(y)), regressors
    for name, load in ("Breast cancer", load_breast_cancer), ("Digits", load_digits):
        classifiers = estimators(PatternnetClassifier, ["trainscg"], MLPClassifier)
        yield f"{name}, accuracy", load(return_X_y=True), classifiers


def milliseconds(call, *arguments):
    start = time.perf_counter()
    call(*arguments)
    return 1e3 * (time.perf_counter() - start)


def measure(estimator, X, y, seed):
    X, X_test, y, y_test = train_test_split(X, y, random_state=seed)
    fit = milliseconds(estimator.set_params(random_state=seed).fit, X, y)
    predict = min(milliseconds(estimator.predict, X_test) for _ in range(20))
    return fit, predict, estimator.score(X_test, y_test)


def main():
    warnings.simplefilter("ignore", ConvergenceWarning)
    print("| Data, score | Estimator | fit (ms) | predict (ms) | Score |")
    print("|---|---|---:|---:|---:|")
    for data, (X, y), contenders in cases():
        for name, estimator in contenders:
            runs = [measure(estimator, scale(X), y, seed) for seed in SEEDS]  # MLPs need scaling
            fit, predict, score = np.median(runs, axis=0)
            print(f"| {data} | {name} | {fit:.1f} | {predict:.3f} | {score:.4f} |")


if __name__ == "__main__":
    main()
