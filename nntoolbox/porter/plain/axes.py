"""Figures, axes and their labels as calls of pyplot."""

from collections.abc import Callable

from nntoolbox.matlab.emit.code import call, quoted
from nntoolbox.matlab.graphics.lettering import from_tex
from nntoolbox.matlab.syntax.tree import Node, as_call
from nntoolbox.porter.plain import texts
from nntoolbox.porter.plain.context import Context
from nntoolbox.porter.plain.looks import LOCATIONS, axes_settings, keywords
from nntoolbox.porter.plain.terms import (
    Refused,
    Term,
    with_ndim,
)
from nntoolbox.porter.plain.texts import words_of
from nntoolbox.porter.plain.tracing import Drawing

Plot = Callable[[Context, str, list[Term]], list[str]]

PLOTS: dict[str, Plot] = {}

SOLID = ("plot3", "scatter3", "surf", "mesh", "surfc", "meshc")


def plot(names: str) -> Callable[[Plot], Plot]:
    def enter(write: Plot) -> Plot:
        PLOTS.update(dict.fromkeys(names.split(), write))
        return write

    return enter


def drawing_of(w: Context) -> Drawing:
    return w.trace.drawing.get(w.statement, Drawing())


def name_of(statement: Node) -> str:
    return (as_call(getattr(statement, "value", statement)) or [""])[0]


def commands_in_axes(w: Context) -> set[str]:
    """Return the names of the commands that work in the same axes as this statement."""
    axes = drawing_of(w).axes
    return {name_of(s) for s, drawing in w.trace.drawing.items() if drawing.axes & axes}


def solid_axes(w: Context) -> list[str]:
    is_made = "subplot" in commands_in_axes(w) or not drawing_of(w).was_first
    return [] if is_made else [f'{w.fresh("ax")} = plt.axes(projection="3d")']


def solid_plot(w: Context, method: str, *arguments: str) -> list[str]:
    """Write a plot that only the axes have, and that a colour bar may refer to."""
    code = call(f"{w.fresh('ax')}.{method}", *arguments)
    return [*solid_axes(w), call("plt.sci", code) if "colorbar" in commands_in_axes(w) else code]


@plot("figure")
def _figure(w: Context, _: str, terms: list[Term]) -> list[str]:
    if terms and terms[0].type != "text":
        w.learn("numbers its figures")
        return [
            call(
                "plt.figure",
                terms[0].value if terms[0].type != "float" else f"int({terms[0].value})",
            )
        ]
    names = [
        x for word, x in zip(terms[::2], terms[1::2]) if (words_of(word) or "").lower() == "name"
    ]
    return [call("plt.figure", *(x.code for x in names))]


@plot("subplot")
def _subplot(w: Context, _: str, terms: list[Term]) -> list[str]:
    codes = [x.value if x.type == "int" else f"int({x.value})" for x in terms]
    if terms[-1].ndim:
        ends = terms[-1].items or (terms[-1].span or ())[::2]
        codes[-1] = f"({ends[0].value}, {ends[-1].value})"
    if commands_in_axes(w).isdisjoint(SOLID):
        return [call("plt.subplot", *codes)]
    return [w.fresh("ax") + " = " + call("plt.subplot", *codes, 'projection="3d"')]


def label(term: Term) -> str:
    if term.type == "list" and term.items is None:
        return f'"\\n".join({term.code})'
    lines = (
        [texts.numeral(x) for x in term.items or ()]
        if term.type == "list"
        else [texts.numeral(term)]
    )
    parts = [part for line in lines for part in ("\n", *texts.parts_of(line))][1:]
    if len(lines) == 1 and lines[0].parts is None:
        return lines[0].code
    return texts.composed(
        [from_tex(p) if isinstance(p, str) and p != "\n" else p for p in parts]
    ).code


@plot("title xlabel ylabel zlabel sgtitle suptitle")
def _title(w: Context, name: str, terms: list[Term]) -> list[str]:
    function = {"zlabel": "plt.gca().set_zlabel", "sgtitle": "plt.suptitle"}.get(
        name, f"plt.{name}"
    )
    return [call(function, label(terms[0]), *keywords(terms[1:]))]


@plot("text")
def _text(w: Context, _: str, terms: list[Term]) -> list[str]:
    x, y, *z = (with_ndim(term, 0).value for term in terms[: 2 + terms[2].is_numeric])
    if z:
        return [call("plt.gca().text", x, y, *z, label(terms[3]), *keywords(terms[4:]))]
    if not (terms[0].is_one and terms[2].type in ("text", "list")):
        raise Refused("this form of text")
    return [call("plt.text", x, y, label(terms[2]), *keywords(terms[3:]))]


@plot("legend")
def _legend(w: Context, _: str, terms: list[Term]) -> list[str]:
    handles = [terms.pop(0).listed] if terms[0].type == "graphic" else []
    words = [(words_of(term) or "").lower() for term in terms]
    settings = (
        "location",
        "fontsize",
        "orientation",
        "interpreter",
        "box",
        "numcolumns",
        "fontname",
    )
    count = next((k for k, word in enumerate(words) if word in settings), len(words))
    labels = [x for x in terms[:count] if not x.is_numeric]
    if len(labels) == 1 and labels[0].type in ("list", "cell"):
        labels = list(labels[0].items or labels)
    is_listed = len(labels) == 1 and labels[0].type != "text"
    listed = labels[0].code if is_listed else f"[{', '.join(map(label, labels))}]"
    options = []
    for k in range(count, len(terms), 2):
        if words[k] == "location" and (
            place := LOCATIONS.get(words[k + 1].removesuffix("outside"))
        ):
            options.append(f"loc={quoted(place)}")
        elif words[k] == "fontsize":
            options.append(f"fontsize={terms[k + 1].value}")
    is_named = labels and words[:count] != ["show"]
    return [call("plt.legend", *handles, *[listed] * bool(is_named), *options)]


@plot("set")
def _set(w: Context, _: str, terms: list[Term]) -> list[str]:
    owner, *pairs = terms
    if owner.code == "plt.gca()":
        return axes_settings(pairs)
    if owner.code == "plt.gcf()" or owner.constant == 0:  # the window's place, size or colour
        return []
    if owner.type != "graphic":
        raise Refused("this form of set")
    return [call("plt.setp", owner.code, *keywords(pairs))]


@plot("findobj")
def _findobj(w: Context, _: str, terms: list[Term]) -> list[str]:
    if [(words_of(term) or "").lower() for term in terms] != ["type", "line"]:
        raise Refused("this form of findobj")
    return ["plt.gca().lines"]


@plot("xlim ylim zlim axis caxis clim")
def _limits(w: Context, name: str, terms: list[Term]) -> list[str]:
    [limits] = terms
    function = {"zlim": "plt.gca().set_zlim", "caxis": "plt.clim"}.get(name, f"plt.{name}")
    if not limits.is_numeric:
        raise Refused(f"this form of {name}")
    ends = ["None" if "np.inf" in x.code else x.value for x in limits.items or ()]
    if name == "axis":
        return [call(function, f"[{', '.join(ends)}]" if ends else limits.value)]
    return [call(function, *ends or ["*" + limits.atom])]


@plot("xticks yticks xticklabels yticklabels xtickangle")
def _ticks(w: Context, name: str, terms: list[Term]) -> list[str]:
    setting = "xticklabelrotation" if name == "xtickangle" else name[:-1]
    return axes_settings([texts.composed([setting]), *terms])


@plot("colormap")
def _colormap(w: Context, _: str, terms: list[Term]) -> list[str]:
    name = words_of(terms[-1])
    if not name:
        raise Refused("this form of colormap")
    return [call("plt.set_cmap", quoted(name.replace("parula", "viridis")))]


@plot("gray jet hot cool parula bone hsv turbo")
def map_name(w: Context, name: str, terms: list[Term]) -> list[str]:
    if name_of(w.statement) != "colormap":
        raise Refused(name)
    return [quoted(name)]


@plot("view")
def _view(w: Context, _: str, terms: list[Term]) -> list[str]:
    if terms[0].constant == 3:
        return []
    azimuth, elevation = terms[0].items or terms
    return [f"plt.gca().view_init({elevation.value}, {azimuth.value} - 90)"]


@plot("saveas exportgraphics print")
def _saveas(w: Context, name: str, terms: list[Term]) -> list[str]:
    figure = terms.pop(0).code if terms[0].type == "graphic" else "plt.gcf()"
    files = [x for x in terms if not (words_of(x) or "").startswith("-")]
    file, kinds = (
        files[0],
        [(words_of(x) or "")[2:] for x in terms if (words_of(x) or "").startswith("-d")],
    )
    if kinds and "." not in file.code:
        file = texts.concatenated([file, texts.composed(["." + kinds[0]])])
    return [call(f"{'plt' if figure == 'plt.gcf()' else figure}.savefig", file.code)]
