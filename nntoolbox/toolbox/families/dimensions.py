"""The four dimensions of a network's data: signals, time steps, elements and samples.

A `Cell` has signals in its rows and time steps in its columns. Each of its matrices has elements
in its rows and samples in its columns. A lone matrix is one signal at one time step.
"""

from collections.abc import Sequence
from itertools import cycle
from typing import Annotated, Any

import numpy as np

from nntoolbox.arrays import Array, Indices, shape_text
from nntoolbox.cells import Cell
from nntoolbox.dialect import literal, position
from nntoolbox.engine.memory import require_memory
from nntoolbox.errors import CallError, DataError, PositionError
from nntoolbox.functions.initialisation import symmetric
from nntoolbox.model.data import first_outputs, is_empty, whole_number, whole_numbers
from nntoolbox.model.param_checks import number, positions
from nntoolbox.model.signals import read_signals, stretches
from nntoolbox.options import choose

__all__ = [
    "nndata", "nnsize", "numelements", "numsamples", "numsignals", "numtimesteps",
    "getelements", "getsamples", "getsignals", "gettimesteps",
    "setelements", "setsamples", "setsignals", "settimesteps",
    "catelements", "catsamples", "catsignals", "cattimesteps", "extendts", "tapdelay",
]  # fmt: skip

Positions = Annotated[Any, "positions"]
"""An argument that counts from 0 in Python, and from 1 in a script."""

Blocks = list[Array]  # for each signal, an array by element, time step and sample
_ELEMENTS, _STEPS, _SAMPLES = range(3)
_COUNTED = "elements", "time steps", "samples"


def _blocks(x: Any, name: str = "x") -> Blocks:
    if isinstance(x, Cell) and not len(x):
        return []
    signals = read_signals(x, name)
    return [m.reshape(len(m), signals.steps, signals.width) for m in signals.matrices]


def _as_cell(blocks: Blocks) -> Cell:
    elements = np.empty((len(blocks), blocks[0].shape[_STEPS] if blocks else 0), object)
    for i, step in np.ndindex(elements.shape):
        elements[i, step] = blocks[i][:, step].copy()
    return Cell(elements)


def _like(blocks: Blocks, *given: Any) -> Any:
    """Return a matrix if only matrices were given and one will do, and else a cell."""
    cell = _as_cell(blocks)
    return cell if len(cell) != 1 or any(isinstance(x, Cell) for x in given) else cell[0]


def _count(blocks: Blocks, axis: int) -> int:
    return blocks[0].shape[axis] if blocks else 0


def _chosen(ind: Any, count: int, what: str) -> Indices:
    found = positions(ind, "ind")
    if found.max(initial=-1) >= count:
        raise PositionError(f"There are {count} {what}, but ind has {position(found.max())}.")
    return found


def _require_fit(found: Sequence[Any], wanted: Sequence[Any], function: str) -> None:
    if list(found) != list(wanted):
        got, expected = (", ".join(map(shape_text, shapes)) for shapes in (found, wanted))
        raise DataError(
            f"{function} expects {expected} (elements × time steps × samples), but got {got}."
        )


# Sizes


def nndata(N: Any, Q: Any = 1, TS: Any = 1, v: Any = None) -> Cell:
    """Make data with `N` elements in each signal, `Q` samples and `TS` time steps.

    All values are `v`, or else random between −1 and 1.

    Examples
    --------
    >>> nndata(2, 3, 5, 0)[0]
    array([[0., 0., 0.],
           [0., 0., 0.]])
    """
    shape = whole_number(TS, "TS"), whole_number(Q, "Q")
    return _as_cell([_filling(rows, *shape, v) for rows in whole_numbers(N, "N")])


def _filling(rows: int, steps: int, samples: int, v: Any) -> Array:
    require_memory(2 * rows * steps * samples, "This much data", "Make less.")
    if v is None:
        return symmetric(rows, steps * samples).reshape(rows, steps, samples)
    return np.full((rows, steps, samples), number(v, "v"))


def nnsize(x: Any, *, nargout: int = 4) -> Any:
    """Return ``N, Q, TS, M``: the numbers of elements, samples, time steps and signals.

    Examples
    --------
    >>> nnsize(nndata(2, 3, 5))
    (2, 3, 5, 1)
    """
    counts = numelements(x), numsamples(x), numtimesteps(x), numsignals(x)
    return first_outputs(counts, nargout, "nnsize")


def numelements(x: Any) -> Any:
    """Return the number of elements. For several signals, it is a column.

    Examples
    --------
    >>> numelements(nndata(2, 3, 5))
    2
    """
    counts = [len(block) for block in _blocks(x)]
    return counts[0] if len(counts) == 1 else np.array(counts, int).reshape(-1, 1)


def numsamples(x: Any) -> int:
    """Return the number of samples: the columns of each matrix.

    Examples
    --------
    >>> numsamples(nndata(2, 3, 5))
    3
    """
    return _count(_blocks(x), _SAMPLES)


def numsignals(x: Any) -> int:
    """Return the number of signals: the rows of a cell, or 1 for a matrix.

    Examples
    --------
    >>> numsignals(nndata([2, 4], 3, 5))
    2
    """
    return x.shape[0] if isinstance(x, Cell) else len(_blocks(x))


def numtimesteps(x: Any) -> int:
    """Return the number of time steps: the columns of a cell, or 1 for a matrix.

    Examples
    --------
    >>> numtimesteps(nndata(2, 3, 5))
    5
    """
    return x.shape[1] if isinstance(x, Cell) else len(_blocks(x))


# Picking


def _picked(blocks: Blocks, ind: Any, axis: int) -> Blocks:
    chosen = _chosen(ind, _count(blocks, axis), _COUNTED[axis])
    return [block.take(chosen, axis) for block in blocks]


def _one_signal(x: Any, name: str = "x") -> Blocks:
    blocks = _blocks(x, name)
    return [np.concatenate(blocks)] if blocks else []


def getelements(x: Any, ind: Positions) -> Any:
    """Return some elements, counted through all the signals, as one signal.

    Examples
    --------
    >>> getelements([[1, 2], [3, 4]], 1)
    array([[3., 4.]])
    """
    return _like(_picked(_one_signal(x), ind, _ELEMENTS), x)


def getsamples(x: Any, ind: Positions) -> Any:
    """Return some samples, of every signal and time step.

    Examples
    --------
    >>> getsamples([[1, 2, 3]], [0, 2])
    array([[1., 3.]])
    """
    return _like(_picked(_blocks(x), ind, _SAMPLES), x)


def getsignals(x: Any, ind: Positions) -> Any:
    """Return some signals.

    Examples
    --------
    >>> np.asarray(getsignals(Cell([[1, 2], [3, 4]]), 1))
    array([[3., 4.]])
    """
    blocks = _blocks(x)
    return _like([blocks[i] for i in _chosen(ind, len(blocks), "signals")], x)


def gettimesteps(x: Any, ind: Positions) -> Any:
    """Return some time steps.

    Examples
    --------
    >>> np.asarray(gettimesteps(Cell([7, 8, 9]), [0, 2]))
    array([[7., 9.]])
    """
    return _like(_picked(_blocks(x), ind, _STEPS), x)


def tapdelay(x: Any, i: Positions, ts: Positions, delays: Any) -> Array:
    """Stack the values that signal `i` had at each of some `delays` before time step `ts`.

    Examples
    --------
    >>> tapdelay(Cell([5, 6, 7, 8]), 0, 3, [0, 2])
    array([[8.],
           [6.]])
    """
    blocks = _blocks(x)
    signal, step = _chosen(i, len(blocks), "signals"), _chosen(ts, numtimesteps(x), "time steps")
    if len(signal) != 1 or len(step) != 1:
        raise DataError("tapdelay takes one signal and one time step.")
    steps = step - np.array(whole_numbers(delays, "delays"), int)
    if steps.min(initial=0) < 0:
        raise PositionError(f"Time step {position(step[0])} has only {step[0]} before it.")
    taps = blocks[signal[0]][:, steps]
    return taps.swapaxes(0, 1).reshape(-1, taps.shape[_SAMPLES])


# Replacing


def _replaced(function: str, blocks: Blocks, ind: Any, values: Blocks, axis: int) -> Blocks:
    wanted = [block.shape for block in _picked(blocks, ind, axis)]
    _require_fit([block.shape for block in values], wanted, function)
    results = [block.copy() for block in blocks]
    for result, value in zip(results, values):
        result.swapaxes(0, axis)[positions(ind, "ind")] = value.swapaxes(0, axis)
    return results


def setelements(x: Any, ind: Positions, v: Any) -> Any:
    """Return the data with some elements, counted through all the signals, replaced by `v`.

    Examples
    --------
    >>> setelements([[1, 2], [3, 4]], 0, [[0, 0]])
    array([[0., 0.],
           [3., 4.]])
    """
    [whole] = _replaced("setelements", _one_signal(x), ind, _one_signal(v, "v"), _ELEMENTS)
    return _like([whole[rows] for rows in stretches([*map(len, _blocks(x))])], x)


def setsamples(x: Any, ind: Positions, v: Any) -> Any:
    """Return the data with some samples replaced by `v`.

    Examples
    --------
    >>> setsamples([[1, 2, 3]], 2, 9)
    array([[1., 2., 9.]])
    """
    return _like(_replaced("setsamples", _blocks(x), ind, _blocks(v, "v"), _SAMPLES), x)


def settimesteps(x: Any, ind: Positions, v: Any) -> Any:
    """Return the data with some time steps replaced by `v`.

    Examples
    --------
    >>> np.asarray(settimesteps(Cell([7, 8, 9]), 1, 0))
    array([[7., 0., 9.]])
    """
    return _like(_replaced("settimesteps", _blocks(x), ind, _blocks(v, "v"), _STEPS), x)


def setsignals(x: Any, ind: Positions, v: Any) -> Any:
    """Return the data with some signals replaced by `v`, whose numbers of elements may differ.

    Examples
    --------
    >>> np.asarray(setsignals(Cell([[1, 2], [3, 4]]), 0, Cell([0, 0])))
    array([[0., 0.],
           [3., 4.]])
    """
    blocks, values = _blocks(x), _blocks(v, "v")
    chosen = _chosen(ind, len(blocks), "signals")
    if len(values) != len(chosen):
        raise DataError(f"setsignals needs {len(chosen)} signals in v, but got {len(values)}.")
    _require_same_times(values, blocks, "setsignals")
    for i, value in zip(chosen, values):
        blocks[i] = value
    return _like(blocks, x)


def _require_same_times(blocks: Blocks, others: Blocks, function: str) -> None:
    wanted = [(len(block), *others[0].shape[1:]) for block in blocks]
    _require_fit([block.shape for block in blocks], wanted, function)


# Joining


def _all_blocks(data: Sequence[Any]) -> list[Blocks]:
    return [_blocks(x) for x in data if not is_empty(x)]


def _joined(function: str, parts: list[Blocks], axis: int) -> Blocks:
    def but_for_axis(blocks: Blocks, lengths: Blocks) -> list[tuple[int, ...]]:
        pairs = zip(blocks, cycle(lengths))
        return [(*x.shape[:axis], y.shape[axis], *x.shape[axis + 1 :]) for x, y in pairs]

    for part in parts[1:]:
        _require_fit([block.shape for block in part], but_for_axis(parts[0], part), function)
    return [np.concatenate(blocks, axis) for blocks in zip(*parts)]


def catelements(*data: Any) -> Any:
    """Join data so that each signal has the elements of all.

    Examples
    --------
    >>> catelements([1, 2], [3, 4])
    array([[1., 2.],
           [3., 4.]])
    """
    return _like(_joined("catelements", _all_blocks(data), _ELEMENTS), *data)


def cattimesteps(*data: Any) -> Cell:
    """Join data one after another in time.

    Examples
    --------
    >>> np.asarray(cattimesteps(Cell([1, 2]), Cell([3])))
    array([[1., 2., 3.]])
    """
    return _as_cell(_joined("cattimesteps", _all_blocks(data), _STEPS))


def catsignals(*data: Any) -> Cell:
    """Join data as separate signals.

    Examples
    --------
    >>> catsignals(Cell([1, 2, 3]), Cell([4, 5, 6])).shape
    (2, 3)
    """
    blocks = [block for part in _all_blocks(data) for block in part]
    _require_same_times(blocks, blocks, "catsignals")
    return _as_cell(blocks)


def catsamples(*data: Any, pad: Any = None) -> Any:
    """Join data as separate samples, so that one network learns from several sequences.

    Sequences of unequal lengths need ``"pad"`` at the end of the call. It extends the shorter
    ones with NaN, or with the number that follows it.

    Examples
    --------
    >>> catsamples(Cell([7, 8]), Cell([4]), "pad")[1]
    array([[ 8., nan]])
    """
    first_word = next((k for k, x in enumerate(data) if isinstance(x, str)), len(data))
    data, option = data[:first_word], data[first_word:]
    if len(option) > 2:
        raise CallError("catsamples takes its data, then 'pad' and perhaps one number.")
    if option:
        choose("catsamples", option[0], ["pad"])
        pad = option[1] if len(option) == 2 else np.nan
    parts = _all_blocks(data)
    lengths = [_count(part, _STEPS) for part in parts]
    if pad is not None:
        parts = [_extended(part, max(lengths), pad) for part in parts]
    elif len(set(lengths)) > 1:
        raise DataError(f"The sequences have {literal(lengths)} time steps. Add 'pad' to the call.")
    return _like(_joined("catsamples", parts, _SAMPLES), *data)


def _extended(blocks: Blocks, steps: int, v: Any) -> Blocks:
    more, samples = max(steps - _count(blocks, _STEPS), 0), _count(blocks, _SAMPLES)
    return [np.hstack([x[:, :steps], _filling(len(x), more, samples, v)]) for x in blocks]


def extendts(x: Any, ts: Any, v: Any = None) -> Cell:
    """Cut or extend data to `ts` time steps. New values are `v`, or else random from −1 to 1.

    Examples
    --------
    >>> np.asarray(extendts(Cell([1, 2]), 4, 0))
    array([[1., 2., 0., 0.]])
    """
    return _as_cell(_extended(_blocks(x), whole_number(ts, "ts"), v))
