"""`Struct`: named fields that read as MATLAB's do."""

from collections.abc import Iterable, Iterator, Mapping
from copy import deepcopy
from typing import Any, Self

import numpy as np

from nntoolbox.arrays import shape_text
from nntoolbox.errors import CallError, FieldError, suggestion


def spelling(name: str, known: Iterable[str]) -> str | None:
    """Find `name` among `known` in any letter case; ``lambda_`` stands for ``lambda``."""
    wanted = name.lower().removesuffix("_")
    return next((field for field in known if field.lower() == wanted), None)


def summary(value: Any) -> str:
    """Describe a field's value on one line."""
    if isinstance(value, np.ndarray):
        if value.size > 8 or value.ndim > 2:
            return f"[{shape_text(value.shape)} array]"
        return np.array2string(value, precision=5).replace("\n", "")
    if isinstance(value, float):
        return f"{value:g}"
    if isinstance(value, Struct):
        return "{" + ", ".join(value) + "}"
    return repr(value).partition("\n")[0]


def listing(lines: Mapping[str, str]) -> str:
    """Lay out fields as MATLAB displays a struct, with the colons in line."""
    width = max(map(len, lines), default=0)
    return "\n".join(f"{name:>{width + 4}}: {text}" for name, text in lines.items())


class Struct:
    """MATLAB's struct: ``s.name`` and ``s["name"]`` both work, and ``dict(s)`` converts it.

    A name that no field has exactly is matched in any letter case.

    Examples
    --------
    >>> VV = Struct(P=[1, 2], T=[3, 4])
    >>> VV.p
    [1, 2]
    """

    _fields: dict[str, Any]

    def __init__(self, fields: Mapping[str, Any] | None = None, /, **more: Any) -> None:
        self.__dict__["_fields"] = dict(fields or {}, **more)

    def _spelling(self, name: str) -> str | None:
        return name if name in self._fields else spelling(name, self._fields)

    def __getitem__(self, name: str) -> Any:
        if not isinstance(name, str):
            raise CallError(f"A struct takes the name of a field as a subscript, not {name!r}.")
        field = self._spelling(name)
        if field is None:
            hint = suggestion(name, self) or f" The fields are: {', '.join(self) or 'none'}."
            raise FieldError(f"There is no field {name!r}.{hint}")
        return self._fields[field]

    def __setitem__(self, name: str, value: Any) -> None:
        self._fields[self._spelling(name) or name] = value

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):  # copy, pickle and notebooks probe for such names
            raise AttributeError(name)
        return self[name]

    def __setattr__(self, name: str, value: Any) -> None:
        self[name] = value

    def __contains__(self, name: str) -> bool:
        return self._spelling(name) is not None

    def __iter__(self) -> Iterator[str]:
        return iter(self._fields)

    def __len__(self) -> int:
        return len(self._fields)

    def __dir__(self) -> list[str]:
        return ["lambda_" if name == "lambda" else name for name in self]

    def __repr__(self) -> str:
        return listing({name: summary(self[name]) for name in self}) or "    (no fields)"

    def __copy__(self) -> Self:
        return self.copy()

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        # Twice as quick as the default, and each copy of a loaded network makes two.
        twin = memo[id(self)] = self.copy()
        twin._fields.update({name: deepcopy(x, memo) for name, x in self._fields.items()})
        return twin

    def keys(self) -> list[str]:
        """Return the names of the fields, in order."""
        return list(self._fields)

    def copy(self) -> Self:
        """Return a struct with the same values, whose fields can be assigned apart."""
        twin = object.__new__(type(self))
        twin.__dict__.update(self.__dict__, _fields=self._fields.copy())
        return twin
