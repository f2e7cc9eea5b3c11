"""From a user's data to the sets of samples that training works on."""

from functools import cached_property
from types import SimpleNamespace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from nntoolbox.arrays import Array, shape_text
from nntoolbox.dialect import element, try_transposing, worded
from nntoolbox.engine.jacobian import JacobianRows
from nntoolbox.engine.memory import require_memory
from nntoolbox.engine.objective import Objective
from nntoolbox.engine.recurrent import RecurrentSweep, Replay
from nntoolbox.engine.sweep import Samples, StaticSweep
from nntoolbox.errors import CallError, DataError, SettingError, warn
from nntoolbox.functions.performance import Performance
from nntoolbox.model.configuration import configured, initialised, named_after
from nntoolbox.model.data import is_empty, refuse_infinity
from nntoolbox.model.design import Design
from nntoolbox.model.inputs import InputsAndStates, read_inputs, read_inputs_and_states
from nntoolbox.model.net import Network
from nntoolbox.model.performance import chosen_performance, element_weights
from nntoolbox.model.signals import Signals, read_error_weights, read_signals
from nntoolbox.training.incremental import LearningBlock, LearningProblem
from nntoolbox.training.learners import LEARNERS
from nntoolbox.training.loop import Measure

Mask = NDArray[np.bool_]  # over the target elements, or one row for whole columns
EVERYTHING: Mask = np.ones((1, 1), bool)


class Given(NamedTuple):
    """One set of data, as the user passed it."""

    X: Any
    T: Any = None
    Xi: Any = None
    Ai: Any = None
    EW: Any = None


class Data(NamedTuple):
    """One set of data, checked against a configured network."""

    presented: InputsAndStates
    T: Signals | None
    EW: Array | None


def paired(X: Signals, T: Signals) -> Signals:
    """Return the targets in the order of the inputs, or raise unless there is one for each."""
    if (X.steps, X.width) == (T.steps, T.width):
        return T.matched_to(X, "T", "P")
    if X.steps != T.steps:
        raise DataError(
            f"P has {X.steps} time steps, but T has {T.steps}. Both must be matrices, or both "
            f"{worded('Cells', 'cell arrays')} of equal length."
        )
    p, t = (sum(X.sizes), X.width), (sum(T.sizes), T.width)
    turned = {(0, 0): ("P", "T"), (0, 1): ("P",), (1, 0): ("T",)}
    hints = (try_transposing(*names) for (a, b), names in turned.items() if p[a] == t[b])
    raise DataError(
        f"P is {shape_text(p)} and T is {shape_text(t)}, so there are {p[1]} inputs for "
        f"{t[1]} targets. {next(hints, 'Samples are columns.')}"
    )


def read_data(net: Network, given: Given) -> tuple[Network, Data]:
    """Check data, and configure from them whichever side of the network still needs it."""
    design = net.design
    X = read_inputs(design, given.X, given.Ai)
    if not X.width:
        raise DataError("P has no samples.")
    T = None
    if not is_empty(given.T):
        T = read_signals(given.T, "T", design.output_sizes, names=design.output_names)
        X = X if design.inputs else X._replace(steps=T.steps, width=T.width)
        T = paired(X, T)
    if not design.is_configured:
        if not (T or all(design.output_sizes)):
            raise CallError("The targets T are missing.")
        inputs = {j: x for j, x in enumerate(X.matrices) if not design.inputs[j].size}
        targets = zip(design.output_ports.items(), T.matrices if T else ())
        net = initialised(configured(net, inputs, {i: t for (i, x), t in targets if not x.size}))
    net = named_after(net, X, T)
    presented = read_inputs_and_states(net.design, X, given.Xi, given.Ai)
    return net, Data(presented, T, read_error_weights(given.EW, T) if T else None)


class Problem:
    """A network's data in the engine's terms, from which any subset can be taken."""

    def __init__(self, net: Network, data: Data) -> None:
        self._net, self._data = net, data
        self._graph = net.design.graph
        self._steps, self._width = data.presented.X.steps, data.presented.X.width
        self._recurrent = self._graph.recurs_within(self._steps)
        self._feeds = data.presented.processed_feeds(net.design)
        shape = self._graph.outputs, self._steps * self._width
        self._targets = data.T.stacked if data.T else np.zeros(shape)
        self._known = self._set_aside_missing()

    def _set_aside_missing(self) -> Mask:
        """Replace NaN by 0, and return which target elements count."""
        known = np.ones((1, self._targets.shape[1]), bool)
        for number, feed in enumerate(self._feeds):
            if refuse_infinity(feed, "A delay state"):
                known[0, : feed.shape[1]] &= ~np.isnan(feed).any(axis=0)
                self._feeds[number] = np.nan_to_num(feed)
        if self._recurrent:  # a NaN would go round the loop for ever
            known = np.logical_and.accumulate(known.reshape(self._steps, -1)).reshape(1, -1)
        self.usable = known  # the columns whose inputs are all there
        losses = [(known.size - known.sum(), f"of the {known.size} samples hold NaN in P")]
        if refuse_infinity(self._targets, "T"):
            missing = np.isnan(self._targets)
            losses.append((missing.sum(), f"of the {missing.size} values in T are NaN"))
            known, self._targets = known & ~missing, np.nan_to_num(self._targets)
        told = " and ".join(f"{count} {what}" for count, what in losses if count)
        if not known.any():
            raise DataError(f"There is no sample to learn from: {told}.")
        if told:
            warn(f"{told}. They count as missing, and are left out.")
        return known

    @cached_property
    def _performance(self) -> Performance:
        setup = self._net.setup
        return chosen_performance(setup.perform, self._graph.outputs, self._net.release)

    def _samples(self, mask: Mask, whole: bool) -> tuple[Samples, Any, int]:
        """Return a subset, its columns, and its number of target elements."""
        mask, weights = mask & self._known, None
        columns = np.arange(mask.shape[1]) if whole else np.flatnonzero(mask.any(axis=0))
        if self._data.T:
            param, design = self._net.setup.perform.param, self._net.design
            weights = element_weights(self._performance, param, design, self._data.EW)
        if not mask[:, columns].all():
            weights = np.where(mask, 1.0 if weights is None else weights, 0.0)
        if weights is not None:
            weights = np.broadcast_to(weights, self._targets.shape)
        samples = Samples(self._feeds, self._targets, weights).take(columns)
        return samples, columns, int(mask.sum()) * len(self._targets) // len(mask)

    @cached_property
    def _replay(self) -> Replay:
        everything = Samples(self._feeds, self._targets, None)
        return Replay(self._graph, self._net.flat, everything, self._steps)

    def has_samples(self, mask: Mask) -> bool:
        """Whether a subset has anything that is not missing."""
        return bool(np.count_nonzero(mask & self._known))

    def measure(self, mask: Mask) -> Measure:
        """Return the function from weights to the performance on a subset, if there is one."""
        objective = self.objective(mask)
        return objective.value if objective else None

    def objective(self, mask: Mask) -> Objective | None:
        """Return the performance on a subset, if that has any target."""
        if self._data.T is None or not self.has_samples(mask):
            return None
        samples, _, count = self._samples(mask, whole=self._recurrent)
        if self._recurrent:
            return Objective(RecurrentSweep(self._replay, samples), self._performance, count)
        return Objective(
            StaticSweep(self._graph, self._net.flat, samples), self._performance, count
        )

    def error_scales(self) -> Array:
        """Return the root of each target element's error weight, or 0 where it is missing."""
        weights = self._samples(self._known, whole=True)[0].error_weights
        return np.ones(self._targets.shape) if weights is None else np.sqrt(weights)

    def output_derivatives(self) -> Array:
        """Return the derivatives of the outputs, by weight, output row and column."""
        graph, shape = self._graph, self._targets.shape
        require_memory(3 * graph.size * self._targets.size, "This Jacobian", "Use fewer samples.")
        seeds, w = np.zeros(shape), self._net.flat[graph.learnable]
        samples = Samples(self._feeds, self._targets, seeds)
        if not self._recurrent:
            static = StaticSweep(graph, self._net.flat, samples)
            static.run_whole(w)
            return JacobianRows(static.whole.forward, None).rows().reshape(-1, *shape)
        sweep, derivatives = RecurrentSweep(self._replay, samples), np.empty((len(w), *shape))
        for row, column in np.ndindex(shape):  # one pass back through time for each
            seeds[row, column] = 1
            derivatives[:, row, column] = sweep.descent(w, _seeded)[1]
            seeds[row, column] = 0
        return derivatives

    def for_learning(self, mask: Mask, whole: bool = False) -> LearningProblem:
        """Return a subset for learning functions, with every column if it is to be `whole`."""
        learning_blocks = _learning_blocks(self._net.design)
        if self._data.T is None and any(
            learning.learner.needs != "outputs" for learning in learning_blocks
        ):
            raise CallError("The targets T are missing.")
        samples, columns, _ = self._samples(mask, whole or self._recurrent)
        step_of, sample_of = np.divmod(columns, self._width)
        performance = self._performance if self._data.T else None
        weights, objective = self._net.flat.copy(), None if whole else self.objective(mask)
        return LearningProblem(
            self._graph,
            weights,
            learning_blocks,
            samples,
            step_of,
            sample_of,
            performance,
            objective,
        )


def _seeded(t: Array, y: Array, weights: Array | None, descent: Array) -> np.floating:
    """The loss that passes its error weights back as they are."""
    descent[...] = weights
    return np.float64(0)


def _learning_blocks(design: Design) -> list[LearningBlock]:
    learning_blocks = []
    for place, (stretch, (rows, _)) in design.slots.items():
        weight, start = design.weights[place], design.graph.nodes[place.layer].start
        if weight.learn and weight.learning.fcn:
            columns = slice((stretch.start - start) // rows, (stretch.stop - start) // rows)
            learner, param = LEARNERS[weight.learning.fcn], SimpleNamespace(**weight.learning.param)
            on_map = weight.learning.fcn.startswith("learnsom")
            distances = design.layers[place.layer].distances if on_map else np.zeros((0, 0))
            if on_map and not distances.size:
                raise SettingError(
                    f"{place} learns as a map: set its layer's topologyFcn and distanceFcn."
                )
            learning_blocks.append(LearningBlock(place.layer, columns, learner, param, distances))
    if not learning_blocks:
        first = element("inputWeights", 1, 1)
        raise SettingError(
            f"No weight has a learnFcn. Set one, as in net.{first}.learnFcn = 'learngd'."
        )
    return learning_blocks
