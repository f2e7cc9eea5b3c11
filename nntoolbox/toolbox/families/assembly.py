"""What the constructors of several families share."""

import inspect
from collections.abc import Mapping, Sequence
from functools import wraps
from typing import Any, cast

import numpy as np

from nntoolbox import releases
from nntoolbox.arrays import Array, row_ranges
from nntoolbox.dialect import try_transposing
from nntoolbox.errors import DataError, warn
from nntoolbox.fields import spelling
from nntoolbox.model.call_forms import F
from nntoolbox.model.choices import ADAPT, LEARN, PERFORM, TRAIN, Choice
from nntoolbox.model.configuration import named_after
from nntoolbox.model.data import as_ranges, refuse_infinity
from nntoolbox.model.design import BIAS, INPUT, LAYER, Design, Layer, Place, Weight
from nntoolbox.model.labels import is_labelled
from nntoolbox.model.net import Network
from nntoolbox.model.network_data import Setup
from nntoolbox.model.ports import Port, unbounded
from nntoolbox.model.problem import paired
from nntoolbox.model.signals import read_signals
from nntoolbox.options import require_count, split_pairs
from nntoolbox.toolbox.building import TRAINING_PLOTS

IW, LW, B1, B2 = Place(0, INPUT), Place(1, LAYER), Place(0, BIAS), Place(1, BIAS)

UNKNOWN = unbounded(0)  # the ranges of an input that is not yet configured


def with_pairs(constructor: F) -> F:
    """Let a constructor's last arguments be pairs, as in ``"topologyFcn", "gridtop"``."""
    names = list(inspect.signature(constructor).parameters)

    @wraps(constructor)
    def construct(*arguments: Any, **keywords: Any) -> Network:
        naming = (k for k, x in enumerate(arguments) if isinstance(x, str) and spelling(x, names))
        first = next(naming, len(arguments))
        require_count(constructor.__name__, first, 0, len(names))
        pairs = split_pairs(constructor.__name__, arguments[first:], keywords, names)
        return constructor(*arguments[:first], **{k: x for k, x in pairs.items() if x is not None})

    return cast(F, construct)


def assemble(
    name: str,
    ranges: Array | None,
    layers: Sequence[Layer],
    weights: Mapping[Place, Weight],
    trainFcn: str = "",
    performFcn: str = "mse",
    **trainParam: Any,
) -> Network:
    """Return a network with zero weights, whose output is its last layer.

    It has one input, or none if there are no `ranges`. Without `trainFcn` it does not adapt either.
    """
    release = releases.current()
    inputs = () if ranges is None else (Port("Input").spanning(ranges),)
    output = Port("Output").spanning(unbounded(layers[-1].size))
    design = Design(inputs, tuple(layers), weights, {len(layers) - 1: output})
    design.require_room()
    setup = Setup(
        name,
        train=TRAIN.choose(trainFcn, release, **trainParam),
        perform=PERFORM.choose(performFcn, release),
        adapt=ADAPT.choose(trainFcn and release.adapt_fcn, release),
        plotFcns=TRAINING_PLOTS if trainFcn else (),
    )
    return Network(design, setup)


def filled(net: Network, matrices: Mapping[Place, Any]) -> Network:
    """Put designed weights into a new network."""
    for place, matrix in matrices.items():
        net.design.slots[place].of(net.flat)[...] = matrix
    return net


def with_names(net: Network, P: Any, T: Any = None) -> Network:
    """Return a new network with the names of the rows of the data that it was made from."""
    X, targets = (read_signals(x, "The data") if is_labelled(x) else None for x in (P, T))
    return named_after(net, X, targets)


def rule(learnFcn: Any, **param: Any) -> Choice:
    """Return a learning function, with defaults for the parameters that are None."""
    given = {name: value for name, value in param.items() if value is not None}
    return LEARN.choose(learnFcn, releases.current(), **given)


def input_ranges(P: Any) -> Array:
    """Read the first argument of an old constructor: ranges, or since R2007b also samples."""
    x = read_signals(P, "P").stacked
    refuse_infinity(x, "P")
    if x.shape[1] < 2 or not len(x):
        raise DataError(f"P needs ranges, or at least two samples. {try_transposing('P')}")
    return as_ranges(row_ranges(x) if releases.current().has_data_forms else x, "PR")


def complete_samples(P: Any, T: Any) -> tuple[Array, Array]:
    """Return the inputs and targets to design a network from, without samples that hold NaN."""
    inputs = read_signals(P, "P")
    x, t = inputs.stacked, paired(inputs, read_signals(T, "T")).stacked
    if x.shape[1] == 1 and len(x) == len(t) > 1:
        raise DataError(
            f"P and T are single columns of {len(x)}, which is one sample: too few to design a "
            f"network from. {try_transposing('P', 'T')}"
        )
    if refuse_infinity(x, "P") | refuse_infinity(t, "T"):
        known = ~(np.isnan(x).any(axis=0) | np.isnan(t).any(axis=0))
        if known.any() and not known.all():
            warn(f"{np.sum(~known)} of the {known.size} samples hold NaN, and are left out.")
        x, t = x[:, known], t[:, known]
    if not (x.size and t.size):
        raise DataError("There is no sample to design a network from: P or T is empty or all NaN.")
    return x, t
