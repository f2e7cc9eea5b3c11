"""The fields of a network that are tables: connections, the objects behind them, and weights."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from nntoolbox.arrays import Array, shape_text
from nntoolbox.errors import DataError, SettingError
from nntoolbox.model.data import as_array, is_empty, is_finite
from nntoolbox.model.design import BIAS, INPUT, LAYER, Place, Slot, Weight
from nntoolbox.model.network_data import NetworkData
from nntoolbox.model.param_checks import flag
from nntoolbox.model.parts import Absent, BiasView, InputView, LayerView, OutputView, WeightView
from nntoolbox.model.ports import Port, unbounded
from nntoolbox.model.views import LayerTable, completed_as

Access = Callable[..., Any]


def _table_of(part: type) -> type[LayerTable[Any]]:
    """Return a class of table whose elements IPython can complete, from an annotation."""

    def element(table: LayerTable[Any], key: Any) -> Any:
        return LayerTable.__getitem__(table, key)

    element.__annotations__["return"] = part
    return type("LayerTable", (LayerTable,), {"__getitem__": element, "__slots__": ()})


def _table(
    name: str, kind: str, get: Access, set: Access | None = None, part: type | None = None
) -> Any:
    """Return a field whose elements are read by ``get(net, kind, i, j)``, and assigned alike."""
    table = _table_of(part) if part else LayerTable

    def read(net: NetworkData) -> Any:
        shape = net.design.table_shapes[kind]
        return table(name, shape, partial(get, net, kind), set and partial(set, net, kind))

    def assign_all(net: NetworkData, values: Any) -> None:
        draft = net.copy()  # so that a refusal changes nothing
        read(draft).fill(values)
        vars(net).update(design=draft.design, flat=draft.flat)

    return completed_as(table, read, assign_all)


def _is_connected(net: NetworkData, kind: str, i: int, j: int) -> bool:
    return Place(i, kind, j) in net.design.weights


def _connect(net: NetworkData, kind: str, i: int, j: int, value: Any) -> None:
    place = Place(i, kind, j)
    weight = net.design.weights.get(place, Weight()) if flag(value, "A connection") else None
    net.redesign(net.design.with_weight(place, weight))


def _connect_output(net: NetworkData, kind: str, _: int, i: int, value: Any) -> None:
    fresh = Port("Output").spanning(unbounded(net.design.layers[i].size))
    port = net.design.outputs.get(i, fresh) if flag(value, "A connection") else None
    net.redesign(net.design.with_output(i, port))


def _weight(net: NetworkData, kind: str, i: int, j: int) -> Any:
    place = Place(i, kind, j)
    if place not in net.design.weights:
        return Absent(str(place))
    return (BiasView if kind == BIAS else WeightView)(net, place)


def _output(net: NetworkData, kind: str, _: int, i: int) -> Any:
    return OutputView(net, i) if i in net.design.outputs else Absent(f"output at layer {i + 1}")


def _slot(net: NetworkData, kind: str, i: int, j: int) -> Slot | None:
    # A plain tuple equals the Place, and is quicker to make.
    return net.design.slots.get((i, kind, j))  # type: ignore[call-overload]


def _matrix(net: NetworkData, kind: str, i: int, j: int) -> Array:
    slot = _slot(net, kind, i, j)
    return slot.of(net.flat) if slot else np.zeros((0, 0))


def as_weights(value: Any, name: str) -> Array:
    """Return numbers that can be weights, since one NaN would make every output NaN."""
    weights = as_array(value, name)
    if not (is_finite(weights) or np.isfinite(weights).all()):  # the quick test may be too strict
        raise DataError(f"{name} must be finite, but holds NaN or Inf.")
    return weights


def misfit(net: NetworkData, cause: str) -> DataError:
    """Make the error for weights of the wrong shape, which may be for want of `configure`."""
    hint = "" if net.design.is_configured else " Call net = configure(net, X, T) first."
    return DataError(cause + hint)


def _set_matrix(net: NetworkData, kind: str, i: int, j: int, value: Any) -> None:
    slot = _slot(net, kind, i, j)
    if (slot is None or 0 in slot.shape) and is_empty(value):
        return
    if slot is None:
        raise SettingError(f"The network has no connection for net.{Place(i, kind, j)}.")
    matrix, (stretch, shape) = as_weights(value, "A weight matrix"), slot
    size = matrix.size
    if matrix.shape != shape and (matrix.ndim > 1 or shape not in [(1, size), (size, 1)]):
        got = shape_text(matrix.shape)
        raise misfit(net, f"net.{Place(i, kind, j)} must be {shape_text(shape)}, but got {got}.")
    flat = net.__dict__["flat"] = net.flat.copy()  # so that matrices read earlier stay as they were
    flat[stretch] = matrix.ravel("F")


class Wiring:
    """The table fields, which `Network` inherits."""

    biasConnect = _table("biasConnect", BIAS, _is_connected, _connect)
    inputConnect = _table("inputConnect", INPUT, _is_connected, _connect)
    layerConnect = _table("layerConnect", LAYER, _is_connected, _connect)
    outputConnect = _table(
        "outputConnect", "outputs", lambda net, _, __, i: i in net.design.outputs, _connect_output
    )
    targetConnect = outputConnect  # separate up to R2007a, though targets needed an output

    inputs: LayerTable[InputView] = _table(
        "inputs", "inputs", lambda net, _, j, __: InputView(net, j), part=InputView
    )
    layers: LayerTable[LayerView] = _table(
        "layers", BIAS, lambda net, _, i, __: LayerView(net, i), part=LayerView
    )
    outputs: LayerTable[OutputView] = _table("outputs", "outputs", _output, part=OutputView)
    targets = outputs  # as `targetConnect`
    biases: LayerTable[BiasView] = _table("biases", BIAS, _weight, part=BiasView)
    inputWeights: LayerTable[WeightView] = _table("inputWeights", INPUT, _weight, part=WeightView)
    layerWeights: LayerTable[WeightView] = _table("layerWeights", LAYER, _weight, part=WeightView)

    IW: LayerTable[Array] = _table("IW", INPUT, _matrix, _set_matrix)
    LW: LayerTable[Array] = _table("LW", LAYER, _matrix, _set_matrix)
    b: LayerTable[Array] = _table("b", BIAS, _matrix, _set_matrix)
