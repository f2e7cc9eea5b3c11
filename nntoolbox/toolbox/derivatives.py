"""Derivatives of a whole network, and the old functions for those of its parts."""

from collections.abc import Callable
from typing import Any

import numpy as np

from nntoolbox import releases
from nntoolbox.arrays import Array
from nntoolbox.cells import Cell
from nntoolbox.errors import CallError
from nntoolbox.functions.performance import performance_for
from nntoolbox.model.choices import PERFORM
from nntoolbox.model.data import as_array
from nntoolbox.model.net import Network, require_network
from nntoolbox.model.param_checks import text
from nntoolbox.model.problem import EVERYTHING, Given, Problem, read_data
from nntoolbox.model.simulation import outputs_for
from nntoolbox.options import choose
from nntoolbox.toolbox.calls import each_element, given_or, published
from nntoolbox.toolbox.matrices import gdivide
from nntoolbox.toolbox.weights import getwb

__all__ = [
    "defaultderiv", "staticderiv", "bttderiv", "fpderiv", "num2deriv", "num5deriv",
    "dmse", "dsse", "dmae", "dmsereg", "ddotprod", "dnetsum", "dnetprod",
]  # fmt: skip

Stencil = dict[float, float]  # the factor of the value at each shift of a weight

_TWO_POINTS: Stencil = {0: -1e7, 1e-7: 1e7}
_FIVE_POINTS: Stencil = {k * 1e-3: x / 12e-3 for k, x in [(-2, 1), (-1, -8), (1, 8), (2, -1)]}

_DOC = """Return a network's derivatives, {how}.

``{name}("dperf_dwb", net, X, T)`` is the gradient of the performance, in the order of `getwb`.
``{name}("de_dwb", net, X, T)`` is the Jacobian of the errors T − Y. It has a row for each
weight, and a column for each output of each sample of each time step. `Xi`, `Ai` and `EW` are
as for `train`.
"""
_EXAMPLE = """
>>> from nntoolbox import newlind
>>> {name}("de_dwb", newlind([1, 2], [3, 5]), [1, 2, 4], [3, 5, 9]).round(3)
array([[-1., -1., -1.],
       [-1., -2., -4.]])
"""


def _differences(function: Callable[[Array], Any], w: Array, stencil: Stencil) -> Array:
    def along(k: int) -> Any:
        direction = np.arange(len(w)) == k
        return sum(x * function(w + shift * direction) for shift, x in stencil.items())

    return np.array([along(k) for k in range(len(w))])


def _derivatives(net: Network, given: Given, of_errors: bool, stencil: Stencil | None) -> Array:
    """Return the gradient or the Jacobian, with the weights in the engine's order."""
    graph = net.design.graph
    data = read_data(net, given)[1]
    problem, w = Problem(net, data), net.flat[graph.learnable]
    objective = problem.objective(EVERYTHING)
    if objective is None:
        raise CallError("The targets T are missing.")
    if not of_errors:
        return _differences(objective.value, w, stencil) if stencil else objective.evaluate(w)[1]

    def outputs(w: Array) -> Array:
        flat = net.flat.copy()
        flat[graph.learnable] = w
        return np.nan_to_num(outputs_for(net.with_weights(flat), data.presented))

    slopes = _differences(outputs, w, stencil) if stencil else problem.output_derivatives()
    return (-slopes * problem.error_scales()).swapaxes(1, 2).reshape(len(w), -1)


def _of_network(name: str, how: str, stencil: Stencil | None = None) -> Callable[..., Array]:
    def function(
        code: str, net: Network, X: Any, T: Any, Xi: Any = None, Ai: Any = None, EW: Any = None
    ) -> Array:
        of_errors = choose(name, text(code, "code"), ["dperf_dwb", "de_dwb"]) == "de_dwb"
        net = require_network(net, name).copy()
        net.derivFcn = name
        return _derivatives(net, Given(X, T, Xi, Ai, EW), of_errors, stencil)[net.getwb_order()]

    return published(function, name, _DOC.format(name=name, how=how), _EXAMPLE.format(name=name))


defaultderiv = _of_network("defaultderiv", "by back-propagation, through time if need be")
bttderiv = _of_network("bttderiv", "as `defaultderiv` does")
fpderiv = _of_network("fpderiv", "as `defaultderiv` does")
staticderiv = _of_network("staticderiv", "with the layers' past outputs taken as constants")
num2deriv = _of_network("num2deriv", "from differences between two points", _TWO_POINTS)
num5deriv = _of_network("num5deriv", "from differences among five points", _FIVE_POINTS)


def _of_performance(name: str, example: str) -> Callable[..., Any]:
    fcn = name.removeprefix("d")

    def function(code: str, E: Any, X: Any = None, perf: Any = None, PP: Any = None) -> Any:
        as_array(given_or(perf, []), "perf")  # unused, but a word here is a mistake
        release = releases.current()
        param = PERFORM.assign(PERFORM.choose(fcn, release), given_or(PP, {}), release).param
        performance = performance_for(fcn, param, 0, release)
        x = getwb(X) if isinstance(X, Network) else as_array(given_or(X, []), "X")
        error_share, weight_share = performance.shares(as_array(E, "E").size, x.size)
        if choose(name, text(code, "code"), ["e", "x"]) == "x":
            return 2 * weight_share * x

        def slopes(errors: Any) -> Array:
            e = as_array(errors, "E")
            descent = np.empty(e.shape)
            performance.loss(e, np.zeros(e.shape), None, descent)
            return performance.degree * error_share * descent

        return each_element(slopes, E) if isinstance(E, Cell) else slopes(E)

    doc = (
        f"Return the derivative of `{fcn}` by the errors `E`, or by the weights `X`.\n\n"
        '`code` is ``"e"`` or ``"x"``. `perf` is not used, and `PP` holds the parameters.\n'
    )
    return published(function, name, doc, f'\n>>> {name}("e", [1, -3])\narray({example})\n')


dmse = _of_performance("dmse", "[ 1., -3.]")
dsse = _of_performance("dsse", "[ 2., -6.]")
dmae = _of_performance("dmae", "[ 0.5, -0.5]")
dmsereg = _of_performance("dmsereg", "[ 0.9, -2.7]")


def ddotprod(code: str, W: Any, P: Any, Z: Any = None) -> Array:
    """Return the derivative of Z = W·P by the inputs (``"p"``) or by the weights (``"w"``).

    Examples
    --------
    >>> ddotprod("p", [[1, 2]], [[3], [4]])
    array([[1., 2.]])
    """
    as_array(given_or(Z, []), "Z")  # unused, but a word here is a mistake
    by_inputs = choose("ddotprod", text(code, "code"), ["p", "w"]) == "p"
    return as_array(W if by_inputs else P, "W" if by_inputs else "P").copy()


def dnetsum(Z: Any, N: Any = None) -> Array:
    """Return the derivative of the sum `N` by one of its terms, `Z`.

    Examples
    --------
    >>> dnetsum([2, 3], [12, 13])
    array([1., 1.])
    """
    as_array(given_or(N, []), "N")  # unused, but a word here is a mistake
    return np.ones(as_array(Z, "Z").shape)


def dnetprod(Z: Any, N: Any) -> Array:
    """Return the derivative of the product `N` by its factor `Z`. It is NaN where Z = 0.

    Examples
    --------
    >>> dnetprod([2, 3], [20, 30])
    array([10., 10.])
    """
    return gdivide(N, Z)
