"""Cross-validation: runs whose test set is one fold, of which the network has seen nothing."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from nntoolbox import streams
from nntoolbox.arrays import Indices
from nntoolbox.errors import SettingError
from nntoolbox.functions.division import DIVIDERS, POSITIONS, Split
from nntoolbox.model.choices import Choice
from nntoolbox.model.configuration import configured, initialised, named_after
from nntoolbox.model.net import Network
from nntoolbox.model.problem import Given
from nntoolbox.model.signals import to_cell
from nntoolbox.study.sampling import dealing_order
from nntoolbox.study.starts import CountingStream, Listing, Recipe, Start, common_starts


def fold_starts(
    listings: Sequence[Listing],
    recipes: Sequence[Recipe],
    stream: CountingStream,
    runs: int,
    folds: int,
) -> Iterator[Start]:
    """Yield a start for each run, within that for each fold, and within that for each set-up."""
    for recipe in recipes:
        _require_samples(recipe, folds)
    targets = recipes[0].data.T
    assert targets
    dealer = stream.copy()  # so that the folds do not depend on the sizes of the networks
    for n in range(1, runs + 1):
        order = dealing_order(targets.stacked, dealer)
        for fold in range(folds):
            test = np.sort(order[fold::folds])
            rest = np.setdiff1d(order, test)
            inside = [_learnt_from(rest, *pair) for pair in zip(listings, recipes)]
            starts, stream = common_starts(inside, stream, n)
            yield from (_tested_on(test, rest, start) for start in starts)


def _require_samples(recipe: Recipe, folds: int) -> None:
    net, X = recipe.example, recipe.data.presented.X
    if recipe.data.T is None or X.steps > 1 or any(net.design.memory):
        raise SettingError(
            "folds needs targets, and separate samples. A time series cannot be shuffled: "
            'test on its end, with net.divideFcn = "divideblock".'
        )
    if any(x is not None for x in recipe.held_out.values()) or net.divideFcn == "divideind":
        raise SettingError(
            "folds chooses the test samples, so it goes with no VV, TV or divideind."
        )
    if folds > X.width or X.width < 3:
        raise SettingError(f"{X.width} samples are too few for {folds} folds.")


def _learnt_from(samples: Indices, listing: Listing, recipe: Recipe) -> Recipe:
    """Return the recipe of networks whose ranges and scaling come from some samples alone."""
    design, inputs, targets = recipe.example.design, recipe.data.presented.X, recipe.data.T
    assert targets
    inputs = inputs._replace(names=design.input_names)
    targets = targets._replace(names=[port.names for port in design.output_ports.values()])
    X, T = ([x[:, samples] for x in side.matrices] for side in (inputs, targets))

    def refitted(net: Network) -> Network:
        fitted = configured(net, dict(enumerate(X)), dict(zip(net.design.output_ports, T)))
        fitted = fitted if fitted.design.size == net.design.size else initialised(fitted)
        return named_after(fitted, inputs, targets)

    inside = (
        refitted(recipe.example) if isinstance(listing, Network) else lambda: refitted(listing())
    )
    return Recipe(inside, Given(to_cell(X, 1), to_cell(T, 1)), None, None)


def _tested_on(test: Indices, rest: Indices, start: Start) -> Start:
    """Let the network's own division take a validation set from the rest, which has no test set."""
    net, validation = start.net, rest[:0]
    if net.setup.divide.fcn and net.setup.divideMode != "none":
        with streams.using(start.stream.copy()):
            divider = DIVIDERS[net.setup.divide.fcn]
            validation = rest[divider.divide(len(rest), net.divideParam, net.release).validation]
    split = Split(np.setdiff1d(rest, validation), validation, test)
    division = Choice("divideind", dict(zip(POSITIONS, split)))
    setup = replace(net.setup, divide=division, divideMode="sample")
    return start._replace(net=net.with_weights(net.flat, setup=setup))
