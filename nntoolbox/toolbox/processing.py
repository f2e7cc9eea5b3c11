"""The processing functions, as users call them."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from nntoolbox import releases
from nntoolbox.dialect import outputs_of, try_transposing
from nntoolbox.errors import CallError, DataError, warn
from nntoolbox.fields import Struct
from nntoolbox.functions.processing import PROCESSORS
from nntoolbox.model.choices import PROCESS
from nntoolbox.model.data import first_outputs, refuse_infinity, require_rows
from nntoolbox.model.signals import read_signals
from nntoolbox.model.views import as_list
from nntoolbox.options import split_pairs
from nntoolbox.toolbox.calls import published
from nntoolbox.toolbox.queries import answer

__all__ = ["mapminmax", "mapstd", "removeconstantrows", "removerows", "fixunknowns", "processpca"]

_SCALINGS = "mapminmax", "mapstd"

_FORMS = """

``Y, PS = {name}(X{own})`` processes each row of `X`, and returns the settings too.
``{name}("apply", X, PS)`` treats other data alike, and ``{name}("reverse", Y, PS)``
undoes that. The parameters may also be pairs, keywords or one struct.
"""


def mapped(name: str, direction: str, data: Any, ps: Any) -> Any:
    """Apply or reverse a processing function with given settings."""
    ps = Struct(ps) if isinstance(ps, Mapping) else ps
    if not isinstance(ps, Struct) or "xrows" not in ps or dict(ps).get("name", name) != name:
        call = outputs_of(f"{name}(X)", "Y", "PS")
        raise CallError(f"Expected the settings PS from `{call}` as the third argument.")
    rows, label = (ps.xrows, "X") if direction == "apply" else (ps.yrows, "Y")
    names = tuple(as_list(ps.xnames)) if direction == "apply" and "xnames" in ps else ()
    signals = read_signals(data, label, rows=int(rows), names=[names])
    if rows != 1 or name not in _SCALINGS:  # the scaling of one row suits data of any shape
        require_rows(signals.stacked, int(rows), label, "PS")
    result = getattr(PROCESSORS[name].maps(ps), direction)(signals.stacked)
    keeps_rows = len(result) == sum(signals.sizes)
    return signals.written(result, signals.sizes if keeps_rows else [len(result)])


def fit(name: str, X: Any, given: Mapping[str, Any]) -> Struct:
    """Return the settings of a processing function for some data."""
    signals = read_signals(X, "X")
    x, names = signals.stacked, sum(signals.names, ())
    if not x.size:
        raise DataError(f"{name} got no data.")
    refuse_infinity(x, "X")
    if x.shape[1] == 1 < len(x) and name in _SCALINGS:
        warn(f"{name} scales each row, so it leaves one column as it is. {try_transposing('X')}")
    ps = PROCESSORS[name].fit(x, **PROCESS.choose(name, releases.current(), **given).param)
    if len(names) == len(x) > 1:
        ps.xnames = list(names)
    return ps


def _public(name: str, doc: str, example: str) -> Callable[..., Any]:
    own = list(PROCESSORS[name].defaults)

    def function(X: Any, *arguments: Any, nargout: int | None = None, **keywords: Any) -> Any:
        if isinstance(X, str):
            if not arguments and X.lower() not in ("apply", "reverse"):
                return answer(name, X, PROCESS)
            if X.lower() not in ("apply", "reverse") or len(arguments) != 2 or keywords:
                raise CallError(f"Expected {name}('apply', X, PS) or {name}('reverse', Y, PS).")
            return first_outputs([mapped(name, X.lower(), *arguments)], nargout or 1, name)
        if len(arguments) == 1 and isinstance(arguments[0], Struct | Mapping):
            struct, arguments = Struct(dict(arguments[0])), ()
            keywords = {x: struct[x] for x in own if x in struct} | keywords
        given = split_pairs(name, arguments, keywords, own)
        ps = fit(name, X, {x: value for x, value in given.items() if value is not None})
        with np.errstate(all="ignore"):
            return first_outputs([mapped(name, "apply", X, ps), ps], nargout or 2, name)

    forms = _FORMS.format(name=name, own=", ".join(["", *own]))
    return published(function, name, doc + forms, example)


mapminmax = _public(
    "mapminmax",
    "Scale rows to run from `ymin` = −1 to `ymax` = 1. A constant row stays as it is.",
    """
    >>> Y, PS = mapminmax([[10, 15, 30]])
    >>> Y
    array([[-1. , -0.5,  1. ]])
    >>> mapminmax("reverse", [[0]], PS)
    array([[20.]])
    """,
)
mapstd = _public(
    "mapstd",
    "Scale rows to mean `ymean` = 0 and deviation `ystd` = 1. A constant row stays.",
    """
    >>> mapstd([[1, 3, 5]], nargout=1)
    array([[-1.,  0.,  1.]])
    """,
)
removeconstantrows = _public(
    "removeconstantrows",
    "Drop the rows that vary by no more than `max_range` = 0.",
    """
    >>> removeconstantrows([[1, 2], [5, 5]], nargout=1)
    array([[1., 2.]])
    """,
)
removerows = _public(
    "removerows",
    "Drop the rows at the positions `ind`, counted from 0.",
    """
    >>> removerows([[1, 2], [3, 4]], ind=0, nargout=1)
    array([[3., 4.]])
    """,
)
fixunknowns = _public(
    "fixunknowns",
    "Fill NaN with the row's mean, and add a row that is 0 there and else 1.",
    """
    >>> fixunknowns([[1, np.nan, 3]], nargout=1)
    array([[1., 2., 3.],
           [1., 0., 1.]])
    """,
)
processpca = _public(
    "processpca",
    "Keep the principal components that hold a share `maxfrac` = 0 or more. This does not centre.",
    """
    >>> processpca([[-1, 0, 1], [-2, 0, 2]], 0.02, nargout=1).shape
    (1, 3)
    """,
)
