"""Showing how training goes: MATLAB's lines of text, and a bar and a summary for its window."""

import math
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TextIO

from nntoolbox.errors import counted
from nntoolbox.model.net import Network
from nntoolbox.model.record import Record
from nntoolbox.training.loop import Report, Row, row_names
from nntoolbox.training.rule import Trainer

_PATIENCE = 0.5  # seconds before a bar appears
_REFRESH = 0.1


def _in_notebook() -> bool:
    kernel = sys.modules.get("ipykernel.kernelbase")
    return bool(kernel and kernel.Kernel.initialized())


def has_audience() -> bool:
    """Whether a person is watching: in a terminal or a notebook, but not through a pipe."""
    return _in_notebook() or bool(sys.stderr and sys.stderr.isatty())


def _screen() -> TextIO:
    return sys.stdout if _in_notebook() else sys.stderr  # a notebook makes stderr red


def progress_bar(description: str, total: float, unit: str, **options: Any) -> Any:
    """Return a tqdm bar that shows only to a person, and leaves nothing behind."""
    from tqdm import tqdm

    options = {"file": _screen(), "leave": False, "disable": not has_audience()} | options
    return tqdm(desc=description, total=total if total < math.inf else None, unit=unit, **options)


def _num2str(x: float) -> str:
    """Write a number as MATLAB's ``num2str`` does: four decimals, and at least five digits."""
    whole_digits = math.floor(math.log10(abs(x))) + 1 if 1 <= abs(x) < math.inf else 1
    return f"{x:.{min(whole_digits + 4, 16)}g}".replace("inf", "Inf").replace("nan", "NaN")


def summary_line(record: Record) -> str:
    """Say what MATLAB's window would: the trainer, the epochs, why it stopped, and the errors."""
    epochs = counted(record.num_epochs, "epoch")
    sets = {
        "training": record.best_perf,
        "validation": record.best_vperf,
        "test": record.best_tperf,
    }
    errors = ", ".join(f"{name} {x:.3g}" for name, x in sets.items() if not math.isnan(x))
    result = f" {record.performFcn} at epoch {record.best_epoch}: {errors}." if errors else ""
    reason = record.stop.removeprefix("Training finished: ").rstrip(".")
    return f"{record.trainFcn}, {epochs}: {reason}.{result}"


class Progress:
    """The display of one call of `train`."""

    def __init__(self) -> None:
        self._bar: Any = None
        self._due = _PATIENCE
        self._prints = False

    @contextmanager
    def __call__(self, net: Network, trainer: Trainer) -> Iterator[Report]:
        self._net, self._trainer, self._names = net, trainer, row_names(trainer)
        self._param = param = trainer.defaults(net.release) | dict(net.setup.train.param)
        self._old = net.release.prints_progress
        self._prints = (self._old or param["showCommandLine"]) and 0 < param["show"] < math.inf
        self._shows_bar = param["showWindow"] and not self._prints and has_audience()
        self._lowest = math.inf
        if self._prints and not self._old:
            print(f"Training {net.name} with {trainer.name.upper()}.")
        try:
            yield self._print if self._prints else self._advance if self._shows_bar else None
        finally:
            if self._bar is not None:
                self._bar.close()

    def _advance(self, row: Row) -> None:
        epoch, time, perf = row[:3]
        if time >= self._due:
            self._due = time + _REFRESH
            figure = "" if math.isnan(perf) else f"{self._net.performFcn} {perf:.4g}"
            if self._bar is None:
                name, total = str(self._trainer), self._param["epochs"]
                self._bar = progress_bar(name, total, " epochs", initial=epoch, postfix=figure)
            self._bar.set_postfix_str(figure, refresh=False)
            self._bar.update(epoch - self._bar.n)

    def _print(self, row: Row) -> None:
        self._last = row
        self._lowest = min(self._lowest, row[2])
        if not row[0] % self._param["show"]:
            print(self._line(row))

    def _line(self, row: Row) -> str:
        state = dict(zip(self._names, row))
        if not self._old:
            return ", ".join(self._new_line(state))
        return ", ".join(self._old_line(state)) + ("." if self._trainer.name == "trainb" else "")

    def _old_line(self, state: dict[str, float]) -> Iterator[str]:
        param, name = self._param, self._trainer.name.upper()
        yield f"{name}-{param['searchFcn']}" if "searchFcn" in self._trainer.own else name
        yield f"Epoch {state['epoch']}/{param['epochs']:g}"
        if param["time"] < math.inf:
            yield f"Time {100 * state['time'] / (param['time'] or math.nan):.1f}%"
        if not self._trainer.returns_last:
            yield f"{self._net.performFcn.upper()} {state['perf']:g}/{param['goal']:g}"
        if "gamk" in state:
            yield f"SSW {state['ssX']:g}"
            yield f"Grad {state['gradient']:4.2e}/{param['min_grad']:4.2e}"
            yield f"#Par {state['gamk']:4.2e}/{self._net.numWeightElements:g}"
        elif "gradient" in self._trainer.states and not self._trainer.uses_learners:
            yield f"Gradient {state['gradient']:g}/{param['min_grad']:g}"

    def _new_line(self, state: dict[str, float]) -> Iterator[str]:
        param, limits = self._param, self._trainer.limits
        yield f"Epoch {state['epoch']}/{param['epochs']:g}"
        yield f"Time {_num2str(state['time'])}"
        if "goal" in limits:
            yield f"Performance {_num2str(self._lowest)}/{_num2str(param['goal'])}"
        if "gradient" in self._trainer.states:
            yield f"Gradient {_num2str(state['gradient'])}/{_num2str(param['min_grad'])}"
        if self._trainer.least_squares:
            yield f"Mu {_num2str(state['mu'])}/{_num2str(param['mu_max'])}"
        if "max_fail" in limits:
            yield f"Validation Checks {state['val_fail']}/{param['max_fail']}"

    def finish(self, record: Record) -> None:
        """Print the last epoch, and why training stopped."""
        if self._shows_bar and not self._old:
            print(summary_line(record), file=_screen())
        if not self._prints:
            return
        if self._last[0] % self._param["show"]:
            print(self._line(self._last))
        name = self._trainer.name.upper()
        opening = f"{name}," if self._old else f"Training with {name} completed:"
        print(f"{opening} {record.stop}\n")
