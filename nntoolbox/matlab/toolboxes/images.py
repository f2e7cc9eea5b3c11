"""Pictures, as far as preparing them as a network's inputs needs."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from nntoolbox.errors import UnsupportedError
from nntoolbox.files.atomic import replacing
from nntoolbox.files.source import find
from nntoolbox.matlab.library.numerics import vector
from nntoolbox.matlab.library.storage import path_of
from nntoolbox.matlab.runtime.registry import Gives, builtin
from nntoolbox.matlab.values.dtypes import Data, cast, checked, floats, is_text, nd, number, text

_LUMINANCE = np.array([0.298936021293775, 0.587043074451121, 0.114020904255103])


@builtin()
def imread(file: Any, _: Any = None) -> Any:
    from PIL import Image  # comes with matplotlib

    with Image.open(find(path_of(file))) as image:
        return np.array(image.convert("RGB") if image.mode in ("RGBA", "CMYK") else image)


@builtin(Gives.NOTHING)
def imwrite(image: Any, file: Any, _: Any = None) -> None:
    from PIL import Image

    if not is_text(file):
        raise UnsupportedError("imwrite with a colour map is not supported.")
    data, path = nd(image), Path(path_of(file))
    pixels = data if data.dtype == bool else cast(255 * im2double(data), np.dtype(np.uint8))
    with replacing(path) as target:
        Image.fromarray(pixels).save(target, Image.registered_extensions()[path.suffix.lower()])


@builtin()
def im2double(image: Any) -> Data:
    dtype = nd(image).dtype
    return floats(image) / (np.iinfo(dtype).max if dtype.kind == "u" else 1)


@builtin(also="im2gray")
def rgb2gray(image: Any) -> Data:
    data = nd(image)
    return cast(floats(data) @ _LUMINANCE, data.dtype) if data.ndim == 3 else data


@builtin()
def im2bw(image: Any, level: Any = 0.5) -> Data:
    return im2double(rgb2gray(image)) > number(level)


def _cubic(offset: Data) -> Data:
    x = abs(offset)
    far = (-0.5 * x**3 + 2.5 * x**2 - 4 * x + 2) * (x <= 2)
    return np.where(x <= 1, 1.5 * x**3 - 2.5 * x**2 + 1, far)


_KERNELS: dict[str, Callable[[Data], Data]] = {
    "nearest": lambda offset: (offset >= -0.5) & (offset < 0.5),
    "bilinear": lambda offset: np.maximum(1 - abs(offset), 0),
    "bicubic": _cubic,
}


def _resampling(old: int, new: int, scale: float, method: str) -> Data:
    """Return the weight of each old pixel in each new one. Edges are mirrored."""
    stretch = 1 if method == "nearest" else max(1 / scale, 1)  # smooths, against aliasing
    centres = (np.arange(new)[:, np.newaxis] + 0.5) / scale - 0.5
    near = np.floor(centres - 2 * stretch).astype(int) + np.arange(int(4 * stretch) + 3)
    shares = _KERNELS[method]((centres - near) / stretch)
    weights = np.zeros(checked([new, old]))
    mirrored = np.minimum(near % (2 * old), (-1 - near) % (2 * old))
    np.add.at(weights, (np.arange(new)[:, np.newaxis], mirrored), shares)
    return weights / weights.sum(1, keepdims=True)


@builtin()
def imresize(image: Any, size: Any, method: Any = "bicubic") -> Data:
    data, wanted = nd(image), vector(size)
    if text(method) not in _KERNELS:
        raise UnsupportedError(f"imresize with the method {text(method)!r} is not supported.")
    old = np.array(data.shape[:2])
    scales = wanted / old if wanted.size == 2 else wanted.repeat(2)
    scales = np.where(np.isnan(scales), scales[::-1], scales)
    new = checked(np.ceil(scales * old - 1e-9).astype(int).tolist())
    result = data
    for axis in scales.argsort(stable=True):
        weights = _resampling(old[axis], new[axis], scales[axis], text(method))
        result = np.moveaxis(np.tensordot(weights, floats(result), (1, axis)), 0, axis)
        result = result if data.dtype == bool else cast(result, data.dtype)
    return result > 0.5 if data.dtype == bool else result
