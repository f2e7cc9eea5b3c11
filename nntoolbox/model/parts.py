"""The objects inside a network: ``net.inputs[1]``, ``net.layers[1]`` and so on."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from nntoolbox.arrays import Array
from nntoolbox.dialect import literal
from nntoolbox.errors import FieldError, SettingError, warn
from nntoolbox.fields import Struct
from nntoolbox.functions.initialisation import INITIALISERS
from nntoolbox.functions.topology import DISTANCES, TOPOLOGIES
from nntoolbox.functions.transfer import TRANSFERS
from nntoolbox.functions.weighting import NET_INPUTS, WEIGHTINGS
from nntoolbox.model.choices import LEARN, PROCESS, Choice, Params
from nntoolbox.model.data import as_matrix, as_ranges, whole_number, whole_numbers
from nntoolbox.model.design import Layer, Place, Weight
from nntoolbox.model.network_data import NetworkData
from nntoolbox.model.param_checks import flag, layer_initialiser, text
from nntoolbox.model.ports import Port, unbounded
from nntoolbox.model.views import LiveList, View, as_list, chosen, name_in, read_only, stored


class _PartView(View):
    _net: NetworkData
    _key: Any

    def __init__(self, net: NetworkData, key: Any) -> None:
        self.__dict__.update(_net=net, _key=key, release=net.release)

    @property
    def userdata(self) -> Any:
        self._net.unshare_userdata()
        return self._part.userdata

    @userdata.setter
    def userdata(self, value: Any) -> None:
        self._net.unshare_userdata()
        self._change(userdata=value)


class _PortView(_PartView):
    name = stored("name", text)

    @property
    def names(self) -> list[str]:
        """The names of the rows, if the network has seen labelled data."""
        return LiveList(self._part.names, partial(setattr, self, "names"))

    @names.setter
    def names(self, value: Any) -> None:
        names = tuple(text(name, "Each name") for name in as_list(value))
        if len(names) not in (0, self.size):
            raise SettingError(f"names needs one for each of {self.size} rows, not {len(names)}.")
        self._change(names=names)

    @property
    def size(self) -> int:
        return self._part.size

    @size.setter
    def size(self, value: Any) -> None:
        size = whole_number(value, "size")
        if size != self.size:
            self._put(self._part.spanning(unbounded(size)))

    @property
    def range(self) -> Array:
        return read_only(self._part.range)

    @range.setter
    def range(self, value: Any) -> None:
        self._put(self._part.spanning(as_ranges(value, "range")))

    @property
    def processFcns(self) -> list[str]:
        names = (process.fcn for process in self._part.processes)
        return LiveList(names, partial(setattr, self, "processFcns"))

    @processFcns.setter
    def processFcns(self, names: Any) -> None:
        self._use(tuple(PROCESS.choose(name, self.release) for name in as_list(names)))

    @property
    def processParams(self) -> list[Struct]:
        params = (
            Params(PROCESS, self.release, partial(self._process, k), partial(self._put_process, k))
            for k in range(len(self._part.processes))
        )
        return LiveList(params, partial(setattr, self, "processParams"))

    @processParams.setter
    def processParams(self, structs: Any) -> None:
        if len(as_list(structs)) != len(self._part.processes):
            raise SettingError("processParams needs one struct for each of processFcns.")
        for k, values in enumerate(as_list(structs)):
            self._put_process(k, PROCESS.assign(self._process(k), values, self.release))

    def _process(self, k: int) -> Choice:
        return self._part.processes[k]

    def _put_process(self, k: int, choice: Choice) -> None:
        processes = self._part.processes
        self._use((*processes[:k], choice, *processes[k + 1 :]))

    def _use(self, processes: tuple[Choice, ...]) -> None:
        """Change the processing, at both ends of an open feedback loop, which must agree."""
        for view in (self, *self._partners()):
            view._put(view._part.processing(processes))

    def _partners(self) -> list["_PortView"]:
        raise NotImplementedError

    @property
    def processSettings(self) -> list[Struct]:
        return [_apart(settings) for settings in self._part.settings or ()]

    @property
    def processedSize(self) -> int:
        return len(self._part.processed_range)

    @property
    def processedRange(self) -> Array:
        return read_only(self._part.processed_range)

    def _example(self) -> Array:
        example = self._part.example
        return np.zeros((0, 0)) if example is None else read_only(example)

    def _set_example(self, value: Any) -> None:
        self._put(self._part.fitted(as_matrix(value, "The example")[0], keep=True))


def _apart(settings: Struct) -> Struct:
    """A copy that the user may change, since other networks share the original."""
    return Struct({k: np.copy(x) if np.ndim(x) else x for k, x in dict(settings).items()})


class InputView(_PortView):
    """One input of a network."""

    @property
    def _part(self) -> Port:
        return self._net.design.inputs[self._key]

    def _put(self, part: Port) -> None:
        self._net.redesign(self._net.design.with_input(self._key, part))

    def _partners(self) -> list[_PortView]:
        layer = self._part.feedback_layer
        return [OutputView(self._net, layer)] if layer in self._net.design.outputs else []

    exampleInput = property(_PortView._example, _PortView._set_example)

    @property
    def feedbackOutput(self) -> int | None:
        layer = self._part.feedback_layer
        return None if layer is None else layer + 1


class OutputView(_PortView):
    """The output of one layer."""

    @property
    def _part(self) -> Port:
        return self._net.design.outputs[self._key]

    def _put(self, part: Port) -> None:
        self._net.redesign(self._net.design.with_output(self._key, part))

    def _partners(self) -> list[_PortView]:
        return [InputView(self._net, self.feedbackInput - 1)] if self.feedbackInput else []

    exampleOutput = property(_PortView._example, _PortView._set_example)

    @property
    def feedbackInput(self) -> int | None:
        inputs = enumerate(self._net.design.inputs, start=1)
        return next((j for j, port in inputs if port.feedback_layer == self._key), None)

    @property
    def feedbackMode(self) -> str:
        return self._part.feedback_mode

    @property
    def feedbackDelay(self) -> int:
        return self._part.feedback_delay


class Absent:
    """Stands for a part that the network lacks. As in MATLAB, assigning to it does nothing."""

    _what = ""  # for copy and pickle, which look for methods before they fill an object

    def __init__(self, what: str) -> None:
        self.__dict__["_what"] = what

    def __getattr__(self, name: str) -> Any:
        if name.lower() == "learnparam":  # scripts assign into it
            return self
        raise FieldError(f"The network has no {self._what}, so that has no {name}.")

    def __setattr__(self, name: str, value: Any) -> None:
        warn(f"The network has no {self._what}, so assigning its {name} does nothing.")

    def __len__(self) -> int:
        return 0

    def __repr__(self) -> str:
        return "[]"


class LayerView(_PartView):
    """One layer of a network."""

    @property
    def _part(self) -> Layer:
        return self._net.design.layers[self._key]

    def _put(self, part: Layer) -> None:
        self._net.redesign(self._net.design.with_layer(self._key, part))

    name = stored("name", text)
    transferFcn = stored("transferFcn", name_in(TRANSFERS))
    netInputFcn = stored("netInputFcn", name_in(NET_INPUTS))
    initFcn = stored("initFcn", layer_initialiser)
    topologyFcn = stored("topologyFcn", name_in(TOPOLOGIES, optional=True))
    distanceFcn = stored("distanceFcn", name_in(DISTANCES, optional=True))

    @property
    def size(self) -> int:
        return self._part.size

    @size.setter
    def size(self, value: Any) -> None:
        self.dimensions = whole_number(value, "size")

    @property
    def dimensions(self) -> Any:
        return read_only(np.array(self._part.dimensions))

    @dimensions.setter
    def dimensions(self, value: Any) -> None:
        sizes = whole_numbers(value, "dimensions") or (0,)
        if sizes != self._part.dimensions:
            self._put(replace(self._part, dimensions=sizes, drawn=None))

    @property
    def range(self) -> Array:
        return np.tile(np.array(TRANSFERS[self.transferFcn].output_range, float), (self.size, 1))

    @property
    def positions(self) -> Array:
        return read_only(self._part.positions)

    @property
    def distances(self) -> Array:
        return read_only(self._part.distances)


class BiasView(_PartView):
    """How the bias of one layer starts and learns."""

    _key: Place

    @property
    def _part(self) -> Weight:
        return self._net.design.weights[self._key]

    def _put(self, part: Weight) -> None:
        self._net.redesign(self._net.design.with_weight(self._key, part))

    initFcn = stored("initFcn", name_in(INITIALISERS, optional=True))
    learn = stored("learn", flag)
    learnFcn, learnParam = chosen("learning", LEARN)

    @property
    def size(self) -> Any:
        return self._net.design.slots[self._key].shape[0]


def as_delays(value: Any, name: str) -> tuple[int, ...]:
    """Return the delays of a weight."""
    delays = whole_numbers(value, name)
    if list(delays) != sorted(set(delays)):
        raise SettingError(f"{name} must rise, as in [1, 2, 3], but got {literal(list(delays))}.")
    return delays


class WeightView(BiasView):
    """How one weight matrix is applied, starts and learns."""

    weightFcn = stored("weightFcn", name_in(WEIGHTINGS))

    @property
    def size(self) -> Any:
        return self._net.design.slots[self._key].shape

    @property
    def delays(self) -> Any:
        return read_only(np.array(self._part.delays, dtype=int))

    @delays.setter
    def delays(self, value: Any) -> None:
        self._change(delays=as_delays(value, "delays"))
