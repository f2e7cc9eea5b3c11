"""A traced script with its functions: their scopes, and the variables that Python will have."""

import builtins
import keyword
from collections.abc import Iterator
from dataclasses import dataclass, field

from nntoolbox.matlab.kinds import NOTHING, Shape
from nntoolbox.matlab.syntax import tree
from nntoolbox.matlab.syntax.sources import Source
from nntoolbox.matlab.syntax.tree import Name, Node, Statement, as_call, literal_words, walk
from nntoolbox.porter.checking.positions import gives_positions
from nntoolbox.porter.lifetimes import separate
from nntoolbox.porter.plain.helpers import IMPORTS, LOCAL_FUNCTIONS
from nntoolbox.porter.plain.seen import Seen
from nntoolbox.porter.plain.terms import COLUMN, MATRIX, NUMERIC, ROW, layout_of
from nntoolbox.porter.plain.tracing import Trace, prefixes
from nntoolbox.porter.plain.unparsing import unparsed
from nntoolbox.porter.scopes import Scope

_DYNAMIC = {"eval", "evalc", "evalin", "assignin", "who", "whos", "ans", "inputname", "varargout"}
_RESERVED = {*keyword.kwlist, *dir(builtins), *IMPORTS, *LOCAL_FUNCTIONS, "Cell", "Struct"}
_RESERVED |= {"l", "I", "O"}  # which read as digits
READERS = {"load", "xlsread", "readmatrix", "csvread", "dlmread", "importdata", "readtable"}
_SIZED = {"zeros", "ones", "rand", "randn", "eye", "cell", "randperm"}
_COUNTING = {"length", "numel", "isempty", "size", "sum", "mean"}


class Unportable(Exception):
    """A script has no plain form as a whole. The argument says why."""


class Return(tree.Jump):
    """The way out of a function, which reads its outputs."""

    outputs: list[Name]


@dataclass(eq=False)
class Variable:
    """One of the unrelated uses of a name, and the form that Python keeps it in."""

    name: str
    scope: Scope
    reads: list[Name] = field(default_factory=list)
    sets: list[Name] = field(default_factory=list)  # as a whole
    changes: list[Name] = field(default_factory=list)  # in part
    seen: Seen = field(default_factory=Seen)
    type: str = "other"
    ndim: int = 0
    shape: Shape = ()
    is_position: bool = False  # then Python's value is one less than MATLAB's
    is_count: bool = False  # a size, which MATLAB too needs to be whole
    is_optional: bool = False  # then None stands for []

    @property
    def shift(self) -> int:
        return int(self.is_position)


class Program:
    """Raises `Unportable` if variables cannot be told from the source."""

    def __init__(self, trace: Trace) -> None:
        self.trace = trace
        self.main, *others = trace.sources.values()
        self.parent: dict[Node, Node] = {}
        self.order: dict[Node, int] = {}
        self.variables: dict[tuple[object, str], Variable] = {}
        self.variable: dict[Node, Variable] = {}
        self._scripts = {source.path.stem: source for source in others if not source.main}
        self._mains = {source.path.stem: source.main for source in others if source.main}
        script = [] if self.main.main else self._inlined(self.main.statements)
        self.script = Scope(None, script)
        self.scopes = {
            function: Scope(function, self._inlined(function.body))
            for source in [*others, self.main]
            for function in source.functions.values()
        }
        self.source_of = {f: s for s in trace.sources.values() for f in s.functions.values()}
        self._by_file = {
            s.statements[0].place.file: s for s in [self.main, *others] if s.statements
        }
        for scope in self.all_scopes:
            self._prepare(scope)
        nodes = self.order.keys()
        self.called = {n.id for n in nodes if isinstance(n, Name) and n.role == "function"}
        if dynamic := self.called & _DYNAMIC:
            raise Unportable(f"it uses {min(dynamic)}")
        self.reads_files = not self.called.isdisjoint(READERS)
        self._function_names = self._named_functions()
        for variable in self.variables.values():
            nodes_of = [*variable.reads, *variable.sets, *variable.changes]
            variable.seen = Seen.joined([variable.seen, *(trace.seen[n] for n in nodes_of)])
        for variable in self.variables.values():  # in order, since one may derive from another
            variable.is_position = self._counts_from_zero(variable)

    @property
    def all_scopes(self) -> list[Scope]:
        return [self.script, *self.scopes.values()]

    def reset(self) -> None:
        """Give each variable the narrowest form that may do. Writing the code widens it."""
        for variable in self.variables.values():
            self.choose_form(variable, variable.seen)

    def choose_form(self, variable: Variable, seen: Seen) -> None:
        variable.type, variable.ndim = layout_of(seen)
        variable.shape = seen.kind.shape if seen.kind else ()
        if variable.type in NUMERIC and not variable.ndim and (shape := self._as_array(variable)):
            variable.ndim, variable.shape = 1 + (shape == MATRIX), shape
        if variable.type == "struct" and any(map(self._is_subscripted, variable.changes)):
            variable.type = "structs"
        is_one_int = (variable.type, variable.ndim, len(variable.sets)) == ("int", 0, 1)
        variable.is_count = is_one_int and any(map(self._must_be_whole, variable.reads))
        is_single = not variable.ndim and variable.type not in ("list", "cell", "structs", "other")
        variable.is_optional = is_single and bool(seen.kind and seen.kind.or_empty)

    # Finding things

    def ancestors(self, node: Node) -> Iterator[Node]:
        while node in self.parent:
            yield (node := self.parent[node])

    def statement_of(self, node: Node) -> Statement:
        return next(n for n in (node, *self.ancestors(node)) if isinstance(n, Statement))

    def loops_around(self, node: Node) -> list[tree.For | tree.While]:
        return [n for n in self.ancestors(node) if isinstance(n, tree.For | tree.While)]

    def may_follow(self, later: Node, earlier: Node) -> bool:
        """Whether one node of a scope may run after another."""
        shared = set(self.loops_around(later)) & set(self.loops_around(earlier))
        return self.order[later] > self.order[earlier] or bool(shared)

    def function(self, name: str, node: Node) -> tree.Function | None:
        """Return the user's function that a name means where a node is."""
        source = self._by_file.get(self.statement_of(node).place.file)
        return (source.functions.get(name) if source else None) or self._mains.get(name)

    def like(self, node: Node) -> Node:
        """For a node that never ran, return one that did and that reads the same part."""
        if self.trace.seen[node].kind or self.trace.seen[node].is_list:
            return node
        variable = self.variable.get(tree.root(node))
        others = (x for name in getattr(variable, "reads", ()) for x in self.ancestors(name))
        ran = (x for x in others if type(x) is type(node) and self.trace.seen[x].kind)
        return next((x for x in ran if unparsed(x) == unparsed(node)), node)

    def is_from_file(self, node: Node) -> bool:
        """Whether this is a variable that ``load`` gave as a struct."""
        values = [self.value_set(x)[0] for x in getattr(self.variable.get(node), "sets", ())]
        return any(x and (as_call(x) or [""])[0] == "load" for x in values)

    def named(self, scope: Scope, name: str) -> Variable:
        """Return a parameter, or a variable that ``load`` brings."""
        owner = "global" if scope.shared.get(name) == "global" else scope
        return self.variables.setdefault((owner, name), Variable(name, scope))

    def spelt(self, name: str) -> str:
        """Return a variable's name in Python."""
        is_taken = name in _RESERVED or name in self.called or name in self._function_names.values()
        return name + "_" * is_taken

    def function_name(self, function: tree.Function) -> str:
        return self._function_names[function]

    def _named_functions(self) -> dict[tree.Function, str]:
        names: dict[tree.Function, str] = {}
        for source in self.trace.sources.values():
            for name, function in source.functions.items():
                while name in _RESERVED or name in names.values():
                    name += "_"
                names[function] = name
        return names

    # Preparing the tree

    def _inlined(self, body: list[Statement]) -> list[Statement]:
        """Put the lines of each script that is called in the place of the call."""
        result: list[Statement] = []
        for statement in body:
            name, arguments = _command(statement)
            name = (
                (literal_words(arguments) or [""])[0].removesuffix(".m") if name == "run" else name
            )
            if name not in self._scripts:
                for inner in walk(statement) if not isinstance(statement, tree.Function) else ():
                    if isinstance(inner, Statement) and hasattr(inner, "body"):
                        inner.body = self._inlined(inner.body)
                result.append(statement)
                continue
            lines = self._scripts[name].statements
            if lines[0] in self.order or any(
                getattr(n, "word", "") == "return" for n in walk(*lines)
            ):
                raise Unportable(f"it calls the script {name} twice, or returns from it")
            self.order[lines[0]] = 0
            result += self._inlined(lines)
        return result

    def _prepare(self, scope: Scope) -> None:
        if function := scope.function:
            if any(isinstance(s, tree.Function) for s in scope.body):
                raise Unportable("it has nested functions")
            scope.body.append(tree.Jump("return", place=function.place))
        scope.body[:] = [s for s in scope.body if not isinstance(s, tree.Function)]
        self._rewrite(scope, scope.body)
        nodes = list(walk(*scope.body))
        for node in nodes:
            self.order[node] = len(self.order)
            self.parent.update(dict.fromkeys(tree.children(node), node))
            if isinstance(node, tree.Declare):
                scope.shared.update(dict.fromkeys(node.names, node.word))
            if isinstance(node, Statement) and node in self.trace.loaded:
                scope.loads[node] = list(self.trace.loaded[node])
        scope.variables = tree.assigned_names(scope.body).union(*scope.loads.values())
        scope.variables |= set(function.parameters if function else ())
        names = [n for n in nodes if isinstance(n, Name) and n.role != "parameter"]
        for name in names:
            is_variable = name.id in scope.variables and name not in self.trace.functions
            is_handle = isinstance(self.parent[name], tree.FunctionRef)
            name.role = "variable" if is_variable and not is_handle else "function"
        separate(scope)
        for statement, loaded in scope.loads.items():
            for word in loaded:
                variable = self.named(scope, word)
                variable.seen = Seen.joined([variable.seen, self.trace.loaded[statement][word]])
        for name in (n for n in nodes if isinstance(n, Name) and n.role != "function"):
            self._enter(scope, name)

    def _rewrite(self, scope: Scope, body: list[Statement]) -> None:
        """Make ``return`` read the outputs, and ``clear x`` empty an x that then grows again."""
        for k, statement in reversed(list(enumerate(body))):
            name, arguments = _command(statement)
            if getattr(statement, "word", "") == "return":
                outputs = [Name(x) for x in scope.function.outputs] if scope.function else []
                body[k] = Return("return", outputs, place=statement.place)
                for run in self.trace.runs:
                    run.counts[body[k]] = run.counts[statement]
            elif name in ("clear", "clearvars") and body is not self.main.statements:
                body[k + 1 : k + 1] = self._emptying(scope, statement, literal_words(arguments))
            for inner in tree.children(statement):
                if isinstance(inner, tree.Branch):
                    self._rewrite(scope, inner.body)
            self._rewrite(scope, getattr(statement, "body", []))

    def _emptying(self, scope: Scope, clear: Statement, words: list[str] | None) -> list[Statement]:
        assigns = [n for n in walk(*scope.body) if isinstance(n, tree.Assign)]
        wholes = [prefixes(t)[0] for s in assigns for t in s.targets if prefixes(t)]
        created = {x.id for x in wholes if isinstance(x, Name) and self.trace.growth[x].created}
        if not words or not created.issuperset(chosen := created.intersection(words)) or not chosen:
            earlier = (s for s in assigns if s.place.line < clear.place.line)
            is_all = words in ([], ["all"], ["variables"])
            chosen = created & {x for s in earlier for x in tree.bound_names(s) if is_all}
        emptying: list[Statement] = []
        for word in sorted(chosen):
            emptying.append(tree.Assign([name := Name(word)], tree.Brackets([]), place=clear.place))
            self.trace.seen[name] = Seen(NOTHING)
        return emptying

    def _enter(self, scope: Scope, name: Name) -> None:
        if name.role == "parameter":
            around = (n for n in self.ancestors(name) if isinstance(n, tree.Lambda))
            owner = next(n for n in around if name.id in n.parameters)
            variable = self.variables.setdefault((owner, name.id), Variable(name.id, scope))
        elif name.id in scope.shared or not name.group:
            variable = self.named(scope, name.id)
        else:
            variable = self.variables.setdefault((scope, name.key), Variable(name.id, scope))
        self.variable[name] = variable
        statement = self.statement_of(name)
        targets = [*getattr(statement, "targets", ()), getattr(statement, "variable", None)]
        if name in targets:
            variable.sets.append(name)
        elif any(target and tree.root(target) is name for target in targets):
            variable.changes.append(name)
        else:
            variable.reads.append(name)

    # Choosing forms

    def value_set(self, target: Name) -> tuple[Node | None, int]:
        """Return the expression that a variable is set from, and which of its outputs."""
        match statement := self.statement_of(target):
            case tree.Assign(targets, value):
                return value, targets.index(target)
        return getattr(statement, "values", None), 0

    def _must_be_whole(self, name: Name) -> bool:
        above = self.parent[name]
        is_sure = not any(isinstance(x, tree.Branch) for x in self.ancestors(name))
        is_loop = isinstance(self.parent[self.variable[name].sets[0]], tree.For)
        return is_sure and not is_loop and (as_call(above) or [""])[0] in _SIZED

    def _is_subscripted(self, name: Name) -> bool:
        return isinstance(above := self.parent[name], tree.Index) and above.base is name

    def _as_array(self, variable: Variable) -> Shape | None:
        """Return a shape for what was always one number, if in another run it may be more."""
        for name in [*variable.changes, *variable.reads]:
            if self._is_subscripted(name):
                subscripts = self.parent[name].arguments  # type: ignore[attr-defined]
                varies = [
                    not isinstance(x, tree.Number | tree.Colon | tree.End) for x in subscripts
                ]
                if name in variable.changes:
                    return COLUMN if varies[:2] == [True, False] else ROW
        values = [self.value_set(name)[0] for name in variable.sets]
        if any(v and tree.appended_parts(n, v) for n, v in zip(variable.sets, values)):
            return COLUMN if any(len(getattr(v, "rows", ())) > 1 for v in values) else ROW
        users = {(as_call(self.parent[name]) or [""])[0] for name in variable.reads}
        is_found = any(v and (as_call(v) or [""])[0] == "find" for v in values)
        return ROW if is_found and users & _COUNTING else None

    def _counts_from_zero(self, variable: Variable) -> bool:
        """Whether it is a position that mostly subscripts, so that counting from 0 is plainer."""
        is_whole = layout_of(variable.seen)[0] == "int" and variable.seen.least >= 1
        is_own = variable in (self.variables.get((variable.scope, n.key)) for n in variable.sets)
        if not (is_whole and is_own) or variable.name in variable.scope.shared:
            return False
        for name in variable.sets:
            value, output = self.value_set(name)
            if not (value and gives_positions(value, output, self._may_be_position)):
                return False
        uses = [self._use_of(name) for name in variable.reads]
        return "subscript" in uses and 2 * uses.count("subscript") >= uses.count("number")

    def _may_be_position(self, name: Name) -> bool:
        return name in self.variable and self.variable[name].is_position

    def _use_of(self, node: Node) -> str:
        match above := self.parent[node]:
            case tree.Index(base) if base is node:
                is_kept = isinstance(self.parent[above], tree.Assign)
                return "subscript" if is_kept else self._use_of(above)
            case tree.Index(base):
                owner = self.variable.get(tree.root(base))
                kind = owner and owner.seen.kind
                if not kind and (as_call(above) or [""])[0] in _COUNTING:
                    return "either"
                return "subscript" if kind and not kind.is_object else "number"
            case tree.For(_, values) if values is node:
                return "subscript"
            case tree.Binary("+" | "-") | tree.Range() | tree.Brackets() | tree.Unary("'"):
                return self._use_of(above)
            case tree.Binary("==" | "~=" | "<" | ">" | "<=" | ">=", _, tree.Number()):
                return "either"
        return "number"


def _command(statement: Statement) -> tuple[str, list[Node]]:
    """Return the name and the arguments of a statement that is only a call."""
    value = statement.value if isinstance(statement, tree.Evaluate) else None
    name = getattr(value, "base", value)
    return (name.id, getattr(value, "arguments", [])) if isinstance(name, Name) else ("", [])


def source_name(source: Source) -> str:
    return "".join(c if c.isalnum() or c in " ._-" else "_" for c in source.path.name)
