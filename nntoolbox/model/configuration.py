"""Configuring a network from data, and giving it its starting weights."""

import math
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from nntoolbox.arrays import Array, row_ranges, shape_text
from nntoolbox.dialect import in_script, try_transposing
from nntoolbox.errors import DataError, warn
from nntoolbox.functions.initialisation import INITIALISERS, Blank, nguyen_widrow, symmetric
from nntoolbox.functions.transfer import TRANSFERS
from nntoolbox.model.data import refuse_infinity
from nntoolbox.model.design import BIAS, INPUT, Design, Place
from nntoolbox.model.net import Network
from nntoolbox.model.param_checks import layer_initialiser
from nntoolbox.model.ports import Port
from nntoolbox.model.signals import Signals
from nntoolbox.releases import Release


def _ranges(design: Design, place: Place) -> Array:
    """The range of the value that each column of a matrix multiplies."""
    if place.kind == BIAS:
        return np.ones((1, 2))
    if place.kind == INPUT:
        ranges = design.inputs[place.source].processed_range
    else:
        source = design.layers[place.source]
        ends = TRANSFERS[source.transferFcn].output_range
        ranges = np.tile(np.where(np.isinf(ends), [-1.0, 1.0], ends), (source.size, 1))
    return np.tile(ranges, (len(design.weights[place].delays), 1))


def _start_together(design: Design, i: int, flat: Array) -> None:
    """initnw: Nguyen and Widrow's method where it applies, and else plain random numbers."""
    layer, places = design.layers[i], design.places_into(i)
    sources = [place for place in places if place.kind != BIAS]
    ranges = np.concatenate([np.zeros((0, 2)), *(_ranges(design, place) for place in sources)])
    if not len(ranges):
        return
    has_bias, active = len(places) > len(sources), TRANSFERS[layer.transferFcn].active_range
    is_dense = layer.netInputFcn == "netsum" and all(
        design.weights[place].weightFcn == "dotprod" for place in sources
    )
    if has_bias and is_dense and math.isfinite(active[1] - active[0]):
        block = nguyen_widrow(layer.size, ranges, active)
    else:
        weights = symmetric(layer.size, len(ranges))
        block = np.hstack([symmetric(layer.size, int(has_bias)), weights])
    flat[design.slots[places[0]].stretch.start :][: block.size] = block.ravel("F")


def _samples(design: Design, place: Place) -> Array | None:
    """The data that a matrix's input was configured from, if they were kept."""
    port = design.inputs[place.source] if place.kind == INPUT else None
    return None if port is None or port.example is None else port.apply(port.example)


def _start_apart(design: Design, i: int, flat: Array, release: Release) -> None:
    """initwb: each matrix by its own function, the bias last."""
    layer = design.layers[i]
    output_settings = design.outputs[i].settings if i in design.outputs else None
    ratios = next((ps.classRatios for ps in output_settings or () if "classRatios" in ps), None)
    for place in sorted(design.places_into(i), key=lambda place: place.kind == BIAS):
        weight, ranges = design.weights[place], _ranges(design, place)
        if weight.initFcn and len(ranges):
            positions = layer.positions if layer.topologyFcn else None
            samples = _samples(design, place)
            blank = Blank(layer.size, ranges, samples, positions, layer.dimensions, ratios, release)
            design.slots[place].of(flat)[...] = INITIALISERS[weight.initFcn](blank)


def initialised(net: Network, only: int | None = None) -> Network:
    """Return the network with new weights in every layer whose size is known, or in one."""
    design, flat = net.design, net.flat.copy()
    for i, layer in enumerate(design.layers if net.setup.initFcn else ()):
        method = layer_initialiser(layer.initFcn, "initFcn")
        if not (layer.size and method and only in (None, i)):
            continue
        if method == "initnw":
            _start_together(design, i, flat)
        else:
            _start_apart(design, i, flat, net.release)
    return net.with_weights(flat, initial=(design, flat.copy()))


def _require_samples(x: Array, name: str) -> None:
    if not x.size:
        raise DataError(f"{name} is empty, so there is nothing to configure the network from.")
    if refuse_infinity(x, name) and np.isnan(x).all():
        raise DataError(f"{name} is all NaN, so there is nothing to configure the network from.")


def _check_orientation(design: Design, X: Mapping[int, Array], T: Mapping[int, Array]) -> None:
    """Catch samples in rows where the shapes alone would let them pass."""
    scales = any(port.processes for port in (*design.inputs, *design.outputs.values()))
    clusters = any(layer.transferFcn == "compet" for layer in design.layers)
    equally_long = [(p, t) for p in X.values() for t in T.values() if len(p) == len(t) > 1]
    for name, matrices in (("P", X), ("T", T)):
        for x in matrices.values():
            if x.shape[1] == 1 and (scales or clusters or equally_long):
                advice = f" {try_transposing(name)}" if len(x) > 1 else ""
                problem = (
                    f"{name} is a single column of {len(x)}, which is one sample: too few to "
                    f"configure a network from.{advice}"
                )
                if not in_script():
                    raise DataError(problem)
                warn(problem)
                return
    for p, t in equally_long:
        is_ranges = p.shape[1] == 2 and np.array_equal(p, row_ranges(p))
        if p.shape == t.shape and len(p) >= 10 * p.shape[1] and not is_ranges:
            warn(
                f"P and T are {shape_text(p.shape)}, so there are only {p.shape[1]} samples. "
                f"{try_transposing('P', 'T')}"
            )


def _fitted(port: Port, x: Array, keep: bool) -> Port:
    if x.shape[1] == 1:  # every row of one sample is constant, and none would be left
        kept = tuple(process for process in port.processes if process.fcn != "removeconstantrows")
        port = replace(port, processes=kept)
    return replace(port, names=()).fitted(x, keep)


def _with_targets(design: Design, i: int, t: Array, keep: bool) -> Design:
    layer, port = design.layers[i], design.outputs[i]
    if layer.transferFcn == "softmax":
        # Scaling to [−1, 1] would put half the range out of reach, and one softmax neuron is 1.
        processes = tuple(
            x._replace(param={**x.param, "ymin": 0.0}) if x.fcn == "mapminmax" else x
            for x in port.processes
        )
        port = replace(port, processes=processes)
    port = _fitted(port, t, keep)
    if not len(port.processed_range):
        raise DataError("Every row of T is constant, so there is nothing to learn.")
    if layer.transferFcn == "softmax" and len(port.processed_range) == 1:
        design = design.with_layer(i, replace(layer, transferFcn="logsig"))
    return design.with_output(i, port)


def configured(
    net: Network, X: Mapping[int, Array], T: Mapping[int, Array], keep: bool = False
) -> Network:
    """Return the network fitted to data for some inputs, and some outputs by layer.

    Its weights are yet to be `initialised`. It may `keep` the data, for later processing.
    """
    design, X, T = net.design, dict(X), dict(T)
    for name, matrices in (("P", X), ("T", T)):
        for x in matrices.values():
            _require_samples(x, name)
    _check_orientation(design, X, T)

    for j, port in enumerate(design.inputs):
        i = port.feedback_layer  # a feedback input and its output must be scaled alike
        pooled = [x for x in (X.get(j), T.get(-1 if i is None else i)) if x is not None]
        if i is not None and pooled:
            if len(pooled[0]) != len(pooled[-1]):
                raise DataError(f"Input {j + 1} takes the past targets, but has other rows than T.")
            X[j] = T[i] = np.hstack(pooled)
    for j, x in X.items():
        weights = (w for place, w in design.weights.items() if place[1:] == (INPUT, j))
        starts_from_data = any(weight.initFcn == "initsompc" for weight in weights)
        design = design.with_input(j, _fitted(design.inputs[j], x, keep or starts_from_data))
    for i, t in T.items():
        design = _with_targets(design, i, t, keep)

    design.require_room(f"{try_transposing('P')}, if they are rows now.")
    return net.with_weights(design.carry_over(net.flat, net.design).copy(), design=design)


def named_after(net: Network, X: Signals | None, T: Signals | None = None) -> Network:
    """Return the network with the names of the rows of its inputs and targets, if they have any."""
    design = net.design
    for (j, port), names in zip(enumerate(design.inputs), X.names if X else ()):
        if names and len(names) == port.size:
            design = design.with_input(j, replace(port, names=names))
    for (i, port), names in zip(design.output_ports.items(), T.names if T else ()):
        if names and len(names) == port.size:
            design = design.with_output(i, replace(port, names=names))
    return net if design is net.design else net.with_weights(net.flat.copy(), design=design)
