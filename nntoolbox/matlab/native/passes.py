"""The values that a ``for`` loop runs through, in a form that either way of running can take up."""

from collections.abc import Iterable
from typing import Any, Self

import numpy as np

from nntoolbox.matlab.runtime.statements import LoopValues
from nntoolbox.matlab.values.array import Matrix, held
from nntoolbox.matlab.values.dtypes import Data

ENDLESS = range(2**53)  # the passes of a while loop
UNFIT = "unfit"  # how compiled code ends if it has done nothing
_LONGEST_ROW = 2**20


class Passes:
    """A range, or the columns of a table that lies in MATLAB's order. `done` have begun."""

    def __init__(self, values: range | Data, done: int = 0) -> None:
        self.values, self.done = values, done
        self.count = len(values) if isinstance(values, range) else values.shape[1]
        self.rows = None if isinstance(values, range) else len(values)

    @classmethod
    def of(cls, values: Iterable[Any]) -> Self | None:
        """Return the passes for what the ordinary way would run through, if it is real doubles."""
        values = values.source if isinstance(values, LoopValues) else values
        if isinstance(values, range):
            return cls(values)
        if isinstance(values, cls):
            return values
        if isinstance(values, list | tuple) and all(type(x) is float for x in values[:1]):
            return cls(np.array(values, float, ndmin=2))
        if type(values) is Matrix and values._data.size:
            return cls(np.array(values._data, order="F"))
        return None

    @classmethod
    def in_a_row(cls, values: Iterable[Any]) -> Self | None:
        """As `of`, but only as a table of one row."""
        passes = cls.of(values)
        if passes and isinstance(counted := passes.values, range) and len(counted) <= _LONGEST_ROW:
            return cls(
                np.arange(counted.start, counted.stop, counted.step, dtype=float)[np.newaxis]
            )
        return passes if passes and passes.rows == 1 else None

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> Any:
        k, values = self.done, self.values
        if k >= self.count:
            raise StopIteration
        self.done = k + 1
        if isinstance(values, range):
            return float(values[k])
        return values.item(k) if self.rows == 1 else held(values[:, k : k + 1].copy())

    def rest(self) -> Iterable[Any]:
        """Return the values of the passes that have not begun, as quickly as they can be given."""
        return map(float, self.values[self.done :]) if isinstance(self.values, range) else self
