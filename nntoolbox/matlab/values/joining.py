"""MATLAB's brackets and braces: building arrays from parts."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from nntoolbox.matlab.values.arithmetic import mismatch
from nntoolbox.matlab.values.array import (
    REAL,
    Matrix,
    blank,
    converted,
    fields_of,
    held,
    hold,
    is_element,
    own,
    spread,
    writable,
)
from nntoolbox.matlab.values.bases import MatlabError, Opaque, Value, method_for
from nntoolbox.matlab.values.blocks import extended
from nntoolbox.matlab.values.dtypes import (
    CELL,
    MAX_ELEMENTS,
    Data,
    checked,
    common_dtype,
    is_line,
    kind_of,
    nd,
    objects,
    padded,
    shape_of,
)
from nntoolbox.matlab.values.subscripts import after_end

_DOUBLES = REAL | {Matrix}


def joined(values: Sequence[Any], axis: int) -> Any:
    """Join values along an axis that counts from 0, in the class that MATLAB would choose."""
    if values and axis < 2 and _DOUBLES.issuperset(map(type, values)):
        if Matrix not in map(type, values):
            return held(
                np.array(values, float, ndmin=2) if axis else np.array(values, float)[:, None]
            )
        blocks, count = [], 0
        for value in values:
            blocks.append(value._data if type(value) is Matrix else np.array(value * 1.0, ndmin=2))
            count += blocks[-1].size
        if count > MAX_ELEMENTS:
            checked([count])
        try:
            return held(np.concatenate(blocks, axis))
        except ValueError:
            pass  # an empty part, or an error
    if axis == 1 and values and all(map(is_line, values)):
        lines = [*map(nd, values)]
        checked([sum([line.size for line in lines])])
        return held(np.concatenate(lines, 1))
    values = spread(values)
    kinds = [kind_of(value) for value in values]
    if "O" in kinds and not any(getattr(value, "_joins_cells", False) for value in values):
        parts = [
            nd(value) if kind == "O" else objects([own(value)])
            for value, kind in zip(values, kinds)
            if kind in "OU" or shape_of(value) != (0, 0)
        ]
        return held(_stacked(parts, axis, CELL))
    if "?" in kinds:
        return _joined_objects(values, axis)
    parts = [nd(value) for value in values]
    if not parts:
        return held(np.zeros((0, 0)))
    if "V" in kinds:
        parts = [part for part in parts if part.size or part.dtype.kind == "V"]
        if len({frozenset(fields_of(part)) for part in parts}) > 1:
            raise MatlabError("Structs can be joined only if they have the same fields.")
        return held(_stacked(parts, axis, parts[0].dtype))
    return held(_stacked(parts, axis, common_dtype([part.dtype for part in parts])))


def _joined_objects(values: Sequence[Any], axis: int) -> Any:
    filled = [value for value in values if shape_of(value) != (0, 0)]
    first = next(value for value in [*filled, *values] if isinstance(value, Opaque))
    if len(values := filled or [first]) == 1 and values[0] is first:
        return first._copy()
    if axis < 2 and (method := method_for(("vertcat", "horzcat")[axis], values)):
        return method(*values)
    if not hasattr(type(first), "_joined"):
        raise MatlabError(f"An array cannot hold a {first._class}. Use a cell, with {{ }}.")
    return first._joined(values, axis)


def _stacked(parts: Sequence[Data], axis: int, dtype: np.dtype[Any]) -> Data:
    parts = [converted(part, dtype) for part in parts]
    parts = [part for part in parts if part.shape != (0, 0)] or parts[:1]
    ndim = max(axis + 1, *(part.ndim for part in parts))
    parts = [padded(part, ndim) for part in parts]
    checked([sum(part.size for part in parts)])
    try:
        return nd(np.concatenate(parts, axis, dtype=dtype if dtype.kind == "i" else None))
    except ValueError:
        filled = [part for part in parts if part.size]
    if len(filled) < len(parts):  # MATLAB forgives an empty part of the wrong size
        return _stacked(filled or [np.zeros((0, 0))], axis, dtype)
    across = [np.delete(part.shape, axis).tolist() for part in parts]
    odd = next(part for part, shape in zip(parts, across) if shape != across[0])
    raise mismatch(parts[0], odd, "concatenation")


def horzcat(*values: Any, nargout: int = 1) -> Any:
    """MATLAB's ``[a, b]``."""
    return joined(values, 1) if Matrix in map(type, values) else matrix(values)


def vertcat(*values: Any, nargout: int = 1) -> Any:
    """MATLAB's ``[a; b]``."""
    return joined(values, 0)


def appended(start: Any, *values: Any, below: bool = False) -> Any:
    """``x = [x, a, b]``, or with `below` ``x = [x; a; b]``. To be quick, it may change x."""
    axis = 0 if below else 1
    if isinstance(start, Value) and start._data.size > 1 and start._data.ndim == 2:
        rows, columns = start._data.shape
        is_one = len(values) == 1 == (columns if below else rows)
        if is_one and is_element(values[0], start._data.dtype):
            start[after_end] = values[0]  # type: ignore[index]
            return start
        more = None
        if len(values) == 1 and (isinstance(values[0], Value) or type(values[0]) is str):
            more = nd(values[0])
        elif all(kind_of(x) == kind_of(start) for x in spread(values)):
            more = nd(joined(values, axis))
        fits = more is not None and more.ndim == 2 and more.shape[below] == (rows, columns)[below]
        if more is not None and fits and more.dtype == start._data.dtype:
            shape = (rows + len(more), columns) if below else (rows, columns + more.shape[1])
            data = extended(writable(start), shape, blank)
            data[(slice(rows, None),) if below else (..., slice(columns, None))] = more
            hold(start, data)
            return start
    return joined((start, *values), axis)


def matrix(*rows: Sequence[Any]) -> Any:
    """MATLAB's brackets: ``matrix([a, b], [c, d])`` is ``[a b; c d]``."""
    if (
        len(set(map(len, rows))) == 1
        and rows[0]
        and all(REAL.issuperset(map(type, r)) for r in rows)
    ):
        return held(np.array(rows, float))
    return joined(rows[0], 1) if len(rows) == 1 else joined([joined(row, 1) for row in rows], 0)


def cells(*rows: Sequence[Any]) -> Any:
    """MATLAB's braces: ``cells([a, b], [c, d])`` is ``{a b; c d}``."""
    parts = [objects([own(value) for value in spread(row)]) for row in rows]
    if len(parts) == 1:
        return held(parts[0])
    return held(_stacked(parts, 0, CELL) if parts else np.empty((0, 0), CELL))
