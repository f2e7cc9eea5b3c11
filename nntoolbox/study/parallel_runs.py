"""Training many runs through joblib, in silence, with the same results on any worker."""

import math
import threading
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from numbers import Integral
from typing import Any, Self, TypeVar

from nntoolbox import streams
from nntoolbox.errors import SettingError, ToolboxWarning, warn
from nntoolbox.fields import Struct
from nntoolbox.model.net import Network
from nntoolbox.model.problem import Given
from nntoolbox.model.record import Record
from nntoolbox.study.starts import Start
from nntoolbox.toolbox.progress import progress_bar
from nntoolbox.toolbox.train_sim import train

Result = TypeVar("Result")
Job = Callable[[], Result]

_QUIET = {"show": math.nan, "showWindow": False}

# The random stream and the warning filters belong to the process, so its threads take turns.
_turn = threading.RLock()


@dataclass(frozen=True, eq=False, repr=False)
class Run:
    """One training. `n` is 1 for the first network after start-up; `net` is the trained one."""

    n: int | None
    position: int
    net: Network
    tr: Record
    name: Any = None  # of its set-up, in a comparison
    fold: int | None = None  # from 1, in a cross-validation

    def stopped_by(self, reason: str) -> bool:
        """Whether training ended for a reason such as ``"goal"`` or ``"diverged"``."""
        return self.tr.stop == self.net.release.stop_text(reason, str(self.net.trainFcn))

    def __repr__(self) -> str:
        tr, of = self.tr, "" if self.name is None else f" of set-up {self.name!r}"
        fold = "" if self.fold is None else f", fold {self.fold},"
        validated = "" if math.isnan(tr.best_vperf) else f", in validation {tr.best_vperf:g}"
        return (
            f"Run {self.n}{fold}{of}: {tr.trainFcn}, {tr.num_epochs} epochs, "
            f"{tr.performFcn} {tr.best_perf:g}{validated}. {tr.stop}"
        )


def train_run(
    start: Start,
    given: Given,
    held_out: dict[str, Any],
    epochs: float = math.inf,
    stream: streams.Stream | None = None,
) -> Run:
    """Train one run, for at most so many `epochs`. The result has the start's own settings.

    Training draws from a copy of the start's stream, unless it is given a `stream` to move on.
    """
    net, choice = start.net, start.net.setup.train
    param = {**choice.param, **_QUIET, "epochs": min(choice.param.get("epochs", 0), epochs)}
    quiet = net.with_weights(net.flat, setup=replace(net.setup, train=choice._replace(param=param)))
    with streams.using(stream or start.stream.copy()), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Training (diverged|was stopped)", ToolboxWarning)
        net, tr = train(quiet, *given, **held_out)
    tr.trainParam = Struct(choice.param)
    net = net.with_weights(net.flat, setup=replace(net.setup, train=choice))
    run = Run(start.n, start.position, net, tr)
    if run.stopped_by("user"):
        raise KeyboardInterrupt
    return run


def _noting_warnings() -> "warnings.catch_warnings[list[warnings.WarningMessage]]":
    return warnings.catch_warnings(record=True, action="always", category=ToolboxWarning)


def _work(job: Job[Result]) -> tuple[Result, list[str]]:
    with _turn, _noting_warnings() as noted:
        return job(), [str(x.message) for x in noted if x.category is ToolboxWarning]


class Workers:
    """The workers of one study. Its block ends quietly on Ctrl-C, and gives each warning once."""

    def __init__(self, n_jobs: int | None) -> None:
        if n_jobs is not None and (not isinstance(n_jobs, Integral) or not n_jobs):
            raise SettingError(
                f"n_jobs is a number of workers, or -1 for every core, but got {n_jobs!r}."
            )
        self._n_jobs = n_jobs
        self._messages: dict[str, None] = {}
        self.interrupted = False

    def __enter__(self) -> Self:
        self._noting = _noting_warnings()
        self._noted = self._noting.__enter__()
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> bool:
        self._noting.__exit__(None, None, None)
        for x in self._noted:
            if x.category is ToolboxWarning:
                self._messages[str(x.message)] = None
            else:
                warnings.warn_explicit(x.message, x.category, x.filename, x.lineno)
        for message in self._messages:
            warn(message)
        self.interrupted = kind is KeyboardInterrupt
        return self.interrupted

    def each(
        self,
        description: str,
        jobs: Sequence[Job[Result]],
        take: Callable[[Result], bool | None],
        unit: str = " runs",
        size: int = 1,
    ) -> None:
        """Hand the result of each job to `take`, in order, until that returns True.

        The bar counts each job as `size` units.
        """
        from joblib import Parallel, delayed

        enough = False

        def wanted() -> Iterator[Any]:
            for job in jobs:
                if enough:  # jobs under way may finish: to cancel them would kill the workers
                    return
                yield delayed(_work)(job)

        results = Parallel(self._n_jobs, return_as="generator")(wanted())
        with progress_bar(description, size * len(jobs), unit) as bar, closing(results):
            try:
                for result, messages in results:
                    if not enough:
                        self._messages |= dict.fromkeys(messages)
                        with _turn:
                            enough = bool(take(result))
                        bar.update(size)
            except KeyboardInterrupt as interrupt:
                results.throw(interrupt)  # so that joblib stops its workers, if it has not yet
                raise
