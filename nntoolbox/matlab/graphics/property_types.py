"""The types of value that a property can hold. Each checks a value and gives its usual form."""

import re
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from nntoolbox.matlab.values.dtypes import flat, floats, is_text, kind_of, nd, text

NAMED_COLOURS = {
    "red": (1, 0, 0), "green": (0, 1, 0), "blue": (0, 0, 1), "cyan": (0, 1, 1),
    "magenta": (1, 0, 1), "yellow": (1, 1, 0), "white": (1, 1, 1), "black": (0, 0, 0),
}  # fmt: skip
_COLOURS = NAMED_COLOURS | dict(zip("rgbcmywk", NAMED_COLOURS.values()))


class PropertyType(NamedTuple):
    """`read` returns a value in its usual form, or None if it is not what `expects` says."""

    expects: str
    read: Callable[[Any], Any]
    default: Any = None


def is_numeric(value: Any) -> bool:
    return kind_of(value) in "fciub"


def _word(value: Any, choices: list[str]) -> str | None:
    given = text(value).strip().lower() if is_text(value) else ""
    fitting = [word for word in choices if given and word.startswith(given)]
    return given if given in choices else fitting[0] if len(fitting) == 1 else None


def words(choices: str) -> PropertyType:
    """One of some words, or the start of one. The first is the default."""
    known = choices.split()
    return PropertyType(f"one of: {', '.join(known)}", lambda value: _word(value, known), known[0])


def location(choices: str) -> PropertyType:
    """As `words`, and initials such as 'NW' or 'SEO' will do too."""
    spelt_out = words(choices)
    parts = "(north|south|east|west|best|outside)"
    by_initials = {re.sub(parts, lambda part: part[0][0], word): word for word in choices.split()}

    def read(value: Any) -> Any:
        return spelt_out.read(
            by_initials.get(text(value).lower(), value) if is_text(value) else value
        )

    return spelt_out._replace(read=read)


def _switch(value: Any) -> str | None:
    if is_numeric(value) and nd(value).size == 1:
        return "on" if nd(value).item() else "off"
    return _word(value, ["on", "off"])


def rgb(word: str) -> Any:
    """Return the colour that a name, a letter or a code such as ``#ff8800`` stands for."""
    word = word.strip().lower()
    if re.fullmatch("#([0-9a-f]{3}){1,2}", word):
        digits = word[1:] if len(word) == 7 else "".join(2 * c for c in word[1:])
        return [byte / 255 for byte in bytes.fromhex(digits)]
    return _COLOURS.get(word) or _COLOURS.get(_word(word, [*NAMED_COLOURS]) or "")


def colour(default: Any = None, also: str = "none") -> PropertyType:
    def read(value: Any) -> Any:
        if is_text(value):
            found = rgb(text(value))
            return np.array(found, float) if found else _word(value, also.split())
        if not is_numeric(value) or nd(value).size not in (3, 4):
            return None
        shares = flat(floats(value)) / (255 if nd(value).dtype == np.uint8 else 1)
        return shares if ((shares >= 0) & (shares <= 1)).all() else None

    others = ", ".join(also.split())
    return PropertyType(f"a colour's name, three numbers from 0 to 1, or: {others}", read, default)


def numbers(expects: str, fits: Callable[[Any], Any], default: Any = None) -> PropertyType:
    def read(value: Any) -> Any:
        return value if is_numeric(value) and np.all(fits(flat(floats(value)).real)) else None

    return PropertyType(expects, read, default)


def number(default: Any = None) -> PropertyType:
    return numbers("one number", lambda x: x.size == 1, default)


def positive(default: Any = None) -> PropertyType:
    return numbers("one positive number", lambda x: x.size == 1 and 0 < x[0] < np.inf, default)


def share(default: float = 1) -> PropertyType:
    return numbers("a number from 0 to 1", lambda x: x.size == 1 and 0 <= x[0] <= 1, default)


def row(*counts: int, default: Any = None) -> PropertyType:
    expects = f"{' or '.join(map(str, counts))} numbers"
    return numbers(expects, lambda x: x.size in counts, default)


def _colour_table(value: Any) -> Any:
    if kind_of(value) in "OT":
        rows = [rgb(text(name)) for name in flat(nd(value))]
        return np.array(rows, float) if rows and all(rows) else None
    table = floats(value) if is_numeric(value) else np.zeros((0, 0))
    fits = table.size and table.shape[1:] == (3,) and ((table >= 0) & (table <= 1)).all()
    return table if fits else None


ON, OFF = (
    PropertyType("'on' or 'off'", _switch, "on"),
    PropertyType("'on' or 'off'", _switch, "off"),
)
ANYTHING = PropertyType("a value", lambda value: value)
DATA = numbers("numbers", lambda _: True)
TEXT = PropertyType("text", lambda value: value if is_text(value) else None, "")
LINES = PropertyType("text, or several lines of it", lambda x: None if kind_of(x) == "V" else x, "")
LIMITS = numbers("two numbers, the lower first", lambda x: x.size == 2 and x[0] < x[1])
INCREASING = numbers("numbers that increase", lambda x: np.diff(x) > 0)
COLOUR_TABLE = PropertyType("three columns of numbers from 0 to 1", _colour_table)
MODE = words("auto manual")
