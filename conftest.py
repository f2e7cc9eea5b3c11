"""What every test and every docstring example starts from."""

import os
import sys

import numpy as np
import pytest

from nntoolbox import releases, streams

os.environ["MPLBACKEND"] = "Agg"


@pytest.fixture(autouse=True)
def fresh_start(doctest_namespace):
    """Begin as today's MATLAB does after start-up, and leave no figure open."""
    doctest_namespace["np"] = np
    with streams.using(streams.Stream()), releases.release(releases.TODAY):
        yield
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        pyplot.close("all")


@pytest.fixture(autouse=True)
def examples_write_to_an_empty_folder(request):
    if isinstance(request.node, pytest.DoctestItem):
        request.getfixturevalue("monkeypatch").chdir(request.getfixturevalue("tmp_path"))
