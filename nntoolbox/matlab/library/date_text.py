"""The calendar, and dates as text. A moment is a count of milliseconds since 1970, or NaN."""

import calendar
import datetime
import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from nntoolbox.errors import UnsupportedError, warn
from nntoolbox.matlab.values.bases import MatlabError
from nntoolbox.matlab.values.dtypes import Data

SECOND, MINUTE, HOUR, DAY = 1e3, 6e4, 3.6e6, 8.64e7
DATENUM_OF_1970 = 719529
MONTHS = """January February March April May June July August September October November
    December""".split()  # noqa: SIM905
WEEKDAYS = ["Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"]


class Parts(NamedTuple):
    year: Any
    month: Any
    day: Any
    hour: Any = 0.0
    minute: Any = 0.0
    second: Any = 0.0


def moments_of(parts: Sequence[Any]) -> Data:
    """Return the moments with these parts. A part that is too large carries into the next."""
    year, month, day, hour, minute, second = Parts(*parts)
    months = np.asarray((year - 1970) * 12 + month - 1, float)
    is_known = np.isfinite(months)
    starts = np.where(is_known, months, 0).astype(np.int64).astype("datetime64[M]")
    days = np.where(is_known, starts.astype("datetime64[D]").astype(float), months) + day - 1
    return days * DAY + (hour * HOUR + minute * MINUTE + second * SECOND)


def parts_of(moments: Data) -> Parts:
    is_known = np.isfinite(moments)
    days, time = np.divmod(np.where(is_known, moments, 0), DAY)
    starts = days.astype(np.int64).astype("datetime64[D]").astype("datetime64[M]")
    years, months = np.divmod(starts.astype(float), 12)
    date = years + 1970, months + 1, days - starts.astype("datetime64[D]").astype(float) + 1
    clock = time // HOUR, time % HOUR // MINUTE, time % MINUTE / SECOND
    return Parts(*(np.where(is_known, part, np.nan) for part in (*date, *clock)))


def from_datenum(days: Data) -> Data:
    """A date number is exact to about 0.01 ms, so what is finer than 1 ms is rounding error."""
    return np.round((days - DATENUM_OF_1970) * DAY)


def to_datenum(moments: Data) -> Data:
    return moments // DAY + DATENUM_OF_1970 + moments % DAY / DAY


def weekday_of(moments: Data) -> Data:
    """Count the days of the week from 1, for Sunday."""
    return (moments // DAY + 4) % 7 + 1


def day_of_year(moments: Data) -> Data:
    return (moments - moments_of([parts_of(moments).year, 1, 1])) // DAY + 1


def months_later(moments: Data, count: Data) -> Data:
    """A day that the month lacks becomes its last."""
    year, month, day, *clock = parts_of(moments)
    last = parts_of(moments_of([year, month + count + 1, 0])).day
    return moments_of([year, month + count, np.minimum(day, last), *clock])


def present() -> float:
    """Return the moment that the local clock shows."""
    now = datetime.datetime.now()
    return (calendar.timegm(now.timetuple()) + now.microsecond / 1e6) * SECOND


# A pattern is a list of fields, which are spelt as in datetime's formats, and of plain text.


class Field(str):
    """A run of one letter, such as ``MM``."""


Pattern = list[str]
_BLANK_PADDED_HOUR = Field("_h")
_DATESTR_FIELDS = {
    "yyyy": "yyyy", "yy": "yy", "QQ": "QQQ", "mmmm": "MMMM", "mmm": "MMM", "mm": "MM",
    "m": "MMMMM", "dddd": "eeee", "ddd": "eee", "dd": "dd", "d": "eeeee", "HH": "HH", "MM": "mm",
    "SS": "ss", "FFF": "SSS", "AM": "a", "PM": "a",
}  # fmt: skip
_DATESTR_FIELDS |= {"YYYY": "yyyy", "YY": "yy", "DD": "dd", "hh": "HH", "ss": "ss", "fff": "SSS"}


def datestr_pattern(form: str) -> Pattern:
    """Read a format of ``datestr``, in which mm is the month and MM the minute."""
    pieces = re.split(f"({'|'.join(_DATESTR_FIELDS)})", form)
    pattern = [Field(_DATESTR_FIELDS[x]) if k % 2 else x for k, x in enumerate(pieces)]
    return [_BLANK_PADDED_HOUR if x == "HH" and "a" in pattern[1::2] else x for x in pattern]


def datetime_pattern(form: str) -> Pattern:
    """Read a format of ``datetime``, in which MM is the month and mm the minute."""
    pattern: Pattern = []
    for found in re.finditer(r"'([^']*)'|([A-Za-z])\2*|.", form):
        if found[2] and found[2] not in "yuQMdDeEaHhmsS":
            raise UnsupportedError(
                f"The letter {found[2]!r} in the format {form!r} is not supported. "
                "Put plain letters in single quotes."
            )
        plain = found[0] if found[1] is None else found[1] or "'"
        pattern.append(Field(plain.replace("u", "y").replace("E", "e")) if found[2] else plain)
    return pattern


def _named(names: Sequence[str], numbers: Data, width: int) -> list[str]:
    length = {3: 3, 4: None}.get(width, 1)
    return [names[k - 1][:length] for k in numbers.astype(int).tolist()]


def _written(field: str, moments: Data, parts: Parts) -> list[str]:
    letter, width = field[-1], len(field)
    if letter in "Me" and width > 2:
        if letter == "M":
            return _named(MONTHS, parts.month, width)
        return _named(WEEKDAYS, weekday_of(moments), width)
    if letter == "a":
        return np.where(parts.hour < 12, "AM", "PM").tolist()
    numbers: dict[str, Callable[[], Data]] = {
        "y": lambda: parts.year % 100 if width == 2 else parts.year,
        "Q": lambda: (parts.month + 2) // 3,
        "D": lambda: day_of_year(moments),
        "e": lambda: weekday_of(moments),
        "h": lambda: (parts.hour - 1) % 12 + 1,
        "S": lambda: np.round(moments % SECOND * 1e3) * 10.0**width // 1e6,
    }
    values = numbers[letter]() if letter in numbers else parts["yMdHms".index(letter)]
    template = {"QQQ": "Q%d", _BLANK_PADDED_HOUR: "%2d"}.get(field, f"%0{width}d")
    return [template % value for value in values.tolist()]


def formatted(moments: Data, pattern: Pattern) -> list[str]:
    """Write each of a 1-D array of moments."""
    is_known = np.isfinite(moments)
    usable = np.where(is_known, moments, 0)
    parts = parts_of(usable)
    columns = [
        _written(x, usable, parts) if isinstance(x, Field) else [x] * len(usable)
        for x in ["", *pattern]
    ]
    return ["".join(row) if ok else "NaT" for ok, row in zip(is_known, zip(*columns))]


def _expression(pattern: Pattern) -> str:
    """Return the regular expression of a pattern, with a group named for each field's letter."""
    pieces, seen = [], set()
    for piece in pattern:
        if not isinstance(piece, Field):
            pieces.append(r"\s*".join(map(re.escape, piece.split(" "))))
            continue
        letter, width = piece[-1], len(piece)
        if letter in seen:
            raise MatlabError(f"The format has the field {piece} twice. Check months and minutes.")
        seen.add(letter)
        is_word = letter == "a" or (letter in "Me" and width > 2)
        digits = {"y": "2" if width == 2 else "1,4", "D": "1,3", "S": "1,9"}.get(letter, "1,2")
        content = "[A-Za-z]+" if is_word else rf"\d{{{digits}}}"
        pieces.append(rf"{'Q?' * (letter == 'Q')}\s*(?P<{letter}>{content})")
    return "".join(pieces)


_NUMBER_OF_WORD = {x.lower(): k for k, name in enumerate(MONTHS, 1) for x in (name, name[:3])}
_NUMBER_OF_WORD |= {"am": 0, "pm": 12}


def _numbers(letter: str, words: Sequence[str | None]) -> Data:
    """Read one field of many dates. It is -1 where it is left out, and NaN where it is wrong."""

    def read(word: str | None) -> float:
        if word is None or letter == "e":
            return -1
        if not word.isdigit():
            return _NUMBER_OF_WORD.get(word.lower(), np.nan)
        if letter == "y" and len(word) == 2:  # within 50 years of now
            first = datetime.date.today().year - 50
            return first + (int(word) - first) % 100
        return float(f"0.{word}" if letter == "S" else word)

    known = {word: read(word) for word in set(words)}
    return np.array([known[word] for word in words], float)


def _matched(lines: Sequence[str], expression: str, default: Parts) -> Data:
    """Return the moment of each line, or NaN if it does not fit or is no real date."""
    compiled = re.compile(expression)
    matches = [compiled.fullmatch(line.strip()) for line in lines]
    rows = [match.groups() for match in matches if match]
    found = {name: _numbers(name, words) for name, words in zip(compiled.groupindex, zip(*rows))}

    def part(letter: str, otherwise: Any = 0.0) -> Data:
        given = found.get(letter, np.full(len(rows), -1.0))
        return np.where(given < 0, otherwise, given)

    hour = part("H", part("h"))
    hour = np.where(part("a", -1) < 0, hour, hour % 12 + part("a"))
    year, month = part("y", default.year), part("M", 3 * part("Q", (default.month + 2) / 3) - 2)
    date = moments_of([year, np.round(month), part("D", part("d", default.day))])
    is_real = (parts_of(date).month == np.round(month)) | ("D" in found)
    is_real &= (hour <= 24) & (part("m") < 60) & (part("s") <= 60)
    time = hour * HOUR + part("m") * MINUTE + np.round((part("s") + part("S")) * SECOND, 6)
    moments = np.full(len(lines), np.nan)
    moments[[bool(match) for match in matches]] = np.where(is_real, date + time, np.nan)
    return moments


def this_year() -> Parts:
    return Parts(datetime.date.today().year, 1, 1)


def parsed(lines: Sequence[str], pattern: Pattern, default: Parts | None = None) -> Data:
    """Read dates by a pattern. The parts that it lacks are those of `default`."""
    return _matched(lines, _expression(pattern), default or this_year())


_USUAL_FORMS = """yyyy-MM-dd|dd-MMM-yyyy|MM/dd/yyyy|dd/MM/yyyy|yyyy/MM/dd|dd.MM.yyyy|yyyy.MM.dd
|dd-MM-yyyy|MMM-dd-yyyy|MMM d, yyyy|dd MMM yyyy|MM/dd/yy|dd/MM/yy|dd-MMM-yy
|yyyy-MM|MMM-yyyy|MMM yyyy"""
ANY_TIME = r"(?P<H>\d\d?):(?P<m>\d\d?)(?::(?P<s>\d\d?)(?:\.(?P<S>\d+))?)?\s*(?P<a>[AaPp][Mm])?"


def is_blank(line: str) -> bool:
    return line.strip().lower() in ("", "nat", "nan", "na", "n/a")


def _readings(lines: list[str]) -> Iterator[tuple[Data, str]]:
    for form in _USUAL_FORMS.replace("\n", "").split("|"):
        date = _expression(datetime_pattern(form)).replace("{1,4}", "{4}")
        expression = rf"{date}(?:(?:T|,?\s+){ANY_TIME})?"
        if re.fullmatch(expression, lines[0].strip()):
            moments = _matched(lines, expression, this_year())
            if not np.isnan(moments).any():
                yield moments, form


def are_dates(lines: list[str]) -> bool:
    return next(_readings(lines), None) is not None


def recognised(lines: Sequence[str], advice: str) -> tuple[Data, str] | None:
    """Read dates that all have one of the usual forms, and give that form. Blanks are NaN."""
    is_filled = [not is_blank(line) for line in lines]
    filled = [line for line, keeps in zip(lines, is_filled) if keeps]
    if not (readings := list(_readings(filled)) if filled else []):
        return None
    (found, form), *others = readings
    if any((other != found).any() for other, _ in others):
        warn(
            f"Dates such as {filled[0]!r} are read as {form}, but fit {others[0][1]} too. {advice}"
        )
    moments = np.full(len(lines), np.nan)
    moments[is_filled] = found
    return moments, form


def times_of_day(lines: Sequence[str]) -> Data:
    """Read text such as '6:30 PM', as milliseconds since midnight."""
    return _matched(lines, ANY_TIME, Parts(1970, 1, 1))
