"""Sums over sequences in which layers' outputs come back after a delay.

The gradient goes backwards through time. The Jacobian goes forwards: what each step would
give on its own is computed for many steps at once, and a short recursion adds the past.
"""

from functools import cache, cached_property

import numpy as np

from nntoolbox.arrays import Array
from nntoolbox.engine.backward import Backward
from nntoolbox.engine.forward import Forward
from nntoolbox.engine.graph import Graph
from nntoolbox.engine.jacobian import OutputDerivatives
from nntoolbox.engine.memory import require_memory
from nntoolbox.engine.simulate import Timeline
from nntoolbox.engine.sweep import Samples
from nntoolbox.functions.performance import Loss

_STRETCH_NUMBERS = 1_000_000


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


class RecurrentSweep:
    """A sweep over whole sequences. Its error weights say which steps count."""

    def __init__(self, replay: Replay, samples: Samples) -> None:
        self.graph = replay.graph
        self.samples = samples
        self._replay = replay
        self._errors = np.empty(samples.targets.shape)
        cell = replay.timeline.cell
        self._derivatives_of = cache(
            lambda width: OutputDerivatives(
                Forward(cell.graph, cell.weights, width), not self.graph.truncated
            )
        )

    def total(self, w: Array, loss: Loss) -> float:
        _, targets, error_weights = self.samples
        return loss(targets, self._replay.at(w).Y, error_weights, self._errors)

    @cached_property
    def _backward(self) -> Backward:
        """The pass over one time step, or over all of them if no derivative crosses steps."""
        cell = self._replay.timeline.cell
        if self.graph.truncated:
            return Backward(Forward(cell.graph, cell.weights, self.samples.targets.shape[1]))
        return Backward(cell, through_time=True)

    def descent(self, w: Array, loss: Loss) -> tuple[float, Array]:
        total = self.total(w, loss)
        timeline, backward = self._replay.timeline, self._backward
        forward, lead, width = backward.forward, timeline.lead, timeline.cell.width
        spans = [slice(0, forward.width)] if self.graph.truncated else timeline.steps

        adjoint = np.zeros_like(timeline.history)  # the derivative by each value in the history
        seeds = adjoint[:, lead * width :]
        seeds[: self.graph.outputs] = self._errors
        returns = [
            (adjoint[timeline.rows[tap.source], (lead - tap.delay) * width :], share[:, 0])
            for tap, share in backward.by_tap.items()
            if tap.delay
        ]
        seed, summed = backward.seed[:, 0], np.zeros(self.graph.size)
        for step in reversed(spans):
            forward.load(timeline.feeds, step)
            forward.run()
            seed[...] = seeds[:, step]
            for call in backward.gradient_tape:
                call()
            summed += backward.summed
            for earlier, share in returns:
                earlier[:, step] += share
        return total, summed[self.graph.learnable]

    def gram(self, w: Array) -> Array:
        timeline, graph = self._replay.at(w), self.graph
        width, values = timeline.cell.width, len(timeline.values)
        length = max(_STRETCH_NUMBERS // (width * values * graph.size), 1)
        require_memory(
            2 * (timeline.lead + 2 * length) * width * values * graph.size,
            f"A Levenberg-Marquardt step through time, for {width:,} sequences side by side,",
            'Use fewer neurons, or a lighter trainer: net.trainFcn = "trainscg".',
        )
        gram = np.zeros((len(w), len(w)))
        past = np.zeros((timeline.lead, width, values, graph.size))
        for start in range(0, len(timeline.steps), length):
            columns = slice(start * width, min(start + length, len(timeline.steps)) * width)
            total = self._sensitivities(columns, past)
            past = total[len(total) - len(past) :]
            J = total[len(past) :, :, : graph.outputs, graph.learnable]
            J = J.reshape(-1, len(w))
            if self.samples.error_weights is not None:
                J = J * np.sqrt(self.samples.error_weights[:, columns].T).reshape(-1, 1)
            gram += J.T @ J
        return gram

    def _sensitivities(self, columns: slice, past: Array) -> Array:
        """Extend `past` over some steps: the derivatives by step, sample, value and weight."""
        timeline = self._replay.timeline
        lead, width, values, size = past.shape
        derivatives = self._derivatives_of(columns.stop - columns.start)
        derivatives.forward.load(timeline.feeds, columns)
        derivatives.forward.run()
        derivatives.run_weighted(None)
        direct = np.empty((size, values, derivatives.forward.width))
        derivatives.fill_jacobian(direct)

        total = np.concatenate([past, direct.T.reshape(-1, width, values, size)])
        present = total[lead:]
        delayed_terms = [
            (
                share.T.reshape(len(present), width, values, -1).copy(),
                total[lead - tap.delay :, :, timeline.rows[tap.source]],
            )
            for tap, share in derivatives.by_tap.items()
            if tap.delay
        ]
        for t, now in enumerate(present):
            for effect, earlier in delayed_terms:
                now += effect[t] @ earlier[t]
        return total
