"""`ga` and `particleswarm`, as Python programs call them."""

from collections.abc import Callable, Mapping
from typing import Any

from numpy.typing import ArrayLike

from nntoolbox.arrays import Array
from nntoolbox.errors import CallError
from nntoolbox.fields import Struct
from nntoolbox.optimisers.solving import new_search, origin, refuse_constraints, solve

Given = Mapping[str, Any] | Struct | None


def _outputs(
    solver: str,
    fun: Callable[[Array], Any],
    nvars: int,
    bounds: tuple[Any, Any],
    options: dict[str, Any],
    nargout: int,
) -> Any:
    if not callable(fun):
        raise CallError(f"{solver} takes the function to minimise first, but got {fun!r}.")
    last, most = (("Population", "Score"), 6) if solver == "ga" else ((), 4)
    if nargout not in range(1, most + 1):
        raise CallError(f"{solver} gives 1 to {most} outputs, but nargout is {nargout!r}.")
    search = new_search(solver, fun, origin(solver, nvars), bounds, options)
    outputs = *solve(search), *(search.state()[name] for name in last)
    return outputs[:nargout] if nargout > 1 else outputs[0]


def ga(
    fun: Callable[[Array], Any],
    nvars: int,
    A: ArrayLike | None = None,
    b: ArrayLike | None = None,
    Aeq: ArrayLike | None = None,
    beq: ArrayLike | None = None,
    lb: ArrayLike | None = None,
    ub: ArrayLike | None = None,
    nonlcon: None = None,
    options: Given = None,
    *,
    nargout: int = 2,
    **settings: Any,
) -> tuple[Any, ...]:
    """Minimise a function of a vector by a genetic algorithm.

    `rng` repeats a run, but its digits are not MATLAB's.

    Parameters
    ----------
    fun
        Takes a 1-D array of `nvars` values, and returns one number.
    A, b, Aeq, beq, nonlcon
        MATLAB's constraints, which are refused unless they are empty.
    lb, ub
        The bounds: one for each variable, or one for all.
    options, **settings
        MATLAB's options, in a dict or as keywords: ``PopulationSize``, ``MaxGenerations``,
        ``InitialPopulationMatrix``, ``FunctionTolerance``, ``Display``, ``PlotFcn`` and the
        others of docs/optimisers.md.

    Returns
    -------
    x, fval
        The best point and its value. With `nargout`, also ``exitflag``, ``output``,
        ``population`` and ``scores``.

    See Also
    --------
    particleswarm, setwb

    Examples
    --------
    >>> x, fval = ga(lambda v: sum((v - [1, 2]) ** 2), 2, lb=-5, ub=5, Display="off")
    >>> x.round(1)
    array([1., 2.])
    """
    refuse_constraints("ga", A=A, b=b, Aeq=Aeq, beq=beq, nonlcon=nonlcon)
    return _outputs("ga", fun, nvars, (lb, ub), dict(options or {}) | settings, nargout)


def particleswarm(
    fun: Callable[[Array], Any],
    nvars: int,
    lb: ArrayLike | None = None,
    ub: ArrayLike | None = None,
    options: Given = None,
    *,
    nargout: int = 2,
    **settings: Any,
) -> tuple[Any, ...]:
    """Minimise a function of a vector by a swarm of particles.

    `rng` repeats a run, but its digits are not MATLAB's.

    Parameters
    ----------
    fun
        Takes a 1-D array of `nvars` values, and returns one number.
    lb, ub
        The bounds: one for each variable, or one for all. Without them, the swarm starts
        between -1000 and 1000, which is too wide for a network's weights.
    options, **settings
        MATLAB's options, in a dict or as keywords: ``SwarmSize``, ``MaxIterations``,
        ``InitialPoints``, ``FunctionTolerance``, ``Display``, ``PlotFcn`` and the others of
        docs/optimisers.md.

    Returns
    -------
    x, fval
        The best point and its value. With `nargout`, also ``exitflag`` and ``output``.

    See Also
    --------
    ga, setwb

    Examples
    --------
    >>> from nntoolbox import newff, setwb
    >>> net, P, T = newff([[0, 3]], [1], ["purelin"]), [0, 1, 2, 3], [1, 3, 5, 7]
    >>> def error(wb):
    ...     return sum((setwb(net, wb)(P) - T) ** 2)
    >>> wb, fval = particleswarm(error, 2, -5, 5, Display="off")
    >>> wb.round(2)
    array([1., 2.])
    """
    given = dict(options or {}) | settings
    return _outputs("particleswarm", fun, nvars, (lb, ub), given, nargout)
