"""Time long runs of small networks: python benchmarks/long_runs.py [text in a row's name].

Ours is the first `train` of a new process, so importing llvmlite and compiling are included.
All times are CPU times on one thread. The peers are timed once they are warm.
"""

import os
import subprocess
import sys
import time
import warnings
from dataclasses import replace

import families
import ours
from timing import duration, least_time, print_table
from workloads import DIGITS, Workload

import nntoolbox as nn

BESIDE_PEERS = [
    (Workload("descent", (25, 10, 4), 10, 200_000, **DIGITS), "sklearn"),
    (Workload("lm", (25, 10, 4), 10, 5000, **DIGITS), "torch"),
    (Workload("lm", (1, 10, 1), 94, 10_000), "optimistix"),
    (Workload("online", (2, 4, 4, 1), 81, 3000), "sklearn"),
]
PEER_EPOCHS = {"descent": 2000, "lm": 300, "online": 20}

POINTS, CLASSES = families.classes(300)
JOBS = {job.name: lambda job=job: ours.nntoolbox(job, *job.data()) for job, _ in BESIDE_PEERS} | {
    "narxnet, closed, 3,000 steps": lambda: families.series(
        nn.narxnet([1, 2], [1, 2], 10, "closed"), 50, 3000
    ),
    "layrecnet, 3,000 steps": lambda: families.series(nn.layrecnet(1, 10), 50, 3000),
    "perceptron, 300 samples": lambda: families.training(nn.perceptron(), 1000, POINTS, CLASSES),
    "competlayer, 300 samples": lambda: families.training(nn.competlayer(8), 500, POINTS),
    "newsom, online, 8×8, 300 samples": lambda: families.online_map(300, 500),
    "lvqnet, 300 samples": lambda: families.training(nn.lvqnet(10), 500, POINTS, CLASSES),
}


def time_ours(name):
    """Print the number of epochs, and the time for each in a first run and, if fast, a second."""
    run = JOBS[name]()
    for _ in range(1 + int(os.environ["NNTOOLBOX_FAST"])):
        started = time.process_time()
        epochs = run()
        print(epochs, (time.process_time() - started) / epochs)


def time_peer(name):
    import peers

    job, peer = next(pair for pair in BESIDE_PEERS if pair[0].name == name)
    job = replace(job, epochs=PEER_EPOCHS[job.task])
    print(least_time(getattr(peers, peer)(job, *job.data()), clock=time.process_time))


def in_own_process(function, name, fast=1):
    threads = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1", "MKL_NUM_THREADS": "1"}
    env = os.environ | threads | {"NNTOOLBOX_FAST": str(fast)}
    command = [sys.executable, __file__, name, function.__name__]
    return [float(x) for x in subprocess.check_output(command, env=env, text=True).split()]


def row(name):
    epochs, first, _, again = in_own_process(time_ours, name)
    _, without = in_own_process(time_ours, name, fast=0)
    beside = "–"
    if peer := {job.name: peer for job, peer in BESIDE_PEERS}.get(name):
        (theirs,) = in_own_process(time_peer, name)
        beside = f"{peer} {duration(theirs)}, **{theirs / first:.1f}×**"
    return name, f"{epochs:,.0f}", *map(duration, (without, first, again)), beside


def main(text="", part=None):
    warnings.simplefilter("ignore")
    if part:
        {f.__name__: f for f in (time_ours, time_peer)}[part](text)
        return
    header = ["Job, per epoch", "Epochs", "Without `fast`", "First run", "Second run"]
    print_table([*header, "Peer ÷ first run"], [row(name) for name in JOBS if text in name])


if __name__ == "__main__":
    main(*sys.argv[1:])
