"""The three functions of the Communications Toolbox with which coursework makes its data."""

from typing import Any, Literal

import numpy as np

from nntoolbox import streams
from nntoolbox.errors import UnsupportedError
from nntoolbox.matlab.registry import builtin
from nntoolbox.matlab.toolboxes.stats.columns import real_vector
from nntoolbox.matlab.values.bases import MatlabError
from nntoolbox.matlab.values.dtypes import (
    Data,
    cast,
    checked,
    flat,
    floats,
    is_text,
    kind_of,
    nd,
    number,
    sizes,
    text,
    whole,
)
from nntoolbox.options import Text, Word, choose


def _stream(generator: str, seed: Any) -> streams.Stream:
    """Return the stream in use, or one of its own if there is a seed."""
    if seed is None:
        return streams.current()
    if kind_of(seed) == "?":
        raise UnsupportedError("A RandStream is not supported here. Give a seed, or call rng.")
    return streams.Stream(generator, whole(seed) % 2**32)


@builtin()
def awgn(
    signal: Any,
    ratio: float,
    power: Text = None,
    seed: Any = None,
    *,
    unit: Word[Literal["db", "linear"]] = "db",
) -> tuple[Data, float]:
    """Add white normal noise at a ratio of signal to noise, and then give the noise's variance.

    The signal's power is taken as 1 (0 dB), unless it is given or is 'measured'.
    """
    data = floats(signal)

    def linear(level: float) -> Any:
        return np.float64(level) if unit == "linear" else 10 ** np.float64(level / 10)

    if is_text(power):
        choose("awgn", text(power), ["measured"])
        strength = (abs(data) ** 2).sum() / data.size
    else:
        strength = 1 if power is None else linear(number(power))
    if strength < 0 or linear(ratio) < 0:
        raise MatlabError("With 'linear', the ratio and the power cannot be negative.")
    variance, normal = float(strength / linear(ratio)), _stream("v5normal", seed).normal
    noise = normal(*data.shape)
    if data.dtype.kind == "c":
        noise = (noise + 1j * normal(*data.shape)) / np.sqrt(2)
    return (data + np.sqrt(variance) * noise).astype(data.dtype), variance


@builtin()
def randint(
    rows: int = 1, columns: int | None = None, limits: Any = 2, seed: int | None = None
) -> Data:
    """Draw 0 or 1, or whole numbers from 0 to `limits` - 1, or from ``[low, high]``."""
    ends = [whole(end) for end in real_vector("randint", limits)]
    if len(ends) not in (1, 2):
        raise MatlabError("randint needs a count of values, or [low high].")
    low, high = sorted(ends if len(ends) == 2 else [0, ends[0] - np.sign(ends[0])])
    draws = _stream("state", seed).uniform(*sizes([rows, rows if columns is None else columns]))
    return low + np.floor(draws * (high - low + 1))


@builtin()
def vec2mat(vector: Any, columns: int, padding: Any = 0) -> tuple[Data, int]:
    """Fill the rows of a matrix from a vector, and then give the count of elements added.

    The last row is completed from `padding`, whose last element is repeated.
    """
    values = nd(vector).ravel()
    if columns < 1 or (is_text(padding) and not is_text(vector)):
        raise MatlabError("vec2mat needs a positive count of columns, and numbers to pad with.")
    [added] = checked([-len(values) % columns])
    fill = flat(cast(nd(padding if nd(padding).size else 0), values.dtype))
    return np.append(values, fill.take(range(added), mode="clip")).reshape(-1, columns), added
