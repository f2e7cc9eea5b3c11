"""`compare`: many runs of several set-ups."""

import math
from collections.abc import Iterator, Mapping
from copy import deepcopy
from dataclasses import replace
from functools import partial
from typing import Any

from nntoolbox.errors import CallError, warn
from nntoolbox.model.data import whole_number
from nntoolbox.model.net import Network
from nntoolbox.model.problem import Given
from nntoolbox.study.compare_measures import SetupData
from nntoolbox.study.compare_result import Comparison
from nntoolbox.study.folds import fold_starts
from nntoolbox.study.parallel_runs import Run, Workers, train_run
from nntoolbox.study.sampling import read_seed
from nntoolbox.study.starts import CountingStream, Listing, Recipe, Start, common_starts


def compare(
    nets: Mapping[Any, Listing] | Listing,
    P: Any,
    T: Any,
    Pi: Any = None,
    Ai: Any = None,
    EW: Any = None,
    *,
    VV: Any = None,
    TV: Any = None,
    runs: int | None = None,
    folds: int | None = None,
    seed: int = 0,
    n_jobs: int | None = None,
) -> Comparison:
    """Train each set-up many times, from the same starts and splits, and tabulate the results.

    In each run every set-up draws its weights from the same random numbers, so networks of one
    shape start equal, and its division of the data from the same numbers too. If all have one
    shape, run n is `findrun`'s network n. A run that diverges is counted. Ctrl-C returns the
    runs that have finished. The caller's random stream is left as it was.

    Beside set-ups that have a validation set, trainbr leaves that set out of its training, so
    that all learn from the same samples and can be ranked.

    Parameters
    ----------
    nets
        A dict from a name to a network, of which each run trains ``init(net)``; or one network.
        A function without arguments that makes the network may stand for it.
    P, T, Pi, Ai, EW, VV, TV
        As for `train`.
    runs
        How many times to train each: 100, or with `folds` 1.
    folds
        Makes each run a cross-validation of so many folds, with classes shared out evenly. Each
        fold in turn is the test set. The scaling is learnt from the other samples, and the
        network's `divideFcn` takes the validation set from those.
    seed
        Of the generator that the first network's release starts with. 0 is the start-up state.
    n_jobs
        The number of joblib workers, or -1 for every core. It affects only the times.

    Returns
    -------
    Comparison
        It prints as a table, and has `against`, `best`, `measures`, `plot`, `plot_sizes` and
        the exports.

    Examples
    --------
    >>> from nntoolbox import newff
    >>> P, T = [[0, 0, 1, 1], [0, 1, 0, 1]], [0, 1, 1, 0]
    >>> nets = {size: newff([[0, 1], [0, 1]], [size, 1], ["tansig", "purelin"]) for size in (1, 4)}
    >>> compare(nets, P, T, runs=5).best().net.layers[1].size
    4
    """
    folds = None if folds is None else whole_number(folds, "folds", 2)
    runs = (1 if folds else 100) if runs is None else whole_number(runs, "runs", 1)
    seed = read_seed(seed)
    if isinstance(nets, list | tuple) or (isinstance(nets, Mapping) and not nets):
        raise CallError('Name each network in a dict, as in {"traingd": net1, "trainlm": net2}.')
    listings = list(nets.values()) if isinstance(nets, Mapping) else [nets]
    if len(set(map(id, listings))) < len(listings):
        raise CallError(
            "Two of the set-ups are one and the same network, since Python makes no copy on "
            "assignment. Store net.copy() under each name."
        )
    finished: list[Run] = []
    with Workers(n_jobs) as workers:
        recipes = [Recipe(listing, Given(P, T, Pi, Ai, EW), VV, TV) for listing in listings]
        first, count = recipes[0], runs * (folds or 1) * len(recipes)
        for recipe in recipes:
            recipe.require_room(count)
        stream = CountingStream(first.release.generator, seed)
        starts = (
            fold_starts(listings, recipes, stream, runs, folds)
            if folds
            else _starts(recipes, stream, runs)
        )
        if is_mixed := _only_some_validate(recipes):
            starts = (start._replace(net=_with_validation(start.net)) for start in starts)
        jobs = [partial(train_run, start, first.given, first.held_out) for start in starts]
        workers.each("Comparing", jobs, finished.append)
    if workers.interrupted:
        if not finished:
            raise KeyboardInterrupt
        warn(f"Ctrl-C stopped the study after {len(finished)} of {count} runs.")

    names = list(nets) if isinstance(nets, Mapping) else [str(first.example.trainFcn)]
    by_name = {
        name: [
            replace(run, name=name, fold=i % folds + 1 if folds else None)
            for i, run in enumerate(finished[k :: len(names)])
        ]
        for k, name in enumerate(names)
    }
    notes = [f"Each of the {folds} folds of a cross-validation counts as a run."] if folds else []
    if is_mixed:
        notes.append("trainbr left the validation set out of its training, as the others did.")
    return Comparison(
        {name: done for name, done in by_name.items() if done},
        samples=deepcopy(dict(zip(names, map(SetupData.of, recipes)))),  # the caller may change P
        folds=folds,
        notes=tuple(notes),
    )


def _starts(recipes: list[Recipe], stream: CountingStream, runs: int) -> Iterator[Start]:
    """Yield every set-up's first run, then every second one, and so on."""
    for n in range(1, runs + 1):
        starts, stream = common_starts(recipes, stream, n)
        yield from starts


def _with_validation(net: Network) -> Network:
    """Make trainbr keep its validation set apart, without ever stopping for it."""
    choice = net.setup.train
    if choice.fcn != "trainbr" or choice.param.get("max_fail"):
        return net
    train = choice._replace(param={**choice.param, "max_fail": math.inf})
    return net.with_weights(net.flat, setup=replace(net.setup, train=train))


def _only_some_validate(recipes: list[Recipe]) -> bool:
    """Whether trainbr would train on the samples that another set-up is validated on."""
    merging, validating = False, False
    for recipe in recipes:
        with recipe.in_release():
            validates = bool(len(recipe.division().split.validation))
        validating |= validates
        merging |= recipe.divides and not validates and recipe.example.trainFcn == "trainbr"
    return merging and validating
