"""Compiles MATLAB's statements. One that cannot be compiled becomes a call of the ordinary way."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from nntoolbox.matlab.kinds import ShapeError
from nntoolbox.matlab.native.assignments import Assignments
from nntoolbox.matlab.native.callees import Finder, Reach, reach_of
from nntoolbox.matlab.native.calls import Calls
from nntoolbox.matlab.native.draws import Draws
from nntoolbox.matlab.native.expressions import Expressions, Scope, as_term
from nntoolbox.matlab.native.paths import is_local
from nntoolbox.matlab.native.resuming import (
    ENDINGS,
    FIRST_EXIT,
    STOPPED,
    Exit,
    Loop,
    Ordinary,
    Rest,
)
from nntoolbox.matlab.native.terms import NO_VALUE, Refusal, Writer, scalar
from nntoolbox.matlab.native.variables import Flow, NoValueYet, Plan, Variables
from nntoolbox.matlab.syntax import tree
from nntoolbox.matlab.syntax.tree import Node, Statement
from nntoolbox.matlab.values.names import from_attribute
from nntoolbox.native import Number, Value

Then = Rest | Loop | None

_SHOWN = "it shows its result, since it has no semicolon"
_BRANCH_SHARE = 0.1  # how often a branch is guessed to run
# What it costs to cross between compiled and ordinary code, in nodes that take as long to run
_NODES_PER_CALL, _NODES_PER_VARIABLE = 6, 3
_MOST_NODES = 4000  # beyond this, compiling takes longer than it is likely to save


@dataclass
class Junction:
    """A place in the code that several ways lead to, with what is known along each."""

    label: str
    flows: list[Flow | None] = field(default_factory=list)


class Statements:
    """Writes one draft. `loop` compiles a loop, and `callback` makes an `Ordinary` callable."""

    loop: Callable[[Any, Then], None]

    def __init__(self, plan: Plan, callback: Callable[[Ordinary], Callable[[], int]]) -> None:
        self.plan, self._callback = plan, callback
        self.code = Writer(self._status_for)
        self.variables = Variables(self.code, plan)
        names = {
            *map(from_attribute, [*vars(plan.ws), *plan.ws._frame.inputs]),
            *plan.assigned.roots,
        }
        # These are built into the code, unless they have varied.
        self.counts = {
            name: getattr(plan.ws._frame, name)
            for name in ({"nargin", "nargout"} & plan.mentioned) - names
            if plan.ws._frame.name and (name,) not in plan.lessons.varying
        }
        scope = Scope(Finder(plan.ws), names)
        scope.bound |= {name: scalar(count) for name, count in self.counts.items()}
        self.expressions = Expressions(self.variables, scope)
        self.draws = Draws(self.code, plan.draws)
        self.calls = Calls(self.expressions, self.draws, self._function_body)
        self._assignments = Assignments(self.expressions)
        self.exits: list[Exit] = []
        self.ordinary: list[Ordinary] = []
        self.jumps: dict[str, Junction] = {}  # where break, continue and return lead
        self.frequency = 1.0  # a guess at how often this point is reached
        self.saving = self.overhead = 0.0  # in nodes of the tree, weighted by that
        self._current: tuple[Statement, Rest]  # what is redone if a guard fails
        self._statuses: dict[str, int] = {}
        self._refusals: list[str] = []  # those met inside the function that is being inlined

    @property
    def is_inlined(self) -> bool:
        return self.expressions.scope.call is not None

    def pays(self, is_function: bool) -> bool:
        """Whether the code is likely to be quicker. A function crosses into it at each call."""
        variables = sum(not is_local(path) for path in self.variables.slots)
        entering = 2 * _NODES_PER_CALL + _NODES_PER_VARIABLE * variables
        return self.saving > self.overhead + entering * is_function

    def _status_for(self, reason: str) -> int:
        if reason not in self._statuses:
            self._statuses[reason] = FIRST_EXIT + len(self.exits)
            self.exits.append(Exit(*self._current, reason))
        return self._statuses[reason]

    # Ways through the code

    def junction(self) -> Junction:
        return Junction(self.code.label())

    def go_to(self, junction: Junction, condition: Number = True) -> None:
        if condition is False or self.variables.flow is None:
            return
        junction.flows.append(dict(self.variables.flow))
        self.code.jump(junction.label, condition)
        if condition is True:
            self.variables.flow = None

    def arrive_at(self, junction: Junction) -> None:
        self.code.place(junction.label)
        self.variables.flow = self.variables.joined([self.variables.flow, *junction.flows])

    @contextmanager
    def leading(self, frequency: float = 1.0, jumps: Mapping[str, Junction] = {}) -> Iterator[None]:
        """Compile a block that is reached `frequency` times as often, and whose jumps go there."""
        before = self.frequency, self.jumps
        self.frequency, self.jumps = self.frequency * frequency, {**self.jumps, **jumps}
        try:
            yield
        finally:
            self.frequency, self.jumps = before

    def attempt(self, node: Statement, then: Then, compile_: Callable[[], Any]) -> Any:
        """Compile the part of a statement that has guards.

        Returns the result, or a `Refusal` if the ordinary way must do it. Where neither can, the
        code gives up, and what follows cannot be reached.
        """
        variables, nodes = self.variables, self.expressions.nodes
        before = dict(variables.flow), dict(variables.slots)
        if not self.is_inlined:
            self._current, self._statuses = (node, Rest([node], then)), {}
        try:
            if reason := self.plan.lessons.ordinary.get(node):
                raise Refusal(reason)
            if nodes > _MOST_NODES:
                raise Refusal("the loop is very long")
            with self.code.attempt():
                result = compile_()
        except (Refusal, ShapeError, NoValueYet) as error:
            (variables.flow, variables.slots), self.expressions.nodes = before, nodes
            reason = str(error) or NO_VALUE
            if not self.is_inlined and not isinstance(error, NoValueYet):
                return Refusal(reason)
            self._refusals.append(f"{reason} ({node.place})")
            self.code.give_up(reason)
            self.variables.flow = None
            return None
        if not self.is_inlined:
            self.draws.keep()
            self.saving += self.frequency * (self.expressions.nodes - nodes + 1)
        return result

    def call_ordinary(self, ordinary: Ordinary) -> Value:
        """Have the ordinary way run a statement, and return how that ended."""
        scope = self.expressions.scope
        ordinary.reach = reach_of(
            ordinary.statement, self.plan.seen_at, scope.variables, scope.find
        )
        sees_all = ordinary.reach is Reach.EVERYTHING
        self.variables.pass_ordinary(ordinary.node, ordinary.statement, sees_all)
        ordinary.expected = dict(self.variables.flow)
        self.ordinary.append(ordinary)
        moved = self.plan.usage if sees_all else tree.mentioned_names([ordinary.statement])
        self.overhead += self.frequency * (_NODES_PER_CALL + _NODES_PER_VARIABLE * len(moved))
        ending = self.code.call_python(self._callback(ordinary))
        self.code.require(ending < STOPPED, STOPPED)
        return ending

    # Statements

    def block(self, statements: Sequence[Statement], then: Then) -> None:
        for k, statement in enumerate(statements):
            if self.variables.flow is None:
                break
            self.statement(statement, Rest(statements[k + 1 :], then))

    def statement(self, node: Statement, then: Then) -> None:
        match node:
            case tree.Comment() | tree.Function():
                pass
            case tree.Declare("global", names) if self.is_inlined and all(
                self.expressions.path_of(tree.Name(name)) == (name,) for name in names
            ):
                pass
            case tree.Jump(word):
                self.jump(word)
            case tree.If():
                self._if(node, then)
            case tree.For() | tree.While():
                self.loop(node, then)
            case tree.Switch():
                branches = self.attempt(node, then, partial(self._cases, node))
                if isinstance(branches, Refusal):
                    self.whole_ordinary(node, str(branches), then)
                elif branches:
                    self._branches(branches, then)
            case _:
                if refusal := self.attempt(node, then, partial(self._simple, node)):
                    self.whole_ordinary(node, str(refusal), then)
                elif isinstance(node, tree.Assign) and node.shown:
                    self._show(node, then)

    def _simple(self, node: Statement) -> None:
        match node:
            case tree.Assign() if node.shown and (self.is_inlined or node.targets[1:]):
                raise Refusal(_SHOWN)
            case tree.Assign():
                return self._assignments.compile(node)
            case tree.Evaluate(value) if isinstance(name := tree.root(value), tree.Name):
                raise Refusal(f"{name.id} is not compiled")
            case tree.Evaluate():
                raise Refusal("it sets ans")
        raise Refusal(f"{getattr(node, 'word', type(node).__name__.lower())} is not compiled")

    def _show(self, node: tree.Assign, then: Then) -> None:
        showing = partial(tree.Evaluate, tree.root(node.targets[0]), place=node.place, shown=True)
        if self.variables.flow is not None:
            self.whole_ordinary(self.plan.lessons.made(node, showing), _SHOWN, then)

    def jump(self, word: str, condition: Number = True) -> None:
        if word in self.jumps:
            return self.go_to(self.jumps[word], condition)
        self.code.require(self.code.negated(condition), ENDINGS.index(word))
        if condition is True:
            self.variables.flow = None
        return None

    def whole_ordinary(self, node: Statement, reason: str, then: Then) -> None:
        ending = self.call_ordinary(Ordinary(node, node, reason, then))
        for word in {x.word: None for x in tree.walk(node) if isinstance(x, tree.Jump)}:
            self.jump(word, ending.equals(ENDINGS.index(word)))

    def _function_body(self, function: tree.Function) -> None:
        if any(isinstance(statement, tree.Function) for statement in function.body):
            raise Refusal(f"{function.name} has nested functions")
        end, met = self.junction(), len(self._refusals)
        with self.leading(jumps=dict.fromkeys(["return", "break", "continue"], end)):
            self.block(function.body, None)
        self.arrive_at(end)
        if self.variables.flow is None:
            raise Refusal(f"in {function.name}, {self._refusals[met:][-1]}")

    # Branches

    def _if(self, node: tree.If, then: Then) -> None:
        first, *others = node.branches
        made = self.plan.lessons.made
        if others and others[0].test:
            otherwise = [made(first, lambda: tree.If(others, place=others[0].place))]
        else:
            otherwise = others[0].body if others else []
        condition = first.test
        assert condition
        test = self.attempt(node, then, partial(self.expressions.condition, condition))
        if isinstance(test, Refusal):
            asking = made(node, partial(_as_jump, first))
            ordinary = Ordinary(node, asking, str(test), Rest(otherwise, then))
            ordinary.if_true = Rest(first.body, then)
            test = self.call_ordinary(ordinary) > 0
        self._branches([(test, first.body), (True, otherwise)], then)

    def _branches(self, branches: Sequence[tuple[Number, Sequence[Statement]]], then: Then) -> None:
        end = self.junction()
        for test, body in branches:
            if self.variables.flow is None:
                break
            following = self.junction()
            self.go_to(following, self.code.negated(test))
            with self.leading(_BRANCH_SHARE if isinstance(test, Value) else 1.0):
                self.block(body, then)
            self.go_to(end)
            self.arrive_at(following)
        self.arrive_at(end)

    def _cases(self, node: tree.Switch) -> list[tuple[Number, Sequence[Statement]]]:
        """Return each branch's test and body."""
        subject = self.expressions.operand(node.value)
        if not isinstance(subject, str):
            subject = self.code.number(as_term(subject))

        def matches(case: Node) -> Number:
            if isinstance(case, tree.Brackets) and case.braces:
                found: Number = False
                for choice in (choice for row in case.rows for choice in row):
                    found = found | matches(choice)
                return found
            if isinstance(case, tree.Text):
                return isinstance(subject, str) and subject == case.value
            if not all(isinstance(x, tree.Number | tree.Unary) for x in tree.walk(case)):
                raise Refusal("a case is not written out")
            number = self.expressions.number(case)
            return not isinstance(subject, str) and self.code.equal(subject, number)

        return [(not branch.test or matches(branch.test), branch.body) for branch in node.branches]


def _as_jump(branch: tree.Branch) -> tree.If:
    """Return a statement that ends with a jump if a branch's test holds."""
    place = branch.place
    body: list[Statement] = [tree.Jump("continue", place=place)]
    return tree.If([tree.Branch(branch.test, body, place=place)], place=place)
