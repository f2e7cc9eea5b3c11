"""Compiles MATLAB's expressions into terms."""

import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import nntoolbox.matlab.kinds as kinds
from nntoolbox.matlab.kinds import SCALAR, Shape
from nntoolbox.matlab.native import arrays, subscripts
from nntoolbox.matlab.native.callees import Finder
from nntoolbox.matlab.native.formulas import SIGNS, apply_formula
from nntoolbox.matlab.native.paths import Local, Path, is_cell, is_local, value_at
from nntoolbox.matlab.native.reductions import is_true
from nntoolbox.matlab.native.subscripts import Subscript
from nntoolbox.matlab.native.terms import Refusal, Term, constant, scalar, stored
from nntoolbox.matlab.native.variables import Variables, real_kind
from nntoolbox.matlab.syntax import tree
from nntoolbox.matlab.syntax.tree import Node
from nntoolbox.matlab.values.array import Struct
from nntoolbox.matlab.values.dtypes import class_of, kind_of, shape_of, text
from nntoolbox.matlab.values.handles import handle
from nntoolbox.matlab.values.subscripts import progression
from nntoolbox.native import Number, Value

_DECIMAL = re.compile(r"[\d.]+([eEdD][+-]?\d+)?")


class Reference(NamedTuple):
    """A value that stays in the workspace, such as a struct, a cell or a function handle."""

    path: Path


class Named(NamedTuple):
    """The handle ``@name``, with the finder of the place where it was written."""

    name: str
    find: Finder


Operand = Term | Reference | Named | str


@dataclass
class Scope:
    """The names of the code that is being compiled, or of a function that is inlined in it."""

    find: Finder
    variables: Collection[str]
    call: object = None  # None in the outermost scope
    bound: dict[str, Operand] = field(default_factory=dict)  # arguments that never change
    ends: list[Callable[[], Number]] = field(default_factory=list)  # what ``end`` stands for

    def root(self, name: str) -> Any:
        return name if self.call is None else Local(self.call, name)

    def has(self, node: Node) -> bool:
        """Whether a node is a variable, or a part of one."""
        name = tree.root(node)
        return isinstance(name, tree.Name) and (name.id in self.bound or name.id in self.variables)


def _layout_of(value: Any) -> tuple[str, Shape] | None:
    return None if value is None else (class_of(value), shape_of(value))


def _text_of(value: Any) -> str | None:
    is_row = value is not None and kind_of(value) == "U" and shape_of(value)[:-1] == (1,)
    return text(value) if is_row else None


class Expressions:
    """Compiles the expressions of the current `scope`. It leaves calls to `outputs_of`."""

    outputs_of: Callable[[Node, int], Sequence[Operand]]

    def __init__(self, variables: Variables, scope: Scope) -> None:
        self.variables, self.code, self.scope = variables, variables.code, scope
        self.nodes = 0  # how many have been compiled

    def term(self, node: Node) -> Term:
        """Compile an expression that must give real numbers."""
        return as_term(self.operand(node))

    def number(self, node: Node) -> Number:
        return self.code.number(self.term(node))

    def operand(self, node: Node, may_be_empty: bool = False) -> Operand:
        self.nodes += 1
        match node:
            case tree.Number(digits) if _DECIMAL.fullmatch(digits):
                return scalar(constant(float(digits.lower().replace("d", "e"))))
            case tree.Text(words, False):
                return words
            case tree.FunctionRef(function) if not self.scope.has(function):
                return Named(function.id, self.scope.find)
            case tree.End() if self.scope.ends:
                return scalar(self.scope.ends[-1]())
            case tree.Unary("'" | ".'", operand):
                return arrays.transposed(self.term(operand))
            case tree.Unary(operator, operand):
                return apply_formula(self.code, SIGNS[operator], self.term(operand))
            case tree.Binary("&&" | "||"):
                return scalar(self.condition(node), "logical")
            case tree.Binary(operator, left, right):
                return arrays.operated(self.code, operator, self.term(left), self.term(right))
            case tree.Range():
                values = self.range(node)
                return values if isinstance(values, Term) else values.term(self.code)
            case tree.Brackets(rows, False):
                return arrays.bracketed(self.code, [[*map(self.term, row)] for row in rows])
            case tree.Name(name) if name in self.scope.bound:
                value = self.scope.bound[name]
                return self.held_at(value.path, may_be_empty) if type(value) is Reference else value
            case tree.Name() | tree.Field() | tree.Index() if path := self.path_of(node):
                return self.held_at(path, may_be_empty)
            case tree.Index(base, arguments, False) if self.is_array(base):
                source = self.term(base)
                return subscripts.read(self.code, source, self.subscripts(source.shape, arguments))
            case tree.Name() | tree.Index(_, _, False):
                return self.outputs_of(node, 1)[0]
        raise Refusal(f"it has {_DESCRIPTIONS.get(type(node), 'an unusual expression')}")

    def range(self, node: tree.Range) -> arrays.Progression | Term:
        first = self.number(node.first)
        step = self.number(node.step) if node.step else 1
        last = self.number(node.last)
        if float not in (type(first), type(step)):
            return arrays.progression(self.code, first, step, last)
        if Value in map(type, (first, step, last)) or not step:
            raise Refusal("a range has fractions")
        self.code.limit((last - first) / step)
        values = progression(first, step, last)
        return stored(self.code.pointer_to(values), (1, len(values)))

    def condition(self, node: Node, is_operand: bool = False) -> Number:
        """Compile the test of an ``if`` or a ``while``, where ``&`` and ``|`` short-circuit too."""
        if not (isinstance(node, tree.Binary) and node.operator in ("&&", "||", "&", "|")):
            term = self.term(node)
            return (
                self.code.truth(self.code.number(term)) if is_operand else is_true(self.code, term)
            )
        code, needs_both = self.code, "&" in node.operator
        first = self.condition(node.left, is_operand=True)
        if not isinstance(first, Value):
            return self.condition(node.right, is_operand=True) if first == needs_both else first
        result = code.variable(first)
        with code.when(first if needs_both else ~first):
            result.value = self.condition(node.right, is_operand=True)
        return result.value

    # Variables and their parts

    def held_at(self, path: Path, may_be_empty: bool = False) -> Operand:
        """Return what a variable, or a fixed part of one, holds."""
        value = None if is_local(path) else value_at(self.variables.plan.ws, path)
        if value is None and len(path) > 1:
            raise Refusal(f"a part of {path[0]} is missing, or is not in a plain struct or cell")
        seen = self.variables.plan.seen_at(path)
        if seen is None or real_kind(seen) or self.variables.known(path).kind:
            return self.variables.read(path, may_be_empty)
        if value is None:
            raise Refusal(f"{path[0]} is not a real array")
        if type(value) is Struct or is_cell(value) or isinstance(value, handle):
            return Reference(path)
        if _text_of(value) is not None:
            return self.variables.assume(path, _text_of)
        raise Refusal(f"{path[0]} holds a value of class {kinds.Kind.of(value).class_name}")

    def _workspace_value(self, node: Node) -> Any:
        """Return the value of a variable or of its part now, unless compiled code holds it."""
        path = self.path_of(node)
        if not path or is_local(path) or self.variables.known(path).kind:
            return None
        return value_at(self.variables.plan.ws, path)

    def is_array(self, node: Node) -> bool:
        """Whether parentheses after this hold subscripts, and not arguments."""
        if isinstance(node, tree.Name) and type(self.scope.bound.get(node.id)) is Named:
            return False
        return self.scope.has(node) and not isinstance(self._workspace_value(node), handle)

    def path_of(self, node: Node) -> Path | None:
        """Return the path of a variable or of a fixed part of one, and otherwise None."""
        match node:
            case tree.Name(name) if name in self.scope.bound:
                value = self.scope.bound[name]
                return value.path if type(value) is Reference else None
            case tree.Name(name) if name in self.scope.variables:
                return (self.scope.root(name),)
            case tree.Field(base, str(name)) if self.scope.has(base):
                return (*self._container(base), name)
            case tree.Index(base, arguments, True) if self.scope.has(base):
                if not is_cell(self._workspace_value(base)):
                    raise Refusal("it has braces on what is not a cell of the workspace")
                return self._element(self._container(base), arguments)
            case tree.Index(base, arguments) if type(self._workspace_value(base)) is Struct:
                path = self._container(base)
                element = self._element(path, arguments)
                return path if self.shape_at(path) == SCALAR else element
        return None

    def shape_at(self, path: Path) -> Shape:
        """Return the shape of a cell or a struct array, which is built into the code."""
        return self.variables.assume(path, _layout_of, is_renewable=True)[1]

    def _container(self, node: Node) -> Path:
        path = self.path_of(node)
        usage = self.variables.plan.usage.get(path or ())
        if not path or is_local(path) or (usage and usage.is_written):
            raise Refusal("it uses a struct or a cell that is made or changed as a whole")
        return path

    def _element(self, path: Path, arguments: Sequence[Node]) -> Path:
        shape = self.shape_at(path)
        lengths, position = subscripts.extents(shape, len(arguments) or 1), 0
        for subscript, length in reversed([*zip(self.subscripts(shape, arguments), lengths)]):
            k = self.code.number(subscript) if isinstance(subscript, Term) else None
            if type(k) is not int or not 0 < k <= length:
                break
            position = position * length + k - 1
        else:
            if arguments:
                return (*path, position)
        raise Refusal(f"the subscript of the cell or struct array {path[0]} is not fixed")

    def subscripts(self, shape: Shape, arguments: Sequence[Node]) -> list[Subscript]:
        """Compile the subscripts of an array of this shape."""
        chosen: list[Subscript] = []
        for k, argument in enumerate(arguments):
            self.scope.ends.append(lambda k=k: subscripts.extents(shape, len(arguments))[k])  # type: ignore[misc]
            try:
                if isinstance(argument, tree.Range):
                    chosen.append(self.range(argument))
                else:
                    chosen.append(None if isinstance(argument, tree.Colon) else self.term(argument))
            finally:
                self.scope.ends.pop()
        return chosen


def as_term(operand: Operand) -> Term:
    if isinstance(operand, Term):
        return operand
    if isinstance(operand, Reference):
        raise Refusal(f"it uses the whole of {operand.path[0]}")
    raise Refusal("it uses text" if isinstance(operand, str) else "it makes a function handle")


_DESCRIPTIONS = {
    tree.Number: "a number that is not a real double",
    tree.Text: "a string",
    tree.Brackets: "a cell",
    tree.Lambda: "a new function handle",
    tree.FunctionRef: "a new function handle",
    tree.Field: "a field that is not fixed",
}
