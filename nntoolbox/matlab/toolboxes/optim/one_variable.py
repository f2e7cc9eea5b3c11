"""The minimum or the zero of a function of one number."""

import math
from collections.abc import Iterator, Sequence
from typing import Any

from nntoolbox.matlab.registry import builtin
from nntoolbox.matlab.runtime.lookup import callable_of
from nntoolbox.matlab.toolboxes.optim.options import OPTIONS, SolverOptions
from nntoolbox.matlab.toolboxes.optim.problems import real
from nntoolbox.matlab.values.array import struct_of
from nntoolbox.matlab.values.bases import MatlabError
from nntoolbox.matlab.values.dtypes import flat, number
from nntoolbox.optimisers.search import Stop
from nntoolbox.optimisers.solving import announce
from nntoolbox.options import Numbers

_WIDENINGS = 200
_LEAST_TOLERANCE = 1e-300  # SciPy refuses 0


class _Counted:
    """A script's function of one number, which counts its calls and shows them if asked."""

    def __init__(self, solver: str, function: Any, options: Any, parameters: Sequence[Any]) -> None:
        self.solver, self._call, self._parameters = solver, callable_of(function), parameters
        self.settings = OPTIONS[solver].settings(SolverOptions.of(solver, options)._plain(), 1)
        self.count = 0

    def __call__(self, x: float) -> float:
        result = self._call(float(x), *self._parameters)
        value = number(
            result if isinstance(result, float) else real(result, "The function's value")
        )
        self.count += 1
        if self.settings["FunValCheck"] and not math.isfinite(value):
            raise MatlabError(f"{self.solver}: the function gave NaN or Inf at {x:g}.")
        if self.settings["Display"].startswith("iter"):
            if self.count == 1:
                print(f"\n{'Evaluations':>14}{'x':>14}{'f(x)':>14}")
            print(f"{self.count:>14}{x:>14.6g}{value:>14.6g}")
        return value

    def outputs(self, x: float, fval: float, stop: Stop, iterations: int) -> tuple[Any, ...]:
        message = announce(self.solver, self.settings["Display"], stop)
        output = {"iterations": iterations, "funcCount": self.count, "message": message}
        return x, fval, float(stop.flag), struct_of(output)


@builtin()
def fminbnd(
    function: Any, low: float, high: float, options: Any = None, *parameters: Any
) -> tuple[Any, ...]:
    """Find a minimum of a function of one number, between two ends.

    ``[x, fval, exitflag, output] = fminbnd(fun, x1, x2, options)``. Further arguments go to fun.
    """
    from scipy.optimize import minimize_scalar

    if not -math.inf < low <= high < math.inf:
        raise MatlabError(f"fminbnd needs finite ends in order, but got {low:g} and {high:g}.")
    f = _Counted("fminbnd", function, options, parameters)
    most = min(f.settings["MaxFunEvals"], f.settings["MaxIter"] + 1)
    limits = {"xatol": f.settings["TolX"], "maxiter": most}
    found = minimize_scalar(f, bounds=(low, high), method="bounded", options=limits)
    stops = [
        Stop(1, "the interval is within TolX"),
        Stop(0, "it reached MaxIter or MaxFunEvals"),
        Stop(0, "the function gave NaN"),
    ]
    return f.outputs(found.x, found.fun, stops[found.status], f.count - 1)


def _widening(f: _Counted, centre: float) -> Iterator[tuple[float, float, float]]:
    """Give intervals that grow on each side in turn, with the product of the values at the ends."""
    ends, values = [centre, centre], [f(centre)] * 2
    yield centre, centre, values[0] ** 2
    for k in range(1, _WIDENINGS):
        for side, sign in enumerate((-1, 1)):
            ends[side] = centre + sign * (centre or 1) / 50 * 2 ** (k / 2)
            values[side] = f(ends[side])
            yield ends[0], ends[1], values[0] * values[1]


@builtin()
def fzero(function: Any, start: Numbers, options: Any = None, *parameters: Any) -> tuple[Any, ...]:
    """Find where a function of one number changes sign: near a start, or within ``[a b]``.

    ``[x, fval, exitflag, output] = fzero(fun, x0, options)``. Further arguments go to fun.
    """
    from scipy.optimize import brentq

    f, given = _Counted("fzero", function, options, parameters), flat(real(start, "x0")).tolist()
    if len(given) not in (1, 2) or not all(map(math.isfinite, given)):
        raise MatlabError(
            "fzero needs one finite number to start from, or the two ends of a range."
        )
    intervals = _widening(f, *given) if len(given) == 1 else [(*given, f(given[0]) * f(given[1]))]
    for a, b, product in intervals:
        if product <= 0:
            tolerance = max(f.settings["TolX"], _LEAST_TOLERANCE)
            x, found = brentq(f, a, b, xtol=tolerance, maxiter=2000, full_output=True)
            fval, stop = f(x), Stop(1, "it found a zero")
            if abs(fval) > max(abs(f(a)), abs(f(b))):
                stop = Stop(-5, "the sign changes at a point that may be a pole, and no zero")
            return f.outputs(x, fval, stop, found.iterations)
    raise MatlabError("fzero found no interval in which the function changes sign.")
