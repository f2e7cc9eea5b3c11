"""What the forms of `emit.direct` call. Each names the readable form whose meaning it has."""

from collections.abc import Sequence
from typing import Any

from nntoolbox.matlab.runtime.workspace import Workspace
from nntoolbox.matlab.values.array import (
    REAL,
    Array,
    Matrix,
    Struct,
    field,
    hold,
    own,
    put_element,
    spread,
)
from nntoolbox.matlab.values.bases import CommaList, Step, Value
from nntoolbox.matlab.values.blocks import element_of
from nntoolbox.matlab.values.dtypes import CELL, nd
from nntoolbox.matlab.values.joining import appended, joined
from nntoolbox.matlab.values.names import to_attribute
from nntoolbox.matlab.values.nested_assignment import UPDATE, assign, step_of

_ARRAYS = REAL | {Matrix, Array, Struct, str, bool}


class _Steps:
    """``step[i, :]``, ``step.at[k]`` and ``step.field_[name]`` are the steps that `into` takes."""

    def __init__(self, bracket: str) -> None:
        self._bracket = bracket

    def __getitem__(self, key: Any) -> Step:
        return step_of(".", key) if self._bracket == "." else (self._bracket, key)


class _FirstStep(_Steps):
    at, field_ = _Steps("{"), _Steps(".")


step = _FirstStep("(")


def callee(ws: Workspace, name: str) -> Any:
    """``ws.name``, where arguments follow."""
    frame = ws._frame
    if name in frame.variables or name in frame.inputs:
        return getattr(ws, name)
    return ws._scope.function(name, ws)


def content(value: Any, subscripts: Step) -> Any:
    """``value.at[subscripts]``."""
    key = subscripts[1]
    if type(value) is Array:
        data = value._data
        if data.dtype is CELL and (place := element_of(key, data.shape)):
            return data[place]
    return value.at[key]


def named_field(value: Any, name: str) -> Any:
    """``value.name``."""
    if type(value) is Struct:
        try:
            return value._data[name].item()
        except (ValueError, LookupError):  # not one element, or no such field
            pass
    return getattr(value, name)


def element_field(value: Any, subscripts: Step, name: str) -> Any:
    """``field(value[subscripts], name)``."""
    key = subscripts[1]
    if type(value) is Struct:
        data = value._data
        if name in (data.dtype.names or ()) and (place := element_of(key, data.shape)):
            return data[name][place]
    return field(value[key], name)


def assign_part(value: Any, ws: Workspace, steps: Sequence[Step]) -> None:
    """``into(ws).s[k].name = value``."""
    variable: Any = ws._frame.variables.get(to_attribute(steps[0][1]))
    value = own(value)
    if type(variable) is Struct:
        return assign(variable, steps[1:], value)
    is_content = type(variable) is Array and len(steps) == 2 and steps[1][0] == "{"
    if is_content and variable._data.dtype is CELL and put_element(variable, steps[1][1], value):
        return None
    return ws._assign(steps, value)


def append_part(parts: list[Any], below: bool, ws: Workspace, steps: Sequence[Step]) -> None:
    """``s.name = [s.name, a]``, or with `below` ``[s.name; a]``, in linear time."""
    variable: Any = ws._frame.variables.get(to_attribute(steps[0][1]))
    if _ARRAYS.issuperset(map(type, parts)) and _part_at(variable, steps[1:]) is parts[0]:
        del parts[0]  # which leaves its data with one owner, free to grow in place
        assign(variable, (*steps[1:], (UPDATE, _append_below if below else _append)), parts)
        return
    if below and type(parts[0]) is CommaList:
        parts[0] = joined(spread(parts[:1]), 1)
    assign_part(joined(parts, 0 if below else 1), ws, steps)


def _append(part: Value, values: Sequence[Any], below: bool = False) -> None:
    if (result := appended(part, *values, below=below)) is not part:
        hold(part, nd(result))


def _append_below(part: Value, values: Sequence[Any]) -> None:
    _append(part, values, below=True)


def _part_at(value: Any, steps: Sequence[Step]) -> Any:
    """Return what a path through structs and cells alone leads to, or else None."""
    key: Any = None  # the subscripts of a struct, which wait for the name of its field
    for bracket, name in steps:
        if not isinstance(value, Value):
            return None
        data = value._data
        if bracket == "(" and key is None:
            key = name
            continue
        if (
            bracket == "."
            and name in (data.dtype.names or ())
            and (key is not None or data.size == 1)
        ):
            data, place = data[name], element_of(1 if key is None else key, data.shape)
        elif bracket == "{" and data.dtype == CELL and key is None:
            place = element_of(name, data.shape)
        else:
            return None
        value, key = place and data[place], None
    return value if key is None else None
