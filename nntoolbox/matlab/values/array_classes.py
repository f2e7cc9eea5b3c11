"""`Array` and `Struct`: MATLAB's values, each a thin handle on a NumPy array.

Handles may share one NumPy array, so a copy costs nothing. A handle that is written to first
takes an array of its own, unless Python's reference count shows that it has one already.
"""

import math
from collections.abc import Callable, Iterator
from sys import getrefcount
from types import FunctionType, NoneType
from typing import Any, ClassVar

import numpy as np

from nntoolbox.errors import suggestion
from nntoolbox.matlab.values import arithmetic, blocks, subscripts
from nntoolbox.matlab.values.bases import (
    OMITTED,
    CommaList,
    Conversions,
    MatlabError,
    Opaque,
    Placeholder,
    Value,
    settled,
)
from nntoolbox.matlab.values.dtypes import (
    CELL,
    CHAR,
    DOUBLE,
    INT64,
    LOGICAL,
    Data,
    class_of,
    flat,
    nd,
    num,
    number,
    objects,
    record,
    text,
    trimmed,
    truth,
    whole,
)
from nntoolbox.matlab.values.fast_paths import UNSHARED, FastPaths, Method
from nntoolbox.matlab.values.names import from_attribute, is_name, to_attribute
from nntoolbox.matlab.values.padding import assigned_dtype, blank, converted, fields_of

_retype = object.__setattr__
_divide = float.__truediv__


def _operator(apply: Callable[..., Data], *operation: Any) -> tuple[Method, Method]:
    """Make an operator's method and its reflection."""

    def forward(self: Any, other: Any) -> Any:
        if isinstance(other, Opaque | Placeholder):
            return NotImplemented
        return held(apply(*operation, self, other))

    def backward(self: Any, other: Any) -> Any:
        return held(apply(*operation, other, self))

    return forward, backward


class Indexed(Value):
    """What arrays and structs share: subscripts in parentheses."""

    __slots__ = ()
    _describe: ClassVar[Any]  # set by `display`, which is built on this module

    def __getitem__(self, key: Any) -> Any:
        data = self._data
        has_pages = data.ndim == 3 and data.dtype is DOUBLE
        if has_pages and (view := blocks.in_page(data, key)) is not None:
            result = Matrix()
            result._data = view.copy()
            return result
        if (place := blocks.element_of(key, data.shape)) is not None:
            if data.dtype == DOUBLE:
                return Scalar(data.item(place))
            if data.dtype == bool:
                return held(_LOGICALS[data.item(place)])
        picked = blocks.picked(data, key)
        picked = subscripts.read(data, _spread_key(key)) if picked is None else trimmed(picked)
        if picked.size == 1 and picked.dtype == DOUBLE and not blocks.has_range(key):
            return Scalar(picked.item())
        return held(arithmetic.narrowed(picked))

    def __call__(self, *key: Any, nargout: int = 1, **_: Any) -> Any:
        if nargout > 1:
            raise MatlabError(f"Subscripts give one value, not {nargout}.")
        return self[key[0] if len(key) == 1 else key]

    def __setitem__(self, key: Any, value: Any) -> None:
        if is_element(value, self._data.dtype) and put_element(self, key, value):
            return
        if type(value) is Matrix and self._data.ndim == 3 and self._data.dtype is DOUBLE:
            view = blocks.in_page(writable(self), key)
            if view is not None and view.shape == value._data.shape:
                view[...] = value._data
                return
            del view  # or it would count as a second owner
        is_cell, value = self._data.dtype == CELL, settled(value)
        if isinstance(value, Opaque) and not is_cell:
            raise MatlabError(f"An array cannot hold a {value._class}. Use a cell: c{{k}} = ...")
        is_bare = is_cell and (isinstance(value, Opaque) or nd(value).dtype != CELL)
        values = objects([own(value)]) if is_bare else nd(value)
        is_one = values.size == 1 and values.dtype == self._data.dtype
        if is_one and values.dtype.kind not in "cT" and put_element(self, key, values.item()):
            return
        dtype = assigned_dtype(self._data, values)
        data = writable(self) if dtype == self._data.dtype else converted(self._data, dtype).copy()
        values = converted(values, dtype)
        result = blocks.written(data, key, values, blank)
        if result is None:
            result = subscripts.write(data, _spread_key(key), values, blank)
        hold(self, arithmetic.narrowed(result))

    def __delitem__(self, key: Any) -> None:
        hold(self, subscripts.delete(self._data, _spread_key(key)))

    def __iter__(self) -> Iterator[Any]:
        """Give the columns, as MATLAB's ``for`` does."""
        table = subscripts.folded(self._data, 2)
        if len(table) == 1 and table.dtype == DOUBLE:
            return map(Scalar, table[0].tolist())
        return (held(table[:, k : k + 1].copy()) for k in range(table.shape[1]))

    def __repr__(self) -> str:
        return self._describe(self)

    def __reduce__(self) -> tuple[Any, ...]:
        is_int64 = self._data.dtype == INT64  # which pickle would not keep swapped
        return held, (self._data.astype(np.int64) if is_int64 else self._data,)


class Array(Indexed):
    """An array with MATLAB's semantics, of numbers, logicals, characters, strings or cells.

    It has two or more dimensions. Subscripts count from 1, ranges include their end, and
    assignment past the end makes it grow. ``*``, ``/`` and ``**`` are MATLAB's ``*``, ``/``
    and ``^``. ``np.asarray`` converts it, and `array` makes one.

    Examples
    --------
    >>> from nntoolbox.matlab import end, matrix
    >>> x = matrix([1, 2], [3, 4])
    >>> x[end + 1, :] = x[1, :] * x
    >>> np.asarray(x[2:3, :])
    array([[ 3.,  4.],
           [ 7., 10.]])
    """

    __slots__ = ()

    __add__, __radd__ = _operator(arithmetic.elementwise, np.add)
    __sub__, __rsub__ = _operator(arithmetic.elementwise, np.subtract)
    __mul__, __rmul__ = _operator(arithmetic.product)
    __truediv__, __rtruediv__ = _operator(arithmetic.quotient)
    _times = _operator(arithmetic.elementwise, np.multiply)[0]
    _over, _under = _operator(arithmetic.elementwise, np.divide)
    __pow__, __rpow__ = _operator(arithmetic.matrix_power)
    __and__, __rand__ = _operator(arithmetic.combined, np.logical_and)
    __or__, __ror__ = _operator(arithmetic.combined, np.logical_or)
    __lt__, __gt__ = _operator(arithmetic.compared, np.less)
    __le__, __ge__ = _operator(arithmetic.compared, np.less_equal)
    __eq__ = _operator(arithmetic.compared, np.equal)[0]
    __ne__ = _operator(arithmetic.compared, np.not_equal)[0]

    def __neg__(self) -> Any:
        return self * -1

    def __pos__(self) -> Any:
        return held(num(self))

    def __bool__(self) -> bool:
        data = self._data
        if data.size == 1 and data.dtype.kind in "bf":
            return bool(data.item())
        return bool(data.size and truth(self).all())

    def __float__(self) -> float:
        return number(self)

    def __int__(self) -> int:
        return whole(self)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Data:
        plain = np.int64 if self._data.dtype == INT64 else None
        return np.array(self._data, dtype or plain, copy=copy is not False)

    @property
    def shape(self) -> tuple[int, ...]:
        return self._data.shape

    @property
    def T(self) -> Any:
        """MATLAB's ``x'``."""
        if self._data.ndim > 2:
            raise MatlabError("An array of more than two dimensions has no transpose.")
        return held(self._data.T.conj() if self._data.dtype.kind == "c" else self._data.T)

    @property
    def at(self) -> "Contents":
        """MATLAB's braces: ``c.at[k]`` is ``c{k}``."""
        return Contents(self)


def _spread_key(key: Any) -> Any:
    """Put the members of ``c{:}`` among the subscripts."""
    parts = key if type(key) is tuple else (key,)
    if CommaList not in map(type, parts):
        return key
    return tuple(x for part in parts for x in (part._values if type(part) is CommaList else [part]))


class Scalar(float):
    """A float that also takes subscripts, for a result that might have been an array."""

    __slots__ = ()

    # Graphics handles are numbers, so the graphics package says what a number's fields are.
    read_field: ClassVar[Any]
    write_field: ClassVar[Any]

    def __getitem__(self, key: Any) -> Any:
        return array(self)[key]

    def __call__(self, *key: Any, **count: Any) -> Any:
        return array(self)(*key, **count)

    # Python would raise where MATLAB gives Inf, NaN or a complex number.

    def __truediv__(self, other: Any) -> Any:
        return _divide(self, other) if type(other) in REAL and other else array(self) / other

    def __rtruediv__(self, other: Any) -> Any:
        return other / (self * 1.0 or array(self))

    def __pow__(self, other: Any) -> Any:  # type: ignore[override]
        if type(other) in REAL:
            try:
                return math.pow(self, other)
            except (ValueError, OverflowError):
                pass
        return array(self) ** other

    @property
    def T(self) -> "Scalar":
        return self

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return self.read_field(self, name)


class Matrix(FastPaths, Array):
    """An `Array` of real doubles in two dimensions, which is the usual case and the fast one."""

    __slots__ = ()
    _number, _logical = Scalar, Array


class Struct(Indexed):
    """MATLAB's struct or struct array, whose fields are attributes."""

    __slots__ = ()

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        if name[-1] == "_":
            name = from_attribute(name)
        try:
            return one_or_list(self._data[name])
        except (ValueError, IndexError, KeyError):
            hint = suggestion(name, fields_of(self._data))
            raise MatlabError(f"There is no field {name!r}.{hint}") from None

    def __dir__(self) -> list[str]:
        return [*map(to_attribute, fields_of(self._data))]

    def __setattr__(self, name: str, value: Any) -> None:
        if not self._data.size:
            hold(self, blank((1, 1), self._data.dtype))
        if self._data.size != 1:
            raise MatlabError("A field of a struct array is assigned one element at a time.")
        stored = own(value)
        field_data(self, from_attribute(name))[0, 0] = stored


class Contents:
    """The contents of a cell's elements, to read or to assign."""

    def __init__(self, cell: Array) -> None:
        self._cell = cell

    def __getitem__(self, key: Any) -> Any:
        data = self._cell._data
        if data.dtype.kind not in "OT":
            raise MatlabError(f"Braces need a cell, but got a {class_of(data)} array.")
        if data.dtype == CELL and (place := blocks.element_of(key, data.shape)) is not None:
            return data[place]
        block = blocks.block_of(key, data.shape)
        picked = data[block] if block else subscripts.read(data, _spread_key(key))
        return one_or_list(picked) if data.dtype == CELL else own(text(picked))

    def __setitem__(self, key: Any, value: Any) -> None:
        if self._cell._data.size and self._cell._data.dtype != CELL:
            raise MatlabError(f"Braces need a cell, but got a {class_of(self._cell)} array.")
        cell, kept = self._cell, own(value)  # first, since it may be the cell itself
        if not (cell._data.dtype == CELL and put_element(cell, key, kept)):
            cell[key] = objects([kept])


ARRAY_LIKE = (Value, np.ndarray, np.generic, str, int, float, complex, NoneType, FunctionType)
REAL = frozenset({float, int, Scalar})
_COUNT = np.dtype(np.int64)
_LOGICALS = {False: np.zeros((1, 1), bool), True: np.ones((1, 1), bool)}


def hold(handle: Any, data: Data) -> None:
    """Put other data in a handle, whose class follows the data's."""
    if (kind := _class_for(data)) is not type(handle):
        _retype(handle, "__class__", kind)
    _retype(handle, "_data", data)


def _class_for(data: Data) -> type:
    if data.dtype == DOUBLE and data.ndim == 2:
        return Matrix
    return Struct if data.dtype.kind == "V" else Array


def held(data: Data) -> Any:
    """Return a new handle on data of two or more dimensions."""
    dtype = data.dtype
    if dtype is DOUBLE or dtype is LOGICAL or dtype is CHAR or dtype is CELL:
        handle: Any = Matrix() if dtype is DOUBLE and data.ndim == 2 else Array()
        handle._data = data
    else:
        handle = _class_for(data)()
        _retype(handle, "_data", data.astype(INT64) if dtype == _COUNT else data)
    return handle


def writable(handle: Value) -> Data:
    """Return a handle's data, first copying them if anything else can see them."""
    if getrefcount(handle._data) > UNSHARED or handle._data.base is not None:
        _retype(handle, "_data", handle._data.copy())
    return handle._data


def is_element(value: Any, dtype: np.dtype[Any]) -> bool:
    """Whether a Python number or letter can go into an array of this class just as it is."""
    if dtype is DOUBLE:
        return type(value) in REAL
    if dtype is CHAR:
        return type(value) is str and len(value) == 1
    return dtype is LOGICAL and type(value) is bool


def put_element(handle: Value, key: Any, element: Any) -> bool:
    """Assign one element, if it is inside an array or just after the end of a vector."""
    if place := blocks.element_of(key, handle._data.shape) or next_place(handle, key):
        writable(handle)[place] = element
    return place is not None


def next_place(handle: Value, key: Any) -> tuple[int, int] | None:
    """If subscripts name the place after a vector's end, add that element and return its place."""
    if (shape := blocks.one_longer(key, handle._data.shape)) is None:
        return None
    data = writable(handle)
    data.resize(shape, refcheck=False)
    place = shape[0] - 1, shape[1] - 1
    if names := data.dtype.names:
        data[place] = (EMPTY,) * len(names)
    elif data.dtype == CELL:
        data[place] = EMPTY
    return place


def wrap(value: Any) -> Any:
    """Return a result as a script's value: a `Scalar` if it is one double, or a new handle."""
    if type(value) in REAL:
        return Scalar(value)
    if type(value) is Matrix:
        return Scalar(value._data.item()) if value._data.size == 1 else held(value._data)
    if isinstance(value, Opaque):
        return value._copy()
    if type(value) is bool:
        return held(_LOGICALS[value])
    if isinstance(value, Placeholder):
        return wrap(value._value())
    if not isinstance(value, ARRAY_LIKE):
        return wrap(Conversions.from_python(value))
    data = nd(value)
    return Scalar(data.item()) if data.size == 1 and data.dtype == DOUBLE else held(data)


def own(value: Any) -> Any:
    """Return a value that takes subscripts, and that later changes to `value` do not reach."""
    if type(value) is Scalar:
        return value
    if type(value) is float or type(value) is int:
        return Scalar(value)
    if isinstance(value, Value):
        return held(value._data)
    if type(value) is CommaList and value._values:  # an assignment takes the first
        return own(value._values[0])
    return wrap(value)


def array(*given: Any) -> Any:
    """Return a copy of a value that can be assigned by subscript, even if it is one number.

    ``array()`` is a new variable, which takes the class of what is first assigned into it.
    """
    [value] = given or [EMPTY]
    if isinstance(value, Placeholder):
        value = EMPTY if value is OMITTED else own(value)
    return value._copy() if isinstance(value, Opaque) else held(nd(value))


def one_or_list(elements: Data) -> Any:
    return elements.item() if elements.size == 1 else CommaList(flat(elements).tolist())


def field_data(handle: Value, name: str) -> Data:
    """Return one field of all of a struct's elements for writing, adding it if it is new."""
    names = fields_of(handle._data)
    if name not in names:
        if not (isinstance(name, str) and is_name(name)):
            raise MatlabError(f"{name!r} is not a valid name for a field.")
        hold(handle, converted(handle._data, record([*names, name])))
    return writable(handle)[name]


EMPTY = held(np.zeros((0, 0)))
Value._empty = EMPTY
