"""What `findrun` returns."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from nntoolbox.errors import SettingError
from nntoolbox.model.net import Network
from nntoolbox.model.record import Record
from nntoolbox.study.luck import chance_text
from nntoolbox.study.parallel_runs import Run
from nntoolbox.study.printed import COUNTS, Printed
from nntoolbox.study.starts import Recipe
from nntoolbox.study.tables import as_text

_START_UP = {
    "twister": 'rng("default")',
    "legacy twister": 'rand("twister", 5489)',
    "state": 'rand("state", 0)',
}


class Attempt(NamedTuple):
    """A run that was tried, and its own values of the printed figures."""

    release: str
    n: int | None
    position: int
    figures: dict[str, float]
    is_cut: bool  # stopped by us, once it had outlasted the paper's run

    def rivals(self, wanted: Mapping[str, Printed]) -> float:
        """Count the printable outcomes that are as near to the paper's as this one: 1 at best."""
        steps = (
            0 if self.is_cut and name == "epochs" else figure.steps_from(self.figures[name])
            for name, figure in wanted.items()
        )
        count = math.prod(max(2 * distance, 1) for distance in steps)
        return math.inf if math.isnan(count) else count

    def is_match(self, wanted: Mapping[str, Printed]) -> bool:
        return all(wanted[name].covers(x) for name, x in self.figures.items())


def script_for(recipe: Recipe, run: Run, is_exact: bool) -> str:
    """Return the lines that make a run again."""
    lines = [f'release("{recipe.release}")']
    if recipe.is_moved:
        lines += [
            "# Set net up again here, under this release.",
            _START_UP[recipe.release.generator],
        ]
    extras = dict(zip(["Pi", "Ai", "EW"], recipe.given[2:])) | recipe.held_out
    keywords = "".join(f", {name}={name}" for name, x in extras.items() if x is not None)
    training = f"net, tr = train({recipe.call}, P, T{keywords})"
    if not is_exact:
        return "\n".join([*lines, f"for _ in range({run.n}):", f"    {training}"])
    if skipped := run.position + recipe.unused_draws:
        lines.append(f"rand(1, {skipped})  # the numbers that were drawn before")
    return "\n".join([*lines, training])


@dataclass(frozen=True, eq=False, repr=False)
class Match:
    """The outcome of a search. It is true if a run was found, and prints as a report.

    Attributes
    ----------
    n
        1 for the first network after start-up. It is None without a match, and for a match
        that does not follow a whole number of runs.
    position
        How many random numbers were drawn before the run.
    release
        The name of the release that gave the run.
    net, tr
        The trained network and its record.
    code
        Python lines that make the run again.
    chance
        Roughly, the probability that a search as long as this one finds a match by luck.
    nearest
        Without a match, the runs that came nearest.
    """

    wanted: Mapping[str, Printed]
    searched: Sequence[str]
    run: Run | None = None
    code: str = ""
    chance: float = math.nan
    nearest: Sequence[Attempt] = ()
    finish: Callable[[], Run] | None = None  # trains a run that was found from its start alone

    def __bool__(self) -> bool:
        return self.run is not None

    n = property(lambda match: match.run and match.run.n)
    position = property(lambda match: match.run and match.run.position)
    release = property(lambda match: match.run and match.run.net.release.name)

    @property
    def net(self) -> Network:
        return self._found.net

    @property
    def tr(self) -> Record:
        return self._found.tr

    @cached_property
    def _found(self) -> Run:
        if self.run is None:
            raise SettingError(f"There is no network, since no run was found.\n{self}")
        return self.finish() if self.finish else self.run

    def __repr__(self) -> str:
        figures = ", ".join(f"{name} {figure.text}" for name, figure in self.wanted.items())
        if not self:
            searched = "".join(f"\n    {what}" for what in self.searched)
            return f"No run gives {figures}. Searched:{searched}{self._nearest_text()}"
        which = f"Network {self.n}" if self.n else f"The network made {self.position} numbers"
        code = self.code.replace("\n", "\n    ")
        return (
            f"{which} after {self.release} starts gives {figures}. To make it again:\n\n"
            f"    {code}\n\n{chance_text(self.chance)}"
        )

    def _nearest_text(self) -> str:
        def cell(attempt: Attempt, name: str) -> str:
            value = attempt.figures[name]
            if attempt.is_cut and name == "epochs":
                return f"over {value - 1:.0f}"
            return f"{value:.0f}" if name in COUNTS else f"{value:g}"

        rows = [
            [x.release, str(x.n or ""), str(x.position), *(cell(x, name) for name in self.wanted)]
            for x in self.nearest
        ]
        table = as_text([["Release", "n", "Position", *self.wanted], *rows])
        return f"\n\nThe nearest runs:\n{table}" if rows else ""
