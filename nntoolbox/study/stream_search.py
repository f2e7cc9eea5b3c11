"""The search for a run under one release: run by run, and then position by position."""

import heapq
import math
from collections.abc import Iterable
from functools import partial

from nntoolbox.study.find_result import Attempt, Match, script_for
from nntoolbox.study.luck import chance_in, chance_per_run
from nntoolbox.study.parallel_runs import Run, Workers
from nntoolbox.study.positions import sweep
from nntoolbox.study.printed import Printed, require_figure
from nntoolbox.study.scanning import Trial
from nntoolbox.study.starts import CountingStream, Recipe, Start
from nntoolbox.toolbox.progress import progress_bar

NEAREST = 3
_SAMPLE = 10  # runs that are always made, to tell how likely a lucky match is
_SCANNED_PER_JOB, _TRAINED_PER_JOB = 1000, 50
_TRAINERS_THAT_DRAW = "trainr", "trainru"


class Search:
    """What has been tried under one release. It can be interrupted anywhere."""

    def __init__(
        self, recipe: Recipe, wanted: dict[str, Printed], within: int, workers: Workers
    ) -> None:
        recipe.require_room(within)
        self._recipe, self._wanted, self._workers = recipe, wanted, workers
        self.attempts: list[Attempt] = []
        self.hit: Run | None = None
        self._starts: dict[int, Start] = {}  # by position
        self._runs = self._positions = 0  # how far the search has come

        self._trial = Trial(recipe, wanted)
        self._train, self._epochs = self._trial.train, self._trial.epochs
        self._is_sifted = "perf0" in wanted and self._epochs > 0

        stream = self._stream_at(0)
        with recipe.in_release():
            self._example = self._train(recipe.start(stream), epochs=0)
        self._stride, self._is_exact = stream.position, stream.is_exact
        self._is_in_turn = recipe.example.trainFcn in _TRAINERS_THAT_DRAW
        self._within = within if self._stride or self._is_in_turn else 1  # else all are the same
        for name in wanted:
            require_figure(name, self._example.tr)

    @property
    def tries(self) -> int:
        """How many chances luck has had."""
        if self.hit:
            return self.hit.n or self.hit.position + 1
        return max(self._runs, self._positions)

    @property
    def extent(self) -> str:
        """What has been searched, in words."""
        runs = f"{self._runs:,} runs" if self._runs > 1 else "run"
        positions = f", and the first {self._positions:,} positions" if self._positions else ""
        return f"the first {runs} after {self._recipe.release} starts{positions}"

    def match(self, tries: int) -> Match:
        """Return the report of the run that was found, after so many `tries` in all."""
        assert self.hit
        fair = _SAMPLE if self._is_sifted else self._within
        others = [x for x in self.attempts if x.n and x.n <= fair and x.n != self.hit.n]
        each = chance_per_run([x.rivals(self._wanted) for x in others])
        chance = chance_in(tries, each)
        code = script_for(self._recipe, self.hit, self._is_exact)
        whole = partial(self._train, self._starts[self.hit.position], epochs=math.inf)
        finish = None if self._epochs else whole
        return Match(self._wanted, [self.extent], self.hit, code, chance, finish=finish)

    def _stream_at(self, position: int) -> CountingStream:
        stream = CountingStream(self._recipe.release.generator)
        stream.skip(position)
        return stream

    def _start(self, stream: CountingStream, n: int | None = None) -> Start:
        start = self._recipe.start(stream, n)
        self._starts[start.position] = start
        return start

    def _take(self, run: Run) -> bool:
        """Note a run, and return whether the search may end."""
        self.attempts.append(attempt := self._trial.attempt(run))
        self._runs = max(self._runs, run.n or 0)
        if not self.hit and attempt.is_match(self._wanted):
            self.hit = run
        return bool(self.hit) and len(self.attempts) >= _SAMPLE

    def try_runs(self) -> bool:
        """Try the runs that follow one another from start-up."""
        with self._recipe.in_release():
            if self._is_in_turn:
                self._try_in_turn()
                return bool(self.hit)
            stream = self._stream_at(0)
            starts = [self._start(stream, n) for n in range(1, self._within + 1)]
        if self._is_sifted:
            starts[_SAMPLE:] = filter(self._begins_rightly, starts[_SAMPLE:])
        jobs = [partial(self._train, start) for start in starts]
        self._workers.each(f"Runs of {self._recipe.release}", jobs, self._take)
        self._runs = self._runs if self.hit else self._within
        return bool(self.hit)

    def _begins_rightly(self, start: Start) -> bool:
        return self._wanted["perf0"].covers(self._train(start, epochs=0).tr.perf[0])

    def _try_in_turn(self) -> None:
        """Train each run to its end, since the next begins where this one leaves the stream."""
        stream = self._stream_at(0)
        with progress_bar(f"Runs of {self._recipe.release}", self._within, " runs") as bar:
            for n in range(1, self._within + 1):
                start = self._start(stream, n)
                stream = start.stream.copy()
                if self._take(self._train(start, epochs=math.inf, stream=stream)):
                    return
                bar.update()

    def try_positions(self, count: int | None) -> bool:
        """Try a network made at each position: so many, or else those that the runs cover."""
        count = self._within * self._stride if count is None else count
        if not (count and self._stride and self._is_exact):
            return False
        if "perf0" in self._wanted:
            scan = partial(self._trial.rate_starts, self._example.net, self._stride)
        else:
            scan = partial(self._trial.rate_runs)
        nearest: list[tuple[float, int]] = []

        def take(_: int, positions: range, rivals: Iterable[float]) -> bool:
            rated = list(zip(rivals, positions))
            nearest[:] = heapq.nsmallest(NEAREST, [*nearest, *rated])
            self._positions = positions.stop
            return any(self._try_position(position) for near, position in rated if near <= 1 + 1e-8)

        block = _SCANNED_PER_JOB if "perf0" in self._wanted else _TRAINED_PER_JOB
        title = f"Positions of {self._recipe.release}"
        sweep(self._workers, title, [(scan, range(count))], block, take)
        return bool(self.hit) or any(self._try_position(position) for _, position in nearest)

    def _try_position(self, position: int) -> bool:
        if all(attempt.position != position for attempt in self.attempts):
            with self._recipe.in_release():
                self._take(self._train(self._start(self._stream_at(position))))
        return bool(self.hit)
