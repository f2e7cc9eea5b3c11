"""`port_plain`: trace a script, write it as plain Python, and mend that until it agrees."""

import contextlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from nntoolbox.errors import FileError, ToolboxError
from nntoolbox.files.source import FileName, find
from nntoolbox.matlab.syntax import tree
from nntoolbox.matlab.syntax.tree import Statement, as_call
from nntoolbox.porter.checking.differences import Difference
from nntoolbox.porter.checking.running import Script
from nntoolbox.porter.checking.verdict import Verdict, judged, run_whole
from nntoolbox.porter.plain.context import Decisions
from nntoolbox.porter.plain.module import Draft, drafted, heading
from nntoolbox.porter.plain.probes import Watcher
from nntoolbox.porter.plain.program import READERS, Program, Unportable
from nntoolbox.porter.plain.tidying import tidied
from nntoolbox.porter.plain.tracing import Run, Trace, is_graphics
from nntoolbox.porter.porting import Port, port
from nntoolbox.porter.project import Project, module_name
from nntoolbox.releases import named

_MOST_TRIALS = 40
_DIFFERS = "this statement that gives the same result"
_WRITERS = {"save", "xlswrite", "writematrix", "csvwrite", "dlmwrite", "fopen", "fclose"}
_WRITERS |= {"saveas", "print", "exportgraphics"}


@dataclass
class PlainPort(Port):
    """A script as plain Python. `print` gives the report.

    Attributes
    ----------
    statements
        How many statements do something. Comments, ``clc`` and the like are not counted.
    kept
        Those that stay on `nntoolbox.matlab`, each with its place and the reason.
    verdict
        What `check` says of the result. It is None if the script has no plain form as a whole:
        then `files` are those of `port`, and `kept` says why.
    """

    statements: int = 0
    kept: tuple[str, ...] = ()
    verdict: Verdict | None = None

    @property
    def share(self) -> float:
        """The share of the statements that are plain."""
        return 1 - len(self.kept) / max(self.statements, 1) if self.verdict else 0

    def __str__(self) -> str:
        if self.verdict is None:
            return f"Nothing is plain, since {self.kept[0]}. This is the exact port."
        plain = self.statements - len(self.kept)
        lines = [f"{plain} of {self.statements} statements are plain ({self.share:.0%})."]
        return "\n".join([*lines, *(f"  {line}" for line in self.kept), str(self.verdict)])


def port_plain(
    script: FileName,
    encoding: str | None = None,
    release: str | None = None,
    path: Iterable[FileName] = (),
) -> PlainPort:
    """Turn a MATLAB script into plain NumPy, which is checked against the script.

    The script runs several times, in a scratch copy of its folder. The parameters are `port`'s.

    Examples
    --------
    >>> script = getfixture("tmp_path") / "total.m"
    >>> _ = script.write_text("x = [3 4 5];\\ns = 0;\\nfor k = 1:3, s = s + x(k); end")
    >>> print(port_plain(script).files["total.py"].partition("np\\n\\n")[2])
    x = np.array([3, 4, 5])
    s = 0
    for k in range(3):
        s += x[k]
    """
    if Path(script).is_dir() and not Path(f"{script}.m").is_file():
        raise FileError("A plain port runs its script, so name one script and not a folder.")
    file, folders = find(script, [".m"]).resolve(), [Path(x).resolve() for x in path]
    job, trace = Script(file, release, tuple(folders), encoding), Trace()
    runs = [trace.run(job)]
    if runs[0].outcome.is_random:
        with contextlib.suppress(ToolboxError):  # the script itself may need its own seed
            runs.append(trace.run(job._replace(seed=1)))
    result = PlainPort(Project(file.parent, folders, encoding), file, release, folders)
    try:
        _Mending(Program(trace), runs).finish(result)
    except Unportable as reason:
        exact = port(file, encoding, release, folders)
        result.files, result.unsupported = exact.files, exact.unsupported
        result.kept = (str(reason),)
    return result


class _Mending:
    """Tries drafts, and keeps on MATLAB's terms each statement that causes a difference."""

    def __init__(self, program: Program, runs: list[Run]) -> None:
        self.program, self.runs, self.decisions = program, runs, Decisions()
        script = runs[0].script
        self.release = script.release and named(script.release).name
        self.file = script.file.with_name(module_name(program.main) + ".py")
        self.positions = {v.name for v in program.variables.values() if v.is_position}
        self.failed: set[Statement] = set()  # those that raised an error
        self.cleared: set[Statement] = set()  # suspects that differ as MATLAB too

    def _draft(self, is_observing: bool = False, is_probing: bool = False) -> Draft:
        self.decisions.is_observing, self.decisions.is_probing = is_observing, is_probing
        if is_observing:
            self.decisions.observed.clear()
        return drafted(self.program, self.decisions, self.release)

    def finish(self, result: PlainPort) -> None:
        for _ in range(_MOST_TRIALS):
            if not self._passes(self._draft(is_observing=True, is_probing=True)):
                continue
            draft = self._draft()
            text = tidied(heading(self.program, self._notes()) + "\n\n" + draft.text)
            verdicts = [self._verdict(run, text) for run in self.runs]
            if all(verdicts):
                kept = sorted(draft.kept.items(), key=lambda item: self.program.order[item[0]])
                result.kept = tuple(f"{s.place}: no plain form for {why}" for s, why in kept)
                result.files, result.statements = {self.file.name: text}, len(draft.written)
                result.verdict = verdicts[0]
                return
            if self._passes(self._draft(is_probing=True)):
                fault = next(verdict for verdict in verdicts if not verdict).faults[0]
                raise Unportable(f"its plain form gives another result ({fault.message})")
        raise Unportable("too many of its statements give another result")

    def _verdict(self, run: Run, text: str) -> Verdict:
        return judged(
            run.script, run.outcome, run_whole(run.script, self.file, text), self.positions
        )

    def _passes(self, draft: Draft) -> bool:
        """Try a draft. If it differs from the script, keep some more of it on MATLAB's terms."""
        for run in self.runs:
            watcher = Watcher(draft, self.decisions, run)
            outcome = run_whole(run.script, self.file, draft.text, __watcher__=watcher)
            suspect = watcher.suspect if watcher.suspect not in self.cleared else None
            if suspect and self._keep(self._causes(suspect), draft):
                return False
            if suspect:  # nothing mends it, so it may be rounding
                self.cleared.add(suspect)
                for statement in set(self._causes(suspect)) - self.failed:
                    self.decisions.kept.pop(statement, None)
                return False
            verdict = judged(run.script, run.outcome, outcome, self.positions)
            if verdict or verdict.faults[0].subject == "nothing":
                continue
            failed = draft.owners[outcome.failed_line - 1] if outcome.failed_line else None
            self.failed |= {failed} if failed else set()
            blamed = self._causes(failed) if failed else self._blamed(verdict.faults[0])
            if not self._keep(blamed, draft):
                raise Unportable(
                    f"its plain form gives another result ({verdict.faults[0].message})"
                )
            return False
        return True

    def _keep(self, suspects: Iterable[Statement], draft: Draft) -> bool:
        """Keep the first of them that is still plain, and say whether there was one."""
        for statement in suspects:
            if statement in draft.written and statement not in {*draft.kept, *self.decisions.kept}:
                self.decisions.kept[statement] = _DIFFERS
                return True
        return False

    def _causes(self, statement: Statement) -> Iterator[Statement]:
        """Give a statement, and then what it depends on that probes do not vouch for."""
        program = self.program
        yield statement
        for node in tree.walk(getattr(statement, "value", statement)):
            variable = program.variable.get(node)
            if variable and variable.type in ("function", "text"):  # text is compared loosely
                yield from map(program.statement_of, variable.sets)
        yield from (x for x in program.ancestors(statement) if isinstance(x, tree.If | tree.While))

    def _blamed(self, fault: Difference) -> Iterator[Statement]:
        for statement in self.program.order:
            if not isinstance(statement, tree.Assign | tree.Evaluate):
                continue
            name = (as_call(statement.value) or [""])[0]
            place = fault.place and (fault.place.file.name, fault.place.line)
            is_there = place == (statement.place.file.name, statement.place.line)
            prints = statement.shown or isinstance(statement, tree.Evaluate)
            if {
                "text": is_there and prints,
                "file": name in _WRITERS,
                "plot": is_graphics(name) and name != "close",
                "variable": fault.name in tree.bound_names(statement),
            }.get(fault.subject):
                yield statement

    def _notes(self) -> list[str]:
        """Say what the port was checked on."""
        program, shapes = self.program, {}
        for statement in program.order:
            found = dict(program.trace.loaded.get(statement, {}))  # type: ignore[call-overload]
            if (
                isinstance(statement, tree.Assign)
                and (as_call(statement.value) or [""])[0] in READERS
            ):
                found = {
                    x.id: program.trace.seen[x]
                    for x in statement.targets
                    if isinstance(x, tree.Name)
                }
            if isinstance(statement, tree.Field) and program.is_from_file(statement.base):
                found = {str(statement.name): program.trace.seen[statement]}
            for name, seen in found.items():
                if seen.kind and seen.kind.is_real:
                    shapes[name] = "×".join(str(n or "n") for n in seen.kind.shape)
        data = ", ".join(f"{name} {shape}" for name, shape in shapes.items())
        seeds = " from two seeds" * (len(self.runs) > 1)
        notes = [
            f"Checked against the script{seeds}, with {data or 'the sizes that it sets itself'}."
        ]
        return notes + ["Positions count from 0."] * bool(self.positions)
