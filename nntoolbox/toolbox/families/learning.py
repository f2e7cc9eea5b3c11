"""The learning functions with MATLAB's argument list, for training loops written by hand."""

from collections.abc import Callable
from inspect import cleandoc
from types import SimpleNamespace
from typing import Any

import numpy as np

from nntoolbox import releases
from nntoolbox.arrays import Array, shape_text
from nntoolbox.errors import CallError, DataError
from nntoolbox.fields import Struct
from nntoolbox.model.choices import LEARN
from nntoolbox.model.data import as_matrix, first_outputs, is_empty, require_rows
from nntoolbox.toolbox.calls import given_or, published
from nntoolbox.toolbox.queries import answer
from nntoolbox.training.learners import LEARNERS, Block

__all__ = [
    "learngd", "learngdm", "learnp", "learnpn", "learnwh", "learnh",
    "learnhd", "learnis", "learnos",
    "learnk", "learncon", "learnsom", "learnsomb", "learnlv1", "learnlv2",
]  # fmt: skip

_MEANINGS = {
    "P": "The inputs, with samples in columns. For a bias, a row of ones.",
    "N": "The net inputs: minus the distance from each neuron to each sample.",
    "A": "The layer's outputs.",
    "E": "The errors.",
    "gW": "The direction in which the performance falls: minus its gradient.",
    "gA": "For each neuron, the error of its class: E passed back through layer 2's weights.",
    "D": "The distances between the neurons.",
}

_DOC = """Return the change of weights dW by {summary}.

    The arguments are ``W, P, Z, N, A, T, E, gW, gA, D, LP, LS``. Leave those that the rule does
    not use as ``[]``, or give the others by name.

    Parameters
    ----------
    W
        The weights, or a column of biases. It may be ``[]`` if the rule does not use it.
{used}
    LP
        A `Struct` or dict of parameters. The defaults are: {defaults}.
    LS
        The learning state that the last call returned, or nothing at first.
    nargout
        How many of ``dW, LS`` to return.
    """


def _checked(function: str, W: Array, given: dict[str, Any]) -> dict[str, Array]:
    """Return the arguments that a rule uses, as matrices that fit `W` and each other."""
    matrices = {}
    for name, value in given.items():
        if is_empty(value):
            raise CallError(f"{function} needs {name}. {_MEANINGS[name]}")
        rows = W.shape[name == "P"]
        matrices[name] = as_matrix(value, name, rows)[0]
        require_rows(matrices[name], rows, name, f"a W of {shape_text(W.shape)}")
    samples = next(iter(matrices.values())).shape[1]
    for name, matrix in matrices.items():
        columns = {"gW": W.shape[1], "D": len(W)}.get(name, samples)
        if matrix.shape[1] != columns:
            raise DataError(f"{name} is {shape_text(matrix.shape)}, but needs {columns} columns.")
    return matrices


def _stand_in(function: str, given: dict[str, Any]) -> Array:
    """Return zeros for a W that is left out, if the rule's result does not depend on it."""
    if list(given) == ["gW"]:
        return np.zeros(np.shape(given["gW"]))
    if function not in ("learnp", "learnpn", "learnwh", "learnh"):
        raise CallError(f"{function} needs the weights W.")
    inputs, neurons = (len(np.atleast_1d(x)) for x in given.values())
    return np.zeros((neurons, inputs))


def _public(name: str, uses: str, summary: str, example: str) -> Callable[..., Any]:
    learner = LEARNERS[name]

    def learn(
        W: Any,
        P: Any = None,
        Z: Any = None,
        N: Any = None,
        A: Any = None,
        T: Any = None,
        E: Any = None,
        gW: Any = None,
        gA: Any = None,
        D: Any = None,
        LP: Any = None,
        LS: Any = None,
        *,
        nargout: int = 1,
    ) -> Any:
        if isinstance(W, str):
            return answer(name, W, LEARN)
        if word := next((x for x in (P, Z, N, A, T, E, gW, gA, D) if isinstance(x, str)), None):
            raise CallError(f"{name} has no option {word!r}.")
        given = {"P": P, "N": N, "A": A, "E": E, "gW": gW, "gA": gA, "D": D}
        given = {x: given[x] for x in uses.split()}
        W = _stand_in(name, given) if is_empty(W) else W
        weights = as_matrix(W, "W")[0]
        weights = weights.reshape(-1, 1) if name == "learncon" else weights
        signals = _checked(name, weights, given)
        if "gA" in signals:  # a class's error is 0 if it rightly won, and 1 if it should have won
            errors = signals.pop("gA")
            signals["T"] = (errors >= 0 if name == "learnlv1" else errors > 0).astype(float)
        if not (is_empty(LS) or isinstance(LS, Struct | dict)):
            raise CallError(f"LS must be the second output of an earlier {name}, or left out.")
        block = Block(weights, **signals, state=dict(given_or(LS, {})))
        release = releases.current()
        choice = LEARN.assign(LEARN.choose(name, release), given_or(LP, {}), release)
        change = learner.rule(block, SimpleNamespace(**choice.param))
        results = [change.reshape(np.shape(W)).copy(), Struct(block.state)]
        return first_outputs(results, nargout, name)

    used = "\n".join(f"    {x}\n        {_MEANINGS[x]}" for x in uses.split())
    defaults = ", ".join(f"{x} {value}" for x, value in learner.defaults.items()) or "none"
    doc = cleandoc(_DOC.format(summary=summary, used=used, defaults=defaults))
    return published(learn, name, f"{doc}\n", example)


learngd = _public(
    "learngd",
    "gW",
    "gradient descent: lr·gW",
    """
    >>> learngd([], gW=[[1, -2]])
    array([[ 0.01, -0.02]])
    """,
)
learngdm = _public(
    "learngdm",
    "gW",
    "descent with momentum: mc·dW + (1 − mc)·lr·gW",
    """
    >>> learngdm([], gW=[[1, -2]])
    array([[ 0.01, -0.02]])
    """,
)
learnp = _public(
    "learnp",
    "P E",
    "the perceptron rule: E·Pᵀ",
    """
    >>> learnp([], [[2], [2]], E=[[1]]).round(3)
    array([[2., 2.]])
    """,
)
learnpn = _public(
    "learnpn",
    "P E",
    "the normalised perceptron rule: e·pᵀ/√(1 + ‖p‖²)",
    """
    >>> learnpn([], [[2], [2]], E=[[1]]).round(3)
    array([[0.667, 0.667]])
    """,
)
learnwh = _public(
    "learnwh",
    "P E",
    "the Widrow-Hoff rule: lr·E·Pᵀ",
    """
    >>> learnwh([], [[2], [2]], E=[[1]]).round(3)
    array([[0.02, 0.02]])
    """,
)
learnh = _public(
    "learnh",
    "P A",
    "Hebb's rule: lr·A·Pᵀ",
    """
    >>> learnh([], [[1], [2]], A=[[1]])
    array([[0.01, 0.02]])
    """,
)
learnhd = _public(
    "learnhd",
    "P A",
    "Hebb's rule with decay: lr·A·Pᵀ − dr·W",
    """
    >>> learnhd([[1, 1]], [[1], [2]], A=[[1]]).round(3)
    array([[0.09, 0.19]])
    """,
)
learnis = _public(
    "learnis",
    "P A",
    "the instar rule: a neuron's row moves by lr·a·(p − w)",
    """
    >>> learnis([[1, 1]], [[2], [3]], A=[[0.5]])
    array([[0.005, 0.01 ]])
    """,
)
learnos = _public(
    "learnos",
    "P A",
    "the outstar rule: an input's column moves by lr·p·(a − w)",
    """
    >>> learnos([[1], [1]], [[0.5]], A=[[2], [3]])
    array([[0.005],
           [0.01 ]])
    """,
)
learnk = _public(
    "learnk",
    "P A",
    "Kohonen's rule: the winner moves by lr·(p − w)",
    """
    >>> learnk([[0, 0]], [[1], [2]], A=[[1]])
    array([[0.01, 0.02]])
    """,
)
learncon = _public(
    "learncon",
    "A",
    "conscience: a neuron's bias grows while it seldom wins",
    """
    >>> learncon([[5], [5]], A=[[1], [0]]).round(3)
    array([[-0.004],
           [ 0.005]])
    """,
)
learnsom = _public(
    "learnsom",
    "P A D",
    "moving the winner and its neighbours to the sample",
    """
    >>> learnsom([[0], [1]], [[2]], A=[[0], [1]], D=[[0, 1], [1, 0]]).round(3)
    array([[0.9],
           [0.9]])
    """,
)
learnsomb = _public(
    "learnsomb",
    "P A D",
    "moving each neuron to its neighbourhood's mean sample",
    """
    >>> learnsomb([[0], [1]], [[2]], A=[[0], [1]], D=[[0, 1], [1, 0]]).shape
    (2, 1)
    """,
)
learnlv1 = _public(
    "learnlv1",
    "P A gA",
    "LVQ1: the winner moves to the sample, or away if wrong",
    """
    >>> learnlv1([[0], [1]], [[2]], A=[[0], [1]], gA=[[0], [0]])
    array([[0.  ],
           [0.01]])
    """,
)
learnlv2 = _public(
    "learnlv2",
    "P N gA",
    "LVQ2.1: the two nearest neurons move their border",
    """
    >>> learnlv2([[0], [1]], [[0.45]], N=[[-0.45], [-0.55]], gA=[[-1], [1]]).round(4)
    array([[-0.0045],
           [-0.0055]])
    """,
)
