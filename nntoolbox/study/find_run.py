"""`findrun`: the search for the run behind a paper's figures."""

import heapq
import math
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from nntoolbox.errors import CallError, SettingError, warn
from nntoolbox.model.data import whole_number
from nntoolbox.model.problem import Given
from nntoolbox.releases import TODAY, named
from nntoolbox.study.find_result import Match
from nntoolbox.study.parallel_runs import Workers
from nntoolbox.study.printed import CORRELATIONS, FIGURES, Printed, read_figures
from nntoolbox.study.starts import Listing, Recipe
from nntoolbox.study.stream_search import NEAREST, Search

_GENERATIONS = "R14", "R2007a", "R2009b", "R2011b", TODAY  # R2007a is R14 with a new generator


def findrun(
    net: Listing,
    P: Any,
    T: Any,
    Pi: Any = None,
    Ai: Any = None,
    EW: Any = None,
    *,
    VV: Any = None,
    TV: Any = None,
    within: int = 200,
    positions: int | None = None,
    releases: str | Sequence[str] | None = None,
    n_jobs: int | None = None,
    **figures: Any,
) -> Match:
    """Find the run that gave a paper's figures, among those of a freshly started MATLAB.

    MATLAB starts with the same random numbers each time, so a script without a seed gives the
    same first run, second run and so on. This tries them in order, and returns the first that
    agrees with every figure to its last digit. The caller's random stream is left as it was.

    Parameters
    ----------
    net
        A network set up as the paper's listing sets it, of which each run trains ``init(net)``.
        If the listing sets weights or draws other random numbers, give a function without
        arguments that does all that and returns the network.
    P, T, Pi, Ai, EW, VV, TV
        As for `train`.
    within
        How many runs to try.
    positions
        If none of them agrees, a run is tried from each position in the stream, which finds one
        that came after other work. This is how many; by default, all that those runs cover.
    releases
        The names of the releases to try, or ``"all"`` for one of each generation that can make
        the network. The default is the network's own release.
    n_jobs
        The number of joblib workers, or -1 for every core. It does not affect the result.
    **figures
        What the paper prints, best as text, since ``"0.0950"`` says more than ``0.095``.
        `epochs`, `perf` and `gradient` are those of the last epoch, and `perf0` and `gradient0`
        those of epoch 0. `best_epoch`, `best_perf`, `best_vperf` and `best_tperf` are as in `tr`.
        `R`, `R_train`, `R_val` and `R_test` are those of `plotregression`. With `perf0`, a
        position is ruled out without training, which is much faster.

    Returns
    -------
    Match
        It has `n`, `net` and `tr`, and prints the lines that reproduce the run and the chance of
        a lucky match. If nothing was found it is false, and prints the nearest runs.

    Examples
    --------
    >>> from nntoolbox import newff, release
    >>> P, T = [[-1, -1, 2, 2], [0, 5, 0, 5]], [-1, -1, 1, 1]
    >>> with release("R14"):
    ...     net = newff([[-1, 2], [0, 5]], [3, 1], ["tansig", "purelin"], "trainlm")
    >>> net.trainParam.goal = 1e-5
    >>> findrun(net, P, T, epochs=4, perf="3.67935e-08").n
    27
    """
    wanted = read_figures(figures, [*FIGURES, *CORRELATIONS])
    within = whole_number(within, "within", 1)
    positions = None if positions is None else whole_number(positions, "positions")
    if not wanted:
        raise CallError('Give some of the printed figures, as in epochs=156, perf="0.0957755".')
    searches: list[Search] = []
    with Workers(n_jobs) as workers:
        recipes = _recipes(partial(Recipe, net, Given(P, T, Pi, Ai, EW), VV, TV), releases)
        _require_enough_epochs(recipes, wanted)
        searches = [Search(recipe, wanted, within, workers) for recipe in recipes]
        if not any(search.try_runs() for search in searches):
            any(search.try_positions(positions) for search in searches)

    attempts = [attempt for search in searches for attempt in search.attempts]
    if workers.interrupted:
        if not attempts:
            raise KeyboardInterrupt
        warn("Ctrl-C stopped the search before its end.")
    for search in searches:
        if search.hit:
            return search.match(tries=sum(x.tries for x in searches))
    nearest = heapq.nsmallest(NEAREST, attempts, key=lambda attempt: attempt.rivals(wanted))
    return Match(wanted, [search.extent for search in searches if search.tries], nearest=nearest)


def _recipes(recipe_for: "partial[Recipe]", releases: str | Sequence[str] | None) -> list[Recipe]:
    if releases is None:
        return [recipe_for()]
    names = [releases] if isinstance(releases, str) else list(releases)
    if not names:
        raise SettingError('releases is empty. Name some, as in ["R14", "R2012b"], or say "all".')
    if names != ["all"]:
        return [recipe_for(named(str(name))) for name in names]
    recipes = []
    for name in _GENERATIONS[:-1]:
        with suppress(CallError):  # it is too old for this network
            recipes.append(recipe_for(named(name)))
    return [*recipes, recipe_for(named(TODAY))]


def _require_enough_epochs(recipes: list[Recipe], wanted: dict[str, Printed]) -> None:
    limit = max(recipe.example.setup.train.param.get("epochs", math.inf) for recipe in recipes)
    if "epochs" in wanted and wanted["epochs"].value > limit:
        raise SettingError(
            f"No run can take {wanted['epochs'].text} epochs, since net.trainParam.epochs is "
            f"{limit}. Set it as the paper's listing does."
        )
