"""`train`, `sim` and `adapt`."""

from collections.abc import Mapping
from os import PathLike
from typing import Any, Literal, overload

import numpy as np
from numpy.typing import ArrayLike

from nntoolbox.arrays import Array
from nntoolbox.cells import Cell
from nntoolbox.dialect import a_struct
from nntoolbox.errors import CallError, warn
from nntoolbox.fields import Struct
from nntoolbox.model import simulation
from nntoolbox.model.call_forms import ending_in_pairs
from nntoolbox.model.data import Outputs, first_outputs, is_empty
from nntoolbox.model.fitting import adapt_network, train_network
from nntoolbox.model.net import Network, Trained, require_network
from nntoolbox.model.performance import measure
from nntoolbox.model.problem import Given
from nntoolbox.model.record import Record
from nntoolbox.model.signals import Signals
from nntoolbox.model.simulation import final_states, run
from nntoolbox.options import COMPUTING
from nntoolbox.state import owned
from nntoolbox.toolbox.checkpoints import checkpoints
from nntoolbox.toolbox.last_run import LastRun
from nntoolbox.toolbox.progress import Progress

__all__ = ["train", "sim", "adapt", "nntwarn", "gensim"]

Data = ArrayLike | Cell


def read_held_out(struct: Any, name: str) -> Given | None:
    """Return the data of a validation or test struct, or None if it holds none."""
    if is_empty(struct):
        return None
    fields = Struct(dict(struct)) if isinstance(struct, Struct | Mapping) else Struct()
    if "P" not in fields or "T" not in fields:
        raise CallError(f"{name} must be {a_struct()} with the fields P and T.")
    if all(map(is_empty, (fields.P, fields.T))):  # as dividevec gives for a share of 0
        return None
    return Given(*(fields[x] if x in fields else None for x in ("P", "T", "Pi", "Ai")))  # noqa: SIM401


def _outputs_and_errors(net: Network, values: Array, T: Signals | None) -> tuple[Array, Array]:
    Y = values[: net.design.graph.outputs]
    return Y, (T.stacked if T else 0) - Y


def _performance_by_step(net: Network, T: Signals, Y: Array) -> list[float]:
    targets = (T._replace(matrices=[t], steps=1) for t in np.hsplit(T.stacked, T.steps))
    pairs = zip(targets, np.hsplit(Y, T.steps))
    return [measure(net.setup.perform, net.release, t, y, None, net) for t, y in pairs]


@overload
def train(
    net: Network,
    P: Data,
    T: Data | None = None,
    Pi: Data | None = None,
    Ai: Data | None = None,
    EW: Any = None,
    TV: Any = None,
    *pairs: Any,
    nargout: Literal[0, 1] = 1,
    **options: Any,
) -> Trained: ...
@overload
def train(net: Network, *arguments: Any, nargout: int, **options: Any) -> Outputs: ...
@ending_in_pairs(COMPUTING)  # type: ignore[misc]  # it adds the pairs
def train(
    net: Network,
    P: Data,
    T: Data | None = None,
    Pi: Data | None = None,
    Ai: Data | None = None,
    EW: Any = None,
    TV: Any = None,
    *,
    VV: Any = None,
    CheckpointFile: str | PathLike[str] | None = None,
    CheckpointDelay: float = 60,
    nargout: int = 1,
) -> Trained | Outputs:
    """Train a copy of a network: ``net = train(net, P, T)`` or ``net, tr = train(net, P, T)``.

    The full forms are ``train(net, P, T, Pi, Ai, EW)`` and ``train(net, P, T, Pi, Ai, VV, TV)``.
    A network that is not configured is first configured from the data. `net.trainFcn` says how
    to train, and `net.trainParam` when to stop. Ctrl-C stops too, and keeps the result.

    Parameters
    ----------
    net
        The network, which is left as it is.
    P, T
        Inputs and targets, with samples in columns, or a `Cell` of time steps. NaN is a
        missing value. Competitive layers and maps take no targets.
    Pi, Ai
        Earlier inputs and layer outputs, for a network with delays.
    EW
        The weight of each error: one value, or one for each sample, output or both.
    VV, TV
        Validation and test sets, as structs with the fields P and T. They replace `divideFcn`.
    CheckpointFile, CheckpointDelay
        A MAT-file to save progress in: at the start, at the end, and every so many seconds.
        Its variable `checkpoint` has the fields `file`, `time`, `number`, `net` and `tr`.
    nargout
        How many of ``net, tr, Y, E, Pf, Af`` to return.

    Returns
    -------
    net
        The network of the best validation epoch. Without validation, it is that of the lowest
        training error, or before R2007b the last.
    tr
        The record. `stop` says why training ended, and `best_epoch` whose weights were kept.
        `perf`, `vperf`, `tperf` and the other `states` have one element for each epoch, from 0.
        `trainInd`, `valInd` and `testInd` are the positions of the samples in each set.

    Examples
    --------
    >>> from nntoolbox import feedforwardnet, rng, simplefit_dataset
    >>> rng("default")
    >>> x, t = simplefit_dataset()
    >>> net, tr = train(feedforwardnet(10), x, t)
    >>> tr.best_epoch
    13
    """
    if isinstance(EW, Struct | Mapping):
        VV, EW = EW, None
    given, held_out = Given(P, T, Pi, Ai, EW), (read_held_out(VV, "VV"), read_held_out(TV, "TV"))
    progress = Progress()
    saving = checkpoints(CheckpointFile, CheckpointDelay)
    fit = train_network(require_network(net, "train"), given, held_out, progress, saving)
    if saving:
        saving.take(fit)
    progress.finish(fit.record)
    owned(LastRun).keep(fit)
    net, record, (presented, targets, _), _ = fit
    if nargout <= 1:
        return Trained(net, record)
    results: list[Any] = [net, record]
    if nargout > 2:
        values = run(net, presented, with_layers=True)
        Y, E = _outputs_and_errors(net, values, targets)
        if not net.release.train_outputs_all and presented.X.form != "cell":
            Y, E = Y[:, record.trainInd], E[:, record.trainInd]
        results += [presented.X.written(x, net.design.output_sizes) for x in (Y, E)]
        results += final_states(net.design, presented, values)
    return first_outputs(results, nargout, "train")


@overload
def sim(net: Network, P: Cell, Pi: Data | None = None, Ai: Data | None = None) -> Cell: ...
@overload
def sim(net: Network, P: float) -> float | Array: ...
@overload
def sim(net: Network, P: ArrayLike, Pi: Data | None = None, Ai: Data | None = None) -> Array: ...
@overload
def sim(net: Network, *arguments: Any, nargout: int = 1, **options: Any) -> Any: ...
@ending_in_pairs(COMPUTING)  # type: ignore[misc]  # it adds the pairs
def sim(
    net: Network,
    P: Data | None = None,
    Pi: Data | None = None,
    Ai: Data | None = None,
    T: Data | None = None,
    *,
    nargout: int = 1,
) -> Array | Cell | float | Outputs:
    """Return a network's outputs: ``sim(net, P, Pi, Ai, T)``, or just ``net(P)``.

    Parameters
    ----------
    net
        The network.
    P
        Inputs, with samples in columns, or a `Cell` of time steps. The outputs take the same
        form. A network without inputs takes the number of samples Q, or ``[Q, TS]``.
    Pi, Ai
        Earlier inputs and layer outputs, oldest first, for a network with delays. They
        default to zero.
    T
        Targets, if the errors or the performance are wanted.
    nargout
        How many of ``Y, Pf, Af, E, perf`` to return.

    Examples
    --------
    >>> from nntoolbox import newff, setwb
    >>> net = setwb(newff([[0, 1]], [1], ["purelin"]), [10, 2])
    >>> sim(net, [1, 2, 3])
    array([12., 14., 16.])
    """
    return simulation.sim(require_network(net, "sim"), P, Pi, Ai, T, nargout=nargout)


@overload
def adapt(
    net: Network,
    P: Data,
    T: Data | None = None,
    Pi: Data | None = None,
    Ai: Data | None = None,
    EW: Any = None,
) -> tuple[Network, Any, Any]: ...
@overload
def adapt(net: Network, *arguments: Any, nargout: int = 3, **options: Any) -> Any: ...
@ending_in_pairs()  # type: ignore[misc]  # it adds the pairs
def adapt(
    net: Network,
    P: Data,
    T: Data | None = None,
    Pi: Data | None = None,
    Ai: Data | None = None,
    EW: Any = None,
    *,
    nargout: int = 3,
) -> Network | tuple[Any, ...]:
    """Let each weight's `learnFcn` change a copy of a network: ``adapt(net, P, T, Pi, Ai)``.

    There is one update for each time step, so a matrix gives one update from all its samples,
    and ``con2seq`` of it one for each sample.

    Parameters
    ----------
    net, P, T, Pi, Ai
        As for `train`.
    nargout
        How many of ``net, Y, E, Pf, Af, tr`` to return. Y and E are from before each update.

    Examples
    --------
    >>> from nntoolbox import newff, setwb
    >>> net = setwb(newff([[0, 1]], [1], ["purelin"]), [0, 0])
    >>> net, Y, E = adapt(net, [1, 2], [4, 6])
    >>> net.IW[1, 1]
    array([[0.16]])
    """
    given = Given(P, T, Pi, Ai, EW)
    net, (presented, targets, _), values = adapt_network(require_network(net, "adapt"), given)
    Y, E = _outputs_and_errors(net, values, targets)
    results = [net, *(presented.X.written(x, net.design.output_sizes) for x in (Y, E))]
    if nargout > 3:
        results += final_states(net.design, presented, values)
    if nargout > 5:
        perf = _performance_by_step(net, targets, Y) if targets else []
        results.append(Record(timesteps=np.arange(1, presented.X.steps + 1), perf=np.array(perf)))
    return first_outputs(results, nargout, "adapt")


def nntwarn(state: str = "on") -> None:
    """Do nothing: old scripts call this to silence MATLAB's warnings of obsolete functions.

    Examples
    --------
    >>> nntwarn("off")
    """


def gensim(net: Network, *settings: Any) -> None:
    """Warn that there is no Simulink, and go on. `genFunction` writes a network as code.

    Examples
    --------
    >>> from nntoolbox import fitnet
    >>> gensim(fitnet())  # doctest: +SKIP
    """
    require_network(net, "gensim")
    warn("gensim makes no model, since there is no Simulink here. Use genFunction to export.")
