"""Cutting time series into the inputs, states and targets that a network with delays takes."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from nntoolbox.arrays import Array
from nntoolbox.cells import Cell
from nntoolbox.dialect import a_cell, literal
from nntoolbox.errors import CallError, DataError
from nntoolbox.model.configuration import configured, initialised
from nntoolbox.model.data import first_outputs, is_empty
from nntoolbox.model.design import Design
from nntoolbox.model.net import Network, require_network
from nntoolbox.model.signals import read_signals, to_cell

__all__ = ["preparets"]


def _series(
    design: Design, Xnf: Any, Tnf: Any, Tf: Any
) -> tuple[dict[int, Array], dict[int, Array], int, int]:
    """Return the inputs, the targets by layer if there are any, and their steps and samples."""
    inputs = {j: x for j, x in enumerate(design.inputs) if x.feedback_layer is None}
    plain = {i: x for i, x in design.output_ports.items() if x.feedback_mode == "none"}
    fed_back = {i: x for i, x in design.output_ports.items() if i not in plain}
    form = ", ".join(["X" if inputs else "[]", "T" if plain else "[]"])
    if fed_back:
        form += ", T"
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
            raise DataError(f"preparets needs {name} as {a_cell()} of time steps. Use con2seq.")
        signals = read_signals(data, name, [port.size for port in ports.values()])
        found.update(zip(ports, signals.matrices))
        shapes[name] = signals.steps, signals.width
    if len(set(shapes.values())) != 1:
        told = "; ".join(f"{name} has {a} steps of {b}" for name, (a, b) in shapes.items())
        raise DataError(f"The series need equal numbers of time steps and samples: {told}.")
    X |= {j: T[i] for j, x in enumerate(design.inputs) if (i := x.feedback_layer) is not None}
    return dict(sorted(X.items())), dict(sorted(T.items())), *shapes.popitem()[1]


def configure_in_pieces(net: Network, X: Mapping[int, Array], T: Mapping[int, Array]) -> None:
    """Use up the random numbers that MATLAB's `preparets` does.

    It configures a copy one input or output at a time, and initialises all of it each time.
    """
    for j, x in X.items():
        if not net.design.inputs[j].size:
            net = initialised(configured(net, {j: x}, {}))
    for i, t in T.items():
        if not net.design.outputs[i].size:
            net = initialised(configured(net, {}, {i: t}))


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
    As in MATLAB, it draws random numbers if the network is not yet configured.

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
            f"If its time steps are rows, use tonndata(x, {literal(False)}, {literal(False)})."
        )
    configure_in_pieces(net, X, T)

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

    if isinstance(EW, str):
        raise CallError(f"preparets has no option {EW!r}.")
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
