"""A function that a network has chosen, with its parameters: `trainFcn` and `trainParam`, say."""

from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Any, NamedTuple

from nntoolbox import releases
from nntoolbox.dialect import a_struct, literal
from nntoolbox.errors import CallError, suggestion, warn
from nntoolbox.fields import Struct, listing, spelling, summary
from nntoolbox.functions.division import DIVIDERS
from nntoolbox.functions.performance import PERFORMANCES
from nntoolbox.functions.processing import PROCESSORS
from nntoolbox.functions.registry import Registry
from nntoolbox.model.data import is_empty
from nntoolbox.model.param_ranges import checks_of
from nntoolbox.releases import Release
from nntoolbox.training.learners import LEARNERS
from nntoolbox.training.trainers import TRAINERS

OLD_SPELLINGS = {"maxstep": "max_step", "minstep": "min_step"}
_WITHOUT_EFFECT = ["mem_reduc"]

ADAPTERS = Registry(
    "adapt function", {"adaptwb": Struct(defaults={}), "trains": Struct(defaults={"passes": 1})}
)


class Choice(NamedTuple):
    """`fcn` is a name, a user's own object, or empty. Like `param`, it is never changed."""

    fcn: Any = ""
    param: Mapping[str, Any] = {}
    assigned: frozenset[str] = frozenset()  # by the user


class ChoiceKind:
    """One sort of choice: the functions on offer, and the rules for their parameters."""

    def __init__(self, label: str, registry: Registry[Any], optional: bool = True) -> None:
        self.label = label
        self.registry = registry
        self._optional = optional

    def defaults(self, fcn: Any, release: Release) -> Mapping[str, Any]:
        """Return the parameters that a function takes, or none if it is unknown."""
        entry = self.registry.entries.get(fcn) if isinstance(fcn, str) else fcn
        defaults = getattr(entry, "defaults", {})
        return defaults(release) if callable(defaults) else defaults

    @cached_property
    def names(self) -> list[str]:
        """The parameters that any function of this kind takes."""
        today = releases.named(releases.TODAY)
        names = {name for fcn in self.registry.entries for name in self.defaults(fcn, today)}
        return sorted(names)

    def choose(self, given: Any, release: Release, **param: Any) -> Choice:
        """Return a function with its default parameters, but for those in `param`."""
        if self._optional and is_empty(given):
            return Choice()
        fcn = self.registry.choose(given)
        choice = Choice(fcn, self.defaults(fcn, release))
        return (
            self.assign(choice, param, release)._replace(assigned=frozenset()) if param else choice
        )

    def assign(self, choice: Choice, values: Any, release: Release) -> Choice:
        """Return the choice with some parameters changed. Only those that it takes are checked."""
        if not isinstance(values, Struct | Mapping):
            raise CallError(f"{self.label} must be {a_struct()}, but got {literal(values)}.")
        taken = self.defaults(choice.fcn, release)
        checks = checks_of(choice.fcn)
        param, assigned = dict(choice.param), set(choice.assigned)
        for given, value in dict(values).items():
            name = OLD_SPELLINGS.get(given.lower(), given)
            known = (
                name if name in param else spelling(name, [*param, *self.names, *_WITHOUT_EFFECT])
            )
            if known is None:
                hint = proper_place(name) or suggestion(name, taken) or suggestion(name, self.names)
                warn(f"{self.label}.{name} is not a parameter, and has no effect.{hint}")
            name = known or name
            check = checks.get(name) if name in taken else None
            param[name] = check(value, f"{self.label}.{name}") if check else value
            assigned.add(name)
        return Choice(choice.fcn, param, frozenset(assigned))


TRAIN = ChoiceKind("trainParam", TRAINERS)
PERFORM = ChoiceKind("performParam", PERFORMANCES)
DIVIDE = ChoiceKind("divideParam", DIVIDERS)
ADAPT = ChoiceKind("adaptParam", ADAPTERS)
LEARN = ChoiceKind("learnParam", LEARNERS)
PROCESS = ChoiceKind("processParams", PROCESSORS, optional=False)


def proper_place(name: str) -> str:
    """Return a hint that says which of a network's structs has a parameter, or nothing."""
    for kind in (TRAIN, PERFORM, DIVIDE, ADAPT):
        if known := spelling(name, kind.names):
            return f" Did you mean net.{kind.label}.{known}?"
    return ""


class Params(Struct):
    """The parameters of a choice, as they are in the network now. Assigning one changes it."""

    def __init__(
        self,
        kind: ChoiceKind,
        release: Release,
        read: Callable[[], Choice],
        write: Callable[[Choice], None],
    ) -> None:
        self.__dict__.update(_kind=kind, _release=release, _read=read, _write=write)

    @property
    def _fields(self) -> Mapping[str, Any]:  # type: ignore[override]
        return self._read().param

    def _spelling(self, name: str) -> str | None:
        return super()._spelling(OLD_SPELLINGS.get(name.lower(), name))

    def __setitem__(self, name: str, value: Any) -> None:
        self._write(self._kind.assign(self._read(), {name: value}, self._release))

    def __repr__(self) -> str:
        fcn = self._read().fcn
        taken = self._kind.defaults(fcn, self._release)
        lines = {x: summary(self[x]) + ("" if x in taken else "  (unused)") for x in self}
        return f"{self._kind.label} of {fcn or 'no function'}:\n{listing(lines) or '    (none)'}"

    def copy(self) -> Struct:  # type: ignore[override]
        """Return the values as a struct that is apart from the network."""
        return Struct(self._fields)

    def __reduce__(self) -> tuple[Any, ...]:
        return Struct, (dict(self),)
