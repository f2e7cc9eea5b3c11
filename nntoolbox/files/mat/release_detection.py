"""Telling which release made a network. A MAT-file does not say, but it leaves evidence."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from nntoolbox import releases
from nntoolbox.releases import Release

# The first and last release that wrote each `net.version`. Release names sort by date.
_SPANS = {
    "": ("R12", "R2007a"),
    "5": ("R2007b", "R2007b"),
    "6": ("R2007b", "R2010a"),
    "7": ("R2010b", "R2012a"),
    "8": ("R2012b", "R2024b"),
    "9": ("R2025a", releases.TODAY),
}
_NUMBERED = {(2004, 6): "R14", (2002, 7): "R13", (0, 0): "R12"}
_MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec"
_DATE = re.compile(rf"Created on: \w+ ({_MONTHS.replace(' ', '|')}) +\d+ [\d:]+ ((?:19|20)\d\d)")

_LAST_WITH_NUMERIC_HANDLES = "R2014a"
_LAST_WITH_SHORT_STOPS = "R2021b"


class Evidence(NamedTuple):
    """A file's header and all its unpacked bytes, whichever variables are being read."""

    header: bytes
    contents: Sequence[bytes]

    def release(self, version: str) -> Release:
        """Return the latest release that can have saved a network of this version here."""
        first, last = _SPANS.get(version, _SPANS["9"])
        last = min(last, self._latest_by_date())
        if first <= _LAST_WITH_SHORT_STOPS < last and self._has_short_stops():
            last = _LAST_WITH_SHORT_STOPS
        if first <= _LAST_WITH_NUMERIC_HANDLES < last and self._has_numeric_handles():
            last = _LAST_WITH_NUMERIC_HANDLES
        return releases.named(max(first, last))

    def _latest_by_date(self) -> str:
        """Since 2006, releases have come out in March and September."""
        date = _DATE.search(self.header.decode("latin-1"))
        if not date:
            return releases.TODAY
        year, month = int(date[2]), _MONTHS.split().index(date[1]) + 1
        if (year, month) < (2006, 3):
            return next(name for since, name in _NUMBERED.items() if (year, month) >= since)
        return f"R{year}a" if 3 <= month < 9 else f"R{year - (month < 3)}b"

    def _has_short_stops(self) -> bool:
        old, new = releases.named(_LAST_WITH_SHORT_STOPS).stops, releases.named("R2022a").stops
        reworded = [reason for reason in old if old[reason] != new[reason]]
        return any(self._holds(old[reason]) for reason in reworded) and not any(
            self._holds(new[reason]) for reason in reworded
        )

    def _has_numeric_handles(self) -> bool:
        """Whether the controls of a GUIDE window were saved, and not as objects."""
        return self._holds("pushbutton") and self._holds("figure1") and not self._holds("matlab.ui")

    def _holds(self, text: str) -> bool:
        spellings = text.encode(), text.encode("utf-16-le")[:-1]  # in either byte order
        return any(spelt in data for data in self.contents for spelt in spellings)
