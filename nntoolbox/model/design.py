"""A network's architecture, as a value that never changes. Everything here counts from 0."""

import math
from collections.abc import Callable, Mapping
from copy import deepcopy
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

import numpy as np

from nntoolbox.arrays import Array, Indices
from nntoolbox.dialect import element, worded
from nntoolbox.engine.graph import Graph, LayerNode, Link, Readout, Tap
from nntoolbox.engine.memory import require_memory
from nntoolbox.errors import SettingError
from nntoolbox.functions.topology import DISTANCES, TOPOLOGIES
from nntoolbox.functions.transfer import TRANSFERS
from nntoolbox.functions.weighting import NET_INPUTS, WEIGHTINGS
from nntoolbox.model.choices import Choice
from nntoolbox.model.ports import Immutable, Port, unbounded

BIAS, INPUT, LAYER = "b", "IW", "LW"


class Place(NamedTuple):
    """Where a weight matrix is: into `layer`, from an input or a layer, or else its bias."""

    layer: int
    kind: str
    source: int = 0

    def __str__(self) -> str:
        source = () if self.kind == BIAS else (self.source + 1,)
        return element(self.kind, self.layer + 1, *source)


@dataclass(frozen=True, eq=False)
class Weight(Immutable):
    """How a weight matrix or a bias is applied, started and changed."""

    delays: tuple[int, ...] = (0,)
    weightFcn: str = "dotprod"
    initFcn: str = ""
    learn: bool = True
    learning: Choice = field(default_factory=Choice)
    userdata: Any = None


@dataclass(frozen=True, eq=False)
class Layer(Immutable):
    """Some neurons. `configure` sets a size that is 0."""

    dimensions: tuple[int, ...] = (0,)
    transferFcn: Any = "purelin"
    netInputFcn: str = "netsum"
    initFcn: str = "initwb"
    topologyFcn: str = ""
    distanceFcn: str = ""
    name: str = "Layer"
    userdata: Any = None
    drawn: Array | None = None  # randtop's positions

    def __post_init__(self) -> None:
        # Drawn now, and not on first use, so that looking at a map leaves the stream alone.
        shape = len(self.dimensions), self.size
        if self.topologyFcn == "randtop" and getattr(self.drawn, "shape", None) != shape:
            object.__setattr__(self, "drawn", TOPOLOGIES["randtop"](self.dimensions))

    @property
    def size(self) -> int:
        """The number of neurons."""
        return math.prod(self.dimensions)

    @cached_property
    def positions(self) -> Array:
        """One column for each neuron of a map."""
        if self.topologyFcn == "randtop" and self.drawn is not None:
            return self.drawn
        return (
            TOPOLOGIES[self.topologyFcn](self.dimensions) if self.topologyFcn else np.zeros((0, 0))
        )

    @cached_property
    def distances(self) -> Array:
        """The distances between the neurons of a map."""
        if not (self.distanceFcn and self.topologyFcn):
            return np.zeros((0, 0))
        return DISTANCES[self.distanceFcn](self.positions.T, self.positions)


Part = TypeVar("Part", Port, Layer, Weight)


def _with_own_userdata(part: Part) -> Part:
    return part if part.userdata is None else replace(part, userdata=deepcopy(part.userdata))


class Slot(NamedTuple):
    """A matrix's stretch of the flat weight vector, and its shape."""

    stretch: slice
    shape: tuple[int, int]

    def of(self, flat: Array) -> Array:
        """Return the matrix, as a view."""
        return flat[self.stretch].reshape(self.shape, order="F")


@dataclass(frozen=True, eq=False)
class Design(Immutable):
    """Inputs, layers, the weights that connect them, and the outputs by their layers.

    Functions are kept by name and looked up on use, so a file may name one that we lack.
    """

    inputs: tuple[Port, ...] = ()
    layers: tuple[Layer, ...] = ()
    weights: Mapping[Place, Weight] = field(default_factory=dict)
    outputs: Mapping[int, Port] = field(default_factory=dict)
    derivFcn: str = "defaultderiv"

    def resized(self, inputs: int, layers: int) -> "Design":
        """Return the design with so many inputs and layers; new ones are blank."""
        sources = {BIAS: 1, INPUT: inputs, LAYER: layers}
        return replace(
            self,
            inputs=(*self.inputs, *[Port("Input")] * inputs)[:inputs],
            layers=(*self.layers, *[Layer()] * layers)[:layers],
            weights={
                place: weight
                for place, weight in self.weights.items()
                if place.layer < layers and place.source < sources[place.kind]
            },
            outputs={i: port for i, port in self.outputs.items() if i < layers},
        )

    def with_input(self, j: int, port: Port) -> "Design":
        """Return the design with one input replaced."""
        return replace(self, inputs=(*self.inputs[:j], port, *self.inputs[j + 1 :]))

    def with_layer(self, i: int, layer: Layer) -> "Design":
        """Return the design with one layer replaced. Its output follows a change of size."""
        design = replace(self, layers=(*self.layers[:i], layer, *self.layers[i + 1 :]))
        if i in self.outputs and len(self.outputs[i].processed_range) != layer.size:
            port = self.outputs[i].spanning(unbounded(layer.size))
            return replace(design, outputs={**self.outputs, i: port})
        return design

    def with_output(self, i: int, port: Port | None) -> "Design":
        """Return the design with a layer's output replaced or removed. The layer's size follows."""
        outputs = {k: other for k, other in self.outputs.items() if k != i}
        if port is None:
            return replace(self, outputs=outputs)
        layer, size = self.layers[i], len(port.processed_range)
        layer = layer if layer.size == size else replace(layer, dimensions=(size,))
        return replace(self, outputs=outputs | {i: port}).with_layer(i, layer)

    def with_weight(self, place: Place, weight: Weight | None) -> "Design":
        """Return the design with one connection replaced or removed."""
        weights = {other: x for other, x in self.weights.items() if other != place}
        return replace(self, weights=weights if weight is None else weights | {place: weight})

    def with_userdata_copied(self) -> "Design":
        """Return the design with a copy of each part's userdata, which alone can be changed."""
        parts: list[Port | Layer | Weight] = [*self.inputs, *self.outputs.values()]
        parts += [*self.layers, *self.weights.values()]
        if all(part.userdata is None for part in parts):
            return self
        return replace(
            self,
            inputs=tuple(_with_own_userdata(port) for port in self.inputs),
            layers=tuple(_with_own_userdata(layer) for layer in self.layers),
            weights={place: _with_own_userdata(x) for place, x in self.weights.items()},
            outputs={i: _with_own_userdata(port) for i, port in self.outputs.items()},
        )

    @cached_property
    def table_shapes(self) -> dict[str, tuple[int, int]]:
        """The shapes of MATLAB's tables: for each kind of weight, the inputs and the outputs."""
        inputs, layers = len(self.inputs), len(self.layers)
        weights = {BIAS: (layers, 1), INPUT: (layers, inputs), LAYER: (layers, layers)}
        return weights | {"inputs": (inputs, 1), "outputs": (1, layers)}

    @cached_property
    def output_ports(self) -> dict[int, Port]:
        """The outputs, in the order of their layers."""
        return dict(sorted(self.outputs.items()))

    @cached_property
    def input_sizes(self) -> list[int]:
        """The rows that each input takes."""
        return [port.size for port in self.inputs]

    @cached_property
    def output_sizes(self) -> list[int]:
        """The rows that each output gives."""
        return [port.size for port in self.output_ports.values()]

    @cached_property
    def input_names(self) -> list[tuple[str, ...]]:
        """The names of each input's rows, where they are known."""
        return [port.names for port in self.inputs]

    @cached_property
    def output_names(self) -> list[tuple[str, ...]]:
        """The names that targets are matched by. A single row cannot be out of order."""
        names = [port.names for port in self.output_ports.values()]
        return names if sum(self.output_sizes) > 1 else []

    def longest_delay(self, kind: str) -> int:
        """Return how many time steps of inputs, or of layers, the network remembers."""
        delays = (d for place, x in self.weights.items() if place.kind == kind for d in x.delays)
        return max(delays, default=0)

    @cached_property
    def memory(self) -> tuple[int, int]:
        """The longest delays of the inputs and of the layers."""
        return self.longest_delay(INPUT), self.longest_delay(LAYER)

    def source_size(self, place: Place) -> int:
        """Return the number of values that reach a weight at each of its delays."""
        if place.kind == INPUT:
            return len(self.inputs[place.source].processed_range)
        return self.layers[place.source].size if place.kind == LAYER else 1

    def places_into(self, i: int) -> list[Place]:
        """Return a layer's bias, input weights and layer weights, in that order."""
        places = (place for place in self.weights if place.layer == i)
        return sorted(places, key=lambda x: ((BIAS, INPUT, LAYER).index(x.kind), x.source))

    @cached_property
    def slots(self) -> dict[Place, Slot]:
        """Where each matrix lies in the flat vector, in the engine's order."""
        slots, start = {}, 0
        for i, layer in enumerate(self.layers):
            for place in self.places_into(i):
                columns = self.source_size(place) * len(self.weights[place].delays)
                slots[place] = Slot(
                    slice(start, start + layer.size * columns), (layer.size, columns)
                )
                start += layer.size * columns
        return slots

    @cached_property
    def size(self) -> int:
        """The length of the flat vector."""
        return sum(math.prod(slot.shape) for slot in self.slots.values())

    @cached_property
    def vector_order(self) -> dict[bool, Indices]:
        """Where `getwb` finds the weights that learn, with each bias first (True) or last."""
        learning = [place for place in self.slots if self.weights[place].learn]
        bias_last = sorted(learning, key=lambda place: (place.layer, place.kind == BIAS))
        everything = np.arange(self.size)
        return {
            first: np.concatenate(
                [everything[:0], *(everything[self.slots[x].stretch] for x in order)]
            )
            for first, order in [(True, learning), (False, bias_last)]
        }

    def carry_over(self, flat: Array, earlier: "Design") -> Array:
        """Return weights for this design from an earlier one's. A new shape starts at zero."""
        if self.slots == earlier.slots:
            return flat
        carried = np.zeros(self.size)
        for place, slot in self.slots.items():
            if place in earlier.slots and earlier.slots[place].shape == slot.shape:
                carried[slot.stretch] = flat[earlier.slots[place].stretch]
        return carried

    @property
    def is_configured(self) -> bool:
        """Whether the size of every input and output is known."""
        return all(self.input_sizes) and all(self.output_sizes)

    @cached_property
    def plain_rows(self) -> int:
        """The size of the input if the graph's only feed is that input, and else 0."""
        is_plain = self.graph.taps == [Tap(False, 0, 0)] and len(self.inputs) == 1
        return self.inputs[0].size if is_plain else 0

    @cached_property
    def preparers(self) -> list[Callable[[Array], Array]]:
        """For each feed of the graph, what takes it from the user's units to the inside's."""
        taps = self.graph.taps
        return [np.asarray if x.from_layer else self.inputs[x.source].prepare for x in taps]

    @cached_property
    def graph(self) -> Graph:
        """The design as the engine takes it. This raises if the network cannot run yet."""
        self.require_complete()
        nodes: list[LayerNode] = []
        for i in range(len(self.layers)):
            nodes.append(self._node(i, sum(node.size * node.columns for node in nodes)))
        readouts = [Readout(i, port.size, port.readout) for i, port in self.output_ports.items()]
        learning = self.vector_order[True]
        learnable = slice(None) if len(learning) == self.size else learning
        return Graph(tuple(nodes), tuple(readouts), learnable, self.derivFcn == "staticderiv")

    def require_room(self, advice: str = "Use fewer neurons.") -> None:
        """Raise unless the weights fit in memory, with the copies that starting them makes."""
        require_memory(3 * self.size, f"A network of {self.size:,} weights", advice)

    def require_complete(self) -> None:
        """Raise unless there is an output, and every size is known."""
        if not self.is_configured:
            raise SettingError(
                "The network does not know the size of its data yet. First call "
                "net = train(net, X, T) or net = configure(net, X, T), and keep the result."
            )
        if not self.outputs:
            raise SettingError(
                f"No layer is an output. Set net.outputConnect{worded('[i] = True', '(i) = 1')}."
            )
        for i, layer in enumerate(self.layers):
            if not layer.size:
                raise SettingError(
                    f"Layer {i + 1} has no neurons. Set net.{element('layers', i + 1)}.size."
                )

    def _node(self, i: int, start: int) -> LayerNode:
        layer, has_bias = self.layers[i], Place(i, BIAS) in self.weights
        links, end = [], int(has_bias)
        for place in self.places_into(i)[has_bias:]:
            weight, size, first, taps = self.weights[place], self.source_size(place), end, {}
            for delay in weight.delays:
                taps[Tap(place.kind == LAYER, place.source, delay)] = slice(end, end + size)
                end += size
            links.append(Link(slice(first, end), taps, WEIGHTINGS[weight.weightFcn]))
        functions = NET_INPUTS[layer.netInputFcn], TRANSFERS[layer.transferFcn]
        return LayerNode(layer.size, end, start, has_bias, tuple(links), *functions)
