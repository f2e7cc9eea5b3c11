"""Drawing samples from data."""

from typing import Any

import numpy as np

from nntoolbox import streams
from nntoolbox.matlab.registry import builtin
from nntoolbox.matlab.toolboxes.stats.columns import is_given, real, weights_of
from nntoolbox.matlab.values.array import array, held
from nntoolbox.matlab.values.bases import MatlabError
from nntoolbox.matlab.values.dtypes import Data, checked, class_of, kind_of, shape_of, whole


def weighted_places(weights: Data, count: int) -> Data:
    """Draw positions from 0, with replacement, each with a chance in proportion to its weight."""
    edges = weights.cumsum()
    return (edges / edges[-1]).searchsorted(streams.current().uniform(count), "right")


def _places(function: str, size: int, count: int, replaces: bool, weights: Any) -> Data:
    """Draw `count` of the positions from 0 to `size` - 1."""
    chances = weights_of(function, weights, size) if is_given(weights) else None
    available = size if chances is None else np.count_nonzero(chances)
    if count < 0 or (count > available and not (replaces and available)):
        raise MatlabError(f"{function} cannot draw a sample of {count} from {available} items.")
    checked([count])
    if chances is None:
        if replaces:
            return (streams.current().uniform(count) * size).astype(int)
        return streams.randperm(size, count)
    if replaces:
        return weighted_places(chances, count)
    # The order of exponential waiting times is that of drawing one item after another.
    return (-np.log(streams.current().uniform(size)) / chances).argsort()[:count]


def _taken(x: Any, places: Data, axis: int) -> Any:
    key = [slice(None)] * max(len(shape_of(x)), axis + 1)
    return array(x)[(*key[:axis], held(places[np.newaxis] + 1.0), *key[axis + 1 :])]


@builtin()
def datasample(
    x: Any, count: int, dimension: int | None = None, *, Replace: bool = True, Weights: Any = None
) -> tuple[Any, Data]:
    """Draw rows of data at random, or slices along a dimension, and then give their positions."""
    shape = shape_of(x)
    if dimension is None:
        first_long = next((k for k, length in enumerate(shape, 1) if length != 1), 1)
        dimension = 1 if class_of(x) == "table" else first_long
    if not 0 < dimension <= len(shape):
        raise MatlabError(f"datasample needs a dimension from 1 to {len(shape)}.")
    places = _places("datasample", shape[dimension - 1], count, Replace, Weights)
    return _taken(x, places, dimension - 1), places + 1


@builtin()
def randsample(population: Any, count: int, replace: Any = False, weights: Any = None) -> Any:
    """Draw some elements of a vector, or some of the numbers from 1 to n."""
    shape, replaces = shape_of(population), bool(real("randsample", replace).all())
    is_count = shape == (1, 1) and kind_of(population) in "fiu"
    if len(shape) > 2 or min(shape) > 1:
        raise MatlabError("randsample needs a count or a vector. For rows, use datasample.")
    if is_given(weights) and not replaces:
        raise MatlabError("randsample takes weights only with replacement. See datasample.")
    size = whole(population) if is_count else shape[0] * shape[1]
    if replaces or not 0 <= count <= size:
        places = _places("randsample", size, count, replaces, weights)
    else:
        places = streams.randperm(*checked([size]))[:count]
    return places[:, np.newaxis] + 1 if is_count else _taken(population, places, shape[0] == 1)
