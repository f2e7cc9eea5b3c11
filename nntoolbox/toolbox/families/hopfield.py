"""The Hopfield network, by the design of Li, Michel and Porod (1989)."""

import math
from typing import Any

import numpy as np

from nntoolbox.errors import DataError, warn
from nntoolbox.model.design import LAYER, Layer, Place, Weight
from nntoolbox.model.net import Network
from nntoolbox.toolbox.calls import as_samples
from nntoolbox.toolbox.families.assembly import B1, assemble, filled

__all__ = ["newhop"]

_STEP = 0.15  # of time, in the differential equation that the network samples
_DECAY = 10.0  # of whatever lies outside the plane through the patterns


def newhop(T: Any) -> Network:
    """Design a network whose state settles on the nearest of some stored patterns.

    It has no input. ``sim(net, Q, [], A)`` takes one step from each of the Q columns of `A`,
    and ``sim(net, [Q, TS], [], A)`` gives a `Cell` of TS steps. It may have other stable
    states besides the patterns.

    Parameters
    ----------
    T
        The patterns, as columns of −1 and 1. A vector is one pattern.

    Examples
    --------
    >>> net = newhop([[1, -1], [1, -1], [-1, 1]])
    >>> net([1, 20], [], [0.4, 0.1, 0.2])[-1].ravel()
    array([ 1.,  1., -1.])
    """
    patterns = as_samples(T, "T")
    if not (patterns.size and np.isfinite(patterns).all()):
        raise DataError("The patterns T must be columns of numbers, usually −1 and 1.")
    if np.array_equal(np.unique(patterns), [0, 1]):
        warn("The states settle at −1 and 1, so patterns of 0 and 1 are not stable. Try 2 * T - 1.")
    elif np.abs(patterns).max() > 1:
        warn("The states lie between −1 and 1, so they cannot settle on these patterns.")
    from scipy.linalg import orth

    size, last = len(patterns), patterns[:, -1:]
    basis = orth(patterns - last)
    along = basis @ basis.T
    across, fading = np.eye(size) - along, math.exp(-_DECAY * _STEP)
    W = math.exp(_STEP) * along + fading * across
    b = (1 + _DECAY) * (1 - fading) / _DECAY * across @ last

    loop = Place(0, LAYER, 0)
    weights = {loop: Weight(delays=(1,)), B1: Weight()}
    net = assemble("Hopfield Network", None, [Layer((size,), "satlins")], weights)
    return filled(net, {loop: W, B1: b})
