"""Time `train` and `sim` beside the peers: python benchmarks/speed.py [text in a row's name].

Each contender has a process of its own, and gets its better time of one thread and two.
"""

import json
import subprocess
import sys
import warnings

import numpy as np
from threadpoolctl import threadpool_limits
from timing import duration, least_time, print_table
from workloads import EVERYDAY, PLAIN

PEERS = ["sklearn", "torch", "scipy", "optimistix", "neurolab", "pyrenn"]
CORES = 2


def chosen(jobs, text):
    return [job for job in jobs if text in job.name]


def time_contender(name, text):
    module = __import__("ours" if name == "nntoolbox" else "peers")
    warnings.simplefilter("ignore")
    times = {}
    for job in chosen(PLAIN + EVERYDAY, text):
        call = getattr(module, name)(job, *job.data())
        # nntoolbox runs as users get it, and JAX manages its own threads.
        for threads in (CORES,) if name in ("nntoolbox", "jax", "optimistix") else (1, CORES):
            if "torch" in sys.modules:
                sys.modules["torch"].set_num_threads(threads)
            with threadpool_limits(threads):
                if call:
                    times[job.name] = min(least_time(call), times.get(job.name, np.inf))
    print("\n" + json.dumps(times))


def in_own_process(name, text):
    command = [sys.executable, __file__, text, name]
    output = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout
    return json.loads(output.splitlines()[-1])


def flop_time():
    """Return the seconds for one flop in a large matrix product, on all cores."""
    a, out = np.random.default_rng(0).normal(size=(2, 1500, 1500))
    return least_time(lambda: a.dot(a, out)) / (2 * 1500**3)


def least_flops(job):
    """Count the flops in the matrix products alone, with the cheapest JᵀJ that we know."""
    samples, weights, (*lower, outputs) = job.trained_on, job.weights, job.sizes
    flops = 2 * samples * weights * (1 if job.task in ("sim", "swarm") else 2)
    if job.task in ("lm", "trainbr"):
        order, terms = min(weights, samples * outputs), samples * outputs
        if order < weights:
            flops += order**2 * sum(job.sizes[1:])
        elif len(lower) == 2 and job.output == "purelin":
            pairs = [n * (n + 1) // 2 for n in (lower[0] + 1, lower[1])]
            flops += 2 * samples * pairs[0] * pairs[1]
        else:
            flops += terms * weights**2
        flops += order**3 / 3
    return flops


def main(text=""):
    times = {name: in_own_process(name, text) for name in ["nntoolbox", *PEERS, "jax"]}
    flop = flop_time()
    for jobs in (PLAIN, EVERYDAY):
        rows = []
        for job in chosen(jobs, text):
            ours = times["nntoolbox"][job.name]
            peers = sorted((times[x][job.name], x) for x in PEERS if job.name in times[x])
            ratios = [f"{name} {duration(t)}, **{t / ours:.1f}×**" for t, name in peers[:2]]
            limits = duration(times["jax"].get(job.name)), duration(least_flops(job) * flop)
            rows.append([job.name, duration(ours), *[*ratios, "–"][:2], *limits])
        header = ["Workload", "nntoolbox", "Fastest peer", "Next peer", "JAX", "Limit"]
        print_table(header, rows)


if __name__ == "__main__":
    time_contender(sys.argv[2], sys.argv[1]) if len(sys.argv) > 2 else main(*sys.argv[1:])
