"""Stored values as Python values."""

from collections.abc import Callable, Mapping
from functools import cache
from typing import Any

import numpy as np

from nntoolbox.cells import Cell
from nntoolbox.errors import ToolboxError
from nntoolbox.fields import Struct
from nntoolbox.files.mat import random_state, stored
from nntoolbox.files.mat.network_reading import revive_network
from nntoolbox.files.mat.release_detection import Evidence
from nntoolbox.files.mat.stored import HANDLE, OURS, StoredObject
from nntoolbox.files.mat.structs import revived
from nntoolbox.files.mat.values import StructArray, Unreadable
from nntoolbox.releases import Release


class Converter:
    """Converts the values of one file, whose evidence `release` overrules.

    `objects` converts those other than networks and streams, in place of the usual way.
    """

    def __init__(
        self,
        evidence: Evidence,
        release: Release | None = None,
        objects: Callable[[StoredObject], Any] | None = None,
    ) -> None:
        self._release_of = cache(lambda version: release or evidence.release(version))
        self._object = objects or self._python_object

    def convert(self, value: Any) -> Any:
        """Return a stored value as Python holds it."""
        if isinstance(value, StoredObject):
            return self._any_object(value)
        if isinstance(value, Mapping):  # containers.Map
            return {key: self.convert(item) for key, item in value.items()}
        if not isinstance(value, np.ndarray):
            return value
        kind = value.dtype.kind
        if kind in "biufc":
            return value.item() if value.size == 1 else value
        if kind == "U":
            lines = stored.lines_of(value)
            return lines if lines.size > 1 else stored.text_of(value)
        if kind == "T":
            return Cell(value.astype(object)) if value.size > 1 else "".join(value.flat)
        if kind == "O":
            return Cell(stored.map_contents(self.convert, value))
        if kind != "V":
            return value
        structs = [self._struct(dict(zip(value.dtype.names or (), row))) for row in value.flat]
        return structs[0] if value.size == 1 else StructArray(stored.cell(structs, value.shape))

    def _any_object(self, value: StoredObject) -> Any:
        if value.classname == "network":
            return revive_network(self._struct(value.fields), self._release_of)
        is_stream = value.classname == random_state.CLASSNAME
        try:
            return random_state.stream_of(value.fields) if is_stream else self._object(value)
        except KeyError as error:
            cause = f"it lacks the field {error}."
        except (
            ToolboxError,
            ValueError,
            TypeError,
            IndexError,
            AttributeError,
            OverflowError,
        ) as error:
            cause = str(error)
        return Unreadable(value.classname.removeprefix(OURS), cause)

    def _struct(self, fields: Mapping[str, Any]) -> Any:
        return revived(Struct({name: self.convert(item) for name, item in fields.items()}))

    def _python_object(self, value: StoredObject) -> Any:
        if value.classname == HANDLE:
            return Unreadable("function_handle", "only a MATLAB script can call it.")
        if value.classname == OURS + "table":
            return self._data_frame(value.fields)
        if value.classname == OURS + "categorical":
            return self._categorical(value.fields)
        if value.classname.startswith(OURS):
            return Unreadable(value.classname.removeprefix(OURS), "only a script can load it.")
        return Unreadable(value.classname)

    def _categorical(self, fields: Mapping[str, Any]) -> Any:
        import pandas as pd

        codes = np.nan_to_num(fields["codes"]).astype(int) - 1
        names, is_ordinal = self.convert(fields["categories"]), bool(fields["isOrdinal"].item())
        return pd.Categorical.from_codes(codes, list(names), is_ordinal)

    def _data_frame(self, fields: Mapping[str, Any]) -> Any:
        """A variable of several columns is split, as mat-io splits those of MATLAB's tables."""
        import pandas as pd

        columns = []
        for name, data in zip(self.convert(fields["VariableNames"]), fields["data"].flat):
            if isinstance(data, StoredObject):
                data = self.convert(data)
            elif data.dtype.kind == "U":
                data = stored.lines_of(data)[:, np.newaxis]
            elif data.dtype.kind in "OT":
                data = stored.map_contents(self.convert, data.astype(object))
            if isinstance(data, Unreadable) or data.ndim > 2 or data.dtype.kind == "V":
                return Unreadable("table", f"only a script can load its variable {name!r}.")
            labels = [f"{name}_{k + 1}" for k in range(data.shape[1])]
            for k, label in enumerate([name] if len(labels) == 1 else labels):
                columns.append(pd.Series(data[:, k], name=label))
        frame = pd.concat(columns, axis=1) if columns else pd.DataFrame()
        rows = list(self.convert(fields["RowNames"]))
        return frame.set_axis(rows) if rows and columns else frame
