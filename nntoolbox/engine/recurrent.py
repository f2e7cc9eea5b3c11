"""Sums over sequences in which layers' outputs come back after a delay.

The gradient goes backwards through time. The Jacobian goes forwards: what each step would
give on its own is computed for many steps at once, and a short recursion adds the past.
"""

from collections.abc import Iterator
from functools import cache, cached_property, partial

import numpy as np

from nntoolbox.arrays import Array
from nntoolbox.engine.backward import Backward
from nntoolbox.engine.forward import Forward
from nntoolbox.engine.graph import Graph, Tap
from nntoolbox.engine.jacobian import OutputDerivatives
from nntoolbox.engine.memory import require_memory
from nntoolbox.engine.simulate import Timeline
from nntoolbox.engine.sweep import Samples
from nntoolbox.engine.tape import AtStep, Routine, Tape, copying, load
from nntoolbox.functions.performance import Loss, squares

_STRETCH_NUMBERS = 300_000


class Replay:
    """A timeline that runs again only at new weights, for the sweeps that share its inputs."""

    def __init__(self, graph: Graph, weights: Array, samples: Samples, steps: int) -> None:
        self.graph = graph
        self.weights = weights.copy()
        width = samples.targets.shape[1] // steps
        self.timeline = Timeline(graph, self.weights, samples.feeds, steps, width)
        self._bytes = b""

    def at(self, w: Array) -> Timeline:
        """Return the timeline, filled at the learnable weights `w`."""
        content = w.tobytes()
        if content != self._bytes:
            self.weights[self.graph.learnable] = w
            self.timeline.run()
            self._bytes = content
        return self.timeline


def _accumulate(series: Array, share: Array, step: int) -> None:
    now = series[step]
    now += share


class _BackThroughTime:
    """Jᵀ times the `errors`, one step at a time, or all at once if no derivative crosses steps."""

    def __init__(self, timeline: Timeline, errors: Array, is_truncated: bool) -> None:
        self._timeline, self._errors, self._is_truncated = timeline, errors, is_truncated
        cell, lead = timeline.cell, timeline.lead
        self._adjoint = np.zeros_like(timeline.history)  # the derivative by each value in it
        self._seeds = self._adjoint[:, lead * cell.width :]
        if is_truncated:
            self._backward = Backward(Forward(cell.graph, cell.weights, errors.shape[1]))
            self._routine = Routine(self._backward.forward.tape + self._backward.gradient_tape)
            return
        self._backward = backward = Backward(cell, through_time=True)
        self._summed = np.zeros(cell.graph.size)
        tape: Tape = [
            *timeline.loading(),
            *cell.tape,
            AtStep(load, backward.seed[:, 0], timeline.by_step(self._seeds)),
            *backward.gradient_tape,
            partial(np.add, self._summed, backward.summed, self._summed),
        ]
        for tap, share in backward.by_tap.items():
            if tap.delay:
                earlier = self._adjoint[
                    timeline.rows[tap.source], (lead - tap.delay) * cell.width :
                ]
                tape.append(AtStep(_accumulate, timeline.by_step(earlier), share[:, 0]))
        self._routine = Routine(tape)

    def run(self) -> Array:
        """Return the product, for the timeline and the errors as they are now."""
        self._adjoint.fill(0)
        self._seeds[: len(self._errors)] = self._errors
        if self._is_truncated:
            self._backward.forward.load(self._timeline.feeds, slice(0, self._seeds.shape[1]))
            self._backward.seed[:, 0] = self._seeds
            self._routine.run()
            return self._backward.summed
        self._summed.fill(0)
        self._routine.repeat(self._timeline.steps[::-1])
        return self._summed


def _add_past(present: Array, effects: Array, earlier: Array, step: int) -> None:
    now = present[step]
    now += effects[step] @ earlier[step]


class _Sensitivities:
    """The derivatives by step, sample, value and weight, for a stretch of steps at a time."""

    def __init__(self, timeline: Timeline, is_truncated: bool) -> None:
        self._timeline, self._is_truncated = timeline, is_truncated
        lead, width, graph = timeline.lead, timeline.cell.width, timeline.cell.graph
        each = width * graph.outputs * graph.size
        self._length = min(max(_STRETCH_NUMBERS // each, 1), len(timeline.steps))
        require_memory(
            2 * (lead + 2 * self._length) * each,
            f"A Levenberg-Marquardt step through time, for {width:,} sequences side by side,",
            'Use fewer neurons, or a lighter trainer: net.trainFcn = "trainscg".',
        )
        self._total = np.zeros((lead + self._length, width, graph.outputs, graph.size))
        self._present = self._total[lead:]
        self._effects: dict[Tap, Array] = {}  # of each delayed layer output on the values
        tape: Tape = []
        for tap in (x for x in graph.taps if x.from_layer and not is_truncated):
            earlier = self._total[lead - tap.delay :, :, timeline.rows[tap.source]]
            self._effects[tap] = np.empty((*self._present.shape[:3], earlier.shape[2]))
            tape.append(AtStep(_add_past, self._present, self._effects[tap], earlier))
        self._recursion = Routine(tape)
        self._direct_pass = cache(self._record_direct)

    def _record_direct(self, steps: int) -> tuple[Forward, Routine]:
        """The pass that fills in what each step would give on its own, and `_effects`."""
        cell = self._timeline.cell
        forward = Forward(cell.graph, cell.weights, steps * cell.width)
        derivatives = OutputDerivatives(forward, through_time=not self._is_truncated)
        direct = self._present[:steps].reshape(forward.width, cell.graph.outputs, -1).T
        tape = forward.tape + derivatives.tape + derivatives.jacobian_tape(direct)
        for tap, effects in self._effects.items():
            share = derivatives.by_tap[tap].T
            tape.append(copying(effects[:steps].reshape(share.shape), share))
        return forward, Routine(tape)

    def stretches(self) -> Iterator[tuple[slice, Array]]:
        """Yield each stretch's columns, and its derivatives in a buffer that the next reuses."""
        timeline, total = self._timeline, self._total
        lead, width = timeline.lead, timeline.cell.width
        total[:lead] = 0
        for start in range(0, len(timeline.steps), self._length):
            steps = min(self._length, len(timeline.steps) - start)
            columns = slice(start * width, (start + steps) * width)
            forward, direct = self._direct_pass(steps)
            forward.load(timeline.feeds, columns)
            direct.run()
            self._recursion.repeat(timeline.steps[:steps])
            yield columns, self._present[:steps]
            total[:lead] = total[steps : steps + lead]


class RecurrentSweep:
    """A `StaticSweep`'s sums over whole sequences. Its error weights say which steps count."""

    def __init__(self, replay: Replay, samples: Samples) -> None:
        self.graph = replay.graph
        self.samples = samples
        self._replay = replay
        self._errors = np.empty(samples.targets.shape)

    def total(self, w: Array, loss: Loss) -> float:
        _, targets, error_weights = self.samples
        return float(loss(targets, self._replay.at(w).Y, error_weights, self._errors))

    @cached_property
    def _back_through_time(self) -> _BackThroughTime:
        return _BackThroughTime(self._replay.timeline, self._errors, self.graph.truncated)

    def descent(self, w: Array, loss: Loss) -> tuple[float, Array]:
        total = self.total(w, loss)
        return total, self._back_through_time.run()[self.graph.learnable]

    @cached_property
    def _sensitivities(self) -> _Sensitivities:
        return _Sensitivities(self._replay.timeline, self.graph.truncated)

    def normal_equations(self, w: Array) -> tuple[float, Array, Array]:
        """Return the sum of squares, Jᵀe and JᵀJ. With J at hand, nothing goes back in time."""
        sse, error_weights = self.total(w, squares), self.samples.error_weights
        pull, gram = np.zeros(len(w)), np.zeros((len(w), len(w)))
        for columns, derivatives in self._sensitivities.stretches():
            J = derivatives[:, :, : self.graph.outputs, self.graph.learnable].reshape(-1, len(w))
            pull += self._errors[:, columns].T.ravel() @ J
            if error_weights is not None:
                J = J * np.sqrt(error_weights[:, columns].T).reshape(-1, 1)
            gram += J.T @ J
        return sse, pull, gram
