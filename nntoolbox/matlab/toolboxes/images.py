"""Pictures, as far as preparing them as a network's inputs needs."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, Literal, NamedTuple, get_args

import numpy as np

from nntoolbox.errors import CallError, FileError, UnsupportedError
from nntoolbox.files.atomic import replacing
from nntoolbox.files.source import find
from nntoolbox.matlab.library.folders import path_of
from nntoolbox.matlab.registry import Gives, builtin
from nntoolbox.matlab.toolboxes.stats.columns import real, real_vector
from nntoolbox.matlab.toolboxes.stats.correlation import corrcoef, cov
from nntoolbox.matlab.values.arithmetic import expanded, mismatch
from nntoolbox.matlab.values.array import EMPTY
from nntoolbox.matlab.values.bases import MatlabError
from nntoolbox.matlab.values.dtypes import Data, cast, checked, flat, floats, is_text, nd, text
from nntoolbox.options import Text, choose

_LUMINANCE = np.array([0.298936021293775, 0.587043074451121, 0.114020904255103])
_BYTE = np.dtype(np.uint8)

Format = Literal["png", "jpg", "jpeg", "bmp", "tif", "tiff", "gif", "pbm", "pgm", "ppm", "pcx"]


@builtin(refuses="BackgroundColor Frames Index Info PixelRegion ReductionLevel AutoOrient")
def imread(file: Any, extension: Format | None = None) -> tuple[Any, Any, Any]:
    """Read a picture. The other outputs are its colour map and its transparency, or ``[]``."""
    from PIL import Image, UnidentifiedImageError  # comes with matplotlib

    name = str(path_of(file))
    path = find(f"{name}.{extension}" if extension and not Path(name).suffix else name)
    try:
        image = Image.open(path)
    except (UnidentifiedImageError, Image.DecompressionBombError):
        raise FileError(f"{name} is not a picture that can be read.") from None
    with image:
        if image.mode == "P":
            return np.array(image), np.reshape(image.getpalette() or [], (-1, 3)) / 255, EMPTY
        alpha = np.array(image.getchannel("A")) if "A" in image.getbands() else EMPTY
        plain = {"RGBA": "RGB", "CMYK": "RGB", "LA": "L"}.get(image.mode)
        pixels = np.array(image.convert(plain) if plain else image)
    return pixels.astype(pixels.dtype.newbyteorder("=")), EMPTY, alpha


def _bytes(image: Any) -> Data:
    return cast(255 * im2double(image), _BYTE)


@builtin(
    Gives.NOTHING,
    refuses="Alpha BitDepth Comment Compression DelayTime LoopCount Mode Resolution WriteMode",
)
def imwrite(
    image: Any, first: Any, second: Text = None, third: Text = None, *, Quality: int | None = None
) -> None:
    """Write a picture: ``imwrite(image, file)``, or ``imwrite(indices, map, file)``.

    The file's extension gives the format, unless one follows the file. JPEG takes a 'Quality'.
    """
    from PIL import Image

    colours, file, named = (None, first, second) if is_text(first) else (first, second, third)
    if file is None or (colours is None and third is not None):
        raise CallError("imwrite takes a picture, its colour map if any, a file and a format.")
    data, path = nd(image), Path(path_of(file))
    kind = choose("imwrite", path.suffix[1:] if named is None else text(named), get_args(Format))
    written_as = Image.registered_extensions()[f".{kind}"]
    if Quality is not None and (written_as != "JPEG" or not 0 <= Quality <= 100):
        raise CallError("'Quality' is a number from 0 to 100, and is only for JPEG files.")
    if not data.size or data.shape[2:] not in ((), (3,) if colours is None else ()):
        raise MatlabError("imwrite needs a matrix of pixels, or three for red, green and blue.")
    if colours is not None:
        if nd(colours).shape[1:] != (3,) or len(nd(colours)) > 256:
            raise MatlabError("A colour map has three columns, and at most 256 rows.")
        picture = Image.fromarray(cast(floats(data) - (data.dtype.kind == "f"), _BYTE))
        picture.putpalette(_bytes(colours).tobytes())
        picture = picture.convert("RGB") if written_as == "JPEG" else picture
    elif data.dtype == np.uint16 and (data.ndim > 2 or written_as not in ("PNG", "TIFF")):
        raise UnsupportedError("imwrite supports 16 bits only for grey PNG and TIFF files.")
    else:
        picture = Image.fromarray(data if data.dtype in (bool, np.uint16) else _bytes(data))
    with replacing(path) as target:
        picture.save(target, written_as, **({} if Quality is None else {"quality": Quality}))


def _black_and_white(image: Any) -> tuple[int, int]:
    """Return the values that stand for black and for white in a picture's class."""
    dtype = nd(image).dtype
    return (np.iinfo(dtype.name).min, np.iinfo(dtype.name).max) if dtype.kind in "iu" else (0, 1)


@builtin(refuses="indexed")
def im2double(image: Any) -> Data:
    """Convert a picture to doubles. Integers are scaled to lie from 0 to 1."""
    black, white = _black_and_white(image)
    return (real("im2double", image).astype(float) - black) / (white - black)


@builtin()
def im2gray(image: Any) -> Data:
    """Convert a picture in colour to grey. A grey one stays as it is."""
    data, values = nd(image), real("im2gray", image)
    if data.shape[2:] not in ((), (3,)):
        raise MatlabError("A picture in colour has three pages: red, green and blue.")
    return cast(values @ _LUMINANCE, data.dtype) if data.ndim == 3 else data


@builtin()
def rgb2gray(image: Any) -> Data:
    """Convert a picture in colour, or a colour map, to grey."""
    if nd(image).shape[1:] == (3,) and nd(image).dtype == float:
        return (nd(image) @ _LUMINANCE).clip(0, 1)[:, np.newaxis].repeat(3, 1)
    return im2gray(image)


@builtin()
def im2bw(image: Any, level: float = 0.5) -> Data:
    """Tell which pixels are brighter than a level from 0 to 1."""
    if not 0 <= level <= 1:
        raise MatlabError("im2bw needs a level from 0 to 1.")
    return nd(image) if nd(image).dtype == bool else im2double(im2gray(image)) > level


def _otsu_level(image: Any) -> float:
    """Return the level that parts 256 shades with the most variance between the two classes."""
    shares = np.bincount(flat(_bytes(image)), minlength=256) / nd(image).size
    darker, moment = shares.cumsum(), (shares * np.arange(256)).cumsum()
    is_split = (darker > 0) & (np.arange(256) < np.flatnonzero(shares).max(initial=0))
    between = ((moment[-1] * darker - moment) ** 2 / (darker * (1 - darker)))[is_split]
    return np.flatnonzero(is_split)[between == between.max()].mean() / 255 if between.size else 0


@builtin(refuses="adaptive Sensitivity ForegroundPolarity")
def imbinarize(image: Any, level: Text = "global") -> Data:
    """Tell which pixels are brighter than a level from 0 to 1, by default that of Otsu's method."""
    if is_text(level):
        choose("imbinarize", text(level), ["global"], ["adaptive"])
        level = _otsu_level(image)
    return expanded(np.greater, im2double(image), real("imbinarize", level))


@builtin()
def imcomplement(image: Any) -> Data:
    """Return the negative of a picture."""
    data = nd(image)
    return ~data if data.dtype.kind in "iub" else 1 - real("imcomplement", image)


@builtin()
def mean2(x: Any) -> Any:
    """Return the mean of all the elements."""
    return floats(x).sum() / nd(x).size


@builtin()
def std2(x: Any) -> Data:
    """Return the standard deviation of all the elements."""
    return np.sqrt(cov(flat(floats(x))))


@builtin()
def corr2(a: Any, b: Any) -> Any:
    """Return the correlation between the elements of two arrays of one size."""
    if nd(a).shape != nd(b).shape:
        raise mismatch(nd(a), nd(b), "corr2")
    return corrcoef(a, b)[0][0, 1]


def _cubic(offset: Data) -> Data:
    x = abs(offset)
    far = (-0.5 * x**3 + 2.5 * x**2 - 4 * x + 2) * (x <= 2)
    return np.where(x <= 1, 1.5 * x**3 - 2.5 * x**2 + 1, far)


class _Kernel(NamedTuple):
    weight: Callable[[Data], Data]
    reach: int


def _lanczos(reach: int) -> _Kernel:
    return _Kernel(lambda x: np.sinc(x) * np.sinc(x / reach) * (abs(x) < reach), reach)


_KERNELS = {
    **dict.fromkeys(["nearest", "box"], _Kernel(lambda x: (x >= -0.5) & (x < 0.5), 1)),
    **dict.fromkeys(["bilinear", "triangle"], _Kernel(lambda x: np.maximum(1 - abs(x), 0), 1)),
    **dict.fromkeys(["bicubic", "cubic"], _Kernel(_cubic, 2)),
    "lanczos2": _lanczos(2),
    "lanczos3": _lanczos(3),
}


def _resampling(old: int, new: int, scale: float, kernel: _Kernel, smooths: bool) -> Data:
    """Return the weight of each old pixel in each new one. Edges are mirrored."""
    stretch = max(1 / scale, 1) if smooths else 1
    reach = kernel.reach * stretch
    weights = np.zeros(checked([new, old]))
    centres = (np.arange(new)[:, np.newaxis] + 0.5) / scale - 0.5
    near = np.floor(centres - reach).astype(int) + np.arange(*checked([int(2 * reach) + 3]))
    mirrored = np.minimum(near % (2 * old), (-1 - near) % (2 * old))
    shares = kernel.weight((centres - near) / stretch)
    np.add.at(weights, (np.arange(new)[:, np.newaxis], mirrored), shares)
    return weights / weights.sum(1, keepdims=True)


@builtin(refuses="Colormap Dither")
def imresize(
    image: Any,
    size: Any = None,
    method: Text = None,
    *,
    Method: str = "bicubic",
    Antialiasing: bool | None = None,
    Scale: Any = None,
    OutputSize: Any = None,
) -> Data:
    """Resize a picture by a factor, or to ``[rows columns]``, of which one may be NaN.

    The method is 'bicubic', 'bilinear', 'nearest', 'box', 'lanczos2' or 'lanczos3'.
    """
    data, given = nd(image), [x for x in (size, Scale, OutputSize) if x is not None]
    name = choose("imresize", Method if method is None else text(method), _KERNELS)
    wanted, old = real_vector("imresize", given[0] if given else EMPTY), np.array(data.shape[:2])
    if len(given) != 1 or len(wanted) not in (1, 2):
        raise CallError("imresize needs one factor, or one size of rows and columns.")
    scales = wanted / old if len(wanted) == 2 and Scale is None else np.resize(wanted, 2)
    scales = np.where(np.isnan(scales), scales[::-1], scales)
    if not data.size or not (np.isfinite(scales) & (scales > 0)).all():
        raise MatlabError("imresize needs some pixels, and a positive factor or size.")
    new = checked([*np.ceil(scales * old - 1e-9).astype(int).tolist(), *data.shape[2:]])
    smooths = name != "nearest" if Antialiasing is None else Antialiasing
    result = data
    for axis in scales.argsort(stable=True):
        weights = _resampling(old[axis], new[axis], scales[axis], _KERNELS[name], smooths)
        result = np.moveaxis(np.tensordot(weights, floats(result), (1, axis)), 0, axis)
        result = result if data.dtype == bool else cast(result, data.dtype)
    return result > 0.5 if data.dtype == bool else result
