"""The public weight, topology, learning and sequence functions."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from nntoolbox import *
from nntoolbox.errors import CallError, DataError

W, P = np.array([[1.0, 2], [0, -1], [3, 3]]), np.array([[1.0], [3]])
WINNER = np.array([[0.0], [1], [0]])


@pytest.mark.parametrize(
    ("function", "expected"),
    [
        (dotprod, [7, -3, 12]),
        (normprod, [1.75, -0.75, 3]),
        (dist, [1, 17**0.5, 2]),
        (negdist, [-1, -(17**0.5), -2]),
        (mandist, [1, 5, 2]),
        (boxdist, [1, 4, 2]),
    ],
)
def test_weight_functions(function, expected):
    assert_allclose(function(W, P), np.transpose([expected]))
    assert_allclose(function(W, [1, 3]), expected)


def test_net_input_functions_take_a_cell_or_several_arguments():
    assert_array_equal(netsum(W, W, WINNER), 2 * W + WINNER)
    assert_array_equal(netprod(Cell([W, W])), W * W)


@pytest.mark.parametrize(("dimensions", "most"), [([7], 2), ([5, 4], 6), ([4, 5, 3], 12)])
def test_hextop_packs_neurons_one_apart(dimensions, most):
    apart = dist(hextop(dimensions)) + 9 * np.eye(np.prod(dimensions))
    assert_allclose(apart.min(axis=0), 1)
    assert np.isclose(apart, 1).sum(axis=0).max() == most


def test_links_on_a_grid_are_city_blocks():
    assert_array_equal(linkdist(gridtop(3, 4)), mandist(gridtop([3, 4])))


def test_every_neuron_of_randtop_is_linked_to_the_rest():
    assert not np.allclose(randtop(8, 10), hextop(8, 10))
    assert linkdist(randtop(8, 10)).max() < 25


def test_functions_stand_for_their_names():
    net = selforgmap([2, 2], 10, 1, randtop, boxdist)
    weight = net.inputWeights[1, 1]
    weight.weightFcn, weight.learnFcn, weight.initFcn = dist, learnk, initsompc
    net.layers[1].netInputFcn = netprod
    assert (weight.weightFcn, weight.learnFcn, weight.initFcn) == ("dist", "learnk", "initsompc")
    assert (net.layers[1].topologyFcn, net.layers[1].distanceFcn) == ("randtop", "boxdist")


@pytest.mark.parametrize(
    ("function", "given", "expected"),
    [
        (learngd, {"gW": W}, 0.01 * W),
        (learnp, {"P": P, "E": -WINNER}, -WINNER @ P.T),
        (learnpn, {"P": P, "E": WINNER}, WINNER @ P.T / 11**0.5),
        (learnwh, {"P": P, "E": WINNER, "LP": {"lr": 0.5}}, 0.5 * WINNER @ P.T),
        (learnh, {"P": P, "A": 2 * WINNER}, 0.02 * WINNER @ P.T),
        (learnk, {"P": P, "A": WINNER}, 0.01 * WINNER * (P.T - W)),
        (learnlv1, {"P": P, "A": WINNER, "gA": 0 * WINNER}, 0.01 * WINNER * (P.T - W)),
        (learnlv1, {"P": P, "A": WINNER, "gA": 1 - 2 * WINNER}, -0.01 * WINNER * (P.T - W)),
        (
            learnlv2,
            {"P": P, "N": [-1, -5, -1.2], "gA": [-1, 0, 1]},
            [[-0.01], [0], [0.01]] * (P.T - W),
        ),
        (
            learnsom,
            {"P": P, "A": WINNER, "D": dist([0, 1, 2])},
            [[0.45], [0.9], [0.45]] * (P.T - W),
        ),
        (learnsomb, {"P": [[1, 1], [3, 3]], "A": WINNER * [1, 1], "D": dist([0, 1, 2])}, P.T - W),
    ],
)
def test_learning_functions(function, given, expected):
    assert_allclose(function(W, **given), expected)


def test_rules_that_do_not_use_the_weights_need_none():
    assert_allclose(learnh([], P, [], [], WINNER), 0.01 * WINNER @ P.T)
    assert_allclose(learngd([], gW=W), 0.01 * W)
    with pytest.raises(CallError, match="needs the weights"):
        learnk([], P, A=WINNER)


def test_learncon_favours_the_losers():
    b = initcon(3)
    assert_allclose(b, 3 * np.e)
    change = learncon(b, [], [], [], WINNER, [], [], [], [], [], Struct(lr=0.5), [])
    assert_allclose(b + change, np.e / (1 / 6 + WINNER / 2))


def test_the_learning_state_goes_from_call_to_call():
    first, state = learngdm(W, gW=W, nargout=2)
    assert_allclose(learngdm(W, gW=-W, LS=state), 0.8 * first)
    assert_allclose(state.dw, first)


def test_sequences_come_back_as_they_went():
    M = np.arange(12.0).reshape(2, 6)
    assert_array_equal(seq2con(con2seq(M))[0], M)
    assert_array_equal(con2seq(Cell([[M], [-M]]), 3)[1, 2], -M[:, 4:])
    assert_array_equal(tonndata(M.T, False, False)[4], M[:, [4]])
    assert_array_equal(fromnndata(tonndata(M.T, False, False), True, False, False), M.T)
    assert [num2cell(M, dim).shape for dim in (None, 1, 2)] == [(2, 6), (1, 6), (2, 1)]
    assert_array_equal(cell2mat(num2cell(M)), M)


def test_tonndata_makes_separate_series_the_samples_of_each_step():
    series = Cell([np.array([[1, 2, 3]]), np.array([[4, 5, 6]])])
    steps, was_matrix = tonndata(series, True, False, nargout=2)
    assert (steps.shape, was_matrix) == ((1, 3), False)
    assert_array_equal(steps[2], [[3, 6]])
    assert_array_equal(fromnndata(steps, False)[1], series[1])
    assert_array_equal(tonndata(series, False, True)[1], [[4], [5], [6]])


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: dist(W, W), DataError, "expects 2 rows.*P.T"),
        (lambda: netsum(W, P), DataError, "3×2, 2×1"),
        (lambda: netsum(W, np.ones((3, 4))), DataError, "3×2, 3×4"),
        (lambda: hextop(), CallError, "at least one dimension"),
        (lambda: learnp(W, P), CallError, "learnp needs E"),
        (lambda: learnp(W, P, E=W), DataError, "E is 3×2, but needs 1 column"),
        (lambda: con2seq([1, 2, 3], 2), DataError, "2 equal steps"),
        (lambda: cell2mat(Cell([W, P])), DataError, "fit together"),
    ],
)
def test_bad_input(call, error, message):
    with pytest.raises(error, match=message):
        call()
