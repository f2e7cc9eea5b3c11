"""Reading the call forms that several plots share."""

from collections.abc import Sequence
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from nntoolbox.arrays import Array
from nntoolbox.errors import CallError, DataError, PositionError
from nntoolbox.fields import spelling
from nntoolbox.model.data import as_array, whole_number
from nntoolbox.options import split_pairs


class Group(NamedTuple):
    """Data that are drawn together, such as the targets and outputs of the test set."""

    data: Sequence[Any]
    name: str

    def titled(self, words: str, joint: str = " ") -> str:
        """Return `words`, after the name if there is one."""
        return f"{self.name}{joint}{words}" if self.name else words


def without_options(
    function: str, arguments: Sequence[Any], **options: Any
) -> tuple[Sequence[Any], list[Any]]:
    """Return the arguments before any final name-value pairs, and the values of `options`.

    Text before a number is an option's name. Before an array, it is the name of a group of data.
    """
    count = len(arguments)
    while count > 2 and isinstance(name := arguments[count - 2], str):
        if not (spelling(name, options) or isinstance(arguments[count - 1], Real)):
            break
        count -= 2
    return arguments[:count], [*split_pairs(function, arguments[count:], {}, [], options).values()]


def read_groups(function: str, arguments: Sequence[Any], *slots: str) -> list[Group]:
    """Split arguments into groups of one for each of `slots`, and perhaps a name."""
    groups: list[Group] = []
    rest = list(arguments)
    while rest or not groups:
        data, rest = rest[: len(slots)], rest[len(slots) :]
        if len(data) < len(slots) or any(isinstance(x, str) for x in data):
            form = ", ".join(slots)
            got = ", ".join(repr(x) if isinstance(x, str) else "data" for x in arguments)
            raise CallError(
                f"{function} takes {form}, or several groups of {form}, 'name', "
                f"but got: {got or 'nothing'}."
            )
        groups.append(Group(data, rest.pop(0) if rest and isinstance(rest[0], str) else ""))
    return groups


def numbered(value: Any, name: str, count: int) -> int:
    """Return the position that an option such as `outputIndex`, which counts from 1, picks."""
    number = whole_number(value, name)
    if not 1 <= number <= count:
        raise PositionError(f"{name} counts from 1 up to {count} here, but is {number}.")
    return number - 1


def one_number(value: Any, name: str) -> float:
    """Return a number, or the only element of an array."""
    array = as_array(value, name)
    if array.size != 1:
        raise DataError(f"{name} must be one number, but got {array.size}.")
    return float(array.item())


def require_numbers(values: Array, name: str) -> None:
    """Raise if there is nothing to draw."""
    if not np.isfinite(values).any():
        raise DataError(f"There is nothing to plot: {name} are empty, or all NaN or Inf.")
