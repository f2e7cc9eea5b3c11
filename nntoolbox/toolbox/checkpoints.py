"""Saving a run's progress, so that a crash does not lose it."""

import os
import time
from itertools import count

from nntoolbox.fields import Struct
from nntoolbox.model.data import is_empty
from nntoolbox.model.fitting import Fit
from nntoolbox.model.param_checks import limit
from nntoolbox.training.loop import Snapshots


def checkpoints(file: str | os.PathLike[str] | None, delay: float) -> Snapshots[Fit] | None:
    """Return what writes the variable `checkpoint` to a MAT-file, if one is named."""
    if file is None or is_empty(file):
        return None
    # The package of files builds on this one, so it cannot be imported sooner.
    from nntoolbox.files.atomic import replacing
    from nntoolbox.files.mat.packing import level_5
    from nntoolbox.files.mat.writing import storable
    from nntoolbox.files.source import as_path

    path, numbers = as_path(file, ".mat").absolute(), count(1.0)

    def write(fit: Fit) -> None:
        clock = [float(x) for x in time.localtime()[:6]]
        fields = Struct(
            file=str(path), time=clock, number=next(numbers), net=fit.net, tr=fit.record
        )
        data = level_5({"checkpoint": storable(fields, "checkpoint")}, (), compress=True)
        with replacing(path) as opened:
            opened.write(data)

    return Snapshots(write, limit(delay, "CheckpointDelay"))
