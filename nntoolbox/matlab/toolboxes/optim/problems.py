"""A script's call of a solver, with its functions put in the form that the solvers call."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from nntoolbox import fields
from nntoolbox.arrays import Array, Indices, shape_text
from nntoolbox.errors import UnsupportedError, warn
from nntoolbox.matlab.bridge import from_python
from nntoolbox.matlab.runtime.lookup import callable_of
from nntoolbox.matlab.toolboxes.optim.options import SolverOptions, is_empty, is_options
from nntoolbox.matlab.toolboxes.optim.plotting import record_charts
from nntoolbox.matlab.values.array import contents, struct_of, wrap
from nntoolbox.matlab.values.bases import MatlabError
from nntoolbox.matlab.values.dtypes import class_of, flat, floats, is_text, kind_of, nd, truth
from nntoolbox.matlab.values.handles import Function, handle
from nntoolbox.optimisers.genetic_operators import Population
from nntoolbox.optimisers.search import Search
from nntoolbox.optimisers.solving import Method, new_search, solve


def real(value: Any, what: str) -> Array:
    """Return a value's numbers as doubles."""
    if is_text(value) or kind_of(value) not in "fiub":
        kind = "complex number" if kind_of(value) == "c" else class_of(value)
        raise MatlabError(f"{what} must be real numbers, but got a {kind}.")
    return floats(value).astype(float, copy=False)


def _with_parameters(function: Any, parameters: Sequence[Any]) -> tuple[Function, Sequence[Any]]:
    """Read a handle, a name, or a cell of one and its further arguments."""
    if kind_of(function) == "O" and nd(function).size:
        function, *parameters = *contents(function), *parameters
    if not (is_text(function) or kind_of(function) == "?"):
        raise MatlabError(f"Expected a function, such as @cost, but got a {class_of(function)}.")
    return callable_of(function), parameters


def _as_struct(state: fields.Struct, shape: tuple[int, ...]) -> Any:
    """Return a solver's state with each vector lying as MATLAB has it."""
    shapes: dict[str, tuple[int, ...]]
    shapes = dict.fromkeys(["Score", "swarmfvals", "gradient", "residual"], (-1, 1))
    shapes |= dict.fromkeys(["x", "bestx"], shape)
    values = dict(state)
    for name in shapes.keys() & values:
        values[name] = np.reshape(values[name], shapes[name], order="F")
    return struct_of(values)


class Problem:
    """A script's function of a point, which has the shape of `start`, with its options."""

    def __init__(
        self, solver: str, function: Any, start: Array, options: Any, parameters: Sequence[Any] = ()
    ) -> None:
        self.solver, self.start, self._given_function = solver, start, function
        self._call, self._parameters = _with_parameters(function, parameters)
        self._options = SolverOptions.of(solver, options)

    def shaped(self, x: Array) -> Any:
        """Return a point as the script's, or several as rows, or as columns if a point is one."""
        if x.ndim == 2:
            return wrap(x if len(self.start) == 1 else x.T)
        return wrap(x.reshape(self.start.shape, order="F"))

    def _value(self, x: Array) -> Any:
        result = self._call(self.shaped(x), *self._parameters)
        return float(result) if isinstance(result, float) else self._numbers(result)

    def _value_and_derivatives(self, x: Array) -> list[Array]:
        return [*map(self._numbers, self._call(self.shaped(x), *self._parameters, nargout=2))]

    def _numbers(self, result: Any) -> Array:
        return real(result, f"What the function gives to {self.solver}")

    def _bound(self, name: str, given: Any, missing: float) -> Array | None:
        """As MATLAB does, leave the last variables free if there are too few bounds."""
        if is_empty(given):
            return None
        values, size = flat(real(given, name)), self.start.size
        if len(values) != size:
            rest = "The other variables have none" if len(values) < size else "The rest are unused"
            warn(
                f"{self.solver} has {size} variables, but {name} has {len(values)} bounds. {rest}."
            )
        return np.append(values, np.full(size, missing))[:size]

    def search(self, lb: Any = None, ub: Any = None) -> Search:
        bounds = self._bound("lb", lb, -np.inf), self._bound("ub", ub, np.inf)
        options = self._for_solver(self._options)
        search = new_search(self.solver, self._value, flat(self.start), bounds, options)
        if getattr(search.settings, "SpecifyObjectiveGradient", False):
            search.function = self._value_and_derivatives
        return search

    def outputs(self, search: Search, method: Method | None = None) -> tuple[Any, ...]:
        """Run a search, and return x, fval, exitflag and output."""
        x, fval, flag, output = solve(search, record_charts, method)
        return self.shaped(x), fval, float(flag), from_python(output)

    def _for_solver(self, options: SolverOptions) -> dict[str, Any]:
        """Return options as plain values, with an adapter around each of the user's functions."""
        adapters: dict[str, Callable[..., Any]] = {
            "OutputFcn": self._watching,
            "CreationFcn": self._creating,
            "FitnessScalingFcn": _scaling,
            "SelectionFcn": _selecting,
            "CrossoverFcn": self._crossing,
            "MutationFcn": self._mutating,
        }

        def adapted(name: str, value: Any) -> Any:
            if isinstance(value, list):
                is_hybrid = name == "HybridFcn" and len(value) == 2 and is_options(value[1])
                if is_hybrid:
                    return [value[0], self._for_solver(SolverOptions.of(*value))]
                return [adapted(name, item) for item in value]
            if isinstance(value, handle) and name in adapters:
                return lambda *arguments: adapters[name](value, options, *arguments)
            return value

        return {name: adapted(name, value) for name, value in options._plain().items()}

    def _watching(
        self, call: handle, options: SolverOptions, state: fields.Struct, stage: str, *more: Any
    ) -> bool:
        """Call an output function as its solver does in MATLAB, and tell whether it says stop."""
        values, solver = _as_struct(state, self.start.shape), options._solver
        is_changed: Any = False
        if solver == "ga":
            values.StopFlag = ""
            after, _, is_changed = call(options, values, stage, *more, nargout=3)
            is_changed = truth(is_changed).any() or not all(
                np.array_equal(nd(getattr(after, name)), nd(getattr(values, name)))
                for name in ("Population", "Score")
            )
            stops = not is_empty(after.StopFlag)
        elif solver in ("patternsearch", "simulannealbnd"):
            first = (values, options) if solver == "patternsearch" else (options, values)
            stops, _, is_changed = call(*first, stage, *more, nargout=3)
        elif solver == "particleswarm":
            stops = call(values, stage, *more)
        else:
            stops = call(values.x, values, stage, *more, *self._parameters)
        if truth(is_changed).any():
            raise UnsupportedError(
                f"An OutputFcn can watch {solver} or stop it, but cannot change its run."
            )
        return bool(truth(stops).any())

    def _creating(
        self, call: handle, options: SolverOptions, count: int, population: Population, *more: Any
    ) -> Array:
        in_use = _in_use(options, population)
        made = call(self.start.size, self._given_function, in_use, *more)
        return real(made, "What CreationFcn gives")[:count]

    def _breeding(
        self, options: SolverOptions, parents: Indices, population: Population
    ) -> list[Any]:
        return [parents + 1.0, _in_use(options, population), self.start.size, self._given_function]

    def _crossing(
        self, call: handle, options: SolverOptions, parents: Indices, now: Population, *more: Any
    ) -> Array:
        first = self._breeding(options, parents, now)
        made = call(*first, now.scores[:, np.newaxis], now.members, *more)
        return real(made, "What CrossoverFcn gives")

    def _mutating(
        self, call: handle, options: SolverOptions, parents: Indices, now: Population, *more: Any
    ) -> Array:
        first = self._breeding(options, parents, now)
        state = _as_struct(fields.Struct(now.search.state()), self.start.shape)
        made = call(*first, state, now.scores[:, np.newaxis], now.members, *more)
        return real(made, "What MutationFcn gives")


class CurveProblem(Problem):
    """The errors of a script's curve, ``fun(x, xdata)``, from `ydata`."""

    def fitted_to(self, xdata: Any, ydata: Array) -> "CurveProblem":
        curve = self._call

        def errors(x: Any, *parameters: Any, nargout: int = 1) -> Any:
            given = curve(x, xdata, *parameters, nargout=nargout)
            values = self._numbers(given[0] if nargout > 1 else given)
            if values.shape != ydata.shape:
                raise MatlabError(
                    f"The function gives {shape_text(values.shape)} values to lsqcurvefit, but "
                    f"ydata is {shape_text(ydata.shape)}."
                )
            return (values - ydata, given[1]) if nargout > 1 else values - ydata

        self._call = errors
        return self


def _in_use(options: SolverOptions, population: Population) -> SolverOptions:
    """Return ga's options with numbers for the defaults that depend on the problem."""
    settings = vars(population.search.settings)
    values = {name: settings[name] for name in ("PopulationSize", "EliteCount", "MaxGenerations")}
    values["InitialPopulationRange"] = np.array(population.first_range)
    return SolverOptions("ga", options._given | {name: wrap(x) for name, x in values.items()})


def _scaling(call: handle, _: SolverOptions, scores: Array, count: int, *more: Any) -> Array:
    return flat(real(call(scores[:, np.newaxis], count, *more), "What FitnessScalingFcn gives"))


def _selecting(
    call: handle, options: SolverOptions, shares: Array, count: int, *more: Any
) -> Indices:
    chosen = call(shares[:, np.newaxis], count, options, *more)
    parents = flat(real(chosen, "What SelectionFcn gives")) - 1
    if len(parents) != count or not np.isin(parents, np.arange(len(shares))).all():
        raise MatlabError(f"SelectionFcn must give {count} numbers from 1 to {len(shares)}.")
    return parents.astype(np.intp)
