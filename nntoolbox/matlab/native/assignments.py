"""Compiles assignments. All that could fail is checked before any variable changes."""

from collections.abc import Sequence
from functools import partial

from nntoolbox.matlab.native import arrays
from nntoolbox.matlab.native.expressions import Expressions, Operand, as_term
from nntoolbox.matlab.native.paths import Captured, Path, is_local
from nntoolbox.matlab.native.targets import Commit, Target
from nntoolbox.matlab.native.terms import Refusal, Term
from nntoolbox.matlab.syntax import tree
from nntoolbox.matlab.syntax.tree import Node


class Assignments:
    def __init__(self, expressions: Expressions) -> None:
        self._expressions, self._variables = expressions, expressions.variables
        self._code, self._plan = expressions.code, expressions.variables.plan

    def compile(self, node: tree.Assign) -> None:
        appending = len(node.targets) == 1 and self._appending(node.targets[0], node.value)
        for commit in [appending] if appending else self._commits(node):
            commit()

    def _commits(self, node: tree.Assign) -> list[Commit]:
        return [
            self._commit(node, target, self._code.settled(as_term(value)))
            for target, value in zip(node.targets, self._values(node))
            if not isinstance(target, tree.Skipped)
        ]

    def _values(self, node: tree.Assign) -> Sequence[Operand]:
        match node:
            case tree.Assign(spreads=True):
                raise Refusal("it assigns to a list")
            case tree.Assign([tree.Index(braces=False)], tree.Brackets([])):
                raise Refusal("it deletes elements")
            case tree.Assign([_], value):
                return [self._expressions.term(value)]
        roots = _names(*map(tree.root, node.targets))
        if any(_names(*node.targets).count(name) > 1 for name in roots):
            raise Refusal("its outputs depend on each other")
        return self._expressions.outputs_of(node.value, len(node.targets))

    def _commit(self, node: tree.Assign, target: Node, value: Term) -> Commit:
        if not isinstance(target, tree.Index) or target.braces:
            return partial(self._variables.assign, self._path_of(target), value)
        if not target.arguments:
            raise Refusal("it has no subscripts")
        counts_passes = not self._plan.counters.isdisjoint(_names(*target.arguments))
        may_grow = counts_passes or node in self._plan.lessons.retried
        array = Target(self._variables, self._path_of(target.base), may_grow)
        return array.assign(self._expressions.subscripts(array.shape, target.arguments), value)

    def _path_of(self, target: Node) -> Path:
        path = self._expressions.path_of(target)
        if not path or Captured in map(type, path):
            raise Refusal("it assigns to a part that is not fixed")
        if self._expressions.scope.call is not None and not is_local(path):
            raise Refusal("it changes a struct or a cell")
        if len(path) > 1 and not self._plan.start_of(path).is_certain:
            raise Refusal(f"it adds to {path[0]}, or changes a part that is not real")
        return path

    def _appending(self, target: Node, value: Node) -> Commit | None:
        """Compile ``x = [x, a]`` or ``x = [x; a]``, if the assignment is that."""
        match value:
            case tree.Brackets([[first], *rows], False) if rows:
                axis = 0
            case tree.Brackets([[first, *others]], False) if others:
                axis, rows = 1, [others]
            case _:
                return None
        if not (name := tree.dotted_name(target)) or tree.dotted_name(first) != name:
            return None
        more = arrays.bracketed(self._code, [[*map(self._expressions.term, row)] for row in rows])
        array = Target(self._variables, self._path_of(target), may_grow=True)
        return array.append(self._code.settled(more), axis)


def _names(*nodes: Node) -> list[str]:
    return [node.id for node in tree.walk(*nodes) if isinstance(node, tree.Name)]
