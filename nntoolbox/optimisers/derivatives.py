"""The derivatives of a user's function: those that it gives, or else finite differences."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from nntoolbox.arrays import Array, shape_text
from nntoolbox.errors import DataError
from nntoolbox.optimisers.search import Box, Search, for_each_variable

_EPS = float(np.finfo(float).eps)


def differences(
    f: Callable[[Array], Any],
    x: Array,
    at_x: Any,
    box: Box,
    steps: Array | None = None,
    is_central: bool = False,
) -> Array:
    """Estimate the derivatives of `f`, with a column for each variable. No step leaves the box."""
    steps = math.sqrt(_EPS) * np.maximum(np.abs(x), 1) if steps is None else steps
    ahead, behind = box.clipped(x + steps), box.clipped(x - steps)
    if not is_central:
        goes_back = (x + steps > box.high) & (x - behind > ahead - x)
        ahead, behind = np.where(goes_back, x, ahead), np.where(goes_back, behind, x)

    def moved(k: int, to: float) -> Any:
        point = x.copy()
        point[k] = to
        return at_x if to == x[k] else f(point)

    ends = enumerate(zip(ahead.tolist(), behind.tolist()))
    return np.column_stack([(moved(k, a) - moved(k, b)) / (a - b or 1) for k, (a, b) in ends])


class Smooth:
    """A function with its derivatives, which remembers both for the last point.

    If `gives_derivatives`, `f` returns a pair. The derivatives have a row for each value.
    """

    def __init__(self, search: Search, f: Callable[[Array], Any], gives_derivatives: bool) -> None:
        self._search, self._f, self._gives_derivatives = search, f, gives_derivatives
        self._point = b""
        self._slopes: Any = None

    def value(self, x: Array) -> Any:
        if x.tobytes() != self._point:
            result = self._f(x)
            self._value, self._slopes = result if self._gives_derivatives else (result, None)
            self._point = x.tobytes()
        return self._value

    def jacobian(self, x: Array) -> Array:
        shape = np.size(self.value(x)), len(x)
        if self._slopes is None:
            self._slopes = self._estimate(x)
        found = np.shape(self._slopes)
        if found != shape and not (min(shape) <= 1 and math.prod(found) == math.prod(shape)):
            raise DataError(
                f"{self._search.solver} needs {shape_text(shape)} derivatives, but the function "
                f"gave {shape_text(found)}."
            )
        return np.array(self._slopes, float).reshape(shape, order="F")

    def gradient(self, x: Array) -> Array:
        return self.jacobian(x)[0]

    def _estimate(self, x: Array) -> Array:
        settings = self._search.settings
        is_central = settings.FiniteDifferenceType == "central"
        relative = settings.FiniteDifferenceStepSize
        relative = (
            np.array(_EPS ** (1 / 3 if is_central else 1 / 2)) if relative is None else relative
        )
        typical = np.abs(for_each_variable("TypicalX", settings.TypicalX, len(x)))
        steps = for_each_variable("FiniteDifferenceStepSize", relative, len(x))
        steps = steps * np.maximum(np.abs(x), typical)
        return differences(self._f, x, self._value, self._search.box, steps, is_central)


def objective_of(search: Search) -> Smooth:
    """Return the function that a search minimises, with its gradient."""

    def with_gradient(x: Array) -> tuple[float, Any]:
        search.evaluations += 1
        value, gradient = search.function(x.copy())
        return search.checked([value], 1).item(), gradient

    is_given = getattr(search.settings, "SpecifyObjectiveGradient", False)
    return Smooth(search, with_gradient if is_given else search.value, is_given)


def residuals_of(search: Search) -> Smooth:
    """Return the errors whose squares a search sums, with their derivatives."""
    is_given = search.settings.SpecifyObjectiveGradient

    def residuals(x: Array) -> Any:
        search.evaluations += 1
        result = search.function(x.copy())
        values = np.ravel(result[0] if is_given else result, order="F").astype(float)
        search.require_finite(values)
        return (values, result[1]) if is_given else values

    return Smooth(search, residuals, is_given)
