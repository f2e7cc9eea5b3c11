"""The state of a random stream, which scripts save beside their results, as numbers."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from nntoolbox.files.mat import stored
from nntoolbox.streams import Stream

CLASSNAME = stored.OURS + "stream"


def stream_fields(stream: Stream) -> dict[str, Any]:
    """Return a stream as stored values. Each part of its generator's state is a row of doubles."""
    state = {}
    for name, part in vars(stream._uniform).items():
        if isinstance(part, np.random.RandomState):
            twister = part.get_state(legacy=False)["state"]
            part = [*twister["key"], twister["pos"]]
        state[name.lstrip("_")] = np.array(part, float, ndmin=2)
    fields = {"Type": stored.letters(stream.Type), "Seed": np.array([[stream.Seed]], float)}
    normals = {"normals": stored.struct(stream_fields(stream._normals))} if stream._normals else {}
    return fields | {"State": stored.struct(state)} | normals


def stream_of(fields: Mapping[str, Any]) -> Stream:
    """Undo `stream_fields`."""
    stream = Stream(stored.text_of(fields["Type"]), int(fields["Seed"].item()))
    state, parts = stored.fields_of(fields["State"]), vars(stream._uniform)
    for name, part in parts.items():
        numbers = [
            int(n) if n.is_integer() else n for n in state[name.lstrip("_")].ravel().tolist()
        ]
        if isinstance(part, np.random.RandomState):
            if not 0 <= numbers[-1] < len(numbers) == 625:
                raise ValueError("its state is damaged.")
            part.set_state(("MT19937", numbers[:-1], numbers[-1]))
        else:
            parts[name] = numbers if isinstance(part, list) else numbers[0]
    stream._normals = (
        stream_of(stored.fields_of(fields["normals"])) if "normals" in fields else None
    )
    return stream
