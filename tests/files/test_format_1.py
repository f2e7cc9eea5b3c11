"""A file that the first format's `save` wrote, by make_format_1.py, still opens whole."""

from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from nntoolbox import *


@pytest.fixture(scope="module")
def ws():
    return load(Path(__file__).with_name("format_1.mat"))


def test_every_variable_is_there(ws):
    assert list(ws) == ["nets", "outputs", "tr", "ps", "x", "t"]
    releases = {name: ws.nets[name].release.name for name in ws.nets}
    assert releases == dict.fromkeys(["fit", "som", "closed", "blank"], "R2016a") | {"old": "R14"}
    assert ws.nets.fit.userdata.note == "温度"
    assert not isconfigured(ws.nets.blank)
    assert_array_equal(removeconstantrows("apply", ws.x, ws.ps), ws.x[::2])


def test_the_networks_give_the_outputs_that_they_gave(ws):
    inputs = {"fit": ws.x, "som": ws.x, "closed": con2seq(ws.x), "old": ws.x[::2]}
    for name, x in inputs.items():
        assert_allclose(np.asarray(ws.nets[name](x)), np.asarray(ws.outputs[name]), atol=1e-12)


def test_training_again_repeats_the_record(ws):
    net = revert(ws.nets.fit)
    net.divideFcn = "divideind"
    net.divideParam = {name: ws.tr[name] for name in ("trainInd", "valInd", "testInd")}
    net, tr = train(net, ws.x, ws.t)
    assert tr.stop == ws.tr.stop
    for name in ("perf", "vperf", "tperf", "mu"):
        assert_allclose(tr[name], ws.tr[name], rtol=1e-9)
    assert_allclose(getwb(net), getwb(ws.nets.fit), rtol=1e-9)
