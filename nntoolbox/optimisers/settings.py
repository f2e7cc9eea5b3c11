"""How a solver declares its options, and how their values are checked."""

import math
from collections.abc import Callable, Collection, Mapping
from typing import Any, NamedTuple

import numpy as np

from nntoolbox.arrays import Array
from nntoolbox.dialect import literal
from nntoolbox.errors import SettingError, UnsupportedError
from nntoolbox.options import choose

Reader = Callable[[str, Any], Any]  # given what to call an option in a message, and its value


class Formula(NamedTuple):
    """A default that depends on the count of variables, and the text that shows it."""

    text: str
    value: Callable[[int], Any]


def per_variable(count: int) -> Formula:
    return Formula(f"{count}*numberOfVariables", lambda size: count * size)


class Option(NamedTuple):
    """An option's check, its default, and its name in ``optimset`` and the like."""

    read: Reader
    default: Any = None
    old_name: str = ""


class Choice(NamedTuple):
    """A function that an option names, with the further arguments that it is to get."""

    function: Any  # the name of one of ours, or the user's own
    parameters: tuple[Any, ...] = ()


def _numeric(value: Any) -> Array | None:
    try:
        return None if isinstance(value, str) else np.array(value, float)
    except (TypeError, ValueError):
        return None


def number(low: float = -math.inf, high: float = math.inf, *, whole: bool = False) -> Reader:
    """One number in a range. Inf counts as whole."""

    def read(label: str, value: Any) -> float:
        found = _numeric(value)
        x = found.item() if found is not None and found.size == 1 else math.nan
        if not low <= x <= high or (whole and math.isfinite(x) and x % 1):
            kind = "whole number" if whole else "number"
            span = f" from {literal(low)} to {literal(high)}" if low > -math.inf else ""
            raise SettingError(f"{label} must be one {kind}{span}, but got {literal(value)}.")
        return int(x) if whole and math.isfinite(x) else x

    return read


COUNT, AMOUNT, FRACTION = number(0, whole=True), number(0), number(0, 1)
INTERVAL = number(1, whole=True)


def numbers(label: str, value: Any) -> Array:
    """A vector or a matrix."""
    found = _numeric(value)
    if found is None or found.ndim > 2 or np.isnan(found).any():
        raise SettingError(f"{label} must be numbers, and no NaN, but got {literal(value)}.")
    return found


def positive_numbers(label: str, value: Any) -> Array:
    """One number, or one for each variable."""
    found = numbers(label, value).ravel()
    if not ((found > 0) & np.isfinite(found)).all():
        raise SettingError(f"{label} must be positive and finite, but got {literal(value)}.")
    return found


def word(known: str, refused: str = "") -> Reader:
    """One of a few words."""

    def read(label: str, value: Any) -> str:
        if not isinstance(value, str):
            raise SettingError(f"{label} takes one of {known}, but got {literal(value)}.")
        return choose(label, value, known.split(), refused.split())

    return read


def switch(label: str, value: Any) -> bool:
    """True or false, or a word for either."""
    if isinstance(value, str):
        return choose(label, value, ["on", "off", "always", "never"]) in ("on", "always")
    return bool(number(0, 1, whole=True)(label, value))


def only_off(label: str, value: Any) -> bool:
    """The switch of a feature that we lack."""
    if switch(label, value):
        raise UnsupportedError(f"{label} is not supported. Leave it off.")
    return False


def _is_function(value: Any) -> bool:
    return isinstance(value, str) or callable(value)


def function(known: Collection[str], refused: str = "", *, own: bool = True) -> Reader:
    """The name of a function or the user's `own`, alone or in a list with its parameters."""

    def read(label: str, value: Any) -> Choice:
        first, *parameters = value if isinstance(value, list | tuple) else [value]
        if isinstance(first, str) and not known:
            raise SettingError(f"{label} must be a function that exists, but got {first!r}.")
        if isinstance(first, str):
            return Choice(choose(label, first, known, refused.split()), tuple(parameters))
        if not callable(first):
            raise SettingError(f"{label} must be a function, but got {literal(value)}.")
        if not own:
            raise UnsupportedError(
                f"{label} cannot be a function of your own. It takes: {', '.join(known)}."
            )
        return Choice(first, tuple(parameters))

    return read


def functions(known: Collection[str] = (), refused: str = "", *, own: bool = True) -> Reader:
    """One function, or a list of them."""
    read_one = function(known, refused, own=own)

    def read(label: str, value: Any) -> list[Choice]:
        is_several = isinstance(value, list | tuple) and all(
            _is_function(item) or isinstance(item, list | tuple) for item in value
        )
        return [read_one(label, item) for item in (value if is_several else [value])]

    return read


class Options(NamedTuple):
    """The options of one solver, and those that MATLAB documents for it and we lack."""

    solver: str
    known: Mapping[str, Option]
    refused: str = ""

    @property
    def spellings(self) -> list[str]:
        """Today's names and the old ones."""
        old_names = (option.old_name for option in self.known.values() if option.old_name)
        return list(dict.fromkeys([*self.known, *old_names]))

    def meant_by(self, given: str) -> list[str]:
        """Return today's names for a name as typed. An old name may stand for two."""
        name = choose(self.solver, given, self.spellings, self.refused.split())
        return [new for new, option in self.known.items() if name in (new, option.old_name)]

    def checked(self, given: Mapping[str, Any]) -> dict[str, Any]:
        """Return the values by today's names. None asks for the default."""
        found = {}
        for spelt, value in given.items():
            for name in self.meant_by(spelt):
                read, default, _ = self.known[name]
                is_shown_default = (
                    isinstance(default, Formula) and isinstance(value, str)
                ) and value.lower() == default.text.lower()
                if value is not None and not is_shown_default:
                    found[name] = read(f"{self.solver}'s {spelt}", value)
        return found

    def settings(self, given: Mapping[str, Any], size: int) -> dict[str, Any]:
        """Return the value of every option, for a problem of `size` variables."""

        def default_of(name: str) -> Any:
            read, default, _ = self.known[name]
            if isinstance(default, Formula):
                return default.value(size)
            return None if default is None else read(name, default)

        return {name: default_of(name) for name in self.known} | self.checked(given)


_DISPLAYS = "off none on final iter diagnose notify final-detailed iter-detailed notify-detailed"


def shared_options(display: str = "final") -> dict[str, Option]:
    """Return the options that every solver has."""
    return {
        "Display": Option(word(_DISPLAYS), display),
        "OutputFcn": Option(functions(), None, "OutputFcns"),
        "FunValCheck": Option(switch, "off"),
        "UseParallel": Option(switch, False),  # where MATLAB computes, which changes no result
    }
