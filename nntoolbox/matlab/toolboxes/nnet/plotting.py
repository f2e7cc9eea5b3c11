"""The toolbox's plots, recorded in a script's figures and drawn with the rest."""

import contextlib
import inspect
import itertools
import warnings
from collections.abc import Callable, Sequence
from typing import Any, Literal, NoReturn

import numpy as np

from nntoolbox import plots
from nntoolbox.matlab.bridge import from_python
from nntoolbox.matlab.graphics import settings, styles  # noqa: F401 - settings declares view
from nntoolbox.matlab.graphics.current import (
    current_axes,
    current_figure,
    lookup,
    made_ready,
    root,
)
from nntoolbox.matlab.graphics.objects import Graphic
from nntoolbox.matlab.graphics.painters import painter
from nntoolbox.matlab.library.categories import Categorical
from nntoolbox.matlab.registry import Gives, builtin, method
from nntoolbox.matlab.toolboxes.nnet.networks import ScriptNetwork
from nntoolbox.matlab.toolboxes.nnet.positions import to_argument
from nntoolbox.matlab.values.array import cell_of
from nntoolbox.matlab.values.bases import MatlabError
from nntoolbox.matlab.values.dtypes import flat, nd, texts
from nntoolbox.plots.window import window_plots

Plot = Callable[..., Any]

_PLOTS: dict[str, Plot] = {name: getattr(plots, name) for name in plots.__all__}
_FIRST_DIAGRAM = 101  # clear of the numbers that a script gives its own figures


def _for_toolbox(plot: str, arguments: Sequence[Any]) -> list[Any]:
    """Convert the arguments. Categorical labels become targets, with a row for each category."""
    labelled = [x for x in arguments if isinstance(x, Categorical)]
    names = np.array([*dict.fromkeys(name for x in labelled for name in x._categories)])
    numbers = [
        1.0 * (names[:, np.newaxis] == texts(x._labels())) if isinstance(x, Categorical) else x
        for x in arguments
    ]
    has_classes = labelled and "classes" in inspect.signature(_PLOTS[plot]).parameters
    return [*map(to_argument, numbers), *(("classes", names) if has_classes else ())]


def _place(name: str) -> str:
    """Return the keyword that tells a plot where to draw."""
    return "fig" if "fig" in inspect.signature(_PLOTS[name]).parameters else "ax"


class _DrawingBegan(Exception):
    pass


class _Undrawable:
    """Stands for axes or a figure, and stops a plot as soon as it begins to draw."""

    def __getattr__(self, name: str) -> NoReturn:
        raise _DrawingBegan


def _check(name: str, arguments: Sequence[Any]) -> None:
    """Raise now what drawing would raise later. Every plot reads all its data before it draws."""
    plot, given = _PLOTS[name], _for_toolbox(name, arguments)
    try:
        inspect.signature(plot).bind(*given)
    except TypeError as error:
        problem = "Too many" if "too many" in str(error) else "Not enough"
        raise MatlabError(f"{problem} inputs for {name}.") from None
    with contextlib.suppress(_DrawingBegan), warnings.catch_warnings():
        warnings.simplefilter("ignore")  # drawing gives them
        plot(*given, **{_place(name): _Undrawable()})


@painter
def toolbox(where: Any, graphic: Graphic) -> None:
    """Draw on Matplotlib's axes, or on its figure if the plot fills one."""

    def lines() -> set[Any]:
        return {line for ax in (where.axes if fills else [where]) for line in ax.lines}

    fills, given = graphic.has("fills"), flat(nd(graphic.get("arguments"))).tolist()
    name, before = graphic.word("plot"), lines()
    _PLOTS[name](*_for_toolbox(name, given), **{"fig" if fills else "ax": where})
    for line in lines() - before:
        _restyle(line, graphic)


def _restyle(line: Any, graphic: Graphic) -> None:
    """Apply what the script set on a plot's handle to one of its lines."""
    style = {name: value for name, value in styles.line_style(graphic).items() if graphic.has(name)}
    if "color" in style:
        style.setdefault("markeredgecolor", "auto")
    line.set(**{name: "auto" if value is None else value for name, value in style.items()})


def _layer(axes: Graphic, name: str, arguments: Sequence[Any], **values: Any) -> Graphic:
    return axes.add("toolbox").set(type="line", plot=name, arguments=cell_of(arguments), **values)


# The old plots, which add to axes that are held. The newer ones replace what is there.
_DRAWN_OVER = ("plotpv", "plotvec", "plotv", "plotsom", "plotchar", "plotperf")


def _record(name: str, arguments: Sequence[Any]) -> float:
    """Record a plot. Return its handle, or the figure's if it fills one."""
    _check(name, arguments)
    if name == "plotpc":
        if len(arguments) > 2 and (earlier := lookup(arguments[2])) and earlier.kind == "toolbox":
            earlier.delete()
        return _layer(current_axes().side, name, arguments[:2], is_added=True).handle
    if _place(name) == "ax":
        if name not in _DRAWN_OVER:
            current_axes().set(nextplot="replace")
        return _layer(made_ready(current_axes()), name, arguments).handle
    window = current_figure()
    if name != "plotep":
        window.clear([*window.properties])
    elif not any(child.word("plot") == "plotes" for child in current_axes().children):
        raise MatlabError("plotep marks the figure of plotes. Call plotes first.")
    _layer(current_axes().set(filler=True), name, arguments, fills=True)
    return window.handle


def record_other(plot: Plot, arguments: Sequence[Any]) -> float:
    """Record a plot that is none of the toolbox's own, but is called as they are."""
    _PLOTS.setdefault(plot.__name__, plot)
    return _record(plot.__name__, arguments)


@method(ScriptNetwork)
def view(net: Any, *, nargout: int = 1) -> float | None:
    """Draw a diagram of a network, in a window of its own."""
    _check("view", [net])
    handle = _in_window_apart("view", [net])
    return handle if nargout else None


@builtin(Gives.NOTHING)
def nntraintool(*names: Any) -> None:
    """Draw the plots of the training window for the last call of train, each in a new window."""
    for plot, arguments in window_plots(*map(to_argument, names)):
        _in_window_apart(plot.__name__, [*map(from_python, arguments)])


def _in_window_apart(name: str, arguments: Sequence[Any]) -> float:
    """Record a plot in a window that the script's own plots keep out of."""
    number = next(n for n in itertools.count(_FIRST_DIAGRAM) if n not in root().by_handle)
    window = root().add("figure", float(number)).set(diagram=True)
    if _place(name) == "fig":
        _layer(window.add("axes").set(filler=True), name, arguments, fills=True)
    else:
        _layer(window.add("axes"), name, arguments)
    return window.handle


@builtin()
def postreg(outputs: Any, targets: Any, hide: Literal["hide"] | None = None) -> tuple[Any, ...]:
    """Fit outputs to targets, plot the fit, and return its slope, intercept and correlation."""
    y, t = _for_toolbox("postreg", [outputs, targets])
    fit = plots.postreg(y, t, "hide")
    if not hide:
        if np.size(fit[0]) > 1:
            _record("postreg", [outputs, targets])
        else:  # one panel, which may be a subplot
            _layer(made_ready(current_axes()), "postreg", [outputs, targets])
    return tuple(map(from_python, fit))


def _enter(name: str) -> None:
    def command(*arguments: Any) -> float:
        return _record(name, arguments)

    command.__name__, command.__doc__ = name, _PLOTS[name].__doc__
    builtin(Gives.NOTHING)(command)


for _name in sorted(_PLOTS.keys() - {"view", "postreg", "nntraintool"}):
    _enter(_name)
