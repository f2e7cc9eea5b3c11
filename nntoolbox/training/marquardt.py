"""Levenberg-Marquardt steps, alone and with Bayesian regularisation."""

import sys
from collections.abc import Callable
from functools import partial

from nntoolbox.arrays import Array
from nntoolbox.engine.damped import Linearisation
from nntoolbox.engine.objective import Objective
from nntoolbox.errors import SettingError
from nntoolbox.training.rule import Epoch, Epochs, Param, norm

_LEAST_MU = 1e-20


class _Damping:
    """The parameter μ, which rises until a step lowers the cost, and then falls."""

    def __init__(self, param: Param) -> None:
        self._param = param
        self._most = min(param.mu_max, sys.float_info.max)
        self.mu: float = param.mu

    def improve(
        self,
        here: Linearisation,
        cost_at: Callable[[Array], float],
        cost: float,
        scale: float,
        decay: float,
    ) -> tuple[Array, float]:
        """Return better weights and their cost, or the present ones if μ runs out."""
        while self.mu <= self._most:
            trial = here.w + here.step(self.mu * scale, decay)
            trial_cost = cost_at(trial)
            if trial_cost < cost:
                self.mu = max(self.mu * self._param.mu_dec, _LEAST_MU)
                return trial, trial_cost
            self.mu *= self._param.mu_inc
        return here.w, cost

    @property
    def stop(self) -> str:
        at_limit = self._param.release.stops_at_limit and self.mu == self._most
        return "mu" if at_limit or self.mu > self._most else ""


def _reported_gradient(objective: Objective, here: Linearisation, param: Param) -> float:
    if param.release.lm_reports_gradient:
        return norm(objective.gradient_from(here.pull, here.w))
    return norm(here.pull)


def levenberg_marquardt(objective: Objective, w: Array, param: Param) -> Epochs:
    """Solve (H + μI)Δ = h, where H and h are JᵀJ and Jᵀe, as sums or as means."""
    if not objective.error_share:
        raise SettingError("With regularization = 1 the errors do not count. Use a smaller value.")
    scale = 1 / objective.error_share if param.release.lm_averages else 1
    decay = objective.weight_share * scale if param.release.lm_regularises else 0
    damping = _Damping(param)
    here, perf = objective.linearise(w), objective.value(w)
    while True:
        gradient = _reported_gradient(objective, here, param)
        yield Epoch(w, perf, gradient, (damping.mu,), damping.stop)
        w, perf = damping.improve(here, objective.value, perf, scale, decay)
        here = objective.linearise(w)


def _penalised(objective: Objective, alpha: float, beta: float, w: Array) -> float:
    return beta * objective.loss_total(w) + alpha * w.dot(w)


def bayesian(objective: Objective, w: Array, param: Param) -> Epochs:
    """Minimise β·eᵀe + α·wᵀw, with MacKay's α and β from γ, the effective number of weights."""
    damping = _Damping(param)
    here = objective.linearise(w)
    gamma = float(len(w))
    while True:
        ssw = float(w.dot(w))
        alpha = gamma / (2 * ssw) if ssw else 1
        spare = objective.count - gamma
        beta = spare / (2 * here.sse) if spare > 0 and here.sse else objective.error_share
        perf = objective.value_from(here.sse, w)
        gradient = _reported_gradient(objective, here, param)
        yield Epoch(w, perf, gradient, (damping.mu, gamma, ssw), damping.stop)

        cost_at = partial(_penalised, objective, alpha, beta)
        w, _ = damping.improve(here, cost_at, beta * here.sse + alpha * ssw, 1 / beta, alpha / beta)
        if w is not here.w:
            before, here = here, objective.linearise(w)
            counted = here if param.release.br_counts_after_step else before
            gamma = counted.effective_parameters(alpha / beta)
