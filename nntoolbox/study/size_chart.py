"""The errors of a comparison against the size of the hidden layers."""

from collections import defaultdict
from typing import TYPE_CHECKING, Any

import numpy as np

from nntoolbox.errors import SettingError
from nntoolbox.model.net import Network
from nntoolbox.plots import canvas
from nntoolbox.study.compare_runs import SetupRuns
from nntoolbox.study.measures import SETS

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_ERRORS = "best_perf", "best_vperf", "best_tperf"


def hidden_size(net: Network) -> int:
    """Return the number of neurons that are not outputs."""
    design = net.design
    return sum(layer.size for i, layer in enumerate(design.layers) if i not in design.outputs)


def setups_by_size(study: SetupRuns) -> dict[str, dict[int, Any]]:
    """Return the names of the set-ups, by trainer and then by hidden size."""
    found: dict[str, dict[int, Any]] = defaultdict(dict)
    for name, (run, *_) in study.runs.items():
        size = hidden_size(run.net)
        if (other := found[str(run.tr.trainFcn)].setdefault(size, name)) != name:
            raise SettingError(
                f"The set-ups {other!r} and {name!r} have the same trainer and {size} hidden "
                "neurons, so they would be one point of the curve. Use plot for them."
            )
    return found


def draw_sizes(study: SetupRuns, fig: "Figure | None" = None) -> "Figure":
    """Return a figure with a panel for each trainer."""
    trainers = setups_by_size(study)
    panels = canvas.panels(len(trainers), None, fig, (5.6, 4))
    for (trainer, names), ax in zip(trainers.items(), panels):
        _curves(ax, study, dict(sorted(names.items())))
        error = study.runs[next(iter(names.values()))][0].tr.performFcn
        canvas.label(ax, trainer, "Hidden neurons", f"{error} (median and quartiles)")
    return canvas.finished(panels[-1])


def _curves(ax: "Axes", study: SetupRuns, names: dict[int, Any]) -> None:
    for subset, figure, colour in zip(SETS, _ERRORS, canvas.SET_COLOURS):
        errors = (study.values(name, figure) for name in names.values())
        quartiles = [np.percentile(x if len(x) else np.nan, [25, 50, 75]) for x in errors]
        low, median, high = np.transpose(quartiles)
        if not np.isnan(median).all():
            ax.fill_between(list(names), low, high, color=colour, alpha=0.12, linewidth=0)
            ax.plot(list(names), median, "o-", color=colour, markersize=4, label=subset)
    if 0 < 20 * ax.dataLim.y0 < ax.dataLim.y1:
        ax.set_yscale("log")
    canvas.count_along(ax.xaxis)
    if ax.lines:
        canvas.legend(ax)
