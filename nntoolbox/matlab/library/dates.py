"""The clock, and dates as numbers and text. A date number counts days from the year 0."""

from typing import Any, Literal

import numpy as np

from nntoolbox.matlab.library import date_text
from nntoolbox.matlab.library.date_text import (
    DAY,
    SECOND,
    from_datenum,
    moments_of,
    parts_of,
    to_datenum,
)
from nntoolbox.matlab.registry import Gives, builtin
from nntoolbox.matlab.values.bases import MatlabError
from nntoolbox.matlab.values.dtypes import (
    Data,
    char_rows,
    class_of,
    flat,
    floats,
    is_text,
    kind_of,
    nd,
    text,
    texts,
    whole,
)
from nntoolbox.options import Numbers, Text, Word

_NUMBERED_FORMS = """dd-mmm-yyyy HH:MM:SS|dd-mmm-yyyy|mm/dd/yy|mmm|m|mm|mm/dd|dd|ddd|d|yyyy|yy|mmmyy
|HH:MM:SS|HH:MM:SS PM|HH:MM|HH:MM PM|QQ-yy|QQ|dd/mm|dd/mm/yy|mmm.dd,yyyy HH:MM:SS|mmm.dd,yyyy
|mm/dd/yyyy|dd/mm/yyyy|yy/mm/dd|yyyy/mm/dd|QQ-yyyy|mmmyyyy|yyyy-mm-dd|yyyymmddTHHMMSS
|yyyy-mm-dd HH:MM:SS""".replace("\n", "").split("|")
_UNITS = {"day": DAY, "hour": date_text.HOUR, "minute": date_text.MINUTE, "second": SECOND}


def _pattern(form: Any) -> date_text.Pattern:
    if not is_text(form) and whole(form) not in range(len(_NUMBERED_FORMS)):
        raise MatlabError("A format of dates is text, or a number from 0 to 31.")
    return date_text.datestr_pattern(text(form) if is_text(form) else _NUMBERED_FORMS[whole(form)])


def _read(x: Any, form: Any) -> Data:
    lines = texts(x)
    if form is not None:
        found = date_text.parsed(lines, _pattern(form))
    elif usual := date_text.recognised(lines, "Give the format as the second input."):
        found = usual[0]
    else:
        found = moments_of(date_text.this_year()) + date_text.times_of_day(lines)
    if np.isnan(found).any():
        how = "Give its format." if form is None else "It does not fit the format."
        raise MatlabError(f"Cannot read {lines[np.isnan(found).argmax()]!r} as a date. {how}")
    return found[:, np.newaxis]


def moments_in(x: Any, form: Any = None) -> Data:
    """Return the moments of dates, of text, or of date numbers."""
    if kind_of(x) in "UOT":
        return _read(x, form)
    if form is not None:
        raise MatlabError("A format to read dates by goes with text only.")
    if class_of(x) == "duration":
        return nd(x._codes) - date_text.DATENUM_OF_1970 * DAY
    return nd(x._codes) if class_of(x) == "datetime" else from_datenum(floats(x))


def from_vectors(vectors: Data) -> Data:
    """Return the moment of each row of year, month and day, and perhaps of the time."""
    if vectors.ndim > 2 or vectors.shape[1] not in (3, 6):
        raise MatlabError("A date vector has 3 or 6 columns.")
    return moments_of(list(vectors.T))[:, np.newaxis]


@builtin(Gives.ARRAY)
def clock() -> Data:
    """Return the year, month, day, hour, minute and second that it is now."""
    return np.array(parts_of(np.array(date_text.present())))


@builtin()
def now() -> Data:
    """Return the date number of this moment."""
    return to_datenum(np.array(date_text.present()))


@builtin()
def date() -> Data:
    """Return today's date as text, such as 05-Mar-2024."""
    return datestr(now(), 1)


@builtin()
def etime(later: Numbers, earlier: Numbers) -> Data:
    """Return the seconds between two date vectors, such as those that clock gives."""
    return (from_vectors(floats(later)) - from_vectors(floats(earlier))) / SECOND


@builtin()
def datenum(first: Any, second: Text = None, *more: Numbers) -> Data:
    """Return date numbers: datenum(y, m, d), with h, mi and s too, or datenum(text, format).

    It also takes a datetime, or date vectors.
    """
    if not more:
        is_vectors = kind_of(first) == "f" and second is None and nd(first).shape[1] in (3, 6)
        if kind_of(first) == "f" and second is None and not is_vectors:
            return nd(first)
        return to_datenum(from_vectors(nd(first)) if is_vectors else moments_in(first, second))
    if len(more) not in (1, 4) or is_text(first) or is_text(second):
        raise MatlabError("datenum takes 3 or 6 numbers, or text and its format.")
    year, month, *rest = map(floats, (first, second, *more))
    return to_datenum(moments_of([year, np.maximum(month, 1), *rest]))


@builtin()
def datevec(x: Any, form: Text = None, *, nargout: int = 1) -> Any:
    """Return dates as rows of year, month, day, hour, minute and second, or as six outputs."""
    parts = parts_of(moments_in(x, form))
    return tuple(parts) if nargout > 1 else np.column_stack([*map(flat, parts)])


@builtin(refuses="local")
def datestr(x: Any, form: Text = None) -> Data:
    """Write dates as rows of text: datestr(now, 'yyyy-mm-dd HH:MM'), or with a format's number.

    The fields are yyyy yy QQ mmmm mmm mm m dddd ddd dd d HH MM SS FFF AM PM.
    """
    data = nd(x) if kind_of(x) == "f" else np.zeros((0, 0))
    is_vectors = data.shape[1] == 6 and not (data[:, :5] % 1).any() and (data[:, 0] < 3000).all()
    moments = np.round(flat(from_vectors(data) if is_vectors else moments_in(x)))
    if not np.isfinite(moments).all():
        raise MatlabError("datestr cannot write a date that is NaN, NaT or Inf.")
    if form is None or not nd(form).size:
        is_time = (moments // DAY == -date_text.DATENUM_OF_1970).all()
        form = 16 if is_time else 0 if (moments % DAY).any() else 1
    return char_rows(date_text.formatted(moments, _pattern(form)))


@builtin(refuses="local en_US")
def weekday(x: Any, *, form: Word[Literal["short", "long"]] = "short") -> tuple[Data, Data]:
    """Return the day of the week, from 1 for Sunday, and its name."""
    moments = moments_in(x)
    pattern = date_text.datetime_pattern("eee" if form == "short" else "eeee")
    return date_text.weekday_of(moments), char_rows(date_text.formatted(flat(moments), pattern))


@builtin()
def eomday(year: Numbers, month: Numbers) -> Data:
    """Return the last day of a month."""
    return parts_of(moments_of([floats(year), floats(month) + 1, 0])).day


@builtin()
def addtodate(
    days: Numbers,
    count: Numbers,
    unit: Literal["year", "month", "day", "hour", "minute", "second", "millisecond"],
) -> Data:
    """Add some years, months or other units to a date number."""
    moments, counts = from_datenum(floats(days)), floats(count)
    if unit in ("year", "month"):
        return to_datenum(date_text.months_later(moments, counts * (12 if unit == "year" else 1)))
    return to_datenum(moments + counts * _UNITS.get(unit, 1))
