"""The figures that a paper prints about a run, each known only to its last digit."""

import math
import re
import unicodedata
from collections.abc import Callable, Collection, Mapping
from decimal import Decimal
from numbers import Real
from typing import Any, NamedTuple

from nntoolbox.errors import CallError, SettingError, suggestion
from nntoolbox.model.record import Record


def _gradient(tr: Record, epoch: int) -> float:
    return tr.gradient[epoch] if "gradient" in tr else math.nan


FIGURES: dict[str, Callable[[Record], float]] = {
    "epochs": lambda tr: tr.num_epochs,
    "perf": lambda tr: tr.perf[-1],
    "gradient": lambda tr: _gradient(tr, -1),
    "perf0": lambda tr: tr.perf[0],
    "gradient0": lambda tr: _gradient(tr, 0),
    "best_epoch": lambda tr: tr.best_epoch,
    "best_perf": lambda tr: tr.best_perf,
    "best_vperf": lambda tr: tr.best_vperf,
    "best_tperf": lambda tr: tr.best_tperf,
}
COUNTS = "epochs", "best_epoch"
CORRELATIONS = {"R": None, "R_train": "trainInd", "R_val": "valInd", "R_test": "testInd"}
"""The figures of a regression plot, with the field of the record that has their samples."""

_NUMBER = re.compile(r"\+?([0-9]{1,30}\.?[0-9]{0,30}|\.[0-9]{1,30})(e[+-]?0?[0-9]{1,2})?")


class Printed(NamedTuple):
    """A figure, which stands for every number within half a `step` of its `value`."""

    text: str
    value: float
    step: float

    @classmethod
    def of(cls, text: str, exponent: int = 0) -> "Printed":
        """Read a number that is to be multiplied by ten to the `exponent`."""
        number = Decimal(text).scaleb(exponent)
        return cls(text, float(number), max(float(f"1e{number.as_tuple().exponent}"), 1e-300))

    def steps_from(self, x: Any) -> Any:
        """Return the distance of a number or an array from this, in units of the last digit."""
        return abs(x - self.value) / self.step

    def covers(self, x: Any) -> Any:
        """Tell whether a number, or each of an array, would be printed as this."""
        return self.steps_from(x) <= 0.5 + 1e-9


def _read(name: str, given: Any) -> Printed:
    text = str(given) if isinstance(given, str | Real | Decimal) else ""
    text = "".join(unicodedata.normalize("NFKC", text).split()).lower().replace("−", "-")
    text = re.sub(r"[x×*]10\^?", "e", text)
    if name in COUNTS:
        text = re.sub(r",(?=\d{3}\b)|\.0$", "", text)
    unsigned = text.removeprefix("-") if name in CORRELATIONS else text
    if not _NUMBER.fullmatch(unsigned) or (name in COUNTS and not text.isdigit()):
        wanted = "a whole number, such as 156" if name in COUNTS else 'a number such as "0.0957755"'
        hint = " A log prints the limit after the slash: leave that out." * ("/" in text)
        hint += " Write the decimal mark as a point." * ("," in text)
        raise SettingError(f"{name} must be {wanted}, but got {given!r:.60}.{hint}")
    return Printed.of(text)


def read_figures(
    figures: Mapping[str, Any], known: Collection[str] = FIGURES
) -> dict[str, Printed]:
    """Check figures that a user has copied from a paper."""
    for name in figures:
        if name not in known:
            raise CallError(
                f"There is no figure {name!r}.{suggestion(str(name), known)} "
                f"The figures are: {', '.join(known)}."
            )
    return {name: _read(name, given) for name, given in figures.items() if given is not None}


def require_figure(name: str, tr: Record) -> None:
    """Raise if runs like this one have no such figure."""
    if name.startswith("gradient") and "gradient" not in tr:
        raise SettingError(f"{tr.trainFcn} records no gradient, so {name} cannot be used.")
    for figure, series, kind in [
        ("best_vperf", "vperf", "validation"),
        ("best_tperf", "tperf", "test"),
        ("R_val", "vperf", "validation"),
        ("R_test", "tperf", "test"),
    ]:
        if name == figure and math.isnan(tr[series][0]):
            raise SettingError(f"{name} needs a {kind} set, and there is none. See net.divideFcn.")
