"""Transfer functions. They write into buffers, since training calls them millions of times."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from math import inf

import numpy as np
from numpy import add, divide, exp, multiply, negative, subtract
from numpy.typing import ArrayLike

from nntoolbox.arrays import Array
from nntoolbox.functions.registry import Registry

_ONE, _TWO, _MINUS_TWO = map(np.array, (1.0, 2.0, -2.0))  # a float is converted at every call
_FEW = 200  # elements, up to which the number of calls matters more than the arithmetic

Range = tuple[float, float]


@dataclass(frozen=True)
class Transfer:
    """One transfer function a = f(n), with what training and initialisation need to know.

    ``apply(n, a)`` fills `a`, and ``slope(n, a, out)`` fills `out` with da/dn; a staircase has
    no slope. A `normalised` function divides each column by its sum, and its `slope` is that of
    the logarithm before the division. Unless `keeps_input`, `n` and `a` may be one array.
    """

    name: str
    apply: Callable[[Array, Array], object]
    slope: Callable[[Array, Array, Array], object] | None
    output_range: Range
    active_range: Range
    keeps_input: bool = False
    normalised: bool = False
    apply_to_few: Callable[[Array, Array], object] | None = None

    def for_size(self, size: int) -> Callable[[Array, Array], object]:
        """Return the quickest way to `apply` the function to so many elements."""
        return self.apply_to_few if self.apply_to_few and size <= _FEW else self.apply

    def __call__(self, n: Array) -> Array:
        n = np.asarray(n, float)
        a = np.empty(n.shape)
        with np.errstate(all="ignore"):
            self.for_size(n.size)(n, a)
        return a

    def __repr__(self) -> str:
        return self.name


def _write(formula: Callable[..., ArrayLike], *arrays: Array) -> None:
    """Store a plain formula's value in the last array."""
    arrays[-1][...] = formula(*arrays[:-1])


class TransferFunction(Transfer):
    """A transfer function of your own, for use wherever a name such as ``"tansig"`` goes.

    Parameters
    ----------
    function
        Computes the outputs `a` from the net inputs `n`, element by element.
    derivative
        Computes da/dn from `n` and `a`.
    output_range
        The least and the greatest output.
    active_range
        The net inputs over which the output changes most. If they are finite, the layer
        starts with Nguyen-Widrow weights.

    Examples
    --------
    >>> sine = TransferFunction(np.sin, lambda n, a: np.cos(n), (-1, 1), (-1.5, 1.5))
    >>> sine(np.zeros(2))
    array([0., 0.])
    """

    def __init__(
        self,
        function: Callable[[Array], Array],
        derivative: Callable[[Array, Array], Array],
        output_range: Sequence[float] = (-inf, inf),
        active_range: Sequence[float] = (-inf, inf),
    ) -> None:
        super().__init__(
            getattr(function, "__name__", "custom"),
            partial(_write, function),
            partial(_write, derivative),
            (output_range[0], output_range[1]),
            (active_range[0], active_range[1]),
            keeps_input=True,
        )


def _tansig(n: Array, a: Array) -> None:
    """MATLAB's own formula, which on many elements is twice as quick as tanh."""
    multiply(n, _MINUS_TWO, a)
    exp(a, a)
    add(a, _ONE, a)
    divide(_TWO, a, a)
    subtract(a, _ONE, a)


def _tansig_slope(n: Array, a: Array, out: Array) -> None:
    multiply(a, a, out)
    subtract(_ONE, out, out)


def _logsig(n: Array, a: Array) -> None:
    negative(n, a)
    exp(a, a)
    add(a, _ONE, a)
    divide(_ONE, a, a)


def _logsig_slope(n: Array, a: Array, out: Array) -> None:
    subtract(_ONE, a, out)
    multiply(out, a, out)


def _radbas(n: Array, a: Array) -> None:
    multiply(n, n, a)
    negative(a, a)
    exp(a, a)


def _softmax(n: Array, a: Array) -> None:
    subtract(n, np.maximum.reduce(n), a)  # or else exp could overflow
    exp(a, a)
    divide(a, add.reduce(a), a)


def _radbasn(n: Array, a: Array) -> None:
    _softmax(-n * n, a)


def _compet(n: Array, a: Array) -> None:
    if n.shape[1] == 1:  # as at every step of online learning, where this is twice as quick
        winner = n.argmax()
        a.fill(n.item(winner) * 0 + 0)
        a[winner, 0] += 1
        return
    winners = n.argmax(axis=0), np.arange(n.shape[1])
    a[...] = n[winners] * 0 + 0  # zero, or NaN for a missing sample
    a[winners] += 1


def unit_slope(n: Array, a: Array, out: Array) -> None:
    out.fill(1)


def _plain(
    name: str,
    function: Callable[[Array], Array],
    derivative: Callable[[Array, Array], ArrayLike] | None,
    output_range: Range,
    active_range: Range,
) -> Transfer:
    """A function that is too rare to be worth writing in place."""
    slope = partial(_write, derivative) if derivative else None
    return Transfer(name, partial(_write, function), slope, output_range, active_range, True)


_ALL, _UNIT, _SIGNED = (-inf, inf), (0, 1), (-1, 1)

PURELIN = Transfer("purelin", np.positive, unit_slope, _ALL, _ALL)

_BUILT_IN = [
    Transfer("tansig", _tansig, _tansig_slope, _SIGNED, (-2, 2), apply_to_few=np.tanh),
    Transfer("logsig", _logsig, _logsig_slope, _UNIT, (-4, 4)),
    PURELIN,
    Transfer("softmax", _softmax, unit_slope, _UNIT, _ALL, normalised=True),
    Transfer("compet", _compet, None, _UNIT, _ALL, keeps_input=True),
    Transfer("radbas", _radbas, partial(_write, lambda n, a: -2 * n * a), _UNIT, (-2, 2), True),
    Transfer("radbasn", _radbasn, partial(_write, lambda n, a: -2 * n), _UNIT, (-2, 2), True, True),
    _plain("poslin", lambda n: np.maximum(n, 0), lambda n, a: n >= 0, (0, inf), (0, inf)),
    _plain("satlin", lambda n: n.clip(0, 1), lambda n, a: n == a, _UNIT, _UNIT),
    _plain("satlins", lambda n: n.clip(-1, 1), lambda n, a: n == a, _SIGNED, _SIGNED),
    _plain("hardlim", lambda n: np.heaviside(n, _ONE), None, _UNIT, (0, 0)),
    _plain("hardlims", lambda n: 2 * np.heaviside(n, _ONE) - 1, None, _SIGNED, (0, 0)),
    _plain("netinv", lambda n: 1 / n, lambda n, a: -a * a, _ALL, _ALL),
    _plain(
        "tribas",
        lambda n: np.maximum(1 - abs(n), 0),
        lambda n, a: -np.sign(n) * (abs(n) <= 1),
        _UNIT,
        _SIGNED,
    ),
    _plain(
        "elliotsig", lambda n: n / (1 + abs(n)), lambda n, a: (1 - abs(a)) ** 2, _SIGNED, (-2, 2)
    ),
    _plain(
        "elliot2sig",
        lambda n: n * abs(n) / (1 + n * n),
        lambda n, a: 2 * abs(n) / (1 + n * n) ** 2,
        _SIGNED,
        (-2, 2),
    ),
]

TRANSFERS: Registry[Transfer] = Registry(
    "transfer function", {f.name: f for f in _BUILT_IN}, TransferFunction
)
