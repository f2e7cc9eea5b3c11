"""The names of inputs and outputs, for tables."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from nntoolbox.cells import Cell
from nntoolbox.errors import DataError
from nntoolbox.model.labels import Names
from nntoolbox.model.net import Network
from nntoolbox.model.signals import Signals


def _chosen(given: Any, option: str, known: Iterable[Names], prefix: str, count: int) -> list[str]:
    """Return the names that are given, or else those of the signals, or else numbered ones."""
    if given is None:
        names = [name for signal in known for name in signal]
        if len(set(names)) == count and not all(map(str.isdecimal, names)):
            return names
        return [f"{prefix}{k}" for k in range(1, count + 1)]
    listed = given.elements if isinstance(given, Cell) else np.array(given, dtype=object)
    names = [str(name).rstrip() for name in listed.flat]
    if len(names) != count:
        raise DataError(f"{option} must hold {count} name(s), but holds {len(names)}.")
    if len(set(names)) < count:
        raise DataError(f"{option} holds {max(names, key=names.count)!r} twice.")
    return names


def input_names(net: Network, given: Any) -> list[str]:
    """Return a name for each row of a network's inputs."""
    return _chosen(given, "inputNames", net.design.input_names, "x", sum(net.design.input_sizes))


def output_names(net: Network, given: Any) -> list[str]:
    """Return a name for each row of a network's outputs."""
    known = (port.names for port in net.design.output_ports.values())
    return _chosen(given, "outputNames", known, "y", sum(net.design.output_sizes))


def target_names(T: Signals, given: Any, prefix: str) -> list[str]:
    """Return a name for each row of some targets."""
    return _chosen(given, "outputNames", T.names, prefix, sum(T.sizes))
