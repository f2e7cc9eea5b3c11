import os
from collections import Counter
from pathlib import Path

import numpy as np
import pytest

from nntoolbox import rng
from nntoolbox.engine import tape


def pytest_terminal_summary(terminalreporter):
    """Say what this run did not check: how many tests, why, and in which files."""
    skipped = [(x.longrepr[2], Path(x.fspath).name) for x in terminalreporter.getreports("skipped")]
    if skipped:
        terminalreporter.section("Not checked")
    for reason, count in Counter(reason for reason, _ in skipped).items():
        files = Counter(file for why, file in skipped if why == reason)
        terminalreporter.line(f"{count} {reason}")
        terminalreporter.line("    " + ", ".join(f"{file} ({n})" for file, n in files.items()))


@pytest.fixture(scope="session")
def reference():
    """The folder of files that MATLAB wrote. Most state no licence, so they are not in the repo."""
    folder = os.environ.get("NNTOOLBOX_REFERENCE")
    if not folder:
        pytest.skip("They need MATLAB's own files, and NNTOOLBOX_REFERENCE is not set")
    return Path(folder)


@pytest.fixture
def both_ways(monkeypatch):
    """Return a function that checks that a job gives the same digits, compiled at once and not.

    It returns the routines that were compiled.
    """
    pytest.importorskip("llvmlite")
    routines, compile_ = [], tape.Routine._compile
    monkeypatch.setattr(tape, "HOT_RUNS", 1)
    monkeypatch.setattr(tape, "HOT_CALLS", 0)
    monkeypatch.setattr(tape.Routine, "_compile", lambda x: (routines.append(x), compile_(x)))

    def check(job):
        results = []
        for fast in "01":
            monkeypatch.setenv("NNTOOLBOX_FAST", fast)
            rng(1)
            results.append(job())
        np.testing.assert_equal(*results)
        assert routines
        return routines

    return check
