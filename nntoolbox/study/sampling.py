"""Seeds, and sharing samples out so that each share has its part of every class."""

from typing import Any

import numpy as np

from nntoolbox.arrays import Array, Indices
from nntoolbox.errors import SettingError
from nntoolbox.model.data import whole_number
from nntoolbox.streams import Stream
from nntoolbox.study.measures import are_classes


def read_seed(seed: Any) -> int:
    """Return a seed that every generator takes."""
    if (number := whole_number(seed, "seed")) >= 2**32:
        raise SettingError(f"seed is at most 2**32 - 1, but got {number}.")
    return number


def shuffled(count: int, stream: Stream) -> Indices:
    """Return the positions of so many samples, in random order."""
    return np.argsort(stream.uniform(count), kind="stable")


def dealing_order(t: Array, stream: Stream) -> Indices:
    """Return the samples in random order, class by class if the targets are classes."""
    order = shuffled(t.shape[1], stream)
    return order[np.lexsort(t[:, order])] if are_classes(t) else order
