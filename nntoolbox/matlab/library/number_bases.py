"""Whole numbers as binary and hexadecimal text."""

from typing import Any

import numpy as np

from nntoolbox.matlab.library.strings import lines_of
from nntoolbox.matlab.registry import builtin
from nntoolbox.matlab.values.bases import MatlabError
from nntoolbox.matlab.values.dtypes import Data, char_rows, checked, flat, kind_of, num


def _digits(function: str, x: Any, letter: str, least: int) -> Data:
    data = flat(num(x))
    if not (np.isfinite(data) & (data >= -(2**63))).all():
        raise MatlabError(f"{function} needs finite numbers, from -2^63 on.")
    numbers = [int(n // 1) for n in data.tolist()]
    # Negative numbers are written in two's complement, in the fewest bytes that hold them all.
    bits = next(n for n in (8, 16, 32, 64) if min(numbers, default=0) >= -(2 ** (n - 1)))
    checked([len(numbers), least])
    if min(numbers, default=0) < 0:
        bits = max(bits, least * (1 if letter == "b" else 4))
    words = [format(n + 2**bits if n < 0 else n, letter) for n in numbers]
    width = max([least, *map(len, words)])
    return char_rows([word.zfill(width) for word in words])


def _values(function: str, x: Any, base: int) -> Data:
    def value(word: str) -> float:
        try:
            return float(int(word.replace(" ", "") or "0", base))
        except ValueError:
            raise MatlabError(f"{function}: {word!r} is not a number in base {base}.") from None

    words = lines_of(function, x)
    if kind_of(x) == "U" and not any(words.flat):
        return np.zeros((0, 0))
    return np.vectorize(value, [float])(words if kind_of(x) == "T" else flat(words)[:, np.newaxis])


@builtin()
def dec2bin(x: Any, least: int = 1) -> Data:
    """Write whole numbers in binary, one in each row, with at least `least` digits."""
    return _digits("dec2bin", x, "b", least)


@builtin()
def dec2hex(x: Any, least: int = 1) -> Data:
    """Write whole numbers in hexadecimal, one in each row, with at least `least` digits."""
    return _digits("dec2hex", x, "X", least)


@builtin()
def bin2dec(x: Any) -> Data:
    """Read binary digits as numbers."""
    return _values("bin2dec", x, 2)


@builtin()
def hex2dec(x: Any) -> Data:
    """Read hexadecimal digits as numbers."""
    return _values("hex2dec", x, 16)
