"""Choosing a release, and the defaults of each generation."""

import numpy as np
import pytest

from nntoolbox import *
from nntoolbox.errors import ToolboxWarning

GENERATIONS = "R14", "R2009a", "R2011a", "R2024a"


def small(trainer="trainlm"):
    return newff([[0, 1]], [2, 1], ["tansig", "purelin"], trainer)


@pytest.mark.parametrize(
    ("name", "generation", "first_draw"),
    [
        ("R12", "V4", 0.9501),
        ("r13sp1", "V4", 0.9501),
        ("R14SP3", "V4", 0.9501),
        ("R2006b", "V4", 0.9501),
        ("R2007a", "V4", 0.8147),
        ("R2007b", "V6", 0.8147),
        ("2010A", "V6", 0.8147),
        ("R2010b", "V7", 0.8147),
        ("R2012a", "V7", 0.8147),
        ("R2012b", "CUR", 0.8147),
    ],
)
def test_names_select_a_generation_and_restart_the_stream(name, generation, first_draw):
    rand(3)
    release(name)
    assert round(rand(), 4) == first_draw
    limits = {"V4": (5, 1e-10), "V6": (6, 1e-10), "V7": (6, 1e-5), "CUR": (6, 1e-7)}
    assert (small().trainParam.max_fail, small().trainParam.min_grad) == limits[generation]


@pytest.mark.parametrize("name", ["R11", "R2005a", "R2016", "7.0", ""])
def test_other_names_are_refused(name):
    with pytest.raises(ValueError, match="not a MATLAB release"):
        release(name)


def test_a_block_puts_back_release_and_stream_even_after_an_error():
    before, _ = str(release()), rand()
    with pytest.raises(KeyError), release("R14"):
        raise KeyError(rand())
    assert (str(release()), round(rand(), 4)) == (before, 0.9058)


@pytest.mark.parametrize(
    "seed",
    [lambda: rng(3), lambda: rng("default"), lambda: rand("seed", 0), lambda: randn("state", 1)],
)
def test_discarding_a_seed_warns(seed):
    seed()
    with pytest.warns(ToolboxWarning, match="Set the seed after it"):
        release("R14")


def test_a_seed_that_is_used_or_restored_is_not_discarded():
    rng(3)
    rand()
    release("R14")
    rand("state", 0)
    release("R14")
    assert round(rand(), 4) == 0.9501


def test_a_network_keeps_its_release():
    with release("R14"):
        net = small()
    net.trainFcn = "traingd"
    net.trainParam.show = np.inf
    _, tr = train(init(net), [0, 1], [0, 1])
    assert (tr.num_epochs, tr.stop) == (100, "Maximum epoch reached, performance goal was not met.")


@pytest.mark.parametrize(
    ("name", "call", "since"),
    [
        ("R2007a", lambda: newff([1, 2, 3], [1, 2, 3], 4), "R2007b"),
        ("R2007a", lambda: newfit([[0, 1]], [2, 1]), "R2007b"),
        ("R2007a", lambda: newpr([[0, 1]], [2, 1]), "R2007b"),
        *(("R2010a", x, "R2010b") for x in (feedforwardnet, fitnet, patternnet, cascadeforwardnet)),
    ],
)
def test_constructors_that_a_release_lacks(name, call, since):
    release(name)
    with pytest.raises(TypeError, match=f"came with {since}"):
        call()


@pytest.mark.parametrize(
    ("trainers", "field", "values"),
    [
        ("trainlm traingd trainb", "epochs", [100, 1000, 1000, 1000]),
        ("trainlm traingd", "max_fail", [5, 6, 6, 6]),
        ("trainbr", "max_fail", [5, 6, 6, 0]),
        ("traingd traingdm", "min_grad", [1e-10, 1e-10, 1e-5, 1e-5]),
        ("traingda traingdx trainrp", "min_grad", [1e-6, 1e-10, 1e-5, 1e-5]),
        ("trainlm trainbr", "min_grad", [1e-10, 1e-10, 1e-5, 1e-7]),
        ("trainscg trainbfg", "min_grad", [1e-6] * 4),
        ("traincgf traincgp traincgb trainoss", "min_grad", [1e-6, 1e-10, 1e-10, 1e-10]),
        ("trainb trainr", "min_grad", [0, 0, 1e-6, 1e-6]),
        ("trainlm", "mem_reduc", [1, 1, None, None]),
    ],
)
def test_default_parameters(trainers, field, values):
    for name, value in zip(GENERATIONS, values):
        release(name)
        assert {dict(small(x).trainParam).get(field) for x in trainers.split()} == {value}


@pytest.mark.parametrize(
    ("name", "sizes", "returned"), [("R2009a", [24, 8, 8], 24), ("R2011a", [28, 6, 6], 40)]
)
def test_division_and_the_outputs_of_train(curve, name, sizes, returned):
    release(name)
    _, tr, Y = train(newff(*curve, 2), *curve, nargout=3)
    assert ([len(x) for x in (tr.trainInd, tr.valInd, tr.testInd)], len(Y.T)) == (sizes, returned)


def test_patternnet_before_softmax():
    release("R2013a")
    net = patternnet()
    assert (net.layers[2].transferFcn, net.performFcn) == ("tansig", "mse")
    assert net.output.processFcns == ["removeconstantrows", "mapminmax"]


@pytest.mark.parametrize(
    ("name", "trainer", "stop"),
    [
        ("R14", "trainlm", "Maximum epoch reached, performance goal was not met."),
        ("R14", "trainbr", "Maximum epoch reached."),
        ("R2021b", "trainlm", "Maximum epoch reached."),
        ("R2022a", "trainlm", "Training finished: Reached maximum number of epochs"),
    ],
)
def test_wording_of_the_stop(parabola, name, trainer, stop):
    release(name)
    assert train(*parabola(trainer, epochs=1), nargout=2)[1].stop == stop
