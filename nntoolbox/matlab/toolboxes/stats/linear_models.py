"""Linear regression and principal components."""

from typing import Any, Literal

import numpy as np

from nntoolbox.errors import warn
from nntoolbox.matlab.registry import FUNCTIONS, Gives, builtin
from nntoolbox.matlab.toolboxes.stats.columns import real_matrix, real_vector, weights_of
from nntoolbox.matlab.values.arithmetic import mismatch
from nntoolbox.matlab.values.array import wrap
from nntoolbox.matlab.values.bases import MatlabError
from nntoolbox.matlab.values.dtypes import Data, flat, floats, is_text, text
from nntoolbox.options import Word, choose

_EPSILON = np.finfo(float).eps


def _with_gaps(rows: Data, is_used: Any) -> Data:
    """Put rows back among those that were left out, which become NaN."""
    rows = rows[:, np.newaxis] if rows.ndim == 1 else rows
    whole = np.full((len(is_used), rows.shape[1]), np.nan, rows.dtype)
    whole[is_used] = rows
    return whole


def _residual_errors(residuals: Data, leverages: Data, freedom: int) -> Data:
    """Return each residual's standard error, as estimated from the other observations."""
    variance, free = residuals @ residuals / np.float64(freedom), 1 - leverages
    if freedom > 1:
        variance = np.maximum((freedom * variance - residuals**2 / free) / (freedom - 1), 0)
    errors = np.where(free > np.sqrt(_EPSILON), np.sqrt(abs(free) * variance), np.inf)
    return errors if freedom else np.full(len(free), np.nan)


@builtin()
def regress(y: Any, x: Any, alpha: float = 0.05, *, nargout: int = 1) -> tuple[Data, ...]:
    """Fit ``y = x * b`` by least squares. Rows with NaN are left out.

    The outputs are b, its limits of confidence, the residuals, their limits, and a row of R², F,
    its p-value and the variance of the error.
    """
    from scipy.linalg import qr, solve_triangular
    from scipy.special import fdtrc, stdtrit

    targets, design = real_vector("regress", y).astype(float), real_matrix("regress", x)
    if len(targets) != len(design):
        raise mismatch(floats(y), design, "regress, which needs an observation in each row")
    is_used = ~(np.isnan(targets) | np.isnan(design).any(1))
    targets, design = targets[is_used], design[is_used].astype(float)
    if not (0 < alpha < 1 and design.size and np.isfinite(design.sum() + targets.sum())):
        raise MatlabError("regress needs some finite data, and an alpha between 0 and 1.")
    q, r, order = qr(design, mode="economic", pivoting=True)
    rank = int((abs(r.diagonal()) > max(design.shape) * np.spacing(abs(r[0, 0]))).sum())
    if rank < design.shape[1]:
        warn("The columns given to regress depend on each other, so some coefficients are 0.")
    q, r, kept = q[:, :rank], r[:rank, :rank], order[:rank]
    b, errors = np.zeros((2, design.shape[1], 1))
    b[kept, 0] = solve_triangular(r, q.T @ targets)
    if nargout < 2:
        return (b,)
    fitted, freedom = design @ b[:, 0], len(targets) - rank
    residuals = targets - fitted
    variance = residuals @ residuals / freedom if freedom else np.nan
    reach = stdtrit(freedom, 1 - alpha / 2) * np.array([-1, 1])
    errors[kept, 0] = np.sqrt(variance) * np.linalg.norm(np.linalg.inv(r), axis=1)
    limits = (
        residuals[:, None] + _residual_errors(residuals, (q**2).sum(1), freedom)[:, None] * reach
    )
    if nargout > 4 and not np.allclose(q @ q.sum(0), 1):
        warn("R² and F assume a constant term. Give regress a column of ones.")
    explained, total = (((part - targets.mean()) ** 2).sum() for part in (fitted, targets))
    f = explained / (rank - 1) / variance if rank > 1 else np.nan
    statistics = [1 - residuals @ residuals / total, f, fdtrc(rank - 1, freedom, f), variance]
    gapped = (_with_gaps(part, is_used) for part in (residuals, limits))
    return b, b + errors * reach, *gapped, np.array(statistics)


@builtin(Gives.NOTHING)
def lsline(axes: Any = None) -> Data:
    """Add a least-squares line to each set of points that is plotted without a line."""

    def call(name: str, *arguments: Any) -> Any:
        return FUNCTIONS[name].call(*map(wrap, arguments))

    axes = call("gca") if axes is None else axes
    ends, added = floats(call("get", axes, "XLim")), []
    for child in flat(floats(call("get", axes, "Children")))[::-1].tolist():
        kind = text(call("get", child, "Type"))
        if kind == "scatter" or (
            kind == "line" and text(call("get", child, "LineStyle")) == "none"
        ):
            x, y = (flat(floats(call("get", child, name))) for name in ("XData", "YData"))
            if len(np.unique(x[is_known := np.isfinite(x + y)])) > 1:
                heights = np.polyval(np.polyfit(x[is_known], y[is_known], 1), ends)
                colour = call("get", child, "Color") if kind == "line" else np.full(3, 0.75)
                added.append(call("line", axes, ends, heights, "Color", colour, "Tag", "lsline"))
    if not added:
        warn("lsline found no points to fit. Plot them with scatter, or with markers alone.")
    return np.reshape(added[::-1], (-1, 1))


@builtin(refuses="als pairwise Coeff0 Score0 Options")
def pca(
    x: Any,
    *,
    NumComponents: int | None = None,
    Centered: bool = True,
    Economy: bool = True,
    Algorithm: Literal["svd", "eig"] = "svd",
    Rows: Literal["complete", "all"] = "complete",
    Weights: Any = None,
    VariableWeights: Any = None,
) -> tuple[Data, ...]:
    """Find the principal components of a matrix's columns. Rows with NaN are left out.

    The outputs are the coefficients, the scores, the variances, Hotelling's T², the percent of
    the variance that each explains, and the means. Both algorithms give the same numbers.
    """
    data = real_matrix("pca", x)
    is_used, width = ~np.isnan(data).any(1), data.shape[1]
    if np.isinf(data).any() or not data[is_used].size or (Rows == "all" and not is_used.all()):
        raise MatlabError("pca needs finite data. Rows with NaN are left out, but not with 'all'.")
    if NumComponents is not None and not 0 < NumComponents <= width:
        raise MatlabError(f"'NumComponents' is a number from 1 to {width}.")
    weights = weights_of("pca", Weights, len(data)).astype(data.dtype)
    shares = weights[:, np.newaxis] * ~np.isnan(data)
    mean = np.nansum(shares * data, 0) / shares.sum(0)
    if is_text(VariableWeights):
        choose("pca", text(VariableWeights), ["variance"])
        unbiased = shares.sum(0) - (shares**2).sum(0) / shares.sum(0)
        VariableWeights = unbiased / np.nansum(shares * (data - mean) ** 2, 0)
    scales = np.sqrt(weights_of("pca", VariableWeights, width)).astype(data.dtype)
    if not (weights.all() and scales.all()):
        raise MatlabError("The weights for pca must be positive.")
    weights, data = weights[is_used, np.newaxis], data[is_used]
    mean = (weights * data).sum(0) / weights.sum() * Centered
    scaled, freedom = (data - mean) * scales, len(data) - Centered
    is_full = not Economy and len(data) < width
    _, singular, axes = np.linalg.svd(np.sqrt(weights) * scaled, full_matrices=is_full)
    count = min(freedom, width) if Economy else width
    variances = np.zeros(count, data.dtype)
    variances[:freedom] = singular[:freedom] ** 2 / freedom
    coefficients = axes[:count].T / scales[:, np.newaxis]
    signs = np.sign(np.take_along_axis(coefficients, abs(coefficients).argmax(0)[np.newaxis], 0))
    scores = scaled @ axes[:count].T * signs * (np.arange(count) < freedom)
    least = variances.max(initial=0) * (max(data.shape) * np.finfo(data.dtype).eps) ** 2
    t_squared = (scores[:, variances > least] ** 2 / variances[variances > least]).sum(1)
    return (
        (coefficients * signs)[:, :NumComponents],
        _with_gaps(scores[:, :NumComponents], is_used),
        variances[:, np.newaxis],
        _with_gaps(t_squared, is_used),
        100 * variances[:, np.newaxis] / variances.sum(),
        mean,
    )


@builtin()
def princomp(x: Any, *, econ: Word[bool] = False) -> tuple[Data, ...]:
    """Find principal components as ``pca`` does: one for every column, unless 'econ' is given."""
    return pca(x, Economy=econ)[:4]
