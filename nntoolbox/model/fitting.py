"""Training and adapting a network: from its fields and the data to a rule, and back."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from nntoolbox.arrays import Array
from nntoolbox.dialect import literal
from nntoolbox.engine.chunks import threads
from nntoolbox.engine.memory import require_memory
from nntoolbox.errors import CallError, DataError, SettingError, warn
from nntoolbox.model import setup_warnings
from nntoolbox.model.choices import PERFORM, Choice
from nntoolbox.model.data import whole_number
from nntoolbox.model.division import divide
from nntoolbox.model.net import Network
from nntoolbox.model.problem import EVERYTHING, Data, Given, Problem, read_data
from nntoolbox.model.record import Record, record_of
from nntoolbox.model.simulation import remembered_layers
from nntoolbox.training.loop import Measure, Outcome, Report, Snapshots, run_training
from nntoolbox.training.rule import Param, Trainer
from nntoolbox.training.sample_order import Adaptation
from nntoolbox.training.trainers import TRAINERS

_VECTORS = 12  # as long as the weights, which the lightest trainers and the loop hold at once

Reporter = Callable[[Network, Trainer], AbstractContextManager[Report]]


class Fit(NamedTuple):
    """A trained network, its record, and the data as they were understood.

    `held_out` are the validation and test sets, if they were given apart.
    """

    net: Network
    record: Record
    data: Data
    held_out: tuple[Data | None, ...]


def _with_squares(net: Network, trainer: Trainer) -> Network:
    """Return the network with a performance function that a least-squares trainer can use."""
    release, fcn = net.release, net.setup.perform.fcn
    if trainer is TRAINERS["trainbr"] and release.br_forces_sse:
        wanted = "sse"
    elif trainer.least_squares and release.lm_needs_squares and fcn not in ("mse", "sse"):
        wanted = "mse"
        warn(f"{trainer} minimises squared errors, so performFcn changes from {fcn!r} to 'mse'.")
    else:
        return net
    perform = net.setup.perform if fcn == wanted else PERFORM.choose(wanted, release)
    return net.with_weights(net.flat, setup=replace(net.setup, perform=perform))


def _chosen_trainer(net: Network) -> Trainer:
    if not net.setup.train.fcn:
        raise SettingError(
            "The network has no training function: it was designed whole, or built by hand. "
            "To train it, set one, as in net.trainFcn = 'trainlm'."
        )
    return TRAINERS[net.setup.train.fcn]


def _parameters(net: Network, trainer: Trainer) -> Param:
    """Return what the loop and the rule read, without the limits that this trainer ignores."""
    values = trainer.defaults(net.release) | dict(net.setup.train.param)
    for unused in {"goal", "min_grad", "max_fail"} - set(trainer.limits):
        values.pop(unused, None)
    return Param(**values | {"release": net.release, "getwb_order": net.getwb_order()})


def _held_out(net: Network, given: Given | None, name: str) -> tuple[Data | None, Measure]:
    if given is None:
        return None, None
    try:
        data = read_data(net, given)[1]
        return data, Problem(net, data).measure(EVERYTHING)
    except DataError as error:
        raise DataError(f"In {name}: {error}") from None


def train_network(
    net: Network,
    given: Given,
    held_out: tuple[Given | None, Given | None],
    reporter: Reporter,
    snapshots: Snapshots[Fit] | None = None,
) -> Fit:
    """Train a network. Validation and test sets that are `held_out` replace its division."""
    trainer = _chosen_trainer(net)
    if "goal" not in trainer.limits:
        given = given._replace(T=None)
    net, data = read_data(_with_squares(net, trainer), given)
    if not (data.T or trainer.uses_learners):
        raise CallError(f"The targets T are missing, and {trainer} needs them.")
    if not net.design.graph.learnable_count:
        raise SettingError(
            f"No weight of the network may learn: each has learn = {literal(False)}."
        )
    size = net.design.size
    require_memory(_VECTORS * size, f"Training {size:,} weights", "Use fewer neurons.")
    setup_warnings.check_setup(net)
    if data.T:
        setup_warnings.check_targets(net, data.T)

    graph, X, problem = net.design.graph, data.presented.X, Problem(net, data)
    setup = replace(net.setup, divide=Choice()) if any(held_out) else net.setup
    division = divide(setup, net.release, (X.steps, X.width, graph.outputs))
    training, validation, test = division.masks
    if not problem.has_samples(training):
        raise DataError("The division leaves no sample for training. See net.divideParam.")
    apart, measures = zip(*map(partial(_held_out, net), held_out, ("VV", "TV")))
    if not any(held_out):
        measures = problem.measure(validation), problem.measure(test)

    subject = (
        problem.for_learning(training) if trainer.uses_learners else problem.objective(training)
    )
    param = _parameters(net, trainer)
    start = net.flat[graph.learnable].copy()

    def fit_of(outcome: Outcome) -> Fit:
        flat = net.flat.copy()
        flat[graph.learnable] = outcome.weights
        return Fit(net.with_weights(flat), record_of(net, X.steps, division, outcome), data, apart)

    with reporter(net, trainer) as report:
        outcome = run_training(
            trainer,
            lambda: trainer.rule(subject, start, param),
            param,
            measures,
            report,
            bool(data.T),
            snapshots.of(fit_of) if snapshots else None,
        )
    fit = fit_of(outcome)
    if data.T:
        setup_warnings.check_units(fit.record, outcome.reason, data.T)
    return fit


def adapt_network(net: Network, given: Given) -> tuple[Network, Data, Array]:
    """Adapt a network. The values are those of `simulation.run`, from before each update."""
    if not net.setup.adapt.fcn:
        raise SettingError("The network has no adapt function. Set net.adaptFcn = 'adaptwb'.")
    net, data = read_data(net, given)
    problem = Problem(net, data)
    learning = problem.for_learning(EVERYTHING, whole=True)
    adaptation = Adaptation(learning, remembered_layers(net.design))
    passes = whole_number(net.setup.adapt.param.get("passes", 1), "adaptParam.passes")
    if passes != 1 and not net.release.repeats_adapt:
        warn(f"{net.release} ignores adaptParam.passes. Call adapt in a loop, or use train.")
    with threads.managed():
        for _ in range(max(passes, 1) if net.release.repeats_adapt else 1):
            adaptation.run()
    if not np.isfinite(learning.weights).all():
        warn("adapt diverged, so the weights are left as they were. Lower the learning rate.")
        learning.weights[...] = net.flat
    return (
        net.with_weights(learning.weights),
        data,
        np.where(problem.usable, adaptation.timeline.values, np.nan),
    )
