"""`compare`: many runs of several set-ups."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from nntoolbox.errors import CallError, SettingError, warn
from nntoolbox.model.data import whole_number
from nntoolbox.model.problem import Given
from nntoolbox.study.compare_result import Comparison
from nntoolbox.study.parallel_runs import Run, Workers, train_run
from nntoolbox.study.starts import CountingStream, Listing, Recipe, common_starts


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
    runs: int = 100,
    seed: int = 0,
    n_jobs: int | None = None,
) -> Comparison:
    """Train each set-up many times, from the same starts and splits, and tabulate the results.

    In each run every set-up draws its weights from the same random numbers, so networks of one
    shape start equal, and its division of the data from the same numbers too. If all have one
    shape, run n is `findrun`'s network n. A run that diverges is counted. Ctrl-C returns the
    runs that have finished. The caller's random stream is left as it was.

    Parameters
    ----------
    nets
        A dict from a name to a network, of which each run trains ``init(net)``; or one network.
        A function without arguments that makes the network may stand for it.
    P, T, Pi, Ai, EW, VV, TV
        As for `train`.
    runs
        How many times to train each.
    seed
        Of the generator that the first network's release starts with. 0 is the start-up state.
    n_jobs
        The number of joblib workers, or -1 for every core. It affects only the times.

    Returns
    -------
    Comparison
        It prints as a table, and has `against`, `best`, `plot` and the exports.

    Examples
    --------
    >>> from nntoolbox import newff
    >>> P, T = [[0, 0, 1, 1], [0, 1, 0, 1]], [0, 1, 1, 0]
    >>> nets = {size: newff([[0, 1], [0, 1]], [size, 1], ["tansig", "purelin"]) for size in (1, 4)}
    >>> compare(nets, P, T, runs=5).best().net.layers[1].size
    4
    """
    runs, seed = whole_number(runs, "runs", 1), whole_number(seed, "seed")
    if seed >= 2**32:
        raise SettingError(f"seed is at most 2**32 - 1, but got {seed}.")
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
        workers.each("Comparing", _jobs(recipes, runs, seed), finished.append)
    if workers.interrupted:
        if not finished:
            raise KeyboardInterrupt
        warn(f"Ctrl-C stopped the study after {len(finished)} of {runs * len(recipes)} runs.")
    names = list(nets) if isinstance(nets, Mapping) else [str(recipes[0].example.trainFcn)]
    by_name = {
        name: [replace(run, name=name) for run in finished[k :: len(names)]]
        for k, name in enumerate(names)
    }
    return Comparison({name: done for name, done in by_name.items() if done})


def _jobs(recipes: list[Recipe], runs: int, seed: int) -> list["partial[Run]"]:
    """Return every set-up's first run, then every second one, and so on."""
    first = recipes[0]
    for recipe in recipes:
        recipe.require_room(runs * len(recipes))
    jobs, stream = [], CountingStream(first.release.generator, seed)
    for n in range(1, runs + 1):
        starts, stream = common_starts(recipes, stream, n)
        jobs += [partial(train_run, start, first.given, first.held_out) for start in starts]
    return jobs
