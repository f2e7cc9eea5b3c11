"""How likely it is that a search meets printed figures by luck."""

import math
from collections.abc import Sequence

DOUBTFUL = 0.05


def chance_per_run(rivals: Sequence[float]) -> float:
    """Estimate how often a run gives the figures by luck, from how near unrelated runs came.

    `rivals` counts, for each of N runs, the printable outcomes that are as near to the paper's.
    If k runs fall among the V nearest outcomes, each of those has a probability of about
    k / (N·V). With k = √N this is the nearest-neighbour density estimate. It is never taken to be
    less than the share of runs that did give the figures.
    """
    finite = sorted(filter(math.isfinite, rivals))
    if not finite:
        return math.nan
    bound = finite[math.isqrt(len(finite)) - 1]
    return max(sum(count <= bound for count in finite) / bound, finite.count(1)) / len(rivals)


def chance_in(tries: int, per_run: float) -> float:
    """Return the chance that at least one of so many runs is lucky."""
    return 1.0 if per_run >= 1 else -math.expm1(tries * math.log1p(-per_run))


def chance_text(chance: float) -> str:
    """Say what a chance of luck means."""
    if math.isnan(chance):
        return "There were no other runs from which to tell the chance of a lucky match."
    if chance >= DOUBTFUL:
        return (
            f"This may well be luck: the chance of such a match is about {chance:.0%}. "
            "Give more figures, or more digits."
        )
    odds = 1 / max(chance, 1e-300)
    rounded = f"about 1 in {float(f'{odds:.1g}'):,.0f}" if odds < 1e9 else "under 1 in a billion"
    return f"The chance of such a match by luck is {rounded}."
