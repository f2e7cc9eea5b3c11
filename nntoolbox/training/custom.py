"""Trainers that users write."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

from nntoolbox.arrays import Array, Indices
from nntoolbox.engine.objective import Objective
from nntoolbox.errors import CallError, DataError
from nntoolbox.training.rule import Epoch, Epochs, Param, Trainer


class UsersObjective:
    """The training set's performance, for vectors in the order of `getwb`."""

    def __init__(self, objective: Objective, order: Indices) -> None:
        self._objective, self._order, self._back = objective, order, np.argsort(order)

    def reordered(self, w: Any) -> Array:
        """Return a checked copy of a vector, in the engine's order."""
        vector = np.asarray(w, dtype=np.float64).reshape(-1)
        if len(vector) != len(self._order):
            raise DataError(f"The network has {len(self._order)} weights, but got {len(vector)}.")
        return vector[self._back]

    def value(self, w: Any) -> float:
        """Return the performance."""
        return self._objective.value(self.reordered(w))

    def evaluate(self, w: Any) -> tuple[float, Array]:
        """Return the performance and its gradient."""
        perf, gradient = self._objective.evaluate(self.reordered(w))
        return perf, gradient[self._order]


UserRule = Callable[[UsersObjective, Array, Param], Iterator[Array]]


class TrainingFunction(Trainer):
    """A trainer of your own, for use wherever a name such as ``"trainlm"`` goes.

    `train` still divides the data, validates, stops and keeps the record.

    Parameters
    ----------
    rule
        A generator ``rule(objective, w, param)`` that yields new weights once an epoch. `w` is
        the vector of starting weights and biases, and `param` has the fields of `trainParam`.
        ``objective.value(w)`` is the performance on the training set, and
        ``objective.evaluate(w)`` is the performance and its gradient.
    **defaults
        Further fields of `trainParam`, with their defaults.

    Examples
    --------
    >>> def signed(objective, w, param):
    ...     while True:
    ...         perf, gradient = objective.evaluate(w)
    ...         w = w - param.step * np.sign(gradient)
    ...         yield w
    >>> TrainingFunction(signed, step=0.01)
    signed
    """

    def __init__(self, rule: UserRule, **defaults: Any) -> None:
        name = getattr(rule, "__name__", "custom")
        limits = ("goal", "max_fail")
        super().__init__(name, partial(_measured, rule), defaults, ("val_fail",), limits)


def _measured(rule: UserRule, objective: Objective, w: Array, param: Param) -> Epochs:
    yield Epoch(w, objective.value(w))
    users = UsersObjective(objective, param.getwb_order)
    proposals = rule(users, w[param.getwb_order], param)
    if not isinstance(proposals, Iterator):
        raise CallError("A training rule must be a generator: `yield w` once an epoch.")
    for w in map(users.reordered, proposals):
        yield Epoch(w, objective.value(w))
