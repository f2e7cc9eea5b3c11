"""What each of the solvers' plot functions shows, apart from how it is drawn."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from nntoolbox.arrays import Array, Indices
from nntoolbox.optimisers.search import Search
from nntoolbox.optimisers.settings import Option, functions


class Chart(NamedTuple):
    """One panel: series of dots by their labels, or one series of bars."""

    title: str
    xlabel: str
    ylabel: str
    x: Indices
    series: dict[str, Array]
    has_bars: bool = False


def _progress(ylabel: str, **columns: str) -> Callable[[Search], Chart]:
    """A chart of some columns of the history, by their labels."""

    def chart(search: Search) -> Chart:
        steps = np.arange(len(search.history))
        if interval := getattr(search.settings, "PlotInterval", None):
            steps = np.union1d(steps[::interval], steps[-1:])
        series = {
            label: np.array([search.history[k][column] for k in steps], float)
            for label, column in columns.items()
        }
        title = "  ".join(f"{label}: {series[label][-1]:g}" for label in list(series)[:2])
        xlabel = "Generation" if search.solver == "ga" else "Iteration"
        return Chart(title, xlabel, ylabel, steps, series)

    return chart


def _bars(title: str, xlabel: str, values: Callable[[Search], Array]) -> Callable[[Search], Chart]:
    def chart(search: Search) -> Chart:
        heights = values(search)
        return Chart(title, xlabel, "Value", np.arange(len(heights)) + 1, {title: heights}, True)

    return chart


_BEST_VALUE = _progress("Function value", Best="f(x)")
_BEST_POINT = _bars("Best point", "Variable", lambda search: search.x)
_EVALUATIONS = _progress("Evaluations so far", Evaluations="Evaluations")

CHARTS = {
    "gaplotbestf": _progress("Fitness value", Best="f(x)", Mean="Mean f(x)"),
    "gaplotrange": _progress("Fitness value", Best="f(x)", Mean="Mean f(x)", Worst="Worst f(x)"),
    "gaplotbestindiv": _BEST_POINT,
    "gaplotscores": _bars("Fitness", "Individual", lambda search: search.state()["Score"]),
    "pswplotbestf": _BEST_VALUE,
    "psplotbestf": _BEST_VALUE,
    "psplotbestx": _BEST_POINT,
    "psplotfuncount": _EVALUATIONS,
    "psplotmeshsize": _progress("Mesh size", Size="Mesh size"),
    "saplotbestf": _BEST_VALUE,
    "saplotbestx": _BEST_POINT,
    "saplotf": _progress("Function value", Current="Current f(x)"),
    "saplotx": _bars("Current point", "Variable", lambda search: search.state()["x"]),
    "saplottemperature": _bars("Temperature", "Variable", lambda s: s.state()["temperature"]),
    "optimplotfval": _BEST_VALUE,
    "optimplotresnorm": _progress("Sum of squares", Resnorm="f(x)"),
    "optimplotx": _BEST_POINT,
    "optimplotfunccount": _EVALUATIONS,
}
_LACKING = """gaplotdistance gaplotexpectation gaplotgenealogy gaplotmaxconstr gaplotselection
    gaplotscorediversity gaplotstopping psplotmaxconstr saplotstopping optimplot optimplotresidual
    optimplotstepsize optimplotfirstorderopt optimplotconstrviolation optimplotfvalconstr"""


def plot_option(prefix: str) -> Option:
    """Return the option ``PlotFcn`` of the solver whose plot functions begin with `prefix`."""
    known = [name for name in CHARTS if name.startswith(prefix)]
    return Option(functions(known, _LACKING, own=False), None, "PlotFcns")


def draw_charts(_title: str, charts: Sequence[Chart]) -> None:
    """Draw the charts in one figure of Matplotlib."""
    from nntoolbox.plots.canvas import finished, panels

    for ax, chart in zip(panels(len(charts), None, None, (6.4, 4.8)), charts):
        for (label, values), colour in zip(chart.series.items(), "kbr"):
            if chart.has_bars:
                ax.bar(chart.x, values)
            else:
                ax.plot(chart.x, values, colour + ".", label=label)
        ax.set(title=chart.title, xlabel=chart.xlabel, ylabel=chart.ylabel)
        if len(chart.series) > 1:
            ax.legend()
        finished(ax)
