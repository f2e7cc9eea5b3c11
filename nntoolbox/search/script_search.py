"""The search for the release and the position at which a script prints the author's figures."""

import itertools
import math
import re
import time
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import TypeVar

from nntoolbox import releases
from nntoolbox.errors import DataError, TooBigError
from nntoolbox.files.source import FileName, find
from nntoolbox.matlab.runtime.failures import ScriptError
from nntoolbox.model.data import whole_number
from nntoolbox.search.agreement import Agreement, Output, comparable
from nntoolbox.search.evidence import Evidence
from nntoolbox.search.reading import Figure, figures_in, wording
from nntoolbox.search.screening import Screen, merged, screen_for
from nntoolbox.search.trials import Script, outputs_at
from nntoolbox.search.verdict import Verdict
from nntoolbox.study.luck import chance_in
from nntoolbox.study.parallel_runs import Workers
from nntoolbox.study.positions import sweep

Result = TypeVar("Result")

WITHIN = 100_000
MOST_CHARACTERS, MOST_FIGURES = 2**20, 20_000

_PILOTS = 0, 997  # the positions by which each release is first known
_UNRELATED = range(2003, 20_000, 1499)  # those of the runs that show what luck can do
_WHOLE_RUNS = 200
_MOST_NEARBY = 500  # positions that are tried beside a match
_CERTAIN = 1e-4  # a partial match that is so unlikely by luck ends the search
_SECONDS_PER_BLOCK, _LARGEST_BLOCK = 0.5, 5000
_SECONDS_ALONE = 3.0  # less work than this is not worth the start of workers


def find_script(
    script: FileName,
    printed: str,
    *,
    release: str | None = None,
    within: int = WITHIN,
    path: Iterable[FileName] = (),
    encoding: str | None = None,
    n_jobs: int | None = None,
) -> Verdict:
    """Find the run of a script that `printed` a text, `within` so many positions of the stream.

    `release`, `path` and `encoding` are as for a `Session`, and `n_jobs` as for `findrun`.
    """
    listing = Script(find(script, [".m"]).resolve(), [Path(x).resolve() for x in path], encoding)
    names = [releases.named(release).name] if release else list(reversed(releases.spans()))
    with Workers(n_jobs) as workers:
        search = _Search(listing, printed, whole_number(within, "within", 1), workers)
        search.survey(names)
        search.run()
    if not search.best:  # Ctrl-C came before any result
        raise KeyboardInterrupt
    return search.verdict(spans=release is None)


def _read(printed: str) -> list[Figure]:
    figures = figures_in(printed) if len(printed) <= MOST_CHARACTERS else None
    if figures is None or len(figures) > MOST_FIGURES:
        raise TooBigError(
            f"The printed text has over {MOST_FIGURES:,} numbers or {MOST_CHARACTERS:,} "
            "characters. Its first lines are enough."
        )
    if not figures:
        raise DataError("The printed text has no number to search for.")
    if not re.search(r"\d\.\d", printed) and (comma := re.search(r"\d+,\d{3,}", printed)):
        raise DataError(f"The printed text has {comma[0]}. Write the decimal mark as a point.")
    return figures


def _clocked_words(first: Output, again: Output) -> set[str]:
    """Return the words whose numbers mostly differ between two runs from one start."""

    def is_clocked(word: str) -> bool:
        pairs = list(itertools.zip_longest(first.values(word), again.values(word)))
        return 2 * sum(a != b for a, b in pairs) > len(pairs)

    return set(filter(is_clocked, first.words))


class _Search:
    """What has been tried so far. It can be interrupted anywhere."""

    def __init__(self, script: Script, printed: str, within: int, workers: Workers) -> None:
        self._script, self._within, self._workers = script, within, workers
        self._figures, self._wording = _read(printed), wording(printed)
        self._wanted: list[Figure] = []
        self._pilots: dict[str, list[Output]] = {}  # by release
        self._unrelated: dict[str, list[Output]] = {}
        self._weighed: dict[tuple[Agreement, int], Evidence] = {}  # the latest
        self._seconds = 0.0  # of one whole run
        self._searched: dict[tuple[str, ...], int] = {}  # how far, by releases
        self._tries = 0
        self._twins: list[int] = []  # other positions that agree as well as the best
        self._twins_sought = 0
        self._fitting_elsewhere: set[str] = set()  # releases, if the position is not determined
        self._screens: list[Screen] = []
        self.best: list[Agreement] = []  # at one position, under the releases that fit

    def _workers_for(self, seconds: float) -> Workers:
        return self._workers if seconds > _SECONDS_ALONE else Workers(1)

    def _each(self, title: str, jobs: Sequence[Callable[[], Result]], runs: int) -> list[Result]:
        """Return the results of some jobs, each of which costs about so many whole runs."""
        results: list[Result] = []
        self._workers_for(len(jobs) * runs * self._seconds).each(title, jobs, results.append, "")
        return results

    def _outputs(self, names: Iterable[str], positions: Sequence[int]) -> list[list[Output]]:
        jobs = [partial(outputs_at, self._script, name, positions) for name in names]
        return self._each("Whole runs", jobs, len(positions))

    def survey(self, names: Sequence[str]) -> None:
        """Learn what the script prints under each release, and which figures to compare."""
        started = time.process_time()
        runs = self._outputs(names[:1], _PILOTS)
        self._seconds = (time.process_time() - started) / len(_PILOTS)
        runs += self._outputs(names[1:], _PILOTS)
        sound = [pilots for pilots in runs if not all(x.failure for x in pilots)]
        runs = [pilots for pilots in sound or runs if any(x.figures for x in pilots)]
        if not runs and not sound:
            raise ScriptError(self._outputs(names[:1], [0])[0][0].failure)
        if not runs:
            raise DataError(
                "The script prints no number. Make it print what the author did, for example "
                "by taking the semicolon off a line."
            )
        self._pilots = {pilots[0].release: pilots for pilots in runs}
        self._wanted = self._comparable([x for pilots in runs for x in pilots])
        self._tries = len({pilots[0].values() for pilots in runs})
        self._consider(pilots[0] for pilots in runs)

    def _comparable(self, pilots: Sequence[Output]) -> list[Figure]:
        first = max(pilots, key=lambda output: len(output.words))
        [[again]] = self._outputs([first.release], [first.position])
        clocked = _clocked_words(first, again)
        words = {word for output in pilots for word in output.words}
        wanted = [x for x in comparable(self._figures, words) if x.word not in clocked]
        if clocked and not (first.draws or any(x.is_telling for x in wanted)):
            raise DataError(
                "The script prints other numbers each time, even from the same start. If it sets "
                "its seed from the clock, as rng('shuffle') does, its run cannot be found."
            )
        if not wanted:
            raise DataError(
                "The printed text has no number that is named as the script's are, or that has "
                "three digits or more."
            )
        return wanted

    def _unrelated_runs(self, release: str) -> list[Output]:
        if release not in self._unrelated:
            is_random = any(x.draws for x in self._pilots[release])
            # Not on the workers, which may be busy with the sweep that needs these runs.
            made = outputs_at(self._script, release, _UNRELATED) if is_random else []
            self._unrelated[release] = [*self._pilots[release], *made]
        return self._unrelated[release]

    def _evidence(self) -> Evidence:
        best = self.best[0]
        runs = self._unrelated.get(best.output.release, self._pilots[best.output.release])
        if (key := (best, len(runs))) not in self._weighed:
            unrelated = [x for x in runs if x.position != best.output.position]
            self._weighed = {key: Evidence(best, unrelated)}
        return self._weighed[key]

    def _rank(self, agreement: Agreement) -> tuple[int, int]:
        return agreement.digits, len(self._wording & wording(agreement.output.text))

    def _consider(self, outputs: Iterable[Output]) -> None:
        """Keep the best runs. Of positions that are equally good, the first stays."""
        for output in outputs:
            new = Agreement(self._wanted, output)
            if not self.best or new.digits > self.best[0].digits:
                self.best = [new]
            elif output.position == self.best[0].output.position:
                self.best = self._best_of([*self.best, new])

    def _best_of(self, agreements: Sequence[Agreement]) -> list[Agreement]:
        top = max(map(self._rank, agreements))
        by_release = {x.output.release: x for x in agreements if self._rank(x) == top}
        return [by_release[name] for name in self._pilots if name in by_release]

    def _is_settled(self) -> bool:
        best = self.best[0]
        if not (best.is_full or self._evidence().has_telling_figures):
            return False
        self._unrelated_runs(best.output.release)
        return best.is_full or chance_in(self._tries, self._evidence().chance_per_run) < _CERTAIN

    def _fit(self, release: str) -> tuple[int, int]:
        """Count the figures that a release names as the author's did, and that it always gives."""
        pilots = self._pilots[release]
        named = sum(any(x.word in run.words for run in pilots) for x in self._wanted)
        fixed = (x for x in self._wanted if x.is_limit or x.is_telling)
        return named, sum(all(run.agreeing(x).any() for run in pilots) for x in fixed)

    def _varies(self, release: str) -> bool:
        first, second = self._pilots[release]
        if first.values() != second.values():
            return bool(first.draws)
        return any(x.values() != first.values() for x in self._unrelated_runs(release))

    def run(self) -> None:
        """Search the releases that print most like the author's first, and then the others."""
        fits = {release: self._fit(release) for release in self._pilots}
        is_named = any(named for named, _ in fits.values())
        for fit in sorted(set(fits.values()), reverse=True):
            if self._is_settled() or (is_named and not fit[0]):
                break
            names = [name for name in fits if fits[name] == fit and self._varies(name)]
            self._search(self._screens_for(names))
        if self._is_settled() and not self.best[0].is_full:
            self._try_neighbours()
        self._try_other_releases()
        if self._is_settled():
            self._seek_twins()

    def _screens_for(self, names: Sequence[str]) -> list[Screen]:
        jobs = [partial(screen_for, self._script, x, self._wanted, self._pilots[x]) for x in names]
        screens = merged(self._each("Releases", jobs, 4), self._stopping_rules)
        self._screens += screens
        return screens

    def _stopping_rules(self, screen: Screen) -> object:
        """A few probes cannot show that two releases always end their training alike."""
        row, gate = releases.named(screen.releases[0]), screen.gate
        is_untrained = gate.kind and gate.targets[0].counter == 0
        if is_untrained or not self._pilots[row.name][0].has_trained:
            return gate.deadline
        return gate.deadline, row.epochs, repr(row.train_defaults)

    def _sweep(
        self,
        title: str,
        scans: Sequence[tuple[Screen, range]],
        take: Callable[[int, range, list[Output]], bool],
    ) -> None:
        slowest = max(1e-5, *(screen.seconds for screen, _ in scans))
        worthwhile = max(_SECONDS_PER_BLOCK, *(10 * screen.setup_seconds for screen, _ in scans))
        block = min(math.ceil(worthwhile / slowest), _LARGEST_BLOCK)
        seconds = sum(screen.seconds * len(positions) for screen, positions in scans)
        sweep(self._workers_for(seconds), title, scans, block, take)

    def _search(self, screens: Sequence[Screen]) -> None:
        """Try the starts of whole runs, as when a script is run again, and then every position."""
        if not screens:
            return
        strides = [max(self._pilots[x.releases[0]][0].draws, 1) for x in screens]
        runs = [range(x, self._within, x)[:_WHOLE_RUNS] for x in strides]
        early = int(_SECONDS_ALONE / max(sum(screen.seconds for screen in screens), 1e-5))
        every = range(1, self._within)
        before = self._tries + sum(map(len, runs))

        def take_runs(k: int, part: range, outputs: list[Output]) -> bool:
            return self._take(outputs, tries_before + len(screens) * part[-1] // strides[k])

        def take_positions(k: int, part: range, outputs: list[Output]) -> bool:
            self._searched[screens[k].releases] = part.stop
            return self._take(outputs, before + len(screens) * part[-1])

        tries_before = self._tries
        self._sweep("Runs", list(zip(screens, runs)), take_runs)
        for part in (every[:early], every[early:]):
            if not self._is_settled():
                self._sweep("Positions", [(x, part) for x in screens], take_positions)

    def _take(self, outputs: Sequence[Output], tries: int) -> bool:
        self._tries = max(self._tries, tries)
        self._consider(outputs)
        return bool(outputs) and self._is_settled()

    def _screen_of(self, release: str) -> Screen | None:
        return next((screen for screen in self._screens if release in screen.releases), None)

    def _try_neighbours(self) -> None:
        """A run that shares some of its random numbers with the author's may agree in part."""
        best = self.best[0].output
        screen = self._screen_of(best.release) or self._screens_for([best.release])[0]
        reach = min(best.draws, _MOST_NEARBY)
        near = range(max(best.position - reach, 0), best.position + reach)

        def take(_: int, __: range, outputs: list[Output]) -> bool:
            self._consider(outputs)
            return self.best[0].is_full

        self._sweep("Neighbours", [(screen, near)], take)

    def _try_other_releases(self) -> None:
        position = self.best[0].output.position
        others = self._pilots.keys() - {x.output.release for x in self.best}
        if position:
            self._consider(itertools.chain(*self._outputs(sorted(others), [position])))
        if self.best[0].is_full and self._evidence().figures and self._evidence().twins:
            rank = self._rank(self.best[0])
            for name in sorted(others):
                runs = (Agreement(self._wanted, x) for x in self._unrelated_runs(name))
                if max(map(self._rank, runs)) >= rank:
                    self._fitting_elsewhere.add(name)

    def _seek_twins(self) -> None:
        """Look on for a while, since runs that converge may print the same from many starts."""
        best = self.best[0]
        if not (screen := self._screen_of(best.output.release)):
            return

        def take(_: int, part: range, outputs: list[Output]) -> bool:
            self._twins_sought += len(part)
            alike = (x for x in outputs if Agreement(self._wanted, x).digits >= best.digits)
            self._twins += sorted({x.position for x in alike})
            return False

        first = best.output.position + 1
        count = min(3 * self._tries, _MOST_NEARBY)
        self._sweep("Other positions", [(screen, range(first, first + count))], take)

    def verdict(self, spans: bool) -> Verdict:
        """Return the outcome. With `spans`, a release stands for all those that behave as it."""
        evidence, best = self._evidence(), self.best[0]
        per_run = max(evidence.chance_per_run, len(self._twins) / max(self._twins_sought, 1))
        compared = set(self._wanted)
        fitting = {x.output.release for x in self.best} | self._fitting_elsewhere
        return Verdict(
            best,
            [name for name in self._pilots if name in fitting],
            evidence,
            chance_in(self._tries, per_run),
            sorted({*evidence.twins, *self._twins}),
            self._searched,
            [x for x in self._figures if x not in compared and "." in x.printed.text],
            spans,
            self._workers.interrupted,
        )
