"""Division functions, which share samples out among training, validation and testing."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from nntoolbox.arrays import Indices, round_half_up
from nntoolbox.dialect import in_script, position, worded
from nntoolbox.errors import SettingError, warn
from nntoolbox.functions.registry import Registry
from nntoolbox.releases import Release
from nntoolbox.streams import randperm

RATIOS = ("trainRatio", "valRatio", "testRatio")
POSITIONS = ("trainInd", "valInd", "testInd")


class Split(NamedTuple):
    """Three sets of positions, counted from 0."""

    train: Indices
    validation: Indices
    test: Indices


class Divider(NamedTuple):
    """``divide(count, param, release)`` makes the split, from the fields that it `takes`."""

    divide: Callable[[int, Any, Release], Split]
    takes: tuple[str, ...] = ()

    def defaults(self, release: Release) -> dict[str, Any]:
        """Return the starting value of `divideParam`."""
        values = release.ratios if self.takes == RATIOS else [np.arange(0)] * 3
        return dict(zip(self.takes, values))


def _shares(param: Any) -> list[float]:
    ratios = [param[name] for name in RATIOS]
    if not sum(ratios):
        raise SettingError("trainRatio, valRatio and testRatio are all 0.")
    return [ratio / sum(ratios) for ratio in ratios]


def cut(order: Indices, param: Any, rounding: Callable[[float], int]) -> Split:
    """Cut some positions into three runs as the ratios say, and sort each."""
    _, validation, test = (rounding(share * len(order)) for share in _shares(param))
    ends = [max(len(order) - validation - test, 0), len(order) - test]
    return Split(*map(np.sort, np.split(order, ends)))


def _at_random(count: int, param: Any, release: Release) -> Split:
    return cut(randperm(count), param, round_half_up)


def _in_blocks(count: int, param: Any, release: Release) -> Split:
    return cut(np.arange(count), param, round_half_up if release.rounds_blocks else math.floor)


def _interleaved(count: int, param: Any, release: Release) -> Split:
    """Deal each sample to the set that is furthest below its share."""
    shares = _shares(param)
    if release.swaps_interleaved:
        shares[1:] = shares[:0:-1]
    hands: list[list[int]] = [[], [], []]
    for sample in range(count):
        behind = [share - len(hand) / max(sample, 1) for share, hand in zip(shares, hands)]
        wanting = [lag if share else -math.inf for lag, share in zip(behind, shares)]
        hands[wanting.index(max(wanting))].append(sample)
    return Split(*(np.array(hand, dtype=np.intp) for hand in hands))


def _as_listed(count: int, param: Any, release: Release) -> Split:
    split = Split(*(np.array(param[name], dtype=np.intp).ravel() for name in POSITIONS))
    listed = np.concatenate(split)
    hint = worded(" Positions count from 0 here: subtract 1 from MATLAB's.", "")
    if listed.max(initial=-1) >= count:
        raise SettingError(
            f"divideind was given position {position(listed.max())}, but there are {count} "
            f"samples.{hint}"
        )
    if len(listed) and 0 not in listed and not in_script():
        warn(f"divideind leaves sample 0 out of every set.{hint}")
    return split


def undivided(count: int, *_: object) -> Split:
    """Give everything to training."""
    return Split(np.arange(count), np.arange(0), np.arange(0))


DIVIDERS = Registry(
    "division function",
    {
        "dividerand": Divider(_at_random, RATIOS),
        "divideblock": Divider(_in_blocks, RATIOS),
        "divideint": Divider(_interleaved, RATIOS),
        "divideind": Divider(_as_listed, POSITIONS),
        "dividetrain": Divider(undivided),
    },
)
