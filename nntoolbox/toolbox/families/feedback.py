"""Moving a network in time: its feedback loops, its delays, and the data that go with them."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from nntoolbox.arrays import Array
from nntoolbox.errors import CallError, DataError, SettingError
from nntoolbox.model.cell import Cell
from nntoolbox.model.data import first_outputs, is_empty, whole_number
from nntoolbox.model.design import INPUT, LAYER, Design, Place, Weight
from nntoolbox.model.net import Network, require_network
from nntoolbox.model.ports import Port
from nntoolbox.model.signals import read_signals, read_states, to_cell
from nntoolbox.model.starting import configured

__all__ = ["preparets", "closeloop", "openloop", "removedelay", "adddelay"]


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
    return net.holding(moved(net.flat), design=design, initial=initial)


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
    if nargout <= 1:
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
    if nargout <= 1:
        return opened

    inputs, layers, width = _states(design, Xi, Ai)
    inputs += [outputs[i].reverse(layers[i]) for i in loops]
    Xio = _latest(inputs, opened.numInputDelays, width)
    Aio = _latest(layers, opened.numLayerDelays, width)
    return first_outputs([opened, Xio, Aio], nargout, "openloop")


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
    """Lengthen the input delays, so that the same outputs come `n` time steps later."""
    return _delayed(require_network(net, "adddelay"), whole_number(n, "n"))


def _series(
    design: Design, Xnf: Any, Tnf: Any, Tf: Any
) -> tuple[dict[int, Array], dict[int, Array], int, int]:
    """Return the inputs, the targets by layer if there are any, and their steps and samples."""
    inputs = {j: x for j, x in enumerate(design.inputs) if x.feedback_layer is None}
    plain = {i: x for i, x in design.output_ports.items() if x.feedback_mode == "none"}
    fed_back = {i: x for i, x in design.output_ports.items() if i not in plain}
    form = ", ".join(["X" if inputs else "[]", "T" if plain else "[]", "T"][: 2 + bool(fed_back)])
    X: dict[int, Array] = {}
    T: dict[int, Array] = {}
    shapes = {}
    for name, data, ports, needed, found in [
        ("X", Xnf, inputs, bool(inputs), X),
        ("T", Tnf, plain, False, T),
        ("the feedback T", Tf, fed_back, bool(fed_back), T),
    ]:
        if needed if is_empty(data) else not ports:
            raise CallError(f"For this network, write preparets(net, {form}).")
        if is_empty(data):
            continue
        if not isinstance(data, Cell):
            raise DataError(f"preparets needs {name} as a Cell of time steps. Use con2seq.")
        signals = read_signals(data, name, [port.size for port in ports.values()])
        found.update(zip(ports, signals.matrices))
        shapes[name] = signals.steps, signals.width
    if len(set(shapes.values())) != 1:
        told = "; ".join(f"{name} has {a} steps of {b}" for name, (a, b) in shapes.items())
        raise DataError(f"The series need equal numbers of time steps and samples: {told}.")
    X |= {j: T[i] for j, x in enumerate(design.inputs) if (i := x.feedback_layer) is not None}
    return dict(sorted(X.items())), dict(sorted(T.items())), *shapes.popitem()[1]


def preparets(
    net: Network,
    Xnf: Any = None,
    Tnf: Any = None,
    Tf: Any = None,
    EW: Any = None,
    *,
    nargout: int = 4,
) -> Any:
    """Cut the first steps off time series, to fill a network's delays: ``Xs, Xi, Ai, Ts``.

    Write ``preparets(net, X, T)`` for `timedelaynet` and `layrecnet`,
    ``preparets(net, X, [], T)`` for `narxnet`, and ``preparets(net, [], [], T)`` for `narnet`.

    Parameters
    ----------
    net
        The network, open or closed.
    Xnf, Tnf
        The inputs, and the targets that are not fed back, each a `Cell` of time steps.
    Tf
        The targets that are fed back.
    EW
        Error weights, which are cut too if there is one for each time step.
    nargout
        How many of ``Xs, Xi, Ai, Ts, EWs, shift`` to return.

    Examples
    --------
    >>> from nntoolbox import con2seq, narnet
    >>> Xs, Xi, Ai, Ts = preparets(narnet([1, 2]), [], [], con2seq([1, 2, 3, 4, 5]))
    >>> np.asarray(Xi), np.asarray(Ts)
    (array([[1., 2.]]), array([[3., 4., 5.]]))
    """
    design = require_network(net, "preparets").design
    X, T, steps, width = _series(design, Xnf, Tnf, Tf)
    shift = max(design.memory)
    if steps <= shift:
        raise DataError(
            f"The network's delays take up {shift} time steps, and the series has only {steps}. "
            "If its time steps are rows, use tonndata(x, False, False)."
        )

    def cut(x: Array, start: int, stop: int, ahead: int = 0) -> Array:
        padded = np.pad(x, [(0, 0), (abs(ahead) * width,) * 2], constant_values=np.nan)
        return padded[:, (abs(ahead) + ahead) * width :][:, start * width : stop * width]

    leads = {i: port.feedback_delay for i, port in design.outputs.items()}
    Xs = {j: cut(x, shift, steps) for j, x in X.items()}
    Xi = [cut(x, shift - design.memory[0], shift) for x in X.values()]
    Ts = {i: cut(t, shift, steps, leads[i]) for i, t in T.items()}
    if design.memory[1] and T and not design.is_configured:
        design = configured(net, Xs, Ts).design  # Ai must be in the units that train will choose
    Ai = [np.zeros((layer.size, design.memory[1] * width)) for layer in design.layers]
    for i, t in T.items() if design.memory[1] else ():
        Ai[i] = design.outputs[i].apply(cut(t, shift - design.memory[1], shift, leads[i]))

    if isinstance(EW, Cell) and EW.shape[1] == steps:
        EW = EW[:, shift:]
    results = [
        to_cell(list(Xs.values()), steps - shift),
        to_cell(Xi, design.memory[0]),
        to_cell(Ai, design.memory[1]),
        to_cell(list(Ts.values()), steps - shift),
        Cell([1.0]) if is_empty(EW) else EW,
        shift,
    ]
    return first_outputs(results, nargout, "preparets")
