import numpy as np
import pytest
from matplotlib import pyplot
from numpy.testing import assert_allclose

from nntoolbox import *
from nntoolbox.errors import CallError, DataError

P, AND = np.array([[0, 0, 1, 1], [0, 1, 0, 1]]), np.array([0, 0, 0, 1])


def boundaries(ax):
    """Two points of each line that has no markers, where it meets the edges of the axes."""
    lines = [line for line in ax.lines if line.get_marker() == "None"]
    return [(x.get_transform() - ax.transData).transform(x.get_xydata()) for x in lines]


@pytest.mark.parametrize("targets", [AND, 2 * AND - 1, AND > 0])
def test_plotpv_marks_each_class(targets):
    [ax] = plotpv(P, targets, [-2, 2, -3, 3]).axes
    marked = {line.get_marker(): line.get_xydata().tolist() for line in ax.lines}
    assert marked == {"o": [[0, 0], [0, 1], [1, 0]], "+": [[1, 1]]}
    assert ax.axis() == (-2, 2, -3, 3)


def test_a_new_point_a_boundary_and_the_users_own_lines_share_a_subplot():
    other, ax = pyplot.subplot(121), pyplot.subplot(122)
    plotpv([0.7, 5], 1)
    plotpv(P, AND)
    limits = ax.axis()
    plotpc([[1, 2]], [[-1.5]])
    assert ax.axis() == limits
    assert limits[2] < 0 and limits[3] > 5
    pyplot.plot([0], [0], "s")
    assert [line.get_marker() for line in ax.lines] == ["+", "o", "+", "None", "s"]
    assert_allclose(boundaries(ax)[0] @ [1, 2], 1.5)
    assert not other.has_data()


def test_plotpc_given_its_last_result_replaces_only_its_last_lines():
    plotpv(P, AND)
    plotpc([1, 0], -0.1)
    h = plotpc([[1, 0], [1, 0], [0, 0]], [-0.2, -0.3, 1])
    assert len(boundaries(pyplot.gca())) == 3
    plotpc([1, 0], -0.4, h)
    assert_allclose([points[0, 0] for points in boundaries(pyplot.gca())], [0.1, 0.4])


def test_three_rows_are_drawn_in_space_and_parted_by_a_plane(corners):
    from mpl_toolkits.mplot3d.proj3d import proj_transform

    plotpv(np.eye(3), [0, 0, 1], [0, 1, 0, 1, 0, 1])
    [ax] = plotpc([1, 1, 1], -0.5).axes
    assert_allclose(ax.lines[1].get_data_3d(), [[0], [0], [1]])
    ax.figure.draw_without_rendering()
    expected = np.transpose(proj_transform(*np.eye(3) / 2, ax.get_proj())[:2])
    assert_allclose(np.sort(corners(ax.collections[0])[0], axis=0), np.sort(expected, axis=0))


def test_a_finished_plot_is_not_drawn_over():
    report = plotperform({"perf": [2, 1]})
    assert plotpv(P, AND) is not report
    assert len(report.axes) == 1


def test_plotvec_keeps_a_colour_for_each_class():
    plotvec(P, [1, 2, 2, 3])
    [ax] = plotvec([0.5, 0.6], 2, "o").axes
    first, second, third, added = ax.lines
    assert second.get_xydata().tolist() == [[0, 1], [1, 0]]
    assert (added.get_marker(), added.get_color()) == ("o", second.get_color())
    assert len({line.get_color() for line in (first, second, third)}) == 3


def test_plotchar_reads_row_by_row_and_replaces_the_letter_before(corners):
    plotchar(np.ones(35))
    [ax] = plotchar(np.arange(35) == 8).axes
    _, squares = map(corners, ax.collections)
    assert_allclose(squares[np.ptp(squares[..., 0], axis=1) > 0].mean(axis=1), [[3, 1]])
    assert ax.yaxis_inverted()


def test_plotsom_joins_neighbours_over_the_users_data():
    [samples] = pyplot.plot(*P, ".")
    distances = linkdist(gridtop([3]))
    plotsom(np.zeros((3, 4)), distances)
    W = np.arange(12.0).reshape(3, 4)
    [ax] = plotsom(W, distances).axes
    kept, links, neurons = ax.lines
    assert kept is samples
    assert_allclose(neurons.get_xydata(), W[:, :2])
    assert_allclose(links.get_xdata(), [0, 4, np.nan, 4, 8, np.nan])


def test_plotsom_draws_positions():
    [ax] = plotsom(gridtop([2, 2, 2])).axes
    assert (ax.name, ax.get_title()) == ("3d", "Neuron Positions")
    assert len(ax.lines[0].get_data_3d()[0]) == 3 * 12  # the edges of a cube


def test_plotep_traces_a_path_over_both_panels_of_plotes():
    W, B = np.linspace(-1, 3, 9), np.linspace(-2, 2, 5)
    solid, flat, _ = plotes(W, B, errsurf([1, 2], [1, 2], W, B, "purelin")).axes
    lowest = flat.collections[0].get_paths()[0]
    assert lowest.contains_point((1, 0)) and not lowest.contains_point((3, 2))
    plotep(2, 1, 13, plotep(3, 2, 52))
    plotep(9, 9, 1)
    assert [x.get_xydata().tolist() for x in flat.lines] == [[[3, 2], [2, 1]], [[9, 9]]]
    assert_allclose(solid.lines[0].get_data_3d(), [[3, 2], [2, 1], [52, 13]])
    assert flat.axis() == (-1, 3, -2, 2)


@pytest.mark.parametrize(
    ("call", "error", "cause"),
    [
        (lambda: plotpv(P.T, AND), DataError, r"try P\.T"),
        (lambda: plotpv(P, AND + 1), DataError, "use plotvec"),
        (lambda: plotpv(np.eye(4), AND), DataError, "up to 3 rows"),
        (lambda: plotpc([1, 1], [1, 1]), DataError, "b has 2 values"),
        (lambda: plotchar(np.ones((5, 7))), DataError, "35 values"),
        (lambda: plotsom(np.ones((2, 3)), np.ones((3, 3))), DataError, "one row for each neuron"),
        (lambda: plotes([1, 2, 3], [1, 2], np.ones((3, 2))), DataError, "each of 2 biases"),
        (lambda: plotep(1, 1, 1), CallError, "Call plotes first"),
    ],
)
def test_bad_calls_name_their_cause(call, error, cause):
    with pytest.raises(error, match=cause):
        call()
