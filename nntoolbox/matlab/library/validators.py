"""Checks on a function's inputs, which stop with an error or do nothing."""

import operator
from collections.abc import Callable
from typing import Any, Literal

import numpy as np

from nntoolbox.arrays import shape_text
from nntoolbox.matlab.registry import FUNCTIONS, Gives, builtin
from nntoolbox.matlab.values.array import contents
from nntoolbox.matlab.values.bases import MatlabError
from nntoolbox.matlab.values.dtypes import (
    Data,
    class_of,
    flat,
    floats,
    is_text,
    kind_of,
    num,
    number,
    shape_of,
    text,
    texts,
    truth,
)
from nntoolbox.options import Text, choose

_OF_NUMBERS: dict[str, Callable[[Data], Any]] = {
    "positive": lambda x: x > 0,
    "nonnegative": lambda x: x >= 0,
    "negative": lambda x: x < 0,
    "nonpositive": lambda x: x <= 0,
    "nonzero": lambda x: x != 0,
    "finite": np.isfinite,
    "nonnan": lambda x: ~np.isnan(x),
    "real": np.isrealobj,
    "integer": lambda x: x % 1 == 0,
    "even": lambda x: x % 2 == 0,
    "odd": lambda x: x % 2 == 1,
    "binary": lambda x: (x == 0) | (x == 1),
    "increasing": lambda x: np.diff(_lines(x)) > 0,
    "decreasing": lambda x: np.diff(_lines(x)) < 0,
    "nondecreasing": lambda x: np.diff(_lines(x)) >= 0,
    "nonincreasing": lambda x: np.diff(_lines(x)) <= 0,
}
_OF_SHAPES: dict[str, Callable[[tuple[int, ...]], bool]] = {
    "scalar": lambda shape: shape == (1, 1),
    "vector": lambda shape: len(shape) == 2 and 1 in shape,
    "row": lambda shape: len(shape) == 2 and shape[0] == 1,
    "column": lambda shape: shape[1:] == (1,),
    "2d": lambda shape: len(shape) == 2,
    "3d": lambda shape: len(shape) <= 3,
    "square": lambda shape: shape == (shape[0],) * 2,
    "nonempty": all,
    "nonsparse": lambda _: True,
}
_COUNTS: dict[str, Callable[[tuple[int, ...]], Any]] = {
    "size": lambda shape: shape,
    "numel": np.prod,
    "nrows": lambda shape: shape[0],
    "ncols": lambda shape: shape[1],
    "ndims": len,
}
_BOUNDS = {">": operator.gt, ">=": operator.ge, "<": operator.lt, "<=": operator.le}


def _lines(x: Data) -> Data:
    return x if len(x) == 1 else x.T


def _has(x: Any, attribute: str) -> bool:
    if attribute in _OF_SHAPES:
        return _OF_SHAPES[attribute](shape_of(x))
    if attribute == "scalartext":
        return is_text(x) and shape_of(x)[0] <= 1
    return kind_of(x) in "fciub" and bool(np.all(_OF_NUMBERS[attribute](floats(x))))


def _is_within(x: Any, sign: str, bound: Any) -> bool:
    return kind_of(x) in "fiub" and bool(_BOUNDS[sign](num(x), number(bound)).all())


def _is_of(x: Any, classes: Any) -> bool:
    return any(FUNCTIONS["isa"].call(x, name) for name in texts(classes))


def _is_text(x: Any) -> bool:
    return kind_of(x) == "T" or _has(x, "scalartext") or FUNCTIONS["iscellstr"].call(x)


def _require(holds: bool, validator: str, what: str) -> None:
    if not holds:
        raise MatlabError(f"Value must be {what}.", f"MATLAB:validators:mustBe{validator}")


def _subject(context: tuple[Any, ...]) -> str:
    """Name an input, given its function's name, its own name and its position, or some of them."""
    if len(context) > 3:
        raise MatlabError("After the choices come at most a function, a name and a position.")
    names = [text(x) for x in context if is_text(x)]
    positions = [
        f"input number {number(x):g}" for x in context if kind_of(x) == "f" and all(shape_of(x))
    ]
    return next(filter(None, [*names[1:], *positions]), "input")


@builtin(Gives.NOTHING)
def validateattributes(x: Any, classes: Any, attributes: Any, *context: Text) -> None:
    """Stop unless a value has one of some classes and all of some attributes, such as 'positive'.

    The names of the function and of the input may follow, for the message.
    """
    expected = f"Expected {_subject(context)} to"
    if all(shape_of(classes)) and not _is_of(x, classes):
        raise MatlabError(
            f"{expected} be one of these types: {', '.join(texts(classes))}. "
            f"Instead its type was {class_of(x)}.",
            "MATLAB:invalidType",
        )
    known = [*_OF_NUMBERS, *_OF_SHAPES, "scalartext", *_COUNTS, *_BOUNDS]
    items = iter(contents(attributes))
    for item in items:
        word = choose("validateattributes", text(item), known, ["diag"])
        if word not in _COUNTS and word not in _BOUNDS:
            if not _has(x, word):
                raise MatlabError(f"{expected} be {word}.", f"MATLAB:expected{word.title()}")
        elif (given := next(items, None)) is None:
            raise MatlabError(f"validateattributes needs a value after {word!r}.")
        elif word in _BOUNDS:
            if not _is_within(x, word, given):
                raise MatlabError(f"{expected} have all values {word} {number(given):g}.")
        else:
            wanted, found = flat(floats(given)), np.ravel(_COUNTS[word](shape_of(x)))
            found = np.pad(found, (0, max(len(wanted) - len(found), 0)), constant_values=1)
            if len(found) != len(wanted) or not ((found == wanted) | np.isnan(wanted)).all():
                raise MatlabError(
                    f"{expected} have {word} {' '.join(f'{n:g}' for n in wanted)}, "
                    f"but it is {shape_text(shape_of(x))}."
                )


@builtin()
def validatestring(word: str, choices: Any, *context: Text) -> Any:
    """Return the one of some choices that a word is the start of, in any letter case."""
    subject, names = _subject(context), texts(choices)
    fitting = [name for name in names if word and name.lower().startswith(word.lower())]
    shortest = min(fitting, key=len, default="")
    if not fitting or not all(name.lower().startswith(shortest.lower()) for name in fitting):
        raise MatlabError(
            f"Expected {subject} to match one of: {', '.join(names)}. It was {word!r}.",
            f"MATLAB:{'ambiguous' if fitting else 'unrecognized'}StringChoice",
        )
    return FUNCTIONS["string"].call(shortest) if kind_of(choices) == "T" else shortest


@builtin(Gives.NOTHING)
def mustBePositive(x: Any) -> None:
    """Stop unless all the elements are above zero."""
    _require(_has(x, "positive"), "Positive", "positive")


@builtin(Gives.NOTHING)
def mustBeNonnegative(x: Any) -> None:
    """Stop unless all the elements are zero or more."""
    _require(_has(x, "nonnegative"), "Nonnegative", "nonnegative")


@builtin(Gives.NOTHING)
def mustBeNegative(x: Any) -> None:
    """Stop unless all the elements are below zero."""
    _require(_has(x, "negative"), "Negative", "negative")


@builtin(Gives.NOTHING)
def mustBeNonpositive(x: Any) -> None:
    """Stop unless all the elements are zero or less."""
    _require(_has(x, "nonpositive"), "Nonpositive", "nonpositive")


@builtin(Gives.NOTHING)
def mustBeNonzero(x: Any) -> None:
    """Stop unless all the elements are other than zero."""
    _require(_has(x, "nonzero"), "Nonzero", "nonzero")


@builtin(Gives.NOTHING)
def mustBeFinite(x: Any) -> None:
    """Stop unless all the elements are neither Inf nor NaN."""
    _require(_has(x, "finite"), "Finite", "finite")


@builtin(Gives.NOTHING)
def mustBeNonNan(x: Any) -> None:
    """Stop unless all the elements are other than NaN."""
    _require(_has(x, "nonnan"), "NonNan", "other than NaN")


@builtin(Gives.NOTHING)
def mustBeReal(x: Any) -> None:
    """Stop unless all the elements are real."""
    _require(_has(x, "real"), "Real", "real")


@builtin(Gives.NOTHING)
def mustBeInteger(x: Any) -> None:
    """Stop unless all the elements are whole numbers."""
    _require(_has(x, "integer"), "Integer", "integer")


@builtin(Gives.NOTHING)
def mustBeNumeric(x: Any) -> None:
    """Stop unless a value is an array of numbers."""
    _require(kind_of(x) in "fciu", "Numeric", "numeric")


@builtin(Gives.NOTHING)
def mustBeNumericOrLogical(x: Any) -> None:
    """Stop unless a value is an array of numbers or of logical values."""
    _require(kind_of(x) in "fciub", "NumericOrLogical", "numeric or logical")


@builtin(Gives.NOTHING)
def mustBeFloat(x: Any) -> None:
    """Stop unless a value is double or single."""
    _require(kind_of(x) in "fc", "Float", "double or single")


@builtin(Gives.NOTHING)
def mustBeNonempty(x: Any) -> None:
    """Stop unless a value has an element."""
    _require(_has(x, "nonempty"), "Nonempty", "nonempty")


@builtin(Gives.NOTHING)
def mustBeVector(x: Any) -> None:
    """Stop unless a value is a row or a column."""
    _require(_has(x, "vector"), "Vector", "a vector")


@builtin(Gives.NOTHING)
def mustBeMatrix(x: Any) -> None:
    """Stop unless a value has two dimensions."""
    _require(_has(x, "2d"), "Matrix", "a matrix")


@builtin(Gives.NOTHING)
def mustBeScalarOrEmpty(x: Any) -> None:
    """Stop unless a value has at most one element."""
    _require(_has(x, "scalar") or not _has(x, "nonempty"), "ScalarOrEmpty", "scalar or empty")


@builtin(Gives.NOTHING)
def mustBeText(x: Any) -> None:
    """Stop unless a value is a row of characters, strings, or a cell of text."""
    _require(_is_text(x), "Text", "text")


@builtin(Gives.NOTHING)
def mustBeTextScalar(x: Any) -> None:
    """Stop unless a value is a row of characters or one string."""
    _require(_has(x, "scalartext"), "TextScalar", "one piece of text")


@builtin(Gives.NOTHING)
def mustBeA(x: Any, classes: Any) -> None:
    """Stop unless a value has one of some classes."""
    _require(_is_of(x, classes), "A", f"of class {' or '.join(texts(classes))}")


@builtin(Gives.NOTHING)
def mustBeGreaterThan(x: Any, bound: float) -> None:
    """Stop unless all the elements are greater than a bound."""
    _require(_is_within(x, ">", bound), "GreaterThan", f"greater than {bound:g}")


@builtin(Gives.NOTHING)
def mustBeGreaterThanOrEqual(x: Any, bound: float) -> None:
    """Stop unless all the elements are at least a bound."""
    _require(_is_within(x, ">=", bound), "GreaterThanOrEqual", f"at least {bound:g}")


@builtin(Gives.NOTHING)
def mustBeLessThan(x: Any, bound: float) -> None:
    """Stop unless all the elements are less than a bound."""
    _require(_is_within(x, "<", bound), "LessThan", f"less than {bound:g}")


@builtin(Gives.NOTHING)
def mustBeLessThanOrEqual(x: Any, bound: float) -> None:
    """Stop unless all the elements are at most a bound."""
    _require(_is_within(x, "<=", bound), "LessThanOrEqual", f"at most {bound:g}")


_Ends = Literal["inclusive", "exclusive", "exclude-lower", "exclude-upper"]


@builtin(Gives.NOTHING)
def mustBeInRange(
    x: Any, lower: float, upper: float, ends: _Ends = "inclusive", more: _Ends = "inclusive"
) -> None:
    """Stop unless all the elements lie between two bounds, which words may exclude."""
    above = ">" if {ends, more} & {"exclusive", "exclude-lower"} else ">="
    below = "<" if {ends, more} & {"exclusive", "exclude-upper"} else "<="
    holds = _is_within(x, above, lower) and _is_within(x, below, upper)
    _require(holds, "InRange", f"{above} {lower:g} and {below} {upper:g}")


@builtin(Gives.NOTHING)
def mustBeMember(x: Any, choices: Any) -> None:
    """Stop unless all the elements are among some choices."""
    is_words = kind_of(choices) in "UOT"
    names = texts(choices) if is_words else [f"{n:g}" for n in flat(num(choices))]
    holds = is_words == _is_text(x) and truth(FUNCTIONS["ismember"].call(x, choices)).all()
    _require(bool(holds), "Member", f"one of: {', '.join(names)}")
