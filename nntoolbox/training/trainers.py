"""The table of trainers."""

from functools import partial
from typing import Any

from nntoolbox.functions.registry import Registry
from nntoolbox.training import descent, marquardt, sample_order, search_directions
from nntoolbox.training.custom import TrainingFunction
from nntoolbox.training.rule import Trainer
from nntoolbox.training.scg import scaled_conjugate

_RATE = {"lr": 0.01}
_MOMENTUM = {"mc": 0.9}
_ADAPTIVE = _RATE | {"lr_inc": 1.05, "lr_dec": 0.7, "max_perf_inc": 1.04}
_RESILIENT = {"delta0": 0.07, "delt_inc": 1.2, "delt_dec": 0.5, "deltamax": 50.0}
_DAMPED = {"mu": 0.001, "mu_dec": 0.1, "mu_inc": 10.0, "mu_max": 1e10}
_CONJUGATE: dict[str, Any] = {
    "searchFcn": "srchcha",
    "scale_tol": 20.0,
    "alpha": 0.001,
    "beta": 0.1,
    "delta": 0.01,
    "gama": 0.1,
    "low_lim": 0.1,
    "up_lim": 0.5,
    "max_step": 100.0,
    "min_step": 1e-6,
    "bmax": 26.0,
}
_SECANT = _CONJUGATE | {"searchFcn": "srchbac"}

_USUAL = ("gradient", "val_fail")
_SEARCHED = (*_USUAL, "dperf", "tol", "delta", "a")

_fixed, _adaptive = descent.fixed_rate, descent.adaptive_rate
_learning = partial(Trainer, uses_learners=True)
_incremental = partial(_learning, states=(), returns_last=True)

_BUILT_IN = [
    Trainer("trainlm", marquardt.levenberg_marquardt, _DAMPED, ("mu", *_USUAL), least_squares=True),
    Trainer(
        "trainbr",
        marquardt.bayesian,
        _DAMPED | {"mu": 0.005},
        ("mu", "gradient", "gamk", "ssX", "val_fail"),
        least_squares=True,
    ),
    Trainer("trainscg", scaled_conjugate, {"sigma": 5e-5, "lambda": 5e-7}),
    Trainer("trainrp", descent.resilient, _RESILIENT),
    Trainer("traingd", partial(_fixed, momentum=False), _RATE),
    Trainer("traingdm", partial(_fixed, momentum=True), _RATE | _MOMENTUM),
    Trainer("traingda", partial(_adaptive, momentum=False), _ADAPTIVE, (*_USUAL, "lr")),
    Trainer("traingdx", partial(_adaptive, momentum=True), _ADAPTIVE | _MOMENTUM, (*_USUAL, "lr")),
    Trainer("traincgf", search_directions.fletcher_reeves, _CONJUGATE, (*_USUAL, "a")),
    Trainer("traincgp", search_directions.polak_ribiere, _CONJUGATE, (*_USUAL, "a")),
    Trainer("traincgb", search_directions.powell_beale, _CONJUGATE, (*_USUAL, "a")),
    Trainer("trainoss", search_directions.one_step_secant, _SECANT, _SEARCHED),
    Trainer(
        "trainbfg",
        search_directions.quasi_newton,
        _SECANT | {"batch_frag": 0},
        (*_SEARCHED, "resets"),
    ),
    _learning("trainb", sample_order.in_one_batch),
    _incremental("trainc", sample_order.in_cycles, limits=("goal",)),
    _incremental("trainr", partial(sample_order.at_random, trainer="trainr"), states=("val_fail",)),
    _incremental("trains", sample_order.along_time, limits=("goal",)),
    _incremental("trainbu", sample_order.in_one_batch, limits=()),
    _incremental("trainru", partial(sample_order.at_random, trainer="trainru"), limits=()),
]

TRAINERS: Registry[Trainer] = Registry(
    "training function", {trainer.name: trainer for trainer in _BUILT_IN}, TrainingFunction
)
