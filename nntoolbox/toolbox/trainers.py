"""Each trainer as a function, which can be called or stand in for its name."""

from collections.abc import Callable
from typing import Any

from nntoolbox.fields import summary
from nntoolbox.model.net import Network, require_network
from nntoolbox.toolbox.calls import published
from nntoolbox.toolbox.train_sim import train
from nntoolbox.training.trainers import TRAINERS

__all__ = [
    *("trainlm", "trainbr", "trainscg", "trainrp", "traingd", "traingdm", "traingda", "traingdx"),
    *("traincgf", "traincgp", "traincgb", "trainbfg", "trainoss"),
    *("trainb", "trainc", "trainr", "trains", "trainbu", "trainru"),
]


def _public(name: str, doc: str) -> Callable[..., Any]:
    def function(net: Network, *arguments: Any, nargout: int = 1, **keywords: Any) -> Any:
        net = require_network(net, name).copy()
        if net.trainFcn != name:
            net.trainFcn = name
        return train(net, *arguments, nargout=nargout, **keywords)

    own = ", ".join(f"`{x}` = {summary(value)}" for x, value in TRAINERS[name].own.items())
    return published(function, name, f"{doc}\n\nIts own `trainParam`: {own}." if own else doc)


trainlm = _public(
    "trainlm",
    "Levenberg-Marquardt: solve (JᵀJ + μI)Δ = Jᵀe, raising μ until the error falls.\n\n"
    "It is the quickest up to some hundreds of weights. From R2012b, under mse, JᵀJ and Jᵀe are "
    "divided by the number of errors.",
)
trainbr = _public(
    "trainbr",
    "Levenberg-Marquardt on β·eᵀe + α·wᵀw, with α and β estimated at each epoch (MacKay, 1992)."
    "\n\nIt resists overfitting without a validation set.",
)
trainscg = _public("trainscg", "Scaled conjugate gradients (Møller, 1993), for large networks.")
trainrp = _public("trainrp", "Rprop: each weight steps by its own size, against its slope's sign.")
traingd = _public("traingd", "Gradient descent: Δ = −lr·g.")
traingdm = _public("traingdm", "Gradient descent with momentum: Δ ← mc·Δ − (1 − mc)·lr·g.")
traingda = _public("traingda", "Gradient descent whose rate rises on gains, and falls on losses.")
traingdx = _public("traingdx", "The momentum of `traingdm` with the adaptive rate of `traingda`.")
traincgf = _public(
    "traincgf",
    "Conjugate gradients with Fletcher and Reeves's update.\n\n"
    "Here and in the next four, `searchFcn` names the line search: srchcha (cubics), srchbac "
    "(backtracking), srchgol (golden section), srchbre (Brent's method) or srchhyb (halving and "
    "cubics in turn).",
)
traincgp = _public("traincgp", "Conjugate gradients with Polak and Ribière's update.")
traincgb = _public("traincgb", "Conjugate gradients with Powell and Beale's restarts.")
trainbfg = _public("trainbfg", "The BFGS quasi-Newton method.")
trainoss = _public("trainoss", "The one-step secant method, a BFGS that keeps no matrix.")
trainb = _public("trainb", "Apply each weight's `learnFcn` once an epoch, to all the samples.")
trainc = _public("trainc", "Apply each weight's `learnFcn` after each sample, in their order.")
trainr = _public("trainr", "Apply each weight's `learnFcn` after each sample, in random order.")
trains = _public("trains", "Apply each weight's `learnFcn` after each time step.")
trainbu = _public("trainbu", "`trainb` without targets.")
trainru = _public("trainru", "`trainr` without targets.")
