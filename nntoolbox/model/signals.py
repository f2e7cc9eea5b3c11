"""Data for several inputs or outputs over time, between users' forms and one matrix each."""

from collections.abc import Sequence
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np

from nntoolbox.arrays import Array, shape_text
from nntoolbox.cells import Cell
from nntoolbox.dialect import a_cell, worded
from nntoolbox.errors import DataError
from nntoolbox.model.data import Form, as_array, as_matrix, in_form, is_empty, require_rows
from nntoolbox.model.labels import Names, is_labelled, labels_of, rows_by_name, sample_order


class Signals(NamedTuple):
    """One matrix for each signal. Its columns are the `width` samples of each step in turn."""

    matrices: list[Array]
    steps: int
    width: int
    form: Form
    names: Sequence[Names] = ()  # for each matrix, if any came with labels
    labels: Any = None  # the pandas index of the samples

    @property
    def stacked(self) -> Array:
        """All the signals in one matrix."""
        if len(self.matrices) == 1:
            return self.matrices[0]
        return np.concatenate([np.zeros((0, self.steps * self.width)), *self.matrices])

    @property
    def sizes(self) -> list[int]:
        """The number of rows of each signal."""
        return [len(matrix) for matrix in self.matrices]

    def matched_to(self, other: "Signals", name: str, other_name: str) -> "Signals":
        """Return these signals with their samples in the order of the other's labels."""
        order = sample_order(other.labels, self.labels, other_name, name)
        if order is None:
            return self
        return self._replace(matrices=[x[:, order] for x in self.matrices], labels=other.labels)

    def written(self, stacked: Array, sizes: Sequence[int]) -> Any:
        """Return other signals, of these `sizes`, in the form that these came in."""
        if self.form != "cell":
            return in_form(stacked, self.form)
        steps = stacked.shape[1] // self.width if self.width else self.steps
        return to_cell(_split(stacked, sizes), steps)


def stretches(sizes: Sequence[int]) -> list[slice]:
    """Return the rows that each of some signals takes up when they are stacked."""
    return [slice(end - size, end) for size, end in zip(sizes, accumulate(sizes))]


def _split(stacked: Array, sizes: Sequence[int]) -> list[Array]:
    return [stacked[rows] for rows in stretches(sizes)]


def to_cell(matrices: Sequence[Array], steps: int) -> Cell:
    """Cut each matrix into time steps, as one row of a cell."""
    elements = np.empty((len(matrices), steps), dtype=object)
    for row, matrix in zip(elements, matrices):
        if steps == 1:
            row[0] = matrix.copy()
            continue
        by_step = matrix.reshape(len(matrix), steps, matrix.shape[1] // max(steps, 1))
        row[:] = np.fromiter(by_step.swapaxes(0, 1).copy(), dtype=object, count=steps)
    return Cell(elements)


def _joined(row: Sequence[Any], name: str, size: int) -> Array:
    """One row of a cell as a matrix. A vector is one sample, unless the signal has one row."""
    blocks = [as_array(element, name) for element in row]
    shapes = {block.shape for block in blocks}
    if any(len(shape) != 2 for shape in shapes):
        flat = (1, -1) if size == 1 else (-1, 1)
        blocks = [block if block.ndim >= 2 else block.reshape(flat) for block in blocks]
        shapes = {block.shape for block in blocks}
    if len(shapes) > 1 or blocks[0].ndim > 2:
        found = ", ".join(sorted(map(shape_text, shapes)))
        raise DataError(f"The time steps of {name} must be matrices of one size, but are {found}.")
    return np.concatenate(blocks, axis=1)


def _by_name(cell: Cell, names: Sequence[Names], name: str) -> Cell:
    """Put the rows of labelled elements in the order of `names`, or of their row's first."""
    cell = cell.copy()
    for i, row in enumerate(cell.elements):
        first = labels_of(row[0], len(row[0]))[0] if is_labelled(row[0]) else ()
        wanted = names[i] if len(names) == len(cell.elements) and names[i] else first
        for step, item in enumerate(row):
            row[step] = rows_by_name(item, wanted, name)
    return cell


def _with_labels(signals: Signals, blocks: Sequence[Any], name: str) -> Signals:
    """Note the labels of each signal's first block, and line up the signals' samples."""
    names, indexes = zip(*map(labels_of, blocks, signals.sizes))
    labels = next((x for x in indexes if x is not None and signals.steps == 1), None)
    orders = (sample_order(labels, x, f"one signal of {name}", "another") for x in indexes)
    matrices = [x if k is None else x[:, k] for x, k in zip(signals.matrices, orders)]
    return signals._replace(matrices=matrices, names=names, labels=labels)


def read_signals(
    data: Any,
    name: str,
    sizes: Sequence[int] | None = None,
    rows: int = 0,
    names: Sequence[Names] = (),
) -> Signals:
    """Check `data` against the `sizes` of the signals, where 0 or None allows any.

    Without sizes, `rows` says only which vectors are one sample. Labelled data are matched to
    the `names` of each signal's rows.
    """
    if isinstance(data, Cell):
        if not len(data):
            raise DataError(f"{name} is an empty {worded('Cell', 'cell array')}.")
        count, steps = data.shape
        if has_labels := any(map(is_labelled, data.elements[:, 0])):
            data = _by_name(data, names, name)
        hints = sizes if sizes and len(sizes) == count else [rows] * count
        matrices = [_joined(row, name, size) for row, size in zip(data.elements, hints)]
        widths = {matrix.shape[1] // steps for matrix in matrices}
        if len(widths) > 1:
            raise DataError(f"The rows of {name} have unequal sample counts: {sorted(widths)}.")
        signals = Signals(matrices, steps, widths.pop(), "cell")
    else:
        if (has_labels := is_labelled(data)) and all(names):
            data = rows_by_name(data, sum(names, ()), name)
        matrix, form = as_matrix(data, name, sum(sizes) if sizes else rows)
        signals = Signals([matrix], 1, matrix.shape[1], form)
    if has_labels:
        blocks = list(data.elements[:, 0]) if isinstance(data, Cell) else [data]
        signals = _with_labels(signals, blocks, name)
    return signals if sizes is None else _fitted(signals, name, sizes)


def _fitted(signals: Signals, name: str, sizes: Sequence[int]) -> Signals:
    matrices = signals.matrices
    if len(matrices) == len(sizes):
        for matrix, size in zip(matrices, sizes):
            if size and len(matrix) != size:
                require_rows(matrix[:, : signals.width], size, name)
        return signals
    if len(matrices) == 1 and sizes and all(sizes) and len(matrices[0]) == sum(sizes):
        return signals._replace(matrices=_split(matrices[0], sizes), names=())
    raise DataError(
        f"The network expects {len(sizes)} separate signals in {name}, but got {len(matrices)}. "
        f"Pass {a_cell()} with one row for each; for a feedback network, preparets makes it."
    )


def read_states(data: Any, name: str, sizes: Sequence[int], steps: int, width: int) -> list[Array]:
    """Return the values of some signals over the `steps` before the first. They default to 0."""
    if is_empty(data):
        return [np.zeros((size, steps * width)) for size in sizes]
    signals = read_signals(data, name, sizes)
    if signals.steps * signals.width != steps * width or signals.steps not in (1, steps):
        raise DataError(
            f"{name} must hold {steps} earlier time steps of {width} samples, but has "
            f"{signals.steps} of {signals.width}. For time series, preparets makes it."
        )
    return signals.matrices


def read_error_weights(data: Any, targets: Signals) -> Array | None:
    """Spread error weights over the target elements, or return None if they are all 1."""
    if is_empty(data):
        return None
    if is_labelled(data) and data.shape[-1] == targets.width > 1:
        order = sample_order(targets.labels, data.axes[-1], "T", "EW")
        data = data if order is None else as_array(data, "EW")[..., order]
    table = data.elements if isinstance(data, Cell) else np.array([[None]])
    blocks = [as_array(x, "EW") for x in (table.flat if isinstance(data, Cell) else [data])]
    if all(np.all(block == 1) for block in blocks):
        return None
    if not all(np.all(np.isfinite(block) & (block >= 0)) for block in blocks):
        raise DataError("Error weights must be finite and not negative.")
    try:
        numbers = np.arange(len(blocks)).reshape(table.shape)
        numbers = np.broadcast_to(numbers, (len(targets.matrices), targets.steps))
        return np.block(
            [
                [_spread(blocks[k], size, targets.width) for k in row]
                for row, size in zip(numbers, targets.sizes)
            ]
        )
    except ValueError:
        raise DataError(
            f"The error weights do not fit {targets.sizes} target rows, {targets.width} samples "
            f"and {targets.steps} time steps. In each direction give one value, or one for each."
        ) from None


def _spread(block: Array, rows: int, width: int) -> Array:
    is_column = block.ndim == 1 and len(block) != width
    return np.broadcast_to(block[:, np.newaxis] if is_column else block, (rows, width))
