"""MATLAB's operator precedence.

The grammar groups some operators otherwise than MATLAB does (``-a^2``, ``a^b'``), so each run
of operators and operands is flattened and grouped again here.
"""

from collections import deque

from nntoolbox.matlab.syntax.tree import Binary, Node, Range, Unary

Token = str | Node

_LEVELS = ["||", "&&", "|", "&", "< <= > >= == ~=", ":", "+ -", "* / \\ .* ./ .\\"]
_LEVEL = {operator: level for level, row in enumerate(_LEVELS) for operator in row.split()}
_PREFIXES = ("-", "+", "~")
_TIGHTEST = ("^", ".^", "'", ".'")


def grouped(tokens: list[Token]) -> Node:
    return _binary(deque(tokens), 0)


def _next_level(tokens: deque[Token]) -> int:
    return _LEVEL.get(tokens[0], -1) if tokens and isinstance(tokens[0], str) else -1


def _binary(tokens: deque[Token], lowest: int) -> Node:
    left = _prefixed(tokens)
    while (level := _next_level(tokens)) >= lowest:
        operator = str(tokens.popleft())
        right = _binary(tokens, level + 1)
        if operator != ":":
            left = Binary(operator, left, right)
        elif _next_level(tokens) == level:
            tokens.popleft()
            left = Range(left, right, _binary(tokens, level + 1))
        else:
            left = Range(left, None, right)
    return left


def _prefixed(tokens: deque[Token]) -> Node:
    if tokens[0] in _PREFIXES:
        return Unary(str(tokens.popleft()), _prefixed(tokens))
    value = _operand(tokens)
    while tokens and tokens[0] in _TIGHTEST:
        operator = str(tokens.popleft())
        value = (
            Unary(operator, value) if "'" in operator else Binary(operator, value, _operand(tokens))
        )
    return value


def _operand(tokens: deque[Token]) -> Node:
    """One operand, with the signs that an exponent may have."""
    token = tokens.popleft()
    return Unary(token, _operand(tokens)) if isinstance(token, str) else token
