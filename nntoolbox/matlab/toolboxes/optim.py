"""Minima, zeros and integrals of a script's own functions."""

from collections.abc import Callable
from typing import Any

import numpy as np

from nntoolbox.errors import UnsupportedError
from nntoolbox.matlab.library.numerics import vector
from nntoolbox.matlab.runtime.registry import builtin
from nntoolbox.matlab.runtime.session import callable_of
from nntoolbox.matlab.values.dtypes import Data, MatlabError, nd, number


@builtin()
def fminsearch(function: Any, start: Any) -> tuple[Data, float]:
    from scipy.optimize import fmin

    def shaped(point: Data) -> Data:
        return point.reshape(nd(start).shape, order="F").copy()

    call = callable_of(function)
    best, least, *_ = fmin(lambda p: number(call(shaped(p))), vector(start), full_output=1, disp=0)
    return shaped(best), least


def _of_one_number(function: Any) -> Callable[[float], float]:
    call = callable_of(function)
    return lambda x: number(call(float(x)))


@builtin()
def fminbnd(function: Any, low: Any, high: Any) -> tuple[float, float]:
    from scipy.optimize import fminbound

    found = fminbound(_of_one_number(function), number(low), number(high), xtol=1e-4, full_output=1)
    return found[:2]


@builtin()
def fzero(function: Any, start: Any) -> tuple[float, float]:
    """From one point, an interval is widened on both sides until the sign changes."""
    from scipy.optimize import brentq

    f, ends = _of_one_number(function), vector(start)
    brackets = [ends]
    if ends.size == 1:
        reaches = (ends[0] or 1) / 50 * 2 ** (np.arange(1, 200) / 2)
        brackets = [ends + np.array([-r, r * side]) for r in reaches for side in (2**-0.5, 1)]
    for a, b in brackets:
        if f(a) * f(b) <= 0:
            return (x := brentq(f, a, b, xtol=1e-300, maxiter=2000)), f(x)
    raise MatlabError("fzero found no interval in which the function changes sign.")


@builtin(also="quad quadl quadgk")
def integral(function: Any, low: Any, high: Any) -> float:
    from scipy.integrate import quad

    return quad(_of_one_number(function), number(low), number(high))[0]


@builtin()
def ode45(function: Any, span: Any, start: Any, *, nargout: int) -> tuple[Data, Data]:
    """MATLAB's method and tolerances, with SciPy's choice of steps."""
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
