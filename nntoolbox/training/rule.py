"""What a training rule is: a generator that yields the state of each epoch, from 0 on.

A rule never decides that enough epochs have passed, and never changes weights that it has
yielded. The loop simply stops asking.
"""

import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from types import SimpleNamespace
from typing import Any, NamedTuple

from nntoolbox.arrays import Array
from nntoolbox.releases import Release

Param = SimpleNamespace  # the fields of trainParam, the `release`, and the `getwb_order`


class Epoch(NamedTuple):
    """The weights of one epoch, with the figures to record."""

    weights: Array
    perf: float
    gradient: float = math.nan
    series: tuple[float, ...] = ()
    stop: str = ""  # a reason of the rule's own for not going on


Epochs = Iterator[Epoch]


def norm(vector: Array) -> float:
    """Return the Euclidean length, in a third of the time that `np.linalg.norm` takes."""
    return math.sqrt(vector.dot(vector))


@dataclass(frozen=True, eq=False)
class Trainer:
    """A rule, with its parameters and the series that it adds to the record.

    ``rule(objective, w, param)`` is an optimiser. If `uses_learners`, the rule is given a
    `LearningProblem` in place of the objective, and applies each weight's own learning function.
    """

    name: str
    rule: Callable[[Any, Array, Param], Epochs]
    own: Mapping[str, Any] = field(default_factory=dict)
    states: tuple[str, ...] = ("gradient", "val_fail")
    limits: tuple[str, ...] = ("goal", "min_grad", "max_fail")
    uses_learners: bool = False
    least_squares: bool = False
    returns_last: bool = False

    @property
    def series(self) -> list[str]:
        """The names of the values in `Epoch.series`."""
        return [name for name in self.states if name not in ("gradient", "val_fail")]

    def defaults(self, release: Release) -> dict[str, Any]:
        """Return the starting value of `trainParam`."""
        limits = {"goal": 0.0, "min_grad": 1e-6, "max_fail": release.max_fail}
        return {
            "showWindow": True,
            "showCommandLine": False,
            "show": 25,
            "epochs": release.epochs,
            "time": math.inf,
            **{name: limits[name] for name in self.limits},
            **self.own,
            **release.train_defaults.get(self.name, {}),
        }

    def __repr__(self) -> str:
        return self.name
