"""Recognising the toolbox's own objects among stored values."""

from typing import Any

from nntoolbox.fields import Struct


def revive_network(stored: Struct) -> Any:
    """Return the network that a stored object describes."""
    return stored


def revive_struct(stored: Struct) -> Any:
    """Return a training record or processing settings as such, and any other struct as it is."""
    return stored
