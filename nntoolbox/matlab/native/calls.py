"""Compiles calls: of our functions by their tables, and of the user's by inlining them."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import takewhile

from nntoolbox.matlab.native import functions
from nntoolbox.matlab.native.arrays import reshaped
from nntoolbox.matlab.native.callees import Callee, are_global, callee_of
from nntoolbox.matlab.native.draws import Draws
from nntoolbox.matlab.native.expressions import (
    Expressions,
    Named,
    Operand,
    Reference,
    Scope,
    as_term,
)
from nntoolbox.matlab.native.paths import Captured, Local, Path
from nntoolbox.matlab.native.terms import SIZES, Refusal, Term, scalar
from nntoolbox.matlab.syntax import tree
from nntoolbox.matlab.syntax.tree import Node

_DEEPEST = 6  # calls within calls


class Calls:
    """`compile_body` compiles the statements of a function, in the scope that is current."""

    def __init__(
        self, expressions: Expressions, draws: Draws, compile_body: Callable[[tree.Function], None]
    ) -> None:
        self._expressions, self._draws, self._compile_body = expressions, draws, compile_body
        self._code, self._variables = expressions.code, expressions.variables
        self._active: list[Node] = []
        self.passes: tuple[int, ...] = ()  # which pass of each unrolled loop is being compiled
        self.globals: set[str] = set()  # those that inlined functions read
        expressions.outputs_of = self.outputs_of

    def outputs_of(self, node: Node, nargout: int) -> Sequence[Operand]:
        """Compile a call, with or without parentheses."""
        expressions, scope = self._expressions, self._expressions.scope
        is_index = isinstance(node, tree.Index) and not node.braces
        base, given = (node.base, node.arguments) if is_index else (node, [])  # type: ignore[attr-defined]
        if scope.has(base) and is_index:
            function = expressions.operand(base)
        elif isinstance(base, tree.Name) and not scope.has(base):
            function = base.id
        else:
            raise Refusal("it takes several values from what is not a function")
        if isinstance(function, str) and scope.has(base):
            raise Refusal("it uses text")
        callee, owner = self._callee(function)
        if callee.reason or not (callee.definition or _is_compiled(callee.name)):
            raise Refusal(callee.reason or f"{callee.name} is not compiled")
        looks_at_shape = callee.name in functions.MEASURES and not callee.definition
        arguments = [expressions.operand(x, may_be_empty=looks_at_shape) for x in given]
        return self._call(node, callee, owner, arguments, nargout)

    def _callee(self, function: Operand) -> tuple[Callee, Path]:
        """Return the function that a name or a handle means, and the handle's path."""
        if isinstance(function, str):
            return self._expressions.scope.find(function), ()
        if isinstance(function, Named):
            return function.find(function.name), ()
        path = function.path if isinstance(function, Reference) else None
        if not path or not (callee := self._variables.assume(path, callee_of)):
            raise Refusal("it calls what is not a plain function")
        return callee, path

    def _call(
        self, node: Node, callee: Callee, owner: Path, arguments: list[Operand], nargout: int
    ) -> Sequence[Operand]:
        if callee.reason:
            raise Refusal(callee.reason)
        if callee.definition is None:
            return self._builtin(node, callee.name, arguments, nargout)
        if callee.definition in self._active or len(self._active) == _DEEPEST:
            raise Refusal(f"{callee.name} is recursive, or is called too deeply")
        values = [self._code.cheap(x) if isinstance(x, Term) else x for x in arguments]
        if isinstance(callee.definition, tree.Lambda):
            return self._anonymous(node, callee, owner, values, nargout)
        return self._inlined(node, callee, values, nargout)

    def _builtin(
        self, node: Node, name: str, arguments: list[Operand], nargout: int
    ) -> Sequence[Operand]:
        match name, arguments:
            case "feval", [function, *rest]:
                return self._call(node, *self._callee(function), rest, nargout)
            case "bsxfun", [Named(known_as) as function, _, _] if (
                known_as in functions.OPERATOR_NAMES
            ):
                return self._call(node, *self._callee(function), arguments[1:], nargout)
            case "norm", [Term() as x, "fro"]:
                arguments = [reshaped(self._code, x, (x.size, 1))]
            case "sum" | "mean", [Term() as x, "all"]:
                arguments = [reshaped(self._code, x, (x.size, 1))]
            case "strcmp", [str(a), str(b)] if nargout == 1:
                return [scalar(a == b)]
            case "strcmpi", [str(a), str(b)] if nargout == 1:
                return [scalar(a.lower() == b.lower())]
            case "rand" | "randn" | "randi", _ if nargout == 1:
                return [self._random(name, [*map(as_term, arguments)])]
            case _, [Reference(path), *rest] if name in functions.MEASURES:
                arguments = [Term(self._expressions.shape_at(path), lambda _: 0.0), *rest]
        return functions.call(self._code, name, arguments, nargout)

    def _random(self, name: str, arguments: list[Term]) -> Term:
        code, plan, drawn = self._code, self._variables.plan, name.replace("randi", "rand")
        if not plan.lessons.draws_ahead:
            raise Refusal("it draws random numbers by turns with code that is not compiled")
        if drawn not in plan.draws:
            plan.draws, plan.is_stale = plan.draws | {drawn}, True
            return code.lazy(
                functions.shape_from(code, arguments[name == "randi" :]), _any, "double"
            )
        if name != "randi":
            shape = functions.shape_from(code, arguments)
            return code.computed(shape, lambda _: self._draws.draw(name), "double")
        if not arguments or arguments[0].size not in (1, 2):
            raise Refusal("randi is not compiled in this form")
        limits = [code.small_whole(arguments[0].linear_at(k)) for k in range(arguments[0].size)]
        low, high = [1, *limits][-2:]
        code.guard(low <= high, SIZES)

        def integer(_: object) -> object:
            return low + code.integer(self._draws.draw("rand") * (high - low + 1))

        return code.computed(functions.shape_from(code, arguments[1:]), integer, "double")

    @contextmanager
    def _inside(self, node: Node, callee: Callee, variables: set[str]) -> Iterator[Scope]:
        assert callee.definition
        outer = self._expressions.scope
        scope = Scope(outer.find.within(callee), variables, (outer.call, node, self.passes))
        self._expressions.scope = scope
        self._active.append(callee.definition)
        try:
            yield scope
        finally:
            self._expressions.scope = outer
            self._active.pop()

    def _anonymous(
        self, node: Node, callee: Callee, owner: Path, values: list[Operand], nargout: int
    ) -> Sequence[Operand]:
        definition = callee.definition
        assert isinstance(definition, tree.Lambda)
        if len(values) != len(definition.parameters) or "varargin" in definition.parameters:
            raise Refusal("an anonymous function is not given one value for each input")
        with self._inside(node, callee, set()) as scope:
            scope.bound |= {name: Reference((*owner, Captured(name))) for name in callee.captured}
            scope.bound |= zip(definition.parameters, values)
            if nargout > 1:
                return self.outputs_of(definition.body, nargout)
            return [self._expressions.operand(definition.body)]

    def _globals_of(self, function: tree.Function) -> set[str]:
        """Return the globals that a function begins by declaring. The workspace must have them."""
        heading = takewhile(lambda x: isinstance(x, tree.Comment | tree.Declare), function.body)
        names = {
            name
            for x in heading
            if isinstance(x, tree.Declare) and x.word == "global"
            for name in x.names
        }
        if names & {*function.parameters, *function.outputs} or not are_global(
            self._variables.plan.ws, names
        ):
            raise Refusal(f"{function.name} has globals that its caller does not declare")
        if names & tree.assigned_names([x for x in function.body if type(x) is not tree.Declare]):
            raise Refusal(f"{function.name} changes a global")
        self.globals |= names
        return names

    def _inlined(
        self, node: Node, callee: Callee, values: list[Operand], nargout: int
    ) -> Sequence[Operand]:
        function, variables = callee.definition, self._variables
        assert isinstance(function, tree.Function)
        parameters, outputs = function.parameters, function.outputs
        if {"varargin", "varargout"} & {*parameters, *outputs}:
            raise Refusal(f"{callee.name} has varargin or varargout")
        if len(values) > len(parameters) or nargout > len(outputs):
            raise Refusal(f"{callee.name} is called with too many inputs or outputs")
        assigned = tree.assigned_names(function.body)
        shared = self._globals_of(function)
        with self._inside(node, callee, (assigned | {*parameters, *outputs}) - shared) as scope:
            scope.bound |= {name: Reference((name,)) for name in shared}
            counts = {"nargin": len(values), "nargout": nargout}
            scope.bound |= {k: scalar(n) for k, n in counts.items() if k not in scope.variables}
            for path, usage in [*variables.plan.usage.items()]:
                if type(path[0]) is Local and path[0].call == scope.call and usage.is_tested:
                    variables.slot(path, usage.kind).clear()
            for name, value in zip(parameters, values):
                if name in assigned:
                    variables.assign((scope.root(name),), self._code.settled(as_term(value)))
                else:
                    scope.bound[name] = value
            self._compile_body(function)
            results = [self._expressions.operand(tree.Name(name)) for name in outputs[:nargout]]
        for name in scope.variables:
            variables.flow.pop((scope.root(name),), None)
        return results


def _is_compiled(name: str) -> bool:
    special = ("feval", "bsxfun", "strcmp", "strcmpi", "rand", "randn", "randi")
    return name in functions.FUNCTIONS or name in functions.FORMULAS or name in special


def _any(_: object) -> float:
    """Stands for a draw, in a draft that is already stale."""
    return 0.5
