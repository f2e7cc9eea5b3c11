"""MATLAB's line styles and graphics properties as Matplotlib's."""

from nntoolbox.matlab.emit.code import call, quoted
from nntoolbox.matlab.graphics.styles import line_specification
from nntoolbox.porter.plain.terms import Refused, Term
from nntoolbox.porter.plain.texts import words_of

LOCATIONS = {
    "northeast": "upper right", "northwest": "upper left", "southeast": "lower right",
    "southwest": "lower left", "north": "upper center", "south": "lower center",
    "east": "center right", "west": "center left",
}  # fmt: skip
_SAME_NAMES = """color linewidth linestyle marker markersize markerfacecolor markeredgecolor
    facecolor edgecolor fontsize fontweight rotation horizontalalignment xdata ydata"""
_KEYWORDS = {name: name for name in _SAME_NAMES.split()}
_KEYWORDS |= {"displayname": "label", "facealpha": "alpha", "numbins": "bins", "barwidth": "width"}
_KEYWORDS |= {"markerfacealpha": "alpha", "verticalalignment": "va", "capsize": "capsize"}
# Matplotlib chooses these for itself. None of them changes what a figure says.
_LEFT_OUT = {"fontname", "interpreter", "tickdir", "box", "gridlinestyle", "gridalpha", "layer"}
_LEFT_OUT |= {"labelhorizontalalignment", "labelverticalalignment", "handlevisibility"}
_MARKERS = {"p": "*", "pentagram": "*", "hexagram": "h", "square": "s", "diamond": "d"}
_AXES = {
    "xtick": "plt.xticks({})", "ytick": "plt.yticks({})", "xlim": "plt.xlim({})",
    "ylim": "plt.ylim({})", "xticklabel": "plt.gca().set_xticklabels({})",
    "yticklabel": "plt.gca().set_yticklabels({})", "fontsize": "plt.tick_params(labelsize={})",
    "xscale": "plt.xscale({})", "yscale": "plt.yscale({})", "color": "plt.gca().set_facecolor({})",
    "xticklabelrotation": "plt.xticks(rotation={})", "linewidth": "", "fontweight": "",
    "xgrid on": 'plt.grid(axis="x")', "ygrid on": 'plt.grid(axis="y")', "xgrid off": "",
    "ygrid off": "", "ydir normal": "plt.ylim(sorted(plt.ylim()))",
    "ydir reverse": "plt.gca().invert_yaxis()", "xdir reverse": "plt.gca().invert_xaxis()",
}  # fmt: skip


def format_string(term: Term) -> str:
    """Write a style such as ``'r--o'``, whose letters are nearly Matplotlib's own."""
    if (words := words_of(term)) is None:
        return term.code
    style = line_specification(words) or {}
    colour, marker = style.get("color", ""), style.get("marker", "")
    colour = "k" if colour == "black" else colour[:1]
    return quoted(colour + style.get("linestyle", "") + _MARKERS.get(marker, marker))


def _pairs(terms: list[Term]) -> list[tuple[str, Term]]:
    pairs = [
        ((words_of(x) or "?").lower(), y) for x, y in zip(terms[::2], terms[1::2], strict=True)
    ]
    return [(name, value) for name, value in pairs if name not in _LEFT_OUT]


def keywords(terms: list[Term]) -> list[str]:
    """Write name-value pairs."""
    written = []
    for name, value in _pairs(terms):
        if name not in _KEYWORDS:
            raise Refused(f"the property {name}")
        words = (words_of(value) or "").lower()
        code: str = (
            quoted(_MARKERS.get(words, words)) if name == "marker" and words else value.listed
        )
        code = code.replace("middle", "center") if name == "verticalalignment" else code
        if words != "auto":
            written.append(f"{_KEYWORDS[name]}={code}")
    return written


def axes_settings(terms: list[Term]) -> list[str]:
    """Write ``set(gca, ...)``."""
    pairs, lines = dict(_pairs(terms)), list[str]()
    for letter in "xy":
        if (labels := pairs.get(f"{letter}ticklabel")) and f"{letter}tick" in pairs:
            ticks, _ = pairs.pop(f"{letter}tick"), pairs.pop(f"{letter}ticklabel")
            lines.append(call(f"plt.{letter}ticks", ticks.listed, labels.listed))
        elif labels:  # one for each bar or row
            del pairs[f"{letter}ticklabel"]
            places = f"range(1, len({labels.listed}) + 1)"
            lines.append(call(f"plt.{letter}ticks", places, labels.listed))
    for name, value in pairs.items():
        template = _AXES.get(f"{name} {(words_of(value) or '').lower()}", _AXES.get(name))
        if template is None:
            raise Refused(f"the property {name}")
        lines += [template.format(value.listed)] * bool(template)
    return lines
