"""The forms that a session runs in place of some readable ones, since nobody reads its Python.

Each calls a function of `runtime.direct`, which does what the readable form would come to, without
Python's hooks for attributes on the way.
"""

from collections.abc import Collection

from nntoolbox.matlab.emit.code import Code, Page, call, quoted
from nntoolbox.matlab.emit.expressions import Expressions
from nntoolbox.matlab.emit.modules import Module
from nntoolbox.matlab.emit.statements import Statements
from nntoolbox.matlab.syntax import tree
from nntoolbox.matlab.syntax.tree import Name, Node, Statement
from nntoolbox.matlab.values.names import to_attribute

_HELPERS = "append_part assign_part callee content element_field named_field step"


class DirectExpressions(Expressions):
    def callee(self, name: str) -> Code:
        if name.isidentifier() and to_attribute(name) == name and self.module.is_own(name):
            return call("_callee", "ws", quoted(name))
        return super().callee(name)

    def field(self, node: tree.Field) -> Code:
        match node:
            case tree.Field(
                tree.Index(Name(_, "variable") as name, _, False) as element, str(word)
            ):
                if not self.is_called(element):
                    subscripts = self.index(element, "_step")
                    whole = self.value(name)
                    return call("_element_field", whole, subscripts, quoted(word))
        return super().field(node)

    def named_field(self, base: Code, name: str) -> Code:
        if to_attribute(name) != name:
            return super().named_field(base, name)
        return call("_named_field", base, quoted(name))

    def index(self, node: tree.Index, base: str = "") -> Code:
        if node.braces and not base and getattr(node.base, "role", "") == "variable":
            return call("_content", self.value(node.base), super().index(node, "_step"))
        return super().index(node, base)

    def _from_end(self, node: Node) -> str | None:
        match node:
            case tree.Binary("+", tree.End(), tree.Number("1")):
                return "_after_end"
        return super()._from_end(node)

    def steps(self, node: Node) -> list[str]:
        """Write the steps from a workspace to the target of an assignment."""
        if isinstance(node, Name):
            return [f'(".", {quoted(node.id)})']
        if isinstance(node, tree.Index):
            return [*self.steps(node.base), self.index(node, "_step")]
        assert isinstance(node, tree.Field)
        if isinstance(node.name, str):
            return [*self.steps(node.base), f'(".", {quoted(node.name)})']
        return [*self.steps(node.base), f"_step.field_[{self.argument(node.name)}]"]


class DirectStatements(Statements):
    write: DirectExpressions

    def to_part(self, target: Node, value: Node) -> str:
        is_element = (
            isinstance(target, tree.Index) and isinstance(target.base, Name) and not target.braces
        )
        if is_element or not isinstance(tree.root(target), Name):
            return super().to_part(target, value)
        steps = f"({', '.join(self.write.steps(target))})"
        if parts := tree.appended_parts(target, value):
            start, rest = self.write.value(parts[0]), map(self.write.argument, parts[1:])
            below = str(len(value.rows) > 1)  # type: ignore[attr-defined]
            return call("_append_part", f"[{', '.join([start, *rest])}]", below, "ws", steps)
        return call("_assign_part", self.stored(value), "ws", steps)


class DirectModule(Module):
    """Translates a source for a session to run."""

    prelude = (
        "from nntoolbox.matlab.values.subscripts import after_end as _after_end; "
        "from nntoolbox.matlab.runtime.direct import "
    ) + ", ".join(f"{name} as _{name}" for name in _HELPERS.split())

    def writer(self, page: Page, body: list[Statement], given: Collection[str] = ()) -> Statements:
        usual = super().writer(page, body, given).write
        return DirectStatements(DirectExpressions(self, usual.forms, usual.variables), page)
