"""Random numbers, all drawn from the package's one stream."""

from typing import Any

import numpy as np

from nntoolbox import streams
from nntoolbox.errors import UnsupportedError
from nntoolbox.matlab.bridge import from_python, to_python
from nntoolbox.matlab.library.searching import unique
from nntoolbox.matlab.runtime.registry import Gives, builtin, define, register
from nntoolbox.matlab.values.array import Scalar, held
from nntoolbox.matlab.values.dtypes import (
    Data,
    MatlabError,
    flat,
    floats,
    is_text,
    nd,
    num,
    number,
    sizes,
    text,
    truth,
    whole,
)


def _define_draw(name: str, distribution: str) -> None:
    def call(*arguments: Any, nargout: int = 1) -> Any:
        draw = getattr(streams.current(), distribution)
        if not arguments or (
            len(arguments) == 1 and type(arguments[0]) is int and arguments[0] == 1
        ):
            return Scalar(draw(1).item())
        if is_text(arguments[0]):
            return getattr(streams, name)(*map(to_python, arguments))
        return held(nd(draw(*sizes([x for x in arguments if not is_text(x)]))))

    call.__name__ = name
    register(name, call, Gives.VALUE, __name__)


_define_draw("rand", "uniform")
_define_draw("randn", "normal")


def _uniform(shape: tuple[int, ...]) -> Data:
    return streams.current().uniform(*shape)


def _shape(counts: tuple[Any, ...], *parameters: Any) -> tuple[int, ...]:
    return sizes(counts) if counts else np.broadcast_shapes(*(nd(p).shape for p in parameters))


@builtin(Gives.NOTHING)
def rng(*arguments: Any) -> Any:
    before = streams.rng()
    streams.rng(*map(to_python, arguments))
    return from_python(before)


@builtin()
def RandStream(generator: Any, option: Any = "seed", seed: Any = 0) -> Any:
    if text(generator) not in ("mt19937ar", "twister") or text(option).lower() != "seed":
        raise UnsupportedError("RandStream is supported for 'mt19937ar' with a seed.")
    return from_python(streams.Stream("twister", int(number(seed))))


@builtin()
def randi(limits: Any, *counts: Any) -> Any:
    return streams.randi(num(limits), *sizes([n for n in counts if not is_text(n)]))


@builtin(Gives.ARRAY)
def randperm(n: Any, k: Any = None) -> Data:
    sizes([1, n])
    return streams.randperm(whole(n), None if k is None else whole(k)) + 1


@builtin()
def normrnd(mean: Any, deviation: Any, *counts: Any) -> Data:
    draws = streams.current().normal(*_shape(counts, mean, deviation))
    return np.where(floats(deviation) < 0, np.nan, draws * floats(deviation) + floats(mean))


@builtin()
def unifrnd(low: Any, high: Any, *counts: Any) -> Data:
    a, b = floats(low) / 2, floats(high) / 2
    return a + b + (b - a) * (2 * _uniform(_shape(counts, low, high)) - 1)


@builtin()
def randsample(population: Any, count: Any, replace: Any = False) -> Data:
    """MATLAB's ``randsample``, without weights."""
    pool = (
        nd(population)
        if nd(population).size > 1
        else np.arange(1.0, whole(population) + 1)[:, np.newaxis]
    )
    k = whole(count)
    if truth(replace).all():
        return pool.take(streams.randi(pool.size, 1, k)[0] - 1, int(len(pool) == 1))
    if k > pool.size:
        raise MatlabError("Without replacement, a sample cannot be larger than the population.")
    return pool.take(streams.randperm(pool.size)[:k], int(len(pool) == 1))


@builtin()
def crossvalind(method: Any, groups: Any, parameter: Any = None) -> Any:
    """MATLAB's ``crossvalind``, for the methods Kfold, HoldOut and LeaveMOut."""
    labels = np.zeros(whole(groups)) if nd(groups).size == 1 else flat(unique(groups)[2])
    name, result = text(method).lower(), np.zeros((len(labels), 1))
    defaults = {"kfold": 5, "holdout": 0.5, "leavemout": 1}
    if name not in defaults:
        raise UnsupportedError(f"The method {text(method)!r} of crossvalind is not supported.")
    amount = defaults[name] if parameter is None else number(parameter)
    for label in np.unique(labels):
        members = np.flatnonzero(labels == label)
        count = len(members)
        if name == "kfold":
            folds = np.ceil(amount * np.arange(1, count + 1) / count).astype(int)
            names = streams.randperm(int(amount)) + 1
            result[members[streams.randperm(count)], 0] = names[folds - 1]
        else:
            held_out = int(amount * count if name == "holdout" else amount)
            result[members[streams.randperm(count)[:held_out]]] = 1
    return result if name == "kfold" else (result == 0, result == 1)


define("unidrnd", lambda top, *counts: np.ceil(floats(top) * _uniform(_shape(counts, top))))
define("exprnd", lambda mean, *counts: -floats(mean) * np.log(_uniform(_shape(counts, mean))))
