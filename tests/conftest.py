import os
from pathlib import Path

import numpy as np
import pytest

from nntoolbox import rng
from nntoolbox.engine import tape


@pytest.fixture(scope="session")
def reference():
    """The folder of files that MATLAB wrote. Most state no licence, so they are not in the repo."""
    folder = os.environ.get("NNTOOLBOX_REFERENCE")
    if not folder:
        pytest.skip("NNTOOLBOX_REFERENCE is not set")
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
