"""Making dates and durations, and taking them apart."""

from typing import Any, Literal

import numpy as np

from nntoolbox.errors import UnsupportedError, warn
from nntoolbox.matlab.library import date_text, time_methods
from nntoolbox.matlab.library.date_text import DAY, HOUR, MINUTE, SECOND, moments_of, parts_of
from nntoolbox.matlab.library.dates import from_vectors, moments_in
from nntoolbox.matlab.library.time_arrays import (
    UNITS,
    CalendarDuration,
    Datetime,
    Duration,
    parsed_durations,
    shaped_like,
)
from nntoolbox.matlab.registry import FUNCTIONS, Gives, builtin
from nntoolbox.matlab.values.bases import MatlabError
from nntoolbox.matlab.values.dtypes import (
    Data,
    class_of,
    floats,
    is_text,
    kind_of,
    nd,
    sizes,
    text,
    texts,
    truth,
)
from nntoolbox.options import Numbers, Text, choose

_DAYS_FROM_TODAY = {"today": 0, "tomorrow": 1, "yesterday": -1}
_EXCEL_DAY_OF_1970, _JULIAN_DAY_OF_1970 = 25569, 2440587.5
_FROM_NUMBERS = {
    "datenum": date_text.from_datenum,
    # Excel takes 1900 for a leap year.
    "excel": lambda x: np.round((x + (x < 60) - _EXCEL_DAY_OF_1970) * DAY),
    "posixtime": lambda x: x * SECOND,
    "juliandate": lambda x: np.round((x - _JULIAN_DAY_OF_1970) * DAY),
    "yyyymmdd": lambda x: moments_of([x // 10000, x // 100 % 100, x % 100]),
}
_OTHER_NUMBERS = ("excel1904", "modifiedjuliandate", "epochtime", "ntp", "ntfs", ".net")
_CLOCK_UNITS = {"day": DAY, "hour": HOUR, "minute": MINUTE, "second": SECOND}
_MONTHS_IN = {"year": 12, "quarter": 3, "month": 1}


def _from_text(x: Any, form: str) -> Datetime:
    word = text(x).lower() if is_text(x) else ""
    if word == "now":
        return Datetime(date_text.present())
    if word in _DAYS_FROM_TODAY:
        return Datetime((date_text.present() // DAY + _DAYS_FROM_TODAY[word]) * DAY)
    if not form:
        return Datetime(Datetime(0.0)._codes_of(x))
    lines, pattern = texts(x), date_text.datetime_pattern(form)
    is_time = not any(isinstance(p, date_text.Field) and p[0] in "yQMdD" for p in pattern)
    today = parts_of(np.array(date_text.present()))
    moments = date_text.parsed(lines, pattern, today if is_time else None)
    unread = [x for x, m in zip(lines, moments) if np.isnan(m) and not date_text.is_blank(x)]
    if unread and np.isnan(moments).all():
        raise MatlabError(f"Cannot read {unread[0]!r} as a date of the format {form!r}.")
    if unread:
        warn(f"{len(unread)} date(s), such as {unread[0]!r}, do not fit {form!r}, and are NaT.")
    return Datetime(shaped_like(x, moments))


def _from_parts(parts: list[Data]) -> Data:
    if len(parts) == 1:
        return from_vectors(parts[0])
    if len(parts) not in (3, 6, 7):
        raise MatlabError("datetime takes year, month and day, and then hour, minute and second.")
    if any((part % 1 > 0).any() for part in parts[:5]):
        raise MatlabError("The parts of a date must be whole numbers, but for the seconds.")
    if len({part.shape for part in parts} - {(1, 1)}) > 1:
        raise MatlabError("The parts of dates must have one size, or be single numbers.")
    return moments_of(parts[:6]) + sum(parts[6:])


@builtin(refuses="Locale PivotYear Epoch TicksPerSecond")
def datetime(
    first: Text = "now",
    *more: Numbers,
    Format: str = "",
    InputFormat: str = "",
    ConvertFrom: str = "",
    TimeZone: str = "",
) -> Datetime:
    """Make dates: datetime(y, m, d), with h, mi and s too, datetime(text) or datetime('now').

    Options: 'InputFormat' for text, 'Format' for display, and 'ConvertFrom' for numbers, which is
    one of datenum, excel, posixtime, juliandate and yyyymmdd.
    """
    is_now = is_text(first) and text(first).lower() in ("now", *_DAYS_FROM_TODAY)
    if TimeZone and not (is_now and TimeZone == "local"):
        raise UnsupportedError("datetime: time zones are not supported.")
    is_numbers = kind_of(first) in "fiu"
    if ((more or ConvertFrom) and not is_numbers) or (more and ConvertFrom):
        raise MatlabError("datetime takes the parts of dates, or text, or one array to convert.")
    if InputFormat and is_numbers:
        raise MatlabError("'InputFormat' is for text. For numbers, use 'ConvertFrom'.")
    if isinstance(first, Datetime):
        made = first
    elif ConvertFrom:
        convert = _FROM_NUMBERS[choose("datetime", ConvertFrom, _FROM_NUMBERS, _OTHER_NUMBERS)]
        made = Datetime(convert(floats(first)))
    elif is_numbers:
        is_null = not more and nd(first).shape == (0, 0)
        made = Datetime(first if is_null else _from_parts([*map(floats, (first, *more))]))
    else:
        try:  # a format for display is tried on the text too
            made = _from_text(first, InputFormat)
        except MatlabError:
            if InputFormat or not Format:
                raise
            made = _from_text(first, Format)
    form = InputFormat if Format == "preserveinput" else Format
    return Datetime(made._codes, form or made._format)._checked()


@builtin()
def NaT(*lengths: Numbers, Format: str = "") -> Datetime:
    """Return dates that are missing, with the sizes of ``zeros``."""
    return Datetime(np.full(sizes(lengths), np.nan), Format)._checked()


@builtin()
def duration(first: Text, *more: Numbers, Format: str = "", InputFormat: str = "") -> Duration:
    """Make lengths of time: duration(h, mi, s), or duration('01:30:00')."""
    if kind_of(first) in "UOT" and not more:
        found = parsed_durations(
            texts(first), InputFormat and Duration(0.0, InputFormat)._checked()._format
        )
        if not found:
            raise MatlabError(f"Cannot read {texts(first)[0]!r}, or a later text, as a duration.")
        return Duration(shaped_like(first, found[0]), Format)._checked()
    parts = [*map(floats, (first, *more))] if more else list(floats(first).T[..., np.newaxis])
    if len(parts) not in (3, 4) or InputFormat:
        raise MatlabError("duration takes hours, minutes and seconds, or else text.")
    total = sum(part * unit for part, unit in zip(parts, (HOUR, MINUTE, SECOND, 1)))
    return Duration(total, Format)._checked()


def column_of_times(lines: list[str], kind: str = "", keeps_format: bool = False) -> Any:
    """Return a file's column of text as dates or durations, or None if it is neither."""
    advice = "To choose, read with 'DatetimeType' 'text', and give datetime the 'InputFormat'."
    if kind != "duration" and (dates := date_text.recognised(lines, advice)):
        moments, form = dates
        form += " HH:mm:ss" if (moments % DAY > 0).any() else ""
        return Datetime(moments[:, np.newaxis], form if keeps_format else "")
    if kind != "datetime" and (lengths := parsed_durations(lines)):
        return Duration(lengths[0][:, np.newaxis], lengths[1])
    return None


@builtin(Gives.BOOL)
def isdatetime(x: Any) -> bool:
    """Tell whether a value is an array of dates."""
    return isinstance(x, Datetime)


@builtin(Gives.BOOL)
def isduration(x: Any) -> bool:
    """Tell whether a value is an array of durations."""
    return isinstance(x, Duration)


# Lengths of time


def _in_unit(x: Any, length: float, form: str) -> Any:
    if isinstance(x, Duration):
        return nd(x._codes) / length
    if kind_of(x) not in "fiub":
        raise MatlabError(f"Expected numbers or durations, but got a {class_of(x)}.")
    return Duration(floats(x) * length, form)


def _in_calendar_unit(x: Any, length: int, form: str) -> Any:
    if isinstance(x, CalendarDuration) and x._format == form:
        return np.trunc(nd(x._codes) / length)
    if kind_of(x) not in "fiu" or (floats(x) % 1 > 0).any():
        raise MatlabError("A calendarDuration is made from whole numbers.")
    return CalendarDuration(floats(x) * length, form)


@builtin()
def years(x: Any) -> Any:
    """Turn years of 365.2425 days into durations, or durations into years."""
    return _in_unit(x, UNITS["y"][0], "y")


@builtin()
def days(x: Any) -> Any:
    """Turn days into durations, or durations into days."""
    return _in_unit(x, DAY, "d")


@builtin()
def hours(x: Any) -> Any:
    """Turn hours into durations, or durations into hours."""
    return _in_unit(x, HOUR, "h")


@builtin()
def minutes(x: Any) -> Any:
    """Turn minutes into durations, or durations into minutes."""
    return _in_unit(x, MINUTE, "m")


@builtin()
def seconds(x: Any) -> Any:
    """Turn seconds into durations, or durations into seconds."""
    return _in_unit(x, SECOND, "s")


@builtin()
def milliseconds(x: Any) -> Any:
    """Turn milliseconds into durations, or durations into milliseconds."""
    return _in_unit(x, 1, "s")


@builtin()
def calyears(x: Any) -> Any:
    """Return years of the calendar, to add to dates."""
    return _in_calendar_unit(x, 12, "mo")


@builtin()
def calquarters(x: Any) -> Any:
    """Return quarters of the calendar, to add to dates."""
    return _in_calendar_unit(x, 3, "mo")


@builtin()
def calmonths(x: Any) -> Any:
    """Return months of the calendar, to add to dates."""
    return _in_calendar_unit(x, 1, "mo")


@builtin()
def calweeks(x: Any) -> Any:
    """Return weeks of the calendar, to add to dates."""
    return _in_calendar_unit(x, 7, "d")


@builtin()
def caldays(x: Any) -> Any:
    """Return days of the calendar, to add to dates."""
    return _in_calendar_unit(x, 1, "d")


# The parts of dates. These take date numbers and text too.


def _dates(x: Any) -> Data:
    if isinstance(x, Duration):
        raise MatlabError("Expected dates, but got a duration. Use hours, minutes or hms.")
    return moments_in(x)


def _names(x: Any, form: str) -> Any:
    return time_methods.cellstr(Datetime(_dates(x)), form)


@builtin()
def month(x: Any, kind: Literal["monthofyear", "name", "shortname"] = "monthofyear") -> Any:
    """Return the month of each date, as a number or by name."""
    if kind == "monthofyear":
        return parts_of(_dates(x)).month
    return _names(x, "MMMM" if kind == "name" else "MMM")


@builtin()
def day(
    x: Any,
    kind: Literal["dayofmonth", "dayofweek", "dayofyear", "name", "shortname"] = "dayofmonth",
) -> Any:
    """Return the day of each date in its month, its week or its year, or the day's name."""
    if kind in ("name", "shortname"):
        return _names(x, "eeee" if kind == "name" else "eee")
    if kind == "dayofmonth":
        return parts_of(_dates(x)).day
    return (date_text.weekday_of if kind == "dayofweek" else date_text.day_of_year)(_dates(x))


@builtin()
def year(x: Any) -> Data:
    """Return the year of each date."""
    return parts_of(_dates(x)).year


@builtin()
def hour(x: Any) -> Data:
    """Return the hour of each date."""
    return parts_of(_dates(x)).hour


@builtin()
def minute(x: Any) -> Data:
    """Return the minute of each date."""
    return parts_of(_dates(x)).minute


@builtin()
def second(x: Any) -> Data:
    """Return the second of each date."""
    return parts_of(_dates(x)).second


@builtin()
def quarter(x: Any) -> Data:
    """Return the quarter of the year that each date is in."""
    return (month(x) + 2) // 3


@builtin()
def week(x: Any) -> Data:
    """Return the week of the year. Weeks begin on Sunday, and the first has 1 January."""
    return (day(x, "dayofyear") - day(x, "dayofweek") + 6) // 7 + 1


@builtin()
def ymd(x: Any) -> tuple[Data, ...]:
    """Return the years, the months and the days of dates."""
    return parts_of(_dates(x))[:3]


@builtin()
def hms(x: Any) -> tuple[Data, ...]:
    """Return the hours, the minutes and the seconds of dates or of durations."""
    if not isinstance(x, Duration):
        return parts_of(_dates(x))[3:]
    sign, size = np.sign(nd(x._codes)), abs(nd(x._codes))
    return sign * (size // HOUR), sign * (size % HOUR // MINUTE), sign * (size % MINUTE / SECOND)


@builtin()
def timeofday(x: Any) -> Duration:
    """Return how long after midnight each date is."""
    return Duration(_dates(x) % DAY)


@builtin()
def isnat(x: Any) -> Data:
    """Tell which dates are missing."""
    return np.isnan(_dates(x))


@builtin()
def isweekend(x: Any) -> Data:
    """Tell which dates are Saturdays or Sundays."""
    return np.isin(day(x, "dayofweek"), (1, 7))


@builtin()
def isbetween(x: Any, lower: Any, upper: Any) -> Data:
    """Tell which dates or durations lie between two others, or at one of them."""
    return truth(FUNCTIONS["ge"].call(x, lower) & FUNCTIONS["le"].call(x, upper))


@builtin()
def posixtime(x: Any) -> Data:
    """Return the seconds from the start of 1970 to each date."""
    return _dates(x) / SECOND


@builtin()
def exceltime(x: Any) -> Data:
    """Return the numbers that Excel has for dates."""
    count = _dates(x) / DAY + _EXCEL_DAY_OF_1970
    return count - (count < 61)


@builtin()
def juliandate(x: Any) -> Data:
    """Return the Julian day of each date."""
    return _dates(x) / DAY + _JULIAN_DAY_OF_1970


@builtin(refuses="dayofweek nearest")
def dateshift(
    x: Any,
    to: Literal["start", "end"],
    unit: Literal["year", "quarter", "month", "week", "day", "hour", "minute", "second"],
    later: Text = 0.0,
) -> Datetime:
    """Move dates to the start or the end of their year, month or other unit, or of a later one.

    The end of a week or of a longer unit is the start of its last day.
    """
    steps = {"previous": -1.0, "current": 0.0, "next": 1.0}
    word = is_text(later) and choose("dateshift", text(later), steps, ["nearest"])
    count, moments = (steps[word] if word else floats(later)) + (to == "end"), _dates(x)
    if unit in _MONTHS_IN:
        parts, length = parts_of(moments), _MONTHS_IN[unit]
        starts = moments_of([parts.year, ((parts.month - 1) // length + count) * length + 1, 1])
    elif unit == "week":
        starts = (moments // DAY - date_text.weekday_of(moments) + 1 + 7 * count) * DAY
    else:
        starts = (moments // _CLOCK_UNITS[unit] + count) * _CLOCK_UNITS[unit]
    shifted = starts - DAY * (to == "end" and unit not in _CLOCK_UNITS)
    return x._with(shifted) if isinstance(x, Datetime) else Datetime(shifted)
