"""`nntraintool`, and the names of classes."""

import numpy as np
import pandas as pd
import pytest

from nntoolbox import *
from nntoolbox.errors import DataError, ToolboxWarning
from nntoolbox.plots.window import window_plots
from nntoolbox.state import State

X = np.linspace(0, 1, 20)


def briefly(net, *data):
    net.trainParam.epochs = 2
    return train(net, *data)


def test_the_regression_is_split_as_the_run_was_and_outlives_later_changes():
    x, t = X.copy(), np.sin(9 * X)
    net, tr = briefly(fitnet(2), x, t)
    sets = {
        "Training": tr.trainInd,
        "Validation": tr.valInd,
        "Test": tr.testInd,
        "All": slice(None),
    }
    wanted = [f"{name}: R={regression(t[k], net(x)[k])[0]:.5g}" for name, k in sets.items()]
    x[:], t[:], net.IW[1, 1][:] = 0, 0, 0
    [figure] = nntraintool("plotregression")
    assert [ax.get_title() for ax in figure.axes] == wanted


@pytest.mark.parametrize(
    "run",
    [
        lambda: briefly(fitnet(2), X, X**2),
        lambda: briefly(patternnet(2), X, ind2vec(1 + (X > 0.5))),
        lambda: briefly(selforgmap([2, 2]), [X, X**2]),
        lambda: briefly(timedelaynet([0, 1], 2), con2seq(X), con2seq(X**2)),
    ],
)
def test_each_of_a_networks_plots_gets_a_figure(run):
    net = run()
    assert len(set(nntraintool())) == len(net.plotFcns)


def test_sets_given_apart_are_shown_too():
    briefly(fitnet(2), X, X**2, [], [], Struct(P=X[:3], T=X[:3]))
    [(_, arguments)] = window_plots("ploterrhist")
    assert [getattr(x, "size", x) for x in arguments] == [20, "Training", 3, "Validation"]


def test_before_any_run():
    with State().active(), pytest.warns(ToolboxWarning, match="no network has been trained"):
        assert nntraintool() == []


def test_class_names():
    T, names = np.eye(3), ["cat", "dog", "hen"]
    frame = pd.DataFrame(T, index=names)
    for figure in plotconfusion(T, T, classes=names), plotconfusion(frame, T):
        assert [x.get_text() for x in figure.axes[0].get_yticklabels()] == names
    assert plotroc(T, T, "classes", names).axes[0].get_legend_handles_labels()[1] == names
    with pytest.raises(DataError, match="3 classes, but there are 2 names"):
        plotconfusion(T, T, classes=names[:2])


def test_plotv():
    lines = plotv([[1, 2], [3, 4]], "r--").axes[0].lines
    assert [line.get_xydata().tolist() for line in lines] == [[[0, 0], [1, 3]], [[0, 0], [2, 4]]]
