"""Set-ups that MATLAB would train on in silence, though they cannot be what was meant."""

import math

import numpy as np

from nntoolbox.arrays import row_ranges
from nntoolbox.dialect import element, literal
from nntoolbox.errors import DataError, warn
from nntoolbox.fields import Struct
from nntoolbox.functions.division import POSITIONS
from nntoolbox.functions.transfer import TRANSFERS
from nntoolbox.model.net import Network
from nntoolbox.model.signals import Signals

_USUAL_SPANS = 1e-2, 1e4  # of targets, within which the default min_grad and mu_max serve
_GOOD_FIT = 1e-4  # the mse, as a share of the targets' variance


def check_setup(net: Network) -> None:
    """Warn of weights that cannot learn, and of a split that will not be used."""
    if len(net.design.layers) > 1 and not net.flat.any():
        warn("All weights are 0, from where hidden layers cannot learn. Call net = init(net).")
    divide = net.setup.divide
    if divide.fcn != "divideind" and (listed := sorted(divide.assigned & set(POSITIONS))):
        warn(
            f"divideParam.{listed[0]} has no effect under divideFcn {divide.fcn!r}. "
            "Set net.divideFcn = 'divideind' first."
        )


def check_targets(net: Network, T: Signals) -> None:
    """Say so if an output layer's transfer function cannot give some of the targets."""
    for (i, port), t in zip(net.design.output_ports.items(), T.matrices):
        transfer = TRANSFERS[net.design.layers[i].transferFcn]
        low, high = transfer.output_range
        if (low, high) == (-math.inf, math.inf):
            continue
        inside = port.apply(t)
        least, most = np.fmin.reduce(inside, axis=None), np.fmax.reduce(inside, axis=None)
        if not (least < low - 1e-9 or most > high + 1e-9):
            continue
        span = f"the targets go from {least:g} to {most:g}"
        if net.setup.perform.fcn == "crossentropy" and len(t) == 1 and np.nanmax(t) >= 2:
            raise DataError(
                f"crossentropy needs one row of 0 and 1 for each class, but {span}. "
                "For class numbers, which count from 1, use ind2vec(T)."
            )
        scaled = " after the output's processing" if port.maps else ""
        warn(
            f"{transfer} gives values from {literal(low)} to {literal(high)}, but {span}{scaled}, "
            "so some cannot be met. Scale them, or set "
            f"net.{element('layers', i + 1)}.transferFcn = 'purelin'."
        )


def check_units(record: Struct, reason: str, T: Signals) -> None:
    """Errors are in the targets' units, so extreme units meet a limit before the fit is made."""
    if reason not in ("gradient", "mu") or dict(record.performParam).get("normalization") != "none":
        return
    span = np.nanmax(np.diff(row_ranges(T.stacked)))
    if record.performFcn != "mse" or not span or _USUAL_SPANS[0] <= span <= _USUAL_SPANS[1]:
        return
    t = T.stacked[~np.isnan(T.stacked).all(axis=1)]
    if record.best_perf > _GOOD_FIT * np.nanvar(t, axis=1).mean():
        warn(
            f"Training stopped at epoch {record.num_epochs}, probably too soon, since the targets "
            f"span {span:.2g} and its limits suit a span near 1. Scale them with mapminmax, or "
            "for fitnet and the like set net.performParam.normalization = 'standard'."
        )
