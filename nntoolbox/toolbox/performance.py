"""The performance functions, as users call them."""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from nntoolbox import releases
from nntoolbox.arrays import Array
from nntoolbox.errors import CallError, warn
from nntoolbox.fields import Struct
from nntoolbox.functions.performance import PERFORMANCES, Performance
from nntoolbox.model.choices import PERFORM
from nntoolbox.model.data import as_array
from nntoolbox.model.net import Network, require_network
from nntoolbox.model.performance import measure, read_pair
from nntoolbox.model.signals import Signals
from nntoolbox.options import split_pairs
from nntoolbox.toolbox.calls import published
from nntoolbox.toolbox.queries import answer

__all__ = ["perform", "mse", "sse", "mae", "sae", "msereg", "crossentropy"]

_FORMS = """

Call it as {short}, or as ``{name}(net, T, Y, EW)``, which its parameters
({own}) may follow as pairs, keywords or one struct. NaN is left out.
"""
_SHORT_FORMS = {
    "msereg": "``msereg(E, net)`` or ``msereg(E, weights)``",
    "crossentropy": "``crossentropy(T, Y)``",
}


def perform(net: Network, T: Any, Y: Any, EW: Any = None) -> float:
    """Return the performance of outputs `Y`, by the network's `performFcn` and `performParam`.

    Elements where `T` or `Y` is NaN are left out, so ``T * tr.testMask[0]`` picks the test set.
    `EW` are error weights, as for `train`.

    Examples
    --------
    >>> from nntoolbox import feedforwardnet
    >>> perform(feedforwardnet(), [1, 2, np.nan], [1, 4, 9])
    2.0
    """
    targets, y = read_pair(T, Y, require_network(net, "perform").design)
    return measure(net.setup.perform, net.release, targets, y, EW, net)


def _as_errors(name: str, E: Any, second: Any) -> tuple[Signals, Array]:
    """Return errors as targets, with outputs of 0. Old releases ignore a `second` argument."""
    if name == "crossentropy":
        raise CallError("crossentropy needs both targets and outputs: crossentropy(T, Y).")
    errors = np.atleast_2d(as_array(E, "E"))
    if second is not None and np.size(second) == errors.size:
        warn(f"Before R2010b, {name}(T, Y) takes T for the errors. Write {name}(T - Y).")
    return Signals([errors], 1, errors.shape[1], "matrix"), np.zeros(errors.shape)


def _in_any_form(name: str, arguments: Sequence[Any], keywords: dict[str, Any]) -> float:
    defaults = PERFORMANCES[name].defaults
    structs = [dict(x) for x in arguments if isinstance(x, Struct | Mapping)]
    net = next((x for x in arguments if isinstance(x, Network)), None)
    rest = [x for x in arguments if not isinstance(x, Struct | Mapping | Network)]
    keywords = {k: x for struct in structs for k, x in struct.items()} | keywords
    call = split_pairs(name, rest, keywords, ["T", "Y", "EW"], dict.fromkeys(defaults))
    T, Y = call["T"], call["Y"]
    if T is None:
        raise CallError(f"Expected {name}(E), {name}(T, Y) or {name}(net, T, Y).")

    release = net.release if net else releases.current()
    given = {x: call[x] for x in defaults if call[x] is not None}
    if net and net.performFcn == name == "msereg":
        given = dict(net.performParam) | given
    choice = PERFORM.choose(name, release, **given)
    if name == "msereg" and not net and Y is not None:  # msereg(E, weights)
        return choice.param["ratio"] * mse(T) + (1 - choice.param["ratio"]) * mse(Y)
    if not net and (name == "msereg" or choice.param != defaults):
        raise CallError(f"{name} needs the network for its parameters: {name}(net, T, Y, ...).")

    takes_outputs = release.second_argument_is_output or (net and arguments[0] is net)
    if Y is not None and (takes_outputs or name == "crossentropy"):
        targets, y = read_pair(T, Y, net.design if net else None)
    else:
        targets, y = _as_errors(name, T, Y)
    if net and name == "crossentropy":  # MATLAB's published figure has no term for weights
        net = net.with_weights(np.zeros(len(net.flat)))
    return measure(choice, release, targets, y, call["EW"], net)


@np.errstate(all="ignore")
def _of_errors(performance: Performance, E: Array) -> float:
    """The short way, since swarm scripts make this call thousands of times. NaN gives NaN."""
    total = performance.loss(E, np.zeros(E.shape), None, np.empty(E.shape))
    return performance.shares(E.size, 0)[0] * float(total)


def _public(name: str, doc: str, example: str) -> Callable[..., float]:
    performance, takes_errors_alone = PERFORMANCES[name], name not in ("msereg", "crossentropy")

    def function(*arguments: Any, **keywords: Any) -> float:
        is_one_array = len(arguments) == 1 and type(arguments[0]) is np.ndarray and not keywords
        if is_one_array and takes_errors_alone:
            value = _of_errors(performance, as_array(arguments[0], "E"))
            if not math.isnan(value):
                return value
        if len(arguments) == 1 and isinstance(arguments[0], str):
            return answer(name, arguments[0], PERFORM)
        return _in_any_form(name, arguments, keywords)

    short = _SHORT_FORMS.get(name, f"``{name}(E)`` on errors or ``{name}(T, Y)``")
    forms = _FORMS.format(name=name, short=short, own=", ".join(performance.defaults))
    return published(function, name, doc + forms, example)


mse = _public(
    "mse",
    "The mean of the squared errors.",
    """
    >>> mse([1, -3]), mse([1, 2], [0, 5])
    (5.0, 5.0)
    """,
)
sse = _public(
    "sse",
    "The sum of the squared errors.",
    """
    >>> sse([1, -3])
    10.0
    """,
)
mae = _public(
    "mae",
    "The mean of the absolute errors.",
    """
    >>> mae([1, -3])
    2.0
    """,
)
sae = _public(
    "sae",
    "The sum of the absolute errors.",
    """
    >>> sae([1, -3])
    4.0
    """,
)
msereg = _public(
    "msereg",
    "`ratio` times `mse`, plus the rest times the mean squared weight.",
    """
    >>> round(msereg([1, -3], [2, 2]), 6)
    4.9
    """,
)
crossentropy = _public(
    "crossentropy",
    "The mean of −t·ln(y); with one row, of both classes.",
    """
    >>> round(crossentropy([[1], [0]], [[0.5], [0.5]]), 4)
    0.3466
    """,
)
