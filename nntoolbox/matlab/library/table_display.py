"""How a table is displayed."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from nntoolbox.arrays import shape_text
from nntoolbox.matlab.registry import FUNCTIONS
from nntoolbox.matlab.values.display import aligned
from nntoolbox.matlab.values.dtypes import class_of, is_text, kind_of, nd, shape_of, text, texts


def table_text(variables: Mapping[str, Any], rows: Sequence[str]) -> str:
    """Return variables side by side under their names, after any names of rows."""
    width = max(map(len, rows), default=0)
    columns = [[name.ljust(width) for name in ["", "", "", *rows]]] if width else []
    for name, column in variables.items():
        entries = _entries(column)
        if kind_of(column) in "OT" or class_of(column) == "categorical":
            entries = aligned(entries) if shape_of(column)[1] == 1 else entries
        width = max(map(len, [name, *entries]))
        columns.append([line.rjust(width) for line in [name, "_" * width, "", *entries]])
    return "\n".join(("    " + "    ".join(row)).rstrip() for row in zip(*columns))


def _entries(column: Any) -> list[str]:
    """Return each row of a variable as it is displayed."""
    height, *others = shape_of(column)
    if kind_of(column) == "U":
        return texts(column)
    if len(others) > 1 or kind_of(column) == "V":
        return [f"{shape_text((1, *others))} {class_of(column)}"] * height
    if kind_of(column) == "O":
        return ["    ".join(map(_element, row)) for row in nd(column)]
    if kind_of(column) == "f":
        shown = np.char.replace(np.char.mod("%.5g", nd(column)), "nan", "NaN")
        whole_numbers = np.char.mod("%.0f", nd(column))
        is_whole = (nd(column) == np.round(nd(column))) & (abs(nd(column)) < 1e9)
        words = np.where(is_whole, whole_numbers, np.char.replace(shown, "inf", "Inf"))
    elif class_of(column) == "categorical":
        words = column._strings()
    else:
        words = nd(FUNCTIONS["string"].call(column))
    quoted = '"{}"' if kind_of(column) == "T" else "{}"
    return ["    ".join(map(quoted.format, row)) for row in words.tolist()]


def _element(value: Any) -> str:
    if is_text(value) and shape_of(value)[0] <= 1:
        return f"{{'{text(value)}'}}"
    if shape_of(value) == (1, 1) and kind_of(value) in "fiub":
        return f"{{[{_entries(value)[0]}]}}"
    return f"{{{shape_text(shape_of(value))} {class_of(value)}}}"
