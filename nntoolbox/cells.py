"""`Cell`: MATLAB's cell array, which the toolbox uses for time steps."""

from collections.abc import Iterable, Iterator
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from nntoolbox.arrays import shape_text
from nntoolbox.dialect import a_cell
from nntoolbox.errors import DataError
from nntoolbox.fields import summary


class Cell:
    """A table of arrays, with one row for each signal and one column for each time step.

    ``Cell([a, b, c])`` is MATLAB's ``{a b c}``, and ``Cell([[a, b], [c, d]])`` is
    ``{a b; c d}``. Positions count from 0. ``C[t]`` and ``C[i, t]`` give one element, and
    slices give a cell: ``C[:, 2:]``. ``np.asarray(C)`` joins the elements as ``cell2mat`` does.

    Examples
    --------
    >>> X = Cell([1, 2, 3])
    >>> X.shape
    (1, 3)
    >>> np.asarray(X[1:])
    array([[2., 3.]])
    """

    elements: NDArray[np.object_]

    def __init__(self, items: Iterable[Any] = ()) -> None:
        if isinstance(items, Cell):
            items = items.elements.copy()
        if isinstance(items, np.ndarray) and items.dtype == object:
            self.elements = np.atleast_2d(items)
            return
        items = list(items)
        nested = all(isinstance(row, list | tuple | Cell) for row in items)
        rows = [list(row) for row in items] if nested else [items]
        lengths = {len(row) for row in rows}
        if len(lengths) > 1:
            raise DataError(f"The rows of a Cell need equal lengths, but have {sorted(lengths)}.")
        self.elements = np.empty((len(rows), max(lengths, default=0)), dtype=object)
        for i, row in enumerate(rows):
            self.elements[i] = np.fromiter(row, dtype=object, count=len(row))

    @property
    def shape(self) -> tuple[int, ...]:
        """The numbers of signals and of time steps."""
        return self.elements.shape

    def __len__(self) -> int:
        return self.elements.size

    def __iter__(self) -> Iterator[Any]:
        return iter(self.elements.ravel(order="F"))

    def _subscript(self, key: Any) -> tuple[Any, Any]:
        """Turn any subscript into a row and a column; a lone one runs down the columns."""
        if isinstance(key, tuple):
            return key
        if self.shape[0] == 1:
            return 0, key
        return np.divmod(np.arange(len(self))[key], self.shape[0])[::-1]

    def __getitem__(self, key: Any) -> Any:
        row, column = self._subscript(key)
        picked = self.elements[row, column]
        one_row, one_column = (isinstance(part, int | np.integer) for part in (row, column))
        if one_row and one_column:
            return picked
        return Cell((picked[:, np.newaxis] if one_column else picked).copy())

    def __setitem__(self, key: Any, value: Any) -> None:
        place = self._subscript(key)
        if isinstance(value, Cell) and not all(isinstance(i, int | np.integer) for i in place):
            value = value.elements.reshape(self.elements[place].shape)
        self.elements[place] = value

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        if not len(self):
            return np.zeros((0, 0))
        try:
            rows = [np.concatenate([_as_block(x) for x in row], axis=1) for row in self.elements]
            return np.concatenate(rows).astype(dtype or np.float64, copy=False)
        except (TypeError, ValueError) as error:
            raise DataError(
                f"Only {a_cell()} of numbers whose sizes fit together becomes a matrix."
            ) from error

    def copy(self) -> "Cell":
        """Return a cell with the same elements, which can be assigned apart."""
        return Cell(self)

    def __copy__(self) -> Self:
        return type(self)(self)

    def __repr__(self) -> str:
        more = "  ..." if self.shape[1] > 6 else ""
        rows = ["    " + "  ".join(map(summary, row[:6])) + more for row in self.elements[:8]]
        return "\n".join([f"{shape_text(self.shape)} Cell", *rows])


def _as_block(element: Any) -> NDArray[Any]:
    """One time step as a matrix; a vector there is one sample, so a column."""
    block = np.asarray(element)
    return block if block.ndim == 2 else block.reshape(-1, 1)
