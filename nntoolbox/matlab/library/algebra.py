"""Linear algebra."""

import math
from typing import Any, Literal

import numpy as np

from nntoolbox.errors import UnsupportedError
from nntoolbox.matlab.library.conversions import vector
from nntoolbox.matlab.library.dimensions import along, gathered
from nntoolbox.matlab.library.shortcuts import of_norm
from nntoolbox.matlab.registry import builtin
from nntoolbox.matlab.values.arithmetic import (
    elementwise,
    narrowed,
    warn_if_nearly_singular,
    warn_singular,
)
from nntoolbox.matlab.values.bases import MatlabError
from nntoolbox.matlab.values.dtypes import (
    Data,
    checked,
    flat,
    floats,
    is_text,
    is_vector,
    num,
    number,
    text,
)
from nntoolbox.options import Numbers, Text, Word, choose

Form = Word[Literal["vector", "matrix"]]


def _matrix(x: Any, function: str) -> Data:
    data = floats(x)
    if data.ndim > 2:
        raise MatlabError(f"{function} needs a matrix, not an array of {data.ndim} dimensions.")
    return data


def _square(x: Any, function: str) -> Data:
    data = floats(x)
    if data.shape != data.shape[:1] * 2:
        raise MatlabError(f"{function} needs a square matrix.")
    return data


def _finite(x: Any, function: str) -> Data:
    data = _matrix(x, function)
    if not np.isfinite(data).all():
        raise MatlabError(f"The matrix for {function} must not contain NaN or Inf.")
    return data


def _norm_order(function: str, kind: Any) -> Any:
    if not is_text(kind):
        return number(kind)
    word = choose(function, text(kind), ["fro", "inf", "-inf"])
    return word if word == "fro" else float(word)


def _lengths(data: Data, order: float, axis: int) -> Data:
    """Return norms of vectors, scaled by a power of 2 so that their powers do not overflow."""
    largest = abs(data).max(axis, keepdims=True, initial=0)
    if not order or not data.shape[axis]:
        return (data != 0).sum(axis, largest.dtype, keepdims=True)
    scale = np.ldexp(np.ones_like(largest), np.frexp(largest)[1] - 1)
    return scale * np.linalg.norm(abs(data) / scale, order, axis, keepdims=True)


@builtin(shortcut=of_norm)
def norm(x: Any, kind: Text = 2) -> Any:
    """The p-norm of a vector, or the 1, 2, Inf or 'fro' norm of a matrix."""
    order = _norm_order("norm", kind)
    if order == "fro":
        return _lengths(vector(x), 2, 0)
    data = _matrix(x, "norm")
    if is_vector(data) or not data.size:
        return _lengths(flat(data), order, 0)
    if order not in (1, 2, math.inf):
        raise MatlabError("The norm of a matrix is 1, 2, Inf or 'fro'.")
    return np.linalg.norm(data, order) if np.isfinite(data).all() else abs(data).max()


@builtin()
def vecnorm(x: Any, order: float = 2, dimension: Numbers = None) -> Data:
    """The p-norm of each column, or along a dimension."""
    if not order > 0:
        raise MatlabError("vecnorm needs a positive order, or Inf.")
    data, axis = gathered(floats(x), dimension)
    return _lengths(data, order, axis)


def _inverse(data: Data) -> Data | None:
    try:
        return np.linalg.inv(data)
    except np.linalg.LinAlgError:
        return None


@builtin()
def inv(x: Any) -> Data:
    """The inverse of a square matrix. It warns if rounding may have spoilt every digit."""
    data = _square(x, "inv")
    if (inverse := _inverse(data)) is None:
        warn_singular()
        return np.full(data.shape, np.inf, data.real.dtype)
    warn_if_nearly_singular(data, inverse)
    return inverse


@builtin()
def det(x: Any) -> Any:
    """The determinant."""
    from scipy.linalg import get_lapack_funcs

    data = _square(x, "det")
    if not data.size:
        return 1
    # NumPy goes by logarithms, so that whole numbers would not give a whole determinant.
    factors, pivots, _ = get_lapack_funcs("getrf", [data])(data)
    product = factors.diagonal().prod()
    return 0 - product if np.count_nonzero(pivots != np.arange(len(data))) % 2 else product


@builtin()
def trace(x: Any) -> Any:
    """The sum of the diagonal."""
    return _square(x, "trace").trace()


@builtin()
def cond(x: Any, kind: Text = 2) -> Any:
    """The condition number: how much a solution can magnify errors in the data."""
    if _norm_order("cond", kind) != 2:
        inverse = _inverse(_square(x, "cond"))
        return math.inf if inverse is None else norm(x, kind) * norm(inverse, kind)
    singular = np.linalg.svdvals(_finite(x, "cond"))
    return 0 if not singular.size else singular[0] / singular[-1] if singular[-1] else math.inf


@builtin()
def rcond(x: Any) -> Any:
    """LAPACK's estimate of 1 / cond(x, 1), which is near 0 for a nearly singular matrix."""
    from scipy.linalg import get_lapack_funcs

    data = _square(x, "rcond")
    if not data.size or not np.isfinite(data).all():
        return math.inf if not data.size else math.nan if np.isnan(data).any() else 0
    factorise, estimate = get_lapack_funcs(["getrf", "gecon"], [data])
    return data.real.dtype.type(estimate(factorise(data)[0], np.linalg.norm(data, 1))[0])


def _rank(data: Data, singular: Data, tolerance: float | None) -> int:
    if tolerance is None:
        tolerance = max(data.shape) * np.spacing(singular.max(initial=0))
    return int((singular > tolerance).sum())


@builtin()
def pinv(x: Any, tolerance: float | None = None) -> Data:
    """The pseudoinverse. Singular values up to the tolerance count as zero."""
    data = _matrix(x, "pinv")
    if not np.isfinite(data).all():
        return np.full_like(data.T, np.nan)
    u, singular, vh = np.linalg.svd(data, full_matrices=False)
    kept = _rank(data, singular, tolerance)
    return (vh[:kept].conj().T / singular[:kept]) @ u[:, :kept].conj().T


@builtin()
def rank(x: Any, tolerance: float | None = None) -> int:
    """The count of independent rows or columns."""
    data = _finite(x, "rank")
    return _rank(data, np.linalg.svdvals(data), tolerance)


@builtin()
def orth(x: Any, tolerance: float | None = None) -> Data:
    """An orthonormal basis for the range of a matrix."""
    u, singular, _ = np.linalg.svd(data := _finite(x, "orth"), full_matrices=False)
    return u[:, : _rank(data, singular, tolerance)]


@builtin(refuses="rational")
def null(x: Any, tolerance: float | None = None) -> Data:
    """An orthonormal basis for the vectors that a matrix sends to zero."""
    _, singular, vh = np.linalg.svd(data := _finite(x, "null"))
    return vh[_rank(data, singular, tolerance) :].conj().T


@builtin(refuses="nobalance")
def eig(
    x: Any,
    other: Numbers = None,
    *,
    form: Form | None = None,
    algorithm: Word[Literal["balance", "chol", "qz"]] = "balance",
    nargout: int = 1,
) -> Any:
    """The eigenvalues. [V, D, W] gives right vectors, values and left vectors.

    The sign of each vector is LAPACK's choice, as in MATLAB.
    """
    from scipy import linalg

    matrices = [_finite(_square(m, "eig"), "eig") for m in (x, other) if m is not None]
    if matrices[0].shape != matrices[-1].shape:
        raise MatlabError("eig needs two matrices of the same size.")
    is_hermitian = algorithm != "qz" and all((m == m.conj().T).all() for m in matrices)
    if is_hermitian and (other is None or not chol(other, nargout=2)[1]):
        values, right = linalg.eigh(*matrices, lower=False, driver="ev" if other is None else "gv")
        left = right
    else:
        values, left, right = map(narrowed, linalg.eig(*matrices, left=True))
        if other is not None and values.size:  # SciPy gives these a length of 1
            left, right = (v / (abs(v.real) + abs(v.imag)).max(0) for v in (left, right))
    is_diagonal = form == "matrix" if form else nargout > 1
    values = np.diag(values) if is_diagonal else values[:, np.newaxis]
    return (right, values, left) if nargout > 1 else values


def _is_zero(function: str, flag: float | None) -> bool:
    if flag:
        raise MatlabError(f"After the matrix, {function} takes 0 or 'econ'.")
    return flag is not None


@builtin()
def svd(
    x: Any,
    zero: float | None = None,
    *,
    econ: Word[bool] = False,
    form: Form | None = None,
    nargout: int = 1,
) -> Any:
    """The singular values, or [U, S, V] with x = U * S * V'. 'econ' leaves out unused columns."""
    data = _finite(x, "svd")
    is_full = not (econ or (_is_zero("svd", zero) and len(data) > data.shape[1]))
    if nargout < 2:
        singular = np.linalg.svdvals(data)
    else:
        u, singular, vh = np.linalg.svd(data, full_matrices=is_full)
    middle = singular[:, np.newaxis]
    if form == "matrix" if form else nargout > 1:
        middle = np.zeros(data.shape if is_full else singular.shape * 2, singular.dtype)
        np.fill_diagonal(middle, singular)
    return (u, middle, vh.conj().T) if nargout > 1 else middle


@builtin(refuses="vector matrix")
def chol(x: Any, *, side: Word[Literal["upper", "lower"]] = "upper", nargout: int = 1) -> Any:
    """The Cholesky factor R, with x = R' * R. A second output is 0 if x is positive definite."""
    from scipy.linalg import get_lapack_funcs

    data = _square(x, "chol")
    factor, failed_at = get_lapack_funcs("potrf", [data])(data, lower=side == "lower")
    if not failed_at and np.isnan(factor.diagonal()).any():
        failed_at = np.isnan(factor.diagonal()).argmax() + 1
    if failed_at and nargout < 2:
        raise MatlabError("Matrix must be positive definite.")
    return factor[: failed_at - 1, : failed_at - 1] if failed_at else factor, float(failed_at)


@builtin()
def qr(
    x: Any,
    zero: Numbers = None,
    *,
    econ: Word[bool] = False,
    form: Form | None = None,
    nargout: int = 1,
) -> Any:
    """[Q, R] with x = Q * R, or [Q, R, P] with x * P = Q * R. One output is R."""
    from scipy import linalg

    if zero is not None and num(zero).size != 1:
        raise UnsupportedError("qr of a sparse system, qr(S, B), is not supported.")
    is_short = _is_zero("qr", None if zero is None else number(zero))
    mode = "economic" if econ or is_short else "full"
    q, r, *order = linalg.qr(_matrix(x, "qr"), mode=mode, pivoting=nargout > 2, check_finite=False)
    if nargout < 3:
        return (q, r) if nargout > 1 else r
    is_list = form == "vector" if form else is_short
    return q, r, order[0] + 1.0 if is_list else np.eye(r.shape[1])[:, order[0]]


@builtin()
def expm(x: Any) -> Data:
    """The matrix exponential."""
    from scipy import linalg

    return linalg.expm(_square(x, "expm"))


@builtin()
def kron(a: Any, b: Any) -> Data:
    """The Kronecker product: a block a(i, j) * b for each element of a."""
    (m, n), (p, q) = _matrix(a, "kron").shape, _matrix(b, "kron").shape
    blocks = elementwise(np.multiply, num(a).reshape(m, 1, n, 1), num(b).reshape(1, p, 1, q))
    return blocks.reshape(checked([m * p, n * q]))


@builtin()
def cross(a: Any, b: Any, dimension: Numbers = None) -> Data:
    """The cross product, along the first dimension of length 3 or the one given."""
    left, right = floats(a), floats(b)
    if is_vector(left) and is_vector(right) and left.shape != right.shape and dimension is None:
        left, right = left.reshape(1, -1), right.reshape(1, -1)
    if left.shape != right.shape or 3 not in left.shape:
        raise MatlabError("cross needs arrays of the same size, with a dimension of length 3.")
    axis = left.shape.index(3) if dimension is None else along(left, dimension)[1]
    if left.shape[axis : axis + 1] != (3,):
        raise MatlabError("The dimension for cross must have length 3.")
    return np.cross(left, right, axis=axis)
