import numpy as np
import pytest

from nntoolbox import newff, rng


@pytest.fixture
def curve():
    """Two inputs and two targets of unlike sizes, for 40 samples."""
    P = np.random.default_rng(0).uniform([[-1], [0]], [[1], [3]], (2, 40))
    return P, np.array([np.sin(2 * P[0]) + P[1] / 2, P[0] * P[1]])


@pytest.fixture
def seeded():
    """Call a function from the same place in the random stream each time."""

    def call(function, *arguments, **keywords):
        rng(1)
        return function(*arguments, **keywords)

    return call


@pytest.fixture
def parabola():
    """Make a 1-2-1 network with fixed weights, under the release in use, and five samples."""

    def make(trainFcn, **param):
        net = newff([[-1, 1]], [2, 1], ["tansig", "purelin"], trainFcn)
        net.IW[1, 1], net.b[1], net.LW[2, 1], net.b[2] = [0.5, -0.3], [0.1, -0.2], [0.4, 0.6], 0
        net.trainParam = {"show": np.nan, **param}
        P = np.linspace(-1, 1, 5)[np.newaxis]
        return net, P, P**2

    return make
