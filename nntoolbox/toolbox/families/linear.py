"""Networks of one layer: perceptrons, and linear filters."""

from dataclasses import replace
from typing import Any

import numpy as np

from nntoolbox import releases
from nntoolbox.arrays import Array, row_ranges
from nntoolbox.cells import Cell
from nntoolbox.errors import DataError
from nntoolbox.functions.transfer import TRANSFERS
from nntoolbox.model.choices import Choice
from nntoolbox.model.configuration import named_after
from nntoolbox.model.data import as_array, is_empty, refuse_infinity, require_rows, whole_number
from nntoolbox.model.design import BIAS, INPUT, Layer, Place, Weight
from nntoolbox.model.net import Network
from nntoolbox.model.param_checks import one_of
from nntoolbox.model.parts import as_delays
from nntoolbox.model.ports import Port, unbounded
from nntoolbox.model.problem import paired
from nntoolbox.model.signals import read_signals, read_states, stretches
from nntoolbox.toolbox.calls import given_or
from nntoolbox.toolbox.families.assembly import (
    B1,
    IW,
    UNKNOWN,
    assemble,
    complete_samples,
    filled,
    input_ranges,
    rule,
    with_names,
    with_pairs,
)
from nntoolbox.toolbox.families.least_squares import affine_fit

__all__ = ["perceptron", "newp", "linearlayer", "newlin", "newlind", "maxlinlr", "errsurf"]


def _sizes(function: str, P: Any, T: Any) -> tuple[Array, int]:
    """Read ``PR, S`` or ``P, T`` as the ranges of the inputs and the number of neurons."""
    if not isinstance(T, Cell) and as_array(T, "T").size == 1:
        return input_ranges(P), whole_number(T, f"S in {function}(PR, S)", least=1)
    releases.current().require("has_data_forms", f"{function}(P, T)")
    inputs, targets = read_signals(P, "P"), read_signals(T, "T")
    if 2 not in (inputs.width, targets.width):  # two columns may be ranges
        paired(inputs, targets)
    return input_ranges(P), sum(targets.sizes)


def _from_zero(learning: Choice, delays: tuple[int, ...] = (0,)) -> Weight:
    return Weight(delays, initFcn="initzero", learning=learning)


def _perceptron(ranges: Array, size: int, transferFcn: Any, learnFcn: Any) -> Network:
    layer = Layer((size,), TRANSFERS.choose(given_or(transferFcn, "hardlim")), name="Hard Limit")
    weights = dict.fromkeys([IW, B1], _from_zero(rule(given_or(learnFcn, "learnp"))))
    net = assemble("Perceptron", ranges, [layer], weights, "trainc", "mae")
    net.plotFcns.append("plotconfusion")
    return net


@with_pairs
def perceptron(hardlimitTF: Any = "hardlim", perceptronLF: Any = "learnp") -> Network:
    """Make a perceptron, which `train` corrects after each sample. It starts at zero.

    Parameters
    ----------
    hardlimitTF
        ``"hardlim"`` for targets of 0 and 1, or ``"hardlims"`` for −1 and 1.
    perceptronLF
        ``"learnp"``, or ``"learnpn"``, to which long input vectors matter no more than short.

    Examples
    --------
    >>> from nntoolbox import train
    >>> P = [[0, 0, 1, 1], [0, 1, 0, 1]]
    >>> train(perceptron(), P, [0, 1, 1, 1])(P)
    array([[0., 1., 1., 1.]])
    """
    releases.current().require("has_modern_constructors", "perceptron")
    return _perceptron(UNKNOWN, 0, hardlimitTF, perceptronLF)


def newp(P: Any, T: Any, TF: Any = "hardlim", LF: Any = "learnp") -> Network:
    """Make a perceptron: ``newp(PR, S, TF, LF)`` or ``newp(P, T, TF, LF)``.

    Parameters
    ----------
    P
        The ranges of the inputs, as `minmax` gives them, or samples.
    T
        The number of neurons, or targets.
    TF, LF
        The transfer and learning functions, as for `perceptron`.

    Examples
    --------
    >>> newp([[0, 1], [0, 1]], 1).IW[1, 1]
    array([[0., 0.]])
    """
    return with_names(_perceptron(*_sizes("newp", P, T), TF, LF), P, T)


def _linear(ranges: Array, size: int, delays: Any, lr: Any) -> Network:
    learning = rule("learnwh", lr=given_or(lr, None))
    weights = {
        IW: _from_zero(learning, as_delays(given_or(delays, 0), "The input delays")),
        B1: _from_zero(learning),
    }
    return assemble("Linear Neural Network", ranges, [Layer((size,))], weights, "trainb")


@with_pairs
def linearlayer(inputDelays: Any = 0, widrowHoffLR: Any = 0.01) -> Network:
    """Make a linear layer, which learns by the Widrow-Hoff rule. It starts at zero.

    Parameters
    ----------
    inputDelays
        The time steps that the layer looks back, such as ``[0, 1, 2]``.
    widrowHoffLR
        The learning rate. `train` sums the changes over the samples, so it must be less than
        twice `maxlinlr`. ``net.trainParam.lr`` has no effect.

    Examples
    --------
    >>> linearlayer([0, 1, 2], 0.1).numInputDelays
    2
    """
    releases.current().require("has_modern_constructors", "linearlayer")
    return _linear(UNKNOWN, 0, inputDelays, widrowHoffLR)


def newlin(P: Any, T: Any, ID: Any = 0, LR: Any = 0.01) -> Network:
    """Make a linear layer: ``newlin(PR, S, ID, LR)`` or ``newlin(P, T, ID, LR)``.

    Parameters
    ----------
    P, T
        As for `newp`.
    ID, LR
        The input delays and the learning rate, as for `linearlayer`.

    Examples
    --------
    >>> newlin([[-1, 1]], 1, [0, 1]).IW[1, 1]
    array([[0., 0.]])
    """
    return with_names(_linear(*_sizes("newlin", P, T), ID, LR), P, T)


def _designed(ranges: list[Array], delays: tuple[int, ...], sizes: list[int]) -> Network:
    """Return one linear layer for each target, which every input feeds."""
    net = assemble("Linear Designed", None, [Layer((size,)) for size in sizes], {})
    inputs, layers = range(len(ranges)), range(len(sizes))
    weights = {Place(i, INPUT, j): Weight(delays) for i in layers for j in inputs}
    net.redesign(
        replace(
            net.design,
            inputs=tuple(Port("Input").spanning(x) for x in ranges),
            weights=weights | {Place(i, BIAS): Weight() for i in layers},
            outputs={i: Port("Output").spanning(unbounded(sizes[i])) for i in layers},
        )
    )
    return net


def newlind(P: Any, T: Any, Pi: Any = None) -> Network:
    """Design the linear layer with the least squared error.

    Parameters
    ----------
    P, T
        Inputs and targets, with samples in columns, or a `Cell` of time steps. Each row of a
        cell gets an input, or a layer, of its own.
    Pi
        A `Cell` of the D inputs before the first step. The layer then has the delays 0 to D.

    Examples
    --------
    >>> net = newlind([1, 2, 3], [5, 7, 9])
    >>> net.IW[1, 1], net.b[1]
    (array([[2.]]), array([[3.]]))
    """
    inputs = read_signals(P, "P")
    targets = paired(inputs, read_signals(T, "T"))
    x, memory, width = inputs.stacked, 0, inputs.width
    if not is_empty(Pi):
        earlier = read_signals(Pi, "Pi", inputs.sizes)
        memory = earlier.steps * earlier.width // width
        x = np.hstack([np.vstack(read_states(Pi, "Pi", inputs.sizes, memory, width)), x])
    delays = tuple(range(memory + 1))
    delayed = np.vstack([x[:, (memory - d) * width :][:, : inputs.steps * width] for d in delays])
    W, b = affine_fit(*complete_samples(delayed, targets.stacked))
    net = _designed(
        [row_ranges(x[rows]) for rows in stretches(inputs.sizes)], delays, targets.sizes
    )
    taps = W.reshape(len(W), len(delays), len(x))
    for i, rows in enumerate(stretches(targets.sizes)):
        filled(net, {Place(i, BIAS): b[rows]})
        for j, columns in enumerate(stretches(inputs.sizes)):
            filled(net, {Place(i, INPUT, j): taps[rows, :, columns].reshape(len(b[rows]), -1)})
    return named_after(net, inputs, targets)


def maxlinlr(P: Any, bias: str | None = None) -> float:
    """Return the greatest learning rate at which a linear layer's error falls without swinging.

    Parameters
    ----------
    P
        The inputs, with samples in columns.
    bias
        ``"bias"``, if the layer has one.

    Examples
    --------
    >>> round(maxlinlr([[1, 2, -4, 7], [0.1, 3, 10, 6]], "bias"), 4)
    0.0067
    """
    x = read_signals(P, "P").stacked
    if refuse_infinity(x, "P"):
        x = x[:, ~np.isnan(x).any(axis=0)]
    if bias is not None:
        one_of("bias")(bias, "The second argument of maxlinlr")
        x = np.vstack([x, np.ones(x.shape[1])])
    if not x.any():
        raise DataError("maxlinlr needs a sample that is neither zero nor NaN.")
    return 0.9999 / float(np.linalg.eigvalsh(x @ x.T if len(x) < x.shape[1] else x.T @ x)[-1])


def errsurf(P: Any, T: Any, WV: Any, BV: Any, F: Any) -> Array:
    """Return the sum of squared errors of a neuron with one input, over a grid. See `plotes`.

    Parameters
    ----------
    P, T
        One row of inputs, and one of targets.
    WV, BV
        The weights, one for each column of the result, and the biases, one for each row.
    F
        The transfer function.

    Examples
    --------
    >>> errsurf([1, 2], [2, 4], [1, 2, 3], [0, 1], "purelin")
    array([[ 5.,  0.,  5.],
           [ 1.,  2., 13.]])
    """
    x, t = complete_samples(P, T)
    require_rows(x, 1, "P", "errsurf")
    require_rows(t, 1, "T", "errsurf")
    transfer, weighted = TRANSFERS[F], np.outer(as_array(WV, "WV"), x)
    rows = [np.sum((t - transfer(weighted + b)) ** 2, axis=1) for b in as_array(BV, "BV").flat]
    return np.reshape(rows, (len(rows), len(weighted)))
