"""How a class of objects joins ``save`` and ``load``."""

import uuid
from collections.abc import Callable, Mapping
from typing import Any, Protocol, Self, TypeVar

from nntoolbox.matlab.registry import FUNCTIONS


class Storable(Protocol):
    """An object that a MAT-file can hold, as named values. Saving any other is an error.

    If the tag is the name of one of MATLAB's classes, a class method ``_from_matlab(fields)`` may
    make the object from the properties that MATLAB itself saves.
    """

    def _stored(self) -> Mapping[str, Any]:
        """Return all that the object holds, as a script's values by name."""

    @classmethod
    def _restored(cls, fields: Mapping[str, Any]) -> Self:
        """Make the object again from what `_stored` gave. This must run none of it as code."""


S = TypeVar("S", bound=type[Storable])
_CLASSES: dict[str, type[Storable]] = {}


def storable(tag: str) -> Callable[[S], S]:
    """Enter a `Storable` class. Files name it by `tag`, so neither that nor a field may change."""

    def enter(kind: S) -> S:
        _CLASSES[tag] = kind
        return kind

    return enter


def identity_of(shared: object) -> str:
    """Return a field "identity" for a handle. Those that have the same one load as one object."""
    return vars(shared).setdefault("_identity", uuid.uuid4().hex)


def tag_of(value: Any) -> str | None:
    """Return the tag of a value's class, if it can be stored."""
    tags = {kind: tag for tag, kind in _CLASSES.items()}
    return next((tags[kind] for kind in type(value).__mro__ if kind in tags), None)


def class_tagged(tag: str) -> type[Storable] | None:
    """Return the class that a file names, if we have it."""
    if tag not in _CLASSES:
        len(FUNCTIONS)  # imports every module that may declare it
    return _CLASSES.get(tag)
