"""The inputs of a network, and the states that come before their first time step."""

from typing import Any, NamedTuple

import numpy as np

from nntoolbox.arrays import Array
from nntoolbox.cells import Cell
from nntoolbox.errors import CallError, warn
from nntoolbox.model.data import as_array, is_empty, whole_numbers
from nntoolbox.model.design import Design
from nntoolbox.model.signals import Signals, read_signals, read_states


class InputsAndStates(NamedTuple):
    """Inputs `X`, earlier inputs `Xi` in the user's units, and earlier layer outputs `Ai`."""

    X: Signals
    Xi: list[Array]
    Ai: list[Array]

    def inputs(self) -> list[Array]:
        """Return each input from its earliest state on."""
        pairs = zip(self.Xi, self.X.matrices)
        return [np.hstack([before, x]) if before.size else x for before, x in pairs]

    def feeds(self, design: Design, inputs: list[Array]) -> list[Array]:
        """Return, for each of the graph's taps, a view of `inputs` or of `Ai` with its delay."""
        steps, width = self.X.steps, self.X.width
        feeds = []
        for from_layer, source, delay in design.graph.taps:
            start = (design.memory[from_layer] - delay) * width
            feeds.append((self.Ai if from_layer else inputs)[source][:, start:][:, : steps * width])
        return feeds

    def processed_feeds(self, design: Design) -> list[Array]:
        """Return the feeds, checked and in the units of the network's inside."""
        return self.feeds(
            design, [port.prepare(x) for port, x in zip(design.inputs, self.inputs())]
        )


def read_inputs(design: Design, X: Any, Ai: Any = None) -> Signals:
    """Check the inputs. A network that has none takes Q, ``[Q, TS]``, or a cell for TS."""
    if design.inputs:
        if X is None:
            raise CallError("The inputs are missing.")
        return read_signals(X, "P", design.input_sizes, names=design.input_names)
    if isinstance(X, Cell) and X.shape[1] and all(map(is_empty, X)):
        return Signals([], X.shape[1], _width_of_states(design, Ai), "cell")
    if is_empty(X):
        return Signals([], 1, _width_of_states(design, Ai), "matrix")
    counts = as_array(X, "P")
    if counts.size > 2 or np.any(counts < 1):
        raise CallError(
            "This network has no inputs. Pass the numbers of samples and of time steps, and then "
            "its starting states: sim(net, [Q, TS], [], Ai)."
        )
    width, *steps = whole_numbers(counts, "For a network without inputs, Q or [Q, TS]")
    if isinstance(X, Cell) and not steps:  # {TS}
        return Signals([], width, _width_of_states(design, Ai), "cell")
    return Signals([], steps[0], width, "cell") if steps else Signals([], 1, width, "matrix")


def _width_of_states(design: Design, Ai: Any) -> int:
    if is_empty(Ai):
        return 1
    states = read_signals(Ai, "Ai", [layer.size for layer in design.layers])
    return max(states.steps * states.width // max(design.memory[1], 1), 1)


def _ignores_the_present(design: Design) -> bool:
    return all(tap.delay for tap in design.graph.taps)


def read_inputs_and_states(design: Design, X: Signals, Xi: Any, Ai: Any) -> InputsAndStates:
    """Check the states that go with some inputs."""
    layer_sizes = [layer.size for layer in design.layers]
    if design.memory[0] and X.form != "cell" and is_empty(Xi) and _ignores_the_present(design):
        warn(
            "The columns of a matrix are separate samples, and this network sees only earlier "
            "time steps, so its inputs have no effect. Make a time series with con2seq."
        )
    return InputsAndStates(
        X,
        read_states(Xi, "Xi", design.input_sizes, design.memory[0], X.width),
        read_states(Ai, "Ai", layer_sizes, design.memory[1], X.width),
    )
