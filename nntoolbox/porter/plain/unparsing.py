"""A tree as MATLAB source again, for what stays on MATLAB's terms."""

from collections.abc import Collection

from nntoolbox.matlab.syntax import tree
from nntoolbox.matlab.syntax.tree import Name, Node

_LEVELS = ["||", "&&", "|", "&", "< <= > >= == ~=", ":", "+ -", "* / \\ .* ./ .\\", "sign", "^ .^"]
_LEVEL = {operator: level for level, row in enumerate(_LEVELS) for operator in row.split()}


def _level(node: Node) -> int:
    match node:
        case tree.Binary(operator):
            return _LEVEL[operator]
        case tree.Unary(operator):
            return _LEVEL["^" if "'" in operator else "sign"]
        case tree.Range() | tree.Lambda():
            return _LEVEL[":"] * isinstance(node, tree.Range)
    return len(_LEVELS)


def unparsed(node: Node, handles: Collection[str] = (), level: int = 0) -> str:
    """Write an expression or a simple statement. `handles` are functions passed as variables."""

    def text(part: Node, at: int = 0) -> str:
        return unparsed(part, handles, at)

    own = _level(node)
    if own < level:
        return f"({text(node)})"
    match node:
        case tree.Assign(targets, value):
            left = ", ".join(map(text, targets))
            left = f"[{left}]" if len(targets) > 1 or node.spreads else left
            return f"{left} = {text(value)}{';' * (not node.shown)}"
        case tree.Evaluate(value):
            return text(value) + ";" * (not node.shown)
        case tree.Number(word) | Name(word):
            return word
        case tree.Text(words, is_string):
            mark = '"' if is_string else "'"
            return mark + words.replace(mark, mark * 2) + mark
        case tree.Unary(operator, operand):
            return (
                text(operand, own) + operator if "'" in operator else operator + text(operand, own)
            )
        case tree.Binary(operator, left, right):
            return f"{text(left, own)} {operator} {text(right, own + 1)}"
        case tree.Range(first, step, last):
            return ":".join(text(part, own + 1) for part in (first, step, last) if part)
        case tree.Index(base, arguments, braces):
            inner = ", ".join(map(text, arguments))
            return text(base, own) + (f"{{{inner}}}" if braces else f"({inner})")
        case tree.Field(base, name):
            return f"{text(base, own)}.{name if isinstance(name, str) else f'({text(name)})'}"
        case tree.Brackets(rows, braces):
            inner = "; ".join(", ".join(map(text, row)) for row in rows)
            return f"{{{inner}}}" if braces else f"[{inner}]"
        case tree.Lambda(parameters, body):
            return f"@({', '.join(parameters)}) {text(body)}"
        case tree.FunctionRef(name):
            return "@" * (name.id not in handles) + name.id
    return {tree.End: "end", tree.Colon: ":", tree.Skipped: "~"}.get(type(node), "unsupported")
