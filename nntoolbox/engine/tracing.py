"""Compiling a tape, by making its calls on stand-ins for arrays that note what is done to them.

So each formula is written once, in NumPy. A call that does anything which `Traced` lacks raises
an error here, and stays on the tape as it is.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import fields, is_dataclass, replace
from functools import lru_cache, partial
from typing import Any, NamedTuple

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin
from numpy.lib.stride_tricks import as_strided

from nntoolbox.arrays import Array, Indices
from nntoolbox.engine.program import (
    COMPARISONS,
    Address,
    Axis,
    CallTable,
    CompiledTable,
    StridedLoop,
    argmax_loop,
    ufunc_loop,
)

# IEEE 754 fixes the results of these, however the elements are visited.
_EXACT = {
    *(np.add, np.subtract, np.multiply, np.divide, np.sqrt, np.square, np.reciprocal),
    *(np.positive, np.negative, np.absolute, np.sign, np.copysign, np.heaviside),
    *(np.maximum, np.minimum, *COMPARISONS),
}
_ROUNDED = {np.exp, np.log, np.tanh}  # NumPy may choose their method by the strides

_LARGEST = 30_000  # elements. On more, Python's cost is nothing, and threads need its lock.
_TRIAL_NUMBERS = 64


class TracedIndex(NamedTuple):
    """An integer below `limit` that is known only as the table runs. The step has no limit."""

    place: Indices
    limit: int = 0
    is_vector: bool = False


class Traced(NDArrayOperatorsMixin):
    """An array whose operations go into a table. Its elements are never read or written here."""

    def __init__(
        self, table: CallTable, array: Array, index: TracedIndex | None = None, scale: int = 0
    ) -> None:
        if array.dtype != np.float64 or not array.flags.aligned:
            raise TypeError("Only doubles are traced.")
        self.table, self.array, self.index, self.scale = table, array, index, scale
        self.shape, self.size, self.ndim = array.shape, array.size, array.ndim

    def place(self) -> Address:
        """Return the address, for use as an operand."""
        if not 0 < self.size <= _LARGEST or min(self.array.strides, default=0) < 0:
            raise TypeError("This operand is left to NumPy.")
        self.table.kept.append(self.array)
        start = self.array.ctypes.data
        return Address(start, self.index.place, self.scale) if self.index else Address(start)

    def beside(self, value: Any) -> "Traced":
        """Return a number, a constant array or a new buffer as an operand in the same table."""
        return value if isinstance(value, Traced) else Traced(self.table, np.asarray(value, float))

    def __array__(self, *_: object, **__: object) -> Array:
        raise TypeError("The elements are not known yet.")

    __bool__ = __iter__ = __array__

    # Views

    def _view(self, array: Array) -> "Traced":
        return Traced(self.table, array, self.index, self.scale)

    def __len__(self) -> int:
        return len(self.array)

    @property
    def T(self) -> "Traced":
        return self._view(self.array.T)

    def reshape(self, *shape: Any) -> "Traced":
        return self._view(self.array.reshape(*shape, copy=False))

    def ravel(self) -> "Traced":
        return (self if self.array.flags.c_contiguous else self.copy()).reshape(-1)

    def _part(self, key: Any) -> "Traced":
        first, *rest = (key or (...,)) if type(key) is tuple else (key,)
        if type(first) is TracedIndex and not (self.index or first.is_vector):
            if first.limit > len(self):
                raise TypeError("The index may be out of range.")
            if not first.limit:
                self.table.step_limit = min(self.table.step_limit, len(self))
            row = Traced(self.table, self.array[0, ...], first, self.array.strides[0])
            return row._part((*rest, ...))
        keys = first, *rest
        if not all(x is None or x is ... or type(x) in (int, slice) for x in keys):
            raise TypeError("Only plain subscripts are traced.")
        return self._view(self.array[keys if ... in keys else (*keys, ...)])

    def __getitem__(self, key: Any) -> "Traced":
        part = self._part(key)
        return part if part.ndim else part.copy()  # a number is not a view

    def __setitem__(self, key: Any, value: Any) -> None:
        _elementwise(np.positive, [self.beside(value)], self._part(key))

    # Operations

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **options: Any) -> Any:
        operands = [self.beside(x) for x in inputs]
        (out,) = options.pop("out", [None])
        if method == "reduce" and ufunc in (np.add, np.maximum) and not options and out is None:
            return _reduction(ufunc, *operands)
        if method != "__call__" or options or not isinstance(out, Traced | None):
            return NotImplemented
        if ufunc is not np.matmul and ufunc not in _EXACT | _ROUNDED:
            return NotImplemented
        if out is None:  # NumPy lays out the result, since later digits may depend on that
            out = self.beside(ufunc(*(x.array for x in operands)))
        if ufunc is np.matmul:
            return _matmul(operands[0], operands[1], out)
        return _elementwise(ufunc, operands, out)

    def __array_function__(self, function: Any, _: Any, arguments: Any, options: Any) -> Any:
        first, *rest = map(self.beside, arguments)
        if function is np.vdot:
            return first.ravel().dot(rest[0].ravel())
        methods: dict[Any, Callable[..., Traced]] = {np.dot: first.dot, np.sum: first.sum}
        return methods[function](*rest, **options) if function in methods else NotImplemented

    def __pow__(self, power: Any) -> Any:
        return np.square(self) if type(power) is int and power == 2 else NotImplemented

    def fill(self, value: Any) -> None:
        self[...] = value

    def copy(self) -> "Traced":
        return _elementwise(np.positive, [self], self.beside(np.empty(self.shape)))

    def clip(self, low: float, high: float) -> Any:
        return np.minimum(np.maximum(self, low), high)

    def item(self, position: TracedIndex | None = None) -> "Traced":
        return self.reshape(()).copy() if position is None else self.reshape(-1)[position]

    def take(self, positions: TracedIndex, axis: int) -> "Traced":
        if not (positions.is_vector and axis == self.ndim - 1 == 1):
            raise TypeError("Only one column of a matrix is taken.")
        return self.T[positions._replace(is_vector=False)][:, np.newaxis].copy()

    def argmax(self, axis: int | None = None) -> TracedIndex:
        if axis is not None and (axis, self.shape) != (0, (self.size, 1)):
            raise TypeError("Only a single position is traced.")
        flat, found = (
            self.reshape(-1),
            TracedIndex(np.zeros(1, np.int64), self.size, axis is not None),
        )
        places = [flat.place(), Address(found.place.ctypes.data)]
        self.table.kept.append(found)
        self.table.add(argmax_loop(), places, [], [self.size], flat.array.strides)
        return found

    def sum(self, axis: int | None = None) -> "Traced":
        if axis:
            raise TypeError("Only the first axis is summed.")
        return _reduction(np.add, self.reshape(-1) if axis is None else self)

    def dot(self, other: Any, out: "Traced | None" = None) -> "Traced":
        other = self.beside(other)
        if out is None:
            out = self.beside(self.array.dot(other.array))
        _require_same_digits(np.dot, _dot, self, other)
        return _dot(self, other, out)


def _strides(x: Traced, shape: tuple[int, ...]) -> list[int]:
    """Return the strides of an operand that is broadcast to a shape."""
    if x.ndim > len(shape) or any(n not in (1, m) for n, m in zip(x.shape[::-1], shape[::-1])):
        raise TypeError("The operand does not fit the result.")
    own = [stride if n > 1 else 0 for n, stride in zip(x.shape, x.array.strides)]
    return [0] * (len(shape) - x.ndim) + own


def _axes(operands: Sequence[Traced]) -> list[Axis]:
    """Return the result's axes, with those merged that follow each other in memory."""
    shape = operands[-1].shape
    found = map(Axis, shape, zip(*(_strides(x, shape) for x in operands)))
    axes: list[Axis] = []
    for axis in sorted((x for x in found if x.length > 1), key=lambda x: x.strides[-1]):
        if axes and axis.strides == tuple(k * axes[-1].length for k in axes[-1].strides):
            axes[-1] = Axis(axes[-1].length * axis.length, axes[-1].strides)
        else:
            axes.append(axis)
    return axes or [Axis(1, (8,) * len(operands))]


def _cost_per_element(axis: Axis) -> float:
    """Estimate it for a loop along this axis, in units of one element without SIMD."""
    return 10 / axis.length + (0.25 if set(axis.strides) <= {0, 8} else 1)


def _is_same(a: Traced, b: Traced) -> bool:
    return a.index is b.index and a.array.__array_interface__ == b.array.__array_interface__


def _may_overlap(a: Traced, b: Traced) -> bool:
    first, second = (x.array.base if x.index else x.array for x in (a, b))  # an index moves
    return np.may_share_memory(np.asarray(first), np.asarray(second))


def _elementwise(ufunc: np.ufunc, inputs: Sequence[Traced], out: Traced) -> Traced:
    if ufunc is np.positive and _is_same(inputs[0], out):  # as at the end of x[k] += y
        return out
    inputs = [x.copy() if _may_overlap(x, out) and not _is_same(x, out) else x for x in inputs]
    operands = [*inputs, out]
    inner, *outer = sorted(_axes(operands), key=_cost_per_element)
    if ufunc in _ROUNDED and (outer or set(inner.strides) != {8}):
        raise TypeError("The digits could differ from NumPy's.")
    _add(ufunc_loop(ufunc), operands, sorted(outer), inner)
    return out


def _add(loop: StridedLoop, operands: Sequence[Traced], outer: Sequence[Axis], inner: Axis) -> None:
    places = [x.place() for x in operands]
    operands[0].table.add(loop, places, outer, [inner.length], inner.strides)


def _reduction(ufunc: np.ufunc, x: Traced) -> Traced:
    _require_same_digits(ufunc.reduce, _REDUCERS[ufunc], x)
    return _REDUCERS[ufunc](x)


def _reduce(ufunc: np.ufunc, x: Traced) -> Traced:
    """Reduce along the first axis: a vector within one call of the loop, or else row by row."""
    rows, out = x.reshape(len(x), -1), x.beside(np.empty(x.shape[1:]))
    out[...] = x[0] if ufunc.identity is None else ufunc.identity
    down, across = rows.array.strides
    axes = [Axis(len(x), (0, down, 0)), Axis(out.size, (8, across, 8))]
    *outer, inner = axes if out.size > 1 else axes[:1]
    _add(ufunc_loop(ufunc), [out, x, out], outer, inner)
    return out


_REDUCERS: dict[np.ufunc, Callable[..., Traced]] = {
    ufunc: partial(_reduce, ufunc) for ufunc in (np.add, np.maximum)
}


def _matmul(a: Traced, b: Traced, out: Traced) -> Traced:
    """Multiply two matrices, or two equally long stacks of them."""
    operands = [x[np.newaxis] if x.ndim == 2 else x for x in (a, b, out)]
    (count, rows, terms), columns = operands[0].shape, out.shape[-1]
    if [x.shape for x in operands[1:]] != [(count, terms, columns), (count, rows, columns)]:
        raise TypeError("The matrices do not fit.")
    if _may_overlap(a, out) or _may_overlap(b, out):
        raise TypeError("NumPy would multiply copies.")
    if terms == 1:  # quicker so; a sum starts from 0, which turns −0 into 0
        _elementwise(np.multiply, [a, b], out)
        return _elementwise(np.add, [out, a.beside(0)], out)
    strides = [x.array.strides for x in operands]
    strides_in_order = [*(x[0] for x in strides), *(k for x in strides for k in x[1:])]
    places, lengths = [x.place() for x in operands], [count, rows, terms, columns]
    a.table.add(ufunc_loop(np.matmul), places, [], lengths, strides_in_order)
    return out


def _dot(a: Traced, b: Traced, out: Traced | None = None) -> Traced:
    """`dot` is no ufunc, but for contiguous operands it calls BLAS as `matmul` does."""
    result = a.beside(np.empty(a.shape[:-1] + b.shape[1:])) if out is None else out
    a, b = (x if x.array.flags.forc else x.copy() for x in (a, b))
    a, b = a.reshape(-1, len(b)), b.reshape(len(b), -1)
    product = result.reshape(len(a), b.shape[1])
    if a.size == b.size == 1:
        _elementwise(np.multiply, [a, b], product)
    else:
        _matmul(a, b, product)
    return result


def _require_same_digits(theirs: Callable[..., Any], ours: Callable[..., Any], *xs: Traced) -> None:
    """NumPy does not promise the order of a sum. So ours is tried first, on irregular numbers."""
    starts = [x.place().start for x in xs]
    layouts = tuple((x.shape, x.array.strides, starts.index(k)) for x, k in zip(xs, starts))
    if not _agree(theirs, ours, layouts, np.getbufsize()):
        raise TypeError("The digits would differ from NumPy's.")


@lru_cache(maxsize=1024)
def _agree(theirs: Callable[..., Any], ours: Callable[..., Any], layouts: Any, _: int) -> bool:
    """Each layout is a shape, its strides, and the first operand that has the same address."""
    span = max(sum((n - 1) * k for n, k in zip(*layout[:2])) // 8 + 1 for layout in layouts)
    if span > _LARGEST:
        return False
    memory, table = np.empty((len(layouts), span)), CallTable(np.zeros(1, np.int64))
    arrays = [as_strided(memory[first], shape, strides) for shape, strides, first in layouts]
    result = ours(*(Traced(table, x) for x in arrays)).array
    program, trials = CompiledTable(table), math.ceil(_TRIAL_NUMBERS / result.size)
    numbers = np.sin(np.arange(memory.size + trials) ** 1.5)  # numpy.random is slow to import
    for trial in range(trials):
        memory.ravel()[:] = numbers[trial : trial + memory.size]
        program.run()
        if not np.array_equal(result, theirs(*arrays)):
            return False
    return True


def _stand_in(table: CallTable, value: Any) -> Any:
    """Return an argument with each array in it traced."""
    if isinstance(value, np.ndarray):
        return Traced(table, value)
    if type(value) is dict:
        return {name: _stand_in(table, x) for name, x in value.items()}
    if is_dataclass(value) and not isinstance(value, type):
        parts = {x.name: getattr(value, x.name) for x in fields(value)}
        return replace(value, **_stand_in(table, parts))
    return value


def trace(call: partial[object], step: Indices, takes_step: bool) -> CallTable | None:
    """Return a call's operations, unless one of them cannot be compiled."""
    table, function = CallTable(step), call.func
    try:
        if isinstance(owner := getattr(function, "__self__", None), np.ndarray):
            function = getattr(Traced(table, owner), function.__name__)
        arguments = [_stand_in(table, x) for x in call.args]
        function(*arguments, *([TracedIndex(step)] if takes_step else []), **call.keywords)
    except (TypeError, AttributeError, ValueError):
        return None
    return table
