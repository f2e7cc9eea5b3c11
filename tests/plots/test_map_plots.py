import numpy as np
import pytest
from numpy.testing import assert_allclose

from nntoolbox import *
from nntoolbox.errors import SettingError

W = np.array([[0.0, 0], [1, 0], [0, 2], [4, 4]])


@pytest.fixture
def som():
    net = configure(selforgmap([2, 2], 100, 3, "gridtop"), W.T)
    net.IW[1, 1] = W
    return net


@pytest.mark.parametrize(("topology", "sides", "links"), [("hextop", 6, 9), ("gridtop", 4, 7)])
def test_tiles_lie_at_the_positions_and_neighbours_are_linked(topology, sides, links, corners):
    net = selforgmap([3, 2], 100, 3, topology)
    tiles = corners(plotsomtop(net).axes[0].collections[0])
    assert_allclose(tiles.mean(axis=1).T, net.layers[1].positions, atol=1e-12)
    assert tiles.shape[1] == sides
    shared = np.linalg.norm(tiles[0][:, None] - tiles[1], axis=2) < 1e-12
    assert shared.sum() == 2
    assert len(plotsomnc(net).axes[0].lines[0].get_xdata()) == 3 * links


def test_hits_are_counted_without_missing_samples(som, corners):
    X = np.vstack([W[[0, 0, 0, 0, 3]], [np.nan, 0]]).T
    [ax] = plotsomhits(som, X).axes
    counts = {tuple(text.get_position()): text.get_text() for text in ax.texts}
    assert counts == {(0, 0): "4", (1, 0): "0", (0, 1): "0", (1, 1): "1"}
    assert_allclose(np.ptp(corners(ax.collections[1])[..., 0], axis=1), [1, 0, 0, 0.5])


def test_the_distance_between_two_neurons_is_shown_between_them(som, corners):
    bridges = plotsomnd(som).axes[0].collections[0]
    shown = dict(zip(map(tuple, corners(bridges).mean(axis=1)), bridges.get_array()))
    assert shown == pytest.approx({(0.5, 0): 1, (0, 0.5): 2, (1, 0.5): 5, (0.5, 1): 20**0.5})
    assert sum(bridges.to_rgba(5.0)) < sum(bridges.to_rgba(1.0))  # further is darker


def test_weight_positions_are_in_the_units_of_the_samples(som):
    samples, _, neurons = plotsompos(som, 10 * W.T).axes[0].lines
    assert_allclose([samples.get_xydata(), neurons.get_xydata()], [10 * W, W])
    som.inputs[1].processFcns = ["mapminmax"]
    som.IW[1, 1] = W / 2 - 1
    assert_allclose(plotsompos(som).axes[0].lines[-1].get_xydata(), W)


def test_each_plane_is_shaded_by_the_weights_of_one_input(som):
    ax = plotsomplanes(som).axes[0]
    assert_allclose(ax.collections[0].get_array(), W.T.ravel() / 4)
    assert ax.texts[1].get_text() == "Weights from Input 2\n0 to 4"


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: plotsomtop(fitnet(2)), "takes a self-organising map"),
        (lambda: plotsomtop(selforgmap([2, 2, 2])), "is 2×2×2"),
        (lambda: plotsomnd(selforgmap()), "does not know the size"),
    ],
)
def test_networks_that_cannot_be_drawn_are_named(call, cause):
    with pytest.raises(SettingError, match=cause):
        call()
