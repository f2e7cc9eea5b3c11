"""Integrals of a script's own functions, and differential equations."""

from typing import Any

import numpy as np

from nntoolbox.errors import UnsupportedError, warn
from nntoolbox.matlab.library.numerics import vector
from nntoolbox.matlab.registry import builtin
from nntoolbox.matlab.runtime.lookup import callable_of
from nntoolbox.matlab.toolboxes.optim.problems import real
from nntoolbox.matlab.values.bases import MatlabError
from nntoolbox.matlab.values.dtypes import Data, number
from nntoolbox.options import Numbers

_MOST_INTERVALS = 650


@builtin(also="quadgk", refuses="ArrayValued Waypoints MaxIntervalCount")
def integral(
    function: Any, low: float, high: float, *, AbsTol: float = 1e-10, RelTol: float = 1e-6
) -> float:
    """Integrate a real function of one number between two limits, which may be infinite."""
    from scipy import integrate

    if AbsTol < 0 or RelTol < 0:
        raise MatlabError("The tolerances of an integral cannot be negative.")
    call = callable_of(function)
    area, _, _, *trouble = integrate.quad(
        lambda x: number(real(call(x), "The function's value")),
        low,
        high,
        epsabs=AbsTol,
        epsrel=max(RelTol, 100 * np.finfo(float).eps),
        limit=_MOST_INTERVALS,
        full_output=True,
    )
    if trouble:
        warn("The integral did not reach its tolerance. It may not exist.")
    return area


@builtin(also="quadl")
def quad(function: Any, low: float, high: float, tolerance: float = 1e-6) -> float:
    """Integrate a real function of one number, to an absolute tolerance."""
    return integral(function, low, high, AbsTol=tolerance, RelTol=0)


@builtin()
def ode45(function: Any, span: Numbers, start: Numbers, *, nargout: int) -> tuple[Data, Data]:
    """Solve ``y' = f(t, y)`` from a start, over a span or at given times.

    It has MATLAB's method and tolerances, with SciPy's choice of steps.
    """
    from scipy.integrate import solve_ivp

    call, times = callable_of(function), vector(span)
    solution = solve_ivp(
        lambda t, y: vector(call(float(t), y[:, np.newaxis].copy())),
        times[[0, -1]],
        vector(start),
        dense_output=True,
        max_step=np.ptp(times) / 10,
    )
    if not solution.success:
        raise MatlabError(f"ode45 failed at t = {solution.t[-1]:g}. {solution.message}")
    if nargout < 2:
        raise UnsupportedError("ode45 is supported with two outputs.")
    if times.size == 2:  # four points to each step
        steps = np.arange(len(solution.t))
        times = np.interp(np.arange(4 * steps[-1] + 1) / 4, steps, solution.t)
    return times[:, np.newaxis], solution.sol(times).T
