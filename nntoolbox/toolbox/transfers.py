"""The transfer functions, as users call them."""

from collections.abc import Callable
from typing import Any

import numpy as np

from nntoolbox import releases
from nntoolbox.arrays import Array, shape_text
from nntoolbox.cells import Cell
from nntoolbox.dialect import worded
from nntoolbox.errors import CallError, DataError, warn
from nntoolbox.fields import Struct
from nntoolbox.functions.transfer import TRANSFERS, Transfer
from nntoolbox.model.data import as_array, is_empty
from nntoolbox.toolbox.calls import each_element, published
from nntoolbox.toolbox.queries import answer

__all__ = [
    "tansig", "logsig", "purelin", "poslin", "satlin", "satlins", "hardlim", "hardlims",
    "tribas", "radbas", "radbasn", "softmax", "compet", "netinv", "elliotsig", "elliot2sig",
    "dtansig", "dlogsig", "dpurelin", "dposlin", "dsatlin", "dsatlins", "dhardlim", "dhardlms",
    "dradbas", "dtribas",
]  # fmt: skip


def _apply(transfer: Transfer, N: Any) -> Any:
    if isinstance(N, Cell):
        return each_element(lambda n: _apply(transfer, n), N)
    n = as_array(N, "N")
    if not n.size:
        return n.copy()
    a = transfer(n if n.ndim > 1 else n.reshape(-1, 1)).reshape(n.shape)  # a vector is one sample
    return a if n.ndim else a.item()


def _with_bias(name: str, Z: Any, B: Any = None, *surplus: Any) -> Any:
    """Return the net input of ``tansig(Z, B)``. `B` may also be parameters, which none uses."""
    if surplus:
        raise CallError(f"Too many inputs: {name} takes 2, but got {2 + len(surplus)}.")
    if isinstance(B, Struct | dict) or is_empty(B):
        return Z
    if isinstance(B, str):
        raise CallError(f"{name} has no option {B!r}.")
    if not releases.current().transfers_take_bias:
        warn(
            f"{name}(Z, B) ignores B, as MATLAB does from R2010b. Write {name}(Z + B), or choose "
            "an older release: " + worded("release('R2009a').", "run with --release R2009a.")
        )
        return Z
    z, b = as_array(Z, "Z"), as_array(B, "B")
    rows = len(z) if z.ndim else 1
    if b.size != 1 and b.shape not in ((rows,), (rows, 1)):
        raise DataError(f"B must be a column of {rows} biases, but is {shape_text(b.shape)}.")
    return z + b.reshape((-1, 1)[: z.ndim])


def _slopes(transfer: Transfer, N: Any, A: Any = None) -> Any:
    """da/dn, which is one matrix for each sample where the neurons affect each other."""
    a = as_array(_apply(transfer, N) if is_empty(A) else A, "A")
    n = a if is_empty(N) and not transfer.keeps_input else as_array(N, "N")
    if n.shape != a.shape:
        raise DataError(f"N is {shape_text(n.shape)}, but A is {shape_text(a.shape)}.")
    slopes: Array = np.zeros(a.shape)
    if transfer.slope:
        with np.errstate(all="ignore"):
            transfer.slope(n, a, slopes)
    if transfer.normalised:
        samples = zip(a.reshape(len(a), -1).T, slopes.reshape(len(a), -1).T)
        return Cell([(np.diag(x) - np.outer(x, x)) * slope for x, slope in samples])
    return slopes if a.ndim else slopes.item()


def _query(transfer: Transfer, query: str) -> Any:
    name = transfer.name
    more: dict[str, Any] = {
        **dict.fromkeys(["output", "outputRange"], np.array(transfer.output_range, float)),
        **dict.fromkeys(["active", "activeInputRange"], np.array(transfer.active_range, float)),
        "fullderiv": transfer.normalised,
        "deriv": {"hardlims": "dhardlms"}.get(name, f"d{name}" if f"d{name}" in __all__ else ""),
    }
    return answer(name, query, None, more)


def _public(name: str, doc: str, values: str) -> Callable[..., Any]:
    transfer = TRANSFERS[name]

    def function(N: Any, *more: Any) -> Any:
        if not isinstance(N, str):
            return _apply(transfer, _with_bias(name, N, *more) if more else N)
        if not more:
            return _query(transfer, N)
        if N in ("dn", "da_dn", "apply") and len(more) <= 3:
            return _apply(transfer, more[0]) if N == "apply" else _slopes(transfer, *more[:2])
        raise CallError(f"Expected {name}(N) or {name}('dn', N, A), but got {N!r}.")

    forms = f'``{name}("dn", N, A)`` gives the derivative, and ``{name}("output")`` the range.'
    example = f"\n>>> {name}([-2, 0.5, 1]).round(2)\narray({values})\n"
    return published(function, name, f"{doc}\n\n{forms}\n", example)


tansig = _public("tansig", "The hyperbolic tangent, from −1 to 1.", "[-0.96,  0.46,  0.76]")
logsig = _public("logsig", "The logistic function 1/(1 + e⁻ⁿ), from 0 to 1.", "[0.12, 0.62, 0.73]")
purelin = _public("purelin", "The identity.", "[-2. ,  0.5,  1. ]")
poslin = _public("poslin", "max(0, n).", "[0. , 0.5, 1. ]")
satlin = _public("satlin", "n, limited to between 0 and 1.", "[0. , 0.5, 1. ]")
satlins = _public("satlins", "n, limited to between −1 and 1.", "[-1. ,  0.5,  1. ]")
hardlim = _public("hardlim", "1 where n ≥ 0, and else 0.", "[0., 1., 1.]")
hardlims = _public("hardlims", "1 where n ≥ 0, and else −1.", "[-1.,  1.,  1.]")
tribas = _public("tribas", "The triangle max(0, 1 − |n|).", "[0. , 0.5, 0. ]")
radbas = _public("radbas", "The bell exp(−n²).", "[0.02, 0.78, 0.37]")
radbasn = _public("radbasn", "`radbas`, divided by the sum of each column.", "[0.02, 0.67, 0.32]")
softmax = _public("softmax", "eⁿ, divided by the sum of each column.", "[0.03, 0.37, 0.6 ]")
compet = _public("compet", "1 at the first maximum of each column, and else 0.", "[0., 0., 1.]")
netinv = _public("netinv", "1/n.", "[-0.5,  2. ,  1. ]")
elliotsig = _public("elliotsig", "The sigmoid n/(1 + |n|).", "[-0.67,  0.33,  0.5 ]")
elliot2sig = _public("elliot2sig", "The sigmoid sign(n)·n²/(1 + n²).", "[-0.8,  0.2,  0.5]")


def _old_derivative(name: str, of: str, slopes: str) -> Callable[..., Any]:
    def function(N: Any, A: Any = None) -> Any:
        return _slopes(TRANSFERS[of], N, A)

    example = f"\n>>> {name}([-2, 0.5]).round(3)\narray({slopes})\n"
    return published(function, name, f'The old name of ``{of}("dn", N, A)``.\n', example)


dtansig = _old_derivative("dtansig", "tansig", "[0.071, 0.786]")
dlogsig = _old_derivative("dlogsig", "logsig", "[0.105, 0.235]")
dpurelin = _old_derivative("dpurelin", "purelin", "[1., 1.]")
dposlin = _old_derivative("dposlin", "poslin", "[0., 1.]")
dsatlin = _old_derivative("dsatlin", "satlin", "[0., 1.]")
dsatlins = _old_derivative("dsatlins", "satlins", "[0., 1.]")
dhardlim = _old_derivative("dhardlim", "hardlim", "[0., 0.]")
dradbas = _old_derivative("dradbas", "radbas", "[ 0.073, -0.779]")
dtribas = _old_derivative("dtribas", "tribas", "[ 0., -1.]")
dhardlms = _old_derivative("dhardlms", "hardlims", "[0., 0.]")
