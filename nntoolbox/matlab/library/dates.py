"""The clock, and dates as numbers and text."""

import datetime
import re
from typing import Any

import numpy as np

from nntoolbox.errors import UnsupportedError
from nntoolbox.matlab.runtime.registry import Gives, builtin, define
from nntoolbox.matlab.values.dtypes import flat, floats, is_text, number, text

_DAYS_BEFORE_YEAR_1 = 366  # MATLAB counts days from the year 0


@builtin(Gives.ARRAY)
def clock() -> Any:
    moment = datetime.datetime.now()
    return np.array([*moment.timetuple()[:5], moment.second + moment.microsecond / 1e6])


def _moment(x: Any) -> datetime.datetime:
    """Read a date vector or a date number."""
    parts = flat(floats(x)).tolist()
    if len(parts) == 1:
        return datetime.datetime.min + datetime.timedelta(parts[0] - _DAYS_BEFORE_YEAR_1 - 1)
    year, month, day, hours, minutes, seconds = [*parts, 0, 0, 0][:6]
    since = datetime.timedelta(day - 1, seconds, minutes=minutes, hours=hours)
    return datetime.datetime(int(year), int(month), 1) + since


@builtin()
def datenum(*parts: Any) -> float:
    if any(map(is_text, parts)):
        raise UnsupportedError("datenum of text is not supported.")
    since = _moment(np.hstack([floats(part) for part in parts])) - datetime.datetime.min
    return since / datetime.timedelta(1) + _DAYS_BEFORE_YEAR_1 + 1


_DATE_FIELDS = {
    "yyyy": "%Y",
    "yy": "%y",
    "mmm": "%b",
    "mm": "%m",
    "dd": "%d",
    "HH": "%H",
    "MM": "%M",
    "SS": "%S",
}
_DATE_FORMS = {
    0: "dd-mmm-yyyy HH:MM:SS",
    1: "dd-mmm-yyyy",
    13: "HH:MM:SS",
    29: "yyyy-mm-dd",
    30: "yyyymmddTHHMMSS",
    31: "yyyy-mm-dd HH:MM:SS",
}


@builtin()
def datestr(x: Any, form: Any = 0) -> str:
    template = text(form) if is_text(form) else _DATE_FORMS[int(number(form))]
    moment = _moment(x) + datetime.timedelta(milliseconds=0.5)
    return re.sub(
        "|".join(_DATE_FIELDS), lambda found: moment.strftime(_DATE_FIELDS[found[0]]), template
    )


define("now", lambda: datenum(clock()))
define("date", lambda: datestr(clock(), 1))
define("etime", lambda later, earlier: (_moment(later) - _moment(earlier)).total_seconds())
