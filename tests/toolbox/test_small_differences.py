"""Small rules of MATLAB's, most of which depend on the release."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.io import loadmat

from nntoolbox import *
from nntoolbox.errors import CallError, DataError, ToolboxWarning
from nntoolbox.porter import port

Z, B = np.array([[1.0, 2], [3, 4]]), np.array([[1.0], [-2]])


@pytest.mark.parametrize("name", ["R14", "R2010a"])
@pytest.mark.parametrize("transfer", [tansig, logsig, purelin, hardlim, softmax])
def test_old_transfer_functions_add_a_bias(name, transfer):
    release(name)
    assert_array_equal(transfer(Z, B), transfer(Z + B))
    assert_array_equal(transfer(Z, [1, -2]), transfer(Z + B))
    assert_array_equal(transfer(Z[:, 0], B), transfer([2, 1]))
    assert transfer(0.5, -1) == transfer(-0.5)
    with pytest.raises(DataError, match="column of 2 biases"):
        transfer(Z, B.T)


def test_new_transfer_functions_ignore_a_bias_and_say_so():
    with pytest.warns(ToolboxWarning, match="ignores B.*release.*R2009a"):
        assert_array_equal(tansig(Z, B), tansig(Z))
    assert_array_equal(tansig(Z, Struct()), tansig(Z, []))
    with pytest.raises(CallError, match="Too many"):
        tansig(Z, B, B)


def test_a_trainer_gives_the_record_too(parabola):
    _, tr = trainlm(*parabola("trainlm", epochs=2), nargout=2)
    assert (tr.trainFcn, tr.num_epochs) == ("trainlm", 2)


def test_feedback_delays_are_those_of_the_output():
    net = narnet([1, 2, 3], 2)
    assert [x.numFeedbackDelays for x in (net, closeloop(net), removedelay(net))] == [0, 0, 1]


@pytest.mark.parametrize(("name", "counts"), [("R2012b", "0234"), ("R2013a", "0")])
def test_how_often_newrb_prints(name, counts, capsys):
    release(name)
    newrb([1, 2, 3, 4], [1, 3, 1, 3], spread=0.5)
    assert "".join(line.split()[3][0] for line in capsys.readouterr().out.splitlines()) == counts


@pytest.mark.parametrize(("name", "sizes"), [("R2012b", [8, 1, 1]), ("R2013a", [6, 2, 2])])
def test_divideblock_floors_or_rounds(name, sizes):
    release(name)
    assert [len(x) for x in divideblock(10, 0.64, 0.18, 0.18)] == sizes


def test_randtop_draws_from_the_stream(seeded):
    positions = 0.75 * (hextop(3, 4) + 0.32 * (2 * seeded(rand, 2, 12) - 1))
    assert_allclose(seeded(randtop, 3, 4), positions - positions.min(axis=1, keepdims=True))


def test_a_map_draws_its_layout_once_and_keeps_it(seeded, tmp_path):
    net = seeded(selforgmap, [2, 3], 10, 1, "randtop")
    following = rng()
    save(tmp_path / "map", net=configure(net, Z))
    positions = load(tmp_path / "map").net.layers[1].positions
    drawn = rand()
    rng(following)
    assert drawn == rand()
    assert_array_equal(positions, seeded(randtop, 2, 3))
    net.layers[1].dimensions = [3, 2]
    assert not np.allclose(net.layers[1].positions, positions)


def test_a_map_with_more_axes_than_inputs(seeded):
    x, noise = np.array([[1.0, 3]]), 0.001 * seeded(rands, 1, 1).item()
    W = seeded(initsompc, x, [2, 2], "gridtop").reshape(2, 2)
    assert_allclose(np.sort(W.mean(axis=0)), [-0.5, 4.5])
    assert_allclose(W[1] - W[0], 2 * noise)


def test_a_map_with_fewer_samples_than_inputs():
    W = initsompc([[0, 2], [5, 5], [1, 1]], [2, 1], "gridtop")
    assert_allclose(np.sort(W, axis=0), [[-1.5, 5, 1], [3.5, 5, 1]], atol=1e-14)


def test_past_ten_thousand_samples_a_map_starts_at_their_mean():
    x = rand(2, 10_001)
    assert_allclose(initsompc(x, [2, 2]), np.tile(x.mean(axis=1), (4, 1)))
    assert np.ptp(initsompc(x[:, 1:], [2, 2])) > 1


def test_the_quick_lvq_of_r14_records_what_the_general_one_does(seeded):
    release("R14")
    x, t = iris_dataset()
    net = newlvq(minmax(x), 6, [1 / 3] * 3)
    net.trainParam.epochs = 3
    quick, general = (seeded(train, net, x, t, [], [], EW, nargout=2)[1] for EW in ([], t * 0 + 1))
    assert_allclose(quick.perf, general.perf)
    assert quick.perf[-1] < quick.perf[0]


def test_the_rank_of_a_division_grows_with_the_first_pivot(tmp_path):
    (tmp_path / "main.m").write_text("x = [1.9 0; 0 4*eps; 0 0] \\ [1.9; 1; 0];")
    assert_allclose(port(tmp_path / "main.m").run()["x"], [[1], [0]])


def test_a_saved_network_has_the_small_fields_of_matlabs(reference, tmp_path):
    theirs = reference / "matlab-files/v8_narnet_open_closed_nodelay.mat"
    save(tmp_path / "ours.mat", net=configure(narnet(range(1, 6), 20), [1, 2], [1, 2]))
    pair = [
        loadmat(file, mat_dtype=True, squeeze_me=True, struct_as_record=False)["net"]
        for file in (theirs, tmp_path / "ours.mat")
    ]
    np.testing.assert_equal(*map(_small_fields, pair))


def _small_fields(net):
    def fields(struct):
        return {name: getattr(struct, name) for name in getattr(struct, "_fieldnames", ())}

    weights = net.inputWeights[0], net.layerWeights[1, 0]
    return {
        "plots": [fields(x) for x in net.plotParams],
        "ranges": [fields(x.initSettings) for x in weights],
        "learn": [type(x.learn) for x in weights],
        "adapt": fields(net.adaptParam),
        "time": net.efficiency.flattenedTime,
        "scaling": net.inputs.processSettings._fieldnames[:6],
    }


def test_findrun_counts_the_numbers_that_preparets_draws():
    X, T = simpleseries_dataset()
    blank = timedelaynet([1, 2], 3)
    Xs, Xi, Ai, Ts = preparets(blank, X, T)
    _, tr = train(blank, Xs, Ts, Xi, Ai)
    match = findrun(blank, Xs, Ts, Pi=Xi, Ai=Ai, perf0=f"{tr.perf[0]:g}")
    assert (match.n, match.position) == (1, 0)
