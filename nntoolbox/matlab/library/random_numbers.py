"""Random numbers, all drawn from the package's one stream."""

from collections.abc import Callable, Sequence
from typing import Any, Literal

import numpy as np

from nntoolbox import streams
from nntoolbox.errors import CallError, UnsupportedError
from nntoolbox.matlab.bridge import ADAPTERS, Foreign, to_python
from nntoolbox.matlab.registry import FUNCTIONS, Gives, builtin
from nntoolbox.matlab.values.array import (
    REAL,
    Scalar,
    cell_of,
    contents,
    fields_of,
    held,
    struct_of,
)
from nntoolbox.matlab.values.bases import MatlabError
from nntoolbox.matlab.values.display import show
from nntoolbox.matlab.values.dtypes import (
    Data,
    cast,
    checked,
    class_of,
    flat,
    is_text,
    kind_of,
    nd,
    num,
    sizes,
    text,
    whole,
)
from nntoolbox.matlab.values.handles import Function
from nntoolbox.options import Word, choose
from nntoolbox.streams.stream import Position

_GENERATORS = ("twister", "v5uniform", "v5normal", "v4")
_OTHER_GENERATORS = ("simdTwister", "combRecursive", "multFibonacci", "philox", "threefry")
_STREAM_NAMES = {
    "mt19937ar": "twister",
    "mcg16807": "v4",
    "swb2712": "v5uniform",
    "shr3cong": "v5normal",
}


class RandomStream(Foreign):
    """A `RandStream`. As the first argument of a function that draws, it gives the numbers."""

    __slots__ = ()
    _class = "RandStream"

    def _method(self, name: str) -> Function | None:
        def draw(stream: Any, *arguments: Any, nargout: int = 1) -> Any:
            if stream is not self:
                raise MatlabError(f"{name} takes a RandStream only as its first argument.")
            with streams.using(self._object):
                return FUNCTIONS[name].call(*arguments, nargout=nargout)

        draws = name in ("rand", "randn", "randi", "randperm", "randsample", "datasample")
        return draw if draws else super()._method(name)


ADAPTERS[streams.Stream] = RandomStream


def _settings(stream: streams.Stream) -> Any:
    """Return a stream as the struct that ``rng`` gives."""
    parts = [
        struct_of(
            {
                "Type": generator,
                "Seed": np.uint32(seed),
                "State": np.array(state, np.uint32 if generator == "twister" else float)[:, None],
            }
        )
        for generator, seed, state in stream.positions()
    ]
    if len(parts) == 1:
        return parts[0]
    return struct_of({"Type": "Legacy", "Seed": "Not applicable", "State": cell_of(parts)})


def _positions(settings: Any) -> list[Position]:
    """Undo `_settings`."""
    is_one = kind_of(settings) == "V" and nd(settings).size == 1
    if not is_one or not {"Type", "Seed", "State"} <= set(fields_of(nd(settings))):
        raise MatlabError("rng needs one struct that rng gave, with Type, Seed and State.")
    if kind_of(settings.State) == "O":
        return [position for part in contents(settings.State) for position in _positions(part)]
    state = [int(n) for n in flat(num(settings.State))]
    return [Position(text(settings.Type), whole(settings.Seed), state)]


@builtin(Gives.NOTHING)
def rng(seed: Any = None, generator: str | None = None, *, nargout: int) -> Any:
    """Seed the random numbers, or go back to settings that ``s = rng`` gave.

    The seed is a number, 'default' or 'shuffle'. The generator is 'twister', 'v5uniform',
    'v5normal' or 'v4'. The output is the settings before the call.
    """
    before = _settings(streams.current()) if nargout or seed is None else None
    if is_text(seed):
        seed = choose("rng", text(seed), ["default", "shuffle", *_GENERATORS], _OTHER_GENERATORS)
    if seed is None:
        return before if nargout else show("ans", before)
    takes_generator = seed == "shuffle" if is_text(seed) else kind_of(seed) not in "V?"
    if generator is not None and not takes_generator:
        raise CallError("rng takes a generator only after a number or 'shuffle'.")
    if kind_of(seed) == "V":
        streams.use(streams.Stream.at(*_positions(seed)))
    elif is_text(seed) and seed in _GENERATORS:
        streams.rng(0, seed)
    else:
        chosen = choose("rng", generator or "twister", _GENERATORS, _OTHER_GENERATORS)
        streams.rng(to_python(seed), chosen)
    return before


@builtin(refuses="NormalTransform dsfmt19937 mlfg6331_64 mrg32k3a philox4x32_10 threefry4x64_20")
def RandStream(
    generator: Literal[
        "mt19937ar", "twister", "mcg16807", "v4", "swb2712", "v5uniform", "shr3cong", "v5normal"
    ],
    *,
    Seed: Any = 0,
) -> RandomStream:
    """Make a stream of random numbers, for ``rand(s, ...)`` or ``RandStream.setGlobalStream``."""
    with streams.using(streams.current()):
        rng(Seed, _STREAM_NAMES.get(generator, generator), nargout=0)
        return RandomStream(streams.current())


def _quick_draw(draw: Callable[..., Data]) -> Callable[[Function], Function]:
    """Make the shortcut for one number, or for a matrix whose two sizes are given."""

    def shortcut(general: Function) -> Function:
        def call(*counts: Any, nargout: int = 1) -> Any:
            if nargout < 2 and len(counts) < 3 and REAL.issuperset(map(type, counts)):
                if counts in ((), (1,), (1, 1)):
                    return Scalar(draw(streams.current(), 1).item())
                return held(draw(streams.current(), *sizes(counts)))
            return general(*counts, nargout=nargout)

        return call

    return shortcut


def _in_class(data: Data, name: str, like: Any) -> Any:
    if like is not None and kind_of(like) not in "fiub":
        kind = "complex number" if kind_of(like) == "c" else class_of(like)
        raise UnsupportedError(f"Random numbers 'like' a {kind} are not supported.")
    named = {"double": "float64", "single": "float32", "logical": "bool"}.get(name, name)
    return held(cast(nd(data), np.dtype(named) if like is None else nd(like).dtype))


def _drawn(name: str, counts: Sequence[Any], kind: str, like: Any, **seeds: Any) -> Any:
    """Draw for ``rand`` or ``randn``, or seed the one of their old generators that is named."""
    draw = getattr(streams, name)
    given = [(mode, to_python(seed)) for mode, seed in seeds.items() if seed is not None]
    if not given and (like is None or kind_of(like) in "fc"):
        return _in_class(draw(*sizes(counts)), kind, like)
    if len(given) != 1 or counts or like is not None:
        raise CallError(f"{name} takes sizes and a floating-point class, or else one seed.")
    return draw(*given[0])


@builtin(shortcut=_quick_draw(streams.Stream.uniform))
def rand(
    *counts: Any,
    kind: Word[Literal["double", "single"]] = "double",
    like: Any = None,
    state: Any = None,
    seed: Any = None,
    twister: Any = None,
) -> Any:
    """Draw numbers between 0 and 1. ``rand('state', s)`` and the like seed an old generator."""
    return _drawn("rand", counts, kind, like, state=state, seed=seed, twister=twister)


@builtin(shortcut=_quick_draw(streams.Stream.normal))
def randn(
    *counts: Any,
    kind: Word[Literal["double", "single"]] = "double",
    like: Any = None,
    state: Any = None,
    seed: Any = None,
) -> Any:
    """Draw standard normal numbers. ``randn('state', s)`` and 'seed' seed an old generator."""
    return _drawn("randn", counts, kind, like, state=state, seed=seed)


@builtin()
def randi(
    limits: Any,
    *counts: Any,
    kind: Word[
        Literal[
            "double", "single", "int8", "uint8", "int16", "uint16", "int32", "uint32", "logical"
        ]
    ] = "double",
    like: Any = None,
) -> Any:
    """Draw whole numbers from 1 to a maximum, or from ``[low, high]``."""
    values = nd(streams.randi(num(limits), *sizes(counts)))
    if kind == "double" and like is None:
        return values
    if (num(_in_class(num(limits), kind, like)) != num(limits)).any():
        raise MatlabError("The limits of randi do not fit in the class that is asked for.")
    return _in_class(values, kind, like)


@builtin(Gives.ARRAY)
def randperm(n: int, k: int | None = None) -> Data:
    """Return the numbers 1 to n in random order, or only `k` of them."""
    checked([n if k is None else k])
    return streams.randperm(n, k) + 1
