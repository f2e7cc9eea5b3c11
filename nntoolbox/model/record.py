"""The training record, `tr`."""

import numpy as np

from nntoolbox.fields import Struct, listing, summary
from nntoolbox.model.division import Division
from nntoolbox.model.net import Network
from nntoolbox.model.signals import to_cell
from nntoolbox.training.loop import Outcome

_SETS = "train", "val", "test"
_HEADLINE = "stop", "num_epochs", "best_epoch", "best_perf", "best_vperf", "best_tperf"


class Record(Struct):
    """What happened in training. Element k of a series is epoch k, and 0 is the start.

    `trainInd`, `valInd` and `testInd` count from 0, so ``P[:, tr.testInd]`` is the test set.
    """

    def __repr__(self) -> str:
        order = sorted(self, key=lambda name: (*_HEADLINE, name).index(name))
        return "Training record\n" + listing({name: summary(self[name]) for name in order})


def record_of(net: Network, steps: int, division: Division, outcome: Outcome) -> Record:
    """Return the record of a run, with the fields that today's MATLAB has."""
    setup, design, series = net.setup, net.design, outcome.series
    fields = {
        "trainFcn": setup.train.fcn,
        "trainParam": Struct(setup.train.param),
        "performFcn": setup.perform.fcn,
        "performParam": Struct(setup.perform.param),
        "derivFcn": design.derivFcn,
        "divideFcn": setup.divide.fcn or "dividetrain",
        "divideMode": setup.divideMode,
        "divideParam": Struct(setup.divide.param),
        **{f"{name}Ind": positions for name, positions in zip(_SETS, division.split)},
        "stop": outcome.reason and net.release.stop_text(outcome.reason, str(setup.train.fcn)),
        "num_epochs": len(series["epoch"]) - 1,
    }
    marks = np.where(division.masks, np.ones((design.graph.outputs, 1)), np.nan)
    for name, mask in zip(_SETS, marks):
        fields[f"{name}Mask"] = to_cell([mask[rows] for rows in design.graph.output_rows], steps)
    fields |= {"best_epoch": outcome.best_epoch, "goal": setup.train.param.get("goal", np.nan)}
    fields |= {"states": list(series), **series}
    fields |= {
        f"best_{x}": float(series[x][outcome.best_epoch]) for x in ("perf", "vperf", "tperf")
    }
    return Record(fields)
