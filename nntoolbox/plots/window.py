"""The plots of MATLAB's training window, for the last run."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from nntoolbox.arrays import Array
from nntoolbox.errors import warn
from nntoolbox.model.fitting import Fit
from nntoolbox.model.net import Network
from nntoolbox.model.param_checks import text
from nntoolbox.model.problem import Data
from nntoolbox.model.simulation import outputs_for
from nntoolbox.options import choose
from nntoolbox.plots import classes, fits, hinton, maps, progress, series
from nntoolbox.state import owned
from nntoolbox.toolbox.last_run import LastRun

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Plot = Callable[..., "Figure"]

_SETS = {"trainMask": "Training", "valMask": "Validation", "testMask": "Test"}


class _Set(NamedTuple):
    """Stacked inputs, targets and outputs. The targets of other sets are NaN."""

    name: str
    x: Array
    t: Array
    y: Array


def _whole(net: Network, data: Data, name: str) -> _Set:
    y = outputs_for(net, data.presented)
    return _Set(name, data.presented.X.stacked, data.T.stacked if data.T else y * np.nan, y)


def _sets(fit: Fit, whole: _Set) -> list[_Set]:
    masks = {name: np.asarray(fit.record[field]) for field, name in _SETS.items()}
    sets = [whole._replace(name=name, t=whole.t * mask) for name, mask in masks.items()]
    for k, data in enumerate(fit.held_out, start=1):
        sets[k] = _whole(fit.net, data, sets[k].name) if data else sets[k]
    return [x for x in sets if not np.isnan(x.t).all()]


def _arguments(fit: Fit) -> dict[Plot, list[Any]]:
    """Return the arguments of each plot that can be drawn for a run."""
    net, X = fit.net, fit.data.presented.X
    whole = _whole(net, fit.data, "All")
    of_net = hinton.plotwb, maps.plotsomtop, maps.plotsomnc, maps.plotsomnd, maps.plotsomplanes
    found: dict[Plot, list[Any]] = {plot: [net] for plot in of_net}
    found |= {plot: [net, whole.x] for plot in (maps.plotsomhits, maps.plotsompos)}
    if not fit.data.T:
        return found

    def over_time(matrix: Array) -> Any:
        return X._replace(form="cell" if X.steps > 1 else "matrix").written(matrix, [len(matrix)])

    sets = _sets(fit, whole)
    pooled = _Set("All", *(np.hstack(part) for part in list(zip(*sets))[1:]))
    panels = [a for x in ([*sets, pooled] if len(sets) > 1 else sets) for a in (x.t, x.y, x.name)]
    found |= dict.fromkeys([fits.plotregression, classes.plotconfusion, classes.plotroc], panels)
    found |= {plot: [fit.record] for plot in (progress.plotperform, progress.plottrainstate)}
    found[fits.ploterrhist] = [a for x in sets for a in (x.t - x.y, x.name)]
    if len(whole.x) == 1 and net.design.memory == (0, 0):
        found[fits.plotfit] = [net, *(a for x in sets for a in (x.x, x.t, x.name))]
    targets = [a for x in sets if x.y is whole.y for a in (over_time(x.t), x.name)]
    found[series.plotresponse] = [*targets, over_time(whole.y)]
    found[series.ploterrcorr] = [errors := over_time(whole.t - whole.y)]
    found[series.plotinerrcorr] = [over_time(whole.x), errors]
    return found


def window_plots(*names: str) -> list[tuple[Plot, list[Any]]]:
    """Return the plots that `nntraintool` draws, each with its arguments."""
    words = [text(getattr(name, "__name__", name), "A plot's name") for name in names]
    if [word.lower() for word in words] == ["close"]:
        return []
    fit = owned(LastRun).fit
    if fit is None:
        warn("nntraintool has nothing to show, since no network has been trained yet.")
        return []
    plots = {plot.__name__: (plot, arguments) for plot, arguments in _arguments(fit).items()}
    usual = [name for name in fit.net.plotFcns if name in plots]
    return [plots[name] for name in [choose("nntraintool", word, plots) for word in words] or usual]


def nntraintool(*names: str) -> list[Figure]:
    """Draw the plots of MATLAB's training window for the last call of `train`.

    They are those of ``net.plotFcns``, split into the training, validation and test sets, each
    in a figure of its own.

    Parameters
    ----------
    *names
        The plots to draw, if not all. ``"close"`` draws none.

    Examples
    --------
    >>> from nntoolbox import fitnet, simplefit_dataset, train
    >>> net = train(fitnet(3), *simplefit_dataset())
    >>> figures = nntraintool("plotperform")
    """
    return [plot(*arguments) for plot, arguments in window_plots(*names)]
