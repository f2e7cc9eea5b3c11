"""The processing functions of the oldest releases, which pass their settings as vectors."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from nntoolbox.arrays import Array, row_ranges
from nntoolbox.dialect import try_transposing
from nntoolbox.errors import CallError, DataError, warn
from nntoolbox.functions.processing import principal_components
from nntoolbox.model.data import (
    as_array,
    as_matrix,
    first_outputs,
    in_form,
    refuse_infinity,
    require_rows,
)
from nntoolbox.model.labels import in_order_of
from nntoolbox.model.param_checks import finite
from nntoolbox.toolbox.processing import fit

__all__ = ["premnmx", "tramnmx", "postmnmx", "prestd", "trastd", "poststd", "prepca", "trapca"]

# From a pair of settings: the value that goes to 0, and the distance from it that goes to 1.
Scale = Callable[[Array, Array], tuple[Array, Array]]


def _by_range(least: Array, greatest: Array) -> tuple[Array, Array]:
    return (greatest + least) / 2, (greatest - least) / 2


def _by_deviation(mean: Array, deviation: Array) -> tuple[Array, Array]:
    return mean, deviation


def _scaled(scale: Scale, data: Any, first: Any, second: Any, undo: bool = False) -> Any:
    columns = [as_array(x, "A setting").reshape(-1, 1) for x in (first, second)]
    require_rows(columns[1], len(columns[0]), "The second setting", "the first")
    centre, unit = scale(*columns)
    x, form = as_matrix(data, "p", len(centre))
    if len(centre) != 1:  # the scaling of one row suits data of any shape
        require_rows(x, len(centre), "p", "the scaling")
    if not unit.all():
        warn(f"{np.sum(unit == 0)} of the {len(unit)} rows are constant, and are left as they are.")
        centre, unit = np.where(unit == 0, 0, centre), np.where(unit == 0, 1, unit)
    return in_form(x * unit + centre if undo else (x - centre) / unit, form)


def _fitted(scale: Scale, settings: Callable[[Array], Any], name: str, p: Any, t: Any) -> list[Any]:
    results = []
    for values in [p] if t is None else [p, in_order_of(p, t, "p", "t")]:
        x, form = as_matrix(values, f"The input of {name}")
        if not x.size:
            raise DataError(f"{name} got no data.")
        refuse_infinity(x, f"The input of {name}")
        pair = settings(x)
        results += [_scaled(scale, values, *pair), *(in_form(column, form) for column in pair)]
    return results


def _restored(scale: Scale, name: str, arguments: tuple[Any, ...], nargout: int | None) -> Any:
    if len(arguments) not in (3, 6):
        raise CallError(f"{name} takes data and their two settings, for inputs and for targets.")
    starts = range(0, len(arguments), 3)
    results = [_scaled(scale, *arguments[k : k + 3], undo=True) for k in starts]  # type: ignore[misc]
    return first_outputs(results, nargout or len(results), name)


def premnmx(p: Any, t: Any = None, *, nargout: int | None = None) -> Any:
    """Scale rows to between −1 and 1: ``pn, minp, maxp, tn, mint, maxt = premnmx(p, t)``.

    Without targets there are three outputs.

    Examples
    --------
    >>> pn, minp, maxp = premnmx([[10, 15, 30]])
    >>> pn
    array([[-1. , -0.5,  1. ]])
    """
    results = _fitted(_by_range, lambda x: np.hsplit(row_ranges(x), 2), "premnmx", p, t)
    return first_outputs(results, nargout or len(results), "premnmx")


def tramnmx(p: Any, minp: Any, maxp: Any) -> Any:
    """Scale other data as `premnmx` scaled the first.

    Examples
    --------
    >>> tramnmx([[10, 20]], 10, 30)
    array([[-1.,  0.]])
    """
    return _scaled(_by_range, p, minp, maxp)


def postmnmx(*arguments: Any, nargout: int | None = None) -> Any:
    """Undo `premnmx`: ``p = postmnmx(pn, minp, maxp)``, or ``p, t`` from all six outputs.

    Examples
    --------
    >>> postmnmx([[-1, 0]], 10, 30)
    array([[10., 20.]])
    """
    return _restored(_by_range, "postmnmx", arguments, nargout)


def prestd(p: Any, t: Any = None, *, nargout: int | None = None) -> Any:
    """Scale rows to mean 0 and deviation 1: ``pn, meanp, stdp, tn, meant, stdt = prestd(p, t)``.

    Without targets there are three outputs.

    Examples
    --------
    >>> pn, meanp, stdp = prestd([[1, 3, 5]])
    >>> pn
    array([[-1.,  0.,  1.]])
    """

    def settings(x: Array) -> tuple[Array, Array]:
        ps = fit("mapstd", x, {})
        return ps.xmean, ps.xstd

    results = _fitted(_by_deviation, settings, "prestd", p, t)
    return first_outputs(results, nargout or len(results), "prestd")


def trastd(p: Any, meanp: Any, stdp: Any) -> Any:
    """Scale other data as `prestd` scaled the first.

    Examples
    --------
    >>> trastd([[1, 7]], 3, 2)
    array([[-1.,  2.]])
    """
    return _scaled(_by_deviation, p, meanp, stdp)


def poststd(*arguments: Any, nargout: int | None = None) -> Any:
    """Undo `prestd`: ``p = poststd(pn, meanp, stdp)``, or ``p, t`` from all six outputs.

    Examples
    --------
    >>> poststd([[-1, 2]], 3, 2)
    array([[1., 7.]])
    """
    return _restored(_by_deviation, "poststd", arguments, nargout)


def prepca(P: Any, min_frac: float = 0.0, *, nargout: int = 2) -> Any:
    """Return ``ptrans, transMat``: the principal components that hold more than `min_frac`.

    Examples
    --------
    >>> ptrans, transMat = prepca([[-1, 0, 1], [-2, 0, 2]], 0.02)
    >>> ptrans.shape
    (1, 3)
    """
    p = as_matrix(P, "P")[0]
    if not 0 < len(p) <= p.shape[1]:
        raise DataError(f"prepca needs no fewer samples than rows. {try_transposing('P')}")
    if refuse_infinity(p, "P") and np.isnan(p).any():
        raise DataError("prepca cannot take NaN. Use processpca, which leaves such samples out.")
    transform = principal_components(p, math.nextafter(finite(min_frac, "min_frac"), math.inf))
    return first_outputs([trapca(P, transform), transform], nargout, "prepca")


def trapca(P: Any, transMat: Any) -> Any:
    """Take the components of other data as `prepca` took those of the first.

    Examples
    --------
    >>> trapca([[3], [4]], [[0.6, 0.8]]).round(6)
    array([[5.]])
    """
    transform = as_matrix(transMat, "transMat")[0]
    p, form = as_matrix(P, "P", transform.shape[1])
    require_rows(p, transform.shape[1], "P", "transMat")
    return in_form(transform @ p, form)
