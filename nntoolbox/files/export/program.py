"""One time step of a network, as a list of assignments. Names count from 1, as users do."""

from collections.abc import Mapping
from functools import reduce
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from nntoolbox.errors import SettingError
from nntoolbox.files.export import formulas
from nntoolbox.files.export.terms import Name, Term, delayed, parts, stack, width, zeros
from nntoolbox.model.design import BIAS, INPUT, Place
from nntoolbox.model.net import Network
from nntoolbox.model.ports import Port

T = TypeVar("T")

Signals = dict[str, int]  # the name of each matrix, and its number of rows

_SAMPLES = Name("Q")


class Assignment(NamedTuple):
    """``target = value``. The remark is one line of text, with any user's words in quotes."""

    target: str
    value: Term
    remark: str


def numbered(prefix: str, sizes: Any) -> Signals:
    """Name signals of these sizes ``x1``, ``x2`` and so on."""
    return {f"{prefix}{k}": size for k, size in enumerate(sizes, start=1)}


class Program:
    """What a network computes, from `parameters` and `constants` to `results`.

    With delays, each input holds `input_delays` earlier time steps and then the present one, and
    each of `layer_states` holds `layer_delays` earlier steps. The steps lie side by side, oldest
    first, with Q columns each. Integer constants are positions of rows, from 0.
    """

    def __init__(self, net: Network) -> None:
        self._design = design = net.design
        self._flat = net.flat
        order = design.graph.order  # raises if the network cannot run
        self.title = repr(net.name)
        self.input_delays, self.layer_delays = design.memory
        self.is_static = design.memory == (0, 0)
        if self.is_static and not design.inputs:
            raise SettingError("The network has no inputs or delays, so it is not a function.")

        remembered = [layer.size for layer in design.layers] if self.layer_delays else []
        self.inputs = numbered("x", design.input_sizes)
        self.outputs = numbered("y", design.output_sizes)
        self.input_states = numbered("xi", design.input_sizes if self.input_delays else [])
        self.layer_states = numbered("ai", remembered)
        self.final_states = [
            *numbered("xf", self.input_states.values()),
            *numbered("af", remembered),
        ]
        self.parameters = [*self.inputs, *self.layer_states, *([] if self.is_static else ["Q"])]
        self.results = [*self.outputs, *numbered("a", remembered)]

        self.constants: dict[str, NDArray[Any]] = {}
        self.assignments: list[Assignment] = []
        self._processed = [self._input(j, port) for j, port in enumerate(design.inputs, start=1)]
        for i in order:
            self._layer(i)
        for k, (i, port) in enumerate(design.output_ports.items(), start=1):
            self._output(k, i + 1, port)
        if self.is_static and _SAMPLES in self.terms():
            self.assignments.insert(0, Assignment("Q", width(Name("x1")), "The number of samples"))

    def terms(self) -> list[Term]:
        """Return every term that the assignments use, directly or in a formula."""
        return [part for assignment in self.assignments for part in parts(assignment.value)]

    def _constant(self, name: str, value: Any) -> Name:
        self.constants[name] = np.asarray(value)
        return Name(name)

    def _assign(self, target: str, value: Term, remark: str) -> Name:
        self.assignments.append(Assignment(target, value, remark))
        return Name(target)

    def _process(self, port: Port, signal: str, source: Name, target: str, reverse: bool) -> Name:
        """Assign `target` once for each processing function that changes anything."""
        pairs = enumerate(zip(port.processes, port.settings or ()), start=1)
        active = [(k, process.fcn, ps) for k, (process, ps) in pairs if not ps.no_change]
        for k, fcn, ps in reversed(active) if reverse else active:
            formula, values = _known(formulas.PROCESSORS, fcn, "processing")(ps)[reverse]
            operands = (
                self._constant(f"{signal}_step{k}_{name}", value) if np.ndim(value) else value
                for name, value in zip(formula.parameters[1:], values, strict=True)
            )
            remark = f"Output {signal}: reverse {fcn}" if reverse else f"Input {signal}: {fcn}"
            source = self._assign(target, formula(source, *operands), remark)
        return source

    def _input(self, j: int, port: Port) -> Name:
        return self._process(port, f"x{j}", Name(f"x{j}"), f"p{j}", reverse=False)

    def _output(self, k: int, layer: int, port: Port) -> None:
        source = self._process(port, f"y{k}", Name(f"a{layer}"), f"y{k}", reverse=True)
        if source.name != f"y{k}":
            self._assign(f"y{k}", source, f"Output y{k}")

    def _layer(self, i: int) -> None:
        layer, places = self._design.layers[i], self._design.places_into(i)
        terms = [self._weighted(place) for place in places if place.kind != BIAS]
        if Place(i, BIAS) in places:
            bias = self._constant(f"b{i + 1}", self._design.slots[Place(i, BIAS)].of(self._flat))
            terms.append(bias if terms else bias + zeros(layer.size, _SAMPLES))
        combine = _known(formulas.NET_INPUTS, layer.netInputFcn, "net input")
        n = reduce(combine, terms or [zeros(layer.size, _SAMPLES)])
        transfer = _known(formulas.TRANSFERS, layer.transferFcn, "transfer")
        self._assign(f"a{i + 1}", transfer(n), f"Layer {i + 1}, {layer.name!r}")

    def _weighted(self, place: Place) -> Term:
        weight, matrix = self._design.weights[place], self._design.slots[place].of(self._flat)
        if not matrix.size:  # as when every row of an input was constant, and is removed
            return zeros(len(matrix), _SAMPLES)
        W = self._constant(f"{place.kind}{place.layer + 1}_{place.source + 1}", matrix)
        weighting = _known(formulas.WEIGHTINGS, weight.weightFcn, "weight")
        return weighting(W, self._source(place, weight.delays))

    def _source(self, place: Place, delays: tuple[int, ...]) -> Term:
        """What reaches a weight: its source at each delay, stacked."""
        if place.kind == INPUT:
            p = self._processed[place.source]
            return delayed(p, delays, self.input_delays, _SAMPLES) if self.input_delays else p
        now, past = Name(f"a{place.source + 1}"), Name(f"ai{place.source + 1}")
        if delays == (0,):
            return now
        earlier = delayed(past, tuple(d for d in delays if d), self.layer_delays, _SAMPLES)
        return earlier if delays[0] else stack(now, earlier)


def _known(table: Mapping[str, T], fcn: Any, kind: str) -> T:
    if isinstance(fcn, str) and fcn in table:
        return table[fcn]
    raise SettingError(
        f"The {kind} function {str(fcn)!r} cannot be exported, since it is not built in. "
        f"These can: {', '.join(table)}."
    )
