"""Counting values in bins, and combining them by group."""

from typing import Any

import numpy as np

from nntoolbox.errors import UnsupportedError
from nntoolbox.matlab.library.dimensions import along, is_given, on_lines
from nntoolbox.matlab.runtime.registry import builtin
from nntoolbox.matlab.runtime.session import callable_of
from nntoolbox.matlab.values.array import blank, contents, held
from nntoolbox.matlab.values.dtypes import (
    Data,
    MatlabError,
    cast,
    checked,
    flat,
    floats,
    kind_of,
    nd,
    num,
    sizes,
)
from nntoolbox.options import Numbers


def _edges(given: Any) -> Data:
    edges = flat(floats(given))
    if not edges.size or not (edges[1:] >= edges[:-1]).all():
        raise MatlabError("The edges of bins must be in rising order.")
    return edges


@builtin()
def histc(x: Any, edges: Any, dimension: Numbers = None) -> tuple[Data, Data]:
    """Count the values from each edge up to the next, and give each value's bin.

    The last count is of values that equal the last edge.
    """
    limits = _edges(edges)
    bins = np.where(floats(x) <= limits[-1], np.searchsorted(limits, floats(x), "right"), 0)

    def counted(lines: Data) -> Data:
        counts = np.zeros((limits.size + 1, lines.shape[1]))
        np.add.at(counts, (lines, np.arange(lines.shape[1])), 1)
        return counts[1:]

    is_one_line = dimension is None and bins.shape in ((0, 0), (1, 1))
    return on_lines(
        counted, *along(bins.reshape(1, -1), 2) if is_one_line else along(bins, dimension)
    ), bins


@builtin()
def histcounts(x: Any, edges: Any) -> tuple[Data, Data]:
    """Count the values between edges."""
    if nd(edges).size < 2:
        raise UnsupportedError("histcounts is supported only with a vector of edges.")
    return np.histogram(flat(floats(x)), flat(floats(edges)))


def _positions(subscripts: Any, shape: Any) -> tuple[Data, tuple[int, ...]]:
    """Return each row of subscripts as one position from 0, and the shape that they are in."""
    is_cell = kind_of(subscripts) == "O"
    table = (
        np.column_stack([flat(num(x)) for x in contents(subscripts)])
        if is_cell
        else num(subscripts)
    )
    if not ((table >= 1) & (table % 1 == 0)).all():
        raise MatlabError("accumarray needs subscripts that are positive whole numbers.")
    places = table.astype(int).reshape(len(table), max(table.shape[1], 1)) - 1
    needed = (places.max(0, initial=-1) + 1).tolist()
    if not is_given(shape):
        lengths = checked([*needed, 1][: max(len(needed), 2)]) if table.shape[1] else (0, 0)
    else:
        lengths = sizes([shape])
    room = [int(np.prod(lengths))] if len(needed) == 1 and 1 in lengths else lengths
    if len(room) != len(needed) or any(map(int.__gt__, needed, room)):
        raise MatlabError("The subscripts of accumarray do not fit in the size that is given.")
    return np.ravel_multi_index(tuple(places.T), room, order="F"), lengths


@builtin()
def accumarray(
    subscripts: Any,
    values: Any,
    shape: Numbers = None,
    combine: Any = None,
    fill: Numbers = None,
    is_sparse: bool = False,
) -> Data:
    """Add up the values that have the same subscripts, or combine them with a function.

    A sparse result is a full matrix with the same elements.
    """
    positions, lengths = _positions(subscripts, shape)
    if nd(values).size not in (1, len(positions)):
        raise MatlabError("accumarray needs one value, or one for each row of subscripts.")
    amounts = np.broadcast_to(flat(nd(values)), len(positions))
    used, groups, counts = np.unique(positions, return_inverse=True, return_counts=True)
    if combine is None or kind_of(combine) == "f" or not used.size:
        results = np.zeros(len(used), floats(values).dtype)
        np.add.at(results, groups, flat(floats(amounts)))
    else:
        call = callable_of(combine)
        parts = np.split(amounts[groups.argsort(kind="stable"), np.newaxis], counts.cumsum()[:-1])
        outputs = [nd(call(held(part))) for part in parts]
        if any(output.size != 1 for output in outputs):
            raise MatlabError("The function of accumarray must give one value for each group.")
        results = np.concatenate(outputs, dtype=outputs[0].dtype)[:, 0]
    result = blank((int(np.prod(lengths)),), results.dtype)
    if is_given(fill):
        result[:] = flat(cast(nd(fill), results.dtype))
    result[used] = results
    return result.reshape(lengths, order="F")
