"""The state of a random stream, which programs save beside their results, as numbers."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from nntoolbox.files.mat import stored
from nntoolbox.streams.stream import Position, Stream

CLASSNAME = stored.OURS + "stream"


def stream_fields(stream: Stream) -> dict[str, Any]:
    """Return a stream as stored values."""
    generators, seeds, states = zip(*stream.positions())
    return {
        "generators": stored.cell([*map(stored.letters, generators)]),
        "seeds": np.array([seeds], float),
        "states": stored.cell([np.array([state], np.uint64) for state in states]),
    }


def stream_of(fields: Mapping[str, Any]) -> Stream:
    """Undo `stream_fields`."""
    parts = zip(*(fields[name].flat for name in ("generators", "seeds", "states")))
    return Stream.at(
        *(
            Position(stored.text_of(name), int(seed), state[0].tolist())
            for name, seed, state in parts
        )
    )
