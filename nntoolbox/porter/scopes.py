"""Whether a scope's variables can be plain Python ones, and what that takes.

They can if every name is proved to be a variable or a function, and nothing looks at the
workspace as a whole. Any other scope is written against a workspace.
"""

import builtins
import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import PurePath

from nntoolbox.matlab.emit.scopes import Resolver
from nntoolbox.matlab.registry import FUNCTIONS
from nntoolbox.matlab.syntax import tree
from nntoolbox.matlab.syntax.tree import Name, Node, Statement, as_call, literal_words, walk
from nntoolbox.matlab.values.names import is_name

# These read or change the workspace. `StaticResolver` allows some forms of the first four.
_SOMETIMES_DYNAMIC = {"load", "save", "clear", "exist"}
_DYNAMIC = {"eval", "evalc", "evalin", "assignin", "who", "whos", "clearvars", "run", "which"}
_DYNAMIC |= {"narginchk", "nargoutchk", "isglobal", "ans"}


class NeedsWorkspace(Exception):
    """A scope has something that only running it can settle."""


@dataclass(eq=False)
class Scope:
    """What is proved of a script or of one function."""

    function: tree.Function | None
    body: list[Statement]
    variables: set[str] = field(default_factory=set)
    shared: dict[str, str] = field(default_factory=dict)  # to "global" or "persistent"
    # Variables that come into being by assignment to a part, and before which statement.
    created: dict[Statement, dict[str, Node]] = field(default_factory=lambda: defaultdict(dict))
    loads: dict[Statement, list[str]] = field(default_factory=dict)
    unsure_outputs: set[str] = field(default_factory=set)


class StaticResolver(Resolver):
    """Proves each name's role, or raises `NeedsWorkspace`.

    `needs_workspace` says the same of the user's names: scripts, and files yet to be written.
    """

    def __init__(
        self,
        scope: Scope,
        is_function: Callable[[str], bool],
        needs_workspace: Callable[[str], bool],
    ) -> None:
        super().__init__(is_function, scope.function.parameters if scope.function else ())
        self.scope, self.needs_workspace = scope, needs_workspace
        # The outermost statement in which each variable that may exist was first assigned.
        self.known: dict[str, Statement | None] = dict.fromkeys(self.sure)
        self.coming: set[str] = set()  # assigned further on in a loop that we are in
        self.allowed: Node | None = None  # a name in _SOMETIMES_DYNAMIC whose form is static
        self.has_called = False  # one of the user's functions, which may keep variables
        self.constants = _constants(scope)

    def proved(self) -> Scope:
        self.resolve(self.scope.body)
        self.leave()
        self.scope.variables = self.variables
        return self.scope

    def leave(self) -> None:
        if self.scope.function:
            self.scope.unsure_outputs |= set(self.scope.function.outputs) - self.sure

    def define(self, name: str) -> None:
        self.known.setdefault(name, self.outermost)
        self.variables.add(name)
        super().define(name)

    def forget_if_cleared(self, nodes: Iterable[Node]) -> None:
        """Nothing: a scope that clears a variable is not static."""

    def statement(self, statement: Statement) -> None:
        if not self.depth:
            self.outermost = statement
        loaded = self.workspace_command(statement) if isinstance(statement, tree.Evaluate) else []
        match statement:
            case tree.Declare(word, names):
                if self.depth or self.known.keys() & names:
                    raise NeedsWorkspace
                self.scope.shared.update(dict.fromkeys(names, word))
            case tree.For(variable, values) if variable.id in tree.mentioned_names([values]):  # type: ignore[list-item]
                raise NeedsWorkspace
            case tree.Function() | tree.Arguments() if self.scope.function:
                raise NeedsWorkspace
            case tree.Jump("return"):
                self.leave()
            case tree.Jump("break") if self.scope.function:  # outside a loop, it returns
                self.leave()
        super().statement(statement)
        for name in loaded:
            self.define(name)

    def workspace_command(self, statement: tree.Evaluate) -> list[str]:
        """Allow the forms whose effect is written out, and return the variables that one loads."""
        name, arguments = as_call(statement.value) or ("", [])
        words, listed = literal_words(arguments), literal_words(arguments[1:])
        names = listed if listed and all(map(is_name, listed)) else []
        if name == "load":
            names = names or _text_file_variable(words or [])
            if not names or (words and words[0].startswith("-")):
                raise NeedsWorkspace
            self.scope.loads[statement] = list(dict.fromkeys(names))
        is_static = {
            "load": True,
            "save": bool(names)
            and self.sure.issuperset(names)
            and not self.scope.shared.keys() & names,
            "clear": words is not None
            and not (self.known or self.depth or self.scope.function or self.has_called),
        }
        if is_static.get(name):
            self.allowed = tree.root(statement.value)
        return names if name == "load" else []

    def loop(self, statement: Statement, body: list[Statement]) -> None:
        before, self.coming = self.coming, self.coming | tree.assigned_names(body)
        loading = (as_call(s.value) for s in walk(*body) if isinstance(s, tree.Evaluate))
        if any(call and call[0] == "load" for call in loading):
            raise NeedsWorkspace
        if isinstance(statement, tree.For) and self.runs_whole(statement):
            self.sure = self.nested(body)
        else:
            super().loop(statement, body)
        self.coming = before

    def runs_whole(self, loop: tree.For) -> bool:
        """Whether a loop's body is sure to run to its end at least once."""
        if not isinstance(values := loop.values, tree.Range):
            return False
        ends = (self.constants.get(getattr(x, "id", ""), x) for x in (values.first, values.last))
        first, last = ends
        has_jump = any(isinstance(node, tree.Jump) for node in walk(*loop.body))
        return not has_jump and not tree.may_be_empty(tree.Range(first, values.step, last))

    def target(self, target: Node) -> None:
        name = tree.root(target)
        is_new = isinstance(name, Name) and name is not target and name.id not in self.sure
        super().target(target)
        if isinstance(name, Name) and is_new and (first := self.known[name.id]):
            self.scope.created[first].setdefault(name.id, target)

    def expression(self, node: Node, parameters: frozenset[str] = frozenset()) -> Node:
        name, arguments = as_call(node) or ("", [])
        is_of_file = name == "exist" and literal_words(arguments[1:]) in (["file"], ["dir"])
        if isinstance(node, tree.Index) and (name == "load" or is_of_file):
            self.allowed = node.base  # with an output, load leaves the workspace alone
        named = node.name.id if isinstance(node, tree.FunctionRef) else getattr(node, "value", "")
        if named in _DYNAMIC | _SOMETIMES_DYNAMIC or (
            isinstance(node, tree.FunctionRef) and "." in named
        ):
            raise NeedsWorkspace  # feval may call it
        node = super().expression(node, parameters)
        if isinstance(node, Name) and node.role == "function":
            self.check_function(node)
        if isinstance(node, tree.Lambda):
            used = {n.id for n in walk(node.body) if isinstance(n, Name) and n.role == "variable"}
            if used - self.sure:
                raise NeedsWorkspace
        return node

    def check_function(self, name: Name) -> None:
        self.has_called |= name.id not in FUNCTIONS
        is_dynamic = name.id in _DYNAMIC or (
            name.id in _SOMETIMES_DYNAMIC and name is not self.allowed
        )
        if is_dynamic or "." in name.id or self.needs_workspace(name.id):
            raise NeedsWorkspace

    def role(self, name: str) -> str:
        if name == "ans":
            raise NeedsWorkspace
        if name in self.sure:
            return "variable"
        may_exist = name in self.known or name in self.coming
        if may_exist and (self.is_function(name) or hasattr(builtins, name)):
            raise NeedsWorkspace
        return "variable" if may_exist else "function"


def _text_file_variable(words: list[str]) -> list[str]:
    """Return the one variable that ``load data.txt`` makes."""
    file = PurePath(words[0].replace("\\", "/")) if len(words) == 1 else PurePath()
    return (
        [file.stem] if re.fullmatch(r"\.(txt|csv|dat)", file.suffix) and is_name(file.stem) else []
    )


def _constants(scope: Scope) -> dict[str, Node]:
    """Return the variables that only ever get one literal number."""
    values: dict[str, list[Node | None]] = defaultdict(list)
    for node in walk(*scope.body):
        is_whole = isinstance(node, tree.Assign) and isinstance(node.targets[0], Name)
        if isinstance(node, Statement):
            for name in tree.bound_names(node):
                values[name].append(getattr(node, "value", None) if is_whole else None)
        elif isinstance(node, tree.Text):  # load may name it
            values[node.value].append(None)
    given = scope.function.parameters if scope.function else ()
    return {
        name: found[0]
        for name, found in values.items()
        if len(found) == 1 and isinstance(found[0], tree.Number) and name not in given
    }
