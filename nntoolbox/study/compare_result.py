"""What `compare` returns."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from nntoolbox.errors import CallError, SettingError
from nntoolbox.files.source import FileName
from nntoolbox.study import tables
from nntoolbox.study.charts import draw
from nntoolbox.study.compare_measures import SetupData, measures_of
from nntoolbox.study.compare_runs import RUN_FIGURES, SetupRuns
from nntoolbox.study.measures import Kind
from nntoolbox.study.parallel_runs import Run
from nntoolbox.study.printed import COUNTS, read_figures, require_figure
from nntoolbox.study.result_table import ResultTable
from nntoolbox.study.size_chart import draw_sizes

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_HEADINGS = {
    "epochs": "Epochs",
    "best_perf": "Training error",
    "best_vperf": "Validation error",
    "best_tperf": "Test error",
    "time": "Time (s)",
}
_QUARTILES = {"median": 50, "q1": 25, "q3": 75}
_LEGEND = "Each figure is a median, with the middle half of the runs in brackets."


def _shown(figure: str, value: float, digits: int = 4) -> str:
    if math.isnan(value):
        return "-"
    return f"{value:.0f}" if figure in COUNTS else f"{value:.{3 if figure == 'time' else digits}g}"


def _share(count: int, total: int) -> str:
    """Only none is 0%, and only all is 100%."""
    return f"{np.clip(100 * count / total, count > 0, 99 + (count == total)):.0f}%"


@dataclass(frozen=True, eq=False, repr=False)
class Comparison(SetupRuns):
    """The runs of several set-ups. It prints as a table.

    Errors are those of the network that `train` returns, by its own `performFcn`. A run that
    meets a limit counts with the epochs that it took. One that diverges is counted as such, and
    is left out of the medians.

    Attributes
    ----------
    runs
        For each name, the list of its runs. A run has `n`, `net` and `tr`.
    """

    samples: Mapping[Any, SetupData] = field(default_factory=dict)
    folds: int | None = None
    notes: tuple[str, ...] = ()

    def against(self, paper: Mapping[Any, Mapping[str, Any]]) -> "Comparison":
        """Return the comparison with a paper's figures, which its tables and plot then place.

        Parameters
        ----------
        paper
            For some of the names, figures as `findrun` takes them:
            ``{"trainlm": {"epochs": 7, "perf": "0.0994116"}}``.
        """
        if not isinstance(paper, Mapping) or not all(
            isinstance(x, Mapping) for x in paper.values()
        ):
            raise CallError('Expected figures by set-up, as in {"trainlm": {"epochs": 7}}.')
        printed = {name: read_figures(figures) for name, figures in paper.items()}
        for name, figures in printed.items():
            example = self._runs_of(name)[0]
            for figure in figures:
                require_figure(figure, example.tr)
        return replace(self, paper=printed)

    def best(self, name: Any = None) -> Run:
        """Return the run with the least validation error, of one set-up or of all.

        Without a validation set it is the least training error. Set-ups that minimise different
        things are ranked by their mean squared error. The test set plays no part, so the run's
        test error is still a fair one. The result has `net`, `tr`, `n`, and its set-up's `name`.
        """
        runs = [run for x in (self.runs if name is None else [name]) for run in self.sound_runs(x)]
        if not runs:
            raise SettingError("Every run diverged. Lower the learning rate, or scale the data.")
        validated = {not math.isnan(run.tr.best_vperf) for run in runs}
        if len(validated) > 1:
            raise SettingError(
                "The set-ups' errors cannot be ranked, since only some have a validation set. "
                "Divide the data alike for all, or give best the name of one."
            )
        figure, subset = (
            ("best_vperf", "Validation") if all(validated) else ("best_perf", "Training")
        )
        if len({(run.tr.performFcn, repr(run.tr.performParam)) for run in runs}) == 1:
            return min(runs, key=lambda run: run.tr[figure])
        return min(runs, key=lambda run: self.samples[run.name].squared_error(run, subset))

    def measures(
        self, kind: Kind | None = None, *, each_run: bool = False, outputNames: Any = None
    ) -> ResultTable:
        """Return `perftable`'s measures for each set-up, as the mean ± the standard deviation.

        After cross-validation, the set "Pooled test" joins the test folds of each run.

        Parameters
        ----------
        kind, outputNames
            As for `perftable`.
        each_run
            Give rows for each run, and no means.
        """
        runs = {name: self.sound_runs(name) for name in self.runs}
        return measures_of(runs, self.samples, self.folds, kind, outputNames, each_run)

    def plot_sizes(self, fig: "Figure | None" = None) -> "Figure":
        """Draw the errors against the number of hidden neurons, with a panel for each trainer."""
        return draw_sizes(self, fig)

    def plot(self, fig: "Figure | None" = None) -> "Figure":
        """Draw the training curves and the spreads, with any paper's figures, and return that."""
        return draw(self, {figure: _HEADINGS[figure] for figure in self._figures}, fig)

    # Tables

    @property
    def _figures(self) -> list[str]:
        """The figures that are summarised: the error on a set only where there is that set."""
        examples = [runs[0].tr for runs in self.runs.values()]
        absent = {
            x for x in ("best_vperf", "best_tperf") if all(math.isnan(tr[x]) for tr in examples)
        }
        return [figure for figure in _HEADINGS if figure not in absent]

    @property
    def _labels(self) -> dict[Any, str]:
        """Each set-up's name, with its performance function if they have different ones."""
        functions = {name: runs[0].tr.performFcn for name, runs in self.runs.items()}
        alike = len(set(functions.values())) == 1
        return {name: str(name) if alike else f"{name} ({fcn})" for name, fcn in functions.items()}

    def _quartiles(self, name: Any, figure: str) -> list[float]:
        values = self.values(name, figure)
        return np.percentile(values if len(values) else math.nan, [*_QUARTILES.values()]).tolist()

    def _count(self, name: Any, reason: str) -> int:
        return sum(run.stopped_by(reason) for run in self.runs[name])

    def _summary(self) -> tables.Table:
        def spread(name: Any, figure: str) -> str:
            median, low, high = (_shown(figure, x) for x in self._quartiles(name, figure))
            return median if median == "-" else f"{median} ({low} to {high})"

        diverged = {name: self._count(name, "diverged") for name in self.runs}
        any_diverged = any(diverged.values())
        heading = ["Set-up", "Runs", "Goal met", *(["Diverged"] if any_diverged else [])]
        rows = [
            [
                *(self._labels[name], str(len(runs)), _share(self._count(name, "goal"), len(runs))),
                *([str(diverged[name])] if any_diverged else []),
                *(spread(name, figure) for figure in self._figures),
            ]
            for name, runs in self.runs.items()
        ]
        return [[*heading, *map(_HEADINGS.__getitem__, self._figures)], *rows]

    def _placing(self, name: Any, figure: str) -> list[int]:
        """Count the runs below the paper's figure, equal to it as printed, and above it."""
        printed, values = self.paper[name][figure], self.values(name, figure)
        others = values[~printed.covers(values)]
        below = int(np.sum(others < printed.value))
        return [below, len(values) - len(others), len(others) - below]

    def _tables(self) -> list[tables.Table]:
        heading = ["Set-up", "Figure", "Paper", "Median", "Runs below", "Equal", "Above"]
        rows = [
            [
                *(str(name), figure, printed.text),
                _shown(figure, self._quartiles(name, figure)[0], digits=6),
                *map(str, self._placing(name, figure)),
            ]
            for name, figures in self.paper.items()
            for figure, printed in figures.items()
        ]
        return [self._summary(), [heading, *rows]] if rows else [self._summary()]

    def __repr__(self) -> str:
        summary, *placings = map(tables.as_text, self._tables())
        return "\n\n".join(["\n".join([summary, _LEGEND, *self.notes]), *placings])

    def _repr_markdown_(self) -> str:
        return "\n\n".join([_LEGEND, *map(tables.markdown_text, self.notes), self.to_markdown()])

    def to_markdown(self, filename: FileName | None = None) -> str:
        """Return the tables as Markdown, and write them to a file if one is named."""
        return tables.saved("\n".join(map(tables.as_markdown, self._tables())), filename)

    def to_latex(self, filename: FileName | None = None) -> str:
        """Return the tables as LaTeX, and write them to a file if one is named."""
        return tables.saved("\n".join(map(tables.as_latex, self._tables())), filename)

    def to_csv(self, filename: FileName | None = None, *, each_run: bool = False) -> str:
        """Return the table as CSV with all its digits, and write it to a file if one is named.

        With `each_run` there is a row for each run instead. A name that a spreadsheet would
        take for a formula gets an apostrophe in front.
        """
        rows = self._run_rows() if each_run else self._summary_rows()
        columns = list({column: None for row in rows for column in row})
        cells = ([row.get(column, math.nan) for column in columns] for row in rows)
        return tables.saved_csv([columns, *cells], filename)

    def _run_rows(self) -> list[dict[str, Any]]:
        return [
            {"setup": str(name), "n": run.n}
            | ({"fold": run.fold} if self.folds else {})
            | {"stop": run.tr.stop}
            | {figure: measure(run.tr) for figure, measure in RUN_FIGURES.items()}
            for name, runs in self.runs.items()
            for run in runs
        ]

    def _summary_rows(self) -> list[dict[str, Any]]:
        rows = []
        for name, runs in self.runs.items():
            row = {"setup": str(name), "runs": len(runs)}
            row |= {
                "goal_met": self._count(name, "goal"),
                "diverged": self._count(name, "diverged"),
            }
            for figure in self._figures:
                row |= zip((f"{figure}_{x}" for x in _QUARTILES), self._quartiles(name, figure))
            for figure, printed in self.paper.get(name, {}).items():
                columns = (f"{figure}_{x}" for x in ("paper", "below", "equal", "above"))
                row |= zip(columns, [printed.value, *self._placing(name, figure)])
            rows.append(row)
        return rows
