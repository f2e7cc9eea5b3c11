"""A plot command as pyplot, with what it takes to start afresh where MATLAB did."""

from nntoolbox.matlab.emit.code import Code, call
from nntoolbox.matlab.syntax.tree import Node
from nntoolbox.porter.plain import (
    charts,  # noqa: F401 - it enters its commands
    texts,
    toolbox,
)
from nntoolbox.porter.plain.axes import PLOTS, drawing_of, map_name, name_of
from nntoolbox.porter.plain.context import Context
from nntoolbox.porter.plain.terms import (
    Refused,
    Term,
)
from nntoolbox.porter.plain.texts import words_of

_TAKE_HANDLES = ("set", "legend", "figure", "saveas", "print", "close", "exportgraphics")
# Commands whose arguments are only words: the Python for each, or nothing if none is needed.
_WORDS = {
    "hold": {"": "", "on": "", "off": "", "all": ""},
    "close": {"": "plt.close()", "all": 'plt.close("all")'},
    "grid": {"": "plt.grid()", "on": "plt.grid()", "off": "plt.grid(False)"},
    "box": {"": "", "on": "", "off": 'plt.gca().spines[["top", "right"]].set_visible(False)'},
    "axis": {x: f'plt.axis("{x}")' for x in ("equal", "tight", "off", "on", "auto", "image")},
    "legend": {"": "plt.legend()", "show": "plt.legend()", "boxoff": "plt.legend(frameon=False)"},
    "colorbar": {"": "plt.colorbar()"},
    "clf": {"": "plt.clf()"},
    "cla": {"": "plt.cla()"},
    "shading": {"interp": "", "flat": "", "faceted": ""},
    "yyaxis": {"left": "", "right": "plt.twinx()"},
    "gca": {"": "plt.gca()"},
    "gcf": {"": "plt.gcf()"},
}
_WORDS["grid"]["minor"] = 'plt.grid(which="both")'
_WORDS["axis"] |= {"square": "plt.gca().set_box_aspect(1)", "ij": "plt.gca().invert_yaxis()"}
_WORDS["axis"]["xy"] = "plt.ylim(sorted(plt.ylim()))"


def command(w: Context, name: str, nodes: list[Node]) -> list[str]:
    """Write a plot command, after what makes pyplot start afresh where MATLAB did."""
    if "figures stay" in w.facts:
        raise Refused("another of the plot commands")
    terms, drawing = [w.term(x) for x in nodes], drawing_of(w)
    words = " ".join(words_of(term) or "?" for term in terms).lower()
    if words in _WORDS.get(name, {}):
        is_idle = name == "close" and not _may_have_drawn(w)
        return [] if is_idle else [code for code in [_WORDS[name][words]] if code]
    is_diagram = name == "view" and terms[0].type == "network"
    if name not in PLOTS and not toolbox.is_toolbox(name):
        raise Refused(name)
    lines: list[str] = []
    if terms and terms[0].type == "graphic" and name not in _TAKE_HANDLES:
        lines += [call("plt.sca", axes) for axes in [terms.pop(0).code] if axes != "plt.gca()"]
    if drawing.erased and name not in ("figure", "subplot", "close", "plotpc"):
        lines.append("plt.clf()" if "toolbox" in drawing.erased else "plt.cla()")
    elif (
        drawing.opened
        and name not in ("figure", "subplot")
        and "view" in w.program.called
        and not is_diagram
    ):
        lines.append("plt.figure()")
    if is_diagram or name not in PLOTS:
        numbered = ["plt.figure(101)"] * (is_diagram and "numbers its figures" in w.facts)

        return [*lines, *numbered, toolbox.called(name, terms, 0)]
    return lines + PLOTS[name](w, name, terms)


def _may_have_drawn(w: Context) -> bool:
    drawing = (s for s in w.trace.drawing if s in w.program.order and name_of(s) != "close")
    return any(w.program.may_follow(w.statement, earlier) for earlier in drawing)


def handle_of(w: Context, name: str, nodes: list[Node]) -> Term:
    """Write a plot command whose result is kept."""
    *lines, last = command(w, name, nodes)
    for line in lines:
        w.above(line)
    if PLOTS.get(name) is map_name:
        return texts.composed([name])
    is_line = name in ("plot", "semilogx", "semilogy", "loglog", "line", "stairs")
    return Term(Code(last + "[0]" * is_line), "graphic")
