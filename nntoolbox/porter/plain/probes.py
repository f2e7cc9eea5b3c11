"""What a trial of a port reports to, so that a difference can be traced to its statement."""

from collections import Counter
from collections.abc import Callable
from typing import Any

import numpy as np

from nntoolbox.cells import Cell
from nntoolbox.matlab.syntax.tree import Statement
from nntoolbox.porter.checking.values import as_numbers, distance
from nntoolbox.porter.plain.context import Decisions
from nntoolbox.porter.plain.module import Draft
from nntoolbox.porter.plain.tracing import Run, is_sampled

_WRONG = 1e-6
_JUMP = 1e4  # rounding grows by less than this from one probe to the next
_SPARE_PASSES = 10_000
_TYPES = {"b": "bool", "i": "int", "u": "int", "f": "float"}


class Runaway(SystemExit):
    """A loop of the port goes on far longer than the script's."""


class Watcher:
    """Compares what statements assign with what they did in a traced run."""

    def __init__(self, draft: Draft, decisions: Decisions, run: Run) -> None:
        self.draft, self.decisions, self.run = draft, decisions, run
        self.suspect: Statement | None = None  # the first whose error is more than rounding's
        self._counts: Counter[Statement] = Counter()
        self._worst = 0.0

    def observe(self, number: int, value: Any) -> Any:
        """Note the form in which Python has a value."""
        if isinstance(value, Cell | list | tuple):
            form = "cell" if isinstance(value, Cell) else "list", 1
        elif isinstance(value, np.ndarray | np.generic | int | float):
            form = _TYPES.get(np.asarray(value).dtype.kind, "other"), np.ndim(value)
        else:
            form = "other", -1
        self.decisions.observed[self.decisions.sites[number]].add(form)
        return value

    def probe(self, number: int, values: Callable[[], dict[str, Any]]) -> None:
        statement = self.draft.probed[number]
        count = self._counts[statement] = self._counts[statement] + 1
        if count > 20 * self.run.counts[statement] + _SPARE_PASSES:
            self.suspect = self.suspect or statement
            raise Runaway("a loop does not end")
        if self.suspect or self._worst > _WRONG or not is_sampled(count):
            return
        if (expected := self.run.samples.get((statement, count))) is None:
            self.suspect = statement  # the script never came this way
            return
        for name, actual in values().items():
            error = self._error(name, expected[name], actual)
            if error > max(_WRONG, _JUMP * self._worst):
                self.suspect = statement
            self._worst = max(self._worst, error)

    def _error(self, name: str, expected: Any, actual: Any) -> float:
        if name not in self.draft.partial:
            is_paged = isinstance(actual, np.ndarray) and actual.ndim > 2 == np.ndim(expected)
            return distance(expected, actual[..., 0] if is_paged else actual)
        a, b = as_numbers(expected), as_numbers(actual)
        if a is None or b is None or not a.size or isinstance(expected, Cell):
            return 0
        a = a.ravel() if b.ndim == 1 else a.reshape(a.shape + (1,) * (b.ndim - a.ndim))
        return distance(a, b[tuple(map(slice, a.shape))]) if a.ndim == b.ndim else 0
