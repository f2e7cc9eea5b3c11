"""Cells and structs."""

import itertools
import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from nntoolbox.errors import UnsupportedError
from nntoolbox.matlab.library.shortcuts import of_struct
from nntoolbox.matlab.registry import Gives, builtin
from nntoolbox.matlab.values.array import (
    EMPTY,
    array,
    blank,
    cell_of,
    contents,
    converted,
    field,
    fields_of,
    held,
    own,
)
from nntoolbox.matlab.values.bases import MatlabError, Opaque
from nntoolbox.matlab.values.display import show
from nntoolbox.matlab.values.dtypes import (
    CELL,
    Data,
    class_of,
    flat,
    is_text,
    kind_of,
    nd,
    num,
    objects,
    padded,
    record,
    shape_of,
    sizes,
    text,
    texts,
)
from nntoolbox.matlab.values.joining import joined
from nntoolbox.matlab.values.names import is_name
from nntoolbox.matlab.values.nested_assignment import assign
from nntoolbox.options import Numbers


@builtin(Gives.ARRAY)
def cell(*counts: Numbers) -> Data:
    """Return a cell array of empty matrices, with the sizes of ``zeros``."""
    return blank(sizes(counts or [0]), CELL)


def cell_data(x: Any, name: str) -> Data:
    """Return the data of a value that the function `name` needs to be a cell."""
    if kind_of(x) != "O":
        raise MatlabError(f"{name} needs a cell array, but got a {class_of(x)}.")
    return nd(x)


@builtin()
def cell2mat(x: Any) -> Any:
    """Join the arrays in a cell into one, each in its place."""

    def merged(block: Data, axis: int) -> Any:
        parts = block.tolist() if block.ndim == 1 else [merged(part, axis + 1) for part in block]
        return joined(parts, axis)

    if (
        len(
            {
                kind_of(item) == "U"
                for item in cell_data(x, "cell2mat").flat
                if shape_of(item) != (0, 0)
            }
        )
        > 1
    ):
        raise MatlabError("cell2mat cannot join text with numbers.")
    return merged(cell_data(x, "cell2mat"), 0) if nd(x).size else EMPTY


def _blocks(data: Data, lengths: Sequence[Sequence[int]]) -> Any:
    lengths = [*lengths, *([n] for n in data.shape[len(lengths) :])]
    data = padded(data, len(lengths))
    if tuple(map(sum, lengths)) != data.shape:
        raise MatlabError("The sizes of the blocks must add up to the size of the array.")
    cuts = [[slice(*pair) for pair in itertools.pairwise([0, *np.cumsum(n)])] for n in lengths]
    parts = [data[place[::-1]] for place in itertools.product(*cuts[::-1])]
    return cell_of(parts, list(map(len, lengths)))


def _whole_numbers(function: str, x: Any, least: int) -> list[int]:
    values = flat(num(x))
    if is_text(x) or not ((values >= least) & (values % 1 == 0)).all():
        raise MatlabError(f"{function} needs whole numbers from {least} on, after the array.")
    return values.astype(int).tolist()


@builtin(Gives.ARRAY)
def mat2cell(x: Any, heights: Any, *lengths: Any) -> Any:
    """Cut an array into a cell of blocks, with these heights, these widths, and so on."""
    return _blocks(nd(x), [_whole_numbers("mat2cell", n, 0) for n in (heights, *lengths)])


@builtin(Gives.ARRAY)
def num2cell(x: Any, whole_dimensions: Any = EMPTY) -> Any:
    """Put each element of an array in a cell, or each slice along the given dimensions."""
    kept = _whole_numbers("num2cell", whole_dimensions, 1)
    if not kept:
        return cell_of(elements_of(x), shape_of(x))
    return _blocks(nd(x), [[n] if k in kept else [1] * n for k, n in enumerate(nd(x).shape, 1)])


def elements_of(x: Any) -> list[Any]:
    """Return ``x(1)``, ``x(2)`` and so on."""
    if isinstance(x, Opaque):
        return [x[k + 1] for k in range(math.prod(shape_of(x)))]
    data = flat(nd(x))
    return data.tolist() if data.dtype == float else [*map(held, data.reshape(-1, 1, 1))]


@builtin(Gives.NOTHING)
def celldisp(x: Any, name: str = "", *, names: Sequence[str] = ()) -> None:
    """Display all that a cell holds, under the cell's own name or another."""
    data, name = cell_data(x, "celldisp"), name or next(iter(names), "") or "ans"
    for k, item in enumerate(flat(data)):
        is_table = data.ndim == 2 and 1 not in data.shape
        place = np.unravel_index(k, data.shape, order="F") if is_table else [k]
        label = f"{name}{{{','.join(str(n + 1) for n in place)}}}"
        if kind_of(item) == "O":
            celldisp(item, label)
        else:
            show(label, item)


def _field_name(x: Any) -> str:
    if not is_name(name := text(x)):
        raise MatlabError(f"{name!r} is not a valid name for a field.")
    return name


def _struct_data(names: Sequence[str], values: Sequence[Data], shape: tuple[int, ...]) -> Data:
    for k, name in enumerate(map(_field_name, names)):
        if name in names[:k]:
            raise MatlabError(f"The field {name!r} is given twice.")
    data = np.empty(shape, record(names))
    for name, value in zip(names, values):
        data[name] = value
    return data


@builtin(Gives.STRUCT, shortcut=of_struct)
def struct(*pairs: Any) -> Data:
    """Make a struct from names and values. Cells among the values make a struct array."""
    if len(pairs) == 1 and kind_of(pairs[0]) == "?":
        raise UnsupportedError(f"A {class_of(pairs[0])} cannot be converted to a struct.")
    if len(pairs) == 1 and (kind_of(pairs[0]) == "V" or shape_of(pairs[0]) == (0, 0)):
        return nd(pairs[0]) if kind_of(pairs[0]) == "V" else np.zeros((0, 0), record([]))
    if len(pairs) % 2:
        raise MatlabError("struct needs names and values in pairs.")
    values = [nd(v) if kind_of(v) == "O" else objects([own(v)]) for v in pairs[1::2]]
    shapes = {value.shape for value in values} - {(1, 1)}
    if len(shapes) > 1:
        raise MatlabError("The cells given to struct must all have one size.")
    return _struct_data([*map(text, pairs[::2])], values, shapes.pop() if shapes else (1, 1))


def _names(x: Any) -> Sequence[str]:
    if isinstance(x, Opaque):
        return getattr(type(x), "_names", lambda _: ())(x)
    return nd(x).dtype.names or ()


@builtin(Gives.ARRAY, also="fields", refuses="-full")
def fieldnames(x: Any) -> Any:
    """Return the names of a struct's fields, or of an object's properties."""
    return cell_of(_names(x) if isinstance(x, Opaque) else fields_of(nd(x)), (-1, 1))


@builtin()
def getfield(x: Any, first: Any, *more: Any) -> Any:
    """Return a field by its name. More names, and cells of subscripts, lead further in."""
    for name in (first, *more):
        x = array(x)(*contents(name)) if kind_of(name) == "O" else field(x, name)
    return x


@builtin()
def setfield(x: Any, first: Any, second: Any, *more: Any) -> Any:
    """Return a struct with one field changed. The path is that of ``getfield``, then the value."""
    changed, path = array(x), (first, second, *more)
    steps = [
        ("(", tuple(contents(p))) if kind_of(p) == "O" else (".", _field_name(p)) for p in path[:-1]
    ]
    assign(changed, steps, own(path[-1]))
    return changed


@builtin()
def rmfield(x: Any, fields: Any) -> Data:
    """Return a struct without one field, or several."""
    data, dropped = nd(x), {name.rstrip() for name in texts(fields)}
    if missing := dropped.difference(fields_of(data)):
        raise MatlabError(f"There is no field {min(missing)!r}.")
    kept = [name for name in fields_of(data) if name not in dropped]
    return converted(data[kept], record(kept)) if kept else np.zeros(data.shape, record([]))


@builtin()
def isfield(x: Any, fields: Any) -> Any:
    """Tell whether a struct has a field, or each of several."""
    if kind_of(fields) not in "OT":
        return is_text(fields) and text(fields) in _names(x)
    found = [isfield(x, name) if is_text(name) else False for name in contents(fields)]
    return np.array(found, bool).reshape(nd(fields).shape, order="F")


@builtin()
def struct2cell(x: Any) -> Data:
    """Return the values of a struct's fields as a cell, with a row for each field."""
    data = nd(x)
    values = [data[name] for name in fields_of(data)]
    return np.stack(values) if values else np.empty((0, *data.shape), CELL)


@builtin(Gives.STRUCT)
def cell2struct(x: Any, fields: Any, dimension: int = 1) -> Data:
    """Make a struct array from a cell, whose values for the fields lie along a dimension."""
    data, names = cell_data(x, "cell2struct"), [name.rstrip() for name in texts(fields)]
    if not 0 < dimension <= data.ndim + 1 or padded(data, dimension).shape[dimension - 1] != len(
        names
    ):
        raise MatlabError(f"cell2struct needs a value for each name, along dimension {dimension}.")
    columns = padded(np.moveaxis(padded(data, dimension), dimension - 1, 0), 3)
    return _struct_data(names, list(columns), columns.shape[1:])


@builtin()
def deal(first: Any, *more: Any, nargout: int) -> tuple[Any, ...]:
    """Give each input to one output, or one input to all of them."""
    if more and len(more) + 1 != nargout:
        raise MatlabError("deal needs one input, or as many as it has outputs.")
    return (first, *more) if more else (first,) * max(nargout, 1)
