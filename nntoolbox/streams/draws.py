"""MATLAB's functions for seeding the stream and drawing from it."""

from typing import Any

import numpy as np

from nntoolbox.arrays import Indices
from nntoolbox.dialect import literal
from nntoolbox.errors import CallError, SettingError
from nntoolbox.streams.stream import Stream, current, fresh_seed, use

_RNG_NAMES = ("twister", "v5uniform", "v5normal", "v4")
_UNIFORM_MODES = {"state": "state", "seed": "seed", "twister": "legacy twister"}
_NORMAL_MODES = {"state": "v5normal", "seed": "v4"}


def _seed_number(seed: Any) -> int:
    value = np.asarray(seed)
    if value.size != 1 or value.dtype.kind not in "biuf" or not 0 <= value.item() < 2**32:
        raise SettingError(f"A seed is a number from 0 to 4294967295, but got {literal(seed)}.")
    return int(value.item())


def _restart(generator: str, seed: Any) -> None:
    use(Stream(generator, _seed_number(seed)))
    current().just_seeded = True


def _integers(*values: Any) -> list[int] | None:
    """All the elements of `values`, or None unless each is a whole number."""
    flat = [n for value in values for n in np.ravel(value).tolist()]
    whole = all(isinstance(n, int | float) and float(n).is_integer() for n in flat)
    return list(map(int, flat)) if whole else None


def _shape(sizes: tuple[Any, ...]) -> tuple[int, ...]:
    """Read ``()``, ``(n,)``, ``(m, n)`` or ``([m, n],)`` as MATLAB does; () means one number."""
    lengths = _integers(*sizes)
    if lengths is None:
        raise CallError(f"Sizes must be whole numbers, but got {literal(sizes)}.")
    shape = tuple(max(n, 0) for n in lengths)
    if len(shape) == 1:
        return () if shape == (1,) else shape * 2
    return shape


def _mode(arguments: tuple[Any, ...], modes: dict[str, str]) -> str | None:
    """The generator that a call such as ``rand("state", 0)`` names, if it is such a call."""
    if not arguments or not isinstance(arguments[0], str):
        return None
    if arguments[0].lower() not in modes or len(arguments) != 2:
        words = " or ".join(map(repr, modes))
        raise CallError(f"Expected {words} and then a seed, but got {literal(arguments)}.")
    return modes[arguments[0].lower()]


def rng(seed: Any = None, generator: str = "twister") -> Stream | None:
    """Seed the random stream, or with no argument return its present state.

    Parameters
    ----------
    seed
        A whole number; ``"default"`` for the start-up state of today's MATLAB; ``"shuffle"``
        for a seed that differs each time; or a state that ``rng()`` returned.
    generator
        ``"twister"``, ``"v5uniform"``, ``"v5normal"`` or ``"v4"``.

    Examples
    --------
    >>> rng("default")
    >>> round(rand(), 4)
    0.8147
    """
    if seed is None:
        return current().copy()
    if str(generator).lower() not in _RNG_NAMES:
        raise SettingError(
            f"The generators are {', '.join(_RNG_NAMES)}, but got {literal(generator)}."
        )
    word = seed.lower() if isinstance(seed, str) else None
    if isinstance(seed, Stream):
        use(seed.copy())
    elif word == "default":
        _restart("twister", 0)
    else:
        _restart(generator.lower(), fresh_seed() if word == "shuffle" else seed)
    return None


def setdemorandstream(seed: int = 0) -> None:
    """Seed the generator that MATLAB's examples use, as ``rng(seed, "v4")`` does.

    Examples
    --------
    >>> setdemorandstream(0)
    >>> round(rand(), 4)
    0.219
    """
    _restart("v4", seed)


def rand(*sizes: Any) -> Any:
    """Draw uniform numbers between 0 and 1: one for ``rand()``, n×n for ``rand(n)``.

    ``rand("state", s)``, ``rand("seed", s)`` and ``rand("twister", s)`` select and seed
    one of MATLAB's three generators instead. `randn` is then apart from it, and is not reseeded.

    Examples
    --------
    >>> rand("state", 0)
    >>> rand(1, 3).round(4)
    array([[0.9501, 0.2311, 0.6068]])
    """
    if mode := _mode(sizes, _UNIFORM_MODES):
        earlier = current()
        _restart(mode, sizes[1])
        return current().keep_normal(earlier)
    return _uniform(sizes)


def _uniform(sizes: tuple[Any, ...]) -> Any:
    shape = _shape(sizes)
    return current().uniform(*shape) if shape else current().uniform(1).item()


def randn(*sizes: Any) -> Any:
    """Draw standard normal numbers, with the sizes of `rand`.

    ``randn("state", s)`` and ``randn("seed", s)`` select and seed the generators of MATLAB 5
    and MATLAB 4 instead. They leave `rand` as it was.

    Examples
    --------
    >>> rng("default")
    >>> randn(1, 2).round(4)
    array([[0.5377, 1.8339]])
    """
    if mode := _mode(sizes, _NORMAL_MODES):
        return current().seed_normal(mode, _seed_number(sizes[1]))
    shape = _shape(sizes)
    return current().normal(*shape) if shape else current().normal(1).item()


def randi(limits: Any, *sizes: Any) -> Any:
    """Draw whole numbers from 1 to `limits`, or from ``[low, high]``, both ends included.

    These are MATLAB's values, so subtract 1 to use one as a position: ``P[:, randi(Q) - 1]``.

    Examples
    --------
    >>> rng("default")
    >>> randi([-5, 5], 1, 3)
    array([[ 3,  4, -4]])
    """
    ends = _integers(1, limits) or []
    low, high = ends[-2:] if len(ends) in (2, 3) else (1, 0)
    if low > high:
        raise SettingError(
            f"randi needs a whole maximum or [low, high], but got {literal(limits)}."
        )
    values = (low + np.floor(_uniform(sizes) * (high - low + 1))).astype(np.int64)
    return values if values.ndim else values.item()


def randperm(n: int, k: int | None = None) -> Indices:
    """Return the positions 0 to n - 1 in random order, or only `k` of them.

    Examples
    --------
    >>> rng("default")
    >>> randperm(8, 4)
    array([5, 3, 6, 2])
    """
    match _integers(n, n if k is None else k):
        case [count, _] if k is None and count >= 0:
            return np.argsort(current().uniform(count), kind="stable")
        case [count, wanted] if 0 <= wanted <= count:
            choose = _dense_choice if 4 * wanted >= count else _sparse_choice
            return np.array(choose(count, wanted), dtype=np.intp)
    raise SettingError(
        f"randperm needs whole numbers 0 <= k <= n, but got n={literal(n)}, k={literal(k)}."
    )


def _sparse_choice(n: int, k: int) -> list[int]:
    """Take from a pool whose last item fills each gap; only the moved items are stored."""
    moved: dict[int, int] = {}
    chosen = []
    for size, u in zip(range(n, n - k, -1), current().uniform(k)):
        gap = int(u * size)
        chosen.append(moved.get(gap, gap))
        moved[gap] = moved.get(size - 1, size - 1)
    return chosen


def _dense_choice(n: int, k: int) -> list[int]:
    """Choose values in rising order, and swap each into a random place."""
    chosen: list[int] = []
    value = 0
    for wanted in range(k, 0, -1):
        if k < n:
            u, passed_over = rand(), 1 - wanted / (n - value)
            while u > 1 - passed_over:
                value += 1
                passed_over *= 1 - wanted / (n - value)
        chosen.append(value)
        if k < n or value:
            place = int(rand() * len(chosen))
            chosen[place], chosen[-1] = chosen[-1], chosen[place]
        value += 1
    return chosen
