"""The network object, with MATLAB's fields."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from nntoolbox.arrays import Array
from nntoolbox.dialect import a_struct, literal
from nntoolbox.errors import CallError, warn
from nntoolbox.fields import Struct
from nntoolbox.model import display, simulation
from nntoolbox.model.call_forms import ending_in_pairs
from nntoolbox.model.choices import ADAPT, DIVIDE, PERFORM, TRAIN
from nntoolbox.model.data import is_empty, whole_number
from nntoolbox.model.network_data import NetworkData, Setup
from nntoolbox.model.param_checks import one_of, positive, text
from nntoolbox.model.parts import Absent, InputView, OutputView
from nntoolbox.model.views import LiveList, View, as_list, chosen, stored
from nntoolbox.model.wiring import Wiring
from nntoolbox.options import COMPUTING
from nntoolbox.script_values import taking_script_values

_DERIVATIVES = "defaultderiv", "staticderiv", "bttderiv", "fpderiv", "num2deriv", "num5deriv"


class Network(View, Wiring, NetworkData):
    """A neural network of any family, with MATLAB's fields.

    Layers count from 1: ``net.IW[1, 1]``, ``net.LW[2, 1]``, ``net.b[1]``, ``net.layers[1]``.
    Field names may be in any letter case. ``net(X)`` is ``sim(net, X)``. Since ``net2 = net``
    makes no copy in Python, write ``net2 = net.copy()``.

    Attributes
    ----------
    IW, LW, b
        The weights into a layer from an input or a layer, and its bias, which is a column.
        They act on the processed signals.
    numInputs, numLayers, biasConnect, inputConnect, layerConnect, outputConnect
        The architecture, as for `network`.
    inputs, outputs
        Each has `size`, `range`, and the lists `processFcns`, `processParams` and
        `processSettings`. Outputs go by the number of their layer. `input` is the first
        input, and `output` the last output.
    layers
        Each has `size`, `transferFcn`, `netInputFcn` and `initFcn`.
    inputWeights, layerWeights, biases
        Each has `learn`, `learnFcn`, `learnParam` and `initFcn`; a weight has `delays` and
        `weightFcn` too.
    trainFcn, trainParam
        The trainer and its parameters. Training stops at `epochs`, `goal`, `time`, `min_grad`
        or `max_fail`. `showCommandLine` prints every `show` epochs, and `showWindow` allows
        the progress bar. Assigning a function resets its parameters, here and below.
    performFcn, performParam
        What training minimises, with its `regularization` and `normalization`.
    divideFcn, divideParam, divideMode
        How `train` shares out the data; ``""`` trains on all. What is shared out is
        ``"sample"``, ``"time"``, ``"sampletime"``, ``"value"`` or ``"none"``.
    adaptFcn, adaptParam
        How `adapt` learns.
    release
        The release that the network was made under, and follows.

    Examples
    --------
    >>> from nntoolbox import feedforwardnet
    >>> net = feedforwardnet(3)
    >>> net.layers[1].transferFcn = "logsig"
    >>> net.trainParam.epochs = 50
    >>> net.numLayers
    2
    """

    __call__ = taking_script_values(ending_in_pairs(COMPUTING)(simulation.sim), __name__)

    def __repr__(self) -> str:
        return display.describe(self)

    def __dir__(self) -> list[str]:
        return [*self._fields, "copy", "release"]

    # The set-up

    @property
    def _part(self) -> Setup:
        return self.setup

    def _put(self, part: Setup) -> None:
        self.__dict__["setup"] = part

    name = stored("name", text)
    sampleTime = stored("sampleTime", positive)
    initFcn = stored("initFcn", one_of("initlay", ""))
    divideMode = stored("divideMode", one_of("sample", "time", "sampletime", "value", "none"))
    divideFcn, divideParam = chosen("divide", DIVIDE)
    performFcn, performParam = chosen("perform", PERFORM)
    adaptFcn, adaptParam = chosen("adapt", ADAPT)
    trainParam = chosen("train", TRAIN)[1]

    @property
    def trainFcn(self) -> Any:
        return self.setup.train.fcn

    @trainFcn.setter
    def trainFcn(self, given: Any) -> None:
        old, new = self.setup.train, TRAIN.choose(given, self.release)
        lost = [
            x
            for x in sorted(old.assigned)
            if not np.array_equal(old.param[x], new.param.get(x, []))
        ]
        if lost:
            warn(
                f"Assigning trainFcn resets trainParam, and so discards {', '.join(lost)}. "
                "Assign trainFcn first."
            )
        self._change(train=new)

    @property
    def initParam(self) -> Struct:
        return Struct()

    @initParam.setter
    def initParam(self, values: Any) -> None:
        if not is_empty(values):
            warn("initlay has no parameters, so initParam has no effect.")

    @property
    def plotFcns(self) -> list[str]:
        return LiveList(self.setup.plotFcns, partial(setattr, self, "plotFcns"))

    @plotFcns.setter
    def plotFcns(self, names: Any) -> None:
        self._change(
            plotFcns=tuple(text(getattr(x, "__name__", x), "plotFcns") for x in as_list(names))
        )

    @property
    def derivFcn(self) -> str:
        return self.design.derivFcn

    @derivFcn.setter
    def derivFcn(self, name: Any) -> None:
        self.redesign(replace(self.design, derivFcn=one_of(*_DERIVATIVES)(name, "derivFcn")))

    @property
    def userdata(self) -> Any:
        return self.notes.setdefault("userdata", Struct())

    @userdata.setter
    def userdata(self, value: Any) -> None:
        self.notes["userdata"] = value

    @property
    def efficiency(self) -> Struct:
        defaults = Struct(
            cacheDelayedInputs=True, flattenTime=True, memoryReduction=1, flattenedTime=True
        )
        return self.notes.setdefault("efficiency", defaults)

    @efficiency.setter
    def efficiency(self, values: Any) -> None:
        if not isinstance(values, Struct | Mapping):
            raise CallError(f"efficiency must be {a_struct()}, but got {literal(values)}.")
        self.notes["efficiency"] = Struct(dict(values))

    # Dimensions

    @property
    def numInputs(self) -> int:
        return len(self.design.inputs)

    @numInputs.setter
    def numInputs(self, value: Any) -> None:
        self.redesign(self.design.resized(whole_number(value, "numInputs"), self.numLayers))

    @property
    def numLayers(self) -> int:
        return len(self.design.layers)

    @numLayers.setter
    def numLayers(self, value: Any) -> None:
        self.redesign(self.design.resized(self.numInputs, whole_number(value, "numLayers")))

    numOutputs = property(lambda net: len(net.design.outputs))
    numTargets = numOutputs
    numInputDelays = property(lambda net: net.design.memory[0])
    numLayerDelays = property(lambda net: net.design.memory[1])
    numWeightElements = property(lambda net: len(net.design.vector_order[True]))

    @property
    def numFeedbackDelays(self) -> int:
        return max((port.feedback_delay for port in self.design.outputs.values()), default=0)

    @property
    def input(self) -> InputView | Absent:
        return self.inputs[1] if self.numInputs else Absent("input")

    @property
    def output(self) -> OutputView | Absent:
        return self.outputs[max(self.design.outputs) + 1] if self.numOutputs else Absent("output")


class Trained(Network):
    """A network fresh from training, which also unpacks as ``net, tr``."""

    record: Struct

    def __init__(self, net: Network, record: Struct) -> None:
        self.__dict__.update(vars(net), record=record)

    def with_weights(self, flat: Array, **others: Any) -> Network:  # type: ignore[override]
        """Return a plain network, since the record is not that of other weights."""
        twin = object.__new__(Network)
        vars(twin).update(vars(super().with_weights(flat, **others)))
        del vars(twin)["record"]
        return twin

    def __iter__(self) -> Iterator[Any]:
        return iter((self.copy(), self.record))


def require_network(net: Any, function: str) -> Network:
    """Return `net`, or say what a function was given in its place."""
    if isinstance(net, Network):
        return net
    if function == "sim" and isinstance(net, str):
        raise CallError(f"sim({net!r}) would run a Simulink model, and Simulink is not supported.")
    hint = " Unpack the outputs of the call that made it." if isinstance(net, tuple) else ""
    found = literal(net).partition("\n")[0][:100]
    raise CallError(f"{function} takes a network first, but got {found}.{hint}")
