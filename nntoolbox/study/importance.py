"""`inputimportance`: which inputs matter to a network."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import product
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from nntoolbox.arrays import Array
from nntoolbox.errors import CallError, DataError, SettingError
from nntoolbox.model.data import is_empty, whole_number
from nntoolbox.model.design import BIAS, INPUT, LAYER
from nntoolbox.model.net import Network
from nntoolbox.model.ports import Port
from nntoolbox.model.problem import Given, read_data
from nntoolbox.options import choose
from nntoolbox.plots import canvas
from nntoolbox.streams import Stream
from nntoolbox.study.measures import known_mean
from nntoolbox.study.names import input_names, output_names
from nntoolbox.study.result_table import ResultTable
from nntoolbox.study.sampling import read_seed, shuffled
from nntoolbox.study.tables import shortened
from nntoolbox.study.weight_table import kept_rows, require_configured

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Method = Literal["garson", "olden", "permutation"]

_HEADINGS = {"garson": "Garson (%)", "olden": "Olden", "permutation": "Permutation"}
_NOTES = {
    "garson": "Garson's is a share of the weights' sizes.",
    "olden": "Olden's sums the products of the weights, so it has a sign.",
    "permutation": "Permutation is the rise in RMSE when the input is shuffled.",
}
MOST_DRAWN = 24  # inputs


@dataclass(frozen=True, eq=False, repr=False)
class Importance(ResultTable):
    """A row for each output and input, and a column for each method."""

    def plot(self, fig: "Figure | None" = None) -> "Figure":
        """Draw bars for each output and method, of the 24 inputs that the last method ranks top."""
        outputs = list(dict.fromkeys(output for output, _ in self.labels))
        values = self.values.reshape(len(outputs), -1, len(self.headings))
        order = np.argsort(-np.abs(values[:, :, -1]).sum(axis=0), kind="stable")[:MOST_DRAWN]
        size = 2 + 2.6 * len(self.headings), len(outputs) * (1 + 0.25 * len(order))
        figure = canvas.whole_figure(fig, size)
        grid = figure.subplots(len(outputs), len(self.headings), sharey=True, squeeze=False)
        for output, scores, panels in zip(outputs, values, grid):
            for heading, column, ax in zip(self.headings, scores.T, panels):
                ax.barh(range(len(order)), column[order], color=canvas.BLUE, alpha=0.7)
                ax.axvline(0, color="black", linewidth=0.8)
                canvas.label(ax, shortened(output), heading)
            names = [shortened(self.labels[k][1]) for k in order]
            panels[0].set_yticks(range(len(order)), names, parse_math=False)
            panels[0].set_ylim(len(order) - 0.5, -0.5)
            for text in panels[0].get_yticklabels():
                canvas.literal(text)
        return canvas.finished(grid[-1, -1])


def require_static(net: Any, function: str) -> Network:
    """Return a trained network whose outputs depend on the present sample alone."""
    if any(require_configured(net, function).design.memory):
        raise SettingError(f"{function} takes networks without delays.")
    return net


def _has_paths(net: Network) -> bool:
    """Whether each input reaches the outputs apart from the others, through weighted sums."""
    design = net.design
    return (
        all(kept_rows(port) is not None for port in (*design.inputs, *design.outputs.values()))
        and all(layer.netInputFcn == "netsum" for layer in design.layers)
        and all(weight.weightFcn == "dotprod" for weight in design.weights.values())
    )


def _selection(port: Port) -> Array:
    return np.eye(port.size)[kept_rows(port)]


def _sum_over_paths(net: Network, strength: Callable[[Array], Array]) -> Array:
    """Multiply the `strength` of the weights along each path from an input to an output."""
    design = net.design
    apart = np.split(np.eye(sum(design.input_sizes)), np.cumsum(design.input_sizes)[:-1])
    reach = {(INPUT, j): _selection(port) @ apart[j] for j, port in enumerate(design.inputs)}
    for i in design.graph.order:
        places = [place for place in design.places_into(i) if place.kind != BIAS]
        weights = np.hstack([design.slots[place].of(net.flat) for place in places])
        reach[LAYER, i] = strength(weights) @ np.vstack([reach[place[1:]] for place in places])
    return np.vstack([_selection(x).T @ reach[LAYER, i] for i, x in design.output_ports.items()])


def _shares(weights: Array) -> Array:
    totals = np.abs(weights).sum(axis=1, keepdims=True)
    return np.abs(weights) / np.where(totals, totals, 1)


def _by_permutation(net: Network, given: Given, repeats: int, stream: Stream) -> Array:
    data = read_data(net, given)[1]
    assert data.T
    x, t = data.presented.X.stacked, data.T.stacked
    usable = ~np.isnan(net(x)).any(axis=0)
    x, t = x.compress(usable, axis=1), t.compress(usable, axis=1)
    if x.shape[1] < 2:
        raise DataError("Permutation needs at least two samples whose inputs are all known.")

    def rmse() -> Array:
        return np.sqrt(known_mean(((t - net(x)) ** 2).T))

    before, rises = rmse(), np.zeros((len(t), len(x)))
    orders = [shuffled(x.shape[1], stream) for _ in range(repeats)]
    for k, row in enumerate(x):
        original = row.copy()
        for order in orders:
            row[:] = original[order]
            rises[:, k] += rmse() - before
        row[:] = original
    return rises / repeats


def inputimportance(
    net: Network,
    P: Any = None,
    T: Any = None,
    *,
    method: Method | None = None,
    repeats: int = 10,
    seed: int = 0,
    inputNames: Any = None,
    outputNames: Any = None,
) -> Importance:
    """Tabulate how much each input matters to each output.

    Garson's and Olden's methods read the weights alone, so the inputs must be scaled alike, as
    `fitnet` does. Garson's divides each neuron among its sources by the sizes of their weights.
    Olden's adds up the products of the weights along every path. Both ignore the transfer
    functions. Permutation measures what the network really does; trust it where they differ.

    Parameters
    ----------
    net
        A trained network without delays.
    P, T
        Samples for permutation, best those of the test set.
    method
        ``"garson"``, ``"olden"`` or ``"permutation"``. By default, all that apply.
    repeats, seed
        How many times each input is shuffled, and the seed for that. The caller's random
        stream is left as it was.
    inputNames, outputNames
        A name for each row of the inputs and of the targets. By default, the network's own.

    Returns
    -------
    Importance
        A table like `perftable`'s, which also has `plot`.

    Examples
    --------
    >>> from nntoolbox import newff, setwb
    >>> net = setwb(newff([[0, 1], [0, 1]], [1, 1]), [0, 3, -1, 0, 2])
    >>> inputimportance(net, inputNames=["sand", "water"]).to_csv().splitlines()
    ['Output,Input,Garson (%),Olden', 'y1,sand,75.0,6.0', 'y1,water,25.0,-2.0']
    """
    require_static(net, "inputimportance")
    repeats, stream = whole_number(repeats, "repeats", 1), Stream(seed=read_seed(seed))
    has_data = not (is_empty(P) or is_empty(T))
    if method is not None:
        methods = [choose("inputimportance", str(method), _HEADINGS)]
    else:
        methods = ["garson", "olden"] if _has_paths(net) else []
        methods += [] if is_empty(P) and is_empty(T) and methods else ["permutation"]
    if "permutation" in methods and not has_data:
        raise CallError("Importance by permutation needs both inputs P and targets T.")
    if methods[0] != "permutation" and not _has_paths(net):
        raise SettingError(
            "Garson's and Olden's methods need layers of weighted sums, and processing that keeps "
            "the inputs apart. Use permutation for this network."
        )
    scores: dict[str, Callable[[], Array]] = {
        "garson": lambda: 100 * _sum_over_paths(net, _shares),
        "olden": lambda: _sum_over_paths(net, np.asarray),
        "permutation": lambda: _by_permutation(net, Given(P, T), repeats, stream),
    }
    outputs = output_names(net, outputNames)
    return Importance(
        ["Output", "Input"],
        list(product(outputs, input_names(net, inputNames))),
        [_HEADINGS[name] for name in methods],
        np.column_stack([scores[name]().ravel() for name in methods]),
        " ".join(_NOTES[name] for name in methods),
    )
