"""Networks whose neurons compete: competitive layers, self-organising maps and LVQ."""

from typing import Any

import numpy as np

from nntoolbox import releases, streams
from nntoolbox.arrays import Array
from nntoolbox.errors import DataError
from nntoolbox.functions.initialisation import INITIALISERS, Blank
from nntoolbox.functions.topology import DISTANCES, TOPOLOGIES
from nntoolbox.model.choices import Choice
from nntoolbox.model.configuration import configured, initialised
from nntoolbox.model.data import as_array, as_ranges, whole_number, whole_numbers
from nntoolbox.model.design import Layer, Weight
from nntoolbox.model.net import Network
from nntoolbox.model.param_checks import finite
from nntoolbox.model.ports import unbounded
from nntoolbox.model.signals import read_signals
from nntoolbox.toolbox.calls import by_slot, given_or
from nntoolbox.toolbox.families.assembly import (
    B1,
    IW,
    LW,
    UNKNOWN,
    assemble,
    filled,
    input_ranges,
    rule,
    with_names,
    with_pairs,
)
from nntoolbox.toolbox.old_forms import shown_as

__all__ = ["competlayer", "newc", "selforgmap", "newsom", "lvqnet", "newlvq", "nngenc"]

_MAP_PLOTS = "plotsomtop", "plotsomnc", "plotsomnd", "plotsomplanes", "plotsomhits", "plotsompos"
_ONLINE_FORM = "PR", "D", "TFCN", "DFCN", "OLR", "OSTEPS", "TLR", "TND"
_BATCH_FORM = "P", "D", "TFCN", "DFCN", "STEPS", "IN"


def _prototypes(learning: Choice, initFcn: str = "midpoint") -> Weight:
    return Weight(weightFcn="negdist", initFcn=initFcn, learning=learning)


def _competitive(ranges: Array, size: Any, kohonen: Any, conscience: Any) -> Network:
    layer = Layer((whole_number(size, "The number of neurons", least=1),), "compet")
    weights = {
        IW: _prototypes(rule("learnk", lr=kohonen)),
        B1: Weight(initFcn="initcon", learning=rule("learncon", lr=conscience)),
    }
    trainFcn = releases.current().unsupervised_trainer
    return initialised(assemble("Competitive Layer", ranges, [layer], weights, trainFcn))


@with_pairs
def competlayer(numClasses: Any = 5, kohonenLR: Any = 0.01, conscienceLR: Any = 0.001) -> Network:
    """Make a layer that finds clusters: ``train(net, P)`` moves each winner towards its sample.

    Parameters
    ----------
    numClasses
        The number of neurons.
    kohonenLR
        The learning rate of the weights.
    conscienceLR
        The learning rate of the biases, which favour neurons that seldom win.

    Examples
    --------
    >>> competlayer(3).layers[1].transferFcn
    'compet'
    """
    releases.current().require("has_modern_constructors", "competlayer")
    return _competitive(UNKNOWN, numClasses, kohonenLR, conscienceLR)


def newc(PR: Any, S: Any, KLR: Any = 0.01, CLR: Any = 0.001) -> Network:
    """Make a competitive layer whose neurons all start in the middle of the inputs' ranges.

    Parameters
    ----------
    PR
        The ranges of the inputs, as `minmax` gives them, or samples.
    S, KLR, CLR
        The number of neurons and the two learning rates, as for `competlayer`.

    Examples
    --------
    >>> newc([[0, 1], [0, 4]], 2).IW[1, 1]
    array([[0.5, 2. ],
           [0.5, 2. ]])
    """
    return with_names(_competitive(input_ranges(PR), S, KLR, CLR), PR)


def _map_layer(dimensions: Any, topologyFcn: Any, distanceFcn: Any) -> Layer:
    sizes = whole_numbers(dimensions, "The dimensions of a map", least=1)
    if not sizes:
        raise DataError("A map needs at least one dimension, as in [8, 8].")
    topology = TOPOLOGIES.choose(given_or(topologyFcn, "hextop"))
    distance = DISTANCES.choose(given_or(distanceFcn, "linkdist"))
    return Layer(sizes, "compet", topologyFcn=topology, distanceFcn=distance)


def _map(ranges: Array, layer: Layer, weight: Weight, trainFcn: str, **param: Any) -> Network:
    net = assemble("Self-Organizing Map", ranges, [layer], {IW: weight}, trainFcn, **param)
    net.plotFcns = _MAP_PLOTS
    return net


def _batch_map(layer: Layer, steps: Any, radius: Any) -> Network:
    learning = rule("learnsomb", steps=steps, init_neighborhood=radius)
    return _map(UNKNOWN, layer, _prototypes(learning, "initsompc"), "trainbu", epochs=200)


@with_pairs
def selforgmap(
    dimensions: Any = (8, 8),
    coverSteps: Any = 100,
    initNeighbor: Any = 3,
    topologyFcn: Any = "hextop",
    distanceFcn: Any = "linkdist",
) -> Network:
    """Make a self-organising map, which ``train(net, P)`` fits in 200 batch updates.

    Parameters
    ----------
    dimensions
        The number of neurons along each side.
    coverSteps
        The number of epochs in which the neighbourhood shrinks to a radius of 1.
    initNeighbor
        Its radius at the start.
    topologyFcn
        The layout: ``"hextop"``, ``"gridtop"`` or ``"randtop"``.
    distanceFcn
        The distance in that layout: ``"linkdist"``, ``"dist"``, ``"mandist"`` or ``"boxdist"``.

    Examples
    --------
    >>> selforgmap([2, 3]).layers[1].size
    6
    """
    releases.current().require("has_modern_constructors", "selforgmap")
    return _batch_map(_map_layer(dimensions, topologyFcn, distanceFcn), coverSteps, initNeighbor)


def _is_online_form(arguments: tuple[Any, ...], keywords: dict[str, Any]) -> bool:
    if keywords.keys() & {"STEPS", "IN"}:
        releases.current().require("has_data_forms", "The batch form of newsom")
        return False
    return (
        not releases.current().has_data_forms
        or bool(keywords.keys() & set(_ONLINE_FORM[4:]))
        or len(arguments) > len(_BATCH_FORM)
        or read_signals(arguments[0], "P").stacked.shape[1] == 2
        or any(np.any(as_array(given_or(fifth, 0), "OLR") % 1) for fifth in arguments[4:5])
    )


@shown_as(*_ONLINE_FORM, required=1)
def newsom(P: Any, *arguments: Any, **keywords: Any) -> Network:
    """Make a self-organising map, in either of MATLAB's two old forms.

    ``newsom(PR, D, TFCN, DFCN, OLR, OSTEPS, TLR, TND)`` learns after each sample.
    ``newsom(P, D, TFCN, DFCN, STEPS, IN)`` learns in batches, as `selforgmap` does.

    Parameters
    ----------
    P
        The ranges of the inputs, as `minmax` gives them, or samples.
    D, TFCN, DFCN
        The dimensions, layout and distance: ``[5, 8]``, ``"hextop"`` and ``"linkdist"``.
    OLR, OSTEPS
        The starting rate and the number of samples of the ordering phase: 0.9 and 1000.
    TLR, TND
        The starting rate and the radius of the tuning phase that follows: 0.02 and 1.
    STEPS, IN
        The epochs in which the neighbourhood shrinks, and its first radius: 100 and 3.

    Examples
    --------
    >>> newsom([[0, 1], [0, 1]], [3, 2]).IW[1, 1].shape
    (6, 2)
    """
    arguments = P, *arguments
    slots = _ONLINE_FORM if _is_online_form(arguments, keywords) else _BATCH_FORM
    call = by_slot("newsom", slots, arguments, keywords)
    dimensions, topology, distance, *rest = (given_or(call[x], None) for x in slots[1:])
    layer, ranges = _map_layer(given_or(dimensions, (5, 8)), topology, distance), input_ranges(P)
    if slots is _BATCH_FORM:
        samples = read_signals(P, "P").stacked
        return with_names(initialised(configured(_batch_map(layer, *rest), {0: samples}, {})), P)
    param = dict(zip(["order_lr", "order_steps", "tune_lr", "tune_nd"], rest))
    weight = _prototypes(rule("learnsom", **param))
    return initialised(_map(ranges, layer, weight, releases.current().unsupervised_trainer))


def _lvq(ranges: Array, size: Any, classes: int, lr: Any, learnFcn: Any) -> Network:
    layers = [Layer((whole_number(size, "The number of neurons", 1),), "compet"), Layer((classes,))]
    learning = rule(given_or(learnFcn, "learnlv1"), lr=given_or(lr, None))
    weights = {IW: _prototypes(learning), LW: Weight()}
    net = assemble("Learning Vector Quantization Network", ranges, layers, weights, "trainr")
    net.plotFcns.extend(["plotconfusion", "plotroc"])
    return net


@with_pairs
def lvqnet(hiddenSize: Any = 10, lvqLR: Any = 0.01, lvqLF: Any = "learnlv1") -> Network:
    """Make a classifier of prototypes, which the classes share as they share the targets.

    Its targets have one row for each class, as from `ind2vec`.

    Parameters
    ----------
    hiddenSize
        The number of prototypes.
    lvqLR
        The learning rate.
    lvqLF
        ``"learnlv1"``, or ``"learnlv2"``, which only refines a network that is already trained.

    Examples
    --------
    >>> lvqnet(4).layers[1].size
    4
    """
    releases.current().require("has_modern_constructors", "lvqnet")
    net = _lvq(UNKNOWN, hiddenSize, 0, lvqLR, lvqLF)
    net.output.processFcns = ["lvqoutputs"]
    net.layerWeights[2, 1].initFcn = "initlvq"
    return net


def newlvq(PR: Any, S1: Any, PC: Any, LR: Any = 0.01, LF: Any = "learnlv1") -> Network:
    """Make a learning vector quantisation network.

    Parameters
    ----------
    PR
        The ranges of the inputs, as `minmax` gives them, or samples.
    S1, LR, LF
        The number of prototypes, the learning rate and the rule, as for `lvqnet`.
    PC
        The share of the prototypes that each class gets. The shares add up to 1.

    Examples
    --------
    >>> newlvq([[0, 1]], 4, [0.75, 0.25]).LW[2, 1]
    array([[1., 1., 1., 0.],
           [0., 0., 0., 1.]])
    """
    shares = as_array(PC, "PC").ravel()
    if not (np.all(shares >= 0) and abs(shares.sum() - 1) < 1e-6):
        raise DataError(f"PC must be the classes' shares, which add up to 1, but got {shares}.")
    net = with_names(_lvq(input_ranges(PR), S1, len(shares), LR, LF), PR)
    prototypes = unbounded(net.design.layers[0].size)
    members = INITIALISERS["initlvq"](Blank(len(shares), prototypes, class_ratios=shares))
    return initialised(filled(net, {LW: members}))


def nngenc(X: Any, C: Any, N: Any, D: Any = 1.0) -> Array:
    """Return samples in normal clusters around random centres. The clusters take turns.

    Parameters
    ----------
    X
        The ranges in which the centres lie, one row for each input.
    C, N
        The number of clusters, and of samples in each.
    D
        The standard deviation within a cluster.

    Examples
    --------
    >>> nngenc([[0, 1], [0, 1]], 8, 10, 0.05).shape
    (2, 80)
    """
    low, high = np.hsplit(as_ranges(X, "X"), 2)
    clusters, each, deviation = whole_number(C, "C"), whole_number(N, "N"), finite(D, "D")
    centres = low + (high - low) * streams.current().uniform(len(low), clusters)
    return np.tile(centres, each) + deviation * streams.current().normal(len(low), clusters * each)
