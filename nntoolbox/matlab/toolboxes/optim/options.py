"""The options of the solvers, as an object or in the older structs."""

from collections.abc import Mapping, Sequence
from typing import Any

from nntoolbox.errors import CallError, SettingError, ToolboxError, warn
from nntoolbox.fields import listing, spelling
from nntoolbox.matlab.bridge import from_python, to_python
from nntoolbox.matlab.registry import Gives, builtin
from nntoolbox.matlab.runtime.lookup import handle_from
from nntoolbox.matlab.storable import storable
from nntoolbox.matlab.values.array import EMPTY, array, contents, fields_of, own, struct_of, wrap
from nntoolbox.matlab.values.bases import MatlabError, Opaque, Step
from nntoolbox.matlab.values.dtypes import class_of, is_text, kind_of, nd, text
from nntoolbox.matlab.values.handles import UserFunction, handle
from nntoolbox.matlab.values.nested_assignment import assign
from nntoolbox.optimisers.settings import (
    AMOUNT,
    COUNT,
    Formula,
    Option,
    Options,
    shared_options,
)
from nntoolbox.optimisers.solving import SOLVERS
from nntoolbox.options import Text, choose

_OF_ONE_NUMBER = {name: shared_options("notify")[name] for name in ("Display", "FunValCheck")}
_WATCHERS = "OutputFcn PlotFcns"

OPTIONS = {name: solver.options for name, solver in SOLVERS.items()} | {
    "fzero": Options("fzero", {"TolX": Option(AMOUNT, 2**-52), **_OF_ONE_NUMBER}, _WATCHERS),
    "fminbnd": Options(
        "fminbnd",
        {
            "TolX": Option(AMOUNT, 1e-4),
            "MaxIter": Option(COUNT, 500),
            "MaxFunEvals": Option(COUNT, 500),
            **_OF_ONE_NUMBER,
        },
        _WATCHERS,
    ),
}


def is_empty(value: Any) -> bool:
    return value is None or (not isinstance(value, Opaque) and not nd(value).size)


def is_options(value: Any) -> bool:
    return isinstance(value, SolverOptions) or (value is not None and kind_of(value) == "V")


def plain(value: Any) -> Any:
    """Return an option's value as the solvers read it. Our own functions become their names."""
    if isinstance(value, handle):
        is_users = value._is_anonymous or isinstance(value._target, UserFunction)
        return value if is_users else value._source
    if is_empty(value):
        return None
    if kind_of(value) == "O":
        return [plain(item) for item in contents(value)]
    return value if is_options(value) else to_python(value)


def _fields(options: Any) -> dict[str, Any]:
    """Return the options that an object or a struct sets."""
    if isinstance(options, SolverOptions):
        return dict(options._given)
    if is_empty(options):
        return {}
    if kind_of(options) != "V" or nd(options).size != 1:
        raise MatlabError(
            f"Expected options from optimoptions or optimset, but got a {class_of(options)}."
        )
    values = {name: nd(options)[name].item() for name in fields_of(nd(options))}
    return {name: value for name, value in values.items() if not is_empty(value)}


def _pairs(function: str, arguments: Sequence[Any]) -> list[tuple[str, Any]]:
    if len(arguments) % 2 or not all(map(is_text, arguments[::2])):
        raise CallError(f"{function} takes options as pairs of a name and a value.")
    return [(text(name), own(value)) for name, value in zip(arguments[::2], arguments[1::2])]


def _solver_named(function: str, value: Any, solvers: Sequence[str]) -> str:
    name = value._source if isinstance(value, handle) else text(value)
    if found := spelling(name, solvers):
        return found
    raise SettingError(f"{function} has no solver {name!r}. It takes: {', '.join(solvers)}.")


def _default(name: str, option: Option) -> Any:
    if isinstance(option.default, Formula):
        return wrap(option.default.text)
    is_function = name.endswith("Fcn") and option.default
    return handle_from(option.default) if is_function else from_python(option.default)


@storable("optimoptions")
class SolverOptions(Opaque):
    """What `optimoptions` makes. Its fields have today's names, and answer to the old ones too."""

    __slots__ = ("_given", "_solver")
    _class = "optim.options.SolverOptions"
    _given: dict[str, Any]
    _solver: str

    def __init__(self, solver: str, given: Mapping[str, Any]) -> None:
        object.__setattr__(self, "_solver", solver)
        object.__setattr__(self, "_given", dict(given))

    @classmethod
    def of(cls, solver: str, options: Any) -> "SolverOptions":
        """Read what a script passes to a solver."""
        made, table = cls(solver, {}), OPTIONS[solver]
        for name, value in _fields(options).items():
            is_own = spelling(name, [*table.spellings, *table.refused.split()])
            if not is_own and any(spelling(name, x.spellings) for x in OPTIONS.values()):
                warn(f"{name} is an option of another solver. It has no effect on {solver}.")
            else:
                made._set(name, value)
        return made

    def _set(self, spelt: str, value: Any) -> None:
        table = OPTIONS[self._solver]
        table.checked({spelt: plain(value)})
        for name in table.meant_by(spelt):
            self._given.pop(name, None)
            if not is_empty(value):
                self._given[name] = own(value)

    def _plain(self) -> dict[str, Any]:
        return {name: plain(value) for name, value in self._given.items()}

    def _copy(self) -> "SolverOptions":
        return SolverOptions(self._solver, self._given)

    def _names(self) -> list[str]:
        return list(OPTIONS[self._solver].known)

    def _stored(self) -> dict[str, Any]:
        return {"solver": wrap(self._solver), "given": struct_of(self._given)}

    @classmethod
    def _restored(cls, fields: Mapping[str, Any]) -> "SolverOptions":
        return cls.of(_solver_named("load", fields["solver"], list(OPTIONS)), fields["given"])

    def __reduce__(self) -> tuple[Any, ...]:
        return SolverOptions, (self._solver, self._given)

    def __getattr__(self, spelt: str) -> Any:
        if spelt.startswith("_"):
            raise AttributeError(spelt)
        table = OPTIONS[self._solver]
        name = table.meant_by(spelt)[0]
        return own(self._given[name]) if name in self._given else _default(name, table.known[name])

    def __setattr__(self, name: str, value: Any) -> None:
        self._set(name, own(value))

    def _assign(self, steps: Sequence[Step], value: Any) -> None:
        (bracket, name), *rest = steps
        if bracket != ".":
            raise MatlabError("Options are changed by name, as in options.Display = 'off'.")
        if rest:
            assign(whole := array(getattr(self, name)), rest, value)
        self._set(name, whole if rest else value)

    def __repr__(self) -> str:
        def shown(names: Sequence[str]) -> str:
            values = {name: getattr(self, name) for name in names}
            return listing({name: _one_line(value) for name, value in values.items()})

        others = [name for name in self._names() if name not in self._given]
        parts = [f"{self._solver} options:"]
        parts += [f"Set properties:\n{shown(list(self._given))}"] if self._given else []
        return "\n\n".join([*parts, f"Default properties:\n{shown(others)}"])


def _one_line(value: Any) -> str:
    return repr(struct_of({"x": value})).rpartition("x: ")[2].strip()


@builtin()
def optimoptions(solver: Any, *pairs: Any) -> SolverOptions:
    """Make a solver's options from names and values, as ``optimoptions('ga', 'Display', 'off')``.

    Given options in place of the solver's name, or after it, it changes a copy of those.
    """
    if isinstance(solver, SolverOptions):
        made = solver._copy()
    else:
        has_earlier = bool(pairs) and is_options(pairs[0])
        name = _solver_named("optimoptions", solver, list(SOLVERS))
        made, pairs = SolverOptions.of(name, pairs[0] if has_earlier else None), pairs[has_earlier:]
    for name, value in _pairs("optimoptions", pairs):
        made._set(name, value)
    return made


def _check_for_any(tables: Sequence[Options], name: str, value: Any) -> None:
    """A struct does not know its solver, so a value passes if any solver takes it."""
    errors = []
    for table in (table for table in tables if name in table.spellings):
        try:
            table.checked({name: plain(value)})
        except ToolboxError as error:
            errors.append(error)
        else:
            return
    raise errors[0]


def _option_struct(function: str, solvers: Sequence[str], arguments: Sequence[Any]) -> Any:
    """Make a struct with a field for each old name, from structs and then pairs, or a solver."""
    tables = [OPTIONS[solver]._replace(solver=function) for solver in solvers]
    field_of = {
        spelt: option.old_name or name
        for table in tables
        for name, option in table.known.items()
        for spelt in filter(None, (option.old_name, name))
    }
    if function == "optimset":  # the others end this name with an s
        field_of |= dict.fromkeys(["OutputFcn", "OutputFcns"], "OutputFcn")
    fields = dict.fromkeys(field_of.values(), EMPTY)
    if len(arguments) == 1 and (is_text(arguments[0]) or isinstance(arguments[0], handle)):
        known = OPTIONS[_solver_named(function, arguments[0], solvers)].known
        return struct_of(fields | {field_of[n]: _default(n, x) for n, x in known.items()})
    count = next((k for k, x in enumerate(arguments[:2]) if is_text(x)), min(len(arguments), 2))
    for earlier in arguments[:count]:
        fields |= {field_of.get(name, name): value for name, value in _fields(earlier).items()}
    old_names = list(dict.fromkeys(field_of.values()))
    refused = {name for table in tables for name in table.refused.split()} - field_of.keys()
    for spelt, value in _pairs(function, arguments[count:]):
        name = spelling(spelt, field_of) or choose(function, spelt, old_names, refused)
        _check_for_any(tables, name, value)
        fields[field_of[name]] = value
    return struct_of(fields)


@builtin(Gives.STRUCT)
def optimset(*arguments: Any) -> Any:
    """Make a struct of options for fzero, or for a solver whose name starts with fmin or lsq.

    It takes names and values, after any earlier struct. Options that are not given are ``[]``.
    A solver's name alone gives that solver's defaults.
    """
    solvers = ["fminsearch", "fminbnd", "fzero", "fminunc", "fmincon", "lsqnonlin", "lsqcurvefit"]
    return _option_struct("optimset", solvers, arguments)


@builtin(Gives.STRUCT)
def gaoptimset(*arguments: Any) -> Any:
    """Make a struct of options for ga, as optimset does."""
    return _option_struct("gaoptimset", ["ga"], arguments)


@builtin(Gives.STRUCT)
def psoptimset(*arguments: Any) -> Any:
    """Make a struct of options for patternsearch, as optimset does."""
    return _option_struct("psoptimset", ["patternsearch"], arguments)


@builtin(Gives.STRUCT)
def saoptimset(*arguments: Any) -> Any:
    """Make a struct of options for simulannealbnd, as optimset does."""
    return _option_struct("saoptimset", ["simulannealbnd"], arguments)


@builtin(also="gaoptimget psoptimget saoptimget")
def optimget(options: Any, name: str, default: Text = EMPTY) -> Any:
    """Return one option of a struct, or `default` if it is not set."""
    given = _fields(options)
    known = {spelt for table in OPTIONS.values() for spelt in table.spellings}
    return given.get(spelling(name, given) or choose("optimget", name, sorted(known)), default)
