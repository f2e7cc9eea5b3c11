"""Learning functions. Each sees one weight matrix, with what goes into and out of its layer."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from itertools import chain
from typing import Any, Literal, NamedTuple

import numpy as np

from nntoolbox import streams
from nntoolbox.arrays import Array
from nntoolbox.engine.chunks import lanes
from nntoolbox.functions.registry import Registry
from nntoolbox.training.descent import with_momentum
from nntoolbox.training.rule import Param

_MARGIN = 1e-5  # keeps neighbours at exactly the radius inside it
_KEPT = 0.9  # the chance that a sample counts in an epoch of a batch map
_HALF = np.array(0.5)  # between the targets of a wrong class and the right one


def _absent() -> Array:
    return np.zeros((0, 0))


@dataclass(slots=True)
class Block:
    """A weight matrix, or a bias with inputs of 1, and the signals of its layer."""

    W: Array
    P: Array = field(default_factory=_absent)  # what W is applied to
    N: Array = field(default_factory=_absent)  # net inputs
    A: Array = field(default_factory=_absent)  # outputs
    T: Array = field(default_factory=_absent)  # targets; if hidden, those of the layer it feeds
    E: Array = field(default_factory=_absent)  # errors
    gW: Array = field(default_factory=_absent)  # minus the gradient of the performance
    D: Array = field(default_factory=_absent)  # distances between the neurons
    state: dict[str, Any] = field(default_factory=dict)  # kept between presentations


class Learner(NamedTuple):
    """``rule(block, learnParam)`` returns the change of W. It `needs` that much of the block."""

    rule: Callable[[Block, Param], Array]
    defaults: Mapping[str, Any]
    needs: Literal["outputs", "targets", "gradient"]
    is_random: bool = False


def _descent(block: Block, lp: Param) -> Array:
    return block.gW * lp.lr


def _momentum(block: Block, lp: Param) -> Array:
    plain, state = block.gW * lp.lr, block.state
    state["dw"] = with_momentum(state["dw"], plain, lp.mc) if state else plain
    return state["dw"]


def _perceptron(block: Block, lp: Param) -> Array:
    return block.E.dot(block.P.T)


def _normalised_perceptron(block: Block, lp: Param) -> Array:
    return block.E.dot((block.P / np.sqrt(1 + np.sum(block.P**2, axis=0))).T)


def _widrow_hoff(block: Block, lp: Param) -> Array:
    return block.E.dot(block.P.T) * lp.lr


def _hebb(block: Block, lp: Param) -> Array:
    return block.A.dot(block.P.T) * lp.lr


def _decaying_hebb(block: Block, lp: Param) -> Array:
    return _hebb(block, lp) - block.W * lp.dr


def _outstar(block: Block, lp: Param) -> Array:
    """Move each input's column of weights towards the outputs, as far as that input is active."""
    return (block.A.dot(block.P.T) - block.W * block.P.sum(axis=1)) * lp.lr


def _towards_samples(block: Block, rates: Array) -> Array:
    """Move each neuron towards each sample, at the rate given for that pair."""
    if rates.shape[1] == 1:
        return (block.P.T - block.W) * rates
    return rates.dot(block.P.T) - np.add.reduce(rates, axis=1, keepdims=True) * block.W


def _kohonen(block: Block, lp: Param) -> Array:
    return _towards_samples(block, block.A * lp.lr)


def _conscience(block: Block, lp: Param) -> Array:
    """The bias is e over a running mean of the neuron's output, so rare winners are favoured."""
    wins = block.A if block.A.shape[1] == 1 else block.A.mean(axis=1, keepdims=True)
    return np.reciprocal((1 - lp.lr) / block.W + wins * (lp.lr / np.e)) - block.W


def _count_step(block: Block) -> int:
    """Return the number of presentations before this one."""
    shown = block.state.get("step", 0)
    block.state["step"] = shown + 1
    return shown


def _map_schedule(shown: Any, widest: float, lp: Param) -> tuple[Any, Any]:
    """Return learnsom's radius and the rate of the winner's neighbours, after so many samples.

    The phases are weighted by 0 and 1, since a branch could not be compiled.
    """
    ordering = (shown < lp.order_steps) * 1.0
    tuning, left = 1 - ordering, 1 - shown / (lp.order_steps or 1)
    radius = ordering * (1 + (widest - 1) * left) + tuning * lp.tune_nd
    rate = ordering * (lp.tune_lr + (lp.order_lr - lp.tune_lr) * left)
    rate += tuning * (lp.tune_lr * lp.order_steps / (shown + (shown < 1)))
    return radius + _MARGIN, rate / 2


def _online_map(block: Block, lp: Param) -> Array:
    if "nd_max" not in block.state:
        block.state["nd_max"] = float(block.D.max())
    radius, rate = _map_schedule(_count_step(block), block.state["nd_max"], lp)
    near = block.D.take(block.A.argmax(axis=0), axis=1) < radius
    return _towards_samples(block, (near + block.A) * rate)


def _batch_map(block: Block, lp: Param) -> Array:
    """Move each neuron to the mean of the samples that it and its neighbours won.

    Equal neurons are common, and the last bit then picks the winner. So the order is MATLAB's:
    the shares of the samples come first, and then their sum.
    """
    radius = 1 + (lp.init_neighborhood - 1) * (1 - _count_step(block) / lp.steps)
    neurons, samples = block.A.shape
    chunks = list(chain.from_iterable(lanes(samples, neurons)))
    winners = block.A.argmax(axis=0)
    kept = block.A[winners, np.arange(samples)] > 0
    for columns in chunks:
        chances = streams.current().uniform(neurons, len(kept[columns]))
        kept[columns] &= chances[winners[columns], np.arange(chances.shape[1])] < _KEPT
    reach = (radius >= block.D) + np.eye(neurons)
    totals = reach @ np.bincount(winners, kept, neurons)[:, np.newaxis]
    shares = reach / np.maximum(totals, 1)
    means = sum(shares.take(winners[x], axis=1) @ (block.P[:, x] * kept[x]).T for x in chunks)
    return np.where(totals > 0, means - block.W, 0)


def _lvq1(block: Block, lp: Param) -> Array:
    return _towards_samples(block, np.copysign(block.A * lp.lr, block.T - _HALF))


def _lvq2(block: Block, lp: Param) -> Array:
    """Move the two nearest neurons, if one alone is right and the sample lies near the border."""
    nearest = np.argsort(-block.N, axis=0, kind="stable")[:2], np.arange(block.N.shape[1])
    right, distances = block.T[nearest] > _HALF, -block.N[nearest]
    in_window = distances[0] > distances[-1] * (1 - lp.window) / (1 + lp.window)
    rates = np.zeros(block.N.shape)
    rates[nearest] = np.where(right, lp.lr, -lp.lr) * (in_window & (right[0] != right[-1]))
    return _towards_samples(block, rates)


_ONLINE_MAP = {"order_lr": 0.9, "order_steps": 1000, "tune_lr": 0.02, "tune_nd": 1}

LEARNERS = Registry(
    "learning function",
    {
        "learngd": Learner(_descent, {"lr": 0.01}, "gradient"),
        "learngdm": Learner(_momentum, {"lr": 0.01, "mc": 0.9}, "gradient"),
        "learnp": Learner(_perceptron, {}, "targets"),
        "learnpn": Learner(_normalised_perceptron, {}, "targets"),
        "learnwh": Learner(_widrow_hoff, {"lr": 0.01}, "targets"),
        "learnh": Learner(_hebb, {"lr": 0.01}, "outputs"),
        "learnhd": Learner(_decaying_hebb, {"dr": 0.01, "lr": 0.1}, "outputs"),
        "learnis": Learner(_kohonen, {"lr": 0.01}, "outputs"),
        "learnos": Learner(_outstar, {"lr": 0.01}, "outputs"),
        "learnk": Learner(_kohonen, {"lr": 0.01}, "outputs"),
        "learncon": Learner(_conscience, {"lr": 0.001}, "outputs"),
        "learnsom": Learner(_online_map, _ONLINE_MAP, "outputs"),
        "learnsomb": Learner(
            _batch_map, {"init_neighborhood": 3, "steps": 100}, "outputs", is_random=True
        ),
        "learnlv1": Learner(_lvq1, {"lr": 0.01}, "targets"),
        "learnlv2": Learner(_lvq2, {"lr": 0.01, "window": 0.25}, "targets"),
    },
)
