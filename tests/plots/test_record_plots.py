import numpy as np
import pytest

from nntoolbox import *
from nntoolbox.errors import CallError, DataError, ToolboxWarning


@pytest.fixture
def tr():
    x = np.linspace(0, 6, 60)
    return train(fitnet(8), x, np.sin(x) + 0.2 * randn(1, 60)[0]).record


def test_plotperform_draws_each_set_and_circles_the_best_validation_error(tr, named):
    [ax] = plotperform(tr).axes
    for name, series in {"Train": tr.perf, "Validation": tr.vperf, "Test": tr.tperf}.items():
        assert named(ax, name).get_xydata().tolist() == np.c_[tr.epoch, series].tolist()
    [ring] = [line for line in ax.lines if line.get_marker() == "o"]
    assert ring.get_xydata().tolist() == [[tr.vperf.argmin(), tr.vperf.min()]]
    assert ax.get_title().endswith(f"{tr.best_vperf:.6g} at epoch {tr.best_epoch}")
    assert ax.get_yscale() == "log"
    assert ax.get_xlabel() == f"{tr.num_epochs} Epochs"
    assert ax.get_ylabel() == "Mean Squared Error (mse)"


def test_the_bodyfat_title_is_the_one_that_matlab_publishes(reference):
    table = np.genfromtxt(reference / "datasets/bodyfat.csv", delimiter=",")
    table = table[~np.isnan(table).any(axis=1)].T
    [ax] = plotperform(train(feedforwardnet(10), table[:-1], table[-1]).record).axes
    assert ax.get_title() == "Best Validation Performance is 26.6393 at epoch 9"
    assert ax.get_xlabel() == "15 Epochs"


def test_absent_sets_are_left_out_and_the_goal_is_in_view(named, keys):
    [ax] = plotperform(Struct(perf=[[4, 2, 3]], vperf=[[np.nan] * 3], goal=1e-5)).axes
    assert keys(ax) == ["Train", "Best", "Goal"]
    assert ax.get_title() == "Best Training Performance is 2 at epoch 1"
    assert ax.get_ylim()[0] < named(ax, "Goal").get_ydata()[0] == 1e-5


@pytest.mark.parametrize(
    "perf", [[1, 0.25, 0], [0, 0], [0.5], [1, 1e12, np.inf], [1, 1e150, np.nan]], ids=str
)
def test_every_finite_error_is_in_view(perf):
    [ax] = plotperform({"perf": perf}).axes
    ax.figure.draw_without_rendering()
    points = ax.lines[0].get_xydata()
    heights = (ax.transData - ax.transAxes).transform(points[np.isfinite(perf)])[:, 1]
    assert np.all((heights > 0) & (heights < 1))


def test_errors_near_overflow_still_draw():
    [ax] = plotperform({"perf": [1e250, 1e308]}).axes
    ax.figure.draw_without_rendering()
    assert ax.get_title() == "Best Training Performance is 1e+250 at epoch 0"


def test_plotperf_takes_a_goal_a_name_and_a_last_epoch(named):
    [ax] = plotperf({"perf": [4, 2, 1, 0.5], "goal": 0}, 0.1, "TRAINGD", 2).axes
    assert ax.get_title() == "TRAINGD\nPerformance is 1, Goal is 0.1"
    assert list(named(ax, "Train").get_ydata()) == [4, 2, 1]
    assert named(ax, "Goal").get_ydata()[0] == 0.1


def test_plottrainstate_has_a_panel_for_each_state(tr):
    axes = plottrainstate(tr).axes
    assert [ax.get_ylabel() for ax in axes] == ["gradient", "mu", "val fail"]
    assert [ax.get_yscale() for ax in axes] == ["log", "log", "linear"]
    for ax, series in zip(axes, (tr.gradient, tr.mu, tr.val_fail)):
        assert np.array_equal(ax.lines[0].get_ydata(), series)
    assert axes[2].get_title() == f"Validation Checks = 6, at epoch {tr.num_epochs}"


@pytest.mark.parametrize(("plot", "perf"), [(plottrainstate, 1), (plotperform, np.nan)])
def test_a_record_with_nothing_to_show_says_so_and_the_script_goes_on(plot, perf):
    with pytest.warns(ToolboxWarning) as caught:
        [ax] = plot({"perf": [perf]}).axes
    assert ax.texts[0].get_text() == str(caught[0].message)


def test_what_is_no_record_is_named():
    with pytest.raises(CallError, match="net, tr = train"):
        plotperform(fitnet(2))
    with pytest.raises(DataError, match="has 1 values"):
        plotperform({"perf": [1, 2], "epoch": [0]})
