"""Steepest descent, with or without momentum and an adaptive rate, and Rprop."""

import numpy as np

from nntoolbox.arrays import Array
from nntoolbox.engine.objective import Objective
from nntoolbox.engine.tape import AtStep, Pure, Routine, store
from nntoolbox.training.rule import Epoch, Epochs, Param, norm

_AHEAD = 32  # epochs that compiled code runs at a time; the loop may not ask for all of them


def with_momentum(previous: Array, plain: Array, mc: float) -> Array:
    """MATLAB's momentum is a weighted mean of steps, so it does not make them longer."""
    return previous * mc + plain * (1 - mc)


def _fixed_step(w: Array, step: Array, gradient: Array, rate: Array, mc: float | None) -> None:
    if mc is None:
        np.multiply(gradient, rate, step)
    else:
        step[...] = with_momentum(step, gradient * rate, mc)
    w += step


def _store_square(series: Array, vector: Array, step: int) -> None:
    series[step] = vector.dot(vector)


def fixed_rate(objective: Objective, w: Array, param: Param, momentum: bool) -> Epochs:
    """Step by −lr·g. Momentum starts from that step, not from rest.

    No step depends on a decision, so a whole epoch is one tape.
    """
    w, gradient, rate = w.copy(), np.empty(len(w)), np.array(-param.lr, float)
    evaluating, total = objective.record(w, gradient)
    Routine(evaluating).run()
    stepping = Pure(_fixed_step, w, gradient * rate, gradient, rate, param.mc if momentum else None)
    epoch = Routine([stepping, *evaluating])
    while True:
        yield Epoch(w.copy(), objective.value_from(float(total), w), norm(gradient))
        if epoch.is_native:
            break
        epoch.run()

    weights, totals, squares = np.empty((_AHEAD, len(w))), np.empty(_AHEAD), np.empty(_AHEAD)
    storing = AtStep(store, weights, w), AtStep(store, totals, total)
    epochs = Routine([stepping, *evaluating, *storing, AtStep(_store_square, squares, gradient)])
    while True:
        epochs.repeat(np.arange(_AHEAD))
        for x, loss, length in zip(weights.copy(), totals.tolist(), np.sqrt(squares).tolist()):
            yield Epoch(x, objective.value_from(loss, x), length)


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
