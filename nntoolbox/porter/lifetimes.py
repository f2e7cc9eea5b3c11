"""Telling apart the unrelated uses of one name.

Scripts reuse names: ``k`` is an array here and a loop's counter there. Assignments belong together
only if some use can see more than one of them, and each such group is inferred by itself.
"""

from collections.abc import Iterable

from nntoolbox.matlab.syntax import tree
from nntoolbox.matlab.syntax.tree import Name, Node, Statement, root, walk
from nntoolbox.porter.scopes import Scope

# Where a value came from: the target of an assignment, or the name itself for a value that was
# there at the start or was loaded, or a list of these where paths meet.
Origin = Name | str | list["Origin"]


def separate(scope: Scope) -> None:
    """Give each variable's node the `key` of its group."""
    tracer = _Tracer(scope)
    tracer.block(scope.body)
    groups: dict[Name | str, set[Name | str]] = {}
    for use, origin in tracer.uses:
        members = {use, *_sources(origin), *[use.id] * (use.id in scope.shared)}
        group = max((groups.setdefault(member, {member}) for member in members), key=len)
        for member in members - group:
            group |= groups[member]
            groups.update(dict.fromkeys(groups[member], group))
    for node, group in groups.items():
        if isinstance(node, Name) and node.id not in group:
            node.group = id(group)


def _sources(origin: Origin) -> Iterable[Name | str]:
    seen, pending = set(), [origin]
    while pending:
        origin = pending.pop()
        if not isinstance(origin, list):
            yield origin
        elif id(origin) not in seen:
            seen.add(id(origin))
            pending += origin


def _rebound(node: Node, scope: Scope) -> list[tuple[str, Origin]]:
    """Return the variables that a statement gives a whole new value."""
    match node:
        case tree.Assign(targets):
            return [(name.id, name) for name in targets if isinstance(name, Name)]
        case tree.For(variable):
            return [(variable.id, variable)]
        case tree.Try(_, Name() as variable):
            return [(variable.id, variable)]
        case tree.Evaluate():
            return [(name, name) for name in scope.loads.get(node, ())]
    return []


class _Tracer:
    def __init__(self, scope: Scope) -> None:
        self.scope = scope
        self.origins: dict[str, Origin] = {}
        self.uses: list[tuple[Name, Origin]] = []

    def read(self, *nodes: Node | None) -> None:
        for node in walk(*filter(None, nodes)):
            if isinstance(node, Name) and node.role == "variable":
                self.uses.append((node, self.origins.get(node.id, node.id)))

    def bind(self, statement: Statement) -> None:
        self.origins.update(bound := _rebound(statement, self.scope))
        self.uses += [(origin, origin) for _, origin in bound if isinstance(origin, Name)]

    def block(self, statements: list[Statement]) -> None:
        for statement in statements:
            match statement:
                case tree.If(branches) | tree.Switch(_, _, branches):
                    self.read(getattr(statement, "value", None), *(arm.test for arm in branches))
                    self.alternatives([arm.body for arm in branches])
                case tree.For(_, values, body):
                    self.read(values)
                    self.repeated(statement, body)
                case tree.While(_, body):
                    self.repeated(statement, body)
                case tree.Try(body, _, handler):
                    self.repeated(statement, body, handler.body)
                case tree.Assign(targets, value):
                    self.read(value, *(target for target in targets if root(target) is not target))
                    self.bind(statement)
                case tree.Function():
                    pass
                case _:
                    self.read(statement)
                    self.bind(statement)

    def alternatives(self, bodies: list[list[Statement]]) -> None:
        before, met = self.origins, dict[str, list[Origin]]()
        for body in bodies:
            self.origins = dict(before)
            self.block(body)
            for name, origin in self.origins.items():
                if origin is not before.get(name):
                    met.setdefault(name, [before.get(name, name)]).append(origin)
        self.origins = before | met

    def repeated(self, statement: Statement, *bodies: list[Statement]) -> None:
        """A body that may start again or stop at any point can see all that it assigns."""
        met: dict[str, list[Origin]] = {}
        for name, origin in (
            pair for node in walk(statement) for pair in _rebound(node, self.scope)
        ):
            met.setdefault(name, [self.origins.get(name, name)]).append(origin)
        around = self.origins = self.origins | met
        self.read(getattr(statement, "test", None))
        for body in bodies:
            self.origins = dict(around)
            if isinstance(statement, tree.For) or body is not bodies[0]:
                self.bind(statement)
            self.block(body)
        self.origins = around
