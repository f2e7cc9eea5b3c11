"""The runs of several set-ups, which both the tables and the charts of a comparison read."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from nntoolbox.arrays import Array
from nntoolbox.errors import SettingError, suggestion
from nntoolbox.study.parallel_runs import Run
from nntoolbox.study.printed import FIGURES, Printed, read_figures

RUN_FIGURES = FIGURES | {"time": lambda tr: tr.time[-1]}


@dataclass(frozen=True, eq=False, repr=False)
class SetupRuns:
    """Runs, and any figures that a paper printed, by the name of their set-up."""

    runs: Mapping[Any, list[Run]]
    paper: Mapping[Any, Mapping[str, Printed]] = field(default_factory=dict)

    def _runs_of(self, name: Any) -> list[Run]:
        if name not in self.runs:
            names = ", ".join(map(repr, self.runs))
            hint = suggestion(str(name), map(str, self.runs))
            raise SettingError(f"There is no set-up {name!r}.{hint} The set-ups are: {names}.")
        return self.runs[name]

    def sound_runs(self, name: Any) -> list[Run]:
        """Return the runs of a set-up that did not diverge."""
        return [run for run in self._runs_of(name) if not run.stopped_by("diverged")]

    def values(self, name: Any, figure: str) -> Array:
        """Return one of `findrun`'s figures, or ``"time"``, for each run that did not diverge."""
        if figure != "time":
            read_figures({figure: None})
        return np.array([RUN_FIGURES[figure](run.tr) for run in self.sound_runs(name)], dtype=float)
