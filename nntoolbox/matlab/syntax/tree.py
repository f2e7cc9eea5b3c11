"""The syntax tree of a MATLAB file."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple, dataclass_transform


class Place(NamedTuple):
    file: Path
    line: int

    def __str__(self) -> str:
        return f"{self.file.name}:{self.line}" if self.file.suffix else f"line {self.line}"


@dataclass_transform(field_specifiers=(field,))
class Node:
    """Each subclass is a dataclass that compares by identity."""

    def __init_subclass__(cls) -> None:
        dataclass(eq=False)(cls)


def children(node: Node) -> Iterator[Node]:
    def within(value: Any) -> Iterator[Node]:
        for item in value:
            if isinstance(item, Node):
                yield item
            elif type(item) is list:
                yield from within(item)

    return within(vars(node).values())


def walk(*nodes: Node) -> Iterator[Node]:
    """Give the nodes and all below them, in the order of the source."""
    stack = list(reversed(nodes))
    while stack:
        node = stack.pop()
        yield node
        stack += reversed(list(children(node)))


# Expressions


class Number(Node):
    text: str


class Text(Node):
    value: str
    is_string: bool = False  # in double quotes


class Name(Node):
    id: str
    role: str = "function"  # or "variable", or the "parameter" of an anonymous function
    group: int = 0  # tells apart the unrelated uses of one variable

    @property
    def key(self) -> str:
        return f"{self.id} {self.group}" if self.group else self.id


class End(Node):
    pass


class Colon(Node):
    pass


class Skipped(Node):
    """``~`` among outputs."""


class Unary(Node):
    operator: str  # transposes too
    operand: Node


class Binary(Node):
    operator: str
    left: Node
    right: Node


class Range(Node):
    first: Node
    step: Node | None
    last: Node


class Index(Node):
    """Subscripts, or the arguments of a call."""

    base: Node
    arguments: list[Node]
    braces: bool = False
    is_command: bool = False  # as in: hold on


class Field(Node):
    base: Node
    name: str | Node


class Brackets(Node):
    rows: list[list[Node]]
    braces: bool = False
    tall: bool = False  # the rows were on lines of their own


class Lambda(Node):
    parameters: list[str]
    body: Node
    source: str


class FunctionRef(Node):
    name: Name


class Inherited(Node):
    """``name@Parent``: a superclass's method, or its constructor if `name` is the new object."""

    name: str
    parent: str


class Unsupported(Node):
    reason: str


def root(node: Node) -> Node:
    """Return the ``s`` of ``s.a(k).b``."""
    while isinstance(node, Index | Field):
        node = node.base
    return node


def as_call(node: Node) -> tuple[str, list[Node]] | None:
    """Return the name and arguments, if this calls a function by its name."""
    arguments: list[Node] = []
    if isinstance(node, Index) and not node.braces:
        arguments, node = node.arguments, node.base
    return (node.id, arguments) if isinstance(node, Name) and node.role == "function" else None


def has_range(subscripts: list[Node]) -> bool:
    return any(isinstance(subscript, Colon | Range) for subscript in subscripts)


def is_comma_list(node: Node) -> bool:
    """Whether this stands for several values, as ``c{:}`` does."""
    return isinstance(node, Index) and node.braces and has_range(node.arguments)


def may_be_list(node: Node) -> bool:
    """Whether this takes what a struct or a cell holds, which may be any number of values."""
    return isinstance(node, Field) or (isinstance(node, Index) and node.braces)


def may_be_empty(values: Node) -> bool:
    """Whether a ``for`` loop over these may make no pass."""
    match values:
        case Range(Number(first), None | Number("1"), Number(last)) if (first + last).isdigit():
            return int(first) > int(last)
    return True


def dotted_name(node: Node) -> str | None:
    """Return ``a.b.c`` as text, if it is no more than that."""
    if isinstance(node, Field) and isinstance(node.name, str):
        return (base := dotted_name(node.base)) and f"{base}.{node.name}"
    return node.id if isinstance(node, Name) else None


def _is_same_place(read: Node, target: Node) -> bool:
    """Whether both are one variable, or one part of it that names and numbers pick out."""
    match read, target:
        case Name(), Name():
            return (read.id, read.role) == (target.id, "variable")
        case Number(), Number():
            return read.text == target.text
        case Field(base, str(name)), Field():
            return name == target.name and _is_same_place(base, target.base)
        case Index(base, arguments, braces), Index():
            is_alike = (braces, len(arguments)) == (target.braces, len(target.arguments))
            pairs = [base, *arguments], [target.base, *target.arguments]
            return is_alike and all(map(_is_same_place, *pairs))
    return False


def appended_parts(target: Node, value: Node) -> list[Node]:
    """Return the parts of ``[x, a]`` or ``[x; a]`` if `target` is x, and otherwise none."""
    if not isinstance(value, Brackets) or value.braces or not value.rows:
        return []
    rows, first = value.rows, value.rows[0][0]
    if not _is_same_place(first, target):
        return []
    if len(rows) == 1:
        return rows[0] if len(rows[0]) > 1 else []
    below = [Brackets([row]) if row[1:] or may_be_list(row[0]) else row[0] for row in rows[1:]]
    return [first, *below] if len(rows[0]) == 1 else []


def literal_words(arguments: list[Node]) -> list[str] | None:
    """Return the arguments' text, if all of them are written out."""
    words = [argument.value for argument in arguments if isinstance(argument, Text)]
    return words if len(words) == len(arguments) else None


# Statements


class Statement(Node):
    place: Place = field(kw_only=True)
    last_line: int = field(default=0, kw_only=True)
    shown: bool = field(default=False, kw_only=True)  # no semicolon follows


class Comment(Statement):
    text: str


class Evaluate(Statement):
    value: Node


class Assign(Statement):
    targets: list[Node]
    value: Node
    spreads: bool = False  # its one target may stand for several, as in [s.a] = deal(0)


class Branch(Statement):
    """One arm of an ``if`` or a ``switch``; the last may have no test."""

    test: Node | None
    body: list[Statement]


class If(Statement):
    branches: list[Branch]


class Switch(Statement):
    value: Node
    remarks: list[Statement]
    branches: list[Branch]


class For(Statement):
    variable: Name
    values: Node
    body: list[Statement]


class While(Statement):
    test: Node
    body: list[Statement]


class Try(Statement):
    body: list[Statement]
    variable: Name | None
    handler: Branch


class Jump(Statement):
    word: str  # break, continue or return


class Declare(Statement):
    word: str  # global or persistent
    names: list[str]


class Function(Statement):
    name: str
    parameters: list[str]
    outputs: list[str]
    body: list[Statement]
    is_constructor: bool = False

    @property
    def checks_arguments(self) -> bool:
        return any(isinstance(statement, Arguments) for statement in self.body)


class Declaration(Statement):
    """An argument or a property. The name of a name-value argument is ``options.Name``."""

    name: str
    size: str = ""
    kind: str = ""
    default: Node | None = None
    checks: list[Node] = field(default_factory=list)


class Arguments(Statement):
    declarations: list[Declaration]


class Member(Node):
    """A property or a method, with the attributes of its block."""

    definition: Declaration | Function
    attributes: dict[str, str | bool]
    accessor: str = ""  # "get" or "set", for a method that is named after its property


class ClassDefinition(Statement):
    name: str
    parent: str = ""
    attributes: dict[str, str | bool] = field(default_factory=dict)
    comments: list[Statement] = field(default_factory=list)
    members: list[Member] = field(default_factory=list)
    refusals: list[tuple[Place, str]] = field(default_factory=list)

    @property
    def methods(self) -> list[Function]:
        return [m.definition for m in self.members if isinstance(m.definition, Function)]


def names_in(node: Node) -> list[str]:
    """Return the names that a node itself spells out."""
    match node:
        case Name(name) | Field(_, str(name)):
            return [name]
        case Lambda(names) | Declare(_, names):
            return names
        case Function(name, parameters, outputs):
            return [name, *parameters, *outputs]
        case Declaration(name):
            return name.split(".")
        case ClassDefinition(name):
            return [name]
    return []


def _own_nodes(statements: list[Statement], nested: bool) -> Iterator[Node]:
    return walk(*(s for s in statements if nested or not isinstance(s, Function)))


def bound_names(node: Node) -> list[str]:
    """Return the variables that one statement assigns by itself, in whole or in part."""
    match node:
        case Assign(targets):
            return [name.id for name in map(root, targets) if isinstance(name, Name)]
        case For(Name(name)) | Try(_, Name(name)):
            return [name]
        case Declare(_, names):
            return names
    return []


def assigned_names(statements: list[Statement], nested: bool = False) -> set[str]:
    """Return the variables that statements assign, and with `nested` their functions too."""
    return {name for node in _own_nodes(statements, nested) for name in bound_names(node)}


def mentioned_names(statements: list[Statement], nested: bool = False) -> set[str]:
    """Return the variables and functions that statements name, and with `nested` as above."""
    names = {node.id for node in _own_nodes(statements, nested) if isinstance(node, Name)}
    return names | assigned_names(statements, nested)


def parameter_names(statements: list[Statement]) -> set[str]:
    """Return the parameters of the anonymous functions in statements."""
    lambdas = (node for node in _own_nodes(statements, False) if isinstance(node, Lambda))
    return {name for node in lambdas for name in node.parameters}
