"""Each trainer as a function, which can be called or stand in for its name."""

from collections.abc import Callable
from textwrap import fill, indent
from typing import Any

from nntoolbox.fields import summary
from nntoolbox.model.choices import TRAIN
from nntoolbox.model.net import Network, require_network
from nntoolbox.toolbox.calls import published
from nntoolbox.toolbox.queries import answer, title_of
from nntoolbox.toolbox.train_sim import train
from nntoolbox.training.trainers import TRAINERS

__all__ = [
    "trainlm", "trainbr", "trainscg", "trainrp", "traingd", "traingdm", "traingda", "traingdx",
    "traincgf", "traincgp", "traincgb", "trainbfg", "trainoss",
    "trainb", "trainc", "trainr", "trains", "trainbu", "trainru",
]  # fmt: skip


_MEANINGS = {
    "lr": "The learning rate.",
    "mc": "The momentum constant.",
    "lr_inc": "The factor of lr after a step that lowers the error.",
    "lr_dec": "The factor of lr after a step that is taken back.",
    "max_perf_inc": "A step is taken back if it multiplies the error by more than this.",
    "mu": "The first μ.",
    "mu_dec": "The factor of μ after a step that succeeds.",
    "mu_inc": "The factor of μ after a step that fails.",
    "mu_max": "Training stops when μ reaches this.",
    "sigma": "The length of the trial step that measures the curvature.",
    "lambda": "The first λ.",
    "delta0": "The first step of each weight.",
    "delt_inc": "The factor of a step while its slope keeps its sign.",
    "delt_dec": "The factor of a step when its slope changes sign.",
    "deltamax": "The longest step.",
    "searchFcn": "The line search: srchcha (cubics), srchbac (backtracking), srchgol (golden "
    "section), srchbre (Brent's method) or srchhyb (halving and cubics).",
    "scale_tol": "The search's tolerance is delta divided by this.",
    "alpha": "How much the error must fall, as a share of what the slope promises.",
    "beta": "How much of the slope may be left at the end of a search.",
    "delta": "The first trial step.",
    "gama": "The least share by which srchcha narrows its interval.",
    "low_lim": "The least factor by which srchbac shortens a step.",
    "up_lim": "The greatest such factor.",
    "max_step": "The longest step of srchbac.",
    "min_step": "The shortest step of srchbac.",
    "bmax": "The longest interval that a search brackets.",
    "batch_frag": "Not used.",
}

_DOC = """{title}.

{method}

Choose it with ``net.trainFcn = "{name}"``, or call it as you would `train`. It stops at the
limits {limits} of `trainParam`.
{parameters}
References
----------
{source}
"""
_EXAMPLE = """
>>> from nntoolbox import {constructor}
>>> net = {constructor}(2)
>>> net.trainFcn = "{name}"
>>> net.trainParam.epochs = 2
>>> net, tr = {name}(net, [-2, -1, 0, 1, 2]{targets})
>>> tr.trainFcn, tr.num_epochs
('{name}', 2)
"""


def _documented(name: str, method: str, source: str) -> tuple[str, str]:
    trainer = TRAINERS[name]
    own = "".join(
        f"trainParam.{x} = {summary(value)}\n{indent(fill(_MEANINGS[x], 92), '    ')}\n"
        for x, value in trainer.own.items()
    )
    doc = _DOC.format(
        name=name,
        title=title_of(name),
        method=fill(method, 96),
        limits=", ".join(f"`{x}`" for x in ("epochs", "time", *trainer.limits)),
        parameters=own and f"\nParameters\n----------\n{own}",
        source=fill(source, 96),
    )
    constructor, targets = (
        ("fitnet", ", [4, 1, 0, 1, 4]") if trainer.limits else ("competlayer", "")
    )
    return doc, _EXAMPLE.format(name=name, constructor=constructor, targets=targets)


def _public(name: str, method: str, source: str) -> Callable[..., Any]:
    def function(net: Network | str, *arguments: Any, **keywords: Any) -> Any:
        if isinstance(net, str) and not arguments:
            return answer(name, net, TRAIN)
        net = require_network(net, name).copy()
        if net.trainFcn != name:
            net.trainFcn = name
        return train(net, *arguments, **keywords)

    vars(function)["__wrapped__"] = train  # whose signature `help` then shows
    return published(function, name, *_documented(name, method, source))


_TEXTBOOK = "Hagan, Demuth and Beale (1996), Neural Network Design."
_KOHONEN = "Kohonen (1989), Self-Organization and Associative Memory."
_VOGL = "Vogl, Mangis, Rigler, Zink and Alkon (1988), Biological Cybernetics 59, 257-263."
_RUMELHART = "Rumelhart, Hinton and Williams (1986), Nature 323, 533-536."
_ALONG = "Each epoch searches along a direction p. With g the gradient and y its last change,"

trainlm = _public(
    "trainlm",
    "Solve (JᵀJ + μI)Δw = Jᵀe, raising μ until the error falls. J is the Jacobian of the outputs, "
    "and e the errors. From R2012b, under mse, JᵀJ and Jᵀe are divided by the number of errors. "
    "It is the quickest trainer up to some hundreds of weights.",
    "Hagan and Menhaj (1994), IEEE Transactions on Neural Networks 5, 989-993.",
)
trainbr = _public(
    "trainbr",
    "Take the steps of `trainlm` on β·eᵀe + α·wᵀw. At each epoch α = γ/(2·wᵀw) and "
    "β = (n − γ)/(2·eᵀe), for n errors and γ effective weights. It resists overfitting without a "
    "validation set.",
    "MacKay (1992), Neural Computation 4, 415-447. Foresee and Hagan (1997), Gauss-Newton "
    "approximation to Bayesian learning.",
)
trainscg = _public(
    "trainscg",
    "Step along conjugate directions p by −pᵀg/(pᵀHp + λ·pᵀp), with no line search. The curvature "
    "pᵀHp comes from a second gradient, and λ rises while the step predicts badly. It suits large "
    "networks.",
    "Møller (1993), Neural Networks 6, 525-533.",
)
trainrp = _public(
    "trainrp",
    "Δw = −δ·sign(g), where g is the gradient and each weight has its own step δ.",
    "Riedmiller and Braun (1993), A direct adaptive method for faster backpropagation learning.",
)
traingd = _public("traingd", "Δw = −lr·g, where g is the gradient.", _RUMELHART)
traingdm = _public("traingdm", "Δw ← mc·Δw − (1 − mc)·lr·g, where g is the gradient.", _RUMELHART)
traingda = _public(
    "traingda", "Δw = −lr·g, where g is the gradient. lr rises on gains and falls on losses.", _VOGL
)
traingdx = _public("traingdx", "Δw ← mc·Δw − (1 − mc)·lr·g, with the rate of `traingda`.", _VOGL)
traincgf = _public(
    "traincgf",
    f"{_ALONG} p ← −g + p·‖g‖²/‖g − y‖².",
    "Fletcher and Reeves (1964), The Computer Journal 7, 149-154.",
)
traincgp = _public(
    "traincgp",
    f"{_ALONG} p ← −g + p·yᵀg/‖g − y‖².",
    "Polak and Ribière (1969), Note sur la convergence de méthodes de directions conjuguées.",
)
traincgb = _public(
    "traincgb",
    f"{_ALONG} p ← −g + p·yᵀg/yᵀp, plus a like term for the direction of the last restart. "
    "It restarts when |(g − y)ᵀg| ≥ 0.2·‖g‖².",
    "Powell (1977), Mathematical Programming 12, 241-254.",
)
trainbfg = _public(
    "trainbfg",
    f"{_ALONG} p = −H⁻¹g. After a step s, H ← H + yyᵀ/yᵀs − HssᵀH/sᵀHs.",
    "Dennis and Schnabel (1983), Numerical Methods for Unconstrained Optimization and Nonlinear "
    "Equations.",
)
trainoss = _public(
    "trainoss",
    f"{_ALONG} p = −g + A·s + B·y. Here s is the last step, B = sᵀg/sᵀy and "
    "A = yᵀg/sᵀy − (1 + yᵀy/sᵀy)·B. It is `trainbfg` without a matrix.",
    "Battiti (1992), Neural Computation 4, 141-166.",
)

_LEARNS = "W ← W + dW, with dW from each weight's `learnFcn` and `learnParam`,"

trainb = _public("trainb", f"{_LEARNS} once an epoch, for all the samples.", _TEXTBOOK)
trainc = _public("trainc", f"{_LEARNS} after each sample, in their order.", _TEXTBOOK)
trainr = _public("trainr", f"{_LEARNS} after each sample, in random order.", _TEXTBOOK)
trains = _public("trains", f"{_LEARNS} after each time step.", _TEXTBOOK)
trainbu = _public("trainbu", f"{_LEARNS} once an epoch. It takes no targets.", _KOHONEN)
trainru = _public("trainru", f"{_LEARNS} as `trainr`, but it takes no targets.", _KOHONEN)
