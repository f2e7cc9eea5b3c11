"""The commands that plot data, as calls of pyplot."""

from nntoolbox.matlab.emit.code import call, quoted
from nntoolbox.matlab.graphics.styles import line_specification
from nntoolbox.matlab.syntax import tree
from nntoolbox.porter.plain.axes import SOLID, label, plot, solid_axes, solid_plot
from nntoolbox.porter.plain.context import Context
from nntoolbox.porter.plain.looks import format_string, keywords
from nntoolbox.porter.plain.operators import transposed
from nntoolbox.porter.plain.terms import (
    Term,
    count_of,
    counting,
    length_of,
    whole,
    with_ndim,
)
from nntoolbox.porter.plain.texts import words_of

_FLAGS = ("filled", "fill", "grouped", "stacked")


def _parsed(terms: list[Term]) -> tuple[list[Term], list[str], list[Term]]:
    """Split arguments into the data with its styles, the flags, and the name-value pairs."""
    data, flags = list[Term](), list[str]()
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
        numbers: list[Term] = []
        while data and data[0].type != "text" and len(numbers) < count:
            numbers.append(data.pop(0))
        numbers = _counted(w, numbers[0]) if len(numbers) == 1 else numbers
        numbers[1] = _in_columns(*numbers[:2])
        style = [format_string(data.pop(0))] if data and data[0].type == "text" else []
        series.append([*(x.listed for x in numbers), *style])
    function = {"line": "plt.plot", "stairs": "plt.step"}.get(name, f"plt.{name}")
    lines, function = ([], function) if count == 2 else (solid_axes(w), "plt.plot")
    options = [*keywords(pairs), *['where="post"'] * (name == "stairs")]
    if isinstance(w.statement, tree.Assign) and len(series) > 1:
        series = [[code for each in series for code in each]]
    return lines + [call(function, *each, *options) for each in series]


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
    codes: list[str] = [with_ndim(x, min(x.ndim, 1)).listed for x in data[:count]]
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
    return solid_plot(w, "scatter", *codes, *options)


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
    options += [f"label={label(rest.pop(0))}"] if len(rest) % 2 else []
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
    if name not in SOLID:
        options = [f"levels={_levels(term)}" for term in levels]
        return [call(f"plt.{name}", x.listed, y.listed, z.value, *options)]
    grid = [x.value, y.value] if x.ndim > 1 else [f"*np.meshgrid({x.listed}, {y.listed})"]
    return solid_plot(w, "plot_surface", *grid, z.value, 'cmap="viridis"')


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


@plot("fill pie")
def _shapes(w: Context, name: str, terms: list[Term]) -> list[str]:
    if name == "pie":
        return [call("plt.pie", terms[0].listed, *(f"labels={x.code}" for x in terms[1:2]))]
    x, y, colour, *pairs = terms
    return [call("plt.fill", x.listed, y.listed, f"color={colour.listed}", *keywords(pairs))]
