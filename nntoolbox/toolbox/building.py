"""The chain of layers that most constructors start from."""

from collections.abc import Sequence
from typing import Any

from nntoolbox import releases
from nntoolbox.arrays import Array
from nntoolbox.functions.transfer import TRANSFERS
from nntoolbox.model.choices import ADAPT, LEARN, PERFORM, PROCESS, TRAIN
from nntoolbox.model.design import BIAS, INPUT, LAYER, Design, Layer, Place, Weight
from nntoolbox.model.net import Network
from nntoolbox.model.network_data import Setup
from nntoolbox.model.ports import Port, unbounded
from nntoolbox.model.views import as_list

TRAINING_PLOTS = "plotperform", "plottrainstate"


def _port(name: str, processing: Any) -> Port:
    return Port(name, tuple(PROCESS.choose(x, releases.current()) for x in as_list(processing)))


def chain(
    sizes: Sequence[int],
    transfers: Sequence[Any],
    *,
    trainFcn: Any,
    learnFcn: Any = "learngdm",
    performFcn: Any = "mse",
    ranges: Array | None = None,
    processing: tuple[Any, Any] = ((), ()),
    cascade: bool = False,
) -> Network:
    """Return a network, with zero weights, of layers that have biases and each feed the next.

    `configure` sets the input if there are no `ranges`, and the output if the last size is 0.
    `processing` is that of the input and of the output. In a `cascade`, the input and each
    layer feed all later layers.
    """
    release, last = releases.current(), len(sizes) - 1
    names = ["Hidden"] if last == 1 else [f"Hidden {i + 1}" for i in range(last)]
    layers = [
        Layer((size,), TRANSFERS.choose(transfer), initFcn="initnw", name=name)
        for size, transfer, name in zip(sizes, transfers, [*names, "Output"], strict=True)
    ]
    places = [Place(i, BIAS) for i in range(last + 1)]
    places += [Place(i, INPUT) for i in range(last + 1) if cascade or not i]
    places += [
        Place(i, LAYER, j) for i in range(last + 1) for j in range(i) if cascade or j == i - 1
    ]
    weights = dict.fromkeys(places, Weight(learning=LEARN.choose(learnFcn, release)))

    source = _port("Input", processing[0]).spanning(unbounded(0) if ranges is None else ranges)
    output = _port("Output", processing[1]).spanning(unbounded(sizes[last]))
    design = Design((source,), tuple(layers), weights, {last: output})
    design.require_room()
    setup = Setup(
        train=TRAIN.choose(trainFcn, release),
        perform=PERFORM.choose(performFcn, release),
        adapt=ADAPT.choose(release.adapt_fcn, release),
        plotFcns=TRAINING_PLOTS,
    )
    return Network(design, setup)
