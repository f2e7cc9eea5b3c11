"""Fast paths for real matrices, on which a hand-written training loop spends its time.

Each gives what the general way gives, and leaves anything unusual, errors too, to that way.
Calls cost as much as the arithmetic on a small vector, so the code here is kept flat.
"""

from collections.abc import Callable
from sys import getrefcount
from typing import Any

import numpy as np
from numpy import multiply

from nntoolbox.matlab.values.bases import Value
from nntoolbox.matlab.values.blocks import (
    NUMBERS,
    OFFSET,
    extended,
    has_range,
    offset_of,
    picked,
    put,
)
from nntoolbox.matlab.values.dtypes import MAX_ELEMENTS, Data
from nntoolbox.matlab.values.subscripts import ALL, End, after_end

Method = Callable[[Any, Any], Any]


def _count_of_one_owner() -> int:
    owner = Value()
    owner._data = np.zeros(0)
    return getrefcount(owner._data)


UNSHARED = _count_of_one_owner()


# NumPy takes half as long again over a Python number as over an array, and longer still over a
# subclass of float, which a leading + turns into a plain one.
_USUAL = {number: np.array(float(number)) for number in range(11)}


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
            result = kind()
            number = _USUAL.get(other, other) if type(other) is int else +other
            result._data = ufunc(self._data, number)
        else:
            return general(self, other)
        return result

    return method


def _after_number(ufunc: np.ufunc, general: Method) -> Method:
    """Make the reflected operation, in which a number comes first."""

    def method(self: Any, other: Any) -> Any:
        if not isinstance(other, NUMBERS):
            return general(self, other)
        result = type(self)()
        number = _USUAL.get(other, other) if type(other) is int else +other
        result._data = ufunc(number, self._data)
        return result

    return method


def _comparison(ufunc: np.ufunc, general: Method) -> Method:
    """Make a comparison with a number, or with a real matrix of the same shape."""

    def method(self: Any, other: Any) -> Any:
        if isinstance(other, NUMBERS):
            right = other * 1.0
        elif type(other) is type(self) and other._data.shape == self._data.shape:
            right = other._data
        else:
            return general(self, other)
        result = self._logical()
        result._data = ufunc(self._data, right)
        return result

    return method


def _general(name: str) -> Method:
    return lambda self, other: getattr(super(FastPaths, self), name)(other)


_general_product, _general_quotient, _general_read = map(
    _general, ("__mul__", "__truediv__", "__getitem__")
)


class FastPaths(Value):
    """Goes before `Array` among the bases of `Matrix`."""

    __slots__ = ()
    _number: Callable[[float], float]
    _logical: Callable[[], Value]

    __add__ = _with_matrix(np.add, _general("__add__"))
    __sub__ = _with_matrix(np.subtract, _general("__sub__"))
    __radd__ = _after_number(np.add, _general("__radd__"))
    __rsub__ = _after_number(np.subtract, _general("__rsub__"))
    __rmul__ = _after_number(np.multiply, _general("__rmul__"))
    _times = _with_matrix(np.multiply, _general("_times"))
    _over = _with_matrix(np.divide, _general("_over"))
    _under = _after_number(np.divide, _general("_under"))
    __lt__ = _comparison(np.less, _general("__lt__"))
    __le__ = _comparison(np.less_equal, _general("__le__"))
    __gt__ = _comparison(np.greater, _general("__gt__"))
    __ge__ = _comparison(np.greater_equal, _general("__ge__"))
    __eq__ = _comparison(np.equal, _general("__eq__"))
    __ne__ = _comparison(np.not_equal, _general("__ne__"))

    def __truediv__(self: Any, other: Any) -> Any:
        if isinstance(other, NUMBERS) or (type(other) is type(self) and other._data.size == 1):
            return self._over(other)
        return _general_quotient(self, other)

    def __mul__(self: Any, other: Any) -> Any:
        kind = type(self)
        if type(other) is kind:
            a, b = self._data, other._data
            count = b.size
            if count == 1 or a.size == 1:  # BLAS would skip a factor of 0, and lose NaN
                product = multiply(a, b)
            elif len(a) * count > MAX_ELEMENTS:
                return _general_product(self, other)
            else:
                try:
                    product = a.dot(b)
                except ValueError:
                    return _general_product(self, other)
            if product.size == 1:
                return self._number(product.item())
        elif isinstance(other, NUMBERS):
            product = multiply(self._data, +other)
        else:
            return _general_product(self, other)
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
                if type(i) is not slice:
                    if type(j) is not slice:
                        return data.item(OFFSET[i], OFFSET[j])
                    if j.start is None:
                        result = type(self)()
                        result._data = data[OFFSET[i], None].copy()
                        return result
                elif i.start is None and type(j) is not slice:
                    result = type(self)()
                    result._data = data[ALL, OFFSET[j], None].copy()
                    return result
            elif isinstance(key, NUMBERS):
                return data.item(OFFSET[key]) if len(data) == 1 else data.T.item(OFFSET[key])
            elif type(key) is End:
                return data.T.item(OFFSET[data.size + key.offset])
            elif type(key) is slice and key.start is None:
                result = type(self)()
                result._data = data.ravel("F")[ALL, None]
                return result
        except (LookupError, ValueError, TypeError):
            pass
        if (part := picked(data, key)) is None:
            return _general_read(self, key)
        if part.size == 1 and not has_range(key):
            return self._number(part.item())
        result = type(self)()
        result._data = part
        return result

    def __setitem__(self: Any, key: Any, value: Any) -> None:
        if getrefcount(self._data) == UNSHARED and self._data.base is None:
            data = self._data
            try:
                if type(key) is not tuple:
                    if isinstance(value, NUMBERS) and (count := data.size):
                        if key is after_end:
                            k = count
                        else:
                            k = OFFSET[count + key.offset if type(key) is End else key]
                        if k == count > 1 and count in data.shape:  # a vector grows by one
                            longer = (1, k + 1) if len(data) == 1 else (k + 1, 1)
                            data.resize(longer, refcheck=False)
                        if len(data) == 1:
                            data[0, k] = value
                        else:
                            column, row = divmod(k, len(data))
                            data[row, column] = value
                        return
                else:
                    i, j = key
                    if isinstance(value, NUMBERS):
                        if type(i) is not slice and type(j) is not slice:
                            data[OFFSET[i], OFFSET[j]] = value
                            return
                    elif type(value) is type(self):
                        values = value._data
                        if type(i) is slice:
                            if i.start is None and values.shape == (len(data), 1):
                                data[ALL, OFFSET[j], None] = values
                                return
                        elif (
                            type(j) is slice
                            and j.start is None
                            and values.shape == (1, data.shape[1])
                        ):
                            data[OFFSET[i]] = values
                            return
            except (LookupError, ValueError, TypeError):
                pass
            if isinstance(value, NUMBERS):
                if put(data, key, value):
                    return
            elif type(value) is type(self) and value is not self:
                if (larger := _with_next_line(data, key, value._data)) is not None:
                    self._data = larger
                    return
                if put(data, key, value._data):
                    return
            del data  # or the general way would see a second owner, and copy
        super().__setitem__(key, value)  # type: ignore[misc]


def _with_next_line(data: Data, key: Any, values: Data) -> Data | None:
    """Do ``data(end + 1, :) = row`` or ``data(:, end + 1) = column``, if that is what is asked."""
    if type(key) is not tuple or len(key) != 2 or not data.size:
        return None
    (i, j), (rows, columns) = key, data.shape
    if type(j) is slice:
        if j.start is None and values.shape == (1, columns) and offset_of(i, rows) == rows:
            data = extended(data, (rows + 1, columns), np.zeros)
            data[rows] = values
            return data
    elif type(i) is slice and i.start is None:  # noqa: SIM102 - it mirrors the case above
        if values.shape == (rows, 1) and offset_of(j, columns) == columns:
            data = extended(data, (rows, columns + 1), np.zeros)
            data[ALL, columns:] = values
            return data
    return None
