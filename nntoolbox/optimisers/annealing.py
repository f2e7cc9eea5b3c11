"""Simulated annealing within bounds."""

import math
from collections.abc import Callable
from typing import NoReturn

import numpy as np

from nntoolbox import streams
from nntoolbox.arrays import Array
from nntoolbox.optimisers.charts import plot_option
from nntoolbox.optimisers.derivatives import differences
from nntoolbox.optimisers.local import HYBRID
from nntoolbox.optimisers.search import Search, Stop, for_each_variable
from nntoolbox.optimisers.settings import (
    AMOUNT,
    COUNT,
    INTERVAL,
    Option,
    Options,
    function,
    number,
    per_variable,
    positive_numbers,
    shared_options,
    word,
)

# The temperature at each age, as a part of the first
COOLING: dict[str, Callable[[Array], Array]] = {
    "temperatureexp": lambda age: 0.95**age,
    "temperaturefast": lambda age: 1 / age,
    "temperatureboltz": lambda age: 1 / np.log(np.maximum(age, math.e)),
}
# The length of a step is this power of the temperature.
STEPS = {"annealingfast": 1.0, "annealingboltz": 0.5}
_COLDEST = 1e-300

OPTIONS = Options(
    "simulannealbnd",
    {
        "InitialTemperature": Option(positive_numbers, 100),
        "TemperatureFcn": Option(function(COOLING, own=False), "temperatureexp"),
        "AnnealingFcn": Option(function(STEPS, own=False), "annealingfast"),
        "AcceptanceFcn": Option(function(["acceptancesa"], own=False), "acceptancesa"),
        "ReannealInterval": Option(INTERVAL, 100),
        "DataType": Option(word("double", "custom"), "double"),
        "HybridFcn": HYBRID,
        "HybridInterval": Option(word("end", "never"), "end"),
        "FunctionTolerance": Option(AMOUNT, 1e-6, "TolFun"),
        "MaxStallIterations": Option(INTERVAL, per_variable(500), "StallIterLimit"),
        "MaxIterations": Option(COUNT, math.inf, "MaxIter"),
        "MaxFunctionEvaluations": Option(COUNT, per_variable(3000), "MaxFunEvals"),
        "MaxTime": Option(AMOUNT, math.inf, "TimeLimit"),
        "ObjectiveLimit": Option(number(), -math.inf),
        "DisplayInterval": Option(INTERVAL, 10),
        "PlotFcn": plot_option("saplot"),
        "PlotInterval": Option(number(1, 10**8, whole=True), 1),
        **shared_options(),
    },
)


def _trial_point(search: Search, x: Array, temperature: Array) -> Array:
    """Step in a random direction. A variable that passes a bound lands between it and `x`."""
    stream = streams.current()
    direction = stream.normal(search.size)
    length = temperature ** STEPS[search.settings.AnnealingFcn.function]
    trial = x + length * direction / math.sqrt(direction @ direction)
    inside = search.box.clipped(trial)
    return np.where(inside == trial, trial, x + stream.uniform(search.size) * (inside - x))


def _ages_after_reheating(search: Search, x: Array, fval: float, cooled: Array) -> Array:
    """The more the function depends on a variable, the hotter that variable becomes."""
    slopes = differences(search.value, x, fval, search.box).ravel()
    sensitivity = np.abs(slopes) * search.box.made_finite(1.0).width
    with np.errstate(all="ignore"):
        ages = np.log(sensitivity.max() / sensitivity / cooled)
    return np.where(np.isfinite(ages), np.abs(ages), 1).clip(1)


def anneal(search: Search) -> NoReturn:
    """Accept each better point, and a worse one with a chance that falls with the temperature."""
    settings = search.settings
    first = for_each_variable("InitialTemperature", settings.InitialTemperature, search.size)
    best = x = search.x
    least = fval = search.value(x)
    temperature, ages, accepted = first, np.ones(search.size), 0
    search.state = lambda: {
        "x": x.copy(),
        "fval": fval,
        "bestx": best.copy(),
        "bestfval": least,
        "temperature": temperature.copy(),
        "k": ages.copy(),
    }
    while True:
        search.details["temperature"] = temperature
        hottest = float(temperature.max())
        search.report(best, least, **{"Current f(x)": fval, "Temperature": hottest})
        if least <= settings.ObjectiveLimit:
            raise Stop(5, "the best value reached ObjectiveLimit")
        window = settings.MaxStallIterations
        if search.recent_gain(window) / window < settings.FunctionTolerance:
            raise Stop(1, "the mean change of the best value is within FunctionTolerance")
        value = search.value(trial := _trial_point(search, x, temperature))
        chance = (1 - math.tanh((value - fval) / hottest / 2)) / 2  # 1 / (1 + exp(rise / T))
        ages += 1
        if value < fval or streams.current().uniform(1)[0] < chance:
            x, fval, accepted = trial, value, accepted + 1
            if fval < least:
                best, least = x, fval
            if accepted % settings.ReannealInterval == 0:
                ages = _ages_after_reheating(search, x, fval, temperature / first)
        temperature = np.maximum(first * COOLING[settings.TemperatureFcn.function](ages), _COLDEST)
