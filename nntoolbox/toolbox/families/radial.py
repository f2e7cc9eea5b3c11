"""Radial basis networks, which are designed from the data and need no training."""

import math
from collections.abc import Callable
from itertools import islice
from typing import Any, overload

import numpy as np

from nntoolbox import releases
from nntoolbox.arrays import Array, row_ranges
from nntoolbox.engine.chunks import threads
from nntoolbox.engine.memory import require_memory
from nntoolbox.errors import DataError, warn
from nntoolbox.functions.transfer import TRANSFERS
from nntoolbox.functions.weighting import euclidean
from nntoolbox.model.data import Outputs, first_outputs
from nntoolbox.model.design import Layer, Weight
from nntoolbox.model.net import Network, Trained
from nntoolbox.model.param_checks import count, interval, limit, positive
from nntoolbox.model.record import Record
from nntoolbox.toolbox.calls import given_or
from nntoolbox.toolbox.families.assembly import (
    B1,
    B2,
    IW,
    LW,
    assemble,
    complete_samples,
    filled,
    with_names,
)
from nntoolbox.toolbox.families.least_squares import GrowingFit, affine_fit, most_useful_first

__all__ = ["newrb", "newrbe", "newgrnn", "newpnn"]

_EXACT = 1e-3  # times the largest target


def _sharpness(spread: Any) -> float:
    """The bias with which a neuron gives 0.5 at the distance `spread` from its centre."""
    return math.sqrt(math.log(2)) / positive(spread, "spread")


def _responses(centres: Array, x: Array, sharpness: float) -> Array:
    """One row for each column of `centres`."""
    responses = euclidean(centres.T, x)
    responses *= sharpness
    with np.errstate(over="ignore"):
        TRANSFERS["radbas"].apply(responses, responses)
    return responses


def _require_room(function: str, samples: int, squares: int) -> None:
    advice = "Use fewer samples, or newgrnn, or a feed-forward network."
    require_memory(squares * samples**2, f"{function} with {samples:,} samples", advice)


def _radial(
    name: str,
    x: Array,
    centres: Array,
    sharpness: float,
    W: Array,
    b: Array | None = None,
    functions: tuple[str, str, str] = ("radbas", "dotprod", "purelin"),
) -> Network:
    """`functions` are layer 1's transfer function, and layer 2's weight and transfer functions."""
    layers = [Layer((centres.shape[1],), functions[0], "netprod"), Layer((len(W),), functions[2])]
    matrices = {IW: centres.T, B1: sharpness, LW: W} | ({} if b is None else {B2: b})
    weights = dict.fromkeys(matrices, Weight())
    weights |= {IW: Weight(weightFcn="dist"), LW: Weight(weightFcn=functions[1])}
    return filled(assemble(name, row_ranges(x), layers, weights), matrices)


def _grow(
    x: Array,
    t: Array,
    sharpness: float,
    most: int,
    goal: float,
    measure: Callable[[Array], Any],
    report: Callable[[int, float], None],
) -> tuple[Array, Array, Array, list[float]]:
    """Return newrb's centres, its W and b, and the error with each number of neurons.

    The weights are solved for only when the running fit meets the goal. They can fall short of
    it if neurons are nearly alike, and are then solved for anew each time there are 5% more.
    """
    fit, chosen, due = GrowingFit(t, most), [], 2.0
    perf = [float(measure(fit.errors**2))]
    report(0, perf[0])
    order = islice(most_useful_first(_responses(x, x, sharpness), t), most)
    for k, sample in enumerate(order, start=1):
        chosen.append(sample)
        fit.add(_responses(x[:, [sample]], x, sharpness)[0])
        error = float(measure(fit.errors**2))
        if k == most or (error < goal and k >= due):
            A = _responses(x[:, chosen], x, sharpness)
            W, b = affine_fit(A, t)
            error, due = float(measure((t - W @ A - b) ** 2)), 1.05 * k
        elif error < goal and k > 1:
            error = perf[-1]
        perf.append(error)
        report(k, error)
        if error < goal and k > 1:
            break
    return x[:, chosen], W, b, perf


@overload
def newrb(
    P: Any,
    T: Any,
    goal: float = 0.0,
    spread: float = 1.0,
    MN: float | None = None,
    DF: float | None = None,
) -> Trained: ...
@overload
def newrb(
    P: Any,
    T: Any,
    goal: Any = 0.0,
    spread: Any = 1.0,
    MN: Any = None,
    DF: Any = None,
    *,
    nargout: int = 1,
) -> Any: ...
def newrb(
    P: Any,
    T: Any,
    goal: Any = 0.0,
    spread: Any = 1.0,
    MN: Any = None,
    DF: Any = None,
    *,
    nargout: int = 1,
) -> Trained | Outputs:
    """Design a radial basis network, adding neurons until the error is below a goal.

    Each new neuron is centred on the sample that explains most of what the others leave
    unexplained. Write ``net = newrb(...)`` or ``net, tr = newrb(...)``: ``tr.perf[k]`` is the
    error with k neurons.

    Parameters
    ----------
    P, T
        Inputs and targets, with samples in columns.
    goal
        The mean squared error to get below. Before R2007b, the sum of squared errors.
    spread
        The distance from its centre at which a neuron gives 0.5.
    MN
        The greatest number of neurons. The default is one for each sample.
    DF
        The number of neurons between lines of progress. ``inf`` prints nothing.
    nargout
        How many of ``net, tr`` to return.

    Examples
    --------
    >>> net = newrb([1, 2, 3], [2.0, 4.1, 5.9])
    NEWRB, neurons = 0, MSE = 2.54
    >>> round(net(2), 6)
    4.1
    """
    release = releases.current()
    x, t = complete_samples(P, T)
    goal, sharpness = limit(given_or(goal, 0), "goal"), _sharpness(given_or(spread, 1))
    most = int(min(count(given_or(MN, math.inf), "MN"), x.shape[1]))
    period = interval(given_or(DF, release.newrb_display), "DF")
    if not most:
        raise DataError("MN, the greatest number of neurons, must be at least 1.")
    _require_room("newrb", x.shape[1], 1 + 3 * most // x.shape[1])
    measure = np.mean if release.newrb_performance == "mse" else np.sum

    def report(k: int, perf: float) -> None:
        if k < 2 and k != release.newrb_first_line:
            return
        shown = k if k > 1 else 0
        if 0 < period < math.inf and not shown % period:
            print(f"NEWRB, neurons = {shown}, {release.newrb_performance.upper()} = {perf:g}")

    with threads.managed():
        centres, W, b, perf = _grow(x, t, sharpness, most, goal, measure, report)
    net = with_names(_radial("Radial Basis Network", x, centres, sharpness, W, b), P, T)
    tr = Record(epoch=np.arange(len(perf)), perf=np.array(perf))
    return Trained(net, tr) if nargout <= 1 else first_outputs([net, tr], nargout, "newrb")


def newrbe(P: Any, T: Any, spread: Any = 1.0) -> Network:
    """Design a radial basis network that has a neuron on every sample, and no error there.

    Parameters
    ----------
    P, T, spread
        As for `newrb`.

    Examples
    --------
    >>> newrbe([1, 2, 3], [2.0, 4.1, 5.9])([1, 2, 3])
    array([2. , 4.1, 5.9])
    """
    (x, t), sharpness = complete_samples(P, T), _sharpness(given_or(spread, 1))
    _require_room("newrbe", x.shape[1], 4)
    A = _responses(x, x, sharpness)
    W, b = affine_fit(A, t)
    if (miss := np.abs(t - W @ A - b).max()) > _EXACT * np.abs(t).max():
        warn(
            f"newrbe misses a target by {miss:.3g}: at this spread, some samples are too much "
            "alike to tell apart. For an exact fit, lower the spread and remove repeated inputs."
        )
    net = _radial("Radial Basis Network, Exact", x, x, sharpness, W, b)
    return with_names(net, P, T)


def newgrnn(P: Any, T: Any, spread: Any = 1.0) -> Network:
    """Design a generalised regression network: a mean of the targets, weighted by nearness.

    Parameters
    ----------
    P, T, spread
        As for `newrb`. A greater `spread` gives a smoother function.

    Examples
    --------
    >>> newgrnn([1, 3], [10, 20])(2)
    15.0
    """
    (x, t), sharpness = complete_samples(P, T), _sharpness(given_or(spread, 1))
    functions = (*releases.current().grnn_layers, "purelin")
    net = _radial("Generalized Regression Neural Network", x, x, sharpness, t, None, functions)
    return with_names(net, P, T)


def newpnn(P: Any, T: Any, spread: Any = 0.1) -> Network:
    """Design a probabilistic network, which picks the class whose samples respond most in sum.

    Parameters
    ----------
    P, spread
        As for `newrb`. Beyond about 33 spreads from every sample, all responses are 0 and
        class 1 wins.
    T
        Targets with one row for each class, as from `ind2vec`.

    Examples
    --------
    >>> newpnn([1, 2, 5], [[1, 1, 0], [0, 0, 1]], 1)(4)
    array([0., 1.])
    """
    (x, t), sharpness = complete_samples(P, T), _sharpness(given_or(spread, 0.1))
    if len(t) == 1 and np.any(t != 1):
        raise DataError("newpnn needs one row of T for each class, but T has one. Use ind2vec(T).")
    functions = "radbas", "dotprod", "compet"
    net = _radial("Probabilistic Neural Network", x, x, sharpness, t, None, functions)
    return with_names(net, P, T)
