"""`ga` and `particleswarm` beside pymoo and pyswarms, with equal counts of evaluations.

Run it with ``pip install pymoo pyswarms``. Each solver has its own default operators, the same
bounds and population, and a function that takes the whole population, so the time is mostly the
solver's own. A cell gives the median of the best values over the seeds, and the CPU time of a run.
"""

import contextlib
import sys
import tempfile
import time

import numpy as np
from timing import duration, print_table

from nntoolbox import ga, particleswarm, rng

MEMBERS, EVALUATIONS = 50, 10_000
P = np.linspace(-1, 1, 21)


def network_error(W):
    """The mse of 1-5-1 tansig networks on a sine, with the weights of one in each row."""
    hidden = np.tanh(W[:, :5, None] * P + W[:, 5:10, None])
    outputs = (W[:, 10:15, None] * hidden).sum(axis=1) + W[:, 15:]
    return ((outputs - np.sin(np.pi * P)) ** 2).mean(axis=1)


def sphere(X):
    return (X**2).sum(axis=1)


def rosenbrock(X):
    return (100 * (X[:, 1:] - X[:, :-1] ** 2) ** 2 + (1 - X[:, :-1]) ** 2).sum(axis=1)


def rastrigin(X):
    return (X**2 + 10 - 10 * np.cos(2 * np.pi * X)).sum(axis=1)


def ackley(X):
    ripple = np.exp(np.cos(2 * np.pi * X).mean(axis=1))
    return 20 + np.e - 20 * np.exp(-0.2 * np.sqrt((X**2).mean(axis=1))) - ripple


# The function, the count of variables, and the bound of each
PROBLEMS = {
    "Sphere": (sphere, 10, 5.12),
    "Rosenbrock": (rosenbrock, 10, 2.048),
    "Rastrigin": (rastrigin, 10, 5.12),
    "Ackley": (ackley, 10, 32.768),
    "1-5-1 network": (network_error, 16, 5.0),
}
OURS = {"UseVectorized": True, "Display": "off"}


def our_ga(f, size, bound, seed):
    rng(seed)
    limits = {"MaxGenerations": EVALUATIONS, "MaxStallGenerations": np.inf}
    ga(f, size, lb=-bound, ub=bound, PopulationSize=MEMBERS, **limits, **OURS)


def our_swarm(f, size, bound, seed):
    rng(seed)
    limits = {"MaxIterations": EVALUATIONS, "MaxStallIterations": np.inf}
    particleswarm(f, size, -bound, bound, SwarmSize=MEMBERS, **limits, **OURS)


def by_pymoo(algorithm, f, size, bound, seed):
    from pymoo.core.problem import Problem
    from pymoo.optimize import minimize

    class Given(Problem):
        def _evaluate(self, X, out):
            out["F"] = f(X)

    problem = Given(n_var=size, xl=-bound, xu=bound)
    minimize(problem, algorithm(pop_size=MEMBERS), ("n_eval", EVALUATIONS), seed=seed)


def pymoo_ga(*problem):
    from pymoo.algorithms.soo.nonconvex.ga import GA

    by_pymoo(GA, *problem)


def pymoo_swarm(*problem):
    from pymoo.algorithms.soo.nonconvex.pso import PSO

    by_pymoo(PSO, *problem)


def pyswarms_swarm(f, size, bound, seed):
    """pyswarms has no default weights, so these are Clerc and Kennedy's."""
    from pyswarms.single import GlobalBestPSO

    np.random.seed(seed)
    weights, ends = {"c1": 1.49618, "c2": 1.49618, "w": 0.7298}, np.full(size, bound)
    GlobalBestPSO(MEMBERS, size, weights, (-ends, ends)).optimize(f, EVALUATIONS, verbose=False)


SOLVERS = {
    "`ga`": our_ga,
    "pymoo GA": pymoo_ga,
    "`particleswarm`": our_swarm,
    "pymoo PSO": pymoo_swarm,
    "pyswarms": pyswarms_swarm,
}


class Spent(Exception):
    """Ends a run at the same count of evaluations for every solver."""


def trial(solver, f, size, bound, seed):
    """Return the best value among the first evaluations, and the CPU time."""
    left, best = EVALUATIONS, np.inf

    def counted(X):
        nonlocal left, best
        values = f(X)
        left, best = left - len(X), min(best, values[:left].min())
        if left <= 0:
            raise Spent
        return values

    started = time.process_time()
    with contextlib.suppress(Spent):
        solver(counted, size, bound, seed)
    return best, time.process_time() - started


def cell(solver, problem, seeds):
    best, seconds = np.median([trial(solver, *problem, seed + 1) for seed in range(seeds)], axis=0)
    return f"{best:.2g} in {duration(seconds)}"


if __name__ == "__main__":
    seeds = int(sys.argv[1]) if sys.argv[1:] else 30
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):  # pyswarms writes a log
        rows = [
            [name, *(cell(solver, problem, seeds) for solver in SOLVERS.values())]
            for name, problem in PROBLEMS.items()
        ]
    print_table(["Problem", *SOLVERS], rows)
