"""Running any solver from its start to its message, its hybrid and its plots."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from nntoolbox.arrays import Array
from nntoolbox.errors import DataError, SettingError, UnsupportedError, warn
from nntoolbox.fields import Struct
from nntoolbox.optimisers import annealing, genetic, local, pattern, swarm
from nntoolbox.optimisers.charts import CHARTS, Chart, draw_charts
from nntoolbox.optimisers.search import Box, Search, Stop
from nntoolbox.optimisers.settings import Options, number

Method = Callable[[Search], None]
Draw = Callable[[str, Sequence[Chart]], None]


class Solver(NamedTuple):
    """A solver's options, its method, and what its record calls the two counts."""

    options: Options
    method: Method
    counts: tuple[str, str] = ("iterations", "funccount")


_OF_LOCAL = "iterations", "funcCount"
SOLVERS = {
    "ga": Solver(genetic.OPTIONS, genetic.evolve, ("generations", "funccount")),
    "particleswarm": Solver(swarm.OPTIONS, swarm.fly),
    "patternsearch": Solver(pattern.OPTIONS, pattern.poll),
    "simulannealbnd": Solver(annealing.OPTIONS, annealing.anneal),
    "fminsearch": Solver(local.FMINSEARCH, local.simplex, _OF_LOCAL),
    "fminunc": Solver(local.FMINUNC, local.descend, _OF_LOCAL),
    "fmincon": Solver(local.FMINCON, local.descend_within, _OF_LOCAL),
    "lsqnonlin": Solver(local.LSQNONLIN, local.fit_squares, _OF_LOCAL),
    "lsqcurvefit": Solver(
        local.LSQNONLIN._replace(solver="lsqcurvefit"), local.fit_squares, _OF_LOCAL
    ),
}


class Result(NamedTuple):
    """MATLAB's four usual outputs."""

    x: Array
    fval: float
    exitflag: int
    output: Struct


def refuse_constraints(solver: str, **constraints: Any) -> None:
    """Raise if any of these arguments is given."""
    for name, value in constraints.items():
        if value is not None and np.size(value):
            raise UnsupportedError(
                f"{solver}: the constraint {name} is not supported, only the bounds lb and ub. "
                "Add a penalty to the function, or round the variables inside it."
            )


def origin(solver: str, nvars: Any) -> Array:
    """Return a start for a solver that is told only the count of variables."""
    return np.zeros(number(1, 10**7, whole=True)(f"{solver}'s count of variables", nvars))


def new_search(
    solver: str,
    function: Callable[[Array], Any],
    start: Array,
    bounds: tuple[Any, Any],
    options: Mapping[str, Any],
) -> Search:
    """Check a problem and its options."""
    if not start.size or not np.isfinite(start).all():
        raise DataError(f"{solver} needs a start of finite numbers.")
    return Search(SOLVERS[solver].options, function, start, Box.of(*bounds, len(start)), options)


def _hybrid_of(search: Search) -> Search | None:
    """Return the search that is to go on from the best point, so that it is checked early."""
    if not (chosen := getattr(search.settings, "HybridFcn", None)):
        return None
    solver, (options, *extra) = chosen.function, chosen.parameters or [None]
    if extra or not (options is None or hasattr(options, "keys")):
        raise SettingError("HybridFcn takes a solver, and then only that solver's options.")
    if search.box.has_bounds and solver in ("fminsearch", "fminunc"):
        raise SettingError(f"{solver} cannot keep to bounds. As HybridFcn, use fmincon.")

    def of_one_row(x: Array) -> Any:
        return search.function(x[np.newaxis])

    function = of_one_row if getattr(search.settings, "UseVectorized", False) else search.function
    options = {"Display": "off", **dict(options or {})}
    return new_search(solver, function, search.x, search.box, options)


def announce(solver: str, display: str, stop: Stop) -> str:
    """Return the message of a run that has ended, and print it if ``Display`` says so."""
    message = f"{solver} stopped because {stop.reason}."
    if not (display in ("off", "none") or (display.startswith("notify") and stop.flag > 0)):
        print(message)
    return message


def solve(search: Search, draw: Draw = draw_charts, method: Method | None = None) -> Result:
    """Run a search by its solver's method, or by another."""
    solver, hybrid = SOLVERS[search.solver], _hybrid_of(search)
    try:
        (method or solver.method)(search)
    except Stop as raised:
        stop = raised
    if search.settings.OutputFcn:
        search.notify("done")
    message = announce(search.solver, search.settings.Display, stop)
    if search.fval == np.inf:
        warn(f"{search.solver} found no point where the function is not NaN or Inf.")
    if chosen := search.settings.PlotFcn:
        draw(search.solver, [CHARTS[plot.function](search) for plot in chosen])
    x, fval = search.x, search.fval
    if hybrid and stop.flag != -1:
        hybrid.x = x
        refined = solve(hybrid, draw)
        search.evaluations += hybrid.evaluations
        search.details["hybridflag"] = refined.exitflag
        x, fval = refined[:2] if refined.fval < fval else (x, fval)
    counts = dict(zip(solver.counts, (search.iteration, search.evaluations)))
    return Result(x, fval, stop.flag, Struct(counts | search.details, message=message))
