import os
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from joblib import parallel_config

from nntoolbox import *


@pytest.fixture
def outcome(curve, guide, guide_net):
    """A function that makes a study and two searches, and returns all that they found."""
    shuffling = fitnet(2, "trainr")  # which draws random numbers as it trains
    shuffling.trainParam.epochs = 1

    def make(**options):
        before = rng()
        study = compare({"lm": fitnet(3), "r": shuffling}, *curve, runs=6, **options)
        weights = [getwb(run.net).tolist() for runs in study.runs.values() for run in runs]
        found = findrun(guide_net(), *guide, epochs=4, perf="3.67935e-08", within=60, **options)
        missed = findrun(guide_net(), *guide, perf0="2.780900", within=12, **options)
        assert found.n == 27
        assert rand() == before.uniform(1)[0]
        return weights, found.chance, str(found), str(missed)

    return make


@pytest.mark.parametrize("backend", ["loky", "threading"])
def test_results_do_not_depend_on_the_workers(backend, outcome):
    alone = outcome()
    with parallel_config(backend):
        assert outcome(n_jobs=2) == alone


def test_a_local_dask_cluster_serves(outcome):
    distributed = pytest.importorskip("distributed")
    alone = outcome()
    with (
        distributed.LocalCluster(
            n_workers=2, threads_per_worker=2, host="127.0.0.1", dashboard_address="127.0.0.1:0"
        ) as cluster,
        distributed.Client(cluster) as client,
        parallel_config("dask"),
    ):
        assert outcome() == alone
        assert all(client.run(lambda: "nntoolbox.study" in sys.modules).values())


INTERRUPTED = """
import itertools, signal, sys, warnings
from nntoolbox import *
from nntoolbox.study import parallel_runs

signal.signal(signal.SIGINT, signal.default_int_handler)

class Bar:
    counts = itertools.count(1)
    __enter__ = lambda self: self
    __exit__ = lambda *_: None
    update = lambda self, _: next(self.counts) == 3 and print("under way", flush=True)

parallel_runs.progress_bar = lambda *_: Bar()
net = newff([[0, 1]], [2, 1], ["tansig", "purelin"], "traingd")
net.trainParam.epochs, net.trainParam.min_grad = 3000, 0
study = compare(net, [0, 0.5, 1], [0, 1, 0], runs=300, n_jobs=int(sys.argv[1]))
print(*study.values("traingd", "epochs"))
"""


@pytest.mark.skipif(sys.platform == "win32", reason="needs process groups")
@pytest.mark.parametrize("n_jobs", ["1", "2"])
def test_ctrl_c_at_a_terminal_reaches_the_workers_too(n_jobs):
    with subprocess.Popen(
        [sys.executable, "-c", INTERRUPTED, n_jobs],
        cwd=Path(__file__).parents[2],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
    ) as process:
        assert process.stdout.readline() == "under way\n"
        os.killpg(process.pid, signal.SIGINT)
        printed, complaints = process.communicate(timeout=60)
    epochs = np.array(printed.split(), float)
    assert process.returncode == 0, complaints
    assert 3 <= len(epochs) < 300
    assert set(epochs) == {3000}
    assert f"Ctrl-C stopped the study after {len(epochs)} of 300 runs" in complaints
