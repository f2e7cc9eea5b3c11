"""What a function says about itself, as in ``tansig("name")`` or ``trainlm("pdefaults")``."""

from collections.abc import Mapping
from typing import Any

from nntoolbox import releases
from nntoolbox.fields import Struct
from nntoolbox.model.choices import ChoiceKind
from nntoolbox.options import choose

_TITLES = {
    "tansig": "Symmetric Sigmoid",
    "logsig": "Logarithmic Sigmoid",
    "purelin": "Linear",
    "poslin": "Positive Linear",
    "satlin": "Positive Saturating Linear",
    "satlins": "Symmetric Saturating Linear",
    "hardlim": "Positive Hard Limit",
    "hardlims": "Symmetric Hard Limit",
    "tribas": "Triangular Basis",
    "radbas": "Radial Basis",
    "radbasn": "Radial Basis Normalized",
    "softmax": "Soft Max",
    "compet": "Competitive",
    "netinv": "Inverse",
    "elliotsig": "Elliot Sigmoid",
    "elliot2sig": "Elliot 2 Sigmoid",
    "trainlm": "Levenberg-Marquardt",
    "trainbr": "Bayesian Regularization",
    "trainscg": "Scaled Conjugate Gradient",
    "trainrp": "RProp",
    "traingd": "Gradient Descent",
    "traingdm": "Gradient Descent with Momentum",
    "traingda": "Gradient Descent with Adaptive Learning Rate",
    "traingdx": "Gradient Descent with Momentum & Adaptive LR",
    "traincgf": "Conjugate Gradient with Fletcher-Reeves Restarts",
    "traincgp": "Conjugate Gradient with Polak-Ribiere Restarts",
    "traincgb": "Conjugate Gradient with Beale-Powell Restarts",
    "trainbfg": "BFGS Quasi-Newton",
    "trainoss": "One Step Secant",
    "trainb": "Batch Weight/Bias Rule",
    "trainc": "Cyclical Weight/Bias Rule",
    "trainr": "Random Weight/Bias Rule",
    "trains": "Sequential Weight/Bias Rule",
    "trainbu": "Batch Unsupervised Weight/Bias Rule",
    "trainru": "Random Unsupervised Weight/Bias Rule",
    "mse": "Mean Squared Error",
    "sse": "Sum Squared Error",
    "mae": "Mean Absolute Error",
    "sae": "Sum Absolute Error",
    "msereg": "Mean Squared Error with Regularization",
    "crossentropy": "Cross-Entropy",
    "mapminmax": "Map Minimum and Maximum",
    "mapstd": "Map Mean and Standard Deviation",
    "removeconstantrows": "Remove Constants",
    "removerows": "Remove Rows",
    "fixunknowns": "Fix Unknowns",
    "processpca": "Principal Component Analysis",
    "dividerand": "Random",
    "divideblock": "Block",
    "divideint": "Interleaved",
    "divideind": "Index",
    "dividetrain": "Training Only",
}


def title_of(name: str) -> str:
    """Return a function's name in words, if it has one."""
    return _TITLES.get(name, name)


def answer(name: str, query: str, kind: ChoiceKind | None, more: Mapping[str, Any] = {}) -> Any:
    """Answer one of the queries that all functions take, or one of `more`."""
    defaults = Struct(kind.defaults(name, releases.current()) if kind else {})
    answers = {
        "name": title_of(name),
        **dict.fromkeys(["pdefaults", "fpdefaults", "defaultParam"], defaults),
        **dict.fromkeys(["pnames", "fpnames"], defaults.keys()),
        **more,
    }
    return answers[choose(name, query, answers)]
