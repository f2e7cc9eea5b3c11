"""Text: literals, ``sprintf`` and ``num2str`` as f-strings."""

import itertools
import math
import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from nntoolbox.matlab import kinds
from nntoolbox.matlab.emit.code import ATOM, COMPARE, SUM, Code, call, quoted
from nntoolbox.matlab.library.formatting import unescaped
from nntoolbox.porter.plain.seen import Seen
from nntoolbox.porter.plain.terms import ROW, Refused, Term, flattened, with_ndim

_CONVERSION = re.compile(r"%(?:%|([-+ 0#]*)(\d*)(?:\.(\d*))?l?([diufeEgGsc]))?")
_LONGEST = 76  # letters in one literal; a longer one is split, so that its lines can be wrapped


class Field(NamedTuple):
    """What an f-string has in braces."""

    code: str
    style: str = ""

    @property
    def fits(self) -> bool:
        """Whether Python 3.11 allows this code within an f-string."""
        return not re.search(r"""[\\#]|^{|\blambda\b|'.*"|".*'""", self.code)

    def __str__(self) -> str:
        code = self.code.replace('"', "'")
        return f"{{{code}{':' * bool(self.style)}{self.style}}}"


Part = str | Field


def _escaped(words: str) -> str:
    return repr(words + "'\"")[1:-4].replace("\\'", "'").replace('"', '\\"')


def _literal(parts: Sequence[Part]) -> str:
    if all(isinstance(part, str) for part in parts):
        return quoted("".join(map(str, parts)))
    doubled = (
        re.sub("[{}]", r"\g<0>\g<0>", _escaped(p)) if isinstance(p, str) else p for p in parts
    )
    return f'f"{"".join(map(str, doubled))}"'


def composed(parts: Sequence[Part]) -> Term:
    """Return the text that is made of these parts."""
    parts = [part for part in parts if part]
    runs = [(fits, [*run]) for fits, run in itertools.groupby(parts, _fits)]
    if not all(fits for fits, _ in runs):
        codes = [
            x for fits, run in runs for x in ([composed(run).code] if fits else map(_alone, run))
        ]
        return Term(Code(" + ".join(codes), SUM), "text", shape=ROW, parts=tuple(parts))
    lines: list[list[Part]] = [[]]
    for part in parts:
        for piece in re.findall(r"[^ ]* *", part)[:-1] if isinstance(part, str) else [part]:
            if lines[-1] and _width(_literal([*lines[-1], piece])) > _LONGEST:
                lines.append([])
            lines[-1].append(piece)
    code = Code(" ".join(map(_literal, lines)), SUM if len(lines) > 1 else ATOM)
    return Term(code, "text", shape=ROW, parts=tuple(parts))


def _fits(part: Part) -> bool:
    return isinstance(part, str) or part.fits


def _alone(field: Any) -> str:
    is_text = not field.style and ".join(" in field.code
    return field.code if is_text else call("format", field.code, quoted(field.style))


def _width(words: str) -> int:
    return len(words) + sum(letter >= "\u2e80" for letter in words)


def words_of(term: Term) -> str | None:
    """Return a text's letters, if they are written out."""
    is_literal = term.parts is not None and all(isinstance(part, str) for part in term.parts)
    return "".join(map(str, term.parts or ())) if is_literal else None


def parts_of(term: Term) -> tuple[Part, ...]:
    if term.type != "text":
        raise Refused("text that is joined with numbers")
    return term.parts if term.parts is not None else (Field(term.code),)


def concatenated(terms: Sequence[Term]) -> Term:
    return composed([part for term in terms if term.items != () for part in parts_of(term)])


def operated(operator: str, a: Term, b: Term, result: Seen) -> Term:
    """Strings can be added and compared. Characters are numbers to MATLAB's operators."""
    class_name = result.kind.class_name if result.kind else ""
    if operator == "+" and class_name == "string":
        return concatenated([x if x.type == "text" else numeral(x) for x in (a, b)])
    if operator in ("==", "~=") and a.type == b.type and result.is_scalar:
        return Term(Code(f"{a.code} {operator.replace('~', '!')} {b.code}", COMPARE), "bool")
    raise Refused("arithmetic on text")


def _general_style(term: Term) -> str:
    """Return a format that shows four decimals at least, as ``num2str`` does."""
    digits = math.floor(math.log10(max(term.seen.largest, 1))) + 5
    return "" if term.type == "int" else "d" if term.type == "bool" else f".{min(digits, 16)}g"


def numeral(term: Term, digits: int | None = None) -> Term:
    """Return ``num2str(x)``, with a count of significant digits if one is given."""
    if term.type == "text":
        return term
    style = f".{digits}g" if digits else _general_style(term)
    if term.is_one:
        return composed([Field(with_ndim(term, 0).value, style)])
    if term.ndim > 1 or term.is_column:
        raise Refused("num2str of a matrix")
    each = composed([Field("x", style)]).code
    return Term(Code(f'"  ".join({each} for x in {term.listed})'), "text", shape=ROW)


def _style(conversion: re.Match[str], term: Term) -> str:
    flags, width, precision, letter = conversion.groups()
    if (letter in "sc") != (term.type == "text") or not (term.is_numeric or term.type == "text"):
        raise Refused(f"{conversion[0]} for this class of value")
    side = "<" if "-" in flags and width else ">" if letter in "sc" and width else ""
    start = side + "".join(flag for flag in "+ #0" if flag in flags and not (side and flag == "0"))
    digits = "" if precision is None else f".{precision or 0}"
    if letter in "sc":
        return side + width + digits
    if letter not in "diu":
        return start + width + digits + letter
    if term.type in ("int", "bool") and not digits:
        return start + width + "d" * bool(start or width or term.type == "bool")
    # MATLAB turns to an exponent for a number that is not whole.
    has_fraction = term.seen.kind and not term.seen.is_whole
    general = ".15g" if term.seen.largest >= 1e5 else "g"
    return start + width + (digits + "e" if has_fraction else general)


def formatted(template: Term, values: Sequence[Term]) -> Term:
    """Return ``sprintf(template, values...)``."""
    if (words := words_of(template)) is None:
        return _formatted_by_parts(template, values)
    pieces = _pieces(unescaped(words))
    count = sum(not isinstance(piece, str) for piece in pieces)
    shapes = [x.seen.kind.shape if x.seen.kind else x.shape for x in values]
    lengths = [1 if x.is_one else kinds.count_of(shape) for x, shape in zip(values, shapes)]
    if all(x.is_one for x in values) and len(values) == count:
        given = iter(with_ndim(x, 0) if x.is_numeric else x for x in values)
        return composed([part for p in pieces for part in _filled(p, given)])
    if len(values) == 1 and count == 1:
        each = values[0].but("x", ndim=0, shift=0)
        line = composed([part for p in pieces for part in _filled(p, iter([each]))]).code
        return _joined(line, "x", flattened(values[0]).listed)
    if None not in lengths and sum(lengths) == count:
        owners = iter(x for x, n in zip(values, lengths) for _ in range(n))
        spread = [x.value if x.ndim == 0 else "*" + flattened(x).atom for x in values]
        return Term(call(f"{_template(pieces, owners)}.format", *spread), "text", shape=ROW)
    if len(values) == 1 and values[0].ndim == 2 and values[0].shape[0] == count:
        each_line = _template(pieces, iter([values[0]] * count))
        return _joined(f"{each_line}.format(*column)", "column", values[0].atom + ".T")
    raise Refused("a format that is used more than once")


def _formatted_by_parts(template: Term, values: Sequence[Term]) -> Term:
    """A format may be put together, as in ``fprintf(['a = ' num2str(a) '\\n'])``."""
    if template.parts is None and len(template.seen.texts) == 1:
        [words] = template.seen.texts
        if not values and not re.search(r"[%\\]", words):
            return template
    if values or template.parts is None:
        raise Refused("a format that is not written out")
    read = (p if isinstance(p, Field) else unescaped(p).replace("%%", "%") for p in template.parts)
    return composed([*read])


def _pieces(template: str) -> list[str | re.Match[str]]:
    pieces: list[str | re.Match[str]] = []
    position = 0
    for found in _CONVERSION.finditer(template):
        if found[0] == "%":
            raise Refused("this format")
        pieces += [template[position : found.start()], "%" if found[0] == "%%" else found]
        position = found.end()
    return [*pieces, template[position:]]


def _filled(piece: str | re.Match[str], values: Iterator[Term]) -> Sequence[Part]:
    if isinstance(piece, str):
        return [piece]
    term = next(values)
    style = _style(piece, term)
    return parts_of(term) if term.type == "text" and not style else [Field(term.value, style)]


def _template(pieces: Sequence[str | re.Match[str]], owners: Iterator[Term]) -> str:
    parts = [p if isinstance(p, str) else Field("", _style(p, next(owners))) for p in pieces]
    return _literal(parts).removeprefix("f")


def _joined(line: str, name: str, values: str) -> Term:
    return Term(Code(f'"".join({line} for {name} in {values})'), "text", shape=ROW)


def printed(text: Term, *keywords: str) -> Code:
    """Write the call of ``print`` that adds nothing to a text."""
    *start, last = text.parts or [None]
    if not (isinstance(last, str) and last.endswith("\n")):
        return call("print", text.code, 'end=""', *keywords)
    line = composed([*filter(None, start), last[:-1]])
    return call("print", *[line.code] * bool(line.parts), *keywords)
