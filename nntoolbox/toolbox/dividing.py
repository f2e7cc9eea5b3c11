"""The division functions, as users call them."""

import math
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from nntoolbox import releases
from nntoolbox.arrays import Indices
from nntoolbox.fields import Struct
from nntoolbox.functions.division import DIVIDERS, RATIOS, cut
from nntoolbox.model.choices import DIVIDE
from nntoolbox.model.data import as_array, first_outputs, whole_number
from nntoolbox.model.param_checks import fraction
from nntoolbox.model.problem import paired
from nntoolbox.model.signals import Signals, read_signals
from nntoolbox.options import split_pairs
from nntoolbox.streams import randperm
from nntoolbox.toolbox.calls import published
from nntoolbox.toolbox.queries import answer

__all__ = ["dividerand", "divideblock", "divideint", "divideind", "dividetrain", "dividevec"]

_FORMS = """

``trainInd, valInd, testInd = {name}(Q{own})``
gives positions counted from 0. With a matrix in place of the count `Q`, its three sets of
columns come first, and then the positions.
"""


def _public(name: str, doc: str, example: str) -> Callable[..., Any]:
    divider = DIVIDERS[name]

    def function(Q: Any, *arguments: Any, nargout: int | None = None, **keywords: Any) -> Any:
        if isinstance(Q, str) and not arguments:
            return answer(name, Q, DIVIDE)
        if len(arguments) == 1 and isinstance(arguments[0], Struct | Mapping):
            keywords = dict(arguments[0]) | keywords
            arguments = ()
        given = split_pairs(name, arguments, keywords, divider.takes)
        release = releases.current()
        choice = DIVIDE.choose(name, release, **{k: x for k, x in given.items() if x is not None})
        data = as_array(Q, "Q")
        count = whole_number(Q, "Q") if data.size == 1 else np.size(data, axis=-1)
        split = divider.divide(count, choice.param, release)
        parts = [] if data.size == 1 else [data[..., x] for x in split]
        return first_outputs([*parts, *split], nargout or len(parts) + 3, name)

    own = ", ".join(["", *divider.takes])
    return published(function, name, doc + _FORMS.format(name=name, own=own), example)


dividerand = _public(
    "dividerand",
    "Divide samples at random; by default 70, 15 and 15 in 100.",
    """
    >>> [len(positions) for positions in dividerand(20)]
    [14, 3, 3]
    """,
)
divideblock = _public(
    "divideblock",
    "Divide samples into three runs.",
    """
    >>> divideblock(5, 0.6, 0.2, 0.2)
    (array([0, 1, 2]), array([3]), array([4]))
    """,
)
divideint = _public(
    "divideint",
    "Divide samples by dealing them out in turn.",
    """
    >>> divideint(6, 0.5, 0.25, 0.25)
    (array([0, 3, 4]), array([1, 5]), array([2]))
    """,
)
divideind = _public(
    "divideind",
    "Divide samples as three lists of positions say.",
    """
    >>> divideind(4, [0, 1], [2], [3])
    (array([0, 1]), array([2]), array([3]))
    """,
)
dividetrain = _public(
    "dividetrain",
    "Give all samples to training.",
    """
    >>> dividetrain(3, nargout=1)
    array([0, 1, 2])
    """,
)


def dividevec(P: Any, T: Any, valRatio: Any, testRatio: Any = 0, *, nargout: int = 3) -> Any:
    """Return ``trainV, valV, testV``: random sets, the last two for `train`'s VV and TV.

    Each is a struct with the fields `P`, `T` and `indices`, which count from 0. The sizes of the
    validation and test sets are rounded down.

    Examples
    --------
    >>> trainV, valV, testV = dividevec(range(10), range(10), 0.2, 0.1)
    >>> len(trainV.P), len(valV.P), len(testV.P)
    (7, 2, 1)
    """
    inputs = read_signals(P, "P")
    targets = paired(inputs, read_signals(T, "T"))
    held_out = fraction(valRatio, "valRatio"), fraction(testRatio, "testRatio")
    rest = fraction(1 - sum(held_out), "The share that is left for training")
    split = cut(randperm(inputs.width), dict(zip(RATIOS, (rest, *held_out))), math.floor)
    sets = [Struct(P=_samples(inputs, k), T=_samples(targets, k), indices=k) for k in split]
    return first_outputs(sets, nargout, "dividevec")


def _samples(signals: Signals, positions: Indices) -> Any:
    """Return some of the samples at every time step, in the form that the data came in."""
    columns = np.add.outer(np.arange(signals.steps) * signals.width, positions).ravel()
    chosen = signals._replace(width=len(positions))
    return chosen.written(signals.stacked[:, columns], signals.sizes)
