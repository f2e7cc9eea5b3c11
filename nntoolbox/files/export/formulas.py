"""The built-in functions of a network as terms. Like `sim`, each lets NaN through."""

import operator
from collections.abc import Callable
from math import inf, nan
from typing import Any, NamedTuple

import numpy as np

from nntoolbox.fields import Struct
from nntoolbox.files.export.terms import (
    Formula,
    Term,
    column_max,
    column_sum,
    distances,
    equal,
    exp,
    isnan,
    rows,
    stack,
    tanh,
    where,
    winners,
)

# Transfer functions


@Formula
def tansig(n: Term) -> Term:
    return tanh(n)


@Formula
def logsig(n: Term) -> Term:
    return 1 / (1 + exp(-n))


@Formula
def column_shares(x: Term) -> Term:
    return x / column_sum(x)


@Formula
def softmax(n: Term) -> Term:
    return column_shares(exp(n - column_max(n)))


@Formula
def compet(n: Term) -> Term:
    return where(isnan(column_sum(abs(n))), nan, winners(n))


@Formula
def radbas(n: Term) -> Term:
    return exp(-n * n)


@Formula
def radbasn(n: Term) -> Term:
    return softmax(-n * n)


@Formula
def poslin(n: Term) -> Term:
    return where(n < 0, 0, n)


@Formula
def satlin(n: Term) -> Term:
    return where(n < 0, 0, where(n > 1, 1, n))


@Formula
def satlins(n: Term) -> Term:
    return where(n < -1, -1, where(n > 1, 1, n))


@Formula
def hardlim(n: Term) -> Term:
    return where(isnan(n), nan, where(n < 0, 0, 1))


@Formula
def hardlims(n: Term) -> Term:
    return 2 * hardlim(n) - 1


@Formula
def netinv(n: Term) -> Term:
    return 1 / n


@Formula
def tribas(n: Term) -> Term:
    return poslin(1 - abs(n))


@Formula
def elliotsig(n: Term) -> Term:
    return n / (1 + abs(n))


@Formula
def elliot2sig(n: Term) -> Term:
    return n * abs(n) / (1 + n * n)


TRANSFERS: dict[str, Callable[[Term], Term]] = {"purelin": lambda n: n} | {
    formula.name: formula
    for formula in (
        *(tansig, logsig, softmax, compet, radbas, radbasn, poslin, satlin, satlins),
        *(hardlim, hardlims, netinv, tribas, elliotsig, elliot2sig),
    )
}

# Weight and net input functions


@Formula
def normprod(W: Term, p: Term) -> Term:
    return W @ p / where(equal(column_sum(p), 0), inf, column_sum(p))


WEIGHTINGS: dict[str, Callable[[Term, Term], Term]] = {
    "dotprod": operator.matmul,
    "dist": distances,
    "negdist": lambda W, p: -distances(W, p),
    "normprod": normprod,
}

NET_INPUTS: dict[str, Callable[[Term, Term], Term]] = {
    "netsum": operator.add,
    "netprod": operator.mul,
}

# Processing functions


@Formula
def scale(x: Term, xoffset: Term, gain: Term, yoffset: Term) -> Term:
    return (x - xoffset) * gain + yoffset


@Formula
def unscale(y: Term, xoffset: Term, gain: Term, yoffset: Term) -> Term:
    return (y - yoffset) / gain + xoffset


@Formula
def keep_rows(x: Term, keep: Term) -> Term:
    return rows(x, keep)


@Formula
def restore_rows(y: Term, values: Term, order: Term) -> Term:
    return keep_rows(stack(y, values + 0 * column_sum(y)), order)


@Formula
def fill_unknowns(x: Term, means: Term, order: Term) -> Term:
    return keep_rows(stack(x, where(isnan(x), means, x), where(isnan(x), 0, 1)), order)


@Formula
def restore_unknowns(y: Term, filled: Term, flags: Term, order: Term) -> Term:
    return keep_rows(stack(y, where(equal(rows(y, flags), 0), nan, rows(y, filled))), order)


@Formula
def project(x: Term, transform: Term) -> Term:
    return transform @ x


class Step(NamedTuple):
    """A fitted processing function: a formula, and the values of its parameters but the first."""

    formula: Formula
    values: tuple[Any, ...]


def _scaling(ps: Struct, yoffset: float) -> tuple[Step, Step]:
    values = ps.xoffset, ps.gain, float(yoffset)
    return Step(scale, values), Step(unscale, values)


def _removal(keep: Any, remove: Any, filling: Any) -> tuple[Step, Step]:
    values = np.broadcast_to(filling, (len(remove), 1))
    order = np.argsort(np.concatenate([keep, remove]))
    return Step(keep_rows, (keep,)), Step(restore_rows, (values, order))


def _unknowns(ps: Struct) -> tuple[Step, Step]:
    """A row with gaps becomes two: the row with its mean in the gaps, and then flags."""
    sources = np.arange(ps.xrows)
    places = sources + ps.shift
    filled, flags = places[ps.unknown], places[ps.unknown] + 1
    forth = np.empty(ps.xrows + len(flags), np.intp)
    forth[places] = sources
    forth[filled], forth[flags] = ps.xrows + ps.unknown, 2 * ps.xrows + ps.unknown
    back = places.copy()
    back[ps.unknown] = len(forth) + np.arange(len(flags))
    return Step(fill_unknowns, (ps.xmeans, forth)), Step(restore_unknowns, (filled, flags, back))


# From a function's settings to the step that applies it, and the step that reverses it.
PROCESSORS: dict[str, Callable[[Struct], tuple[Step, Step]]] = {
    "mapminmax": lambda ps: _scaling(ps, ps.ymin),
    "mapstd": lambda ps: _scaling(ps, ps.ymean),
    "removeconstantrows": lambda ps: _removal(ps.keep, ps.remove, ps.value),
    "removerows": lambda ps: _removal(ps.keep_ind, ps.remove_ind, nan),
    "fixunknowns": _unknowns,
    "processpca": lambda ps: (
        Step(project, (ps.transform,)),
        Step(project, (ps.inverseTransform,)),
    ),
    "lvqoutputs": lambda ps: (Step(keep_rows, (np.arange(ps.xrows),)),) * 2,
}
