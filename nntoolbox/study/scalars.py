"""Formulas of single numbers, each written both as plain text and as LaTeX.

The text is MATLAB and Python at once. The LaTeX has no tall brackets, so that lines can break.
"""

import re
from collections.abc import Callable, Sequence
from functools import partial, reduce
from typing import NamedTuple

_SUM, _PRODUCT, _SINGLE = range(3)  # how tightly a formula binds


class Scalar(NamedTuple):
    """A formula. One that starts with a minus sign also knows its `opposite`."""

    text: str
    latex: str
    binding: int = _SINGLE
    opposite: "Scalar | None" = None

    @property
    def is_single(self) -> bool:
        """Whether this is one symbol or one number."""
        return bool(re.fullmatch(r"[a-z]\d+|-?[\d.]+(e[+-]\d+)?", self.text))


def symbol(letter: str, index: int) -> Scalar:
    """Return a letter with a subscript."""
    return Scalar(f"{letter}{index}", f"{letter}_{{{index}}}")


def symbols_in(x: Scalar) -> list[str]:
    """Return each use of a symbol."""
    return re.findall(r"\b[a-z]\d+", x.text)


def number(value: float, digits: int | None = None) -> Scalar:
    """Return a number with so many significant digits, or with all that it takes."""
    if value < 0:
        return negative(number(-value, digits))
    text = repr(abs(float(f"{value:.{digits or 17}g}"))).removesuffix(".0")
    mantissa, _, exponent = text.partition("e")
    if exponent:
        return Scalar(text, rf"{mantissa} \times 10^{{{int(exponent)}}}", _PRODUCT)
    return Scalar(text, text)


ZERO, ONE = Scalar("0", "0"), Scalar("1", "1")


def _written(text: str, latex: str, binding: int, *operands: Scalar) -> Scalar:
    texts, latexes = [x.text for x in operands], [x.latex for x in operands]
    return Scalar(text.format(*texts), latex.format(*latexes), binding)


def _bound(x: Scalar, binding: int) -> Scalar:
    return x if x.binding >= binding else _written("({})", "({})", _SINGLE, x)


def negative(x: Scalar) -> Scalar:
    """Return −x."""
    return x.opposite or _written("-{}", "-{}", _SUM, _bound(x, _PRODUCT))._replace(opposite=x)


def add(a: Scalar, b: Scalar) -> Scalar:
    """Return a + b."""
    if ZERO in (a, b):
        return b if a == ZERO else a
    return subtract(a, b.opposite) if b.opposite else _written("{} + {}", "{} + {}", _SUM, a, b)


def subtract(a: Scalar, b: Scalar) -> Scalar:
    """Return a − b."""
    if b == ZERO or b.opposite:
        return add(a, b.opposite or b)
    return _written("{} - {}", "{} - {}", _SUM, a, _bound(b, _PRODUCT))


def multiply(a: Scalar, b: Scalar) -> Scalar:
    """Return a · b."""
    if a.opposite or b.opposite:
        product = multiply(a.opposite or a, b.opposite or b)
        return product if product == ZERO or (a.opposite and b.opposite) else negative(product)
    if ZERO in (a, b):
        return ZERO
    if ONE in (a, b):
        return b if a == ONE else a
    latex = "{0}^2" if a == b else r"{} \cdot {}" if b.text[0].isdigit() else r"{}\,{}"
    binding = _SINGLE if a == b else _PRODUCT
    return _written("{} * {}", latex, _PRODUCT, _bound(a, binding), _bound(b, binding))


def divide(a: Scalar, b: Scalar) -> Scalar:
    """Return a / b."""
    return _written("{} / {}", "{} / {}", _PRODUCT, _bound(a, _PRODUCT), _bound(b, _SINGLE))


def _where(condition: Scalar, if_so: Scalar, if_not: Scalar) -> Scalar:
    return add(multiply(subtract(ONE, condition), if_not), multiply(condition, if_so))


def total(column: Sequence[Scalar]) -> Scalar:
    """Return the sum."""
    return reduce(add, column, ZERO)


def dot(weights: Sequence[Scalar], column: Sequence[Scalar]) -> Scalar:
    """Return the weighted sum."""
    return total(list(map(multiply, weights, column)))


def distance(weights: Sequence[Scalar], column: Sequence[Scalar]) -> Scalar:
    """Return the Euclidean distance."""
    differences = list(map(subtract, column, weights))
    return _written("sqrt({})", "({})^{{1/2}}", _SINGLE, dot(differences, differences))


def largest(column: Sequence[Scalar]) -> Scalar:
    """Return the maximum."""
    listed = reduce(partial(_written, "{}, {}", r"{}, \allowbreak {}", _SUM), column)
    return _written("max([{}])", r"\max({})", _SINGLE, listed)


def winners(column: Sequence[Scalar], most: Scalar) -> list[Scalar]:
    """Return 1 for the first value that is the `most`, and 0 for the others."""
    result = []
    for k, x in enumerate(column):
        wins = OPERATIONS["equal"](x, most)
        result.append(multiply(wins, OPERATIONS["less"](largest(column[:k]), most)) if k else wins)
    return result


# What the export program does to each element. A comparison is 1 if it holds, and else 0.
OPERATIONS: dict[str, Callable[..., Scalar]] = {
    "add": add,
    "subtract": subtract,
    "multiply": multiply,
    "divide": divide,
    "negative": negative,
    "where": _where,
    "isnan": lambda x: ZERO,  # no input is missing
    "tanh": partial(_written, "tanh({})", r"\tanh({})", _SINGLE),
    "exp": partial(_written, "exp({})", r"\exp({})", _SINGLE),
    "abs": partial(_written, "abs({})", "|{}|", _SINGLE),
    "less": partial(_written, "({} < {})", "[{} < {}]", _SINGLE),
    "greater": partial(_written, "({} > {})", "[{} > {}]", _SINGLE),
    "equal": partial(_written, "({} == {})", "[{} = {}]", _SINGLE),
}
