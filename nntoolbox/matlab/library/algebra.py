"""Linear algebra."""

import math
from typing import Any

import numpy as np

from nntoolbox.matlab.library.reductions import reduced
from nntoolbox.matlab.runtime.registry import builtin, define
from nntoolbox.matlab.values.arithmetic import narrowed, warn_singular
from nntoolbox.matlab.values.array import Matrix
from nntoolbox.matlab.values.dtypes import (
    Data,
    MatlabError,
    checked,
    flat,
    floats,
    is_text,
    is_vector,
    number,
    text,
)


def _square(x: Any, name: str) -> Data:
    data = floats(x)
    if data.shape != data.shape[:1] * 2:
        raise MatlabError(f"{name} needs a square matrix.")
    return data


@builtin()
def norm(x: Any, kind: Any = 2) -> Any:
    data = floats(x)
    if type(kind) is int and kind == 2 and type(x) is Matrix and 1 in data.shape:
        return math.sqrt(np.vdot(data, data))
    order: Any = text(kind).lower() if is_text(kind) else number(kind)
    if not data.size or np.isnan(data).any():
        return np.nan if data.size else 0
    if is_vector(data) or order == "fro":
        return np.linalg.norm(flat(data), None if order in (2, "fro") else float(order))
    return np.linalg.norm(data, float(order)) if np.isfinite(data).all() else np.inf


@builtin()
def vecnorm(x: Any, kind: Any = 2, *dimension: Any) -> Data:
    return reduced(
        lambda d, axis: np.linalg.norm(d, number(kind), axis, True), floats(x), dimension
    )


@builtin()
def inv(x: Any) -> Data:
    data = _square(x, "inv")
    try:
        return np.linalg.inv(data)
    except np.linalg.LinAlgError:
        warn_singular()
        return np.full(data.shape, np.inf)


def _tolerance(data: Data, singular: Data, given: Any) -> float:
    return max(data.shape) * np.spacing(singular.max(initial=0)) if given is None else number(given)


@builtin()
def pinv(x: Any, tolerance: Any = None) -> Data:
    data = floats(x)
    u, singular, vh = np.linalg.svd(data, full_matrices=False)
    kept = singular > _tolerance(data, singular, tolerance)
    return (vh[kept].conj().T / singular[kept]) @ u[:, kept].conj().T


@builtin()
def rank(x: Any, tolerance: Any = None) -> Any:
    singular = np.linalg.svdvals(floats(x))
    return (singular > _tolerance(floats(x), singular, tolerance)).sum()


@builtin()
def eig(x: Any, other: Any = None, *, nargout: int) -> Any:
    """MATLAB's ``eig``. The sign of each vector is LAPACK's choice, as in MATLAB."""
    from scipy import linalg

    matrices = [_square(m, "eig") for m in (x, other) if m is not None]
    is_hermitian = all((m == m.conj().T).all() for m in matrices)
    if is_hermitian:
        values, vectors = linalg.eigh(
            *matrices, lower=False, driver="gv" if other is not None else "ev"
        )
    else:
        values, vectors = map(narrowed, linalg.eig(*matrices))
    return (vectors, np.diag(values)) if nargout > 1 else values[:, np.newaxis]


@builtin()
def svd(x: Any, economy: Any = None, *, nargout: int) -> Any:
    data = floats(x)
    if nargout < 2:
        return np.linalg.svdvals(data)[:, np.newaxis]
    is_full = economy is None or (not is_text(economy) and len(data) <= data.shape[1])
    u, singular, vh = np.linalg.svd(data, full_matrices=is_full)
    middle = np.zeros((u.shape[1], len(vh)))
    np.fill_diagonal(middle, singular)
    return u, middle, vh.conj().T


@builtin()
def chol(x: Any, side: Any = "upper") -> Data:
    try:
        return np.linalg.cholesky(_square(x, "chol"), upper=text(side) == "upper")
    except np.linalg.LinAlgError:
        raise MatlabError("Matrix must be positive definite.") from None


@builtin()
def qr(x: Any, economy: Any = None, *, nargout: int) -> Any:
    q, r = np.linalg.qr(floats(x), "complete" if economy is None else "reduced")
    return (q, r) if nargout > 1 else r


@builtin()
def orth(x: Any) -> Data:
    return np.linalg.svd(floats(x))[0][:, : rank(x)]


@builtin()
def null(x: Any) -> Data:
    return np.linalg.svd(floats(x))[2][rank(x) :].conj().T


@builtin()
def expm(x: Any) -> Data:
    from scipy import linalg

    return linalg.expm(_square(x, "expm"))


@builtin()
def kron(a: Any, b: Any) -> Data:
    checked([floats(a).size, floats(b).size])
    return np.kron(floats(a), floats(b))


@builtin()
def cross(a: Any, b: Any) -> Data:
    axis = floats(a).shape.index(3)
    return np.cross(floats(a), floats(b).reshape(floats(a).shape), axis=axis)


define("det", lambda x: np.linalg.det(_square(x, "det")))
define("trace", lambda x: _square(x, "trace").trace())
define("cond", lambda x: np.linalg.cond(floats(x)))
define("rcond", lambda x: 1 / np.linalg.cond(floats(x), 1))
