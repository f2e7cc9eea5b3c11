"""What is known of each variable at each point of compiled code.

The code is written in several drafts. A draft that learns something which its earlier lines
should have known, such as that a loop changes a variable's shape, marks the `Plan` as stale.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from nntoolbox.matlab.kinds import NOTHING, NUMBER, SCALAR, Kind
from nntoolbox.matlab.native.paths import Assigned, Path, is_local, value_at
from nntoolbox.matlab.native.slots import LOADED, Slot, slot_for
from nntoolbox.matlab.native.terms import NO_VALUE, SIZES, Refusal, Term, Writer, constant, scalar
from nntoolbox.matlab.syntax import tree
from nntoolbox.matlab.values.array import Matrix
from nntoolbox.matlab.values.bases import Value as Handle
from nntoolbox.native import Number, Value


class NoValueYet(Exception):
    """A statement reads a variable that has had no value so far, so its kind is not known."""


def real_kind(value: Any) -> Kind | None:
    """Return a value's kind, if compiled code can hold it."""
    if type(value) is Matrix:
        return Kind("double", value._data.shape)
    if isinstance(value, float | Handle) and (kind := Kind.of(value)).is_real:
        return kind
    return None


class Known(NamedTuple):
    """A variable at one point of the code."""

    kind: Kind | None = None
    is_certain: bool = False  # otherwise it may be undefined, or of a kind that is not compiled
    number: Number = None  # a scalar's value, if the code has that at hand

    @classmethod
    def of(cls, value: Any) -> "Known":
        kind = real_kind(value)
        return cls(kind, kind is not None)

    def join(self, other: "Known") -> "Known":
        if self is other:
            return self
        a, b = self.kind, other.kind
        is_same = type(self.number) is type(other.number) and self.number == other.number
        return Known(
            a.join(b) if a and b else a or b,
            self.is_certain and other.is_certain,
            self.number if is_same else None,
        )

    def admits(self, value: Any) -> bool:
        if value is None or self.kind is None:
            return False
        kind = NUMBER if isinstance(value, float) else real_kind(value)
        if kind != self.kind and not (kind and self.kind.admits(kind)):
            return False
        if self.number is None or isinstance(self.number, Value):
            return True
        return float(value).hex() == float(self.number).hex()


Flow = dict[Path, Known]  # what differs from the start


@dataclass
class Lessons:
    """What earlier runs of some code have shown. Each compilation starts from these."""

    at_start: Flow = field(default_factory=dict)
    after: dict[tree.Node, Flow] = field(default_factory=dict)  # for each ordinary statement
    varying: set[Path] = field(default_factory=set)  # these cannot be taken as constants
    retried: set[tree.Node] = field(default_factory=set)  # these met new variables, or growth
    ordinary: dict[tree.Node, str] = field(default_factory=dict)  # with the reasons
    whole_loops: set[tree.Node] = field(default_factory=set)  # ordinary, body and all
    draws_ahead: bool = True  # false if ordinary code keeps drawing from the same generator
    _made: dict[tree.Node, Any] = field(default_factory=dict)

    def made(self, origin: tree.Node, make: Callable[[], Any]) -> Any:
        """Return a statement that is made from a part of another. It is the same one each time."""
        return self._made.get(origin) or self._made.setdefault(origin, make())


def widen(flow: Flow, path: Path, known: Known) -> None:
    flow[path] = flow.get(path, known).join(known)


class Usage(NamedTuple):
    """What a variable's slot must allow."""

    kind: Kind
    is_written: bool = False
    is_indexed: bool = False  # assigned through subscripts
    is_tested: bool = False  # its state is looked at, since it may have no value


class Assumption(NamedTuple):
    """Something about a value that was built into the code, such as a function's name."""

    path: Path
    describe: Callable[[Any], Any]
    description: Any


class Plan:
    """All that the drafts of one compilation have found.

    `ws` is the workspace as the code will find it, and `earlier` is as it was once left.
    """

    def __init__(
        self, ws: Any, earlier: Any, statements: Sequence[tree.Node], lessons: Lessons
    ) -> None:
        self.earlier = earlier
        self.ws, self.lessons, self.assigned = ws, lessons, Assigned(statements)
        self.mentioned = {x.id for x in tree.walk(*statements) if isinstance(x, tree.Name)}
        self.counters = _counters_of(statements[0]) if statements else set()
        self.usage: dict[Path, Usage] = {}
        self.at_start: Flow = {}
        self.carried: dict[Any, Flow] = {}  # what each loop's passes hand on
        self.draws: frozenset[str] = frozenset()  # rand, randn, or both
        self.is_stale = True

    def seen_at(self, path: Path) -> Any:
        """Return a value that a variable has had, if any is known."""
        if is_local(path):
            return None
        value = value_at(self.ws, path)
        return value_at(self.earlier, path) if value is None else value

    def start_of(self, path: Path) -> Known:
        """Return what a variable is when the code is entered."""
        if is_local(path):
            return Known()
        if path not in self.at_start:
            value = value_at(self.ws, path)
            widen(self.lessons.at_start, path, Known.of(value))
            known = self.lessons.at_start[path]
            is_setting = not self.assigned.changes(path) and path not in self.lessons.varying
            if is_setting and isinstance(value, float) and known == Known.of(value):
                whole = constant(value)
                known = known._replace(number=whole if type(whole) is int else None)
            self.at_start[path], self.is_stale = known, True
        return self.at_start[path]


def _counters_of(loop: tree.Node) -> set[str]:
    """Return the variables that may count a loop's passes: its own, and those set in each."""
    if not isinstance(loop, tree.For | tree.While):
        return set()
    own = {loop.variable.id} if isinstance(loop, tree.For) else set()
    return own | tree.assigned_names([x for x in loop.body if isinstance(x, tree.Assign)])


class Variables:
    """The variables of one draft. `flow` is None at a point that cannot be reached."""

    def __init__(self, code: Writer, plan: Plan) -> None:
        self.code, self.plan = code, plan
        self.flow: Any = {}
        self.slots: dict[Path, Slot] = {}
        self.assumptions: list[Assumption] = []

    def known(self, path: Path) -> Known:
        start = self.plan.start_of(path)
        return self.flow.get(path, start)

    def joined(self, flows: Iterable[Flow | None]) -> Flow | None:
        """Return what is known where several ways meet."""
        if not (reached := [flow for flow in flows if flow is not None]):
            return None
        result, *others = reached
        start = self.plan.start_of
        for other in others:
            result = {
                path: (result.get(path) or start(path)).join(other.get(path) or start(path))
                for path in result | other
            }
        return result

    def _allow(self, path: Path, kind: Kind, **uses: bool) -> Usage:
        before = self.plan.usage.get(path)
        old = before or Usage(self.plan.start_of(path).kind or kind)
        usage = old._replace(kind=old.kind.join(kind), **uses)
        if usage != before:
            self.plan.usage[path], self.plan.is_stale = usage, True
            self.slots.pop(path, None)
        return usage

    def slot(self, path: Path, kind: Kind, **uses: bool) -> Slot:
        """Return a variable's slot, which must allow this kind and these fields of `Usage`."""
        usage = self._allow(path, kind, **uses)
        if path not in self.slots:
            self.slots[path] = slot_for(self.code, path, usage.kind, usage.is_indexed)
        return self.slots[path]

    def present(self, path: Path) -> tuple[Slot, Kind]:
        """Return the slot and the kind of a variable that must have a value."""
        kind, is_certain, _ = self.known(path)
        if kind is None:
            raise NoValueYet
        if not is_certain:
            self.code.guard(self.slot(path, kind, is_tested=True).state[0] >= LOADED, NO_VALUE)
        return self.slot(path, kind), kind

    def read(self, path: Path, may_be_empty: bool = False) -> Term:
        known = self.known(path)
        if known.kind and known.number is not None:
            self.slot(path, known.kind)
            return scalar(known.number, known.kind.class_name)
        slot, kind = self.present(path)
        if kind.or_empty:
            actual = slot.read((None,) * len(kind.shape), kind.class_name)
            if may_be_empty:
                return actual
            self.code.guard(actual.shape[0] + actual.shape[1] > 0, SIZES)
        return slot.read(kind.shape, kind.class_name)

    def assign(self, path: Path, value: Term) -> None:
        """Assign a value that is a scalar, or that has been copied."""
        self.slot(path, value.kind, is_written=True).assign(value)
        number = value.at((0, 0)) if value.shape == SCALAR else None
        self.flow[path] = Known(value.kind, True, number)

    def assume(self, path: Path, describe: Callable[[Any], Any], is_renewable: bool = False) -> Any:
        """Return a description of a value, and have it checked whenever it may have changed.

        If it `is_renewable`, a new value is likely to have the same description.
        """
        is_replaced = self.plan.assigned.replaces(path) and not is_renewable
        if is_replaced or path in self.plan.lessons.varying:
            raise Refusal(f"{path[0]} is not a real array, and it changes")
        assumption = Assumption(path, describe, describe(value_at(self.plan.ws, path)))
        if assumption not in self.assumptions:
            self.assumptions.append(assumption)
        return assumption.description

    # Loops, and statements that run the ordinary way

    def enter_loop(self, key: Any, assigned: Assigned) -> Flow:
        """Move to the top of a loop's body, and return what is known there."""
        flow = {
            path: known._replace(number=None) if assigned.changes(path) else known
            for path, known in self.flow.items()
        }
        for path, carried in self.plan.carried.setdefault(key, {}).items():
            flow[path] = (flow.get(path) or self.plan.start_of(path)).join(carried)
        self.flow = dict(flow)
        return flow

    def repeat_loop(self, key: Any, top: Flow) -> None:
        """Note what is known at the end of a pass, since the top must allow for that too."""
        for path, known in (self.joined([top, self.flow]) or {}).items():
            if known != (top.get(path) or self.plan.start_of(path)):
                self.plan.carried[key][path], self.plan.is_stale = known, True

    def pass_ordinary(self, node: tree.Node, run: tree.Node, sees_all: bool) -> None:
        """Move past a statement, of which the ordinary way has `run` all or a part."""
        assigned, taught = Assigned([run]), self.plan.lessons.after.get(node, {})
        for path in [*self.plan.at_start]:
            known = self.known(path)
            if assigned.changes(path):
                seen = Known.of(self.plan.seen_at(path))
                loose = Known(seen.kind and seen.kind.of_any_size(), seen.is_certain)
                is_new = isinstance(run, tree.Assign | tree.Declare) and assigned.replaces(path)
                known = loose if is_new and loose.kind else loose.join(known)
            elif sees_all and isinstance(known.number, Value):
                known = known._replace(number=None)
            self.flow[path] = known = known.join(taught.get(path, known))
            if known.kind:
                self._allow(path, known.kind)

    def as_target(self, path: Path) -> Kind:
        """Return the kind of a variable that is assigned through subscripts, which create it."""
        kind, is_certain, _ = self.known(path)
        return kind if kind and is_certain else (kind or NOTHING).join(NOTHING)
