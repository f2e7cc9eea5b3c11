"""Which of the author's figures a run has printed too."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nntoolbox.search.reading import TELLING_DIGITS, Figure, figures_in

_ROUNDED_DIGITS = 4  # a shorter number may be exact, or have lost its trailing zeros


def _agrees(wanted: Figure, value: Any, step: Any, digits: Any, scale: Any) -> Any:
    """Tell whether the same number could be printed as `wanted` and as one or more of ours."""
    printed = wanted.printed
    if "." not in printed.text and wanted.digits < _ROUNDED_DIGITS:
        return printed.steps_from(value) < 1e-9
    is_coarser = (digits >= _ROUNDED_DIGITS) & (abs(value - printed.value) <= 0.5000001 * step)
    # An excerpt of a matrix may lack the common factor.
    return printed.covers(value) | is_coarser | printed.covers(value / scale)


def agree(wanted: Figure, ours: Figure) -> bool:
    """Tell whether two figures may be the same number."""
    return _agrees(wanted, ours.printed.value, ours.printed.step, ours.digits, ours.scale)


@dataclass(frozen=True, eq=False)
class Output:
    """What a script printed when it began at a `position` of a release's stream."""

    release: str
    position: int
    text: str
    draws: int  # how many numbers it took from that stream
    has_trained: bool = False
    failure: str = ""

    @cached_property
    def figures(self) -> list[Figure]:
        return figures_in(self.text)

    @cached_property
    def words(self) -> set[str]:
        return {figure.word for figure in self.figures}

    def values(self, word: str | None = None) -> tuple[float, ...]:
        """Return the numbers that were printed with a word, or all of them."""
        return tuple(x.printed.value for x in self.figures if word in (None, x.word))

    @cached_property
    def _columns(self) -> tuple[Any, Any, Any]:
        """The figures' words, their counters, and the four rows that `_agrees` takes."""
        rows = [
            (x.counter, x.printed.value, x.printed.step, x.digits, x.scale) for x in self.figures
        ]
        table = np.array(rows, float).reshape(-1, 5).T
        return np.array([x.word for x in self.figures], str), table[0], table[1:]

    def agreeing(self, wanted: Figure) -> NDArray[np.bool_]:
        """Mark the figures that `wanted` may be."""
        words, counters, numbers = self._columns
        marks = _agrees(wanted, *numbers)
        if wanted.word and not wanted.is_telling:
            marks &= (words == wanted.word) | (words == "")
        if wanted.counter is not None:
            marks &= (counters == wanted.counter) | np.isnan(counters)
        return marks

    def rivals(self, wanted: Figure) -> float:
        """Count the printable numbers that are as near to `wanted` as the nearest of its kind."""
        if self.agreeing(wanted).any():
            return 1.0
        words, _, (values, steps, digits, _) = self._columns
        kind = words == wanted.word if wanted.word and wanted.word in self.words else slice(None)
        widths = np.maximum(wanted.printed.step, steps * (digits >= _ROUNDED_DIGITS))
        counts = (2 * abs(values - wanted.printed.value) / widths)[kind]
        return max(float(counts.min(initial=np.inf)), 2.0)


def comparable(figures: Sequence[Figure], words: Collection[str]) -> list[Figure]:
    """Leave out the numbers of prose, given the `words` that the script prints its own with."""

    def is_result(figure: Figure, digits: int) -> bool:
        if figure.word in words:
            return True
        is_bare = not figure.word
        return "." in figure.printed.text and (is_bare or figure.digits >= digits)

    chosen = [x for x in figures if is_result(x, _ROUNDED_DIGITS)]
    chosen = chosen or [x for x in figures if is_result(x, TELLING_DIGITS)]
    return chosen or [x for x in figures if not x.word]


def _in_order(rows: Sequence[NDArray[np.bool_]], width: int) -> dict[int, int]:
    """Pair the most rows with marked columns, both rising.

    This is the longest common subsequence, with each row of its table as the bits of an integer.
    A zero is a column at which the length grows.
    """
    ones = (1 << width) - 1
    table = [ones]
    for marks in rows:
        common = table[-1] & int.from_bytes(np.packbits(marks, bitorder="little"), "little")
        table.append(((table[-1] + common) | (table[-1] - common)) & ones)
    pairs, end = {}, width
    for row in reversed(range(len(rows))):
        end = (~table[row + 1] & ((1 << end) - 1)).bit_length()
        if end and table[row] >> (end - 1) & 1:
            pairs[row] = end = end - 1
    return pairs


class Agreement:
    """The `wanted` figures beside one run's. They must come in order, but for those of prose."""

    def __init__(self, wanted: Sequence[Figure], output: Output) -> None:
        self.wanted, self.output = wanted, output
        rows = [output.agreeing(figure) for figure in wanted]
        in_prose = {k for k, x in enumerate(wanted) if x.word and x.word not in output.words}
        ordered = [marks & (k not in in_prose) for k, marks in enumerate(rows)]
        self._pairs = _in_order(ordered, len(output.figures))
        agreeing = self._pairs.keys() | {k for k in in_prose if rows[k].any()}
        self.agreeing = [wanted[k] for k in sorted(agreeing)]
        self._differing = [k for k in range(len(wanted)) if k not in agreeing]
        self.is_full = not self._differing
        self.digits = sum(max(figure.digits, 1) for figure in self.agreeing)

    @property
    def differing(self) -> list[Figure]:
        return [self.wanted[k] for k in self._differing]

    def counterpart(self, n: int) -> Figure | None:
        """Return what the run printed in place of the n-th figure that differs, if anything."""
        k, ours = self._differing[n], self.output.figures
        wanted, taken = self.wanted[k], set(self._pairs.values())
        before = max((row for row in self._pairs if row < k), default=-1)
        alike = [
            ours[column]
            for column in range(self._pairs.get(before, -1) + 1, len(ours))
            if column not in taken and ours[column].word == wanted.word
        ]
        if wanted.counter is not None:
            return next((x for x in alike if (x.counter or 0) >= wanted.counter), None)
        passed = sum(x.word == wanted.word for x in self.wanted[before + 1 : k])
        return alike[passed] if passed < len(alike) else None
