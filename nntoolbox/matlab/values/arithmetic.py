"""MATLAB's operators on NumPy arrays of any class."""

import contextlib
import operator
from collections.abc import Callable
from fractions import Fraction
from typing import Any

import numpy as np

from nntoolbox.arrays import shape_text
from nntoolbox.matlab.values.bases import MatlabError
from nntoolbox.matlab.values.dtypes import (
    DOUBLE,
    STRING,
    Data,
    cast,
    checked,
    class_of,
    common_dtype,
    floats,
    nd,
    num,
    padded,
    truth,
)
from nntoolbox.matlab.values.warning_state import issue_warning

Operation = Callable[[Any, Any], Any]


_EXACT: dict[Operation, Operation] = {
    np.add: operator.add,
    np.subtract: operator.sub,
    np.multiply: operator.mul,
    np.divide: operator.truediv,
    np.mod: operator.mod,
}


def mismatch(a: Data, b: Data, purpose: str = "this operation") -> MatlabError:
    return MatlabError(
        f"Sizes {shape_text(a.shape)} and {shape_text(b.shape)} do not agree for {purpose}."
    )


def expanded(operation: Operation, a: Data, b: Data) -> Data:
    """Apply an operation with MATLAB's implicit expansion, which aligns the first dimensions."""
    if a.shape != b.shape and a.size != 1 and b.size != 1:
        a, b = padded(a, b.ndim), padded(b, a.ndim)
        if any(m != n and m != 1 and n != 1 for m, n in zip(a.shape, b.shape)):
            raise mismatch(a, b)
        checked(list(map(max, a.shape, b.shape)))
    return operation(a, b)


def narrowed(data: Data) -> Data:
    """Drop an imaginary part that is zero throughout."""
    return data.real if data.dtype.kind == "c" and not data.imag.any() else data


def elementwise(operation: Operation, left: Any, right: Any) -> Data:
    """Compute in floating point, and give the result the class that MATLAB would."""
    a, b = nd(left), nd(right)
    if a.dtype == DOUBLE == b.dtype:
        return expanded(operation, a, b)
    if operation is np.add and STRING in (a.dtype, b.dtype):
        return expanded(operation, cast(a, STRING), cast(b, STRING))
    a, b = num(a), num(b)
    if a.dtype != b.dtype and a.dtype.kind in "iu" and b.dtype.kind in "iu":
        raise MatlabError(
            f"Integers of two classes cannot be combined: {class_of(a)} and {class_of(b)}."
        )
    result = narrowed(expanded(operation, floats(a), floats(b)))
    dtype = common_dtype([a.dtype, b.dtype])
    if "c" in (dtype.kind, result.dtype.kind):
        return _single_if_given(result, a, b)
    if dtype.kind in "iu" and dtype.itemsize == 8 and operation in _EXACT:
        return _in_64_bits(_EXACT[operation], a, b, cast(result, dtype))
    return cast(result, dtype)


def _in_64_bits(operation: Operation, a: Data, b: Data, estimate: Data) -> Data:
    """Redo exactly what doubles cannot: arithmetic on 64-bit integers beyond 2^53."""
    a, b = (np.broadcast_to(padded(x, estimate.ndim), estimate.shape) for x in (a, b))
    limits = np.iinfo(estimate.dtype.name)
    is_large = np.max([abs(floats(x)) for x in (a, b, estimate)], axis=0) >= 2**53
    for place in map(tuple, np.argwhere(is_large & np.isfinite(a) & np.isfinite(b))):
        with contextlib.suppress(ZeroDivisionError, OverflowError):  # the estimate has saturated
            exact = operation(Fraction(a[place].item()), Fraction(b[place].item()))
            nearest = int(exact + Fraction(1 if exact > 0 else -1, 2))
            estimate[place] = min(max(nearest, limits.min), limits.max)
    return estimate


def compared(comparison: Operation, left: Any, right: Any) -> Data:
    a, b = nd(left), nd(right)
    if a.dtype == DOUBLE == b.dtype:
        return expanded(comparison, a, b)
    if "T" in (a.dtype.kind, b.dtype.kind):
        return expanded(comparison, cast(a, STRING), cast(b, STRING))
    a, b = num(a), num(b)
    if comparison in (np.equal, np.not_equal):
        return expanded(comparison, a, b)
    return expanded(comparison, a.real, b.real)


def logical(value: Any) -> Data:
    if nd(value).dtype.kind == "f" and np.isnan(nd(value)).any():
        raise MatlabError("NaN cannot be converted to a logical value.")
    return truth(value)


def combined(connective: Operation, left: Any, right: Any) -> Data:
    return expanded(connective, logical(left), logical(right))


def raised(base: Data, exponent: Data) -> Data:
    """Raise to a power, which is complex for a negative base and a fractional exponent."""
    if base.dtype.kind == exponent.dtype.kind == "f":
        fractional = exponent % 1 > 0
        if fractional.any() and (fractional & (base < 0)).any():
            base = base.astype(complex)
    return base**exponent


def product(left: Any, right: Any) -> Data:
    """``left * right``."""
    a, b = num(left), num(right)
    if a.size == 1 or b.size == 1:
        return elementwise(np.multiply, a, b)
    if a.ndim > 2 or b.ndim > 2 or a.shape[1] != len(b):
        raise mismatch(a, b, "a matrix product. For a product of elements, use .*")
    checked([len(a), b.shape[1]])
    return _in_class_of(a, b, narrowed(floats(a) @ floats(b)))


def _in_class_of(a: Data, b: Data, result: Data) -> Data:
    """Give the result of a matrix operation the class that its operands decide."""
    if a.dtype.kind in "iu" or b.dtype.kind in "iu":
        raise MatlabError("A matrix product or division needs floating point. Convert with double.")
    return _single_if_given(result, a, b)


def _single_if_given(result: Data, *operands: Data) -> Data:
    is_single = any(x.real.dtype == np.float32 for x in operands)
    return (
        result.astype(np.complex64 if result.dtype.kind == "c" else np.float32)
        if is_single
        else result
    )


def warn_singular() -> None:
    issue_warning("Matrix is singular to working precision.", "MATLAB:singularMatrix")


def _norm(matrix: Data) -> float:
    return abs(matrix).sum(0).max(initial=0)


def warn_if_nearly_singular(matrix: Data, inverse: Data) -> None:
    if (condition := _norm(matrix) * _norm(inverse)) * np.finfo(matrix.dtype).eps > 1:
        issue_warning(
            "Matrix is close to singular or badly scaled. Results may be inaccurate. "
            f"RCOND = {1 / condition:e}.",
            "MATLAB:nearlySingularMatrix",
        )


def solved(left: Any, right: Any) -> Data:
    """``left \\ right``: by elimination if square, and otherwise by least squares."""
    if nd(left).size == 1:
        return elementwise(np.divide, right, left)
    a, b = floats(left), floats(right)
    if a.ndim > 2 or b.ndim > 2 or len(a) != len(b):
        raise mismatch(a, b, "a matrix division. For a division of elements, use ./")
    solve = _by_elimination if len(a) == a.shape[1] else _basic_solution
    return _in_class_of(num(left), num(right), narrowed(solve(a, b)))


def _by_elimination(a: Data, b: Data) -> Data:
    # One more right side, of no pattern, shows whether the costly inverse is worth a look.
    probe = np.cos(np.arange(len(a)))[:, np.newaxis] / max(len(a), 1)
    try:
        solutions = np.linalg.solve(a, np.hstack([b, probe]))
        if _norm(a) * _norm(solutions[:, -1:]) * np.finfo(a.dtype).eps > 1e-6:
            warn_if_nearly_singular(a, np.linalg.inv(a))
    except np.linalg.LinAlgError:
        warn_singular()
        return np.full(b.shape, np.inf)
    return solutions[:, :-1]


def _basic_solution(a: Data, b: Data) -> Data:
    """MATLAB's least-squares answer, with at most rank(a) nonzeros: not that of least norm."""
    from scipy.linalg import qr, solve_triangular

    solution = np.zeros((a.shape[1], b.shape[1]), np.result_type(a, b))
    if not a.size or not np.isfinite(a).all():
        return solution + (np.nan if a.size else 0)
    q, r, order = qr(a, mode="economic", pivoting=True)
    pivots = np.abs(r.diagonal())
    tolerance = max(a.shape) * np.finfo(pivots.dtype).eps * pivots[0]
    if (rank := int((pivots > tolerance).sum())) < min(a.shape):
        said = f"Rank deficient, rank = {rank}, tol = {tolerance:e}."
        issue_warning(said, "MATLAB:rankDeficientMatrix")
    if rank:
        projected = q[:, :rank].conj().T @ b
        solution[order[:rank]] = solve_triangular(r[:rank, :rank], projected, check_finite=False)
    return solution


def quotient(left: Any, right: Any) -> Data:
    """``left / right``."""
    if nd(right).size == 1:
        return elementwise(np.divide, left, right)
    a, b = num(left), num(right)
    if a.shape[1] != b.shape[1]:
        raise mismatch(a, b, "a matrix division. For a division of elements, use ./")
    return solved(b.T, a.T).T


def matrix_power(left: Any, right: Any) -> Data:
    """``left ^ right``."""
    a, b = num(left), num(right)
    if a.size == 1 == b.size:
        return elementwise(raised, a, b)
    square = a if b.size == 1 else b
    if 1 not in (a.size, b.size) or square.shape != square.shape[:1] * 2:
        raise mismatch(a, b, "a matrix power. For powers of elements, use .^")
    if b.size == 1 and b.item() % 1 == 0:
        base = floats(a) if b.item() >= 0 else solved(a, np.eye(len(a)))
        return np.linalg.matrix_power(base, abs(int(b.item())))
    from scipy.linalg import expm, fractional_matrix_power, logm

    a, b = floats(a), floats(b)
    if b.size != 1:
        return np.real_if_close(expm(np.emath.log(a.item()) * b))
    is_real = b.dtype.kind == "f"
    return np.real_if_close(
        fractional_matrix_power(a, b.item()) if is_real else expm(b.item() * logm(a))
    )
