"""MATLAB expressions as Python expressions."""

import re
from collections.abc import Collection
from typing import Protocol

from nntoolbox.matlab.emit.code import (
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
from nntoolbox.matlab.emit.forms import (
    COMPARISONS,
    DOUBLE_BITS,
    INDEXABLE,
    SCALARS,
    Form,
    Forms,
    is_logical,
)
from nntoolbox.matlab.registry import FUNCTIONS
from nntoolbox.matlab.syntax import tree
from nntoolbox.matlab.syntax.tree import Name, Node, Place, as_call, root
from nntoolbox.matlab.values.names import to_attribute

_INFIX = {"+": SUM, "-": SUM, "*": PRODUCT, "/": PRODUCT, "&": BIT_AND, "|": BIT_OR}
_INFIX |= dict.fromkeys(COMPARISONS, COMPARE)
_FUNCTION_OF = {
    ".*": "times", "./": "rdivide", ".^": "power", "^": "mpower", "\\": "mldivide",
    ".\\": "ldivide", "&": "and", "|": "or", "~": "not", "'": "ctranspose", ".'": "transpose",
}  # fmt: skip


# An array or a number has these in Python, and in MATLAB has no fields at all.
PYTHON_ATTRIBUTES = frozenset({"T", "at", "shape", *(n for n in dir(float) if n[0] != "_")})


class Context(Protocol):
    """What the writers of a scope need from the module that holds it."""

    place: Place  # of the statement that is being written

    def builtin(self, name: str) -> str: ...

    def is_own(self, name: str) -> bool: ...

    def is_command(self, name: str) -> bool: ...

    def site(self, node: Node) -> str | None: ...

    def report(self, reason: str) -> None: ...

    def take_mark(self) -> bool: ...


class Expressions:
    """Writes the expressions of one scope, whose `variables` are those that it assigns."""

    def __init__(self, module: Context, forms: Forms, variables: Collection[str]) -> None:
        self.module, self.forms, self.variables = module, forms, variables
        self._subscripting: list[tuple[Node, int, int]] = []

    def unsupported(self, reason: str) -> Code:
        self.module.report(reason)
        return call("unsupported", quoted(reason))

    def runtime(self, name: str, *arguments: str) -> Code:
        """Call one of MATLAB's functions that the source does not name."""
        return call(self.module.builtin(name), *arguments)

    def value(self, node: Node) -> Code:
        """Write an expression whose result may meet an operator or be kept in a variable."""
        if as_call(node):
            return self.call(node)
        match node:
            case tree.Number(text):
                return self._number(text)
            case tree.Text(text, is_string):
                return self.runtime("string" if is_string else "char", quoted(text))
            case Name(name):
                return self.variable(name)
            case tree.End():
                return self._end()
            case tree.Colon():
                return Code('":"')
            case tree.Range(first, step, last):
                return self.runtime("colon", *(self.value(x) for x in (first, step, last) if x))
            case tree.Unary(operator, operand):
                return self.unary(operator, operand)
            case tree.Binary(operator, left, right):
                return self.binary(operator, left, right)
            case tree.Index():
                return self.index(node)
            case tree.Field():
                return self.field(node)
            case tree.Brackets():
                return self._brackets(node)
            case tree.Lambda():
                return self.anonymous(node)
            case tree.FunctionRef(name):
                return self.handle(name.id)
            case tree.Inherited(name, parent):
                return call("inherited", "ws", quoted(name), quoted(parent))
        return self.unsupported(getattr(node, "reason", "This expression is not valid here"))

    def _number(self, text: str) -> Code:
        if based := re.fullmatch(r"0(x[\da-f]+|b[01]+)(?:([us])(\d+))?", text.lower()):
            digits, sign, width = based.groups()
            given = (len(digits) - 1) * (4 if digits[0] == "x" else 1)
            bits = int(width or next((n for n in (8, 16, 32) if given <= n), 64))
            whole = int("0" + digits, 0)
            whole -= (sign == "s" and whole >= 2 ** (bits - 1)) * 2**bits
            return self.runtime(f"{'' if sign == 's' else 'u'}int{bits}", str(whole))
        return call("imaginary", number(text[:-1])) if text[-1] in "ijIJ" else number(text)

    def argument(self, node: Node) -> Code:
        """Write an expression that a function receives, where text needs no wrapping."""
        if isinstance(node, tree.Text) and not node.is_string:
            return quoted(node.value)
        if tree.is_comma_list(node):
            return Code("*" + call("each", self.value(node)))
        return self.value(node)

    # Names

    def variable(self, name: str) -> Code:
        return (
            call("handle_to", "ws", quoted(name))
            if "." in name
            else Code(f"ws.{to_attribute(name)}")
        )

    def handle(self, name: str) -> Code:
        return call("handle_to", "ws", quoted(name))

    def anonymous(self, node: tree.Lambda) -> Code:
        outer, self._subscripting = self._subscripting, []
        if isinstance(node.body, tree.Index | Name) and not tree.is_comma_list(node.body):
            head, body, if_one = "ws, nargout", self.call(node.body, "nargout"), "nargout == 1 and "
        else:
            head, body, if_one = "ws", self.value(node.body), ""
        self._subscripting = outer
        if site := self.module.site(node):
            body = Code(f"ws.ans if {if_one}_ran_compiled(ws, {site}) else {body}")
        return call("anonymous", "ws", quoted(node.source), f"lambda {head}: {body}")

    def field(self, node: tree.Field) -> Code:
        is_own = isinstance(node.base, Name) and self.module.is_own(node.base.id)
        base = self.variable(node.base.id) if is_own else self.value(node.base)  # type: ignore[attr-defined]
        if isinstance(node.name, Node):
            return call("field", base, self.argument(node.name))
        # A graphics handle may be a plain float. One of the user's names may be a class.
        is_unsure = self.forms.of(node.base) not in INDEXABLE or node.name in PYTHON_ATTRIBUTES
        if is_unsure and not (is_own and base.startswith("ws.")):
            return call("field", base, quoted(node.name))
        return self.named_field(base, node.name)

    def named_field(self, base: Code, name: str) -> Code:
        return Code(f"{base.at(ATOM)}.{to_attribute(name)}")

    def call(self, node: Node, nargout: int | str = 1) -> Code:
        """Write a call with its count of outputs, which is 0 in a statement of its own."""
        count = [f"nargout={nargout}"] if nargout != 1 else []
        if isinstance(node, Name):
            if "." in node.id:
                return call(self.variable(node.id), *count)
            return call("value_of", self.variable(node.id), *count)
        if not isinstance(node, tree.Index) or node.braces:
            return self.value(node)
        if not isinstance(node.base, Name):
            return call(self.value(node.base).at(ATOM), *self.arguments(node), *count)
        name = node.base.id
        if node.base.role == "function" and not self.module.is_own(name):
            if exact := exact_integer(name, node.arguments):
                return call(self.variable(name), exact, *count)
            count += argument_names(name, node.arguments)
        return call(self.callee(name), *self.arguments(node), *count)

    def callee(self, name: str) -> Code:
        """Write a name that arguments follow."""
        return self.variable(name)

    def arguments(self, node: tree.Index) -> list[Code]:
        """Write what may yet prove to be subscripts, with an ``end`` that is then their own."""
        base = node.base
        if isinstance(base, Name) and base.role == "function":
            if self._subscripting and base.id not in self.variables:
                return [*map(self.argument, node.arguments)]
            base = Name(base.id, "variable")
        written = []
        for position, argument in enumerate(node.arguments, 1):
            self._subscripting.append((base, position, len(node.arguments)))
            written.append(self.argument(argument))
            self._subscripting.pop()
        return written

    # Subscripts

    def is_called(self, node: tree.Index) -> bool:
        """Whether to write parentheses as Python's, and not as its square brackets."""
        return not node.arguments or any(map(tree.is_comma_list, node.arguments))

    def index(self, node: tree.Index, base: str = "") -> Code:
        if not base:
            base = self.value(node.base).at(ATOM)
            if self.forms.of(node.base) not in INDEXABLE:
                base = call("array", base)
            if not node.braces and self.is_called(node):
                return call(base, *self.arguments(node))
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
        return call("extent", array, str(position), str(count))

    def target(self, node: Node, as_path: bool = False) -> str:
        """Write the left side of an assignment. `assign_each` takes it `as_path`."""
        name = root(node)
        if not isinstance(name, Name):
            return "_"
        if as_path:
            return self.path(node, call("into", call("created", "ws", quoted(name.id))))
        if node is name:
            return self.variable(name.id)
        if isinstance(node, tree.Index) and node.base is name and not node.braces:
            return self.path(node, f"ws[{quoted(name.id)}]")
        return self.path(node, _step("into(ws)", name.id))

    def path(self, node: Node, base: str) -> str:
        if isinstance(node, tree.Index):
            return self.index(node, self.path(node.base, base))
        if not isinstance(node, tree.Field):
            return base
        if isinstance(node.name, str):
            return _step(self.path(node.base, base), node.name)
        return f"{self.path(node.base, base)}.field_[{self.argument(node.name)}]"

    # Operators

    def condition(self, node: Node) -> Code:
        """Write the test of an ``if`` or a ``while``, where ``&`` and ``|`` short-circuit too."""
        match node:
            case tree.Binary("&&" | "&", left, right):
                first, second = self.condition(left), self.condition(right)
                return Code(f"{first.at(AND)} and {second.at(NOT)}", AND)
            case tree.Binary("||" | "|" as operator, left, right):
                if operator == "||" or self.forms.is_scalar(left) or self.forms.is_scalar(right):
                    first, second = self.condition(left), self.condition(right)
                    return Code(f"{first.at(OR)} or {second.at(AND)}", OR)
                return call("either", self.value(left), f"lambda: {self.value(right)}")
        could_be_nan = self.forms.bits(node) is None and self.forms.of(node) is not Form.BOOL
        return call("is_true", self.value(node)) if could_be_nan else self.value(node)

    def unary(self, operator: str, operand: Node) -> Code:
        code, form = self.value(operand), self.forms.of(operand)
        if operator in "+-":
            return Code(operator + ("0.0" if code == "0" else code.at(SIGN)), SIGN)
        if operator == "~" and form in SCALARS:
            return Code(f"not {code.at(NOT)}", NOT)
        if operator == "'" and form is Form.ARRAY:
            return Code(code.at(ATOM) + ".T")
        return self.runtime(_FUNCTION_OF[operator], code)

    def binary(self, operator: str, left: Node, right: Node) -> Code:
        forms = self.forms.of(left), self.forms.of(right)
        if operator in ("&&", "||"):
            test = self.condition(tree.Binary(operator, left, right))
            return test if forms == (Form.BOOL, Form.BOOL) else call("bool", test)
        a, b = self.value(left), self.value(right)
        if (
            self.forms.bits_needed(operator, left, right) or 0
        ) > DOUBLE_BITS and operator in "+-.*":
            a = Code(f"1.0 * {a.at(PRODUCT)}", PRODUCT)
        is_ours = [form in (Form.ARRAY, Form.VALUE) for form in forms]  # so not Python's number
        if (operator == "^" and is_ours[0]) or ("^" in operator and _is_tame_power(left, right)):
            return Code(f"{a.at(ATOM)}**{b.at(SIGN)}", POWER)
        if operator == "^" and SCALARS.issuperset(forms):
            operator = ".^"
        if operator == "/" and not any(is_ours) and not self.is_nonzero(right):
            b = call("divisor", b)
        if operator in _INFIX and (operator not in "&|" or is_logical(left) & is_logical(right)):
            level = _INFIX[operator]
            sign = operator.replace("~", "!")
            return Code(f"{a.at(level + (level == COMPARE))} {sign} {b.at(level + 1)}", level)
        if (
            operator == ".*" == getattr(left, "operator", "")
            and a.startswith("times(")
            and a.level == ATOM
        ):
            return Code(f"{a[:-1]}, {b})")
        return self.runtime(_FUNCTION_OF[operator], a, b)

    def is_nonzero(self, node: Node) -> bool:
        """Whether a divisor cannot be zero, for which Python would raise."""
        is_plain = isinstance(node, tree.Number) and re.fullmatch(r"[\d.]+", node.text)
        return bool(is_plain and float(is_plain[0]))

    def _brackets(self, node: tree.Brackets) -> Code:
        rows = [[self.argument(item) for item in row] for row in node.rows]
        is_table = all(_is_literal(item) for row in node.rows for item in row)
        if not node.braces and not is_table and not node.tall:
            if len(rows) == 1:
                return self.runtime("horzcat", *rows[0])
            if all(len(row) == 1 and not tree.may_be_list(row[0]) for row in node.rows):
                return self.runtime("vertcat", *(row[0] for row in rows))
        lists = [f"[{', '.join(row)}]" for row in rows]
        if node.tall:
            lists = ["".join(f"\n    {row}," for row in lists) + "\n"]
        return call("cells" if node.braces else "matrix", *lists)


def exact_integer(function: str, arguments: list[Node]) -> str | None:
    """Return the literal in ``uint64(...)`` or ``int64(...)``, if a double would round it."""
    match arguments:
        case [tree.Number(digits)]:
            sign = ""
        case [tree.Unary("-", tree.Number(digits))]:
            sign = "-"
        case _:
            return None
    is_whole = function in ("int64", "uint64") and digits.isdigit() and len(digits) <= 20
    return f"{sign}{int(digits)}" if is_whole and int(digits) > 2**DOUBLE_BITS else None


def argument_names(function: str, arguments: list[Node]) -> list[str]:
    """Write the keyword that tells a function such as ``table`` what its arguments are called."""
    if function not in FUNCTIONS or not FUNCTIONS[function].takes_names:
        return []
    names = [x.id if isinstance(x, Name) else "" for x in arguments]
    return [f"names=[{', '.join(map(quoted, names))}]"]


def _step(path: str, name: str) -> str:
    is_special = name in ("at", "field_")
    return f"{path}.field_[{quoted(name)}]" if is_special else f"{path}.{to_attribute(name)}"


def _is_literal(node: Node) -> bool:
    is_signed = isinstance(node, tree.Unary) and node.operator in "+-"
    return isinstance(node.operand if is_signed else node, tree.Number)  # type: ignore[attr-defined]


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
