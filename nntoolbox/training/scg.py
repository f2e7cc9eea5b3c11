"""Møller's scaled conjugate gradient (Neural Networks 6, 1993), as MATLAB varies it."""

from itertools import count

from nntoolbox.arrays import Array
from nntoolbox.engine.objective import Objective
from nntoolbox.training.rule import Epoch, Epochs, Param, norm


def scaled_conjugate(objective: Objective, w: Array, param: Param) -> Epochs:
    """Step to the minimum of a parabola, whose curvature is raised while it predicts badly."""
    perf, gradient = objective.evaluate(w)
    direction = -gradient
    raising, raised = getattr(param, "lambda"), 0.0  # the paper's λ and λ̄
    moved = True
    for epoch in count():
        yield Epoch(w, perf, norm(gradient))
        square = direction.dot(direction)
        if moved:
            nudge = param.sigma / square**0.5
            nearby = objective.evaluate(w + direction * nudge)[1]
            curvature = direction.dot(nearby - gradient) / nudge
        curvature += (raising - raised) * square
        if curvature <= 0:
            curvature, raising = raising * square - curvature, 2 * (raising - curvature / square)

        fall = -direction.dot(gradient)
        trial = w + direction * (fall / curvature)
        trial_perf, trial_gradient = objective.evaluate(trial)
        quality = 2 * curvature * (perf - trial_perf) / fall**2

        moved = quality >= 0
        raised = 0.0 if moved else raising
        if moved:
            # Unlike the paper, MATLAB restarts after the very first step.
            carried = trial_gradient.dot(trial_gradient - gradient) / fall if epoch % len(w) else 0
            direction = direction * carried - trial_gradient
            w, perf, gradient = trial, trial_perf, trial_gradient
        if quality >= 0.75:
            raising /= 4
        elif quality < 0.25:
            raising += curvature * (1 - quality) / direction.dot(direction)
