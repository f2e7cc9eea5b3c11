"""Random static networks, with their data and the objective that training would see."""

from typing import NamedTuple

import numpy as np
import pytest

from nntoolbox import Cell, configure, getwb, network, setwb
from nntoolbox.model.problem import Given, Problem, read_data

SMOOTH = ["tansig", "logsig", "purelin", "radbas", "softmax", "radbasn", "elliotsig", "elliot2sig"]
PROCESSING = [[], ["mapminmax"], ["mapstd", "processpca"], ["removeconstantrows", "mapminmax"]]


class Case(NamedTuple):
    net: object
    X: Cell
    T: Cell
    EW: Cell

    @property
    def w(self):
        return getwb(self.net)

    @property
    def objective(self):
        net, data = read_data(self.net, Given(self.X, self.T, EW=self.EW))
        return Problem(net, data).objective(np.ones((1, 1), bool))

    def errors(self, w):
        """The weighted errors by way of `sim`, which knows nothing of derivatives."""
        errors = np.asarray(self.T) - np.asarray(setwb(self.net, w)(self.X))
        return (errors * np.sqrt(np.asarray(self.EW))).ravel()


def _wired(chance, general):
    inputs, layers = chance.integers(1, 3), chance.integers(1, 5)
    net = network(inputs, layers)
    for i in range(1, layers + 1):
        net.layers[i].size = chance.integers(2, 5)
        net.layers[i].transferFcn = str(chance.choice(SMOOTH))
        net.biasConnect[i] = chance.random() < 0.8
        net.outputConnect[i] = i == layers or chance.random() < 0.2
        for j in range(1, inputs + 1):
            net.inputConnect[i, j] = i == 1 or chance.random() < 0.3
        for j in range(1, i):
            net.layerConnect[i, j] = j == i - 1 or chance.random() < 0.3
        if general and chance.random() < 0.3:
            net.layers[i].netInputFcn = "netprod"
    for weight in filter(None, [*net.inputWeights, *net.layerWeights][1:] if general else []):
        weight.weightFcn = str(chance.choice(["dotprod", "dist", "negdist"]))
        weight.learn = chance.random() < 0.8
    for port in filter(None, [*net.inputs, *net.outputs]):
        port.processFcns = PROCESSING[chance.integers(len(PROCESSING))]
    return net


@pytest.fixture
def random_case():
    """Return a function from a seed to a network of any wiring. `general` goes beyond dotprod."""

    def make(seed, samples=12, general=False, weighted=False):
        chance = np.random.default_rng(seed)
        net = _wired(chance, general)
        X = Cell([[chance.normal(size=(chance.integers(1, 4), samples))] for _ in net.inputs])
        T = Cell([[chance.random((chance.integers(2, 4), samples))] for x in net.outputs if x])
        EW = Cell([[chance.random(t.shape) if weighted else np.ones(t.shape)] for t in T])
        net = configure(net, X, T)
        return Case(setwb(net, chance.normal(0, 0.7, net.numWeightElements)), X, T, EW)

    return make


@pytest.fixture
def case_of():
    """Return a function that pairs a network with one input and one target matrix."""
    return lambda net, x, t: Case(configure(net, x, t), Cell([x]), Cell([t]), Cell([t * 0 + 1]))


@pytest.fixture
def slopes():
    """Return a function that differentiates by central differences, one column for each weight."""

    def differentiate(function, w, h=1e-6):
        steps = np.eye(len(w)) * h
        return np.array([(function(w + x) - function(w - x)) / (2 * h) for x in steps]).T

    return differentiate
