"""Splitting samples into sets for training and for testing."""

from collections.abc import Callable, Mapping
from typing import Any, Literal

import numpy as np

from nntoolbox import streams
from nntoolbox.errors import CallError, warn
from nntoolbox.matlab.registry import builtin, method
from nntoolbox.matlab.storable import storable
from nntoolbox.matlab.toolboxes.stats.columns import is_given, real
from nntoolbox.matlab.toolboxes.stats.groups import MISSING, groups_of, shared_groups
from nntoolbox.matlab.values.array import wrap
from nntoolbox.matlab.values.bases import MatlabError, Opaque
from nntoolbox.matlab.values.dtypes import (
    Data,
    checked,
    class_of,
    flat,
    is_text,
    kind_of,
    num,
    number,
    shape_of,
    text,
    whole,
)
from nntoolbox.options import Word, choose

_TRAINING_ONLY = 0  # the set of a sample that is never tested
_TITLES = {
    "kfold": "K-fold cross validation partition",
    "holdout": "Hold-out cross validation partition",
    "leaveout": "Leave-one-out cross validation partition",
    "resubstitution": "Resubstitution (no partition of data)",
}


def _classes(x: Any) -> Data:
    """Return the class of each sample, given their labels or only their count."""
    if shape_of(x) != (1, 1) or kind_of(x) not in "fiu":
        return groups_of(x).codes
    if whole(x) < 1:
        raise MatlabError("The count of samples must be positive.")
    return np.zeros(checked([whole(x)]), int)


def _folds(classes: Data, count: float) -> Data:
    """Deal the shuffled samples of one class after another into folds, numbered from 1."""
    folds = 1 + np.arange(1, len(classes) + 1) % int(count)
    if not classes.any():
        return folds[streams.randperm(len(classes))]
    return folds[(classes + streams.current().uniform(len(classes))).argsort().argsort()]


def _held_out(classes: Data, count: float) -> Data:
    """Give `count` samples, rounded down, the set 1. Each class has its share of them."""
    sizes = np.bincount(classes)
    shares = (sizes * count / len(classes) + 1e-9).astype(int)
    if spare := int(count + 1e-9) - shares.sum():
        shuffled = streams.randperm(len(sizes))
        shuffled = shuffled[shares[shuffled] < sizes[shuffled]]
        # Classes that would not be tested at all come first.
        shares[shuffled[(shares[shuffled] > 0).argsort(stable=True)][:spare]] += 1
    sets = np.full(len(classes), _TRAINING_ONLY)
    for label, share in enumerate(shares):
        members = np.flatnonzero(classes == label)
        sets[members[streams.randperm(len(members))[:share]]] = 1
    return sets


_DRAWS: dict[str, Callable[[Data, float], Data]] = {
    "kfold": _folds,
    "holdout": _held_out,
    "leaveout": lambda classes, _: streams.randperm(len(classes)) + 1,
    "resubstitution": lambda classes, _: np.ones(len(classes), int),
}


@storable("cvpartition")
class Partition(Opaque):
    """What `cvpartition` makes: for each sample, the number of the set that tests it."""

    _class = "cvpartition"

    def __init__(self, kind: str, classes: Data, amount: float, sets: Data | None = None) -> None:
        """Without `sets`, they are drawn. `amount` is the count of folds or of samples to test."""
        self._kind, self._classes, self._amount = kind, classes, amount
        self._is_used = classes != MISSING
        self._sets = np.full(len(classes), _TRAINING_ONLY) if sets is None else sets
        if sets is None:
            self._sets[self._is_used] = _DRAWS[kind](classes[self._is_used], amount)

    def _stored(self) -> dict[str, Any]:
        parts = self._kind, self._classes, self._amount, self._sets
        return dict(zip(("kind", "classes", "amount", "sets"), map(wrap, parts)))

    @classmethod
    def _restored(cls, fields: Mapping[str, Any]) -> "Partition":
        kind = choose("cvpartition", text(fields["kind"]), _DRAWS)
        classes, sets = (flat(num(fields[name])).astype(int) for name in ("classes", "sets"))
        return cls(kind, classes, number(fields["amount"]), sets)

    def _properties(self) -> dict[str, Any]:
        tested = np.bincount(self._sets)[1:]
        trained = tested if self._kind == "resubstitution" else self._is_used.sum() - tested
        return {
            "Type": self._kind,
            "NumObservations": len(self._sets),
            "NumTestSets": len(tested),
            "TrainSize": trained,
            "TestSize": tested,
            "IsCustom": False,
        }

    def _names(self) -> list[str]:
        return list(self._properties())

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        known, name = self._properties(), "NumObservations" if name == "N" else name
        return wrap(known[name]) if name in known else super().__getattr__(name)

    def _equals(self, other: "Partition") -> bool:
        return self._kind == other._kind and np.array_equal(self._sets, other._sets)

    def __repr__(self) -> str:
        lines = [_TITLES[self._kind]]
        for name, value in list(self._properties().items())[1:-1]:
            shown = "  ".join(map(str, np.ravel(value)[:10]))
            if np.size(value) > 10:
                shown += " ..."
            lines.append(f"{name:>18}: {shown}")
        return "\n".join(lines)


@builtin(refuses="CustomPartition GroupingVariables")
def cvpartition(
    samples: Any,
    *,
    KFold: int | None = None,
    HoldOut: float | None = None,
    kind: Word[Literal["LeaveOut", "Resubstitution"]] | None = None,
    Stratify: bool | None = None,
) -> Partition:
    """Split samples at random, for ``training(c, k)`` and ``test(c, k)``.

    `samples` is their count, or their labels, in which case each set has its share of every class.
    'HoldOut' is the fraction or the count to test. With no method, there are 10 folds.
    """
    if sum(option is not None for option in (KFold, HoldOut, kind)) > 1:
        raise CallError("cvpartition takes one of KFold, HoldOut, LeaveOut and Resubstitution.")
    classes = _classes(samples)
    if Stratify and len(classes) > 1 and shape_of(samples) == (1, 1):
        raise CallError("cvpartition needs labels in order to stratify, but got a count.")
    if Stratify is False:
        classes = np.minimum(classes, 0)
    count = int((classes != MISSING).sum())
    if count < 2:
        raise MatlabError("cvpartition needs two or more samples.")
    if count < len(classes):
        warn(f"cvpartition puts the {len(classes) - count} samples without a label in no set.")
    if kind:
        return Partition(kind.lower(), classes, count)
    if HoldOut is not None:
        tested = HoldOut * count if HoldOut < 1 else whole(HoldOut)
        if not 1 <= tested + 1e-9 < count:
            raise MatlabError(f"'HoldOut' must leave some of the {count} samples in each set.")
        return Partition("holdout", classes, tested)
    folds = 10 if KFold is None else KFold
    if folds < 2:
        raise MatlabError("'KFold' needs two or more folds.")
    if folds > count:
        warn(f"There are only {count} samples, so cvpartition makes {count} folds.")
    return Partition("kfold", classes, min(folds, count))


def _checked(x: Any) -> Partition:
    if not isinstance(x, Partition):
        raise MatlabError(f"Expected what cvpartition gives, but got a {class_of(x)}.")
    return x


@builtin()
@method(Partition)
def test(partition: Partition, sets: Any = None) -> Data:
    """Tell which samples are in a test set: with a column for each of several sets, or 'all'."""
    every = np.arange(1, _checked(partition)._sets.max() + 1)
    if is_text(sets):
        choose("test", text(sets), ["all"])
    elif sets is None and len(every) > 1:
        raise MatlabError(f"Say which of the {len(every)} sets is meant, as in test(c, 1).")
    chosen = every if sets is None or is_text(sets) else flat(real("test", sets))
    if not np.isin(chosen, every).all():
        raise MatlabError(f"The sets of this partition are numbered from 1 to {len(every)}.")
    return partition._sets[:, np.newaxis] == chosen


@builtin()
@method(Partition)
def training(partition: Partition, sets: Any = None) -> Data:
    """Tell which samples are in a training set. The sets are given as for ``test``."""
    tested = test(partition, sets)
    return tested if partition._kind == "resubstitution" else ~tested & partition._is_used[:, None]


@builtin()
@method(Partition)
def repartition(partition: Partition) -> Partition:
    """Return a partition of the same kind, drawn afresh."""
    return Partition(_checked(partition)._kind, partition._classes, partition._amount)


@builtin(refuses="Min Resubstitution")
def crossvalind(
    kind: Literal["Kfold", "HoldOut", "LeaveMOut"],
    samples: Any,
    amount: Any = None,
    *,
    Classes: Any = None,
) -> Any:
    """Give each sample a fold ('Kfold'), or else tell which are for training and for testing.

    `samples` is their count or their labels. Only the labels among 'Classes' are used.
    """
    classes = _classes(samples)
    if Classes is not None:
        (classes, wanted), _ = shared_groups(samples, Classes)
        classes = np.where(np.isin(classes, wanted), classes, MISSING)
    defaults = {"Kfold": 5, "HoldOut": 0.5, "LeaveMOut": 1}
    size = number(amount) if is_given(amount) else defaults[kind]
    is_count = kind != "HoldOut"
    if not (whole(size) > 0 if is_count else 0 < size < 1):
        raise MatlabError(f"{kind} needs a {'positive count' if is_count else 'fraction'}.")
    folds, trained = np.zeros((len(classes), 1)), np.zeros((len(classes), 1), bool)
    for label in np.unique(classes[classes != MISSING]):
        members = np.flatnonzero(classes == label)
        count = len(members)
        if kind == "Kfold":
            places = np.ceil(size * np.arange(1, count + 1) / count).astype(int)
            numbers = streams.randperm(whole(size)) + 1
            folds[members[streams.randperm(count)], 0] = numbers[places - 1]
        else:
            shuffled = members[streams.randperm(count)]
            tested = int(size * (1 if is_count else count))
            folds[shuffled[:tested]], trained[shuffled[tested:]] = 1, True
    return folds if kind == "Kfold" else (trained, folds == 1)
