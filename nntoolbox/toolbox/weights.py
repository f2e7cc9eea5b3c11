"""Configuring a network, and its weights as a whole."""

from typing import Any

from nntoolbox.arrays import Array, Indices, shape_text
from nntoolbox.dialect import literal
from nntoolbox.errors import CallError, DataError, SettingError
from nntoolbox.model.configuration import configured, initialised, named_after
from nntoolbox.model.data import first_outputs, is_empty, whole_number, whole_numbers
from nntoolbox.model.design import Design
from nntoolbox.model.net import Network, require_network
from nntoolbox.model.param_checks import text
from nntoolbox.model.problem import paired
from nntoolbox.model.signals import read_signals
from nntoolbox.model.wiring import as_weights, misfit

__all__ = [
    "configure", "unconfigure", "isconfigured", "init", "initlay", "initnw", "initwb", "revert",
    "getwb", "setwb", "getx", "setx", "separatewb", "formwb",
]  # fmt: skip


def _one_side(design: Design, word: str, which: Any) -> tuple[list[int], list[int]]:
    """Return the inputs and the output layers that a word and some numbers stand for."""
    side = text(word, "The side").lower().removesuffix("s")
    if side not in ("input", "output", "target"):
        raise CallError(f"Expected 'inputs' or 'outputs', but got {word!r}.")
    ports = list(range(len(design.inputs)) if side == "input" else design.output_ports)
    chosen = ports if which is None else [k - 1 for k in whole_numbers(which, side, 1)]
    if not set(chosen) <= set(ports):
        raise SettingError(f"The network has no {side} {literal(which)}.")
    return (chosen, []) if side == "input" else ([], chosen)


def configure(net: Network, X: Any, T: Any = None, which: Any = None) -> Network:
    """Take a network's sizes, ranges and processing from data, and initialise it.

    Besides ``configure(net, X, T)`` there are ``configure(net, X)``,
    ``configure(net, "inputs", X)`` and ``configure(net, "outputs", T)``. The last two may be
    followed by the numbers of the inputs, or of the output layers, that the data are for.

    Examples
    --------
    >>> from nntoolbox import feedforwardnet
    >>> configure(feedforwardnet(4), [[0, 1, 2], [5, 3, 1]], [1, 0, 1]).IW[1, 1].shape
    (4, 2)
    """
    design = require_network(net, "configure").design
    inputs, outputs = list(range(len(design.inputs))), list(design.output_ports)
    if isinstance(X, str):
        inputs, outputs = _one_side(design, X, which)
        X, T = (T, None) if inputs else (None, T)
    elif which is not None:
        raise CallError("A fourth argument needs the form configure(net, 'inputs', X, which).")
    x = None if is_empty(X) or not inputs else read_signals(X, "P", [0] * len(inputs))
    t = None if is_empty(T) else read_signals(T, "T", [0] * len(outputs))
    if not (x or t):
        raise DataError("There are no data to configure the network from.")
    if x and t and 2 not in (x.width, t.width):  # two columns may be ranges
        paired(x, t)
    by_input, by_layer = zip(inputs, x.matrices if x else ()), zip(outputs, t.matrices if t else ())
    net = initialised(configured(net, dict(by_input), dict(by_layer)))
    return named_after(net, x, t) if which is None else net


def unconfigure(net: Network, side: str | None = None, which: Any = None) -> Network:
    """Make a network forget its data, so that `train` configures it anew.

    `side` and `which` may pick some ``"inputs"`` or ``"outputs"``, as for `configure`.

    Examples
    --------
    >>> from nntoolbox import fitnet
    >>> net = configure(fitnet(3), [0, 1, 2], [0, 1, 4])
    >>> isconfigured(unconfigure(net))
    False
    """
    result = require_network(net, "unconfigure").copy()
    design = result.design
    everything = range(len(design.inputs)), design.outputs
    inputs, outputs = everything if side is None else _one_side(design, side, which)
    for port in [
        *(result.inputs[j + 1] for j in inputs),
        *(result.outputs[i + 1] for i in outputs),
    ]:
        port.size = 0
    return result


def isconfigured(net: Network) -> bool:
    """Tell whether a network knows the sizes of all its inputs and outputs.

    Examples
    --------
    >>> from nntoolbox import fitnet
    >>> isconfigured(fitnet(3))
    False
    """
    return require_network(net, "isconfigured").design.is_configured


def init(net: Network) -> Network:
    """Return the network with new starting weights. Its processing settings stay.

    Examples
    --------
    >>> from nntoolbox import newff
    >>> net = newff([[0, 1]], [2, 1], ["tansig", "purelin"])
    >>> np.array_equal(getwb(init(net)), getwb(net))
    False
    """
    return initialised(require_network(net, "init"))


def initlay(net: Network) -> Network:
    """Return the network with each layer started by its own `initFcn`, as `init` does.

    Examples
    --------
    >>> from nntoolbox import newp
    >>> initlay(setwb(newp([[0, 1]], 1), [1, 2])).IW[1, 1]
    array([[0.]])
    """
    return init(net)


def _one_layer(net: Network, i: Any, method: str) -> Network:
    draft = require_network(net, method).copy()
    draft.layers[i].initFcn, draft.initFcn = method, "initlay"
    return net.with_weights(initialised(draft, whole_number(i, "The layer", 1) - 1).flat)


def initnw(net: Network, i: int) -> Network:
    """Return the network with layer `i` started by Nguyen and Widrow's method.

    Examples
    --------
    >>> from nntoolbox import newff
    >>> net = newff([[0, 1]], [2, 1], ["tansig", "purelin"])
    >>> abs(initnw(net, 1).IW[1, 1]).round(1)
    array([[5.6],
           [5.6]])
    """
    return _one_layer(net, i, "initnw")


def initwb(net: Network, i: int) -> Network:
    """Return the network with each weight and bias of layer `i` started by its own `initFcn`.

    Examples
    --------
    >>> from nntoolbox import newff
    >>> net = newff([[0, 1]], [2, 1], ["tansig", "purelin"])
    >>> net.biases[1].initFcn = "initzero"
    >>> initwb(net, 1).b[1]
    array([[0.],
           [0.]])
    """
    return _one_layer(net, i, "initwb")


def revert(net: Network) -> Network:
    """Return the network with the weights that the last `init` or `configure` gave it.

    Examples
    --------
    >>> from nntoolbox import newff
    >>> net = newff([[0, 1]], [2, 1], ["tansig", "purelin"])
    >>> np.array_equal(getwb(revert(setwb(net, np.zeros(7)))), getwb(net))
    True
    """
    return require_network(net, "revert").with_weights(net.starting_weights())


def _order(net: Network, function: str) -> Indices:
    return require_network(net, function).design.vector_order[net.release.bias_first]


def getwb(net: Network) -> Array:
    """Return the weights and biases that learn, as one vector.

    The layers come in order, each matrix column by column. A layer's bias comes before its
    weights from R2012b on, and after them in earlier releases.

    Examples
    --------
    >>> from nntoolbox import newlind
    >>> net = newlind([1, 2, 3], [5, 7, 9])
    >>> getwb(net)
    array([3., 2.])
    """
    order = _order(net, "getwb")
    return net.flat[order]


def setwb(net: Network, wb: Any) -> Network:
    """Return the network with the weights and biases of a vector in the order of `getwb`.

    Examples
    --------
    >>> from nntoolbox import newff
    >>> setwb(newff([[0, 1]], [1], ["purelin"]), [10, 2])(3)
    16.0
    """
    order, vector = _order(net, "setwb"), as_weights(wb, "wb")
    if vector.size != len(order) or (vector.ndim > 1 and vector.size not in vector.shape):
        wanted = f"a vector of {len(order)} weights and biases"
        raise misfit(net, f"Expected {wanted}, but got {shape_text(vector.shape)}.")
    flat = net.flat.copy()
    flat[order] = vector.ravel()
    return net.with_weights(flat)


def getx(net: Network) -> Array:
    """The old name of `getwb`.

    Examples
    --------
    >>> from nntoolbox import newlind
    >>> net = newlind([1, 2, 3], [5, 7, 9])
    >>> getx(net)
    array([3., 2.])
    """
    return getwb(net)


def setx(net: Network, x: Any) -> Network:
    """The old name of `setwb`.

    Examples
    --------
    >>> from nntoolbox import newlind
    >>> net = newlind([1, 2, 3], [5, 7, 9])
    >>> setx(net, [0, 10])(2)
    20.0
    """
    return setwb(net, x)


def separatewb(net: Network, wb: Any, *, nargout: int = 3) -> Any:
    """Return ``b, IW, LW``: a vector's values in tables like the network's, counted from 1.

    Examples
    --------
    >>> from nntoolbox import newlind
    >>> net = newlind([1, 2, 3], [5, 7, 9])
    >>> b, IW, LW = separatewb(net, [1, 10])
    >>> IW[1, 1]
    array([[10.]])
    """
    holder = setwb(net, wb)
    return first_outputs([holder.b, holder.IW, holder.LW], nargout, "separatewb")


def formwb(net: Network, b: Any, IW: Any, LW: Any) -> Array:
    """Return the vector for tables of biases and weights: the reverse of `separatewb`.

    Examples
    --------
    >>> from nntoolbox import newlind
    >>> net = newlind([1, 2, 3], [5, 7, 9])
    >>> formwb(net, net.b, net.IW, net.LW)
    array([3., 2.])
    """
    holder = require_network(net, "formwb").copy()
    holder.b, holder.IW, holder.LW = b, IW, LW
    return getwb(holder)
