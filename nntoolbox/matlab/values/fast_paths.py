"""Fast paths for real matrices, on which a hand-written training loop spends its time.

Each gives what the general way gives, and leaves anything unusual, errors too, to that way.
Calls cost as much as the arithmetic on a small vector, so the code here is kept flat.
"""

from collections.abc import Callable
from sys import getrefcount
from typing import Any

import numpy as np
from numpy import multiply

from nntoolbox.matlab.values.dtypes import MAX_ELEMENTS, Data, Value
from nntoolbox.matlab.values.subscripts import ALL, End

Method = Callable[[Any, Any], Any]
NUMBERS = (float, int)

# NumPy takes half as long again over a Python number as over an array, so numbers go in here.
_operand = np.zeros(())
_operand_slot: Any = _operand.reshape(1).data


def _count_of_one_owner() -> int:
    owner = Value()
    owner._data = np.zeros(0)
    return getrefcount(owner._data)


UNSHARED = _count_of_one_owner()


def _with_matrix(ufunc: np.ufunc, general: Method) -> Method:
    """Make an operation on the elements of a real matrix and a number or another such."""

    def method(self: Any, other: Any) -> Any:
        kind = type(self)
        if type(other) is kind:
            a, b = self._data, other._data
            if len(a) != len(b) and a.size * b.size > MAX_ELEMENTS:
                return general(self, other)
            result = kind()
            try:
                result._data = ufunc(a, b)
            except ValueError:
                return general(self, other)
        elif isinstance(other, NUMBERS):
            _operand_slot[0] = other
            result = kind()
            result._data = ufunc(self._data, _operand)
        else:
            return general(self, other)
        return result

    return method


def _after_number(ufunc: np.ufunc, general: Method) -> Method:
    """Make the reflected operation, in which a number comes first."""

    def method(self: Any, other: Any) -> Any:
        if not isinstance(other, NUMBERS):
            return general(self, other)
        _operand_slot[0] = other
        result = type(self)()
        result._data = ufunc(_operand, self._data)
        return result

    return method


def _general(name: str) -> Method:
    return lambda self, other: getattr(super(Shortcuts, self), name)(other)


class Shortcuts(Value):
    """Goes before `Array` among the bases of `Matrix`."""

    __slots__ = ()
    _number: Callable[[float], float]

    __add__ = _with_matrix(np.add, _general("__add__"))
    __sub__ = _with_matrix(np.subtract, _general("__sub__"))
    __radd__ = _after_number(np.add, _general("__radd__"))
    __rsub__ = _after_number(np.subtract, _general("__rsub__"))
    __rmul__ = _after_number(np.multiply, _general("__rmul__"))
    _times = _with_matrix(np.multiply, _general("_times"))
    _over = _with_matrix(np.divide, _general("_over"))
    _under = _after_number(np.divide, _general("_under"))

    def __truediv__(self: Any, other: Any) -> Any:
        if isinstance(other, NUMBERS) or (type(other) is type(self) and other._data.size == 1):
            return self._over(other)
        return _general("__truediv__")(self, other)

    def __mul__(self: Any, other: Any) -> Any:
        kind = type(self)
        if type(other) is kind:
            a, b = self._data, other._data
            if len(a) * b.size > MAX_ELEMENTS:
                return _general("__mul__")(self, other)
            try:
                product = a.dot(b)
            except ValueError:
                return _general("__mul__")(self, other)
            if product.size == 1:
                return self._number(product.item())
        elif isinstance(other, NUMBERS):
            _operand_slot[0] = other
            product = multiply(self._data, _operand)
        else:
            return _general("__mul__")(self, other)
        result = kind()
        result._data = product
        return result

    def __neg__(self) -> Any:
        result = type(self)()
        result._data = -self._data
        return result

    @property
    def T(self) -> Any:
        result = type(self)()
        result._data = self._data.T
        return result

    def __getitem__(self, key: Any) -> Any:
        data = self._data
        try:
            if type(key) is tuple:
                i, j = key
                if type(j) is int and j > 0:
                    if type(i) is int and i > 0:
                        return data.item(i - 1, j - 1)
                    if type(i) is slice and i.start is None:
                        result = type(self)()
                        result._data = data[ALL, j - 1, None].copy()
                        return result
                elif type(i) is int and i > 0 and type(j) is slice and j.start is None:
                    result = type(self)()
                    result._data = data[i - 1, None].copy()
                    return result
            elif type(key) is int and key > 0:
                return data.item(key - 1) if len(data) == 1 else data.T.item(key - 1)
            if (place := _place(key, data)) is not None:
                picked = data[place]
                if type(picked) is not np.ndarray:
                    return float(picked)
                result = type(self)()
                result._data = picked.copy()
                return result
        except (IndexError, ValueError):
            pass
        return _general("__getitem__")(self, key)

    def __setitem__(self: Any, key: Any, value: Any) -> None:
        if getrefcount(self._data) == UNSHARED and self._data.base is None:
            data = self._data
            try:
                if isinstance(value, NUMBERS):
                    if type(key) is tuple:
                        i, j = key
                        if type(i) is type(j) is int and i > 0 and j > 0:
                            data[i - 1, j - 1] = value
                            return
                    elif type(key) is int and key > 0 and len(data) == 1:
                        data[0, key - 1] = value
                        return
                    if (place := _place(key, data)) is not None:
                        data[place] = value
                        return
                elif type(value) is type(self):
                    values = value._data
                    if type(key) is tuple and len(values) == len(data):
                        i, j = key
                        if type(j) is int and j > 0 and type(i) is slice and i.start is None:
                            data[ALL, j - 1, None] = values
                            return
                    if (place := _place(key, data)) is not None:
                        if values.size == 1:
                            data[place] = values.item()
                            return
                        if (block := data[place]).shape == values.shape:
                            block[...] = values
                            return
            except (IndexError, ValueError):
                pass
            del data  # or the general way would see a second owner, and copy
        super().__setitem__(key, value)  # type: ignore[misc]


def _place(key: Any, data: Data) -> Any:
    """NumPy's subscript for one element or a block within a matrix, or else None."""
    if type(key) is tuple:
        rows, columns = data.shape
        i, j = key
        find = _block if type(i) is slice or type(j) is slice else _position
        i, j = find(i, rows), find(j, columns)
        return None if i is None or j is None else (i, j)
    if type(key) is not slice:
        k = _position(key, data.size)
        return None if k is None else divmod(k, len(data))[::-1]
    if key.start is None or 1 not in data.shape or not (block := _block(key, data.size)):
        return None
    return (ALL, block) if len(data) == 1 else (block, ALL)


def _block(subscript: Any, extent: int) -> slice | None:
    if type(subscript) is not slice:
        first = last = _position(subscript, extent)
    elif subscript.start is None:
        return ALL
    elif subscript.step is not None:
        return None
    else:
        first, last = _position(subscript.start, extent), _position(subscript.stop, extent)
    return None if first is None or last is None or last < first else slice(first, last + 1)


def _position(subscript: Any, extent: int) -> int | None:
    if type(subscript) is int:
        return subscript - 1 if 0 < subscript <= extent else None
    if type(subscript) is End:
        return _position(extent + subscript.offset, extent)
    if isinstance(subscript, Shortcuts) and subscript._data.size == 1:
        subscript = subscript._data.item()
    is_whole = isinstance(subscript, float) and subscript.is_integer()
    return _position(int(subscript), extent) if is_whole else None
