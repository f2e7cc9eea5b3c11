"""Applying a function to each element of a cell, an array or a struct."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from nntoolbox.matlab.library.containers import cell_data, elements_of
from nntoolbox.matlab.registry import builtin
from nntoolbox.matlab.runtime.lookup import callable_of
from nntoolbox.matlab.runtime.statements import caught
from nntoolbox.matlab.values.array import REAL, cell_of, contents, fields_of, struct_of, wrap
from nntoolbox.matlab.values.bases import MatlabError
from nntoolbox.matlab.values.dtypes import Data, flat, is_text, kind_of, nd, shape_of, text
from nntoolbox.matlab.values.handles import Function, outputs_of
from nntoolbox.matlab.values.joining import joined

Outputs = list[list[Any]]  # for each output, its value from each call


def _applied(function: Any, inputs: Sequence[list[Any]], handler: Any, nargout: int) -> Outputs:
    """Call a function with the first items of all inputs, then with the second, and so on."""
    call, results = callable_of(function), []
    for index, items in enumerate(zip(*inputs), 1):
        try:
            results.append(call(*items, nargout=nargout))
        except Exception:
            if handler is None:
                raise
            error = caught()
            report = {"identifier": error.identifier, "message": error.message, "index": index}
            results.append(callable_of(handler)(struct_of(report), *items, nargout=nargout))
    if nargout > 1:
        return [[result[k] for result in results] for k in range(nargout)]
    return [results] if nargout or any(result is not None for result in results) else []


def _array_of(values: list[Any], shape: tuple[int, ...]) -> Data:
    if REAL.issuperset(map(type, values)):
        return np.array(values, float).reshape(shape, order="F")
    if any(shape_of(x) != (1, 1) or kind_of(x) in "O?" for x in values):
        raise MatlabError("The function did not give one number. Set 'UniformOutput' to false.")
    return nd(joined(values, 1)).reshape(shape, order="F")


def _collected(outputs: Outputs, shape: tuple[int, ...], is_uniform: bool) -> Any:
    """Return each output as an array, or else as a cell."""
    return (
        tuple((_array_of if is_uniform else cell_of)(values, shape) for values in outputs) or None
    )


def _common_shape(arrays: Sequence[Any]) -> tuple[int, ...]:
    if len(set(map(shape_of, arrays))) > 1:
        raise MatlabError("The arrays to apply a function to must all have one size.")
    return shape_of(arrays[0])


def _cell_contents(x: Any) -> list[Any]:
    return [*map(wrap, contents(x))] if kind_of(x) == "T" else contents(cell_data(x, "cellfun"))


@builtin()
def cellfun(
    function: Any,
    first: Any,
    *more: Any,
    UniformOutput: bool = True,
    ErrorHandler: Any = None,
    nargout: int,
) -> Any:
    """Apply a function to the contents of each cell.

    If a call fails, 'ErrorHandler' is called in its place: with a struct of the error's identifier,
    message and index, and then the same arguments.
    """
    name = text(function) if is_text(function) else ""
    if name == "size" and len(more) == 1 and kind_of(more[0]) != "O":
        more = (cell_of([more[0]] * nd(first).size, shape_of(first)),)
    shape = _common_shape([first, *more])
    inputs = [_cell_contents(x) for x in (first, *more)]
    outputs = _applied("numel" if name == "prodofsize" else function, inputs, ErrorHandler, nargout)
    if UniformOutput and 0 in shape and (name or repr(function)[1:]) == "isempty":
        return np.zeros(shape, bool)  # so that it can be a subscript
    return _collected(outputs, shape, UniformOutput)


def _with_text_as_data(general: Function) -> Function:
    """Options never end in text, so ``arrayfun(f, 'abc', 'abd')`` has none."""

    def call(*arguments: Any, nargout: int = 1) -> Any:
        if len(arguments) > 2 and all(map(is_text, arguments[1:])):
            return outputs_of("arrayfun", arrayfun(*arguments, nargout=nargout), nargout)
        return general(*arguments, nargout=nargout)

    return call


@builtin(shortcut=_with_text_as_data)
def arrayfun(
    function: Any,
    first: Any,
    *more: Any,
    UniformOutput: bool = True,
    ErrorHandler: Any = None,
    nargout: int,
) -> Any:
    """Apply a function to each element of arrays. The options are those of ``cellfun``."""
    shape = _common_shape([first, *more])
    inputs = [[*map(wrap, elements_of(x))] for x in (first, *more)]
    return _collected(_applied(function, inputs, ErrorHandler, nargout), shape, UniformOutput)


@builtin()
def structfun(
    function: Any, x: Any, *, UniformOutput: bool = True, ErrorHandler: Any = None, nargout: int
) -> Any:
    """Apply a function to each field. The results are a column, or else a struct."""
    fields = fields_of(nd(x))
    if nd(x).size != 1:
        raise MatlabError("structfun needs one struct, not an array of them.")
    outputs = _applied(function, [list(flat(nd(x)).item())], ErrorHandler, nargout)
    if UniformOutput:
        return _collected(outputs, (len(fields), 1), is_uniform=True)
    return tuple(struct_of(dict(zip(fields, values))) for values in outputs) or None


@builtin()
def bsxfun(function: Any, a: Any, b: Any) -> Any:
    """Apply a function of two arrays, repeating each along its dimensions of length 1."""
    return callable_of(function)(a, b)
