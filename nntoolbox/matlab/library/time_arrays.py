"""`Datetime`, `Duration` and `CalendarDuration`. What operators mean is in `time_methods`."""

import datetime
import math
import re
from collections.abc import Mapping, Sequence
from typing import Any, Self

import numpy as np

from nntoolbox.arrays import shape_text
from nntoolbox.errors import UnsupportedError
from nntoolbox.matlab.library import date_text
from nntoolbox.matlab.library.coded_arrays import CodedArray
from nntoolbox.matlab.library.date_text import DAY, HOUR, MINUTE, SECOND, moments_of, parts_of
from nntoolbox.matlab.storable import storable
from nntoolbox.matlab.values.array import array, cell_of, held, own, wrap
from nntoolbox.matlab.values.bases import MatlabError, Step
from nntoolbox.matlab.values.dtypes import (
    STRING,
    Data,
    class_of,
    flat,
    floats,
    kind_of,
    nd,
    number_text,
    text,
    texts,
)
from nntoolbox.matlab.values.joining import joined
from nntoolbox.matlab.values.nested_assignment import assign

# The formats that show a duration as one number, each with its length and its word.
UNITS = {
    "y": (365.2425 * DAY, "yrs"), "d": (DAY, "days"), "h": (HOUR, "hr"), "m": (MINUTE, "min"),
    "s": (SECOND, "sec"),
}  # fmt: skip
_TIMER_FORM = re.compile(r"(dd:hh:mm:ss|hh:mm:ss|mm:ss|hh:mm)(?:(?<=s)\.(S{1,9}))?")
_PARTS = ("Year", "Month", "Day", "Hour", "Minute", "Second")


def shaped_like(lines: Any, values: Data) -> Data:
    """Arrange a value for each text as the texts are."""
    return values.reshape((-1, 1) if kind_of(lines) == "U" else nd(lines).shape, order="F")


class TimeArray(CodedArray):
    """An array of milliseconds, with the format that it is shown in."""

    def __init__(self, codes: Any, form: str = "") -> None:
        self._codes, self._format = array(codes), form

    def _with(self, codes: Any) -> Self:
        return type(self)(codes, self._format)

    def _lines(self, values: Data) -> list[str]:
        raise NotImplementedError

    def _read(self, value: Any) -> Data | None:
        """Return the codes of a value of another class, if it can stand for one of this."""
        return None

    def _codes_of(self, value: Any) -> Any:
        """Return the codes of what is assigned into this array, joined to it or compared."""
        if type(value) is type(self):
            return value._codes
        if (codes := self._read(value)) is None:
            raise MatlabError(f"Expected a {self._class}, but got a {class_of(value)}.")
        return held(codes)

    def _put(self, key: Any, value: Any) -> None:
        codes = self._codes_of(value)
        is_set = held(np.ones(self._size(), bool))
        self._codes[key] = codes
        if is_set.shape != self._size():
            is_set[key] = True
            self._codes = held(np.where(nd(is_set), nd(self._codes), self._gap))

    def _joined(self, values: Sequence[Any], axis: int) -> Self:
        return self._with(joined([*map(self._codes_of, values)], axis))

    def _strings(self) -> Data:
        lines = self._lines(flat(nd(self._codes)))
        return np.array(lines, STRING).reshape(self._size(), order="F")

    def _names(self) -> list[str]:
        return ["Format"]

    def _property(self, name: str) -> Any:
        return self._format

    def _set_property(self, name: str, value: Any) -> None:
        self._format = type(self)(0.0, text(value))._checked()._format

    def _checked(self) -> Self:
        """Raise now if the format is not valid."""
        self._lines(np.zeros(1))
        return self

    def __getattr__(self, name: str) -> Any:
        if name[0] != "_" and name in self._names():
            return wrap(self._property(name))
        return super().__getattr__(name)

    def _assign(self, steps: Sequence[Step], value: Any) -> None:
        (bracket, name), *rest = steps
        if bracket == "(" and rest:  # t(k).Year = 2020
            assign(part := self[name], rest, value)
            return self._put(name, part)
        if bracket != ".":
            return super()._assign(steps, value)
        if name not in self._names():
            raise MatlabError(f"A {self._class} has no property {name!r}.")
        if rest:
            assign(whole := array(self._property(name)), rest, value)
        return self._set_property(name, whole if rest else value)

    def _stored(self) -> dict[str, Any]:
        return {"codes": self._codes, "format": self._format}

    @classmethod
    def _restored(cls, fields: Mapping[str, Any]) -> Self:
        return cls(floats(fields["codes"]), text(fields["format"]))._checked()

    def _content(self) -> Any:
        return own(self._codes)

    def __bool__(self) -> bool:
        raise MatlabError(f"A {self._class} is neither true nor false.")

    def __repr__(self) -> str:
        if not all(self._size()):
            return f"  {shape_text(self._size())} empty {self._class} array"
        rows = self._strings().reshape(self._size()[0], -1, order="F").tolist()
        width = max(len(entry) for row in rows for entry in row)
        return "\n".join("".join(entry.rjust(width + 3) for entry in row) for row in rows)


@storable("datetime")
class Datetime(TimeArray):
    """Moments with no time zone, counted from 1970. NaN is NaT."""

    _class = "datetime"

    def _shown_format(self) -> str:
        if self._format not in ("", "default", "defaultdate"):
            return self._format
        has_time = self._format != "defaultdate" and (nd(self._codes) % DAY > 0).any()
        return "dd-MMM-uuuu" + (" HH:mm:ss" if has_time or self._format == "default" else "")

    def _lines(self, values: Data) -> list[str]:
        return date_text.formatted(values, date_text.datetime_pattern(self._shown_format()))

    def _read(self, value: Any) -> Data | None:
        if kind_of(value) not in "UOT":
            return None
        lines = texts(value)
        if found := date_text.recognised(lines, "Give datetime the 'InputFormat'."):
            return shaped_like(value, found[0])
        if all(map(date_text.is_blank, lines)):
            return shaped_like(value, np.full(len(lines), np.nan))
        times = date_text.present() // DAY * DAY + date_text.times_of_day(lines)
        if np.isnan(times).any():
            raise MatlabError(
                f"Cannot tell the format of dates such as {lines[0]!r}, or one of them is no real "
                "date. Give datetime the 'InputFormat'."
            )
        return shaped_like(value, times)

    def _names(self) -> list[str]:
        return ["Format", "TimeZone", *_PARTS]

    def _property(self, name: str) -> Any:
        if name in _PARTS:
            return parts_of(nd(self._codes))[_PARTS.index(name)]
        return self._shown_format() if name == "Format" else ""

    def _set_property(self, name: str, value: Any) -> None:
        if name in _PARTS:
            parts = dict(zip(_PARTS, parts_of(nd(self._codes)))) | {name: floats(value)}
            self._codes = held(moments_of(list(parts.values())))
        elif name == "Format":
            super()._set_property(name, value)
        elif text(value):
            raise UnsupportedError("Time zones are not supported.")

    def _cells(self) -> Data:
        """Return the values of a spreadsheet's cells, which hold no date before 1900."""
        moments = nd(self._codes)
        fits = (moments >= moments_of([1900, 3, 1])) & (moments < moments_of([10000, 1, 1]))
        start, cells = datetime.datetime(1970, 1, 1), self._strings().astype(object)
        dates = [start + datetime.timedelta(milliseconds=x) for x in moments[fits].tolist()]
        cells[fits] = dates if (moments % DAY > 0).any() else [x.date() for x in dates]
        cells[np.isnan(moments)] = None
        return cells

    @classmethod
    def _from_matlab(cls, fields: Mapping[str, Any]) -> Self:
        if text(fields.get("tz", "")) not in ("", "UTC"):
            raise UnsupportedError("it has a time zone, and those are not supported.")
        data = nd(fields.get("data", np.zeros((0, 0))))  # an imaginary part holds more digits
        form = text(fields.get("fmt", ""))
        try:
            return cls(data.real + data.imag, form)._checked()
        except UnsupportedError:
            return cls(data.real + data.imag)


def parsed_durations(lines: Sequence[str], form: str = "") -> tuple[Data, str] | None:
    """Read text such as '01:30:00' or '2 hr', and give its format. Blanks are NaN."""
    words = {word.rstrip("s"): unit for unit, (_, word) in UNITS.items()}
    usual = {2: "hh:mm", 3: "hh:mm:ss", 4: "dd:hh:mm:ss"}
    values, found = [], ""
    for line in map(str.strip, lines):
        if date_text.is_blank(line):
            values.append(np.nan)
        elif match := re.fullmatch(rf"(-?\d+\.?\d*) ({'|'.join(words)})s?", line):
            found = words[match[2]]
            values.append(float(match[1]) * UNITS[found][0])
        elif re.fullmatch(r"-?\d+(:[0-5]\d){1,3}(\.\d+)?", line):
            numbers = line.lstrip("-").split(":")
            found = form or usual[len(numbers)]
            units = [UNITS[field[0]][0] for field in found.split(":")]
            if len(units) != len(numbers):
                return None
            total = sum(float(n) * unit for n, unit in zip(numbers, units))
            values.append(-total if line[0] == "-" else total)
        else:
            return None
    return (np.array(values), found) if found else None


@storable("duration")
class Duration(TimeArray):
    """Lengths of time. A plain number stands for so many days."""

    _class = "duration"
    _gap = 0.0

    def __init__(self, codes: Any, form: str = "") -> None:
        super().__init__(codes, form or "hh:mm:ss")

    def _lines(self, values: Data) -> list[str]:
        if self._format in UNITS:
            length, word = UNITS[self._format]
            counts = (values / length).tolist()
            return [f"{number_text(n)} {word.removesuffix('s' * (abs(n) == 1))}" for n in counts]
        if not (timer := _TIMER_FORM.fullmatch(self._format)):
            raise MatlabError(
                f"{self._format!r} is no format of a duration. Use y, d, h, m, s, dd:hh:mm:ss, "
                "hh:mm:ss, hh:mm or mm:ss."
            )
        return [_timer_text(x, timer[1], len(timer[2] or "")) for x in values.tolist()]

    def _read(self, value: Any) -> Data | None:
        if kind_of(value) in "UOT":
            found = parsed_durations(texts(value))
            return found and shaped_like(value, found[0])
        return floats(value) * DAY if kind_of(value) in "fiub" else None

    def _along_axis(self, unit: str = "") -> tuple[Data, str]:
        """Return the numbers to plot, in a unit that is given by its word or else chosen."""
        longest = np.abs(np.nan_to_num(nd(self._codes))).max(initial=0)
        fitting = (pair for pair in UNITS.values() if 2 * pair[0] <= longest)
        chosen = UNITS.get(self._format) or next(fitting, UNITS["s"])
        length, word = next((pair for pair in UNITS.values() if pair[1] == unit), chosen)
        return nd(self._codes) / length, word

    @classmethod
    def _from_matlab(cls, fields: Mapping[str, Any]) -> Self:
        return cls._restored({"codes": fields["millis"], "format": fields.get("fmt", "")})


def _timer_text(milliseconds: float, form: str, decimals: int) -> str:
    if not math.isfinite(milliseconds):
        return number_text(milliseconds)
    rest, numbers = round(abs(milliseconds), 6), []
    for field in form.split(":"):
        count, rest = divmod(rest, UNITS[field[0]][0])
        if count or field != "dd":
            numbers.append(f"{count:02.0f}")
    fraction = f".{rest * 1e6:09.0f}"[: decimals + 1] if decimals else ""
    return "-" * (milliseconds < 0) + ":".join(numbers) + fraction


@storable("calendar duration")
class CalendarDuration(TimeArray):
    """Counts of months or of days, as the format "mo" or "d" says."""

    _class = "calendarDuration"
    _gap = 0.0

    def _names(self) -> list[str]:
        return []

    def _codes_of(self, value: Any) -> Any:
        if isinstance(value, CalendarDuration) and value._format != self._format:
            raise UnsupportedError("Months and days in one calendarDuration are not supported.")
        return super()._codes_of(value)

    def _content(self) -> Any:
        return cell_of([self._codes, self._format])

    def _lines(self, values: Data) -> list[str]:
        def months(count: float) -> str:
            years = math.trunc(count / 12) if math.isfinite(count) else 0
            parts = [f"{years}y"] * bool(years) + [f"{count - 12 * years:g}mo"]
            return " ".join(parts[:1] if count == 12 * years else parts)

        return [months(n) if self._format == "mo" else f"{n:g}d" for n in values.tolist()]

    def _after(self, moments: Data) -> Data:
        if self._format == "mo":
            return date_text.months_later(moments, nd(self._codes))
        return moments + nd(self._codes) * DAY
