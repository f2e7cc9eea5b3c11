"""The fields of a network that are tables: connections, the objects behind them, and weights."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from nntoolbox.arrays import Array, shape_text
from nntoolbox.errors import DataError, SettingError
from nntoolbox.model.data import as_array, is_empty
from nntoolbox.model.design import BIAS, INPUT, LAYER, Place, Weight
from nntoolbox.model.limits import flag
from nntoolbox.model.parts import Absent, BiasView, InputView, LayerView, OutputView, WeightView
from nntoolbox.model.ports import Port, unbounded
from nntoolbox.model.views import Table

if TYPE_CHECKING:
    from nntoolbox.model.net import Network

Access = Callable[..., Any]

_SHAPES: dict[str, Callable[[int, int], tuple[int, int]]] = {
    BIAS: lambda inputs, layers: (layers, 1),
    INPUT: lambda inputs, layers: (layers, inputs),
    LAYER: lambda inputs, layers: (layers, layers),
    "inputs": lambda inputs, layers: (inputs, 1),
    "outputs": lambda inputs, layers: (1, layers),
}


def _table(name: str, kind: str, get: Access, set: Access | None = None) -> Any:
    """Return a field whose elements are read by ``get(net, kind, i, j)``, and assigned alike."""

    def read(net: "Network") -> Table:
        shape = _SHAPES[kind](len(net.design.inputs), len(net.design.layers))
        return Table(name, shape, partial(get, net, kind), set and partial(set, net, kind))

    def assign_all(net: "Network", values: Any) -> None:
        draft = net.copy()  # so that a refusal changes nothing
        read(draft).fill(values)
        vars(net).update(design=draft.design, flat=draft.flat)

    return property(read, assign_all)


def _is_connected(net: "Network", kind: str, i: int, j: int) -> bool:
    return Place(i, kind, j) in net.design.weights


def _connect(net: "Network", kind: str, i: int, j: int, value: Any) -> None:
    place = Place(i, kind, j)
    weight = net.design.weights.get(place, Weight()) if flag(value, "A connection") else None
    net.redesign(net.design.with_weight(place, weight))


def _connect_output(net: "Network", kind: str, _: int, i: int, value: Any) -> None:
    fresh = Port("Output").spanning(unbounded(net.design.layers[i].size))
    port = net.design.outputs.get(i, fresh) if flag(value, "A connection") else None
    net.redesign(net.design.with_output(i, port))


def _weight(net: "Network", kind: str, i: int, j: int) -> Any:
    place = Place(i, kind, j)
    if place not in net.design.weights:
        return Absent(str(place))
    return (BiasView if kind == BIAS else WeightView)(net, place)


def _output(net: "Network", kind: str, _: int, i: int) -> Any:
    return OutputView(net, i) if i in net.design.outputs else Absent(f"output at layer {i + 1}")


def _matrix(net: "Network", kind: str, i: int, j: int) -> Array:
    slot = net.design.slots.get(Place(i, kind, j))
    return slot.of(net.flat) if slot else np.zeros((0, 0))


def as_weights(value: Any, name: str) -> Array:
    """Return numbers that can be weights, since one NaN would make every output NaN."""
    weights = as_array(value, name)
    if not np.isfinite(weights).all():
        raise DataError(f"{name} must be finite, but holds NaN or Inf.")
    return weights


def _set_matrix(net: "Network", kind: str, i: int, j: int, value: Any) -> None:
    place = Place(i, kind, j)
    slot = net.design.slots.get(place)
    if not (slot and min(slot.shape)) and is_empty(value):
        return
    if slot is None:
        raise SettingError(f"The network has no connection for net.{place}.")
    matrix = as_weights(value, "A weight matrix")
    is_vector = matrix.ndim < 2 and slot.shape in ((1, matrix.size), (matrix.size, 1))
    if matrix.shape != slot.shape and not is_vector:
        hint = "" if net.design.is_configured else " Call net = configure(net, X, T) first."
        raise DataError(
            f"net.{place} must be {shape_text(slot.shape)}, "
            f"but got {shape_text(matrix.shape)}.{hint}"
        )
    flat = vars(net)["flat"] = net.flat.copy()  # so that matrices read earlier stay as they were
    flat[slot.stretch] = matrix.ravel("F")


class Wiring:
    """The table fields, which `Network` inherits."""

    biasConnect = _table("biasConnect", BIAS, _is_connected, _connect)
    inputConnect = _table("inputConnect", INPUT, _is_connected, _connect)
    layerConnect = _table("layerConnect", LAYER, _is_connected, _connect)
    outputConnect = _table(
        "outputConnect", "outputs", lambda net, _, __, i: i in net.design.outputs, _connect_output
    )
    targetConnect = outputConnect  # separate up to R2007a, though targets needed an output

    inputs = _table("inputs", "inputs", lambda net, _, j, __: InputView(net, j))
    layers = _table("layers", BIAS, lambda net, _, i, __: LayerView(net, i))
    outputs = _table("outputs", "outputs", _output)
    biases = _table("biases", BIAS, _weight)
    inputWeights = _table("inputWeights", INPUT, _weight)
    layerWeights = _table("layerWeights", LAYER, _weight)

    IW = _table("IW", INPUT, _matrix, _set_matrix)
    LW = _table("LW", LAYER, _matrix, _set_matrix)
    b = _table("b", BIAS, _matrix, _set_matrix)
