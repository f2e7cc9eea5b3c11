"""One run of a solver: its bounds, its count of evaluations, its record and its limits."""

import math
import time
from collections.abc import Callable, Mapping
from types import SimpleNamespace
from typing import Any, NamedTuple

import numpy as np

from nntoolbox.arrays import Array, shape_text
from nntoolbox.dialect import literal, position
from nntoolbox.errors import DataError, SettingError, TooBigError
from nntoolbox.fields import Struct
from nntoolbox.optimisers.settings import Options, numbers

_ROWS_BETWEEN_HEADINGS = 30
_MOST_ELEMENTS = 10**8  # of a population


def for_each_variable(label: str, values: Array, size: int) -> Array:
    """Return `size` values, given those or one for all."""
    if values.size not in (1, size):
        raise SettingError(
            f"{label} needs one value for each of the {size} variables, but has {values.size}."
        )
    return np.broadcast_to(values.ravel(order="F"), size)


class Box(NamedTuple):
    """The least and the greatest value of each variable."""

    low: Array
    high: Array

    @classmethod
    def of(cls, lb: Any, ub: Any, size: int) -> "Box":
        def side(label: str, given: Any, default: float) -> Array:
            is_given = given is not None and np.size(given)
            return for_each_variable(label, numbers(label, given if is_given else default), size)

        box = cls(side("lb", lb, -math.inf), side("ub", ub, math.inf))
        is_empty = (box.low > box.high) | (box.low == math.inf) | (box.high == -math.inf)
        if is_empty.any():
            raise SettingError(
                f"No value of variable {position(is_empty.argmax())} lies between lb and ub."
            )
        return box

    @property
    def width(self) -> Array:
        return self.high - self.low

    @property
    def has_bounds(self) -> bool:
        return bool(np.isfinite(self).any())

    def clipped(self, points: Array) -> Array:
        return np.minimum(np.maximum(points, self.low), self.high)

    def made_finite(self, span: Array | float) -> "Box":
        """Return the box with each open range `span` wide, and as near to 0 as it can be."""
        is_open = np.isinf(self.width)
        start = np.clip(-span / 2, self.low, self.high - span)
        return Box(np.where(is_open, start, self.low), np.where(is_open, start + span, self.high))


class Stop(Exception):
    """Ends a run, with MATLAB's exit flag and the reason."""

    def __init__(self, flag: int, reason: str) -> None:
        self.flag, self.reason = flag, reason


class Search:
    """What a solver's method works with. The method calls `report` after each iteration.

    Attributes
    ----------
    x, fval
        The best point so far, and its value. Before the first report, `x` is the start.
    history
        For each report, the numbers that ``Display`` shows and the plots draw.
    details
        What the method adds to the record that the caller gets.
    """

    def __init__(
        self,
        options: Options,
        function: Callable[[Array], Any],
        start: Array,
        box: Box,
        given: Mapping[str, Any],
    ) -> None:
        self.solver, self.function, self.box = options.solver, function, box
        self.size = len(start)
        self.settings = SimpleNamespace(**options.settings(given, self.size))
        self.x, self.fval = box.clipped(start), math.inf
        self.iteration, self.evaluations, self.last_improvement = -1, 0, 0
        self.history: list[dict[str, float]] = []
        self.details: dict[str, Any] = {}
        self.state: Callable[[], dict[str, Any]] = dict  # what the method shows to an OutputFcn
        self._started = self._improved = time.monotonic()

    def checked(self, results: Any, count: int) -> Array:
        """Return the function's values as a vector, with Inf for NaN so that it ranks last."""
        try:
            values = np.asarray(results)
        except ValueError:  # of several shapes
            values = np.concatenate([np.ravel(result) for result in results])
        if values.dtype.kind not in "fiub":
            first = values.ravel()[:1].tolist() or [None]
            raise DataError(
                f"{self.solver} needs real numbers from the function, but got {literal(*first)}."
            )
        if values.size != count:
            raise DataError(
                f"{self.solver} needs one number for each point, but the function gave "
                f"{values.size} for {count}. To minimise many errors, sum their squares."
            )
        self.require_finite(values)
        return np.fmin(values.ravel(), math.inf, dtype=float)

    def require_finite(self, values: Array) -> None:
        if self.settings.FunValCheck and not np.isfinite(values).all():
            raise DataError(f"{self.solver}: the function gave NaN or Inf, and FunValCheck is on.")

    def value(self, point: Array) -> float:
        """Evaluate the function at one point."""
        self.evaluations += 1
        result = self.function(point.copy())
        is_plain = isinstance(result, float) and math.isfinite(result)
        return float(result) if is_plain else self.checked([result], 1).item()

    def values(self, points: Array) -> Array:
        """Evaluate the function at each row."""
        self.evaluations += len(points)
        if self.settings.UseVectorized and len(points):
            return self.checked(self.function(points.copy()), len(points))
        return self.checked([*map(self.function, points.copy())], len(points))

    def first_points(self, label: str, count: int, create: Callable[[int], Array]) -> Array:
        """Return `count` rows: those of the option `label`, and then new ones."""
        if count * self.size > _MOST_ELEMENTS:
            raise TooBigError(f"{count} points of {self.size} variables are too many.")
        given = getattr(self.settings, label)
        given = np.empty((0, self.size)) if given is None else np.atleast_2d(given)
        if given.shape[1] != self.size or len(given) > count or not np.isfinite(given).all():
            raise SettingError(
                f"{label} needs finite numbers in {self.size} columns and at most {count} rows, "
                f"but is {shape_text(given.shape)}."
            )
        return self.box.clipped(np.vstack([given, create(count - len(given))]))

    def report(self, x: Array, fval: float, **columns: float) -> None:
        """Record the best point after an iteration, or at the start. Stop at any limit."""
        self.iteration += 1
        if fval < self.fval:
            self.last_improvement, self._improved = self.iteration, time.monotonic()
        self.x, self.fval = x.copy(), float(fval)
        self.history.append({"Evaluations": self.evaluations, "f(x)": self.fval, **columns})
        if self.settings.Display.startswith(("iter", "diagnose")):
            self._display()
        if self.settings.OutputFcn and self.notify("iter" if self.iteration else "init"):
            raise Stop(-1, "an output function asked it to")
        self._check_limits()

    def notify(self, stage: str) -> bool:
        """Call the output functions, and tell whether any asks to stop."""
        state: dict[str, Any] = {"iteration": self.iteration, "funccount": self.evaluations}
        state |= {"x": self.x.copy(), "fval": self.fval, **self.state()}
        chosen = self.settings.OutputFcn or ()
        answers = [function(Struct(state), stage, *more) for function, more in chosen]
        return any(answers)

    def _display(self) -> None:
        shown, skipped = divmod(self.iteration, getattr(self.settings, "DisplayInterval", 1))
        if skipped:
            return
        row = {"Iteration": self.iteration, **self.history[-1]}
        if shown % _ROWS_BETWEEN_HEADINGS == 0:
            print("\n" + "".join(f"{name:>14}" for name in row))
        print("".join(f"{x:>14}" if type(x) is int else f"{x:>14.6g}" for x in row.values()))

    def _check_limits(self) -> None:
        now, limits = time.monotonic(), vars(self.settings)
        for name, used, flag in (
            ("MaxGenerations", self.iteration, 0),
            ("MaxIterations", self.iteration, 0),
            ("MaxFunctionEvaluations", self.evaluations, 0),
            ("MaxTime", now - self._started, 0 if self.solver == "patternsearch" else -5),
            ("MaxStallTime", now - self._improved, -4),
        ):
            if name in limits and used >= limits[name]:
                raise Stop(flag, f"it reached {name}, which is {limits[name]:g}")

    def recent_gain(self, iterations: float) -> float:
        """Return the relative change of the best value over the last iterations, or else Inf."""
        if self.iteration < iterations:
            return math.inf
        earlier = self.history[self.iteration - int(iterations)]["f(x)"]
        return 0.0 if earlier == self.fval else abs(earlier - self.fval) / max(1, abs(self.fval))

    @property
    def stall(self) -> int:
        """How many iterations ago the best value last fell."""
        return self.iteration - self.last_improvement


def finite_mean(values: Array) -> float:
    """Return the mean of the values that are finite."""
    if math.isfinite(total := sum(values.tolist())):
        return total / len(values)
    finite = values[np.isfinite(values)]
    return float(finite.sum() / len(finite)) if len(finite) else math.nan
