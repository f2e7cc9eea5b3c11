"""`weighttable`: a network's weights and biases, under the names of what they connect."""

from typing import Any

import numpy as np

from nntoolbox.arrays import Indices
from nntoolbox.errors import SettingError
from nntoolbox.model.data import whole_number
from nntoolbox.model.design import BIAS, INPUT, LAYER, Design, Place
from nntoolbox.model.net import Network, require_network
from nntoolbox.model.ports import Port
from nntoolbox.study.names import input_names, output_names
from nntoolbox.study.result_table import ResultTable


def require_configured(net: Any, function: str) -> Network:
    """Return a network whose sizes are all known."""
    if not require_network(net, function).design.is_configured:
        raise SettingError(f"{function} needs a network that is trained: net = train(net, P, T).")
    return net


def kept_rows(port: Port) -> Indices | None:
    """Return the row of the data that each processed row is, or None if processing mixes them."""
    rows = np.arange(port.size)
    for process, ps in zip(port.processes, port.settings or ()):
        if process.fcn == "removeconstantrows":
            rows = rows[np.asarray(ps.keep, np.intp)]
        elif process.fcn == "removerows":
            rows = rows[np.asarray(ps.keep_ind, np.intp)]
        elif not (ps.no_change or process.fcn in ("mapminmax", "mapstd", "lvqoutputs")):
            return None
    return rows


def _processed_names(ports: list[Port], names: list[str], mixed: str) -> list[list[str]]:
    """Return for each port the names of its rows inside the network."""
    result, start = [], 0
    for port in ports:
        rows, count = kept_rows(port), len(port.processed_range)
        numbered = [f"{mixed} {start + k + 1}" for k in range(count)]
        result.append(numbered if rows is None else [names[start + k] for k in rows])
        start += port.size
    return result


def _neuron_names(design: Design, outputs: list[str]) -> list[list[str]]:
    ports = design.output_ports
    named = dict(zip(ports, _processed_names(list(ports.values()), outputs, "Processed output")))
    is_deep = len(design.layers) - len(ports) > 1
    return [
        named.get(i) or [f"H{i + 1}.{k}" if is_deep else f"H{k}" for k in range(1, layer.size + 1)]
        for i, layer in enumerate(design.layers)
    ]


def weighttable(
    net: Network, layer: int | None = None, *, inputNames: Any = None, outputNames: Any = None
) -> ResultTable:
    """Tabulate a network's weights and biases. They act on the scaled inputs.

    With one hidden layer this is the table that papers print: a row for each hidden neuron, with
    its weights from the inputs, its bias and its weights to the outputs. Any other network has a
    row for every neuron, and a column for everything that feeds one.

    Parameters
    ----------
    net
        A trained network.
    layer
        Give only the weights into this layer, counting from 1.
    inputNames, outputNames
        A name for each row of the inputs and of the targets. By default, the network's own.

    Examples
    --------
    >>> from nntoolbox import newff, setwb
    >>> net = setwb(newff([[0, 1], [0, 1]], [2, 1]), [1, 2, 3, 4, 5, 6, 7, 8, 9])
    >>> weighttable(net, inputNames=["sand", "water"])
    Neuron       sand  water  Bias  To y1
    H1              3      5     1      8
    H2              4      6     2      9
    Output bias     -      -     -      7
    """
    design = require_configured(net, "weighttable").design
    layers = list(range(len(design.layers)))
    if layer is not None:
        if (number := whole_number(layer, "layer", 1)) > len(layers):
            raise SettingError(f"The network has {len(layers)} layers, but layer is {number}.")
        layers = [number - 1]
    inputs = _processed_names(list(design.inputs), input_names(net, inputNames), "Processed input")
    neurons = _neuron_names(design, output_names(net, outputNames))
    sources = {INPUT: inputs, LAYER: neurons, BIAS: [["Bias"]]}

    # A column is known by its kind, source, delay and row, since names may repeat.
    columns: dict[tuple[str, int, int, int], dict[tuple[int, int], float]] = {}
    for place in (place for i in layers for place in design.places_into(i)):
        size, delays = design.source_size(place), design.weights[place].delays
        for j, weights in enumerate(design.slots[place].of(net.flat).T):
            column = columns.setdefault((place.kind, place.source, delays[j // size], j % size), {})
            column |= {(place.layer, k): weight for k, weight in enumerate(weights)}
    keys = sorted(columns, key=lambda key: (list(sources).index(key[0]), key))
    rows = [(i, k) for i in layers for k in range(design.layers[i].size)]
    values = np.array([[columns[key].get(row, np.nan) for key in keys] for row in rows])
    headings = [sources[kind][j][k] + (f" (t-{d})" if d else "") for kind, j, d, k in keys]
    labels = [neurons[i][k] for i, k in rows]

    if layer is None and _has_one_hidden_layer(design):
        hidden, width = design.layers[0].size, len(keys) - design.layers[0].size - 1
        into_hidden = np.delete(values[:hidden], np.s_[width:-1], axis=1)
        below = np.full((1, width + 1), np.nan)
        values = np.hstack([np.vstack([into_hidden, below]), values[hidden:, width:].T])
        headings = [*headings[:width], "Bias", *(f"To {name}" for name in labels[hidden:])]
        labels = [*labels[:hidden], "Output bias"]
    scales = any(port.maps for port in (*design.inputs, *design.outputs.values()))
    note = "The weights act on the scaled values. netequation shows the scaling." if scales else ""
    return ResultTable(["Neuron"], [(x,) for x in labels], headings, values, note, digits=6)


def _has_one_hidden_layer(design: Design) -> bool:
    usual = {Place(0, BIAS), Place(0, INPUT), Place(1, BIAS), Place(1, LAYER)}
    return set(design.weights) == usual and list(design.outputs) == [1] and not design.memory[1]
