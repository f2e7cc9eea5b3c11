"""Performance functions: a loss summed over the target elements, and its derivative."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy import maximum, minimum, subtract, vdot

from nntoolbox.arrays import Array
from nntoolbox.functions.registry import Registry
from nntoolbox.releases import Release

Loss = Callable[[Array, Array, Array | None, Array], np.floating]
"""``loss(t, y, weights, descent)`` returns the weighted sum L, and fills `descent`
with −(∂L/∂y) / degree. For squares, that is simply the weighted errors."""

_ZERO, _EPS, _NEARLY_ONE, _ONE = map(np.array, (0.0, 2.0**-52, 1 - 2.0**-52, 1.0))


def squares(t: Array, y: Array, weights: Array | None, descent: Array) -> np.floating:
    """The sum of squared errors."""
    subtract(t, y, descent)
    if weights is None:
        flat = descent.ravel()
        return flat.dot(flat)
    errors = descent.copy()
    descent *= weights
    return vdot(errors, descent)


def _weighted_sum(losses: Array, weights: Array | None, descent: Array) -> np.floating:
    if weights is None:
        return losses.sum()
    descent *= weights
    return vdot(losses, weights)


def _absolutes(t: Array, y: Array, weights: Array | None, descent: Array) -> np.floating:
    errors = t - y
    np.sign(errors, descent)
    return _weighted_sum(np.abs(errors), weights, descent)


def _probabilities(t: Array, y: Array) -> tuple[Array, Array]:
    return minimum(maximum(t, _ZERO), _ONE), minimum(maximum(y, _EPS), _NEARLY_ONE)


def _entropy(t: Array, y: Array, weights: Array | None, descent: Array) -> np.floating:
    t, y = _probabilities(t, y)
    if weights is not None:
        t *= weights
    np.divide(t, y, descent)
    return -vdot(t, np.log(y, y))


def _two_sided_entropy(t: Array, y: Array, weights: Array | None, descent: Array) -> np.floating:
    t, y = _probabilities(t, y)
    subtract(t / y, (1 - t) / (1 - y), descent)
    return -_weighted_sum(t * np.log(y) + (1 - t) * np.log(1 - y), weights, descent)


class Performance(NamedTuple):
    """A loss, and how it becomes the figure that training reports.

    That figure is (1 − ρ)·L + ρ·Σw², for the `regularization` ρ. If `averaged`, each of the
    two sums is divided by its number of terms.
    """

    loss: Loss
    degree: int
    averaged: bool
    defaults: Mapping[str, Any] = {"regularization": 0.0, "normalization": "none"}
    regularization: float = 0.0

    def shares(self, errors: int, weights: int) -> tuple[float, float]:
        """Return the factors of L and of Σw², given the number of terms in each."""
        if not self.averaged:
            errors = weights = 1
        error_share = (1 - self.regularization) / errors if errors else np.nan
        return error_share, self.regularization / max(weights, 1)

    def normalising(self, normalization: str, ranges: Array) -> Array:
        """Return the weight of each target row that puts its errors on a common scale."""
        with np.errstate(all="ignore"):
            factors = {"standard": 2, "percent": 1}[normalization] / np.diff(ranges)
        return np.where(np.isfinite(factors) & (factors > 0), factors, 1) ** self.degree


PERFORMANCES = Registry(
    "performance function",
    {
        "mse": Performance(squares, 2, averaged=True),
        "sse": Performance(squares, 2, averaged=False),
        "mae": Performance(_absolutes, 1, averaged=True),
        "sae": Performance(_absolutes, 1, averaged=False),
        "crossentropy": Performance(_entropy, 1, averaged=True),
        "msereg": Performance(squares, 2, averaged=True, defaults={"ratio": 0.9}),
    },
)


def performance_for(name: str, param: Any, rows: int, release: Release) -> Performance:
    """Return a performance function as `performParam`, the targets and the release make it."""
    performance = PERFORMANCES[name]
    if performance.loss is _entropy and (rows == 1 or release.two_sided_crossentropy):
        performance = performance._replace(loss=_two_sided_entropy)
    share = 1 - param["ratio"] if "ratio" in performance.defaults else param["regularization"]
    return performance._replace(regularization=share) if share else performance
