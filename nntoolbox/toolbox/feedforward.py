"""Constructors of feed-forward networks, in three generations of syntax."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from nntoolbox import releases, streams
from nntoolbox.cells import Cell
from nntoolbox.dialect import literal
from nntoolbox.errors import CallError, DataError, warn
from nntoolbox.model.choices import PERFORM
from nntoolbox.model.configuration import configured, initialised, named_after
from nntoolbox.model.data import as_matrix, as_ranges, is_empty, whole_numbers
from nntoolbox.model.design import Design
from nntoolbox.model.net import Network
from nntoolbox.model.network_data import Setup
from nntoolbox.model.signals import read_signals
from nntoolbox.model.views import as_list
from nntoolbox.toolbox.building import TRAINING_PLOTS, chain
from nntoolbox.toolbox.calls import by_slot, given_or
from nntoolbox.toolbox.old_forms import DATA_FORM, RANGE_FORM, in_both_forms
from nntoolbox.training.rule import Trainer

__all__ = [
    "feedforwardnet",
    "fitnet",
    "patternnet",
    "cascadeforwardnet",
    "newff",
    "newcf",
    "newfit",
    "newpr",
    "network",
]


def _names_functions(value: Any) -> bool:
    """Whether an argument is what MATLAB would have as a cell of names."""
    items = as_list(value) if not isinstance(value, np.ndarray) or value.dtype.kind in "UO" else []
    return (isinstance(value, Cell) and not items) or any(
        isinstance(item, str) or callable(item) for item in items
    )


def _names_trainer(value: Any) -> bool:
    name = getattr(value, "__name__", value)
    return isinstance(value, Trainer) or (
        isinstance(name, str) and name.lower().startswith("train")
    )


def is_range_form(arguments: Sequence[Any], keywords: dict[str, Any]) -> bool:
    """Tell ``newff(PR, S, ...)`` from ``newff(P, T, ...)``."""
    if "PR" in keywords or "P" in keywords or "T" in keywords:
        return "PR" in keywords
    if len(arguments) >= 4 and _names_trainer(arguments[3]):  # even where `{}` has become `[]`
        return _names_functions(arguments[2]) or is_empty(arguments[2])
    if len(arguments) >= 3:
        return _names_functions(arguments[2])
    if len(arguments) < 2 or "S" in keywords:
        return len(arguments) < 2
    if isinstance(arguments[0], Cell) or isinstance(arguments[1], Cell):
        return False
    first, second = as_matrix(arguments[0], "P")[0], as_matrix(arguments[1], "T")[0]
    return len(second) == 1 and (first.shape[1] == 2 or first.shape[1] != second.shape[1])


def old_style(
    function: str,
    arguments: Sequence[Any],
    keywords: dict[str, Any],
    trainFcn: str = "trainlm",
    cascade: bool = False,
) -> Network:
    """Build a network from either form of `newff`'s arguments. Its weights are still zero."""
    slots = RANGE_FORM if is_range_form(arguments, keywords) else DATA_FORM
    form = f"{function}({', '.join(slots)})"
    call = by_slot(function, slots, arguments, keywords)
    if any(call[x] is None for x in slots[:2]):
        raise CallError(f"Expected {form}, or at least its first two arguments.")
    sizes = whole_numbers(given_or(call["S"], ()), f"The layer sizes S in {form}", least=1)
    transfers = as_list(call["TF"])
    common = {
        "trainFcn": given_or(call["BTF"], trainFcn),
        "learnFcn": given_or(call["BLF"], "learngdm"),
        "performFcn": given_or(call["PF"], "mse"),
        "cascade": cascade,
    }
    if slots is RANGE_FORM:
        ranges = as_ranges(call["PR"], f"PR in {form}")
        if not sizes or 0 < len(transfers) < len(sizes) or not len(ranges):
            raise DataError(
                f"{form} needs an input, and one transfer function for each layer, the output "
                f"layer too. Got {len(ranges)} inputs, {len(sizes)} sizes and "
                f"{len(transfers)} functions."
            )
        if surplus := transfers[len(sizes) :]:
            warn(f"TF in {form} is longer than S, so {literal(surplus)} is ignored.")
        transfers = transfers[: len(sizes)] or ["tansig"] * len(sizes)
        return chain(sizes, transfers, ranges=ranges, **common)

    releases.current().require("has_data_forms", f"{function}(P, T, ...)")
    transfers = [*transfers, *(["tansig"] * len(sizes) + ["purelin"])[len(transfers) :]]
    scaling = ["removeconstantrows", "mapminmax"]
    processing = (
        ["fixunknowns", *scaling] if call["IPF"] is None else call["IPF"],
        scaling if call["OPF"] is None else call["OPF"],
    )
    net = chain([*sizes, 0], transfers[: len(sizes) + 1], processing=processing, **common)
    net.divideFcn = "dividerand" if call["DDF"] is None else call["DDF"]
    net.plotFcns = [*net.plotFcns, "plotregression"]
    P, T = read_signals(call["P"], "P"), read_signals(call["T"], "T")
    return named_after(configured(net, {0: P.stacked}, {len(sizes): T.stacked}, keep=True), P, T)


@in_both_forms
def newff(*arguments: Any, **keywords: Any) -> Network:
    """Make a feed-forward network and initialise it, in either of MATLAB's two old forms.

    ``newff(PR, S, TF, BTF, BLF, PF)`` has no processing and no division of the data. `S`
    includes the output layer, and every `TF` defaults to ``"tansig"``, the last one too.

    ``newff(P, T, S, TF, BTF, BLF, PF, IPF, OPF, DDF)`` scales its inputs and targets as `P` and
    `T` suggest, and divides the data at random. `S` lists the hidden layers alone, and the
    output layer defaults to ``"purelin"``.

    Parameters
    ----------
    PR
        The least and greatest value of each input, as `minmax` gives them.
    P, T
        Inputs and targets, with samples in columns.
    S
        The numbers of neurons.
    TF
        A list of transfer functions.
    BTF, BLF, PF
        The training, learning and performance functions: ``"trainlm"``, ``"learngdm"``, ``"mse"``.
    IPF, OPF, DDF
        The input and output processing functions, and the division function.

    Examples
    --------
    >>> net = newff([[0, 1], [0, 1]], [3, 1], ["logsig", "purelin"], "traingdx")
    >>> net.IW[1, 1].shape
    (3, 2)
    """
    return initialised(old_style("newff", arguments, keywords))


@in_both_forms
def newcf(*arguments: Any, **keywords: Any) -> Network:
    """As `newff`, but the input and each layer feed all later layers.

    Examples
    --------
    >>> newcf([[0, 1]], [3, 1], ["tansig", "purelin"]).inputConnect
    [1; 1]
    """
    return initialised(old_style("newcf", arguments, keywords, cascade=True))


@in_both_forms
def newfit(*arguments: Any, **keywords: Any) -> Network:
    """As `newff`, for fitting a function.

    Examples
    --------
    >>> newfit([0, 1, 2], [0, 1, 4], 5).IW[1, 1].shape
    (5, 1)
    """
    releases.current().require("has_data_forms", "newfit")
    net = initialised(old_style("newfit", arguments, keywords))
    net.plotFcns.append("plotfit")
    return net


@in_both_forms
def newpr(*arguments: Any, **keywords: Any) -> Network:
    """As `newff`, but with a tansig output layer and trainscg, whatever the arguments say.

    Examples
    --------
    >>> newpr([0, 1, 2], [[1, 0, 0], [0, 1, 1]], 5).trainFcn
    'trainscg'
    """
    releases.current().require("has_data_forms", "newpr")
    net = initialised(old_style("newpr", arguments, keywords))
    net.layers[-1].transferFcn = "tansig"
    net.trainFcn = "trainscg"
    net.plotFcns = [*TRAINING_PLOTS, "plotconfusion", "plotroc"]
    return net


def modern(
    function: str, name: str, hiddenSizes: Any, trainFcn: Any, cascade: bool = False
) -> Network:
    """Build what `feedforwardnet` and the like share. The weights are still zero."""
    release = releases.current()
    release.require("has_modern_constructors", function)
    sizes = whole_numbers(hiddenSizes, f"hiddenSizes in {function}(hiddenSizes, ...)", least=1)
    transfers, processing = ["tansig"] * len(sizes) + ["purelin"], release.processing
    net = chain(
        [*sizes, 0],
        transfers,
        trainFcn=trainFcn,
        processing=(processing, processing),
        cascade=cascade,
    )
    net.name, net.divideFcn = name, "dividerand"
    net.plotFcns = [*TRAINING_PLOTS, "ploterrhist", "plotregression"]
    return net


def feedforwardnet(hiddenSizes: Any = 10, trainFcn: Any = "trainlm") -> Network:
    """Make a network of tansig hidden layers and a linear output layer.

    `train` or `configure` takes the other sizes from the data. The network scales its inputs
    and targets with `mapminmax`, and divides the data 70/15/15 at random.

    Parameters
    ----------
    hiddenSizes
        The number of hidden neurons, or a list with one number for each hidden layer.
    trainFcn
        The training function.

    Examples
    --------
    >>> feedforwardnet([10, 8]).numLayers
    3
    """
    return initialised(
        modern("feedforwardnet", "Feed-Forward Neural Network", hiddenSizes, trainFcn)
    )


def fitnet(hiddenSizes: Any = 10, trainFcn: Any = "trainlm") -> Network:
    """As `feedforwardnet`, for fitting a function.

    Examples
    --------
    >>> fitnet([8, 4], "trainbr").layers[2].size
    4
    """
    net = modern("fitnet", "Function Fitting Neural Network", hiddenSizes, trainFcn)
    net.plotFcns.append("plotfit")
    return initialised(net)


def cascadeforwardnet(hiddenSizes: Any = 10, trainFcn: Any = "trainlm") -> Network:
    """As `feedforwardnet`, but the input and each layer feed all later layers.

    Examples
    --------
    >>> cascadeforwardnet(5).inputConnect
    [1; 1]
    """
    name = "Cascade-Forward Neural Network"
    return initialised(modern("cascadeforwardnet", name, hiddenSizes, trainFcn, cascade=True))


def patternnet(
    hiddenSizes: Any = 10, trainFcn: Any = "trainscg", performFcn: Any = None
) -> Network:
    """Make a classifier, whose targets have one row for each class, as from `ind2vec`.

    Parameters
    ----------
    hiddenSizes, trainFcn
        As for `feedforwardnet`.
    performFcn
        ``"crossentropy"``, on a softmax output layer. Before R2013b, ``"mse"`` on tansig.

    Examples
    --------
    >>> patternnet(5).layers[2].transferFcn
    'softmax'
    """
    release = releases.current()
    net = modern("patternnet", "Pattern Recognition Neural Network", hiddenSizes, trainFcn)
    net.performFcn = given_or(performFcn, release.pattern_performance)
    net.layers[-1].transferFcn = release.pattern_output
    if release.pattern_output == "softmax":
        net.output.processFcns = []
    net.plotFcns = [*TRAINING_PLOTS, "ploterrhist", "plotconfusion", "plotroc"]
    streams.current().uniform(release.pattern_draws)  # MATLAB's uses these up too
    return initialised(net)


def network(
    numInputs: Any = 0,
    numLayers: Any = 0,
    biasConnect: Any = None,
    inputConnect: Any = None,
    layerConnect: Any = None,
    outputConnect: Any = None,
    targetConnect: Any = None,
) -> Network:
    """Make a network with any connections, whose sizes and functions you then assign.

    Parameters
    ----------
    numInputs, numLayers
        The numbers of separate inputs and of layers.
    biasConnect, outputConnect
        For each layer, whether it has a bias, and whether it is an output.
    inputConnect, layerConnect
        For each layer (rows), whether each input or layer (columns) feeds it.
    targetConnect
        Old releases' name for the outputs that have targets.

    Examples
    --------
    >>> net = network(1, 2, [1, 0], [1, 0], [[0, 0], [1, 0]], [0, 1])
    >>> net.layers[1].size = 5
    >>> net.layerConnect
    [0 0; 1 0]
    """
    release = releases.current()
    setup = Setup(perform=PERFORM.choose("mse", release))
    net = Network(Design(), setup)
    net.numInputs, net.numLayers = numInputs, numLayers
    connections = {
        "biasConnect": biasConnect,
        "inputConnect": inputConnect,
        "layerConnect": layerConnect,
        "outputConnect": outputConnect,
    }
    if not is_empty(targetConnect):
        net.outputConnect = targetConnect  # which checks it, even if outputConnect replaces it
    for name, value in connections.items():
        if not is_empty(value):
            setattr(net, name, value)
    return net
