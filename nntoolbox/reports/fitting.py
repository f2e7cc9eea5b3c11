"""The work of ``nntoolbox fit``: from a spreadsheet to a network, its report and its script."""

import inspect
import warnings
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from nntoolbox.arrays import Array
from nntoolbox.errors import FileError, ToolboxWarning
from nntoolbox.files import save
from nntoolbox.files.atomic import replacing, write_text
from nntoolbox.files.source import FileName, Source
from nntoolbox.files.tables.readers import TEXT_EXTENSIONS
from nntoolbox.files.tables.workbook import EXTENSIONS
from nntoolbox.model.data import whole_number, whole_numbers
from nntoolbox.releases import TODAY, release
from nntoolbox.reports import size_search
from nntoolbox.reports.fit_page import FitResult, fit_page
from nntoolbox.study import compare, readdataset
from nntoolbox.study.dataset import Dataset
from nntoolbox.study.sampling import read_seed

REPORT, NETWORK, SCRIPT = "report.html", "network.mat", "repeat.py"

_SIZES = 1, 2, 3, 5, 7, 10, 15, 20
_FEWEST_SIZES = 3
_MOST_WEIGHTS_FOR_TRAINLM = 1000
_FOLDS = 5

_SCRIPT_END = """

if __name__ == "__main__":
    from pathlib import Path

    from nntoolbox import perftable, readdataset

    file = Path(__file__).with_name({file!r})
    data = readdataset(file, {target!r}{options})
    study, best = search(data, {search})
    net, tr = best.net, best.tr
    print(perftable(data.T, net(data.P), tr, kind=data.kind, outputNames=data.outputNames))

    # For new samples, in columns of the same names:
    # print(net(data.inputs_from("new.xlsx")))
"""


@dataclass(frozen=True)
class Request:
    """What the user asked for. None leaves a choice to the data."""

    filename: FileName
    target: Sequence[str]
    inputs: Sequence[str] | None = None
    classes: bool = False
    sheet: str | int | None = None
    hidden: Sequence[int] | None = None
    trainer: str | None = None
    restarts: int = 10
    seed: int = 0

    @property
    def reading(self) -> dict[str, Any]:
        """The options of `readdataset` that were given."""
        options = {"inputs": self.inputs, "classes": self.classes or None, "sheet": self.sheet}
        return {name: value for name, value in options.items() if value is not None}


def _weights(data: Dataset, size: int) -> int:
    return (len(data.P) + 1) * size + (size + 1) * len(data.T)


def _usual_sizes(data: Dataset) -> list[int]:
    """Leave out the sizes that have more weights than the training set has targets."""
    affordable = [size for size in _SIZES if _weights(data, size) <= 0.7 * data.T.size]
    return list(_SIZES[: max(len(affordable), _FEWEST_SIZES)])


def _linear_outputs(data: Dataset, trainInd: Any, seed: int) -> Array:
    """Fit the training set by least squares, or for classes by logistic regression."""
    if data.has_classes:
        return size_search.search(data, [()], "trainscg", 1, seed)[1].net(data.P)
    known = data.P[:, trainInd]
    spread = np.ptp(known, axis=1, keepdims=True)
    scaled = (data.P - known.mean(axis=1, keepdims=True)) / np.where(spread, spread, np.inf)
    terms = np.vstack([scaled, np.ones(scaled.shape[1])]).T
    return (terms @ np.linalg.lstsq(terms[trainInd], data.T.T[trainInd])[0]).T


def fitted(request: Request) -> FitResult:
    """Search and judge as asked, under today's release. Warnings become the result's notes."""
    restarts, seed = whole_number(request.restarts, "restarts", 1), read_seed(request.seed)
    with release(TODAY), warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", ToolboxWarning)
        data = readdataset(request.filename, request.target, **request.reading)
        sizes = sorted(set(whole_numbers(request.hidden or _usual_sizes(data), "hidden", 1)))
        is_light = not data.has_classes and _weights(data, sizes[-1]) <= _MOST_WEIGHTS_FOR_TRAINLM
        trainFcn = request.trainer or ("trainlm" if is_light else "trainscg")

        study, best = size_search.search(data, sizes, trainFcn, restarts, seed)
        _require_all(study, len(sizes) * restarts)
        seen = np.union1d(best.tr.trainInd, best.tr.valInd)
        net = size_search.new_network(data, best.name, trainFcn)
        folds = compare({best.name: net}, data.P[:, seen], data.T[:, seen], folds=_FOLDS, seed=seed)
        _require_all(folds, _FOLDS)
        linear = _linear_outputs(data, best.tr.trainInd, seed)

    name = Path(request.filename).name
    script = inspect.getsource(size_search) + _SCRIPT_END.format(
        file=name,
        target=list(request.target),
        options="".join(f", {option}={value!r}" for option, value in request.reading.items()),
        search=f"{sizes}, {trainFcn!r}, restarts={restarts}, seed={seed}",
    )
    notes = list(dict.fromkeys(str(warning.message) for warning in caught))
    return FitResult(name, data, seed, study, best, folds, linear, script, notes)


def _require_all(study: Any, runs: int) -> None:
    """After Ctrl-C a comparison returns what it has, which the script would not repeat."""
    if sum(map(len, study.runs.values())) < runs:
        raise KeyboardInterrupt


def fit(request: Request, folder: FileName, force: bool = False) -> tuple[FitResult, list[Path]]:
    """Fit a network, and write its files. Return the fit and the files' paths.

    The folder also gets a copy of the data, so that its script can always repeat the run.
    """
    source = Source.open(request.filename, (*TEXT_EXTENSIONS, *EXTENSIONS))
    original, folder = Path(source.name).expanduser(), Path(folder).expanduser()
    report, network, script, copy = (folder / x for x in (REPORT, NETWORK, SCRIPT, original.name))
    has_copy = copy.is_file() and copy.read_bytes() == source.data
    paths = [report, network, script, *([] if has_copy else [copy])]
    if not force and (taken := [path for path in paths if path.exists()]):
        raise FileError(f"'{taken[0]}' exists. Choose another folder with -o, or add --force.")

    result = fitted(replace(request, filename=original))
    page, data = fit_page(result), result.data

    folder.mkdir(parents=True, exist_ok=True)
    save(network, net=result.best.net, tr=result.best.tr, P=data.P, T=data.T)
    write_text(script, result.script)
    if not has_copy:
        with replacing(copy) as file:
            file.write(source.data)
    page.write(report)
    return result, paths
