"""How a column of numbers or of categories becomes rows of inputs or targets."""

from collections import Counter, defaultdict
from typing import NamedTuple

import numpy as np

from nntoolbox.arrays import Array
from nntoolbox.errors import DataError
from nntoolbox.study.columns import ROWS_PER_CATEGORY, Column, folded, is_known
from nntoolbox.study.tables import one_line

_FEW_VALUES = 5  # of a target, which then may be meant as classes
_ROWS_FOR_EVERY_SET = 7
_LONGEST_CODE = 2  # letters; the case of a code matters, as in AA and Aa


def _words(column: Column) -> list[str]:
    return column if isinstance(column, list) else [f"{x:.15g}" for x in column]


def _identity(word: str) -> str:
    """Return what all spellings of a category have in common."""
    word = one_line(word)
    return folded(word).rstrip(".") if len(word) > _LONGEST_CODE else word


class DataVariable(NamedTuple):
    """A column, and the categories that get a row each if it is not a number."""

    name: str
    categories: tuple[str, ...] = ()
    reference: str = ""  # the category that is 0 in every row

    @property
    def row_names(self) -> list[str]:
        """The name of each row."""
        return [f"{self.name} = {category}" for category in self.categories] or [self.name]

    def rows(self, column: Column) -> Array:
        """Return a column's values as rows, with NaN for those that are missing."""
        known = is_known(column)
        if not self.categories:
            if isinstance(column, list):
                raise DataError(f"The column {self.name!r} must hold numbers, but holds text.")
            return np.where(known, column, np.nan)[np.newaxis]
        words = _words(column)
        row_of = {_identity(x): k for k, x in enumerate([*self.categories, self.reference])}
        found = {word: row_of.get(_identity(word), -1) for word in set(words)}
        rows = np.array([found[word] for word in words])
        if (new := known & (rows < 0)).any():
            raise DataError(
                f"The column {self.name!r} has the new category {words[new.argmax()]!r}."
            )
        return np.where(known, np.arange(len(self.categories))[:, np.newaxis] == rows, np.nan)


def _categories(name: str, column: Column, notes: list[str]) -> dict[str, int]:
    """Return each category's commonest spelling and its count, in order."""
    groups: dict[str, list[str]] = defaultdict(list)
    counts = Counter(_words(column))
    for word, _ in counts.most_common():
        groups[_identity(word)].append(word)
    for words in groups.values():
        if len(words) > 1:
            notes.append(f"In {name!r}, {' and '.join(map(repr, words))} count as one category.")
    if len(groups) < 2:
        raise DataError(
            f"The column {name!r} is the same in every complete row, so it is of no use."
        )
    order = sorted(groups, key=str if isinstance(column, list) else float)
    return {one_line(groups[key][0]): sum(counts[x] for x in groups[key]) for key in order}


def input_variable(name: str, column: Column, notes: list[str]) -> DataVariable:
    """Return how an input is coded."""
    if not isinstance(column, list):
        return DataVariable(name)
    counts = _categories(name, column, notes)
    if single := [word for word, count in counts.items() if count == 1]:
        notes.append(f"In {name!r}, only one row has {' or '.join(map(repr, single))}.")
    # With a row for every category, the rows would sum to 1 and their weights would mean nothing.
    commonest = max(counts, key=counts.__getitem__)
    return DataVariable(name, tuple(word for word in counts if word != commonest), commonest)


def target_variable(name: str, column: Column, classes: bool, notes: list[str]) -> DataVariable:
    """Return how a target is coded."""
    if len(set(column)) < 2:
        raise DataError(f"The target {name!r} is the same in every row: nothing to learn.")
    if not (classes or isinstance(column, list)):
        if len(values := np.unique(column)) <= _FEW_VALUES and not np.any(values % 1):
            notes.append(
                f"The target {name!r} has only {len(values)} different values. It is fitted as a "
                "number; if they are classes, use the option 'classes'."
            )
        return DataVariable(name)
    counts = _categories(name, column, notes)
    if len(counts) > len(column) / ROWS_PER_CATEGORY:
        raise DataError(
            f"The target {name!r} has {len(counts)} different values in {len(column)} rows, such "
            f"as {min(counts)!r:.40}: too many for classes. Numbers must be written without units."
        )
    if rare := [word for word, count in counts.items() if count < _ROWS_FOR_EVERY_SET]:
        notes.append(f"These classes may be too small to be in every set: {', '.join(rare)}.")
    return DataVariable(name, tuple(counts))
