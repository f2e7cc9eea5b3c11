"""Plot commands as calls of pyplot."""

from collections.abc import Callable

from nntoolbox.matlab.emit.code import Code, call, quoted
from nntoolbox.matlab.graphics.lettering import from_tex
from nntoolbox.matlab.graphics.styles import line_specification
from nntoolbox.matlab.syntax import tree
from nntoolbox.matlab.syntax.tree import Node, as_call
from nntoolbox.porter.plain import texts, toolbox
from nntoolbox.porter.plain.context import Context
from nntoolbox.porter.plain.looks import LOCATIONS, axes_settings, format_string, keywords
from nntoolbox.porter.plain.operators import transposed
from nntoolbox.porter.plain.terms import (
    Refused,
    Term,
    count_of,
    counting,
    length_of,
    whole,
    with_ndim,
)
from nntoolbox.porter.plain.texts import words_of
from nntoolbox.porter.plain.tracing import Drawing

Plot = Callable[[Context, str, list[Term]], list[str]]

PLOTS: dict[str, Plot] = {}

_SOLID = ("plot3", "scatter3", "surf", "mesh", "surfc", "meshc")
_FLAGS = ("filled", "fill", "grouped", "stacked")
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


def plot(names: str) -> Callable[[Plot], Plot]:
    def enter(write: Plot) -> Plot:
        PLOTS.update(dict.fromkeys(names.split(), write))
        return write

    return enter


def _drawing(w: Context) -> Drawing:
    return w.trace.drawing.get(w.statement, Drawing())


def _name_of(statement: Node) -> str:
    return (as_call(getattr(statement, "value", statement)) or [""])[0]


def _commands_in_axes(w: Context) -> set[str]:
    """Return the names of the commands that work in the same axes as this statement."""
    axes = _drawing(w).axes
    return {_name_of(s) for s, drawing in w.trace.drawing.items() if drawing.axes & axes}


def command(w: Context, name: str, nodes: list[Node]) -> list[str]:
    """Write a plot command, after what makes pyplot start afresh where MATLAB did."""
    if "figures stay" in w.facts:
        raise Refused("another of the plot commands")
    terms, drawing = [w.term(x) for x in nodes], _drawing(w)
    words = " ".join(words_of(term) or "?" for term in terms).lower()
    if words in _WORDS.get(name, {}):
        is_idle = name == "close" and not any(
            w.program.order[s] < w.program.order[w.statement] or w.program.loops_around(w.statement)
            for s in w.trace.drawing
            if s in w.program.order and _name_of(s) != "close"
        )
        return [] if is_idle else [code for code in [_WORDS[name][words]] if code]
    is_diagram = name == "view" and terms[0].type == "network"
    if name not in PLOTS and not toolbox.is_toolbox(name):
        raise Refused(name)
    lines = []
    if (
        terms
        and terms[0].type == "graphic"
        and name not in ("set", "legend", "figure", "saveas", "print", "close", "exportgraphics")
    ):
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


def handle_of(w: Context, name: str, nodes: list[Node]) -> Term:
    """Write a plot command whose result is kept."""
    *lines, last = command(w, name, nodes)
    for line in lines:
        w.above(line)
    if PLOTS.get(name) is _map_name:
        return texts.composed([name])
    is_line = name in ("plot", "semilogx", "semilogy", "loglog", "line", "stairs")
    return Term(Code(last + "[0]" * is_line), "graphic")


def _parsed(terms: list[Term]) -> tuple[list[Term], list[str], list[Term]]:
    """Split arguments into the data with its styles, the flags, and the name-value pairs."""
    data, flags = [], []
    for k, term in enumerate(terms):
        words = words_of(term)
        if words and words.lower() in _FLAGS:
            flags.append(words.lower())
        elif words and line_specification(words) is None:
            return data, flags, terms[k:]
        else:
            data.append(term)
    return data, flags, []


def _counted(w: Context, y: Term) -> list[Term]:
    """Return the x that MATLAB plots against if none is given, and y."""
    y = w.reusable(y, "curve") if y.ndim else y
    count = length_of(y, 0) if y.ndim > 1 else count_of(y)
    return [counting(whole(1), whole(1), count), y]


def _in_columns(x: Term, y: Term) -> Term:
    """Pyplot takes the columns of a matrix. MATLAB takes its rows if only they fit."""
    lengths = [term.seen.kind.shape if term.seen.kind else (None,) for term in (x, y)]
    fits = y.ndim < 2 or x.ndim != 1 or not x.seen.kind or lengths[1][0] in lengths[0]
    return y if fits else transposed(y)


@plot("plot semilogy semilogx loglog line stairs plot3")
def _lines(w: Context, name: str, terms: list[Term]) -> list[str]:
    data, _, pairs = _parsed(terms)
    count, series = 3 if name == "plot3" else 2, []
    while data:
        numbers = []
        while data and data[0].type != "text" and len(numbers) < count:
            numbers.append(data.pop(0))
        numbers = _counted(w, numbers[0]) if len(numbers) == 1 else numbers
        numbers[1] = _in_columns(*numbers[:2])
        style = [format_string(data.pop(0))] if data and data[0].type == "text" else []
        series.append([*(x.listed for x in numbers), *style])
    function = {"line": "plt.plot", "stairs": "plt.step"}.get(name, f"plt.{name}")
    lines, function = ([], function) if count == 2 else (_solid_axes(w), "plt.plot")
    options = [*keywords(pairs), *['where="post"'] * (name == "stairs")]
    if isinstance(w.statement, tree.Assign) and len(series) > 1:
        series = [[code for each in series for code in each]]
    return lines + [call(function, *each, *options) for each in series]


def _solid_axes(w: Context) -> list[str]:
    is_made = "subplot" in _commands_in_axes(w) or not _drawing(w).was_first
    return [] if is_made else ['plt.axes(projection="3d")']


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
    is_solid = _commands_in_axes(w).intersection(_SOLID)
    return [call("plt.subplot", *codes, *['projection="3d"'] * bool(is_solid))]


def _label(term: Term) -> str:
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
    return [call(function, _label(terms[0]), *keywords(terms[1:]))]


@plot("text")
def _text(w: Context, _: str, terms: list[Term]) -> list[str]:
    x, y = (with_ndim(term, 0).value for term in terms[:2])
    if not (terms[0].is_one and terms[2].type in ("text", "list")):
        raise Refused("this form of text")
    return [call("plt.text", x, y, _label(terms[2]), *keywords(terms[3:]))]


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
    listed = labels[0].code if is_listed else f"[{', '.join(map(_label, labels))}]"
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


@plot("bar barh")
def _bar(w: Context, name: str, terms: list[Term]) -> list[str]:
    data, flags, pairs = _parsed(terms)
    colour = [f"color={data.pop().code}"] if data[-1].type == "text" else []
    width = [data.pop().value] if len(data) > 1 and data[-1].is_one and not data[0].is_one else []
    x, y = _counted(w, data[0]) if len(data) == 1 else data
    options = [*colour, *keywords(pairs)]
    if y.ndim < 2:
        return [call(f"plt.{name}", x.listed, y.listed, *width, *options)]
    y, k, each = w.reusable(_in_columns(x, y), "groups"), w.fresh("k"), w.fresh("heights")
    if "stacked" in flags:
        place = [x.listed, each, "0.8", f"{y.atom}[:, :{k}].sum(axis=1)"]
    else:
        gap = "" if x.span and x.span[1].constant == 1 else f" * np.diff({x.listed}).min()"
        w.above(f"{(step := w.fresh('bar_width'))} = 0.8{gap} / {y.atom}.shape[1]")
        place = [f"{x.atom} + ({k} - ({y.atom}.shape[1] - 1) / 2) * {step}", each, step]
    return [
        f"for {k}, {each} in enumerate({y.atom}.T):\n    {call(f'plt.{name}', *place, *options)}"
    ]


@plot("scatter scatter3")
def _scatter(w: Context, name: str, terms: list[Term]) -> list[str]:
    data, _, pairs = _parsed(terms)
    count = 3 if name == "scatter3" else 2
    codes = [with_ndim(x, min(x.ndim, 1)).listed for x in data[:count]]
    numbers = iter(["s", "c"])
    for term in data[count:]:
        if term.type == "text":
            style = line_specification(words_of(term) or "") or {}
            codes += [f"{word}={quoted(x)}" for word, x in style.items()] or [f"color={term.code}"]
        elif (word := next(numbers)) and term.items != ():
            codes.append(f"{'color' if word == 'c' and term.items else word}={term.listed}")
    options = [
        x.replace("markerfacecolor", "facecolor").replace("markeredge", "edge")
        for x in keywords(pairs)
    ]
    if count == 2:
        return [call("plt.scatter", *codes, *options)]
    return [*_solid_axes(w), call("plt.gca().scatter", *codes, *options)]


@plot("stem")
def _stem(w: Context, _: str, terms: list[Term]) -> list[str]:
    data, _flags, pairs = _parsed(terms)
    style = line_specification(words_of(data.pop()) or "") or {} if data[-1].type == "text" else {}
    x, y = _counted(w, data[0]) if len(data) == 1 else data
    colour, options = (
        style.get("color", "")[:1],
        [x for x in keywords(pairs) if x.startswith("label")],
    )
    options += [f'linefmt="{colour}{style.get("linestyle", "-")}"'] * bool(style)
    options += [f'markerfmt="{colour}{style["marker"][0]}"'] if "marker" in style else []
    return [call("plt.stem", x.listed, y.listed, *options)]


@plot("errorbar")
def _errorbar(w: Context, _: str, terms: list[Term]) -> list[str]:
    data, _flags, pairs = _parsed(terms)
    style = [f"fmt={format_string(data.pop())}"] if data[-1].type == "text" else []
    x, y, spread = [*_counted(w, data[0]), data[1]] if len(data) == 2 else data
    return [call("plt.errorbar", x.listed, y.listed, spread.listed, *style, *keywords(pairs))]


@plot("hist histogram")
def _histogram(w: Context, _: str, terms: list[Term]) -> list[str]:
    (x, *bins), _flags, pairs = _parsed(terms)
    count = (
        [f"bins={with_ndim(bins[0], 0).value}" if bins[0].is_one else f"bins={bins[0].listed}"]
        if bins
        else []
    )
    return [call("plt.hist", with_ndim(x, 1).listed, *count, *keywords(pairs))]


@plot("xline yline")
def _rule(w: Context, name: str, terms: list[Term]) -> list[str]:
    place, *rest = terms
    style = line_specification(words_of(rest[0]) or "?") if rest else None
    rest = rest[style is not None :]
    options = [f"{word}={quoted(x)}" for word, x in (style or {}).items()]
    options += [f"label={_label(rest.pop(0))}"] if len(rest) % 2 else []
    function = "plt.axvline" if name == "xline" else "plt.axhline"
    return [call(function, with_ndim(place, 0).value, *options, *keywords(rest))]


def _levels(term: Term) -> str:
    """MATLAB's ``[v v]`` is the one level v."""
    is_twice = term.items and len({item.value for item in term.items}) == 1
    return f"[{with_ndim(term, 0).value}]" if is_twice else term.listed


@plot("surf mesh surfc meshc contour contourf pcolor")
def _surface(w: Context, name: str, terms: list[Term]) -> list[str]:
    data, _, _pairs = _parsed(terms)
    data = [x for x in data if x.type != "text"]
    if len(data) < 3:
        z = w.reusable(data[0], "heights")
        data = [*(counting(whole(1), whole(1), length_of(z, k)) for k in (1, 0)), z, *data[1:]]
    x, y, z, *levels = data
    if name not in _SOLID:
        options = [f"levels={_levels(term)}" for term in levels]
        return [call(f"plt.{name}", x.listed, y.listed, z.value, *options)]
    grid = [x.value, y.value] if x.ndim > 1 else [f"*np.meshgrid({x.listed}, {y.listed})"]
    return [*_solid_axes(w), call("plt.gca().plot_surface", *grid, z.value, 'cmap="viridis"')]


@plot("imagesc image imshow")
def _image(w: Context, name: str, terms: list[Term]) -> list[str]:
    if name == "imshow":
        scale = ["vmin=0", "vmax=1"] * (len(terms) == 1)
        return [
            call("plt.imshow", with_ndim(terms[0], 2).value, 'cmap="gray"', *scale),
            'plt.axis("off")',
        ]
    options = ['aspect="auto"']
    if len(terms) > 2:
        x, y = (w.reusable(term).atom for term in terms[:2])
        options.append(f"extent=({x}[0], {x}[-1], {y}[-1], {y}[0])")
    return [call("plt.imshow", with_ndim(terms[2 * (len(terms) > 2)], 2).value, *options)]


@plot("colormap")
def _colormap(w: Context, _: str, terms: list[Term]) -> list[str]:
    name = words_of(terms[-1])
    if not name:
        raise Refused("this form of colormap")
    return [call("plt.set_cmap", quoted(name.replace("parula", "viridis")))]


@plot("gray jet hot cool parula bone hsv turbo")
def _map_name(w: Context, name: str, terms: list[Term]) -> list[str]:
    if _name_of(w.statement) != "colormap":
        raise Refused(name)
    return [quoted(name)]


@plot("view")
def _view(w: Context, _: str, terms: list[Term]) -> list[str]:
    if terms[0].constant == 3:
        return []
    azimuth, elevation = terms[0].items or terms
    return [f"plt.gca().view_init({elevation.value}, {azimuth.value} - 90)"]


@plot("fill pie")
def _shapes(w: Context, name: str, terms: list[Term]) -> list[str]:
    if name == "pie":
        return [call("plt.pie", terms[0].listed, *(f"labels={x.code}" for x in terms[1:2]))]
    x, y, colour, *pairs = terms
    return [call("plt.fill", x.listed, y.listed, f"color={colour.listed}", *keywords(pairs))]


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
