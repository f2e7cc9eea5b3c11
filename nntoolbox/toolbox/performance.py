"""The performance functions, as users call them."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from nntoolbox import releases
from nntoolbox.errors import CallError
from nntoolbox.fields import Struct
from nntoolbox.functions.performance import PERFORMANCES
from nntoolbox.model.choices import PERFORM
from nntoolbox.model.data import as_array
from nntoolbox.model.measuring import measure, read_pair
from nntoolbox.model.net import Network, require_network
from nntoolbox.model.options import split_pairs
from nntoolbox.model.signals import Signals
from nntoolbox.toolbox.calls import published

__all__ = ["perform", "mse", "sse", "mae", "sae", "msereg", "crossentropy"]

_FORMS = """

The forms are ``{name}(E)`` on errors, ``{name}(T, Y)``, and ``{name}(net, T, Y, EW)``.
NaN is left out. The parameters ({own}) may follow as pairs, keywords or one struct.
"""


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
    sizes = require_network(net, "perform").design.output_sizes
    targets, y = read_pair(T, Y, sum(sizes))
    return measure(net.setup.perform, net.release, targets, y, EW, net)


def _public(name: str, doc: str) -> Callable[..., float]:
    own = dict.fromkeys(PERFORMANCES[name].defaults)

    def function(*arguments: Any, **keywords: Any) -> float:
        structs = [dict(x) for x in arguments if isinstance(x, Struct | Mapping)]
        net = next((x for x in arguments if isinstance(x, Network)), None)
        rest = [x for x in arguments if not isinstance(x, Struct | Mapping | Network)]
        keywords = {k: x for struct in structs for k, x in struct.items()} | keywords
        call = split_pairs(name, rest, keywords, ["T", "Y", "EW"], own)
        if call["T"] is None:
            raise CallError(f"Expected {name}(E), {name}(T, Y) or {name}(net, T, Y).")

        release = net.release if net else releases.current()
        param = {x: call[x] for x in own if call[x] is not None}
        takes_outputs = release.second_argument_is_output or (net and arguments[0] is net)
        if call["Y"] is not None and takes_outputs:
            targets, y = read_pair(call["T"], call["Y"], sum(net.design.output_sizes) if net else 0)
        else:
            errors = np.atleast_2d(as_array(call["T"], "E"))
            targets, y = Signals([errors], 1, errors.shape[1], "matrix"), np.zeros(errors.shape)
            if call["Y"] is not None and name == "msereg":  # the old form, with the weights
                param.setdefault("ratio", PERFORMANCES[name].defaults["ratio"])
                return param["ratio"] * mse(errors) + (1 - param["ratio"]) * mse(call["Y"])
        if net and name == "msereg" and net.performFcn == name:
            param = dict(net.performParam) | param
        if net and name == "crossentropy":  # MATLAB's published figure has no term for weights
            net = net.holding(np.zeros(len(net.flat)))
        return measure(PERFORM.choose(name, release, **param), release, targets, y, call["EW"], net)

    return published(function, name, doc + _FORMS.format(name=name, own=", ".join(own)))


mse = _public("mse", "The mean of the squared errors.")
sse = _public("sse", "The sum of the squared errors.")
mae = _public("mae", "The mean of the absolute errors.")
sae = _public("sae", "The sum of the absolute errors.")
msereg = _public("msereg", "`ratio` times `mse`, plus the rest times the mean squared weight.")
crossentropy = _public("crossentropy", "The mean of −t·ln(y); with one row, of both classes.")
