"""Sharing a network's data out among training, validation and testing."""

from typing import NamedTuple

import numpy as np

from nntoolbox.functions.division import DIVIDERS, Split, undivided
from nntoolbox.model.choices import TRAIN
from nntoolbox.model.network_data import Setup
from nntoolbox.model.problem import Mask
from nntoolbox.releases import Release


class Division(NamedTuple):
    """The positions in each set, and three masks over the target elements."""

    split: Split
    masks: Mask


def divide(setup: Setup, release: Release, shape: tuple[int, int, int]) -> Division:
    """Divide data of so many time steps, samples and target rows, as `divideMode` says."""
    steps, width, _ = shape
    units = {"time": (steps, 1, 1), "sampletime": (steps, width, 1), "value": shape}
    unit = units.get(setup.divideMode, (1, width, 1))
    count = unit[0] * unit[1] * unit[2]
    if setup.divide.fcn and setup.divideMode != "none":
        split = DIVIDERS[setup.divide.fcn].divide(count, setup.divide.param, release)
    else:
        split = undivided(count)
    train = setup.train
    validates = "max_fail" in TRAIN.defaults(train.fcn, release) and train.param["max_fail"]
    if release.merges_unused_validation and not validates:
        split = Split(np.union1d(split.train, split.validation), split.validation[:0], split.test)

    chosen = np.zeros((3, count), bool)
    for row, positions in zip(chosen, split):
        row[positions] = True
    masks = np.empty((3, steps, width, unit[2]), bool)
    masks[...] = chosen.reshape(3, *unit)
    return Division(split, masks.reshape(3, steps * width, -1).swapaxes(1, 2))
