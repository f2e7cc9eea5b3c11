"""The short cut for online competitive learning against the general path."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from nntoolbox import *
from nntoolbox.training.online_competitive import CompetitiveUpdater

P = np.random.default_rng(0).random((3, 50))
T = np.eye(3)[:, P.argmax(axis=0)]


def changed(net, path, **fields):
    for name, value in fields.items():
        setattr(path(net), name, value)
    return net


def weight(net):
    return net.inputWeights[1, 1]


@pytest.mark.parametrize(
    ("make", "is_covered"),
    [
        (lambda: competlayer(5, 0.1, 0.01), True),
        (lambda: changed(newc(P, 4), lambda net: net, biasConnect=[0]), True),
        (lambda: changed(competlayer(), lambda net: net.input, processFcns=["mapminmax"]), True),
        (lambda: newsom(minmax(P), [3, 4], "hextop", "dist", 0.9, 70), True),
        (lambda: lvqnet(6, 0.1), True),
        (lambda: lvqnet(6, 0.1, "learnlv2"), False),
        (lambda: changed(newc(P, 4), lambda net: net.biases[1], learn=False), False),
        (lambda: changed(newc(P, 4), weight, weightFcn="dotprod"), False),
        (lambda: changed(newc(P, 4), weight, learnFcn="learnh"), False),
    ],
)
def test_both_paths_give_the_same_weights(make, is_covered, monkeypatch):
    verdicts, suits = [], CompetitiveUpdater.suits

    def weights(allowed):
        def decide(problem):
            verdicts.append(suits(problem))
            return verdicts[-1] and allowed

        monkeypatch.setattr(CompetitiveUpdater, "suits", decide)
        rng(1)
        net = make()
        net.trainParam.epochs = 3
        return getwb(train(net, P, T))

    assert_allclose(weights(True), weights(False), rtol=1e-12)
    assert verdicts == [is_covered] * 2
