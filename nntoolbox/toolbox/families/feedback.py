"""Moving a network in time: closing and opening its loops, and shifting its delays."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from nntoolbox.arrays import Array
from nntoolbox.cells import Cell
from nntoolbox.errors import SettingError
from nntoolbox.model.data import first_outputs, is_empty, whole_number
from nntoolbox.model.design import INPUT, LAYER, Design, Place, Weight
from nntoolbox.model.net import Network, require_network
from nntoolbox.model.ports import Port
from nntoolbox.model.signals import read_signals, read_states, to_cell

__all__ = ["closeloop", "openloop", "noloop", "removedelay", "adddelay"]


def _later(weight: Weight, steps: int) -> Weight:
    return replace(weight, delays=tuple(delay + steps for delay in weight.delays))


def _rewired(
    net: Network,
    inputs: Sequence[Port],
    outputs: Mapping[int, Port],
    moves: Mapping[Place, tuple[Place, int]],
) -> Network:
    """Return the network with new ports. `moves` has weights' new places and added delays."""
    old = net.design
    moves = {place: (place, 0) for place in old.weights} | dict(moves)
    weights = {new: _later(old.weights[place], steps) for place, (new, steps) in moves.items()}
    if len(weights) < len(old.weights):
        raise SettingError("The loop cannot close where the output already feeds the same layer.")
    design = replace(old, inputs=tuple(inputs), weights=weights, outputs=outputs)

    def moved(flat: Array) -> Array:
        result = np.zeros(design.size)
        for place, (new, _) in moves.items():
            result[design.slots[new].stretch] = flat[old.slots[place].stretch]
        return result

    initial = net.initial and (design, moved(net.starting_weights()))
    return net.with_weights(moved(net.flat), design=design, initial=initial)


def _require_equal_scaling(design: Design, j: int, i: int) -> None:
    source, output = design.inputs[j], design.outputs[i]
    ranges = source.apply(source.range), output.apply(source.range)
    if ranges[0].shape != ranges[1].shape or not np.allclose(*ranges, equal_nan=True):
        raise SettingError(
            f"Input {j + 1} and the output of layer {i + 1} are processed differently, so one "
            "cannot stand for the other. Give them the same processFcns before training."
        )


def _states(design: Design, Xi: Any, Ai: Any) -> tuple[list[Array], list[Array], int]:
    """Return the earlier inputs and layer outputs, and the number of samples in each step."""
    if any(port.feedback_delay for port in design.outputs.values()):
        raise SettingError("States cannot be converted after removedelay or adddelay.")
    sizes = design.input_sizes, [layer.size for layer in design.layers]
    sides = list(zip((Xi, Ai), ("Xi", "Ai"), sizes, design.memory))
    counts = (
        read_signals(states, name, rows).stacked.shape[1] // steps
        for states, name, rows, steps in sides
        if steps and not is_empty(states)
    )
    width = max(next(counts, 1), 1)
    inputs, layers = (read_states(*side, width) for side in sides)
    return inputs, layers, width


def _latest(matrices: Sequence[Array], steps: int, width: int) -> Cell:
    """Return the last steps of some signals, with zeros for any that are not known."""
    padded = [np.pad(x, [(0, 0), (steps * width, 0)]) for x in matrices]
    return to_cell([x[:, x.shape[1] - steps * width :] for x in padded], steps)


def closeloop(net: Network, Xi: Any = None, Ai: Any = None, *, nargout: int = 1) -> Any:
    """Feed a network its own past outputs in place of past targets, to predict many steps ahead.

    Parameters
    ----------
    net
        A network with an open loop, as from `narxnet` or `narnet`.
    Xi, Ai
        States of the open network, such as the final ones from `sim`.
    nargout
        How many of ``netc, Xic, Aic`` to return: 3 converts the states too.

    Examples
    --------
    >>> from nntoolbox import narxnet
    >>> closeloop(narxnet()).layerConnect
    [0 1; 1 0]
    """
    design = require_network(net, "closeloop").design
    loops = {j: i for j, x in enumerate(design.inputs) if (i := x.feedback_layer) is not None}
    kept = [j for j in range(len(design.inputs)) if j not in loops]
    outputs, moves = dict(design.outputs), {}
    for j, i in loops.items():
        _require_equal_scaling(design, j, i)
        outputs[i] = replace(outputs[i], feedback_mode="closed")
    for place, weight in design.weights.items():
        if place.kind == INPUT and place.source in loops:
            i = loops[place.source]
            if 0 in _later(weight, outputs[i].feedback_delay).delays:
                raise SettingError("A loop cannot close with a feedback delay of 0. Start at 1.")
            moves[place] = Place(place.layer, LAYER, i), outputs[i].feedback_delay
        elif place.kind == INPUT:
            moves[place] = place._replace(source=kept.index(place.source)), 0
    closed = _rewired(net, [design.inputs[j] for j in kept], outputs, moves)
    if nargout <= 1 and Xi is None and Ai is None:
        return closed

    inputs, layers, width = _states(design, Xi, Ai)
    for j, i in loops.items():
        layers[i] = design.inputs[j].apply(inputs[j])
    Xic = _latest([inputs[j] for j in kept], closed.numInputDelays, width)
    Aic = _latest(layers, closed.numLayerDelays, width)
    return first_outputs([closed, Xic, Aic], nargout, "closeloop")


def openloop(net: Network, Xi: Any = None, Ai: Any = None, *, nargout: int = 1) -> Any:
    """Give a network a further input for past targets, in place of its loop: undo `closeloop`.

    Parameters
    ----------
    net, Xi, Ai, nargout
        As for `closeloop`, but of the closed network.

    Examples
    --------
    >>> from nntoolbox import narxnet
    >>> openloop(closeloop(narxnet())).numInputs
    2
    """
    design = require_network(net, "openloop").design
    loops = [i for i, port in design.output_ports.items() if port.feedback_mode == "closed"]
    ports, outputs, moves = list(design.inputs), dict(design.outputs), {}
    for i in loops:
        for place, weight in design.weights.items():
            if place[1:] == (LAYER, i) and 0 not in weight.delays:
                moves[place] = Place(place.layer, INPUT, len(ports)), -outputs[i].feedback_delay
        ports.append(replace(outputs[i], feedback_layer=i, feedback_mode="none", feedback_delay=0))
        outputs[i] = replace(outputs[i], feedback_mode="open")
    opened = _rewired(net, ports, outputs, moves)
    if nargout <= 1 and Xi is None and Ai is None:
        return opened

    inputs, layers, width = _states(design, Xi, Ai)
    inputs += [outputs[i].reverse(layers[i]) for i in loops]
    Xio = _latest(inputs, opened.numInputDelays, width)
    Aio = _latest(layers, opened.numLayerDelays, width)
    return first_outputs([opened, Xio, Aio], nargout, "openloop")


def noloop(net: Network) -> Network:
    """Stop treating any output as feedback, and remove the inputs that took past targets.

    Examples
    --------
    >>> from nntoolbox import narxnet
    >>> noloop(narxnet()).numInputs
    1
    """
    design = require_network(net, "noloop").design
    kept = [j for j, port in enumerate(design.inputs) if port.feedback_layer is None]
    weights = {x: w for x, w in design.weights.items() if x.kind != INPUT or x.source in kept}
    pruned = net.copy()
    pruned.redesign(replace(design, weights=weights))
    moves = {x: (x._replace(source=kept.index(x.source)), 0) for x in weights if x.kind == INPUT}
    outputs = {i: replace(port, feedback_mode="none") for i, port in design.outputs.items()}
    return _rewired(pruned, [design.inputs[j] for j in kept], outputs, moves)


def _delayed(net: Network, steps: int) -> Network:
    design = net.design
    places = [place for place in design.weights if place.kind == INPUT]
    shortest = min((d for place in places for d in design.weights[place].delays), default=-steps)
    if shortest + steps < 0:
        raise SettingError(
            f"The shortest input delay is {shortest}, so {-steps} cannot be removed."
        )
    outputs = {
        i: replace(port, feedback_delay=port.feedback_delay - steps)
        for i, port in design.outputs.items()
    }
    return _rewired(net, design.inputs, outputs, {place: (place, steps) for place in places})


def removedelay(net: Network, n: Any = 1) -> Network:
    """Shorten the input delays, so that the same outputs come `n` time steps sooner.

    `preparets` then gives one more step than before, whose target is NaN: the forecast.

    Examples
    --------
    >>> from nntoolbox import timedelaynet
    >>> removedelay(timedelaynet([1, 2])).inputWeights[1, 1].delays
    array([0, 1])
    """
    return _delayed(require_network(net, "removedelay"), -whole_number(n, "n"))


def adddelay(net: Network, n: Any = 1) -> Network:
    """Lengthen the input delays, so that the same outputs come `n` time steps later.

    Examples
    --------
    >>> from nntoolbox import timedelaynet
    >>> adddelay(timedelaynet([1, 2])).inputWeights[1, 1].delays
    array([2, 3])
    """
    return _delayed(require_network(net, "adddelay"), whole_number(n, "n"))
