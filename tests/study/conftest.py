import numpy as np
import pytest

from nntoolbox import newff, release
from nntoolbox.state import owned
from nntoolbox.training.loop import Interrupts


@pytest.fixture
def guide():
    """The data of the examples in toolbox 4.0's user's guide."""
    return np.array([[-1, -1, 2, 2], [0, 5, 0, 5]]), np.array([[-1, -1, 1, 1]])


@pytest.fixture
def guide_net():
    """A function that makes the guide's network, by default under R14."""

    def make(trainFcn="trainlm", under="R14", **param):
        with release(under):
            net = newff([[-1, 2], [0, 5]], [3, 1], ["tansig", "purelin"], trainFcn)
        for name, value in ({"goal": 1e-5, "epochs": 300} | param).items():
            net.trainParam[name] = value
        return net

    return make


@pytest.fixture
def curve():
    x = np.linspace(-1, 1, 40)[None]
    return x, np.sin(3 * x) + np.random.default_rng(0).normal(0, 0.1, x.shape)


@pytest.fixture
def interrupted_at():
    """A function that makes a trainer, which meets Ctrl-C in the middle of its n-th run."""
    from nntoolbox import TrainingFunction

    def make(n):
        begun = []

        def descend(objective, w, param):
            begun.append(w)
            while True:
                w = w - 0.05 * objective.evaluate(w)[1]
                yield w
                if len(begun) == n:
                    raise KeyboardInterrupt

        return TrainingFunction(descend)

    return make


@pytest.fixture(autouse=True)
def no_recent_interrupt(monkeypatch):
    """A Ctrl-C that a test makes must not count as the first of two in a later test."""
    monkeypatch.setattr(owned(Interrupts), "latest", -np.inf)
