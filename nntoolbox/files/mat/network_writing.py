"""A network as the fields of MATLAB's version 8, in MATLAB's order."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np

from nntoolbox.arrays import Array
from nntoolbox.cells import Cell
from nntoolbox.errors import SettingError
from nntoolbox.files.mat.structs import function_name, stored_parameters
from nntoolbox.functions.transfer import TRANSFERS
from nntoolbox.model.choices import Choice
from nntoolbox.model.design import BIAS, INPUT, LAYER, Design, Place
from nntoolbox.model.net import Network
from nntoolbox.model.ports import Port

FORMAT = 1
"""Raise this when a file would mean something else to an earlier nntoolbox."""

STAMP = "nntoolbox"
"""The field of `net.efficiency` for what MATLAB's layout lacks: format, release, row names."""

PARTS = {
    BIAS: ("biasConnect", "biases"),
    INPUT: ("inputConnect", "inputWeights"),
    LAYER: ("layerConnect", "layerWeights"),
}
"""For each kind of weight, the fields that say where there is one and how it works."""

_COUNTS = (
    *("numInputs", "numLayers", "numOutputs"),
    *("numInputDelays", "numLayerDelays", "numFeedbackDelays", "numWeightElements"),
)
_PLOT_PARAMETERS = {
    "ploterrhist": {"bins": 20.0},
    "plotresponse": {"outputIndex": 1.0, "sampleIndex": 1.0},
    "ploterrcorr": {"outputIndex": 1.0},
}

Fields = dict[str, Any]


def network_fields(net: Network) -> Fields:
    """Return all that makes up a network. None stands for ``[]``."""
    net = net.copy()  # reading userdata creates it
    design, setup = net.design, net.setup
    layers = range(len(design.layers))
    present = {kind: _table(design, kind, lambda _: True).elements for kind in PARTS}
    return {
        "version": "8",
        "name": setup.name,
        "efficiency": dict(net.efficiency) | {STAMP: _stamp(net)},
        "userdata": net.userdata,
        **{name: float(getattr(net, name)) for name in (*_COUNTS, "sampleTime")},
        **{connect: present[kind].astype(bool) for kind, (connect, _) in PARTS.items()},
        "outputConnect": np.array([[i in design.outputs for i in layers]], bool),
        "inputs": _column(_input(port) for port in design.inputs),
        "layers": _column(_layer(net, i) for i in layers),
        "biases": _table(design, BIAS, lambda place: _bias(design, place)),
        "outputs": _row(_output(net, i) if i in design.outputs else None for i in layers),
        "inputWeights": _table(design, INPUT, lambda place: _weight(design, place)),
        "layerWeights": _table(design, LAYER, lambda place: _weight(design, place)),
        **_chosen("adapt", setup.adapt),
        **_chosen("divide", setup.divide),
        "divideMode": setup.divideMode,
        "initFcn": setup.initFcn,
        **_chosen("perform", setup.perform),
        "plotFcns": _row(setup.plotFcns),
        "plotParams": _row(_PLOT_PARAMETERS.get(name, {}) for name in setup.plotFcns),
        "derivFcn": design.derivFcn,
        **_chosen("train", setup.train),
        **_weights(design, net.flat),
        "revert": _initial_weights(net),
        "gradientFcn": design.derivFcn,
        "gradientParam": {},
    }


def _stamp(net: Network) -> Fields:
    ports = [*net.design.inputs, *net.design.output_ports.values()]
    names = {"names": _row(_row(x.names) for x in ports)} if any(x.names for x in ports) else {}
    return {"format": FORMAT, "release": net.release.name} | names


def _row(items: Iterable[Any]) -> Cell:
    return Cell(np.fromiter(items, object))


def _column(items: Iterable[Any]) -> Cell:
    return Cell(_row(items).elements.T)


def _table(design: Design, kind: str, value: Callable[[Place], Any]) -> Cell:
    """A value for each weight of one kind, with a row for each layer."""
    table = np.full(design.table_shapes[kind], None)
    for place in design.weights:
        if place.kind == kind:
            table[place.layer, place.source] = value(place)
    return Cell(table)


def _weights(design: Design, flat: Array) -> Fields:
    return {
        kind: _table(design, kind, lambda place: design.slots[place].of(flat))
        for kind in (INPUT, LAYER, BIAS)
    }


def _initial_weights(net: Network) -> Mapping[str, Any]:
    if net.initial is None:
        return dict.fromkeys((INPUT, LAYER, BIAS), Cell())
    return _weights(net.design, net.starting_weights())


def _chosen(prefix: str, choice: Choice) -> Fields:
    return {
        f"{prefix}Fcn": function_name(choice.fcn),
        f"{prefix}Param": stored_parameters(choice.param),
    }


def _port(port: Port) -> Fields:
    return {
        "processFcns": _row(process.fcn for process in port.processes),
        "processParams": _row(stored_parameters(process.param) for process in port.processes),
        "processSettings": _row(port.settings or ()),
        "processedRange": port.processed_range,
        "processedSize": len(port.processed_range),
        "range": port.range,
        "size": port.size,
        "userdata": port.userdata,
    }


def _input(port: Port) -> Fields:
    source = None if port.feedback_layer is None else port.feedback_layer + 1
    return {
        "name": port.name,
        "feedbackOutput": source,
        **_port(port),
        "exampleInput": port.example,
    }


def _output(net: Network, i: int) -> Fields:
    port = net.design.outputs[i]
    return {
        "name": port.name,
        "feedbackInput": net.outputs[i + 1].feedbackInput,
        "feedbackDelay": port.feedback_delay,
        "feedbackMode": port.feedback_mode,
        **_port(port),
        "exampleOutput": port.example,
    }


def _layer(net: Network, i: int) -> Fields:
    layer = net.design.layers[i]

    def derived(name: str) -> Any:
        try:
            return getattr(net.layers[i + 1], name)
        except SettingError:  # it follows from a function that we lack
            return None

    return {
        "dimensions": layer.dimensions,
        "distanceFcn": layer.distanceFcn,
        "distanceParam": {},
        "distances": derived("distances"),
        "initFcn": layer.initFcn,
        "name": layer.name,
        "netInputFcn": layer.netInputFcn,
        "netInputParam": {},
        "positions": derived("positions"),
        "range": derived("range"),
        "size": layer.size,
        "topologyFcn": layer.topologyFcn,
        "transferFcn": function_name(layer.transferFcn),
        "transferParam": {},
        "userdata": layer.userdata,
    }


def _bias(design: Design, place: Place) -> Fields:
    bias = design.weights[place]
    return {
        "initFcn": bias.initFcn,
        "learn": float(bias.learn),
        **_chosen("learn", bias.learning),
        "size": design.slots[place].shape[0],
        "userdata": bias.userdata,
    }


def _init_settings(design: Design, place: Place) -> Fields:
    """What MATLAB's initnw keeps with a weight: the range of its input, or else of its layer."""
    layer = design.layers[place.layer]
    if layer.initFcn != "initnw":
        return {}
    if place.kind == INPUT:
        return {"range": design.inputs[place.source].processed_range}
    try:
        return {"range": np.tile(TRANSFERS[layer.transferFcn].output_range, (layer.size, 1)) * 1.0}
    except SettingError:  # a transfer function that we lack
        return {}


def _weight(design: Design, place: Place) -> Fields:
    weight = design.weights[place]
    return {
        "delays": weight.delays,
        "initFcn": weight.initFcn,
        "initSettings": _init_settings(design, place),
        **_bias(design, place),
        "size": design.slots[place].shape,
        "weightFcn": weight.weightFcn,
        "weightParam": {},
    }
