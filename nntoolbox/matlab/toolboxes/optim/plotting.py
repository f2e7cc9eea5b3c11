"""The solvers' plots, recorded in a script's figures."""

import math
from collections.abc import Sequence

from nntoolbox.matlab.graphics.current import new_figure, open_figures
from nntoolbox.matlab.registry import FUNCTIONS
from nntoolbox.optimisers.charts import Chart


def _command(name: str, *arguments: object) -> None:
    FUNCTIONS[name].call(*arguments, nargout=0)


def record_charts(solver: str, charts: Sequence[Chart]) -> None:
    """Plot in the solver's own figure, which a later run uses again."""
    earlier = (window for window in open_figures() if window.word("name") == solver)
    window = next(earlier, None) or new_figure().set(name=solver)
    _command("figure", window.handle)
    _command("clf")
    columns = math.ceil(math.sqrt(len(charts)))
    for place, chart in enumerate(charts, 1):
        if len(charts) > 1:
            _command("subplot", math.ceil(len(charts) / columns), columns, place)
        if chart.has_bars:
            _command("bar", chart.x, *chart.series.values())
        else:
            dots = zip(chart.series.values(), ("k.", "b.", "r."))
            _command("plot", *(part for y, style in dots for part in (chart.x, y, style)))
        if len(chart.series) > 1:
            _command("legend", *chart.series)
        for label in ("title", "xlabel", "ylabel"):
            _command(label, getattr(chart, label))
