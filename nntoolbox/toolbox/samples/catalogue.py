"""The variables that each of MATLAB's sample files holds, by the file's name."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from nntoolbox.arrays import Array
from nntoolbox.cells import Cell
from nntoolbox.errors import FileError, warn
from nntoolbox.toolbox.families.sequences import con2seq
from nntoolbox.toolbox.matrices import ind2vec
from nntoolbox.toolbox.samples import computed

_MEAN_BARE_NUCLEI = 3.5  # the only score of the cancer data that has gaps


def _table(name: str) -> tuple[Array, Array]:
    """Return a shipped table's inputs and its last column, with samples in columns."""
    table = np.loadtxt(Path(__file__).with_name(f"{name}.csv"), delimiter=",").T
    return table[:-1].copy(), table[-1:].copy()


def _classes(name: str) -> tuple[Array, Array]:
    x, classes = _table(name)
    return x, ind2vec(classes)


def _cancer() -> tuple[Array, Array]:
    scores, t = _classes("cancer")
    return np.nan_to_num(scores, nan=_MEAN_BARE_NUCLEI) / 10, t


def _fisheriris() -> dict[str, Any]:
    x, classes = _table("iris")
    x[:, 34], x[:, 37] = [4.9, 3.1, 1.5, 0.2], [4.9, 3.6, 1.4, 0.1]  # as Fisher printed them
    names = np.array(["setosa", "versicolor", "virginica"], object)
    return {"meas": x.T.copy(), "species": Cell(names[classes.T.astype(int) - 1])}


# Each gives the inputs and the targets, or the targets alone.
_SETS: dict[str, Callable[[], Any]] = {
    "simplefit": computed.simplefit,
    "simpleclass": lambda: computed.corner_clusters(0.4, 0.22),
    "simplecluster": lambda: computed.corner_clusters(0.7, 0.33),
    "simpleseries": lambda: map(con2seq, computed.simpleseries()),
    "simplenarx": lambda: map(con2seq, computed.simplenarx()),
    "simplenar": lambda: [con2seq(computed.simplenar())],
    "abalone": lambda: _table("abalone"),
    "cancer": _cancer,
    "glass": lambda: _classes("glass"),
    "iris": lambda: _classes("iris"),
    "wine": lambda: _classes("wine"),
}

_UNLIKE_MATLAB = {
    "simpleclass": "has other random points than MATLAB's",
    "simplecluster": "has other random points than MATLAB's",
    "cancer": "has its samples in another order than MATLAB's",
}

NOT_SHIPPED = (
    *("bodyfat", "building", "chemical", "cho", "engine", "house", "vinyl"),
    *("crab", "ovarian", "thyroid"),
    *("exchanger", "maglev", "ph", "pollution", "refmodel", "robotarm", "valve"),
    *("chickenpox", "ice", "laser", "oil", "river", "solar"),
)


def is_sample(name: str) -> bool:
    """Whether MATLAB comes with a file of this name, such as ``"iris_dataset"``."""
    return name == "fisheriris" or name in (f"{x}_dataset" for x in (*_SETS, *NOT_SHIPPED))


def sample_variables(name: str) -> dict[str, Any]:
    """Return our version of the variables in a file that `is_sample`."""
    if name == "fisheriris":
        return _fisheriris()
    subject = name.removesuffix("_dataset")
    if subject in NOT_SHIPPED:
        raise FileError(
            f"{name} is not included, because its licence does not let us pass it on. Copy "
            f"MATLAB's own {name}.mat into the current folder, or onto a script's path."
        )
    if subject in _UNLIKE_MATLAB:
        warn(f"This {name} {_UNLIKE_MATLAB[subject]}, so seeded results differ from MATLAB's.")
    *inputs, targets = _SETS[subject]()
    return {f"{subject}Inputs": x for x in inputs} | {f"{subject}Targets": targets}
