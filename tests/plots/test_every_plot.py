"""What all plots promise: where they draw, what they return, and that nothing is cut off."""

import inspect
import pickle
import subprocess
import sys

import numpy as np
import pytest
from matplotlib import pyplot
from matplotlib.figure import Figure
from matplotlib.text import Text

from nntoolbox import *
from nntoolbox import plots
from nntoolbox.errors import CallError

NAME = r"_$5 \frac or $6"  # bad mathtext, and what a legend would hide
X = np.linspace(0, 1, 12)
CLASSES = np.eye(3)
RECORD = {"perf": [3, 2, 1], "gradient": [1, 0.1, 0.01]}


def fitted():
    net = configure(fitnet(3), X, X)
    net.layers[1].name = NAME
    return net


def som():
    return configure(selforgmap([6, 5]), [X, X**2])


ARGUMENTS = {
    plotperform: lambda: [RECORD],
    plotperf: lambda: [RECORD, 0.1, NAME],
    plottrainstate: lambda: [RECORD],
    plotregression: lambda: [X, X**2, NAME],
    plotfit: lambda: [fitted(), X, X, NAME],
    ploterrhist: lambda: [X, NAME],
    plotconfusion: lambda: [CLASSES, CLASSES, NAME],
    plotroc: lambda: [CLASSES, CLASSES, NAME],
    view: lambda: [fitted()],
    plotwb: lambda: [fitted()],
    hintonw: lambda: [CLASSES],
    hintonwb: lambda: [CLASSES, X[:3]],
    plotpv: lambda: [X, X > 0.5],
    plotpc: lambda: [[1, 1], 0],
    plotv: lambda: [[X, X]],
    plotvec: lambda: [[X, X]],
    plotchar: lambda: [np.ones(35)],
    plotes: lambda: [X, X, np.outer(X, X)],
    plotresponse: lambda: [X, NAME, X**2],
    ploterrcorr: lambda: [X],
    plotinerrcorr: lambda: [X, X],
    plotsom: lambda: [hextop([2, 2])],
    plotsomhits: lambda: [som(), [X, X]],
    **dict.fromkeys([plotsomtop, plotsomnc, plotsomnd, plotsompos, plotsomplanes], lambda: [som()]),
}
every_plot = pytest.mark.parametrize("plot", ARGUMENTS, ids=lambda plot: plot.__name__)


def test_no_plot_is_left_out_here():
    assert set(plots.__all__) - {plot.__name__ for plot in ARGUMENTS} == {
        "postreg",
        "plotep",
        "nntraintool",
    }


@every_plot
def test_it_fits_its_figure_and_shows_names_as_typed(plot):
    arguments, blank = ARGUMENTS[plot](), pyplot.figure()
    figure = plot(*arguments)
    assert figure is blank
    figure.draw_without_rendering()
    drawn = figure.get_tightbbox()
    assert np.all(drawn.min >= 0) and np.all(drawn.max <= figure.get_size_inches())
    is_named = plot is view or any(x is NAME for x in arguments)
    assert any(NAME in text.get_text() for text in figure.findobj(Text)) == is_named


@every_plot
def test_it_draws_where_it_is_told_to(plot):
    figure = Figure()
    takes_axes = "ax" in inspect.signature(plot).parameters
    place = {"ax": figure.add_subplot()} if takes_axes else {"fig": figure}
    assert plot(*ARGUMENTS[plot](), **place) is figure
    assert figure.axes[0].has_data()
    assert not pyplot.get_fignums()


def test_a_blank_subplot_is_used_and_a_busy_figure_is_left_alone():
    ax = pyplot.subplot(211)
    assert plotperform(RECORD).axes == [ax]
    assert plotperform(RECORD) is not ax.figure


def test_a_subfigure_takes_several_panels_and_keeps_the_outer_size():
    figure = Figure()
    size = list(figure.get_size_inches())
    left, right = figure.subfigures(1, 2)
    assert plotregression(X, X, X, X, fig=right) is figure
    assert (len(left.axes), len(right.axes), list(figure.get_size_inches())) == (0, 2, size)


def test_several_panels_do_not_fit_one_axes():
    with pytest.raises(CallError, match="2 panels"):
        plotregression(X, X, X, X, ax=Figure().add_subplot())


def test_a_notebook_that_shows_the_result_finds_no_open_figure_to_show_again(monkeypatch):
    figure = plotperform(RECORD)
    assert figure._repr_mimebundle_(include=None, exclude=None) is None
    assert pyplot.get_fignums()
    monkeypatch.setattr(pyplot, "get_backend", lambda: "module://matplotlib_inline.backend_inline")
    figure._repr_mimebundle_(include=None, exclude=None)
    assert not pyplot.get_fignums()
    assert pickle.loads(pickle.dumps(figure)).axes[0].get_title() == figure.axes[0].get_title()


def test_matplotlib_is_imported_on_first_use():
    code = "import sys, nntoolbox; print('matplotlib' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"
