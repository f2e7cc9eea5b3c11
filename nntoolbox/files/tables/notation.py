"""Numbers as people write them, with a decimal point or a decimal comma."""

import re
from collections.abc import Iterable

_SIGNS = str.maketrans("−－＋．\u00a0\u202f’dD", "--+.  'ee")  # D is Fortran's exponent


def _pattern(decimal: str, thousands: str) -> re.Pattern[str]:
    whole = rf"[1-9]\d{{0,2}}(?:[{thousands} ']\d{{3}})+|\d+"
    digits = rf"(?:{whole})(?:[{decimal}]\d*)?|[{decimal}]\d+"
    return re.compile(rf"[+-]?(?:(?:{digits})(?:e[+-]?\d+)?|nan|inf|infinity)", re.IGNORECASE)


_PATTERNS = {".": _pattern(".", ","), ",": _pattern(",", ".")}
_PLAIN = {".": str.maketrans("", "", ", '"), ",": str.maketrans(",", ".", ". '")}


def readings(text: str) -> dict[str, float]:
    """Return the value of `text` under each decimal mark that makes it a number."""
    text = text.strip().translate(_SIGNS)
    return {
        mark: float(text.translate(_PLAIN[mark]))
        for mark, pattern in _PATTERNS.items()
        if pattern.fullmatch(text)
    }


def decimal_mark(cells: Iterable[str]) -> str | None:
    """Return the one decimal mark that the cells show, if any; ``1,234`` shows neither."""
    found = (readings(cell) for cell in set(cells) if "," in cell or "." in cell)
    shown = {mark for marks in found if len(marks) == 1 for mark in marks}
    return shown.pop() if len(shown) == 1 else None


def number_or_text(cell: str, decimal: str | None) -> float | str:
    """Read one cell. With no decimal mark known, ``1,234`` raises `AmbiguousNumber`."""
    found = readings(cell)
    if decimal in found:
        return found[decimal]
    if decimal is None and "," in cell and len(found) == 2 and found["."] != found[","]:
        raise AmbiguousNumber(cell)
    return next(iter(found.values()), cell.strip())


class AmbiguousNumber(Exception):
    """A comma in a number could mark either decimals or thousands."""
