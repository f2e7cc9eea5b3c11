"""Spacing that people type and the grammar misreads, put right without moving any line."""

import re

_TOKEN = re.compile(
    r"""
      (?P<block> ^[^\S\n]*%\{[^\S\n]*\n )
    | (?P<comment> %.* )
    | (?P<continuation> \.\.\..*\n )
    | (?P<parameters> @[ \t]*\([\w\s,~]*\) )
    | (?P<space> [^\S\n]+ )
    | "[^"\n]*" | \w+ | (?s:.)
    """,
    re.MULTILINE | re.VERBOSE,
)
_BLOCK_MARK = re.compile(r"^[^\S\n]*%([{}])[^\S\n]*$", re.MULTILINE)
_END_OF_LINE = re.compile(r"[^\S\n]*[%\n]")
_TEXT = re.compile(r"'(?:[^'\n]|'')*'?")
_END_OF_OPERAND = re.compile(r"""[\w)\]}'".]""")
_HOPELESS_DEPTH = 100  # the parser will refuse such nesting, so it is not kept waiting

_HEADS = ("if", "elseif", "while", "for", "parfor", "switch", "case", "function")
_ALONE = ("end", "break", "continue", "return")
_BEFORE_A_STATEMENT = ("else", "otherwise", "try")
_OPENING = ("if", "for", "parfor", "while", "switch", "try", "function", "arguments")
_CLOSING = ("end", "else", "elseif", "case", "otherwise")


def respaced(source: str) -> str:
    """Return the source with plain spaces, none before a transpose, and commas between statements.

    >>> print(respaced("y = f(x) '; z = [y ' text']; disp 'a word'"))
    y = f(x)'; z = [y ' text']; disp 'a word'
    >>> print(respaced("if done break end"))
    if done, break, end
    """
    return _scanned(source)[0]


def open_blocks(source: str) -> int:
    """Count the blocks and brackets that typed source has not closed. If any, more must follow.

    >>> open_blocks("for k = 1:3, if x(end) > k"), open_blocks("x = 1 + ..."), open_blocks("x = 1")
    (2, 1, 0)
    """
    return max(_scanned(source + "\n")[1], 0)


def _scanned(source: str) -> tuple[str, int]:
    pieces: list[str] = []
    statement = _Statement()
    position = depth = 0
    kind, is_in_comment = None, False
    while len(statement.brackets) < _HOPELESS_DEPTH and (found := _TOKEN.match(source, position)):
        token, kind, end = found[0], found.lastgroup, found.end()
        if kind == "block":
            end = _end_of_block(source, position)
            token, is_in_comment = source[position:end], end > len(source)
            if pieces and pieces[-1].lstrip().startswith("..."):  # the statement goes on after it
                token, kind = "...\n" * token.count("\n"), "continuation"
        elif kind == "comment":
            token = re.sub(r"^%\{(?=\s*$)", "% {", token)  # after code, it opens no block
        if token == "'" and statement.expects_text():
            token = (_TEXT.match(source, position) or found)[0]
            end = position + len(token)
        elif token in (",", ";") and statement.is_spare(token):
            token, kind = " ", "space"
        elif token == "'":
            pieces[-1] = pieces[-1].rstrip(" ")
        elif kind in ("space", "block"):
            token = re.sub(r"[^\S\n]", " ", token)
        elif kind in ("continuation", "comment") and source[position - 1].isalnum():
            token = " " + token  # or "2..." is read as "2." and two dots
        elif statement.ends_before(token):
            pieces.insert(-1, ",")
            statement = _Statement()
        if not statement.count:
            depth += (token in _OPENING) - (token == "end")
        if token in (",", ";", "\n") and not statement.brackets:
            statement = _Statement()
        else:
            statement.add(token, kind)
        is_bare_catch = token == "catch" and _END_OF_LINE.match(source, end)
        pieces.append("catch," if is_bare_catch else token)  # or the next line names the error
        position = end
    goes_on = kind == "continuation" or is_in_comment or statement.brackets[-1:] in (["["], ["{"])
    return "".join(pieces) + source[position:], depth + goes_on


def _end_of_block(source: str, start: int) -> int:
    """Return where a block comment ends, with its last line. Such comments may be nested."""
    depth = 0
    for mark in _BLOCK_MARK.finditer(source, start):
        depth += 1 if mark[1] == "{" else -1
        if not depth:
            return mark.end() + 1
    return len(source) + 1


class _Statement:
    """As much of a statement, read so far, as tells what a space in it means."""

    def __init__(self) -> None:
        self.first = self.last = ""
        self.count = 0
        self.brackets: list[str] = []
        self.is_command = self.after_operand = self.after_space = False

    def add(self, token: str, kind: str | None) -> None:
        if kind in ("space", "continuation"):
            self.after_space = True
        elif self.count or token not in _BEFORE_A_STATEMENT:
            if self._may_be_command() and re.match(r"""[\w'"-]""", token):
                self.is_command = True
            if token in ("(", "[", "{"):
                self.brackets.append(token)
            elif token in (")", "]", "}"):
                del self.brackets[-1:]
            self.first, self.last, self.count = self.first or token, token, self.count + 1
            is_operand = not kind and token not in _HEADS and _END_OF_OPERAND.match(token[-1])
            self.after_operand, self.after_space = bool(is_operand), False

    def _may_be_command(self) -> bool:
        return self.count == 1 and self.after_space and self.first not in _HEADS + _ALONE

    def is_spare(self, separator: str) -> bool:
        """Whether a separator here has no element before it, as in ``[, 1]``."""
        is_list = self.brackets[-1:] in (["["], ["{"])
        return is_list and (self.last in ("[", "{") or (separator, self.last) == (",", ";"))

    def expects_text(self) -> bool:
        """Whether a quote here opens text. If not, it transposes."""
        is_list = self.is_command or self._may_be_command() or self.brackets[-1:] in (["["], ["{"])
        return not self.after_operand or (self.after_space and is_list)

    def ends_before(self, token: str) -> bool:
        """Whether the next statement starts here, after no more than a space."""
        if self.brackets or self.is_command or self._may_be_command() or self.last == ".":
            return False
        is_next = token in _CLOSING or (self.first in _HEADS + _ALONE and token.isidentifier())
        return is_next and self.after_operand and self.after_space
