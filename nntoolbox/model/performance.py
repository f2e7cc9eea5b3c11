"""Performance, measured on targets and outputs that are already known."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from nntoolbox.arrays import Array, shape_text
from nntoolbox.errors import DataError, SettingError
from nntoolbox.functions.performance import Performance, performance_for
from nntoolbox.model.choices import Choice
from nntoolbox.model.design import Design
from nntoolbox.model.network_data import NetworkData
from nntoolbox.model.signals import Signals, read_error_weights, read_signals
from nntoolbox.releases import Release


def chosen_performance(choice: Choice, rows: int, release: Release) -> Performance:
    """Return the function that a `performFcn` and its parameters stand for."""
    if not choice.fcn:
        raise SettingError("The network has no performance function. Set net.performFcn = 'mse'.")
    return performance_for(choice.fcn, choice.param, rows, release)


def element_weights(
    performance: Performance, param: Mapping[str, Any], design: Design, EW: Array | None
) -> Array | None:
    """Return the error weights with the `normalization` folded in, or None if all are 1."""
    normalization = param.get("normalization", "none")
    if normalization == "none":
        return EW
    ranges = np.concatenate([port.range for port in design.output_ports.values()])
    factors = performance.normalising(normalization, ranges)
    return factors if EW is None else factors * EW


def read_pair(T: Any, Y: Any, design: Design | None = None) -> tuple[Signals, Array]:
    """Return targets, and outputs as one matrix of the same shape. A `design` gave the outputs."""
    rows, names = (sum(design.output_sizes), design.output_names) if design else (0, [])
    targets = read_signals(T, "T", rows=rows, names=names)
    rows = sum(targets.sizes)
    outputs = read_signals(Y, "Y", rows=rows, names=targets.names if rows > 1 else ())
    t, y = targets.stacked, outputs.stacked
    if t.shape == y.shape:
        return targets, outputs.matched_to(targets, "Y", "T").stacked
    if targets.form == "vector" and t.shape == y.shape[::-1]:
        return targets, y.T
    hint = " Samples are columns: transpose one." if t.shape == y.shape[::-1] else ""
    raise DataError(f"T is {shape_text(t.shape)}, but Y is {shape_text(y.shape)}.{hint}")


@np.errstate(all="ignore")
def measure(
    choice: Choice, release: Release, T: Signals, y: Array, EW: Any, net: NetworkData | None
) -> float:
    """Return the performance over all elements that are not NaN."""
    t = T.stacked
    performance = chosen_performance(choice, len(t), release)
    weights = read_error_weights(EW, T)
    if net and net.design.is_configured:
        weights = element_weights(performance, choice.param, net.design, weights)
    if weights is not None:
        weights = np.broadcast_to(weights, t.shape)
    total, count = float(performance.loss(t, y, weights, np.empty(t.shape))), t.size
    if math.isnan(total):
        known = ~np.isnan(t - y)
        count, weights = int(known.sum()), None if weights is None else weights[known]
        total = float(performance.loss(t[known], y[known], weights, np.empty(count)))
    if not (net and performance.regularization):
        return performance.shares(count, 0)[0] * total
    w = net.flat[net.design.vector_order[True]]
    error_share, weight_share = performance.shares(count, len(w))
    return error_share * total + weight_share * float(w.dot(w))
