"""Every difference between MATLAB's releases, as one table."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any

from nntoolbox import streams
from nntoolbox.dialect import worded
from nntoolbox.errors import CallError, SettingError, warn
from nntoolbox.state import owned

TODAY = "R2026b"

_STOPS = {
    "goal": "Performance goal met.",
    "epochs": "Maximum epoch reached.",
    "time": "Maximum time elapsed.",
    "gradient": "Minimum gradient reached.",
    "mu": "Maximum MU reached.",
    "validation": "Validation stop.",
    "step": "Minimum step size reached.",
    "precision": "Precision problems in matrix inversion.",
    "stuck": "Line Search did not find new minimum.",
    "user": "User stop.",
    "finished": "The training function finished.",
    "diverged": "Training diverged.",
}
_OLD_STOPS = _STOPS | {
    reason: _STOPS[reason][:-1] + ", performance goal was not met."
    for reason in ("epochs", "time", "gradient", "mu", "step")
}
_ALWAYS_SHORT_STOPS = ("trainbr", "trainb", "trainc", "trainr")
_NEW_STOPS = _STOPS | {
    "goal": "Training finished: Met performance criterion",
    "epochs": "Training finished: Reached maximum number of epochs",
    "gradient": "Training finished: Reached minimum gradient",
    "mu": "Training finished: Reached maximum mu",
    "validation": "Training finished: Met validation criterion",
}


Defaults = dict[str, dict[str, Any]]

_ALIKE = (
    ("traingd", "traingdm"),
    ("traingda", "traingdx", "trainrp"),
    ("trainlm", "trainbr"),
    ("traincgf", "traincgp", "traincgb", "trainoss"),
    ("trainb", "trainr"),
)


def _defaults(*min_grads: float, **others: dict[str, Any]) -> Defaults:
    """The defaults that differ by release: `min_grad` for each group of `_ALIKE`, and `others`."""
    return {
        name: {"min_grad": least, **others.get(name, {})}
        for names, least in zip(_ALIKE, min_grads, strict=True)
        for name in names
    }


@dataclass(frozen=True, eq=False, repr=False)
class Release:
    """What one release does. The defaults are those of R12, and `_CHANGES` has the rest."""

    name: str = "R12"
    generator: str = "state"

    # Building
    has_data_forms: bool = False  # newff(P, T, ...), with processing and division
    has_modern_constructors: bool = False  # feedforwardnet, fitnet and so on
    bias_first: bool = False  # the order within a layer in getwb
    processing: tuple[str, ...] = ("removeconstantrows", "mapminmax")  # of feedforwardnet
    ratios: tuple[float, float, float] = (0.6, 0.2, 0.2)
    rounds_blocks: bool = False  # divideblock rounds its counts, or floors them
    swaps_interleaved: bool = True  # divideint swaps the validation and test ratios
    pattern_output: str = "tansig"
    pattern_performance: str = "mse"
    pattern_draws: int = 0  # numbers that patternnet uses up
    adapt_fcn: str = "trains"
    unsupervised_trainer: str = "trainr"
    grnn_layers: tuple[str, str] = ("radbas", "normprod")  # the transfer, then the weight function
    sorts_map_axes: bool = True  # initsompc gives the first component to the longest axis
    most_map_samples: float = math.inf  # past this, initsompc starts every neuron at the mean
    transfers_take_bias: bool = True  # tansig(Z, B) adds B, or ignores it

    # Stopping and the record
    epochs: int = 100
    max_fail: int = 5
    train_defaults: Defaults = field(
        default_factory=lambda: _defaults(1e-10, 1e-6, 1e-10, 1e-6, 0, trainlm={"mem_reduc": 1})
    )
    stops_before_validation: tuple[str, ...] = ("mu", "step", "precision")
    stops_at_limit: bool = False  # on reaching a limit, or only on passing it
    returns_best: bool = False  # without validation: the best weights, or the last
    merges_unused_validation: bool = False
    stops: Mapping[str, str] = field(default_factory=lambda: _OLD_STOPS)
    prints_progress: bool = True  # without being asked by showCommandLine
    train_outputs_all: bool = True  # train's Y and E cover all samples, or the training ones

    # Trainers
    lm_averages: bool = False  # JᵀJ and Jᵀe are divided by N under mse
    lm_reports_gradient: bool = False  # that of the performance, or else ‖Jᵀe‖
    lm_needs_squares: bool = False  # another performFcn is replaced by mse
    lm_regularises: bool = False
    lm_records_best_vperf: bool = True
    br_forces_sse: bool = True
    br_counts_after_step: bool = False
    later_searches: bool = False  # the line searches' rules since V6
    repeats_adapt: bool = True  # adaptParam.passes counts
    newrb_performance: str = "sse"
    newrb_display: int = 25
    newrb_first_line: int = 1  # the number of neurons whose error it shows as "neurons = 0"
    shuffling_trainers: tuple[str, ...] = ("trainr",)  # the others draw with replacement
    trainr_measures_as_shown: bool = True  # each sample's error at its turn, or in a new pass

    # Measures
    two_sided_crossentropy: bool = True
    second_argument_is_output: bool = False  # mse(T, Y), or else mse(E, weights)
    confusion_rates_by_output: bool = False
    confusion_zero_first: bool = False  # the order of the two classes of a single row

    def require(self, feature: str, wanted_by: str) -> None:
        """Raise unless this release has `feature`, which is one of the fields."""
        if not getattr(self, feature):
            since = next(name for name, changes in _CHANGES.items() if changes.get(feature))
            raise CallError(
                f"{wanted_by} came with {since}, and the release in use is {self.name}. "
                + worded(f'Call release("{since}")', f"Choose --release {since}")
                + " or a later one first."
            )

    def stop_text(self, reason: str, trainer: str) -> str:
        """Return the words for a reason to stop."""
        is_short = self.stops is _OLD_STOPS and trainer in _ALWAYS_SHORT_STOPS
        return (_STOPS if is_short else self.stops)[reason]

    def __reduce__(self) -> tuple[Any, ...]:
        return named, (self.name,)

    def __repr__(self) -> str:
        return self.name


_CHANGES: dict[str, dict[str, Any]] = {
    "R2007a": {"generator": "legacy twister"},
    "R2007b": {  # toolbox 5.1 and 6
        "has_data_forms": True,
        "max_fail": 6,
        "train_defaults": _defaults(1e-10, 1e-10, 1e-10, 1e-10, 0, trainlm={"mem_reduc": 1}),
        "stops_before_validation": ("mu",),
        "stops_at_limit": True,
        "returns_best": True,
        "stops": _STOPS,
        "train_outputs_all": False,
        "lm_records_best_vperf": False,
        "later_searches": True,
        "newrb_performance": "mse",
        "newrb_first_line": 0,
        "shuffling_trainers": (),
        "trainr_measures_as_shown": False,
    },
    "R2008a": {"epochs": 1000, "prints_progress": False},
    "R2008b": {"generator": "twister"},
    "R2010b": {  # toolbox 7
        "has_modern_constructors": True,
        "ratios": (0.7, 0.15, 0.15),
        "swaps_interleaved": False,
        "adapt_fcn": "adaptwb",
        "unsupervised_trainer": "trainru",
        "sorts_map_axes": False,
        "transfers_take_bias": False,
        "train_defaults": _defaults(1e-5, 1e-5, 1e-5, 1e-10, 1e-6),
        "train_outputs_all": True,
        "lm_reports_gradient": True,
        "lm_needs_squares": True,
        "repeats_adapt": False,
        "newrb_display": 1,
        "second_argument_is_output": True,
    },
    "R2012b": {  # today's generation
        "bias_first": True,
        "grnn_layers": ("radbasn", "dotprod"),
        "train_defaults": _defaults(1e-5, 1e-5, 1e-7, 1e-10, 1e-6, trainbr={"max_fail": 0}),
        "merges_unused_validation": True,
        "lm_averages": True,
        "lm_regularises": True,
        "br_forces_sse": False,
        "br_counts_after_step": True,
        "shuffling_trainers": ("trainru",),
        "confusion_rates_by_output": True,
        "confusion_zero_first": True,
    },
    "R2013a": {"rounds_blocks": True, "newrb_display": 50},
    "R2013b": {
        "pattern_output": "softmax",
        "pattern_performance": "crossentropy",
        "pattern_draws": 21,
    },
    "R2014b": {"two_sided_crossentropy": False},
    "R2015a": {"most_map_samples": 10_000},
    "R2021a": {"processing": ("mapminmax",)},
    "R2022a": {"stops": _NEW_STOPS},
}

_NAME = re.compile(r"R(12(\.1)?|13(SP[12])?|14(SP[123])?|20(0[6-9]|[1-9]\d)[ab])")


@cache
def named(name: str) -> Release:
    """Return the row of the table for a release name, in any letter case."""
    name = "R" + name.strip().lower().removeprefix("r").replace("sp", "SP")
    if not _NAME.fullmatch(name):
        raise SettingError(
            f"{name!r} is not a MATLAB release. Expected R12, R13, R14 (MATLAB 6.0, 6.5, 7.0), "
            f"or a name from R2006a to {TODAY}."
        )
    row = Release(name)
    for since, changes in _CHANGES.items():
        if name >= since:  # the names sort in order of date
            row = replace(row, **changes)
    return row


def spans() -> dict[str, tuple[str, str]]:
    """Return one name for each row of the table, with the first and last release of that row."""
    before = [f"R{int(x[1:5]) - 1}b" if x[5] == "a" else f"{x[:5]}a" for x in _CHANGES]
    return dict(zip(["R14", *_CHANGES], zip(["R12", *_CHANGES], [*before, TODAY])))


class _ReleaseInUse:
    row = named(TODAY)


def current() -> Release:
    """Return the release in use."""
    return owned(_ReleaseInUse).row


class release:
    """Behave as one MATLAB release does after start-up.

    This selects that release's defaults and rules, and restarts the random stream as it
    starts. In a ``with`` block, both are put back afterwards. A network keeps the release
    that it was made under.

    Parameters
    ----------
    name
        Any release from ``"R12"`` on, such as ``"R14"`` or ``"R2016a"``. Without a name
        nothing changes, and the result prints as the release in use.

    Examples
    --------
    >>> from nntoolbox import rand
    >>> with release("R14"):
    ...     print(f"{rand():.4f}")
    0.9501
    """

    def __init__(self, name: str | None = None) -> None:
        self._before = current(), streams.current()
        if name is not None:
            row = named(str(name))
            fresh = streams.Stream(row.generator)
            if streams.current().just_seeded and streams.current().seeds != fresh.seeds:
                warn("release() restarts the random stream. Set the seed after it, not before.")
            owned(_ReleaseInUse).row = row
            streams.use(fresh)
        self.name = current().name

    def __enter__(self) -> "release":
        return self

    def __exit__(self, *_: object) -> None:
        owned(_ReleaseInUse).row, stream = self._before
        streams.use(stream)

    def __repr__(self) -> str:
        return self.name
