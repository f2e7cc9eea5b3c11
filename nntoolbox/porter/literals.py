"""Code that a script gives as literal text, which is ported with the rest."""

from collections.abc import Callable

from nntoolbox.matlab.runtime.statements import is_name
from nntoolbox.matlab.syntax import tree
from nntoolbox.matlab.syntax.parsing import MatlabSyntaxError, parse_expression
from nntoolbox.matlab.syntax.tree import Name, Node, Place, literal_words, walk

_CONSTANTS = ("pi", "i", "j", "eps", "inf", "Inf", "NaN")


def _inline(place: Place, source: str, *parameters: str) -> Node:
    """Without named arguments, those of ``inline`` are its variables in alphabetical order."""
    body = parse_expression(source, place)
    called = {node.base for node in walk(body) if isinstance(node, tree.Index)}
    called -= {base for base in called if isinstance(base, Name) and len(base.id) == 1}
    found = {node.id for node in walk(body) if isinstance(node, Name) and node not in called}
    names = list(parameters) or sorted(found.difference(_CONSTANTS)) or ["x"]
    if not all(map(is_name, names)):
        raise MatlabSyntaxError(f"{place}: inline needs names for its arguments.")
    return tree.Lambda(names, body, f"@({','.join(names)}){source}")


def _str2num(place: Place, source: str, *_: str) -> Node | None:
    value = parse_expression(f"[{source}]", place)
    return (
        None if any(isinstance(n, Name) and n.id not in _CONSTANTS for n in walk(value)) else value
    )


def _str2func(place: Place, source: str, *_: str) -> Node:
    return parse_expression("@" + source.removeprefix("@"), place)


_PLOTTERS = ("ezplot", "fplot")
_READERS: dict[str, Callable[..., Node | None]] = {
    "inline": _inline,
    "str2num": _str2num,
    "str2func": _str2func,
}


def with_text_parsed(name: str, arguments: list[Node], place: Place) -> Node | None:
    """Return the expression that a call stands for, if it only turns literal text into code."""
    words = literal_words(arguments) if name in _READERS else None
    try:
        if name in _PLOTTERS and arguments and isinstance(formula := arguments[0], tree.Text):
            is_function = is_name(formula.value) and len(formula.value) > 1
            curve = _inline(place, formula.value + "(x)" * is_function)
            return tree.Index(Name(name), [curve, *arguments[1:]])
        return _READERS[name](place, *words) if words else None
    except MatlabSyntaxError:
        return None
