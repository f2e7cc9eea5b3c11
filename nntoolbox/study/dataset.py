"""`readdataset`: from a spreadsheet's columns to inputs and targets."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from nntoolbox.arrays import Array, Indices
from nntoolbox.errors import DataError, warn
from nntoolbox.files.source import FileName
from nntoolbox.streams import Stream
from nntoolbox.study.columns import (
    Column,
    column_named,
    columns_named,
    is_known,
    read_table,
    taken,
    why_no_input,
)
from nntoolbox.study.measures import Kind
from nntoolbox.study.sampling import dealing_order, read_seed
from nntoolbox.study.variables import DataVariable, input_variable, target_variable
from nntoolbox.toolbox import divideint

FEWEST_ROWS = 10


@dataclass(frozen=True, eq=False, repr=False)
class Dataset:
    """The complete rows of a table, as samples in columns.

    Attributes
    ----------
    P, T, inputNames, outputNames
        The inputs and targets, and the names of their rows. Classes have a row each.
    notes
        What was left out, and why.
    """

    P: Array
    T: Array
    inputs: Sequence[DataVariable]
    targets: Sequence[DataVariable]
    notes: Sequence[str]

    @property
    def has_classes(self) -> bool:
        """Whether the targets are classes."""
        return bool(self.targets[0].categories)

    @property
    def kind(self) -> Kind:
        """What `perftable` calls such targets."""
        return "classes" if self.has_classes else "values"

    @property
    def inputNames(self) -> list[str]:
        return [name for variable in self.inputs for name in variable.row_names]

    @property
    def outputNames(self) -> list[str]:
        return list(self.targets[0].categories) or [target.name for target in self.targets]

    def divide(self, seed: int = 0) -> list[Indices]:
        """Return the positions of 70%, 15% and 15% of the samples, with classes shared evenly."""
        order = dealing_order(self.T, Stream(seed=read_seed(seed)))
        return [np.sort(order[share]) for share in divideint(len(order), 0.7, 0.15, 0.15)]

    def inputs_from(self, filename: FileName, sheet: Any = None) -> Array:
        """Read new inputs from columns of the same names. A row with a gap gets NaN there."""
        table = read_table(filename, sheet, [])
        return np.vstack([x.rows(table[column_named(x.name, table)]) for x in self.inputs])

    def __repr__(self) -> str:
        lines = [f"Inputs: {', '.join(self.inputNames)}", f"Outputs: {', '.join(self.outputNames)}"]
        return "\n".join([f"{self.P.shape[1]} samples", *lines, *self.notes])


def _complete_rows(columns: dict[str, Column], notes: list[str]) -> dict[str, Column]:
    known = {name: is_known(column) for name, column in columns.items()}
    complete = np.all(list(known.values()), axis=0)
    gaps = ", ".join(f"{name!r} in {np.sum(~x)}" for name, x in known.items() if not x.all())
    if complete.sum() < FEWEST_ROWS:
        cause = f" Values are missing: {gaps}." if gaps else ""
        raise DataError(
            f"Training, validating and testing need at least {FEWEST_ROWS} complete rows, but "
            f"the table has {complete.sum()}.{cause}"
        )
    if gaps:
        count = f"{np.sum(~complete)} of the {len(complete)} rows"
        notes.append(f"{count} are left out, since values are missing: {gaps}.")
    return {name: taken(column, complete) for name, column in columns.items()}


def _inputs(
    table: dict[str, Column], wanted: Any, targets: list[str], notes: list[str]
) -> list[str]:
    is_chosen, usable = wanted is not None, []
    for name in (
        columns_named(wanted, table) if is_chosen else [x for x in table if x not in targets]
    ):
        why = "it is a target" if name in targets else why_no_input(name, table[name], is_chosen)
        if not why:
            usable.append(name)
        elif is_chosen:
            raise DataError(f"The column {name!r} cannot be an input, since {why}.")
        else:
            notes.append(f"The column {name!r} is left out, since {why}.")
    if not usable:
        raise DataError(" ".join(["No column is left to be an input.", *notes]))
    return usable


def readdataset(
    filename: FileName, target: Any, *, inputs: Any = None, classes: bool = False, sheet: Any = None
) -> Dataset:
    """Read a spreadsheet or a text file with a sample in each row, as inputs and targets.

    A target of text, or of 0 and 1, holds classes. An input of text gets a row for each category
    but the commonest. Rows with a missing value are left out, and so are columns that are constant,
    mostly empty, free text or the rows' numbers. There is a warning for each.

    Parameters
    ----------
    filename
        Any file that `readmatrix` reads.
    target, inputs
        One column or a list of them, by heading in any letter case, or by number from 1. By
        default, the inputs are all the other columns.
    classes
        Whether a target of numbers holds classes.
    sheet
        The sheet's name, or its number from 1.

    Returns
    -------
    Dataset
        It has `P`, `T`, `inputNames`, `outputNames` and `notes`. ``divide(seed)`` gives the
        positions of three sets, and ``inputs_from(filename)`` reads new inputs in the same way.

    Examples
    --------
    >>> from pathlib import Path
    >>> path = Path("mix.csv")
    >>> _ = path.write_text("sand,cure,strength\\n" + "1,air,20.5\\n2,water,31.5\\n" * 5)
    >>> readdataset(path, "strength")
    10 samples
    Inputs: sand, cure = water
    Outputs: strength
    """
    notes: list[str] = []
    table = read_table(filename, sheet, notes)
    targets = columns_named(target, table)
    if not targets:
        raise DataError(f"Name a target among the columns: {', '.join(table):.600}.")
    chosen = _inputs(table, inputs, targets, notes)
    table = _complete_rows({name: table[name] for name in chosen + targets}, notes)
    classes = classes or (len(targets) == 1 and set(table[targets[0]]) == {0, 1})
    sides = (
        [input_variable(name, table[name], notes) for name in chosen],
        [target_variable(name, table[name], classes, notes) for name in targets],
    )
    if len(targets) > 1 and (labelled := [x.name for x in sides[1] if x.categories]):
        raise DataError(f"The target {labelled[0]!r} holds classes, so it must be the only target.")
    for note in notes:
        warn(note)
    P, T = (np.vstack([x.rows(table[x.name]) for x in side]) for side in sides)
    return Dataset(P, T, *sides, notes)
