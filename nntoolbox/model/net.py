"""The network object: a design, a set-up for training, and one vector of weights."""

from collections.abc import Iterator, Mapping
from copy import deepcopy
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import numpy as np

from nntoolbox import releases
from nntoolbox.arrays import Array
from nntoolbox.errors import CallError, warn
from nntoolbox.fields import Struct
from nntoolbox.model import display, simulation
from nntoolbox.model.choices import ADAPT, DIVIDE, PERFORM, TRAIN, Choice
from nntoolbox.model.data import whole_number
from nntoolbox.model.design import Design
from nntoolbox.model.param_checks import one_of, positive, text
from nntoolbox.model.parts import Absent, InputView, OutputView
from nntoolbox.model.ports import Shared
from nntoolbox.model.views import LiveList, View, as_list, chosen, stored
from nntoolbox.model.wiring import Wiring
from nntoolbox.releases import Release

_DERIVATIVES = "defaultderiv", "staticderiv", "bttderiv", "fpderiv", "num2deriv", "num5deriv"


@dataclass(frozen=True, eq=False)
class Setup(Shared):
    """The fields of a network that have no effect on its outputs."""

    name: str = "Custom Neural Network"
    train: Choice = field(default_factory=Choice)
    perform: Choice = field(default_factory=Choice)
    divide: Choice = field(default_factory=Choice)
    adapt: Choice = field(default_factory=Choice)
    divideMode: str = "sample"
    initFcn: str = "initlay"
    plotFcns: tuple[str, ...] = ()
    sampleTime: float = 1


class Network(View, Wiring):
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
    """

    design: Design
    setup: Setup
    flat: Array  # all weights and biases, in the order of `design.slots`
    initial: tuple[Design, Array] | None  # what `revert` goes back to
    notes: dict[str, Any]  # userdata and efficiency, once they have been asked for

    def __init__(self, design: Design, setup: Setup, release: Release | None = None) -> None:
        self.__dict__.update(design=design, setup=setup, release=release or releases.current())
        self.__dict__.update(flat=np.zeros(design.size), initial=None, notes={})

    def copy(self) -> "Network":
        """Return a network that is equal to this one, and can be changed apart from it."""
        return self.with_weights(self.flat.copy())

    def with_weights(self, flat: Array, **others: Any) -> "Network":
        """Return a copy that takes over `flat` as its weights, and any other attributes given."""
        twin = object.__new__(Network)
        notes = deepcopy(self.notes) if self.notes else {}
        twin.__dict__.update(self.__dict__, flat=flat, notes=notes, **others)
        twin.__dict__.pop("record", None)
        return twin

    def redesign(self, design: Design) -> None:
        """Change the design, keeping each weight matrix whose shape stays the same."""
        self.__dict__.update(design=design, flat=design.carry_over(self.flat, self.design))

    def starting_weights(self) -> Array:
        """Return what `initial` holds, laid out for the present design; without it, zeros."""
        if self.initial is None:
            return np.zeros(self.design.size)
        design, flat = self.initial
        return self.design.carry_over(flat, design).copy()

    __call__ = simulation.sim
    __copy__ = copy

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
            raise CallError(f"efficiency must be a Struct or a dict, but got {values!r}.")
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

    def __iter__(self) -> Iterator[Any]:
        return iter((self.copy(), self.record))


def require_network(net: Any, function: str) -> Network:
    """Return `net`, or say what a function was given in its place."""
    if isinstance(net, Network):
        return net
    hint = " Unpack the outputs of the call that made it." if isinstance(net, tuple) else ""
    found = repr(net).partition("\n")[0][:100]
    raise CallError(f"{function} takes a network first, but got {found}.{hint}")
