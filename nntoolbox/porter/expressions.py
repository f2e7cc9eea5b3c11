"""MATLAB expressions as Python expressions."""

import ast
import keyword
from collections.abc import Sequence
from typing import TYPE_CHECKING

from nntoolbox.matlab.syntax import tree
from nntoolbox.matlab.syntax.tree import Name, Node, as_call, root, walk
from nntoolbox.porter import special
from nntoolbox.porter.code import (
    AND,
    ATOM,
    BIT_AND,
    BIT_OR,
    COMPARE,
    NOT,
    OR,
    POWER,
    PRODUCT,
    SIGN,
    SUM,
    Code,
    call,
    number,
    quoted,
)
from nntoolbox.porter.inference import COMPARISONS, INDEXABLE, SCALARS, Facts, Kind, has_field

if TYPE_CHECKING:
    from nntoolbox.porter.modules import Module

_INFIX = {"+": SUM, "-": SUM, "*": PRODUCT, "/": PRODUCT, "&": BIT_AND, "|": BIT_OR}
_INFIX |= dict.fromkeys(COMPARISONS, COMPARE)
_FUNCTION_OF = {
    ".*": "times", "./": "rdivide", ".^": "power", "^": "mpower", "\\": "mldivide",
    ".\\": "ldivide", "&": "and", "|": "or", "~": "not", "'": "ctranspose", ".'": "transpose",
}  # fmt: skip


class Expressions:
    """Writes the expressions of one scope."""

    def __init__(self, module: "Module", facts: Facts) -> None:
        self.module, self.facts, self.scope = module, facts, facts.scope
        self.place = tree.Place(module.source.path, 1)
        self.keeps_source = False  # of anonymous functions, where it can be displayed
        self._subscripting: list[tuple[Node, int, int]] = []

    def unsupported(self, reason: str) -> Code:
        self.module.report(self.place, reason)
        return call("unsupported", quoted(reason))

    def runtime(self, name: str, *arguments: str) -> Code:
        """Call one of MATLAB's functions that the source does not name."""
        return call(self.module.builtin(name), *arguments)

    def variable(self, name: str) -> Code:
        word = self.scope.shared.get(name)
        spelt = self.module.variable(name)
        if word == "persistent" and self.scope.function:
            return Code(f"PERSISTENT[{quoted(self.scope.function.name)}].{spelt}")
        return Code(f"GLOBAL.{_attribute(name)}" if word else spelt)

    def value(self, node: Node) -> Code:
        """Write an expression whose result may meet an operator or be kept in a variable."""
        if as_call(node):
            return self.call(node)
        match node:
            case tree.Number(text):
                return number(text)
            case tree.Text(text, is_string):
                return self.runtime("string" if is_string else "char", quoted(text))
            case Name(name, role):
                return (
                    self.variable(name) if role == "variable" else Code(self.module.variable(name))
                )
            case tree.End():
                return self._end()
            case tree.Colon():
                return Code('":"')
            case tree.Range(first, step, last):
                return self.runtime("colon", *(self.value(x) for x in (first, step, last) if x))
            case tree.Unary(operator, operand):
                return self._unary(operator, operand)
            case tree.Binary("./", tree.Number("1" | "1."), right) if x := self._logit(right):
                return call("logistic", self.value(x))
            case tree.Binary(operator, left, right):
                return self._binary(operator, left, right)
            case tree.Index():
                return self.index(node)
            case tree.Field(tree.Index(Name() as owner) as base, str(name)) if (
                owner.key in self.facts.graphics
            ):
                return self.runtime("get", self.value(base), quoted(name))
            case tree.Field(base, str(name)):
                if (
                    isinstance(base, Name)
                    and base.role == "function"
                    and not self.module.is_function(base.id)
                ):
                    return self.unsupported(f"{base.id}.{name} is not defined, or not supported")
                return Code(f"{self.value(base).at(ATOM)}.{_attribute(name)}")
            case tree.Field(base, Node() as name):
                return self.runtime("getfield", self.value(base), self.argument(name))
            case tree.Brackets():
                return self._brackets(node)
            case tree.Lambda():
                return self._lambda(node)
            case tree.FunctionRef(name):
                spelt = self.module.function(name.id)
                return (
                    call("handle", spelt) if spelt else self.unsupported(special.why_not(name.id))
                )
        return self.unsupported(getattr(node, "reason", "This expression is not valid here"))

    def argument(self, node: Node) -> Code:
        """Write an expression that a function receives, where text needs no wrapping."""
        if isinstance(node, tree.Text) and not node.is_string:
            return quoted(node.value)
        if tree.is_comma_list(node):
            return Code("*" + call("each", self.value(node)))
        return self.value(node)

    def call(self, node: Node, nargout: int | str = 1) -> Code:
        """Write a call with its count of outputs, which is 0 in a statement of its own."""
        count = [f"nargout={nargout}"] if nargout not in (0, 1) else []
        if not (named := as_call(node)):
            if not isinstance(node, tree.Index) or node.braces or not count:
                return self.value(node)
            return call(self.value(node.base).at(ATOM), *map(self.argument, node.arguments), *count)
        name, arguments = named
        if not self.module.is_own(name) and (code := special.written(self, name, arguments)):
            return code
        if not (spelt := self.module.function(name)):
            return self.unsupported(self.module.unreadable.get(name) or special.why_not(name))
        if not nargout and self.module.minds_no_outputs(name):
            count = ["nargout=0"]
        return call(spelt, *map(self.argument, arguments), *count)

    # Subscripts

    def index(self, node: tree.Index, base: str = "") -> Code:
        kind = self.facts.kind(node.base)
        if not base:
            base = self.value(node.base).at(ATOM)
            if kind not in INDEXABLE:
                base = call("array", base)
            is_call = kind in (Kind.FUNCTION, Kind.NETWORK) or not node.arguments
            if is_call and not node.braces:
                return call(base, *map(self.argument, node.arguments))
        subscripts = []
        for position, argument in enumerate(node.arguments, 1):
            self._subscripting.append((node.base, position, len(node.arguments)))
            subscripts.append(self._subscript(argument))
            self._subscripting.pop()
        return Code(f"{base}{'.at' * node.braces}[{', '.join(subscripts) or '()'}]")

    def _subscript(self, node: Node) -> str:
        if isinstance(node, tree.Colon):
            return ":"
        if isinstance(node, tree.Range) and not isinstance(node.first, tree.Text):
            parts = [self._from_end(x) or self.value(x) for x in (node.first, node.last)]
            parts += [self.value(node.step)] if node.step else []
            return (" : " if any(" " in part for part in parts) else ":").join(parts)
        return self._from_end(node) or self.argument(node)

    def _from_end(self, node: Node) -> str | None:
        """Write ``end``, ``end + 1`` and the like with the runtime's own `end`."""
        if isinstance(node, tree.End):
            return "end"
        if (
            isinstance(node, tree.Binary)
            and node.operator in "+-"
            and (left := self._from_end(node.left))
        ):
            return f"{left} {node.operator} {self.value(node.right).at(PRODUCT)}"
        return None

    def _end(self) -> Code:
        if not self._subscripting:
            return self.unsupported("'end' is used on something that is not a variable")
        base, position, count = inner = self._subscripting.pop()
        array = self.value(base)
        self._subscripting.append(inner)
        return (
            self.runtime("numel", array)
            if count == 1
            else call("extent", array, str(position), str(count))
        )

    def target(self, node: Node, as_path: bool = False) -> str:
        """Write the left side of an assignment."""
        name = root(node)
        if not isinstance(name, Name):
            return "_"
        base: str = self.variable(name.id)
        if as_path or (node is not name and not self._is_direct(node, self.facts.kind(name))):
            base = call("into", base)
        return self._path(node, base)

    def _path(self, node: Node, base: str) -> str:
        if isinstance(node, tree.Index):
            return self.index(node, self._path(node.base, base))
        if not isinstance(node, tree.Field):
            return base
        if isinstance(node.name, str) and node.name != "at":
            return f"{self._path(node.base, base)}.{_attribute(node.name)}"
        name = quoted(node.name) if isinstance(node.name, str) else self.argument(node.name)
        return f"{self._path(node.base, base)}.field_[{name}]"

    def _is_direct(self, node: Node, kind: Kind) -> bool:
        """Whether Python's own assignment does what MATLAB's does."""
        if isinstance(node, tree.Index) and isinstance(node.base, Name):
            return True
        if kind is Kind.STRUCT:
            return (
                isinstance(node, tree.Field)
                and isinstance(node.base, Name)
                and node.name != "at"
                and isinstance(node.name, str)
            )
        return kind is Kind.NETWORK and special.is_network_setting(node)

    # Operators

    def condition(self, node: Node) -> Code:
        """Write the test of an ``if`` or a ``while``, where ``&`` and ``|`` short-circuit too."""
        match node:
            case tree.Binary("&&" | "&", left, right):
                return Code(
                    f"{self.condition(left).at(AND)} and {self.condition(right).at(NOT)}", AND
                )
            case tree.Binary("||" | "|" as operator, left, right):
                if operator == "||" or self.facts.is_scalar(left) or self.facts.is_scalar(right):
                    return Code(
                        f"{self.condition(left).at(OR)} or {self.condition(right).at(AND)}", OR
                    )
                return call("either", self.value(left), f"lambda: {self.value(right)}")
        return self.value(node)

    def _unary(self, operator: str, operand: Node) -> Code:
        code, kind = self.value(operand), self.facts.kind(operand)
        if operator in "+-":
            return Code(operator + code.at(SIGN), SIGN)
        if operator == "~" and kind in SCALARS:
            return Code(f"not {code.at(NOT)}", NOT)
        if operator == "'" and (
            kind is Kind.ARRAY or (kind is Kind.VALUE and not self._may_be_struct(operand))
        ):
            return Code(code.at(ATOM) + ".T")
        return self.runtime(_FUNCTION_OF[operator], code)

    def _may_be_struct(self, node: Node) -> bool:
        return isinstance(node, Name) and node.key in self.facts.with_fields

    def _binary(self, operator: str, left: Node, right: Node) -> Code:
        if operator in ("&&", "||"):
            code = self.condition(tree.Binary(operator, left, right))
            return (
                code
                if self.facts.kind(left) is self.facts.kind(right) is Kind.BOOL
                else call("bool", code)
            )
        kinds = self.facts.kind(left), self.facts.kind(right)
        if (operator == ".*" and SCALARS.intersection(kinds)) or (
            operator == "./" and kinds[1] in SCALARS
        ):
            operator = operator[1]
        a, b = self.value(left), self.value(right)
        is_ours = [kind in (Kind.ARRAY, Kind.VALUE) for kind in kinds]  # so not Python's number
        if (operator == "^" and is_ours[0]) or ("^" in operator and _is_tame_power(left, right)):
            return Code(f"{a.at(ATOM)}**{b.at(SIGN)}", POWER)
        if operator == "^" and SCALARS.issuperset(kinds):
            operator = ".^"
        if operator == "/" and not any(is_ours) and not self._is_positive(right):
            b = call("divisor", b)
        is_bitwise = operator in "&|"
        if operator in _INFIX and not (
            is_bitwise and not (_is_logical(left) and _is_logical(right))
        ):
            level = _INFIX[operator]
            sign = operator.replace("~", "!")
            return Code(f"{a.at(level + (level == COMPARE))} {sign} {b.at(level + 1)}", level)
        if (
            operator == ".*"
            and isinstance(left, tree.Binary)
            and left.operator == ".*"
            and a.startswith("times(")
            and a.level == ATOM
        ):
            return Code(f"{a[:-1]}, {b})")
        return self.runtime(_FUNCTION_OF[operator], a, b)

    def _logit(self, divisor: Node) -> Node | None:
        """Return the x of ``1 + exp(-x)``."""
        match divisor:
            case tree.Binary("+", tree.Number("1"), tree.Index(_, [tree.Unary("-", x)]) as term):
                if (as_call(term) or ("",))[0] == "exp" and not self.module.is_own("exp"):
                    return x
        return None

    def _is_positive(self, node: Node) -> bool:
        """Whether a divisor cannot be zero, for which Python would raise."""
        match node:
            case tree.Number():
                return bool(ast.literal_eval(number(node.text)))
            case tree.Binary("*", tree.Number() as left, right):
                return self._is_positive(left) and as_call(right) == ("pi", [])
            case tree.Binary("+", tree.Number() as left, right):
                return self._is_positive(left) and (as_call(right) or ("",))[0] in ("exp", "abs")
        return as_call(node) == ("pi", [])

    # Brackets and anonymous functions

    def _brackets(self, node: tree.Brackets) -> Code:
        rows = [[self.argument(item) for item in row] for row in node.rows]
        is_table = all(_is_literal(item) for row in node.rows for item in row)
        if not node.braces and not is_table and not node.tall:
            if len(rows) == 1:
                return self.runtime("horzcat", *rows[0])
            if all(
                len(row) == 1 and "*" not in row[0][0] and not has_field(items[0])
                for row, items in zip(rows, node.rows)
            ):
                return self.runtime("vertcat", *(row[0] for row in rows))
        lists = [f"[{', '.join(row)}]" for row in rows]
        if node.tall:
            lists = ["".join(f"\n    {row}," for row in lists) + "\n"]
        return call("cells" if node.braces else "matrix", *lists)

    def _lambda(self, node: tree.Lambda) -> Code:
        used = {
            n.id: n.key for n in walk(node.body) if isinstance(n, Name) and n.role == "variable"
        }
        parameters = self.parameters(node.parameters)
        kept = []
        hidden = {name: self.scope.shared[name] for name in used if name in self.scope.shared}
        for name, key in used.items():
            now = self.variable(name)
            captured = call("copy", now) if key in self.facts.changed else now
            kept.append(f"{self.module.variable(name)}={captured}")
        for name in hidden:
            del self.scope.shared[name]
        body = self.value(node.body)
        if self.module.passes_outputs_on(node.body) and body.endswith(")"):
            body = Code(f"{body[:-1]}{', ' * (body[-2] != '(')}nargout=nargout)")
            kept.append("nargout=1")
        self.scope.shared.update(hidden)
        if "varargin" in node.parameters:
            body = call(f"(lambda varargin: {body})", "cells(varargin)")
        elif kept:
            parameters.append("*")
        header = f"lambda {', '.join(parameters + kept)}".strip()
        return call("handle", f"{header}: {body}", *[quoted(node.source)] * self.keeps_source)

    def parameters(self, names: Sequence[str]) -> list[str]:
        spelt = {"varargin": "*varargin"}
        return [
            f"_{k}" if name == "~" else spelt.get(name) or self.module.variable(name)
            for k, name in enumerate(names, 1)
        ]


def _attribute(name: str) -> str:
    return name + "_" * keyword.iskeyword(name)


def _is_literal(node: Node) -> bool:
    return isinstance(
        node.operand if isinstance(node, tree.Unary) and node.operator in "+-" else node,
        tree.Number,
    )


def _is_logical(node: Node) -> bool:
    return getattr(node, "operator", "") in (*COMPARISONS, "~", "&", "|")


def _is_tame_power(base: Node, exponent: Node) -> bool:
    """Whether both are small literals, for which Python's ``**`` is exact and cannot raise."""
    if isinstance(exponent, tree.Unary) and exponent.operator == "-":
        exponent = exponent.operand
    return (
        isinstance(base, tree.Number)
        and isinstance(exponent, tree.Number)
        and base.text in ("2", "10")
        and exponent.text in map(str, range(8))
    )
