"""``nntoolbox run --profile``: the slowest lines, and what became of each hot loop."""

import sys
import time
from collections import Counter
from collections.abc import Iterator
from types import FrameType
from typing import Any, Self

from nntoolbox import native
from nntoolbox.matlab.native.hot import HotPlace, WorkCount
from nntoolbox.matlab.runtime.session import Session
from nntoolbox.matlab.syntax import tree
from nntoolbox.matlab.syntax.tree import Place

_MOST_LINES = 10
_WIDEST_LINE = 70


class Profile:
    """Times the .m lines that run inside a ``with`` block.

    A line's time leaves out that of the user's functions which it calls. A compiled loop's time
    is all on its first line, but for the statements in it that run the ordinary way.
    """

    def __init__(self) -> None:
        self.seconds: dict[Place | None, float] = Counter()  # type: ignore[assignment]
        self._texts: dict[Place | None, str] = {}
        self._lines: list[Place | None] = [None]  # the current one of each call
        self._since = 0.0

    def __enter__(self) -> Self:
        self._outer_trace, self._since = sys.gettrace(), time.perf_counter()
        sys.settrace(self._on_call)
        return self

    def __exit__(self, *_: object) -> None:
        sys.settrace(self._outer_trace)
        self._charge()

    def _charge(self) -> None:
        now = time.perf_counter()
        self.seconds[self._lines[-1]] += now - self._since
        self._since = now

    def _on_call(self, frame: FrameType, event: str, _: Any) -> Any:
        if "__origins__" not in frame.f_globals:
            return None
        self._lines.append(self._lines[-1])
        return self._on_line

    def _on_line(self, frame: FrameType, event: str, _: Any) -> Any:
        self._charge()
        if event == "return":
            self._lines.pop()
        elif event == "line" and (place := frame.f_globals["__origins__"][frame.f_lineno - 1]):
            self._lines[-1], self._texts[place] = place, frame.f_globals["__text__"]
        return self._on_line

    def report(self, session: Session) -> str:
        """Return the table of lines, and a note on each loop or function that was hot."""
        return "\n".join([*self._slowest(), "", *_notes(session.part(WorkCount))])

    def _slowest(self) -> Iterator[str]:
        total = sum(self.seconds.values())
        yield f"Slowest lines, of {total:.2f} s in all:"
        for place in sorted(self._texts, key=lambda p: -self.seconds[p])[:_MOST_LINES]:
            assert place
            seconds, text = self.seconds[place], self._texts[place].split("\n")[place.line - 1]
            yield f"{seconds:8.2f} s {seconds / total:4.0%}  {place}: {text.strip()[:_WIDEST_LINE]}"


def _notes(counter: WorkCount) -> Iterator[str]:
    hot = [place for place in counter.places.values() if place.compilations]
    if not native.is_enabled():
        yield "No loop is compiled: the extra fast is not installed, or NNTOOLBOX_FAST is 0."
        yield 'To install it, in the nntoolbox folder, run: python -m pip install ".[fast]"'
    elif not hot:
        yield "No loop or function did enough work to be worth compiling."
    for place in sorted(hot, key=lambda place: place.site.place):
        yield _verdict(place)
        yield from (f"  {line} runs the ordinary way: {why}." for line, why in place.ordinary)


def _verdict(place: HotPlace) -> str:
    what = "loop" if isinstance(place.site.node, tree.For | tree.While) else "function"
    if place.refusal:
        return f"The {what} at {place.site.place} is not compiled: {place.refusal}."
    times = "" if place.compilations == 1 else f" {place.compilations} times, as its values changed"
    return f"The {what} at {place.site.place} was compiled{times}."
