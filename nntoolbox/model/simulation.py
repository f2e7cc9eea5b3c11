"""Running a network on data."""

from typing import Any

import numpy as np

from nntoolbox.arrays import Array
from nntoolbox.engine.chunks import threads
from nntoolbox.engine.simulate import Timeline, outputs
from nntoolbox.model.data import as_matrix, first_outputs, in_form
from nntoolbox.model.design import Design
from nntoolbox.model.inputs import InputsAndStates, read_inputs, read_inputs_and_states
from nntoolbox.model.network_data import NetworkData
from nntoolbox.model.performance import measure, read_pair
from nntoolbox.model.signals import Signals


def sim(
    net: NetworkData,
    P: Any = None,
    Pi: Any = None,
    Ai: Any = None,
    T: Any = None,
    *,
    nargout: int = 1,
) -> Any:
    """Simulate a network: ``net(P, Pi, Ai, T)``. See `nntoolbox.sim`."""
    design = net.design
    rows = design.plain_rows
    if rows and type(P) is np.ndarray and nargout == 1 and Pi is Ai is None:
        # The short way, since swarm and genetic scripts make this call thousands of times.
        x, form = as_matrix(P, "P", rows)
        if len(x) == rows:
            return in_form(outputs(design.graph, net.flat, [x], design.preparers, x.shape[1]), form)

    presented = read_inputs_and_states(design, read_inputs(design, P, Ai), Pi, Ai)
    values = run(net, presented, with_layers=nargout > 1)
    Y = presented.X.written(values[: design.graph.outputs], design.output_sizes)
    results = [Y, *final_states(design, presented, values)] if nargout > 1 else [Y]
    if nargout > 3:
        T, y = read_pair(np.zeros(np.shape(np.asarray(Y))) if T is None else T, Y, design)
        T = T.matched_to(presented.X, "T", "P")
        results.append(presented.X.written(T.stacked - y, design.output_sizes))
        if nargout > 4:
            results.append(measure(net.setup.perform, net.release, T, y, None, net))
    return first_outputs(results, nargout, "sim")


def remembered_layers(design: Design) -> list[int]:
    """Return the layers whose values go into the final states."""
    return list(range(len(design.layers))) if design.memory[1] else []


def run(net: NetworkData, presented: InputsAndStates, with_layers: bool = False) -> Array:
    """Return the stacked outputs, and below them if asked, the `remembered_layers`."""
    design, X = net.design, presented.X
    graph = design.graph
    layers = remembered_layers(design) if with_layers else None
    if graph.recurs_within(X.steps):
        timeline = Timeline(
            graph, net.flat, presented.processed_feeds(design), X.steps, X.width, layers
        )
        with threads.managed():
            timeline.run()
        return timeline.values.copy()
    feeds = presented.feeds(design, presented.inputs())
    graph = graph.exposing(layers) if layers else graph
    return outputs(graph, net.flat, feeds, design.preparers, X.steps * X.width)


def outputs_for(net: NetworkData, presented: InputsAndStates) -> Array:
    """Return the stacked outputs alone."""
    return run(net, presented)[: net.design.graph.outputs]


def final_states(design: Design, presented: InputsAndStates, values: Array) -> tuple[Any, Any]:
    """Return Xf and Af, from which a later simulation can go on."""
    X, layer_sizes = presented.X, [layer.size for layer in design.layers]
    form = X._replace(form="cell" if X.form == "cell" else "matrix")

    def latest(before: list[Array], since: Array, sizes: list[int], steps: int) -> Any:
        earlier = Signals(before, steps, X.width, X.form).stacked
        whole = np.hstack([earlier, since]) if steps else earlier
        return form.written(whole[:, whole.shape[1] - steps * X.width :], sizes)

    return (
        latest(presented.Xi, X.stacked, design.input_sizes, design.memory[0]),
        latest(presented.Ai, values[design.graph.outputs :], layer_sizes, design.memory[1]),
    )
