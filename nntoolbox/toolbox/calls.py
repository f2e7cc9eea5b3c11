"""Reading the arguments that many of MATLAB's calls have in common."""

from collections.abc import Callable, Mapping, Sequence
from textwrap import dedent
from typing import Any, TypeVar

import numpy as np

from nntoolbox.arrays import Array, shape_text
from nntoolbox.cells import Cell
from nntoolbox.errors import CallError, DataError
from nntoolbox.model.data import as_array, as_matrix, is_empty
from nntoolbox.options import choose

F = TypeVar("F", bound=Callable[..., Any])


def given_or(value: Any, default: Any) -> Any:
    """Return `value`, unless it is left out as None or ``[]``."""
    return default if not callable(value) and is_empty(value) else value


def by_slot(
    function: str, slots: Sequence[str], arguments: Sequence[Any], keywords: Mapping[str, Any]
) -> dict[str, Any]:
    """Return the arguments of one of a function's forms by name, with None for those left out."""
    named = {choose(function, name, slots): value for name, value in keywords.items()}
    is_each_once = len(named) == len(keywords) and named.keys() <= set(slots[len(arguments) :])
    if len(arguments) > len(slots) or not is_each_once:
        form = f"{function}({', '.join(slots)})"
        raise CallError(f"Expected {form}, or its first few arguments, each given once.")
    return dict.fromkeys(slots) | dict(zip(slots, arguments)) | named


def as_samples(data: Any, name: str) -> Array:
    """Return `data` as a matrix, where a vector is one sample and so a column."""
    array = as_array(data, name)
    return as_matrix(array, name, rows=array.size)[0]


def published(function: F, name: str, doc: str, example: str) -> F:
    """Give a function that a factory has made its own name and documentation."""
    function.__name__ = function.__qualname__ = name
    function.__doc__ = f"{doc}\nExamples\n--------{dedent(example)}"
    return function


def each_element(function: Callable[..., Any], *cells: Any) -> Cell:
    """Apply a function to matching elements of cells. Anything else goes with every element."""
    tables = [x.elements if isinstance(x, Cell) else Cell([np.asarray(x)]).elements for x in cells]
    try:
        matched = np.broadcast(*tables)
    except ValueError:
        shapes = " and ".join(shape_text(table.shape) for table in tables)
        raise DataError(f"Cells of {shapes} elements do not fit together.") from None
    results = (function(*elements) for elements in matched)
    return Cell(np.fromiter(results, object, matched.size).reshape(matched.shape))
