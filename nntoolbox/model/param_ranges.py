"""The values that each function's parameters may take."""

from collections.abc import Mapping
from typing import Any

from nntoolbox.functions.division import POSITIONS, RATIOS
from nntoolbox.model.data import whole_number
from nntoolbox.model.param_checks import (
    Check,
    count,
    finite,
    flag,
    fraction,
    growth,
    interval,
    limit,
    non_negative,
    one_of,
    positions,
    positive,
    strict_growth,
)
from nntoolbox.training.line_search import SEARCHES
from nntoolbox.training.rule import Trainer

Checks = dict[str, Check]

_STOPPING: Checks = {
    **dict.fromkeys(["epochs", "max_fail"], count),
    **dict.fromkeys(["goal", "time", "min_grad"], limit),
    **dict.fromkeys(["showWindow", "showCommandLine"], flag),
    "show": interval,
}
_RATE: Checks = {"lr": non_negative}
_MOMENTUM = _RATE | {"mc": fraction}
_ADAPTIVE = _RATE | {"lr_inc": growth, "lr_dec": fraction, "max_perf_inc": growth}
_DAMPED: Checks = {"mu": positive, "mu_dec": fraction, "mu_inc": strict_growth, "mu_max": limit}
_SEARCH: Checks = {
    "searchFcn": lambda value, _: SEARCHES.choose(value),
    **dict.fromkeys(["alpha", "beta", "gama", "low_lim", "up_lim"], fraction),
    **dict.fromkeys(["scale_tol", "delta"], positive),
    **dict.fromkeys(["max_step", "bmax"], limit),
    "min_step": non_negative,
}
_PASSES: Checks = {"passes": whole_number}

_TRAINERS: dict[str, Checks] = {
    **dict.fromkeys(["trainlm", "trainbr"], _DAMPED),
    "trainscg": {"sigma": positive, "lambda": non_negative},
    "trainrp": {"delta0": positive, "delt_inc": growth, "delt_dec": fraction, "deltamax": limit},
    "traingd": _RATE,
    "traingdm": _MOMENTUM,
    "traingda": _ADAPTIVE,
    "traingdx": _ADAPTIVE | _MOMENTUM,
    **dict.fromkeys(["traincgf", "traincgp", "traincgb", "trainoss"], _SEARCH),
    "trainbfg": _SEARCH | {"batch_frag": non_negative},
    **{name: {} for name in ("trainb", "trainc", "trainr", "trainbu", "trainru")},
    "trains": _PASSES,  # as an adapt function
}
_LEARNERS: dict[str, Checks] = {
    **dict.fromkeys(["learngd", "learnwh", "learnh", "learnis", "learnos"], _RATE),
    **dict.fromkeys(["learnk", "learncon", "learnlv1"], _RATE),
    "learngdm": _MOMENTUM,
    "learnhd": _RATE | {"dr": fraction},
    "learnlv2": _RATE | {"window": fraction},
    "learnsom": {
        "order_steps": count,
        **dict.fromkeys(["order_lr", "tune_lr", "tune_nd"], non_negative),
    },
    "learnsomb": {"init_neighborhood": non_negative, "steps": positive},
}
_PERFORMANCE: Checks = {
    "regularization": fraction,
    "normalization": one_of("none", "standard", "percent"),
}
_BY_FUNCTION: dict[str, Checks] = {
    **{name: _STOPPING | own for name, own in _TRAINERS.items()},
    **_LEARNERS,
    **dict.fromkeys(["mse", "sse", "mae", "sae", "crossentropy"], _PERFORMANCE),
    "msereg": {"ratio": fraction},
    **dict.fromkeys(
        ["dividerand", "divideblock", "divideint"], dict.fromkeys(RATIOS, non_negative)
    ),
    "divideind": dict.fromkeys(POSITIONS, positions),
    "mapminmax": {"ymin": finite, "ymax": finite},
    "mapstd": {"ymean": finite, "ystd": positive},
    "removeconstantrows": {"max_range": non_negative},
    "removerows": {"ind": positions},
    "processpca": {"maxfrac": fraction},
}


def checks_of(fcn: Any) -> Mapping[str, Check]:
    """Return the check for each parameter of a function. A user's own parameters have none."""
    if isinstance(fcn, Trainer):
        return {name: check for name, check in _STOPPING.items() if name not in fcn.own}
    return _BY_FUNCTION.get(fcn, {})
