"""The one training loop: it validates, records, decides when to stop, and picks the weights."""

import math
from collections.abc import Callable
from itertools import chain
from time import perf_counter
from typing import Generic, NamedTuple, TypeVar

import numpy as np

from nntoolbox.arrays import Array
from nntoolbox.engine.chunks import threads
from nntoolbox.errors import SettingError, warn
from nntoolbox.state import owned
from nntoolbox.training.rule import Epochs, Param, Trainer
from nntoolbox.training.trainers import TRAINERS

T = TypeVar("T")
Measure = Callable[[Array], float] | None
Row = tuple[float, ...]
Report = Callable[[Row], object] | None

_COMMON = ("epoch", "time", "perf", "vperf", "tperf")
_DIVERGED = 1e12  # times the performance at epoch 0
_COLLAPSED = 0.01  # effective parameters
_SECOND_INTERRUPT = 2.0  # seconds


class Interrupts:
    """When Ctrl-C last stopped a run, by `perf_counter`."""

    latest = -math.inf


def row_names(trainer: Trainer) -> list[str]:
    """Return what each figure is in the rows that a `Report` is given."""
    return [*_COMMON, "gradient", "val_fail", *trainer.series]


class Outcome(NamedTuple):
    """The weights to keep, their epoch, why training stopped, and the series of the record."""

    weights: Array
    best_epoch: int
    reason: str
    series: dict[str, Array]


class Snapshots(NamedTuple, Generic[T]):
    """What to do with the result so far: at epoch 0, and then every `interval` seconds."""

    take: Callable[[T], object]
    interval: float

    def of(self, convert: Callable[[Outcome], T]) -> "Snapshots[Outcome]":
        """Return the same, for a caller that has the result only as an outcome."""
        return Snapshots(lambda outcome: self.take(convert(outcome)), self.interval)


class _Limits:
    """The limits in `trainParam`, each as a value that stops training when it is reached."""

    def __init__(self, param: Param) -> None:
        self.goal = getattr(param, "goal", -math.inf)
        self.gradient = getattr(param, "min_grad", -math.inf)
        self.fails = getattr(param, "max_fail", 0) or math.inf
        if not param.release.stops_at_limit:
            self.gradient = math.nextafter(self.gradient, -math.inf)
            self.fails += 1


class _Run:
    """A run so far. It can be interrupted anywhere, and still gives an outcome."""

    def __init__(self, param: Param, validation: Measure, test: Measure, report: Report) -> None:
        self._param, self._validation, self._test, self._report = param, validation, test, report
        self.validates = validation is not None
        self.rows: list[Row] = []
        # Each of these is an epoch and its weights.
        self.last = self.lowest = self.validated = 0, np.zeros(0)

    def follow(self, epochs: Epochs, supervised: bool) -> str:
        """Record epochs until one meets a stop test, and return the reason."""
        param, limits = self._param, _Limits(self._param)
        validation, test, report = self._validation, self._test, self._report
        started = perf_counter()
        vperf = tperf = ceiling = math.nan
        least_perf = least_vperf = math.inf
        fails = 0
        for k, (w, perf, gradient, series, own_reason) in enumerate(epochs):
            if not k:
                ceiling = _ceiling(perf) if supervised else math.nan
                self.lowest = self.validated = k, w
            if validation:
                vperf = validation(w)
            if test:
                tperf = test(w)
            if vperf < least_vperf:
                fails = 0
            elif vperf > least_vperf:
                fails += 1
            time = perf_counter() - started
            self.rows.append((k, time, perf, vperf, tperf, gradient, fails, *series))

            self.last = k, w
            if perf < least_perf:
                least_perf, self.lowest = perf, self.last
            if vperf < least_vperf:
                least_vperf, self.validated = vperf, self.last
            if report:
                report(self.rows[-1])

            if own_reason == "diverged" or (supervised and not perf <= ceiling):
                return "diverged"
            if perf <= limits.goal:
                return "goal"
            if k >= param.epochs:
                return "epochs"
            if time >= param.time:
                return "time"
            if gradient <= limits.gradient:
                return "gradient"
            if fails >= limits.fails and own_reason not in param.release.stops_before_validation:
                return "validation"
            if own_reason:
                return own_reason
        return "finished"


def _ceiling(first: float) -> float:
    if not math.isfinite(first):
        raise SettingError(
            f"The performance is {first} before training starts. Either a weight is not finite "
            "(call init), or the data are too large to square (scale them with mapminmax)."
        )
    return min(_DIVERGED * first, np.finfo(float).max)


def _interrupted(run: _Run) -> str:
    """Treat Ctrl-C as MATLAB's stop button, unless it comes twice in quick succession."""
    interrupts = owned(Interrupts)
    earlier, interrupts.latest = interrupts.latest, perf_counter()
    if interrupts.latest - earlier < _SECOND_INTERRUPT or not run.last[1].size:
        raise KeyboardInterrupt from None
    warn(f"Training was stopped at epoch {run.last[0]}. Press Ctrl-C twice to end the program.")
    return "user"


def _outcome(trainer: Trainer, param: Param, run: _Run, reason: str) -> Outcome:
    if trainer.returns_last and reason != "diverged":
        best_epoch, weights = run.last
    elif run.validates:
        best_epoch, weights = run.validated
    else:
        keeps_lowest = param.release.returns_best or reason == "diverged"
        best_epoch, weights = run.lowest if keeps_lowest else run.last
    names = row_names(trainer)
    figures = np.fromiter(chain.from_iterable(run.rows), float).reshape(-1, len(names))
    table = dict(zip(names, figures.T.copy()))
    table["epoch"] = np.arange(len(run.rows))
    if trainer is TRAINERS["trainlm"] and param.release.lm_records_best_vperf:
        table["vperf"] = np.minimum.accumulate(table["vperf"])
    return Outcome(weights, best_epoch, reason, {x: table[x] for x in (*_COMMON, *trainer.states)})


def run_training(
    trainer: Trainer,
    epochs: Callable[[], Epochs],
    param: Param,
    measures: tuple[Measure, Measure],
    report: Report,
    supervised: bool,
    snapshots: Snapshots[Outcome] | None = None,
) -> Outcome:
    """Follow a rule's `epochs`, measuring the validation and test sets at each."""
    due = 0.0

    def with_snapshots(row: Row) -> None:
        nonlocal due
        if report:
            report(row)
        if snapshots and row[1] >= due:
            due = row[1] + snapshots.interval
            snapshots.take(_outcome(trainer, param, run, ""))

    run = _Run(param, *measures, with_snapshots if snapshots else report)
    try:
        with threads.managed():
            reason = run.follow(epochs(), supervised)
    except KeyboardInterrupt:
        reason = _interrupted(run)

    outcome = _outcome(trainer, param, run, reason)
    if reason == "diverged":
        warn(
            f"Training diverged at epoch {run.last[0]}, so the weights of epoch "
            f"{outcome.best_epoch} are kept. Lower the learning rate, or scale the data with "
            "mapminmax."
        )
    if trainer is TRAINERS["trainbr"] and outcome.series["gamk"][outcome.best_epoch] < _COLLAPSED:
        warn(
            "trainbr took the data for noise and shrank the weights to zero, so the output is "
            "constant. Start again with init(net), or use fewer neurons or more samples."
        )
    return outcome
