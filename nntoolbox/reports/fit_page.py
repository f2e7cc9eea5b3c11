"""The report of ``nntoolbox fit``."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from nntoolbox.arrays import Array
from nntoolbox.plots import plotconfusion, plotperform, plotregression, plotroc
from nntoolbox.reports.page import Page
from nntoolbox.study import inputimportance, inputsensitivity, netequation, perftable, weighttable
from nntoolbox.study.compare_result import Comparison
from nntoolbox.study.dataset import Dataset
from nntoolbox.study.measures import SETS
from nntoolbox.study.parallel_runs import Run
from nntoolbox.study.result_table import ResultTable

_MOST_WEIGHTS_SHOWN = 3000
_MOST_OUTPUTS_DRAWN = 8
_EQUATION_DIGITS = 10
_FEW_TEST_SAMPLES = 20


@dataclass(frozen=True, eq=False)
class FitResult:
    """A search over hidden sizes, and what its best run is judged against."""

    filename: str
    data: Dataset
    seed: int
    study: Comparison
    best: Run
    folds: Comparison  # of the chosen size, without the test set
    linear_outputs: Array
    script: str
    notes: Sequence[str]

    @cached_property
    def outputs(self) -> Array:
        """What the chosen network gives for every sample."""
        return self.best.net(self.data.P)

    @property
    def sets(self) -> dict[str, Any]:
        """The positions of each set."""
        return dict(zip(SETS, (self.best.tr[x] for x in ("trainInd", "valInd", "testInd"))))

    def measures(self, outputs: Array) -> ResultTable:
        """Return the measures of some outputs, by set."""
        data, tr = self.data, self.best.tr
        return perftable(data.T, outputs, tr, kind=data.kind, outputNames=data.outputNames)

    @cached_property
    def against_linear(self) -> ResultTable:
        """The measures of the network and of the linear model, on the test set."""
        network, linear = map(self.measures, (self.outputs, self.linear_outputs))
        rows = [k for k, (subset, _) in enumerate(network.labels) if subset == "Test"]
        rows = rows[-1:] if self.data.has_classes else rows
        return ResultTable(
            [network.label_headings[1], "Model"],
            [(network.labels[k][1], model) for k in rows for model in ("Network", "Linear")],
            network.headings,
            np.array([table.values[k] for k in rows for table in (network, linear)]),
        )

    @property
    def cautions(self) -> list[str]:
        """What the reader should know before relying on the figures."""
        table, count = self.against_linear, len(self.sets["Test"])
        errors = (-table["Accuracy"] if self.data.has_classes else table["RMSE"]).reshape(-1, 2)
        cautions = [
            f"The network is no better than the linear model ({name})."
            for (name, _), (network, linear) in zip(table.labels[::2], errors)
            if network >= linear
        ]
        if count < _FEW_TEST_SAMPLES:
            cautions.append(f"The test set has only {count} samples, so its results are uncertain.")
        return [*self.notes, *cautions]

    @property
    def summary(self) -> str:
        """One sentence that leads to `against_linear`."""
        return (
            f"The chosen hidden size is {self.best.name}. These are its measures on the test set, "
            "which played no part in the training or the choice, beside those of a linear model."
        )


def fit_page(fit: FitResult) -> Page:
    """Return the whole report."""
    targets = ", ".join(target.name for target in fit.data.targets)
    page = Page(f"A network for {targets}")
    for section in (
        _result,
        _data,
        _size,
        _measures,
        _cross_validation,
        _inputs,
        _network,
        _repeating,
    ):
        section(page, fit)
    return page


def _result(page: Page, fit: FitResult) -> None:
    page.heading("Result")
    page.paragraph(fit.summary)
    method = "logistic regression" if fit.data.has_classes else "least squares"
    note = f"The linear model is {method} on the training set."
    page.table(replace(fit.against_linear, note=note), "result")
    page.items(fit.cautions)


def _data(page: Page, fit: FitResult) -> None:
    data, (training, validation, test) = fit.data, map(len, fit.sets.values())
    page.heading("Data")
    page.paragraph(
        f"{data.P.shape[1]} rows of {fit.filename} were divided at random (seed {fit.seed}): "
        f"{training} for training, {validation} for validation and {test} for testing."
    )
    rows = np.vstack([data.P, data.T])
    labels = [(name, "Input") for name in data.inputNames]
    labels += [(name, "Class" if data.has_classes else "Target") for name in data.outputNames]
    figures = [rows.min(axis=1), rows.max(axis=1), rows.mean(axis=1), rows.std(axis=1, ddof=1)]
    note = " ".join(
        f"Each category of {x.name} is 1 or 0, and all are 0 for {x.reference}."
        for x in data.inputs
        if x.categories
    )
    headings = ["Minimum", "Maximum", "Mean", "SD"]
    page.table(ResultTable(["Name", "Role"], labels, headings, np.transpose(figures), note), "data")


def _size(page: Page, fit: FitResult) -> None:
    study, tr = fit.study, fit.best.tr
    page.heading("Hidden size")
    page.paragraph(
        f"Each size was trained with {tr.trainFcn} from {len(study.runs[fit.best.name])} random "
        f"starts. The size {fit.best.name} has the least median validation error, and "
        f"its run {fit.best.n} has the least of all its runs."
    )
    scale = "" if fit.data.has_classes else ", with each target scaled to the range from −1 to 1"
    figures = "best_perf", "best_vperf", "best_tperf"
    medians = [[np.median(study.values(size, x)) for x in figures] for size in study.runs]
    labels, note = [(str(size),) for size in study.runs], f"The median {tr.performFcn}{scale}."
    page.table(ResultTable(["Hidden neurons"], labels, SETS, np.array(medians), note), "sizes")
    page.figure(study.plot_sizes(Figure()), "The error against the hidden size.")
    curves = plotperform(tr, ax=Figure((6, 4), layout="constrained").add_subplot())
    page.figure(curves, f"The training of the chosen network. {tr.stop}")


def _groups(fit: FitResult, rows: Any) -> list[Any]:
    """Return targets, outputs and a name for each set and for all, as the plots take them."""
    t, y = fit.data.T[rows], fit.outputs[rows]
    sets = fit.sets | {"All": slice(None)}
    return [x for name, at in sets.items() for x in (t[:, at], y[:, at], name)]


def _measures(page: Page, fit: FitResult) -> None:
    page.heading("Measures")
    page.table(fit.measures(fit.outputs), "measures")
    names = fit.data.outputNames
    if fit.data.has_classes:
        key = "; ".join(f"{k} is {name}" for k, name in enumerate(names, start=1))
        groups = _groups(fit, slice(None))
        page.figure(plotconfusion(*groups, fig=Figure()), f"Confusion matrices. Class {key}.")
        page.figure(plotroc(*groups[6:9], fig=Figure()), "ROC curves, of the same classes.")
        return
    for k, name in enumerate(names[:_MOST_OUTPUTS_DRAWN]):
        figure = plotregression(*_groups(fit, [k]), fig=Figure())
        page.figure(figure, f"Outputs against targets, for {name}.")


def _cross_validation(page: Page, fit: FitResult) -> None:
    page.heading("Cross-validation")
    page.paragraph(
        f"The training and validation samples were cut into {fit.folds.folds} folds. For each, a "
        "network of the chosen size learnt its scaling and its weights from the other folds, and "
        "was tested on that one. The pooled test joins the folds. These samples also chose the "
        "size, so the figures may be a little too good."
    )
    table = fit.folds.measures(fit.data.kind, outputNames=fit.data.outputNames)
    rows = [k for k, labels in enumerate(table.labels) if labels[1] in ("Test", "Pooled test")]
    assert table.deviations is not None
    tests = ResultTable(
        table.label_headings[1:],
        [table.labels[k][1:] for k in rows],
        table.headings[1:],
        table.values[rows, 1:],
        table.note,
        table.deviations[rows, 1:],
    )
    page.table(tests, "folds")


def _inputs(page: Page, fit: FitResult) -> None:
    net, P, T, test = fit.best.net, fit.data.P, fit.data.T, fit.sets["Test"]
    page.heading("Inputs")
    page.paragraph(
        "How much each input matters to this network, which does not show that it is a cause. "
        "Permutation uses the test set. Where the methods differ, trust permutation."
    )
    importance = inputimportance(net, P[:, test], T[:, test], seed=fit.seed)
    page.table(importance, "importance")
    if len(T) <= _MOST_OUTPUTS_DRAWN:
        page.figure(importance.plot(Figure()), "The importance of the inputs.")
    curves = inputsensitivity(net, P)
    if fit.data.has_classes:
        page.figure(curves.plot(Figure()), "The outputs as each input crosses its range.")
    else:
        for name in fit.data.outputNames[:_MOST_OUTPUTS_DRAWN]:  # each has units of its own
            figure = curves.plot(Figure(), output=name)
            page.figure(figure, f"{name} as each input crosses its range.")
    page.exports(curves, "sensitivity", curves.note)


def _network(page: Page, fit: FitResult) -> None:
    net = fit.best.net
    page.heading("Weights and equation")
    if net.design.size > _MOST_WEIGHTS_SHOWN:
        page.paragraph(f"The {net.design.size:,} weights are too many to show. See network.mat.")
        return
    weights = weighttable(net)
    page.table(replace(weights, note="The weights act on the scaled inputs, p below."), "weights")
    page.paragraph(
        "The equation takes the inputs x and gives the outputs y, in the units of the data. "
        f"Its numbers have {_EQUATION_DIGITS} digits. With fewer, the outputs may be far out."
    )
    equation = netequation(net, digits=_EQUATION_DIGITS)
    page.verbatim(equation.to_text())
    page.folded("The equation in LaTeX", equation.to_latex())


def _repeating(page: Page, fit: FitResult) -> None:
    page.heading("Using the network")
    page.paragraph(
        "network.mat holds net, its training record tr, and the samples P and T. In a script, "
        "with one sample in each column and the inputs in the order above:"
    )
    page.matlab("load network.mat\nY = net(P)")
    page.paragraph("To repeat the search from the data, run: python repeat.py")
    page.folded("repeat.py", fit.script)
