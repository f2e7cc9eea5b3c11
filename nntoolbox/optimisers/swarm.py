"""Particle swarm optimisation, with neighbourhoods and inertia that adapt."""

import functools
import math
from typing import NoReturn

import numpy as np

from nntoolbox import streams
from nntoolbox.arrays import Array, Indices
from nntoolbox.errors import SettingError
from nntoolbox.optimisers.charts import plot_option
from nntoolbox.optimisers.local import HYBRID
from nntoolbox.optimisers.search import Search, Stop, finite_mean, for_each_variable
from nntoolbox.optimisers.settings import (
    AMOUNT,
    COUNT,
    FRACTION,
    INTERVAL,
    Formula,
    Option,
    Options,
    function,
    number,
    numbers,
    per_variable,
    positive_numbers,
    shared_options,
    switch,
)

_SIZE = Formula("min(100,10*numberOfVariables)", lambda size: min(100, 10 * size))

OPTIONS = Options(
    "particleswarm",
    {
        "SwarmSize": Option(number(2, 10**8, whole=True), _SIZE),
        "CreationFcn": Option(function(["pswcreationuniform"], own=False), "pswcreationuniform"),
        "InitialPoints": Option(numbers, None, "InitialSwarmMatrix"),
        "InitialSwarmSpan": Option(positive_numbers, 2000),
        "InertiaRange": Option(numbers, (0.1, 1.1)),
        "SelfAdjustmentWeight": Option(number(), 1.49, "SelfAdjustment"),
        "SocialAdjustmentWeight": Option(number(), 1.49, "SocialAdjustment"),
        "MinNeighborsFraction": Option(FRACTION, 0.25, "MinFractionNeighbors"),
        "HybridFcn": HYBRID,
        "MaxIterations": Option(COUNT, per_variable(200), "MaxIter"),
        "MaxTime": Option(AMOUNT, math.inf),
        "ObjectiveLimit": Option(number(), -math.inf),
        "MaxStallIterations": Option(INTERVAL, 20, "StallIterLimit"),
        "MaxStallTime": Option(AMOUNT, math.inf, "StallTimeLimit"),
        "FunctionTolerance": Option(AMOUNT, 1e-6, "TolFun"),
        "UseVectorized": Option(switch, False, "Vectorized"),
        "DisplayInterval": Option(INTERVAL, 1),
        "PlotFcn": plot_option("pswplot"),
        **shared_options(),
    },
)


@functools.lru_cache(maxsize=16)
def _rank_chances(others: int, drawn: int) -> Array:
    """Return for each rank the chance that one of the drawn particles is at least that good."""
    return 1 - np.cumprod((1 - drawn / np.arange(others, 0, -1)).clip(0))


def best_neighbours(values: Array, neighbours: int) -> Indices:
    """For each particle, return the best of itself and of so many others, drawn at random.

    Only the best rank among those others matters, so that rank is drawn, and not each of them.
    """
    order, chances = values.argsort(stable=True), _rank_chances(len(values) - 1, neighbours)
    drawn = chances.searchsorted(streams.current().uniform(len(values)))
    return order[np.minimum(drawn, order.argsort())]


def fly(search: Search) -> NoReturn:
    """Each particle is drawn to its own best point, and to the best of some neighbours."""
    settings, box, uniform = search.settings, search.box, streams.current().uniform
    count, size = settings.SwarmSize, search.size
    if settings.InertiaRange.size != 2 or np.prod(settings.InertiaRange) < 0:
        raise SettingError("InertiaRange needs two numbers of the same sign.")
    least_inertia, most_inertia = sorted(settings.InertiaRange.ravel().tolist())
    span = for_each_variable("InitialSwarmSpan", settings.InitialSwarmSpan, size)
    start = box.made_finite(span)
    x = search.first_points(
        "InitialPoints", count, lambda rows: start.low + start.width * uniform(rows, size)
    )
    velocity = np.minimum(box.width, span) * (2 * uniform(count, size) - 1)
    values = search.values(x)
    own_best, own_values = x.copy(), values.copy()
    fewest = neighbourhood = max(2, int(count * settings.MinNeighborsFraction))
    inertia, failures = max(least_inertia, most_inertia, key=abs), 0
    search.state = lambda: {
        "bestx": search.x.copy(),
        "bestfval": search.fval,
        "meanfval": finite_mean(values),
        "stalliterations": search.stall,
        "swarm": x.copy(),
        "swarmfvals": values.copy(),
    }
    while True:
        best = own_values.argmin()
        search.report(own_best[best], own_values[best], **{"Mean f(x)": finite_mean(values)})
        if search.fval <= settings.ObjectiveLimit:
            raise Stop(-3, "the best value reached ObjectiveLimit")
        if search.recent_gain(settings.MaxStallIterations) < settings.FunctionTolerance:
            raise Stop(1, "the best value changed by less than FunctionTolerance")
        if search.stall:
            failures, neighbourhood = failures + 1, min(neighbourhood + fewest, count)
        else:
            failures, neighbourhood = max(failures - 1, 0), fewest
        inertia *= 2 if failures < 2 else 0.5 if failures > 5 else 1
        inertia = min(max(inertia, least_inertia), most_inertia)

        leaders = own_best[best_neighbours(own_values, neighbourhood - 1)]
        velocity *= inertia
        velocity += settings.SelfAdjustmentWeight * uniform(size, count).T * (own_best - x)
        velocity += settings.SocialAdjustmentWeight * uniform(size, count).T * (leaders - x)
        x = box.clipped(unbounded := x + velocity)
        velocity[x != unbounded] = 0
        values = search.values(x)
        is_better = values < own_values
        own_best[is_better], own_values[is_better] = x[is_better], values[is_better]
