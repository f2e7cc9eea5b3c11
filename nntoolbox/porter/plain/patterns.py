"""Finding the form in `table` that fits a call, and filling it in."""

import ast
import functools
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from nntoolbox.matlab.emit.code import ATOM, COMPARE, POWER, PRODUCT, SIGN, SUM, Code
from nntoolbox.matlab.kinds import SCALAR, Shape
from nntoolbox.porter.plain.context import Context
from nntoolbox.porter.plain.operators import aligned, transposed
from nntoolbox.porter.plain.seen import Seen
from nntoolbox.porter.plain.table import FORMS
from nntoolbox.porter.plain.terms import (
    COLUMN,
    MATRIX,
    ROW,
    Refused,
    Term,
    as_count,
    as_index,
    as_type,
    count_of,
    flattened,
    joined_type,
    layout_of,
    whole,
    with_ndim,
)
from nntoolbox.porter.plain.texts import words_of

_SIZED = ("list", "cell", "structs", "other")

Fit = tuple[Callable[[Term], object], Callable[[Term], Term]]


def _numbers(test: Callable[[Term], object], convert: Callable[[Term], Term] = lambda x: x) -> Fit:
    return lambda x: x.is_numeric and test(x), convert


def _as_vector(x: Term) -> Term:
    return with_ndim(x, 1)


# For each letter, what an argument must be and how it is passed. Besides these, d is a dimension
# and D the one that a vector lies along; digits, [] and 'words' stand for themselves. A final ?
# makes any of them optional.
_LETTERS: dict[str, Fit] = {
    "?": (lambda x: True, lambda x: x),
    "a": _numbers(lambda x: True),
    "e": _numbers(lambda x: x.items != ()),  # broadcast against the other e
    "p": _numbers(lambda x: x.seen.least >= 0 if x.constant is None else x.constant >= 0),
    "i": _numbers(lambda x: x.type == "int"),
    "s": _numbers(lambda x: not x.ndim),
    "f": _numbers(lambda x: not (x.ndim or x.seen.has_inf or x.seen.has_nan)),  # finite
    "n": _numbers(lambda x: x.is_one, as_count),
    "k": _numbers(lambda x: (x.constant or 0) > 0, as_index),
    "K": _numbers(lambda x: True, as_index),
    "P": _numbers(lambda x: x.ndim == 1 and (x.shift == 1 or x.span), as_index),
    "v": _numbers(lambda x: x.ndim == 1),
    "b": _numbers(lambda x: x.ndim == 1 and x.type == "bool"),
    "r": _numbers(lambda x: x.ndim == 1 and not x.is_column),
    "c": _numbers(lambda x: x.is_column),
    "V": _numbers(lambda x: x.ndim < 2, _as_vector),
    "B": _numbers(lambda x: x.ndim < 2, _as_vector),
    "A": _numbers(lambda x: True, flattened),
    "m": _numbers(lambda x: x.ndim == 2),
    "T": _numbers(lambda x: x.ndim == 2),
    "M": _numbers(lambda x: True, lambda x: with_ndim(x, max(x.ndim, 2))),
    "N": _numbers(lambda x: x.ndim > 2),
    "t": (lambda x: x.type == "text", lambda x: x),
    "l": (lambda x: x.type == "list", lambda x: x),
    "S": (lambda x: x.type == "struct", lambda x: x),
    "o": (lambda x: not x.ndim and x.seen.was_empty and x.type not in _SIZED, lambda x: x),
}
_ANY_ORDER = {"sum", "mean", "max", "min", "any", "all", "std", "var", "norm", "median", "nnz"}
_NESTING = {"sum", "mean", "max", "min", "any", "all"}  # sum(sum(x)) is np.sum(x)
_SKIPPING_NAN = {"np.max(": "np.nanmax(", "np.min(": "np.nanmin(", "np.arg(?=m)": "np.nanarg"}
_SKIPPING_NAN |= {"np.maximum(": "np.fmax(", "np.minimum(": "np.fmin("}
_LEVELS = {ast.Add: SUM, ast.Sub: SUM, ast.Pow: POWER}


class Form(NamedTuple):
    pattern: list[str]
    outputs: list[tuple[str, list[str]]]


@functools.cache
def forms() -> dict[str, list[Form]]:
    found: dict[str, list[Form]] = defaultdict(list)
    form = Form([], [])
    for line in FORMS.strip().split("\n"):
        names, pattern, output = line.split("|")
        form = Form(pattern.split(), []) if names.strip() else form
        template, gives = output.split("->")
        form.outputs.append((template.strip(), gives.split()))
        for name in names.split():
            found[name].append(form)
    return dict(found)


def _fitted(letter: str, term: Term, first: Term) -> Term | None:
    if letter in ("d", "D"):
        is_along = term.constant == (1 if first.is_column else 2)
        return whole(term.constant - 1) if term.constant and (letter == "d" or is_along) else None
    if letter in _LETTERS:
        test, convert = _LETTERS[letter]
        return convert(term) if test(term) else None
    is_same = letter in (str(term.constant), repr((words_of(term) or "").lower()))
    return term if is_same or (term.items == () and letter in ("[]", "0")) else None


def _matched(pattern: list[str], arguments: list[Term]) -> list[Term | None] | None:
    matched: list[Term | None] = []
    left = list(arguments)
    for letter in pattern:
        is_optional = len(letter) > 1 and letter.endswith("?")
        letter = letter[:-1] if is_optional else letter
        term = _fitted(letter, left[0], arguments[0]) if left else None
        if term:
            left.pop(0)
        elif not is_optional or (left and letter in ("[]", "0", "1", "2")):
            return None
        elif letter == "d" and arguments[0].ndim > 1:
            term = whole(0)
        elif letter == "d":
            term = whole(int(not arguments[0].is_column))
        matched.append(term)
    return None if left else matched


def _candidates(name: str, arguments: list[Term]) -> Iterator[tuple[Form, list[Term | None]]]:
    for form in forms().get(name, ()):
        if (matched := _matched(form.pattern, arguments)) is not None:
            yield form, matched


def from_table(w: Context, name: str, arguments: list[Term], seen: list[Seen]) -> list[Term] | None:
    """Return a call's outputs, one for each of `seen`, if a form fits."""
    is_one = len(arguments) == len(seen) == 1 and not arguments[0].ndim
    if is_one and name in _NESTING - {"any", "all"} and arguments[0].type != "bool":
        return arguments
    for form, given in _candidates(name, arguments):
        if len(form.outputs) < len(seen):
            continue
        ndim, shape = 0, SCALAR
        if each := [k for k, letter in enumerate(form.pattern) if letter in "ep"]:
            lifted, ndim, shape = aligned(*(given[k] for k in each))  # type: ignore[arg-type]
            for k, term in zip(each, lifted):
                given[k] = term
        outputs = form.outputs[: len(seen)]
        if name in _ANY_ORDER and len(seen) == 1 and outputs[0][1][-1] == "scalar" and given[0]:
            given[0] = _in_any_order(name, given[0])
        if outputs[0][1][-1] == "reduced" and given[0] and re.fullmatch(r"\w+\.T", given[0].code):
            return _of_transpose(w, name, form, given, seen)
        used = re.findall(r"\{(\d)", " ".join({re.sub(r"\[\d]$", "", t) for t, _ in outputs}))
        given = [w.reusable(x) if x and used.count(str(k)) > 1 else x for k, x in enumerate(given)]
        like = Term(Code(""), ndim=ndim, shape=shape)
        return [
            _described(_filled(template, name, given), gives, given, like, result)
            for (template, gives), result in zip(outputs, seen)
        ]
    return None


def _of_transpose(
    w: Context, name: str, form: Form, given: list[Any], seen: list[Seen]
) -> list[Term]:
    """Write ``max(x')`` along the other axis of x."""
    k = form.pattern.index("d?")
    given[0], given[k] = transposed(given[0]), whole(1 - given[k].constant)
    given[0] = w.reusable(given[0]) if len(seen) > 1 else given[0]
    terms = (
        _described(_filled(template, name, given), gives, given, given[0], result)
        for (template, gives), result in zip(form.outputs, seen)
    )
    return [*map(transposed, terms)]


def _in_any_order(name: str, term: Term) -> Term:
    inner = re.fullmatch(rf"np\.{name}\((.*), axis=0\)", term.code)
    if inner and name in _NESTING and _parses(inner[1]) and not term.shift:
        return term.but(inner[1])
    return term.unordered or term


def _parses(code: str) -> ast.expr | None:
    try:
        return ast.parse(f"({code})", mode="eval").body if ast.parse(code) else None
    except SyntaxError:
        return None


def _filled(template: str, name: str, given: list[Term | None]) -> Code:
    def argument(found: re.Match[str]) -> str:
        word, style = found[1], found[2]
        if not word.isdigit():
            listed = ", ".join(term.listed for term in given if term)
            return {"name": name, "rest": name[1:], "stem": name[:-1], "all": listed}[word]
        term = given[int(word)]
        assert term
        term = count_of(term) if style == "count" else as_type(term, style) if style else term
        before, after = template[: found.start()], template[found.end() :]
        if re.search(r"(^|[(\[=]|, )$", before) and re.match(r"[,)\]]|$", after):
            return term.listed if before and not term.span else term.value
        return term.value.at(ATOM if after[:1] in (".", "[") or after.startswith(" **") else SIGN)

    if re.fullmatch(r"\{0(:float)?}", template) and given[0]:
        return (as_type(given[0], "float") if ":" in template else given[0]).value
    if any(term and term.seen.has_nan for term in given):
        template = re.sub(r"^(max|min)\(", r"np.\1imum(", template)
        for plain, skipping in _SKIPPING_NAN.items():
            template = re.sub(
                plain.replace("(", r"\(") if plain[-1] == "(" else plain, skipping, template
            )
    code = re.sub(r"\{(\w+)(?::(\w+))?}", argument, template)
    match _parses(code):
        case ast.BinOp(op=operator):
            return Code(code, _LEVELS.get(type(operator), PRODUCT))
        case ast.UnaryOp():
            return Code(code, SIGN)
        case ast.Compare():
            return Code(code, COMPARE)
    return Code(code)


def _described(
    code: Code, gives: list[str], given: list[Term | None], each: Term, seen: Seen
) -> Term:
    """Return the term for an output, from the words that follow its arrow in the table."""
    kind, form = gives[0], gives[-1]
    if kind in ("text", "list"):
        return Term(code, kind, shape=ROW)
    numbers = [term for term in given if term and term.is_numeric]
    first = numbers[0] if numbers else each
    if kind == "kept" and code == first.value:
        return first
    shape: Shape
    if form == "reduced":
        axis = [term.constant for term in numbers][-1]
        ndim, shape = first.ndim - 1, (COLUMN if axis else ROW) if first.ndim == 2 else MATRIX
        if first.ndim > 2 and axis != first.ndim - 1:
            code, ndim = Code(f"{code[:-1]}, keepdims=True)"), first.ndim
    elif form in ("traced", "vector"):
        if seen.kind is None:
            raise Refused("a line that never ran")
        ndim, shape = layout_of(seen)[1], seen.kind.shape
    else:
        layouts = {"scalar": (0, SCALAR), "row": (1, ROW), "column": (1, COLUMN)}
        layouts |= {"matrix": (2, MATRIX), "same": (first.ndim, first.shape)}
        ndim, shape = layouts.get(form, (each.ndim, each.shape))
    types = {"like": first.type, "kept": first.type, "joined": joined_type(*numbers)}
    name = types.get(kind, kind).replace("position", "int")
    name = "int" if name == "bool" and re.match(r"np\.(sum|cumsum|trace)", code) else name
    term = Term(code, name, ndim, shape, shift=int(kind == "position"))
    return replace(term, shares=first.shares) if kind == "kept" else term
