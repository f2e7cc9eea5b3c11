"""The solvers that go downhill from a start, by SciPy's methods and with MATLAB's limits."""

import math
import warnings
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, NoReturn

import numpy as np

from nntoolbox.arrays import Array
from nntoolbox.errors import DataError
from nntoolbox.optimisers.charts import plot_option
from nntoolbox.optimisers.derivatives import objective_of, residuals_of
from nntoolbox.optimisers.search import Search, Stop
from nntoolbox.optimisers.settings import (
    AMOUNT,
    COUNT,
    Option,
    Options,
    function,
    number,
    numbers,
    only_off,
    per_variable,
    positive_numbers,
    shared_options,
    switch,
    word,
)

HYBRID = Option(function(["fminsearch", "fminunc", "fmincon", "patternsearch"], own=False))

_EPS = float(np.finfo(float).eps)
_NO_LIMIT = 10**9  # for SciPy, since `Search` keeps to the limits
_ACTIVE_WITHIN = 1e-4  # the interior-point method ends a little inside its constraints


def _descent_options(iterations: int, evaluations: int, gradient: str) -> dict[str, Option]:
    return {
        "MaxIterations": Option(COUNT, iterations, "MaxIter"),
        "MaxFunctionEvaluations": Option(COUNT, per_variable(evaluations), "MaxFunEvals"),
        "OptimalityTolerance": Option(AMOUNT, 1e-6, "TolFun"),
        "FunctionTolerance": Option(AMOUNT, 1e-6, "TolFun"),
        "StepTolerance": Option(AMOUNT, 1e-6, "TolX"),
        "SpecifyObjectiveGradient": Option(switch, False, gradient),
        "FiniteDifferenceType": Option(word("forward central"), "forward", "FinDiffType"),
        "FiniteDifferenceStepSize": Option(positive_numbers, None, "FinDiffRelStep"),
        "TypicalX": Option(numbers, 1),
        "PlotFcn": plot_option("optimplot"),
        **shared_options(),
        "CheckGradients": Option(only_off, False, "DerivativeCheck"),
        "Diagnostics": Option(only_off, "off"),
        "LargeScale": Option(switch),  # today's MATLAB goes by Algorithm alone
    }


_LACKING = """DiffMaxChange DiffMinChange MaxPCGIter PrecondBandWidth TolPCG SubproblemAlgorithm"""
_HESSIANS = "HessianFcn Hessian HessFcn HessianMultiplyFcn HessMult HessPattern"

FMINSEARCH = Options(
    "fminsearch",
    {
        "MaxIterations": Option(COUNT, per_variable(200), "MaxIter"),
        "MaxFunctionEvaluations": Option(COUNT, per_variable(200), "MaxFunEvals"),
        "FunctionTolerance": Option(AMOUNT, 1e-4, "TolFun"),
        "StepTolerance": Option(AMOUNT, 1e-4, "TolX"),
        "PlotFcn": plot_option("optimplot"),
        **shared_options("notify"),
    },
)
FMINUNC = Options(
    "fminunc",
    {
        "Algorithm": Option(word("quasi-newton trust-region"), "quasi-newton"),
        "HessianApproximation": Option(word("bfgs lbfgs", "dfp steepdesc"), "bfgs", "HessUpdate"),
        "ObjectiveLimit": Option(number(), -1e20),
        **_descent_options(400, 100, "GradObj"),
    },
    refused=f"{_LACKING} {_HESSIANS}",
)
FMINCON = Options(
    "fmincon",
    {
        "Algorithm": Option(
            word("sqp sqp-legacy active-set interior-point", "trust-region-reflective"), "sqp"
        ),
        "ConstraintTolerance": Option(AMOUNT, 1e-6, "TolCon"),
        "ObjectiveLimit": Option(number(), -1e20),
        "SpecifyConstraintGradient": Option(switch, False, "GradConstr"),
        **_descent_options(1000, 1500, "GradObj"),
        "StepTolerance": Option(AMOUNT, 1e-10, "TolX"),
        "ScaleProblem": Option(only_off, False),
    },
    refused=f"""{_LACKING} {_HESSIANS} HessianApproximation HonorBounds AlwaysHonorConstraints
        BarrierParamUpdate EnableFeasibilityMode InitBarrierParam InitTrustRegionRadius
        MaxProjCGIter TolProjCG TolProjCGAbs MaxSQPIter RelLineSrchBnd RelLineSrchBndDuration
        TolConSQP""",
)
LSQNONLIN = Options(
    "lsqnonlin",
    {
        "Algorithm": Option(
            word("trust-region-reflective levenberg-marquardt", "interior-point"),
            "trust-region-reflective",
        ),
        **_descent_options(400, 100, "Jacobian"),
    },
    refused=f"{_LACKING} JacobianMultiplyFcn JacobMult JacobPattern InitDamping ScaleProblem",
)


def _require_finite_start(search: Search, value: Any) -> None:
    if not np.isfinite(value).all():
        raise DataError(f"{search.solver} cannot start, as the function is NaN or Inf at x0.")


def _minimize(f: Callable[[Array], float], start: Array, **arguments: Any) -> Any:
    from scipy.optimize import minimize

    with warnings.catch_warnings():  # the exit flag says what these do
        warnings.filterwarnings("ignore", module="scipy")
        return minimize(f, start, **arguments)


def simplex(search: Search) -> NoReturn:
    """fminsearch: the method of Nelder and Mead."""
    settings, first_simplex = search.settings, []
    search.details["algorithm"] = "Nelder-Mead simplex direct search"

    def f(x: Array) -> float:
        """MATLAB counts the first simplex as an iteration, which SciPy does not report."""
        value = search.value(x)
        if search.iteration < 1:
            first_simplex.append((x.copy(), value))
            if len(first_simplex) in (1, search.size + 1):
                search.report(*min(first_simplex, key=lambda corner: corner[1]))
        return value

    def report(intermediate_result: Any) -> None:
        search.report(intermediate_result.x, intermediate_result.fun)

    limits = {"xatol": settings.StepTolerance, "fatol": settings.FunctionTolerance}
    limits |= {"maxiter": _NO_LIMIT, "maxfev": _NO_LIMIT}
    found = _minimize(f, search.x, method="Nelder-Mead", callback=report, options=limits)
    search.x, search.fval = found.x, float(found.fun)
    raise Stop(1, "the simplex is within TolX and TolFun")


def _report_step(search: Search, x: Array, fval: float, minds_gain: bool = False) -> None:
    """Report an iteration, and stop if it moved or gained too little."""
    settings, step, gain = search.settings, np.abs(x - search.x), search.fval - fval
    length, length_before = float(np.linalg.norm(step)), search.details.get("stepsize", 0)
    search.details["stepsize"] = length
    search.report(x, fval, **{"Step size": length})
    if fval < getattr(settings, "ObjectiveLimit", -math.inf):
        raise Stop(-3, "the function fell below ObjectiveLimit, so it may have no minimum")
    if not 0 < length < length_before:  # steps may be short only since a trust region still is
        return
    if (step < settings.StepTolerance * (1 + np.abs(x))).all():
        raise Stop(2, "the last step is within StepTolerance")
    if minds_gain and 0 < gain < settings.FunctionTolerance * abs(fval):
        raise Stop(3, "the last gain is within FunctionTolerance")


_OPTIMAL = 1, "the gradient is within OptimalityTolerance, at a local minimum"


def descend(search: Search) -> NoReturn:
    """fminunc: a quasi-Newton method, or Newton's within a trust region."""
    f, settings = objective_of(search), search.settings
    _require_finite_start(search, f.value(search.x))
    tolerance = settings.OptimalityTolerance * max(1, np.abs(f.gradient(search.x)).max())
    has_region = settings.Algorithm == "trust-region"
    search.details["algorithm"] = settings.Algorithm
    search.state = lambda: {"gradient": f.gradient(search.x)}

    def report(x: Array) -> None:
        search.details["firstorderopt"] = steepest = np.abs(f.gradient(x)).max()
        is_optimal = steepest <= tolerance
        try:
            _report_step(search, x, f.value(x), minds_gain=has_region)
        except Stop as stop:
            raise (Stop(*_OPTIMAL) if is_optimal and stop.flag > 0 else stop) from None
        if is_optimal:
            raise Stop(*_OPTIMAL)

    report(search.x)
    method: dict[str, Any] = {"method": "BFGS", "options": {"gtol": 0, "maxiter": _NO_LIMIT}}
    if has_region:
        method |= {"method": "trust-ncg", "hess": "2-point"}
    elif settings.HessianApproximation == "lbfgs":
        method["method"] = "L-BFGS-B"
        method["options"] |= {"ftol": 0, "maxfun": _NO_LIMIT}
    _minimize(f.value, search.x, jac=f.gradient, callback=report, **method)
    raise Stop(5, "no step along the search direction lowers the function")


class Constraint(NamedTuple):
    """Values that must be at most 0, or else equal to 0, and their derivatives."""

    value: Callable[[Array], Array]
    jacobian: Callable[[Array], Array]
    is_equality: bool

    def violation(self, x: Array) -> float:
        values = self.value(x)
        return float((np.abs(values) if self.is_equality else values).max(initial=0))

    def for_scipy(self) -> dict[str, Any]:
        return {
            "type": "eq" if self.is_equality else "ineq",
            "fun": lambda x: -self.value(x),
            "jac": lambda x: -self.jacobian(x),
        }


def descend_within(search: Search, constraints: Sequence[Constraint] = ()) -> NoReturn:
    """fmincon: sequential quadratic programming, or an interior-point method."""
    f, settings = objective_of(search), search.settings
    _require_finite_start(search, f.value(search.x))
    is_interior = settings.Algorithm == "interior-point"
    search.details["algorithm"] = "interior-point" if is_interior else "sqp"

    def is_feasible(x: Array) -> bool:
        violation = max((constraint.violation(x) for constraint in constraints), default=0.0)
        search.details["constrviolation"] = violation
        return violation <= settings.ConstraintTolerance

    def report(x: Array, *_: Any) -> None:
        x = search.box.clipped(x)
        may_end = is_feasible(x)
        try:
            _report_step(search, x, f.value(x), minds_gain=settings.Algorithm == "active-set")
        except Stop as stop:
            if may_end or stop.flag in (0, -1):
                raise

    report(search.x)
    # SLSQP tests the change of the function, which near a minimum is the gradient's square.
    accuracy = min(settings.OptimalityTolerance**2, settings.ConstraintTolerance)
    limits = {"gtol": accuracy, "xtol": 1e-12} if is_interior else {"ftol": accuracy}
    found = _minimize(
        f.value,
        search.x,
        jac=f.gradient,
        method="trust-constr" if is_interior else "SLSQP",
        bounds=np.transpose(search.box),
        constraints=[constraint.for_scipy() for constraint in constraints],
        callback=report,
        options=limits | {"maxiter": _NO_LIMIT},
    )
    search.x = search.box.clipped(found.x)
    search.fval = f.value(search.x)
    if not is_feasible(search.x):
        raise Stop(-2, "it found no point that meets the constraints")
    if found.success:
        raise Stop(1, "it found a local minimum that meets the constraints")
    raise Stop(2, "it can make no further step from a point that meets the constraints")


def multipliers(search: Search, gradient: Array, constraints: Sequence[Constraint]) -> list[Array]:
    """Return Lagrange's multipliers of the lower bounds, the upper bounds and each constraint.

    Those of the constraints that hold the last point cancel its gradient. The others are 0.
    """
    from scipy.optimize import lsq_linear

    x, unit = search.x, np.eye(search.size)
    values = [search.box.low - x, x - search.box.high, *(c.value(x) for c in constraints)]
    slopes = np.vstack([-unit, unit, *(c.jacobian(x) for c in constraints)])
    counts = [len(part) for part in values]
    is_equality = np.repeat([False, False, *(c.is_equality for c in constraints)], counts)
    reach = _ACTIVE_WITHIN * np.abs(slopes) @ np.maximum(np.abs(x), 1)
    is_active = is_equality | (np.concatenate(values) >= -reach)
    found = np.zeros(len(slopes))
    if is_active.any():
        least = np.where(is_equality[is_active], -np.inf, 0)
        found[is_active] = lsq_linear(slopes[is_active].T, -gradient, (least, np.inf), "bvls").x
    return np.split(found, np.cumsum(counts)[:-1])


def fit_squares(search: Search) -> NoReturn:
    """lsqnonlin: a trust region that reflects at bounds, or Levenberg and Marquardt's method."""
    from scipy.optimize import least_squares

    f, settings, box = residuals_of(search), search.settings, search.box
    _require_finite_start(search, f.value(search.x))
    lacking = max(search.size - len(f.value(search.x)), 0)
    prefers_marquardt = settings.Algorithm == "levenberg-marquardt" or lacking  # as MATLAB does
    is_marquardt = prefers_marquardt and not box.has_bounds
    search.details["algorithm"] = (
        "levenberg-marquardt" if is_marquardt else "trust-region-reflective"
    )
    search.state = lambda: {"resnorm": search.fval, "residual": f.value(search.x)}
    # SciPy's Levenberg-Marquardt needs as many errors as variables, and zeros change no sum.
    padding = lacking if is_marquardt else 0

    # Its first trust region is as long as the start, so a start near 0 is moved away from there.
    shift = 1.0 if np.linalg.norm(search.x) < 1 else 0.0

    def unshifted(y: Array) -> Array:
        return box.clipped(y - shift)

    def jacobian(y: Array) -> Array:
        """SciPy asks for this once at each point that it accepts."""
        x = unshifted(y)
        if search.iteration < 0 or not np.array_equal(x, search.x):
            _report_step(search, x, f.value(x) @ f.value(x), minds_gain=True)
        return np.pad(f.jacobian(x), [(0, padding), (0, 0)])

    low = box.low + shift
    found = least_squares(
        lambda y: np.pad(f.value(unshifted(y)), (0, padding)),
        search.x + shift,
        jacobian,
        (low, np.maximum(box.high + shift, np.nextafter(low, math.inf))),
        method="lm" if is_marquardt else "trf",
        ftol=_EPS,
        xtol=_EPS,
        gtol=max(settings.OptimalityTolerance * 1e-4, _EPS),
        max_nfev=_NO_LIMIT,
    )
    search.x, search.fval = unshifted(found.x), 2 * float(found.cost)
    raise Stop(*_OPTIMAL) if found.status == 1 else Stop(2, "it can make no further step")
