"""An input or an output of a network: its range, and the processing fitted to it."""

from collections.abc import Callable
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import Any

import numpy as np

from nntoolbox.arrays import Array, row_ranges
from nntoolbox.fields import Struct
from nntoolbox.functions.processing import PROCESSORS, Maps
from nntoolbox.model.choices import Choice
from nntoolbox.model.data import is_finite, refuse_infinity


class Immutable:
    """A frozen dataclass, which copies of a network share, with all that it has worked out."""

    def __getstate__(self) -> dict[str, Any]:
        return {x.name: getattr(self, x.name) for x in fields(self)}  # type: ignore[arg-type]


def unbounded(size: int) -> Array:
    """Return the ranges of signals about which only the number is known."""
    return np.tile([-np.inf, np.inf], (size, 1))


@dataclass(frozen=True, eq=False)
class Port(Immutable):
    """There is one of `settings` for each of `processes`, or None until they are fitted."""

    name: str
    processes: tuple[Choice, ...] = ()
    range: Array = field(default_factory=lambda: unbounded(0))
    processed_range: Array = field(default_factory=lambda: unbounded(0))
    settings: tuple[Struct, ...] | None = None
    example: Array | None = None  # the data that it was configured from, where they are kept
    names: tuple[str, ...] = ()  # of the rows, from labelled data
    userdata: Any = None
    feedback_layer: int | None = None  # an input: the layer whose past targets it receives
    feedback_mode: str = "none"  # an output: "open" or "closed" if it is fed back
    feedback_delay: int = 0

    @property
    def size(self) -> int:
        """The number of rows before processing, or 0 until `configure` sets it."""
        return 0 if self.settings is None else len(self.range)

    def fitted(self, x: Array, keep: bool = False) -> "Port":
        """Return the port configured from samples, which it may `keep`."""
        ranges = row_ranges(x)
        processors = [PROCESSORS[process.fcn] for process in self.processes]
        sees_samples = any(p.needs_samples or p.needs_gaps for p in processors)
        values, settings = x if sees_samples else ranges, []
        for processor, process in zip(processors, self.processes):
            param = {name: process.param[name] for name in processor.defaults}
            settings.append(processor.fit(values, **param))
            if not settings[-1].no_change:
                with np.errstate(invalid="ignore"):  # ranges may be infinite
                    values = processor.maps(settings[-1]).apply(values)
        example = x.copy() if keep else None
        processed = row_ranges(values)
        port = replace(self, range=ranges, processed_range=processed, settings=tuple(settings))
        return replace(port, example=example, names=self.names if len(x) == self.size else ())

    def spanning(self, ranges: Array) -> "Port":
        """Return the port configured from ranges alone, if its processing allows that."""
        if not len(ranges) or any(PROCESSORS[p.fcn].needs_samples for p in self.processes):
            return Port(self.name, self.processes, **self._roles())
        return self.fitted(ranges)

    def processing(self, processes: tuple[Choice, ...]) -> "Port":
        """Return the port with other processing, fitted as far as it can be."""
        port = replace(self, processes=processes)
        if self.example is not None:
            return port.fitted(self.example, keep=True)
        had_gaps = any("unknown" in ps and not ps.no_change for ps in self.settings or ())
        return port.spanning(unbounded(0) if had_gaps else self.range)  # ranges show no gaps

    def _roles(self) -> dict[str, Any]:
        names = "userdata", "feedback_layer", "feedback_mode", "feedback_delay"
        return {name: getattr(self, name) for name in names}

    @cached_property
    def maps(self) -> list[Maps]:
        """The processing functions that change anything, in order."""
        pairs = zip(self.processes, self.settings or ())
        return [PROCESSORS[process.fcn].maps(ps) for process, ps in pairs if not ps.no_change]

    def apply(self, x: Array) -> Array:
        """Return `x` in the units of the network's inside."""
        for step in self.maps:
            x = step.apply(x)
        return x

    def reverse(self, y: Array) -> Array:
        """Return `y` in the user's units."""
        for step in reversed(self.maps):
            y = step.reverse(y)
        return y

    @cached_property
    def prepare(self) -> Callable[[Array], Array]:
        """The function that checks and processes an input."""
        steps = [step.apply for step in self.maps]

        def prepare(x: Array) -> Array:
            y = x
            for step in steps:
                y = step(y)
            if not is_finite(y):  # y is in the cache, and in one piece
                refuse_infinity(x, "The input")
            return y

        return prepare

    @cached_property
    def readout(self) -> Array | None:
        """The matrix that does `reverse` when applied to [1; y], if there is anything to do."""
        if not self.maps:
            return None
        slope = self.maps[0].reverse_slope()
        for step in self.maps[1:]:
            slope = slope @ step.reverse_slope()
        intercept = self.reverse(np.zeros((slope.shape[1], 1)))
        ones = np.ones((slope.shape[1], 1))  # fixunknowns takes a flag of 0 to mean NaN
        intercept = np.where(np.isnan(intercept), self.reverse(ones) - slope @ ones, intercept)
        return np.hstack([intercept, slope])
