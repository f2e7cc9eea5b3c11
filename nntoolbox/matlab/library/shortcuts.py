"""Quick ways for the calls that hot loops make, on plain numbers and real matrices.

Each is given a function's general call, and falls back on it for any other arguments.
"""

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from nntoolbox.matlab.values.array import REAL, Array, Matrix, Scalar, array, held, struct_of, wrap
from nntoolbox.matlab.values.bases import Value
from nntoolbox.matlab.values.dtypes import MAX_ELEMENTS, Data, is_line, shape_of, text
from nntoolbox.matlab.values.handles import Function
from nntoolbox.matlab.values.names import is_name

Shortcut = Callable[[Function], Function]

_DOUBLES = REAL | {Matrix}
_PLAIN = REAL | {bool, str, Array}


def _matrix(data: Data) -> Matrix:
    result = Matrix()
    result._data = data
    return result


def _like(arguments: Sequence[Any], result: Any) -> Any:
    """Keep the promise of `Gives.SAME`: an Array among the arguments gives an Array."""
    is_demoted = type(result) is Scalar and any(isinstance(x, Value) for x in arguments)
    return array(result) if is_demoted else result


def of_each(
    plain: Function, real: Function | None = None, other: Function | None = None
) -> Shortcut:
    """For a function of each element.

    `plain` takes one number, and may raise. `real` takes a real matrix and gives one, and
    `other` takes a real matrix and gives an array of any class.
    """

    def shortcut(general: Function) -> Function:
        def call(x: Any = None, *more: Any, nargout: int = 1) -> Any:
            if not more and nargout < 2:
                if type(x) is Matrix:
                    if real:
                        result = Matrix()
                        result._data = real(x._data)
                        return result
                    if other:
                        return held(other(x._data))
                elif type(x) in REAL:
                    try:
                        return plain(x)
                    except (ValueError, OverflowError):
                        pass
            given = () if x is None else (x, *more)
            return _like(given, general(*given, nargout=nargout))

        return call

    return shortcut


def of_remainder(plain: Function, real: Function) -> Shortcut:
    """For ``mod`` and ``rem`` by a whole number."""

    def shortcut(general: Function) -> Function:
        def call(a: Any = None, b: Any = None, *more: Any, nargout: int = 1) -> Any:
            if type(b) in REAL and b % 1 == 0 and b and not more and nargout < 2:
                if type(a) in REAL and math.isfinite(a):
                    return plain(a * 1.0, b)
                if type(a) is Matrix:
                    return _matrix(real(a._data, b))
            given = [x for x in (a, b, *more) if x is not None]
            return _like(given, general(*given, nargout=nargout))

        return call

    return shortcut


def of_one_array(real: Function | None = None, logical: Function | None = None) -> Shortcut:
    """For a call with one matrix, of real doubles or of logicals, and one output.

    Each function is given the data and the axis to work along, and returns a script's value.
    """

    def shortcut(general: Function) -> Function:
        def call(*given: Any, nargout: int = 1) -> Any:
            if len(given) == 1 and nargout < 2 and type(x := given[0]) in (Matrix, Array):
                data = x._data
                quick = real if type(x) is Matrix else logical if data.dtype == bool else None
                if quick and data.size > 1 and data.ndim == 2:
                    return quick(data, 1 if len(data) == 1 else 0)
            return general(*given, nargout=nargout)

        return call

    return shortcut


def _found(data: Data, axis: int) -> Any:
    positions = data.ravel("F").nonzero()[0] + 1.0
    if len(positions) == 1:
        return Scalar(positions[0])
    return _matrix(positions[np.newaxis] if axis else positions[:, np.newaxis])


def _distinct(data: Data, axis: int) -> Any:
    values = np.unique(data, equal_nan=False)
    return wrap(values if axis else values[:, np.newaxis])


def _counted(data: Data, axis: int) -> Any:
    if 1 in data.shape:
        return Scalar(np.count_nonzero(data))
    return _matrix(data.sum(axis, float, keepdims=True))


of_find = of_one_array(_found, _found)
of_unique = of_one_array(_distinct)
of_sort = of_one_array(lambda data, axis: _matrix(np.sort(data, axis)))
of_cumsum = of_one_array(lambda data, axis: _matrix(np.add.accumulate(data, axis)))
of_any = of_one_array(logical=lambda x, axis: held(np.logical_or.reduce(x, axis, keepdims=True)))
of_all = of_one_array(logical=lambda x, axis: held(np.logical_and.reduce(x, axis, keepdims=True)))


def of_total(averages: bool = False) -> Shortcut:
    """For ``sum`` and ``mean``."""
    add = np.add.reduce

    def shortcut(general: Function) -> Function:
        general = general if averages else of_one_array(logical=_counted)(general)

        def call(*given: Any, nargout: int = 1) -> Any:
            if nargout < 2 and given:
                x, count = given[0], len(given)
                if type(x) is Matrix and (data := x._data).size:
                    if count == 1 and 1 in data.shape:
                        total = float(add(data, None))
                        return Scalar(total / data.size if averages else total)
                    along = given[1] if count == 2 else 1 if count == 1 else None
                    if type(along) in REAL and along in (1, 2):
                        axis = 0 if along == 1 else 1
                        totals = add(data, axis, keepdims=True)
                        if averages:
                            totals /= data.shape[axis]
                        return Scalar(totals.item()) if totals.size == 1 else _matrix(totals)
                elif count == 1 and type(x) in REAL:
                    return Scalar(x)
            return general(*given, nargout=nargout)

        return call

    return shortcut


def of_extreme(is_largest: bool) -> Shortcut:
    """For ``max`` and ``min``."""
    pick = np.fmax if is_largest else np.fmin
    place_of = np.ndarray.argmax if is_largest else np.ndarray.argmin

    def shortcut(general: Function) -> Function:
        def call(*given: Any, nargout: int = 1) -> Any:
            if len(given) == 1:
                x = given[0]
                if type(x) is Matrix and (data := x._data).size:
                    if 1 in data.shape:
                        best = data.item(place := place_of(data))
                        if best == best and nargout < 3:  # NumPy stops at a NaN
                            return (
                                Scalar(best) if nargout < 2 else (Scalar(best), Scalar(place + 1))
                            )
                    elif nargout < 2:
                        return _matrix(pick.reduce(data, 0, keepdims=True))
                elif type(x) in REAL and nargout < 2:
                    return Scalar(x)
            elif len(given) == 2 and nargout < 2:
                x, y = given
                if type(x) in REAL:
                    if type(y) in REAL:
                        return Scalar(x if y != y or (x >= y if is_largest else x <= y) else y)
                    x, y = y, x
                if type(x) is Matrix and type(y) in REAL:
                    return _matrix(pick(x._data, y))
            return general(*given, nargout=nargout)

        return call

    return shortcut


def of_shape(measure: Callable[[tuple[int, ...]], Any]) -> Shortcut:
    """For a function of an array's shape alone."""

    def shortcut(general: Function) -> Function:
        def call(x: Any = None, *more: Any, nargout: int = 1) -> Any:
            if not more and nargout < 2:
                if type(x) is Matrix:
                    return measure(x._data.shape)
                if type(x) in _PLAIN:
                    return measure((1, 1) if type(x) in REAL else shape_of(x))
            return general(*(() if x is None else (x, *more)), nargout=nargout)

        return call

    return shortcut


def of_size(general: Function) -> Function:
    """For ``size``. Several outputs, or the one for a Python int, are Python ints."""

    def call(x: Any = None, *more: Any, nargout: int = 1) -> Any:
        if type(x) is Matrix:
            if not more:
                if nargout < 3:
                    shape = x._data.shape
                    return shape if nargout == 2 else _matrix(np.array([shape], float))
            elif len(more) == nargout == 1 and type(k := more[0]) in REAL and k in (1, 2):
                length = x._data.shape[0 if k == 1 else 1]
                return length if type(k) is int else Scalar(length)
        result = general(*(() if x is None else (x, *more)), nargout=nargout)
        if nargout > 1:
            return tuple(map(int, result))
        return int(result) if len(more) == 1 and type(more[0]) is int else result

    return call


def _is_size(m: Any, n: Any) -> bool:
    is_whole = type(m) in REAL and type(n) in REAL and m % 1 == 0 == n % 1
    return is_whole and m > 0 and 0 < m * n <= MAX_ELEMENTS


def of_filled(make: Callable[[tuple[int, int]], Data]) -> Shortcut:
    """For ``zeros(m, n)`` and ``ones(m, n)``."""

    def shortcut(general: Function) -> Function:
        def call(*given: Any, nargout: int = 1) -> Any:
            if len(given) == 2 and nargout < 2:
                m, n = given
                if _is_size(m, n):
                    return _matrix(make((int(m), int(n))))
            return general(*given, nargout=nargout)

        return call

    return shortcut


def of_logical(value: bool) -> Shortcut:
    """For ``true`` and ``false`` with no sizes."""

    def shortcut(general: Function) -> Function:
        def call(*given: Any, nargout: int = 1) -> Any:
            return general(*given, nargout=nargout) if given or nargout > 1 else wrap(value)

        return call

    return shortcut


def of_strcmp(general: Function) -> Function:
    """For two rows of characters."""

    def call(*given: Any, nargout: int = 1) -> Any:
        if len(given) == 2 and nargout < 2 and all(map(is_line, given)):
            return wrap(text(given[0]) == text(given[1]))
        return general(*given, nargout=nargout)

    return call


def of_reshape(general: Function) -> Function:
    """For a real matrix and two lengths."""

    def call(*given: Any, nargout: int = 1) -> Any:
        if len(given) == 3 and nargout < 2:
            x, m, n = given
            if type(x) is Matrix and _is_size(m, n) and m * n == x._data.size:
                return _matrix(x._data.reshape((int(m), int(n)), order="F"))
        return general(*given, nargout=nargout)

    return call


def of_struct(general: Function) -> Function:
    """For names that are written out, each with a number or a real matrix."""

    def call(*given: Any, nargout: int = 1) -> Any:
        fields = {
            name: value
            for name, value in zip(given[::2], given[1::2])
            if type(name) is str and is_name(name) and type(value) in _DOUBLES
        }
        is_plain = 2 * len(fields) == len(given) and nargout < 2
        return struct_of(fields) if is_plain else general(*given, nargout=nargout)

    return call


def of_dot(general: Function) -> Function:
    """For two real vectors of one shape."""

    def call(*given: Any, nargout: int = 1) -> Any:
        if len(given) == 2 and nargout < 2 and type(given[0]) is Matrix is type(given[1]):
            a, b = given[0]._data, given[1]._data
            if a.shape == b.shape and 1 in a.shape:
                return Scalar(np.add.reduce(a * b, None))
        return general(*given, nargout=nargout)

    return call


def of_norm(general: Function) -> Function:
    """For the length of a vector, unless its square overflows or underflows."""

    def call(*given: Any, nargout: int = 1) -> Any:
        is_matrix = len(given) == nargout == 1 and type(given[0]) is Matrix
        if is_matrix and 1 in (data := given[0]._data).shape:
            square = float(np.vdot(data, data))
            if 1e-280 < square < math.inf:
                return Scalar(math.sqrt(square))
        return general(*given, nargout=nargout)

    return call
