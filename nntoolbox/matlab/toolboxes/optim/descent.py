"""The solvers that find the minimum nearest to a start."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from nntoolbox.arrays import Array, shape_text
from nntoolbox.errors import UnsupportedError
from nntoolbox.matlab.registry import builtin
from nntoolbox.matlab.runtime.lookup import callable_of
from nntoolbox.matlab.toolboxes.optim.options import is_empty
from nntoolbox.matlab.toolboxes.optim.problems import CurveProblem, Problem, real
from nntoolbox.matlab.values.array import struct_of, wrap
from nntoolbox.matlab.values.bases import MatlabError
from nntoolbox.matlab.values.dtypes import flat
from nntoolbox.optimisers import derivatives, local
from nntoolbox.optimisers.search import Search

_HESSIAN_STEP = 1e-4  # longer than a gradient's, since the gradient may itself be an estimate


@builtin()
def fminsearch(function: Any, start: Any, options: Any = None, *parameters: Any) -> tuple[Any, ...]:
    """Find a minimum near a start, by the simplex method of Nelder and Mead.

    ``[x, fval, exitflag, output] = fminsearch(fun, x0, options)``. Further arguments go to fun.
    """
    problem = Problem("fminsearch", function, real(start, "x0"), options, parameters)
    return problem.outputs(problem.search())


@builtin()
def fminunc(
    function: Any, start: Any, options: Any = None, *parameters: Any, nargout: int = 1
) -> tuple[Any, ...]:
    """Find a minimum of a smooth function near a start.

    ``[x, fval, exitflag, output, grad, hessian] = fminunc(fun, x0, options)``. With the option
    'GradObj' or 'SpecifyObjectiveGradient', fun gives its gradient as a second output.
    """
    problem = Problem("fminunc", function, real(start, "x0"), options, parameters)
    outputs = problem.outputs(search := problem.search())
    if nargout <= len(outputs):
        return outputs
    f, x = derivatives.objective_of(search), search.x
    gradient = f.gradient(x)
    if nargout == 5:
        return *outputs, gradient[:, np.newaxis]
    return *outputs, gradient[:, np.newaxis], _hessian(f.gradient, search)


def _hessian(gradient: Callable[[Array], Array], search: Search) -> Array:
    x = search.x
    steps = _HESSIAN_STEP * np.maximum(np.abs(x), 1)
    hessian = derivatives.differences(gradient, x, gradient(x), search.box, steps, is_central=True)
    return (hessian + hessian.T) / 2


def _linear(A: Any, b: Any, size: int, is_equality: bool) -> Iterator[local.Constraint]:
    if is_empty(A) and is_empty(b):
        return
    left, right = ("Aeq", "beq") if is_equality else ("A", "b")
    rows, limits = real(A, left), flat(real([] if b is None else b, right))
    if rows.shape != (len(limits), size):
        raise MatlabError(
            f"{left} needs a row for each of the {len(limits)} values of {right}, and {size} "
            f"columns, but is {shape_text(rows.shape)}."
        )
    yield local.Constraint(lambda x: rows @ x - limits, lambda _: rows, is_equality)


def _nonlinear(
    problem: Problem, search: Search, nonlcon: Any, parameters: Sequence[Any]
) -> Iterator[local.Constraint]:
    """Give the inequalities and the equalities of ``[c, ceq] = nonlcon(x)``, from shared calls."""
    if is_empty(nonlcon):
        return
    call, has_gradients = callable_of(nonlcon), search.settings.SpecifyConstraintGradient

    def parts(x: Array) -> list[Array]:
        given = call(problem.shaped(x.copy()), *parameters, nargout=4 if has_gradients else 2)
        return [real(part, "What nonlcon gives") for part in given]

    def joined(x: Array) -> Any:
        found = parts(x)
        values = np.append(flat(found[0]), flat(found[1]))
        if not has_gradients:
            return values
        return values, np.hstack([part.reshape(len(x), -1) for part in found[2:] if part.size]).T

    def rows_of(whole: Callable[[Array], Array], rows: slice) -> Callable[[Array], Array]:
        return lambda x: whole(x)[rows]

    f, (c, ceq, *_) = derivatives.Smooth(search, joined, has_gradients), parts(search.x)
    for part, rows in [(c, slice(c.size)), (ceq, slice(c.size, None))]:
        if part.size:
            yield local.Constraint(
                rows_of(f.value, rows), rows_of(f.jacobian, rows), rows.stop is None
            )


@builtin()
def fmincon(
    function: Any,
    start: Any,
    A: Any,
    b: Any,
    Aeq: Any = None,
    beq: Any = None,
    lb: Any = None,
    ub: Any = None,
    nonlcon: Any = None,
    options: Any = None,
    *parameters: Any,
    nargout: int = 1,
) -> tuple[Any, ...]:
    """Find a minimum near a start, where A*x <= b, Aeq*x = beq and lb <= x <= ub.

    The outputs are x, fval, exitflag, output, lambda, grad and the Lagrangian's hessian.
    ``[c, ceq] = nonlcon(x)`` gives values that must be at most 0, and values that must be 0.
    """
    problem = Problem("fmincon", function, real(start, "x0"), options, parameters)
    search = problem.search(lb, ub)
    linear = [
        *_linear(A, b, search.size, is_equality=False),
        *_linear(Aeq, beq, search.size, is_equality=True),
    ]
    constraints = [*linear, *_nonlinear(problem, search, nonlcon, parameters)]
    outputs = problem.outputs(search, lambda run: local.descend_within(run, constraints))
    if nargout <= len(outputs):
        return outputs
    f = derivatives.objective_of(search)
    gradient = f.gradient(search.x)
    lower, upper, *others = local.multipliers(search, gradient, constraints)
    named = dict.fromkeys(
        ["eqlin", "eqnonlin", "ineqlin", "lower", "upper", "ineqnonlin"], lower[:0]
    )
    named |= {"lower": lower, "upper": upper}
    for constraint, values in zip(constraints, others):
        kind = "eq" if constraint.is_equality else "ineq"
        named[kind + ("lin" if constraint in linear else "nonlin")] = values
    outputs += struct_of({n: x[:, np.newaxis] for n, x in named.items()}), gradient[:, np.newaxis]

    def of_lagrangian(x: Array) -> Array:
        return f.gradient(x) + sum(m @ c.jacobian(x) for m, c in zip(others, constraints))

    return outputs if nargout <= len(outputs) else (*outputs, _hessian(of_lagrangian, search))


@builtin()
def lsqnonlin(
    function: Any,
    start: Any,
    lb: Any = None,
    ub: Any = None,
    options: Any = None,
    *parameters: Any,
    nargout: int = 1,
) -> tuple[Any, ...]:
    """Minimise the sum of the squares of the errors that a function gives.

    ``[x, resnorm, residual, exitflag, output, lambda, jacobian] = lsqnonlin(fun, x0, lb, ub,
    options)``
    """
    _refuse_constraints("lsqnonlin", options, parameters)
    problem = Problem("lsqnonlin", function, real(start, "x0"), options, parameters)
    return _least_squares(problem, lb, ub, nargout)


@builtin()
def lsqcurvefit(
    function: Any,
    start: Any,
    xdata: Any,
    ydata: Any,
    lb: Any = None,
    ub: Any = None,
    options: Any = None,
    *parameters: Any,
    nargout: int = 1,
) -> tuple[Any, ...]:
    """Find the x for which fun(x, xdata) is nearest to ydata, with the outputs of lsqnonlin."""
    _refuse_constraints("lsqcurvefit", options, parameters)
    problem = CurveProblem("lsqcurvefit", function, real(start, "x0"), options, parameters)
    return _least_squares(problem.fitted_to(wrap(xdata), real(ydata, "ydata")), lb, ub, nargout)


def _refuse_constraints(solver: str, options: Any, parameters: Sequence[Any]) -> None:
    if is_empty(options) and parameters:
        raise UnsupportedError(f"{solver} takes the bounds lb and ub, and no other constraints.")


def _least_squares(problem: Problem, lb: Any, ub: Any, nargout: int) -> tuple[Any, ...]:
    x, resnorm, flag, output = problem.outputs(search := problem.search(lb, ub))
    if nargout <= 2:
        return x, resnorm
    residual = search.function(search.x.copy())
    residual = residual[0] if search.settings.SpecifyObjectiveGradient else residual
    if nargout <= 5:
        return x, resnorm, residual, flag, output
    jacobian = derivatives.residuals_of(search).jacobian(search.x)
    gradient = 2 * np.ravel(residual, order="F") @ jacobian
    # The method stays just inside a bound, so one holds if a step down the gradient passes it.
    target = search.x - gradient
    pulls = {
        "lower": np.where(target < search.box.low, gradient, 0),
        "upper": np.where(target > search.box.high, -gradient, 0),
    }
    multipliers = struct_of({side: pull[:, np.newaxis] for side, pull in pulls.items()})
    return x, resnorm, residual, flag, output, multipliers, jacobian
