"""How far a port's value is from the script's, whatever form Python keeps it in."""

import io
import math
from collections.abc import Iterator, Mapping
from types import SimpleNamespace
from typing import Any

import numpy as np

from nntoolbox.cells import Cell
from nntoolbox.fields import Struct
from nntoolbox.matlab.values.bases import Opaque
from nntoolbox.matlab.values.handles import handle
from nntoolbox.model.net import Network
from nntoolbox.porter.checking.printed import same_text
from nntoolbox.script_values import native
from nntoolbox.toolbox.weights import getwb

TOLERANCE = 1e-7
_SMALL = 1e-4  # a number below this, or below this share of its array, is held to that much
_CLOCKED = ("time",)  # the field of a training record that differs in every run


def errors(expected: Any, actual: Any) -> Any:
    """Return the relative error of each element. NaN agrees with NaN."""
    sizes = np.abs(expected)
    scale = sizes + _SMALL * (1 + sizes[np.isfinite(sizes)].max(initial=0))
    with np.errstate(all="ignore"):
        found = np.nan_to_num(np.abs(expected - actual) / scale, nan=np.inf, posinf=np.inf)
    return np.where((expected == actual) | (np.isnan(expected) & np.isnan(actual)), 0, found)


def as_numbers(value: Any) -> Any:
    """Return a number, an array or a list of them as an array of floats, or else None."""
    try:
        data = np.asarray([] if value is None else value)
    except (TypeError, ValueError):
        return None
    return data + 0.0 if data.dtype.kind in "biufc" else None


def distance(expected: Any, actual: Any) -> float:
    """Return the largest relative error, which is infinite if shapes or types differ."""
    actual = native(actual)
    if _is_resource(actual):
        return 0
    if isinstance(expected, Network):
        return distance(getwb(expected), getwb(actual)) if isinstance(actual, Network) else math.inf
    if isinstance(expected, Struct):
        return _between_structs(expected, actual[0] if type(actual) is list and actual else actual)
    if isinstance(expected, Opaque):  # a function shows in what it gives
        return 0 if callable(actual) and _is_alike(expected, actual) else math.inf
    if isinstance(expected, Cell | list | tuple) or np.asarray(expected).dtype.kind == "U":
        return _between_sequences(expected, actual)
    if (a := as_numbers(expected)) is None:
        return 0 if same_text(repr(expected), repr(actual)) else math.inf
    if (b := as_numbers(actual)) is None:
        return math.inf
    if (
        not a.size
        or a.shape == b.shape
        or (b.ndim < 2 and np.squeeze(a).shape == b.squeeze().shape)
    ):
        return errors(a.ravel(), b.ravel()).max(initial=0) if a.size == b.size else math.inf
    return errors(a, b).max() if a.size == b.size == 1 else math.inf


def agree(expected: Any, actual: Any) -> bool:
    return distance(expected, actual) <= TOLERANCE


def _is_alike(expected: Opaque, actual: Any) -> bool:
    return isinstance(expected, handle) or same_text(repr(expected), repr(actual))


def _is_resource(value: Any) -> bool:
    """Whether this is an open file or a part of a figure, for which a script has a number."""
    first = value[0] if isinstance(value, list) and value else value
    return isinstance(first, io.IOBase) or "matplotlib" in str(type(first).__mro__)


def _between_structs(expected: Struct, actual: Any) -> float:
    fields = vars(actual) if isinstance(actual, SimpleNamespace) else actual
    if not isinstance(fields, Struct | Mapping):
        return math.inf
    names = [name for name in expected if name not in _CLOCKED]
    found = (distance(expected[name], dict(fields).get(name)) for name in names)
    return max(found, default=0)


def _between_sequences(expected: Any, actual: Any) -> float:
    if isinstance(expected, str):
        is_same = same_text(expected, actual) if isinstance(actual, str) else callable(actual)
        return 0 if is_same or (not expected and actual is None) else math.inf
    if len(expected) == 1 and not isinstance(actual, Cell | list | tuple):
        return distance(next(iter(expected)), actual)
    if not isinstance(actual, Cell | list | tuple | np.ndarray) or len(expected) != len(actual):
        return math.inf
    return max(map(distance, expected, actual), default=0)


def described(value: Any) -> str:
    """Say briefly what a value is."""
    data = as_numbers(value := native(value))
    if data is None or isinstance(value, Cell):
        return repr(value[:60]) if isinstance(value, str) else f"a {type(value).__name__}"
    return f"{data.item():.10g}" if data.size == 1 else f"an array of shape {data.shape}"


def _parts(expected: Any, actual: Any) -> Iterator[tuple[str, Any, Any]]:
    """Yield the parts that two networks, structs or cells both have, each after its place."""
    if isinstance(expected, Network) and isinstance(actual, Network):
        yield "in the weights", getwb(expected).ravel(), getwb(actual).ravel()
    elif isinstance(expected, Struct) and isinstance(actual, Struct):
        for name in expected:
            if name in actual and name not in _CLOCKED:
                yield f"in the field {name}", expected[name], actual[name]
    elif isinstance(expected, Cell) and isinstance(actual, Cell | list):
        for position, pair in enumerate(zip(expected, actual, strict=False)):
            yield f"in item {position}", *pair


def contrasted(expected: Any, actual: Any) -> str:
    """Say where two values differ."""
    for place, wanted, found in _parts(expected, native(actual)):
        if not agree(wanted, found):
            return f"{place}, {contrasted(wanted, found)}"
    a, b = as_numbers(expected), as_numbers(native(actual))
    where = ""
    if a is not None and b is not None and a.size > 1 and a.squeeze().shape == b.squeeze().shape:
        wrong = np.argwhere(errors(a.reshape(b.shape), b) > TOLERANCE)
        if len(wrong):
            at = tuple(wrong[0].tolist())
            expected, actual, where = a.reshape(b.shape)[at], b[at], f"at {list(at)}, "
    return f"{where}the script has {described(expected)} and the port has {described(actual)}"
