"""Between a script's values and the values that a MAT-file stores."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from nntoolbox.errors import DataError
from nntoolbox.files.mat import stored
from nntoolbox.files.mat.elements import check_depth
from nntoolbox.files.mat.reading import Converter
from nntoolbox.files.mat.release_detection import Evidence
from nntoolbox.files.mat.stored import HANDLE, OURS, StoredObject
from nntoolbox.files.mat.values import Unreadable
from nntoolbox.files.mat.writing import storable as python_to_stored
from nntoolbox.matlab.bridge import ADAPTERS, Foreign, from_python
from nntoolbox.matlab.runtime.lookup import handle_from
from nntoolbox.matlab.storable import class_tagged, storable, tag_of
from nntoolbox.matlab.values.array import held, struct_of, wrap
from nntoolbox.matlab.values.bases import Opaque, Value
from nntoolbox.matlab.values.dtypes import nd, text, trimmed
from nntoolbox.matlab.values.exceptions import MatlabException
from nntoolbox.matlab.values.handles import handle

storable("MException")(MatlabException)


class UnreadableObject(Foreign):
    """Stands for a stored object that cannot be read, and says why when it is used."""

    __slots__ = ()

    @property
    def _class(self) -> str:  # type: ignore[override]
        return f"{self._object.classname} that could not be loaded"

    def __call__(self, *_: Any, **__: Any) -> Any:
        return self._object()

    __getitem__ = __call__


ADAPTERS[Unreadable] = UnreadableObject


def to_stored(value: Any, variable: str, depth: int = 0) -> Any:
    """Convert a variable, or a part of it that lies at some depth."""
    check_depth(depth, f"Cannot save {variable!r}")

    def inner(item: Any) -> Any:
        return to_stored(item, variable, depth + 1)

    if not isinstance(value, Opaque):
        data = nd(value)
        return stored.map_contents(inner, data) if data.dtype.kind in "OV" else data
    if isinstance(value, handle) and value._source != "@(...)":  # which Python made
        parts = {"source": value._source, "captured": struct_of(value._captured())}
        return StoredObject(HANDLE, {name: inner(part) for name, part in parts.items()})
    if tag := tag_of(value):
        parts = value._stored()
        return StoredObject(OURS + tag, {name: inner(part) for name, part in parts.items()})
    if isinstance(value, Foreign):
        # A network's userdata may hold a script's objects.
        return python_to_stored(
            value._object,
            variable,
            depth,
            lambda part: inner(part) if isinstance(part, Opaque | Value) else None,
        )
    raise DataError(f"Cannot save {variable!r}: a MAT-file cannot hold a {value._class}.")


def _handle(fields: Mapping[str, Any]) -> handle:
    """The source is parsed now, and runs only when the handle is called."""
    return handle_from(text(fields["source"]), stored.fields_of(nd(fields["captured"])))


class ScriptConverter:
    """Converts the values of one file. An object that cannot be read says why when it is used."""

    def __init__(self, evidence: Evidence) -> None:
        self._python = Converter(evidence, objects=self._object)
        self._shared: dict[str, Any] = {}  # handles, by their identity

    def convert(self, value: Any) -> Any:
        """Return a stored value as a script holds it."""
        if not isinstance(value, np.ndarray):
            return from_python(self._python.convert(value))
        if value.dtype.kind in "OV":
            value = stored.map_contents(self.convert, value)
        elif not value.dtype.isnative:
            value = value.astype(value.dtype.newbyteorder("="))
        return wrap(held(trimmed(value)))

    def _object(self, found: StoredObject) -> Any:
        tag = found.classname.removeprefix(OURS)
        way = "_from_matlab" if tag == found.classname else "_restored"
        restore = _handle if found.classname == HANDLE else getattr(class_tagged(tag), way, None)
        if not restore:
            return Unreadable(tag)
        fields = {name: self.convert(x) for name, x in found.fields.items()}
        if "identity" not in fields:
            return restore(fields)
        return self._shared.setdefault(text(fields["identity"]), restore(fields))
