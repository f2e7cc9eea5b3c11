"""Wording a message for its reader, who writes either Python or MATLAB.

Most of a message suits both, with text in 'single quotes'. What differs comes from here.
"""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from numbers import Real
from typing import Any

import numpy as np

from nntoolbox.arrays import shape_text
from nntoolbox.state import owned

_LISTED = 8  # elements; a longer value is described by its size


class Dialect:
    """Whom messages are for. A session that runs MATLAB code sets `is_matlab`."""

    is_matlab = False


def in_script() -> bool:
    """Tell whether the caller writes MATLAB."""
    return owned(Dialect).is_matlab


@contextmanager
def as_in_script() -> Iterator[None]:
    """Treat the caller as one who writes MATLAB, inside a block."""
    dialect = owned(Dialect)
    before, dialect.is_matlab = dialect.is_matlab, True
    try:
        yield
    finally:
        dialect.is_matlab = before


def worded(python: str, matlab: str) -> str:
    """Choose between two wordings."""
    return matlab if in_script() else python


def position(index: int) -> int:
    """Number a position in data as the reader does: from 0 in Python, from 1 in MATLAB."""
    return int(index) + in_script()


def element(table: str, *numbers: object) -> str:
    """Write an element of one of a network's tables: ``IW[1, 1]`` or ``IW{1,1}``."""
    texts = list(map(str, numbers))
    return worded(f"{table}[{', '.join(texts)}]", f"{table}{{{','.join(texts)}}}")


def try_transposing(*names: str) -> str:
    """Give the advice for data whose samples are rows."""
    mark = worded(".T", "'")
    return f"Samples are columns: try {' and '.join(name + mark for name in names)}"


def a_cell() -> str:
    """Name the container of time steps."""
    return worded("a Cell", "a cell array")


def a_struct() -> str:
    """Name the containers of named fields."""
    return worded("a Struct or a dict", "a struct")


def outputs_of(call: str, *names: str) -> str:
    """Write a call with several outputs: ``Y, PS = f(X)`` or ``[Y, PS] = f(X)``."""
    listed = ", ".join(names)
    return f"{worded(listed, f'[{listed}]')} = {call}"


def literal(value: Any) -> str:
    """Write a value as the reader would type it, or say what it is."""
    return _as_matlab(value) if in_script() else repr(value)


def _as_matlab(value: Any) -> str:
    if isinstance(value, str):
        return "'" + value.replace("'", "''") + "'"
    if isinstance(value, bool | np.bool_):
        return str(value).lower()
    if isinstance(value, Real):
        return f"{float(value):.15g}".replace("inf", "Inf").replace("nan", "NaN")
    if value is None or isinstance(value, list | tuple | np.ndarray):
        return _as_matrix(np.array([] if value is None else value, dtype=object, ndmin=2))
    if hasattr(value, "elements"):
        return f"a {shape_text(value.shape)} cell array"
    if isinstance(value, Mapping) or hasattr(type(value), "keys"):
        return "a struct"
    return "a complex number" if isinstance(value, complex) else f"a {type(value).__name__.lower()}"


def _as_matrix(table: np.ndarray) -> str:
    if table.size > _LISTED or table.ndim > 2:
        return f"a {shape_text(table.shape)} array"
    rows = "; ".join(" ".join(map(_as_matlab, row)) for row in table if len(row))
    return f"{{{rows}}}" if any(isinstance(x, str) for x in table.flat) else f"[{rows}]"
