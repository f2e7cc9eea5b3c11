"""A working network from the fields that any generation of MATLAB stores, or that `save` does.

Functions are taken by name and unchecked, so that one we lack is named when it is needed.
"""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

import numpy as np

from nntoolbox import releases
from nntoolbox.arrays import Array, shape_text
from nntoolbox.cells import Cell
from nntoolbox.errors import FileError, ToolboxError, warn
from nntoolbox.fields import Struct
from nntoolbox.files.mat.network_writing import FORMAT, PARTS, STAMP
from nntoolbox.files.mat.structs import parameters
from nntoolbox.files.mat.values import Unreadable
from nntoolbox.functions.weighting import WEIGHTINGS
from nntoolbox.model.choices import (
    ADAPT,
    DIVIDE,
    LEARN,
    OLD_SPELLINGS,
    PERFORM,
    PROCESS,
    TRAIN,
    Choice,
    ChoiceKind,
)
from nntoolbox.model.data import is_empty, whole_number, whole_numbers
from nntoolbox.model.design import Design, Layer, Place, Weight
from nntoolbox.model.net import Network
from nntoolbox.model.network_data import Setup
from nntoolbox.model.param_ranges import checks_of
from nntoolbox.model.ports import Port, unbounded
from nntoolbox.releases import Release

Fields = Mapping[str, Any]


def revive_network(stored: Struct, release_of: Callable[[str], Release]) -> Network | Unreadable:
    """Return the stored network. `release_of` its version says which MATLAB made it."""
    try:
        return _network(dict(stored), release_of)
    except KeyError as error:
        return Unreadable("network", f"it lacks the field {error}.")
    except (ToolboxError, ValueError, TypeError, IndexError, AttributeError) as error:
        return Unreadable("network", str(error))


def _network(stored: Fields, release_of: Callable[[str], Release]) -> Network:
    efficiency = dict(stored.get("efficiency", {}))
    stamp = efficiency.pop(STAMP, None)
    if stamp and stamp.format > FORMAT:
        raise FileError(
            f"it is in format {stamp.format:g}, and this nntoolbox reads up to {FORMAT}. "
            "Install a newer nntoolbox."
        )
    release = releases.named(stamp.release) if stamp else release_of(_text(stored, "version"))
    design = _design(stored, release)
    weights = _weights(stored, design, strict=True)
    net = Network(design, _setup(stored, release), release)
    revert = dict(stored.get("revert") or stored.get("revertProps") or {})
    has_initial = any(len(revert.get(kind, ())) for kind in PARTS)
    net = net.with_weights(
        weights, initial=(design, _weights(revert, design)) if has_initial else None
    )
    net.userdata = stored.get("userdata", Struct())
    ports = [*net.inputs, *(port for port in net.outputs if port)]
    for port, names in zip(ports, _items(dict(stamp or {}).get("names"))):
        port.names = _items(names)
    if efficiency:
        net.efficiency = efficiency
    return net


def _text(stored: Fields, name: str, default: str = "") -> str:
    value = stored.get(name, default)
    if not (isinstance(value, str) or is_empty(value)):
        raise FileError(f"its {name} is not text, but {value!r}.")
    return value if isinstance(value, str) else ""


def _items(cell: Any) -> list[Any]:
    """An empty list may be stored as ``[]``."""
    return list(cell) if isinstance(cell, Cell) else []


def _choice(kind: ChoiceKind, function: str, stored: Any, release: Release) -> Choice:
    """A parameter that the file lacks takes its default. One that differs was the user's choice."""
    defaults, checks = kind.defaults(function, release), checks_of(function)
    values = {OLD_SPELLINGS.get(name, name): x for name, x in parameters(stored, function).items()}
    assigned = {
        x for x in values if x not in defaults or not np.array_equal(values[x], defaults[x])
    }
    for name in assigned & defaults.keys() & checks.keys():
        try:
            checks[name](values[name], f"{kind.label}.{name}")
        except ToolboxError as error:
            warn(f"A loaded network will not train properly: {error}")
    return Choice(function, {**defaults, **values}, frozenset(assigned))


def _chosen(kind: ChoiceKind, stored: Fields, prefix: str, release: Release) -> Choice:
    return _choice(kind, _text(stored, f"{prefix}Fcn"), stored.get(f"{prefix}Param"), release)


def _setup(stored: Fields, release: Release) -> Setup:
    return Setup(
        name=_text(stored, "name"),
        train=_chosen(TRAIN, stored, "train", release),
        perform=_chosen(PERFORM, stored, "perform", release),
        divide=_chosen(DIVIDE, stored, "divide", release),
        adapt=_chosen(ADAPT, stored, "adapt", release),
        divideMode=_text(stored, "divideMode", "sample"),
        initFcn=_text(stored, "initFcn"),
        plotFcns=tuple(_items(stored.get("plotFcns"))),
        sampleTime=stored.get("sampleTime", 1),
    )


def _design(stored: Fields, release: Release) -> Design:
    inputs = tuple(_port(dict(x), "Input", release) for x in _items(stored["inputs"]))
    layers = tuple(_layer(dict(x)) for x in _items(stored["layers"]))
    outputs = {
        int(i): _port(dict(stored["outputs"][i]), "Output", release)
        for i in np.flatnonzero(stored["outputConnect"])
    }
    weights = {place: _weight(part, release) for place, part in _connections(stored)}
    return Design(inputs, layers, weights, outputs, _text(stored, "derivFcn", "defaultderiv"))


def _connections(stored: Fields) -> Iterator[tuple[Place, Fields]]:
    for kind, (connect, parts) in PARTS.items():
        for layer, source in np.argwhere(np.atleast_2d(stored[connect])).tolist():
            yield Place(layer, kind, source), dict(stored[parts][layer, source])


def _port(stored: Fields, role: str, release: Release) -> Port:
    size = whole_number(stored["size"], "size")
    names, params = _items(stored.get("processFcns")), _items(stored.get("processParams"))
    params = params or [None] * len(names)
    settings = [_flagged(dict(ps)) for ps in _items(stored.get("processSettings"))]
    if size and len(settings) != len(names):
        raise FileError(f"it lacks the settings of its {role.lower()} processing.")
    ranges = np.reshape(stored["range"], (size, 2)) if "range" in stored else unbounded(size)
    example, feedback = stored.get(f"example{role}"), stored.get("feedbackOutput")
    return Port(
        name=_text(stored, "name", role),
        processes=tuple(
            _choice(PROCESS, *pair, release) for pair in zip(names, params, strict=True)
        ),
        range=ranges,
        processed_range=np.reshape(stored.get("processedRange", ranges), (-1, 2)),
        settings=tuple(settings) if size else None,
        example=np.array(example, float, ndmin=2) if _has_numbers(example) else None,
        userdata=_userdata(stored),
        feedback_layer=whole_number(feedback, "feedbackOutput") - 1
        if _has_numbers(feedback)
        else None,
        feedback_mode=_text(stored, "feedbackMode", "none"),
        feedback_delay=int(stored.get("feedbackDelay", 0)),
    )


def _flagged(settings: Fields) -> Struct:
    """Even the settings of a function that we lack must say whether it does anything."""
    return Struct(settings, no_change=settings.get("no_change", False))


def _has_numbers(value: Any) -> bool:
    return isinstance(value, float | np.ndarray) and not is_empty(value)


def _userdata(stored: Fields) -> Any:
    value = stored.get("userdata")
    return None if isinstance(value, np.ndarray) and not value.size else value


def _layer(stored: Fields) -> Layer:
    is_drawn = _text(stored, "topologyFcn") == "randtop"
    return Layer(
        dimensions=whole_numbers(stored["dimensions"], "dimensions") or (0,),
        transferFcn=_text(stored, "transferFcn"),
        netInputFcn=_text(stored, "netInputFcn"),
        initFcn=_text(stored, "initFcn"),
        topologyFcn=_text(stored, "topologyFcn"),
        distanceFcn=_text(stored, "distanceFcn"),
        name=_text(stored, "name", "Layer"),
        userdata=_userdata(stored),
        drawn=np.atleast_2d(stored["positions"]) if is_drawn else None,
    )


def _weight(stored: Fields, release: Release) -> Weight:
    return Weight(
        delays=whole_numbers(stored.get("delays", 0), "delays"),
        weightFcn=_text(stored, "weightFcn", "dotprod"),
        initFcn=_text(stored, "initFcn"),
        learn=bool(stored["learn"]),
        learning=_chosen(LEARN, stored, "learn", release),
        userdata=_userdata(stored),
    )


def _weights(stored: Fields, design: Design, strict: bool = False) -> Array:
    """Starting weights may be those of an earlier design; what no longer fits starts at zero."""
    matrices = {}
    for place, slot in design.slots.items():
        cell, position = stored[place.kind], (place.layer, place.source)
        matrix = np.atleast_2d(cell[position] if np.less(position, cell.shape).all() else [])
        if matrix.shape == slot.shape:
            matrices[place] = matrix
        elif strict and all(slot.shape):
            WEIGHTINGS.choose(design.weights[place].weightFcn)  # the likeliest cause
            raise FileError(
                f"{place} is {shape_text(matrix.shape)}, but the layers and inputs call for "
                f"{shape_text(slot.shape)}."
            )
    flat = np.zeros(design.size)
    for place, matrix in matrices.items():
        design.slots[place].of(flat)[...] = matrix
    return flat
