"""Looking up a function by its MATLAB name."""

from collections.abc import Mapping
from typing import Any, Generic, TypeVar

from nntoolbox.dialect import literal, worded
from nntoolbox.errors import CallError, SettingError, suggestion
from nntoolbox.script_values import native

T = TypeVar("T")

# What other libraries call the transfer functions. The nearest spelling would be another one.
_OTHER_NAMES = {"relu": "poslin", "sigmoid": "logsig", "tanh": "tansig", "linear": "purelin"}


class Registry(Generic[T]):
    """The functions of one kind. Users may pass their own, as instances of `plug_in`."""

    def __init__(self, kind: str, entries: Mapping[str, T], plug_in: type[T] | None = None) -> None:
        self.kind = kind
        self.entries = entries
        self._plug_in = plug_in

    def choose(self, given: Any) -> Any:
        """Check a user's choice, and return what a network stores: a name, or their own object."""
        if self._plug_in and isinstance(given, self._plug_in):
            return given
        given = native(given)
        if callable(given) and str(getattr(given, "__module__", "")).split(".")[0] == "nntoolbox":
            given = getattr(given, "__name__", given)
        if not isinstance(given, str):
            wrap = f" Wrap your own in {self._plug_in.__name__}(...)." if self._plug_in else ""
            raise CallError(
                f"Expected the name of a {self.kind}, but got {literal(given)}.{worded(wrap, '')}"
            )
        name = given.strip().lower()
        if name not in self.entries:
            usual = _OTHER_NAMES.get(name)
            hint = (
                f" Did you mean {usual!r}?"
                if usual in self.entries
                else suggestion(name, self.entries)
            )
            raise SettingError(
                f"Unknown {self.kind} {literal(given)}.{hint} "
                f"The choices are: {', '.join(self.entries)}."
            )
        return name

    def __getitem__(self, given: Any) -> T:
        choice = self.choose(given)
        return self.entries[choice] if isinstance(choice, str) else choice
