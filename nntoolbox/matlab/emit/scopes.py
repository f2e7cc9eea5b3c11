"""Which names are likely to be variables, statement by statement, in one script or function."""

from collections.abc import Callable, Iterable

from nntoolbox.matlab.registry import FUNCTIONS
from nntoolbox.matlab.syntax import tree
from nntoolbox.matlab.syntax.parsing import parse_expression
from nntoolbox.matlab.syntax.tree import Name, Node, Statement, as_call, literal_words, walk

_CLEARING = ("clear", "clearvars", "eval", "evalc", "evalin", "run")


class Resolver:
    """Walks a scope in order, and marks each name's role."""

    def __init__(self, is_function: Callable[[str], bool], given: Iterable[str] = ()) -> None:
        self.is_function = is_function
        self.sure = set(given)  # assigned on every path to here
        self.variables = set(self.sure)  # assigned anywhere
        self.depth = 0

    def resolve(self, statements: list[Statement]) -> None:
        self.variables |= tree.assigned_names(statements)
        self.block(statements)

    def define(self, name: str) -> None:
        self.sure.add(name)

    # Statements

    def block(self, statements: Iterable[Statement]) -> None:
        for statement in statements:
            self.statement(statement)

    def nested(self, body: list[Statement]) -> set[str]:
        """Resolve a block that may not run, and return what is surely assigned if it does."""
        before = set(self.sure)
        self.depth += 1
        self.block(body)
        self.depth -= 1
        after, self.sure = self.sure, before & self.sure
        return after

    def statement(self, statement: Statement) -> None:
        match statement:
            case tree.Evaluate(value):
                statement.value = self.expression(self.as_meant(value, statement.place))
                self.forget_if_cleared([statement])
            case tree.Assign(targets, value):
                statement.value = self.expression(value)
                for target in targets:
                    self.target(target)
            case tree.If(branches):
                self.branches(branches)
            case tree.Switch(value, _, branches):
                statement.value = self.expression(value)
                self.branches(branches)
            case tree.For(variable, values, body):
                statement.values = self.expression(values)
                self.target(variable)
                self.loop(statement, body)
            case tree.While(_, body):
                self.loop(statement, body)
            case tree.Try(body, variable, handler):
                self.nested(body)
                before = set(self.sure)
                if variable:
                    self.target(variable)
                self.nested(handler.body)
                self.sure &= before
            case tree.Declare(_, names):
                for name in names:
                    self.define(name)
            case tree.Arguments(declarations):
                self.block(declarations)
            case tree.Declaration():
                self.expression(statement)

    def branches(self, branches: list[tree.Branch]) -> None:
        outcomes = []
        for branch in branches:
            branch.test = branch.test and self.expression(branch.test)
            outcomes.append(self.nested(branch.body))
        if branches and branches[-1].test is None:
            self.sure = set.intersection(*outcomes)

    def loop(self, statement: Statement, body: list[Statement]) -> None:
        self.forget_if_cleared(walk(*body))  # the next pass would see that
        if isinstance(statement, tree.While):
            statement.test = self.expression(statement.test)
        self.nested(body)

    def forget_if_cleared(self, nodes: Iterable[Node]) -> None:
        """After ``clear``, or a script that may hold one, a name can be a function again."""
        for value in (node.value for node in nodes if isinstance(node, tree.Evaluate)):
            name = value.base if isinstance(value, tree.Index) else value
            if not isinstance(name, Name) or name.id in self.variables:
                continue
            if name.id in _CLEARING or (name is value and name.id not in FUNCTIONS):
                self.sure.clear()

    def target(self, target: Node) -> None:
        if isinstance(name := tree.root(target), Name):
            while isinstance(target, tree.Index | tree.Field):
                if isinstance(target, tree.Index):
                    target.arguments = [*map(self.expression, target.arguments)]
                elif isinstance(target.name, Node):
                    target.name = self.expression(target.name)
                target = target.base
            name.role = "variable"
            self.define(name.id)

    def as_meant(self, value: Node, place: tree.Place) -> Node:
        """``a -1`` reads as a command, but is a difference if ``a`` is a variable."""
        name, arguments = as_call(value) or ("", [])
        words = literal_words(arguments)
        is_command = isinstance(value, tree.Index) and value.is_command
        if (
            is_command
            and name in self.variables
            and words
            and words[0][:1] in tuple("+-*/^.<>=~&|")
        ):
            return parse_expression(" ".join([name, *words]), place)
        return value

    # Expressions

    def expression(self, node: Node, parameters: frozenset[str] = frozenset()) -> Node:
        """Mark the names in an expression, and return it with dotted functions made plain."""
        if isinstance(node, tree.Number | tree.Text | tree.FunctionRef):
            return node
        if isinstance(node, tree.Lambda):
            parameters |= set(node.parameters)
        node = self.undotted(node, parameters)
        if isinstance(node, Name):
            node.role = "parameter" if node.id in parameters else self.role(node.id)
            return node
        for attribute, value in vars(node).items():
            setattr(node, attribute, self.within(value, parameters))
        return node

    def undotted(self, node: Node, parameters: frozenset[str]) -> Node:
        """Read ``containers.Map`` as one name, and ``mapminmax.apply(x, ps)`` as its plain form."""
        name = tree.root(node)
        if name is node or not isinstance(name, Name) or name.id in self.variables | parameters:
            return node
        match node:
            case tree.Index(tree.Field(Name("RandStream"), "setGlobalStream" | "setDefaultStream")):
                return tree.Index(Name("rng"), node.arguments)
            case tree.Index(tree.Field(Name(), "apply" | "reverse" as action), arguments):
                if name.id in FUNCTIONS:
                    return tree.Index(name, [tree.Text(action), *arguments])
            case tree.Field() if (dotted := tree.dotted_name(node)) and dotted in FUNCTIONS:
                return Name(dotted)
        return node

    def within(self, value: object, parameters: frozenset[str]) -> object:
        if isinstance(value, list):
            return [self.within(item, parameters) for item in value]
        return self.expression(value, parameters) if isinstance(value, Node) else value

    def role(self, name: str) -> str:
        return "function" if name not in self.sure and self.is_function(name) else "variable"
