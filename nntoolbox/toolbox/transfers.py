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

__all__ = [
    *("tansig", "logsig", "purelin", "poslin", "satlin", "satlins", "hardlim", "hardlims"),
    *("tribas", "radbas", "radbasn", "softmax", "compet", "netinv", "elliotsig", "elliot2sig"),
    *("dtansig", "dlogsig", "dpurelin"),
]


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


def _public(name: str, doc: str) -> Callable[..., Any]:
    transfer = TRANSFERS[name]
    ranges = {"output": transfer.output_range, "active": transfer.active_range}

    def function(N: Any, *more: Any) -> Any:
        if not isinstance(N, str):
            return _apply(transfer, _with_bias(name, N, *more) if more else N)
        if N in ranges:
            return np.array(ranges[N], float)
        if N in ("dn", "da_dn", "apply") and more:
            return _apply(transfer, more[0]) if N == "apply" else _slopes(transfer, *more[:2])
        raise CallError(f"Expected {name}(N) or {name}('dn', N, A), but got {N!r}.")

    return published(function, name, f'{doc}\n\n``{name}("dn", N, A)`` gives the derivative.')


tansig = _public("tansig", "The hyperbolic tangent, from −1 to 1.")
logsig = _public("logsig", "The logistic function 1/(1 + e⁻ⁿ), from 0 to 1.")
purelin = _public("purelin", "The identity.")
poslin = _public("poslin", "max(0, n).")
satlin = _public("satlin", "n, limited to between 0 and 1.")
satlins = _public("satlins", "n, limited to between −1 and 1.")
hardlim = _public("hardlim", "1 where n ≥ 0, and else 0.")
hardlims = _public("hardlims", "1 where n ≥ 0, and else −1.")
tribas = _public("tribas", "The triangle max(0, 1 − |n|).")
radbas = _public("radbas", "The bell exp(−n²).")
radbasn = _public("radbasn", "`radbas`, divided by the sum of each column.")
softmax = _public("softmax", "eⁿ, divided by the sum of each column.")
compet = _public("compet", "1 at the first maximum of each column, and else 0.")
netinv = _public("netinv", "1/n.")
elliotsig = _public("elliotsig", "The sigmoid n/(1 + |n|).")
elliot2sig = _public("elliot2sig", "The sigmoid sign(n)·n²/(1 + n²).")


def dtansig(N: Any, A: Any = None) -> Any:
    """The old name of ``tansig("dn", N, A)``."""
    return tansig("dn", N, A)


def dlogsig(N: Any, A: Any = None) -> Any:
    """The old name of ``logsig("dn", N, A)``."""
    return logsig("dn", N, A)


def dpurelin(N: Any, A: Any = None) -> Any:
    """The old name of ``purelin("dn", N, A)``."""
    return purelin("dn", N, A)
