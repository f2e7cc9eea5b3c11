"""What is known of the values that an expression took while the script ran."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from nntoolbox.matlab.kinds import NUMBER, Kind, form_of
from nntoolbox.matlab.values.bases import CommaList, Opaque, Value
from nntoolbox.matlab.values.dtypes import is_text, text

_INSPECTED = 64  # the elements of this many first values are looked at, and then of one in as many


class Seen:
    """The kind of some values, and facts about their elements."""

    def __init__(self, kind: Kind | None = None) -> None:
        self.kind = kind
        self.forms: set[str] = set()  # of each value's shape
        self.count = 0
        self.is_whole = True
        self.has_nan = self.has_inf = self.was_empty = False
        self.least, self.most = np.inf, -np.inf
        self.texts: set[str] = set()
        self.holds_text = self.is_record = self.is_list = False
        self._last: Any = None

    def note(self, value: Any) -> Any:
        self.count += 1
        if isinstance(value, float) or type(value) is int:
            signature: Any = NUMBER
        elif isinstance(value, Value):
            signature = value._data.shape, value._data.dtype
        elif isinstance(value, Opaque | bool | str):
            signature = Kind.of(value)
        else:
            self.is_list = self.is_list or type(value) is CommaList
            return value
        is_new = signature != self._last
        if is_new:
            self._last = signature
            self._widen(Kind.of(float(value) if type(value) is int else value))
        if is_new or self.count < _INSPECTED or not self.count % _INSPECTED:
            self._inspect(value)
        return value

    def _widen(self, kind: Kind) -> None:
        self.kind = self.kind.join(kind) if self.kind else kind
        self.forms.add(form_of(kind.shape))
        self.was_empty = self.was_empty or 0 in kind.shape

    def _inspect(self, value: Any) -> None:
        if isinstance(value, Opaque):
            return
        data = value._data if isinstance(value, Value) else np.array(value)
        if data.dtype.kind in "fib" and data.size:
            finite = data[np.isfinite(data)] + 0.0
            if finite.size < data.size:
                self.has_nan |= bool(np.isnan(data).any())
                self.has_inf |= bool(np.isinf(data).any())
            self.is_whole &= finite.size == data.size and not (finite % 1).any()
            self.least, self.most = finite.min(initial=self.least), finite.max(initial=self.most)
        elif data.dtype.kind == "O" and data.size:
            self.holds_text = all(map(is_text, data.flat))
        elif data.dtype.kind == "V":
            self.is_record = "num_epochs" in (data.dtype.names or ())
        elif is_text(value):
            self.texts.add(text(value))

    @property
    def largest(self) -> float:
        """The largest magnitude that is finite."""
        return max(self.most, -self.least, 0)

    @property
    def is_scalar(self) -> bool:
        return self.forms == {"scalar"}

    @classmethod
    def joined(cls, parts: Iterable["Seen"]) -> "Seen":
        whole = cls()
        for part in parts:
            if part.kind:
                whole.kind = whole.kind.join(part.kind) if whole.kind else part.kind
                whole.is_whole &= part.is_whole
                whole.least, whole.most = min(whole.least, part.least), max(whole.most, part.most)
                for fact in "forms texts has_nan has_inf was_empty holds_text is_record".split():  # noqa: SIM905
                    setattr(whole, fact, getattr(whole, fact) | getattr(part, fact))
        return whole
