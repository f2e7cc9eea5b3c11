"""Which names are variables, statement by statement, in one script or function."""

import fnmatch
import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path

from nntoolbox.errors import ToolboxError
from nntoolbox.matlab.library.workspace import names_in
from nntoolbox.matlab.runtime.statements import is_name
from nntoolbox.matlab.syntax import tree
from nntoolbox.matlab.syntax.parsing import parse, parse_expression
from nntoolbox.matlab.syntax.tree import Name, Node, Statement, as_call, literal_words, root, walk
from nntoolbox.porter.folder import Folder
from nntoolbox.porter.literals import with_text_parsed

_CLEAR_ALL = {"all", "variables", "classes", "-all", "-variables"}


@dataclass(eq=False)
class Scope:
    """The workspace of a script or of one function."""

    function: tree.Function | None
    body: list[Statement] = field(default_factory=list)
    variables: set[str] = field(default_factory=set)
    shared: dict[str, str] = field(default_factory=dict)  # to "global" or "persistent"
    # Variables that come into being by assignment to a part, and before which statement.
    created: dict[Statement, dict[str, Node]] = field(default_factory=lambda: defaultdict(dict))
    unsure_outputs: set[str] = field(default_factory=set)
    is_open: bool = False  # it loads variables whose names are unknown


class Resolver:
    """Walks a scope in order, marks each name's role, and settles ``load`` and ``clear``."""

    def __init__(
        self,
        folder: Folder,
        is_function: Callable[[str], bool],
        gives_value: Callable[[str], bool],
        function: tree.Function | None,
    ) -> None:
        self.folder, self.is_function, self.gives_value = folder, is_function, gives_value
        self.scope = Scope(function)
        self.sure: set[str] = set(function.parameters if function else ())
        # The outermost statement in which each variable that may exist was first assigned.
        self.known: dict[str, Statement | None] = dict.fromkeys(self.sure)
        self.scope.variables |= self.sure
        self.coming: set[str] = set()  # assigned further on in a loop that we are in
        self.saved: dict[str, list[str] | None] = {}
        self.blind_load: tree.Load | None = None
        self.inlining: list[Path] = []
        self.adopted: list[tree.Function] = []  # local functions of the scripts that it runs
        self.depth = 0
        self.uses_ans = False

    def resolve(self, statements: list[Statement]) -> Scope:
        self.uses_ans = any(isinstance(n, Name) and n.id == "ans" for n in walk(*statements))
        self.scope.body = self.block(statements)
        self.leave()
        return self.scope

    def leave(self) -> None:
        if self.scope.function:
            self.scope.unsure_outputs |= set(self.scope.function.outputs) - self.sure

    def define(self, name: str) -> None:
        self.known.setdefault(name, self.outermost)
        self.sure.add(name)
        self.scope.variables.add(name)

    # Statements

    def block(self, statements: Iterable[Statement]) -> list[Statement]:
        resolved: list[Statement] = []
        for statement in statements:
            inner = self.inlined(statement)
            if inner is not None:
                resolved += inner
                continue
            if not self.depth:
                self.outermost = statement
            self.place = statement.place
            resolved.append(self.statement(statement))
            if resolved[-1] is not statement and statement in self.scope.created:
                self.scope.created[resolved[-1]] = self.scope.created.pop(statement)
        return resolved

    def nested(self, body: list[Statement]) -> set[str]:
        """Resolve a block that may not run, and return what is surely assigned if it does."""
        before = set(self.sure)
        self.depth += 1
        body[:] = self.block(body)
        self.depth -= 1
        after, self.sure = self.sure, before & self.sure
        return after

    def statement(self, statement: Statement) -> Statement:
        match statement:
            case tree.Evaluate():
                return self.evaluation(statement)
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
                self.loop(body)
            case tree.While(test, body):
                statement.test = self.expression(test)
                self.loop(body)
            case tree.Try(body, variable, handler):
                self.nested(body)
                if variable:
                    self.target(variable)
                self.nested(handler.body)
            case tree.Declare(word, names):
                self.scope.shared.update(dict.fromkeys(names, word))
                for name in names:
                    self.define(name)
            case tree.Jump("return"):
                self.leave()
        return statement

    def branches(self, branches: list[tree.Branch]) -> None:
        outcomes = []
        for branch in branches:
            branch.test = branch.test and self.expression(branch.test)
            outcomes.append(self.nested(branch.body))
        if branches and branches[-1].test is None:
            self.sure = set.intersection(*outcomes)

    def loop(self, body: list[Statement]) -> None:
        before = self.coming
        roots = (root(t) for s in walk(*body) if isinstance(s, tree.Assign) for t in s.targets)
        self.coming = before | {name.id for name in roots if isinstance(name, Name)}
        self.nested(body)
        self.coming = before

    def target(self, target: Node) -> None:
        name = root(target)
        if not isinstance(name, Name):
            return
        is_new = name is not target and name.id not in self.sure
        is_new = is_new and not (
            self.blind_load and name.id not in self.known and name.id in self.scope.variables
        )
        self.define(name.id)
        self.expression(target)
        if is_new and (first := self.known[name.id]):
            self.scope.created[first].setdefault(name.id, target)

    def evaluation(self, statement: tree.Evaluate) -> Statement:
        where = {
            "place": statement.place,
            "last_line": statement.last_line,
            "shown": statement.shown,
        }
        statement.value = self.expression(self.as_meant(statement.value))
        name, arguments = as_call(statement.value) or ("", [])
        words = literal_words(arguments)
        if name == "load" and arguments:
            return self.load(tree.Load(arguments, None, **where), words)  # type: ignore[arg-type]
        if name in ("clear", "clearvars"):
            return self.clear(tree.Clear(arguments, False, [], self.depth > 0, **where), words)  # type: ignore[arg-type]
        if name == "save" and arguments and isinstance(arguments[0], tree.Text):
            plain = words and not any(word[:1] in "-" or "*" in word for word in words[1:])
            listed = words[1:] or sorted(self.sure) if words and plain else None
            self.saved[_stem(arguments[0].value)] = listed
        if name == "addpath":
            self.add_paths(arguments)
        if self.uses_ans and (
            self.gives_value(name) if name else not isinstance(statement.value, Name)
        ):
            self.define("ans")
            return tree.Assign([Name("ans", "variable")], statement.value, **where)  # type: ignore[arg-type]
        return statement

    def as_meant(self, value: Node) -> Node:
        """``a -1`` reads as a command, but is a difference if ``a`` is a variable."""
        name, arguments = as_call(value) or ("", [])
        words = literal_words(arguments)
        if name in self.known and words and words[0][:1] in tuple("+-*/^.<>=~&|"):
            return parse_expression(" ".join([name, *words]), self.place)
        return value

    def add_paths(self, arguments: list[Node]) -> None:
        for argument in arguments:
            below = (as_call(argument) or ("",))[0] == "genpath"
            words = [n.value.replace("\\", "/") for n in walk(argument) if isinstance(n, tree.Text)]
            self.folder.add(self.folder.path.joinpath(*(w.lstrip("/") for w in words)), below)

    def load(self, statement: tree.Load, words: list[str] | None) -> Statement:
        chosen = literal_words(statement.arguments[1:])
        if chosen and all(map(is_name, chosen)):
            statement.names = chosen
        elif (
            words
            and _stem(words[0]) in self.saved
            and words[0].lower().endswith((".mat", _stem(words[0])))
        ):
            statement.names = self.saved[_stem(words[0])] if len(words) == 1 else None
        elif words:
            statement.names = names_in(self.folder.path, words)
        if statement.names is None:
            self.blind_load = statement
            if self.scope.function:
                statement.names, statement.guessed = [], True
            else:
                self.scope.is_open = True
        for name in statement.names or ():
            self.define(name)
        return statement

    def clear(self, statement: tree.Clear, words: list[str] | None) -> Statement:
        if words is None:
            return statement
        statement.keep = "-except" in words
        patterns = [word for word in words if word not in _CLEAR_ALL and word != "-except"]
        statement.patterns = [tree.Text(word) for word in patterns]
        statement.names = [
            name
            for name in [*self.known, *sorted(self.coming - self.known.keys())]
            if not patterns or any(fnmatch.fnmatchcase(name, p) for p in patterns) != statement.keep
        ]
        for name in statement.names:
            self.sure.discard(name)
            if not statement.nested:
                del self.known[name]
        return statement

    def inlined(self, statement: Statement) -> list[Statement] | None:
        """Return the statements of another script, if this statement runs one."""
        if not isinstance(statement, tree.Evaluate):
            return None
        name, arguments = as_call(statement.value) or ("", [])
        if name == "run" and (words := literal_words(arguments)):
            name, arguments = words[0].removesuffix(".m"), []
        path = None if arguments or name in self.known else self.folder.find(name)
        if not path or path in (*self.inlining, statement.place.file):
            return None
        try:
            if self.folder.read(path).main:
                return None
        except ToolboxError:
            return None  # reported as the call of a function that cannot be read
        inner = parse(self.folder.read(path).text, path)
        self.adopted += [s for s in inner if isinstance(s, tree.Function)]
        inner = [s for s in inner if not isinstance(s, tree.Function)]
        for node in walk(*inner):
            if isinstance(node, tree.Jump) and node.word == "return":
                node.word = "return from a script that another runs"
        self.inlining.append(statement.place.file)
        heading = tree.Comment(
            f"% {path.name}, which shares this workspace:", place=statement.place
        )
        resolved = [heading, *self.block(inner)]
        self.inlining.pop()
        return resolved

    # Expressions

    def expression(self, node: Node, parameters: frozenset[str] = frozenset()) -> Node:
        """Mark the names in an expression, and return it with code given as text parsed."""
        if isinstance(node, tree.Number | tree.Text | tree.FunctionRef):
            return node
        if isinstance(node, Name):
            node.role = "parameter" if node.id in parameters else self.role(node.id, False)
            return node
        if isinstance(node, tree.Lambda):
            parameters |= set(node.parameters)
        node = self.undotted(node)
        if (call := as_call(node)) and call[0] not in self.known:
            if (parsed := with_text_parsed(*call, self.place)) is not None:
                return self.expression(parsed, parameters)
            if isinstance(node, tree.Index) and _only_subscripts(node.arguments):
                self.role(call[0], True)
        for attribute, value in vars(node).items():
            setattr(node, attribute, self.within(value, parameters))
        return node

    def undotted(self, node: Node) -> Node:
        """Turn a call such as ``mapminmax.apply(x, ps)`` into its plain form."""
        match node:
            case tree.Index(tree.Field(Name("RandStream"), "setGlobalStream" | "setDefaultStream")):
                return tree.Index(Name("rng"), node.arguments)
            case tree.Index(tree.Field(Name(name), "apply" | "reverse" as action), arguments):
                if name not in self.known and self.is_function(name):
                    return tree.Index(Name(name), [tree.Text(action), *arguments])
        return node

    def within(self, value: object, parameters: frozenset[str]) -> object:
        if isinstance(value, list):
            return [self.within(item, parameters) for item in value]
        return self.expression(value, parameters) if isinstance(value, Node) else value

    def role(self, name: str, looks_indexed: bool) -> str:
        if name in self.known:
            return "variable"
        if self.is_function(name) and not looks_indexed:
            return "function"
        if name in self.coming and not self.blind_load:
            return "variable"
        if not self.blind_load:
            return "function"
        if self.blind_load.names is not None and name not in self.coming:
            self.blind_load.names.append(name)
        self.known[name] = None
        self.scope.variables.add(name)
        return "variable"


def _only_subscripts(arguments: list[Node]) -> bool:
    return any(isinstance(argument, tree.Colon) for argument in arguments)


def _stem(file: str) -> str:
    return re.sub(r"\.\w+$", "", file).lower()
