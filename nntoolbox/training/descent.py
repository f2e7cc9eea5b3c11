"""Steepest descent, with or without momentum and an adaptive rate, and Rprop."""

import numpy as np

from nntoolbox.arrays import Array
from nntoolbox.engine.objective import Objective
from nntoolbox.training.rule import Epoch, Epochs, Param, norm


def with_momentum(previous: Array, plain: Array, mc: float) -> Array:
    """MATLAB's momentum is a weighted mean of steps, so it does not make them longer."""
    return previous * mc + plain * (1 - mc)


def fixed_rate(objective: Objective, w: Array, param: Param, momentum: bool) -> Epochs:
    """Step by −lr·g. Momentum starts from that step, not from rest."""
    perf, gradient = objective.evaluate(w)
    rate = np.array(-param.lr)
    step = gradient * rate
    while True:
        yield Epoch(w, perf, norm(gradient))
        plain = gradient * rate
        step = with_momentum(step, plain, param.mc) if momentum else plain
        w = w + step
        perf, gradient = objective.evaluate(w)


def adaptive_rate(objective: Objective, w: Array, param: Param, momentum: bool) -> Epochs:
    """Raise the rate after a gain. After too great a loss, lower it and take the step back."""
    lr = param.lr
    perf, gradient = objective.evaluate(w)
    step = gradient * -lr
    while True:
        yield Epoch(w, perf, norm(gradient), (lr,))
        plain = gradient * -lr
        step = with_momentum(step, plain, param.mc) if momentum else plain
        trial = w + step
        trial_perf, trial_gradient = objective.evaluate(trial)
        if trial_perf <= perf * param.max_perf_inc:
            lr *= param.lr_inc if trial_perf < perf else 1
            w, perf, gradient = trial, trial_perf, trial_gradient
        else:
            lr *= param.lr_dec
            step = gradient * -lr


def resilient(objective: Objective, w: Array, param: Param) -> Epochs:
    """Each weight has its own step, which grows while its derivative keeps its sign."""
    factors = np.array([1, param.delt_inc, param.delt_dec])  # for agreements 0, 1 and −1
    sizes = np.full(len(w), float(param.delta0))
    perf, gradient = objective.evaluate(w)
    signs = np.sign(gradient)
    while True:
        yield Epoch(w, perf, norm(gradient))
        earlier, signs = signs, np.sign(gradient)
        agreements = np.fmax(earlier * signs, -1).astype(np.intp)  # fmax keeps NaN out
        sizes = np.minimum(sizes * factors[agreements], param.deltamax)
        w = w - sizes * signs
        perf, gradient = objective.evaluate(w)
