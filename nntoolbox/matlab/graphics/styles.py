"""MATLAB's colours, line styles and TeX labels, in Matplotlib's terms."""

import re
import unicodedata
from typing import Any

from nntoolbox.matlab.graphics.objects import Graphic

OBLIQUE = (-37.5, 30.0)  # the azimuth and elevation from which a solid plot is seen
OVERHEAD = (0.0, 90.0)
COLOUR_ORDER = ["#0072bd", "#d95319", "#edb120", "#7e2f8e", "#77ac30", "#4dbeee", "#a2142f"]
_COLOURS = {
    "r": "red", "g": "lime", "b": "blue", "c": "cyan", "m": "magenta", "y": "yellow",
    "k": "black", "w": "white", "green": "lime",
}  # fmt: skip
_MARKERS = {
    "square": "s", "diamond": "D", "pentagram": "*", "hexagram": (6, 1, 0), "*": (8, 2, 0),
    "s": "s", "d": "D", "p": "*", "h": (6, 1, 0),
}  # fmt: skip
_SPECIFIERS = re.compile(
    r"(?P<linestyle>--|-\.|-|:)"
    r"|(?P<marker>square|diamond|pentagram|hexagram)"
    r"|(?P<color>red|green|blue|cyan|magenta|yellow|black|white|[rgbcmykw])"
    r"|(?P<sign>[o+*.x_|sd^v><ph])| "
)


def line_specification(word: str) -> dict[str, str] | None:
    """Return the properties that text such as ``'r--o'`` sets, or None if it is no such text."""
    found = list(_SPECIFIERS.finditer(word.lower()))
    pairs = [(m.lastgroup.replace("sign", "marker"), m[0]) for m in found if m.lastgroup]
    given = dict(pairs)
    if sum(len(match[0]) for match in found) != len(word) or len(given) < len(set(pairs)):
        return None
    return {"linestyle": "none"} | given if "marker" in given else given


def colour(graphic: Graphic, name: str, default: Any = None) -> Any:
    if (word := graphic.word(name)) and word not in ("auto", "flat", "interp"):
        return _COLOURS.get(word, word)
    values = graphic.vector(name)
    return tuple(values.clip(0, 1)) if values is not None and values.size in (3, 4) else default


def marker(graphic: Graphic, default: str = "none") -> Any:
    word = graphic.word("marker", default)
    return _MARKERS.get(word, word)


def line_style(graphic: Graphic) -> dict[str, Any]:
    dot = 2 / 3 if graphic.word("marker") == "." else 1
    is_filled = dot < 1 or graphic.word("markerfacecolor") in ("flat", "auto")
    return {
        "color": colour(graphic, "color"),
        "linestyle": graphic.word("linestyle", "-"),
        "linewidth": graphic.number("linewidth", 0.8),
        "marker": marker(graphic),
        "markersize": graphic.number("markersize", 6) * dot,
        "markerfacecolor": colour(graphic, "markerfacecolor", "auto" if is_filled else "none"),
        "markeredgecolor": colour(graphic, "markeredgecolor", "auto"),
    }


_SIGNS = {
    "pm": "±", "times": "×", "cdot": "·", "circ": "°", "infty": "∞", "leq": "≤", "geq": "≥",
    "neq": "≠", "approx": "≈", "rightarrow": "→", "leftarrow": "←", "uparrow": "↑",
    "downarrow": "↓", "partial": "∂", "nabla": "∇", "lambda": "λ", "Lambda": "Λ",
}  # fmt: skip
_FIRST_CHINESE = "\u2e80"
_SCRIPTS = {
    "^": str.maketrans("0123456789+-=()inT°", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁼⁽⁾ⁱⁿᵀ°"),
    "_": str.maketrans("0123456789+-=()aehijklmnoprstuvx", "₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓ"),
}


def _symbol(found: re.Match[str]) -> str:
    name = found[1]
    try:
        case = "CAPITAL" if name[0].isupper() else "SMALL"
        return _SIGNS.get(name) or unicodedata.lookup(f"GREEK {case} LETTER {name}")
    except KeyError:
        return found[0]


def _script(found: re.Match[str]) -> str:
    table, letters = _SCRIPTS[found[1]], found[2].strip("{}")
    if all(ord(c) in table for c in letters):
        return letters.translate(table)
    can_typeset = letters.isalnum() and max(found.string) < _FIRST_CHINESE
    return rf"${found[1]}{{\mathregular{{{letters}}}}}$" if can_typeset else found[0]


def plain(label: str) -> str:
    r"""Write a TeX label in Unicode where it can, since Matplotlib's own TeX has no Chinese.

    >>> plain(r"\bf R^2 for \alpha_1")
    'R² for α₁'
    """
    label = re.sub(r"\\(?:(?:font\w+|color(?:\[rgb\])?)\{[^}]*\}|(?:bf|it|rm|sl) ?)", "", label)
    label = re.sub(r"\\([A-Za-z]+)", _symbol, label)
    return re.sub(r"\\([_^{}%])", r"\1", re.sub(r"(?<!\\)([_^])(\{[^}]*\}|.)", _script, label))


def wording(graphic: Graphic, name: str = "string") -> list[str]:
    interpreter, lines = graphic.word("interpreter"), graphic.lines(name)
    lines = [line.replace("$", "" if interpreter == "latex" else r"\$") for line in lines]
    return lines if interpreter == "none" else [*map(plain, lines)]


def text_style(graphic: Graphic, size: float = 10) -> dict[str, Any]:
    return {
        "fontsize": graphic.number("fontsize", size),
        "fontweight": "bold" if graphic.word("fontweight") == "bold" else "normal",
        "color": colour(graphic, "color", "black"),
    }
