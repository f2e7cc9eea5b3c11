"""The plain forms that no pattern can give, such as those that take any count of sizes."""

import functools
import re
from collections.abc import Callable
from dataclasses import replace

from nntoolbox.matlab.emit.code import PRODUCT, SUM, Code, call
from nntoolbox.matlab.kinds import SCALAR
from nntoolbox.matlab.values.names import is_name, to_attribute
from nntoolbox.porter.plain import texts
from nntoolbox.porter.plain.brackets import joined
from nntoolbox.porter.plain.context import Context
from nntoolbox.porter.plain.operators import binary, negated, transposed
from nntoolbox.porter.plain.seen import Seen
from nntoolbox.porter.plain.terms import (
    COLUMN,
    MATRIX,
    ROW,
    Refused,
    Term,
    as_count,
    flattened,
    layout_of,
    length_of,
    numeric,
    vector,
    whole,
    with_ndim,
)
from nntoolbox.porter.plain.texts import words_of

Form = Callable[[Context, str, list[Term], Seen], Term]

SPECIAL: dict[str, Form] = {}

_FILLED = {
    "zeros": "np.zeros({})", "ones": "np.ones({})", "true": "np.ones({}, dtype=bool)",
    "false": "np.zeros({}, dtype=bool)", "nan": "np.full({}, np.nan)", "inf": "np.full({}, np.inf)",
}  # fmt: skip
_OPERATORS = {
    "plus": "+", "minus": "-", "times": ".*", "rdivide": "./", "power": ".^", "mtimes": "*",
    "and": "&", "or": "|", "eq": "==", "ne": "~=", "gt": ">", "lt": "<", "ge": ">=", "le": "<=",
}  # fmt: skip
_CLASS_TESTS = {"ischar": ["text"], "iscell": ["list", "cell"], "isstruct": ["struct", "structs"]}
_CLASS_TESTS |= {"isnumeric": ["int", "number", "float"], "islogical": ["bool"]}


def form(names: str) -> Callable[[Form], Form]:
    def enter(write: Form) -> Form:
        SPECIAL.update(dict.fromkeys(names.split(), write))
        return write

    return enter


def sizes_of(term: Term, count: int = 0) -> list[Term]:
    """Return ``size(x)``, or its `count` outputs."""
    if count and count < term.ndim:
        raise Refused("size with fewer outputs than dimensions")
    return [length_of(term, axis) for axis in range(count or max(term.ndim, 2))]


@form("size")
def _size(w: Context, _: str, arguments: list[Term], seen: Seen) -> Term:
    x, *dimension = arguments
    if dimension:
        if not dimension[0].constant:
            raise Refused("size along a computed dimension")
        return length_of(x, dimension[0].constant - 1)
    sizes = vector(sizes_of(w.reusable(x) if x.ndim > 1 else x), ROW)
    return replace(sizes, bare=Code(f"{x.atom}.shape")) if x.ndim > 1 else sizes


def _lengths(w: Context, sizes: list[Term], seen: Seen) -> tuple[list[Term], Term]:
    """Read sizes. Return the lengths that Python's array has, and a term with its form."""
    if len(sizes) == 1 and sizes[0].items is None and not sizes[0].is_one:
        count = sizes[0].seen.kind and sizes[0].seen.kind.shape[1]
        if not count:
            raise Refused("sizes whose count is not known")
        sizes = [sizes[0].then(f"[{k}]", ndim=0) for k in range(count)]
    sizes = list(sizes[0].items or sizes * 2) if len(sizes) == 1 else sizes
    sizes = [x if x.items == () else as_count(x) for x in sizes]
    shape = seen.kind.shape if seen.kind else tuple(x.constant for x in sizes)
    if len(sizes) > 2:
        return sizes, Term(Code(""), ndim=len(sizes), shape=(None,) * len(sizes))
    units = [k for k in (0, 1) if shape[k] == 1]
    if len(units) == 2 and [x.constant for x in sizes] != [1, 1]:
        units = [0 if sizes[0].constant == 1 or sizes[1].constant != 1 else 1]
    for k in units:
        if sizes[k].constant is None and sizes[k].items != ():
            w.guard(f"{sizes[k].value} == 1", f"one {('row', 'column')[k]}")
    form = {(): MATRIX, (0,): ROW, (1,): COLUMN, (0, 1): SCALAR}[tuple(units)]
    kept = [size for k, size in enumerate(sizes) if k not in units]
    return kept, Term(Code(""), ndim=len(kept), shape=form)


def _as_shape(lengths: list[Term]) -> str:
    codes = ["-1" if x.items == () else x.value for x in lengths]
    owner = codes[0].removesuffix("[0]")
    if owner.endswith(".shape") and codes == [f"{owner}[{k}]" for k in range(max(len(codes), 2))]:
        return owner
    return codes[0] if len(codes) == 1 else f"({', '.join(codes)})"


@form("zeros ones true false nan NaN inf Inf")
def _filled(w: Context, name: str, arguments: list[Term], seen: Seen) -> Term:
    lengths, like = _lengths(w, arguments or [whole(1)], seen)
    kind = "bool" if name in ("true", "false") else "float"
    if not lengths:
        one = {"zeros": "0.0", "ones": "1.0", "true": "True", "false": "False"}
        return Term(Code(one.get(name, f"np.{name.lower()}")), kind)
    return like.but(_FILLED[name.lower()].format(_as_shape(lengths)), type=kind)


@form("rand randn randi")
def _random(w: Context, name: str, arguments: list[Term], seen: Seen) -> Term:
    limits, sizes = (arguments[:1], arguments[1:]) if name == "randi" else ([], arguments)
    lengths, like = _lengths(w, sizes or [whole(1)], seen)
    given: list[str] = [x.listed for x in [*limits, *(sizes if lengths else [])]]
    if len(lengths) == 1:
        given[len(limits) :] = [lengths[0].value, "1"][:: 1 if like.is_column else -1]
    drawn = like.but(call(name, *given), type="int" if limits else "float")
    return drawn.then(".ravel()", wide=drawn.code) if like.ndim == 1 else drawn


@form("unifrnd normrnd")
def _scaled_random(w: Context, name: str, arguments: list[Term], seen: Seen) -> Term:
    a, b, *sizes = arguments
    if not (a.is_one and b.is_one):
        raise Refused(f"this form of {name}")
    drawn = _random(w, "rand" if name == "unifrnd" else "randn", sizes, seen)
    if a.constant == 0:
        return drawn if b.constant == 1 else binary("*", b, drawn, Seen())
    a = w.reusable(a, "low")
    spread = binary("-", b, a, Seen()) if name == "unifrnd" else b
    return binary("+", a, binary("*", spread, drawn, Seen()), Seen())


@form("reshape")
def _reshape(w: Context, _: str, arguments: list[Term], seen: Seen) -> Term:
    x, (lengths, like) = numeric(arguments[0]), _lengths(w, arguments[1:], seen)
    if like.ndim < 2:
        return replace(with_ndim(flattened(x), like.ndim), shape=like.shape)
    shape = _as_shape(lengths)
    suffix = f'.reshape({shape[1:-1] if shape[0] == "(" else shape}, order="F")'
    x = with_ndim(x, 1) if not x.ndim else x.but(x.value, shift=0) if x.shift else x
    return x.then(suffix, ndim=like.ndim, shape=like.shape)


@form("repmat")
def _repmat(w: Context, _: str, arguments: list[Term], seen: Seen) -> Term:
    x, *counts = arguments
    counts = [*map(as_count, (counts[0].items or counts * 2) if len(counts) == 1 else counts)]
    if x.type == "text" and counts[0].constant == 1:
        return x.but(binary("*", x.but(x.code, type="int"), counts[1], Seen()).code)
    if not numeric(x).ndim:
        lengths, like = _lengths(w, counts, seen)
        return like.but(call("np.full", _as_shape(lengths), x.value), type=x.type)
    along, across = counts[:: 1 if x.is_column else -1] if len(counts) == 2 else counts[:2]
    if x.ndim == 1 and across.constant == 1 and len(counts) == 2:
        return Term(call("np.tile", x.listed, along.value), x.type, 1, x.shape)
    tile = with_ndim(x, max(len(counts), 2)) if x.is_column or len(counts) > 2 else x
    thin = x if x.ndim == 1 and along.constant == 1 and len(counts) == 2 else None
    code = call("np.tile", tile.listed, _as_shape(counts))
    return Term(code, x.type, len(counts), (None,) * len(counts), thin=thin)


@form("num2str int2str mat2str string")
def _num2str(w: Context, name: str, arguments: list[Term], seen: Seen) -> Term:
    x, *style = arguments
    if name == "int2str" and x.type != "int":
        return texts.composed([texts.Field(call("rounded", with_ndim(x, 0).value), ".0f")])
    if name == "mat2str" and x.ndim == 1 and not x.is_column:
        each = texts.composed([texts.Field("x", f".{style[0].constant if style else 15}g")]).code
        return texts.composed(["[", texts.Field(f'" ".join({each} for x in {x.listed})'), "]"])
    if not style or style[0].constant:
        return texts.numeral(x, style[0].constant if style else 15 * (name == "mat2str"))
    text = texts.formatted(style[0], [x])
    is_padded = not re.fullmatch(r"%\.\d+[a-z]%*", words_of(style[0]) or "")
    return text.then(".strip()") if is_padded else text


@form("sprintf")
def _sprintf(w: Context, _: str, arguments: list[Term], seen: Seen) -> Term:
    return texts.formatted(arguments[0], arguments[1:])


@form("strcat append")
def _strcat(w: Context, name: str, arguments: list[Term], seen: Seen) -> Term:
    trims = name == "strcat" and bool(seen.kind and seen.kind.class_name == "char")
    words = [words_of(x) if trims else None for x in arguments]
    return texts.concatenated(
        [texts.composed([y.rstrip()]) if y else x for x, y in zip(arguments, words)]
    )


@form("cell")
def _cell(w: Context, _: str, arguments: list[Term], seen: Seen) -> Term:
    lengths, like = _lengths(w, arguments, seen)
    if like.ndim < 2:
        count = (lengths or [whole(1)])[0].atom
        return Term(Code(f"[None] * {count}", PRODUCT), "list", shape=like.shape)
    return Term(Code(f"Cell(np.full({_as_shape(lengths)}, None))"), "cell", shape=MATRIX)


@form("struct")
def _struct(w: Context, _: str, arguments: list[Term], seen: Seen) -> Term:
    names, values = [words_of(x) or "" for x in arguments[::2]], arguments[1::2]
    if layout_of(seen)[0] == "structs" and all(x.items == () for x in values or arguments):
        return Term(Code("[]"), "structs", shape=ROW)
    if not all(map(is_name, names)) or any(x.type in ("list", "cell") for x in values):
        raise Refused("this form of struct")
    pairs = (f"{to_attribute(name)}={w.element(x)}" for name, x in zip(names, values))
    return Term(call("Struct", *pairs), "struct")


@form("cat horzcat vertcat")
def _cat(w: Context, name: str, arguments: list[Term], seen: Seen) -> Term:
    axis = (arguments.pop(0).constant or 0) - 1 if name == "cat" else int(name == "horzcat")
    if axis == 2:
        pages = ", ".join(with_ndim(x, max(x.ndim, 2)).value for x in arguments)
        return Term(Code(f"np.dstack([{pages}])"), "number", 3, (None,) * 3)
    if axis not in (0, 1):
        raise Refused("cat along this dimension")
    return joined([x for x in arguments if x.items != ()], axis)


@form(" ".join([*_OPERATORS, "bsxfun"]))
def _operator(w: Context, name: str, arguments: list[Term], seen: Seen) -> Term:
    name = words_of(arguments.pop(0)) or "" if name == "bsxfun" else name
    if name not in _OPERATORS:
        raise Refused("bsxfun of this function")
    return functools.reduce(lambda a, b: binary(_OPERATORS[name], a, b, seen), arguments)


@form("transpose ctranspose not")
def _unary(w: Context, name: str, arguments: list[Term], seen: Seen) -> Term:
    return (negated if name == "not" else transposed)(arguments[0])


@form(" ".join(_CLASS_TESTS))
def _class_test(w: Context, name: str, arguments: list[Term], seen: Seen) -> Term:
    if arguments[0].type == "other":
        raise Refused(name)
    return Term(Code(str(arguments[0].type in _CLASS_TESTS[name])), "bool")


@form("toc")
def _toc(w: Context, _: str, arguments: list[Term], seen: Seen) -> Term:
    return Term(Code(f"perf_counter() - {w.fresh('started')}", SUM))


@form("fopen")
def _fopen(w: Context, _: str, arguments: list[Term], seen: Seen) -> Term:
    mode = (words_of(arguments[1]) or "r") if len(arguments) == 2 else "r"
    if mode[0] not in "wa" or "files stay" in w.facts:
        raise Refused("reading an open file")
    return Term(call("open", arguments[0].code, f'"{mode[0]}"', 'encoding="utf-8"'), "file")
