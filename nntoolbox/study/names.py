"""The names of inputs and outputs, for tables."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from nntoolbox.cells import Cell
from nntoolbox.errors import DataError
from nntoolbox.model.net import Network


def _labels(data: Any) -> Sequence[Any] | None:
    """Return the row labels of a pandas frame or the name of a series, unless they only count."""
    labels = list(data.index) if hasattr(data, "columns") else [getattr(data, "name", None)]
    return labels if all(isinstance(x, str) for x in labels) else None


def _chosen(
    given: Any, option: str, known: Sequence[Any] | None, prefix: str, count: int
) -> list[str]:
    if given is None:
        if known is not None and len(set(known)) == count:
            return list(map(str, known))
        return [f"{prefix}{k}" for k in range(1, count + 1)]
    listed = given.elements if isinstance(given, Cell) else np.array(given, dtype=object)
    if listed.size != count:
        raise DataError(f"{option} must hold {count} name(s), but holds {listed.size}.")
    names = list(map(str, listed.flat))
    if len(set(names)) < count:
        raise DataError(f"{option} holds {max(names, key=names.count)!r} twice.")
    return names


def input_names(net: Network, given: Any = None, P: Any = None) -> list[str]:
    """Return the names that are given, or else the data's, or else x1, x2 and so on."""
    return _chosen(given, "inputNames", _labels(P), "x", sum(net.design.input_sizes))


def output_names(count: int, given: Any = None, T: Any = None, prefix: str = "y") -> list[str]:
    """Return the names that are given, or else the data's, or else y1, y2 and so on."""
    return _chosen(given, "outputNames", _labels(T), prefix, count)
