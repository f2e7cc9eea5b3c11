"""Ruling a position out cheaply: at the first figure that differs, and by fewer statements.

A position that passes is always run again with the whole script.
"""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

from nntoolbox import streams
from nntoolbox.matlab.registry import FUNCTIONS
from nntoolbox.matlab.runtime.session import ScriptStopped
from nntoolbox.matlab.runtime.workspace import set_variable
from nntoolbox.matlab.syntax import tree
from nntoolbox.matlab.syntax.sources import Source, source_text
from nntoolbox.search.agreement import Agreement, Output, agree
from nntoolbox.search.reading import Figure, Logs, Reader
from nntoolbox.search.scratch import WriteRefused
from nntoolbox.search.trials import Script, Trials
from nntoolbox.streams import Stream

_FIGURES_TRIED = 3  # of the first line, so that one misprint there does no harm
_PROBES = 1, 212, 1013, 2114  # positions at which a short cut must give the script's own figures
_MOST_STEPS = 500


class Gate(NamedTuple):
    """A run must print one of the `targets`, by the time that their `kind` is at the `deadline`."""

    targets: Sequence[Figure]
    kind: tuple[str, bool] | None = None
    deadline: tuple[int, float] = (0, 0)  # as from `Logs.place`


def gate_for(wanted: Sequence[Figure], pilots: Sequence[Output]) -> Gate:
    """Find the first wanted figure that depends on the stream, and how late it may be printed."""
    telling = [
        x for x in wanted if x.is_telling and not all(run.agreeing(x).any() for run in pilots)
    ]
    for kind in dict.fromkeys(x.kind for x in telling if x.word):
        ours = [[x for x in run.figures if x.kind == kind] for run in pilots]
        counts = set(map(Logs.among, ours))
        if len(counts) > 1 or not ours[0]:
            continue
        theirs = [x for x in telling if x.kind == kind]
        deadline = max(counts.pop() - Logs.among(theirs), 0) + 1, theirs[0].counter or 0.0
        if len({_value_at(deadline, figures) for figures in ours}) > 1:
            line = [x for x in telling if x.line == theirs[0].line]
            return Gate([theirs[0], *line[:_FIGURES_TRIED]], kind, deadline)
    return Gate(telling)


def _value_at(deadline: tuple[int, float], figures: Sequence[Figure]) -> float | None:
    logs = Logs()
    reached = next((x for x in figures if logs.place(x) >= deadline), figures[-1])
    return reached.printed.value


class _Decided(BaseException):
    """Ends a trial. No ``catch`` may hide this."""


class _Watch:
    """Reads what one trial prints, and ends it at the gate's deadline."""

    def __init__(self, gate: Gate) -> None:
        self._gate, self._reader, self._logs, self._unread = gate, Reader(), Logs(), ""
        self.figures: list[Figure] = []
        self.writes = 0

    def hear(self, text: str) -> None:
        self.writes += 1
        lines, end, self._unread = (self._unread + text).rpartition("\n")
        if end:
            figures = self._reader.read(lines + end)
            self.figures += figures
            places = [self._logs.place(x) for x in figures if x.kind == self._gate.kind]
            if places and places[-1] >= self._gate.deadline:
                raise _Decided

    def finish(self) -> list[Figure]:
        return self.figures + (self._reader.read(self._unread) if self._unread else [])


class Plan(NamedTuple):
    """Which of the script's statements a trial runs. By default it runs the file as it is.

    The first `setup` statements draw no number, so they run once. Those in `skipped` give
    nothing that is used, so only their count of numbers is drawn.
    """

    setup: int | None = None
    skipped: tuple[tuple[int, int], ...] = ()


def _statements(source: Source) -> list[tree.Statement]:
    return [x for x in source.statements if not isinstance(x, tree.Comment | tree.Function)]


def _source(trials: Trials) -> Source:
    return Source.of(source_text(trials.file, trials.session.encoding), trials.file)


def _loaded(trials: Trials, source: Source, part: list[tree.Statement]) -> Callable[[], object]:
    """Translate some of a script's statements, which may call its functions."""
    if not part:
        return lambda: None
    whole = Source(source.path, source.text, [*part, *source.functions.values()])
    return partial(trials.session.load(whole), nargout=0)


def _steps(trials: Trials, plan: Plan) -> list[Callable[[], object]]:
    """Return the setup, and then what each trial does."""
    assert plan.setup is not None
    source = _source(trials)
    statements, first = _statements(source), plan.setup
    steps = [_loaded(trials, source, statements[:first])]
    for k, draws in plan.skipped:
        steps.append(_loaded(trials, source, statements[first:k]))
        steps.append(partial(lambda count: streams.current().skip(count), draws))
        first = k + 1
    return [*steps, _loaded(trials, source, statements[first:])]


def _ending() -> suppress:
    """However a trial ends, what it has printed counts."""
    return suppress(_Decided, ScriptStopped, Exception)


def _printed(
    trials: Trials, gate: Gate, plan: Plan, positions: Sequence[int]
) -> Iterator[tuple[int, list[Figure]]]:
    """Give each position with the figures that are printed up to the deadline."""
    session = trials.session
    if plan.setup is None:
        for position, stream in trials.streams_at(positions):
            with trials.started((watch := _Watch(gate)).hear), _ending(), _failing(trials):
                streams.use(stream)
                session.file(trials.file)(nargout=0)
            yield position, watch.finish()
        return

    pieces: list[str] = []
    hear: Callable[[str], object] = pieces.append
    with trials.started(lambda text: hear(text)):
        setup, *steps = _steps(trials, plan)
        with _ending():
            setup()
        variables, opening = session.variables, "".join(pieces)
        for position, stream in trials.streams_at(positions):
            hear = (watch := _Watch(gate)).hear
            trials.forget_results()
            for name, value in variables.items():
                set_variable(session.base, name, value)
            streams.use(stream)
            with _ending(), _failing(trials):
                hear(opening)
                for step in steps:
                    step()
            yield position, watch.finish()


def _failing(trials: Trials) -> suppress:
    """In a copy of the folder, a write that is still refused is the script's failure."""
    return suppress(*[WriteRefused] if trials.is_in_copy else [])


@dataclass(frozen=True)
class Screen:
    """A test of positions for the `releases` that print the same up to its gate.

    `probes` are the figures by which that is known. `seconds` is the cost of one position, and
    `setup_seconds` that of each call.
    """

    script: Script
    releases: tuple[str, ...]
    wanted: Sequence[Figure]
    gate: Gate
    plan: Plan
    probes: tuple[tuple[float, ...], ...]
    seconds: float
    setup_seconds: float

    def __call__(self, positions: range) -> list[Output]:
        """Return the whole runs that agree best, among those of the positions that pass."""
        with Trials(self.script, self.releases[0]) as trials:
            passed = trials.safely(lambda: self._passing(trials, positions))
        best: list[Output] = []
        most = 0
        alike = self.releases if self.gate.kind else self.releases[:1]  # they may part after a gate
        for release in alike if passed else ():
            with Trials(self.script, release) as trials:
                for start in trials.streams_at(passed):
                    digits = Agreement(self.wanted, output := trials.output(*start)).digits
                    if digits >= most:
                        best, most = [*best, output] if digits == most else [output], digits
        return sorted(best, key=lambda output: output.position)

    def _passing(self, trials: Trials, positions: range) -> list[int]:
        targets = self.gate.targets
        if not targets:
            return list(positions)
        return [
            position
            for position, figures in _printed(trials, self.gate, self.plan, positions)
            if any(agree(target, figure) for target in targets for figure in figures)
        ]


def screen_for(
    script: Script, release: str, wanted: Sequence[Figure], pilots: Sequence[Output]
) -> Screen:
    """Return the screen with the shortest plan that prints what the script does."""
    gate = gate_for(wanted, pilots)
    words = {x.word for x in gate.targets} if gate.kind else _varying_words(pilots)

    def probed(plan: Plan) -> Screen:
        values, moments = [], [time.process_time()]
        for _, figures in _printed(trials, gate, plan, _PROBES):
            values.append(tuple(x.printed.value for x in figures if x.word in words))
            moments.append(time.process_time())
        seconds = (moments[-1] - moments[1]) / (len(_PROBES) - 1)
        setup = moments[1] - moments[0] - seconds
        return Screen(script, (release,), wanted, gate, plan, tuple(values), seconds, setup)

    def shortest() -> Screen:
        whole = probed(Plan())
        shorter = map(probed, _plans(trials, gate))
        return next((x for x in shorter if x.probes == whole.probes), whole)

    with Trials(script, release) as trials:
        return trials.safely(shortest)


def _varying_words(pilots: Sequence[Output]) -> set[str]:
    return {word for word in pilots[0].words if len({run.values(word) for run in pilots}) > 1}


def merged(screens: Sequence[Screen], is_alike: Callable[[Screen], object]) -> list[Screen]:
    """Join the screens that give the same figures, and the same answer to `is_alike`."""
    joined: dict[object, Screen] = {}
    for screen in screens:
        first = joined.setdefault(key := (screen.probes, is_alike(screen)), screen)
        if first is not screen:
            joined[key] = replace(first, releases=first.releases + screen.releases)
    return list(joined.values())


class _Effect(NamedTuple):
    """What one statement did."""

    draws: int
    is_plain: bool  # it printed nothing, drew no normal number and set no seed


def _effects(
    trials: Trials, gate: Gate, source: Source, position: int, stream: Stream
) -> list[_Effect]:
    """Run the script a statement at a time. The list ends before the one that meets the gate."""
    effects, watch = [], _Watch(gate)
    with trials.started(watch.hear), _ending(), _failing(trials):
        streams.use(stream)
        for statement in _statements(source):
            now = streams.current()
            before, normals, writes = now.progress, now.source_of_normals, watch.writes
            normals_before = normals.progress[1]
            _loaded(trials, source, [statement])()
            is_same = streams.current() is now and now.source_of_normals is normals
            is_uniform = is_same and normals.progress[1] == normals_before
            draws = now.progress[0] - before[0] if is_uniform else -1
            effects.append(_Effect(draws, is_uniform and watch.writes == writes))
    return effects


def _is_optional(statement: tree.Statement) -> bool:
    """Whether a statement only assigns variables, or only draws a plot."""
    if isinstance(statement, tree.Evaluate):
        entry = FUNCTIONS.get(getattr(tree.root(statement.value), "id", ""))
        return entry is not None and entry.group.startswith("nntoolbox.matlab.graphics")
    return isinstance(statement, tree.Assign)


def _plans(trials: Trials, gate: Gate) -> Iterator[Plan]:
    """Propose plans, the shortest first."""
    source = _source(trials)
    statements = _statements(source)
    if source.main or len(statements) > _MOST_STEPS:
        return
    runs = [_effects(trials, gate, source, *start) for start in trials.streams_at(_PROBES)]
    effects = [set(column) for column in zip(*runs)]
    drawing = (k for k, seen in enumerate(effects) if any(x.draws for x in seen))
    setup = next(drawing, len(effects))

    last = min(max(map(len, runs)) + 1, len(statements))
    used = tree.mentioned_names(statements[len(effects) : last])
    skipped = []
    for k in reversed(range(setup, len(effects))):
        (effect, *others), statement = effects[k], statements[k]
        is_unused = used.isdisjoint(tree.assigned_names([statement]))
        if is_unused and effect.is_plain and not others and _is_optional(statement):
            skipped.append((k, effect.draws))
        else:
            used |= tree.mentioned_names([statement])
    if skipped:
        yield Plan(setup, tuple(reversed(skipped)))
    yield Plan(setup)
