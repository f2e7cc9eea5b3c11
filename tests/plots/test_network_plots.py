from itertools import combinations, pairwise

import numpy as np
import pytest
from numpy.testing import assert_allclose

from nntoolbox import *
from nntoolbox.model.design import BIAS, INPUT
from nntoolbox.plots.schematic import PORT_WIDTH, lay_out


def words(net):
    return [text.get_text() for text in view(net).axes[0].texts]


def random_design(seed):
    draw = np.random.default_rng(seed)
    inputs, layers = draw.integers(4), draw.integers(1, 6)
    shapes = (layers, 1), (layers, inputs), (layers, layers), (1, layers)
    return network(inputs, layers, *(draw.random(shape) < 0.5 for shape in shapes)).design


def extents(path):
    """The lower left and upper right corners of each straight piece."""
    return [np.sort(ends, axis=0) for ends in pairwise(path)]


def test_view_shows_names_sizes_and_functions():
    assert words(configure(patternnet(7), *iris_dataset())) == [
        *("Input", "4", "Output", "3"),
        *("Hidden", "7", "W", "b", "+", "tansig"),
        *("Output", "3", "W", "b", "+", "softmax"),
    ]
    assert {"dist", "×", "radbas", "Layer 1", "Layer 2"} <= set(words(newrbe([1, 2], [1, 0])))


def test_view_shows_delays_and_runs_a_closed_loop_below_the_layers():
    net = closeloop(narxnet([0, 2], [1, 2, 3]))
    assert {"0,2", "1:3"} <= set(words(net))
    [ax] = view(net).axes
    wires = [line.get_xydata() for line in ax.lines if line.get_gid() == "wire"]
    [loop] = [wire for wire in wires if wire[-1, 0] < wire[0, 0]]
    assert len(wires) == 4
    assert ax.get_ylim()[0] < loop[:, 1].min() < min(box.get_y() for box in ax.patches)


def test_view_draws_a_users_own_transfer_function():
    net = feedforwardnet(2)
    net.layers[1].transferFcn = TransferFunction(np.cos, lambda n, a: -np.sin(n))
    curve = next(line for line in view(net).axes[0].lines if len(line.get_xdata()) == 60)
    assert np.corrcoef(curve.get_ydata(), np.cos(np.linspace(-3, 3, 60)))[0, 1] > 0.9999
    assert "cos" in words(net)


@pytest.mark.parametrize("seed", range(25))
def test_any_graph_is_wired_as_connected_and_can_be_followed(seed):
    design = random_design(seed)
    inputs, blocks, outputs, wires = lay_out(design)
    assert set(wires) == {x for x in design.weights if x.kind != BIAS} | set(design.outputs)
    for end, path in wires.items():
        if isinstance(end, int):
            start, finish = (blocks[end].right, 0), np.add(outputs[end], (-PORT_WIDTH / 2, 0))
        else:
            is_input, block = end.kind == INPUT, blocks[end.layer]
            start = (
                (PORT_WIDTH, inputs[end.source][1]) if is_input else (blocks[end.source].right, 0)
            )
            finish = block.left, block.rows[end]
        assert_allclose([path[0], path[-1]], [start, finish])
        for low, high in extents(path):
            for left, right, half, _ in blocks:
                assert high[0] <= left or low[0] >= right or low[1] > half or high[1] < -half
    for first, second in combinations(wires.values(), 2):
        if first[0] != second[0]:  # wires of two sources may cross, but never run together
            a, b = np.array(extents(first))[:, None], np.array(extents(second))
            overlap = np.minimum(a[..., 1, :], b[:, 1]) - np.maximum(a[..., 0, :], b[:, 0])
            assert not np.any((overlap.min(axis=2) > -1e-9) & (overlap.max(axis=2) > 1e-9))


def test_only_a_wire_that_branches_has_a_dot():
    assert len(lay_out(feedforwardnet([2, 2]).design).forks) == 0
    assert len(lay_out(cascadeforwardnet([2, 2]).design).forks) == 3


def test_hintonw_shows_sign_by_colour_and_size_by_area(corners):
    [ax] = hintonw([[4, 0.01, 0], [0, 0, -1]]).axes
    _, green, red = ax.collections
    assert green.get_facecolor()[0, :3].argmax() == 1 and red.get_facecolor()[0, :3].argmax() == 0
    [large], [small] = corners(green), corners(red)
    assert_allclose([large.mean(axis=0), small.mean(axis=0)], [[1, 1], [3, 2]])
    assert np.ptp(large[:, 0]) == pytest.approx(2 * np.ptp(small[:, 0]))


def test_hintonwb_puts_the_biases_first(corners):
    _, green, red = hintonwb([[1, 1]], [-1]).axes[0].collections
    assert_allclose(corners(red).mean(axis=1), [[0, 1]], atol=1e-12)
    assert len(corners(green)) == 2


def test_plotwb_shows_every_weight_or_those_asked_for(corners):
    net = configure(feedforwardnet(3), rand(2, 5), rand(1, 5))
    [ax] = plotwb(net, root=1).axes
    squares = [x for k, each in enumerate(ax.collections) if k % 3 for x in corners(each)]
    sides, sizes = np.sort(np.ptp(squares, axis=1)[:, 0]), np.sort(abs(getwb(net)))
    assert_allclose(sides / sides.max(), sizes / sizes.max())
    assert [x.get_text() for x in ax.get_xticklabels()] == ["Bias", "Input 1", "Layer 1"]
    [ax] = plotwb(net, "toLayers", 2).axes
    assert [x.get_text() for x in ax.get_xticklabels()] == ["Bias", "Layer 1"]
