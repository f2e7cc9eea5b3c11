"""Cells, structs, and functions applied to their elements."""

import itertools
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from nntoolbox.errors import UnsupportedError
from nntoolbox.matlab.runtime.registry import Gives, builtin, define
from nntoolbox.matlab.runtime.session import callable_of
from nntoolbox.matlab.values.array import (
    EMPTY,
    array,
    blank,
    cell_of,
    contents,
    converted,
    fields_of,
    held,
    own,
    wrap,
)
from nntoolbox.matlab.values.display import show
from nntoolbox.matlab.values.dtypes import (
    CELL,
    Data,
    MatlabError,
    Opaque,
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
    whole,
)
from nntoolbox.matlab.values.joining import joined
from nntoolbox.matlab.values.nested_assignment import assign

define("cell", lambda *counts: blank(sizes(counts or [0]), CELL), Gives.ARRAY)


def _cell_data(x: Any, name: str) -> Data:
    if kind_of(x) != "O":
        raise MatlabError(f"{name} needs a cell array.")
    return nd(x)


@builtin()
def cell2mat(x: Any) -> Any:
    def merged(block: Data, axis: int) -> Any:
        parts = block.tolist() if block.ndim == 1 else [merged(part, axis + 1) for part in block]
        return joined(parts, axis)

    return merged(_cell_data(x, "cell2mat"), 0) if nd(x).size else EMPTY


def _blocks(data: Data, lengths: Sequence[Sequence[int]]) -> Any:
    lengths = [*lengths, *([n] for n in data.shape[len(lengths) :])]
    data = padded(data, len(lengths))
    if tuple(map(sum, lengths)) != data.shape:
        raise MatlabError("The sizes of the blocks must add up to the size of the array.")
    cuts = [[slice(*pair) for pair in itertools.pairwise([0, *np.cumsum(n)])] for n in lengths]
    parts = [data[place[::-1]] for place in itertools.product(*cuts[::-1])]
    return cell_of(parts, list(map(len, lengths)))


@builtin(Gives.ARRAY)
def mat2cell(x: Any, *lengths: Any) -> Any:
    return _blocks(nd(x), [flat(num(n)).astype(int).tolist() for n in lengths])


@builtin(Gives.ARRAY)
def num2cell(x: Any, whole_dimensions: Any = EMPTY) -> Any:
    kept = flat(num(whole_dimensions)) - 1
    return _blocks(nd(x), [[n] if axis in kept else [1] * n for axis, n in enumerate(nd(x).shape)])


@builtin(Gives.NOTHING)
def celldisp(x: Any, name: Any = "ans") -> None:
    for k, item in enumerate(contents(x), 1):
        label = f"{text(name)}{{{k}}}"
        if kind_of(item) == "O":
            celldisp(item, label)
        else:
            show(label, item)


@builtin(Gives.STRUCT)
def struct(*pairs: Any) -> Data:
    if len(pairs) == 1:
        return nd(pairs[0]) if kind_of(pairs[0]) == "V" else np.zeros((0, 0), record([]))
    if len(pairs) % 2:
        raise MatlabError("struct needs names and values in pairs.")
    values = [nd(v) if kind_of(v) == "O" else objects([own(v)]) for v in pairs[1::2]]
    shapes = {value.shape for value in values} - {(1, 1)}
    if len(shapes) > 1:
        raise MatlabError("The cells given to struct must all have one size.")
    data = np.empty(shapes.pop() if shapes else (1, 1), record([*map(text, pairs[::2])]))
    for name, value in zip(fields_of(data), values):
        data[name] = value
    return data


def _names(x: Any) -> Sequence[str]:
    if isinstance(x, Opaque):
        return getattr(type(x), "_names", lambda _: ())(x)
    return nd(x).dtype.names or ()


@builtin()
def getfield(x: Any, *names: Any) -> Any:
    for name in names:
        x = (
            x(*contents(name))
            if kind_of(name) == "O"
            else type(x).__getattr__(x, text(name) if is_text(name) else name)
        )
    return x


@builtin()
def setfield(x: Any, *path: Any) -> Any:
    changed = array(x)
    steps = [("(", tuple(contents(p))) if kind_of(p) == "O" else (".", text(p)) for p in path[:-1]]
    assign(changed, steps, own(path[-1]))
    return changed


@builtin()
def rmfield(x: Any, names: Any) -> Data:
    data = nd(x)
    if missing := set(texts(names)).difference(fields_of(data)):
        raise MatlabError(f"There is no field {min(missing)!r}.")
    kept = [name for name in fields_of(data) if name not in texts(names)]
    return converted(data[kept], record(kept)) if kept else np.zeros(data.shape, record([]))


@builtin()
def isfield(x: Any, names: Any) -> Any:
    found = np.array([name in _names(x) for name in texts(names)])
    return found.reshape(nd(names).shape, order="F") if kind_of(names) == "O" else found


@builtin()
def struct2cell(x: Any) -> Data:
    data = nd(x)
    return np.stack([data[name] for name in fields_of(data)])


@builtin(Gives.STRUCT)
def cell2struct(x: Any, names: Any, dimension: Any = 1) -> Data:
    columns = np.moveaxis(_cell_data(x, "cell2struct"), whole(dimension) - 1, 0)
    return struct(
        *(
            v
            for name, part in zip(texts(names), columns, strict=True)
            for v in (name, held(padded(part, 2)))
        )
    )


define("optimset", lambda *pairs: struct(*pairs), Gives.STRUCT)
define("fieldnames fields", lambda x: cell_of(_names(x), (-1, 1)), Gives.ARRAY)


def _mapped(
    function: Any, arguments: Sequence[Any], elements: Callable[[Any], list[Any]], nargout: int
) -> Any:
    count = next(
        (
            k
            for k, x in enumerate(arguments)
            if k and is_text(x) and text(x).lower().startswith(("un", "errorh"))
        ),
        len(arguments),
    )
    inputs, options = arguments[:count], arguments[count:]
    if len(options) > 2 or (options and text(options[0]).lower().startswith("e")):
        raise UnsupportedError("An ErrorHandler is not supported.")
    shape, call = shape_of(inputs[0]), callable_of(function)
    if any(shape_of(x) != shape for x in inputs):
        raise MatlabError("The arrays to apply a function to must all have one size.")
    results = [call(*items, nargout=nargout) for items in zip(*map(elements, inputs))]
    if not nargout and all(result is None for result in results):
        return None
    outputs = (
        [[result[k] for result in results] for k in range(nargout)] if nargout > 1 else [results]
    )
    if options and not options[1]:
        return tuple(cell_of(values, shape) for values in outputs)
    if any(
        shape_of(value) != (1, 1) or kind_of(value) in "O?"
        for values in outputs
        for value in values
    ):
        raise MatlabError("The function gave more than one number. Set 'UniformOutput' to false.")
    return tuple(nd(joined(values, 1)).reshape(shape, order="F") for values in outputs)


@builtin()
def cellfun(function: Any, *arguments: Any, nargout: int) -> Any:
    return _mapped(function, arguments, lambda x: contents(_cell_data(x, "cellfun")), nargout)


@builtin()
def arrayfun(function: Any, *arguments: Any, nargout: int) -> Any:
    return _mapped(
        function, arguments, lambda x: [wrap(e) for e in flat(nd(x)).reshape(-1, 1, 1)], nargout
    )


@builtin()
def structfun(function: Any, x: Any, *options: Any, nargout: int) -> Any:
    results = cellfun(function, held(struct2cell(x)), *options, nargout=nargout)
    if options and not options[1]:
        return tuple(cell2struct(result, cell_of(_names(x))) for result in results)
    return results


@builtin()
def deal(*values: Any, nargout: int) -> tuple[Any, ...]:
    return values * max(nargout, 1) if len(values) == 1 else values


define("bsxfun", lambda function, a, b: callable_of(function)(a, b))
