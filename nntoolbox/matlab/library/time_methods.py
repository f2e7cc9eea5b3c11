"""What operators and general functions mean for dates and durations."""

from typing import Any

import numpy as np

from nntoolbox.matlab.library.date_text import DAY, HOUR, MINUTE, SECOND, to_datenum
from nntoolbox.matlab.library.time_arrays import CalendarDuration, Datetime, Duration, TimeArray
from nntoolbox.matlab.registry import FUNCTIONS, method
from nntoolbox.matlab.values.array import cell_of, held
from nntoolbox.matlab.values.bases import MatlabError
from nntoolbox.matlab.values.dtypes import (
    Data,
    char_rows,
    class_of,
    flat,
    floats,
    kind_of,
    nd,
    number,
    shape_of,
)
from nntoolbox.options import choose

ORDERED = (Datetime, Duration)
LENGTHS = (Duration, CalendarDuration)
ALL = (Datetime, *LENGTHS)
_ROUNDING = {"seconds": SECOND, "minutes": MINUTE, "hours": HOUR, "days": DAY}


def _call(name: str, *arguments: Any) -> Any:
    return FUNCTIONS[name].call(*(held(x) if isinstance(x, np.ndarray) else x for x in arguments))


def _first(*values: Any) -> Any:
    return next(x for x in values if isinstance(x, TimeArray))


def _undefined(what: str, a: Any, b: Any) -> MatlabError:
    return MatlabError(f"{what} is not defined for a {class_of(a)} and a {class_of(b)}.")


# Arithmetic


@method(ALL)
def plus(a: Any, b: Any) -> Any:
    if "T" in (kind_of(a), kind_of(b)):
        return _call("plus", _call("string", a), _call("string", b))
    a, b = (b, a) if isinstance(b, Datetime) or not isinstance(a, TimeArray) else (a, b)
    if not isinstance(a, Datetime):
        return a._with(a._codes + a._codes_of(b))
    if isinstance(b, Datetime):
        raise _undefined("+", a, b)
    if isinstance(b, CalendarDuration):
        moments = _call("plus", a._codes, b._codes * 0)  # which checks that the sizes agree
        return a._with(b._after(nd(moments)))
    return a._with(a._codes + Duration(0.0)._codes_of(b))


@method(ALL)
def minus(a: Any, b: Any) -> Any:
    if isinstance(b, Datetime) or (isinstance(a, Datetime) and kind_of(b) in "UOT"):
        dates = b if isinstance(b, Datetime) else a
        return Duration(dates._codes_of(a) - dates._codes_of(b))
    return plus(a, _call("uminus", b))


@method(LENGTHS, "mtimes")
def _matrix_product(a: Any, b: Any) -> Any:
    return _scaled("mtimes", a, b)


@method(LENGTHS)
def times(a: Any, b: Any, *more: Any) -> Any:
    product = _scaled("times", a, b) if "?" in (kind_of(a), kind_of(b)) else _call("times", a, b)
    return _call("times", product, *more) if more else product


def _scaled(name: str, a: Any, b: Any) -> Any:
    if kind_of(a) == kind_of(b):
        raise _undefined("*", a, b)
    factors = (x._codes if isinstance(x, TimeArray) else floats(x) for x in (a, b))
    length, codes = _first(a, b), _call(name, *factors)
    if isinstance(length, CalendarDuration) and (nd(codes) % 1 > 0).any():
        raise MatlabError("A calendarDuration can be multiplied by whole numbers only.")
    return length._with(codes)


@method(Duration)
def rdivide(a: Any, b: Any) -> Any:
    if not isinstance(a, Duration):
        raise _undefined("/", a, b)
    if isinstance(b, Duration):
        return _call("rdivide", a._codes, b._codes)
    return a._with(_call("rdivide", a._codes, floats(b)))


@method(Duration)
def mrdivide(a: Any, b: Any) -> Any:
    if shape_of(b) != (1, 1):
        raise MatlabError("A duration can be divided by one value only. For arrays, use ./")
    return rdivide(a, b)


@method(ORDERED)
def colon(first: Any, second: Any, last: Any = None) -> Any:
    """Without a step, the step is a day."""
    step, last = (1.0, second) if last is None else (second, last)
    kind = _first(first, last, step)
    start, stop = (number(kind._codes_of(x)) for x in (first, last))
    if not isinstance(step, CalendarDuration):
        offsets = _call("colon", 0.0, Duration(0.0)._codes_of(step), stop - start)
        return kind._with(offsets + start)
    shortest = number(step._codes) * DAY * (28 if step._format == "mo" else 1)
    counts = _call("colon", 0.0, (stop - start) / shortest if shortest else -1.0)
    moments = step._with(counts * step._codes)._after(np.array(start))
    return kind._with(moments[(stop - moments) * shortest >= 0][np.newaxis])


# Functions that work on the milliseconds


def _through_codes(owners: Any, names: str, operands: int = 1, gives: Any = "same") -> None:
    """Enter functions whose first `operands` inputs are times.

    The first output is of the "same" class, or is "plain", or is of the class that is given.
    """

    def enter(name: str) -> None:
        @method(owners, name)
        def on_codes(*arguments: Any, nargout: int = 1) -> tuple[Any, ...]:
            kind = _first(*arguments)
            codes = [
                kind._codes_of(x) if k < operands and (x is kind or shape_of(x) != (0, 0)) else x
                for k, x in enumerate(arguments)
            ]
            if any(isinstance(x, TimeArray) for x in codes):
                raise MatlabError(f"{name} cannot take a {kind._class} in this place.")
            found = FUNCTIONS[name].call(*codes, nargout=max(nargout, 1))
            first, *others = found if nargout > 1 else [found]
            if gives != "plain":
                first = kind._with(first) if gives in ("same", type(kind)) else gives(first)
            return first, *others

    for name in names.split():
        enter(name)


_through_codes(ORDERED, "eq ne lt le gt ge ismember", operands=2, gives="plain")
_through_codes(ORDERED, "isfinite isinf issorted", gives="plain")
_through_codes(ORDERED, "min max linspace union intersect setdiff setxor", operands=2)
_through_codes(ORDERED, "mean median cummin cummax")
_through_codes(ORDERED, "diff std range", gives=Duration)
_through_codes(LENGTHS, "uminus uplus sum")
_through_codes(Duration, "abs cumsum")
_through_codes(Duration, "mod rem", operands=2)
_through_codes(Duration, "isnan sign", gives="plain")


def _rounding(name: str) -> None:
    @method(Duration, name)
    def rounded(x: Duration, unit: str = "seconds") -> Duration:
        length = _ROUNDING[choose(name, unit, _ROUNDING)]
        return x._with(_call(name, x._codes / length) * length)


for _name in ("round", "floor", "ceil"):
    _rounding(_name)


@method(Datetime, "datenum")
def _date_numbers(x: Datetime) -> Data:
    """This is also how a plot knows to label an axis with dates."""
    return to_datenum(nd(x._codes))


@method(ALL)
def ismissing(x: TimeArray) -> Data:
    return np.isnan(nd(x._codes))


@method(ORDERED)
def interp1(places: Any, values: Any, asked: Any, *more: Any) -> Any:
    if isinstance(places, TimeArray):
        places, asked = places._codes, places._codes_of(asked)
    if isinstance(asked, TimeArray) or any(isinstance(x, TimeArray) for x in more):
        raise _undefined("interp1", places, _first(asked, *more))
    if isinstance(values, TimeArray):
        return values._with(_call("interp1", places, values._codes, asked, *more))
    return _call("interp1", places, values, asked, *more)


# Text


@method(ALL)
def string(x: TimeArray, form: str = "") -> Data:
    return (type(x)(x._codes, form) if form else x)._strings()


@method(ALL)
def cellstr(x: TimeArray, form: str = "") -> Any:
    return cell_of(flat(string(x, form)).tolist(), x._size())


@method(ALL)
def char(x: TimeArray, form: str = "") -> Data:
    return char_rows(flat(string(x, form)).tolist())


def _as_text(name: str) -> None:
    @method(ALL, name)
    def with_text(*arguments: Any, nargout: int = 1) -> Any:
        given = (held(x._strings()) if isinstance(x, TimeArray) else x for x in arguments)
        return FUNCTIONS[name].call(*given, nargout=nargout)


for _name in ("sprintf", "fprintf", "categorical"):
    _as_text(_name)
