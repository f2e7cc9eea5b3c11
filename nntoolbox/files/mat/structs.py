"""Training records, processing settings and parameters, which MATLAB stores as plain structs.

They are known by their fields, on the way in and out alike. Files count positions from 1.
"""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import numpy as np

from nntoolbox.cells import Cell
from nntoolbox.errors import ToolboxError, warn
from nntoolbox.fields import Struct
from nntoolbox.functions.division import POSITIONS
from nntoolbox.functions.processing import gain_and_offset
from nntoolbox.model.param_ranges import checks_of
from nntoolbox.model.record import Record

# A field that only one processing function's settings have. Few of them hold their own name.
_MARKS = {
    "xmax": "mapminmax",
    "xstd": "mapstd",
    "max_range": "removeconstantrows",
    "keep_ind": "removerows",
    "unknown": "fixunknowns",
    "transform": "processpca",
    "classRatios": "lvqoutputs",
}
_POSITIONS = {
    *POSITIONS,
    *("ind", "keep", "remove", "recreate", "keep_ind", "remove_ind"),
    *("known", "unknown", "xknown", "xunknown", "yknown", "yunknown", "yflags"),
}
_COLUMNS = {
    *("xmax", "xmin", "xrange", "xmean", "xstd", "gain", "xoffset"),
    *("value", "constants", "xmeans", "classRatios"),
}
_COUNTS = {"xrows", "yrows", "num_epochs", "best_epoch"}
_WHOLE_VECTORS = {"shift", "epoch", "timesteps"}
_PARAMETERS = {"trainParam", "performParam", "divideParam"}

Fields = Mapping[str, Any]


def revived(stored: Struct) -> Struct:
    """Return a record or settings as the toolbox holds them, and another struct as it is."""
    fields = dict(stored)
    with suppress(ValueError, TypeError, KeyError):  # a user's struct, which only looks like one
        if _is_record(fields):
            return _record(fields)
        if name := _processor(fields):
            return _settings(name, fields)
    return stored


def as_stored(fields: Fields) -> Fields:
    """Return a record or settings as MATLAB holds them, and other fields as they are."""
    if _is_record(fields) or _processor(fields):
        with suppress(ValueError, TypeError):
            return stored_parameters(fields)
    return fields


def parameters(stored: Any, function: str) -> dict[str, Any]:
    """Return a function's parameters, typed as assigning them would. None may be ``[]``."""
    values = dict(stored) if isinstance(stored, Struct) else {}
    checks = checks_of(function)
    for name, value in values.items():
        if name in _POSITIONS:
            value = _positions(value)
        with suppress(ToolboxError):
            values[name] = checks[name](value, name) if name in checks else value
    return values


def stored_parameters(values: Fields) -> dict[str, Any]:
    """Return fields with their positions counted from 1, and all their numbers as doubles."""
    return {name: _stored(name, value) for name, value in dict(values).items()}


def function_name(function: Any) -> str:
    """Return the name to store. That of a user's own function can be taken for no other."""
    if isinstance(function, str):
        return function
    warn(
        f"A MAT-file holds no Python code, so your own function {function} is saved by name "
        "only. After load, assign it to the network again."
    )
    return _own_name(function)


def _own_name(function: Any) -> str:
    return f"{function} (your own)"


def _stored(name: str, value: Any) -> Any:
    if name in _POSITIONS:
        return np.asarray(value, float).reshape(1, -1) + 1
    if name in _PARAMETERS:
        return stored_parameters(value)
    if name == "trainFcn" and not isinstance(value, str):
        return _own_name(value)
    if isinstance(value, np.ndarray) and value.dtype.kind in "iuf":
        return value.astype(float).reshape(1, -1) if value.ndim < 2 else value.astype(float)
    return value


def _positions(value: Any) -> np.ndarray:
    return np.ravel(value).astype(np.intp) - 1


def _is_record(fields: Fields) -> bool:
    """Those of `adapt` and `newrb` have only two series."""
    if fields.keys() in ({"timesteps", "perf"}, {"epoch", "perf"}):
        return all(isinstance(series, np.ndarray) for series in fields.values())
    return fields.keys() >= {"epoch", "perf", "vperf", "tperf"}


def _processor(fields: Fields) -> str | None:
    if "xrows" not in fields or "yrows" not in fields:
        return None
    return next((name for mark, name in _MARKS.items() if mark in fields), None)


def _field(name: str, value: Any, owner: Fields) -> Any:
    """Undo what storing does: all numbers become doubles, and a 1×1 matrix a number."""
    if name in _POSITIONS:
        return _positions(value)
    if name in _COUNTS:
        return int(value)
    if name in _WHOLE_VECTORS:
        return np.ravel(value).astype(np.intp)
    if name in _COLUMNS:
        return np.asarray(value, float).reshape(-1, 1)
    if name in ("transform", "inverseTransform"):
        return np.atleast_2d(value)
    if name in _PARAMETERS:
        return Struct(parameters(value, str(owner.get(name.replace("Param", "Fcn")))))
    if name.endswith("Mask") and isinstance(value, Cell):
        return Cell(np.frompyfunc(np.atleast_2d, 1, 1)(value.elements))
    return list(value) if name == "states" else value


def _record(stored: Fields) -> Record:
    fields = {name: _field(name, value, stored) for name, value in stored.items()}
    series = fields.get("states") or [x for x in fields if isinstance(fields[x], np.ndarray)]
    series = [x for x in (*series, "perf", "vperf", "tperf") if x in fields]
    return Record(fields | {name: np.ravel(fields[name]) for name in series})


def _settings(name: str, stored: Fields) -> Struct:
    """Older releases store fewer fields, from which the others follow."""
    ps: dict[str, Any] = {"name": name} | {
        x: _field(x, value, stored) for x, value in stored.items()
    }
    if name in ("mapminmax", "mapstd") and "gain" not in ps:
        if name == "mapminmax":
            wanted, found = ps["ymax"] - ps["ymin"], ps["xmax"] - ps["xmin"]
            origin, to = ps["xmin"], ps["ymin"]
        else:
            wanted, found, origin, to = ps["ystd"], ps["xstd"], ps["xmean"], ps["ymean"]
        ps["gain"], ps["xoffset"] = gain_and_offset(wanted, found, origin, to)
    if name == "processpca" and "inverseTransform" not in ps:
        ps["inverseTransform"] = np.linalg.pinv(ps["transform"])
    return Struct(ps | {"no_change": bool(ps.get("no_change", False))})
