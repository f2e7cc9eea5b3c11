"""The solvers that need no derivatives, and that can leave a local minimum."""

from collections.abc import Sequence
from typing import Any, NoReturn

import numpy as np

from nntoolbox.errors import CallError, UnsupportedError
from nntoolbox.matlab.registry import builtin
from nntoolbox.matlab.toolboxes.optim.options import is_empty, is_options, plain
from nntoolbox.matlab.toolboxes.optim.problems import Problem, real
from nntoolbox.matlab.values.dtypes import is_text, kind_of
from nntoolbox.optimisers import annealing, charts, genetic_operators
from nntoolbox.optimisers.solving import origin, refuse_constraints
from nntoolbox.options import require_count

_CONSTRAINTS = "A b Aeq beq lb ub nonlcon"


def _read(solver: str, arguments: Sequence[Any], slots: str) -> tuple[Any, Any, Any]:
    """Return lb, ub and the options, which may come after any count of the other arguments."""
    names, given = slots.split(), list(arguments)
    require_count(solver, len(given) + 2, 2, len(names) + 3)
    options = given.pop() if given and (is_options(given[-1]) or len(given) > len(names)) else None
    if any(map(is_text, given)):
        raise CallError(f"{solver} takes its options from optimoptions, and not as text.")
    found = {name: value for name, value in zip(names, given) if not is_empty(value)}
    lb, ub = found.pop("lb", None), found.pop("ub", None)
    refuse_constraints(solver, **dict.fromkeys(found, True))
    return lb, ub, options


def _of_rows(solver: str, function: Any, nvars: Any, options: Any) -> Problem:
    return Problem(solver, function, origin(solver, plain(nvars))[np.newaxis], options)


@builtin()
def ga(function: Any, nvars: Any, *more: Any) -> tuple[Any, ...]:
    """Minimise a function of a row by a genetic algorithm.

    ``[x, fval, exitflag, output, population, scores] = ga(fun, nvars, [], [], [], [], lb, ub,
    [], options)``. The options may also come third. Constraints other than bounds are refused.
    """
    if kind_of(function) == "f":
        raise UnsupportedError(
            "ga takes the function first. A call with the bounds first is for the GAOT toolbox, "
            "whose folder must be on the path."
        )
    lb, ub, options = _read("ga", more, f"{_CONSTRAINTS} intcon")
    problem = _of_rows("ga", function, nvars, options)
    outputs = problem.outputs(search := problem.search(lb, ub))
    last = search.state()
    return *outputs, last["Population"], last["Score"][:, np.newaxis]


@builtin()
def particleswarm(function: Any, nvars: Any, *more: Any) -> tuple[Any, ...]:
    """Minimise a function of a row by a swarm of particles.

    ``[x, fval, exitflag, output] = particleswarm(fun, nvars, lb, ub, options)``
    """
    lb, ub, options = _read("particleswarm", more, "lb ub")
    problem = _of_rows("particleswarm", function, nvars, options)
    return problem.outputs(problem.search(lb, ub))


@builtin()
def patternsearch(function: Any, start: Any, *more: Any) -> tuple[Any, ...]:
    """Minimise a function by polling a mesh of points around the best so far.

    ``[x, fval, exitflag, output] = patternsearch(fun, x0, [], [], [], [], lb, ub, [], options)``.
    Constraints other than bounds are refused.
    """
    lb, ub, options = _read("patternsearch", more, _CONSTRAINTS)
    problem = Problem("patternsearch", function, real(start, "x0"), options)
    return problem.outputs(problem.search(lb, ub))


@builtin()
def simulannealbnd(function: Any, start: Any, *more: Any) -> tuple[Any, ...]:
    """Minimise a function by simulated annealing.

    ``[x, fval, exitflag, output] = simulannealbnd(fun, x0, lb, ub, options)``
    """
    lb, ub, options = _read("simulannealbnd", more, "lb ub")
    problem = Problem("simulannealbnd", function, real(start, "x0"), options)
    return problem.outputs(problem.search(lb, ub))


_STEPS = [name for kind in genetic_operators.OPERATORS.values() for name in kind]
_STEPS += ["pswcreationuniform", "acceptancesa", *annealing.COOLING, *annealing.STEPS]


@builtin(also=" ".join([*_STEPS, *charts.CHARTS]))
def gaplotbestf(*_: Any) -> NoReturn:
    """Name a solver's plot or operator in its options, as in ``'PlotFcn', @gaplotbestf``."""
    raise UnsupportedError(
        "A solver's plots and operators cannot be called directly. Name one in the options, as "
        "in optimoptions('ga', 'PlotFcn', @gaplotbestf)."
    )
