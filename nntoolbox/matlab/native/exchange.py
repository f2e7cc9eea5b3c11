"""Moves variables between a workspace and compiled code, and checks what that code assumes."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from nntoolbox.matlab.native.callees import Reach, are_global
from nntoolbox.matlab.native.draws import sharing
from nntoolbox.matlab.native.paths import Assigned, is_local, value_at
from nntoolbox.matlab.native.resuming import Ordinary
from nntoolbox.matlab.native.slots import FOREIGN, UNDEFINED, Frame, Slot
from nntoolbox.matlab.native.statements import Statements
from nntoolbox.matlab.native.variables import Assumption, Flow, Known, widen
from nntoolbox.matlab.runtime.session import current
from nntoolbox.matlab.runtime.workspace import Workspace
from nntoolbox.matlab.syntax import tree
from nntoolbox.matlab.values.names import to_attribute


class Traffic(NamedTuple):
    """What goes to the workspace before ordinary code, and what must hold when it is read back."""

    stored: Sequence[Slot]
    loaded: Sequence[tuple[Slot, Known]]
    assumptions: Sequence[Assumption]
    reach: Reach


class Exchange:
    """Serves the code of one finished draft."""

    def __init__(self, draft: Statements) -> None:
        self._start, self._lessons = draft.plan.at_start, draft.plan.lessons
        self._assumptions, self._counts = draft.variables.assumptions, draft.counts
        self._find, self._globals = draft.expressions.scope.find, draft.calls.globals
        self._functions = frozenset(map(to_attribute, self._find.found))
        self._path = current().path
        self._version = self._path.version
        self._blocks = [*dict.fromkeys(draft.draws.blocks.values())]
        self._sharing = [sharing()] * draft.draws.is_mixed
        self.lost_blocks = 0  # how often ordinary code has spoilt the numbers drawn ahead
        self.frame = Frame(draft.code.frame_size)
        for slot in draft.variables.slots.values():
            slot.attach(self.frame)
        self._slots = [slot for path, slot in draft.variables.slots.items() if not is_local(path)]
        self.everything = self._traffic(self._slots, self._slots, {}, Reach.EVERYTHING)

    def _traffic(
        self, stored: Sequence[Slot], loaded: Sequence[Slot], flow: Flow, reach: Reach
    ) -> Traffic:
        expected = [(slot, flow.get(slot.path, self._start[slot.path])) for slot in loaded]
        return Traffic(stored, expected, self._assumptions, reach)

    def traffic_of(self, ordinary: Ordinary) -> Traffic:
        if ordinary.reach is Reach.EVERYTHING:
            return self._traffic(self._slots, self._slots, ordinary.expected, ordinary.reach)
        changed = Assigned([ordinary.statement]).roots
        stored = self._slots_of(changed | tree.mentioned_names([ordinary.statement]))
        # An array that is written in place must be copied if the statement has shared it.
        may_keep = not ordinary.only_prints
        loaded = [x for x in stored if x.path[0] in changed or (may_keep and x.is_written_in_place)]
        traffic = self._traffic(stored, loaded, ordinary.expected, ordinary.reach)
        return traffic._replace(assumptions=[x for x in self._assumptions if x.path[0] in changed])

    def only(self, names: Collection[str]) -> Traffic:
        """Return the traffic for a function that has finished, and has these outputs."""
        return self.everything._replace(stored=self._slots_of(names))

    def _slots_of(self, names: Collection[str]) -> list[Slot]:
        return [slot for slot in self._slots if slot.path[0] in names]

    def store(self, ws: Workspace, traffic: Traffic) -> None:
        """Bring the workspace and the random stream up to date."""
        for slot in traffic.stored:
            slot.store(ws)
        self.release(traffic)
        if traffic.reach is not Reach.ITS_VARIABLES:
            for block in self._blocks:
                block.pause()

    def release(self, traffic: Traffic) -> None:
        for slot, _ in traffic.loaded:
            slot.release()

    def load(self, ws: Workspace, traffic: Traffic, seen: Flow) -> bool:
        """Take values from the workspace, and return whether all fit. `seen` learns the others."""
        fits = traffic.reach is not Reach.EVERYTHING or self._means_the_same(ws)
        for slot, known in traffic.loaded:
            if known.admits(slot.found_in(ws)):
                slot.load(ws)
            elif slot.found_in(ws) is None and not known.is_certain and slot.is_variable:
                slot.load_nothing(UNDEFINED)
            else:
                slot.load_nothing(FOREIGN)
                widen(seen, slot.path, Known.of(slot.found_in(ws)))
                self._lessons.varying.add(slot.path)
                fits &= slot.is_variable and not known.is_certain
        for path, describe, description in traffic.assumptions:
            if describe(value_at(ws, path)) != description:
                self._lessons.varying.add(path)
                fits = False
        if self._blocks and traffic.reach is not Reach.ITS_VARIABLES:
            self.lost_blocks += sum(not block.resume() for block in self._blocks)
            fits &= all(generator == sharing() for generator in self._sharing)
        return fits

    def _means_the_same(self, ws: Workspace) -> bool:
        """Whether the names that were taken for functions or for globals still mean those."""
        for name, count in self._counts.items():
            if getattr(ws._frame, name) != count:
                self._lessons.varying.add((name,))
                return False
        if self._version != self._path.version:
            if not self._find.is_current():
                return False
            self._version = self._path.version
        return self._functions.isdisjoint(vars(ws)) and are_global(ws, self._globals)
