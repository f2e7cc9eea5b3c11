"""The measures of fit of a comparison's runs."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np

from nntoolbox.arrays import Array
from nntoolbox.errors import SettingError
from nntoolbox.model import simulation
from nntoolbox.model.labels import Names
from nntoolbox.model.net import Network
from nntoolbox.model.problem import Data, read_data
from nntoolbox.model.signals import Signals
from nntoolbox.study.measures import SETS, Kind, Measures, Pair, by_set, known_mean
from nntoolbox.study.parallel_runs import Run
from nntoolbox.study.result_table import ResultTable
from nntoolbox.study.starts import Recipe
from nntoolbox.toolbox.train_sim import read_held_out


class SetupData(NamedTuple):
    """The data of one set-up, with any validation and test sets that were given apart."""

    data: Data
    held_out: dict[str, Data]
    names: list[Names]  # of the outputs

    @staticmethod
    def of(recipe: Recipe) -> "SetupData":
        """Return the data that a recipe trains on."""
        structs = (read_held_out(struct, name) for name, struct in recipe.held_out.items())
        sets = {name: read_data(recipe.example, x)[1] for name, x in zip(SETS[1:], structs) if x}
        names = [port.names for port in recipe.example.design.output_ports.values()]
        return SetupData(recipe.data, sets, names)

    def sets(self, run: Run) -> dict[str, Pair]:
        """Return the targets and a run's outputs for each set."""
        apart = {name: _pair(run.net, data) for name, data in self.held_out.items()}
        return by_set(*_pair(run.net, self.data), run.tr) | apart

    def squared_error(self, run: Run, subset: str) -> float:
        """Return a run's mean squared error on one set."""
        t, y = self.sets(run)[subset]
        return float(np.nanmean((t - y) ** 2))


def _targets(data: Data) -> Signals:
    if data.T is None:
        raise SettingError("These runs had no targets to measure their outputs against.")
    return data.T


def _pair(net: Network, data: Data) -> Pair:
    return Pair(_targets(data).stacked, simulation.run(net, data.presented))


def _subsets(
    runs: list[Run], samples: SetupData, folds: int | None
) -> Iterator[tuple[str, str, Pair]]:
    """Yield each set of each run after the run's number and the set's name."""
    for n, parts in groupby(runs, lambda run: run.n):
        tests = []
        for run in parts:
            sets = samples.sets(run)
            number = f"{n}, fold {run.fold}" if folds else str(n)
            yield from ((number, name, pair) for name, pair in sets.items())
            tests.append(sets.get("Test"))
        if len(tests) == folds:  # none diverged or was cut off
            yield str(n), "Pooled test", _joined(tests)


def _joined(tests: list[Any]) -> Pair:
    """Give each sample the output of the network that was tested on it."""
    t, y = np.full((2, *tests[0].t.shape), np.nan)
    for test in tests:
        tested = ~np.isnan(test.t)
        t[tested], y[tested] = test.t[tested], test.y[tested]
    return Pair(t, y)


def _spread(scores: Array, for_classes: bool) -> tuple[Array, Array]:
    """Return means and standard deviations. A class counts only in the sets that hold it."""
    mean = known_mean(scores) if for_classes else scores.mean(axis=0)
    freedom = np.sum(~np.isnan(scores + mean), axis=0) - 1
    variance = np.nansum((scores - mean) ** 2, axis=0) / np.where(freedom > 0, freedom, np.nan)
    return mean, np.sqrt(variance)


def measures_of(
    runs: Mapping[Any, list[Run]],
    samples: Mapping[Any, SetupData],
    folds: int | None,
    kind: Kind | None,
    names: Any,
    each_run: bool,
) -> ResultTable:
    """Tabulate the measures of each run, or their means and deviations for each set-up."""
    first = next(iter(samples.values()))
    measures = Measures(_targets(first.data)._replace(names=first.names), kind, names)
    groups: dict[tuple[str, ...], list[Array]] = defaultdict(list)
    for name, own in runs.items():
        for number, subset, pair in _subsets(own, samples[name], folds):
            key = (str(name), number, subset) if each_run else (str(name), subset)
            groups[key].append(measures.of(pair))
    if not groups:
        raise SettingError("Every run diverged. Lower the learning rate, or scale the data.")

    means, deviations = zip(*(_spread(np.array(x), measures.for_classes) for x in groups.values()))
    spread = "" if each_run else "Each figure is the mean ± the standard deviation of the runs. "
    return ResultTable(
        ["Set-up", *(["Run"] if each_run else []), "Set", measures.row_heading],
        [(*key, row) for key in groups for row in measures.rows],
        measures.headings,
        np.vstack(means),
        spread + measures.note,
        None if each_run else np.vstack(deviations),
    )
