"""Processing functions, which a network applies to its inputs and undoes on its outputs."""

from collections.abc import Callable, Mapping
from itertools import takewhile
from typing import Any, NamedTuple

import numpy as np

from nntoolbox.arrays import Array, row_ranges
from nntoolbox.dialect import literal, position
from nntoolbox.errors import SettingError
from nntoolbox.fields import Struct
from nntoolbox.functions.registry import Registry

Map = Callable[[Array], Array]

_GREATEST_GAIN = 1e14


class Maps(NamedTuple):
    """A fitted function, its reverse, and the derivative of the reverse, which is constant."""

    apply: Map
    reverse: Map
    reverse_slope: Callable[[], Array]


class Processor(NamedTuple):
    """``fit(x, **defaults)`` returns the settings, and ``maps(settings)`` puts them to use."""

    fit: Callable[..., Struct]
    maps: Callable[[Struct], Maps]
    defaults: Mapping[str, Any] = {}
    needs_samples: bool = False  # the ranges of the rows are not enough for the fit
    needs_gaps: bool = False  # they are, unless the samples hold NaN


def _settings(name: str, x: Array, yrows: int, no_change: Any, **fields: Any) -> Struct:
    """Return the settings in MATLAB's order, in which those about x come before `yrows`."""
    of_x = dict(takewhile(lambda item: item[0].startswith("x"), fields.items()))
    ordered = {"name": name, "xrows": len(x), **of_x, "yrows": yrows, **fields}
    return Struct(ordered, no_change=bool(no_change))


def _row_means(x: Array) -> Array:
    counts = np.maximum(np.sum(~np.isnan(x), axis=1, keepdims=True), 1)
    return np.nansum(x, axis=1, keepdims=True) / counts


def gain_and_offset(wanted: float, found: Array, origin: Array, to: float) -> tuple[Array, Array]:
    """Take a spread `found` to `wanted`, and `origin` to `to`. A constant row passes unchanged."""
    with np.errstate(all="ignore"):
        gain = wanted / found
    usable = (abs(gain) <= _GREATEST_GAIN) & (gain != 0)
    return np.where(usable, gain, 1.0), np.where(usable, origin, to)


def _scaling(
    name: str, x: Array, scale: tuple[float, Array, Array, float], **fields: Any
) -> Struct:
    (gain, xoffset), to = gain_and_offset(*scale), scale[-1]
    no_change = np.all((gain == 1) & (xoffset == to))
    return _settings(name, x, len(x), no_change, **fields, gain=gain, xoffset=xoffset)


def _scaling_maps(ps: Struct, offset: float) -> Maps:
    gain, xoffset, yoffset = ps.gain, ps.xoffset, np.array(offset, float)

    def apply(x: Array) -> Array:
        y = x - xoffset
        y *= gain
        y += yoffset
        return y

    return Maps(apply, lambda y: (y - yoffset) / gain + xoffset, lambda: np.diagflat(1 / gain))


def _fit_minmax(x: Array, ymin: float, ymax: float) -> Struct:
    if not ymin < ymax:
        raise SettingError(f"mapminmax needs ymin < ymax, but got {ymin} and {ymax}.")
    ranges = row_ranges(x)
    xmin, xmax = ranges[:, :1], ranges[:, 1:]
    with np.errstate(invalid="ignore"):  # ranges may be infinite
        xrange, yrange = xmax - xmin, ymax - ymin
    fields = {"xmax": xmax, "xmin": xmin, "xrange": xrange, "ymax": ymax, "ymin": ymin}
    return _scaling("mapminmax", x, (yrange, xrange, xmin, ymin), **fields, yrange=yrange)


def _fit_std(x: Array, ymean: float, ystd: float) -> Struct:
    xmean = _row_means(x)
    with np.errstate(all="ignore"):
        spread = np.nansum((x - xmean) ** 2, axis=1, keepdims=True)
        xstd = np.sqrt(spread / (np.sum(~np.isnan(x), axis=1, keepdims=True) - 1))
        xstd[np.diff(row_ranges(x)) == 0] = 0  # rounding in the mean would leave a trace
    fields = {"xmean": xmean, "xstd": xstd, "ymean": ymean, "ystd": ystd}
    return _scaling("mapstd", x, (ystd, xstd, xmean, ymean), **fields)


def _row_maps(rows: int, keep: Any, remove: Any, filling: Array | float) -> Maps:
    def reverse(y: Array) -> Array:
        x = np.empty((rows, y.shape[1]))
        x[keep], x[remove] = y, filling
        return x

    return Maps(lambda x: x[keep], reverse, lambda: np.eye(rows)[:, keep])


def _fit_constant_rows(x: Array, max_range: float) -> Struct:
    ranges = row_ranges(x)
    constant = np.diff(ranges).ravel() <= max_range
    keep, remove = np.flatnonzero(~constant), np.flatnonzero(constant)
    value = ranges[remove].mean(axis=1, keepdims=True)
    fields = {"max_range": max_range, "keep": keep, "remove": remove}
    return _settings(
        "removeconstantrows", x, len(keep), not len(remove), **fields, value=value, constants=value
    )


def _fit_removed_rows(x: Array, ind: Any) -> Struct:
    if not np.isin(ind, np.arange(len(x))).all():
        got = literal((np.ravel(ind) + position(0)).tolist())
        raise SettingError(
            f"The rows are numbered {position(0)} to {position(len(x) - 1)}, but got {got}."
        )
    remove = np.unique(np.asarray(ind, dtype=np.intp))
    keep = np.setdiff1d(np.arange(len(x)), remove)
    return _settings("removerows", x, len(keep), not len(remove), remove_ind=remove, keep_ind=keep)


def _fit_unknowns(x: Array) -> Struct:
    gappy = np.isnan(x).any(axis=1)
    fields = {"unknown": np.flatnonzero(gappy), "known": np.flatnonzero(~gappy)}
    rows = len(x) + int(gappy.sum())
    shift = gappy.cumsum() - gappy.astype(int)
    with np.errstate(invalid="ignore"):  # infinite ranges have no mean
        xmeans = _row_means(x)
    return _settings("fixunknowns", x, rows, not gappy.any(), **fields, shift=shift, xmeans=xmeans)


def _unknown_maps(ps: Struct) -> Maps:
    unknown, means = ps.unknown, ps.xmeans[ps.unknown]
    places = np.arange(ps.xrows) + ps.shift
    flags = places[unknown] + 1

    def apply(x: Array) -> Array:
        y = np.empty((len(x) + len(flags), x.shape[1]))
        missing = np.isnan(x[unknown])
        y[places], y[flags - 1], y[flags] = x, np.where(missing, means, x[unknown]), ~missing
        return y

    def reverse(y: Array) -> Array:
        x = y[places]
        x[unknown] = np.where(y[flags] == 0, np.nan, x[unknown])
        return x

    return Maps(apply, reverse, lambda: np.eye(ps.yrows)[places])


def principal_components(x: Array, least: float) -> Array:
    """Return, as rows, the uncentred components of `x` that hold at least that share of Σx²."""
    directions, sizes, _ = np.linalg.svd(x, full_matrices=False)
    shares = sizes**2 / max(np.sum(sizes**2), np.finfo(float).tiny)
    if shares[0] < least:
        raise SettingError(
            f"No component holds a share of {least:g}: the greatest has {shares[0]:.3g}. The "
            "fraction is the least share that a component needs, such as 0.02, not a total."
        )
    return directions.T[shares >= least]


def _fit_pca(x: Array, maxfrac: float) -> Struct:
    complete = x[:, ~np.isnan(x).any(axis=0)]
    no_change = len(x) == 1 or len(x) > complete.shape[1]
    transform = np.eye(len(x)) if no_change else principal_components(complete, maxfrac)
    fields = {"maxfrac": maxfrac, "transform": transform, "inverseTransform": transform.T}
    return _settings("processpca", x, len(transform), no_change, **fields)


def _fit_class_ratios(x: Array) -> Struct:
    return _settings("lvqoutputs", x, len(x), True, classRatios=_row_means(x))


PROCESSORS = Registry(
    "processing function",
    {
        "mapminmax": Processor(
            _fit_minmax, lambda ps: _scaling_maps(ps, ps.ymin), {"ymin": -1.0, "ymax": 1.0}
        ),
        "mapstd": Processor(
            _fit_std, lambda ps: _scaling_maps(ps, ps.ymean), {"ymean": 0.0, "ystd": 1.0}, True
        ),
        "removeconstantrows": Processor(
            _fit_constant_rows,
            lambda ps: _row_maps(ps.xrows, ps.keep, ps.remove, ps.value),
            {"max_range": 0.0},
        ),
        "removerows": Processor(
            _fit_removed_rows,
            lambda ps: _row_maps(ps.xrows, ps.keep_ind, ps.remove_ind, np.nan),
            {"ind": ()},
        ),
        "fixunknowns": Processor(_fit_unknowns, _unknown_maps, needs_gaps=True),
        "processpca": Processor(
            _fit_pca,
            lambda ps: Maps(ps.transform.dot, ps.inverseTransform.dot, ps.inverseTransform.copy),
            {"maxfrac": 0.0},
            needs_samples=True,
        ),
        "lvqoutputs": Processor(
            _fit_class_ratios,
            lambda ps: Maps(np.copy, np.copy, lambda: np.eye(ps.xrows)),
            needs_samples=True,
        ),
    },
)
