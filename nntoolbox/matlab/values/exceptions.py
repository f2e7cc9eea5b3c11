"""MATLAB's ``MException``: an error that has been caught, or is yet to be thrown."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from nntoolbox.matlab.values.array import blank, cell_of, held, struct_of
from nntoolbox.matlab.values.bases import Opaque
from nntoolbox.matlab.values.dtypes import nd, record, text, whole
from nntoolbox.matlab.values.joining import joined


class MatlabException(Opaque):
    """An identifier, a message, and the files and lines that were running, innermost first."""

    _class = "MException"

    def __init__(
        self, identifier: str, message: str, stack: Sequence[tuple[str, int]] = ()
    ) -> None:
        self._identifier, self._message, self._stack = identifier, message, stack

    def _names(self) -> list[str]:
        return ["identifier", "message", "cause", "stack"]

    def _as_struct(self) -> Any:
        calls = [
            struct_of({"file": f, "name": Path(f).stem, "line": line}) for f, line in self._stack
        ]
        stack = joined(calls, 0) if calls else held(blank((0, 1), record(["file", "name", "line"])))
        values = self._identifier, self._message, cell_of([], (0, 0)), stack
        return struct_of(dict(zip(self._names(), values)))

    def _stored(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in ("identifier", "message", "stack")}

    @classmethod
    def _restored(cls, fields: Mapping[str, Any]) -> "MatlabException":
        stack = [(text(call["file"]), whole(call["line"])) for call in nd(fields["stack"]).flat]
        return cls(text(fields["identifier"]), text(fields["message"]), stack)

    def __getattr__(self, name: str) -> Any:
        return (
            getattr(self._as_struct(), name) if name in self._names() else super().__getattr__(name)
        )

    def __repr__(self) -> str:
        return f"  MException with properties:\n\n{self._as_struct()!r}"
