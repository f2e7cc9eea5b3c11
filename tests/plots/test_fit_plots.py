import numpy as np
import pytest
from matplotlib import pyplot
from numpy import nan
from numpy.testing import assert_allclose

from nntoolbox import *
from nntoolbox.errors import CallError, DataError, PositionError, ToolboxWarning

T, Y = np.array([1.0, 2, 3, 4]), np.array([1.0, 3, 2, 6])  # Y ≈ 1.4 T - 0.5


def heights(bars):
    return np.array([bar.get_height() for bar in bars])


@pytest.mark.parametrize("form", [np.asarray, np.atleast_2d, con2seq, lambda x: x.reshape(2, 2)])
def test_plotregression_pools_its_data_in_any_form(form, named):
    [ax] = plotregression(form(T), form(Y)).axes
    assert_allclose(named(ax, "Data").get_data(), [T, Y])
    x, y = named(ax, "Fit").get_data()
    assert_allclose(y, 1.4 * x - 0.5)
    assert ax.get_title() == f"R={np.corrcoef(T, Y)[0, 1]:.5g}"
    assert ax.get_ylabel() == "Output ~= 1.4*Target - 0.5"
    assert ax.get_xlim() == ax.get_ylim()


def test_plotregression_has_a_panel_for_each_masked_set(named):
    axes = plotregression(T * [1, 1, nan, nan], Y, "Train", T * nan, Y, "Test", T, -T).axes
    assert [ax.get_title() for ax in axes] == ["Train: R=1", "Test: no samples", "R=-1"]
    assert_allclose(named(axes[0], "Data").get_data(), [[1, 2], [1, 3]])


def test_a_crowd_of_points_is_complete_and_becomes_an_image(named):
    t = rand(1, 5000)
    points = named(plotregression(t, t).axes[0], "Data")
    assert len(points.get_xdata()) == 5000
    assert points.get_rasterized()


def test_postreg_takes_outputs_first_and_returns_the_line(named):
    assert_allclose(postreg(Y, T), [1.4, -0.5, np.corrcoef(T, Y)[0, 1]])
    assert_allclose(named(pyplot.gca(), "Data Points").get_data(), [T, Y])
    assert "A = 1.4 T - 0.5" in pyplot.gca().get_title()


def test_postreg_fits_each_row_and_can_hide_its_plot():
    assert_allclose(postreg([Y, 3 * T], [T, T], "hide", nargout=1), [1.4, 3])
    assert not pyplot.get_fignums()
    postreg([Y, 3 * T], [T, T])
    assert len(pyplot.gcf().axes) == 2


def test_plotfit_draws_the_function_the_samples_and_the_errors(named, keys):
    targets = np.array([T, Y])
    net = configure(fitnet(3), T, targets)
    groups = T[:3], targets[:, :3], "Training", T[3:], targets[:, 3:], "Test"
    above, below = plotfit(net, *groups, "outputIndex", 2).axes
    x, y = named(above, "Fit").get_data()
    assert (x[0], x[-1]) == (1, 4)
    assert_allclose(y, net(x)[1])
    assert_allclose(named(above, "Training Targets").get_data(), [T[:3], Y[:3]])
    assert_allclose(named(above, "Test Outputs").get_ydata(), net(T)[1, 3:])
    assert_allclose(named(below, "Errors").get_ydata()[1::3], Y - net(T)[1])
    assert keys(above)[-2:] == ["Errors", "Fit"]


def test_plotfit_says_that_it_needs_one_input():
    with pytest.warns(ToolboxWarning, match="one input, not 2"):
        plotfit(configure(fitnet(2), [T, Y], T), [T, Y], T)


def test_ploterrhist_stacks_its_groups_in_shared_bins(keys):
    [ax] = ploterrhist([-2, -1.5, 1, nan], "a", Cell([-2, 2]), "b", "bins", 4).axes
    first, second = ax.containers
    assert heights(first).tolist() == [2, 0, 0, 1] == [bar.get_y() for bar in second]
    assert heights(second).tolist() == [1, 0, 0, 1]
    assert [x.get_text() for x in ax.get_xticklabels()] == ["-1.5", "-0.5", "0.5", "1.5"]
    assert keys(ax) == ["a", "b", "Zero Error"]
    assert ax.get_title() == "Error Histogram with 4 Bins"


@pytest.mark.parametrize("errors", [[0, 0], [1e6, 1e6 + 1e-2], [1, 1 + 2e-16], [-1e200, 1e200]])
def test_every_error_is_counted_and_bins_have_labels_of_their_own(errors):
    [ax] = ploterrhist(errors, bins=5).axes
    assert heights(ax.containers[0]).sum() == 2
    assert len({x.get_text() for x in ax.get_xticklabels()}) == 5


def test_plotresponse_picks_a_series_and_splits_it_by_masks(named):
    t, y = (Cell([np.array([[0, value]]) for value in x]) for x in (T, Y))
    early, late = (gmultiply(t, Cell(mask)) for mask in ([1, 1, nan, nan], [nan, nan, 1, 1]))
    above, _ = plotresponse(early, "Training", late, "Test", y, sampleIndex=2).axes
    assert_allclose(named(above, "Test Targets").get_data(), [[3, 4], T[2:]])
    assert_allclose(named(above, "Response").get_data(), [[1, 2, 3, 4], Y])
    assert above.get_title() == "Response of Output Element 1 for Time-Series 2"


def test_a_long_response_keeps_its_worst_error(named):
    t = np.zeros(20_000)
    t[12_345] = 7
    x, y = named(plotresponse(t, 0 * t).axes[1], "Errors").get_data()
    assert np.nanmax(y) == 7
    assert abs(x[np.nanargmax(y)] - 12_346) < 10


def test_ploterrcorr_is_the_unbiased_autocorrelation(named):
    e = randn(2, 100)
    [ax] = ploterrcorr(con2seq(e), "outputIndex", 2).axes
    expected = np.correlate(e[1], e[1], "full")[79:120] / (100 - abs(np.arange(-20, 21)))
    assert_allclose(heights(ax.containers[0]), expected)
    assert_allclose(named(ax, "Confidence Limit").get_ydata(), 2 * np.mean(e[1] ** 2) / 10)


def test_ploterrcorr_leaves_out_missing_steps_without_closing_the_gaps():
    [ax] = ploterrcorr([1, nan, 3]).axes
    assert_allclose(heights(ax.containers[0]), [3, nan, 5, nan, 3])


def test_plotinerrcorr_peaks_at_the_missing_delay_whatever_the_input_offset(named):
    x = randn(1, 400)[0]
    [ax] = plotinerrcorr(x + 1000, np.roll(x, 3)).axes
    peak = max(ax.containers[0], key=lambda bar: bar.get_height())
    assert peak.get_center()[0] == pytest.approx(3)
    assert peak.get_height() > 5 * named(ax, "Confidence Limit").get_ydata()[0]


@pytest.mark.parametrize(
    ("call", "error", "cause"),
    [
        (lambda: plotregression(T), CallError, "takes T, Y"),
        (lambda: plotregression(T, "name", Y), CallError, "got: data, 'name', data"),
        (lambda: plotregression(T, Y[:3]), DataError, "1×4, but Y is 1×3"),
        (lambda: plotregression(T, Y * np.inf), DataError, "holds Inf"),
        (lambda: ploterrhist([nan]), DataError, "nothing to plot"),
        (lambda: ploterrhist(T, "bims", 30), CallError, "Did you mean 'bins'"),
        (lambda: plotresponse(T, Y, outputIndex=0), PositionError, "counts from 1"),
        (lambda: ploterrcorr(T[:, None]), DataError, r"try E\.T"),
        (lambda: plotinerrcorr(T, Y[1:]), DataError, "preparets"),
    ],
)
def test_bad_calls_name_their_cause_and_open_no_figure(call, error, cause):
    with pytest.raises(error, match=cause):
        call()
    assert not pyplot.get_fignums()
