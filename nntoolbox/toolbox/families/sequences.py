"""Between matrices, whose columns are separate samples, and cells of time steps."""

from typing import Any

import numpy as np

from nntoolbox.arrays import Array
from nntoolbox.cells import Cell
from nntoolbox.dialect import literal
from nntoolbox.errors import DataError
from nntoolbox.model.data import as_array, as_matrix, first_outputs, whole_number
from nntoolbox.model.param_checks import flag
from nntoolbox.model.signals import Signals, read_signals, to_cell

__all__ = ["con2seq", "seq2con", "tonndata", "fromnndata", "cell2mat", "num2cell"]


def con2seq(P: Any, TS: Any = None) -> Cell:
    """Make each column of a matrix one time step.

    Parameters
    ----------
    P
        A matrix, or a `Cell` with one matrix in each row.
    TS
        The number of time steps to cut the columns into, if not one for each.

    Examples
    --------
    >>> con2seq([[1, 2, 3], [4, 5, 6]])[0]
    array([[1.],
           [4.]])
    """
    is_column = isinstance(P, Cell) and P.shape[1] == 1
    matrices = [as_matrix(x, "P")[0] for x in P] if is_column else read_signals(P, "P").matrices
    columns = matrices[0].shape[1]
    steps = columns if TS is None else whole_number(TS, "TS", least=1)
    if any(x.shape[1] != columns for x in matrices) or columns % max(steps, 1):
        counts = [x.shape[1] for x in matrices]
        raise DataError(f"Matrices of {counts} columns cannot be cut into {steps} equal steps.")
    return to_cell(matrices, steps)


def seq2con(S: Any) -> Cell:
    """Join the time steps of each row of a cell. ``seq2con(S)[0]`` is the first row's matrix.

    Examples
    --------
    >>> seq2con(Cell([1, 2, 3]))[0]
    array([[1., 2., 3.]])
    """
    return to_cell(read_signals(S, "S").matrices, 1)


def cell2mat(C: Any) -> Array:
    """Join the elements of a cell into one matrix.

    Examples
    --------
    >>> cell2mat(Cell([[1, 2], [3, 4]]))
    array([[1., 2.],
           [3., 4.]])
    """
    return as_array(C, "C")


def num2cell(A: Any, dim: Any = None) -> Cell:
    """Put each element of a matrix into a cell: or each column if `dim` is 1, each row if 2.

    Examples
    --------
    >>> num2cell([[1, 2, 3], [4, 5, 6]], 1).shape
    (1, 3)
    """
    matrix = as_matrix(A, "A")[0]
    if dim not in (None, 1, 2):
        raise DataError(f"dim must be 1 or 2, but got {literal(dim)}.")
    rows = [matrix] if dim == 1 else list(matrix[:, np.newaxis])
    return to_cell(rows, 1 if dim == 2 else matrix.shape[1])


def _transposed(cell: Cell) -> Cell:
    elements = np.empty(cell.shape, dtype=object)
    for position, element in np.ndenumerate(cell.elements):
        elements[position] = as_array(element, "x").T
    return Cell(elements)


def _time_for_samples(signals: Signals) -> Cell:
    """Make time steps of the columns of each element, and columns of the time steps."""
    shape = -1, signals.steps, signals.width
    swapped = [x.reshape(shape).swapaxes(1, 2).reshape(x.shape) for x in signals.matrices]
    return to_cell(swapped, signals.width)


def tonndata(x: Any, columnSamples: Any = True, cellTime: Any = False, *, nargout: int = 1) -> Any:
    """Return a time series as a `Cell` of time steps.

    Parameters
    ----------
    x
        A matrix, or a `Cell` of matrices.
    columnSamples
        Whether the samples of `x` are its columns, and not its rows. A vector is a series of
        numbers either way.
    cellTime
        Whether time already runs along the cell, and not along each matrix.
    nargout
        How many of ``y, wasMatrix`` to return.

    Examples
    --------
    >>> tonndata(np.zeros((100, 3)), False, False).shape
    (1, 100)
    """
    was_matrix, in_columns = not isinstance(x, Cell), flag(columnSamples, "columnSamples")
    if was_matrix:
        matrix, form = as_matrix(x, "x")
        x, in_columns = Cell([matrix]), in_columns or form != "matrix"
    signals = read_signals(x if in_columns else _transposed(x), "x")
    in_steps = flag(cellTime, "cellTime")
    y = to_cell(signals.matrices, signals.steps) if in_steps else _time_for_samples(signals)
    return first_outputs([y, was_matrix], nargout, "tonndata")


def fromnndata(
    x: Any, toMatrix: Any = True, columnSample: Any = True, cellTime: Any = False
) -> Any:
    """Return a `Cell` of time steps in another form: the reverse of `tonndata`.

    Parameters
    ----------
    x
        The time steps.
    toMatrix
        Whether to join the result into one matrix.
    columnSample, cellTime
        Whether samples are to be columns, and whether time is to run along the cell.

    Examples
    --------
    >>> fromnndata(Cell([1, 2, 3]), True, False, False)
    array([[1.],
           [2.],
           [3.]])
    """
    signals, in_steps = read_signals(x, "x"), flag(cellTime, "cellTime")
    y = to_cell(signals.matrices, signals.steps) if in_steps else _time_for_samples(signals)
    in_columns = flag(columnSample, "columnSample")
    if flag(toMatrix, "toMatrix"):
        return cell2mat(y) if in_columns else cell2mat(y).T
    return y if in_columns else _transposed(y)
