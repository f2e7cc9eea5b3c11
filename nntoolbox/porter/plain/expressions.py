"""MATLAB expressions as terms."""

from dataclasses import replace

from nntoolbox.matlab.emit.code import AND, ATOM, NOT, OR, Code, call, number
from nntoolbox.matlab.syntax import tree
from nntoolbox.matlab.syntax.tree import Name, Node, as_call
from nntoolbox.porter.plain import brackets, calls, operators, subscripts, texts
from nntoolbox.porter.plain.context import BORROWED, Context
from nntoolbox.porter.plain.program import Variable
from nntoolbox.porter.plain.terms import (
    SEQUENCES,
    Refused,
    Term,
    layout_of,
    numeric,
    with_ndim,
)

_LARGEST_INT = 2**31


class Expressions(Context):
    """Writes expressions from their parts upwards, and brings each to the form it was seen in."""

    def term(self, node: Node) -> Term:
        term, seen = self._written(node), self.trace.seen[node]
        if seen.kind is None:
            return term
        kind, ndim = layout_of(seen)
        if kind == "other" and term.is_numeric and not isinstance(node, Name):
            raise Refused(f"values of class {seen.kind.class_name}")
        if term.is_numeric and 2 == term.ndim > ndim and not seen.was_empty:
            term = with_ndim(term, 1, seen.kind.shape if ndim else None)
            term = term if isinstance(node, Name) else calls.loudly_flat(term)
        if term.is_numeric and term.ndim == ndim == 1 and 1 in seen.kind.shape:
            term = replace(term, shape=seen.kind.shape)
        return replace(term, seen=seen, shape=seen.kind.shape if term.ndim > 1 else term.shape)

    def _written(self, node: Node) -> Term:
        if as_call(node):
            return calls.outputs(self, node, [""]).terms[0]
        if path := subscripts.network_path(self, node):
            return self.received(path[0], (node, 0), self.trace.seen[node], int(path[1]))
        match node:
            case tree.Number(text):
                return _number(text)
            case tree.Text(words):
                return texts.composed([words])
            case Name():
                return self.variable(self.program.variable[node])
            case tree.End() if self.ends:
                return replace(self.ends[-1](), is_end=True)
            case tree.Range():
                return brackets.range_of(self, node)
            case tree.Unary(operator, operand):
                return operators.unary(operator, self.term(operand))
            case tree.Binary("&&" | "||"):
                return Term(self.condition(node, is_kept=True), "bool")
            case tree.Binary(operator, left, right):
                return calls.given_test(self, node) or operators.binary(
                    operator, self.term(left), self.term(right), self.trace.seen[node]
                )
            case tree.Index():
                return self._index(node)
            case tree.Field():
                term = subscripts.field(self, node)
                return calls.loudly_flat(term) if self.program.is_from_file(node.base) else term
            case tree.Brackets():
                return brackets.brackets(self, node)
            case tree.Lambda():
                parameters, body = self.anonymous(node)
                return Term(Code(f"lambda {', '.join(parameters)}: {body.value}", OR), "function")
            case tree.FunctionRef():
                return calls.function_value(self, node)
        raise Refused("this expression")

    def variable(self, variable: Variable) -> Term:
        code, shares = self.name(variable), frozenset({variable})
        term = Term(code, variable.type, variable.ndim, variable.shape, variable.shift)
        term = replace(term, seen=variable.seen, shares=shares)
        if plan := self.lists.get(variable):
            return term.but(plan.as_array(code), bare=None if plan.is_of_columns else code)
        return term.but(f"[{code}]") if ("loops over a cell", variable) in self.facts else term

    def _index(self, node: tree.Index) -> Term:
        base, variable = self.term(node.base), self.program.variable.get(node.base)
        if base.type in ("function", "network"):
            return calls.outputs(self, node, [""]).terms[0]
        if variable:  # its own form, whatever it was at this moment
            base = self.variable(variable)
            if node.braces and ("loops over a cell", variable) in self.facts:
                return subscripts.content(self, self.name(variable), node, base)
            if (plan := self.lists.get(variable)) and (item := plan.item(self, node)):
                return item
        if base.type in (*SEQUENCES, "text"):
            return subscripts.part_of_sequence(self, base, node)
        if node.braces or not node.arguments or base.type == "struct":
            raise Refused("these subscripts")
        return subscripts.picked(self, numeric(base), node.arguments)

    def anonymous(self, node: tree.Lambda) -> tuple[list[str], Term]:
        """Return the parameters and the body. Variables that may change are bound as defaults."""
        parameters = [
            self.name(v) if v.name != "~" else "_" for v in calls.parameters_of(self, node)
        ]
        names = (n for n in tree.walk(node.body) if isinstance(n, Name) and n.role == "variable")
        for variable in dict.fromkeys(self.program.variable[name] for name in names):
            alike = (v for v in self.program.variables.values() if v.name == variable.name)
            writes = [x for v in alike if v.scope is self.scope for x in v.sets + v.changes]
            if any(self.program.may_follow(write, node) for write in writes):
                name = self.name(variable)
                parameters.append(f"{name}={name}{'.copy()' * bool(variable.changes)}")
        outer, self.before, self.ends = (self.before, self.ends), None, []
        try:
            body = self.term(node.body)
        finally:
            self.before, self.ends = outer
        if body.shares - {BORROWED} and body.ndim:
            body = body.then(".copy()")
        return [*parameters], body

    def condition(self, node: Node, is_kept: bool = False) -> Code:
        """Write the test of an ``if``. One that `is_kept` in a variable is a true bool."""
        if isinstance(node, tree.Binary) and node.operator in ("&&", "||", "&", "|"):
            seen = [self.trace.seen[x] for x in (node.left, node.right)]
            if node.operator != "|" or all(x.is_scalar or x.kind is None for x in seen):
                first, outer = self.condition(node.left, is_kept), self.before
                self.before = None  # the right side may not run
                try:
                    second = self.condition(node.right, is_kept)
                finally:
                    self.before = outer
                word, level = ("and", AND) if "&" in node.operator else ("or", OR)
                return Code(f"{first.at(level)} {word} {second.at(NOT if level else AND)}", level)
        term = numeric(self.term(node))
        if not term.ndim:
            return (operators.truth(term) if is_kept or term.shift else term).value
        if term.seen.was_empty or term.shift or term.items == ():  # to MATLAB, [] is false
            term = self.reusable(term)
            return Code(f"{term.code.at(ATOM)}.size > 0 and {call('np.all', term.value)}", AND)
        return call("np.all", term.value)


def _number(text: str) -> Term:
    if text[-1] in "ijIJ" or text[:2].lower() in ("0x", "0b"):
        raise Refused("this kind of number")
    text = text.removesuffix(".")
    if text.isdigit() and int(text) < _LARGEST_INT:
        return Term(Code(str(int(text))), "int")
    code = number(text)
    return Term(Code(code + ".0") if code.isdigit() else code)
