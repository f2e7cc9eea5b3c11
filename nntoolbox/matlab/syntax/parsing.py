"""MATLAB source to a syntax tree, by way of tree-sitter."""

import functools
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import tree_sitter
import tree_sitter_matlab

from nntoolbox.errors import FileError, TooBigError
from nntoolbox.matlab.syntax import tree
from nntoolbox.matlab.syntax.declarations import read_arguments, read_class
from nntoolbox.matlab.syntax.precedence import Token, grouped
from nntoolbox.matlab.syntax.spacing import respaced
from nntoolbox.matlab.syntax.tree import Branch, Name, Node, Place, Statement, Text
from nntoolbox.matlab.values.names import is_name

MAX_BYTES = 4_000_000
MAX_BLOCK_DEPTH = 18  # Python allows 20
MAX_BRACKET_DEPTH = 32  # as in MATLAB
MAX_OPERATORS = 150

_OPERATIONS = frozenset(
    {"binary_operator", "unary_operator", "not_operator", "postfix_operator", "range"}
    | {"comparison_operator", "boolean_operator", "_expression"}
)
_LANGUAGE = tree_sitter.Language(tree_sitter_matlab.language())
# Slips of those who know another language, with the advice for each.
_SLIPS = {
    r"\b(if|elseif|while)\b[^=,;]*[^=<>~!,;](?==[^=])": "= assigns. To compare values, use ==",
    r"(?=!=)": "'not equal' is written ~=",
    r"(?=[-+*/]=)": "MATLAB has no += or the like. Write x = x + 1",
    r"^\s*(?=#|//)": "a comment starts with %",
}
_ASIDES = ("comment", "line_continuation")


class MatlabSyntaxError(FileError):
    """A file is not valid MATLAB."""


def parse(source: str, file: Path, first_line: int = 1) -> list[Statement]:
    """Return a file's statements, its function definitions among them."""
    if len(source) > MAX_BYTES:
        raise TooBigError(f"The code is over the limit of {MAX_BYTES:,} bytes.")
    source = source.rstrip("\x1a\0") + "\n"
    source = re.sub(r"(?m)^[ \t]*>> ?", "", source)  # pasted from the command window
    source = respaced(source)
    top = tree_sitter.Parser(_LANGUAGE).parse(source.encode()).root_node
    reader = _Reader(source, file, first_line)
    if top.has_error:
        raise reader.syntax_error(_first_error(top))
    statements = reader.block(top.children)
    reader.check_names(statements)
    return statements


def parse_expression(source: str, place: Place) -> Node:
    """Return the tree of an expression that was given as text."""
    try:
        statements = parse(f"x = {source}", *place)
    except MatlabSyntaxError as error:  # show the text without what was put before it
        shown = re.sub(r"\n    x = (.*)\n {8}", r"\n    \1\n    ", str(error))
        raise MatlabSyntaxError(shown) from None
    match statements:
        case [tree.Assign(value=value)]:
            return value
    raise MatlabSyntaxError(f"{place}: {source!r} is not an expression.")


def _first_error(node: Any) -> Any:
    """Descend to the token where the parser gave up."""
    while deeper := next((child for child in node.children if child.has_error), None):
        node = deeper
    return node


def _slips(lines: list[str]) -> Iterator[tuple[int, str, str]]:
    """Give the number from 0 of each line with a known slip, what precedes that, and advice."""
    for number, line in enumerate(lines):
        code = re.sub(r"%.*|(?<![\w)\]}])'[^']*'", lambda words: " " * len(words[0]), line)
        for pattern, advice in _SLIPS.items():
            if found := re.search(pattern, code):
                yield number, line[: found.end()], advice


def _cause(node: Any, rest: str) -> str:
    if node.is_missing:
        return f"{node.type!r} is missing"
    if re.match(r"(if|for|while|switch|try)\b", rest):
        return "this block has no end, or holds a faulty statement"
    if not rest[:1].isascii():
        return f"{rest[0]!r} is allowed only in comments and text"
    return "it starts here"


def _parts(node: Any) -> list[Any]:
    return [child for child in node.named_children if child.type not in _ASIDES]


def _words(node: Any) -> str:
    return node.text.decode()


def _names(nodes: Iterable[Any]) -> list[str]:
    return [_words(node) for node in nodes if node.type in ("identifier", "ignored_argument")]


def _child(node: Any, kind: str) -> Any:
    return next((child for child in node.children if child.type == kind), None)


def _unquoted(word: str) -> str:
    """Read a word of command syntax, in which quotes only group."""
    return re.sub(r"'((?:[^']|'')*)'", lambda quoted: quoted[1].replace("''", "'"), word)


def _lists_own_elements(target: Node) -> bool:
    """Whether this is ``c{k}``, ``s.name`` or ``s(k).name``, of a variable."""
    match target:
        case tree.Index(Name(), _, True) | tree.Field(Name() | tree.Index(Name(), _, False)):
            return True
    return False


class _Reader:
    """Turns tree-sitter's nodes into ours. Each kind of node has a method of its name."""

    def __init__(self, source: str, file: Path, first_line: int) -> None:
        self.lines, self.file, self.first_line = source.split("\n"), file, first_line
        self.blocks = self.brackets = 0
        self.remarks: list[Statement] = []  # comments met inside an expression

    def place(self, node: Any) -> Place:
        return Place(self.file, node.start_point[0] + self.first_line)

    def syntax_error(self, node: Any) -> MatlabSyntaxError:
        row, column = node.start_point
        row = min(row, len(self.lines) - 2)
        line = self.lines[row].expandtabs(1)
        before = line.encode()[:column].decode(errors="ignore")
        cause = _cause(node, line[len(before) :])
        if slip := next(_slips(self.lines[row : node.end_point[0] + 1]), None):
            line, before, cause = self.lines[row := row + slip[0]].expandtabs(1), slip[1], slip[2]
        return MatlabSyntaxError(
            f"{Place(self.file, row + self.first_line)}: syntax error; {cause}.\n"
            f"    {line[:200]}\n    {' ' * min(len(before), 200)}^"
        )

    def check_names(self, statements: list[Statement]) -> None:
        """The grammar allows names that MATLAB does not, and that mean something to Python."""
        place = Place(self.file, self.first_line)
        for node in tree.walk(*statements):
            place = getattr(node, "place", place)
            for name in tree.names_in(node):
                if not (is_name(name) or name == "~"):
                    raise MatlabSyntaxError(f"{place}: {name!r} is not a valid name in MATLAB.")

    def limit(self, node: Any, count: int, most: int, what: str) -> None:
        if count > most:
            raise TooBigError(f"{self.place(node)}: more than {most} {what}, which is the limit.")

    # Statements

    def block(self, nodes: Iterable[Any]) -> list[Statement]:
        statements: list[Statement] = []
        latest = None
        for node in nodes:
            if node.type == "block":
                statements += self.block(node.children)
            elif node.type == "comment":
                statements += self.comments(node)
            elif node.type == ";" and latest:
                latest.shown = False
            elif node.type in (",", "\n"):
                latest = None
            elif node.is_named and node.type != "line_continuation":
                outer, self.remarks = self.remarks, []
                latest = getattr(self, f"read_{node.type}", self.read_expression)(node)
                latest.shown, latest.last_line = True, node.end_point[0] + self.first_line
                statements += [latest, *self.remarks]
                self.remarks = outer
        return statements

    def comments(self, node: Any) -> list[Statement]:
        first = self.place(node).line
        return [
            tree.Comment(line, place=Place(self.file, first + k), last_line=first + k)
            for k, line in enumerate(_words(node).rstrip().split("\n"))
        ]

    def body(self, node: Any) -> list[Statement]:
        self.blocks += 1
        self.limit(node, self.blocks, MAX_BLOCK_DEPTH, "nested blocks")
        inner = ("block", "comment", "function_definition")
        statements = self.block(child for child in node.children if child.type in inner)
        self.blocks -= 1
        return statements

    def branch(self, node: Any) -> Branch:
        test = node.child_by_field_name("condition")
        return Branch(test and self.expression(test), self.body(node), place=self.place(node))

    def clauses(self, node: Any) -> list[Branch]:
        return [self.branch(child) for child in node.children if child.type.endswith("_clause")]

    def read_expression(self, node: Any) -> Statement:
        return tree.Evaluate(self.expression(node), place=self.place(node))

    def read_command(self, node: Any) -> Statement:
        name, *words = filter(None, map(_words, _parts(node)))  # "figure ;" has an empty word
        value: Node = Name(name)
        if not name.isidentifier():
            value = (
                tree.Unsupported("Scripts cannot start programs")
                if name[0] == "!"
                else self.dotted(name)
            )
        elif words:
            value = tree.Index(value, [Text(_unquoted(word)) for word in words], is_command=True)
        self.remarks += [
            c for child in node.children if child.type == "comment" for c in self.comments(child)
        ]
        return tree.Evaluate(value, place=self.place(node))

    def dotted(self, name: str) -> Node:
        first, *fields = name.split(".")
        return functools.reduce(tree.Field, fields, Name(first))  # type: ignore[arg-type]

    def read_assignment(self, node: Any) -> Statement:
        left, right = node.child_by_field_name("left"), node.child_by_field_name("right")
        is_list = left.type == "multioutput_variable"
        targets = [*map(self.expression, _parts(left) if is_list else [left])]
        spreads = is_list and len(targets) == 1 and _lists_own_elements(targets[0])
        if is_list and not spreads and any(map(tree.is_comma_list, targets)):
            reason = tree.Unsupported("Outputs into this range of cells are not supported")
            return tree.Evaluate(reason, place=self.place(node))
        return tree.Assign(targets, self.expression(right), spreads, place=self.place(node))

    def read_if_statement(self, node: Any) -> Statement:
        return tree.If([self.branch(node), *self.clauses(node)], place=self.place(node))

    def read_switch_statement(self, node: Any) -> Statement:
        value = self.expression(node.child_by_field_name("condition"))
        return tree.Switch(value, self.body(node), self.clauses(node), place=self.place(node))

    def read_for_statement(self, node: Any) -> Statement:
        name, values = _parts(_child(node, "iterator"))
        return tree.For(
            Name(_words(name)), self.expression(values), self.body(node), place=self.place(node)
        )

    def read_while_statement(self, node: Any) -> Statement:
        test = self.expression(node.child_by_field_name("condition"))
        return tree.While(test, self.body(node), place=self.place(node))

    def read_try_statement(self, node: Any) -> Statement:
        clause = _child(node, "catch_clause")
        name = clause and _child(clause, "identifier")
        handler = self.branch(clause) if clause else Branch(None, [], place=self.place(node))
        return tree.Try(
            self.body(node), name and Name(_words(name)), handler, place=self.place(node)
        )

    def read_break_statement(self, node: Any) -> Statement:
        return tree.Jump(node.type.removesuffix("_statement"), place=self.place(node))

    read_continue_statement = read_return_statement = read_break_statement

    def read_global_operator(self, node: Any) -> Statement:
        word = node.type.removesuffix("_operator")
        return tree.Declare(word, _names(node.children), place=self.place(node))

    read_persistent_operator = read_global_operator

    def read_function_definition(self, node: Any) -> tree.Function:
        given, taken = _child(node, "function_output"), _child(node, "function_arguments")
        outputs = _parts(given) if given else []
        if outputs and outputs[0].type == "multioutput_variable":
            outputs = outputs[0].children
        name = _words(node.child_by_field_name("name"))
        parameters = _names(taken.children) if taken else []
        body, checks = self.body(node), read_arguments(self, node, parameters)
        start = sum(s.place.line < checks[0].place.line for s in body) if checks else 0
        body[start:start] = checks  # after the help comments
        return tree.Function(name, parameters, _names(outputs), body, place=self.place(node))

    def read_class_definition(self, node: Any) -> Statement:
        found = read_class(self, node)
        if found.name != self.file.stem:
            raise MatlabSyntaxError(
                f"{found.place}: the class {found.name} must be in a file named {found.name}.m."
            )
        return found

    # Expressions

    def expression(self, node: Any) -> Node:
        if node.type in _OPERATIONS:
            return grouped(self.tokens(node))
        if not (method := getattr(self, f"value_{node.type}", None)):
            what = node.type.replace("_", " ")
            return tree.Unsupported(f"The {what} here is not supported")
        self.brackets += 1
        self.limit(node, self.brackets, MAX_BRACKET_DEPTH + 1, "nested brackets")
        value = method(node)
        self.brackets -= 1
        return value

    def tokens(self, top: Any) -> list[Token]:
        tokens: list[Token] = []
        stack, previous = [top], top
        while stack:
            node = stack.pop()
            if node.type in _OPERATIONS:
                stack += reversed(node.children)
                continue
            if node.type in _ASIDES:
                continue
            if node.is_named:
                tokens.append(self.expression(node))
            else:
                # The grammar reads 1./x as "1." and "/".
                touches = previous.type == "number" and previous.end_byte == node.start_byte
                dotted = touches and previous.text.endswith(b".") and node.type in "*/\\^"
                tokens.append("." * dotted + node.type.replace("!", "~"))
            previous = node
        self.limit(top, len(tokens) // 2, MAX_OPERATORS, "operators in a row")
        return tokens

    def value_number(self, node: Any) -> Node:
        return tree.Number(_words(node))

    def value_string(self, node: Any) -> Node:
        quoted = _words(node)
        quote = quoted[0]
        return Text(quoted[1:-1].replace(quote * 2, quote), quote == '"')

    def value_identifier(self, node: Any) -> Node:
        return Name(_words(node))

    value_boolean = value_identifier

    def value_end_keyword(self, node: Any) -> Node:
        return tree.End()

    def value_spread_operator(self, node: Any) -> Node:
        return tree.Colon()

    def value_ignored_argument(self, node: Any) -> Node:
        return tree.Skipped()

    def value_parenthesis(self, node: Any) -> Node:
        return self.expression(_parts(node)[0])

    def value_function_call(self, node: Any, owner: Node | None = None) -> Node:
        listed = _child(node, "arguments")
        arguments: list[Node] = []
        for child in listed.children if listed else ():
            if child.type == "=" and isinstance(arguments[-1], Name):  # f(Name=value)
                arguments[-1] = Text(arguments[-1].id)
            elif child.is_named and child.type not in _ASIDES:
                arguments.append(self.expression(child))
        base = self.member(owner, node.child_by_field_name("name"))
        if (parent := _child(node, "superclass")) and isinstance(base, Name):
            base = tree.Inherited(base.id, _words(parent))
        return tree.Index(base, arguments, braces=_child(node, "{") is not None)

    def member(self, owner: Node | None, node: Any) -> Node:
        """Read what follows ``owner.``, which the grammar nests on the wrong side of ``( )``."""
        if owner is None:
            return self.expression(node)
        if node.type == "function_call":
            return self.value_function_call(node, owner)
        if node.type == "field_expression":
            return functools.reduce(self.member, _parts(node), owner)
        is_dynamic = node.type == "indirect_access"
        return tree.Field(owner, self.value_parenthesis(node) if is_dynamic else _words(node))

    def value_field_expression(self, node: Any) -> Node:
        first, *rest = _parts(node)
        self.limit(node, len(rest), MAX_OPERATORS, "fields in a row")
        return functools.reduce(self.member, rest, self.expression(first))

    def value_matrix(self, node: Any) -> Node:
        rows = [row for row in node.children if row.type == "row"]
        for child in [*node.children, *(part for row in rows for part in row.children)]:
            if child.type == "comment":
                self.remarks += self.comments(child)
        tall = len(rows) > 1 and rows[0].start_point[0] != rows[-1].start_point[0]
        return tree.Brackets([*filter(None, map(self.row, rows))], node.type == "cell", tall)

    value_cell = value_matrix

    def row(self, node: Any) -> list[Node]:
        items: list[Node] = []
        for item in map(self.expression, _parts(node)):
            if items and isinstance(items[-1], tree.Skipped):  # [~ a] is "not a"
                items[-1] = tree.Unary("~", item)
            else:
                items.append(item)
        return items

    def value_lambda(self, node: Any) -> Node:
        listed, body = _child(node, "arguments"), node.child_by_field_name("expression")
        return tree.Lambda(
            _names(listed.children) if listed else [],
            self.expression(body),
            re.sub(r"\.\.\..*\n\s*", " ", _words(node)),
        )

    def value_handle_operator(self, node: Any) -> Node:
        name = _words(node)[1:].strip()
        if "." in name:  # a method of an object or of a class
            return parse_expression(f"@(varargin){name}(varargin{{:}})", self.place(node))
        return tree.FunctionRef(Name(name))
