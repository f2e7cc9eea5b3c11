"""Networks to export, each with data and with what `sim` makes of them."""

from functools import cache
from typing import NamedTuple

import numpy as np

from nntoolbox import Cell, Network, configure, feedforwardnet, getwb, network, setwb
from nntoolbox.functions.processing import PROCESSORS
from nntoolbox.functions.transfer import TRANSFERS
from nntoolbox.functions.weighting import NET_INPUTS, WEIGHTINGS
from nntoolbox.model.parts import Absent

STEPS, SAMPLES = 5, 3


class Specimen(NamedTuple):
    """Each signal is an array with the axes row, time step and sample."""

    net: Network
    x: list
    xi: list
    ai: list

    @property
    def is_static(self):
        return not (self.net.numInputDelays or self.net.numLayerDelays)

    @property
    def cells(self):
        net = self.net
        steps = STEPS, net.numInputDelays, net.numLayerDelays
        return [as_cell(signals, count) for signals, count in zip(self[1:], steps)]

    def expected_cells(self):
        """What `sim` gives, of Y, Xf and Af."""
        return self.net(*self.cells, nargout=3)[: 1 if self.is_static else 3]

    def concurrent(self):
        """X and Xi as one matrix each, which hold a single time step. Ai is left out."""
        X, Xi, _ = self.cells
        return [np.asarray(X[:, 1:2])] + ([np.asarray(Xi)] if len(Xi) else [])

    def matrices(self):
        """The arguments of the 'MatrixOnly' form, for the first sample of each time step."""
        given = [signal[:, :, 0] for signal in (*self.x, *self.xi, *self.ai) if signal.size]
        return given if self.x else [STEPS, *given]

    def expected_matrices(self):
        cells = (cell for cell in self.expected_cells() if len(cell))
        return [np.stack(row, axis=1)[:, :, 0] for cell in cells for row in cell.elements]


def as_cell(signals, steps):
    elements = np.empty((len(signals), steps), object)
    for i, t in np.ndindex(elements.shape):
        elements[i, t] = signals[i][:, t]
    return Cell(elements)


def assert_equal(found, expected):
    """To 1e-12 of the largest value, with NaN in the same places."""
    expected = np.asarray(expected)
    if expected.size or np.asarray(found).size:
        size = np.abs(expected[np.isfinite(expected)]).max(initial=0)
        np.testing.assert_allclose(np.asarray(found), expected, 0, 1e-12 * size, strict=True)


def specimen(net, random):
    """Draw inputs within the network's ranges. The last sample has a gap at the second step."""

    def draw(ranges, steps):
        low, high = np.where(np.isfinite(ranges), ranges, [-1, 1]).T[:, :, None, None]
        return low + (high - low) * random.random((len(ranges), steps, SAMPLES))

    ranges = [net.inputs[j + 1].range for j in range(net.numInputs)]
    x = [draw(each, STEPS) for each in ranges]
    if x:
        x[0][0, 1, -1] = np.nan
    layers = [np.tile([-1, 1], (net.layers[i + 1].size, 1)) for i in range(net.numLayers)]
    xi = [draw(each, net.numInputDelays) for each in ranges]
    return Specimen(net, x, xi, [draw(each, net.numLayerDelays) for each in layers])


def _with_random_weights(net, random):
    return setwb(net, random.uniform(-1, 1, len(getwb(net))))


def _samples(random, rows, gaps):
    """Data that give each processing function something to do."""
    data = random.normal(random.normal(0, 5, (rows, 1)), random.uniform(1, 9), (rows, 20))
    if rows > 2:
        data[1] = 7.5
    if gaps:
        data[0, 3] = data[-1, 5] = np.nan
    return data


def _process(port, names, data):
    port.processFcns = names
    if "removerows" in names:
        port.processParams[names.index("removerows")].ind = [2] if len(data) > 3 else []
    if "processpca" in names:  # so that it drops some components
        port.processParams[names.index("processpca")].maxfrac = 0.02


def _plain(random, transfer="tansig", weighting="dotprod", net_input="netsum", processing=()):
    net = feedforwardnet(4)
    X, T = _samples(random, 4, "fixunknowns" in processing), _samples(random, 4, False)
    _process(net.inputs[1], [*processing, "mapminmax"], X)
    _process(net.outputs[2], list(processing), T)
    net = configure(net, X, T)
    net.layers[1].transferFcn, net.layers[1].netInputFcn = transfer, net_input
    net.inputWeights[1, 1].weightFcn = weighting
    return _with_random_weights(net, random)


def _random(random, inputs, has_delays):
    """Any layer graph. It leaves out poles, near which no two sums of a product agree."""
    count = int(random.integers(1, 5))
    rank = random.permutation(count)
    forward = rank[:, None] > rank
    links = (random.random((count, count)) < 0.6) & (forward | has_delays)
    links[0, 0] |= not inputs
    outputs = (random.random(count) < 0.3) | (rank == count - 1)
    net = network(inputs, count, random.random(count) < 0.7)
    if inputs:
        net.inputConnect = (random.random((count, inputs)) < 0.5) | (rank[:, None] == 0)
    net.layerConnect, net.outputConnect = links, outputs

    def processed(port, rows, names):
        data = _samples(random, rows, "fixunknowns" in names)
        _process(port, names, data)
        return data

    def some(*names):
        chosen = {name for name in names if random.random() < 0.5}
        if "processpca" in chosen:  # a constant row would become a component that is all rounding
            chosen.add("removeconstantrows")
        return [name for name in names if name in chosen]

    later = "removerows", "removeconstantrows", "mapstd", "processpca"
    for j in range(1, inputs + 1):
        names = [*some("fixunknowns", *later), "mapminmax"]
        net.inputs[j].exampleInput = processed(net.inputs[j], random.integers(1, 5), names)
    for i in range(1, count + 1):
        layer = net.layers[i]
        layer.size = random.integers(1, 5)
        if outputs[i - 1]:
            names = some(*later, "mapminmax")
            net.outputs[i].exampleOutput = processed(net.outputs[i], layer.size, names)
        layer.transferFcn = str(random.choice([x for x in TRANSFERS.entries if x != "netinv"]))
        weights = [(net.inputWeights[i, j + 1], 0) for j in range(inputs)]
        weights += [(net.layerWeights[i, j + 1], int(not forward[i - 1, j])) for j in range(count)]
        for weight, least in (pair for pair in weights if not isinstance(pair[0], Absent)):
            layer.netInputFcn = str(random.choice(["netsum", "netsum", "netprod"]))
            weight.weightFcn = str(random.choice(["dotprod", "dotprod", "dist", "negdist"]))
            if has_delays:
                weight.delays = np.unique(random.integers(least, 4, 2))
    return _with_random_weights(net, random)


def _networks(random):
    for name in TRANSFERS.entries:
        yield name, _plain(random, transfer=name)
    for name in WEIGHTINGS.entries:
        yield name, _plain(random, weighting=name)
    for name in NET_INPUTS.entries:
        yield name, _plain(random, net_input=name)
    for name in PROCESSORS.entries:
        yield name, _plain(random, processing=[name])
    for k in range(16):
        yield f"static{k}", _random(random, 1 + k % 3, has_delays=False)
    for k in range(24):
        yield f"dynamic{k}", _random(random, k % 4, has_delays=True)

    net = _plain(random, transfer="compet")
    net.IW[1, 1], net.b[1] = np.zeros((4, 4)), [0, 1, 1, 0]
    yield "tied", net
    net = _plain(random, transfer="hardlims")
    net.IW[1, 1], net.b[1] = np.zeros((4, 4)), [0, -0.0, 1e-300, -1e-300]
    yield "at_threshold", net
    net = _plain(random, transfer="softmax")
    net.b[1] = [900, 901, -900, 0]
    yield "overflowing", net
    net = _plain(random, transfer="poslin")
    net.b[1], net.layerWeights[2, 1].weightFcn = np.full(4, -99), "normprod"
    yield "silent_layer", net
    net = feedforwardnet(2)
    net.inputs[1].processFcns = ["removeconstantrows"]
    yield "no_row_left", _with_random_weights(configure(net, np.ones((2, 3)), [1, 2, 4]), random)
    yield "wide", configure(feedforwardnet(40), _samples(random, 30, False), np.arange(20))


@cache
def specimens(seed=0):
    random = np.random.default_rng(seed)
    return {name: specimen(net, random) for name, net in _networks(random)}
