"""Networks for time series: feed-forward ones, with delays and loops added."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from nntoolbox.cells import Cell
from nntoolbox.dialect import literal, worded
from nntoolbox.errors import CallError, DataError, warn
from nntoolbox.model.configuration import initialised
from nntoolbox.model.data import as_ranges
from nntoolbox.model.design import INPUT, LAYER, Place, Weight
from nntoolbox.model.net import Network
from nntoolbox.model.param_checks import one_of
from nntoolbox.model.parts import as_delays
from nntoolbox.toolbox.calls import given_or
from nntoolbox.toolbox.families.assembly import IW, with_pairs
from nntoolbox.toolbox.families.feedback import closeloop, openloop
from nntoolbox.toolbox.feedforward import is_range_form, modern, old_style
from nntoolbox.toolbox.old_forms import DATA_FORM, in_both_forms, shown_as

__all__ = [
    "timedelaynet",
    "distdelaynet",
    "narxnet",
    "narnet",
    "layrecnet",
    "elmannet",
    "newfftd",
    "newdtdnn",
    "newelm",
    "newlrn",
    "newnarx",
    "newnarxsp",
    "sp2narx",
]


def _connect(net: Network, place: Place, delays: Any, like: Weight | None = None) -> None:
    """Give a weight its delays. If it is new, it learns `like` another."""
    steps = as_delays(delays, f"The delays of {place}")
    if not steps:
        raise DataError(f"{place} needs at least one delay. For the present step alone, give 0.")
    if place.kind == LAYER and place.source >= place.layer and 0 in steps:
        raise DataError(f"The delays of a loop start at 1, but got {literal(list(steps))}.")
    weight = net.design.weights.get(place, like or Weight())
    net.redesign(net.design.with_weight(place, replace(weight, delays=steps)))


def _over_time(function: str, name: str, hiddenSizes: Any, trainFcn: Any) -> Network:
    net = modern(function, f"{name} Neural Network", hiddenSizes, trainFcn)
    net.divideMode = "time"
    net.plotFcns.extend(["plotresponse", "ploterrcorr", "plotinerrcorr"])
    return net


@with_pairs
def timedelaynet(
    inputDelays: Any = (1, 2), hiddenSizes: Any = 10, trainFcn: Any = "trainlm"
) -> Network:
    """Make a network that sees the last few inputs of a time series.

    Parameters
    ----------
    inputDelays
        The time steps that it looks back. Include 0 for the present input.
    hiddenSizes, trainFcn
        As for `feedforwardnet`.

    Examples
    --------
    >>> timedelaynet([0, 1, 2]).numInputDelays
    2
    """
    net = _over_time("timedelaynet", "Time Delay", hiddenSizes, trainFcn)
    _connect(net, IW, inputDelays)
    return initialised(net)


@with_pairs
def distdelaynet(
    delays: Any = ((1, 2), (1, 2)), hiddenSizes: Any = 10, trainFcn: Any = "trainlm"
) -> Network:
    """Make a network in which every layer sees the last few values of the one before.

    Parameters
    ----------
    delays
        One list of delays for each layer, the output layer too.
    hiddenSizes, trainFcn
        As for `feedforwardnet`.

    Examples
    --------
    >>> distdelaynet([[0, 1], [0, 1, 2]]).numLayerDelays
    2
    """
    net = _over_time("distdelaynet", "Distributed Delay", hiddenSizes, trainFcn)
    return _with_all_delays("distdelaynet", net, delays)


def _with_all_delays(function: str, net: Network, delays: Any) -> Network:
    if not hasattr(delays, "__len__") or len(delays) != net.numLayers:
        example = ", ".join([literal([1, 2])] * net.numLayers)
        raise DataError(
            f"{function} needs a list of delays for each of its {net.numLayers} layers, as in "
            f"{worded(f'[{example}]', f'{{{example}}}')}, but got {literal(delays)}."
        )
    for i, steps in enumerate(delays):
        _connect(net, Place(i, LAYER, i - 1) if i else IW, steps)
    return initialised(net)


def _with_feedback(net: Network, j: int, delays: Any, mode: Any) -> Network:
    """Make input `j`, which is the last or a new one, that of the past targets."""
    design, last = net.design, net.numLayers - 1
    source = replace(design.inputs[0], name="y", feedback_layer=last)
    output = replace(design.outputs[last], name="y", feedback_mode="open")
    net.redesign(design.with_input(j, source).with_output(last, output))
    _connect(net, place := Place(0, INPUT, j), delays)
    if 0 in net.design.weights[place].delays:
        warn(
            "A feedback delay of 0 gives the network the very target that it should predict, so "
            "its error will be far too small. Start feedbackDelays at 1."
        )
    closed = one_of("open", "closed")(given_or(mode, "open"), "feedbackMode") == "closed"
    return initialised(closeloop(net) if closed else net)


@with_pairs
def narxnet(
    inputDelays: Any = (1, 2),
    feedbackDelays: Any = (1, 2),
    hiddenSizes: Any = 10,
    feedbackMode: str = "open",
    trainFcn: Any = "trainlm",
) -> Network:
    """Make a network that predicts a series from its own past and that of another series.

    Its data come from ``preparets(net, X, [], T)``.

    Parameters
    ----------
    inputDelays, feedbackDelays
        The time steps that it looks back, in the input and in the target.
    hiddenSizes, trainFcn
        As for `feedforwardnet`.
    feedbackMode
        ``"open"`` to be fed past targets, or ``"closed"`` for its own past outputs.

    Examples
    --------
    >>> narxnet([1, 2], [1, 2, 3], 10).inputConnect
    [1 1; 0 0]
    """
    net = _over_time("narxnet", "NARX", hiddenSizes, trainFcn)
    net.inputs[1].name = "x"
    _connect(net, IW, inputDelays)
    return _with_feedback(net, 1, feedbackDelays, feedbackMode)


@with_pairs
def narnet(
    feedbackDelays: Any = (1, 2),
    hiddenSizes: Any = 10,
    feedbackMode: str = "open",
    trainFcn: Any = "trainlm",
) -> Network:
    """Make a network that predicts a series from its own past alone.

    Its data come from ``preparets(net, [], [], T)``.

    Parameters
    ----------
    feedbackDelays, hiddenSizes, feedbackMode, trainFcn
        As for `narxnet`.

    Examples
    --------
    >>> narnet([1, 2, 3]).numInputDelays
    3
    """
    net = _over_time("narnet", "NAR", hiddenSizes, trainFcn)
    net.plotFcns.remove("plotinerrcorr")
    return _with_feedback(net, 0, feedbackDelays, feedbackMode)


def _with_loops(net: Network, delays: Any, derivFcn: str, like: Weight | None = None) -> Network:
    for i in range(net.numLayers - 1):
        _connect(net, Place(i, LAYER, i), delays, like)
    net.derivFcn = derivFcn
    return initialised(net)


@with_pairs
def layrecnet(
    layerDelays: Any = (1, 2), hiddenSizes: Any = 10, trainFcn: Any = "trainlm"
) -> Network:
    """Make a network whose hidden layers each see their own past outputs.

    The loops act along a `Cell` of time steps. The columns of a matrix are separate samples.
    As in MATLAB, `train` divides the samples, so all of a single sequence is trained on. To hold
    out some of its steps, set ``net.divideMode = "time"``.

    Parameters
    ----------
    layerDelays
        The time steps that each loop looks back.
    hiddenSizes, trainFcn
        As for `feedforwardnet`.

    Examples
    --------
    >>> layrecnet([1, 2], 5).layerConnect
    [1 0; 1 0]
    """
    net = _over_time("layrecnet", "Layer Recurrent", hiddenSizes, trainFcn)
    net.divideMode = "sample"
    return _with_loops(net, layerDelays, "defaultderiv")


@with_pairs
def elmannet(layerDelays: Any = 1, hiddenSizes: Any = 10, trainFcn: Any = "traingdx") -> Network:
    """As `layrecnet`, but training takes the past outputs as constants, as Elman did.

    Examples
    --------
    >>> elmannet(1, 5).derivFcn
    'staticderiv'
    """
    net = _over_time("elmannet", "Elman", hiddenSizes, trainFcn)
    return _with_loops(net, layerDelays, "staticderiv")


@in_both_forms
def newelm(*arguments: Any, **keywords: Any) -> Network:
    """As `newff`, but each hidden layer sees its last output, and the trainer is traingdx.

    Training takes those past outputs as constants.

    Examples
    --------
    >>> newelm([[0, 1]], [5, 1], ["tansig", "purelin"]).LW[1, 1].shape
    (5, 5)
    """
    net = old_style("newelm", arguments, keywords, "traingdx")
    return _with_loops(net, 1, "staticderiv", net.design.weights[IW])


@in_both_forms
def newlrn(*arguments: Any, **keywords: Any) -> Network:
    """As `newff`, but each hidden layer sees its last output. Its derivatives are exact.

    Examples
    --------
    >>> newlrn([0, 1, 2], [0, 1, 4], 5).LW[1, 1].shape
    (5, 5)
    """
    net = old_style("newlrn", arguments, keywords)
    return _with_loops(net, 1, "defaultderiv", net.design.weights[IW])


def _is_list_of_delays(value: Any) -> bool:
    return isinstance(value, Cell) or (isinstance(value, list | tuple) and any(map(np.ndim, value)))


@shown_as("P", "T", "S", "D", *DATA_FORM[3:], required=3)
def newdtdnn(*arguments: Any, **keywords: Any) -> Network:
    """As `newff`, with a list of delays for each layer in `D`, as for `distdelaynet`.

    The forms are ``newdtdnn(PR, S, D, TF, ...)`` and ``newdtdnn(P, T, S, D, TF, ...)``.

    Examples
    --------
    >>> newdtdnn([0, 1, 2], [0, 1, 4], 5, [[0, 1], [0, 1, 2]]).LW[2, 1].shape
    (1, 15)
    """
    rest = list(arguments)
    places = [k for k, x in enumerate(rest[:4]) if k > 1 and _is_list_of_delays(x)]
    if not (places or "D" in keywords):
        raise CallError("Expected newdtdnn(PR, S, D, ...) or newdtdnn(P, T, S, D, ...).")
    delays = keywords.pop("D") if "D" in keywords else rest.pop(places[0])
    return _with_all_delays("newdtdnn", old_style("newdtdnn", rest, keywords), delays)


def _old_with_delays(
    function: str, arguments: Sequence[Any], keywords: dict[str, Any], names: Sequence[str]
) -> tuple[Network, list[Any]]:
    """Build from `newff`'s arguments, and return too the delays that follow PR, or P and T."""
    by_position = [name for name in names if name not in keywords]
    count, others = len(by_position), {k: x for k, x in keywords.items() if k not in names}
    start = 1 if is_range_form([*arguments[:1], *arguments[1 + count :]], others) else 2
    if count and len(arguments) < start + count:
        rest = ", ".join([*names, "S", "..."])
        raise CallError(f"Expected {function}(PR, {rest}) or {function}(P, T, {rest}).")
    delays = keywords | dict(zip(by_position, arguments[start:]))
    net = old_style(function, [*arguments[:start], *arguments[start + count :]], others)
    return net, [delays[name] for name in names]


@shown_as("P", "T", "ID", *DATA_FORM[2:], required=3)
def newfftd(*arguments: Any, **keywords: Any) -> Network:
    """As `newff`, with input delays: ``newfftd(PR, ID, S, ...)``, ``newfftd(P, T, ID, S, ...)``.

    Examples
    --------
    >>> newfftd([[0, 1]], [0, 1], [5, 1], ["tansig", "purelin"]).IW[1, 1].shape
    (5, 2)
    """
    net, [delays] = _old_with_delays("newfftd", arguments, keywords, ["ID"])
    _connect(net, IW, delays)
    return initialised(net)


def _old_narx(function: str, arguments: Sequence[Any], keywords: dict[str, Any]) -> Network:
    net, (inputs, outputs) = _old_with_delays(function, arguments, keywords, ["ID", "OD"])
    last = net.numLayers - 1
    _connect(net, IW, inputs)
    _connect(net, Place(0, LAYER, last), outputs, net.design.weights[IW])
    output = replace(net.design.outputs[last], feedback_mode="closed")
    net.redesign(net.design.with_output(last, output))
    return net


@shown_as("P", "T", "ID", "OD", *DATA_FORM[2:], required=4)
def newnarx(*arguments: Any, **keywords: Any) -> Network:
    """Make a NARX network with a closed loop, from input delays and output delays.

    The forms are ``newnarx(PR, ID, OD, S, ...)`` and ``newnarx(P, T, ID, OD, S, ...)``, and go
    on as `newff` does.

    Examples
    --------
    >>> newnarx([[0, 1]], [1, 2], [1, 2], [5, 1], ["tansig", "purelin"]).layerConnect
    [0 1; 1 0]
    """
    return initialised(_old_narx("newnarx", arguments, keywords))


@shown_as("P", "T", "ID", "OD", *DATA_FORM[2:], required=4)
def newnarxsp(P: Any, *arguments: Any, **keywords: Any) -> Network:
    """As `newnarx`, but with an open loop: the past targets are a second input.

    PR is a `Cell` of two ranges, those of the input and of the target.

    Examples
    --------
    >>> newnarxsp([0, 1, 2], [0, 1, 4], [1, 2], [1, 2], 5).numInputs
    2
    """
    has_ranges = isinstance(P, Cell) and len(P) == 2
    net = openloop(_old_narx("newnarxsp", [P[0] if has_ranges else P, *arguments], keywords))
    if has_ranges:
        ranges = as_ranges(P[1], "The second PR")
        if len(ranges) != net.output.size:
            raise DataError(f"The second PR needs one row for each of {net.output.size} outputs.")
        net.inputs[2].range = ranges
    return initialised(net)


def sp2narx(net: Network) -> Network:
    """The old name of `closeloop`.

    Examples
    --------
    >>> sp2narx(narxnet()).numInputs
    1
    """
    return closeloop(net)
