"""Fonts, and labels in TeX or LaTeX, in Matplotlib's terms."""

import functools
import re
import unicodedata
from typing import Any

from nntoolbox.errors import warn
from nntoolbox.matlab.graphics.objects import Graphic
from nntoolbox.matlab.graphics.property_types import rgb
from nntoolbox.matlab.graphics.styles import colour
from nntoolbox.plots.canvas import chinese_fonts

# Fonts that look alike. The first that is installed stands in for any of its row.
_ALIKE = (
    ("Times New Roman", "Times", "TimesNewRoman", "Times New Rome", "Liberation Serif",
     "Nimbus Roman", "STIXGeneral"),
    ("Arial", "Helvetica", "Liberation Sans", "Nimbus Sans", "DejaVu Sans"),
    ("Courier New", "Courier", "FixedWidth", "Monospaced", "Liberation Mono", "DejaVu Sans Mono"),
    ("SimSun", "宋体", "NSimSun", "Songti SC", "STSong", "Noto Serif CJK SC", "Noto Serif CJK JP"),
    ("SimHei", "黑体", "Microsoft YaHei", "微软雅黑", "Heiti SC", "Noto Sans CJK SC",
     "Noto Sans CJK JP"),
)  # fmt: skip
_SIGNS = {
    "pm": "±", "times": "×", "div": "÷", "cdot": "·", "circ": "°", "infty": "∞", "leq": "≤",
    "geq": "≥", "neq": "≠", "approx": "≈", "sim": "∼", "equiv": "≡", "propto": "∝", "in": "∈",
    "rightarrow": "→", "leftarrow": "←", "uparrow": "↑", "downarrow": "↓", "Rightarrow": "⇒",
    "Leftarrow": "⇐", "leftrightarrow": "↔", "partial": "∂", "nabla": "∇", "int": "∫", "surd": "√",
    "bullet": "•", "ldots": "…", "prime": "′", "ast": "∗", "mid": "|", "langle": "⟨",
    "rangle": "⟩", "angle": "∠", "perp": "⊥", "cap": "∩", "cup": "∪", "forall": "∀", "exists": "∃",
    "oplus": "⊕", "otimes": "⊗", "wedge": "∧", "vee": "∨", "copyright": "©", "newline": "\n",
    "lambda": "λ", "Lambda": "Λ", "vartheta": "ϑ", "varsigma": "ς", "varpi": "ϖ",
}  # fmt: skip
_GREEK = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa mu nu xi pi rho sigma tau upsilon "
    "phi chi psi omega"
)
_SIGNS |= {
    spelt: unicodedata.lookup(f"GREEK {case} LETTER {name}")
    for name in _GREEK.split()
    for spelt, case in [(name, "SMALL"), (name.capitalize(), "CAPITAL")]
}
_SIGN = re.compile(rf"\\({'|'.join(sorted(_SIGNS, key=len, reverse=True))})")
_SCRIPTS = {
    "^": str.maketrans("0123456789+-=()inT°", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁼⁽⁾ⁱⁿᵀ°"),
    "_": str.maketrans("0123456789+-=()aehijklmnoprstuvx", "₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓ"),
}
_MODIFIER = re.compile(r"\\(fontsize|fontname|color)(?:\[rgb\])?\{([^}]*)\}|\\(bf|it|rm|sl) ?")
_FIRST_CHINESE = "\u2e80"
_IN_MATHTEXT = {
    "le": r"\leq", "ge": r"\geq", "bm": r"\boldsymbol", "textbf": r"\mathbf", "textit": r"\mathit",
    "textrm": r"\mathrm", "mbox": r"\text", "displaystyle": "", "limits": "", "tfrac": r"\frac",
}  # fmt: skip


def _script(found: re.Match[str]) -> str:
    table, letters = _SCRIPTS[found[1]], found[2].removeprefix("{").removesuffix("}")
    if all(ord(c) in table for c in letters):
        return letters.translate(table)
    escaped = re.sub(r"([ %#_])", r"\\\1", letters)
    return rf"${found[1]}\{{\mathregular\{{{escaped}\}}\}}$"


def from_tex(label: str) -> str:
    r"""Write a label in MATLAB's TeX as Unicode where it can, and as mathtext elsewhere.

    >>> from_tex(r"\bf R^2 for \alpha_1")
    'R² for α₁'
    """
    label = _SIGN.sub(lambda found: _SIGNS[found[1]], label.replace("$", r"\$"))
    label = re.sub(r"(?<!\\)([_^])(\{[^}]*\}|[^\\])", _script, _MODIFIER.sub("", label))
    return re.sub(r"\\([_^{}\\])|[{}]", lambda found: found[1] or "", label)


def from_latex(label: str) -> str:
    r"""Write a label in LaTeX as mathtext, which typesets only what is between dollar signs.

    >>> print(from_latex(r"\textbf{Error} in \%, $$x \le \hat{y}$$"))
    Error in %, $x \leq \hat{y}$
    """
    pieces = re.split(r"(?<!\\)\$\$?|\\[()[\]]", label)
    for k, piece in enumerate(pieces):
        if k % 2:
            pieces[k] = re.sub(r"\\([a-z]+)", lambda m: _IN_MATHTEXT.get(m[1], m[0]), piece)
        else:
            piece = _MODIFIER.sub("", re.sub(r"\\(?:text[a-z]+|emph)\b", "", piece))
            pieces[k] = re.sub(r"\\([_%&#{} ])|[{}]", lambda m: m[1] or "", piece).replace("~", " ")
    return "$".join(pieces)


def _typeset(label: str, interpreter: str) -> str:
    from matplotlib.mathtext import MathTextParser

    literal = label.replace("$", r"\$")
    if interpreter == "none":
        return literal
    written = from_latex(label) if interpreter == "latex" else from_tex(label)
    try:
        for line in written.splitlines() if _has_math(written) else ():
            MathTextParser("path").parse(re.sub(r"[^\0-\x7f]", "x", line))  # its font has few
    except ValueError:
        warn(f"The label '{label}' cannot be typeset, so it is shown as it was typed.")
        return literal
    return written


def _has_math(written: str) -> bool:
    return bool(re.search(r"(?<!\\)\$", written))


def typeset(labels: list[str], interpreter: str) -> list[str]:
    return [_typeset(label, interpreter) for label in labels]


@functools.cache
def _installed_fonts() -> dict[str, str]:
    from matplotlib.font_manager import get_font_names

    return {name.lower(): name for name in get_font_names()}


def _families(name: str) -> list[str]:
    """Return a font or its stand-in, and then fonts for the letters that it may lack."""
    alike = next((row for row in _ALIKE if name.lower() in map(str.lower, row)), ())
    found = [*filter(None, (_installed_fonts().get(n.lower()) for n in (name, *alike)))]
    if name and not found:
        warn(f"The font '{name}' is not installed, so another is used.")
    return [*found[:1], "DejaVu Sans", *chinese_fonts()]


def font(graphic: Graphic, scale: float = 1) -> dict[str, Any]:
    """Return those of the font's settings that the script gave an object or its axes.

    `scale` multiplies a size that comes from the axes.
    """
    found: dict[str, Any] = {}
    for owner in reversed([*graphic.lineage()]):
        if owner.has("fontsize"):
            found["size"] = owner.number("fontsize") * (1 if owner is graphic else scale)
        if owner.has("fontname"):
            found["family"] = _families(owner.word("fontname"))
            is_serif = found["family"][0] in _ALIKE[0]
            found["math_fontfamily"] = "stix" if is_serif else "dejavusans"
        if owner.has("fontweight"):
            found["weight"] = "bold" if owner.word("fontweight") in ("bold", "demi") else "normal"
        if owner.has("fontangle"):
            found["style"] = "normal" if owner.word("fontangle") == "normal" else "italic"
    return found


def _modified(label: str) -> dict[str, Any]:
    r"""Return what commands such as ``\bf`` set. Matplotlib has one style for a whole label."""
    found: dict[str, Any] = {}
    given = _MODIFIER.findall(label)
    if len({value for name, value, _ in given if name == "color"}) > 1:
        warn(f"The label '{label}' is drawn in one colour.")
    at = len(label) - len(label.lstrip("{"))
    while match := _MODIFIER.match(label, at):
        name, value, face = match.groups()
        if name == "fontsize":
            found["size"] = float(value)
        elif name == "fontname":
            found["family"] = _families(value)
        elif name == "color":
            shares = re.findall(r"[\d.]+", value)
            found["color"] = [*map(float, shares)] or rgb(value) or value
        elif "\\rm" not in label[match.end() :]:
            found |= {"bf": {"weight": "bold"}, "rm": {"weight": "normal"}}.get(
                face, {"style": "italic"}
            )
        at = match.end()
    return found


def restyle(artist: Any, style: dict[str, Any]) -> Any:
    """Style a Matplotlib text. Mathtext tries only the first font, which must have Chinese."""
    artist.set_parse_math(True)
    artist.set(**style)
    if _has_math(words := artist.get_text()) and max(words) >= _FIRST_CHINESE:
        artist.set(family=[*chinese_fonts(), "DejaVu Sans"], math_fontfamily="dejavusans")
    return artist


def write(artist: Any, graphic: Graphic, scale: float = 1, name: str = "string") -> Any:
    """Give a Matplotlib text an object's words, font and colour."""
    style, interpreter = font(graphic, scale), graphic.word("interpreter")
    if graphic.has(name):
        lines = graphic.lines(name)
        artist.set_text("\n".join(typeset(lines, interpreter)))
        style |= _modified("\n".join(lines)) if interpreter != "none" else {}
    if interpreter == "latex":
        style |= {"math_fontfamily": "cm", "family": _families("STIXGeneral")}
    if graphic.has("color"):
        style.setdefault("color", colour(graphic, "color"))
    if graphic.has("rotation"):
        style["rotation"] = graphic.number("rotation")
    if graphic.kind == "text" and (graphic.has("backgroundcolor") or graphic.has("edgecolor")):
        style["bbox"] = frame(graphic)
    artist.set_visible(graphic.is_on("visible"))
    return restyle(artist, style)


def frame(graphic: Graphic) -> dict[str, Any]:
    """Return the style of the box round a text."""
    return {
        "facecolor": colour(graphic, "backgroundcolor"),
        "edgecolor": colour(graphic, "edgecolor"),
        "linestyle": graphic.word("linestyle"),
        "linewidth": graphic.number("linewidth"),
    }


def alignment(graphic: Graphic) -> dict[str, str]:
    upright = graphic.word("verticalalignment").replace("middle", "center").replace("cap", "top")
    return {"ha": graphic.word("horizontalalignment"), "va": upright}
