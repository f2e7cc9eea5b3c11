"""Values in the form that octave/encoded.m writes them."""

from pathlib import Path

import numpy as np

from nntoolbox.matlab import class_, contents, double, fieldnames, struct2cell
from nntoolbox.matlab.values.dtypes import nd, texts

FOLDER = Path(__file__).with_name("octave")


def encoded(x):
    kind, data = texts(class_(x))[0], nd(x)
    if kind == "struct":
        values = [*texts(fieldnames(x)), encoded(struct2cell(x[:]))]
    elif kind == "cell":
        values = [encoded(item) for item in contents(x)]
    else:
        numbers = nd(double(x)).ravel("F")
        values = [*numbers.real.tolist(), *(numbers.imag.tolist() if numbers.imag.any() else [])]
    return [kind, list(data.shape), values]


def agree(a, b):
    if isinstance(a, list) and isinstance(b, list):
        return len(a) == len(b) and all(map(agree, a, b))
    if isinstance(a, list | str) or isinstance(b, list | str):
        return a == b
    return np.isclose(a, b, rtol=1e-11, atol=1e-13, equal_nan=True)
