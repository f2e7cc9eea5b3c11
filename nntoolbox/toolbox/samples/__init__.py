"""Sample data: the sets of MATLAB's examples that can be computed, or are openly licensed."""

import math
from pathlib import Path
from typing import Any

import numpy as np

from nntoolbox.model.data import first_outputs
from nntoolbox.toolbox.matrices import ind2vec

__all__ = ["simplefit_dataset", "iris_dataset", "wine_dataset"]


def _curve(u: float) -> float:
    return -math.sin(math.sqrt(u) * math.cos(0.7 * u)) * (u - 5) ** 2 / 2


def _next_point(u: float) -> float:
    """Shrink or stretch a step of 0.1 until the chord on the curve is about 0.15 long."""
    shrinks = 0
    while True:
        step = 0.1 * 0.9**shrinks
        chord = math.hypot(step, _curve(u + step) - _curve(u))
        if 0.12 <= chord <= 0.18:
            return u + step
        shrinks += 1 if chord > 0.18 else -1


def simplefit_dataset(*, nargout: int = 2) -> Any:
    """Return ``x, t``: 94 points, as rows, on a smooth curve with both values from 0 to 10."""
    points = [2.0]
    while (u := _next_point(points[-1])) <= 9:
        points.append(u)
    t = np.array([[_curve(u) for u in points]])
    results = [(np.array([points]) - 2) * 10 / 7, (t - t.min()) * 10 / np.ptp(t)]
    return first_outputs(results, nargout, "simplefit_dataset")


def _classes(name: str, nargout: int) -> Any:
    table = np.loadtxt(Path(__file__).with_name(f"{name}.csv"), delimiter=",").T
    return first_outputs([table[:-1].copy(), ind2vec(table[-1])], nargout, f"{name}_dataset")


def iris_dataset(*, nargout: int = 2) -> Any:
    """Return ``x, t``: 4 measurements of 150 flowers, and their 3 species.

    These are R. A. Fisher's data (1936), in the variant of the UCI Machine Learning Repository
    (CC BY 4.0), which MATLAB uses: flowers 35 and 38 are alike.
    """
    return _classes("iris", nargout)


def wine_dataset(*, nargout: int = 2) -> Any:
    """Return ``x, t``: 13 chemical measurements of 178 wines, and their 3 cultivars.

    The data are by M. Forina and others, given to the UCI Machine Learning Repository
    (CC BY 4.0) by S. Aeberhard.
    """
    return _classes("wine", nargout)
