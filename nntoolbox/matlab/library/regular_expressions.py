"""MATLAB's regular expressions, run by Python's."""

import functools
import re
from collections.abc import Sequence
from typing import Any, Literal, NamedTuple, get_args

import numpy as np

from nntoolbox.errors import UnsupportedError
from nntoolbox.matlab.library.formatting import unescaped
from nntoolbox.matlab.library.strings import edited, lines_of
from nntoolbox.matlab.registry import builtin
from nntoolbox.matlab.values.array import cell_of, struct_of
from nntoolbox.matlab.values.bases import MatlabError
from nntoolbox.matlab.values.dtypes import (
    STRING,
    Data,
    flat,
    is_text,
    kind_of,
    nd,
    objects,
    text,
    whole,
)
from nntoolbox.matlab.values.joining import joined
from nntoolbox.options import choose

Mode = Literal[
    "all", "once", "matchcase", "ignorecase", "noemptymatch", "emptymatch", "dotall",
    "dotexceptnewline", "stringanchors", "lineanchors", "literalspacing", "freespacing",
    "nowarnings",
]  # fmt: skip
Output = Literal["start", "end", "tokenExtents", "match", "tokens", "names", "split"]
Option = Literal[Mode, Output, "forceCellOutput"]

_PIECE = re.compile(
    r"\\[xo]\{\w+\}|\\k<\w+>|\\.|\[\^?\]?(?:\\.|[^]\\])*\]|\(\?<\w+>|\(\?[?@]?|.", re.DOTALL
)
_IN_PYTHON = {r"\<": r"\b(?=\w)", r"\>": r"\b(?<=\w)", r"\e": r"\x1b"}
_REFERENCE = re.compile(r"\$(\d)|\$<(\w+)>|(\$\{)|(\\(?:[abfnrtv]|x[\da-fA-F]+))|\\(.)", re.DOTALL)


class Expression(NamedTuple):
    """A compiled expression, and those of its tokens that a quantifier lets be absent."""

    pattern: re.Pattern[str]
    optional: frozenset[int]
    takes_empty: bool

    def matches(self, line: str) -> list[re.Match[str]]:
        """Return all the matches in a text."""
        return [match for match in self.pattern.finditer(line) if match[0] or self.takes_empty]

    def spans(self, match: re.Match[str]) -> list[tuple[int, int]]:
        """Return where each token is. Without tokens, the whole match is one."""
        spans = [
            match.span(k) if match[k] is not None else (match.start(),) * 2
            for k in range(1, self.pattern.groups + 1)
            if match[k] is not None or k in self.optional
        ]
        return spans or [match.span()]


def _translated(piece: str, by_lines: bool) -> str:
    if piece in ("(??", "(?@"):
        raise UnsupportedError("Commands inside a regular expression are not supported.")
    if piece.startswith((r"\x{", r"\o{")):
        return re.escape(chr(int(piece[3:-1], 16 if piece[1] == "x" else 8)))
    if piece.startswith(r"\k<"):
        return f"(?P={piece[3:-1]})"
    if piece.startswith("(?<"):
        return f"(?P{piece[2:]}"
    if piece.startswith("["):  # Python keeps [[ and && for a later use
        return "[" + re.sub(r"(\\.)|[\[&|~]", lambda m: m[1] or "\\" + m[0], piece[1:])
    return r"\Z" if piece == "$" and not by_lines else _IN_PYTHON.get(piece, piece)


@functools.lru_cache(256)
def compiled(source: str, *modes: str) -> Expression:
    """Compile one of MATLAB's expressions. Only the outermost parentheses make tokens."""
    pieces, by_lines = _PIECE.findall(source), "lineanchors" in modes
    written, optional, count = [], set(), 0
    opened: list[int] = []  # for each open parenthesis, its token or else 0
    for piece, following in zip(pieces, [*pieces[1:], ""]):
        if piece.startswith("("):
            piece = "(?:" if piece == "(" and any(opened) else piece
            is_token = piece == "(" or piece.endswith(">")
            count += is_token
            opened.append(count if is_token else 0)
        elif piece == ")" and opened and (token := opened.pop()) and following in ("?", "*", "{"):
            optional.add(token)
        written.append(_translated(piece, by_lines))
    flags = re.NOFLAG if "dotexceptnewline" in modes else re.DOTALL
    for mode, flag in (("ignorecase", re.I), ("lineanchors", re.M), ("freespacing", re.X)):
        flags |= flag if mode in modes else re.NOFLAG
    try:
        pattern = re.compile("".join(written), flags)
    except re.error as error:
        raise MatlabError(
            f"The regular expression {source!r} cannot be used: {error.msg}."
        ) from None
    return Expression(pattern, frozenset(optional), "emptymatch" in modes)


def _searched(line: str, source: str, options: Sequence[str], as_strings: bool) -> dict[str, Any]:
    """Return every output of ``regexp`` for one text, by its name."""
    expression, once = compiled(source, *options), "once" in options
    found = expression.matches(line)[: 1 if once else None]

    def one(piece: str) -> Any:
        return np.array(piece, STRING) if as_strings else piece

    def several(pieces: list[str]) -> Any:
        return objects(pieces).astype(STRING) if as_strings else cell_of(pieces)

    def positions(places: list[int]) -> Data:
        return np.array(places, float) if places or not once else np.zeros((0, 0))

    spans = [expression.spans(match) for match in found]
    extents = [np.add(places, [1.0, 0.0]) for places in spans]
    tokens = [several([line[a:b] for a, b in places]) for places in spans]
    ends = [0, *(end for match in found for end in match.span()), len(line)]
    named = [struct_of({k: one(v) for k, v in match.groupdict("").items()}) for match in found]
    no_names = nd(struct_of(dict.fromkeys(expression.pattern.groupindex, "")))[:0, :0]
    outputs = {
        "start": positions([match.start() + 1 for match in found]),
        "end": positions([match.end() for match in found]),
        "tokenExtents": cell_of(extents),
        "match": several([match[0] for match in found]),
        "tokens": cell_of(tokens),
        "names": joined(named, 1) if named else no_names,
        "split": several([line[a:b] for a, b in zip(ends[::2], ends[1::2])]),
    }
    if once:
        outputs["match"] = one(found[0][0] if found else "")
        outputs["tokens"] = tokens[0] if found else cell_of([], (0, 0))
        outputs["tokenExtents"] = extents[0] if found else np.zeros((0, 0))
    return outputs


@builtin(refuses="warnings")
def regexp(x: Any, pattern: Any, *options: Option) -> tuple[Any, ...]:
    """Search text for a regular expression.

    The outputs are 'start', 'end', 'tokenExtents', 'match', 'tokens', 'names' and 'split'. Those
    that are named come first.
    """
    lines, sources = lines_of("regexp", x), lines_of("regexp", pattern)
    if 1 not in (lines.size, sources.size) and lines.size != sources.size:
        raise MatlabError("regexp needs one expression, or one for each text.")
    shape = sources.shape if lines.size == 1 else lines.shape
    pairs = zip(*np.broadcast_arrays(flat(lines), flat(sources)))
    each = [_searched(line, source, options, kind_of(x) == "T") for line, source in pairs]
    order = dict.fromkeys(
        name for name in (*options, *get_args(Output)) if name in get_args(Output)
    )
    if is_text(x) and is_text(pattern) and len(each) == 1 and "forceCellOutput" not in options:
        return tuple(each[0][name] for name in order)
    if kind_of(x) == "T" and "once" in options and "forceCellOutput" not in options:
        matches = objects([outputs["match"].item() for outputs in each], shape).astype(STRING)
    else:
        matches = cell_of([outputs["match"] for outputs in each], shape)
    return tuple(
        matches if name == "match" else cell_of([outputs[name] for outputs in each], shape)
        for name in order
    )


@builtin(refuses="warnings")
def regexpi(x: Any, pattern: Any, *options: Option) -> tuple[Any, ...]:
    """Search text for a regular expression, as ``regexp`` does, in any letter case."""
    return regexp(x, pattern, *options, "matchcase" if "matchcase" in options else "ignorecase")


def _filled(template: str, expression: Expression, match: re.Match[str]) -> str:
    """Return a replacement with its tokens and escapes written out."""
    tokens = [match[0], *(match.string[a:b] for a, b in expression.spans(match))]

    def meaning(reference: re.Match[str]) -> str:
        number, name, command, escape, literal = reference.groups()
        if command:
            raise UnsupportedError("regexprep: commands in a replacement are not supported.")
        if number:
            return tokens[int(number)] if int(number) < len(tokens) else reference[0]
        if name:
            return match.groupdict("").get(name, reference[0])
        return unescaped(escape) if escape else literal

    return _REFERENCE.sub(meaning, template)


@builtin()
def regexprep(x: Any, pattern: Any, replacement: Any, *options: Any) -> Any:
    """Replace the matches of regular expressions: all, the first ('once'), or the one of a number.

    In the replacement, ``$1`` is the first token and ``$<name>`` a named one.
    """
    refused = ["preservecase", "warnings"]
    modes = [choose("regexprep", text(o), get_args(Mode), refused) for o in options if is_text(o)]
    only = next((whole(o) for o in options if not is_text(o)), int("once" in modes))
    sources = flat(lines_of("regexprep", pattern)).tolist()
    templates = flat(lines_of("regexprep", replacement)).tolist()
    if len(templates) not in (1, len(sources)):
        raise MatlabError("regexprep needs one replacement, or one for each expression.")

    def rewritten(line: str) -> str:
        for source, template in zip(sources, templates * len(sources)):
            expression, pieces, end = compiled(source, *modes), [], 0
            for match in expression.matches(line)[only - 1 if only else 0 : only or None]:
                pieces += [line[end : match.start()], _filled(template, expression, match)]
                end = match.end()
            line = "".join(pieces) + line[end:]
        return line

    return edited("regexprep", x, rewritten)
