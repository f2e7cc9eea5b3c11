"""The outcome of a search of a script, and its report."""

import itertools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from nntoolbox import releases
from nntoolbox.search.agreement import Agreement
from nntoolbox.search.evidence import Evidence
from nntoolbox.search.reading import COUNTERS, Figure
from nntoolbox.study.luck import DOUBTFUL, chance_text

_MOST_LISTED = 5


def _shown(figure: Figure) -> str:
    return figure.printed.text + ("" if figure.scale == 1 else f" × {figure.scale:g}")


def _some(items: Sequence[str]) -> str:
    more = f" and {len(items) - _MOST_LISTED:,} more" if len(items) > _MOST_LISTED else ""
    return ", ".join(items[:_MOST_LISTED]) + more


def _difference(theirs: Figure, ours: Figure | None) -> str:
    opening = f"line {theirs.line}: {_shown(theirs)}"
    if ours is None:
        return f"{opening} is not printed by this run"
    if theirs.printed.covers(-ours.printed.value):
        return f"{opening} differs in sign from this run's {_shown(ours)}"
    is_elsewhere = theirs.counter not in (None, ours.counter) and ours.word not in COUNTERS
    where = f" on its line for {ours.counter:g}" if is_elsewhere and ours.counter else ""
    return f"{opening}, where this run has {_shown(ours)}{where}"


@dataclass(frozen=True, eq=False, repr=False)
class Verdict:
    """The best run that was found. It is true if every figure agrees, and prints as a report.

    Attributes
    ----------
    releases
        Those that fit, the newest first.
    chance
        Roughly, the probability that a search as long as this one does as well by luck.
    twins
        Other positions that were seen to agree as well.
    """

    agreement: Agreement
    releases: Sequence[str]
    evidence: Evidence
    chance: float
    twins: Sequence[int]
    searched: Mapping[tuple[str, ...], int]
    left_out: Sequence[Figure]
    names_spans: bool
    was_interrupted: bool

    def __bool__(self) -> bool:
        return self.agreement.is_full

    @property
    def release(self) -> str:
        return self.agreement.output.release

    @property
    def skip(self) -> int:
        """How many random numbers were drawn before the run."""
        return self.agreement.output.position

    @property
    def is_found(self) -> bool:
        """Whether the run is a full match, or more than luck, or the only one there is."""
        is_sure = self.chance < DOUBTFUL or not (self.searched or self.was_interrupted)
        return bool(self) or (is_sure and bool(self.agreement.agreeing))

    def __repr__(self) -> str:
        lines = ["Ctrl-C stopped the search before its end."] if self.was_interrupted else []
        lines += self._found_lines() if self.is_found else self._missed_lines()
        if self.left_out:
            figures = [f"{_shown(x)} (line {x.line})" for x in self.left_out]
            lines.append(f"Left out, as prose or times: {_some(figures)}.")
        if failure := self.agreement.output.failure:
            lines.append(f"The script ends with an error: {failure}")
        return "\n".join(lines)

    def _found_lines(self) -> Iterator[str]:
        yield from self._agreement_lines()
        yield f"Releases that fit: {self._names(self.releases)}."
        count = len(self.evidence.figures)
        if not count:
            yield "No figure that agrees depends on the position in the random stream."
        elif self.twins:
            others = _some([str(position) for position in self.twins])
            yield f"The position is not determined: these agree as well as {self.skip}: {others}."
        else:
            depend = "1 figure depends" if count == 1 else f"{count:,} figures depend"
            yield f"{depend} on the random numbers, of which {self.skip:,} were drawn before."
            yield chance_text(self.chance)

    def _missed_lines(self) -> Iterator[str]:
        yield "No run gives these figures."
        for count in sorted(set(self.searched.values())):
            names = [name for group, n in self.searched.items() if n == count for name in group]
            yield f"Searched: the first {count:,} positions under {self._names(names)}."
        yield f"The nearest run is at position {self.skip:,} under {self.release}, perhaps by luck."
        yield from self._agreement_lines()

    def _agreement_lines(self) -> Iterator[str]:
        agreement = self.agreement
        total, differing = len(agreement.wanted), agreement.differing
        if not differing:
            yield "The figure agrees." if total == 1 else f"All {total:,} figures agree."
            return
        yield f"{len(agreement.agreeing):,} of {total:,} figures agree."
        if reach := self._reach(differing[0]):
            yield reach
        for n, figure in enumerate(differing[:_MOST_LISTED]):
            yield "    " + _difference(figure, agreement.counterpart(n))
        if len(differing) > _MOST_LISTED:
            yield f"    and {len(differing) - _MOST_LISTED:,} more"

    def _reach(self, first: Figure) -> str:
        """Say how far a log agrees, if the `first` figure that differs is within one."""
        counters = [x for x in self.agreement.agreeing if x.word in COUNTERS]
        last = next((x for x in reversed(counters) if x.line < first.line), None)
        if not (last and self.evidence.figures) or (first.counter or 0) <= last.printed.value:
            return ""
        where = f"epoch {_shown(last)}" if last.word == "epoch" else f"{_shown(last)} neurons"
        return f"The log agrees up to {where}. Rounding can change the rest of a long run."

    def _names(self, names: Sequence[str]) -> str:
        if not self.names_spans:
            return ", ".join(names)
        groups = itertools.groupby(releases.spans().items(), lambda item: item[0] in names)
        joined = [[span for _, span in group] for fits, group in groups if fits]
        return ", ".join(" to ".join(dict.fromkeys([x[0][0], x[-1][1]])) for x in joined)
