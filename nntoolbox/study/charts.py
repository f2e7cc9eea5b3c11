"""The picture of a comparison: each set-up's training curves, above the spread of each figure."""

import math
from typing import TYPE_CHECKING, Any

import numpy as np

from nntoolbox.plots import canvas
from nntoolbox.study.compare_runs import SetupRuns
from nntoolbox.study.tables import shortened

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_CURVES_PER_ROW = 5
_POINTS_PER_CURVE = 400
_PAPER: dict[str, Any] = {"color": canvas.RED, "marker": "D", "linestyle": "", "zorder": 5}


def draw(study: SetupRuns, headings: dict[str, str], fig: "Figure | None") -> "Figure":
    """Return a figure with a spread for each of the figures in `headings`."""
    names = list(study.runs)
    columns = min(len(names), _CURVES_PER_ROW)
    rows = math.ceil(len(names) / columns)
    heights = [2.5 * rows, 1.1 + 0.35 * len(names)]
    figure = canvas.whole_figure(fig, (10, sum(heights)))
    halves = figure.add_gridspec(2, 1, height_ratios=heights)
    upper, lower = figure.add_subfigure(halves[0]), figure.add_subfigure(halves[1])

    panels = upper.subplots(rows, columns, sharey=True, squeeze=False)
    for name, ax in zip(names, panels.flat):
        _curves(ax, study, name)
    for ax in panels[:, 0]:
        ax.set_ylabel("Training error")
    for ax in panels.flat[len(names) :]:
        ax.remove()

    panels = lower.subplots(1, len(headings), sharey=True)
    for (measure, heading), ax in zip(headings.items(), panels):
        _spread(ax, study, measure)
        ax.set_xlabel(heading)
    panels[0].set_yticks(range(len(names)), [shortened(name) for name in names], parse_math=False)
    panels[0].set_ylim(len(names) - 0.5, -0.5)
    for text in panels[0].get_yticklabels():
        canvas.literal(text)
    if study.paper:
        key = panels[0].plot([], [], **_PAPER)
        figure.legend(key, ["The paper"], loc="outside lower right", frameon=False)
    return canvas.finished(panels[-1])


def _curves(ax: "Axes", study: SetupRuns, name: Any) -> None:
    runs, printed = study.sound_runs(name), study.paper.get(name, {})
    for run in runs:
        epochs = np.unique(np.linspace(0, run.tr.num_epochs, _POINTS_PER_CURVE).astype(int))
        opacity = max(len(runs) ** -0.4, 0.05)
        ax.plot(epochs, run.tr.perf[epochs], color=canvas.BLUE, alpha=opacity, linewidth=0.8)
    if (goal := study.runs[name][0].tr.goal) > 0:
        ax.axhline(goal, color="black", linestyle=":", linewidth=1)
    if printed.keys() >= {"epochs", "perf"}:
        ax.plot(printed["epochs"].value, printed["perf"].value, **_PAPER)
    if any(np.any(run.tr.perf > 0) for run in runs):
        ax.set_yscale("log")
    ax.xaxis.get_major_locator().set_params(nbins=3, integer=True)  # type: ignore[call-arg]
    canvas.label(ax, shortened(name), "Epoch" if runs else "Every run diverged")


def _spread(ax: "Axes", study: SetupRuns, measure: str) -> None:
    """One row for each set-up: a dot for each run, and a box round the middle half."""
    for row, name in enumerate(study.runs):
        values = study.values(name, measure)
        values = values[np.isfinite(values)]
        if len(values):
            heights = row + np.linspace(-0.25, 0.25, len(values) + 2)[1:-1]
            ax.plot(values, heights, ".", color=canvas.BLUE, alpha=0.35, markersize=4)
            low, median, high = np.percentile(values, [25, 50, 75])
            ax.barh(row, [median - low, high - median], 0.65, [low, median], fill=False, zorder=3)

        # Papers print the last epoch's error, which is often that of the network too.
        printed = dict(study.paper.get(name, {}))
        if "perf" in printed and np.array_equal(study.values(name, "perf"), values):
            printed.setdefault("best_perf", printed["perf"])
        if measure in printed:
            ax.plot(printed[measure].value, row, **_PAPER)
    ax.use_sticky_edges = False
    if ax.has_data() and 0 < 20 * ax.dataLim.x0 < ax.dataLim.x1:
        ax.set_xscale("log")
        ax.locator_params("x", numticks=4)
        ax.tick_params("x", which="minor", labelbottom=False)
    else:
        ax.locator_params("x", nbins=3)
        ax.ticklabel_format(axis="x", useOffset=False)
        canvas.slant_if_crowded(ax)
