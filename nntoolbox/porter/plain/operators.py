"""MATLAB's operators on terms."""

import re
from dataclasses import replace

from nntoolbox.matlab import kinds
from nntoolbox.matlab.emit.code import (
    ATOM,
    BIT_AND,
    BIT_OR,
    COMPARE,
    NOT,
    POWER,
    PRODUCT,
    SIGN,
    SUM,
    Code,
    call,
)
from nntoolbox.matlab.emit.forms import COMPARISONS
from nntoolbox.matlab.kinds import SCALAR, Shape
from nntoolbox.porter.plain import texts
from nntoolbox.porter.plain.seen import Seen
from nntoolbox.porter.plain.terms import (
    COLUMN,
    MATRIX,
    ROW,
    Refused,
    Term,
    as_type,
    joined_type,
    moved,
    numeric,
    settled,
    with_ndim,
)

_SIGNS = {"+": SUM, "-": SUM, "*": PRODUCT, "/": PRODUCT, "@": PRODUCT, "%": PRODUCT}
_SIGNS |= {"&": BIT_AND, "|": BIT_OR}
_EXACT = 2**53  # Python's ints keep more digits than this, and NumPy's overflow soon after


def infix(left: Code, sign: str, right: Code) -> Code:
    if sign == "**":
        return Code(f"{left.at(ATOM)} ** {right.at(SIGN)}", POWER)
    level = _SIGNS.get(sign, COMPARE)
    return Code(f"{left.at(level + (level == COMPARE))} {sign} {right.at(level + 1)}", level)


def aligned(*terms: Term) -> tuple[list[Term], int, Shape]:
    """Return operands that NumPy broadcasts as MATLAB does, with their result's ndim and shape."""
    arrays = [term for term in map(numeric, terms) if term.ndim]
    full = [term for term in arrays if term.ndim > 1 and not term.thin]
    terms = tuple(term.thin if term.thin and full else term for term in terms)
    many = [term for term in terms if not term.is_one] or arrays
    ndim = max((term.ndim for term in terms), default=0)
    if ndim == 1 and len({term.is_column for term in many}) > 1:
        ndim = 2
    if ndim < 2:
        return list(terms), ndim, (COLUMN if many[0].is_column else ROW) if ndim else SCALAR
    lifted = [with_ndim(t, ndim) if t.is_column or (t.ndim and ndim > 2) else t for t in terms]
    return lifted, ndim, (None,) * ndim


def truth(term: Term) -> Term:
    """Return where numbers are not zero."""
    if numeric(term).type == "bool":
        return term
    return Term(infix(term.value, "!=", Code("0")), "bool", term.ndim, term.shape)


def transposed(term: Term) -> Term:
    if term.type in ("list", "structs") or (term.is_numeric and term.ndim < 2):
        return replace(term, shape=term.shape[::-1], wide=None, thin=None)
    if not term.is_numeric or term.ndim > 2:
        raise Refused("the transpose of this class of value")
    if term.code.level == ATOM and term.code.endswith(".T"):
        return term.but(term.code[:-2], shape=term.shape[::-1])
    return term.then(".T", shape=term.shape[::-1])


def negated(term: Term) -> Term:
    """Return ``~x``."""
    code = numeric(term).value
    if term.type != "bool":
        code = infix(code, "==", Code("0"))
    elif term.ndim:
        code = Code(f"~{code.at(SIGN)}", SIGN)
    elif counted := re.fullmatch(r"(len\([^()]*\)|[\w.]+\.size) == 0", code):
        code = Code(f"{counted[1]} > 0", COMPARE)
    elif tested := re.fullmatch(r"(\w+ is )(not )?None", code):
        code = Code(f"{tested[1]}{'' if tested[2] else 'not '}None", COMPARE)
    else:
        code = Code(f"not {code.at(NOT)}", NOT)
    return Term(code, "bool", term.ndim, term.shape)


def unary(operator: str, term: Term) -> Term:
    if operator in ("'", ".'"):
        return transposed(term)
    if operator == "~":
        return negated(term)
    term = as_type(term, "int") if numeric(term).type == "bool" else term
    if operator == "+":
        return term
    return Term(Code(f"-{term.value.at(SIGN)}", SIGN), term.type, term.ndim, term.shape)


def binary(operator: str, a: Term, b: Term, result: Seen) -> Term:
    if "text" in (a.type, b.type):
        return texts.operated(operator, a, b, result)
    if operator == "*" and not (a.is_one or b.is_one):
        return _product(numeric(a), numeric(b))
    if operator == "/" and not b.is_one:
        return transposed(_solved(transposed(b), transposed(a)))
    if operator == "\\" and not a.is_one:
        return _solved(a, b)
    if operator == "^" and not (a.is_one and b.is_one):
        if b.type != "int" or b.ndim:
            raise Refused("a matrix to a power that is not whole")
        return Term(call("np.linalg.matrix_power", a.value, b.value), "number", 2, a.shape)
    if operator.endswith("\\"):
        return elementwise("/", b, a, result)
    sign = operator.removeprefix(".").replace("^", "**").replace("~", "!")
    return elementwise(sign, a, b, result)


def elementwise(sign: str, a: Term, b: Term, result: Seen) -> Term:
    (a, b), ndim, shape = aligned(a, b)
    if sign.replace("!", "~") in COMPARISONS:
        return Term(_compared(sign, a, b), "bool", ndim, shape)
    if sign in "&|":
        return Term(infix(truth(a).value, sign, truth(b).value), "bool", ndim, shape)
    if (a.type == b.type == "bool" and sign != "/") or (a.type, sign) == ("bool", "**"):
        a = as_type(a, "int")
    if sign in "+-" and a.type == b.type == "int" and (term := _sum_of_ints(sign, a, b)):
        return replace(term, ndim=ndim, shape=shape)
    kind = joined_type(a, b)
    if kind != "float" and sign != "/" and _leaves_ints(sign, b, result):
        a, kind = _as_float(a), "float"
    if sign == "/" and not ndim and (result.has_inf or result.has_nan):
        return Term(call("np.divide", a.value, b.value))  # Python would raise
    return Term(infix(a.value, sign, b.value), "float" if sign == "/" else kind, ndim, shape)


def _leaves_ints(sign: str, b: Term, result: Seen) -> bool:
    """Whether ints would overflow, or be raised to a power that may be negative."""
    is_tame = b.constant is not None and b.constant >= 0
    return result.largest > _EXACT or (sign == "**" and not is_tame and b.type != "bool")


def _as_float(term: Term) -> Term:
    if term.constant is not None:
        return Term(Code(f"{term.constant}.0", term.value.level))
    return as_type(term, "float")


def _sum_of_ints(sign: str, a: Term, b: Term) -> Term | None:
    """Keep constants apart from the code, so that counting from 0 can cancel them."""
    direction = 1 if sign == "+" else -1
    if b.constant is not None and a.constant is None:
        return replace(moved(a, direction * b.constant), shares=frozenset())
    if a.constant is not None and b.constant is None and sign == "+":
        return replace(moved(b, a.constant), shares=frozenset())
    if not (a.shift or b.shift):
        return None
    a, b = (settled(term) if term.constant is not None else term for term in (a, b))
    return Term(infix(a.code, sign, b.code), "int", shift=a.shift + direction * b.shift)


def _compared(sign: str, a: Term, b: Term) -> Code:
    if sign in ("==", "!=") and a.type == "bool" and b.code in ("True", "False"):
        return (a if (sign == "==") == (b.code == "True") else negated(a)).code
    if a.type == b.type == "int" and a.shift > 0 and (b.shift == a.shift or b.constant is not None):
        a, b = moved(a, -a.shift), moved(b, -a.shift)
    return infix(a.value, sign, b.value)


def _product(a: Term, b: Term) -> Term:
    a = as_type(a, "int") if a.type == b.type == "bool" else a
    kind = joined_type(a, b)
    if a.is_column and b.ndim == 1 and not b.is_column:
        ones = [term.code.startswith("np.ones(") and term.code.level == ATOM for term in (a, b)]
        thin = b if ones[0] else a if ones[1] else None
        return Term(call("np.outer", a.value, b.value), kind, 2, MATRIX, thin=thin)
    a = with_ndim(a, 2) if a.is_column else a
    b = with_ndim(b, 2) if b.ndim == 1 and not b.is_column else b
    ndim = a.ndim + b.ndim - 2
    shape = (SCALAR, ROW if a.ndim == 1 else COLUMN, MATRIX)[ndim]
    return Term(infix(a.value, "@", b.value), kind, ndim, shape)


def _solved(a: Term, b: Term) -> Term:
    """Return ``a \\ b``. For a matrix that is not square, that is by least squares."""
    shape = a.seen.kind.shape if a.seen.kind else a.shape
    right = b if b.is_column else with_ndim(b, 2)
    arguments = with_ndim(a, 2).value, right.value
    if kinds.is_known(shape) and shape[0] == shape[1]:
        code = call("np.linalg.solve", *arguments)
    else:
        code = Code(call("np.linalg.lstsq", *arguments) + "[0]")
    return Term(code, "float", right.ndim, COLUMN if b.is_column else MATRIX)
